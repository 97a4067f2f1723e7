"""One student's files as attempts, and what is known of their order."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from autograder.intake.choosing import likeliest, merit
from autograder.intake.labels import DESK, Delivery, Origin, ReceivedFile
from autograder.record.decisions import CameLater
from autograder.record.results import FileResult

CLOCKS_DIFFER = timedelta(days=1)
"""At most, between the server's, which dates a zip, and the class's."""


@dataclass(frozen=True, slots=True, eq=False)
class Attempt:
    """One file that a student handed in once, in all the ways that it has reached us."""

    copies: tuple[ReceivedFile, ...]
    """The first seen comes first."""
    deliveries: tuple[Delivery, ...]
    recorded: datetime | None = None
    given: datetime | None = None
    """The time that the instructor supplied, which counts before a system's."""
    may_be_draft: bool = False
    is_called_late: bool | None = None
    """By a worksheet's status, which may also call it early."""
    rival_times: tuple[datetime, ...] = ()
    """Other times that tables give, and that may be this file's."""

    @property
    def file(self) -> ReceivedFile:
        return self.copies[0]

    @property
    def time(self) -> datetime | None:
        return self.given or self.recorded

    @property
    def seen(self) -> datetime:
        """When it first reached us, by which time it had been handed in."""
        return min(each.seen for each in self.deliveries)

    @property
    def dates(self) -> list[datetime]:
        """Those of the zips that held it, from the latest back."""
        return sorted((each.dated for each in self.deliveries if each.dated), reverse=True)

    @property
    def origin(self) -> Origin | None:
        return max((c.origin for c in self.copies if c.origin), key=lambda o: o.order, default=None)

    @property
    def account(self) -> str:
        return origin.account if (origin := self.origin) else ""

    @property
    def order(self) -> int:
        return origin.order if (origin := self.origin) else 0

    @property
    def is_marked_late(self) -> bool:
        return self.is_called_late or any(copy.origin.late for copy in self.copies if copy.origin)

    def holds(self, file: int | None) -> bool:
        return any(copy.id == file for copy in self.copies)

    def could_be_from(self, time: datetime) -> bool:
        """Whether a time is before we had the file, and before the first zip that held it."""
        return time <= self.seen and all(time.replace(tzinfo=None) <= d for d in self.dates)

    def joined(self, other: Attempt) -> Attempt:
        times = self.recorded or other.recorded, self.given or other.given
        timed = self if self.time else other
        copies = sorted(self.copies + other.copies, key=lambda each: each.id)
        return Attempt(
            tuple(copies),
            tuple(sorted(self.deliveries + other.deliveries)),
            *times,
            timed.may_be_draft,
            timed.is_called_late,
            timed.rival_times,
        )


def _signs_of_order(a: Attempt, b: Attempt) -> Iterator[bool]:
    """For each sign that tells two attempts apart, whether it says that the first is the later."""
    if a.time and b.time:
        if a.time != b.time:
            yield a.time > b.time
            if not (a.given or b.given):
                return  # a system's own times need no second opinion
    elif a.time and a.time > b.seen:
        yield True
    elif b.time and b.time > a.seen:
        yield False
    if not (a.origin and b.origin and a.origin.system == b.origin.system):
        return
    if a.order and b.order and a.order != b.order:
        yield a.order > b.order
    if a.dates and b.dates and (a.dates[0], a.dates[-1]) != (b.dates[0], b.dates[-1]):
        yield (a.dates[0], a.dates[-1]) > (b.dates[0], b.dates[-1])


def is_shown_to_follow(a: Attempt, b: Attempt) -> bool:
    """Whether times, upload numbers or zips' dates put one attempt after another, and none disagree."""
    return set(_signs_of_order(a, b)) == {True}


def _was_given_later(a: Attempt, b: Attempt) -> bool:
    """Whether an attempt took another's place in a folder, or was given by itself after it."""
    is_unlabelled = not (a.origin or b.origin) or (a.file.filed and b.file.filed)
    if is_unlabelled and a.deliveries[-1].place == b.deliveries[-1].place:
        return (a.deliveries[-1].id, a.deliveries[0].id) > (b.deliveries[-1].id, b.deliveries[0].id)
    ours, theirs = a.deliveries[0], b.deliveries[0]
    # An old file that is given again may be a return to it, or only a command that was run twice.
    is_news = ours.original >= theirs.original or ours.place == DESK
    return ours.is_single and ours.id > theirs.id and is_news


def follows(a: Attempt, b: Attempt, said: Mapping[int, CameLater]) -> bool:
    """Whether one attempt is known to be later than another. The instructor's last word counts first."""
    words = [
        (word.id, later is a)
        for later, earlier in ((a, b), (b, a))
        for copy in later.copies
        if (word := said.get(copy.id)) and any(map(earlier.holds, word.than))
    ]
    if words:
        return max(words)[1]
    signs = set(_signs_of_order(a, b))
    return signs == {True} if signs else _was_given_later(a, b)


