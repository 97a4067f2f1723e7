"""Blackboard: the names in its download. It takes our plain table of grades."""

from __future__ import annotations

import re
from collections.abc import Collection

from autograder.intake.directory import Directory
from autograder.intake.labels import Origin

# The word before the time is "attempt" in the downloader's language.
LABEL = re.compile(
    r"(?P<user>.+?_[^_]+)_[^_\d]+_(?P<day>\d{4}-\d\d-\d\d)-(?P<clock>\d\d-\d\d-\d\d)(?:_(?P<file>.+)|\.txt)"
)


def label(found: re.Match[str], others: Collection[str], directory: Directory) -> Origin:
    """A title and a user name may both hold underscores. `others` are the download's other pairs of them."""
    pieces = found["user"].split("_")
    readings = ["_".join(pieces[at:]) for at in range(max(len(pieces) - 6, 1), len(pieces))]
    known = (reading for reading in readings if directory.numbered(reading))
    rivals = (other for other in others if other != found["user"])
    alike = (
        [] if directory.roster else [other for other in rivals if other.endswith(f"_{pieces[-1]}")]
    )
    own = (r for r in reversed(readings) if not any(other.endswith(f"_{r}") for other in alike))
    user = next(known, None) or (readings[0] if directory.roster else next(own, readings[-1]))
    logins = tuple(readings if directory.roster else [user])
    return Origin(
        "blackboard",
        user,
        "",
        found["file"],
        f"{found['day']} {found['clock'].replace('-', ':')}",
        logins=logins,
    )
