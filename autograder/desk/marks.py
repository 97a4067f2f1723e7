"""What the desk's pages ask for in marking. Each function takes the request's JSON."""

import time
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from autograder.base.errors import CourseError
from autograder.base.times import spelt
from autograder.classroom.marking import Answer, answers_to, change_rubric
from autograder.classroom.verdicts import as_typed
from autograder.desk.guard import Stale
from autograder.desk.live import LiveClass, answer_in
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import Mark, is_number
from autograder.reports.pages import markdown
from mytorch.language import Text

Json = dict[str, Any]
_MOST_COMMENTS = 200
_TAB_SECONDS = 90
"""After this long without a word, a tab is taken to be closed. A hidden one asks once a minute."""


def number_in(value: Any) -> Any:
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


def _other_tabs(desk: LiveClass, asked: Json) -> list[str]:
    """Notes which answer this tab is on, and returns those that the others are on."""
    now, own = time.monotonic(), str(asked.get("tab"))
    desk.tabs = {
        tab: each for tab, each in desk.tabs.items() if now - each[0] < _TAB_SECONDS and tab != own
    }
    others = [answer for _, answer in desk.tabs.values()]
    if asked.get("at"):
        desk.tabs[own] = now, str(asked["at"])
    return others


def queue(desk: LiveClass, asked: Json) -> Json:
    """All the answers to a question, unless the page has this `stamp` of them already."""
    state, question, record = desk.lesson(asked["lesson"]), asked["question"], desk.room.record
    stamp = [record.newest(), desk.room.verdicts.newest(), record.last_delivery(state.lesson)]
    reply = {"stamp": stamp, "others": _other_tabs(desk, asked)}
    if asked.get("stamp") == stamp:
        return reply
    groups, given = answers_to(question, state), len(state.assignment.rubrics[question].items)
    comments = Counter(group[0].mark.comment for group in groups if group[0].mark.comment)
    return reply | {
        "answers": [
            {"members": [[each.student, each.graded.attempt.file.id] for each in group]}
            | mark_of(state, group)
            for group in groups
        ],
        "comments": [text for text, _ in comments.most_common(_MOST_COMMENTS)],
        "rubric": [
            {"points": item.points, "text": item.text(), "html": markdown(item.text())}
            | {"is_added": at >= given, "is_removed": item.is_removed}
            for at, item in enumerate(state.rubric(question))
        ],
    }


def answer(desk: LiveClass, asked: Json) -> Json:
    first, *others = _answers(desk.lesson(asked["lesson"]), asked)
    explanation, name_of = (
        desk.room.explanations(first.graded)[first.question],
        desk.room.facts.name_of,
    )
    typed = as_typed(explanation)
    if first.graded.assignment[first.question].is_code and typed:
        typed = f"<pre>{typed}</pre>"
    return {
        "html": typed + explanation.get("for_marker", ""),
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
            "저장하지 않았습니다. 이 페이지를 연 뒤에 다른 곳에서 채점했습니다({who}, {time}). 점수: {points}, "
            "의견: {comment}. 덮어쓰려면 한 번 더 저장하세요.",
        )
        points, comment = marked["mark"]["points"], marked["mark"]["comment"]
        time = newest and spelt(datetime.fromisoformat(newest.made), state.zone)
        blanks = {"points": "–" if points is None else f"{points:g}", "comment": comment or "–"}
        raise Stale(marked | {"message": message(who=newest and newest.who, time=time, **blanks)})


def mark(desk: LiveClass, asked: Json) -> Json:
    items = asked.get("items")
    new = Mark(
        points=number_in(asked.get("points")),
        comment=str(asked.get("comment") or ""),
        items=None if items is None else tuple(sorted({abs(int(at)) for at in items})),
    )
    with desk.changing(asked["lesson"]) as state:
        _refuse_if_stale(state, answers := _answers(state, asked), asked)
        if asked["question"] in state.assignment.exercises:
            before, comment = answers[0].mark, (new.comment or "").strip()
            if new.points is not None and not comment:
                raise CourseError(
                    Text("An override needs its reason.", "점수를 고치는 사유를 적으세요.")()
                )
            if new.points is None and before.points is not None and comment == before.comment:
                new = new._replace(comment=None)  # the reason goes with its override
        state = desk.mark(state, answers, new)
        return mark_of(state, _answers(state, asked))


def rubric(desk: LiveClass, asked: Json) -> None:
    with desk.changing(asked["lesson"]) as state:
        change = asked.get("item"), number_in(asked["points"]), str(asked.get("text", ""))
        change_rubric(
            desk.room.record, state, asked["question"], *change, bool(asked.get("is_removed"))
        )
