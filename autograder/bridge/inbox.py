"""nbgrader's submitted/ folder. A file that is put there counts as that student's."""

import os
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.base.files import digest
from autograder.classroom.folder import Classroom
from autograder.classroom.receiving import (
    OUR_TIMESTAMP,
    as_attempts,
    kept,
    small_text,
    time_in,
    unpacking,
    without_old_stamps,
)
from autograder.intake.discovery import SECRET, TIMESTAMP, FoundFile, find_files, shown, signed
from autograder.intake.labels import INBOX, Origin
from autograder.intake.roster import is_usable_id


def timestamp_of(time: datetime) -> bytes:
    """A timestamp.txt, in the one form that nbgrader reads correctly everywhere."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC{OUR_TIMESTAMP}".encode()


def submitted_folder(classroom: Classroom, student: str, lesson: str) -> Path:
    return classroom.root / "submitted" / student / lesson


def listings(classroom: Classroom, lesson: str) -> dict[str, str]:
    """By student, a text that changes with their folder, if it holds more than we put there."""
    top, found = classroom.root / "submitted", {}
    for student in sorted(os.listdir(top)) if top.is_dir() else ():
        walk = os.walk(f"{top}/{student}/{lesson}")
        files = [
            (name, os.lstat(f"{folder}/{name}")) for folder, _, names in walk for name in names
        ]
        if is_usable_id(student) and any(not name.endswith(TIMESTAMP) for name, _ in files):
            states = sorted((name, each.st_size, each.st_mtime_ns) for name, each in files)
            found[student] = ascii((student, states))
    return found


def submitted_files(
    classroom: Classroom, lesson: str, student: str, scratch: Path
) -> list[FoundFile]:
    folder, name = submitted_folder(classroom, student, lesson), shown(student)
    files = [
        replace(f, parts=(name, *f.parts), label="/".join(("submitted", name, lesson, *f.parts)))
        for f in find_files([folder], scratch)
    ]
    if secret := small_text(folder / SECRET):  # nbgrader collected it from the exchange
        time = time_in(folder / TIMESTAMP)
        origin = Origin("exchange", student, time=time, logins=(student,), secret=secret)
        return [signed(replace(file, origin=origin)) for file in files]
    return files


def take_in_submitted(classroom: Classroom, lesson: str) -> None:
    """Receives the files that were put where nbgrader expects them, as its collect button does."""
    found = listings(classroom, lesson)
    listing, name = digest(*map(str.encode, found.values())), f"submitted/{lesson}"
    if not found or classroom.record.noted(name) == listing:
        return
    with unpacking(classroom) as scratch:
        files = [
            kept(classroom, file, None if file.origin else shown(student))
            for student in found
            for file in as_attempts(
                classroom, lesson, submitted_files(classroom, lesson, student, scratch), scratch
            )
        ]
    if files:
        classroom.take_up(lesson)
        classroom.record.receive(
            lesson, INBOX, without_old_stamps(classroom, lesson, files), is_single=True
        )
    classroom.record.note(name, listing)
