"""The only door to nbgrader's database. It never changes a manual score or comment."""

from __future__ import annotations

import contextlib
import json
import os
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import nbformat
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api, dbutil, utils
from sqlalchemy import URL, create_engine, insert, select, update
from sqlalchemy.exc import DBAPIError

from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.classroom.results import Result
from mytorch.language import Text


def _url(path: Path) -> URL:
    """An object, since in a string a ? or % in a folder's name would mean something."""
    return URL.create("sqlite", database=str(path))


def _create(path: Path) -> None:
    """nbgrader would start a second Python, for four seconds, to learn its schema's version."""
    partial = path.with_suffix(".partial")  # a crash must not leave half a schema
    partial.unlink(missing_ok=True)
    engine = create_engine(_url(partial))
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        migrations = ScriptDirectory(dbutil.ALEMBIC_DIR)
        MigrationContext.configure(connection).stamp(migrations, "head")
    engine.dispose()
    os.replace(partial, path)


@contextlib.contextmanager
def open_gradebook(path: Path) -> Iterator[Gradebook]:
    try:
        if not path.exists():
            _create(path)
        with api.Gradebook(_url(path)) as book:
            yield Gradebook(book)
    except (DBAPIError, api.InvalidEntry) as error:
        cause = getattr(error, "orig", error)
        raise CourseError(
            Text(
                "Cannot use {path}: {cause}. What was recorded before is safe.",
                "성적부를 쓸 수 없습니다({path}): {cause}. 이미 기록된 내용은 안전합니다.",
            )(path=path, cause=cause)
        ) from None


class Marked(NamedTuple):
    score: float | None
    """None while it waits for the marker."""
    comment: str
    is_stale: bool = False
    """Whether it was marked by hand before the student handed in again."""


