"""Reads a class list, as an office or a learning management system sends it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.intake.reading import Unreadable, decode, read_bytes
from autograder.intake.zips import chunks_of, open_zip
from mytorch.language import Text

_MAX_BYTES = 20 * 2**20
_MAX_XML_TAGS = 1_000_000
_MAX_SHEETS, _MAX_ROWS, _MAX_COLUMNS = 20, 50_000, 100
_HEADER_WITHIN = 50

Row = list[str]

# For each field, its headers from the best to the worst, without spaces or punctuation.
_HEADERS = {
    "id": "학번 학생번호 studentid studentnumber studentno sisuserid idnumber matriculationnumber "
    "username 사용자명 아이디 sisloginid id",
    "name": "이름 성명 학생명 학생이름 성명한글 name fullname studentname student",
    "first": "firstname givenname",
    "last": "lastname surname familyname 성",
    "email": "email emailaddress 이메일 이메일주소 전자우편",
    "login": "sisloginid username 사용자명 아이디",
    "section": "section 분반",
}
_NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")
# On some system: Windows drops a last dot or space, and keeps some names for devices.
_UNSAFE_IN_A_FOLDER_NAME = re.compile(
    r'[\\/:*?"<>|\x00-\x1f\ud800-\udfff]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)',
    re.IGNORECASE,
)


@dataclass
class Student:
    id: str
    name: str = ""
    email: str = ""
    login: str = ""
    section: str = ""
    canvas_id: str = ""


def squeezed(text: str) -> str:
    """Letters and digits only, so that spacing, case and the way Hangul is stored do not matter."""
    return "".join(c for c in unicodedata.normalize("NFKC", text).casefold() if c.isalnum())


def is_usable_id(text: str) -> bool:
    return not _UNSAFE_IN_A_FOLDER_NAME.search(text) and 0 < len(text.encode()) < 200


def _cell_text(value: object, number_format: str = "") -> str:
    if isinstance(value, (int, float)) and float(value).is_integer():
        # A number that is shown with leading zeros keeps them only in its format.
        return str(int(value)).zfill(len(number_format) if set(number_format) == {"0"} else 0)
    text = "" if value is None else " ".join(unicodedata.normalize("NFC", str(value)).split())
    return re.sub(r"""^="(.*)"$|^'(\d+)$|^(\d+)\.0+$""", lambda m: m[1] or m[2] or m[3] or "", text)


def _sheets(content: bytes) -> Iterator[Iterator[Row]]:
    import openpyxl

    size = tags = 0
    with open_zip(io.BytesIO(content)) as archive:
        for chunk in (c for member in archive.infolist() for c in chunks_of(archive, member)):
            size, tags = size + len(chunk), tags + chunk.count(b"<")
            if size > 5 * _MAX_BYTES or tags > _MAX_XML_TAGS:
                message = Text(
                    "The workbook is too large. Copy the class list alone into a new one.",
                    "엑셀 파일이 너무 큽니다. 명단만 새 파일에 복사하세요.",
                )
                raise Unreadable(message())
    workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
    for sheet in workbook.worksheets[:_MAX_SHEETS]:
        sheet.reset_dimensions()  # other programs record them wrongly
        yield (
            [
                "" if cell.value is None else _cell_text(cell.value, cell.number_format or "")
                for cell in row
            ]
            for row in sheet.iter_rows(max_col=_MAX_COLUMNS)
        )


def _tables(content: bytes) -> Iterator[Iterator[Row]]:
    """Each way to read the file as rows: a workbook's sheets, or text under each separator."""
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        message = Text(
            "Save this old or locked Excel file as .xlsx or CSV.",
            "예전 형식이거나 암호가 걸린 엑셀 파일입니다. .xlsx나 CSV로 저장하세요.",
        )
        raise Unreadable(message())
    if content.startswith(b"PK"):
        yield from _sheets(content)
        return
    text = decode(content, []).replace("\0", "")
    for separator in ",\t;|":
        rows = csv.reader(
            io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True
        )
        yield ([_cell_text(cell) for cell in row[:_MAX_COLUMNS]] for row in rows)


