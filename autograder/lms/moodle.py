"""Moodle: the names in its download, its grading worksheet both ways, and feedback to upload in bulk."""

import contextlib
import re
from collections import Counter
from collections.abc import Collection, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.base.times import now
from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Traits
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, columns_headed, read_tables, reading
from autograder.lms.grades import Rows, Sheet
from autograder.lms.system import GradeFiles, Label, Lms
from autograder.record.decisions import Participant
from mytorch.language import Text

_LABEL = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_HEADER = (
    "Identifier",
    "Full name",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
    "Last modified (grade)",
)
_TIME_FORMS = [
    f"{day}, {clock}" for day in ("%d %B %Y", "%B %d, %Y") for clock in ("%I:%M %p", "%H:%M")
]


_ONE_LESSON = Text(
    "Moodle takes one lesson at a time, and no total. Add --lesson.",
    "Moodle에는 총점 없이 수업을 하나씩 올립니다. --lesson으로 지정하세요.",
)
_NO_NUMBERS = Text(
    "Moodle's numbers for the students are not known. Give grade the lesson's grading worksheet.",
    "Moodle의 참가자 번호를 모릅니다. 이 수업의 채점 워크시트를 grade에 함께 넘기세요.",
)
_NO_NUMBER = Text(
    "Left out, as Moodle's number for them is not known. Give grade the lesson's worksheet: {students}",
    "Moodle의 참가자 번호를 몰라 뺀 학생입니다. 이 수업의 워크시트를 grade에 넘기세요: {students}",
)
_OVER = Text(
    "Moodle skips a grade above the assignment's maximum. Enter these by hand, or cap them with --out-of: {students}",
    "Moodle은 만점을 넘는 성적을 건너뜁니다. 직접 입력하거나 --out-of를 지정해 만점으로 맞추세요: {students}",
)
_CAPPED = Text(
    "Capped at the maximum, as Moodle would skip more: {students}",
    "Moodle이 만점을 넘는 성적을 건너뛰므로 만점으로 맞춘 학생: {students}",
)


class WorksheetRow(NamedTuple):
    participant: Participant
    time: str | None
    """In the zone of whoever downloaded the worksheet, which is taken to be the class's."""


def _time(text: str, place: Text) -> str | None:
    if text in ("", "-"):
        return None
    for form in _TIME_FORMS:
        with contextlib.suppress(ValueError):
            return f"{datetime.strptime(re.sub(r'^[A-Za-z]+day, ', '', text), form):%Y-%m-%d %H:%M}"
    message = Text(
        "{place} has a time that cannot be read: {text!r}. Download the worksheet with Moodle set to English.",
        "{place}의 시각을 읽을 수 없습니다: {text!r}. Moodle의 언어를 영어로 바꾸고 워크시트를 내려받으세요.",
    )
    raise Unreadable(message.fill(place=place, text=text))


def is_worksheet(header: Row) -> bool:
    return all(columns_headed(header, name) for name in ("identifier", "lastmodifiedsubmission"))


def rows_in(table: Table) -> Iterator[WorksheetRow]:
    def cells(row: Row, headers: str) -> list[str]:
        return [row[at] for at in columns_headed(table.header, headers) if row[at]]

    for line, row in table.rows:
        if number := re.fullmatch(r"\D*(\d+)", "".join(cells(row, "identifier"))):
            time = _time("".join(cells(row, "lastmodifiedsubmission")), table.place(line))
            logins = cells(row, "idnumber emailaddress username")
            name = "".join(cells(row, "fullname"))
            yield WorksheetRow(Participant(number[1], name, tuple(logins)), time)


def read_worksheet(path: Path) -> list[WorksheetRow]:
    with reading(path):
        if not (tables := read_tables(path, is_worksheet)[0]):
            message = Text(
                "It is not Moodle's grading worksheet in English, which has the columns Identifier and "
                "Last modified (submission). For a table of hand-in times, use deadline --times.",
                "영어로 내려받은 Moodle 채점 워크시트가 아닙니다(Identifier 열과 Last modified (submission) 열이 "
                "있어야 합니다). 제출 시각을 적은 표라면 deadline --times를 쓰세요.",
            )
            raise Unreadable(message)
        return list(rows_in(tables[0]))


class Moodle(Lms):
    name, feedback_form = "moodle", "page"
    traits = Traits(has_worksheet=True, renumbers_users=True)

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        for each in filter(None, map(_LABEL.fullmatch, names)):
            origin = Origin(self.name, each["user"], each["name"], each["file"])
            yield Label(each.string, each.end("user"), origin)

    def accounts(self, state: LessonState) -> dict[str, str]:
        """Each student's participant number in this assignment, from its files and its worksheet."""
        directory, found = state.of_class.directory, super().accounts(state)
        for number, each in state.facts.participants.items():
            students = next(filter(None, map(directory.numbered, each.logins)), None)
            if students and len(students) == 1:
                found[students.pop()] = number
            elif len(named := directory.named(each.name)) == 1:
                found.setdefault(named.pop(), number)
        uses = Counter(found.values())
        return {student: number for student, number in found.items() if uses[number] == 1}

    def feedback_names(self, state: LessonState) -> dict[str, str]:
        # Moodle does not read the person's name. Before 4.1 it needs the last underscore.
        return {
            student: f"feedback_{number}_assignsubmission_file_/{state.lesson}-feedback.html"
            for student, number in self.accounts(state).items()
        }

    def grade_files(self, sheet: Sheet, output: Path, is_scaled: bool) -> GradeFiles:
        """The worksheet. Moodle leaves an empty grade alone, and skips a row older than its own."""
        if len(sheet.columns) != 1:
            raise CourseError(_ONE_LESSON())
        (column,) = sheet.columns
        if not column.accounts:
            raise CourseError(_NO_NUMBERS())
        final = {s: grade for s, grade in column.grades.items() if not isinstance(grade, str)}
        remarks = []
        if over := [
            s for s, grade in final.items() if grade > column.most and s in column.accounts
        ]:
            remarks.append((_CAPPED if is_scaled else _OVER)(students=listed(over)))
            if is_scaled:
                final |= dict.fromkeys(over, column.most)
        if unknown := sorted(final.keys() - column.accounts.keys()):
            remarks.append(_NO_NUMBER(students=listed(unknown)))
        rows: Rows = [list(_HEADER)]
        for s in (s for s in sheet.students if s.id in column.accounts):
            grade, who = column[s.id], [f"Participant {column.accounts[s.id]}", s.name, s.email]
            status = STATUS_WORDS[grade if isinstance(grade, str) else "graded"].en
            rows.append([*who, status, final.get(s.id, ""), column.most, now().isoformat()])
        return GradeFiles({output: rows}, remarks)


MOODLE = Moodle()
