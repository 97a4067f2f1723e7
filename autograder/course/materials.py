"""The pictures and data files beside a lesson.md, and which of them students get.

A file goes out only if the students' notebook names it, or the author has listed it.
"""

import ast
import contextlib
import io
import json
import posixpath
import re
import tokenize
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from autograder.base.files import digest
from autograder.base.notebooks import METADATA_KEY, field_of, source_of

PRIVATE = "private"
SOURCES = ("lesson.md", "checks.py", "mistakes.py", "translation.json", "explanations.toml")
GIVEN = ".given.json"
"""Lists the files that are at hand for answers: in a kit, and in the edition of an upgraded class."""
MOST_BYTES = 16 * 2**20
MOST_FILES = 100

_CLUTTER = re.compile(r"(?i)\..*|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini")
_A_SOURCE = re.compile(r"(?i)^\W*(lesson.*\.md|(checks|mistakes).*\.py|explanations\.toml)")
_ADDRESS_IN_TAG = re.compile(r"""<\w+\b[^>]*?\s(?:src|href)=["']([^"']+)""")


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


def public_files(folder: Path) -> dict[str, Path]:
    """The files that may go out if they are named: all but the private ones, and links to or copies of the sources."""
    return {
        name: path
        for name, path in files_in(folder).items()
        if not is_private(folder, path)
        and not any(map(_A_SOURCE.search, (path.name, path.resolve().name)))
    }


def file_name(text: str) -> str:
    """A relative path as `files_in` spells it."""
    return unicodedata.normalize("NFC", posixpath.normpath(text.replace("\\", "/")))


def addresses_in(text: str, *, of_links: bool = True) -> Iterator[str]:
    """The addresses of the pictures and links in Markdown text, leaving out what code shows."""
    from markdown_it import MarkdownIt  # the kit has no need of it

    for block in MarkdownIt().parse(text):
        for token in (block, *(block.children or ())):
            if token.type == "image":
                yield unquote(str(token.attrs["src"]))
            elif token.type == "link_open" and of_links:
                yield unquote(str(token.attrs["href"]).partition("#")[0])
            elif token.type.startswith("html_"):
                tags = _ADDRESS_IN_TAG.finditer(token.content)
                yield from (unquote(t[1]) for t in tags if of_links or t[0].startswith("<img"))


def names_in_code(code: str) -> Iterator[str]:
    """The paths that code's strings spell, alone or in a row, as in `Path("data") / "a.csv"`."""
    strings = []
    with contextlib.suppress(tokenize.TokenError, SyntaxError):  # starter code may be unfinished
        for token in tokenize.generate_tokens(io.StringIO(code).readline):
            if token.type == tokenize.STRING:
                with contextlib.suppress(ValueError, SyntaxError):  # an f-string
                    strings.append(str(ast.literal_eval(token.string)))
    for start in range(len(strings)):
        yield from (file_name("/".join(strings[start : start + n])) for n in (1, 2, 3))


def _named_by(notebook: Mapping[str, Any]) -> Iterator[str]:
    yield from field_of(notebook, "metadata", METADATA_KEY, "files") or ()
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            yield from names_in_code(source_of(cell))
        else:
            yield from map(file_name, addresses_in(source_of(cell)))


def attachment_key(name: str, content: bytes) -> str:
    """What a picture is called inside a notebook. A new picture is then a new text."""
    return f"{digest(content)[:6]}-{re.sub(r'[^A-Za-z0-9.-]', '_', name)}"


def named_in(folder: Path, notebooks: Iterable[Mapping[str, Any]]) -> dict[str, Path]:
    """The files that go to the students who get these notebooks."""
    if not (files := public_files(folder)):
        return {}
    named = {name for notebook in notebooks for name in _named_by(notebook)}
    attached = {name.partition("-")[2] for name in named if name.startswith("attachment:")}

    def is_attached(name: str) -> bool:
        has_its_name = attachment_key(name, b"").partition("-")[2] in attached
        return (
            has_its_name and f"attachment:{attachment_key(name, files[name].read_bytes())}" in named
        )

    return {name: path for name, path in files.items() if name in named or is_attached(name)}


def materials_in(folder: Path, notebooks: Iterable[Mapping[str, Any]]) -> dict[str, Path]:
    """The files that are at hand for a student's answers."""
    if not (folder / GIVEN).is_file():
        return named_in(folder, notebooks)
    given = set(json.loads((folder / GIVEN).read_bytes()))
    return {name: path for name, path in files_in(folder).items() if name in given}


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
