"""Makes the gradebook's rows, and nbgrader's folders, show the record's grades."""

import contextlib
import json
import os
import shutil
from datetime import timedelta
from pathlib import Path

from autograder.base.files import write_whole
from autograder.base.times import recorded_time
from autograder.bridge import tables
from autograder.bridge.graded_notebook import graded_notebook
from autograder.bridge.inbox import submitted_folder, timestamp_of
from autograder.bridge.shown import Shown, extension_in_view, note_shown, shown_in, spelt_marks
from autograder.bridge.tables import Tables
from autograder.classroom.folder import Classroom
from autograder.classroom.receiving import time_in
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import UNMARKED, ScoredAttempt, StudentGrade
from autograder.intake.discovery import TIMESTAMP
from autograder.record.store import Record


class LessonView:
    """What nbgrader shows of one lesson. Make a new one after another program has written."""

    def __init__(self, classroom: Classroom, book: Tables, state: LessonState) -> None:
        self._room, self._book, self._state, self._lesson = classroom, book, state, state.lesson
        edition = classroom.catalog.edition(state.lesson)
        self._edition = f"{edition.digest}/{edition.round}"
        self._shown = shown_in(classroom.record, state.lesson)
        self._notebooks = book.notebooks(state.lesson)

    def _autograded(self, student: str) -> Path:
        return self._room.root.joinpath(
            "autograded", student, self._lesson, f"{self._lesson}.ipynb"
        )

    def _extension(self, student: str) -> timedelta | None:
        due, own = self._state.facts.due, self._state.due_for(student)
        return own - due if due and own else None

    def _wanted(self, grade: StudentGrade) -> Shown | None:
        if not grade.counts:
            return None
        student, counting = grade.student, grade.counts.attempt.file.digest[:16]
        if not (scored := grade.to_mark):
            return Shown(counting, None, None, "{}", "unreadable")
        marks = spelt_marks({name: mark._asdict() for name, mark in scored.marks.items()})
        # A new file may have come with a timestamp.txt.
        files = len({file.key for file in self._state.files_of(student)})
        view = f"{self._edition} {scored.result.score} {scored.attempt.time} {files}"
        view += "".join(f" {name}" for name in sorted(scored.waived))
        view += extension_in_view(self._extension(student))
        return Shown(counting, scored.attempt.file.id, self._notebooks.get(student), marks, view)

    def _is_stale(self, grade: StudentGrade, force: bool) -> bool:
        student, row = grade.student, self._notebooks.get(grade.student)
        if not grade.counts and self._state.files_of(student):
            return False  # it has still to be run
        if self._wanted(grade) != self._shown.get(student):
            return True
        if not grade.to_mark:
            return bool(row and tables.is_ours(row))
        return force or not row or not os.path.exists(self._autograded(student))

    def stale_students(self, force: bool) -> list[str]:
        """Those of whom nbgrader shows something else than the record has."""
        everyone = sorted({*self._state.students(), *self._shown, *self._notebooks})
        return [each for each in everyone if self._is_stale(self._state.grade_of(each), force)]

    def write_rows(self, student: str) -> None:
        room, lesson, grade = self._room, self._lesson, self._state.grade_of(student)
        wanted, before = self._wanted(grade), self._shown.get(student)
        # The notebook goes first and comes back last, so nobody reads one answer and marks another.
        self._autograded(student).unlink(missing_ok=True)
        if before and before.counting != (wanted and wanted.counting):
            shutil.rmtree(room.feedback(student, lesson).parent, ignore_errors=True)
        if wanted and (scored := grade.to_mark):
            # Formgrader calls a hand-in ungraded unless its time is the one in submitted/.
            theirs = time_in(submitted_folder(room, student, lesson) / TIMESTAMP)
            time = recorded_time(theirs, None) or scored.attempt.time
            row = self._book.put(student, scored, time, self._extension(student))
            wanted = wanted._replace(notebook=row)
        elif student in self._notebooks:
            self._book.remove(lesson, student, self._notebooks[student])
        note_shown(room.record, lesson, student, wanted)

    def write_files(self, student: str) -> None:
        scored, notebook = self._state.grade_of(student).to_mark, self._autograded(student)
        folder = submitted_folder(self._room, student, self._lesson)
        if not time_in(timestamp := folder / TIMESTAMP):
            timestamp.unlink(missing_ok=True)
            if scored and scored.attempt.time:
                write_whole(timestamp, timestamp_of(scored.attempt.time))
        if scored:
            folder.mkdir(parents=True, exist_ok=True)  # Formgrader lists only students who have one
            explanations = self._room.explanations(scored)
            write_whole(notebook, graded_notebook(scored.assignment, scored.result, explanations))
        else:
            for empty in (folder, notebook.parent):
                with contextlib.suppress(OSError):
                    empty.rmdir()


def write_marks(record: Record, book: Tables, student: str, scored: ScoredAttempt) -> None:
    """Updates only a student's marks, if the gradebook shows that attempt."""
    lesson = scored.assignment.lesson
    shown = shown_in(record, lesson, student).get(student)
    if not (shown and shown.notebook and shown.file == scored.attempt.file.id):
        return
    marks = json.loads(shown.marks)
    for name in (marks.keys() | scored.marks.keys()) & scored.result.answers.keys():
        row = tables.answer_row(lesson, student, name, scored.result.answers[name])
        if book.set_mark(row, mark := scored.marks.get(name, UNMARKED), scored.score(name) is None):
            marks[name] = mark._asdict()
    note_shown(record, lesson, student, shown._replace(marks=spelt_marks(marks)))
