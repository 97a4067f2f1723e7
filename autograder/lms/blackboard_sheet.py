"""Fills grades into the sheet that Blackboard's "Work Offline" gives, and changes nothing else."""

import csv
import io
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.directory import Directory
from autograder.intake.reading import Unreadable
from autograder.intake.roster import plain_id
from autograder.intake.tables import Row, cell_text, columns_headed, read_verbatim, reading
from autograder.lms.grades import Column, Sheet
from autograder.lms.system import Filling
from autograder.lms.titles import has_another_number, names_another, points_in, titles_of
from mytorch.language import Text

HOW_TO_DOWNLOAD = Text(
    "In Blackboard's Grade Center, choose Work Offline, then Download (in Ultra, Download Gradebook), "
    "and give that file with --into.",
    "Blackboard의 성적 관리 센터에서 오프라인 작업(Work Offline) > 다운로드를 선택하고"
    "(Ultra에서는 성적부 다운로드), 받은 파일을 --into로 지정하세요.",
)
# A calculated column has "up to" before its points, and so does not fit.
_HEADER = re.compile(
    r"(?P<title>.+?) ?\[[^\[\]:]+: ?(?P<points>[\d.,]+) ?(?P<shown>[^\[\]]*)\] ?\| ?(?P<id>\d+)",
    re.DOTALL,
)
_USER = "username 사용자명 사용자이름 아이디"
_NUMBER = "studentid 학번 학생id"

_NOT_THE_SHEET = Text(
    "It is not Blackboard's sheet as it was downloaded (.xls or .csv), with a Username column and "
    "headers like 'Quiz 3 [Total Pts: 10 Score] |664617'. {how}",
    "Blackboard에서 내려받은 그대로의 파일(.xls 또는 .csv)이 아닙니다. Username 열과 "
    "'Quiz 3 [Total Pts: 10 Score] |664617' 같은 머리글이 있어야 합니다. {how}",
)
_NO_TOTAL = Text(
    "Blackboard works its own totals out. Leave --total out, or export a plain table.",
    "총점은 Blackboard가 직접 계산합니다. --total을 빼거나 일반 표로 내보내세요.",
)
_ONE_LESSON = Text(
    "--column is for one lesson. Add --lesson.",
    "--column은 수업 하나에만 씁니다. --lesson으로 지정하세요.",
)
_WHICH = Text(
    "Which column is for {lesson}? Give --lesson, and --column with one of these titles or ids: {titles}",
    "{lesson} 성적을 넣을 열을 정할 수 없습니다. "
    "--lesson과 함께 --column으로 다음 제목이나 id 중 하나를 지정하세요: {titles}",
)
_NOT_POINTS = Text(
    "{title!r} is shown as {shown!r}. Set its primary display to Score, and download the sheet again.",
    "{title!r} 열의 표시 방식: {shown!r}. 기본 표시를 점수(Score)로 바꾸고 파일을 다시 내려받으세요.",
)
_OTHER_MAXIMUM = Text(
    "{title!r} is out of {points:g} in this sheet. "
    "Leave --out-of out, or change its points in Blackboard and download it again.",
    "이 파일에서 {title!r} 열은 {points:g}점 만점입니다. "
    "--out-of를 빼거나, Blackboard에서 배점을 바꾸고 다시 내려받으세요.",
)
_NOBODY = Text(
    "No row has the user name or student number of a student of this class.",
    "이 반 학생의 아이디나 학번이 적힌 행이 없습니다.",
)
_USED = Text(
    "{lesson} is out of {most:g} (Blackboard: {title!r}).",
    "{lesson}: {most:g}점 만점 (Blackboard: {title!r})",
)
_UNFILLED = Text(
    "{lesson}, left as it was ({why}): {students}",
    "{lesson} 칸을 그대로 둔 학생({why}): {students}",
)
_UNPLACED = Text(
    "Not filled in, as no one row of the sheet is theirs: {students}",
    "파일에서 해당하는 행을 하나로 정할 수 없어 성적을 넣지 못한 학생: {students}",
)
_STRANGERS = Text(
    "Left as they were, as they fit no one student of this class: {users}",
    "이 반의 한 학생으로 정할 수 없어 그대로 둔 행: {users}",
)


class GradeColumn(NamedTuple):
    place: int
    title: str
    points: float
    shown: str
    """Its primary display, which is also how an uploaded cell is read."""
    id: str


def grade_columns(header: Row) -> list[GradeColumn]:
    """The columns of a sheet that take a grade."""
    matches = ((at, _HEADER.fullmatch(cell_text(cell))) for at, cell in enumerate(header))
    return [
        GradeColumn(at, found["title"], points, found["shown"], found["id"])
        for at, found in matches
        if found and (points := points_in(found["points"]))
    ]


def _is_header(row: Row) -> bool:
    return bool(columns_headed(row, _USER) and grade_columns(row))


