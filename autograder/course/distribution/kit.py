"""The kit: a wheel with mytorch, the packages that a student uses, and the visible checks."""

from __future__ import annotations

import base64
import csv
import hashlib
import io
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import autograder
import mytorch
from autograder.base.files import zipped
from autograder.base.installation import ROOT, needs
from autograder.checks.sealed import sealed_module
from autograder.course.catalog import Course
from mytorch.language import LANGUAGES

NAME = f"mytorch_course-{mytorch.__version__}-py3-none-any.whl"

_INCLUDED = (
    "__init__.py", "__main__.py", "assignment.py", "gradescope.py", "base/**/*", "intake/**/*", "runner/**/*",
    "checks/**/*", "course/*.py", "course/questions/**/*", "course/student/**/*", "student/**/*",
)  # fmt: skip
# And no stray notebook or backup.
_SUFFIXES = (".py", ".txt", ".typed", ".gz", ".md", ".js", ".css")


def _code() -> Iterator[tuple[str, Path]]:
    tensors, grader = Path(mytorch.__path__[0]), Path(autograder.__path__[0])
    files = [path for path in tensors.rglob("*") if not path.is_relative_to(tensors / "reference")]
    files += [path for pattern in _INCLUDED for path in grader.glob(pattern)]
    for path in sorted(files):
        if path.suffix in _SUFFIXES:
            yield path.relative_to(tensors.parent).as_posix(), path


def _lessons(course: Course, lessons: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    for sheet in (f"course/view-or-copy.{language}.md" for language in LANGUAGES):
        yield sheet, (ROOT / sheet).read_bytes()
    for lesson in lessons:
        if lesson in course.sealed:
            yield (
                f"course/{lesson}/checks.py",
                sealed_module(course.assignment(lesson), course.exercises(lesson)),
            )
        else:
            yield f"course/{lesson}/checks.py", course.checks_path(lesson).read_bytes()
        for name, content in course.materials(lesson).items():
            yield f"course/{lesson}/{name}", content
        for language in LANGUAGES:
            path = course.notebook_path("assignments", language, lesson)
            yield f"assignments/{language}/{lesson}/{lesson}.ipynb", path.read_bytes()


def kit(course: Course, lessons: Sequence[str], more: Mapping[str, bytes] | None = None) -> bytes:
    """`more` are further files for the folder that holds course/."""
    data = dict(_lessons(course, lessons)) | dict(more or {})
    files = {name: path.read_bytes() for name, path in _code()}
    files |= {f"autograder/_data/{name}": content for name, content in data.items()}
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
        b"[console_scripts]\nmytorch-course = autograder.course.student.cli:main\n"
    )
    rows = csv.writer(record := io.StringIO(), lineterminator="\n")
    for name, content in files.items():
        mark = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={mark}", len(content)])
    rows.writerow([f"{info}/RECORD", "", ""])
    files[f"{info}/RECORD"] = record.getvalue().encode()
    return zipped(files)
