"""One page for each student, in that student's language."""

from __future__ import annotations

from collections.abc import Sequence

from autograder.base.files import write_whole
from autograder.classroom.explanations import load_explanations
from autograder.classroom.folder import Classroom
from autograder.classroom.standing import Standing
from autograder.lessons.assignment import Assignment
from autograder.reports.pages import render
from mytorch.language import speaking


def write_feedback(
    classroom: Classroom, assignment: Assignment, standings: Sequence[Standing]
) -> int:
    """Returns how many pages were written. They go where nbgrader's own would."""
    lesson, written = assignment.lesson, 0
    for standing in standings:
        if standing.result is None:
            continue
        with speaking(standing.result.language):
            page = render(
                "feedback.html",
                title=assignment.title(standing.result.language),
                order=assignment.all_points,
                s=standing,
                explanations=load_explanations(classroom.explanations(standing.student, lesson)),
            )
        write_whole(
            classroom.root / "feedback" / standing.student / lesson / f"{lesson}.html", page
        )
        written += 1
    return written
