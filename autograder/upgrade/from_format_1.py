"""Turns a class folder of format 1 into format 2.

Until class.json is rewritten, this only adds files. So after a kill it simply starts again.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import shutil
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.base import database
from autograder.base.console import tell
from autograder.base.files import write_whole
from autograder.bridge.pull import MARKER, TOKEN, Shown, note_shown, spelt_marks
from autograder.classroom.folder import Classroom
from autograder.classroom.receiving import kept, submitted_files, time_in, unpacking
from autograder.classroom.review import RunOptions, run_files, state_of_lesson
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS, Status
from autograder.intake.discovery import FoundFile, shown
from autograder.intake.labels import Origin, ReceivedFile
from autograder.record.settings import (
    BACKUPS,
    FORMAT_VERSION,
    SETTINGS,
    Settings,
    course_of,
    lessons_are_gone,
)
from autograder.record.store import RECORD, SCHEMA
from autograder.upgrade.format_1 import OldLesson
from mytorch.language import Text

BACKUP, REPORT = "format-1.zip", "upgrade.txt"
_WHO = "format 1"
_NOT_KEPT = Text(
    "Only its name was kept. Grade its download again.",
    "파일 이름만 남아 있습니다. 이 파일이 든 zip이나 폴더를 다시 채점하세요.",
)


def _back_up(root: Path) -> None:
    backup = root / BACKUPS / BACKUP
    backup.parent.mkdir(exist_ok=True)
    partial = backup.with_name(f".{BACKUP}.partial")
    tops = (
        top for top in sorted(root.iterdir()) if top.name not in (BACKUPS, "files", RECORD, ".lock")
    )
    try:
        with zipfile.ZipFile(
            partial, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            for path in (path for top in tops for path in (top, *top.rglob("*")) if path.is_file()):
                archive.write(path, shown(path.relative_to(root)))
        os.replace(partial, backup)
    finally:
        partial.unlink(missing_ok=True)


def _whole_minute(text: str | None) -> str | None:
    """Format 1 did not keep whether seconds were typed. A deadline seldom has any."""
    if not text:
        return None
    time = datetime.fromisoformat(text)
    return time.replace(
        second=time.second or 59, microsecond=time.microsecond or 999_999
    ).isoformat()


def _replaced(classroom: Classroom, lesson: str, student: str) -> Iterator[ReceivedFile]:
    """A student's earlier files, oldest first. Times were set aside apart from them."""
    folder = classroom.root / "replaced" / "submitted" / student / lesson
    paths = sorted(
        folder.glob("*.*.*"), key=lambda path: (path.suffixes[-2].zfill(9), path.stat().st_mtime_ns)
    )
    stamps = [path for path in paths if re.fullmatch(r"timestamp\.\d+\.txt", path.name)]
    files = [path for path in paths if path not in stamps]
    for at, path in enumerate(files):
        found_file = FoundFile(
            path, (student, shown(path.name)), shown(path.relative_to(classroom.root))
        )
        time = time_in(stamps[at]) if len(stamps) == len(files) else None
        yield replace(kept(classroom, found_file, student), time=time)


def _current(
    classroom: Classroom, old: OldLesson, lesson: str, student: str, scratch: Path
) -> Iterator[ReceivedFile]:
    result = old.results.get(student, {})
    for found_file in submitted_files(classroom, lesson, student, scratch):
        file = kept(classroom, found_file, student)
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
            earlier += [[]] * (at == len(earlier))
            earlier[at].append(file)
    for files_together in (*earlier, current):
        if files_together:
            record.receive(lesson, _WHO, files_together)
    for each in old.unmatched:
        system, _, user = each["key"].rpartition(":")
        parts, origin = (
            (re.split(r"[\\/]", each["label"])[-1],),
            Origin(system, user) if system else None,
        )
        ghost = ReceivedFile(each["key"], "", each["label"], parts, origin, problem=_NOT_KEPT)
        (number,) = record.receive(lesson, _WHO, [ghost])
        record.decide(lesson, "suspects", "", _WHO, file=number, students=each["students"])


def _take_owners(classroom: Classroom, stored: dict[str, Any], old: dict[str, OldLesson]) -> None:
    for key, student in stored.get("assigned", {}).items():
        if not key.startswith("moodle:"):
            classroom.decide("owner", "", _WHO, subject=key, students=[student])
            continue
        for lesson, each in old.items():  # Moodle's numbers are not the same in two assignments
            if key in (
                each.results.get(student, {}).get("assigned"),
                *(u["key"] for u in each.unmatched),
            ):
                classroom.record.decide(lesson, "owner", "", _WHO, subject=key, students=[student])


def _graded_file(state: LessonState, old: OldLesson, student: str) -> ReceivedFile | None:
    files, digest = state.files_of(student), old.results.get(student, {}).get("handin")
    return next(
        (file for file in reversed(files) if file.digest == digest), files[-1] if files else None
    )


