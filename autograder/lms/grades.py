"""What every table of grades is made from."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Matcher
from autograder.grades.scoring import Status, StudentGrade
from autograder.intake.labels import Origin
from autograder.intake.roster import Student

Rows = list[list[str | float]]
Grade = float | Status
"""A number only when it is final. Otherwise, why it is not."""


@dataclass
class Column:
    title: str
    most: float
    grades: dict[str, Grade]
    otherwise: Status = "missing"
    """For a student whom the lesson has not heard of."""
    accounts: dict[str, str] = field(default_factory=dict)
    """The id by which the system that the table is for knows each student."""

    def __getitem__(self, student: str) -> Grade:
        return self.grades.get(student, self.otherwise)

    def scaled(self, most: float) -> Column:
        grades: dict[str, Grade] = {
            student: grade if isinstance(grade, str) else round(grade * most / (self.most or 1), 2)
            for student, grade in self.grades.items()
        }
        return Column(self.title, most, grades, self.otherwise, self.accounts)


@dataclass
class Sheet:
    students: list[Student]
    columns: list[Column]


def column_of(state: LessonState, student_grades: Iterable[StudentGrade]) -> Column:
    grades: dict[str, Grade] = dict.fromkeys(state.of_class.left, "left")
    grades |= {s.student: s.status if (grade := s.grade) is None else grade for s in student_grades}
    return Column(state.lesson, state.most, grades, state.student_grade("").status)


def own_label(state: LessonState, student: str, system: str) -> Origin | None:
    """The label on the latest file from the student's own account, and not a group's or a partner's."""
    matcher = Matcher(state.of_class.directory)
    labels = [
        file.origin
        for file in state.files_of(student)
        if file.origin and file.origin.system == system and matcher.is_own_account(file, student)
    ]
    return labels[-1] if len({each.user for each in labels}) == 1 else None
