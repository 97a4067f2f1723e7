"""Whose each of a lesson's files is: as the instructor has said or, failing that, as its signs say."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.matching import Matcher, Owner
from autograder.intake.directory import name_keys
from autograder.intake.labels import ReceivedFile
from autograder.record.store import Decision
from mytorch.language import Text

_SENT_FOR_A_GROUP = Text(
    "This account's last file was a group's: {students}. Is this one too?",
    "이 계정의 이전 파일은 조별 제출물이었습니다({students}). 이 파일도 그런지 확인하세요.",
)


def with_worksheet(file: ReceivedFile, facts: LessonFacts, of_class: ClassFacts) -> ReceivedFile:
    """Moodle's worksheet joins a participant's number to an e-mail address."""
    origin = file.origin
    if (
        not origin
        or origin.system != "moodle"
        or not (known := facts.participants.get(origin.user))
    ):
        return file
    if not name_keys(known["name"]) & name_keys(origin.name):
        return file  # a group's number can be some participant's too
    logins = tuple(filter(of_class.directory.numbered, known["logins"]))
    return replace(file, origin=origin._replace(logins=logins))


def still_standing(files: Sequence[ReceivedFile]) -> list[ReceivedFile]:
    """Without those that format 1 only listed, once they have really come."""
    came = {
        name for f in files if f.digest for name in (f.key, f.origin and f.origin.account, f.label)
    }
    return [file for file in files if file.digest or not {file.key, file.label} & came]


def decision_on(file: ReceivedFile, facts: LessonFacts, of_class: ClassFacts) -> Decision | None:
    """The narrowest one that covers it."""
    for scope in (facts, of_class):
        if file.key in scope.owners:
            return scope.owners[file.key]
        if file.origin and (decision := scope.owners.get(file.origin.account)):
            # A later file of that account, in which another student has signed, was not meant.
            signed = of_class.directory.numbered(file.typed.number)
            foreseen = file.typed.number in decision.about.get("typed", [file.typed.number])
            return decision if foreseen or signed <= set(decision.about["students"]) else None
    return None


def owners_of(
    files: Sequence[ReceivedFile], facts: LessonFacts, of_class: ClassFacts
) -> dict[int, Owner]:
    def decided(file: ReceivedFile) -> list[str] | None:
        decision = decision_on(file, facts, of_class)
        return decision.about["students"] if decision else None

    owners = Matcher(of_class.directory).owners(
        [f for f in files if f.digest or decided(f) is not None], decided
    )
    groups: dict[str, tuple[str, ...]] = {}
    for file in (file for file in files if file.origin and file.id in owners):
        account, owner = file.origin.account if file.origin else "", owners[file.id]
        if decided(file) is not None:
            groups[account] = owner.students
        elif len(group := groups.get(account, ())) > 1:
            others = tuple(each for each in group if each not in owner.students)
            owners[file.id] = owner._replace(
                maybe=others, doubt=_SENT_FOR_A_GROUP.fill(students=", ".join(group))
            )
    for file in files:
        owners.setdefault(file.id, Owner((), tuple(facts.suspects.get(file.id, ())), file.problem))
    return owners
