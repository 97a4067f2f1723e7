"""Reads Moodle's grading worksheet: who is behind each number, and what they have handed in."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cache
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.times import wall_time
from autograder.grades.facts import LessonFacts
from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, columns_headed, read_tables, reading
from autograder.lms.moodle import MOODLE
from autograder.lms.titles import points_in
from autograder.record.decisions import Decision, Maximum, Participant, WorksheetEntry
from mytorch.language import Text

_EXTENSION = "Extension granted until:"
_DRAFT = "Draft (not submitted)"
# These parts of a status add nothing to the time beside them.
_HARMLESS = re.compile(
    r"Submitted( for grading)?|No submission|Graded|resubmitted|follow up required|Not graded"
    r"|(\d+ [a-z]+ )+(late|early)|Assignment is overdue by:.*|Submission changes not allowed"
    r"|Not marked|In marking|Marking completed|In review|Ready for release|Released",
    re.IGNORECASE,
)


@dataclass
class Worksheet:
    participants: list[Participant] = field(default_factory=list)
    entries: list[WorksheetEntry] = field(default_factory=list)
    maximum: float | None = None

    def decisions(self, known: LessonFacts, as_of: datetime | None = None) -> Iterator[Decision]:
        """All that it says, for the record. `as_of` is the date of the zip that it came with."""
        yield from self.participants
        yield from (replace(each, as_of=as_of) for each in self.entries)
        is_outdated = as_of and any(each.as_of and each.as_of > as_of for each in known.entries)
        if self.maximum and not is_outdated:
            yield Maximum(MOODLE.name, self.maximum)


def _time(text: str, place: Text) -> str | None:
    try:
        return None if text in ("", "-") else wall_time(text)
    except CourseError as problem:
        raise CourseError(f"{place()}: {problem}") from None


def _entry(number: str, time: str | None, status: str, due: str | None) -> WorksheetEntry:
    is_draft, extension, unread = False, None, []
    for part in filter(None, (each.strip(" -") for each in re.split(r"\s[-–—]\s|\n", status))):
        if part == _DRAFT:
            is_draft = True
        elif part.startswith(_EXTENSION):
            try:
                extension = wall_time(part.removeprefix(_EXTENSION))
            except CourseError:
                unread.append(part)
        elif not _HARMLESS.fullmatch(part):
            unread.append(part[:200])
    timing = re.search(r"\d+ [a-z]+ (late|early)\b", status)
    is_late = timing[1] == "late" if timing else None
    return WorksheetEntry(
        number, time, is_draft, extension, tuple(unread), due=due, is_late=is_late
    )


def _without_usual_parts(entries: Sequence[WorksheetEntry]) -> list[WorksheetEntry]:
    """Drops the unread parts that most of those who handed in have: they set nobody apart."""
    counts = Counter(part for each in entries for part in each.unread)
    half = max(sum(bool(each.time) for each in entries) / 2, 1)
    return [
        replace(each, unread=tuple(p for p in each.unread if counts[p] <= half or _EXTENSION in p))
        for each in entries
    ]


def is_worksheet(header: Row) -> bool:
    return all(columns_headed(header, name) for name in ("identifier", "lastmodifiedsubmission"))


def worksheet_in(table: Table) -> Worksheet:
    @cache
    def places(headers: str) -> list[int]:
        return columns_headed(table.header, headers)

    def cell(row: Row, headers: str) -> str:
        return next((row[at] for at in places(headers)), "")

    sheet = Worksheet()
    for line, row in table.rows:
        if not (number := re.fullmatch(r"\D*(\d+)", cell(row, "identifier"))):
            continue
        logins = tuple(row[at] for at in places("idnumber emailaddress username") if row[at])
        sheet.participants.append(Participant(number[1], cell(row, "fullname"), logins))
        time = _time(cell(row, "lastmodifiedsubmission"), table.place(line))
        due = _time(cell(row, "duedate"), table.place(line))
        sheet.entries.append(_entry(number[1], time, cell(row, "status"), due))
        sheet.maximum = points_in(cell(row, "maximumgrade")) or sheet.maximum
    sheet.entries = _without_usual_parts(sheet.entries)
    return sheet


def read_worksheet(path: Path) -> Worksheet:
    with reading(path):
        if not (tables := read_tables(path, is_worksheet)[0]):
            message = Text(
                "It is not Moodle's grading worksheet in English, which has the columns Identifier and "
                "Last modified (submission). For a table of hand-in times, use deadline --times.",
                "영어로 내려받은 Moodle 채점 워크시트가 아닙니다(Identifier 열과 Last modified (submission) 열이 "
                "있어야 합니다). 제출 시각을 적은 표라면 deadline --times를 쓰세요.",
            )
            raise Unreadable(message)
        return worksheet_in(tables[0])
