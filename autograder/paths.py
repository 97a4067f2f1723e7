"""Where the course's own files are, in a checkout or in an installed wheel."""

from pathlib import Path

from autograder.errors import CourseError

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent
COURSE = ROOT / "course"


def lesson_names(course: Path = COURSE) -> list[str]:
    return sorted(path.parent.name for path in course.glob("*/checks.py"))


def find_lesson(wanted: str, course: Path = COURSE) -> str:
    """A lesson's full name, from that name, its number or its word."""
    names = lesson_names(course)
    for name in names:
        number, _, word = name.partition("-")
        if wanted in (name, word) or wanted.zfill(2) == number:
            return name
    raise CourseError(f"There is no lesson {wanted!r}. The lessons are: {', '.join(names)}")


def notebook_path(kind: str, language: str, lesson: str, root: Path = ROOT) -> Path:
    """`kind` is "solutions" or "assignments"."""
    return root / kind / language / lesson / f"{lesson}.ipynb"
