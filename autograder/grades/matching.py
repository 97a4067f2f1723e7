"""Decides whose each file is. Where it cannot be sure, it leaves the file unmatched, and says why.

A file has up to three signs. Its *sender* is whom an LMS's label, or the folder round it, names.
Its own *name* and what is *typed* in it are the student's *claim*. The first rule that fits counts:

    the instructor has said, or it lay in submitted/<student>/    theirs
    one sender (`_vouched`)
        several students are typed                                the sender's; others in doubt
        the claim is for another                                  unmatched; both in doubt
          but only by a number, against an LMS's account          the sender's
        otherwise                                                 the sender's
    a label that names namesakes, or nobody (`_by_account`)
        all of the account's files claim one student              theirs, if the roster bears it out
    no label (`_by_itself`)
        the signs agree on one student                            theirs, unless by a number alone
    anything else                                                 unmatched

A name alone does not outweigh a number that is not on the roster (`_unless_a_strangers`).
Last, two accounts of one system cannot both be one student (`_without_contested`).
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple

from autograder.intake.directory import Directory, agreed, name_keys
from autograder.intake.labels import Origin, ReceivedFile
from autograder.intake.roster import is_usable_id
from mytorch.language import Text


class Confidence(IntEnum):
    CLAIMED = 0  # in the file, or in a name that the student chose
    NAMED = 1  # by a system's label, or by a folder
    CERTAIN = 2  # by an id that no two people share, or by the instructor


class Traits(NamedTuple):
    """What it takes to understand one system's labels. Each system in `lms/` states its own."""

    has_roster_ids: bool = False
    """Whether it knows a user by the roster's `lms_id`."""
    has_worksheet: bool = False
    """Whether a table beside its download gives addresses and times."""
    renumbers_users: bool = False
    """Whether its ids hold for one assignment only."""
    marks_late: bool = False
    """Whether it says in a file's name that it was late."""


class Owner(NamedTuple):
    students: tuple[str, ...] = ()
    maybe: tuple[str, ...] = ()
    """Who else it may belong to. Their grades are in doubt until the instructor says."""
    doubt: Text | None = None
    """Why it is unmatched or, if it has an owner, why it may have others."""
    confidence: Confidence = Confidence.CLAIMED
    may_be_anyones: bool = False
    """Whether it may belong to a student whom none of its signs names."""
    is_listed_group: bool = False
    """Whether the LMS itself says that these students handed it in together."""

    @property
    def is_unmatched(self) -> bool:
        return not self.students and bool(self.doubt)


_SEVERAL = Text("It could be any of: {students}", "다음 중 누구인지 알 수 없습니다: {students}")
_NOBODY = Text(
    "Neither its name nor its notebook names a student.",
    "파일 이름에도 노트북에도 이 반 학생의 정보가 없습니다.",
)
_CONTESTED = Text(
    "Two accounts both seem to be student {student}.",
    "서로 다른 두 계정이 같은 학생으로 보입니다: {student}",
)
_DISAGREE = Text(
    "The file's name points to {filed}, but the notebook says: {typed}",
    "파일 이름이 가리키는 학생({filed})과 노트북에 적힌 내용이 다릅니다: {typed}",
)
_MIXED = Text(
    "It came together with files that name other students: {students}",
    "함께 들어온 파일들이 서로 다른 학생을 가리킵니다: {students}",
)
_STRANGER = Text(
    "It was handed in as {name!r}, which is no name on the roster. Is it a group's?",
    "명단에 없는 이름으로 제출되었습니다: {name!r}. 조별 제출물이 아닌지 확인하세요.",
)
_GROUP = Text(
    "The notebook names several students: {students}. Is it a group's?",
    "노트북에 여러 학생이 적혀 있습니다: {students}. 조별 제출물이 아닌지 확인하세요.",
)
_ONLY_A_NUMBER = Text(
    "Only the number typed in the notebook says whose it is: {student}",
    "노트북에 적힌 학번 외에는 누구의 파일인지 확인할 근거가 없습니다: {student}",
)
_NAMESAKE = Text(
    "It has the name of {student}, but the number {number}, which is not on the roster. Is it a namesake's?",
    "이름은 {student} 학생과 같지만 명단에 없는 학번({number})이 적혀 있습니다. 동명이인이 아닌지 확인하세요.",
)
_UPLOADED = Text(
    "The login {login} handed it in under the name {user}.",
    "{login} 계정이 다른 이름({user})으로 제출했습니다.",
)
_LONG_NUMBER = re.compile(r"\d{6,}")


