"""The kit: a wheel with mytorch, the packages that a student uses, and the visible checks."""

import io
import re
import tempfile
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import autograder
import mytorch
from autograder.base.files import zipped
from autograder.base.installation import ROOT, needs
from mytorch.language import LANGUAGES

# The wheel's version does not follow the program's. Notebooks that are handed out fetch the kit by
# this name, a new kit must overwrite an old one, and pip wants the name and the metadata to agree.
_VERSION = "0.1.0"
NAME = f"mytorch_course-{_VERSION}-py3-none-any.whl"

_METADATA = f"""\
Metadata-Version: 2.1
Name: mytorch-course
Version: {_VERSION}
Requires-Python: >=3.11
Provides-Extra: notebook
"""
_WHEEL = "Wheel-Version: 1.0\nGenerator: mytorch-course\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_DATA = "autograder/_data/"
_ENTRY_POINTS = "[console_scripts]\nmytorch-course = autograder.course.student.cli:main\n"
_INCLUDED = (
    "__init__.py", "__main__.py", "assignment.py", "gradescope.py", "base/**/*", "intake/**/*", "runner/**/*",
    "checks/**/*", "course/*.py", "course/questions/**/*", "course/student/**/*",
    "student/**/*",
)  # fmt: skip
# And no stray notebook or backup.
_SUFFIXES = (
    ".py",
    ".toml",
    ".txt",
    ".typed",
    ".gz",
    ".md",
    ".js",
    ".css",
    ".ttf",
    ".json",
    ".safetensors",
)


def _code(more: Sequence[str]) -> Iterator[tuple[str, Path]]:
    tensors, grader = Path(mytorch.__path__[0]), Path(autograder.__path__[0])
    files = [path for path in tensors.rglob("*") if not path.is_relative_to(tensors / "reference")]
    files += [path for pattern in (*_INCLUDED, *more) for path in grader.glob(pattern)]
    for path in sorted(files):
        if path.suffix in _SUFFIXES:
            yield path.relative_to(tensors.parent).as_posix(), path


def _dist_info() -> dict[str, str]:
    metadata = _METADATA
    for need in needs("notebook"):
        marker = '; extra == "notebook"' if need.extra else ""
        metadata += f"Requires-Dist: {need}{marker}\n"
    return {"METADATA": metadata, "WHEEL": _WHEEL, "entry_points.txt": _ENTRY_POINTS}


def as_wheel(name: str, files: Mapping[str, bytes]) -> bytes:
    """A wheel of the files, with a RECORD of them. The same files always give the same bytes."""
    from wheel.wheelfile import WheelFile  # `lab` imports this file, and a student has no wheel

    with tempfile.TemporaryDirectory() as scratch:
        with WheelFile(path := Path(scratch, name), "w") as wheel:
            for each, content in files.items():
                wheel.writestr(each, content, zipfile.ZIP_STORED)
        with zipfile.ZipFile(path) as dated:  # WheelFile stamps its entries with the time
            return zipped({each: dated.read(each) for each in dated.namelist()})


def kit(lessons: Mapping[str, bytes], more_code: Sequence[str] = ()) -> bytes:
    """Builds the kit with these lessons' files, by their paths beside course/."""
    sheets = (f"course/view-or-copy.{language}.md" for language in LANGUAGES)
    data = {sheet: (ROOT / sheet).read_bytes() for sheet in sheets} | dict(lessons)
    files = {name: path.read_bytes() for name, path in _code(more_code)}
    files |= {_DATA + name: content for name, content in data.items()}
    info = f"mytorch_course-{_VERSION}.dist-info"
    files |= {f"{info}/{name}": text.encode() for name, text in _dist_info().items()}
    return as_wheel(NAME, files)


def checks_in(wheel: bytes) -> dict[str, bytes]:
    """The checks.py of each lesson that a kit holds."""
    with zipfile.ZipFile(io.BytesIO(wheel)) as archive:
        found = (re.fullmatch(f"{_DATA}course/([^/]+)/checks.py", n) for n in archive.namelist())
        return {each[1]: archive.read(each[0]) for each in found if each}
