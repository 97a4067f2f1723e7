"""One student's files as attempts, from the first to the latest."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from autograder.base.times import recorded_time
from autograder.intake.choosing import likeliest, merit
from autograder.intake.labels import Origin, ReceivedFile
from autograder.record.results import FileResult


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    copies: tuple[ReceivedFile, ...]
    """One file, which may have reached us in several ways. The first seen comes first."""
    recorded: datetime | None
    given: datetime | None
    """The time that the instructor supplied, which counts before a system's."""

    @property
    def file(self) -> ReceivedFile:
        return self.copies[0]

    @property
    def time(self) -> datetime | None:
        return self.given or self.recorded

    @property
    def origin(self) -> Origin | None:
        return max((c.origin for c in self.copies if c.origin), key=lambda o: o.order, default=None)

    @property
    def order(self) -> int:
        return origin.order if (origin := self.origin) else 0

    @property
    def is_marked_late(self) -> bool:
        return bool((origin := self.origin) and origin.late)

    def holds(self, file: int | None) -> bool:
        return any(copy.id == file for copy in self.copies)

    def is_same_as(self, other: Attempt) -> bool:
        """Whether two are one hand-in: equal content is, unless something says that it came again."""
        dates = ((self.recorded, other.recorded), (self.order, other.order))
        if self.file.digest != other.file.digest or any(a and b and a != b for a, b in dates):
            return False
        return (
            any(map(any, dates))
            or bool(self.given)
            or any(copy.filed or copy.name == other.file.name for copy in self.copies)
            or bool(other.file.filed)
        )

    def is_known_to_follow(self, other: Attempt) -> bool:
        if self.time and other.time and self.time != other.time:
            return self.time > other.time
        if self.order and other.order and self.order != other.order:
            return self.order > other.order
        from_one_system = self.origin and other.origin and self.origin.system == other.origin.system
        return bool(from_one_system) and self.is_marked_late and not other.is_marked_late


def distinct(
    files: Sequence[ReceivedFile],
    given: Mapping[int | str, datetime],
    student: str,
    zone: str | None,
) -> list[Attempt]:
    """Joins the copies among a student's files, and keeps the order in which they were first seen."""
    found: list[Attempt] = []
    places: dict[str, list[int]] = defaultdict(list)  # by digest
    for file in files:
        new = Attempt((file,), recorded_time(file.time, zone), given.get(file.id))
        at = next((at for at in places[file.digest] if found[at].is_same_as(new)), None)
        if at is None:
            places[file.digest].append(len(found))
            found.append(new)
        else:
            old = found[at]
            found[at] = Attempt(
                (*old.copies, file), old.recorded or new.recorded, old.given or new.given
            )
    for at, each in enumerate(found):  # a time that was given before any file came is the first's
        if student in given and each.file.deliveries[0] == files[0].deliveries[0]:
            found[at] = replace(each, given=each.given or given[student])
    return found


def occasions(candidates: Sequence[Attempt], lesson: str) -> list[list[Attempt]]:
    """Groups what was handed in together: at one recorded time or, with none, in one download."""
    together: dict[object, list[Attempt]] = defaultdict(list)
    for each in candidates:
        deliveries = {(d, each.is_marked_late) for copy in each.copies for d in copy.deliveries}
        for occasion in [each.recorded] if each.recorded else deliveries:
            together[occasion].append(each)
    return [likeliest(files, lambda each: each.file.name, lesson) for files in together.values()]


def in_order(
    candidates: Sequence[Attempt],
    together: Sequence[Sequence[Attempt]],
    results: Mapping[str, FileResult],
) -> list[Attempt]:
    """The best file of each occasion. What nothing dates stands in the order in which it came."""

    def rank(each: Attempt) -> tuple[object, ...]:
        result = results.get(each.file.digest)
        answers = result.attempted if result and not result.problem else None
        file = each.file
        return merit(file.name, answers), each.order, file.deliveries[0], file.modified, file.id

    best = {max(files, key=rank) for files in together}
    ordered: list[Attempt] = []
    for each in filter(best.__contains__, candidates):
        later = (at for at, other in enumerate(ordered) if other.is_known_to_follow(each))
        ordered.insert(next(later, len(ordered)), each)
    return ordered
