"""A student's total for the term, from a policy's categories: a number, or a range and its reason."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from math import fsum, inf
from typing import Literal, NamedTuple

from autograder.grades.rounding import rounded
from autograder.grades.scores import Scores
from autograder.grades.scoring import Status, StudentGrade
from mytorch.language import Text

REASONS: tuple[Status, ...] = ("left", "needs_attention", "unmarked", "not_due", "missing")
"""Why a total is no number. The first that any item has is given."""
_MOST_WEIGHED = 8


class Category(NamedTuple):
    name: str
    weight: float
    items: tuple[str, ...]
    drop_lowest: int = 0


@dataclass(frozen=True)
class Policy:
    categories: Sequence[Category]
    letters: Mapping[str, float]
    """The lowest total for each, from the best letter down."""
    quotas: Mapping[str, float] = field(default_factory=dict)
    """At most this percentage of the class gets the letter or a better one."""
    ties: Mapping[str, str] = field(default_factory=dict)
    """Whether a tie across a letter's quota goes "up" or "down"."""
    missing: Literal["zero", "excused"] | None = None


class Item(NamedTuple):
    """One student's grade in one lesson, or one score from outside."""

    status: Status
    out_of: float
    low: float = 0
    high: float = 0
    may_be_missing: bool = False
    question: Text | None = None
    penalty: float = 0
    bonus: float = 0


def item_of_lesson(grade: StudentGrade, most: float) -> Item:
    high = most + grade.bonus if grade.status == "not_due" else grade.high
    penalty = grade.counts.penalty if grade.counts else 0
    about = grade.may_be_missing, grade.reason, penalty, grade.bonus
    return Item(grade.status, most, grade.low, high, *about)


def item_of_scores(scores: Scores, student: str) -> Item:
    score, out_of = scores.by_student.get(student), scores.out_of
    if score is None:
        return Item("missing", out_of, may_be_missing=True)
    if isinstance(score, Text):
        return Item("needs_attention", out_of, 0, out_of, True, score)
    return (
        Item("excused", out_of) if isinstance(score, str) else Item("graded", out_of, score, score)
    )


def best_mean(shares: Sequence[tuple[float, float]], kept: int) -> float:
    """The highest weighted mean of any `kept` of some pairs of a share and its weight.

    Dropping the lowest share is not always best: a heavy middling one may cost more. So keep those
    that lift the mean so far the most, until it rises no more (Dinkelbach's method).
    """
    best, mean = -inf, 0.0
    while True:
        chosen = sorted(shares, key=lambda each: (mean - each[0]) * each[1])[:kept]
        mean = fsum(share * weight for share, weight in chosen) / fsum(w for _, w in chosen)
        if mean <= best:
            return best
        best = mean


def mean_after_drops(shares: Sequence[tuple[float, float]], drops: int) -> float:
    """The weighted mean without the pairs whose loss helps most. At least one is kept."""
    return best_mean(shares, max(len(shares) - drops, 1))


class Part(NamedTuple):
    """What one category adds to a total."""

    category: Category
    mean: float
    """In percent."""
    dropped: tuple[str, ...]


def _parts(policy: Policy, percentages: Mapping[str, float]) -> list[Part]:
    """A part for each category that has an item among these."""
    parts = []
    for category in policy.categories:
        if counted := sorted(
            filter(percentages.__contains__, category.items), key=percentages.__getitem__
        ):
            mean = mean_after_drops([(percentages[n], 1) for n in counted], category.drop_lowest)
            parts.append(Part(category, mean, tuple(counted[:-1][: category.drop_lowest])))
    return parts


def _total(parts: Sequence[Part]) -> float | None:
    """A category that a student is wholly excused from leaves its weight to the others."""
    weight = fsum(each.category.weight for each in parts)
    return fsum(each.mean * each.category.weight for each in parts) / weight if weight else None


class Total(NamedTuple):
    status: Status
    low: float = 0
    high: float = 0
    """Rounded as they are shown, so that equal totals are a tie."""
    parts: Sequence[Part] = ()
    """How `low` comes about."""


def total_of(items: Mapping[str, Item], policy: Policy) -> Total:
    counted = {name: item for name, item in items.items() if item.status != "excused"}
    missing = {name for name, item in counted.items() if item.status == "missing"}

    def percentages(end: Literal["low", "high"], without: Collection[str]) -> dict[str, float]:
        kept = (name for name in counted if name not in without)
        return {name: 100 * getattr(counted[name], end) / counted[name].out_of for name in kept}

    parts = _parts(policy, percentages("low", missing if policy.missing == "excused" else ()))
    if (low := _total(parts)) is None:
        return Total("excused")
    highs: list[float | None] = [low]
    if policy.missing == "zero":
        if any(item.low != item.high for item in counted.values()):
            highs.append(_total(_parts(policy, percentages("high", ()))))
    else:  # to leave out what may never have come can be better than the most that it could earn
        optional = [n for n, item in counted.items() if item.may_be_missing and n not in missing]
        sizes = range(len(optional) + 1) if len(optional) <= _MOST_WEIGHED else ()
        for absent in (each for size in sizes for each in combinations(optional, size)):
            highs.append(_total(_parts(policy, percentages("high", missing.union(absent)))))
        if not sizes:
            highs += percentages("high", ()).values()
    low, high = rounded(low), rounded(max(each for each in highs if each is not None))
    # With nothing but missing work, there is no total to compare the zero with.
    is_settled = low == high and (policy.missing or not missing or missing < counted.keys())
    statuses = {item.status for item in counted.values()} - (
        {"missing"} if policy.missing else set()
    )
    reason: Status = next((each for each in REASONS if each in statuses), "graded")
    return Total("graded" if is_settled else reason, low, high, parts)
