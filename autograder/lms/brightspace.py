"""Brightspace: the names in its download, and the file that its gradebook imports."""

import contextlib
import re
from collections.abc import Collection, Iterator
from datetime import datetime

from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.lms.grades import Column, Rows, Sheet
from autograder.lms.system import Label, Lms

_LABEL = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<day>[^-]{6,20}? \d{4}) (?P<hour>\d\d?):?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AP]M))?(?: - (?P<file>.+))?"
)


def _label(found: re.Match[str]) -> Origin:
    time, clock = None, "%I %M %p" if found["half"] else "%H %M"
    text = f"{found['day'].replace(',', '')} {found['hour']} {found['minute']} {found['half'] or ''}".strip()
    for day in ("%b %d %Y", "%d %b %Y", "%B %d %Y", "%d %B %Y"):
        with contextlib.suppress(ValueError):
            time = f"{datetime.strptime(text, f'{day} {clock}'):%Y-%m-%d %H:%M}"
    return Origin(BRIGHTSPACE.name, found["user"], found["name"], found["file"] or "", time)


class Brightspace(Lms):
    name = "brightspace"

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        for each in filter(None, map(_LABEL.fullmatch, names)):
            yield Label(each.string, each.end("user"), _label(each))

    def table(self, sheet: Sheet, columns: list[Column]) -> tuple[Rows, set[str]]:
        """Takes only those who are final in every column: what an empty cell does is not known."""
        titles = (f"{each.title} Points Grade" for each in columns)
        rows: Rows = [["OrgDefinedId", *titles, "End-of-Line Indicator"]]
        final = [s.id for s in sheet.students if not any(isinstance(c[s.id], str) for c in columns)]
        rows += [[f"#{student}", *(each[student] for each in columns), "#"] for student in final]
        return rows, set(final)


BRIGHTSPACE = Brightspace()