def _take_deadline(classroom: Classroom, state: LessonState, old: OldLesson) -> None:
    decide, lesson, due = (
        classroom.record.decide,
        state.lesson,
        _whole_minute(old.deadline.get("due")),
    )
    if old.deadline:
        decide(
            lesson, "deadline", "", _WHO, due=due, percent_per_day=old.deadline["percent_per_day"]
        )
    for student, later in old.deadline.get("extensions", {}).items():
        decide(lesson, "extension", student, _WHO, due=_whole_minute(later))
    for student, time in old.deadline.get("handed_in", {}).items():
        file, files = _graded_file(state, old, student), state.files_of(student)
        is_in_time = due and datetime.fromisoformat(time) <= datetime.fromisoformat(due)
        if file and file.origin and file.origin.late and is_in_time and len(files) > 1:
            file = files[-2]  # a LATE file had inherited the time of the one before
        decide(lesson, "handed_in", student, _WHO, file=file and file.id, time=time)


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
                record.decide(lesson, "unplaced", student, MARKER, question=name, set=fields)
                continue
            file, answers = readable[0]
            if row.is_stale:
                file = next(
                    (f for f, others in readable if others.get(name) != answers.get(name)), file
                )
            record.decide(lesson, "mark", student, MARKER, file=file.id, question=name, set=fields)
        marks = spelt_marks({name: row.marked for name, row in rows.items()})
        shown_file = readable[0][0].id if readable else None
        counting = last.digest[:16] if last else _WHO
        note_shown(
            record,
            lesson,
            student,
            Shown(counting, shown_file, old.notebooks[student], marks, None),
        )


def _changes(state: LessonState, old: OldLesson) -> Iterator[tuple[str, str]]:
    def spelt(grade: float | Status) -> str:
        return STATUS_WORDS[grade]() if isinstance(grade, str) else f"{grade:g}"

    for each in state.student_grades():
        before, after = (
            old.exported(each.student),
            each.status if each.grade is None else each.grade,
        )
        if before != after and (before, after) != ("missing", "not_due"):
            yield (
                each.student,
                f"  {state.lesson}  {each.student} {each.name}: {spelt(before)} → {spelt(after)}",
            )


def _build(classroom: Classroom, stored: dict[str, Any]) -> Iterator[str]:
    root, course = classroom.root, course_of(classroom.root, classroom.settings)
    graded = {path.name for path in root.glob("results/*/")}
    if gone := sorted(graded - set(course.names())):
        raise lessons_are_gone(root, ", ".join(gone))
    old = {
        name: OldLesson(root, name)
        for name in course.names()
        if (root / "source" / name).is_dir() or name in graded
    }
    for student, fields in stored.get("roster", {}).items():
        classroom.decide(
            "enrol",
            student,
            _WHO,
            **{name: value for name, value in fields.items() if name != "id"},
        )
    _take_owners(classroom, stored, old)
    for lesson, each in old.items():
        classroom.take_up(lesson, course)
        if (root / "release" / lesson).is_dir():
            classroom.decide("release", "", _WHO, name=lesson)
        _take_files(classroom, each, lesson)
        state = state_of_lesson(classroom, course.assignment(lesson))
        run_files(classroom, state, RunOptions())
        _take_deadline(classroom, state, each)
        _take_marks(classroom, state, each)
        for student, line in _changes(state_of_lesson(classroom, state.assignment), each):
            shutil.rmtree(classroom.feedback(student, lesson).parent, ignore_errors=True)
            yield line
    classroom.record.note(TOKEN, 0)


def upgrade(root: Path, settings: Settings) -> Settings:
    stored = json.loads((root / SETTINGS).read_bytes())
    course_of(root, settings)
    tell(
        Text(
            "Upgrading the class folder to format 2. Every hand-in is graded once more.",
            "반 폴더를 형식 2로 업그레이드합니다. 모든 제출물을 한 번 더 채점합니다.",
        )()
    )
    if not (root / BACKUPS / BACKUP).exists():
        _back_up(root)
    database.create(root / RECORD, SCHEMA)
    with contextlib.closing(Classroom(root, settings)) as classroom:
        with database.transaction(classroom.record.db):
            changes = list(_build(classroom, stored))
        heading = Text("Every grade is as it was.", "바뀐 성적은 없습니다.")
        if changes:
            heading = Text(
                "These grades were wrong, and have changed. The history command says why.",
                "아래 성적은 잘못되어 있어 바로잡았습니다. 이유는 history 명령으로 볼 수 있습니다.",
            )
        kept_as = Text("The folder as it was: {path}", "업그레이드 전의 반 폴더: {path}")
        report = "\n".join([kept_as(path=Path(BACKUPS, BACKUP)), heading(), *changes])
        write_whole(root / REPORT, f"{report}\n".encode())
        tell(report)
        database.copy(root / RECORD, root / BACKUPS / RECORD)
        settings.format = FORMAT_VERSION
        classroom.save()
    for folder in (root / "explanations", root / "unmatched", *root.glob("results/*/")):
        shutil.rmtree(folder, ignore_errors=True)
    return settings
