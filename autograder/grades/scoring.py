"""Where one student stands in one lesson. Every table, page and export reads this, and only this."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from autograder.assignment import Assignment, RubricItem
from autograder.base.times import in_zone
from autograder.grades.attempts import Attempt
from autograder.grades.rounding import rounded
from autograder.record.results import FileResult
from mytorch.language import Text

Status = Literal["missing", "not_due", "excused", "left", "needs_attention", "unmarked", "graded"]
Doubt = Literal["unreadable", "unmatched", "picked_before", "odd_mark", "untried"]

STATUS_WORDS: dict[Status, Text] = {
    "missing": Text("not handed in", "미제출"),
    "not_due": Text("not yet due", "마감 전"),
    "excused": Text("excused", "면제"),
    "left": Text("left the class", "수강 취소"),
    "needs_attention": Text("needs attention", "확인 필요"),
    "unmarked": Text("not yet graded", "채점 전"),
    "graded": Text("graded", "채점 완료"),
}


class Mark(NamedTuple):
    """What a person has said of one answer."""

    points: float | None = None
    extra: float | None = None
    comment: str | None = None
    items: tuple[int, ...] | None = None
    """The places of the rubric's items that it has, if its points come from those."""


UNMARKED = Mark()


def is_number(value: object) -> bool:
    return isinstance(value, (int, float)) and math.isfinite(value)


def rubric_points(items: Sequence[RubricItem], chosen: Sequence[int], most: float) -> float:
    """The sum of the chosen items, kept between 0 and the question's maximum."""
    return min(max(round(sum(items[at].points for at in chosen), 4), 0), most)


def days_late(time: datetime | None, due: datetime | None, zone: str | None) -> int | None:
    """Days begun, by the class's clock. None if there is a deadline, and the time is unknown."""
    if due is None or time is None:
        return None if due else 0
    if time <= due:
        return 0
    late = in_zone(time, zone) - in_zone(due, zone)
    return max(math.ceil(late / timedelta(days=1)), 1)


@dataclass(frozen=True, slots=True)
class ScoredAttempt:
    """What one attempt is worth."""

    assignment: Assignment
    attempt: Attempt
    result: FileResult
    marks: dict[str, Mark]
    days_late: int | None
    percent_per_day: float
    is_late: bool
    uncounted: frozenset[str]
    """Questions whose points are shown, and not counted."""

    def automatic(self, name: str) -> float | None:
        """The checks' points for a question. None for a written answer, unless it is blank."""
        if name in self.result.written:
            return 0 if self.result.written[name] == "blank" else None
        lost = self.result.lost.get(name)
        return lost.score if lost else self.assignment.points[name]

    def score(self, name: str) -> float | None:
        """A question's points with its mark. None while it waits for the marker."""
        points, extra, *_ = self.marks.get(name, UNMARKED)
        score = points if is_number(points) else self.automatic(name)
        return None if score is None else score + (extra or 0 if is_number(extra) else 0)

    @property
    def waiting(self) -> list[str]:
        """The written answers that count, and have no mark yet."""
        return [
            name
            for name in self.result.written
            if name not in self.uncounted and self.score(name) is None
        ]

    @property
    def untried(self) -> list[str]:
        """The answers that need real PyTorch, and have had neither that nor a marker."""
        unmarked = (n for n in self.result.untried if self.marks.get(n, UNMARKED).points is None)
        return [name for name in unmarked if name not in self.uncounted]

    @property
    def odd_marks(self) -> list[str]:
        """The questions whose mark is no number, as a script may write."""
        return [
            name
            for name, m in self.marks.items()
            if not is_number(m.points or 0) or not is_number(m.extra or 0)
        ]

    @property
    def out_of_range(self) -> list[str]:
        most = self.assignment.points
        return [
            name
            for name, m in self.marks.items()
            if is_number(m.points) and not 0 <= (m.points or 0) <= most[name]
        ]

    @property
    def earned(self) -> float:
        changes = ((self.score(name) or 0) - (self.automatic(name) or 0) for name in self.marks)
        return (
            self.result.score + sum(changes) - sum(self.score(name) or 0 for name in self.uncounted)
        )

    def _less_penalty(self, points: float) -> float:
        share = min((self.days_late or 0) * self.percent_per_day / 100, 1)
        return points * (1 - share)

    @property
    def final(self) -> float:
        return self._less_penalty(self.earned)

    @property
    def penalty(self) -> float:
        return rounded(self.earned) - rounded(self.final)

    @property
    def at_most(self) -> float:
        """The grade, if all that is still open earns full points."""
        most = self.assignment.points
        if self.result.problem:
            return self._less_penalty(sum(most[name] for name in most.keys() - self.uncounted))
        open_points = sum(most[name] for name in (*self.waiting, *self.untried))
        return self._less_penalty(self.earned + open_points)


def counting(attempts: Sequence[ScoredAttempt]) -> ScoredAttempt:
    """The attempt that counts: the latest, unless it is late and an earlier one is worth more.

    If the one that may be worth most is final, no marking of the others could change that.
    """
    contenders = []
    for each in reversed(attempts):
        contenders.append(each)
        if not each.is_late:
            break
    return max(
        contenders,
        key=lambda each: (each.at_most, not (each.result.problem or each.waiting or each.untried)),
    )


@dataclass(frozen=True, slots=True)
class StudentGrade:
    student: str
    name: str
    status: Status
    counts: ScoredAttempt | None = None
    attempts: Sequence[ScoredAttempt] = ()
    doubt: Doubt | None = None
    reason: Text | None = None
    """Why it needs attention."""

    @property
    def is_present(self) -> bool:
        """Whether the student takes part in this lesson."""
        return self.status not in ("left", "excused")

    @property
    def grade(self) -> float | None:
        """The number to export. None while it is not final."""
        return None if self.exact is None else rounded(self.exact)

    @property
    def exact(self) -> float | None:
        """The grade before rounding, for scaling it and for totals."""
        return self.counts.final if self.counts and self.status == "graded" else None

    @property
    def to_mark(self) -> ScoredAttempt | None:
        """What the marker is shown: the attempt that counts or, if that is unreadable, the last that is not."""
        readable = (
            each for each in (self.counts, *self.attempts[::-1]) if each and not each.result.problem
        )
        return next(readable, None)
