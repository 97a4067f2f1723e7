"""Turns a class folder of format 1 into the present one.

Until class.json is rewritten, this only adds files. So after a kill it simply starts again.
"""

import contextlib
import json
import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.base import database
from autograder.base.console import tell
from autograder.base.files import write_whole
from autograder.bridge.inbox import submitted_files
from autograder.bridge.pull import MARKER
from autograder.bridge.shown import TOKEN, Shown, note_shown, spelt_marks
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import RunOptions, graded_state
from autograder.classroom.receiving import kept, time_in, unpacking
from autograder.course.catalog import Course
from autograder.course.distribution.editions import UNPACKED, LessonFolders
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS, Status
from autograder.intake.discovery import FoundFile, shown
from autograder.intake.labels import UPGRADE, Origin, ReceivedFile
from autograder.lms.systems import TRAITS
from autograder.record.decisions import (
    Deadline,
    Decision,
    Edition,
    Extension,
    HandInTime,
    Marking,
    Ownership,
    Release,
    Suspects,
    UnplacedMark,
)
from autograder.record.rows import read_decision
from autograder.record.settings import BACKUPS, FORMAT_VERSION, SETTINGS, Settings
from autograder.record.store import RECORD, SCHEMA, WHOLE_CLASS
from autograder.upgrade.backup import back_up
from autograder.upgrade.editions import settle, without_checks
from autograder.upgrade.format_1 import OldLesson
from mytorch.language import Text

REPORT = "upgrade.txt"
_WHO = "format 1"
_NOT_KEPT = Text(
    "Only its name was kept. Grade its download again.",
    "파일 이름만 남아 있습니다. 이 파일이 든 zip이나 폴더를 다시 채점하세요.",
)


def _whole_minute(text: str | None) -> datetime | None:
    """A deadline at the end of its minute. Format 1 did not keep whether seconds were typed."""
    if not text:
        return None
    time = datetime.fromisoformat(text)
    return time.replace(second=time.second or 59, microsecond=time.microsecond or 999_999)


def _replaced(classroom: Classroom, lesson: str, student: str) -> Iterator[ReceivedFile]:
    """A student's earlier files, oldest first. Times were set aside apart from them."""
    folder = classroom.root / "replaced" / "submitted" / student / lesson
    paths = sorted(
        folder.glob("*.*.*"), key=lambda path: (path.suffixes[-2].zfill(9), path.stat().st_mtime_ns)
    )
    stamps = [path for path in paths if re.fullmatch(r"timestamp\.\d+\.txt", path.name)]
    files = [path for path in paths if path not in stamps]
    for at, path in enumerate(files):
        found = FoundFile(
            path, (student, shown(path.name)), shown(path.relative_to(classroom.root))
        )
        time = time_in(stamps[at]) if len(stamps) == len(files) else None
        yield replace(kept(classroom, found, student), time=time)


def _current(
    classroom: Classroom, old: OldLesson, lesson: str, student: str, scratch: Path
) -> Iterator[ReceivedFile]:
    result = old.results.get(student, {})
    for found in submitted_files(classroom, lesson, student, scratch):
        file = kept(classroom, found, student)
        if file.digest == result.get("handin"):
            if label := result.get("origin"):
                file = replace(
                    file, origin=Origin(label["system"], label["user"], late=label["late"])
                )
            if key := result.get("assigned"):
                name = old.assigned_files.get(key, file.label)
                file = replace(file, label=name, key=file.key if ":" in key else key)
        yield file


