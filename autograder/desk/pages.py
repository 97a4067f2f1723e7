"""What each of the desk's pages shows."""

import statistics
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any

from autograder.base.times import spelt, system_zone
from autograder.classroom.marking import Answer
from autograder.classroom.rules import BONUS_WAITS
from autograder.classroom.undoing import batches, undoable
from autograder.desk.alike import alike_in
from autograder.desk.live import LiveClass, answer_in
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import StudentGrade
from autograder.intake.roster import Student
from autograder.record.decisions import (
    CameLater,
    Deadline,
    Decision,
    Disregard,
    DraftRuling,
    Extension,
    HandInTime,
    LessonRule,
    Marking,
    OnTime,
    Ownership,
    Pick,
    SectionExtension,
    SharedDeadlines,
)
from autograder.record.explanations import Explanation
from autograder.record.wording import line_of
from autograder.reports.agenda import (
    AGENDA_KINDS,
    AgendaItem,
    asks_about_late_marks,
    items_in,
    shared_places,
)
from autograder.reports.history import attempts_of, events, slip_line, worth
from autograder.reports.terminal import lateness
from mytorch.language import Text

Values = dict[str, Any]
Asked = Mapping[str, str]

BEHIND_BELOW, BEHIND_OVER = 0.6, 3
_ANSWERS = (OnTime, HandInTime, CameLater, Disregard, DraftRuling, Pick, Extension, SharedDeadlines)
_MOST_DECIDED = 30


def _share(grade: StudentGrade, most: float) -> float | None:
    """A student's share of the points known so far. None where the lesson says nothing yet."""
    if grade.status == "missing":
        return 0
    if not grade.counts or grade.status not in ("graded", "unmarked"):
        return None
    points = grade.counts.assignment.points
    known = most - sum(points[name] for name in grade.counts.waiting)
    return grade.low / known if known else None


def _row(student: Student, lessons: Sequence[LessonState]) -> Values:
    grades = [each.grade_of(student.id) for each in lessons]
    shares = [
        _share(grade, each.most) if each.files else None
        for grade, each in zip(grades, lessons, strict=True)
    ]
    known = [share for share in shares if share is not None]
    return {
        "student": student,
        "cells": list(zip(grades, shares, strict=True)),
        "mean": statistics.fmean(known) if known else None,
        "is_behind": bool(known) and statistics.fmean(known[-BEHIND_OVER:]) < BEHIND_BELOW,
    }


def _everyone(desk: LiveClass, lessons: Sequence[LessonState]) -> list[Student]:
    roster = desk.room.facts.roster
    ids = set(roster).union(*(each.students() for each in lessons))
    return [roster.get(each) or Student(each) for each in sorted(ids)]


def _questions(lessons: Sequence[LessonState]) -> list[Values]:
    found = []
    for state in lessons:
        present = (s for s in state.grades() if s.is_present)
        graded = [each.to_mark for each in present if each.to_mark]
        for question in state.assignment.written.values():
            scores = [
                g.score(question.name) for g in graded if g.result.written[question.name] != "blank"
            ]
            found.append(
                {"assignment": state.assignment, "name": question.name}
                | {
                    "all": len(scores),
                    "left": scores.count(None),
                    "blank": len(graded) - len(scores),
                }
            )
    return found


def _open_items(state: LessonState) -> list[AgendaItem]:
    return [item for item in items_in(state) if item.kind != "unmarked"]


def _scores_in_doubt(desk: LiveClass) -> list[tuple[str, float, str, Text]]:
    return [
        (name, scores.out_of, student, why)
        for name, scores in desk.room.facts.scores.items()
        for student, why in scores.by_student.items()
        if isinstance(why, Text) and student not in desk.room.facts.left
    ]


