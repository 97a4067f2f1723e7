"""Linux's Landlock: which files a process may open. It needs no privilege."""

import ctypes
import os
import struct
from collections.abc import Iterable
from pathlib import Path

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446  # the same on every architecture
_ASK_VERSION = _PATH_BENEATH = 1
_O_PATH = 0o10000000  # some builds of Python lack os.O_PATH

_WRITE_FILE, _READ_FILE, _READ_DIR = 1 << 1, 1 << 2, 1 << 3
_REMOVE_DIR, _REMOVE_FILE, _MAKE_DIR, _MAKE_FILE = 1 << 4, 1 << 5, 1 << 7, 1 << 8
_TRUNCATE = 1 << 14
_RIGHTS_KNOWN = {1: 13, 2: 14, 3: 15, 4: 15}  # by version; 16 from version 5


def _call(number: int, *args: int | bytes | None) -> int:
    wide = (ctypes.c_long(arg) if isinstance(arg, int) else arg for arg in args)
    result: int = ctypes.CDLL(None, use_errno=True).syscall(ctypes.c_long(number), *wide)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"Landlock: {os.strerror(ctypes.get_errno())}")
    return result


def version() -> int:
    """That of the kernel's Landlock. Raises OSError if it has none."""
    return _call(_CREATE_RULESET, None, 0, _ASK_VERSION)


class Ruleset:
    """The files that a child may read and write. Raises OSError if the kernel has no Landlock."""

    def __init__(self, readable: Iterable[Path], secret: Iterable[Path], scratch: Path) -> None:
        self._known = (1 << _RIGHTS_KNOWN.get(version(), 16)) - 1
        self._secret = list(secret)
        self.descriptor = _call(_CREATE_RULESET, struct.pack("=Q", self._known), 8, 0)
        for path in readable:
            self._allow_reading(path)
        self._allow(Path(os.devnull), _READ_FILE | _WRITE_FILE | _TRUNCATE)
        changes = _WRITE_FILE | _TRUNCATE | _MAKE_FILE | _MAKE_DIR | _REMOVE_FILE | _REMOVE_DIR
        self._allow(scratch, _READ_FILE | _READ_DIR | changes)

    def _allow(self, path: Path, rights: int) -> None:
        # It stays open: on WSL2's /mnt/c, a rule stops matching once its folder has been closed.
        rule = struct.pack("=Qi", rights & self._known, os.open(path, _O_PATH))
        _call(_ADD_RULE, self.descriptor, _PATH_BENEATH, rule, 0)

    def _allow_reading(self, path: Path) -> None:
        if not path.exists() or path in self._secret:
            return
        if not any(secret.is_relative_to(path) for secret in self._secret):
            self._allow(path, _READ_FILE | _READ_DIR if path.is_dir() else _READ_FILE)
            return
        # A rule covers everything below it, so go round the secrets entry by entry.
        self._allow(path, _READ_DIR)
        for entry in path.iterdir():
            if not entry.is_symlink():
                self._allow_reading(entry)

    def enter(self) -> None:
        _call(_RESTRICT_SELF, self.descriptor, 0)
