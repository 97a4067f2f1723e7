"""One page for the instructor: how the class did, and who needs looking after."""

from __future__ import annotations

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from autograder.classroom.folder import Classroom
from autograder.classroom.review import Review
from autograder.grades.scoring import ScoredAttempt
from autograder.intake.roster import Student
from autograder.lms.grades import Column, column_of
from autograder.reports.agenda import AGENDA_KINDS, commands_for, items_in
from autograder.reports.pages import render, streamed
from mytorch.language import Text, get_language

_MOST_MISTAKES = 6
_MOST_BARS = 26


def _commonest_mistakes(
    classroom: Classroom, lesson: str, graded: dict[str, ScoredAttempt]
) -> list[dict[str, Any]]:
    makers = defaultdict(list)
    for student, each in graded.items():
        for name, loss in each.result.lost.items():
            if loss.failure != "blank" and (each.score(name) or 0) < each.assignment.points[name]:
                makers[name, loss.failure, loss.mistake].append(student)
    commonest = sorted(makers.items(), key=lambda item: -len(item[1]))[:_MOST_MISTAKES]
    return [
        {
            "exercise": name,
            "failure": failure,
            "students": students,
            "example": classroom.results.explanations(
                lesson, graded[students[0]].attempt.file.digest
            )[name],
        }
        for (name, failure, _), students in commonest
    ]


def _outcomes(name: str, most: float, graded: Iterable[ScoredAttempt]) -> Counter[str]:
    def log(each: ScoredAttempt) -> str:
        if (score := each.score(name)) is None:
            return "waiting"
        status = (
            each.result.lost[name].failure
            if name in each.result.lost
            else each.result.written.get(name)
        )
        return (
            "passed" if score >= most else "blank" if status == "blank" and not score else "failed"
        )

    return Counter(map(log, graded))


def _histogram(scores: Sequence[float], most: float) -> dict[int, int]:
    step = math.ceil((most + 1) / _MOST_BARS)
    counts = Counter(int(min(max(score, 0), most) // step) for score in scores)
    return {at * step: counts[at] for at in range(int(most // step) + 1)}


def _section(classroom: Classroom, review: Review, folder: str) -> str:
    state, assignment = review.state, review.assignment
    present = [each for each in review.student_grades if each.status not in ("left", "excused")]
    graded = {s.student: s.counts for s in present if s.counts and s.status != "needs_attention"}
    finals = [grade for each in present if (grade := each.grade) is not None]
    matters = [
        (AGENDA_KINDS[name], list(items))
        for name, items in groupby(items_in(review), lambda item: item.matter)
    ]
    return render(
        "report_lesson.html",
        lesson=assignment.lesson,
        title=assignment.title.in_language(get_language()),
        most=state.most,
        present=present,
        graded=graded,
        finals=finals,
        mean=finals and statistics.fmean(finals),
        median=finals and statistics.median(finals),
        histogram=_histogram(finals, state.most),
        questions={
            name: _outcomes(name, most, graded.values()) for name, most in assignment.points.items()
        },
        mistakes=_commonest_mistakes(classroom, assignment.lesson, graded),
        state=state,
        matters=[
            (matter, items, commands_for(items[0], assignment.lesson, folder))
            for matter, items in matters
        ],
        name_of=state.of_class.name_of,
    )


def class_report(classroom: Classroom, reviews: Iterable[Review], folder: str) -> Iterator[str]:
    """In pieces, since a large class's is long."""
    sections, columns, with_page = [], list[Column](), dict[str, set[str]]()
    for review in reviews:
        sections.append(_section(classroom, review, folder))
        columns.append(column_of(review.state, review.student_grades))
        lesson = review.state.lesson
        with_page[lesson] = {
            path.parent.name for path in classroom.root.glob(f"feedback/*/{lesson}")
        }
    roster = classroom.facts.roster
    everyone = sorted(set(roster).union(*(column.grades for column in columns)))
    return streamed(
        "report.html",
        title=Text("Report on {name}", "{name} 보고서")(name=classroom.root.name),
        sections=sections,
        columns=columns,
        with_page=with_page,
        students=[roster.get(student) or Student(student) for student in everyone],
    )
