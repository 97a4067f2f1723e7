"""Whose each of a lesson's files is: as the instructor has said or, failing that, as its signs say."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from autograder.grades.facts import ClassFacts, LessonFacts
from autograder.grades.groups import by_address, owners_of_groups
from autograder.grades.matching import Confidence, Matcher, Owner
from autograder.intake.directory import Directory, is_named_in
from autograder.intake.labels import ReceivedFile
from autograder.intake.tables import squeezed
from autograder.record.decisions import Ownership, Suspects
from mytorch.language import Text

_ANOTHER_ACCOUNT = Text(
    "It has the name of {student}, whose address the worksheet has under another account. Is it a namesake's?",
    "이름은 {student} 학생과 같지만, 워크시트에서 그 학생의 이메일은 다른 계정에 있습니다. 동명이인인지 확인하세요.",
)
_SENT_FOR_A_GROUP = Text(
    "Another file of this student's was a group's: {students}. Is this one too?",
    "이 학생의 다른 파일은 조별 제출물이었습니다({students}). 이 파일도 그런지 확인하세요.",
)


def _with_worksheet(file: ReceivedFile, facts: LessonFacts, matcher: Matcher) -> ReceivedFile:
    """Adds to a file's label the e-mail address that a worksheet gives for its number."""
    origin = file.origin
    if not origin or not matcher.traits_of(origin).has_worksheet:
        return file
    known = facts.participants.get(origin.user)
    # The name too, since a group's number can be some participant's.
    if not known or not (known.name and is_named_in(known.name, origin.name)):
        return file
    logins = tuple(filter(matcher.directory.numbered, known.logins))
    return replace(file, origin=origin._replace(logins=logins))


def as_known(
    files: Sequence[ReceivedFile], facts: LessonFacts, matcher: Matcher
) -> list[ReceivedFile]:
    """The files with what worksheets say of them, less each placeholder whose real file has come."""
    real = [file for file in files if not file.is_placeholder]
    came = {name for f in real for name in (f.key, f.origin and f.origin.account, f.label)}
    kept = (f for f in files if not (f.is_placeholder and {f.key, f.label} & came))
    return [_with_worksheet(file, facts, matcher) for file in kept]


def decision_on(file: ReceivedFile, facts: LessonFacts, of_class: ClassFacts) -> Ownership | None:
    """The instructor's word on a file: on itself before its account, in the lesson before the class."""
    for scope in (facts, of_class):
        if file.key in scope.owners:
            return scope.owners[file.key]
        if file.origin and (decision := scope.owners.get(file.origin.account)):
            # A later file of that account, in which another student has signed, was not meant.
            signed = of_class.directory.numbered(file.typed.number)
            foreseen = decision.typed is None or file.typed.number in decision.typed
            return decision if foreseen or signed <= set(decision.students or ()) else None
    return None


def numbers_by_address(facts: LessonFacts, directory: Directory) -> dict[str, str]:
    """By student, the number under which a worksheet has their address or user name."""
    return {
        student: number
        for number, each in facts.participants.items()
        for student in by_address(each, directory)
    }


def _is_a_namesakes(
    file: ReceivedFile, student: str, placed: Mapping[str, str], facts: LessonFacts
) -> bool:
    """Whether a file comes from one participant, while a worksheet has that student as another."""
    sender = facts.participants.get(file.origin.user) if file.origin else None
    if not (file.origin and sender and sender.name and is_named_in(sender.name, file.origin.name)):
        return False
    return placed.get(student, sender.number) != sender.number


def _for_the_group(file: ReceivedFile, owner: Owner, facts: LessonFacts, is_said: bool) -> Owner:
    """A member's file is their group's. It need not be known which member sent it."""
    if is_said and len(owner.students) != 1:
        return owner
    students, maybe = facts.with_partners(owner.students), facts.with_partners(owner.maybe)
    if not students:
        # An LMS puts the group's name in place of the sender's.
        label = squeezed(file.origin.name if file.origin else "")
        named = [
            members for name, members in facts.members.items() if label and squeezed(name) == label
        ]
        suspects = {
            facts.groups.get(each) for each in (*maybe, *(m for each in named for m in each))
        }
        if len(suspects) == 1 and None not in suspects and (named or not owner.may_be_anyones):
            return Owner(maybe or tuple(named[0]), confidence=Confidence.NAMED)
    others = tuple(each for each in maybe if each not in students)
    doubt = owner.doubt if others or not students else None
    return owner._replace(students=students, maybe=others, doubt=doubt)


def owners_of(
    files: Sequence[ReceivedFile], facts: LessonFacts, of_class: ClassFacts, matcher: Matcher
) -> dict[int, Owner]:
    """The owner of each file, by its id."""
    said = {f.id: d.students or () for f in files if (d := decision_on(f, facts, of_class))}
    listed = owners_of_groups([f for f in files if f.id not in said], facts, matcher)
    files = [f for f in files if f.id not in listed]
    owners = matcher.owners([f for f in files if not f.is_placeholder or f.id in said], said)
    suspects = {number: each.students for number, each in facts.standing(Suspects).items()}
    groups = {student: group for group in said.values() if len(group) > 1 for student in group}
    placed = numbers_by_address(facts, matcher.directory)
    for file in files:
        owner = owners.setdefault(file.id, Owner((), suspects.get(file.id, ()), file.problem))
        is_by_name = len(owner.students) == 1 and owner.confidence is Confidence.NAMED
        if is_by_name and _is_a_namesakes(file, owner.students[0], placed, facts):
            owner = owners[file.id] = Owner(
                (), owner.students, _ANOTHER_ACCOUNT.fill(student=owner.students[0])
            )
        group = groups.get(owner.students[0], ()) if owner.students else ()
        if group and file.id not in said:
            others = tuple(each for each in group if each not in owner.students)
            doubt = _SENT_FOR_A_GROUP.fill(students=", ".join(group))
            owners[file.id] = owner._replace(maybe=others, doubt=doubt)
        if facts.groups:
            owners[file.id] = _for_the_group(file, owners[file.id], facts, file.id in said)
    return owners | listed
