"""Reads a table of students and points, such as a paper quiz's, against the roster."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

from autograder.intake.directory import Directory
from autograder.intake.reading import Unreadable
from autograder.intake.roster import FOOTER, NOT_STUDENTS, columns_in, side_by_side, student_in
from autograder.intake.tables import (
    GRADEBOOK_COLUMNS,
    Row,
    Table,
    columns_headed,
    has_unsaved_formulas,
    read_tables,
    reading,
    squeezed,
)
from mytorch.language import Text

_POINTS = "score points point mark marks grade total totalscore 점수 총점 합계 성적 득점 평점"
_NOT_POINTS = (
    "no n number index 번호 순번 연번 year 학년 group team 조 팀 seat 좌석 phone 전화번호 연락처"
)
_SUMMARY = re.compile(
    r"average|avg|mean|median|m(ax|in)(imum)?|std\w*|평균|중앙값|최[고저대소][점값]?|표준편차"
)
_PART = re.compile(
    r"(?i)(^|\()(#?\d+[a-z]?|(q|question|p|problem|part|task|문제|문항) ?\.?\d+\w?|\d+ ?번)\b"
)
_EXCUSED = ("ex", "excused", "exempt", "면제", "공결")
_NUMBER = re.compile(
    r"([-+]?(?:\d+(?:\.\d*|,\d{1,2})?|\.\d+)) ?(?:(%)|/ ?(\d+(?:\.\d+)?)|점|pts?|points?)?"
)

_NO_TABLE = Text(
    "No table was found. It needs a header row with a student number (학번, Student ID) or a name, and the points.",
    "표를 찾지 못했습니다. 머리글 행에 학번(또는 이름) 열과 점수 열이 있어야 합니다.",
)
_WHICH_COLUMN = Text(
    "Say with --column which column has the points: {columns}",
    "점수가 든 열을 --column으로 지정하세요: {columns}",
)
_WHICH_SHEET = Text(
    "Say with --sheet which sheet has the points: {sheets}",
    "점수가 든 시트를 --sheet로 지정하세요: {sheets}",
)
_FORMULAS = Text(
    "It has formulas whose results were never saved. Open it in Excel, and save it.",
    "계산 결과가 저장되지 않은 수식이 있습니다. 엑셀에서 열어 저장하세요.",
)
_NO_POINTS = Text(
    "It has no points for any student of this class.", "이 반 학생의 점수가 하나도 없습니다."
)
_OTHER_MAXIMUM = Text(
    "The table says that {column!r} is out of {stated:g}, and --out-of says {out_of:g}.",
    "만점이 서로 다릅니다. 표의 {column!r} 열: {stated:g}, --out-of: {out_of:g}",
)
_OUT_OF_RANGE = Text(
    "{place}: {cell!r} is not a number from 0 to {most:g}.",
    "{place}: 0 이상 {most:g} 이하의 수가 아닙니다: {cell!r}",
)
_TWO_ROWS = Text(
    "{place} gives them other points than an earlier row.", "{place}의 점수가 앞의 행과 다릅니다."
)
_UNCLEAR = Text(
    "{place} may be theirs or another's: {who}", "{place}: 누구의 점수인지 분명하지 않습니다: {who}"
)
_MAY_BE_UNKNOWN = Text(
    "They have no row, and {place} is nobody's: {who}",
    "이 학생의 행은 없고, 주인을 모르는 행이 있습니다({place}): {who}",
)


@dataclass
class ReadScores:
    column: str = ""
    points: dict[str, float | None] = field(default_factory=dict)
    """None for a blank."""
    excused: list[str] = field(default_factory=list)
    unread: dict[str, Text] = field(default_factory=dict)
    """Why a student's score is in doubt."""
    strangers: list[tuple[Text, str]] = field(default_factory=list)
    """The rows with points that are no student's: where each is, and whom it names."""