def _take_files(classroom: Classroom, old: OldLesson, lesson: str) -> None:
    record, earlier = classroom.record, list[list[ReceivedFile]]()
    with unpacking(classroom) as scratch:
        current = [
            f
            for student in old.handed_in
            for f in _current(classroom, old, lesson, student, scratch)
        ]
    assigned = {
        file.digest: file.filed
        for file in current
        if old.results.get(file.filed or "", {}).get("assigned")
    }
    for student in old.handed_in:
        # A file that was assigned by mistake and taken back lies among the replaced ones too.
        files = (
            f
            for f in _replaced(classroom, lesson, student)
            if assigned.get(f.digest, student) == student
        )
        for at, file in enumerate(files):
            if at == len(earlier):
                earlier.append([])
            earlier[at].append(file)
    for files_together in (*earlier, current):
        if files_together:
            record.receive(lesson, UPGRADE, files_together, is_single=True)
    for each in old.unmatched:
        system, _, user = each["key"].rpartition(":")
        parts = (re.split(r"[\\/]", each["label"])[-1],)
        origin = Origin(system, user) if system else None
        ghost = ReceivedFile(each["key"], "", each["label"], parts, origin, problem=_NOT_KEPT)
        (number,) = record.receive(lesson, UPGRADE, [ghost])
        record.add(lesson, [Suspects(number, tuple(each["students"]), who=_WHO)])


def _take_owners(classroom: Classroom, stored: dict[str, Any], old: dict[str, OldLesson]) -> None:
    for key, student in stored.get("assigned", {}).items():
        said, traits = Ownership(key, (student,), who=_WHO), TRAITS.get(key.partition(":")[0])
        if not (traits and traits.has_worksheet):
            classroom.decide(WHOLE_CLASS, said)
            continue
        for lesson, each in old.items():  # a worksheet's numbers hold for one assignment
            assigned = each.results.get(student, {}).get("assigned")
            if key in (assigned, *(file["key"] for file in each.unmatched)):
                classroom.record.add(lesson, [said])


def _graded_file(state: LessonState, old: OldLesson, student: str) -> ReceivedFile | None:
    files, digest = state.files_of(student), old.results.get(student, {}).get("handin")
    return next(
        (file for file in reversed(files) if file.digest == digest), files[-1] if files else None
    )


def _deadline_decisions(state: LessonState, old: OldLesson) -> Iterator[Decision]:
    due = _whole_minute(old.deadline.get("due"))
    if old.deadline:
        yield Deadline(due, old.deadline["percent_per_day"], who=_WHO)
    for student, later in old.deadline.get("extensions", {}).items():
        yield Extension(_whole_minute(later), student=student, who=_WHO)
    for student, text in old.deadline.get("handed_in", {}).items():
        file, files = _graded_file(state, old, student), state.files_of(student)
        time = datetime.fromisoformat(text)
        if file and file.origin and file.origin.late and due and time <= due and len(files) > 1:
            file = files[-2]  # a LATE file had inherited the time of the one before
        yield HandInTime(file.id if file else None, time, student=student, who=_WHO)


def _take_marks(classroom: Classroom, state: LessonState, old: OldLesson) -> None:
    record, lesson = classroom.record, state.lesson
    for student, rows in old.rows.items():
        files, last = state.files_of(student), _graded_file(state, old, student)
        found = ((f, state.result_of(f)) for f in (last, *reversed(files)) if f)
        readable = [
            (file, result.answers) for file, result in found if result and not result.problem
        ]
        for name, row in rows.items():
            if not (
                fields := {field: value for field, value in row.marked.items() if value is not None}
            ):
                continue
            if not readable:
                record.add(lesson, [UnplacedMark(name, fields, student=student, who=MARKER)])
                continue
            file, answers = readable[0]
            if row.is_stale:
                file = next(
                    (f for f, others in readable if others.get(name) != answers.get(name)), file
                )
            record.add(lesson, [Marking(file.id, name, fields, student=student, who=MARKER)])
        marks = spelt_marks({name: row.marked for name, row in rows.items()})
        shown_file = readable[0][0].id if readable else None
        counting = last.digest[:16] if last else _WHO
        row_id = old.notebooks[student]
        note_shown(record, lesson, student, Shown(counting, shown_file, row_id, marks, None))


def _changes(state: LessonState, old: OldLesson) -> Iterator[tuple[str, str]]:
    def spelt(grade: float | Status) -> str:
        return STATUS_WORDS[grade]() if isinstance(grade, str) else f"{grade:g}"

    for each in state.grades():
        before = old.exported(each.student)
        after = each.status if each.grade is None else each.grade
        if before != after and (before, after) != ("missing", "not_due"):
            change = f"{spelt(before)} → {spelt(after)}"
            yield each.student, f"  {state.lesson}  {each.student} {each.name}: {change}"


