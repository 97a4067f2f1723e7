"""Of all that a student handed in, the one file that is graded, and when it came."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from datetime import datetime

from autograder.base.times import from_timestamp
from autograder.intake.discovery import TIMESTAMP, Offer
from autograder.intake.labels import origin_of
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import read_submission
from autograder.lessons.assignment import Assignment

_MOST_COMPARED = 50
_MOST_STATEMENTS_COMPARED = 40_000


def time_of(offer: Offer, zone: str | None) -> datetime | None:
    """Only what a system recorded. A file's own date says when it was saved or downloaded."""
    origin, timestamp = origin_of(offer.parts), offer.path.with_name(TIMESTAMP)
    if origin and origin.time:
        return from_timestamp(f"{origin.time} {zone}") if zone else None
    if timestamp.is_file() and not timestamp.is_symlink():
        return from_timestamp(read_bytes(timestamp)[:100].decode(errors="replace"))
    return None


def choose(offers: Sequence[Offer], assignment: Assignment) -> Offer:
    """This lesson, from the latest attempt, not blank, a notebook before a script, the newest."""

    effort = _MOST_STATEMENTS_COMPARED

    def rank(offer: Offer) -> tuple[object, ...]:
        nonlocal effort
        name, origin = offer.parts[-1].lower(), origin_of(offer.parts)
        readable = attempted = False
        if ".ipynb" in name or name.endswith((".py", ".txt", ".json")) or "." not in name:
            with contextlib.suppress(Unreadable):
                document = read_document(read_bytes(offer.path))
                effort -= document.most_statements()
                if effort > 0:
                    attempted, readable = read_submission(document, assignment).attempted > 0, True
        attempt = (origin and origin.time) or str(time_of(offer, None) or "")
        return (
            readable,
            attempt,
            attempted,
            ".ipynb" in name,
            origin.order if origin else 0,
            offer.modified,
        )

    def unlikely(offer: Offer) -> tuple[bool, bool]:
        name = offer.parts[-1].lower()
        return ".ipynb" not in name, assignment.lesson not in name

    likely_first = sorted(offers, key=unlikely)
    return offers[0] if len(offers) == 1 else max(likely_first[:_MOST_COMPARED], key=rank)
