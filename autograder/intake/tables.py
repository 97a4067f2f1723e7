"""Reads a CSV file or a workbook as rows of text, however it was saved."""

import contextlib
import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterator
from datetime import datetime, time
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.base.text import decoded
from autograder.intake.reading import Unreadable, read_bytes
from autograder.intake.zips import chunks_of, open_zip
from mytorch.language import Text

_MAX_BYTES = 20 * 2**20
_MAX_XML_TAGS = 1_000_000
_MAX_SHEETS, _MAX_ROWS, _MAX_COLUMNS = 20, 50_000, 100
_HEADER_WITHIN = 50
_BARE_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^>]*>[^<]*</f>(<v ?/>|<v></v>)?</c>')
GRADEBOOK_COLUMNS = 1000
"""How many columns to read of a table that has some for each assignment."""

Row = list[str]
Lines = Iterator[tuple[int, Row]]


class Table(NamedTuple):
    sheet: str
    header: Row
    rows: list[tuple[int, Row]]
    """With their line numbers. None is shorter than the header."""
    above: str = ""
    """What stands over the header, such as a title."""

    def place(self, line: int) -> Text:
        """Where a row is, in words for a message."""
        if self.sheet:
            where = Text("Row {line} of {sheet!r}", "{sheet!r} 시트 {line}행")
            return where.fill(line=line, sheet=self.sheet)
        return Text("Row {line}", "{line}행").fill(line=line)


@lru_cache(maxsize=8192)
def squeezed(text: str) -> str:
    """A text's letters and digits, so that spacing, case and how Hangul is stored do not matter."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", text).casefold()))


def columns_headed(row: Row, headers: str) -> list[int]:
    """The places of these headers, best first. "학번(Student ID)" is known by either half."""
    spellings = [
        {squeezed(part) for part in (cell[:200], *re.split(r"[()/]", cell[:200]))} for cell in row
    ]
    found = (at for header in headers.split() for at, s in enumerate(spellings) if header in s)
    return list(dict.fromkeys(found))


def cell_text(value: object, number_format: str = "") -> str:
    """A cell's value as text, without what spreadsheets add to keep or to show a number."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, (int, float)) and "%" in number_format:
        return f"{100 * value:g}%"
    if isinstance(value, (int, float)) and float(value).is_integer():
        # A number that is shown with leading zeros keeps them only in its format.
        return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    if isinstance(value, datetime) and value.time() == time() and "h" not in number_format.lower():
        return str(value.date())
    lines = unicodedata.normalize("NFC", str(value)).replace("\u200b", "").strip().splitlines()
    text = "\n".join(" ".join(line.split()) for line in lines)
    return re.sub(r"""^="(.*)"$|^'(\d+)$|^(\d+)\.0+$""", lambda m: m[1] or m[2] or m[3] or "", text)


def _sheets(content: bytes, width: int) -> Iterator[tuple[str, Lines]]:
    import openpyxl

    size = tags = 0
    with open_zip(io.BytesIO(content)) as archive:
        for chunk in (c for member in archive.infolist() for c in chunks_of(archive, member)):
            size, tags = size + len(chunk), tags + chunk.count(b"<")
            if size > 5 * _MAX_BYTES or tags > _MAX_XML_TAGS:
                message = Text(
                    "The workbook is too large. Copy the table alone into a new one.",
                    "엑셀 파일이 너무 큽니다. 필요한 표만 새 파일에 복사하세요.",
                )
                raise Unreadable(message)
    sheets = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets
    if len(sheets) > _MAX_SHEETS:
        message = Text("The workbook has over {n} sheets.", "시트가 {n}개를 넘습니다.")
        raise Unreadable(message.fill(n=_MAX_SHEETS))
    for sheet in sheets:
        sheet.reset_dimensions()  # other programs record them wrongly
        rows = (
            ["" if c.value is None else cell_text(c.value, c.number_format or "") for c in row]
            for row in sheet.iter_rows(max_col=width)
        )
        yield sheet.title if len(sheets) > 1 else "", enumerate(rows, 1)


def _lines(text: str, separator: str, width: int) -> Lines:
    source = io.StringIO(text + "\n\n", newline=None)
    reader, line = csv.reader(source, delimiter=separator, skipinitialspace=True), 1
    for row in reader:
        if row and row[-1].endswith("\n\n") and source.tell() == len(source.getvalue()):
            message = Text(
                "Row {line} opens a quotation mark that is never closed.",
                "{line}행에서 연 따옴표가 닫히지 않았습니다.",
            )
            raise Unreadable(message.fill(line=line))
        yield line, [cell_text(cell) for cell in row[:width]]
        line = reader.line_num + 1