def are_of_one_download(a: Attempt, b: Attempt) -> bool:
    """Whether two sightings are of one zip or folder, which was read twice."""
    ours, theirs = ({each.dated or each.place for each in x.deliveries} for x in (a, b))
    return not ours.isdisjoint(theirs)


def _is_one_hand_in(old: Attempt, new: Attempt, everything: Sequence[Attempt]) -> bool:
    """Whether two sightings of one content are copies, with no sign that it was handed in again."""
    for ours, theirs in (
        (old.recorded, new.recorded),
        (old.order, new.order),
        (old.time, new.time),
    ):
        if ours and theirs:
            return ours == theirs
    if not are_of_one_download(old, new):
        if old.may_be_draft or new.may_be_draft:
            return False  # it may have been submitted in between
        for timed, other in ((old, new), (new, old)):
            is_in_a_zip = other.dates and other.account == timed.account
            if timed.time and not (is_in_a_zip and other.could_be_from(timed.time)):
                return False  # it may have been handed in before that time too
    beside = {
        d.id for each in everything if each.file.digest == new.file.digest for d in each.deliveries
    }
    for other in everything:
        is_rival = other.account == new.account or new.deliveries[0].is_single
        if is_rival and not any(each.id in beside for each in other.deliveries):
            is_before = follows(old, other, {}) and follows(new, other, {})
            if not (is_before or (follows(other, old, {}) and follows(other, new, {}))):
                return False  # another file may have come between the two
    return True


def distinct(sightings: Sequence[Attempt]) -> list[Attempt]:
    """Joins the copies among a student's files, and keeps the order in which they were first seen."""
    by_digest: dict[str, list[Attempt]] = defaultdict(list)
    # Those with a time go first, the latest at the front, so that each of the others meets every time.
    for new in sorted(sightings, key=lambda each: -each.time.timestamp() if each.time else 0):
        alike = by_digest[new.file.digest]
        fitting = [old for old in alike if _is_one_hand_in(old, new, sightings)]
        if old := max(fitting, key=lambda each: are_of_one_download(each, new), default=None):
            alike[alike.index(old)] = old.joined(new)
        else:
            alike.append(new)
    return sorted(
        (each for alike in by_digest.values() for each in alike), key=lambda each: each.file.id
    )


def occasions(
    candidates: Sequence[Attempt], lesson: str, said: Mapping[int, CameLater]
) -> list[list[Attempt]]:
    """Groups what was handed in together: in one download, and at one time as far as is known."""
    together: dict[object, list[Attempt]] = defaultdict(list)
    for each in candidates:
        for delivery in {delivery.id for delivery in each.deliveries}:
            together[delivery, each.recorded, each.is_marked_late, each.account].append(each)
    groups = (group for files in together.values() for group in _parted(files, said))
    return [likeliest(files, lambda each: each.file.name, lesson) for files in groups]


def _parted(files: Sequence[Attempt], said: Mapping[int, CameLater]) -> Iterable[Sequence[Attempt]]:
    """Parts the files of one download where the instructor has given them different times, or an order."""
    if len(files) == 1:
        return [files]
    latest = max((each.given for each in files if each.given), default=None)
    groups: dict[object, list[Attempt]] = defaultdict(list)
    for each in files:
        than = [number for copy in each.copies if copy.id in said for number in said[copy.id].than]
        is_later = any(other.holds(number) for other in files for number in than)
        groups[each if is_later else each.given or latest].append(each)
    return groups.values()


def is_newer(a: Attempt, b: Attempt) -> bool:
    """Whether a file that lies beside another in a download has signs of being handed in after it."""
    if a.dates and b.dates:
        return a.dates[-1] > b.dates[-1]
    # Canvas numbers the files of one hand-in too, but a folder may hold those of several.
    return a.order > b.order or a.file.deliveries[0] > b.file.deliveries[0]


def fullest(together: Sequence[Attempt], results: Mapping[str, FileResult]) -> Attempt:
    """Of files that came together, the one that stands for them all."""

    def rank(each: Attempt) -> tuple[object, ...]:
        result, file = results.get(each.file.digest), each.file
        answers = result.attempted if result and not result.problem else None
        return merit(file.name, answers), each.order, file.deliveries[0], file.modified, file.id

    return max(together, key=rank)


def precedence(attempts: Sequence[Attempt], said: Mapping[int, CameLater]) -> list[frozenset[int]]:
    """For each attempt, the places of all those that are known to be earlier."""
    places = range(len(attempts))
    before = [
        {j for j in places if j != i and follows(attempts[i], attempts[j], said)} for i in places
    ]
    for through in places:
        for earlier in before:
            if through in earlier:
                earlier |= before[through]
    # Signs that go round in a circle order nothing.
    return [frozenset(j for j in before[i] if i not in before[j]) for i in places]
