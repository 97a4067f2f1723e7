"""Errors that teach: each has a kind, the values that caused it, and words in both languages.

They keep Python's own types, as PyTorch's do. Code tells them apart by kind, and never by wording.
The words are in the .toml files here, which README.md explains.

>>> import mytorch
>>> from mytorch.errors import details_of
>>> try:
...     mytorch.ones(2, 3) + mytorch.ones(2)
... except RuntimeError as error:
...     details_of(error).kind
'broadcast'
"""

from __future__ import annotations

import builtins
import pickle
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from mytorch.language import Text, get_language


class OutOfMemoryError(RuntimeError, MemoryError):
    """A RuntimeError, as in PyTorch, that can also be recognised as a lack of memory."""


class LeftOutError(AttributeError):
    """Raised for a name that PyTorch has and mytorch leaves out."""


class GradcheckError(RuntimeError):
    """The gradient and the finite differences disagree."""


class Entry(NamedTuple):
    """What the catalogue has for one kind."""

    type: type[Exception]
    problem: Text
    fix: Text | None
    keywords: str
    """What PyTorch says in this case, to search for."""
    is_left_out: bool
    """Whether PyTorch would carry the call out, so that the code may well be right."""


class Details(NamedTuple):
    kind: str
    fields: dict[str, Any]
    problem: Text
    fix: Text | None
    keywords: str
    is_left_out: bool = False

    def message(self, language: str, with_fix: bool = True) -> str:
        text = self.problem.in_language(language)
        if self.fix and with_fix:
            text = f"{text.removesuffix('.')}. {self.fix.in_language(language)}"
        return f"{text}\n(PyTorch: {self.keywords})" if language == "ko" and self.keywords else text


@cache
def catalogue() -> dict[str, Entry]:
    """Every kind of error, and every phrase. It is read when the first is needed."""
    import tomllib

    tables: dict[str, Any] = {}
    for path in Path(__file__).parent.glob("*.toml"):
        tables |= tomllib.loads(path.read_text(encoding="utf-8"))
    types, entries = vars(builtins) | vars(pickle) | globals(), {}
    for kind, table in tables.items():
        words = tables[table.get("like", kind)]
        entries[kind] = Entry(
            types[table.get("type", "RuntimeError")],
            Text(words["en"], words["ko"]),
            Text(words["fix_en"], words["fix_ko"]) if "fix_en" in words else None,
            table.get("torch", ""),
            table.get("left_out", False),
        )
    return entries


def fault(kind: str, /, **fields: Any) -> Exception:
    """The error of some kind, with its blanks filled by the fields."""
    type_, problem, fix, keywords, is_left_out = catalogue()[kind]
    words = problem.fill(**fields), fix and fix.fill(**fields)
    details = Details(kind, fields, *words, keywords, is_left_out)
    error = type_(details.message(get_language()))
    vars(error).update(details=details, _render_traceback_=_in_a_notebook)
    return error


def phrase(name: str) -> Text:
    """Words for a blank in an error's message."""
    return catalogue()[name].problem


def details_of(error: BaseException) -> Details | None:
    details = getattr(error, "details", None)
    return details if isinstance(details, Details) else None


def _in_a_notebook() -> list[str]:
    """IPython calls this in place of printing a traceback through our code."""
    error = sys.exception() or sys.last_value
    return list(import_module("mytorch.viz.error_display").shown(error))


def kind_by_keywords(error: BaseException) -> str | None:
    """For an error of real PyTorch's, which has only its words: the one kind that they stand for."""
    kinds = [
        kind
        for kind, entry in catalogue().items()
        if entry.keywords
        and isinstance(error, entry.type)
        and all(part in str(error) for part in entry.keywords.split(", "))
    ]
    return kinds[0] if len(kinds) == 1 else None
