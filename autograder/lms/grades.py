"""What every table of grades is made from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import Status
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


def column_of(state: LessonState) -> Column:
    """A lesson's grades as they are exported."""
    grades: dict[str, Grade] = dict.fromkeys(state.of_class.left, "left")
    grades |= {s.student: s.status if (grade := s.grade) is None else grade for s in state.grades()}
    return Column(state.lesson, state.most, grades, state.grade_of("").status)


def sheet_of(columns: list[Column], roster: Mapping[str, Student]) -> Sheet:
    """The columns, for everyone who is on the roster or has handed in."""
    everyone = sorted(set(roster).union(*(column.grades for column in columns)))
    return Sheet([roster.get(student) or Student(student) for student in everyone], columns)
