"""Finds the columns of Moodle's worksheet by what they hold, as its headers follow the user's language.

Moodle writes them in one order. Those in brackets depend on the assignment's settings:

    identifier [name, identity...] status [opens, due, cut-off] [group] [marker]
    grade maximum [workflow] changeable submitted [online text] marked [comments]
"""

import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.tables import Row, Table, columns_headed
from autograder.lms.statuses import is_known, parts_of
from autograder.lms.titles import points_in

Roles = dict[str, list[int]]
Cells = Sequence[str]

IDENTIFIER = re.compile(r"(\D*)(\d+)")
_TIME = re.compile(r"(?=.*(?<!\d)20\d\d(?!\d))(?=.*\d ?[:시]).{10,80}")
_MOST_STATES = 4  # submitted, draft, reopened, and none
_ENGLISH = {
    "identifier": "identifier",
    "name": "fullname",
    "logins": "idnumber emailaddress username",
    "email": "emailaddress",
    "status": "status",
    "due": "duedate",
    "group": "group",
    "grade": "grade",
    "maximum": "maximumgrade",
    "submitted": "lastmodifiedsubmission",
    "marked": "lastmodifiedgrade",
}


def _is_english(header: Row) -> bool:
    return all(columns_headed(header, _ENGLISH[role]) for role in ("identifier", "submitted"))


def may_be_header(row: Row) -> bool:
    """Whether a row could head a worksheet. Only the rows under it can tell."""
    return _is_english(row) or (sum(map(bool, row)) >= 6 and not re.search(r"\d{4}", "".join(row)))


def _are_times(cells: Cells, blank: str) -> bool:
    return all(each == blank or _TIME.fullmatch(each) for each in cells)


def _firsts(cells: Cells) -> list[str]:
    return [next(iter(parts_of(each)), "") for each in cells]


def _may_be_status(cells: Cells, times: Cells) -> bool:
    """Whether a column's first words are few, and tell those who handed in from those who did not."""
    pairs = {(first, time == "-") for first, time in zip(_firsts(cells), times, strict=True)}
    return all(cells) and len({first for first, _ in pairs}) == len(pairs) <= _MOST_STATES


def _may_be_groups(cells: Cells, times: Cells) -> bool:
    by_group = defaultdict(set)
    for group, time in zip(cells, times, strict=True):
        by_group[group].add(time)
    return all(cells) and all(len(each) == 1 for each in by_group.values())


def _statuses(columns: Sequence[Cells], places: range, times: Cells) -> list[int]:
    """The status's column or, in a language that we cannot read, each that may be it."""
    if known := [at for at in places if any(map(is_known, _firsts(columns[at])))]:
        return known[:1]
    fitting = [at for at in places if _may_be_status(columns[at], times)]
    fitting = [
        at for at in fitting if not _are_times(columns[at], "") and "@" not in columns[at][0]
    ]
    if len(fitting) > 1 and fitting[0] == places[0]:  # in a class of a few, the names fit too
        del fitting[0]
    if len(fitting) > 1 and _may_be_groups(last := columns[fitting[-1]], times):
        is_one_for_each_time = len(set(last)) >= len(set(times)) > 1
        if is_one_for_each_time and all(len(parts_of(each)) == 1 for each in last):
            del fitting[-1]  # and so do a few groups
    return fitting


def _by_content(table: Table) -> Roles:
    columns = list(zip(*(row[: len(table.header)] for _, row in table.rows), strict=True))
    numbers = [IDENTIFIER.fullmatch(each) for each in columns[0]] if columns else [None]
    prefixes = {each and each[1] for each in numbers}
    stamps = [at for at, cells in enumerate(columns) if _are_times(cells, "-")]
    if len(prefixes) > 1 or not all(prefixes) or len(stamps) < 2:
        return {}
    submitted, marked = stamps[-2:]
    changeable = columns[submitted - 1]  # without its yes or no, this may be a column of deadlines
    if len(set(changeable)) > 2 or not all(each.isalpha() for each in changeable):
        return {}
    maxima = [
        at
        for at in range(3, submitted)
        if len(set(map(points_in, columns[at]))) == 1 and points_in(columns[at][0])
    ]
    # With a scale in place of points, or with none, the grade's column is the last blank one.
    blanks = [at for at in range(2, submitted) if not all(columns[at])]
    if not (grades := [at - 1 for at in maxima[-1:]] or blanks[-1:]):
        return {}
    if not (statuses := _statuses(columns, range(1, grades[0]), columns[submitted])):
        return {}
    about, after = range(1, statuses[-1]), range(statuses[-1] + 1, grades[0])
    dates = [at for at in after if _are_times(columns[at], "")]
    emails = [at for at in about if any("@" in each for each in columns[at])]
    others = [at for at in after if at not in dates]
    return {
        "identifier": [0],
        "name": list(about[:1]),
        # A number that several share is a department's, or a telephone's.
        "logins": emails
        + [at for at in about[1:] if len(set(columns[at]) - {""}) == sum(map(bool, columns[at]))],
        "email": emails[:1],
        "status": statuses,
        "due": dates[1:2] if len(dates) >= 3 else [],
        "group": [at for at in others[:1] if _may_be_groups(columns[at], columns[submitted])],
        "grade": grades,
        "maximum": maxima[-1:],
        "submitted": [submitted],
        "marked": [marked],
    }


def roles_in(table: Table) -> Roles:
    """The places of each role's columns. Empty if the table is no worksheet."""
    if not _is_english(table.header):
        return _by_content(table)
    # Its English headers hold even where someone has moved or deleted columns.
    roles = {role: columns_headed(table.header, headers) for role, headers in _ENGLISH.items()}
    roles["grade"] = [at for at in roles["grade"] if at not in roles["marked"]]
    return roles
