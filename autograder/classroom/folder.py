"""A class folder: nbgrader's course layout, plus settings, a roster, results and what was replaced."""

from __future__ import annotations

import contextlib
import json
import re
import secrets
import sys
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from autograder.base.errors import CourseError
from autograder.base.files import set_aside, write_whole
from autograder.lessons.course import ROOT, Course
from mytorch.language import Text

FORMAT_VERSION = 1
SETTINGS = "class.json"

_NBGRADER_CONFIG = """\
from autograder.formgrader import configure

c = get_config()

# Among other things, this sends Formgrader's autograde button through the confined runner.
configure(c, __file__)
"""


@dataclass
class Deadline:
    """Times are in ISO form, with their offset."""

    due: str | None = None
    percent_per_day: float = 0
    extensions: dict[str, str] = field(default_factory=dict)
    handed_in: dict[str, str] = field(default_factory=dict)
    """Times that the instructor supplied, which count before any other."""


@dataclass
class Settings:
    format: int
    seed: str
    course_id: str
    timezone: str | None = None
    exchange: str | None = None
    own_lessons: str | None = None
    deadlines: dict[str, Deadline] = field(default_factory=dict)
    roster: dict[str, dict[str, str]] = field(default_factory=dict)
    assigned: dict[str, str] = field(default_factory=dict)
    """The student for each unmatched file's key; `assigned_files` has the file's name."""
    assigned_files: dict[str, str] = field(default_factory=dict)


def read_settings(root: Path) -> Settings:
    try:
        stored = json.loads((root / SETTINGS).read_bytes())
        if stored["format"] > FORMAT_VERSION:
            message = Text(
                "{root} is from a newer mytorch-course. Upgrade to open it.",
                "더 새로운 mytorch-course로 만든 반입니다. 업그레이드하세요: {root}",
            )
            raise CourseError(message(root=root))
        deadlines = {
            lesson: Deadline(**each) for lesson, each in stored.pop("deadlines", {}).items()
        }
        return Settings(**stored, deadlines=deadlines)
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        message = Text(
            "{path} is damaged ({error}). Restore it from a backup.",
            "파일이 손상되었습니다({error}). 백업에서 복원하세요: {path}",
        )
        raise CourseError(message(path=root / SETTINGS, error=error)) from None


class Classroom:
    def __init__(self, root: Path) -> None:
        self.root, self.settings = root, read_settings(root)

    def save(self) -> None:
        write_whole(
            self.root / SETTINGS,
            json.dumps(asdict(self.settings), indent=1, ensure_ascii=False).encode(),
        )

    @property
    def course(self) -> Course:
        own = self.settings.own_lessons
        return Course.with_own(own) if own else Course.from_environment()

    @property
    def gradebook(self) -> Path:
        return self.root / "gradebook.db"

    def submitted(self, student: str, lesson: str) -> Path:
        return self.root / "submitted" / student / lesson

    def autograded(self, student: str, lesson: str) -> Path:
        return self.root / "autograded" / student / lesson / f"{lesson}.ipynb"

    def result(self, student: str, lesson: str) -> Path:
        return self.root / "results" / lesson / f"{student}.json"

    def explanations(self, student: str, lesson: str) -> Path:
        return self.root / "explanations" / lesson / f"{student}.json"

    def unmatched(self, lesson: str) -> Path:
        return self.root / "unmatched" / f"{lesson}.json"

    def students_with(self, lesson: str) -> list[str]:
        return sorted(folder.parent.name for folder in self.root.glob(f"submitted/*/{lesson}"))

    def lessons(self) -> list[str]:
        """Those that have been released or graded."""
        return [name for name in self.course.names() if (self.root / "source" / name).is_dir()]

    def enrol(self, students: Sequence[dict[str, Any]]) -> tuple[int, int]:
        """Add and update, and never remove. Returns how many were added, and how many changed."""
        roster, added, changed = self.settings.roster, 0, 0
        # A spreadsheet may have dropped the leading zeros of a number that we already know.
        known = {
            name.lstrip("0"): name
            for name in (*(p.name for p in self.root.glob("submitted/*")), *roster)
        }
        listed = {student["id"] for student in students}
        for student in students:
            same = known.get(student["id"].lstrip("0"), student["id"])
            number = student["id"] if student["id"] in roster or same in listed else same
            before = roster.get(number)
            roster[number] = (
                (before or {}) | {k: v for k, v in student.items() if v} | {"id": number}
            )
            added, changed = (
                added + (before is None),
                changed + (before not in (None, roster[number])),
            )
        return added, changed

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
def open_classroom(root: Path, create: bool = False) -> Iterator[Classroom]:
    """Keeps other runs out of the folder meanwhile."""
    from filelock import FileLock, Timeout

    root = root.resolve()
    if root == ROOT or (root.exists() and not root.is_dir()):
        message = Text(
            "{root} cannot be a class folder. Name a folder of its own.",
            "반 폴더로 쓸 수 없습니다. 다른 폴더를 지정하세요: {root}",
        )
        raise CourseError(message(root=root))
    if not create and not (root / SETTINGS).exists():
        message = Text(
            "{root} is not a class folder. mytorch-course init makes one.",
            "반 폴더가 아닙니다. mytorch-course init으로 만드세요: {root}",
        )
        raise CourseError(message(root=root))
    root.mkdir(parents=True, exist_ok=True)
    lock = FileLock(root / ".lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        print(
            Text(
                "Waiting for another run in this class to finish ...",
                "이 반에서 실행 중인 다른 작업을 기다립니다 ...",
            )(),
            file=sys.stderr,
        )
        lock.acquire()
    try:
        if not (root / "nbgrader_config.py").exists():
            write_whole(root / "nbgrader_config.py", _NBGRADER_CONFIG.encode())
        if not (root / SETTINGS).exists():
            course_id = re.sub(r"[^A-Za-z0-9]+", "-", root.name).strip("-") or "class"
            settings = Settings(FORMAT_VERSION, secrets.token_hex(16), course_id)
            write_whole(root / SETTINGS, json.dumps(asdict(settings), indent=1).encode())
        yield Classroom(root)
    finally:
        lock.release()
