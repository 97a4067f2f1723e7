"""Keeps a page from overwriting a decision that was made after the page was read."""

import contextlib
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from autograder.base import database
from autograder.base.times import spelt
from autograder.desk.live import LiveClass
from autograder.grades.scores import entries_in
from autograder.grades.scoring import spelt_score
from autograder.record.decisions import (
    Decision,
    HandInTime,
    Marking,
    OnTime,
    ScoreTable,
)
from autograder.record.store import WHOLE_CLASS
from autograder.record.wording import line_of
from mytorch.language import Text

_NOT_SAVED = Text(
    "Not saved: {who} decided this at {time}, after this page was read. {what}. Save again to replace that.",
    "저장하지 않았습니다. 이 페이지를 연 뒤에 다른 결정이 저장되었습니다({who}, {time}). "
    "{what}. 덮어쓰려면 한 번 더 저장하세요.",
)


class Stale(Exception):
    """The page has not seen the newest decision."""

    def __init__(self, reply: dict[str, Any]) -> None:
        self.reply = reply


def _subjects(decision: Decision) -> set[object]:
    """What a decision is about. Two that share any of it may contradict each other."""
    if isinstance(decision, Marking):
        return set()  # each answer has a version of its own
    if isinstance(decision, (HandInTime, OnTime)):
        return {("time", decision.file or decision.student)}
    if isinstance(decision, ScoreTable):
        return {(decision.name, student) for student in entries_in(decision)}
    return {(decision.kind, decision.matter)}


def _what(decision: Decision, subjects: set[object], zone: str | None) -> str:
    if not isinstance(decision, ScoreTable):
        return line_of(decision, zone)
    scores = (v for s, v in entries_in(decision).items() if (decision.name, s) in subjects)
    return f"{decision.name}: {spelt_score(next(scores), decision.out_of)}"


@contextlib.contextmanager
def as_seen(desk: LiveClass, lesson: str, seen: int) -> Iterator[None]:
    """Takes back all that the block decides if any of it meets a decision newer than the id `seen`."""
    record, zone = desk.room.record, desk.room.settings.timezone
    try:
        with database.transaction(record.db):
            if lesson:
                desk.lesson(lesson)  # which takes in what Formgrader has decided
            before = record.newest()
            yield
            for scope in {lesson, WHOLE_CLASS}:
                since = record.decisions(scope, seen)
                subjects = set[object]().union(*(_subjects(d) for d in since if d.id > before))
                for each in (d for d in reversed(since) if d.id <= before):
                    if _subjects(each) & subjects:
                        time = spelt(datetime.fromisoformat(each.made), zone)
                        said = _NOT_SAVED(who=each.who, time=time, what=_what(each, subjects, zone))
                        raise Stale({"message": said, "seen": before})
    except BaseException:
        desk.forget()
        raise