def _listed(students: Iterable[str]) -> str:
    return ", ".join(sorted(students))


def _unmatched(maybe: set[str], doubt: Text | None = None) -> Owner:
    usual = _SEVERAL.fill(students=_listed(maybe)) if maybe else _NOBODY
    return Owner((), tuple(sorted(maybe)), doubt or usual, may_be_anyones=not maybe)


def _only_a_number(claimed: set[str]) -> Owner:
    """One wrong digit would give the file to a classmate, so a number alone settles nothing."""
    return _unmatched(claimed, _ONLY_A_NUMBER.fill(student=_listed(claimed)))._replace(
        may_be_anyones=True
    )


def _folder(file: ReceivedFile) -> str:
    return next((part for part in file.parts[:-1] if not part.lower().endswith(".zip")), "")


def _sender(file: ReceivedFile) -> object:
    """A key that the files of one account, or of one folder, share."""
    if file.origin:
        return file.origin.account, file.origin.name
    return (file.deliveries[0], _folder(file)) if _folder(file) else file.id


class _Signs(NamedTuple):
    """Whom a file's sender, its own name and its content each point to."""

    file: ReceivedFile
    sender: set[str]
    name: set[str]
    typed: set[str]
    confidence: Confidence

    @property
    def claimed(self) -> set[str]:
        return agreed(self.name, self.typed)

    def disagreement(self, filed: set[str]) -> Text:
        typed = " ".join(self.file.typed).strip() or _listed(self.claimed)
        return _DISAGREE.fill(filed=_listed(filed), typed=typed)


