"""A file's bytes as cells, whether it is a notebook of any age or an export as a script."""

import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from autograder.base.notebooks import FORMAT_VERSION, METADATA_KEY, field_of, key_of, shows_a_pass
from autograder.base.text import decoded
from autograder.intake.magics import without_colabs_comments
from autograder.intake.pictures import take_pictures
from mytorch.language import Text

MAX_FILE_BYTES = 100 * 2**20
MAX_JSON_VALUES = 5_000_000
MAX_TEXT_CHARACTERS = 1_000_000
MAX_STATEMENTS = 10_000

_NOTEBOOK_START = re.compile(r'^\{\s*"(cells|nbformat|metadata)"', re.MULTILINE)
_MAY_START_STATEMENT = re.compile(r"\n(?![\s#])|;|\\n")
_SCRIPT_CELL_BREAK = re.compile(r"^# ?(?:In ?\[.*\]:|%%.*)[ \t]*$", re.MULTILINE)
_ARCHIVE = Text("a {kind} archive", "{kind} 압축 파일")
_OTHER_FILES = {
    b"%PDF": Text("a PDF", "PDF 파일"),
    b"PK\x03\x04": Text("a zip or an Office document", "zip 파일이나 오피스 문서"),
    b"\xd0\xcf\x11\xe0": Text("a Hangul or Office document", "한글 문서나 오피스 문서"),
    b"\x89PNG": Text("a picture", "그림 파일"),
    b"\xff\xd8\xff": Text("a picture", "그림 파일"),
}
_OTHER_ARCHIVES: dict[str, tuple[int, bytes | tuple[bytes, ...]]] = {
    ".7z": (0, b"7z\xbc\xaf"),
    ".egg": (0, b"EGGA"),
    ".alz": (0, b"ALZ\x01"),
    ".rar": (0, b"Rar!\x1a"),
    ".gz": (0, b"\x1f\x8b"),
    ".xz": (0, b"\xfd7zXZ"),
    ".bz2": (4, b"1AY&SY"),
    ".zst": (0, b"\x28\xb5\x2f\xfd"),
    ".tar": (257, (b"ustar\0", b"ustar  \0")),
}
"""The archives that we do not open, with the place and the bytes of each one's signature."""

_CANNOT_OPEN = Text("The file cannot be opened: {cause}.", "파일을 열 수 없습니다: {cause}")
_EMPTY = Text("The file is empty.", "파일이 비어 있습니다.")
_OTHER_FILE = Text("The file is {kind}, not a notebook.", "노트북이 아니라 {kind}입니다.")
_WEB_PAGE = Text("The file is a web page, not a notebook.", "노트북이 아니라 웹 페이지입니다.")
_TOO_MANY = Text("The file has more than {n:,} {what}.", "파일의 {what} 수가 {n:,}개를 넘습니다.")
_DAMAGED = Text(
    "The notebook is cut short or damaged, as when a save or an upload does not finish.",
    "노트북이 중간에 잘렸거나 손상되었습니다. 저장이나 업로드가 끝나지 않았을 때 이렇게 됩니다.",
)
_NO_CELLS = Text(
    "The file is JSON, but not a notebook: it has no cells.",
    "JSON 파일이지만 셀이 없어 노트북이 아닙니다.",
)
_TOO_NEW = Text(
    "The notebook is in format {version}, from a newer mytorch-course.",
    "더 새로운 mytorch-course의 노트북입니다. 형식: {version}",
)
_SCRIPT = Text(
    "The file is a Python script, not a notebook.", "노트북이 아니라 파이썬 스크립트입니다."
)
_TEXT_BEFORE = Text(
    "There is text before the start of the notebook, which was skipped.",
    "노트북 앞에 붙은 글을 건너뛰었습니다.",
)
_TEXT_AFTER = Text(
    "There is text after the end of the notebook, which was skipped.",
    "노트북 끝에 붙은 글을 건너뛰었습니다.",
)


class Unreadable(Exception):
    """The hand-in cannot be graded, for the reason given. That is never a zero."""

    def __init__(self, why: Text) -> None:
        super().__init__(why)
        self.why = why

    def __str__(self) -> str:
        return self.why()


class Foreign(Unreadable):
    """The file can be read, and holds nothing of this lesson's."""


class Cell(NamedTuple):
    is_code: bool
    source: str
    key: str = ""
    shows_a_pass: bool = False


@dataclass
class Document:
    """What a file holds, before any lesson is looked for in it."""

    cells: list[Cell]
    lesson: str | None = None
    language: str | None = None
    notes: list[Text] = field(default_factory=list)
    pictures: dict[str, str] = field(default_factory=dict)
    """Those pasted into text cells, by the keys that stand in their places."""
    edition: str = ""

    def most_statements(self) -> int:
        """An upper bound on the number of statements, found without parsing them."""
        return sum(1 + len(_MAY_START_STATEMENT.findall(cell.source)) for cell in self.cells)


def read_bytes(path: Path, limit: int = MAX_FILE_BYTES) -> bytes:
    """A file's content. Raises `Unreadable` if it is over the limit or cannot be opened."""
    try:
        if (size := path.stat().st_size) <= limit:
            return path.read_bytes()
    except OSError as error:
        raise Unreadable(_CANNOT_OPEN.fill(cause=error.strerror)) from None
    message = Text(
        "The file is {size:,} MB, over the limit of {limit} MB. "
        "Clearing a notebook's outputs makes it smaller.",
        "파일 크기({size:,} MB)가 한도({limit} MB)를 넘습니다. 노트북의 출력을 지우면 작아집니다.",
    )
    raise Unreadable(message.fill(size=size >> 20, limit=limit >> 20))


