"""What the desk's pages can ask for. Each takes the request's JSON."""

import base64
import re
import tempfile
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.base.times import parse_time, parse_zone
from autograder.classroom import assigning, dating, deciding, outside, rules, undoing
from autograder.classroom.marking import check_points
from autograder.desk import marks
from autograder.desk.live import LiveClass
from autograder.desk.marks import Json, number_in
from autograder.grades.scores import Score
from autograder.intake.bundles import packed
from autograder.intake.discovery import find_files
from autograder.intake.labels import DESK, ReceivedFile
from autograder.intake.score_tables import is_excusal, points_in
from autograder.record.decisions import (
    Closure,
    Deadline,
    Departure,
    Disregard,
    Excusal,
    Grace,
    HandInTime,
    Marking,
    PenaltyCap,
    SharedDeadlines,
    SlipDays,
)
from autograder.record.settings import read_settings, write_settings
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text

_ZONE_CHANGED = Text(
    "Not saved: the time zone has been set to {zone} since this page was read. Reload it.",
    "저장하지 않았습니다. 이 페이지를 연 뒤에 시간대가 바뀌었습니다({zone}). 페이지를 새로 고치세요.",
)


def assign(desk: LiveClass, asked: Json) -> None:
    """Gives a file to some students or, if the request has no `students` at all, to nobody."""
    room, named = desk.room, re.split(r"\s*[,;]\s*", asked.get("students", "").strip(" ,;"))
    if "students" in asked and not any(named):
        raise CourseError(Text("Name a student.", "학생을 적으세요.")())
    with desk.changing(asked["lesson"]) as state:
        students = {deciding.owner_named(room, each) for each in named if each}
        found = assigning.Found(state, state.files[asked["file"]])
        assigning.assign(room, [found], None if asked.get("undo") else sorted(students))


def _unzipped(name: str, content: bytes) -> dict[str, bytes]:
    """The files in an upload, which for a hand-in of several is a zip."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "upload.zip")).write_bytes(content)
        found = find_files([path], Path(scratch)) if name.lower().endswith(".zip") else ()
        return {"/".join(each.parts): each.path.read_bytes() for each in found} or {name: content}


def upload(desk: LiveClass, asked: Json) -> None:
    """Takes in a file that a student has sent again, with its time if a worksheet gave that."""
    student, name = deciding.find_student(desk.room, asked["student"]), str(asked["name"])[:200]
    lesson, content = desk.lesson(asked["lesson"]).lesson, base64.b64decode(asked["content"])
    if desk.lesson(lesson).assignment.hand_in:
        content = packed(_unzipped(name, content))
    file = ReceivedFile(
        digest(name.encode(), content), digest(content), name, (name,), filed=student
    )
    desk.room.keep(file, content)
    time = _time(desk, str(asked.get("time", "")), is_deadline=False)
    with database.transaction(desk.room.record.db):
        (number,) = desk.room.record.receive(lesson, DESK, [file], is_single=True)
        if time:
            desk.room.decide(lesson, HandInTime(number, time, student=student))


def pick(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        file = state.files[asked["file"]] if asked.get("file") else None
        deciding.pick(desk.room, state, asked["student"], file)


def _time(desk: LiveClass, text: str, is_deadline: bool) -> datetime | None:
    return parse_time(text, desk.room.settings.timezone, deadline=is_deadline) if text else None


def handed_in(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        time = _time(desk, asked["time"], is_deadline=False)
        for student, file in asked["members"]:
            dating.set_handed_in(desk.room, state, student, time, state.files[file])


def on_time(desk: LiveClass, asked: Json) -> None:
    """Says that the page's files were on time. For a batch, only those still in that same doubt."""
    with desk.changing(asked["lesson"]) as state:
        files = [(student, state.files[file]) for student, file in asked["members"]]
        if asked.get("undo"):
            dating.take_back_on_time(desk.room, state, [student for student, _ in files])
            return
        if asked.get("is_batch"):
            doubts = deciding.doubts_of(state, {student for student, _ in files}, "untimed")
            still_open = {(student, each.files[0].id) for student, each in doubts}
            files = [(student, file) for student, file in files if (student, file.id) in still_open]
        dating.say_on_time(desk.room, state, files)


