"""A file's bytes as cells, whether it is a notebook of any age or an export as a script."""

from __future__ import annotations

import codecs
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from autograder.notebook_format import FORMAT_VERSION, METADATA_KEY

MAX_FILE_BYTES = 100 * 2**20
MAX_TEXT_CHARACTERS = 1_000_000

_NOTEBOOK_START = re.compile(r'^\{\s*"(cells|nbformat|metadata)"', re.MULTILINE)
_SCRIPT_CELL_BREAK = re.compile(r"^# ?(?:In ?\[.*\]:|%%.*)[ \t]*$", re.MULTILINE)


class Unreadable(Exception):
    """The hand-in cannot be graded, for the reason given. That is never a zero."""


class Cell(NamedTuple):
    is_code: bool
    source: str
    key: str = ""


@dataclass
class Document:
    cells: list[Cell]
    lesson: str | None = None
    language: str | None = None
    notes: list[str] = field(default_factory=list)


def read_bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if size > MAX_FILE_BYTES:
            raise Unreadable(
                f"The file is {size / 2**20:,.0f} MB, over the limit of {MAX_FILE_BYTES >> 20} MB. "
                "Clearing the notebook's outputs makes it smaller."
            )
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"The file cannot be opened: {error.strerror}.") from None


def _decode(content: bytes, notes: list[str]) -> str:
    if content.startswith(codecs.BOM_UTF8):
        notes.append("The file starts with a byte order mark, which was skipped.")
    guess = json.detect_encoding(content)  # tells UTF-16 and UTF-32, with or without a mark
    for encoding in (guess, "cp949"):
        try:
            text = content.decode(encoding)
        except UnicodeDecodeError:
            continue
        if not encoding.startswith("utf-8"):
            notes.append(f"The file was read as {encoding.upper()}, not UTF-8.")
        return text.lstrip("\ufeff")
    notes.append("Some characters are in an unknown encoding, and were replaced.")
    return content.decode(guess, "replace")


def _text(value: object) -> str:
    lines = value if isinstance(value, list) else [value]
    text = "".join(line for line in lines if isinstance(line, str))
    # JSON can spell half a surrogate pair, which no file can hold.
    return text.encode("utf-8", "replace").decode().replace("\r\n", "\n").replace("\r", "\n")


def _field(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _from_notebook(text: str, notes: list[str]) -> Document:
    try:
        notebook, end = json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"The notebook is cut short or damaged: {error}.") from None
    if text[end:].strip():
        notes.append("There is text after the end of the notebook, which was skipped.")
    cells, sheets = _field(notebook, "cells"), _field(notebook, "worksheets")
    if cells is None and isinstance(sheets, list) and sheets:
        cells = _field(sheets[0], "cells")
        notes.append("The notebook is in the old format 3.")
    if not isinstance(cells, list):
        raise Unreadable("The file is JSON, but not a notebook: it has no cells.")
    ours = _field(notebook, "metadata", METADATA_KEY)
    version = _field(ours, "format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise Unreadable(f"The notebook is in format {version}, from a newer mytorch-course.")
    read = [
        Cell(
            cell.get("cell_type") == "code",
            _text(cell.get("source", cell.get("input"))),
            _text(_field(cell, "metadata", "nbgrader", "grade_id") or cell.get("id")),
        )
        for cell in cells
        if isinstance(cell, dict)
    ]
    return Document(
        read, _text(_field(ours, "lesson")) or None, _text(_field(ours, "language")) or None, notes
    )


def read_document(content: bytes) -> Document:
    notes: list[str] = []
    if content.startswith((b"PK\x03\x04", b"%PDF")):
        raise Unreadable(
            f"The file is a {'PDF' if content[0] == 37 else 'zip archive'}, not a notebook."
        )
    text = _decode(content, notes)
    opening = text.lstrip()[:1]
    if not text.strip("\0 \t\r\n"):
        raise Unreadable("The file is empty.")
    if opening == "<":
        raise Unreadable("The file is a web page, not a notebook.")
    if opening != "{" and (start := _NOTEBOOK_START.search(text, 0, 2000)):
        notes.append("There is text before the start of the notebook, which was skipped.")
        text, opening = text[start.start() :], "{"
    if opening == "{":
        document = _from_notebook(text.lstrip(), notes)
    else:
        notes.append("The file is a Python script, not a notebook.")
        document = Document(
            [Cell(True, part) for part in _SCRIPT_CELL_BREAK.split(_text(text))], notes=notes
        )
    # A picture pasted into a text cell can be megabytes long, and is not what the limit is for.
    document.cells = [
        cell
        if cell.is_code
        else cell._replace(source=re.sub(r"base64,[\w+/=]{200,}", "base64,", cell.source))
        for cell in document.cells
    ]
    if sum(len(cell.source) + 1 for cell in document.cells) > MAX_TEXT_CHARACTERS:
        raise Unreadable(f"The cells hold more than {MAX_TEXT_CHARACTERS:,} characters.")
    return document
