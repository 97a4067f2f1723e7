"""The term's total: the weighted mean of the lessons' percentages."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.base.errors import CourseError
from autograder.grades.term import REASONS, mean_after_drops
from autograder.lms.grades import Column, Grade, Sheet
from mytorch.language import Text


@dataclass
class Totalling:
    weights: Mapping[str, float] = field(default_factory=dict)
    """By lesson. The others weigh 1, and one that weighs 0 is left out."""
    drop_lowest: int = 0
    missing_as_zero: bool = False

    def _total(self, student: str, columns: list[Column]) -> Grade:
        grades = [(column.exact(student), column) for column in columns]
        grades = [
            (0 if self.missing_as_zero and grade == "missing" else grade, c) for grade, c in grades
        ]
        if reason := next((each for each in REASONS if any(g == each for g, _ in grades)), None):
            return reason
        shares = [
            (g / c.most, self.weights.get(c.title, 1)) for g, c in grades if not isinstance(g, str)
        ]
        if not shares:
            return "excused"
        mean = mean_after_drops(shares, self.drop_lowest)
        return min(max(100 * mean, 0), 100)

    def column(self, sheet: Sheet) -> Column:
        columns = [each for each in sheet.columns if each.most and self.weights.get(each.title, 1)]
        if self.drop_lowest >= len(columns):
            message = Text(
                "No lesson would be left for the total: {n} count, and {dropped} are dropped.",
                "총점에 들어갈 수업이 남지 않습니다. 반영할 수업 {n}개, 뺄 수업 {dropped}개",
            )
            raise CourseError(message(n=len(columns), dropped=self.drop_lowest))
        return Column(
            Text("Total", "총점")(), 100, {s.id: self._total(s.id, columns) for s in sheet.students}
        )