def latest(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        dating.say_latest(desk.room, state, [state.files[each] for each in asked["files"]])


def disregard(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        said = [
            Disregard(str(subject), student=deciding.find_student(desk.room, s))
            for s, subject in asked["members"]
        ]
        desk.room.decide(state.lesson, *said)


def as_signed(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        files = [assigning.Found(state, state.files[each]) for each in asked["files"]]
        assigning.assign_as_signed(desk.room, files)


def share_deadlines(desk: LiveClass, asked: Json) -> None:
    desk.room.decide(WHOLE_CLASS, SharedDeadlines(True))


def zone(desk: LiveClass, asked: Json) -> None:
    """Sets the class's time zone. Times that were typed in an earlier one keep their clock's reading."""
    settings = read_settings(desk.room.root)
    parse_zone(name := str(asked["zone"]).strip())
    if settings.timezone != asked.get("was"):
        raise CourseError(_ZONE_CHANGED(zone=settings.timezone))
    if settings.timezone:
        dating.keep_wall_times(desk.room, settings.timezone, name)
    write_settings(desk.room.root, replace(settings, timezone=name))


def _whole_number(value: Any) -> int:
    if not (text := str(value).strip() or "0").isdecimal() or len(text) > 6:
        message = Text("This is not a whole number: {text!r}", "정수가 아닙니다: {text!r}")
        raise CourseError(message(text=text))
    return int(text)


def deadline(desk: LiveClass, asked: Json) -> None:
    room, lesson = desk.room, desk.lesson(asked["lesson"]).lesson
    due, closes = (_time(desk, asked[name].strip(), is_deadline=True) for name in ("due", "closes"))
    percent = check_points(number_in(asked["percent"].strip(" %")) or 0, 100)
    most = check_points(number_in(asked["most"].strip(" %") or 100), 100)
    facts = room.lesson_facts(lesson)
    deciding.require_order(room, due, closes)
    room.decide(
        lesson, Deadline(due, percent), Grace(_whole_number(asked["grace"])), PenaltyCap(most)
    )
    if closes != facts.closes:
        deciding.set_closing_time(room, lesson, closes, due)


def closed(desk: LiveClass, asked: Json) -> None:
    desk.room.decide(desk.lesson(asked["lesson"]).lesson, Closure(not asked["undo"]))


def extend_section(desk: LiveClass, asked: Json) -> None:
    lesson, due = desk.lesson(asked["lesson"]).lesson, _time(desk, asked["due"], is_deadline=True)
    rules.extend_section(desk.room, lesson, asked["section"], due, str(asked["reason"]))


def slip_days(desk: LiveClass, asked: Json) -> None:
    desk.room.decide(WHOLE_CLASS, SlipDays(_whole_number(asked["days"])))


def waive(desk: LiveClass, asked: Json) -> None:
    assignment, reason = desk.lesson(asked["lesson"]).assignment, str(asked.get("reason", ""))
    rules.waive(desk.room, assignment, asked["question"], bool(asked.get("undo")), reason)


def groups(desk: LiveClass, asked: Json) -> None:
    lesson = desk.lesson(asked["lesson"]).lesson
    desk.room.decide(lesson, rules.groups_for(desk.room, lesson, not asked["undo"]))


def bonus(desk: LiveClass, asked: Json) -> None:
    assignment, student = (
        desk.lesson(asked["lesson"]).assignment,
        deciding.find_student(desk.room, asked["student"]),
    )
    rules.give_bonus(
        desk.room, assignment, student, number_in(asked["points"]) or 0, str(asked["reason"])
    )


def score(desk: LiveClass, asked: Json) -> None:
    """Sets one student's score from outside, as a cell of a table would."""
    out_of, cell = desk.room.facts.scores[asked["name"]].out_of, str(asked["points"]).strip()
    value: Score = "excused" if is_excusal(cell) else points_in(cell, out_of)
    if cell and value is None:
        check_points(cell, out_of)
    student = deciding.find_student(desk.room, asked["student"])
    outside.set_score(desk.room, asked["name"], student, value)


def undo(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        undoing.undo(desk.room, state, [int(each) for each in asked["decisions"]])
        students = {d.student for d in state.facts.every(Marking) if d.id in asked["decisions"]}
        desk.show_marks(state.lesson, students)


def extend(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]):
        student = deciding.find_student(desk.room, asked["student"])
        due = _time(desk, asked["due"], is_deadline=True)
        deciding.extend(desk.room, asked["lesson"], student, due, str(asked["reason"]))


def excuse(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]):
        student = deciding.find_student(desk.room, asked["student"])
        desk.room.decide(asked["lesson"], Excusal(bool(asked["undo"]), student=student))


def leave(desk: LiveClass, asked: Json) -> None:
    student = deciding.find_student(desk.room, asked["student"])
    desk.room.decide(WHOLE_CLASS, Departure(bool(asked["undo"]), student=student))


_MARKING = (marks.queue, marks.answer, marks.mark, marks.rubric)
_RULES = (deadline, closed, extend_section, slip_days, waive, groups, bonus, score)
_OF_FILES = (assign, as_signed, upload, pick, latest, disregard)
_OF_TIMES = (handed_in, on_time, extend, share_deadlines, zone)
_ALL = (*_MARKING, *_OF_FILES, *_OF_TIMES, *_RULES, excuse, leave, undo)
ACTIONS: dict[str, Callable[[LiveClass, Json], Json | None]] = {a.__name__: a for a in _ALL}
READING = ("queue", "answer")
BRINGING_FILES = ("assign", "as_signed", "upload", "pick", "groups", "undo")
"""After these, a file may have to be run."""
