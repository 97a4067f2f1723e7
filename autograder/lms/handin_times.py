"""Hand-in times in bulk: from a table of students and times, or from Moodle's worksheet."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.times import parse_time
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.intake.directory import name_keys
from autograder.intake.discovery import FoundFile
from autograder.intake.reading import Unreadable
from autograder.intake.roster import HEADERS, plain_id
from autograder.intake.tables import Row, Table, columns_headed, read_tables, reading
from autograder.lms import canvas, moodle
from mytorch.language import Text

_STUDENT = f"{HEADERS['id']} {HEADERS['email']} student 학생"
_TIME = (
    "handedin handintime submittedat submitted submissiontime submissiondate time timestamp date "
    "제출시각 제출시간 제출일시 제출일 시각 일시"
)


def _is_header(row: Row) -> bool:
    return moodle.is_worksheet(row) or bool(
        columns_headed(row, _STUDENT) and columns_headed(row, _TIME)
    )


def _times_in(table: Table, state: LessonState) -> Iterator[tuple[str, datetime]]:
    directory, students = state.of_class.directory, set(state.students())
    who, when = columns_headed(table.header, _STUDENT)[0], columns_headed(table.header, _TIME)[0]
    is_canvas = bool(columns_headed([table.header[who]], "userid id"))
    by_canvas_id = {user: s for s, user in canvas.accounts(state).items()} | directory.by_canvas_id
    for line, row in table.rows:
        if row[when] in ("", "-"):
            continue
        number = plain_id(row[who])
        found = directory.numbered(number) or {number} & students or directory.named(number)
        found |= {by_canvas_id[number]} if is_canvas and number in by_canvas_id else set()
        if len(found) != 1:
            message = Text(
                "{place} does not name one student of this class: {number!r}",
                "{place}에 적힌 학생을 이 반에서 찾을 수 없습니다: {number!r}",
            )
            raise Unreadable(message.fill(place=table.place(line), number=number))
        try:
            yield found.pop(), parse_time(row[when], state.zone)
        except CourseError as problem:
            raise CourseError(f"{table.place(line)()}: {problem}") from None


def read_times(path: Path, state: LessonState) -> dict[str, datetime] | list[moodle.Participant]:
    """By student, or a worksheet's participants. Nothing is returned from a table with a fault."""
    with reading(path):
        if not (tables := read_tables(path, _is_header)[0]):
            message = Text(
                "It needs a header row with a student number (학번, Student ID) and a time (제출 시각, Handed in).",
                "학번과 제출 시각이 적힌 머리글 행이 있어야 합니다.",
            )
            raise Unreadable(message)
        if moodle.is_worksheet(tables[0].header):
            return list(moodle.participants_in(tables[0]))
        times: dict[str, datetime] = {}
        for student, time in (each for table in tables for each in _times_in(table, state)):
            if times.setdefault(student, time) != time:
                message = Text(
                    "It has two times for {student}. Keep the one of their latest hand-in.",
                    "한 학생의 시각이 둘입니다: {student}. 마지막 제출의 시각만 남기세요.",
                )
                raise Unreadable(message.fill(student=student))
        return times


def take_participants(
    classroom: Classroom, lesson: str, participants: Sequence[moodle.Participant]
) -> None:
    known = classroom.lesson_facts(lesson).participants
    classroom.take_up(lesson)
    with database.transaction(classroom.record.db):
        for each in participants:
            about = {"number": each.number, "name": each.name, "logins": each.logins}
            if known.get(each.number) != about:
                classroom.record.decide(lesson, "participant", "", "", **about)


def with_times(
    found_files: Sequence[FoundFile], participants: Sequence[moodle.Participant]
) -> list[FoundFile]:
    """A worksheet says when each participant handed in what the zip beside it holds."""
    by_number = {each.number: each for each in participants}

    def timed(found_file: FoundFile) -> FoundFile:
        origin = found_file.origin
        each = by_number.get(origin.user) if origin and origin.system == moodle.SYSTEM else None
        if origin and each and (name_keys(each.name) & name_keys(origin.name) or not each.name):
            return replace(found_file, origin=origin._replace(time=each.time))
        return found_file

    return list(map(timed, found_files))


def times_of(participants: Sequence[moodle.Participant], state: LessonState) -> dict[str, datetime]:
    """For a worksheet that comes alone. A time that some file has already is that file's."""
    students, found = {number: s for s, number in moodle.accounts(state).items()}, {}
    for each in participants:
        if each.time and (student := students.get(each.number)):
            time, known = parse_time(each.time, state.zone), state.candidates(student)
            # If the latest file has a time, this is the time of a hand-in that has not come yet.
            if all(attempt.time != time for attempt in known) and not (known and known[-1].time):
                found[student] = time
    return found
