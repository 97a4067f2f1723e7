"""Looks students up on a roster, by however a number or a name was written."""

import re
from collections import defaultdict
from collections.abc import Mapping

from autograder.intake.roster import Student
from autograder.intake.tables import squeezed


def _number_key(text: str) -> str:
    return squeezed(text).lstrip("0")  # spreadsheets drop leading zeros


def name_keys(name: str) -> set[str]:
    """The keys to look a name up by, with the family name first or last."""
    words = name.replace(",", " ").split()[:8]
    return {squeezed("".join(words[at:] + words[:at])) for at in range(len(words))} - {""}


def is_named_in(name: str, label: str) -> bool:
    """Whether a label is a name, or ends in it after a group's name and a hyphen. No name fits any."""
    endings = (label[found.start() :] for found in re.finditer(r"^|(?<=-)", label))
    return not name or any(name_keys(name) & name_keys(each) for each in endings)


class Directory:
    """A roster, indexed by numbers and names. Each look-up returns the ids of all who fit."""

    def __init__(self, roster: Mapping[str, Student]) -> None:
        self.roster = roster
        self.by_lms_id = {s.lms_id: s.id for s in roster.values() if s.lms_id}
        self._by_number: dict[str, set[str]] = defaultdict(set)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._by_turned_name: dict[str, set[str]] = defaultdict(set)
        for s in roster.values():
            for alias in (s.id, s.login, s.email, s.email.partition("@")[0]):
                if key := _number_key(alias):
                    self._by_number[key].add(s.id)
            for key in name_keys(s.name):
                self._by_name[key].add(s.id)
            if re.fullmatch("[가-힣]{2,4}", s.name):  # a system may put the family name last
                self._by_turned_name[s.name[1:] + s.name[0]].add(s.id)

    def numbered(self, text: str) -> set[str]:
        """The students with this student number, user name or e-mail address."""
        if text in self.roster:
            return {text}
        return set(self._by_number.get(_number_key(text), ()))

    def named(self, name: str) -> set[str]:
        found = set().union(*(self._by_name.get(key, ()) for key in name_keys(name)))
        return found or set(self._by_turned_name.get(squeezed(name), ()))

    def numbers_in(self, text: str) -> set[str]:
        pieces = {
            *re.findall(r"[^\W_]+", text),
            *re.findall(r"\d+", text),
            *re.split("[_ /]", text),
        }
        # Short numbers are lessons and copies, as in "06-indexing (1)".
        return set().union(*(self.numbered(piece) for piece in pieces if len(piece) >= 4))

    def names_in(self, text: str) -> set[str]:
        words = re.findall(r"[^\W\d_]+", text)[:40]
        runs = {" ".join(words[at : at + n]) for at in range(len(words)) for n in range(1, 5)}
        return set().union(*map(self.named, runs))

    def mentioned_in(self, text: str) -> set[str]:
        """The students whose number or name is in a text: several, if the two disagree."""
        return agreed(self.numbers_in(text), self.names_in(text))


def agreed(first: set[str], second: set[str]) -> set[str]:
    """Those whom two signs both allow or, if they disagree, everyone whom either does."""
    return first & second or first | second
