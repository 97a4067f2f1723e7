"""The lowest and the highest grade over all readings of the evidence.

The rule is that the last attempt that was on time counts, unless a late one is worth more. A reading
says which attempts are real, what each earns, how late it was, and in what order they came. Slip
days serve only a student who had nothing in on time.
"""

import math
from collections.abc import Mapping
from typing import NamedTuple

from autograder.grades.lateness import AFTER_CLOSE, Days

NOTHING = -math.inf
"""The grade in a reading in which nothing was handed in."""


class Possible(NamedTuple):
    """What is known of an attempt that may count."""

    low: float
    high: float
    """Its points before any penalty."""
    days: Days
    is_sure: bool
    """False if it may be another student's, or no hand-in at all."""
    after: frozenset[int] = frozenset()
    """The places of the attempts that are known to be earlier."""


Evidence = Mapping[int, Possible]
Bounds = tuple[float, float]


class Penalty(NamedTuple):
    """What lateness costs."""

    percent_per_day: float = 0
    most: float = 100
    """In percent."""
    slip_days: int = 0
    """The first days, which cost nothing."""

    def taken_from(self, points: float, days: int) -> float:
        """What is left of the points."""
        if days == AFTER_CLOSE:
            return 0
        return points * (
            1 - min(max(days - self.slip_days, 0) * self.percent_per_day, self.most) / 100
        )


def _must_be_late(evidence: Evidence, last: int | None) -> list[Possible]:
    """The real attempts that are late if the one at `last`, or none, is the last that was on time."""
    return [
        each
        for at, each in evidence.items()
        if each.is_sure and at != last and (last is None or last in each.after or each.days.least)
    ]


def last_on_time(evidence: Evidence) -> list[int | None]:
    """The places of the attempts that could be the last on time, and None if none need be."""
    places = [None, *(at for at, each in evidence.items() if not each.days.least)]
    return [at for at in places if all(each.days.most for each in _must_be_late(evidence, at))]


def bounds(evidence: Evidence, penalty: Penalty) -> Bounds:
    """The lowest and the highest grade that the rule can give."""
    lows, highs, places = [], [NOTHING], last_on_time(evidence)
    in_full = penalty._replace(slip_days=0)  # once an attempt has come on time
    for last in places:
        rule = penalty if last is None else in_full
        worth = [rule.taken_from(e.low, e.days.most) for e in _must_be_late(evidence, last)]
        if last is not None:
            worth.append(evidence[last].low)
            highs.append(evidence[last].high)
        lows.append(max(worth, default=NOTHING))
    late = (each for each in evidence.values() if each.days.most)
    rule = penalty if None in places else in_full
    # One that may have been on time is here as late by the least that it could be: a day.
    highs += [rule.taken_from(each.high, each.days.least or 1) for each in late]
    return _comparable(min(lows), max(highs))


def slip_days_spent(evidence: Evidence, penalty: Penalty) -> set[int]:
    """How many slip days the attempt that counts may take. Of late ones that are worth the same, the earlier counts."""
    places = last_on_time(evidence)
    sure = [each for each in evidence.values() if each.is_sure]
    spent = {0} if places != [None] or not sure else set()
    if None not in places:
        return spent
    for each in (each for each in evidence.values() if each.days.most):
        least = each.days.least or 1
        best = round(penalty.taken_from(each.high, least), 9), -least
        worst = ((round(penalty.taken_from(e.low, e.days.most), 9), -e.days.most) for e in sure)
        if all(best >= other for other in worst):
            spent |= days_covered(Days(least, each.days.most), penalty.slip_days)
    return spent


def days_covered(late: Days, slip_days: int) -> set[int]:
    """How many slip days one attempt may take. After the close it takes none."""
    if late.least == AFTER_CLOSE:
        return {0}
    spent = set(range(min(late.least, slip_days), min(late.most, slip_days) + 1))
    return spent | {0} if late.most == AFTER_CLOSE else spent


def bounds_of_any(evidence: Evidence, penalty: Penalty) -> Bounds:
    """The same, where the instructor is to choose among the attempts, and no rule."""
    lows = (penalty.taken_from(each.low, each.days.most) for each in evidence.values())
    highs = (penalty.taken_from(each.high, each.days.least) for each in evidence.values())
    return _comparable(min(lows, default=NOTHING), max(highs, default=NOTHING))


def _comparable(low: float, high: float) -> Bounds:
    """Without the noise in the last bits of a float."""
    return round(low, 9), round(high, 9)
