"""Reads a class list, as an office or a learning management system sends it."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, columns_headed, read_tables, reading, squeezed
from mytorch.language import Text

# For each field, its headers from the best to the worst, without spaces or punctuation.
HEADERS = {
    "id": "학번 학생번호 studentid studentnumber studentno sid sisuserid orgdefinedid idnumber id번호 "
    "matriculationnumber username 사용자명 아이디 sisloginid loginid userid id",
    "name": "이름 성명 학생명 학생이름 성명한글 name fullname studentname student",
    "first": "firstname givenname",
    "last": "lastname surname familyname 성",
    "email": "email emailaddress 이메일 이메일주소 전자우편",
    "login": "sisloginid loginid username 사용자명 아이디",
    "section": "section sections 분반",
}
NOT_STUDENTS = ("pointspossible", "studenttest", "teststudent")
FOOTER = re.compile(
    r"(grand|sub)?total\w*|count|[합총소누]?계|총?인원수?|총원|수강인원|총\d*명?|\d+명"
)
_NO_GROUP = ("", "0", "na", "none", "tbd", "없음", "미정", "개인")
_LIKE_AN_ID = re.compile(r"[\w.@#-]*\d[\w.@-]*", re.ASCII)
# On some system: Windows drops a last dot or space, and keeps some names for devices.
_UNSAFE_IN_A_FOLDER_NAME = re.compile(
    r'[\\/:*?"<>|\x00-\x1f\ud800-\udfff]|^\.|[. ]$|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)',
    re.IGNORECASE,
)

Columns = dict[str, list[int]]


@dataclass(slots=True)
class Student:
    id: str
    name: str = ""
    email: str = ""
    login: str = ""
    section: str = ""
    lms_id: str = ""
    group: str = ""


@dataclass
class Roster:
    students: list[Student] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    """The column that each field was read from."""
    skipped: list[str] = field(default_factory=list)
    """The sheets and rows that were not taken for students."""


def is_usable_id(text: str) -> bool:
    """Whether a student number can be the name of a folder on every system."""
    return not _UNSAFE_IN_A_FOLDER_NAME.search(text) and 0 < len(text.encode()) < 200


def plain_id(text: str) -> str:
    """A student number without Brightspace's #, a Windows domain, or thousands separators."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"\d{1,3}([,. ])\d{3}(\1\d{3})+", text):
        return re.sub(r"\D", "", text)
    return re.sub(r"^#|^\w+\\(?=[^\\]+$)", "", text)


def columns_in(row: Row, chosen: Mapping[str, str] | None = None) -> Columns:
    """The places of the columns that each field may be read from, the best first."""
    columns = {name: columns_headed(row, headers) for name, headers in HEADERS.items()}
    is_canvas = columns_headed(row, "sisloginid sisuserid") and columns_headed(row, "id")
    columns["lms_id"] = columns_headed(row, "id")[:1] if is_canvas else []
    columns["id"] += columns["email"]
    for name, header in (chosen or {}).items():
        columns[name] = columns_headed(row, squeezed(header))
    if "name" in (chosen or ()):
        columns["first"] = columns["last"] = []
    return columns


def _is_header(row: Row, chosen: Mapping[str, str]) -> bool:
    columns = columns_in(row, chosen)
    others = {at for name in ("name", "last", "email") for at in columns[name]}
    return bool(columns["id"] and others - {columns["id"][0]}) and all(map(columns.get, chosen))


def side_by_side(
    table: Table, chosen: Mapping[str, str], is_header: Callable[[Row], bool]
) -> Iterator[Table]:
    """The lists that stand side by side in a table. A header that comes again starts another."""
    header = list(map(squeezed, table.header))
    columns = columns_in(table.header, chosen)
    number = header[(columns["id"] or columns["name"] or columns["last"])[0]]
    places = [at for at, cell in enumerate(header) if cell == number]
    starts = [at - places[0] for at in places]
    parts = list(map(slice, starts, [*starts[1:], len(header)]))
    if not all(is_header(table.header[part]) for part in parts):
        parts = [slice(None)]
    for part in parts:
        rows = [(line, row[part]) for line, row in table.rows if any(row[part])]
        yield Table(table.sheet, table.header[part], rows)


