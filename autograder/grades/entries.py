"""Gathers all that may be one student's attempts: their own files, strays, and hand-ins that we lack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from autograder.grades.attempts import Attempt, are_of_one_download, fullest, occasions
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


def _ruling_on(state: LessonState, draft: Attempt) -> bool | None:
    rulings = state.facts.drafts
    return next((rulings[copy.id] for copy in draft.copies if copy.id in rulings), None)


def _reasons_against(
    state: LessonState, attempt: Attempt, own: Sequence[Attempt]
) -> Iterator[Doubt]:
    """Why one of a student's own files may be no hand-in of that time."""
    if attempt.may_be_draft and _ruling_on(state, attempt) is None:
        yield doubt("draft", attempt.file)
    origin = attempt.origin
    if origin and state.matcher.traits_of(origin).has_worksheet and not attempt.given:
        for other in own:
            is_one_zip = other.file.key == attempt.file.key and are_of_one_download(attempt, other)
            if is_one_zip and other.time and attempt.time and other.time > attempt.time:
                yield doubt("picked_before", other.file, attempt.file, wording="two_times")


def _own_entries(state: LessonState, student: str) -> Iterator[Entry]:
    """The fullest file of each occasion, and the one that the instructor has picked."""
    own, pick = state.candidates(student), state.facts.picks.get(student)
    came_with: dict[Attempt, list[Attempt]] = defaultdict(list)  # by the fullest of each occasion
    for together in occasions(own, state.lesson):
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
    for count, file in enumerate(islice(state.strays_of(student), _MOST_STRAYS + 1)):
        # Of too many to weigh, the last stands for all the rest.
        attempt = state.sighting(file) if count < _MOST_STRAYS else _fileless(state)
        entries.append(Entry(attempt, [doubt("unmatched", file)]))
    return entries
