"""Everything that is taken from a child before it runs a student's code."""

import contextlib
import ctypes
import os
import signal
import site
import sys
import sysconfig
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy

from autograder.assignment import Allowance
from autograder.runner import landlock, limits, seccomp

_SET_PARENT_DEATH_SIGNAL, _SET_NO_NEW_PRIVILEGES = 1, 38


def _readable() -> list[Path]:
    """Python's own files and the libraries that it links with."""
    folders = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    folders += [*site.getsitepackages(), site.getusersitepackages()]
    folders += [os.path.dirname(numpy.__path__[0])]  # which may be on PYTHONPATH alone
    folders += [
        f"{prefix}/{lib}"
        for prefix in ("", "/usr", sys.prefix, sys.base_prefix)
        for lib in ("lib", "lib64")
    ]
    return list(
        {Path(folder).resolve() for folder in (*folders, "/etc/ld.so.cache", "/dev/urandom")}
    )


class Confinement:
    """The limits on a child. With `kernel` off, as for trusted code, there are only caps on resources."""

    def __init__(
        self,
        scratch: Path,
        readable: Sequence[Path],
        secrets: Sequence[Path],
        kernel: bool,
        user: int | None,
        allowance: Allowance,
    ) -> None:
        self._allowance = allowance
        self._scratch, self._kernel, self._user = scratch.resolve(), kernel, user
        self._secret = [path.resolve() for path in secrets]
        self._readable = [*_readable(), *(path.resolve() for path in readable)]
        self._ruleset = self._filter = None
        if kernel:
            self._prctl = ctypes.CDLL(None).prctl
            self._most_descriptors = _allow_descriptors()
            with contextlib.suppress(OSError):
                self._ruleset = landlock.Ruleset(self._readable, self._secret, self._scratch)
            with contextlib.suppress(OSError):
                self._filter = seccomp.Filter(allowance.threads)

    def in_force(self) -> dict[str, bool]:
        """Which of `limits.PROTECTIONS` hold firmly here."""
        return {
            "files": self._ruleset is not None and self._filter is not None,
            "network": self._filter is not None,
            "processes": self._filter is not None,
            "environment": self._ruleset is not None,
            "memory": sys.platform == "linux",
            "time": True,
            "disk": True,
        }

    def enter(self, keep: Sequence[int]) -> None:
        """Confines this process for good. Only `keep` and the standard descriptors stay open."""
        os.chdir(self._scratch)
        _limit_resources(self._allowance)
        if self._user:
            os.chown(self._scratch, self._user, self._user)
            os.setgroups([])
            os.setgid(self._user)
            os.setuid(self._user)
        if self._kernel:
            self._prctl(_SET_PARENT_DEATH_SIGNAL, signal.SIGKILL, 0, 0, 0)
            self._prctl(_SET_NO_NEW_PRIVILEGES, 1, 0, 0, 0)
            if self._ruleset:
                self._ruleset.enter()
            edges = [2, *sorted(keep), self._most_descriptors]
            for low, high in pairwise(edges):
                os.closerange(low + 1, high)
            if self._filter:
                self._filter.enter()


def _allow_descriptors() -> int:
    """Raises the limit on open files, of which each Landlock rule holds one. Returns the limit."""
    import resource

    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    limit = min(hard, 4096)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limit, hard))
    return limit


def _limit_resources(more: Allowance) -> None:
    if sys.platform == "win32":
        return
    import resource

    caps = {
        resource.RLIMIT_FSIZE: limits.FILE_BYTES + more.disk_bytes,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES + min(more.files, 1000),
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_CPU: limits.SUBMISSION_SECONDS
        + round(more.seconds),  # for code that stops its own timer
    }
    if sys.platform == "linux":
        pages = int(Path("/proc/self/statm").read_text().split()[0])
        caps[resource.RLIMIT_AS] = (
            pages * resource.getpagesize() + limits.MEMORY_BYTES + more.memory_bytes
        )
    for kind, cap in caps.items():
        with contextlib.suppress(ValueError):  # the limit is lower already
            resource.setrlimit(kind, (cap, cap))
