"""How late each attempt was: at least, and at most."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from typing import NamedTuple

from autograder.base.times import in_zone, is_a_date, recorded_time
from autograder.grades.attempts import Attempt, is_shown_to_follow
from autograder.grades.facts import LessonFacts
from autograder.grades.matching import Matcher

_ZONES = timedelta(hours=-14), timedelta(hours=12)  # how far any clock is from UTC


AFTER_CLOSE = 10**6
"""In place of a number of days: so late that it earns nothing."""


class Days(NamedTuple):
    least: int
    most: int


def days_late(time: datetime, due: datetime, zone: str | None) -> int:
    """The days begun after a deadline, by the class's clock."""
    if time <= due:
        return 0
    late = in_zone(time, zone) - in_zone(due, zone)
    return max(math.ceil(late / timedelta(days=1)), 1)


def closing_time(facts: LessonFacts, due: datetime | None) -> datetime | None:
    """When hand-ins close for a student whose own deadline is `due`."""
    if not (facts.closes and facts.due and due) or due == facts.due:
        return facts.closes
    return due + facts.wait_after(due)


def lacks_zone(attempt: Attempt, zone: str | None) -> bool:
    """Whether an attempt's time names no zone, in a class that has none. It is then read as UTC."""
    times = (copy.time for copy in attempt.copies if copy.time)
    return not zone and not attempt.given and any(not recorded_time(each, None) for each in times)


@dataclass(frozen=True)
class LateRule:
    """One student's deadline, and all that bears on whether their attempts met it."""

    student: str
    deadlines: Sequence[datetime]
    """One, or none; or each that it may be, from the earliest on."""
    facts: LessonFacts
    zone: str | None
    matcher: Matcher
    is_marking_trusted: bool
    """Whether an LMS that marks late work does so by the class's deadline."""

    def on_time_for(self, attempt: Attempt) -> datetime | None:
        """The deadline that the instructor has said an attempt met."""
        said = (self.facts.on_time.get((self.student, copy.id)) for copy in attempt.copies)
        return min((each.due for each in said if each and each.due), default=None)

    def _marked_by(self, attempt: Attempt) -> datetime | None:
        """The deadline by which a trusted LMS marked an attempt, or did not."""
        origin = attempt.origin
        if not (self.is_marking_trusted and origin and self.matcher.traits_of(origin).marks_late):
            return None
        return self.facts.due_at_delivery.get(attempt.deliveries[-1].id, self.facts.due)

    def _days_after(self, due: datetime, time: datetime) -> int:
        closes = closing_time(self.facts, due)
        if closes and time > closes:
            return AFTER_CLOSE
        return days_late(time, due + self.facts.grace, self.zone)

    def _by(self, due: datetime, attempt: Attempt) -> Days:
        """How late an attempt was for one deadline, by its own evidence."""
        late, said = partial(self._days_after, due), self.on_time_for(attempt)
        marked_by = self._marked_by(attempt)
        unmarked_by = None if attempt.is_marked_late else marked_by
        at_most = min(late(each) for each in (attempt.seen, said, unmarked_by) if each)
        if not attempt.time:
            is_always_marked = all(copy.origin.late for copy in attempt.copies if copy.origin)
            # LATE says nothing of how late, and an LMS knows nothing of our grace.
            is_late = marked_by == due and is_always_marked and not self.facts.grace
            return Days(min(at_most, int(is_late)), at_most)
        if lacks_zone(attempt, self.zone):
            least, most = (late(attempt.time + shift) for shift in _ZONES)
            return Days(least, max(least, min(most, at_most)))
        days = late(attempt.time)
        if attempt.given and is_a_date(attempt.given):
            least = late(attempt.given.replace(hour=0, minute=0, second=0))
            if least < days:
                return Days(least, 0 if said and not least else days)
        if not any(copy.id in self.facts.typed_times for copy in attempt.copies):
            if len(rivals := {days, *map(late, attempt.rival_times)}) > 1:
                return Days(min(rivals), 0 if said and not min(rivals) else max(rivals))
            # An LMS does not know of an extension that was given here.
            if attempt.is_marked_late and attempt.time <= due == self.facts.due:
                return Days(0, at_most)
            if attempt.is_called_late is False and self.is_marking_trusted:
                return Days(0, 0 if said else days)
            if unmarked_by and days > at_most:
                return Days(0, 0 if said else days)
        return Days(days, days)

    def _by_itself(self, attempt: Attempt) -> Days:
        return Days(
            self._by(self.deadlines[-1], attempt).least, self._by(self.deadlines[0], attempt).most
        )

    def days(
        self,
        attempts: Sequence[Attempt],
        sure: Sequence[int] = (),
        before: Sequence[Collection[int]] = (),
    ) -> list[Days]:
        """The lateness of each attempt, narrowed by those at the `sure` places.

        `before` has, for each attempt, the places of those that came earlier.
        """
        if not self.deadlines:
            return [Days(0, 0)] * len(attempts)
        alone = [self._by_itself(each) for each in attempts]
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
