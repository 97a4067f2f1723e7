"""Letters from totals, by thresholds and quotas. A letter is given only if no open question could move it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from typing import NamedTuple

from autograder.grades.term import Policy, Total


class Letter(NamedTuple):
    best: str
    worst: str
    earned: str
    """The best by the thresholds alone."""
    tie: str = ""
    """The letter whose quota the student's tie straddles, while the policy leaves that open."""

    @property
    def settled(self) -> str | None:
        return self.best if self.best == self.worst else None


def seats(percent: float, students: int) -> int:
    return math.floor(round(percent * students / 100, 9))


def letters_for(totals: Mapping[str, Total], policy: Policy) -> dict[str, Letter]:
    """`totals` are those of all who have not left. One who is excused from everything gets no letter."""
    ranked = {student: each for student, each in totals.items() if each.status != "excused"}
    lows, highs = (
        sorted(getattr(each, end) for each in ranked.values()) for end in ("low", "high")
    )
    names, room = list(policy.letters), {n: seats(q, len(totals)) for n, q in policy.quotas.items()}

    def letter(total: float, places: tuple[int, int] | None, lean: str) -> str:
        """`places` are the first and the last of a tie at this total. `lean` settles an open one."""

        def has_room(name: str) -> bool:
            is_down = policy.ties.get(name, lean) == "down"
            return not places or name not in room or places[is_down] <= room[name]

        for at, name in enumerate(names[:-1]):
            # A tie that is taken in at one quota is within those below it too.
            nearest = next((each for each in names[at:] if each in room), name)
            if total >= policy.letters[name] and has_room(nearest):
                return name
        return names[-1]

    def places(total: float, own: float, everyone: list[float]) -> tuple[int, int]:
        above = len(everyone) - bisect_right(everyone, total) - (own > total)
        level = len(everyone) - bisect_left(everyone, total) - (own >= total)
        return above + 1, level + 1

    found = {}
    for student, (status, low, high, _) in ranked.items():
        at_best, at_worst = places(high, low, lows), places(low, high, highs)
        best, worst = letter(high, at_best, "up"), letter(low, at_worst, "down")
        straddled = (n for n in names if n in room and at_best[0] <= room[n] < at_best[1])
        is_tied = low == high and best != letter(high, at_best, "down")
        tie = next((n for n in straddled if n not in policy.ties), "") if is_tied else ""
        if status != "graded" and low == high:  # nothing came, and that may mean no letter at all
            worst = ""
        found[student] = Letter(best, worst, letter(high, None, ""), tie)
    return found
