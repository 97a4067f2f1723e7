"""What every table of grades is made from."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from autograder.base.errors import CourseError
from autograder.grades.lesson_state import LessonState
from autograder.grades.rounding import rounded
from autograder.grades.scoring import Status
from autograder.intake.roster import Student
from autograder.record.from_lms import WorksheetWords
from mytorch.language import Text

Rows = list[list[str | float]]
Grade = float | Status
"""A number only when it is final. Otherwise, why it is not."""


@dataclass
class Column:
    title: str
    most: float
    grades: dict[str, Grade]
    """Not rounded."""
    otherwise: Status = "missing"
    """For a student whom the lesson has not heard of."""
    accounts: dict[str, str] = field(default_factory=dict)
    """The id by which the system that the table is for knows each student."""
    words: WorksheetWords | None = None
    lms_title: str = ""
    """That system's own title for the lesson, where it is sure."""

    def __getitem__(self, student: str) -> Grade:
        """A student's grade as it is shown."""
        grade = self.exact(student)
        return grade if isinstance(grade, str) else rounded(grade)

    def exact(self, student: str) -> Grade:
        return self.grades.get(student, self.otherwise)

    @property
    def heading(self) -> str:
        return self.lms_title or self.title

    def scaled(self, most: float) -> Column:
        if not self.most:
            message = Text(
                "{title} has no points that count, so it cannot be scaled. Choose another with --lesson.",
                "{title} 수업은 반영되는 배점이 없어 환산할 수 없습니다. --lesson으로 다른 수업을 지정하세요.",
            )
            raise CourseError(message(title=self.title))
        grades: dict[str, Grade] = {
            student: grade if isinstance(grade, str) else grade * most / self.most
            for student, grade in self.grades.items()
        }
        return replace(self, most=most, grades=grades)


@dataclass
class Sheet:
    students: list[Student]
    columns: list[Column]


def column_of(state: LessonState) -> Column:
    """A lesson's grades as they are exported."""
    grades: dict[str, Grade] = dict.fromkeys(state.of_class.left, "left")
    grades |= {s.student: s.status if (grade := s.exact) is None else grade for s in state.grades()}
    return Column(state.lesson, state.most, grades, state.grade_of("").status)


def sheet_of(columns: list[Column], roster: Mapping[str, Student]) -> Sheet:
    """The columns, for everyone who is on the roster or has handed in."""
    everyone = sorted(set(roster).union(*(column.grades for column in columns)))
    return Sheet([roster.get(student) or Student(student) for student in everyone], columns)
