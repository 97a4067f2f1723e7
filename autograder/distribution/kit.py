"""The kit: a wheel with mytorch, the packages that a student uses, and the visible checks."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import autograder
import mytorch
from autograder.base.files import zipped
from autograder.base.installation import needs
from autograder.lessons.course import ROOT, Course
from mytorch.language import LANGUAGES

NAME = f"mytorch_course-{mytorch.__version__}-py3-none-any.whl"

_PACKAGES = ("base", "lessons", "checks", "intake", "runner", "student")
_ENTRY_POINTS = ("__init__.py", "__main__.py", "gradescope.py")
_SUFFIXES = (
    ".py",
    ".txt",
    ".typed",
    ".gz",
    ".md",
    ".js",
    ".css",
)  # and no stray notebook or backup


def _code() -> Iterator[tuple[str, Path]]:
    tensors, grader = Path(mytorch.__path__[0]), Path(autograder.__path__[0])
    files = [path for path in tensors.rglob("*") if not path.is_relative_to(tensors / "reference")]
    files += [path for package in _PACKAGES for path in (grader / package).rglob("*")]
    for path in sorted([*files, *(grader / name for name in _ENTRY_POINTS)]):
        if path.suffix in _SUFFIXES:
            yield path.relative_to(tensors.parent).as_posix(), path


def _lessons(course: Course, lessons: Sequence[str]) -> Iterator[tuple[str, Path]]:
    for sheet in (f"course/view-or-copy.{language}.md" for language in LANGUAGES):
        yield f"autograder/_data/{sheet}", ROOT / sheet
    for lesson in lessons:
        notebooks = [
            course.notebook_path("assignments", language, lesson) for language in LANGUAGES
        ]
        for path in (course.checks_path(lesson), *notebooks):
            yield f"autograder/_data/{path.relative_to(course.root_of(lesson)).as_posix()}", path


def kit(course: Course, lessons: Sequence[str]) -> bytes:
    files = {name: path.read_bytes() for name, path in (*_code(), *_lessons(course, lessons))}
    header = ["Metadata-Version: 2.1", "Name: mytorch-course", f"Version: {mytorch.__version__}"]
    header += [
        "Requires-Python: >=3.11",
        "Provides-Extra: notebook",
        *(
            f"Requires-Dist: {n}" + '; extra == "notebook"' * bool(n.extra)
            for n in needs("notebook")
        ),
    ]
    info = f"mytorch_course-{mytorch.__version__}.dist-info"
    files[f"{info}/METADATA"] = "\n".join([*header, ""]).encode()
    files[f"{info}/WHEEL"] = (
        b"Wheel-Version: 1.0\nGenerator: mytorch-course\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
    )
    files[f"{info}/entry_points.txt"] = (
        b"[console_scripts]\nmytorch-course = autograder.student.cli:main\n"
    )
    record = [
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip('=')},{len(content)}"
        for name, content in files.items()
    ]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return zipped(files)