class Gradebook:
    def __init__(self, book: Any) -> None:
        self._book, self._db = book, book.db

    def enrol(self, roster: Mapping[str, Mapping[str, str]]) -> None:
        """Formgrader shows "last name, first name"; a whole name reads best as the first of those."""
        known = set(self._db.scalars(select(api.Student.id)))
        rows = [
            {"id": s, "last_name": each.get("name"), "email": each.get("email")}
            for s, each in roster.items()
        ]
        self._insert(api.Student, [row for row in rows if row["id"] not in known])
        if changes := [row for row in rows if row["id"] in known]:
            self._db.execute(update(api.Student), changes)
        self._db.commit()

    def take_lesson(self, classroom: Classroom, lesson: str) -> None:
        """Bring nbgrader's copy of a lesson and of its deadlines up to date."""
        notebook = classroom.course.notebook_path("solutions", "en", lesson).read_bytes()
        stored = classroom.root / "source" / lesson / f"{lesson}.ipynb"
        self._register(
            lesson, notebook, changed=not stored.exists() or stored.read_bytes() != notebook
        )
        classroom.store(stored, notebook)
        deadline = classroom.settings.deadlines.get(lesson)
        if deadline and deadline.due:
            due, assignment = (
                datetime.fromisoformat(deadline.due),
                self._book.find_assignment(lesson),
            )
            assignment.duedate = due.astimezone(UTC).replace(tzinfo=None)
            for student, later in deadline.extensions.items():
                with contextlib.suppress(api.MissingEntry):
                    self._book.find_submission(lesson, student).extension = (
                        datetime.fromisoformat(later) - due
                    )
            self._db.commit()

    def marks(self, lesson: str) -> dict[str, dict[str, Marked]]:
        """By student, then by exercise or written question. A manual score counts before ours."""
        owners = api.SubmittedAssignment, api.SubmittedNotebook

        def rows(model: Any, *columns: Any) -> Any:
            query = (
                select(owners[0].student_id, api.BaseCell.name, *columns)
                .select_from(model)
                .join(api.BaseCell, api.BaseCell.id == model.cell_id)
                .join(owners[1], owners[1].id == model.notebook_id)
                .join(owners[0], owners[0].id == owners[1].assignment_id)
                .where(owners[0].assignment_id == self._book.find_assignment(lesson).id)
            )
            return self._db.execute(query)

        comments = {
            (s, name): text for s, name, text in rows(api.Comment, api.Comment.manual_comment)
        }
        marks: dict[str, dict[str, Marked]] = {}
        grade = api.Grade
        columns = grade.auto_score, grade.manual_score, grade.extra_credit, grade.needs_manual_grade
        for student, cell, auto, manual, extra, flagged in rows(grade, *columns):
            name, score = cell.removeprefix("check_"), auto if manual is None else manual
            total = None if score is None else score + (extra or 0)
            comment, is_stale = comments.get((student, name)) or "", flagged and manual is not None
            marks.setdefault(student, {})[name] = Marked(total, comment, is_stale)
        return marks

    def forget(self, lesson: str, student: str) -> None:
        """Drop the scores of a hand-in that was not this student's, unless it was marked by hand."""
        with contextlib.suppress(api.MissingEntry):
            notebook = self._book.find_submission_notebook(lesson, lesson, student)
            marked = any(g.manual_score is not None or g.extra_credit for g in notebook.grades)
            if not marked and not any(comment.manual_comment for comment in notebook.comments):
                self._book.remove_submission(lesson, student)

    def _register(self, lesson: str, source_notebook: bytes, changed: bool) -> None:
        """Tell nbgrader a lesson's cells. Unlike its own way, this can add one after hand-in."""
        book, source = self._book, nbformat.reads(source_notebook.decode(), 4)
        cells = [cell for cell in source.cells if "nbgrader" in cell.metadata]
        book.update_or_create_assignment(lesson)
        notebook = book.update_or_create_notebook(
            lesson, lesson, kernelspec=json.dumps(source.metadata.kernelspec)
        )
        known = {cell.name for cell in notebook.source_cells}
        if gone := sorted(known - {cell.id for cell in cells}):
            raise CourseError(
                f"The gradebook has cells that {lesson} no longer has: {', '.join(gone)}"
            )
        for cell in cells if changed or len(known) < len(cells) else ():
            place = (cell.id, lesson, lesson)
            if utils.is_grade(cell):
                points = float(cell.metadata.nbgrader.points)
                book.update_or_create_grade_cell(*place, max_score=points, cell_type=cell.cell_type)
            if utils.is_solution(cell):
                book.update_or_create_solution_cell(*place)
            book.update_or_create_source_cell(
                *place,
                cell_type=cell.cell_type,
                locked=utils.is_locked(cell),
                source=cell.source,
                checksum=utils.compute_checksum(cell),
            )

    def record(
        self, lesson: str, results: Sequence[Result], resubmitted: Collection[str] = ()
    ) -> None:
        """Write a batch in one transaction. For the `resubmitted`, manual marks need a new look."""
        db, notebook = self._db, self._book.find_notebook(lesson, lesson)
        students = [result.student for result in results]
        known = set(db.scalars(select(api.Student.id).where(api.Student.id.in_(students))))
        self._insert(api.Student, [{"id": student} for student in students if student not in known])
        graded = [result for result in results if not result.problem]
        owners = self._submitted_notebooks(notebook, graded)
        grade_cells = {cell.name: cell.id for cell in notebook.grade_cells}
        solution_cells = {cell.name: cell.id for cell in notebook.solution_cells}
        grades: dict[tuple[str, str], dict[str, Any]] = {}
        comments: dict[tuple[str, str], dict[str, Any]] = {}
        for result in graded:
            owner = owners[result.student]
            scores: dict[str, float | None] = {
                f"check_{n}": m["score"] for n, m in result.exercises.items()
            }
            scores |= {
                name: 0 if state == "blank" else None for name, state in result.written.items()
            }
            for name, score in scores.items():
                grades[owner, grade_cells[name]] = {
                    "auto_score": score,
                    "needs_manual_grade": score is None,
                }
            states = {
                name: mark["failure"] for name, mark in result.exercises.items()
            } | result.written
            for name, state in states.items():
                comments[owner, solution_cells[name]] = {
                    "auto_comment": "No response." if state == "blank" else None
                }
        again = {owners[student] for student in resubmitted if student in owners}
        marked = select(
            api.Grade.notebook_id, api.Grade.cell_id, api.Grade.needs_manual_grade
        ).where(api.Grade.notebook_id.in_(owners.values()), api.Grade.manual_score.is_not(None))
        for owner, cell, flagged in db.execute(marked):
            grades[owner, cell]["needs_manual_grade"] = flagged or owner in again
        self._upsert(api.Grade, grades)
        self._upsert(api.Comment, comments)
        db.commit()

    def _insert(self, model: Any, rows: list[dict[str, Any]]) -> None:
        if rows:
            self._db.execute(insert(model.__table__), rows)

    def _upsert(self, model: Any, rows: dict[tuple[str, str], dict[str, Any]]) -> None:
        owners = {owner for owner, _ in rows}
        found = select(model.notebook_id, model.cell_id, model.id).where(
            model.notebook_id.in_(owners)
        )
        ids = {(owner, cell): row_id for owner, cell, row_id in self._db.execute(found)}
        if changes := [{"id": ids[key], **values} for key, values in rows.items() if key in ids]:
            self._db.execute(update(model), changes)
        new = [
            {"notebook_id": k[0], "cell_id": k[1], **values}
            for k, values in rows.items()
            if k not in ids
        ]
        self._insert(model, new)

    def _submitted_notebooks(self, notebook: Any, results: list[Result]) -> dict[str, str]:
        """The id of each student's row for this notebook, which is created if need be."""
        assignments, notebooks = api.SubmittedAssignment, api.SubmittedNotebook
        students = [result.student for result in results]
        query = (
            select(assignments.student_id, assignments.id, notebooks.id)
            .outerjoin(
                notebooks,
                (notebooks.assignment_id == assignments.id)
                & (notebooks.notebook_id == notebook.id),
            )
            .where(
                assignments.assignment_id == notebook.assignment_id,
                assignments.student_id.in_(students),
            )
        )
        found = {student: ids for student, *ids in self._db.execute(query)}
        new_assignments, new_notebooks, owners = [], [], {}
        times = []
        for student, result in zip(students, results, strict=True):
            assignment_id, owner = found.get(student, (None, None))
            if assignment_id is None:
                assignment_id = api.new_uuid()
                new_assignments.append(
                    {
                        "id": assignment_id,
                        "assignment_id": notebook.assignment_id,
                        "student_id": student,
                    }
                )
            if owner is None:
                owner = api.new_uuid()
                new_notebooks.append(
                    {"id": owner, "assignment_id": assignment_id, "notebook_id": notebook.id}
                )
            owners[student] = owner
            if result.timestamp:  # Formgrader calls a hand-in ungraded until the times agree
                with contextlib.suppress(ValueError, OverflowError):
                    times.append(
                        {"id": assignment_id, "timestamp": utils.parse_utc(result.timestamp)}
                    )
        self._insert(assignments, new_assignments)
        self._insert(notebooks, new_notebooks)
        if times:
            self._db.execute(update(assignments), times)
        return owners
