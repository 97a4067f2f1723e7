"""Where the lessons are: in a checkout or a wheel, and in an instructor's own folder."""

import os
from pathlib import Path

from autograder.errors import CourseError
from mytorch._language import Text

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent
COURSE = ROOT / "course"

OWN_LESSONS = "MYTORCH_COURSE_DIR"
"""Names a folder laid out like ROOT. Its lessons are added to ours, or take their place."""


def roots() -> list[Path]:
    return [*map(Path, filter(None, [os.environ.get(OWN_LESSONS)])), ROOT]


def root_of(lesson: str) -> Path:
    return next(
        (root for root in roots() if (root / "course" / lesson / "checks.py").exists()), ROOT
    )


def lesson_names(course: Path | None = None) -> list[str]:
    courses = [course] if course else [root / "course" for root in roots()]
    return sorted({path.parent.name for each in courses for path in each.glob("*/checks.py")})


def find_lesson(wanted: str, course: Path | None = None) -> str:
    """A lesson's full name, from that name, its number or its word."""
    names = lesson_names(course)
    if wanted in names:
        return wanted
    matches = [
        n for n in names if wanted == n.partition("-")[2] or wanted.zfill(2) == n.partition("-")[0]
    ]
    if len(matches) == 1:
        return matches[0]
    message = Text(
        "There is no lesson {wanted!r}. Choose from: {names}",
        "찾을 수 없는 수업입니다: {wanted!r}. 가능한 수업: {names}",
    )
    raise CourseError(message(wanted=wanted, names=", ".join(matches or names)))


def checks_path(lesson: str) -> Path:
    return root_of(lesson) / "course" / lesson / "checks.py"


def notebook_path(kind: str, language: str, lesson: str, root: Path | None = None) -> Path:
    """`kind` is "solutions" or "assignments"."""
    return (root or root_of(lesson)) / kind / language / lesson / f"{lesson}.ipynb"