def _decode(content: bytes, notes: list[Text]) -> str:
    text, encoding = decoded(content, ("utf_8", "utf_16", "utf_32", "cp949"))
    if encoding != "utf_8":
        message = Text(
            "The file was read as {encoding}, not UTF-8.",
            "UTF-8이 아닌 인코딩으로 읽었습니다: {encoding}",
        )
        notes.append(message.fill(encoding=encoding.upper().replace("_", "-")))
    elif "\ufffd" in text and text.count("\ufffd") > content.count("\ufffd".encode()):
        message = Text(
            "Some characters are in an unknown encoding, and were replaced.",
            "인코딩을 알 수 없는 글자를 다른 글자로 바꿨습니다.",
        )
        notes.append(message)
    return text


def _text(value: object) -> str:
    """A string of JSON, or a list of its lines, as one text with Unix line ends."""
    if isinstance(value, list):
        value = "".join([line for line in value if isinstance(line, str)])
    if not isinstance(value, str):
        return ""
    # JSON can spell half a surrogate pair, which no file can hold.
    text = value if value.isascii() else value.encode("utf-8", "replace").decode()
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _check_size(count: int, limit: int, what: Text) -> None:
    if count > limit:
        raise Unreadable(_TOO_MANY.fill(n=limit, what=what))


def _check_characters(cells: list[Cell]) -> None:
    characters = sum(len(cell.source) + 1 for cell in cells)
    _check_size(characters, MAX_TEXT_CHARACTERS, Text("characters in its cells", "셀에 든 글자"))


def _cell(cell: dict[str, Any], pictures: dict[str, str]) -> Cell:
    source, key = _text(cell.get("source", cell.get("input"))), _text(key_of(cell))
    if cell.get("cell_type") != "code":
        return Cell(False, take_pictures(source, cell.get("attachments"), pictures), key)
    return Cell(True, source, key, shows_a_pass(cell))


def document_of_notebook(text: str, notes: list[Text]) -> Document:
    """Reads a notebook's JSON, and adds to `notes` what was out of place."""
    if len(text) > MAX_JSON_VALUES:  # a shorter text cannot hold so many
        values = sum(map(text.count, ",[{"))
        _check_size(values, MAX_JSON_VALUES, Text("values, outputs included", "값(출력 포함)"))
    try:
        notebook, end = json.JSONDecoder(strict=False).raw_decode(text)
    except (ValueError, RecursionError):
        raise Unreadable(_DAMAGED) from None
    if text[end:].strip():
        notes.append(_TEXT_AFTER)
    cells, sheets = field_of(notebook, "cells"), field_of(notebook, "worksheets")
    if cells is None and isinstance(sheets, list) and sheets:
        cells = field_of(sheets[0], "cells")
        notes.append(Text("The notebook is in the old format 3.", "예전 형식(3)의 노트북입니다."))
    if not isinstance(cells, list):
        raise Unreadable(_NO_CELLS)
    ours = field_of(notebook, "metadata", METADATA_KEY)
    version = field_of(ours, "format")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise Unreadable(_TOO_NEW.fill(version=version))
    _check_size(len(cells), MAX_STATEMENTS, Text("cells", "셀"))
    lesson, language = (_text(field_of(ours, name)) or None for name in ("lesson", "language"))
    document = Document([], lesson, language, notes, edition=_text(field_of(ours, "edition"))[:20])
    document.cells = [_cell(cell, document.pictures) for cell in cells if isinstance(cell, dict)]
    _check_characters(document.cells)
    return document


def _from_script(text: str, notes: list[Text]) -> Document:
    pictures: dict[str, str] = {}
    whole = Cell(True, take_pictures(_text(text), None, pictures))
    _check_characters([whole])
    _check_size(text.count("IPython magic"), MAX_STATEMENTS, Text("cells", "셀"))
    sources = _SCRIPT_CELL_BREAK.split(without_colabs_comments(whole.source))
    cells = [Cell(True, source) for source in sources]
    return Document(cells, notes=[*notes, _SCRIPT], pictures=pictures)


def other_archive(start: bytes, name: str = "") -> str | None:
    """The kind of archive, other than a zip, that a file's first bytes or else its name show."""
    for kind, (place, signature) in _OTHER_ARCHIVES.items():
        if start.startswith(signature, place):
            return kind
    return next((k for k in (*_OTHER_ARCHIVES, ".tgz") if name.lower().endswith(k)), None)


def read_document(content: bytes) -> Document:
    """Reads a notebook or a script. Raises `Unreadable` for any other file, or one over the limits."""
    for signature, kind in _OTHER_FILES.items():
        if content.startswith(signature):
            raise Unreadable(_OTHER_FILE.fill(kind=kind))
    if archive := other_archive(content):
        raise Unreadable(_OTHER_FILE.fill(kind=_ARCHIVE.fill(kind=archive)))
    notes: list[Text] = []
    text = _decode(content, notes)
    opening = text.lstrip()[:1]
    if not text.lstrip("\0 \t\r\n"):
        raise Unreadable(_EMPTY)
    if opening == "<":
        raise Unreadable(_WEB_PAGE)
    if opening == "{":
        document = document_of_notebook(text.lstrip(), notes)
    elif start := _NOTEBOOK_START.search(text, 0, 2000):
        document = document_of_notebook(text[start.start() :], [*notes, _TEXT_BEFORE])
    else:
        document = _from_script(text, notes)
    _check_size(document.most_statements(), MAX_STATEMENTS, Text("statements", "문장"))
    return document
