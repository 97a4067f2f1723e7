"""Whose a group's file is, where an LMS has listed the group's members."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from autograder.base.times import recorded_time
from autograder.grades.facts import LessonFacts
from autograder.grades.matching import Confidence, Matcher, Owner
from autograder.intake.directory import Directory
from autograder.intake.labels import ReceivedFile
from autograder.record.from_lms import Participant
from mytorch.language import Text

_OTHERS = Text(
    "It is a group's, and may also be the work of: {students}",
    "조별 제출물입니다. 다음 학생도 조원일 수 있습니다: {students}",
)


def group_key(name: str) -> str:
    """A group's name without what an LMS leaves out of a file's."""
    return re.sub(r"""[\s_&<>"`|':\\/]""", "", name)


def by_address(participant: Participant, directory: Directory) -> set[str]:
    """The students who have a participant's address, number or user name."""
    return next(filter(None, map(directory.numbered, participant.logins)), set())


def owners_of_groups(
    files: Sequence[ReceivedFile], facts: LessonFacts, matcher: Matcher
) -> dict[int, Owner]:
    """By id, the owners of the files that bear a listed group's name."""
    listed: dict[str, list[Participant]] = defaultdict(list)
    groups, moves = (
        dict[str, str](),
        dict[str, str](),
    )  # by participant: their group, and when they were last seen to change it
    for each in facts.every(Participant):
        if groups.setdefault(each.number, each.group) != each.group:
            groups[each.number], moves[each.number] = each.group, each.made
        if each.group:
            listed[group_key(each.group)].append(each)
    sent: dict[str, list[ReceivedFile]] = defaultdict(list)
    for file in files if listed else ():
        if file.origin and matcher.traits_of(file.origin).has_worksheet:
            sent[group_key(file.origin.name)].append(file)
    directory, owners = matcher.directory, {}
    placed = set[str]().union(*(by_address(p, directory) for p in facts.participants.values()))
    handed_in = {each.number for each in facts.entries if each.time}
    for key in sent.keys() & listed.keys():
        # Two groups may have one name, and a student may have changed groups.
        is_one_group = len({file.origin.user for file in sent[key] if file.origin}) == 1
        for file in sent[key]:
            members, others, time = set[str](), set[str](), recorded_time(file.time, "UTC")
            for each in (each for each in listed[key] if each.number in handed_in):
                students = by_address(each, directory) or directory.named(each.name) - placed
                moved = moves.get(each.number)
                is_settled = not moved or bool(time and time > datetime.fromisoformat(moved))
                if not is_settled or facts.participants[each.number].group == each.group:
                    is_sure = is_one_group and len(students) == 1 and is_settled
                    (members if is_sure else others).update(students)
            if not (members or others):
                continue
            typed = directory.numbers_in(file.typed.number)
            maybe = sorted(others.union(typed, facts.with_partners(members)) - members)
            doubt = _OTHERS.fill(students=", ".join(maybe)) if maybe else None
            owners[file.id] = Owner(
                tuple(sorted(members)),
                tuple(maybe),
                doubt,
                Confidence.CERTAIN,
                is_listed_group=True,
            )
    return owners