def _table(sheet: str, lines: Lines, is_header: Callable[[Row], bool]) -> Table | None:
    """The rows under the first header, or None if there is none near the top."""
    above: list[str] = []
    for _, header in islice(lines, _HEADER_WITHIN):
        if is_header(header):
            break
        above += filter(None, header)
    else:
        return None
    rows = [
        (line, row + [""] * (len(header) - len(row)))
        for line, row in islice(lines, _MAX_ROWS)
        if any(row) and row != header
    ]
    if any(any(row) for _, row in islice(lines, _HEADER_WITHIN)):
        message = Text("The table has over {n:,} rows.", "표가 {n:,}행을 넘습니다.")
        raise Unreadable(message.fill(n=_MAX_ROWS))
    return Table(sheet, header, rows, " ".join(above)[:2000])


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns any error in the block into a `CourseError` that names the file."""
    try:
        yield
    except (Unreadable, CourseError) as problem:
        raise CourseError(f"{path}: {problem}") from None
    except Exception as error:  # openpyxl has no one kind of error for a damaged file
        message = Text("The file cannot be read: {error}", "파일을 읽을 수 없습니다: {error}")
        raise CourseError(f"{path}: {message(error=error)}") from None


def _content(path: Path) -> bytes:
    content = read_bytes(path, _MAX_BYTES)
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        message = Text(
            "Save this old or locked Excel file as .xlsx or CSV.",
            "예전 형식이거나 암호가 걸린 엑셀 파일입니다. .xlsx나 CSV로 저장하세요.",
        )
        raise Unreadable(message)
    return content


def _text(content: bytes, encoding: str | None = None) -> str:
    text, _ = decoded(content, [encoding] if encoding else ("utf_8", "utf_16", "cp949", "cp1252"))
    if "\ufffd" in text:
        message = Text(
            "Row {line} has a character that cannot be read. Save the file as .xlsx, or as CSV in UTF-8.",
            "{line}행에 읽을 수 없는 글자가 있습니다. .xlsx나 UTF-8 CSV로 저장하세요.",
        )
        raise Unreadable(message.fill(line=text.count("\n", 0, text.index("\ufffd")) + 1))
    return text.replace("\0", "")


def read_tables(
    path: Path,
    is_header: Callable[[Row], bool],
    encoding: str | None = None,
    width: int = _MAX_COLUMNS,
) -> tuple[list[Table], list[str]]:
    """The tables that have such a header, and the names of the sheets that have something else."""
    content = _content(path)
    if content.startswith(b"PK"):
        found = {sheet: _table(sheet, lines, is_header) for sheet, lines in _sheets(content, width)}
        return list(filter(None, found.values())), [s for s, t in found.items() if s and not t]
    text = _text(content, encoding)
    tables = (_table("", _lines(text, separator, width), is_header) for separator in ",\t;|")
    return list(islice(filter(None, tables), 1)), []


def has_unsaved_formulas(path: Path) -> bool:
    """Whether a program wrote a workbook's formulas without their results, so that they read as blank."""
    if not (content := _content(path)).startswith(b"PK"):
        return False
    with open_zip(io.BytesIO(content)) as archive:
        sheets = (each for each in archive.infolist() if "worksheets/" in each.filename)
        return any(_BARE_FORMULA.search(b"".join(chunks_of(archive, each))) for each in sheets)


def read_verbatim(path: Path, is_header: Callable[[Row], bool]) -> tuple[list[Row], int] | None:
    """Every cell of a text file just as it is, and the header's place. None if there is no header."""
    if (content := read_bytes(path, _MAX_BYTES)).startswith((b"PK", b"\xd0\xcf\x11\xe0")):
        return None
    text = _text(content)
    for separator in "\t,;":
        top = islice(csv.reader(io.StringIO(text, newline=""), delimiter=separator), _HEADER_WITHIN)
        if (at := next((at for at, row in enumerate(top) if is_header(row)), None)) is not None:
            # Strictly, or a quotation mark that is left open would swallow rows.
            rows = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True)
            return list(rows), at
    return None
