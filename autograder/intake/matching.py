"""Decides whose each file is. Where it cannot be sure, it leaves the file unmatched."""

from __future__ import annotations

import ast
import contextlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.base.files import digest
from autograder.intake.discovery import Offer
from autograder.intake.labels import Origin, origin_of
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.roster import Student, is_usable_id, squeezed
from mytorch.language import Text


@dataclass
class Handin:
    """All that one student handed in. With no offers, it is what the class already holds."""

    offers: list[Offer] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    assigned: dict[str, str] = field(default_factory=dict)
    """The key of each offer, by its label, that the instructor assigned by hand."""


@dataclass
class Unmatched:
    label: str
    key: str
    """What `assign` remembers the instructor's decision under."""
    reason: str
    students: list[str]
    """Whose it may be."""


class _Claim(NamedTuple):
    """The files of one account in an LMS, or one loose file, and whose they may be."""

    key: str
    offers: list[Offer]
    students: set[str]
    note: str | None
    origin: Origin | None
    certain: bool


_SEVERAL = Text("It could be any of: {students}", "다음 중 누구인지 알 수 없습니다: {students}")
_NOBODY = Text(
    "Neither its name nor its notebook names a student.",
    "파일 이름에도 노트북에도 이 반 학생의 정보가 없습니다.",
)
_CONTESTED = Text(
    "Two accounts both seem to be student {student}.",
    "서로 다른 두 계정이 같은 학생으로 보입니다: {student}",
)


def typed_identity(offer: Offer) -> tuple[str, str]:
    """The number and the name that the student typed into the notebook, without running it."""
    found = {"student_number": "", "student_name": ""}
    with contextlib.suppress(Unreadable):
        for cell in read_document(read_bytes(offer.path)).cells:
            for name, value in re.findall(
                r"(?m)^(student_number|student_name) *= *(.{1,100})", cell.source
            ):
                try:
                    found[name] = str(ast.literal_eval(value)).strip() or found[name]
                except (ValueError, SyntaxError, TypeError):  # no quotes, or a leading zero
                    found[name] = value.strip("\"'“”‘’ ")
    return found["student_number"], found["student_name"]


def _number_key(text: str) -> str:
    return squeezed(text).lstrip("0")  # spreadsheets drop leading zeros


def _name_keys(name: str) -> set[str]:
    """Either order of family and given name."""
    words = name.replace(",", " ").split()
    return {squeezed("".join(words[at:] + words[:at])) for at in range(len(words))} - {""}


