"""Canvas: the names in its download, its gradebook file, and feedback to upload in bulk."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Collection

from autograder.grades.lesson_state import LessonState
from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.lms.grades import Column, Rows, Sheet, own_label

SYSTEM, ANONYMOUS = "canvas", "canvas, anonymous"
_AFTER_THE_USER = r"_(?:(?P<attachment>\d{1,18})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{4,5})" + _AFTER_THE_USER)
_NAMED = re.compile(r"(?P<name>[^ ]*?)(?P<late>_(?:LATE|late))?_(?P<user>\d+)" + _AFTER_THE_USER)
_HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")


def _read(name: str) -> Origin | None:
    found = _ANONYMOUS.fullmatch(name) or _NAMED.fullmatch(name)
    if not found or any(
        re.match(r"0\d", found[number] or "")
        for number in ("user", "attachment")
        if found.re is _NAMED
    ):
        return None
    system, who = (SYSTEM, found["name"]) if found.re is _NAMED else (ANONYMOUS, "")
    order = int(found["attachment"] or 0)
    return Origin(
        system,
        found["user"],
        who,
        found["file"] or found["typed"],
        None,
        order,
        bool(found["late"]),
    )


def is_vouched_for(origin: Origin, directory: Directory) -> bool:
    """Whether there is more to go on than the pattern, which many a name fits by chance."""
    is_known = origin.user in directory.by_canvas_id or bool(directory.named(origin.name))
    return origin.late or origin.system == ANONYMOUS or is_known


def _fits(origin: Origin, directory: Directory, among_others: bool) -> bool:
    named = directory.named(origin.name)
    if (
        origin.late
        or origin.system == ANONYMOUS
        or directory.by_canvas_id.get(origin.user) in named
    ):
        return True
    # A student's number in a name outweighs the pattern, unless it is there by coincidence.
    if numbered := directory.numbers_in(f"{origin.user} {origin.order}"):
        return among_others and bool(named) and not named & numbered
    return origin.name == origin.name.lower() or bool(named)


def labels(names: Collection[str], directory: Directory) -> dict[str, Origin]:
    """Those of a download's names that Canvas gave."""
    found = {name: origin for name in names if (origin := _read(name))}
    clear = sum(
        _fits(each, directory, False) and is_vouched_for(each, directory) for each in found.values()
    )
    accounts: dict[str, list[Origin]] = defaultdict(list)
    for origin in found.values():
        accounts[origin.user].append(origin)

    def is_one_person(origin: Origin) -> bool:
        alike = accounts[origin.user]
        if len({each.name for each in alike}) > 1 and not directory.by_canvas_id.get(origin.user):
            return False
        return is_vouched_for(origin, directory) or len(alike) == 1 or len(accounts) > 1

    return {
        name: origin
        for name, origin in found.items()
        if _fits(origin, directory, 2 * clear > len(found)) and is_one_person(origin)
    }


def accounts(state: LessonState) -> dict[str, str]:
    found = ((student, own_label(state, student, SYSTEM)) for student in state.students())
    return {student: origin.user for student, origin in found if origin}


def _cell(column: Column, student: str) -> str | float | None:
    grade = column[student]
    return "EX" if grade == "excused" else None if isinstance(grade, str) else grade


def grades(sheet: Sheet, columns: list[Column]) -> Rows:
    """Only the students who are final in all these columns: Canvas takes an empty cell for a grade."""
    rows: Rows = [[*_HEADER, *(each.title for each in columns)]]
    rows.append(["Points Possible", "", "", "", "", *(each.most for each in columns)])
    for s in sheet.students:
        cells = [cell for column in columns if (cell := _cell(column, s.id)) is not None]
        ids = {column.accounts[s.id] for column in sheet.columns if s.id in column.accounts}
        if len(cells) == len(columns):
            rows.append(
                [
                    s.name,
                    s.canvas_id or (ids.pop() if len(ids) == 1 else ""),
                    s.id,
                    s.login,
                    s.section,
                    *cells,
                ]
            )
    return rows


def feedback_name(state: LessonState, student: str) -> str | None:
    """It must name an attachment of the latest submission, whose name the student then sees."""
    own = own_label(state, student, SYSTEM)
    found = [
        origin
        for file in state.files_of(student)
        if (origin := file.origin) and origin.order
        if origin.system == ANONYMOUS
        or (own and origin.account == own.account)
        or len(state.owners[file.id].students) > 1
    ]
    if not found:
        return None
    latest = max(found, key=lambda origin: (".ipynb" in (origin.file or ""), origin.order))
    start = "anon" if latest.system == ANONYMOUS else "feedback"
    return f"{start}_{latest.user}_{latest.order}_feedback.ipynb"
