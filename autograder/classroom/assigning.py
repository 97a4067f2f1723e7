"""Finds the file that an instructor means, and records whose it is."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.classroom import database
from autograder.classroom.folder import Classroom
from autograder.classroom.ownership import decision_on
from autograder.classroom.record import WHOLE_CLASS
from autograder.classroom.review import situation_of
from autograder.classroom.situation import Situation
from autograder.intake.discovery import shown
from autograder.intake.labels import Received
from mytorch.language import Text

_MOST_LISTED = 8
_PASSING = ("moodle", "canvas, anonymous")  # these number their users afresh for each assignment


class Found(NamedTuple):
    situation: Situation
    file: Received

    @property
    def is_open(self) -> bool:
        """Whether it is unmatched, or was until the instructor said."""
        situation, file = self
        return not situation.owners[file.id].students or bool(
            decision_on(file, situation.facts, situation.of_class)
        )

    @property
    def sender(self) -> object:
        return self.file.origin.account if self.file.origin else self.file.id


def files_named(classroom: Classroom, wanted: str) -> list[Found]:
    """By a handle such as file-12, or by any part of a name. Files in doubt come before the others."""
    found, is_handle = [], re.fullmatch(r"file-\d+", wanted)
    for assignment in classroom.assignments():
        situation = situation_of(classroom, assignment)
        for file in situation.files.values():
            if file.handle == wanted if is_handle else shown(wanted) in file.label:
                found.append(Found(situation, file))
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


def _subject(found: Found, students: Sequence[str]) -> tuple[str, str, list[str]]:
    """How far a decision reaches: its lesson, a file or an account, and the numbers typed in those."""
    situation, file = found
    before = decision_on(file, situation.facts, situation.of_class)
    account = file.origin and file.origin.account
    typed = sorted(
        {
            f.typed.number
            for f in situation.files.values()
            if f.origin and f.origin.account == account
        }
    )
    is_mixed = len(set(filter(None, typed))) > 1
    if before and (before.about["subject"] == file.key or (len(students) == 1 and not is_mixed)):
        return before.lesson, before.about["subject"], typed
    if not (file.origin and account and students) or is_mixed:
        return situation.lesson, file.key, typed
    is_lasting = (
        file.origin.system not in _PASSING
        and len(students) == 1
        and not situation.owners[file.id].students
    )
    return WHOLE_CLASS if is_lasting else situation.lesson, account, typed


def _with_copies(found: Found) -> list[Found]:
    situation, file = found
    owners = situation.owners[file.id].students
    copies = (
        c for s in owners[:1] for a in situation.candidates(s) if file in a.copies for c in a.copies
    )
    return [found, *(Found(situation, copy) for copy in copies if copy != file)]


def assign(
    classroom: Classroom, files: Sequence[Found], students: Sequence[str] | None, reason: str = ""
) -> None:
    """To nobody if there are no students. None takes back what was said."""
    decided = set()
    with database.transaction(classroom.record.db):
        for found in (copy for each in files for copy in _with_copies(each)):
            situation, file = found
            before = decision_on(file, situation.facts, situation.of_class)
            if students is None:
                if not before:
                    continue
                lesson, subject, typed = before.lesson, before.about["subject"], list[str]()
            elif before and before.about["students"] == sorted(students):
                continue
            else:
                lesson, subject, typed = _subject(found, students)
            if (lesson, subject) in decided:
                continue
            decided.add((lesson, subject))
            about = {"subject": subject, "students": students and sorted(students), "typed": typed}
            about |= {
                "file": file.id,
                "before": situation.owners[file.id].students,
                "reason": reason,
            }
            if lesson:
                classroom.record.decide(lesson, "owner", "", "", **about)
            else:
                classroom.decide("owner", "", "", **about)
