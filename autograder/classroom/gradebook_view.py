"""Makes the gradebook, and nbgrader's folders, show what the record says of one lesson."""

from __future__ import annotations

import contextlib
import json
import os
import shutil
from datetime import timedelta

from autograder.base.files import write_whole
from autograder.base.times import recorded_time
from autograder.classroom import database, gradebook
from autograder.classroom.collecting import time_in, timestamp_of
from autograder.classroom.folder import Classroom
from autograder.classroom.gradebook import GRADEBOOK, Gradebook
from autograder.classroom.gradebook_marks import (
    Shown,
    adopt_strange_rows,
    note_shown,
    renew_token,
    shown_in,
    spelt_marks,
    take_in,
)
from autograder.classroom.graded_notebook import graded_notebook
from autograder.classroom.situation import Situation
from autograder.classroom.standing import Graded, Standing
from autograder.intake.discovery import TIMESTAMP

_BATCH = 100  # a marker's save waits for one batch at most


class _View:
    def __init__(
        self, classroom: Classroom, book: Gradebook, situation: Situation, checks: str
    ) -> None:
        self._room, self._record, self._book = classroom, classroom.record, book
        self._situation, self._lesson, self._checks = situation, situation.lesson, checks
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

    def _wanted(self, standing: Standing) -> Shown | None:
        if not standing.counts:
            return None
        counting, graded = standing.counts.attempt.file.digest[:16], standing.to_mark
        if not graded:
            return Shown(counting, None, None, "{}", "unreadable")
        marks = spelt_marks({name: mark._asdict() for name, mark in graded.marks.items()})
        view = f"{self._checks} {graded.attempt.time} {self._extension(standing.student)}"
        view += f" {len(self._situation.files_of(standing.student))}"  # one may have come with a timestamp.txt
        return Shown(
            counting, graded.attempt.file.id, self._notebooks.get(standing.student), marks, view
        )

    def _is_stale(self, standing: Standing, force: bool) -> bool:
        student = standing.student
        if not standing.counts and self._situation.files_of(student):
            return False  # it has still to be run
        wanted, row = self._wanted(standing), self._notebooks.get(student)
        if wanted != self._shown.get(student):
            return True
        if not standing.to_mark:
            return bool(row and gradebook.is_ours(row))
        return force or not row or not os.path.exists(self._room.autograded(student, self._lesson))

    def _write_rows(self, standing: Standing) -> None:
        student, lesson, room = standing.student, self._lesson, self._room
        wanted, before = self._wanted(standing), self._shown.get(student)
        # The notebook goes first and comes back last, so nobody reads one answer and marks another.
        room.autograded(student, lesson).unlink(missing_ok=True)
        if before and before.counting != (wanted and wanted.counting):
            shutil.rmtree(room.feedback(student, lesson).parent, ignore_errors=True)
        if wanted and (graded := standing.to_mark):
            # Formgrader calls a hand-in ungraded unless its time is the one in submitted/.
            theirs = recorded_time(time_in(room.submitted(student, lesson) / TIMESTAMP), None)
            row = self._book.put(
                student, graded, theirs or graded.attempt.time, self._extension(student)
            )
            wanted = wanted._replace(notebook=row)
        elif student in self._notebooks:
            self._book.remove(lesson, student, self._notebooks[student])
        note_shown(self._record, lesson, student, wanted)

    def _write_files(self, student: str, graded: Graded | None) -> None:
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

    def bring_up_to_date(self, force: bool) -> list[Standing]:
        situation, db = self._situation, self._record.db
        source = situation.assignment.solutions().read_bytes()
        self._room.store(
            self._room.root / "source" / self._lesson / f"{self._lesson}.ipynb", source
        )
        with database.transaction(db):
            self._catch_up()
            self._book.register(self._lesson, json.loads(source), situation.facts.due)
        standings, overtaken = situation.standings(), False
        former = {*self._shown, *self._notebooks} - {each.student for each in standings}
        stale = [
            s for s in (*standings, *map(situation.standing, former)) if self._is_stale(s, force)
        ]
        for start in range(0, len(stale), _BATCH):
            batch = stale[start : start + _BATCH]
            with database.transaction(db):
                if overtaken := self._catch_up() or overtaken:
                    batch = [situation.standing(each.student) for each in batch]
                for each in batch:
                    self._write_rows(each)
                renew_token(self._record, self._book)
            for each in batch:
                self._write_files(each.student, each.to_mark)
        return situation.standings() if overtaken else standings


def show(
    classroom: Classroom, situation: Situation, checks: str, force: bool = False
) -> list[Standing]:
    """Returns the standings, with every mark that has been made so far."""
    with gradebook.attached(classroom.record.db, classroom.root / GRADEBOOK) as book:
        return _View(classroom, book, situation, checks).bring_up_to_date(force)
