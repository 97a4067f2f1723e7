"""Brings hand-ins into the class folder: from downloads, from folders and from the exchange."""

from __future__ import annotations

import contextlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import islice
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.times import as_timestamp
from autograder.classroom.folder import Classroom
from autograder.classroom.results import Result
from autograder.intake.attempts import choose, time_of
from autograder.intake.discovery import TIMESTAMP, Offer, files_in, find_offers, shown
from autograder.intake.labels import origin_of
from autograder.intake.matching import Handin, Matcher, Unmatched
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.roster import Student, is_usable_id
from autograder.lessons.assignment import Assignment
from mytorch.language import Text

_KEPT_SUFFIXES = (".py", ".pdf", ".zip", ".html")


def find_handins(
    classroom: Classroom, lesson: str, places: Sequence[Path], scratch: Path
) -> tuple[dict[str, Handin], list[Unmatched]]:
    roster = {number: Student(**fields) for number, fields in classroom.settings.roster.items()}
    handins, unmatched = Matcher(roster, classroom.settings.assigned).match(
        find_offers(places, scratch)
    )
    _refuse_another_lesson(classroom, lesson, handins)
    # What an earlier download left unmatched may still be some student's only hand-in.
    seen = {offer.label for handin in handins.values() for offer in handin.offers}
    seen |= {key for handin in handins.values() for key in handin.assigned.values()}
    seen |= {name for each in unmatched for name in (each.label, each.key)}
    earlier = [
        u for u in unmatched_in(classroom, lesson) if u.students and not {u.label, u.key} & seen
    ]
    write_whole(
        classroom.unmatched(lesson),
        json.dumps([asdict(each) for each in (*earlier, *unmatched)]).encode(),
    )
    return handins, unmatched


def _refuse_another_lesson(classroom: Classroom, lesson: str, handins: dict[str, Handin]) -> None:
    """A mistyped lesson would otherwise join the class, with everyone needing attention."""
    if lesson in classroom.lessons() or len(handins) < 3 or not classroom.lessons():
        return
    found = set()
    for offer in islice((offer for handin in handins.values() for offer in handin.offers), 30):
        with contextlib.suppress(Unreadable):
            found.add(read_document(read_bytes(offer.path)).lesson)
    if len(named := found - {None}) == 1 and (other := named.pop()) in classroom.lessons():
        message = Text(
            "These are notebooks of {other}, not of {lesson}.",
            "{lesson} 수업이 아니라 {other} 수업의 노트북입니다.",
        )
        raise CourseError(message(other=other, lesson=lesson))


def unmatched_in(classroom: Classroom, lesson: str) -> list[Unmatched]:
    """The files that are still to be assigned or, once assigned, to be graded."""
    path = classroom.unmatched(lesson)
    listed = [Unmatched(**each) for each in json.loads(path.read_bytes())] if path.exists() else []
    waiting = Text(
        "Assigned to {student}. Grade its download again.",
        "지정한 학생: {student}. 이 파일이 든 zip이나 폴더를 다시 채점하세요.",
    )
    for each in listed:
        if student := classroom.settings.assigned.get(each.key):
            each.reason, each.students = waiting(student=student), [student]
    return listed


def assign(classroom: Classroom, file: str, student: str) -> str:
    """Remember whose a file is, or correct that. `file` is any part of its name that no other has."""
    settings = classroom.settings
    if not is_usable_id(student) or (settings.roster and student not in settings.roster):
        message = Text(
            "{student!r} is not a student number on the roster.",
            "명단에 없는 학번입니다: {student!r}",
        )
        raise CourseError(message(student=student))
    lessons = sorted(path.stem for path in classroom.root.glob("unmatched/*.json"))
    known = settings.assigned_files | {
        u.key: u.label for lesson in lessons for u in unmatched_in(classroom, lesson)
    }
    found = {key: label for key, label in known.items() if shown(file) in label}
    if len(found) != 1:
        message = Text(
            "{n} unmatched files have {file!r} in their name, and it must be exactly one. {labels}",
            "주인을 찾지 못한 파일 중 이름에 {file!r} 문자열이 든 것이 {n}개입니다. 정확히 하나여야 합니다. {labels}",
        )
        raise CourseError(message(n=len(found), file=file, labels=", ".join(found.values())))
    ((key, label),) = found.items()
    if (before := settings.assigned.get(key, student)) != student:
        _withdraw(classroom, before, key)
    settings.assigned[key], settings.assigned_files[key] = student, label
    classroom.save()
    return label


def _withdraw(classroom: Classroom, student: str, key: str) -> None:
    """Take back from a student the work that was assigned to them by mistake."""
    from autograder.classroom.gradebook import (
        open_gradebook,
    )  # slow to import, and seldom needed here

    for lesson in classroom.lessons():
        result = Result.load(classroom.result(student, lesson))
        if result and result.assigned == key:
            folder = classroom.submitted(student, lesson)
            for path in (
                *folder.glob("*"),
                classroom.result(student, lesson),
                classroom.autograded(student, lesson),
            ):
                if path.exists():
                    classroom.retire(path)
            with contextlib.suppress(OSError):
                folder.rmdir()
            with open_gradebook(classroom.gradebook) as book:
                book.forget(lesson, student)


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
    result.assigned = handin.assigned.get(chosen.label)
    if len(offers) > 1:
        result.notes.append(
            Text("Of {n} files, {name} was chosen.", "파일 {n}개 중 고른 것: {name}")(
                n=len(offers), name="/".join(chosen.parts[-2:])
            )
        )
    elif name != f"{lesson}.ipynb" and not (lesson in name and result.student in name):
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