def points_in(cell: str, out_of: float) -> float | None:
    """The points that a cell gives, or None if they are no number, or out of range."""
    if not (found := _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).lower())):
        return None
    points = float(found[1].replace(",", ".")) * (out_of / 100 if found[2] else 1)
    is_sound = 0 <= round(points, 9) <= out_of and float(found[3] or out_of) == out_of
    return round(points, 9) if is_sound else None


def is_excusal(cell: str) -> bool:
    return squeezed(cell) in _EXCUSED


def _is_header(row: Row) -> bool:
    columns = columns_in(row)
    return bool(columns["id"] or columns["name"] or columns["last"]) and sum(map(bool, row)) > 1


def _with_whole_header(table: Table) -> Table:
    """Joins a header of two rows, as when an exam's name is merged over its questions and their sum."""
    if not table.rows:
        return table
    (_, second), *rest = table.rows
    student, header = student_in(second, columns_in(table.header)), list(table.header)
    is_under_a_merged_cell = any(
        below and not top for top, below in zip(header, second, strict=False)
    )
    if student.id or student.name or not is_under_a_merged_cell:
        return table
    top = ""
    for at, (own, below) in enumerate(zip(table.header, second, strict=False)):
        top = own or top
        header[at] = f"{top} ({below})" if below else own
    return table._replace(header=header, rows=rest)


def _points_column(table: Table, name: str, chosen: str | None) -> int:
    header = table.header
    of_students = {at for places in columns_in(header).values() for at in places}
    others = [at for at in range(len(header)) if at not in of_students]

    def headed(words: str, among: list[int]) -> list[int]:
        return [at for at in columns_headed(header, words) if at in among]

    if chosen:
        found = [at for at in others if squeezed(header[at]) == squeezed(chosen)]
        found = found or headed(squeezed(chosen), others)
    else:
        numeric = [at for at in others if any(_NUMBER.fullmatch(row[at]) for _, row in table.rows)]
        numeric = [
            at for at in numeric if at not in headed(_NOT_POINTS, others) and header[at] != "#"
        ]
        found = headed(squeezed(name), others) or numeric or headed(_POINTS, others)
        # A total is meant only if the rest are its questions, and not other exams.
        if sums := headed(_POINTS, found):
            found = [at for at in found if at in sums or not _PART.search(header[at])]
    if len(found) != 1:
        columns = ", ".join(repr(header[at]) for at in others[:30] if header[at])
        raise Unreadable(_WHICH_COLUMN.fill(columns=columns))
    return found[0]


def _sheets_meant(tables: list[Table], name: str, chosen: str | None) -> list[Table]:
    """The sheet that is named, or else all, as for sections. Those that share students are different tests."""
    if named := [each for each in tables if squeezed(each.sheet) == squeezed(chosen or name)]:
        return named
    rows = [{student_in(row, columns_in(t.header)).id for _, row in t.rows} - {""} for t in tables]
    is_shared = any(2 * len(a & b) > min(len(a), len(b)) for a, b in combinations(rows, 2))
    if is_shared or (chosen and tables[0].sheet):
        raise Unreadable(_WHICH_SHEET.fill(sheets=", ".join(repr(each.sheet) for each in tables)))
    return tables


def _require_maximum(table: Table, column: int, out_of: float) -> None:
    """Refuses a table whose header, or whose row of maxima, has another than the one that is given."""
    in_header = re.search(
        r"(?i)(?:/|out of|max\.?:?) *([\d.]+) *[])]?$|total pts: *(?:up to *)?([\d.]+)"
        r"|([\d.]+) *(?:점 *만점|(?:점|pts?|points) *(?:[])]|$))",
        table.header[column],
    )
    rows = (
        row for _, row in table.rows if {"pointspossible", "만점", "배점"} & set(map(squeezed, row))
    )
    said = [row[column] for row in rows]
    if in_header and not re.search(r"\d/\d", table.header[column]):  # which may be a date
        said.append(in_header[1] or in_header[2] or in_header[3])
    for stated in filter(None, (points_in(each, 10**6) for each in said)):
        if stated != out_of:
            raise Unreadable(
                _OTHER_MAXIMUM.fill(column=table.header[column], stated=stated, out_of=out_of)
            )