def student_in(row: Row, columns: Columns) -> Student:
    fields = {f: next((row[at] for at in places if row[at]), "") for f, places in columns.items()}
    first, last = fields.pop("first"), fields.pop("last")
    if last and not first:  # under 성 and 이름, the second is the given name
        first, fields["name"] = fields["name"], ""
    fields["name"] = fields["name"] or (
        last + first if re.match("[가-힣]", last) else f"{first} {last}".strip()
    )
    return Student(**fields | {name: plain_id(fields[name]) for name in ("id", "login")})


def _problem(student: Student, earlier: Student | None) -> Text | None:
    if re.fullmatch(r"\d([.,]\d+)?E\+?\d+", student.id, re.IGNORECASE):
        return Text(
            "{place}: Excel has rounded the student number to {id}. Send the .xlsx file itself.",
            "{place}: 학번을 엑셀이 반올림했습니다({id}). .xlsx 파일을 그대로 사용하세요.",
        )
    if not is_usable_id(student.id):
        return Text(
            "{place} has no usable student number: {id!r}",
            "{place}의 학번을 쓸 수 없습니다: {id!r}",
        )
    if earlier and earlier.name != student.name:
        return Text(
            "{place} gives the number {id} to a second student.",
            "{place}의 학번이 다른 학생과 겹칩니다: {id}",
        )
    return None


def _add(
    roster: Roster, known: dict[str, Student], table: Table, chosen: Mapping[str, str], section: str
) -> None:
    """Adds a table's students to `known`, and its headers and skipped rows to `roster`."""
    columns = columns_in(table.header, chosen)
    if not columns["lms_id"]:  # a Canvas row with no student number still has Canvas's own
        filled = [at for at in columns["id"] if any(row[at] for _, row in table.rows)]
        columns["id"] = (filled or columns["id"])[:1]
    for name, places in columns.items():
        if places and any(row[places[0]] for _, row in table.rows):
            roster.headers.setdefault(name, table.header[places[0]])
    for line, row in table.rows:
        student, cells = student_in(row, columns), list(filter(None, row))
        if squeezed(student.name) in NOT_STUDENTS or not (student.id or student.name):
            continue
        is_remark = len(cells) == 1 and row[0] and not _LIKE_AN_ID.fullmatch(row[0])
        if is_remark or _is_header(row, chosen) or FOOTER.fullmatch(squeezed(cells[0])):
            roster.skipped.append(f"{table.place(line)()}: {' '.join(cells)[:60]}")
            continue
        if re.search(r"\n.*[,;\t|]", student.name):
            message = Text(
                "{place} opens a quotation mark that runs on into the next rows.",
                "{place}에서 연 따옴표가 다음 행까지 이어집니다.",
            )
            raise Unreadable(message.fill(place=table.place(line)))
        student.name = " ".join(student.name.split())
        student.section = student.section or section
        student.group = "" if squeezed(student.group) in _NO_GROUP else student.group
        same = student.id.casefold()  # as folders are on Windows and macOS
        if problem := _problem(student, known.get(same)):
            raise Unreadable(problem.fill(place=table.place(line), id=student.id[:100]))
        known.setdefault(same, student)


def read_class_list(
    path: Path, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Roster:
    """Reads the students in a CSV file or a workbook. `columns` names headers that ours would miss."""
    chosen, known = columns or {}, dict[str, Student]()
    with reading(path):
        is_header = partial(_is_header, chosen=chosen)
        tables, other_sheets = read_tables(path, is_header, encoding)
        roster = Roster(skipped=other_sheets)
        for table in tables:
            for part in side_by_side(table, chosen, is_header):
                _add(roster, known, part, chosen, section=table.sheet if len(tables) > 1 else "")
        if not known:
            message = Text(
                "No students were found. It needs a header row with a student number (학번, Student ID) "
                "and a name (이름, Name), and rows under it. --id-column and --name-column name other headers.",
                "학생을 찾지 못했습니다. 학번과 이름(또는 성명)이 적힌 머리글 행과, 그 아래 학생 행이 있어야 합니다. "
                "머리글이 다르면 --id-column과 --name-column으로 지정하세요.",
            )
            raise Unreadable(message)
    roster.students = list(known.values())
    return roster
