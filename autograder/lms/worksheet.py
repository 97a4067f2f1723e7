"""Reads Moodle's grading worksheet: who is behind each number, and what they have handed in."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.times import wall_time_in_any_language
from autograder.grades.facts import LessonFacts
from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, read_tables, reading
from autograder.lms.moodle import MOODLE
from autograder.lms.statuses import entry_for, is_known, parts_of, without_usual_parts
from autograder.lms.titles import points_in
from autograder.lms.worksheet_columns import IDENTIFIER, Roles, may_be_header, roles_in
from autograder.record.decisions import Decision
from autograder.record.from_lms import Maximum, Participant, WorksheetEntry, WorksheetWords
from mytorch.language import Text


@dataclass
class Worksheet:
    participants: list[Participant] = field(default_factory=list)
    entries: list[WorksheetEntry] = field(default_factory=list)
    maximum: float | None = None
    words: WorksheetWords | None = None

    def decisions(self, known: LessonFacts, as_of: datetime | None = None) -> Iterator[Decision]:
        """All that it says, for the record. `as_of` is the date of the zip that it came with."""
        yield from self.participants
        yield from [self.words] if self.words else []
        yield from (replace(each, as_of=as_of) for each in self.entries)
        is_outdated = as_of and any(each.as_of and each.as_of > as_of for each in known.entries)
        if self.maximum and not is_outdated:
            yield Maximum(MOODLE.name, self.maximum)


def _time(text: str, place: Text) -> str | None:
    try:
        return None if text in ("", "-") else wall_time_in_any_language(text)
    except CourseError as problem:
        raise CourseError(f"{place()}: {problem}") from None


def _worksheet_in(table: Table, roles: Roles) -> Worksheet:
    def cells(row: Row, role: str) -> list[str]:
        return [row[at] for at in roles[role] if row[at]]

    def cell(row: Row, role: str) -> str:
        return "".join(cells(row, role)[:1])

    sheet, is_language_known = Worksheet(), False
    headers = {role: table.header[at[0]] for role, at in roles.items() if at}
    for line, row in table.rows:
        if not (identifier := IDENTIFIER.fullmatch(cell(row, "identifier"))):
            continue
        prefix, number = identifier.groups()
        who = cell(row, "name"), tuple(dict.fromkeys(cells(row, "logins"))), cell(row, "group")
        sheet.participants.append(Participant(number, *who))
        time = _time(cell(row, "submitted"), table.place(line))
        due = _time(cell(row, "due"), table.place(line))
        status = " - ".join(cells(row, "status"))
        is_language_known |= any(map(is_known, parts_of(status)))
        sheet.entries.append(entry_for(number, time, status, due))
        sheet.maximum = points_in(cell(row, "maximum")) or sheet.maximum
        sheet.words = WorksheetWords(prefix, headers)
    sheet.entries = without_usual_parts(sheet.entries, is_language_known)
    return sheet


def worksheet_at(path: Path) -> Worksheet | None:
    """A file as a worksheet, or None if it is some other table."""
    for table in read_tables(path, may_be_header)[0]:
        if roles := roles_in(table):
            return _worksheet_in(table, roles)
    return None


def read_worksheet(path: Path) -> Worksheet:
    with reading(path):
        if not (sheet := worksheet_at(path)):
            message = Text(
                "It is not Moodle's grading worksheet with its columns as they were downloaded. "
                "For a table of hand-in times, use deadline --times.",
                "Moodle 채점 워크시트가 아니거나, 내려받은 뒤에 열이 바뀌었습니다. "
                "제출 시각을 적은 표라면 deadline --times를 쓰세요.",
            )
            raise Unreadable(message)
        return sheet
