"""The language of diagrams, checks and errors."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

LANGUAGES = ("en", "ko")
_LONGEST_BLANK = 600
_current = "en"
_for_now = threading.local()  # not a ContextVar: operations run in a context of their own


def set_language(language: str) -> None:
    """Choose "en" for English or "ko" for Korean."""
    global _current
    if language not in LANGUAGES:
        raise ValueError(f"the language is 'en' or 'ko', not {language!r}")
    _current = language


def get_language() -> str:
    """The language that was last set."""
    return getattr(_for_now, "language", None) or _current


@contextmanager
def speaking(language: str) -> Iterator[None]:
    """Another language for a ``with`` block, in this thread only."""
    before, _for_now.language = getattr(_for_now, "language", None), language
    try:
        yield
    finally:
        _for_now.language = before


class Text(NamedTuple):
    """One message in both languages. Call it to get the current one, with its blanks filled."""

    en: str
    ko: str

    def __call__(self, **blanks: object) -> str:
        return self._filled(get_language(), blanks) if blanks else self.in_language(get_language())

    def in_language(self, language: str) -> str:
        return self.ko if language == "ko" else self.en

    def fill(self, **blanks: object) -> Text:
        """Fill the blanks in both languages. A blank may itself be a `Text`."""
        return Text(self._filled("en", blanks), self._filled("ko", blanks))

    def _filled(self, language: str, blanks: dict[str, object]) -> str:
        values = {
            name: value.in_language(language) if isinstance(value, Text) else _shortened(value)
            for name, value in blanks.items()
        }
        return self.in_language(language).format(**values)


def _shortened(value: object) -> object:
    """A blank may come from a student's file, and so be of any length."""
    text = str(value)
    return value if len(text) <= _LONGEST_BLANK else f"{text[:_LONGEST_BLANK]}…"