def _lessons(classroom: Classroom, course: Course) -> Iterator[Edition]:
    """What the class knows of each of its lessons. source/ may also hold assignments of nbgrader's."""
    graded, ours = {path.name for path in classroom.root.glob("results/*/")}, Course().names()
    for name in sorted(graded | {path.name for path in classroom.root.glob("source/*/")}):
        is_own = course.is_own(name) or name not in ours
        known = without_checks(classroom, name, is_own)
        if (
            name in graded
            or name in course.names()
            or (known and (classroom.root / "handouts" / f"{name}.zip").exists())
        ):
            yield known or Edition(name, "", is_own, has_checks=False)


def _build(
    classroom: Classroom, course: Course, stored: dict[str, Any], how: RunOptions
) -> Iterator[str]:
    root, known = classroom.root, {each.name: each for each in _lessons(classroom, course)}
    old = {name: OldLesson(root, name) for name in known}
    for student, fields in stored.get("roster", {}).items():
        about = json.dumps({name: value for name, value in fields.items() if name != "id"})
        classroom.record.add(WHOLE_CLASS, [read_decision(0, "enrol", student, about, _WHO, "")])
    classroom.read_facts()
    _take_owners(classroom, stored, old)
    for lesson, each in old.items():
        if (root / "release" / lesson).is_dir():
            classroom.decide(WHOLE_CLASS, Release(lesson, who=_WHO))
        _take_files(classroom, each, lesson)
        digests = {file.digest for file in classroom.record.files(lesson)}
        settle(classroom, course, known[lesson], each.verdicts(digests), how)
        state = graded_state(classroom, classroom.catalog.assignment(lesson))
        classroom.record.add(lesson, _deadline_decisions(state, each))
        _take_marks(classroom, state, each)
        for student, line in _changes(classroom.state_of(state.assignment), each):
            shutil.rmtree(classroom.feedback(student, lesson).parent, ignore_errors=True)
            yield line
    classroom.record.note(TOKEN, 0)


def upgrade(
    root: Path, settings: Settings, folders: LessonFolders, how: RunOptions, unconfined: bool
) -> Settings:
    stored = json.loads((root / SETTINGS).read_bytes())
    tell(
        Text(
            "Upgrading the class folder to format 3. Every hand-in is run once more.",
            "반 폴더를 형식 3으로 업그레이드합니다. 모든 제출물을 한 번 더 실행합니다.",
        )()
    )
    added = (BACKUPS, "files", "editions", UNPACKED, RECORD, ".lock")
    backup = back_up(root, 1, [each for each in sorted(root.iterdir()) if each.name not in added])
    database.create(root / RECORD, SCHEMA)
    with contextlib.closing(Classroom(root, settings, folders)) as classroom:
        classroom.allows_unconfined = unconfined
        with database.transaction(classroom.record.db):
            changes = list(_build(classroom, folders.course, stored, how))
        heading = Text("Every grade is as it was.", "바뀐 성적은 없습니다.")
        if changes:
            heading = Text(
                "These grades were wrong or in doubt, and have changed. The history command says why.",
                "아래 성적은 잘못되었거나 확인이 필요해 바뀌었습니다. 이유는 history 명령으로 볼 수 있습니다.",
            )
        kept_as = Text("The folder as it was: {path}", "업그레이드 전의 반 폴더: {path}")
        report = "\n".join([kept_as(path=backup), heading(), *changes])
        write_whole(root / REPORT, f"{report}\n".encode())
        tell(report)
        database.copy(root / RECORD, root / BACKUPS / RECORD)
        settings.format = FORMAT_VERSION
        classroom.save()
    for folder in (root / "explanations", root / "unmatched", *root.glob("results/*/")):
        shutil.rmtree(folder, ignore_errors=True)
    return settings