class Matcher:
    def __init__(self, directory: Directory, systems: Mapping[str, Traits]) -> None:
        self.directory, self._systems = directory, systems

    def traits_of(self, origin: Origin) -> Traits:
        return self._systems.get(origin.system) or Traits()

    def owners(
        self, files: Sequence[ReceivedFile], decided: Mapping[int, tuple[str, ...]]
    ) -> dict[int, Owner]:
        """The owner of each file, by its id. `decided` has those whom the instructor has named."""
        owners: dict[int, Owner] = {}
        senders: dict[object, list[_Signs]] = defaultdict(list)
        read = self._signs if self.directory.roster else _signs_without_roster
        for file in files:
            if file.id in decided:
                owners[file.id] = Owner(decided[file.id], confidence=Confidence.CERTAIN)
            elif file.filed:
                known = self.directory.numbered(file.filed)
                student = known.pop() if len(known) == 1 else file.filed
                owners[file.id] = Owner((student,), confidence=Confidence.CERTAIN)
            else:
                senders[_sender(file)].append(read(file))
        for together in senders.values():
            owners |= self._decide(together)
        return _without_contested([f for f in files if not self._is_for_another(f, owners)], owners)

    def _is_for_another(self, file: ReceivedFile, owners: dict[int, Owner]) -> bool:
        """Whether a file's owner is not its sender, as when it was uploaded for a friend."""
        sender = self.by_label(file.origin)[0] if file.origin else set()
        return len(sender) == 1 and bool(set(owners[file.id].students) - sender)

    def is_own_account(self, file: ReceivedFile, student: str) -> bool:
        """Whether a label is this student's own, and not a group's or a partner's."""
        origin = file.origin
        if origin is None or file.filed:  # format 1 kept the id, and not the name beside it
            return origin is not None and file.filed == student
        if not self.directory.roster:
            return bool(origin.name) and (not file.typed.name or _same_name(file))
        return student in self.by_label(origin)[0]

    def by_label(self, origin: Origin) -> tuple[set[str], Confidence]:
        """The students whom a label may mean, and how surely."""
        directory = self.directory
        if known := next(filter(None, map(directory.numbered, origin.logins)), None):
            return known, Confidence.CERTAIN
        if (
            has_ids := self.traits_of(origin).has_roster_ids
        ) and origin.user in directory.by_lms_id:
            return {directory.by_lms_id[origin.user]}, Confidence.CERTAIN
        named = directory.named(origin.name) or directory.mentioned_in(origin.name)
        if has_ids:  # a namesake whom it knows under another id is someone else
            named = {student for student in named if not directory.roster[student].lms_id}
        return named, Confidence.NAMED

    def _signs(self, file: ReceivedFile) -> _Signs:
        directory, (number, name) = self.directory, file.typed
        numbered = directory.numbered(number) or directory.numbers_in(number)
        typed = numbered if len(numbered) > 1 else agreed(numbered, directory.named(name))
        if file.origin:
            sender, confidence = self.by_label(file.origin)
            own_name = "/".join((file.origin.file or "", *file.parts[1:]))
            return _Signs(file, sender, directory.numbers_in(own_name), typed, confidence)
        folders = filter(None, map(directory.mentioned_in, file.parts[:-1]))
        sender = directory.numbered(_folder(file)) or next(folders, set())
        return _Signs(file, sender, directory.mentioned_in(file.parts[-1]), typed, Confidence.NAMED)

    def _decide(self, together: list[_Signs]) -> dict[int, Owner]:
        """The owners of one sender's files."""
        first = together[0]
        if first.file.origin:  # one file may have come with more facts, as from a worksheet
            best = max(together, key=lambda each: each.confidence)
            together = [
                each._replace(sender=best.sender, confidence=best.confidence) for each in together
            ]
        elif not self.directory.roster and _is_shared_folder(together):
            together = [each._replace(sender=set()) for each in together]
        claims = {frozenset(each.claimed) for each in together if each.claimed}
        owners = {}
        for each in together:
            if len(each.sender) == 1:
                owner = self._vouched(each)
            elif each.file.origin:
                owner = self._by_account(each, together, claims)
            else:
                owner = self._by_itself(each)
            owners[each.file.id] = self._unless_a_strangers(each.file, owner)
        return owners

    def _unless_a_strangers(self, file: ReceivedFile, owner: Owner) -> Owner:
        """Unmatches a file that only a name ties to a student, if it bears a number that is nobody's here."""
        if (
            len(owner.students) != 1
            or owner.confidence is Confidence.CERTAIN
            or not self.directory.roster
        ):
            return owner
        (student,), own_parts = (
            owner.students,
            (*file.parts[1:], file.name) if file.origin else file.parts,
        )
        text = " ".join((file.typed.number, *own_parts))
        if self.directory.numbers_in(text) or not student.isdecimal():
            return owner
        foreign = [n for n in re.findall(r"\d+", text) if len(n) == len(student) >= 4]
        foreign = [n for n in foreign if n in file.typed.number or _LONG_NUMBER.fullmatch(n)]
        return (
            _unmatched({student}, _NAMESAKE.fill(student=student, number=foreign[0]))
            if foreign
            else owner
        )

    def _vouched(self, signs: _Signs) -> Owner:
        """The owner of a file with one sender."""
        (student,), origin, directory = signs.sender, signs.file.origin, self.directory
        if origin and origin.uploader:
            uploaded = _UPLOADED.fill(login=origin.uploader, user=origin.user)
            return _unmatched(signs.sender | directory.numbered(origin.uploader), uploaded)
        number, typed_name = signs.file.typed
        named = set[str]() if directory.named(typed_name) else directory.names_in(typed_name)
        if len(partners := directory.numbers_in(number)) <= 1:
            is_group = len({directory.roster[each].name for each in named}) > 1
            partners = named if is_group else set()
        if not partners and len(in_its_name := directory.numbers_in(signs.file.name)) > 1:
            partners = in_its_name
        if partners:
            others, group = (
                tuple(sorted(partners - {student})),
                _GROUP.fill(students=_listed(partners)),
            )
            return Owner((student,), others, group, signs.confidence)
        # With no roster, a login and a typed number may well be one student's.
        is_comparable = directory.roster or (
            student.isdecimal() and "".join(signs.claimed).isdecimal()
        )
        # An account outweighs a number alone, which one wrong digit makes a classmate's.
        is_only_a_number = origin and not directory.named(signs.file.typed.name)
        if (
            signs.claimed
            and student not in signs.claimed
            and is_comparable
            and not is_only_a_number
        ):
            return _unmatched(signs.sender | signs.claimed, signs.disagreement(signs.sender))
        is_by_id = signs.confidence is Confidence.CERTAIN and bool(directory.roster)
        name = origin.name if origin and is_by_id and not origin.logins else ""
        if name and student not in directory.named(name):
            return Owner((student,), (), _STRANGER.fill(name=name), signs.confidence, True)
        return Owner((student,), confidence=signs.confidence)

    def _by_account(
        self, signs: _Signs, together: list[_Signs], claims: set[frozenset[str]]
    ) -> Owner:
        """The owner of a file whose label names namesakes, or nobody."""
        claimed = set[str]().union(*claims)
        if signs.sender:
            found = signs.sender & claimed
            return Owner(tuple(found)) if len(found) == 1 else _unmatched(signs.sender)
        if len(claimed) != 1:
            mixed = _MIXED.fill(students=_listed(claimed)) if len(claims) > 1 else None
            return _unmatched(claimed, mixed)
        origin, directory = signs.file.origin, self.directory
        if not (origin and directory.roster):
            return Owner(tuple(claimed))
        confirmed = any(each.name or directory.named(each.file.typed.name) for each in together)
        if not (name := origin.name or "".join(origin.logins[-1:])):
            return Owner(tuple(claimed)) if confirmed else _only_a_number(claimed)
        stranger = _STRANGER.fill(name=name)
        owner = Owner(tuple(claimed), (), stranger) if confirmed else _unmatched(claimed, stranger)
        return owner._replace(may_be_anyones=True)

    def _by_itself(self, signs: _Signs) -> Owner:
        """The owner of a file that has no label, and no folder of one student's."""
        found = agreed(signs.sender, signs.claimed)
        if len(found) != 1:
            disagree = signs.name and signs.typed and not signs.name & signs.typed
            return _unmatched(found, signs.disagreement(signs.name) if disagree else None)
        directory = self.directory
        confirmed = signs.sender or signs.name or directory.named(signs.file.typed.name)
        return Owner(tuple(found)) if confirmed or not directory.roster else _only_a_number(found)


