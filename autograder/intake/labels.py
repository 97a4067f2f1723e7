"""What Canvas, Moodle and Blackboard write into the names of downloaded files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_CANVAS = re.compile(
    r"(?P<name>[^_]*)(?P<late>_(?:LATE|late))?_(?P<user>\d+)_(?P<attachment>\d+)_(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<name>.+?_(?P<user>[^_]+))_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:_(?P<file>.+)|\.txt)"
)


class Origin(NamedTuple):
    system: str
    user: str
    """The system's own id for the student. Only Blackboard's is one that the school knows."""
    name: str
    file: str | None
    """The name that the student gave the file. None for a system's own receipt."""
    time: str | None = None
    order: int = 0
    late: bool = False


def _label(name: str) -> Origin | None:
    """The system's words come first, so the student's part of a name cannot pose as them."""
    canvas = _CANVAS.fullmatch(name)
    # Canvas's pattern is loose enough for another system's title, such as Lab_1_2, to hit.
    surely_canvas = (
        canvas
        and len(canvas["attachment"]) > 4
        and not canvas["file"].startswith(("attempt_", "assignsubmission_"))
    )
    others = filter(None, (_MOODLE.fullmatch(name), _BLACKBOARD.fullmatch(name)))
    found = (
        None if surely_canvas else min(others, key=lambda match: match.end("user"), default=None)
    )
    if found and found.re is _MOODLE:
        return Origin("moodle", found["user"], found["name"], found["file"])
    if found:
        time = f"{found['day']} {found['clock'].replace('-', ':')}"
        return Origin("blackboard", found["user"], found["name"], found["file"], time)
    if canvas:
        order, late = int(canvas["attachment"]), bool(canvas["late"])
        return Origin("canvas", canvas["user"], canvas["name"], canvas["file"], None, order, late)
    return None


def origin_of(parts: Sequence[str]) -> Origin | None:
    """Only the top of a download counts: below it, students choose the names."""
    for part in parts:
        if (origin := _label(part)) or not part.lower().endswith(".zip"):
            return origin
    return None
