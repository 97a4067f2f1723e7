"""Gathers all that may be one student's attempts: their own files, strays, and hand-ins that we lack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from autograder.base.times import spelt
from autograder.grades.attempts import Attempt, are_of_one_download, follows, fullest, is_newer
from autograder.grades.doubts import Doubt, doubt
from autograder.intake.labels import Delivery, ReceivedFile

if TYPE_CHECKING:
    from autograder.grades.lesson_state import LessonState

_MOST_STRAYS = 4


class Entry(NamedTuple):
    """Something that may be one of a student's attempts."""

    attempt: Attempt
    unsure: Sequence[Doubt] = ()
    """Why it may not count at all."""
    is_own: bool = False
    is_picked: bool = False
    beside: Sequence[Attempt] = ()
    """The other files that came with it."""
    older_than: Attempt | None = None
    """The fuller file that it lay beside. Only if that one is late could this be worth more."""


def _ruling_on(state: LessonState, draft: Attempt) -> bool | None:
    rulings = state.facts.drafts
    return next((rulings[copy.id] for copy in draft.copies if copy.id in rulings), None)


def _reasons_against(
    state: LessonState, attempt: Attempt, own: Sequence[Attempt]
) -> Iterator[Doubt]:
    """Why one of a student's own files may be no hand-in of that time."""
    if attempt.may_be_draft and _ruling_on(state, attempt) is None:
        yield doubt("draft", attempt.file)
    result = state.result_of(attempt.file)
    if result and not (result.problem or result.attempted):  # most likely the wrong file
        answered = (
            each for each in own if (theirs := state.result_of(each.file)) and theirs.attempted
        )
        if earlier := next((each for each in answered if not follows(each, attempt, {})), None):
            yield doubt(
                "picked_before",
                attempt.file,
                earlier.file,
                wording="empty",
                other=earlier.file.handle,
            )
    origin = attempt.origin
    if origin and state.matcher.traits_of(origin).has_worksheet and not attempt.given:
        for other in own:
            is_one_zip = other.file.key == attempt.file.key and are_of_one_download(attempt, other)
            if is_one_zip and other.time and attempt.time and other.time > attempt.time:
                yield doubt("picked_before", other.file, attempt.file, wording="two_times")


def _other_versions(
    state: LessonState, fuller: Attempt, beside: Sequence[Attempt]
) -> Iterator[Entry]:
    """The files beside an attempt that may have been handed in by themselves, before it or after it."""
    for each in beside:
        result = state.result_of(each.file)
        if (
            not result
            or result.problem
            or not result.attempted
            or each.file.digest == fuller.file.digest
        ):
            continue
        ask = partial(doubt, "version", each.file, fuller.file, other=fuller.file.handle)
        if each.given and each.given == fuller.given:
            continue
        if each.given:  # it has a time of its own, so it is a hand-in
            yield Entry(each, is_own=True)
        elif is_newer(each, fuller):
            yield Entry(each, [ask(wording="newer")])
        elif not each.origin:  # an LMS says what came together, and a folder does not
            yield Entry(each, [ask()], older_than=fuller)


def _own_entries(state: LessonState, student: str) -> Iterator[Entry]:
    """The fullest file of each occasion, and the one that the instructor has picked."""
    own, pick = state.candidates(student), state.facts.picks.get(student)
    came_with: dict[Attempt, list[Attempt]] = defaultdict(list)  # by the fullest of each occasion
    for together in state.occasions_of(student):
        came_with[fullest(together, state.results)] += together
    for each in own:
        result, unsure = state.result_of(each.file), list[Doubt]()
        if result and result.problem:
            unsure.append(doubt("unreadable", each.file, why=result.problem))
        if pick and each.holds(pick.file):
            yield Entry(each, unsure, is_own=True, is_picked=True)
        elif each in came_with and not (each.may_be_draft and _ruling_on(state, each) is False):
            unsure += _reasons_against(state, each, own)
            others = [other for other in dict.fromkeys(came_with[each]) if other not in came_with]
            yield Entry(each, unsure, is_own=True, beside=others)
            yield from _other_versions(state, each, others) if not pick else ()


def _fileless(state: LessonState, time: datetime | None = None) -> Attempt:
    """An attempt of which nothing is known, but perhaps its time."""
    nowhere = Delivery(0, "", "", state.now)
    return Attempt((ReceivedFile("", "", "", ("",)),), (nowhere,), given=time)


def entries_of(state: LessonState, student: str) -> list[Entry]:
    entries = list(_own_entries(state, student))
    for text in state.worksheets.unread(student):  # it could mean anything
        entries.append(Entry(_fileless(state), [doubt("status", subjects=[text], text=text)]))
    for text, time in state.worksheets.absent(student, state.candidates(student)):
        entries.append(Entry(_fileless(state, time), [doubt("absent", subjects=[text], time=text)]))
    known = {each.time for each in state.candidates(student)}
    awaited = [*state.facts.awaited.get(student, ()), state.facts.handed_in.get(student)]
    for time in (each for each in awaited if each and each not in known):
        text = spelt(time, state.zone)
        is_outdated = time == awaited[-1] and state.files_of(
            student
        )  # their first file got it, or another time
        if not is_outdated and (student, text) not in state.facts.disregarded:
            entries.append(
                Entry(_fileless(state, time), [doubt("absent", subjects=[text], time=text)])
            )
    for count, file in enumerate(islice(state.strays_of(student), _MOST_STRAYS + 1)):
        # Of too many to weigh, the last stands for all the rest.
        attempt = state.sighting(file) if count < _MOST_STRAYS else _fileless(state)
        entries.append(Entry(attempt, [doubt("unmatched", file)]))
    return entries
