"""What one attempt is worth, and where one student stands in one lesson."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from autograder.assignment import Assignment, RubricItem
from autograder.grades.attempts import Attempt
from autograder.grades.doubts import Doubt
from autograder.grades.lateness import AFTER_CLOSE, Days
from autograder.grades.readings import Penalty
from autograder.grades.rounding import rounded
from autograder.grades.scores import Score
from autograder.record.results import FileResult
from mytorch.language import Text

Status = Literal["missing", "not_due", "excused", "left", "needs_attention", "unmarked", "graded"]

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
    return min(
        max(round(sum(items[at].points for at in chosen if not items[at].is_removed), 4), 0), most
    )


@dataclass(frozen=True, slots=True)
class ScoredAttempt:
    """What one attempt is worth."""

    assignment: Assignment
    attempt: Attempt
    result: FileResult
    marks: dict[str, Mark]
    days: Days
    rule: Penalty
    uncounted: frozenset[str]
    """Questions whose points are shown, and not counted."""
    waived: frozenset[str]

    def automatic(self, name: str) -> float | None:
        """A question's points without a mark. None for a written answer, unless it is blank or waived."""
        return self.assignment.points[name] if name in self.waived else self._checked(name)

    def _checked(self, name: str) -> float | None:
        if name in self.result.written:
            return 0 if self.result.written[name] == "blank" else None
        lost = self.result.lost.get(name)
        return lost.score if lost else self.assignment.points[name]

    def score(self, name: str) -> float | None:
        """A question's points with its mark. None while it waits for the marker."""
        points, extra, *_ = self.marks.get(name, UNMARKED)
        score = points if is_number(points) and name not in self.waived else self.automatic(name)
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
    def earned(self) -> float:
        changed = self.waived.union(self.marks)
        changes = ((self.score(name) or 0) - (self._checked(name) or 0) for name in sorted(changed))
        return (
            self.result.score + sum(changes) - sum(self.score(name) or 0 for name in self.uncounted)
        )

    @property
    def odd_marks(self) -> list[str]:
        """The questions whose mark is no number, or out of range. A bonus is extra credit."""
        return [
            name
            for name, (points, extra, *_) in self.marks.items()
            if not (is_number(points or 0) and is_number(extra or 0))
            or not (name in self.waived or 0 <= (points or 0) <= self.assignment.points[name])
        ]

    @property
    def days_late(self) -> int | None:
        """None if that is not known, or if it came after the close."""
        return self.days.least if self.days.least == self.days.most < AFTER_CLOSE else None

    @property
    def is_after_close(self) -> bool:
        return self.days.least == AFTER_CLOSE

    @property
    def is_late(self) -> bool:
        return self.days.least > 0

    @property
    def final(self) -> float:
        """The points so far, less the penalty that is certain."""
        return self.rule.taken_from(self.earned, self.days.least)

    @property
    def penalty(self) -> float:
        return rounded(self.earned) - rounded(self.final)


class SlipDaysLeft(NamedTuple):
    """How many slip days a student has at some point of the term."""

    counts: frozenset[int] = frozenset([0])
    """Each number that it may be."""
    depends_on: str = ""
    """The lesson in which it became uncertain."""
    questions: Sequence[Doubt] = ()
    """What would settle it there. If there is none, marking will."""


@dataclass(frozen=True, slots=True)
class StudentGrade:
    """Every table, page and export reads this, and only this."""

    student: str
    name: str
    status: Status
    counts: ScoredAttempt | None = None
    attempts: Sequence[ScoredAttempt] = ()
    low: float = 0
    high: float = 0
    """The lowest and the highest grade that the evidence allows, not yet rounded."""
    doubts: Sequence[Doubt] = ()
    """The questions on which it depends, with the one to settle first at the front."""
    may_be_missing: bool = False
    """Whether it is possible that nothing was handed in."""
    bonus: float = 0
    """It is in `low` and `high`."""
    slip_days_left: SlipDaysLeft = SlipDaysLeft()  # noqa: RUF009 - a tuple
    """After this lesson."""

    @property
    def reason(self) -> Text | None:
        return self.doubts[0].question if self.doubts else None

    @property
    def span(self) -> str:
        return f"{rounded(self.low):g}–{rounded(self.high):g}"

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
        return self.low if self.status == "graded" else None

    @property
    def to_mark(self) -> ScoredAttempt | None:
        """What the marker is shown: the attempt that counts or, if that is unreadable, the last that is not."""
        readable = (
            each for each in (self.counts, *self.attempts[::-1]) if each and not each.result.problem
        )
        return next(readable, None)


def spelt_score(score: Score, out_of: float) -> str:
    if isinstance(score, Text):
        return f"{STATUS_WORDS['needs_attention']()}. {score()}"
    if score is None:
        return Text("blank", "빈칸")()
    return STATUS_WORDS[score]() if isinstance(score, str) else f"{score:g} / {out_of:g}"
