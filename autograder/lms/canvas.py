"""Canvas: the names in its download, its gradebook file, and feedback to upload in bulk."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator

from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Traits
from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.intake.tables import Table, squeezed
from autograder.lms.grades import Column, Rows, Sheet
from autograder.lms.system import Label, Lms
from autograder.lms.titles import points_in

ANONYMOUS = "canvas, anonymous"
_AFTER_THE_USER = r"_(?:(?P<attachment>\d{1,18})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>[A-Za-z0-9]{4,5})" + _AFTER_THE_USER)
_NAMED = re.compile(r"(?P<name>[^ ]*?)(?P<late>_(?:LATE|late))?_(?P<user>\d+)" + _AFTER_THE_USER)
_HEADER = ("Student", "ID", "SIS User ID", "SIS Login ID", "Section")
_ASSIGNMENT = re.compile(r"(.+?) ?[(\uff08]\d+[)\uff09]", re.DOTALL)  # a total has no id


def _read(name: str) -> Origin | None:
    if found := _ANONYMOUS.fullmatch(name):
        system, who = ANONYMOUS, ""
    elif found := _NAMED.fullmatch(name):
        system, who = CANVAS.name, found["name"]
        if any(re.match(r"0\d", found[number] or "") for number in ("user", "attachment")):
            return None  # no id of Canvas's starts with 0
    else:
        return None
    file, order = found["file"] or found["typed"], int(found["attachment"] or 0)
    return Origin(system, found["user"], who, file, order=order, late=bool(found["late"]))


def is_vouched_for(origin: Origin, directory: Directory) -> bool:
    """Whether there is more to go on than the pattern, which many a name fits by chance."""
    is_known = origin.user in directory.by_lms_id or bool(directory.named(origin.name))
    return origin.late or origin.system == ANONYMOUS or is_known


def _fits(origin: Origin, directory: Directory, among_others: bool) -> bool:
    """Whether a name that has Canvas's pattern is likely to be Canvas's."""
    named = directory.named(origin.name)
    if origin.late or origin.system == ANONYMOUS or directory.by_lms_id.get(origin.user) in named:
        return True
    # A student's number in a name outweighs the pattern, unless it is there by coincidence.
    if numbered := directory.numbers_in(f"{origin.user} {origin.order}"):
        return among_others and bool(named) and not named & numbered
    return origin.name == origin.name.lower() or bool(named)


def _cell(column: Column, student: str) -> str | float | None:
    grade = column[student]
    return "EX" if grade == "excused" else None if isinstance(grade, str) else grade


class Canvas(Lms):
    name, traits, feedback_form = "canvas", Traits(has_roster_ids=True, marks_late=True), "notebook"

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        found = {name: origin for name in names if (origin := _read(name))}
        clear = [
            o for o in found.values() if _fits(o, directory, False) and is_vouched_for(o, directory)
        ]
        accounts: dict[str, list[Origin]] = defaultdict(list)
        for origin in found.values():
            accounts[origin.user].append(origin)

        def is_one_person(origin: Origin) -> bool:
            alike = accounts[origin.user]
            if len({each.name for each in alike}) > 1 and origin.user not in directory.by_lms_id:
                return False
            return is_vouched_for(origin, directory) or len(alike) == 1 or len(accounts) > 1

        for name, origin in found.items():
            if _fits(origin, directory, 2 * len(clear) > len(found)) and is_one_person(origin):
                yield Label(name, len(name) - len(origin.file or ""), origin)

    def maxima(self, table: Table) -> dict[str, float]:
        rows = (row for _, row in table.rows if "pointspossible" in map(squeezed, row[:8]))
        return {
            # One that cannot be read stays, so that no other assignment is taken for the lesson.
            title: points_in(cell) or 0
            for title, cell in zip(table.header, next(rows, []), strict=False)
            if _ASSIGNMENT.fullmatch(title) and squeezed(cell) != "readonly"
        }

    def bare_title(self, title: str) -> str:
        return found[1] if (found := _ASSIGNMENT.fullmatch(title)) else title

    def table(self, sheet: Sheet, columns: list[Column]) -> tuple[Rows, set[str]]:
        """Takes only those who are final in all these columns: to Canvas, an empty cell is a grade."""
        rows: Rows = [[*_HEADER, *(each.heading for each in columns)]]
        rows.append(["Points Possible", "", "", "", "", *(each.most for each in columns)])
        inside = set()
        for s in sheet.students:
            cells = [cell for column in columns if (cell := _cell(column, s.id)) is not None]
            ids = {column.accounts[s.id] for column in sheet.columns if s.id in column.accounts}
            if len(cells) == len(columns):
                user = s.lms_id or (ids.pop() if len(ids) == 1 else "")
                rows.append([s.name, user, s.id, s.login, s.section, *cells])
                inside.add(s.id)
        return rows, inside

    def feedback_names(self, state: LessonState) -> dict[str, str]:
        """Names an attachment of each latest submission, whose name the student then sees."""
        accounts, names = self.accounts(state), {}
        for student in state.students():
            found = [
                origin
                for file in state.files_of(student)
                if (origin := file.origin) and origin.order
                if origin.system == ANONYMOUS
                or origin.user == accounts.get(student)
                or len(state.owners[file.id].students) > 1
            ]
            if found:
                latest = max(found, key=lambda each: (".ipynb" in (each.file or ""), each.order))
                start = "anon" if latest.system == ANONYMOUS else "feedback"
                names[student] = f"{start}_{latest.user}_{latest.order}_feedback.ipynb"
        return names


CANVAS = Canvas()
