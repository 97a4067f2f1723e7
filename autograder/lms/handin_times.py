"""Hand-in times in bulk: from a table of students and times, or from Moodle's worksheet."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.base.times import parse_time
from autograder.grades.lesson_state import LessonState
from autograder.intake.directory import name_keys
from autograder.intake.discovery import FoundFile
from autograder.lms.moodle import MOODLE
from autograder.lms.worksheet import WorksheetRow, read_worksheet


def with_times(files: Sequence[FoundFile], worksheet: Sequence[WorksheetRow]) -> list[FoundFile]:
    """Gives a zip's files the times that the worksheet beside it has for their senders."""
    by_number = {each.participant.number: each for each in worksheet}

    def timed(file: FoundFile) -> FoundFile:
        origin = file.origin
        each = by_number.get(origin.user) if origin and origin.system == MOODLE.name else None
        if (
            origin
            and each
            and (name_keys(name := each.participant.name) & name_keys(origin.name) or not name)
        ):
            return replace(file, origin=origin._replace(time=each.time))
        return file

    return list(map(timed, files))


def times_of(worksheet: Sequence[WorksheetRow], state: LessonState) -> dict[str, datetime]:
    """By student, the times in a worksheet that comes alone, less those that a file has already."""
    students, found = {number: s for s, number in MOODLE.accounts(state).items()}, {}
    for each in worksheet:
        if each.time and (student := students.get(each.participant.number)):
            time, known = parse_time(each.time, state.zone), state.candidates(student)
            # If the latest file has a time, this is the time of a hand-in that has not come yet.
            if all(attempt.time != time for attempt in known) and not (known and known[-1].time):
                found[student] = time
    return found


def worksheets_among(paths: Sequence[Path]) -> tuple[list[Path], list[WorksheetRow]]:
    """Parts the places that hold hand-ins from the tables beside them, which are read."""
    tables = [path for path in paths if path.suffix.lower() in (".csv", ".xlsx") and path.is_file()]
    rows = [row for path in tables for row in read_worksheet(path)]
    return [path for path in paths if path not in tables], rows