def _columns(row: Row) -> dict[str, list[int]]:
    # "학번(Student ID)" is known by either half.
    spellings = [{squeezed(part) for part in (cell, *re.split(r"[()/]", cell))} for cell in row]
    columns = {
        field: list(
            dict.fromkeys(
                at for header in headers.split() for at, s in enumerate(spellings) if header in s
            )
        )
        for field, headers in _HEADERS.items()
    }
    is_canvas = {"sisloginid", "sisuserid"} & set().union(*spellings) and "ID" in row
    columns["canvas_id"] = [row.index("ID")] if is_canvas else []
    if not is_canvas:  # a Canvas row with no student number still has Canvas's own
        columns["id"] = columns["id"][:1]
    if "identifier" in set().union(*spellings) and not columns["id"]:  # a Moodle worksheet
        columns["id"] = columns["email"]
    return columns


def _students(rows: list[Row], header: int) -> list[Student]:
    columns = _columns(rows[header])
    students: dict[str, Student] = {}
    for line, row in enumerate(rows[header + 1 :], header + 2):
        fields = {
            f: next((row[at] for at in places if at < len(row) and row[at]), "")
            for f, places in columns.items()
        }
        first, last = fields.pop("first"), fields.pop("last")
        if last and not first:  # under 성 and 이름, the second is the given name
            first, fields["name"] = fields["name"], ""
        fields["name"] = fields["name"] or (
            last + first if re.match("[가-힣]", last) else f"{first} {last}".strip()
        )
        student = Student(**fields)
        only_one_cell = sum(map(bool, row)) == 1 and sum(map(bool, rows[header])) > 1  # a footer
        if (
            row == rows[header]
            or squeezed(student.name) in _NOT_STUDENTS
            or not (student.id or student.name)
        ):
            continue
        if (only_one_cell and row[0] and not student.id.isdecimal()) or squeezed(student.id) in (
            "total",
            "합계",
            "계",
        ):
            continue
        if re.fullmatch(r"\d(\.\d+)?E\+?\d+", student.id, re.IGNORECASE):
            problem = Text(
                "In row {line}, Excel has rounded the student number to {id}. Send the .xlsx file itself.",
                "{line}행의 학번을 엑셀이 반올림했습니다: {id}. .xlsx 파일을 그대로 사용하세요.",
            )
        elif not is_usable_id(student.id):
            problem = Text(
                "Row {line} has no usable student number: {id!r}",
                "{line}행의 학번을 쓸 수 없습니다: {id!r}",
            )
        elif (
            students.setdefault(student.id.casefold(), student).name != student.name
        ):  # as folders on Windows and macOS
            problem = Text(
                "Row {line} gives the number {id} to a second student.",
                "{line}행의 학번이 다른 학생과 겹칩니다: {id}",
            )
        else:
            continue
        raise Unreadable(problem(line=line, id=student.id[:100]))
    return list(students.values())


def _is_header(row: Row) -> bool:
    columns = _columns([cell[:200] for cell in row])
    others = (set(columns[field]) - set(columns["id"]) for field in ("name", "last", "email"))
    return bool(columns["id"]) and any(others)


def _read(content: bytes) -> list[Student]:
    for table in _tables(content):
        rows = list(islice(table, _HEADER_WITHIN))
        header = next((number for number, row in enumerate(rows) if _is_header(row)), None)
        if header is None:
            continue
        rows += islice(table, _MAX_ROWS - len(rows))
        if any(map(any, islice(table, _HEADER_WITHIN))):
            message = Text("The list has over {n:,} rows.", "명단이 {n:,}행을 넘습니다.")
            raise Unreadable(message(n=_MAX_ROWS))
        if students := _students(rows, header):
            return students
    message = Text(
        "No students were found. It needs a header row with a student number "
        "(학번, Student ID) and a name (이름, Name), and rows under it.",
        "학생을 찾지 못했습니다. 학번과 이름(또는 성명)이 적힌 머리글 행과, 그 아래 학생 행이 있어야 합니다.",
    )
    raise Unreadable(message())


def read_roster(path: Path) -> list[Student]:
    try:
        return _read(read_bytes(path, _MAX_BYTES))
    except Unreadable as problem:
        raise CourseError(f"{path}: {problem}") from None
    except Exception as error:  # openpyxl has no one kind of error for a damaged file
        message = Text("The file cannot be read: {error}", "파일을 읽을 수 없습니다: {error}")
        raise CourseError(f"{path}: {message(error=error)}") from None
