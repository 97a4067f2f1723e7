"""Moodle: the names in its download, its grading worksheet both ways, and feedback to upload in bulk."""

from __future__ import annotations

import contextlib
import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.base.times import now
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.labels import Origin
from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, columns_headed, read_tables, reading
from autograder.lms.grades import Rows, Sheet, own_label
from mytorch.language import Text

SYSTEM = "moodle"
LABEL = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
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


def label(found: re.Match[str]) -> Origin:
    return Origin(SYSTEM, found["user"], found["name"], found["file"])


class Participant(NamedTuple):
    number: str
    name: str
    logins: list[str]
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


def participants_in(table: Table) -> Iterator[Participant]:
    def cells(row: Row, headers: str) -> list[str]:
        return [row[at] for at in columns_headed(table.header, headers) if row[at]]

    for line, row in table.rows:
        if number := re.fullmatch(r"\D*(\d+)", "".join(cells(row, "identifier"))):
            time = _time("".join(cells(row, "lastmodifiedsubmission")), table.place(line))
            logins = cells(row, "idnumber emailaddress username")
            yield Participant(number[1], "".join(cells(row, "fullname")), logins, time)


def read_worksheet(path: Path) -> list[Participant]:
    with reading(path):
        if not (tables := read_tables(path, is_worksheet)[0]):
            message = Text(
                "It is not Moodle's grading worksheet in English, which has the columns Identifier and "
                "Last modified (submission). For a table of hand-in times, use deadline --times.",
                "영어로 내려받은 Moodle 채점 워크시트가 아닙니다(Identifier 열과 Last modified (submission) 열이 "
                "있어야 합니다). 제출 시각을 적은 표라면 deadline --times를 쓰세요.",
            )
            raise Unreadable(message)
        return list(participants_in(tables[0]))


def accounts(state: LessonState) -> dict[str, str]:
    """Moodle numbers the participants afresh for each assignment."""
    directory, known = state.of_class.directory, state.facts.participants
    labels = ((student, own_label(state, student, SYSTEM)) for student in state.students())
    found = {student: origin.user for student, origin in labels if origin}
    for number, each in known.items():
        students = next(filter(None, map(directory.numbered, each["logins"])), None)
        if students and len(students) == 1:
            found[students.pop()] = number
        elif len(named := directory.named(each["name"])) == 1:
            found.setdefault(named.pop(), number)
    uses = Counter(found.values())
    return {student: number for student, number in found.items() if uses[number] == 1}


def grades(sheet: Sheet) -> Rows:
    """Moodle leaves an empty grade alone, and skips a row that is older than its own grade."""
    if len(sheet.columns) != 1:
        message = Text(
            "Moodle takes one lesson at a time, and no total. Add --lesson.",
            "Moodle에는 총점 없이 수업을 하나씩 올립니다. --lesson으로 지정하세요.",
        )
        raise CourseError(message())
    (column,) = sheet.columns
    if not column.accounts:
        message = Text(
            "Moodle's numbers for the students are not known. Give grade the lesson's grading worksheet.",
            "Moodle의 참가자 번호를 모릅니다. 이 수업의 채점 워크시트를 grade에 함께 넘기세요.",
        )
        raise CourseError(message())
    rows: Rows = [list(_HEADER)]
    for s in (s for s in sheet.students if s.id in column.accounts):
        grade, time = column[s.id], now().isoformat()
        status = STATUS_WORDS[grade if isinstance(grade, str) else "graded"].en
        number = "" if isinstance(grade, str) else grade
        rows.append(
            [
                f"Participant {column.accounts[s.id]}",
                s.name,
                s.email,
                status,
                number,
                column.most,
                time,
            ]
        )
    return rows


def feedback_name(participant: str, lesson: str) -> str:
    """Moodle does not read the person's name. Before 4.1 it needs the last underscore."""
    return f"feedback_{participant}_assignsubmission_file_/{lesson}-feedback.html"
