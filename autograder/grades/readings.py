"""The lowest and the highest grade over all readings of the evidence.

The rule is that the last attempt that was on time counts, unless a late one is worth more. A reading
says which attempts are real, what each earns, how late it was, and in what order they came.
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


def less_penalty(points: float, days: int, percent_per_day: float) -> float:
    if days == AFTER_CLOSE:
        return 0
    return points * (1 - min(days * percent_per_day / 100, 1))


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


def bounds(evidence: Evidence, percent: float) -> Bounds:
    """The lowest and the highest grade that the rule can give."""
    lows, highs = [], [NOTHING]
    for last in last_on_time(evidence):
        worth = [less_penalty(e.low, e.days.most, percent) for e in _must_be_late(evidence, last)]
        if last is not None:
            worth.append(evidence[last].low)
            highs.append(evidence[last].high)
        lows.append(max(worth, default=NOTHING))
    late = (each for each in evidence.values() if each.days.most)
    # One that may have been on time is here as late by the least that it could be: a day.
    highs += [less_penalty(each.high, each.days.least or 1, percent) for each in late]
    return _comparable(min(lows), max(highs))


def bounds_of_any(evidence: Evidence, percent: float) -> Bounds:
    """The same, where the instructor is to choose among the attempts, and no rule."""
    lows = (less_penalty(each.low, each.days.most, percent) for each in evidence.values())
    highs = (less_penalty(each.high, each.days.least, percent) for each in evidence.values())
    return _comparable(min(lows, default=NOTHING), max(highs, default=NOTHING))


def _comparable(low: float, high: float) -> Bounds:
    """Without the noise in the last bits of a float."""
    return round(low, 9), round(high, 9)