def _whose(number: str, name: str, directory: Directory) -> tuple[set[str], bool]:
    """The students whom a row may mean, and whether that is surely one."""
    numbered, named = directory.numbered(number), directory.named(name)
    if len(numbered) == 1 and (numbered <= named or not named):
        return numbered, True
    return numbered | named, len(named) == 1 and not number


def _rows(table: Table, column: int, directory: Directory) -> Iterator[tuple[Text, str, str, str]]:
    """Each student's row: where it is, their number, their name and their cell."""
    columns = columns_in(table.header)
    for line, row in table.rows:
        student, first = student_in(row, columns), squeezed(next(filter(None, row)))
        words = {first, squeezed(student.name), squeezed(student.id)} - {""}
        is_summary = any(FOOTER.fullmatch(w) or _SUMMARY.fullmatch(w) for w in words)
        is_known = directory.numbered(student.id) or directory.named(student.name)
        if is_known or not (is_summary or words & {*NOT_STUDENTS, "만점", "배점"}):
            yield table.place(line), student.id, student.name, row[column]


def _add(found: ReadScores, student: str, place: Text, cell: str, out_of: float) -> None:
    is_blank = not cell.strip("-–— ")
    points = points_in(cell, out_of)
    earlier = "excused" if student in found.excused else found.points.get(student)
    if is_blank:
        found.points.setdefault(student, None)
    elif points is None and not is_excusal(cell):
        found.unread[student] = _OUT_OF_RANGE.fill(place=place, cell=cell[:40], most=out_of)
    elif earlier not in (None, "excused" if points is None else points):
        found.unread[student] = _TWO_ROWS.fill(place=place)
    elif points is None:
        found.excused.append(student)
    else:
        found.points[student] = points


def read_scores(
    path: Path,
    name: str,
    out_of: float,
    directory: Directory,
    column: str | None = None,
    sheet: str | None = None,
) -> ReadScores:
    """Reads the scores. A row that cannot be trusted leaves its student in doubt, and never without a score."""
    found = ReadScores()
    with reading(path):
        tables, _ = read_tables(path, _is_header, width=GRADEBOOK_COLUMNS)
        if not tables:
            raise Unreadable(_NO_TABLE)
        tables = _sheets_meant(list(map(_with_whole_header, tables)), name, sheet)
        for table in (part for each in tables for part in side_by_side(each, {}, _is_header)):
            at = _points_column(table, name, column)
            _require_maximum(table, at, out_of)
            found.column = table.header[at]
            for place, number, typed, cell in _rows(table, at, directory):
                students, is_sure = _whose(number, typed, directory)
                who = f"{number} {typed}".strip()[:60]
                if is_sure:
                    _add(found, students.pop(), place, cell, out_of)
                elif cell and students:
                    found.unread |= dict.fromkeys(students, _UNCLEAR.fill(place=place, who=who))
                elif cell:
                    found.strangers.append((place, who or cell))
        if None in found.points.values() and has_unsaved_formulas(path):
            raise Unreadable(_FORMULAS)
        if not (found.unread or found.excused or any(p is not None for p in found.points.values())):
            raise Unreadable(_NO_POINTS)
    found.excused = [each for each in found.excused if each not in found.unread]
    others = {*found.excused, *found.unread}
    found.points = {s: p for s, p in found.points.items() if s not in others}
    return found


def may_be_a_strangers(found: ReadScores) -> Text:
    """Why a student who has no row is in doubt, where some row is nobody's."""
    place, who = found.strangers[0]
    return _MAY_BE_UNKNOWN.fill(place=place, who=who)