class Matcher:
    def __init__(self, roster: Mapping[str, Student], assigned: Mapping[str, str]) -> None:
        self._roster, self._assigned = roster, assigned
        self._by_number: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_canvas_id = {s.canvas_id: s.id for s in roster.values() if s.canvas_id}
        for student in roster.values():
            for alias in filter(
                None, map(_number_key, (student.id, student.login, student.email.partition("@")[0]))
            ):
                self._by_number[alias].add(student.id)
            for key in _name_keys(student.name):
                self._by_name[key].add(student.id)

    def _numbered(self, text: str) -> set[str]:
        return {text} if text in self._roster else set(self._by_number.get(_number_key(text), ()))

    def _mentioned_in(self, text: str) -> set[str]:
        """The students whose number, or failing that whose name, stands in a file's name."""
        words = re.findall(r"[^\W_]+", text)
        runs = ["".join(words[at : at + n]) for at in range(len(words)) for n in range(1, 5)]
        # Short numbers are lessons and copies, as in "06-indexing (1)".
        numbers = [
            word
            for word in (*words, *re.findall(r"\d+", text), *re.split("[_ /]", text))
            if len(word) >= 4
        ]
        names = [*runs, *re.findall(r"[^\W\d_]+", text)]
        by_number = set().union(*map(self._numbered, numbers))
        return by_number or set().union(
            *(self._by_name.get(squeezed(name), set()) for name in names)
        )

    def _by_file_name(self, offer: Offer, origin: Origin | None) -> set[str]:
        if origin is None:
            folder = next(
                (part for part in offer.parts[:-1] if not part.lower().endswith(".zip")), ""
            )
            if not self._roster:
                return {folder} if is_usable_id(folder) else set()
            return self._numbered(folder) or next(
                filter(None, map(self._mentioned_in, offer.parts)), set()
            )
        if origin.system == "blackboard":
            words = origin.name.split("_")  # a user name may itself hold underscores
            known = next(
                filter(None, (self._numbered("_".join(words[at:])) for at in range(len(words)))),
                set(),
            )
            return known if self._roster or not is_usable_id(origin.user) else {origin.user}
        if origin.system == "canvas" and origin.user in self._by_canvas_id:
            return {self._by_canvas_id[origin.user]}
        named = self._by_name.get(squeezed(origin.name)) or self._mentioned_in(origin.name)
        if origin.system == "canvas" and not named:  # a student's own name for a file can look so
            return self._numbered(origin.user) if len(origin.user) > 5 else set()
        # A namesake whom Canvas knows under another id is someone else.
        return {s for s in named if origin.system != "canvas" or not self._roster[s].canvas_id}

    def _by_typing(self, number: str, name: str) -> set[str]:
        if not self._roster:
            return {number} if is_usable_id(number) else set()
        numbered, named = self._numbered(number), self._by_name.get(squeezed(name), set())
        return numbered & named or numbered | named

    def _decide(self, offers: list[Offer], origin: Origin | None) -> tuple[set[str], str | None]:
        """Who it may be, and a note if the file's name and the notebook disagree."""
        filed = self._by_file_name(offers[0], origin)
        number, name = next(
            (typed for typed in map(typed_identity, offers[:20]) if any(typed)), ("", "")
        )
        typed = self._by_typing(number, name)
        if not filed or not typed or filed & typed:
            return filed & typed or filed or typed, None
        note = Text(
            "The file's name points to {filed}, but the notebook says: {typed}",
            "파일 이름이 가리키는 학생({filed})과 노트북에 적힌 내용이 다릅니다: {typed}",
        )(filed=", ".join(sorted(filed)), typed=f"{number} {name}".strip())
        # A folder or a system's label says who handed it in. A file's own name proves nothing.
        vouched = (
            origin is not None
            or self._mentioned_in("/".join(offers[0].parts[:-1]))
            or not self._roster
            or self._numbered(offers[0].parts[0])
        )
        return filed if vouched else filed | typed, note

    def _claim(self, key: str, offers: list[Offer]) -> _Claim:
        origin = origin_of(offers[0].parts)
        students, note = self._decide(offers, origin)
        if origin is None and (self._assigned or len(students) != 1):
            # Next time the same name may be someone else's file, so the content is in the key.
            with contextlib.suppress(Unreadable):
                key = digest("/".join(offers[0].parts).encode(), read_bytes(offers[0].path))
        if key in self._assigned:
            return _Claim(key, offers, {self._assigned[key]}, None, origin, certain=True)
        certain = (
            origin is not None and origin.system == "canvas" and origin.user in self._by_canvas_id
        )
        return _Claim(key, offers, students, note, origin, certain)

    def match(self, offers: Iterable[Offer]) -> tuple[dict[str, Handin], list[Unmatched]]:
        groups: dict[str, list[Offer]] = defaultdict(list)
        for offer in offers:
            origin = origin_of(offer.parts)
            if origin is None or origin.file is not None:
                groups[f"{origin.system}:{origin.user}" if origin else offer.label].append(offer)
        claims = [self._claim(*item) for item in groups.items()]
        accounts = Counter((c.origin.system, *c.students) for c in claims if c.origin)
        handins: dict[str, Handin] = defaultdict(Handin)
        unmatched: list[Unmatched] = []
        for claim in claims:
            names = ", ".join(sorted(claim.students))
            if len(claim.students) != 1:
                reason = claim.note or (_SEVERAL(students=names) if names else _NOBODY())
            elif claim.origin and not claim.certain and accounts[claim.origin.system, names] > 1:
                reason = _CONTESTED(student=names)
            else:
                handin = handins[names]
                handin.offers += claim.offers
                if claim.key in self._assigned:
                    handin.assigned |= {offer.label: claim.key for offer in claim.offers}
                handin.notes += (
                    [claim.note] if claim.note and claim.note not in handin.notes else []
                )
                continue
            unmatched += [
                Unmatched(offer.label, claim.key, reason, sorted(claim.students))
                for offer in claim.offers
            ]
        return dict(handins), unmatched
