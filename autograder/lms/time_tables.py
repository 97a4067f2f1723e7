"""Reads a table of students and the times at which they handed in."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.times import as_stated, parse_time
from autograder.grades.lesson_state import LessonState
from autograder.intake.reading import Unreadable
from autograder.intake.roster import HEADERS, plain_id
from autograder.intake.tables import (
    GRADEBOOK_COLUMNS,
    Row,
    Table,
    columns_headed,
    read_tables,
    reading,
)
from autograder.lms.canvas import CANVAS
from autograder.lms.time_columns import has_clock, has_time_header, rows_of, time_columns
from autograder.lms.worksheet import Worksheet, worksheet_at
from mytorch.language import Text

_STUDENT = f"{HEADERS['id']} {HEADERS['email']} student 학생"


def _is_header(row: Row) -> bool:
    return bool(columns_headed(row, _STUDENT) and has_time_header(row))


def _moment(text: str, zone: str | None, now: datetime) -> datetime:
    """The time of a hand-in. A date alone is the end of that day, or now if that is earlier."""
    time = parse_time(text, zone)
    earliest = time if has_clock(text) else time.replace(hour=0, minute=0, second=0)
    if earliest > now:
        message = Text(
            "{text!r} is in the future. Check its date and its time zone.",
            "아직 오지 않은 시각입니다: {text!r}. 날짜와 시간대를 확인하세요.",
        )
        raise CourseError(message(text=text))
    return min(time, now)


def _times_in(table: Table, state: LessonState) -> Iterator[tuple[str, datetime]]:
    directory, students = state.of_class.directory, set(state.students())
    people = columns_headed(table.header, _STUDENT)
    when = time_columns(table, state.lesson, state.of_class.editions)
    with_lms_ids = columns_headed(table.header, "userid id")
    by_lms_id = {user: s for s, user in CANVAS.accounts(state).items()} | directory.by_lms_id
    for line, row in rows_of(table, state.lesson, state.of_class.editions):
        try:
            if not (text := when.text(row)):
                continue
            zone = when.zone(row)
            time = _moment(text, zone or state.zone, state.now)
            time = as_stated(time) if zone else time
        except (CourseError, Unreadable) as problem:
            raise CourseError(f"{table.place(line)()}: {problem}") from None
        # Only an address stands in for a missing number: another column's id may be a classmate's.
        who = next((at for at in people if "@" in row[at] and not row[people[0]]), people[0])
        number = plain_id(row[who])
        found = directory.numbered(number) or {number} & students or directory.named(number)
        found |= {by_lms_id[number]} if who in with_lms_ids and number in by_lms_id else set()
        if len(found) != 1:
            message = Text(
                "{place} does not name one student of this class: {number!r}",
                "{place}에 적힌 학생을 이 반에서 찾을 수 없습니다: {number!r}",
            )
            raise Unreadable(message.fill(place=table.place(line), number=number))
        yield found.pop(), time


def read_times(path: Path, state: LessonState) -> dict[str, datetime] | Worksheet:
    """Reads a table as times by student, or as a worksheet. One bad row refuses it all."""
    with reading(path):
        if sheet := worksheet_at(path):
            return sheet
        if not (tables := read_tables(path, _is_header, width=GRADEBOOK_COLUMNS)[0]):
            message = Text(
                "It needs a header row with a student number (학번, Student ID) and a time (제출 시각, Handed in).",
                "학번과 제출 시각이 적힌 머리글 행이 있어야 합니다.",
            )
            raise Unreadable(message)
        times: dict[str, datetime] = {}
        for student, time in (each for table in tables for each in _times_in(table, state)):
            if times.setdefault(student, time) != time:
                message = Text(
                    "It has two times for {student}. Keep the one of their latest hand-in.",
                    "한 학생의 시각이 둘입니다: {student}. 마지막 제출의 시각만 남기세요.",
                )
                raise Unreadable(message.fill(student=student))
        return times
