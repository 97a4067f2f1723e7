"""The kit: a wheel with mytorch and the visible checks, and only what its allow-list names."""

from __future__ import annotations

import base64
import hashlib
from collections.abc import Iterator, Sequence
from pathlib import Path

import autograder
import mytorch
from autograder import paths
from autograder.files import zipped
from autograder.installation import needs
from mytorch._language import LANGUAGES

NAME = f"mytorch_course-{mytorch.__version__}-py3-none-any.whl"

_ALLOWED = {
    mytorch: "*.py *.txt py.typed autograd/*.py datasets/*.py datasets/*.gz datasets/*.md "
    "nn/*.py ops/*.py viz/*.py viz/*.js viz/*.css",
    autograder: "__init__.py __main__.py assignment.py doctor.py errors.py examiner.py files.py gradescope.py "
    "installation.py notebook_format.py paths.py selfcheck.py times.py workspace.py "
    "checks/*.py cli/__init__.py cli/arguments.py cli/console.py cli/student.py intake/*.py runner/*.py",
}


def _contents(lessons: Sequence[str]) -> Iterator[tuple[str, Path]]:
    for package, patterns in _ALLOWED.items():
        folder = Path(package.__path__[0])
        for path in sorted(path for pattern in patterns.split() for path in folder.glob(pattern)):
            yield path.relative_to(folder.parent).as_posix(), path
    for language in LANGUAGES:
        yield (
            f"autograder/_data/course/view-or-copy.{language}.md",
            paths.COURSE / f"view-or-copy.{language}.md",
        )
    for lesson in lessons:
        notebooks = [paths.notebook_path("assignments", language, lesson) for language in LANGUAGES]
        for path in (paths.checks_path(lesson), *notebooks):
            yield f"autograder/_data/{path.relative_to(paths.root_of(lesson)).as_posix()}", path


def kit(lessons: Sequence[str]) -> bytes:
    files = {name: path.read_bytes() for name, path in _contents(lessons)}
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
    files[f"{info}/entry_points.txt"] = b"[console_scripts]\nmytorch-course = autograder.cli:main\n"
    record = [
        f"{name},sha256={base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip('=')},{len(content)}"
        for name, content in files.items()
    ]
    files[f"{info}/RECORD"] = "\n".join([*record, f"{info}/RECORD,,", ""]).encode()
    return zipped(files)
