"""A decision in words."""

from collections.abc import Iterator, Mapping
from datetime import datetime
from string import Formatter
from typing import Any

from autograder.base.times import spelt
from autograder.record.decisions import Decision, Ownership
from mytorch.language import Text

_FIELDS = {
    "points": Text("points", "점수"),
    "extra": Text("extra credit", "가산점"),
    "comment": Text("comment", "의견"),
    "items": Text("rubric items", "채점 항목"),
}
_NONE = Text("none", "없음")


def _spelt_mark(fields: Mapping[str, Any]) -> Iterator[str]:
    for name, value in fields.items():
        if value is None and name != "points":
            continue
        if name == "items":
            value = "+".join(str(at + 1) for at in value) or None
        text = f"{value:g}" if isinstance(value, float) else _NONE() if value is None else value
        yield f"{_FIELDS[name]()} {text}"


def _blank(name: str, value: Any, zone: str | None) -> object:
    """A decision's attribute, as its line shows it."""
    if name == "file":
        return f"file-{value}" if value else "-"
    if isinstance(value, bool):
        return (Text("yes", "예") if value else Text("no", "아니요"))()
    if isinstance(value, datetime):
        return spelt(value, zone)
    if isinstance(value, Mapping):
        return ", ".join(_spelt_mark(value))
    if value in (None, ()):
        return _NONE()
    return ", ".join(value) if isinstance(value, tuple) else value


def line_of(decision: Decision, zone: str | None) -> str:
    """Fills the blanks of a decision's words, and adds its reason."""
    if not (words := decision.words):
        return ""
    names = (name for _, name, *_ in Formatter().parse(words.en) if name)
    line = words(**{name: _blank(name, getattr(decision, name), zone) for name in names})
    is_undone = hasattr(decision, "undo") or isinstance(decision, Ownership)
    if (decision.is_withdrawal and is_undone) or getattr(decision, "is_removed", False):
        line += Text(" (taken back)", " (취소함)")()
    return f"{line} ({decision.reason})" if decision.reason else line
