"""Finds the file that an instructor means, and records whose it is."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.ownership import decision_on
from autograder.intake.discovery import shown
from autograder.intake.labels import ReceivedFile
from autograder.record.decisions import DraftRuling, Ownership
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_MOST_LISTED = 8


class Found(NamedTuple):
    state: LessonState
    file: ReceivedFile

    @property
    def is_open(self) -> bool:
        """Whether it is unmatched, or was until the instructor said."""
        state, file = self
        return not state.owners[file.id].students or bool(
            decision_on(file, state.facts, state.of_class)
        )

    @property
    def sender(self) -> object:
        return self.file.origin.account if self.file.origin else self.file.id


def files_named(classroom: Classroom, wanted: str) -> list[Found]:
    """Finds files by a handle such as file-12, or by any part of a name."""
    found, is_handle = [], re.fullmatch(r"file-\d+", wanted)
    for assignment in classroom.assignments():
        state = classroom.state_of(assignment)
        for file in state.files.values():
            places = (state.deliveries[each].place for each in file.deliveries)
            is_named = shown(wanted) in file.label or shown(Path(wanted).resolve()) in places
            if file.handle == wanted if is_handle else is_named:
                found.append(Found(state, file))
    if not found:
        message = Text(
            "No file has {file!r} in its name.", "이름에 {file!r} 문자열이 든 파일이 없습니다."
        )
        raise CourseError(message(file=wanted))
    return found


def only_one(found: Sequence[Found], wanted: str) -> Found:
    # The same file in several downloads is one, of which the last is meant.
    found = list(
        {(each.state.lesson, each.file.key, each.file.time): each for each in found}.values()
    )
    if len(found) > 1:
        message = Text(
            "{n} files have {file!r} in their name. Name one as it stands on the left:",
            "이름에 {file!r} 문자열이 든 파일이 {n}개입니다. 왼쪽에 적힌 이름으로 하나를 지정하세요:",
        )
        lines = [f"  {file.handle}  {file.label}" for _, file in found[:_MOST_LISTED]]
        raise CourseError("\n".join([message(n=len(found), file=wanted), *lines]))
    return found[0]


def is_whole_place(found: Sequence[Found], wanted: str) -> bool:
    """Whether a name is that of a zip or a folder that all these files are in."""
    inside, place = (
        rf"(^|[\\/]){re.escape(shown(wanted).rstrip('/'))}[\\/]",
        shown(Path(wanted).resolve()),
    )
    return all(
        re.search(inside, file.label)
        or any(state.deliveries[d].place == place for d in file.deliveries)
        for state, file in found
    )


def meant_by(classroom: Classroom, wanted: str, several: bool) -> list[Found]:
    """The files that a name means: one, or one account's. With `several`, any open ones, or a folder."""
    found = files_named(classroom, wanted)
    if several and is_whole_place(found, wanted):
        return found
    found = [each for each in found if each.is_open] or found
    is_open = all(each.is_open for each in found)
    if is_open and (several or len({each.sender for each in found}) == 1):
        return found
    return [only_one(found, wanted)]


def _subjects(found: Found, students: Sequence[str] | None) -> Iterator[tuple[str, str]]:
    """What an assignment decides, as pairs of a lesson or the whole class, and a file or an account.

    It always decides the file. It also decides the file's account if it takes back or corrects what
    this same file had decided of it, or if it names one student for an account that nobody knew.
    """
    state, file = found
    if students is not None or file.key in state.facts.owners:
        yield state.lesson, file.key
    if students is None and file.key in state.of_class.owners:
        yield WHOLE_CLASS, file.key
    if not (origin := file.origin) or (students is not None and len(students) != 1):
        return
    for lesson, facts in ((state.lesson, state.facts), (WHOLE_CLASS, state.of_class)):
        if earlier := facts.owners.get(origin.account):
            if earlier.file in (None, file.id):
                yield lesson, origin.account
            return
    is_known = state.owners[file.id].students or decision_on(file, state.facts, state.of_class)
    is_someones = len(state.matcher.by_label(origin)[0]) == 1
    if students and not (is_known or is_someones) and len(_typed_numbers(found) - {""}) <= 1:
        is_for_now = state.matcher.traits_of(origin).renumbers_users
        yield state.lesson if is_for_now else WHOLE_CLASS, origin.account


def _typed_numbers(found: Found) -> set[str]:
    """The student numbers that are typed in the files of this one's account."""
    files = (Found(found.state, file) for file in found.state.files.values())
    return {each.file.typed.number for each in files if each.sender == found.sender}


def _with_copies(found: Found) -> list[Found]:
    state, file = found
    owners = state.owners[file.id].students
    copies = (
        c for s in owners[:1] for a in state.candidates(s) if file in a.copies for c in a.copies
    )
    return [found, *(Found(state, copy) for copy in copies if copy != file)]


def _as_draft(found: Found, students: Sequence[str] | None) -> DraftRuling | None:
    """What assigning a draft to its own author, or to nobody, means. It does not cover a later hand-in."""
    state, file = found
    owners = state.owners[file.id].students
    if not state.sighting(file).may_be_draft:
        return None
    if students is None:
        return DraftRuling(file.id, None) if file.id in state.facts.drafts else None
    return (
        DraftRuling(file.id, bool(students))
        if not students or set(students) == set(owners)
        else None
    )


def assign(
    classroom: Classroom, files: Sequence[Found], students: Sequence[str] | None, reason: str = ""
) -> None:
    """Gives files to some students, or to nobody. None takes back what was said."""
    decided, owners = set(), None if students is None else tuple(sorted(students))
    with database.transaction(classroom.record.db):
        for found in (copy for each in files for copy in _with_copies(each)):
            state, file = found
            if draft := _as_draft(found, students):
                classroom.decide(state.lesson, replace(draft, reason=reason))
                continue
            for lesson, subject in _subjects(found, students):
                earlier = (state.facts if lesson else state.of_class).owners.get(subject)
                if (lesson, subject) in decided or (earlier and earlier.students == owners):
                    continue
                decided.add((lesson, subject))
                typed, before = tuple(sorted(_typed_numbers(found))), state.owners[file.id].students
                said = Ownership(subject, owners, file.id, typed, before, reason=reason)
                classroom.record.add(lesson, [said])
    classroom.read_facts()


def assign_as_signed(classroom: Classroom, files: Sequence[Found], reason: str = "") -> list[Found]:
    """Gives each unmatched file that names one student to them, and returns those files."""
    signed = [(each, each.state.owners[each.file.id]) for each in files]
    signed = [
        (each, owner) for each, owner in signed if owner.is_unmatched and len(owner.maybe) == 1
    ]
    with database.transaction(classroom.record.db):
        for each, owner in signed:
            assign(classroom, [each], owner.maybe, reason)
    return [each for each, _ in signed]
