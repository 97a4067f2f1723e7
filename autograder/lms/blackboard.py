"""Blackboard: the names in its download, and the sheet in which it takes grades."""

import contextlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path

from autograder.intake.directory import Directory
from autograder.intake.labels import Origin
from autograder.intake.tables import Table
from autograder.lms.blackboard_sheet import HOW_TO_DOWNLOAD, filled, grade_columns
from autograder.lms.grades import Sheet
from autograder.lms.system import Filling, Label, Lms

# The word before the time is "attempt" in the downloader's language.
_LABEL = re.compile(
    r"(?P<user>.+?_[^_]+)_[^_\d]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:_(?P<file>.+)|\.txt)"
)
_RECEIPT_TIME = re.compile(
    rb"(?m)20\d\d.*\d:\d\d:\d\d(?: o'clock)?(?: [AP]M)?(?: ([A-Z]{2,5}(?:[+-][\d:]+)?))?\s*$"
)


def _label(found: re.Match[str], others: Collection[str], directory: Directory) -> Origin:
    """Reads a name. A title and a user name may both hold underscores, so `others` help to part them."""
    pieces = found["user"].split("_")
    readings = ["_".join(pieces[at:]) for at in range(max(len(pieces) - 6, 1), len(pieces))]
    if directory.roster:
        user, logins = next(filter(directory.numbered, readings), readings[0]), tuple(readings)
    else:  # the shortest ending that no other user shares
        rivals = [each for each in others if each != found["user"] and each.endswith(pieces[-1])]
        own = (r for r in reversed(readings) if not any(each.endswith(f"_{r}") for each in rivals))
        logins = (user := next(own, readings[-1]),)
    time = f"{found['day']} {found['clock'].replace('-', ':')}"
    return Origin(BLACKBOARD.name, user, "", found["file"], time, logins=logins)


def zone_in_receipt(path: Path) -> str | None:
    """The zone in the first time that a receipt gives, which is that of the hand-in."""
    with contextlib.suppress(OSError), path.open("rb") as receipt:
        found = _RECEIPT_TIME.search(receipt.read(1000))
        return found[1].decode() if found and found[1] else None
    return None


class Blackboard(Lms):
    name, how_to_get_sheet = "blackboard", HOW_TO_DOWNLOAD

    def labels(self, names: Collection[str], directory: Directory) -> Iterator[Label]:
        matches = list(filter(None, map(_LABEL.fullmatch, names)))
        heads = {each["user"] for each in matches}
        for each in matches:
            yield Label(each.string, each.end("user"), _label(each, heads, directory))

    def maxima(self, table: Table) -> dict[str, float]:
        return {each.title: each.points for each in grade_columns(table.header)}

    def fill(self, sheet: Sheet, job: Filling) -> tuple[bytes, list[str]]:
        return filled(sheet, job)


BLACKBOARD = Blackboard()
