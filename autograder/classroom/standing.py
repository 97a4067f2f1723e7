"""Where each student stands in a lesson: our verdicts, the marker's points and the deadline."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from autograder.base.times import from_timestamp
from autograder.classroom.collecting import unmatched_in
from autograder.classroom.folder import Classroom, Deadline
from autograder.classroom.results import Result
from autograder.lessons.assignment import Assignment
from mytorch.language import Text

if TYPE_CHECKING:
    from autograder.classroom.gradebook import Gradebook, Marked

State = Literal["missing", "needs_attention", "unmarked", "graded"]

STATE_WORDS: dict[State, Text] = {
    "missing": Text("not handed in", "미제출"),
    "needs_attention": Text("needs attention", "확인 필요"),
    "unmarked": Text("not yet graded", "채점 전"),
    "graded": Text("graded", "채점 완료"),
}


@dataclass
class Standing:
    student: str
    name: str
    state: State
    result: Result | None = None
    marks: dict[str, Marked] = field(default_factory=dict)
    """By exercise or written question."""
    days_late: int | None = 0
    """Days begun after the student's deadline. None if there is one, and the time is unknown."""
    penalty: float = 0

    @property
    def earned(self) -> float:
        return sum(mark.score or 0 for mark in self.marks.values())

    @property
    def final(self) -> float:
        return round(self.earned - self.penalty, 2)


def _days_late(deadline: Deadline, result: Result) -> int | None:
    due = deadline.extensions.get(result.student, deadline.due)
    if due is None:
        return 0
    given = deadline.handed_in.get(result.student)
    time = datetime.fromisoformat(given) if given else from_timestamp(result.timestamp)
    if time is None:
        return None
    return max(math.ceil((time - datetime.fromisoformat(due)).total_seconds() / 86400), 0)


def standings(classroom: Classroom, book: Gradebook, assignment: Assignment) -> list[Standing]:
    lesson, roster = assignment.lesson, classroom.settings.roster
    deadline = classroom.settings.deadlines.get(lesson, Deadline())
    marks, handed_in = book.marks(lesson), set(classroom.students_with(lesson))
    with_results = {path.stem for path in classroom.result("*", lesson).parent.glob("*.json")}
    may_own_a_file = {
        student for each in unmatched_in(classroom, lesson) for student in each.students
    }
    found = []
    for student in sorted({*roster, *handed_in, *with_results}):
        result = Result.load(classroom.result(student, lesson))
        standing = Standing(student, roster.get(student, {}).get("name", ""), "missing", result)
        if result is None:
            if student in handed_in | may_own_a_file:
                standing.state = "unmarked" if student in handed_in else "needs_attention"
        elif result.problem:
            standing.state = "needs_attention"
        else:
            standing.marks = marks.get(student, {})
            waiting = not standing.marks or any(
                mark.score is None for mark in standing.marks.values()
            )
            standing.state = "unmarked" if waiting else "graded"
            standing.days_late = _days_late(deadline, result)
            share = min((standing.days_late or 0) * deadline.percent_per_day / 100, 1)
            standing.penalty = round(standing.earned * share, 2)
        found.append(standing)
    return found
