"""The only door to nbgrader's database. Its rows are a view of the record, and hold markers' work."""

from __future__ import annotations

import contextlib
import json
import sqlite3
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from autograder.assignment import Assignment, Question
from autograder.base import database
from autograder.base.files import digest
from autograder.base.notebooks import checksum, is_locked, source_of
from autograder.grades.scoring import UNMARKED, Mark, ScoredAttempt
from autograder.intake.roster import Student

GRADEBOOK = "gradebook.db"
_OURS = "m"  # no id of nbgrader's own starts so
_HANDED_IN = """book.submitted_notebook n
    join book.submitted_assignment s on s.id = n.assignment_id
    join book.assignment a on a.id = s.assignment_id"""


class MarkedRow(NamedTuple):
    """What a person has put into one row."""

    row: str
    fields: dict[str, Any]


def row_id(*names: str) -> str:
    return _OURS + digest(json.dumps(names).encode())[:31]


def answer_row(lesson: str, student: str, question: str, answer: str) -> str:
    """The id of an answer's row. Another answer gets another, so a stale page cannot mark it unseen."""
    return row_id(lesson, student, question, answer)


def is_ours(row: str) -> bool:
    return row.startswith(_OURS)


def create(path: Path) -> None:
    database.create(path, Path(__file__).with_suffix(".sql").read_text(encoding="utf-8"))


def _stored(time: datetime | None) -> str | None:
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}" if time else None


def _source_row(cell: dict[str, Any]) -> tuple[str, bool, str, str]:
    return cell["cell_type"], is_locked(cell), source_of(cell), checksum(cell)


@contextlib.contextmanager
def attached(db: sqlite3.Connection, path: Path) -> Iterator[Tables]:
    """Opens the gradebook on the record's connection, so that one transaction covers both files."""
    db.execute("attach ? as book", [str(path)])
    try:
        yield Tables(db)
    finally:
        db.execute("detach book")