def _same_name(file: ReceivedFile) -> bool:
    label = file.origin.name if file.origin else ""
    return bool(name_keys(label) & name_keys(file.typed.name))


def _usable(*texts: str) -> set[str]:
    return set(filter(is_usable_id, texts))


def _signs_without_roster(file: ReceivedFile) -> _Signs:
    """A file's signs where there is no roster: a user name, folder or number becomes the student."""
    typed = _usable(file.typed.number)
    if file.origin:
        return _Signs(file, _usable(*file.origin.logins[-1:]), set(), typed, Confidence.CERTAIN)
    numbers = set(_LONG_NUMBER.findall(file.parts[-1]))
    return _Signs(file, _usable(_folder(file)), numbers, typed, Confidence.NAMED)


def _is_shared_folder(together: list[_Signs]) -> bool:
    """Whether a folder holds a file for each student, as "Homework 6" would."""
    file = together[0].file
    if _LONG_NUMBER.search(_folder(file)) and not any(each.name for each in together):
        return False
    different = {frozenset(each.typed or each.name) for each in together} - {frozenset()}
    is_number = _LONG_NUMBER.fullmatch(file.parts[-1].partition(".")[0])
    return len(different) > 1 or bool(is_number and not _LONG_NUMBER.search(_folder(file)))


def _without_contested(files: Sequence[ReceivedFile], owners: dict[int, Owner]) -> dict[int, Owner]:
    """Unmatches the files of two accounts that seem to be one student, unless one is surer."""
    accounts: dict[tuple[str, str], dict[str, Confidence]] = defaultdict(dict)
    labelled = [(file.id, file.origin) for file in files if file.origin]
    for number, origin in labelled:
        owner = owners[number]
        if len(owner.students) == 1:
            rivals = accounts[origin.system, owner.students[0]]
            rivals[origin.user] = max(owner.confidence, rivals.get(origin.user, owner.confidence))
    for number, origin in labelled:
        owner = owners[number]
        if len(owner.students) == 1 and owner.confidence is not Confidence.CERTAIN:
            rivals = accounts[origin.system, owner.students[0]]
            if any(
                user != origin.user and confidence >= owner.confidence
                for user, confidence in rivals.items()
            ):
                owner = Owner((), owner.students, _CONTESTED.fill(student=owner.students[0]))
        if not owner.students:  # nor does it put in doubt a student whose own account is known
            maybe = (
                student
                for student in owner.maybe
                if not any(
                    user != origin.user and confidence > owners[number].confidence
                    for user, confidence in accounts[origin.system, student].items()
                )
            )
            owners[number] = owner._replace(maybe=tuple(maybe))
    return owners
