"""Reads Moodle's grading worksheet: who is behind each number, and what they have handed in."""

import contextlib
import re
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, columns_headed, read_tables, reading
from autograder.record.decisions import Participant
from mytorch.language import Text

_TIME_FORMS = [
    f"{day}, {clock}" for day in ("%d %B %Y", "%B %d, %Y") for clock in ("%I:%M %p", "%H:%M")
]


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
