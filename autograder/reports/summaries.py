"""A lesson's column of grades and its agenda, kept until anything that they follow from changes."""

from __future__ import annotations

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import autograder
from autograder.assignment import Assignment
from autograder.base.files import digest
from autograder.base.installation import program
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import fingerprint_in
from autograder.classroom.review import Review
from autograder.lms.grades import Column
from mytorch.language import get_language


class Summary(NamedTuple):
    column: Column
    agenda: list[str]


@cache
def _rules() -> str:
    packages = (
        Path(autograder.__path__[0], name) for name in ("base", "classroom", "lms", "reports")
    )
    return digest(*(path.read_bytes() for each in packages for path in sorted(each.glob("*.py"))))


def _stamp(classroom: Classroom, assignment: Assignment, folder: str) -> str:
    checks = fingerprint_in(classroom, assignment)
    facts = classroom.record.newest(assignment.lesson), classroom.settings.timezone
    return json.dumps([facts, checks, _rules(), get_language(), program(), folder])


def recall(classroom: Classroom, assignment: Assignment, form: str, folder: str) -> Summary | None:
    query = "select summary from summaries where lesson = ? and form = ? and stamp = ?"
    key = [assignment.lesson, form, _stamp(classroom, assignment, folder)]
    for (text,) in classroom.results.db.execute(query, key):
        column, agenda = json.loads(text)
        return Summary(Column(**column), agenda)
    return None


def remember(
    classroom: Classroom, review: Review, form: str, folder: str, summary: Summary
) -> None:
    """Not while the clock, a run that is due, or a decision made meanwhile could change it."""
    state, stamp = review.state, _stamp(classroom, review.assignment, folder)
    newest, of_class, delivery = classroom.record.newest(state.lesson)
    seen = max((max(file.deliveries) for file in state.received), default=None)
    if (
        (newest or 0, of_class or 0, delivery) == (state.facts.newest, state.of_class.newest, seen)
        and not any(
            state.files_of(each.student) and not each.counts for each in review.student_grades
        )
        and all(due < state.now for due in state.facts.extensions.values())
        and summary.column.otherwise != "not_due"
    ):
        row = [state.lesson, form, stamp, json.dumps([vars(summary.column), summary.agenda])]
        classroom.results.db.execute("insert or replace into summaries values (?, ?, ?, ?)", row)
