"""Brings hand-ins into the class folder: from downloads, from folders and from the exchange."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from autograder.assignment import Assignment
from autograder.classroom import Classroom
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.intake.attempts import choose, time_of
from autograder.intake.discovery import TIMESTAMP, Offer, files_in, find_offers, shown
from autograder.intake.lms import origin_of
from autograder.intake.matching import Handin, Matcher, Unmatched
from autograder.intake.reading import Unreadable, read_bytes
from autograder.intake.roster import Student, is_usable_id
from autograder.results import Result
from autograder.times import as_timestamp
from mytorch._language import Text

_KEPT_SUFFIXES = (".py", ".pdf", ".zip", ".html")


def find_handins(
    classroom: Classroom, lesson: str, places: Sequence[Path], scratch: Path
) -> tuple[dict[str, Handin], list[Unmatched]]:
    roster = {number: Student(**fields) for number, fields in classroom.settings.roster.items()}
    handins, unmatched = Matcher(roster, classroom.settings.assigned).match(
        find_offers(places, scratch)
    )
    write_whole(
        classroom.unmatched(lesson), json.dumps([asdict(each) for each in unmatched]).encode()
    )
    return handins, unmatched


def unmatched_in(classroom: Classroom, lesson: str) -> list[Unmatched]:
    """What the last run could not match, less what has been assigned since."""
    path = classroom.unmatched(lesson)
    listed = [Unmatched(**each) for each in json.loads(path.read_bytes())] if path.exists() else []
    return [each for each in listed if each.key not in classroom.settings.assigned]


def assign(classroom: Classroom, file: str, student: str) -> str:
    """Remember whose an unmatched file is. `file` is any part of its name that no other has."""
    roster = classroom.settings.roster
    if not is_usable_id(student) or (roster and student not in roster):
        message = Text(
            "{student!r} is not a student number on the roster.",
            "명단에 없는 학번입니다: {student!r}",
        )
        raise CourseError(message(student=student))
    # Those already assigned are offered too, so that a slip can be put right.
    lists = (
        json.loads(path.read_bytes()) for path in sorted(classroom.root.glob("unmatched/*.json"))
    )
    found = {
        each["key"]: each["label"]
        for listed in lists
        for each in listed
        if shown(file) in each["label"]
    }
    if len(found) != 1:
        message = Text(
            "{n} unmatched files have {file!r} in their name, and it must be exactly one. {labels}",
            "주인을 찾지 못한 파일 중 이름에 {file!r} 문자열이 든 것이 {n}개입니다. 정확히 하나여야 합니다. {labels}",
        )
        raise CourseError(message(n=len(found), file=file, labels=", ".join(found.values())))
    ((key, label),) = found.items()
    classroom.settings.assigned[key] = student
    classroom.save()
    return str(label)


def take_in(classroom: Classroom, assignment: Assignment, handin: Handin, result: Result) -> bytes:
    """Keep the file in the class folder, byte for byte, and note in `result` where it came from."""
    lesson, zone = assignment.lesson, classroom.settings.timezone
    folder = classroom.submitted(result.student, lesson)
    files = files_in(folder) if folder.is_dir() else []
    stored = [
        Offer(file, (shown(file.name),), str(file), (file.stat().st_mtime,)) for file in files
    ]
    if not (offers := handin.offers or stored):
        raise Unreadable(Text("The student's folder is empty.", "학생의 폴더가 비어 있습니다.")())
    chosen = choose(offers, assignment)
    time, stored_time = time_of(chosen, zone), time_of(stored[0], zone) if stored else None
    if time and stored_time and time < stored_time:
        result.notes.append(
            Text(
                "The class already holds a later attempt, which was graded.",
                "반 폴더에 있는 더 나중의 제출물을 채점했습니다.",
            )()
        )
        chosen, time, offers = choose(stored, assignment), stored_time, stored
    origin = origin_of(chosen.parts)
    name = origin.file if origin and origin.file and len(chosen.parts) == 1 else chosen.parts[-1]
    if origin:
        result.origin = {"system": origin.system, "user": origin.user, "late": origin.late}
    result.notes += handin.notes
    if len(offers) > 1:
        result.notes.append(
            Text("Of {n} files, {name} was graded.", "파일 {n}개 중 채점한 것: {name}")(
                n=len(offers), name=chosen.parts[-1]
            )
        )
    elif name != f"{lesson}.ipynb":
        result.notes.append(
            Text("The file was handed in as {name}.", "제출한 파일 이름: {name}")(name=name)
        )
    if chosen.problem:
        raise Unreadable(chosen.problem)
    content = read_bytes(chosen.path)
    if chosen.path.resolve() not in files:
        suffix = Path(chosen.parts[-1]).suffix.lower()
        target = folder / f"{lesson}{suffix if suffix in _KEPT_SUFFIXES else '.ipynb'}"
        unchanged = target.exists() and target.read_bytes() == content
        if time:
            classroom.store(folder / TIMESTAMP, as_timestamp(time).encode())
        elif stored_time and not unchanged:  # that time belonged to the earlier file
            classroom.retire(folder / TIMESTAMP)
        classroom.store(target, content)
        for earlier in set(files) - {target}:
            classroom.retire(earlier)
    if (folder / TIMESTAMP).is_file():
        result.timestamp = read_bytes(folder / TIMESTAMP)[:100].decode(errors="replace").strip()
    return content