def the_class(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lessons = desk.lessons()
    return {
        "states": lessons,
        "rows": [_row(student, lessons) for student in _everyone(desk, lessons)],
        "to_mark": sum(each["left"] for each in _questions(lessons)),
        "to_decide": sum(len(_open_items(each)) for each in lessons) + len(_scores_in_doubt(desk)),
    }


def questions(desk: LiveClass, rest: str, asked: Asked) -> Values:
    return {"questions": _questions(desk.lessons())}


def mark(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lesson, question = rest.split("/")
    assignment = desk.room.catalog.graded(lesson)
    return {"assignment": assignment, "question": question, "rubric": assignment.rubrics[question]}


def student(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lessons = desk.lessons()
    who = {each.id: each for each in _everyone(desk, lessons)}[rest]
    values: Values = {
        "who": who,
        "grades": [(x, x.grade_of(rest)) for x in lessons],
        "scores": [
            (name, each.out_of, each.by_student.get(rest))
            for name, each in desk.room.facts.scores.items()
        ],
        "everyone": _everyone(desk, lessons),
    }
    if not lessons:
        return values
    handed_in = [each for each in lessons if each.files_of(rest)]
    state = desk.lesson(asked["lesson"]) if "lesson" in asked else (handed_in or lessons)[-1]
    grade = state.grade_of(rest)
    attempts = attempts_of(state, grade)
    chosen = (graded for attempt, graded in attempts if str(attempt.file.id) == asked.get("file"))
    graded = next(chosen, grade.counts)
    return values | {
        "state": state,
        "s": grade,
        "attempts": attempts,
        "graded": graded,
        "answers": [Answer(rest, graded, name) for name in state.assignment.points]
        if graded and not graded.result.problem
        else [],
        "explanations": desk.room.explanations(graded) if graded else {},
        "events": events(desk.room, state, rest),
        "undoable": {
            each.id
            for facts in (state.facts, state.of_class)
            for each in undoable(facts)
            if not isinstance(each, (LessonRule, SectionExtension))  # those are for everyone
        },
        "slip_line": slip_line(state, grade),
        "bonus_waits": BONUS_WAITS,
        "spelt": partial(spelt, zone=state.zone),
        "worth": worth,
        "lateness": lateness,
    }


def _changes(desk: LiveClass, state: LessonState, item: AgendaItem) -> list[Values]:
    """Each answer of an item as it was marked, and as it is now."""
    assert item.grade and item.doubt
    attempts = [scored for _, scored in attempts_of(state, item.grade) if scored]
    new = next(each for each in attempts if each.attempt.holds(item.doubt.files[0].id))
    found = []
    for name in item.doubt.subjects:
        if marked := [each for each in attempts if name in each.marks]:
            pair = [Answer(item.grade.student, each, name) for each in (marked[-1], new)]
            found.append(
                {"pair": pair, "texts": [desk.room.explanations(a.graded)[name] for a in pair]}
            )
    return found


def _open_answers(
    desk: LiveClass, state: LessonState, item: AgendaItem
) -> list[tuple[Answer, Explanation]]:
    """The answers whose points an item asks for."""
    assert item.grade and item.doubt
    student, file = item.grade.student, item.doubt.files[0].id
    answers = [answer_in(state, student, file, name) for name in item.doubt.subjects]
    # Where another file may do better, it is that one's answer that has to be looked at.
    explanations = desk.room.explanations_of(state.lesson, item.doubt.files[-1])
    own = desk.room.explanations(answers[0].graded)
    return [(each, (explanations or own)[each.question]) for each in answers]


def _batches(state: LessonState, items: Sequence[AgendaItem]) -> list[tuple[str, list[int]]]:
    """For each download that several items share, its name and its files among them."""
    return [
        (
            Path(place).name,
            [
                f.id
                for item in items
                for f in item.files
                if state.deliveries[f.deliveries[0]].place == place
            ],
        )
        for place in shared_places(state, items)
    ]


def _decided(desk: LiveClass, lessons: Sequence[LessonState]) -> list[Values]:
    """The latest answers to open questions, each with all that the same click decided."""

    def is_an_answer(state: LessonState, decision: Decision) -> bool:
        if isinstance(decision, Marking):  # but not the everyday marking
            is_written = decision.question in state.assignment.written
            return not is_written or len(state.files_of(decision.student)) > 1
        if isinstance(decision, Ownership):  # an account's goes with its file's
            return (
                decision.file in state.files and decision.subject == state.files[decision.file].key
            )
        return isinstance(decision, _ANSWERS)

    found: list[Values] = []
    for state in lessons:
        scopes = [state.facts, state.of_class] if state is lessons[-1] else [state.facts]
        answers = (d for facts in scopes for d in undoable(facts) if is_an_answer(state, d))
        for first, *others in batches(answers):
            about = {"first": first, "line": line_of(first, state.zone), "lesson": state.lesson}
            found.append(about | {"ids": [each.id for each in (first, *others)]})
    return sorted(found, key=lambda each: -each["ids"][0])[:_MOST_DECIDED]


def rules(desk: LiveClass, rest: str, asked: Asked) -> Values:
    names = [each.lesson for each in desk.room.assignments()]
    state = desk.lesson(rest or names[-1]) if names else None
    roster, zone = desk.room.facts.roster.values(), desk.room.settings.timezone
    return {
        "names": names,
        "state": state,
        "deadline": state and state.facts.standing(Deadline).get("", Deadline()),
        "sections": sorted({each.section for each in roster if each.section}),
        "has_groups": any(each.group for each in roster),
        "spelt": lambda time: spelt(time, zone) if time else "",
    }


def decide(desk: LiveClass, rest: str, asked: Asked) -> Values:
    lessons = desk.lessons()
    return {
        "matters": [
            (state, name, AGENDA_KINDS[name].heading, list(items))
            for state in lessons
            for name, items in groupby(_open_items(state), lambda item: item.kind)
        ],
        "changes": partial(_changes, desk),
        "open_answers": partial(_open_answers, desk),
        "batches": _batches,
        "asks_about_late_marks": asks_about_late_marks,
        "system_zone": system_zone,
        "everyone": _everyone(desk, lessons),
        "decided": _decided(desk, lessons),
        "scores_in_doubt": _scores_in_doubt(desk),
        "set_aside": [
            (state.lesson, state.files[number])
            for state in lessons
            for number, owner in state.owners.items()
            if not owner.students and not owner.doubt
        ],
    }


def alike(desk: LiveClass, rest: str, asked: Asked) -> Values:
    assignments = desk.room.assignments()
    lesson = rest or (assignments[-1].lesson if assignments else "")
    return {
        "assignments": assignments,
        "lesson": lesson,
        "pairs": alike_in(desk.room, desk.lesson(lesson)) if lesson else [],
    }


PAGES: dict[str, Callable[[LiveClass, str, Asked], Values]] = {"class": the_class} | {
    each.__name__: each for each in (questions, mark, student, decide, rules, alike)
}
