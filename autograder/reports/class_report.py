"""One page for the instructor: how the class did, and who needs looking after."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import Any

from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import ScoredAttempt
from autograder.lms.grades import Column, column_of, sheet_of
from autograder.reports.agenda import AGENDA_KINDS, commands_for, items_in
from autograder.reports.pages import render, streamed
from mytorch.language import Text, get_language

_MOST_MISTAKES = 6
_MOST_BARS = 26


def _commonest_mistakes(
    classroom: Classroom, graded: dict[str, ScoredAttempt]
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
            "example": classroom.explanations(graded[students[0]])[name],
        }
        for (name, failure, _), students in commonest
    ]


def _outcomes(name: str, most: float, graded: Iterable[ScoredAttempt]) -> Counter[str]:
    def outcome(each: ScoredAttempt) -> str:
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

    return Counter(map(outcome, graded))


def _histogram(scores: Sequence[float], most: float) -> dict[int, int]:
    step = math.ceil((most + 1) / _MOST_BARS)
    counts = Counter(int(min(max(score, 0), most) // step) for score in scores)
    return {at * step: counts[at] for at in range(int(most // step) + 1)}


def _section(classroom: Classroom, state: LessonState, folder: str) -> str:
    assignment = state.assignment
    present = [each for each in state.grades() if each.is_present]
    graded = {s.student: s.counts for s in present if s.counts and not s.counts.result.problem}
    finals = [grade for each in present if (grade := each.grade) is not None]
    matters = [
        (AGENDA_KINDS[name], list(items))
        for name, items in groupby(items_in(state), lambda item: item.kind)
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
        mistakes=_commonest_mistakes(classroom, graded),
        state=state,
        matters=[(matter, items, commands_for(state, items, folder)) for matter, items in matters],
        name_of=state.of_class.name_of,
    )


def class_report(classroom: Classroom, states: Iterable[LessonState], folder: str) -> Iterator[str]:
    """Renders the report, in pieces, since a large class's is long."""
    sections, columns, with_page = [], list[Column](), dict[str, set[str]]()
    for state in states:
        sections.append(_section(classroom, state, folder))
        columns.append(column_of(state))
        lesson = state.lesson
        with_page[lesson] = {
            path.parent.name for path in classroom.root.glob(f"feedback/*/{lesson}")
        }
    return streamed(
        "report.html",
        title=Text("Report on {name}", "{name} 보고서")(name=classroom.root.name),
        sections=sections,
        columns=columns,
        with_page=with_page,
        students=sheet_of(columns, classroom.facts.roster).students,
    )
