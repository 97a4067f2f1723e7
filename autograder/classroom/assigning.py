"""Finds the file that an instructor means, and records whose it is."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.classroom.review import state_of_lesson
from autograder.grades.lesson_state import LessonState
from autograder.grades.matching import Matcher
from autograder.grades.ownership import decision_on
from autograder.intake.discovery import shown
from autograder.intake.labels import ReceivedFile
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_MOST_LISTED = 8
_PASSING = ("moodle", "canvas, anonymous")  # these number their users afresh for each assignment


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
    """By a handle such as file-12, or by any part of a name. Files in doubt come before the others."""
    found, is_handle = [], re.fullmatch(r"file-\d+", wanted)
    for assignment in classroom.assignments():
        state = state_of_lesson(classroom, assignment)
        for file in state.files.values():
            if file.handle == wanted if is_handle else shown(wanted) in file.label:
                found.append(Found(state, file))
    if not found:
        message = Text(
            "No file has {file!r} in its name.", "이름에 {file!r} 문자열이 든 파일이 없습니다."
        )
        raise CourseError(message(file=wanted))
    return found


def only_one(found: Sequence[Found], wanted: str) -> Found:
    if len(found) > 1:
        message = Text(
            "{n} files have {file!r} in their name. Name one as it stands on the left:",
            "이름에 {file!r} 문자열이 든 파일이 {n}개입니다. 왼쪽에 적힌 이름으로 하나를 지정하세요:",
        )
        lines = [f"  {file.handle}  {file.label}" for _, file in found[:_MOST_LISTED]]
        raise CourseError("\n".join([message(n=len(found), file=wanted), *lines]))
    return found[0]


def meant_by(classroom: Classroom, wanted: str, several: bool) -> list[Found]:
    """One file or one account's. With `several`, any number that are in doubt, or a whole download."""
    found = files_named(classroom, wanted)
    if several and all(
        re.search(rf"(^|[\\/]){re.escape(shown(wanted))}[\\/]", f.file.label) for f in found
    ):
        return found
    found = [each for each in found if each.is_open] or found
    is_open = all(each.is_open for each in found)
    if is_open and (several or len({each.sender for each in found}) == 1):
        return found
    return [only_one(found, wanted)]


def _subjects(found: Found, students: Sequence[str] | None) -> Iterator[tuple[str, str]]:
    """A decision is about the file. It reaches its account's other files only if it says who that is."""
    state, file = found
    scopes = ((state.lesson, state.facts), (WHOLE_CLASS, state.of_class))
    account = file.origin.account if file.origin else ""
    if students is not None or file.key in state.facts.owners:
        yield state.lesson, file.key
    if students is None and file.key in state.of_class.owners:
        yield WHOLE_CLASS, file.key
    for lesson, facts in scopes:
        if earlier := facts.owners.get(account):
            is_its_cause = earlier.about.get("file", file.id) == file.id
            if is_its_cause and (students is None or len(students) == 1):
                yield lesson, account
            return
    is_unknown = not state.owners[file.id].students and not decision_on(
        file, state.facts, state.of_class
    )
    if file.origin and students and len(students) == 1 and is_unknown:
        is_someones = len(Matcher(state.of_class.directory).by_label(file.origin)[0]) == 1
        if len(_typed_numbers(found) - {""}) <= 1 and not is_someones:
            yield state.lesson if file.origin.system in _PASSING else WHOLE_CLASS, account


def _typed_numbers(found: Found) -> set[str]:
    """In the files of its account."""
    files = (Found(found.state, file) for file in found.state.files.values())
    return {each.file.typed.number for each in files if each.sender == found.sender}


def _with_copies(found: Found) -> list[Found]:
    state, file = found
    owners = state.owners[file.id].students
    copies = (
        c for s in owners[:1] for a in state.candidates(s) if file in a.copies for c in a.copies
    )
    return [found, *(Found(state, copy) for copy in copies if copy != file)]


def assign(
    classroom: Classroom, files: Sequence[Found], students: Sequence[str] | None, reason: str = ""
) -> None:
    """To nobody if there are no students. None takes back what was said."""
    decided, owners = set(), students and sorted(students)
    with database.transaction(classroom.record.db):
        for found in (copy for each in files for copy in _with_copies(each)):
            state, file = found
            for lesson, subject in _subjects(found, students):
                before = (state.facts if lesson else state.of_class).owners.get(subject)
                if (lesson, subject) in decided or (before and before.about["students"] == owners):
                    continue
                decided.add((lesson, subject))
                about = {"subject": subject, "students": owners, "file": file.id, "reason": reason}
                about |= {
                    "typed": sorted(_typed_numbers(found)),
                    "before": state.owners[file.id].students,
                }
                if lesson:
                    classroom.record.decide(lesson, "owner", "", "", **about)
                else:
                    classroom.decide("owner", "", "", **about)
