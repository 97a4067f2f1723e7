"""The one folder in which a student's code may write."""

import contextlib
import os
import shutil
import uuid
from pathlib import Path

from autograder.assignment import Allowance
from autograder.runner import limits

_LEAST_FREE_BYTES = 2**20


def is_disk_full(folder: Path) -> bool:
    usage = shutil.disk_usage(folder)
    return usage.total > 0 and usage.free < _LEAST_FREE_BYTES  # some file systems give no sizes


def is_overfull(folder: Path, allowance: Allowance) -> bool:
    total = count = 0
    for parent, folders, files in os.walk(folder):
        count += len(folders) + len(files)
        for name in files:
            with contextlib.suppress(OSError):
                total += os.lstat(os.path.join(parent, name)).st_size
        if count > limits.SCRATCH_FILES + allowance.files:
            return True
    return total > limits.SCRATCH_BYTES + allowance.disk_bytes


def empty(folder: Path) -> None:
    """Empties a folder. Unlike shutil.rmtree, it copes with folders nested thousands deep, by hoisting them."""
    while entries := list(folder.iterdir()):
        for entry in entries:
            if entry.is_symlink() or not entry.is_dir():
                entry.unlink()
                continue
            entry.chmod(0o700)
            for inner in list(entry.iterdir()):
                if not inner.is_symlink():
                    inner.chmod(0o700)
                inner.rename(folder / uuid.uuid4().hex)
            entry.rmdir()
