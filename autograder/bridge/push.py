"""Makes the gradebook, and nbgrader's folders, show what the record says of one lesson."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
from datetime import timedelta

from autograder.base import database
from autograder.base.files import write_whole
from autograder.base.times import recorded_time
from autograder.bridge import tables
from autograder.bridge.graded_notebook import graded_notebook
from autograder.bridge.pull import (
    Shown,
    adopt_strange_rows,
    note_shown,
    renew_token,
    shown_in,
    spelt_marks,
    take_in,
)
from autograder.bridge.tables import GRADEBOOK, Gradebook
from autograder.classroom.folder import Classroom
from autograder.classroom.receiving import time_in, timestamp_of
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import ScoredAttempt, StudentGrade
from autograder.intake.discovery import TIMESTAMP

_BATCH = 100  # a marker's save waits for one batch at most


class _View:
    def __init__(
        self, classroom: Classroom, book: Gradebook, state: LessonState, checks: str
    ) -> None:
        self._room, self._record, self._book = classroom, classroom.record, book
        self._situation, self._lesson, self._checks = state, state.lesson, checks
        self._edition: int | None = None
        self._shown: dict[str, Shown] = {}
        self._notebooks: dict[str, str] = {}

    def _catch_up(self) -> bool:
        """Takes in what markers have done meanwhile. Call it first in each transaction."""
        if self._edition == (edition := self._book.edition):
            return False
        facts, self._edition = self._situation.facts, edition
        newest = facts.newest
        take_in(self._record, self._book, self._lesson)
        adopt_strange_rows(self._record, self._book, self._situation)
        facts.add(self._record.decisions(self._lesson, after=newest))
        self._shown, self._notebooks = (
            shown_in(self._record, self._lesson),
            self._book.notebooks(self._lesson),
        )
        return facts.newest != newest

    def _extension(self, student: str) -> timedelta | None:
        due, own = self._situation.facts.due, self._situation.facts.due_for(student)
        return own - due if due and own else None

    def _wanted(self, student_grade: StudentGrade) -> Shown | None:
        if not student_grade.counts:
            return None
        counting, graded = student_grade.counts.attempt.file.digest[:16], student_grade.to_mark
        if not graded:
            return Shown(counting, None, None, "{}", "unreadable")
        marks = spelt_marks({name: mark._asdict() for name, mark in graded.marks.items()})
        view = f"{self._checks} {graded.attempt.time} {self._extension(student_grade.student)}"
        view += f" {len(self._situation.files_of(student_grade.student))}"  # one may have come with a timestamp.txt
        return Shown(
            counting,
            graded.attempt.file.id,
            self._notebooks.get(student_grade.student),
            marks,
            view,
        )

    def _is_stale(self, student_grade: StudentGrade, force: bool) -> bool:
        student = student_grade.student
        if not student_grade.counts and self._situation.files_of(student):
            return False  # it has still to be run
        wanted, row = self._wanted(student_grade), self._notebooks.get(student)
        if wanted != self._shown.get(student):
            return True
        if not student_grade.to_mark:
            return bool(row and tables.is_ours(row))
        return force or not row or not os.path.exists(self._room.autograded(student, self._lesson))

    def _write_rows(self, student_grade: StudentGrade) -> None:
        student, lesson, room = student_grade.student, self._lesson, self._room
        wanted, before = self._wanted(student_grade), self._shown.get(student)
        # The notebook goes first and comes back last, so nobody reads one answer and marks another.
        room.autograded(student, lesson).unlink(missing_ok=True)
        if before and before.counting != (wanted and wanted.counting):
            shutil.rmtree(room.feedback(student, lesson).parent, ignore_errors=True)
        if wanted and (graded := student_grade.to_mark):
            # Formgrader calls a hand-in ungraded unless its time is the one in submitted/.
            theirs = recorded_time(time_in(room.submitted(student, lesson) / TIMESTAMP), None)
            row = self._book.put(
                student, graded, theirs or graded.attempt.time, self._extension(student)
            )
            wanted = wanted._replace(notebook=row)
        elif student in self._notebooks:
            self._book.remove(lesson, student, self._notebooks[student])
        note_shown(self._record, lesson, student, wanted)

    def _write_files(self, student: str, graded: ScoredAttempt | None) -> None:
        notebook, folder = (
            self._room.autograded(student, self._lesson),
            self._room.submitted(student, self._lesson),
        )
        if not time_in(timestamp := folder / TIMESTAMP):
            timestamp.unlink(missing_ok=True)
            if graded and graded.attempt.time:
                write_whole(timestamp, timestamp_of(graded.attempt.time))
        if graded:
            folder.mkdir(parents=True, exist_ok=True)  # Formgrader lists only students who have one
            explanations = self._room.results.explanations(self._lesson, graded.attempt.file.digest)
            write_whole(notebook, graded_notebook(graded.assignment, graded.result, explanations))
        else:
            for empty in (folder, notebook.parent):
                with contextlib.suppress(OSError):
                    empty.rmdir()

    def bring_up_to_date(self, force: bool) -> list[StudentGrade]:
        state, db = self._situation, self._record.db
        source = state.assignment.solved
        self._room.store(
            self._room.root / "source" / self._lesson / f"{self._lesson}.ipynb", source
        )
        with database.transaction(db):
            self._catch_up()
            self._book.register(self._lesson, json.loads(source), state.facts.due)
        student_grades, overtaken = state.student_grades(), False
        former = {*self._shown, *self._notebooks} - {each.student for each in student_grades}
        stale = [
            s
            for s in (*student_grades, *map(state.student_grade, former))
            if self._is_stale(s, force)
        ]
        for start in range(0, len(stale), _BATCH):
            batch = stale[start : start + _BATCH]
            with database.transaction(db):
                if overtaken := self._catch_up() or overtaken:
                    batch = [state.student_grade(each.student) for each in batch]
                for each in batch:
                    self._write_rows(each)
                renew_token(self._record, self._book)
            for each in batch:
                self._write_files(each.student, each.to_mark)
        return state.student_grades() if overtaken else student_grades


def show(
    classroom: Classroom, state: LessonState, checks: str, force: bool = False
) -> list[StudentGrade]:
    """Returns the standings, with every mark that has been made so far."""
    with tables.attached(classroom.record.db, classroom.root / GRADEBOOK) as book:
        return _View(classroom, book, state, checks).bring_up_to_date(force)