def _fitting(
    lesson: str, header: Row, lessons: Collection[str], is_alone: bool
) -> list[GradeColumn]:
    offered = grade_columns(header)
    found = titles_of(lesson, [each.title for each in offered], lessons)
    if found.are_named:
        return [offered[at] for at in found.places]
    titles = [cell.rpartition("[")[0] or cell for cell in header]
    if titles_of(lesson, titles, lessons).are_named:  # its own column takes no grade
        return []
    is_only = is_alone and len(offered) == 1 and not has_another_number(offered[0].title, lesson)
    return offered if is_only and not names_another(offered[0].title, lesson, lessons) else []


def _target(lesson: str, header: Row, job: Filling, is_alone: bool) -> GradeColumn:
    """The column that a lesson's grades go into."""
    offered = grade_columns(header)
    if job.column:
        wanted = cell_text(job.column).casefold()
        found = [
            each
            for each in offered
            if wanted in (each.title.casefold(), each.id, cell_text(header[each.place]).casefold())
        ]
    else:
        found = _fitting(lesson, header, job.lessons, is_alone)
    if len(found) != 1:
        titles = ", ".join(f"{each.title!r} ({each.id})" for each in found or offered)
        raise CourseError(_WHICH(lesson=lesson, titles=titles))
    (target,) = found
    if target.shown.casefold() not in ("", "score", "points", "점수"):
        raise CourseError(_NOT_POINTS(title=target.title, shown=target.shown))
    if job.out_of not in (None, target.points):
        raise CourseError(_OTHER_MAXIMUM(title=target.title, points=target.points))
    return target


def _owners(user: str, number: str, directory: Directory) -> set[str]:
    """Whose a row is. Nobody's, if its user name and its student number disagree."""
    by_user, by_number = directory.numbered(user), directory.numbered(number)
    if by_user and by_number:
        return by_user & by_number
    if by_user and number:  # a stranger's user name may be the start of our student's address
        known = (directory.roster[each] for each in by_user)
        return {
            s.id
            for s in known
            if not s.id.isdecimal() or user.casefold() in (s.id, s.login.casefold())
        }
    return by_user or by_number


def _place(header: Row, rows: list[Row], sheet: Sheet) -> tuple[dict[str, Row], list[str]]:
    """Each student's row, and the user names of the other rows."""
    directory = Directory({s.id: s for s in sheet.students})
    places = [columns_headed(header, names)[:1] for names in (_USER, _NUMBER)]
    found = []
    for row in rows:
        user, number = (
            plain_id(cell_text("".join(row[at] for at in each if at < len(row)))) for each in places
        )
        if user or number:
            found.append((user or number, _owners(user, number, directory), row))
    uses = Counter(student for _, owners, _ in found for student in owners)
    placed, strangers = {}, []
    for user, owners, row in found:
        if len(owners) == 1 and uses[student := owners.pop()] == 1:
            placed[student] = row
        else:
            strangers.append(user)
    return placed, strangers


def _fill(column: Column, target: GradeColumn, rows: dict[str, Row]) -> list[str]:
    """Writes a lesson's final grades into the students' rows, and says whose stay as they were."""
    column, unfilled = column.scaled(target.points), dict[str, list[str]]()
    for student, row in rows.items():
        if isinstance(grade := column[student], str):
            unfilled.setdefault(STATUS_WORDS[grade](), []).append(student)
        else:
            row += [""] * (target.place + 1 - len(row))
            row[target.place] = f"{grade:.10g}"
    return [
        _USED(lesson=column.title, most=target.points, title=target.title),
        *(
            _UNFILLED(lesson=column.title, why=why, students=listed(students, None))
            for why, students in unfilled.items()
        ),
    ]


def filled(sheet: Sheet, job: Filling) -> tuple[bytes, list[str]]:
    """The downloaded sheet with the final grades in it, as CSV, and what to say of it."""
    if job.has_total:
        raise CourseError(_NO_TOTAL())
    if job.column and len(sheet.columns) > 1:
        raise CourseError(_ONE_LESSON())
    with reading(job.path):
        if not (found := read_verbatim(job.path, _is_header)):
            raise Unreadable(_NOT_THE_SHEET.fill(how=HOW_TO_DOWNLOAD()))
        rows, top = found
        placed, strangers = _place(rows[top], rows[top + 1 :], sheet)
        if not placed:
            raise Unreadable(_NOBODY)
    remarks = []
    for column in sheet.columns:
        target = _target(column.title, rows[top], job, len(sheet.columns) == 1)
        remarks += _fill(column, target, placed)
    first = sheet.columns[0]
    if unplaced := [s.id for s in sheet.students if s.id not in placed and first[s.id] != "left"]:
        remarks.append(_UNPLACED(students=listed(unplaced, None)))
    if strangers:
        remarks.append(_STRANGERS(users=listed(strangers)))
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)  # Blackboard's help asks for the quotes
    return text.getvalue().encode("utf-8-sig"), remarks
