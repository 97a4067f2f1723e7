"""What Canvas, Moodle and Blackboard write into the names of downloaded files."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

_CANVAS = re.compile(
    r"(?P<name>[^_]*)(?P<late>_(?:LATE|late))?_(?P<user>\d+)_(?P<attachment>\d+)_(?P<file>.+)"
)
_MOODLE = re.compile(r"(?P<name>.*)_(?P<user>\d+)_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<name>.+_(?P<user>[^_]+))_attempt_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:_(?P<file>.+)|\.txt)"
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


def origin_of(parts: Sequence[str]) -> Origin | None:
    for part in parts:
        if found := _MOODLE.fullmatch(part):
            return Origin("moodle", found["user"], found["name"], found["file"])
        if found := _BLACKBOARD.fullmatch(part):
            time = f"{found['day']} {found['clock'].replace('-', ':')}"
            return Origin("blackboard", found["user"], found["name"], found["file"], time)
    # This pattern is loose enough for a student to hit by chance, so it counts only at the top of
    # a download, and not inside a student's folder.
    for part in parts:
        if found := _CANVAS.fullmatch(part):
            late, order = bool(found["late"]), int(found["attachment"])
            return Origin("canvas", found["user"], found["name"], found["file"], None, order, late)
        if not part.lower().endswith(".zip"):
            break
    return None
