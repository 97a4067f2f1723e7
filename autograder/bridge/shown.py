"""The record's note of what it last put into the gradebook. Whatever differs is a marker's work."""

import json
import secrets
from datetime import timedelta
from typing import Any, NamedTuple

from autograder.bridge.tables import Tables
from autograder.record.store import Record

TOKEN = "gradebook"
FIELDS = ("points", "extra", "comment")  # of a mark, those that the gradebook has
Fields = dict[str, Any]


class Shown(NamedTuple):
    """What the gradebook was last given for one student."""

    counting: str | None
    """The digest of the file that counts, which is what the feedback page is about."""
    file: int | None
    notebook: str | None
    """The id of the student's row. None if the rows there may not be those that we wrote."""
    marks: str
    view: str | None


def spelt_marks(marks: dict[str, Fields]) -> str:
    """Marks as JSON, in which equal marks are equal text."""
    kept = {
        name: {f: fields[f] for f in FIELDS if fields.get(f) is not None}
        for name, fields in marks.items()
    }
    return json.dumps(
        {name: fields for name, fields in kept.items() if fields}, sort_keys=True, default=repr
    )


def shown_in(record: Record, lesson: str, student: str | None = None) -> dict[str, Shown]:
    """What is noted of a lesson, by student: of all, or of one."""
    query = f"select * from shown where lesson = :lesson{' and student = :only' if student else ''}"
    rows = record.db.execute(query, {"lesson": lesson, "only": student})
    return {each: Shown(*rest) for _, each, *rest in rows}


def note_shown(record: Record, lesson: str, student: str, shown: Shown | None) -> None:
    if shown:
        record.db.execute(
            "insert or replace into shown values (?, ?, ?, ?, ?, ?, ?)", [lesson, student, *shown]
        )
    else:
        record.db.execute("delete from shown where lesson = ? and student = ?", [lesson, student])


def lessons_to_rebuild(record: Record) -> set[str]:
    """The lessons whose rows in the gradebook are lost, or not to be trusted."""
    return {
        row[0] for row in record.db.execute("select distinct lesson from shown where view is null")
    }


def renew_token(record: Record, book: Tables) -> None:
    """Gives the gradebook and the record a new number to share, which no older copy has."""
    book.token = token = 1 + secrets.randbelow(2**31 - 1)
    record.note(TOKEN, token)


def extension_in_view(extension: timedelta | None) -> str:
    """The end of a `Shown.view`, which tells the extension that we wrote from one made in nbgrader."""
    return f" extended by {round(extension.total_seconds()) if extension else 0}"
