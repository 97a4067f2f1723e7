"""Tells which of an LMS's assignments is a lesson, by their titles."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

# A date, a section's number or a count of points is one piece, and so no lesson's number.
_PIECE = re.compile(
    r"\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.? ?\d+|"
    r"\d+(?:[./:]\d+)*(?: ?(?:pts?\b|points?\b|점|%|월|일|분반))?|[가-힣]+|[^\W\d_가-힣]+"
)
_TOTALS = {"total", "subtotal", "총점", "합계", "소계"}


class Titles(NamedTuple):
    """The places of the titles that fit a lesson best."""

    places: list[int]
    are_named: bool
    """Whether they hold its name or its word, and not just its number."""


@lru_cache(maxsize=4096)
def _spaced(text: str) -> str:
    """A text's words and numbers, with a space on each side of each."""
    pieces = _PIECE.findall(unicodedata.normalize("NFKC", text).casefold())
    pieces = [p.lstrip("0") or "0" if p.isdecimal() else p.replace(" ", "") for p in pieces]
    return f" {' '.join(pieces)} "


def _holds(title: str, part: str) -> bool:
    return bool(_spaced(part).strip()) and _spaced(part) in _spaced(title)


def _number_and_word(lesson: str) -> tuple[str, str]:
    number, _, word = lesson.partition("-")
    return (number, word) if number.isdecimal() else ("", lesson)


def names_another(title: str, lesson: str, lessons: Collection[str]) -> bool:
    """Whether a title holds the word of another of the lessons."""
    return any(_holds(title, _number_and_word(other)[1]) for other in lessons if other != lesson)


def has_another_number(title: str, lesson: str) -> bool:
    """Whether a title is numbered, and not as the lesson is."""
    numbers, own = set(filter(str.isdecimal, _spaced(title).split())), _number_and_word(lesson)[0]
    return bool(numbers and own) and _spaced(own).strip() not in numbers


def titles_of(lesson: str, titles: list[str], lessons: Collection[str]) -> Titles:
    """The titles that hold a lesson's name, or else its word, or else its number."""
    number, word = _number_and_word(lesson)
    sums = _TOTALS - set(_spaced(lesson).split())
    others = [other for other in lessons if other != lesson]
    longer = [other for other in others if _holds(other, lesson)]
    usable = {
        at: title
        for at, title in enumerate(titles)
        if not any(_holds(title, each) for each in (*sums, *longer))
        # One with another lesson's number and word is that lesson's, or else is for both together.
        if not any(all(_holds(title, part) for part in _number_and_word(o)) for o in others)
    }
    # "Indexing tensors" holds the words of two lessons, and only a number can tell whose it is.
    own = {at for at, title in usable.items() if not names_another(title, lesson, lessons)}
    numbered = {at for at, title in usable.items() if _holds(title, number)}
    worded = {at for at, title in usable.items() if _holds(title, word)}
    for places in (
        {at for at, title in usable.items() if _spaced(title) == _spaced(lesson)},
        {at for at in numbered if _holds(usable[at], lesson)},
        worded & numbered,
        set() if numbered & own else worded & own,
    ):
        if places:
            return Titles(sorted(places), True)
    # "Indexing quiz" and "Homework 6" may each be the lesson's.
    return Titles(sorted((numbered | worded) & own), False)


def points_in(text: str) -> float | None:
    """A maximum as a gradebook writes it, with a decimal point or comma. None if it is no number."""
    text = unicodedata.normalize("NFKC", text)
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
        return float(text.replace(",", ""))
    is_number = re.fullmatch(r"\d+([.,]\d+)?([eE]\+?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None
