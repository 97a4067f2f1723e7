"""What an LMS's worksheets say of each student: drafts, extensions, and hand-ins that we lack."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import cached_property
from typing import TYPE_CHECKING

from autograder.base.times import end_of_minute, recorded_time
from autograder.grades.attempts import Attempt
from autograder.grades.groups import by_address
from autograder.grades.ownership import numbers_by_address
from autograder.intake.labels import ReceivedFile
from autograder.record.decisions import Disregard
from autograder.record.from_lms import WorksheetEntry

if TYPE_CHECKING:
    from autograder.grades.lesson_state import LessonState


class Worksheets:
    def __init__(self, state: LessonState) -> None:
        self._facts, self._zone, self._matcher = state.facts, state.zone or "UTC", state.matcher
        self._of_class = state.of_class
        self._entries: dict[str, list[WorksheetEntry]] = defaultdict(list)  # by student
        self._numbers: dict[str, list[str]] = {}  # the students who may be behind each
        self._times: dict[str, set[datetime | None]] = defaultdict(set)  # of each number's files
        if not (state.facts.entries or state.facts.participants):
            return
        directory, senders = state.of_class.directory, defaultdict[str, set[str]](set)
        for file in state.files.values():
            if file.origin and state.matcher.traits_of(file.origin).has_worksheet:
                times = recorded_time(file.time, self._zone), state.facts.handed_in.get(file.id)
                self._times[file.origin.user].update(times)
                owners = state.owners[file.id].students
                senders[file.origin.user].update(owners if len(owners) == 1 else ())
        placed = numbers_by_address(state.facts, directory)
        for number, each in state.facts.participants.items():
            named = directory.named(each.name) - placed.keys()
            by_file = set() if each.group else senders[number] & named if named else senders[number]
            self._numbers[number] = sorted(by_address(each, directory) or by_file or named)
        for entry in state.facts.entries:
            for student in self._numbers.get(entry.number, ()):
                self._entries[student].append(entry)

    def accounts(self, numbers: Iterable[str]) -> dict[str, str]:
        """By student, the one of these numbers that is surely theirs."""
        found = defaultdict(list)
        for number in numbers:
            if len(students := self._numbers.get(number, [])) == 1:
                found[students[0]].append(number)
        return {student: own[0] for student, own in found.items() if len(own) == 1}

    def entries_of(self, student: str) -> list[WorksheetEntry]:
        return self._entries.get(student, [])

    def _current(self, student: str) -> list[WorksheetEntry]:
        """A student's entries, less those from a zip that is older than another's."""
        entries = self._entries.get(student, [])
        newest = max((each.as_of for each in entries if each.as_of), default=None)
        return [each for each in entries if each.as_of in (None, newest)]

    def extensions(self, student: str) -> set[datetime | None]:
        """The extension that a student has in the LMS, or None. Worksheets of no known order may give several.

        The instructor's own word on it replaces what worksheets said until then.
        """
        found, since = set(), self._facts.extended_at.get(student, 0)
        for each in self._current(student):
            if each.id > since and self._numbers[each.number] == [student]:
                found.add(self._deadline(each.extension or each.due))
                # If nobody has the class's deadline, the LMS's is another, and this may be no override.
                if not each.extension and not self._has_the_classes_deadline:
                    found.add(None)
        return found or {None}

    def _deadline(self, text: str | None) -> datetime | None:
        time = recorded_time(text, self._zone)
        return time and end_of_minute(time)

    @cached_property
    def _has_the_classes_deadline(self) -> bool:
        due = self._facts.due and end_of_minute(self._facts.due)
        return due in map(self._deadline, {each.due for each in self._facts.entries})

    def deadlines_since(self, decision: int) -> list[datetime]:
        """The deadlines that the LMS has been seen to give since some decision, and had not before."""
        before = {(e.number, e.extension or e.due) for e in self._facts.entries if e.id < decision}
        current = {
            (e.number, e.extension or e.due) for s in self._entries for e in self._current(s)
        }
        return list(filter(None, (self._deadline(text) for _, text in current - before)))

    def says_late(self, time: datetime | None, owners: Sequence[str]) -> bool | None:
        """Whether a status calls the hand-in of that time late, or early. None if it says neither."""
        entries = (each for student in owners for each in self._current(student))
        said = {e.is_late for e in entries if time and recorded_time(e.time, self._zone) == time}
        return said.pop() if len(said) == 1 else None

    def later_times(self, attempt: Attempt, owners: Sequence[str]) -> list[datetime]:
        """The times of hand-ins after an attempt's own, which its zip was made late enough to hold."""
        if not (attempt.time and attempt.dates and attempt.origin):
            return []
        entries = (
            e for s in owners for e in self._entries.get(s, ()) if e.number == attempt.origin.user
        )
        times = filter(None, (recorded_time(each.time, self._zone) for each in entries))
        return [each for each in times if each > attempt.time and attempt.could_be_from(each)]

    def has_time_after(self, student: str, due: datetime | None) -> bool:
        times = (recorded_time(each.time, self._zone) for each in self._current(student))
        return any(time and due and time > due for time in times)

    def unread(self, student: str) -> list[str]:
        """The parts of a student's status that we could not read, and that may matter."""
        parts = dict.fromkeys(p for each in self._current(student) for p in each.unread)
        open_parts = (each for each in parts if (student, each) not in self._facts.disregarded)
        return [each for each in open_parts if ("", each) not in self._of_class.standing(Disregard)]

    def absent(self, student: str, own: Sequence[Attempt]) -> Iterator[tuple[str, datetime]]:
        """The times of a student's hand-ins of which we have no file, as written and as read."""
        submitted = {(e.number, e.time) for e in self._entries.get(student, ()) if not e.is_draft}
        for number, text in sorted(submitted, key=str):
            time = recorded_time(text, self._zone)
            if not (text and time) or (student, text) in self._facts.disregarded:
                continue
            # A group's file is under the group's number, and has no time.
            is_groups = any(a.origin and a.origin.user != number and not a.recorded for a in own)
            times = self._times[number] | {each.time for each in own}
            if time not in times and not is_groups:
                yield text, time

    def may_be_draft(
        self, file: ReceivedFile, time: datetime | None, owners: Sequence[str]
    ) -> bool:
        """Whether a worksheet calls the hand-in of that time a draft, or a later one says that there is none."""
        if not (
            self._entries and file.origin and self._matcher.traits_of(file.origin).has_worksheet
        ):
            return False
        entries = [each for student in owners for each in self._entries.get(student, ())]
        then = [each for each in entries if time and recorded_time(each.time, self._zone) == time]
        if not then:
            return not file.time and any(each.is_draft for each in entries)
        if not (dates := [each.as_of for each in then if each.as_of]):
            return all(each.is_draft for each in then)
        latest = (each for student in owners for each in self._current(student) if each.as_of)
        is_removed = any(
            not (each.time or each.unread) and each.as_of != max(dates) for each in latest
        )
        return is_removed or all(each.is_draft for each in then if each.as_of in (None, max(dates)))
