"""Brightspace: the names in its download, and the file that its gradebook imports."""

from __future__ import annotations

import contextlib
import re
from datetime import datetime

from autograder.intake.labels import Origin
from autograder.lms.grades import Rows, Sheet

LABEL = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<day>[^-]{6,20}? \d{4}) (?P<hour>\d\d?):?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AP]M))?(?: - (?P<file>.+))?"
)


def label(found: re.Match[str]) -> Origin:
    time, clock = None, "%I %M %p" if found["half"] else "%H %M"
    text = f"{found['day'].replace(',', '')} {found['hour']} {found['minute']} {found['half'] or ''}".strip()
    for day in ("%b %d %Y", "%d %b %Y", "%B %d %Y", "%d %B %Y"):
        with contextlib.suppress(ValueError):
            time = f"{datetime.strptime(text, f'{day} {clock}'):%Y-%m-%d %H:%M}"
    return Origin("brightspace", found["user"], found["name"], found["file"] or "", time)


def grades(sheet: Sheet) -> Rows:
    """Only the students who are final in every column, as it is not known what an empty cell does."""
    rows: Rows = [
        [
            "OrgDefinedId",
            *(f"{each.title} Points Grade" for each in sheet.columns),
            "End-of-Line Indicator",
        ]
    ]
    for student in sheet.students:
        cells = [column[student.id] for column in sheet.columns]
        if not any(isinstance(cell, str) for cell in cells):
            rows.append([f"#{student.id}", *cells, "#"])
    return rows
