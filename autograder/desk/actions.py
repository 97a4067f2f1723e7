"""What the desk's pages can ask for. Each takes the request's JSON."""

import base64
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.base.times import parse_time, parse_zone, spelt
from autograder.classroom import assigning, dating, deciding
from autograder.classroom.marking import Answer, answers_to, change_rubric
from autograder.classroom.verdicts import as_typed
from autograder.desk.live import LiveClass, answer_in
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import Mark, is_number
from autograder.intake.labels import DESK, ReceivedFile
from autograder.record.decisions import Departure, Disregard, Excusal, HandInTime, SharedDeadlines
from autograder.record.settings import read_settings, write_settings
from autograder.record.store import WHOLE_CLASS
from autograder.reports.pages import markdown
from mytorch.language import Text

Json = dict[str, Any]
_MOST_COMMENTS = 200


class Stale(Exception):
    """The page has not seen the newest mark."""

    def __init__(self, reply: Json) -> None:
        self.reply = reply


def _number(value: Any) -> Any:
    """Reads typed points. What is no number stays as it is, to be named in the message."""
    try:
        return None if value in (None, "") else float(str(value).replace(",", "."))
    except ValueError:
        return value


def _answers(state: LessonState, asked: Json) -> list[Answer]:
    return [
        answer_in(state, student, file, asked["question"]) for student, file in asked["members"]
    ]


def mark_of(state: LessonState, answers: Sequence[Answer]) -> Json:
    newest = max(answers, key=lambda each: each.version(state))
    points, _, comment, items = newest.mark
    return {
        "version": newest.version(state),
        "mark": {
            "points": points if is_number(points) else None,
            "comment": comment,
            "items": items,
        },
    }


def queue(desk: LiveClass, asked: Json) -> Json:
    state, question = desk.lesson(asked["lesson"]), asked["question"]
    groups = answers_to(question, state)
    comments = Counter(group[0].mark.comment for group in groups if group[0].mark.comment)
    return {
        "answers": [
            {"members": [[each.student, each.graded.attempt.file.id] for each in group]}
            | mark_of(state, group)
            for group in groups
        ],
        "comments": [text for text, _ in comments.most_common(_MOST_COMMENTS)],
        "rubric": [
            {"points": item.points, "html": markdown(item.text())}
            for item in state.rubric(question)
        ],
    }


def answer(desk: LiveClass, asked: Json) -> Json:
    first, *others = _answers(desk.lesson(asked["lesson"]), asked)
    explanation, name_of = (
        desk.room.explanations(first.graded)[first.question],
        desk.room.facts.name_of,
    )
    return {
        "html": as_typed(explanation),
        "names": [f"{each.student} {name_of(each.student)}" for each in (first, *others)],
    }


def _refuse_if_stale(state: LessonState, answers: list[Answer], asked: Json) -> None:
    marked = mark_of(state, answers)
    if marked["version"] != asked["version"]:
        markings = (d for each in answers for d in each.decisions(state))
        newest = max(markings, key=lambda each: each.id, default=None)
        message = Text(
            "Not saved: {who} marked this at {time}, after this page read it. Points: {points}. "
            "Comment: {comment}. Save again to replace that.",
            "저장하지 않았습니다. 이 페이지를 연 뒤에 먼저 매긴 점수가 있습니다({who}, {time}). 점수: {points}, "
            "의견: {comment}. 바꾸려면 한 번 더 저장하세요.",
        )
        points, comment = marked["mark"]["points"], marked["mark"]["comment"]
        time = newest and spelt(datetime.fromisoformat(newest.made), state.zone)
        blanks = {"points": "–" if points is None else f"{points:g}", "comment": comment or "–"}
        raise Stale(marked | {"message": message(who=newest and newest.who, time=time, **blanks)})


def mark(desk: LiveClass, asked: Json) -> Json:
    items = asked.get("items")
    new = Mark(
        points=_number(asked.get("points")),
        comment=str(asked.get("comment") or ""),
        items=None if items is None else tuple(sorted({abs(int(at)) for at in items})),
    )
    with desk.changing(asked["lesson"]) as state:
        _refuse_if_stale(state, answers := _answers(state, asked), asked)
        if (
            new.points is not None
            and asked["question"] in state.assignment.exercises
            and not (new.comment or "").strip()
        ):
            raise CourseError(
                Text("An override needs its reason.", "점수를 고치는 사유를 적으세요.")()
            )
        state = desk.mark(state, answers, new)
        return mark_of(state, _answers(state, asked))


def rubric(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        change = asked.get("item"), _number(asked["points"]), str(asked.get("text", ""))
        change_rubric(desk.room.record, state, asked["question"], *change)


def assign(desk: LiveClass, asked: Json) -> None:
    """Gives a file to some students or, if the request has no `students` at all, to nobody."""
    room, named = desk.room, re.split(r"\s*[,;]\s*", asked.get("students", "").strip(" ,;"))
    if "students" in asked and not any(named):
        raise CourseError(Text("Name a student.", "학생을 적으세요.")())
    with desk.changing(asked["lesson"]) as state:
        students = {deciding.owner_named(room, each) for each in named if each}
        found = assigning.Found(state, state.files[asked["file"]])
        assigning.assign(room, [found], None if asked.get("undo") else sorted(students))


def upload(desk: LiveClass, asked: Json) -> None:
    """Takes in a file that a student has sent again, with its time if a worksheet gave that."""
    student, name = deciding.find_student(desk.room, asked["student"]), str(asked["name"])[:200]
    lesson, content = desk.lesson(asked["lesson"]).lesson, base64.b64decode(asked["content"])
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
    """Gives a time zone to a class that has none."""
    settings = read_settings(desk.room.root)
    parse_zone(name := str(asked["zone"]).strip())
    write_settings(desk.room.root, replace(settings, timezone=settings.timezone or name))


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


_MARKING = (queue, answer, mark, rubric)
_OF_FILES = (assign, as_signed, upload, pick, latest, disregard)
_OF_TIMES = (handed_in, on_time, extend, share_deadlines, zone)
_ALL = (*_MARKING, *_OF_FILES, *_OF_TIMES, excuse, leave)
ACTIONS: dict[str, Callable[[LiveClass, Json], Json | None]] = {a.__name__: a for a in _ALL}
READING = ("queue", "answer")
BRINGING_FILES = ("assign", "as_signed", "upload", "pick")
"""After these, a file may have to be run."""
