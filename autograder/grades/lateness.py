"""How late each attempt was: at least, and at most."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from autograder.base.times import in_zone, recorded_time
from autograder.grades.attempts import Attempt, is_shown_to_follow

_ZONES = timedelta(hours=-14), timedelta(hours=12)  # how far any clock is from UTC


class Days(NamedTuple):
    least: int
    most: int


def days_late(time: datetime, due: datetime, zone: str | None) -> int:
    """The days begun after a deadline, by the class's clock."""
    if time <= due:
        return 0
    late = in_zone(time, zone) - in_zone(due, zone)
    return max(math.ceil(late / timedelta(days=1)), 1)


def lacks_zone(attempt: Attempt, zone: str | None) -> bool:
    """Whether an attempt's time names no zone, in a class that has none. It is then read as UTC."""
    times = (copy.time for copy in attempt.copies if copy.time)
    return not zone and not attempt.given and any(not recorded_time(each, None) for each in times)


@dataclass(frozen=True)
class LateRule:
    """One student's deadline, and what the instructor has said of their being on time."""

    due: datetime | None
    is_extended: bool
    zone: str | None
    on_time_for: Callable[[Attempt], datetime | None]
    """The deadline that an attempt is said to have met."""
    is_marking_trusted: Callable[[Attempt], bool]
    """Whether an attempt is from a system that marks late work, by our deadline."""

    def _by_itself(self, attempt: Attempt, due: datetime) -> Days:
        late, said = partial(days_late, due=due, zone=self.zone), self.on_time_for(attempt)
        at_most = late(min(attempt.seen, said or attempt.seen))
        # A system does not know of an extension that was given here.
        is_marked = attempt.is_marked_late and not said and not self.is_extended
        if attempt.time and lacks_zone(attempt, self.zone):
            least, most = (late(attempt.time + shift) for shift in _ZONES)
            return Days(least, max(least, min(most, at_most)))
        if attempt.time:
            days = late(attempt.time)
            return Days(0, at_most) if is_marked and not days else Days(days, days)
        if not self.is_marking_trusted(attempt):
            return Days(0, at_most)
        return Days(min(int(is_marked), at_most), at_most if attempt.is_marked_late else 0)

    def days(
        self,
        attempts: Sequence[Attempt],
        sure: Sequence[int] = (),
        before: Sequence[Collection[int]] = (),
    ) -> list[Days]:
        """The lateness of each attempt, narrowed by those at the `sure` places.

        `before` has, for each attempt, the places of those that came earlier.
        """
        if not self.due:
            return [Days(0, 0)] * len(attempts)
        alone = [self._by_itself(each, self.due) for each in attempts]
        found = []
        for at, (attempt, own) in enumerate(zip(attempts, alone, strict=True)):
            earlier = [
                n for n in sure if n in before[at] and is_shown_to_follow(attempt, attempts[n])
            ]
            later = [n for n in sure if at in before[n]]
            if attempt.is_marked_late:  # that a file was given later does not outweigh LATE
                later = [n for n in later if is_shown_to_follow(attempts[n], attempt)]
            least = max([own.least, *(alone[n].least for n in earlier)])
            most = min([own.most, *(alone[n].most for n in later)])
            found.append(Days(least, most) if least <= most and not attempt.time else own)
        return found
