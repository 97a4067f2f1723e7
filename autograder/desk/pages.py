"""What each of the desk's pages shows."""

from __future__ import annotations

import statistics
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import Any

from autograder.base.times import spelt
from autograder.classroom.explanations import Explanation
from autograder.classroom.marking import Answer
from autograder.classroom.standing import Graded, Standing
from autograder.desk.alike import alike_in
from autograder.desk.live import LiveClass, LiveLesson
from autograder.intake.roster import Student
from autograder.reports.agenda import MATTERS, Item, changed_answers, items_in
from autograder.reports.history import attempts_of, events, worth
from autograder.reports.terminal import lateness

Values = dict[str, Any]
Asked = Mapping[str, str]

BEHIND_BELOW, BEHIND_OVER = 0.6, 3


def _share(standing: Standing, most: float) -> float | None:
    """Of what is known so far. None where the lesson says nothing of how they are doing."""
    if standing.state == "missing":
        return 0
    if not standing.counts or standing.state not in ("graded", "unmarked"):
        return None
    points = standing.counts.assignment.all_points
    known = most - sum(points[name] for name in standing.counts.waiting)
    return standing.counts.final / known if known else None


def _row(student: Student, lessons: Sequence[LiveLesson]) -> Values:
    standings = [each.standing(student.id) for each in lessons]
    shares = [
        _share(standing, each.situation.most) if each.situation.files else None
        for standing, each in zip(standings, lessons, strict=True)
    ]
    known = [share for share in shares if share is not None]
    return {
        "student": student,
        "cells": list(zip(standings, shares, strict=True)),
        "mean": statistics.fmean(known) if known else None,
        "is_behind": bool(known) and statistics.fmean(known[-BEHIND_OVER:]) < BEHIND_BELOW,
    }


def _everyone(desk: LiveClass, lessons: Sequence[LiveLesson]) -> list[Student]:
    roster = desk.room.facts.roster
    ids = set(roster).union(*(each.situation.students() for each in lessons))
    return [roster.get(each) or Student(each) for each in sorted(ids)]


def _questions(lessons: Sequence[LiveLesson]) -> list[Values]:
    found = []
    for live in lessons:
        present = (s for s in live.review().standings if s.state not in ("left", "excused"))
        graded = [each.to_mark for each in present if each.to_mark]
        for question in live.situation.assignment.written:
            scores = [
                g.score(question.name) for g in graded if g.result.written[question.name] != "blank"
            ]
            found.append(
                {"assignment": live.situation.assignment, "name": question.name}
                | {
                    "all": len(scores),
                    "left": scores.count(None),
                    "blank": len(graded) - len(scores),
                }
            )
    return found


def _open_items(live: LiveLesson) -> list[Item]:
    return [item for item in items_in(live.review()) if item.matter != "unmarked"]


def the_class(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lessons = desk.lessons()
    return {
        "situations": [each.situation for each in lessons],
        "rows": [_row(student, lessons) for student in _everyone(desk, lessons)],
        "to_mark": sum(each["left"] for each in _questions(lessons)),
        "to_decide": sum(len(_open_items(each)) for each in lessons),
    }


def questions(desk: LiveClass, rest: str, asked: Asked) -> Values:
    return {"questions": _questions(desk.lessons())}


def mark(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lesson, question = rest.split("/")
    assignment = desk.room.course.graded(lesson)
    return {"assignment": assignment, "question": question, "rubric": assignment.rubrics[question]}


def _explanations(desk: LiveClass, graded: Graded) -> dict[str, Explanation]:
    return desk.room.results.explanations(graded.assignment.lesson, graded.attempt.file.digest)


def student(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lessons = desk.lessons()
    who = {each.id: each for each in _everyone(desk, lessons)}[rest]
    values: Values = {"who": who, "standings": [(x.situation, x.standing(rest)) for x in lessons]}
    if not lessons:
        return values
    handed_in = [each for each in lessons if each.situation.files_of(rest)]
    live = desk.lesson(asked["lesson"]) if "lesson" in asked else (handed_in or lessons)[-1]
    situation, standing = live.situation, live.standing(rest)
    attempts = attempts_of(situation, standing)
    chosen = (graded for attempt, graded in attempts if str(attempt.file.id) == asked.get("file"))
    graded = next(chosen, standing.counts)
    return values | {
        "situation": situation,
        "s": standing,
        "attempts": attempts,
        "graded": graded,
        "answers": [Answer(rest, graded, name) for name in situation.assignment.all_points]
        if graded and not graded.result.problem
        else [],
        "explanations": _explanations(desk, graded) if graded else {},
        "events": events(desk.room, situation, rest),
        "spelt": partial(spelt, zone=situation.zone),
        "worth": worth,
        "lateness": lateness,
    }


def _changes(desk: LiveClass, live: LiveLesson, standing: Standing) -> list[Values]:
    """Each answer as it was marked, and as it is now."""
    situation, student, found = live.situation, standing.student, list[Values]()
    earlier = [graded for _, graded in attempts_of(situation, standing) if graded]
    for name in changed_answers(situation, student, standing.counts) if standing.counts else ():
        marked = [each for each in earlier if name in each.marks]
        if marked and standing.counts:
            pair = [Answer(student, each, name) for each in (marked[-1], standing.counts)]
            found.append(
                {"pair": pair, "texts": [_explanations(desk, a.graded)[name] for a in pair]}
            )
    return found


def decide(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lessons = desk.lessons()
    return {
        "matters": [
            (
                live.situation,
                name,
                MATTERS[name].heading,
                list(items),
                partial(_changes, desk, live),
            )
            for live in lessons
            for name, items in groupby(_open_items(live), lambda item: item.matter)
        ],
        "everyone": _everyone(desk, lessons),
        "set_aside": [
            (situation.lesson, situation.files[number])
            for situation in (each.situation for each in lessons)
            for number, owner in situation.owners.items()
            if not owner.students and not owner.doubt
        ],
    }


def alike(desk: LiveClass, rest: str, asked: Asked) -> Values:
    assignments = desk.room.assignments()
    lesson = rest or (assignments[-1].lesson if assignments else "")
    return {
        "assignments": assignments,
        "lesson": lesson,
        "pairs": alike_in(desk.room, desk.lesson(lesson).review()) if lesson else [],
    }


PAGES: dict[str, Callable[[LiveClass, str, Asked], Values]] = {"class": the_class} | {
    each.__name__: each for each in (questions, mark, student, decide, alike)
}