class Tables:
    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self._cells: dict[str, tuple[str, str, dict[tuple[str, str], str]]] = {}

    @property
    def token(self) -> int:
        """A number that tells this copy of the file from every older one."""
        return int(database.one_value(self._db, "pragma book.user_version"))

    @token.setter
    def token(self, value: int) -> None:
        self._db.execute(f"pragma book.user_version = {value:d}")

    @property
    def edition(self) -> int:
        """A number that changes whenever another program writes."""
        return int(database.one_value(self._db, "pragma book.data_version"))

    def enrol(self, roster: Mapping[str, Student]) -> None:
        """Lists the students. Formgrader shows the last name first, so the whole name goes there."""
        known = set(self._db.execute("select id, last_name, email from book.student"))
        rows = {(s.id, s.name, s.email or None) for s in roster.values()} - known
        query = """insert into book.student (id, last_name, email) values (?, ?, ?)
            on conflict (id) do update set last_name = excluded.last_name, email = excluded.email"""
        self._db.executemany(query, rows)

    def _found_or_made(self, table: str, **columns: object) -> str:
        where = " and ".join(f"{name} = ?" for name in columns)
        if not (
            found := database.one_value(
                self._db, f"select id from book.{table} where {where}", *columns.values()
            )
        ):
            names, blanks = ", ".join(columns), ", ?" * len(columns)
            found = uuid.uuid4().hex
            self._db.execute(
                f"insert into book.{table} (id, {names}) values (?{blanks})",
                [found, *columns.values()],
            )
        return str(found)

    def register(self, lesson: str, source: dict[str, Any], due: datetime | None) -> None:
        """Tell nbgrader a lesson's cells. Unlike its own way, this can change them after hand-in."""
        db = self._db
        assignment = database.one_value(
            self._db, "select id from book.assignment where name = ?", lesson
        )
        assignment = assignment or self._found_or_made(
            "assignment", name=lesson, course_id="default_course"
        )
        notebook = self._found_or_made("notebook", name=lesson, assignment_id=assignment)
        if due:
            query = (
                "update book.assignment set duedate = :due where id = :id and duedate is not :due"
            )
            db.execute(query, {"due": _stored(due), "id": assignment})
        cells = {cell["id"]: cell for cell in source["cells"] if "nbgrader" in cell["metadata"]}
        query = "select name, checksum from book.source_cell where notebook_id = ?"
        if dict(db.execute(query, [notebook])) != {n: _source_row(c)[3] for n, c in cells.items()}:
            kernel = json.dumps(source["metadata"]["kernelspec"])
            db.execute("update book.notebook set kernelspec = ? where id = ?", [kernel, notebook])
            self._set_cells(notebook, cells)
        rows = db.execute(
            "select name, type, id from book.base_cell where notebook_id = ?", [notebook]
        )
        self._cells[lesson] = assignment, notebook, {(name, kind): row for name, kind, row in rows}

    def _set_cells(self, notebook: str, cells: dict[str, dict[str, Any]]) -> None:
        db, kept = self._db, set()
        base_cell = partial(self._found_or_made, "base_cell", notebook_id=notebook)
        db.execute("delete from book.source_cell where notebook_id = ?", [notebook])
        for name, cell in cells.items():
            about = cell["metadata"]["nbgrader"]
            row = [uuid.uuid4().hex, name, *_source_row(cell), notebook]
            db.execute("insert into book.source_cell values (?, ?, ?, ?, ?, ?, ?)", row)
            if about.get("grade"):
                kept.add(found := base_cell(name=name, type="GradeCell"))
                row = [found, float(about["points"]), cell["cell_type"]]
                db.execute("insert or replace into book.grade_cells values (?, ?, ?)", row)
            if about.get("solution"):
                kept.add(found := base_cell(name=name, type="SolutionCell"))
                db.execute("insert or ignore into book.solution_cells values (?)", [found])
        for (gone,) in db.execute(
            "select id from book.base_cell where notebook_id = ?", [notebook]
        ).fetchall():
            if gone not in kept:
                for table in ("grade", "comment"):
                    db.execute(f"delete from book.{table} where cell_id = ?", [gone])
                for table in ("grade_cells", "solution_cells", "base_cell"):
                    db.execute(f"delete from book.{table} where id = ?", [gone])

    def notebooks(self, lesson: str) -> dict[str, str]:
        """The id of each student's row."""
        query = f"select s.student_id, n.id from {_HANDED_IN} where a.name = ?"
        return dict(self._db.execute(query, [lesson]))

    def _manual(self, lesson: str, table: str, columns: str, where: str) -> sqlite3.Cursor:
        query = f"""select r.notebook_id, c.name, r.id, {columns} from book.assignment a
            join book.notebook n on n.assignment_id = a.id
            join book.base_cell c on c.notebook_id = n.id
            cross join book.{table} r on r.cell_id = c.id where a.name = ? and ({where})"""
        return self._db.execute(query, [lesson])

    def marks(self, assignment: Assignment) -> dict[str, dict[str, MarkedRow]]:
        """What markers have entered, by the id of a student's notebook and then by question."""
        found: dict[str, dict[str, MarkedRow]] = defaultdict(dict)
        lesson, is_marked = assignment.lesson, "manual_score is not null or extra_credit != 0"
        scores = self._manual(lesson, "grade", "manual_score, extra_credit", is_marked)
        for notebook, cell, row, points, extra in scores:
            fields = {"points": points, "extra": extra or None}
            found[notebook][assignment.tested_by.get(cell, cell)] = MarkedRow(row, fields)
        for notebook, cell, row, text in self._manual(
            lesson, "comment", "manual_comment", "manual_comment != ''"
        ):
            found[notebook].setdefault(cell, MarkedRow(row, {})).fields["comment"] = str(text)
        return found

    def extensions(self, lesson: str) -> dict[str, timedelta]:
        """By student, the extension that nbgrader has."""
        query = """select student_id, extension from book.submitted_assignment s
            join book.assignment a on a.id = s.assignment_id where a.name = ? and extension is not null"""
        epoch = datetime(1970, 1, 1)
        return {
            s: datetime.fromisoformat(text) - epoch for s, text in self._db.execute(query, [lesson])
        }

    def has_row(self, notebook: str, question: Question, field: str) -> bool:
        table = "comment" if field == "comment" else "grade"
        query = f"""select 1 from book.submitted_notebook n
            join book.base_cell c on c.notebook_id = n.notebook_id
            join book.{table} r on r.cell_id = c.id and r.notebook_id = n.id
            where n.id = ? and c.name in (?, ?)"""
        return bool(
            database.one_value(self._db, query, notebook, question.name, question.test_cell)
        )

    def set_mark(self, row: str, mark: Mark, is_waiting: bool) -> bool:
        """Updates an answer's rows. Returns False if it has none."""
        query = "update book.comment set manual_comment = ? where id = ?"
        self._db.execute(query, [mark.comment, row])
        query = "update book.grade set manual_score = ?, extra_credit = ?, needs_manual_grade = ? where id = ?"
        return bool(self._db.execute(query, [mark.points, mark.extra, is_waiting, row]).rowcount)

    def _clear(self, lesson: str, owner: str) -> None:
        cells = "select id from book.base_cell where notebook_id = ?"  # only so is the index used
        for table in ("grade", "comment"):
            query = f"delete from book.{table} where notebook_id = ? and cell_id in ({cells})"
            self._db.execute(query, [owner, self._cells[lesson][1]])

    def remove(self, lesson: str, student: str, owner: str) -> None:
        self._clear(lesson, owner)
        self._db.execute("delete from book.submitted_notebook where id = ?", [owner])
        query = "delete from book.submitted_assignment where assignment_id = ? and student_id = ?"
        self._db.execute(query, [self._cells[lesson][0], student])

    def put(
        self,
        student: str,
        graded: ScoredAttempt,
        time: datetime | None,
        extension: timedelta | None,
    ) -> str:
        """Writes all of a student's rows for an attempt. Returns the id of their notebook."""
        db, lesson, result = self._db, graded.assignment.lesson, graded.result
        assignment, notebook, cells = self._cells[lesson]
        db.execute("insert or ignore into book.student (id) values (?)", [student])
        query = """insert into book.submitted_assignment values (?, ?, ?, ?, ?) on conflict (assignment_id, student_id)
            do update set timestamp = excluded.timestamp, extension = excluded.extension"""
        # SQLAlchemy stores a duration as a time after the epoch.
        later = datetime.fromtimestamp(0, UTC) + extension if extension else None
        db.execute(
            query, [row_id(lesson, student), assignment, student, _stored(time), _stored(later)]
        )
        handed_in = self._found_or_made(
            "submitted_assignment", assignment_id=assignment, student_id=student
        )
        row = [row_id(lesson, student), handed_in, notebook]
        db.execute("insert or ignore into book.submitted_notebook values (?, ?, ?, 0, null)", row)
        owner = self._found_or_made(
            "submitted_notebook", assignment_id=handed_in, notebook_id=notebook
        )
        self._clear(lesson, owner)
        grades, comments = [], []
        for name, answer in result.answers.items():
            mark: Mark = graded.marks.get(name, UNMARKED)
            key, lost = answer_row(lesson, student, name, answer), result.lost.get(name)
            cell = cells[graded.assignment[name].test_cell or name, "GradeCell"]
            points = graded.automatic(name), mark.points, mark.extra
            grades.append((key, owner, cell, *points, graded.score(name) is None))
            is_blank = (lost.failure if lost else result.written.get(name)) == "blank"
            automatic = "No response." if is_blank else None
            comments.append((key, owner, cells[name, "SolutionCell"], automatic, mark.comment))
        db.executemany("insert into book.grade values (?, ?, ?, ?, ?, ?, ?)", grades)
        db.executemany("insert into book.comment values (?, ?, ?, ?, ?)", comments)
        return owner
