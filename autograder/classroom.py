"""A class folder: nbgrader's course layout, plus a seed, our results and what was replaced."""

from __future__ import annotations

import contextlib
import json
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

from filelock import FileLock, Timeout

from autograder import paths
from autograder.errors import CourseError
from autograder.files import set_aside, write_whole
from autograder.notebook_format import CODE_STUB, TEXT_STUB

FORMAT_VERSION = 1
SETTINGS = "class.json"

_NBGRADER_CONFIG = f"""\
from pathlib import Path

from autograder.formgrader import use_our_runner

c = get_config()
c.CourseDirectory.root = str(Path(__file__).resolve().parent)
c.ClearSolutions.code_stub = {{"python": {CODE_STUB!a}}}
c.ClearSolutions.text_stub = {TEXT_STUB!a}

# Formgrader's autograde button, and nbgrader autograde, then run hand-ins confined.
use_our_runner()
"""


class Classroom:
    def __init__(self, root: Path) -> None:
        self.root = root
        try:
            settings = json.loads((root / SETTINGS).read_bytes())
            version, self.seed = int(settings["format"]), str(settings["seed"])
        except (ValueError, LookupError, TypeError) as error:
            raise CourseError(
                f"{root / SETTINGS} is damaged ({error}). Restore it from a backup."
            ) from None
        if version > FORMAT_VERSION:
            raise CourseError(f"{root} is in format {version}. Upgrade mytorch-course to open it.")

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root / "submitted" / student / lesson

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def result(self, student: str, lesson: str) -> Path:
        return self.root / "results" / lesson / f"{student}.json"

    def students_with(self, lesson: str) -> list[str]:
        return sorted(folder.parent.name for folder in self.root.glob(f"submitted/*/{lesson}"))

    def retire(self, path: Path) -> None:
        """Nothing is deleted: a file that has been superseded moves to replaced/."""
        set_aside(path, self.root / "replaced" / path.parent.relative_to(self.root))

    def store(self, path: Path, content: bytes) -> None:
        if path.exists():
            if path.read_bytes() == content:
                return
            self.retire(path)
        write_whole(path, content)


@contextlib.contextmanager
def open_classroom(root: Path) -> Iterator[Classroom]:
    """Create the folder if it is missing, and keep other runs out of it meanwhile."""
    root = root.resolve()
    if root == paths.ROOT or (root.exists() and not root.is_dir()):
        raise CourseError(f"{root} cannot be a class folder. Name a folder of its own.")
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(f"Waiting for another run in {root} to finish ...", file=sys.stderr)
        lock.acquire()
    try:
        if not (root / "nbgrader_config.py").exists():
            write_whole(root / "nbgrader_config.py", _NBGRADER_CONFIG.encode())
        if not (root / SETTINGS).exists():
            settings = {"format": FORMAT_VERSION, "seed": secrets.token_hex(16)}
            write_whole(root / SETTINGS, json.dumps(settings, indent=1).encode())
        yield Classroom(root)
    finally:
        lock.release()
