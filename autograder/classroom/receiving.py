"""Brings files into the record: from downloads, and from nbgrader's submitted/ folder."""

from __future__ import annotations

import contextlib
import os
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.base.times import recorded_time
from autograder.classroom.folder import Classroom
from autograder.grades.ownership import owners_of, with_worksheet
from autograder.intake.discovery import SECRET, TIMESTAMP, FoundFile, find_files, shown, signed
from autograder.intake.labels import Origin, ReceivedFile
from autograder.intake.reading import Unreadable, read_bytes
from autograder.intake.roster import is_usable_id
from mytorch.language import Text

UNPACKING = ".unpacking"
_OURS = "\t\n"  # ends a timestamp.txt that we wrote for Formgrader, which says nothing new


@contextlib.contextmanager
def unpacking(classroom: Classroom) -> Iterator[Path]:
    """In the class folder, so that the next command clears what a killed one leaves."""
    clear_unpacking(classroom.root)
    (folder := classroom.root / UNPACKING).mkdir()
    try:
        yield folder
    finally:
        clear_unpacking(classroom.root)


def clear_unpacking(root: Path) -> None:
    shutil.rmtree(root / UNPACKING, ignore_errors=True)


def small_text(path: Path) -> str:
    if not path.is_file() or path.is_symlink():
        return ""
    with path.open("rb") as file:
        return file.read(200).decode(errors="replace")


def time_in(path: Path) -> str | None:
    """What one of nbgrader's timestamp files says, unless it is ours."""
    text = small_text(path)
    time = None if text.endswith(_OURS) else recorded_time(text, "UTC")
    return time.astimezone(UTC).isoformat() if time else None


def timestamp_of(time: datetime) -> bytes:
    """The one form that nbgrader reads correctly everywhere."""
    return f"{time.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f} UTC{_OURS}".encode()


def described(found_file: FoundFile, filed: str | None = None) -> tuple[ReceivedFile, bytes | None]:
    """With its content, unless that cannot be read."""
    content, problem = None, found_file.problem
    try:
        content = read_bytes(found_file.path)
    except Unreadable as unreadable:
        problem = unreadable.why
    stand_in = (
        f"unread {found_file.parts} {found_file.modified}".encode() if content is None else content
    )
    # A student could put a timestamp.txt of their own into what they upload.
    time = (
        found_file.origin.time
        if found_file.origin
        else time_in(found_file.path.with_name(TIMESTAMP))
    )
    key = digest("/".join(found_file.parts).encode(), stand_in)
    file = ReceivedFile(
        key,
        digest(stand_in),
        found_file.label,
        found_file.parts,
        found_file.origin,
        found_file.typed,
        time,
        filed,
    )
    return replace(file, modified=found_file.modified, problem=problem), content


def refuse_another_lesson(
    classroom: Classroom, lesson: str, found_files: Sequence[FoundFile]
) -> None:
    """Or one mistyped number would leave a whole class needing attention."""
    named = Counter(found_file.lesson for found_file in found_files if found_file.lesson)
    if (
        named.total() >= 3
        and not named[lesson]
        and (other := named.most_common(1)[0][0]) in classroom.course.names()
    ):
        message = Text(
            "These are notebooks of {other}, not of {lesson}.",
            "{lesson} 수업이 아니라 {other} 수업의 노트북입니다.",
        )
        raise CourseError(message(other=other, lesson=lesson))


def _only_of(
    student: str, classroom: Classroom, lesson: str, found_files: Sequence[FoundFile]
) -> list[FoundFile]:
    facts = classroom.lesson_facts(lesson)
    new = [
        replace(described(found_file)[0], id=-1 - at) for at, found_file in enumerate(found_files)
    ]
    files = [
        with_worksheet(file, facts, classroom.facts)
        for file in (*classroom.record.files(lesson), *new)
    ]
    owners = owners_of(files, facts, classroom.facts)
    return [
        found_file
        for found_file, file in zip(found_files, new, strict=True)
        if student in (*owners[file.id].students, *owners[file.id].maybe)
    ]


def kept(classroom: Classroom, found_file: FoundFile, filed: str | None = None) -> ReceivedFile:
    file, content = described(found_file, filed)
    if content is not None:
        classroom.keep(file, content)
    return file


def receive(
    classroom: Classroom,
    lesson: str,
    place: str,
    found_files: Sequence[FoundFile],
    student: str | None = None,
) -> list[int]:
    """One download, or only one student's part of it. Returns the files' ids."""
    if student:
        found_files = _only_of(student, classroom, lesson, found_files)
    if not found_files:
        return []
    files = [kept(classroom, found_file) for found_file in found_files]
    classroom.take_up(lesson)
    return classroom.record.receive(lesson, place, files)


def _inbox(classroom: Classroom, lesson: str) -> Iterator[tuple[str, str]]:
    """Each student's folder that holds more than we put there, and a description that changes with it."""
    top = classroom.root / "submitted"
    for student in sorted(os.listdir(top)) if top.is_dir() else ():
        paths = [
            os.path.join(d, name)
            for d, _, names in os.walk(f"{top}/{student}/{lesson}")
            for name in names
        ]
        if is_usable_id(student) and any(not path.endswith(TIMESTAMP) for path in paths):
            states = sorted(
                (os.path.basename(p), (s := os.lstat(p)).st_size, s.st_mtime_ns) for p in paths
            )
            yield student, ascii((student, states))


def submitted_files(
    classroom: Classroom, lesson: str, student: str, scratch: Path
) -> list[FoundFile]:
    folder = classroom.submitted(student, lesson)
    found_files = [
        replace(
            o,
            parts=(shown(student), *o.parts),
            label="/".join(("submitted", shown(student), lesson, *o.parts)),
        )
        for o in find_files([folder], scratch)
    ]
    if secret := small_text(folder / SECRET):  # nbgrader collected it from the exchange
        origin = Origin(
            "exchange", student, time=time_in(folder / TIMESTAMP), logins=(student,), secret=secret
        )
        found_files = [signed(replace(found_file, origin=origin)) for found_file in found_files]
    return found_files


def take_in_submitted(classroom: Classroom, lesson: str) -> None:
    """Files that were put where nbgrader expects them, as by Formgrader's collect button."""
    found = dict(_inbox(classroom, lesson))
    listing, name = digest(*map(str.encode, found.values())), f"submitted/{lesson}"
    if not found or classroom.record.noted(name) == listing:
        return
    with unpacking(classroom) as scratch:
        files = [
            kept(classroom, found_file, None if found_file.origin else shown(student))
            for student in found
            for found_file in submitted_files(classroom, lesson, student, scratch)
        ]
    if files:
        classroom.take_up(lesson)
        classroom.record.receive(lesson, "submitted/", files)
    classroom.record.note(name, listing)
