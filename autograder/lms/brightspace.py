"""Brightspace: the names in its download, and the file that its gradebook imports."""

import re
from collections.abc import Collection, Iterator

from autograder.base.errors import CourseError
from autograder.base.times import wall_time
from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.intake.tables import Table
from autograder.lms.grades import Column, Rows, Sheet
from autograder.lms.system import Label, Lms
from autograder.lms.titles import points_in

_LABEL = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) - (?P<day>[^-]{6,20}? \d{4}) (?P<hour>\d\d?):?(?P<minute>\d\d)"
    r"(?:\s?(?P<half>[AP]M))?(?: - (?P<file>.+))?"
)
_GRADE_ITEM = re.compile(
    r"(.+) Points Grade ?<Numeric MaxPoints: ?([\d.,]+)(?: .*)?>", re.IGNORECASE
)


def _label(found: re.Match[str]) -> Origin:
    try:
        time = wall_time(f"{found['day']} {found['hour']}:{found['minute']} {found['half'] or ''}")
    except CourseError:
        time = None
    return Origin(BRIGHTSPACE.name, found["user"], found["name"], found["file"] or "", time)


class Brightspace(Lms):
    name = "brightspace"

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        for each in filter(None, map(_LABEL.fullmatch, names)):
            yield Label(each.string, each.end("user"), _label(each))

    def maxima(self, table: Table) -> dict[str, float]:
        items = filter(None, map(_GRADE_ITEM.fullmatch, table.header))
        return {each[1]: points_in(each[2]) or 0 for each in items}

    def table(self, sheet: Sheet, columns: list[Column]) -> tuple[Rows, set[str]]:
        """Takes only those who are final in every column: what an empty cell does is not known."""
        titles = (f"{each.heading} Points Grade" for each in columns)
        rows: Rows = [["OrgDefinedId", *titles, "End-of-Line Indicator"]]
        final = [s.id for s in sheet.students if not any(isinstance(c[s.id], str) for c in columns)]
        rows += [[f"#{student}", *(each[student] for each in columns), "#"] for student in final]
        return rows, set(final)


BRIGHTSPACE = Brightspace()
