"""The pictures and data files beside a lesson.md, and which of them students get."""

import ast
import re
import unicodedata
from pathlib import Path

PRIVATE = "private"
SOURCES = ("lesson.md", "checks.py", "mistakes.py", "translation.json")
MOST_BYTES = 16 * 2**20
MOST_FILES = 100

# Code, text and an editor's backups of them may hold answers.
_MAY_HOLD_ANSWERS = re.compile(
    r"(?i).*(\.(py|md|ipynb)\b.*|\.(pyc|bak|orig|old|tmp|swp|html?|docx?|hwpx?)|[~#])|~\$.*|translation.*\.json"
)
_CLUTTER = re.compile(r"(?i)\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini")


def files_in(folder: Path) -> dict[str, Path]:
    """Lists the files beside a lesson's sources, by NFC name: macOS may store Hangul decomposed."""
    found = ((path.relative_to(folder), path) for path in sorted(folder.rglob("*")))
    return {
        unicodedata.normalize("NFC", name.as_posix()): path
        for name, path in found
        if path.is_file() and not any(map(_CLUTTER.fullmatch, name.parts))
        if str(name) not in SOURCES
    }


def is_private(folder: Path, path: Path) -> bool:
    """Whether a file lies under a folder named private, or is a link to there."""
    real, top = path.resolve(), folder.resolve()
    shared = next((each for each in (top, *top.parents) if real.is_relative_to(each)), None)
    ways = (path.relative_to(folder), real.relative_to(shared) if shared else real)
    return any(part.lower() == PRIVATE for way in ways for part in way.parts[:-1])


def materials_in(folder: Path) -> dict[str, Path]:
    """What goes to students, and is at hand for their answers in the grader."""
    return {
        name: path
        for name, path in files_in(folder).items()
        if not is_private(folder, path)
        if not any(map(_MAY_HOLD_ANSWERS.fullmatch, (path.name, path.resolve().name)))
    }


def line_that_reads_private(checks: Path) -> int | None:
    """Finds the first line of a checks.py that names private/. Such checks cannot run in the kit."""
    nodes = ast.walk(ast.parse(checks.read_bytes()))
    lines = [
        node.lineno
        for node in nodes
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
        if re.fullmatch(rf"(?i)(\S*[\\/])?{PRIVATE}([\\/].*)?", node.value)
    ]
    return min(lines, default=None)
