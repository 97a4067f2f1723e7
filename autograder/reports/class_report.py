"""One page for the instructor: how the class did, and who needs looking after."""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import UNMARKED, Mark, ScoredAttempt, is_number
from autograder.lms.grades import Column, column_of, sheet_of
from autograder.reports.agenda import AGENDA_KINDS, commands_for, items_in
from autograder.reports.feedback import write_feedback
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
            is_a_mistake = loss.failure not in ("blank", "accuracy")  # the ranking shows the second
            if is_a_mistake and (each.score(name) or 0) < each.assignment.points[name]:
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


class Place(NamedTuple):
    """A student's row in a ranking. One whose model could not be scored has no rank."""

    student: str
    attempt: ScoredAttempt
    rank: int | None
    accuracy: float | None


def _ranking(name: str, graded: Mapping[str, ScoredAttempt]) -> list[Place]:
    """The students by their models' accuracy. Equals share a rank."""
    found = {student: each.result.accuracies.get(name) for student, each in graded.items()}
    best_first = sorted((each for each in found.values() if each is not None), reverse=True)
    ranks = {accuracy: at for at, accuracy in reversed(list(enumerate(best_first, 1)))}
    places = (Place(s, graded[s], None if a is None else ranks[a], a) for s, a in found.items())
    return sorted(places, key=lambda each: (each.rank or math.inf, each.student))


def _rankings(graded: Mapping[str, ScoredAttempt]) -> dict[str, list[Place]]:
    names = {name for each in graded.values() for name in each.result.accuracies}
    return {name: _ranking(name, graded) for name in sorted(names)}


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


def _most_missed(state: LessonState, graded: Mapping[str, ScoredAttempt]) -> list[dict[str, Any]]:
    """The rubric's items by how many answers lost points on them, of those marked by the rubric."""
    found: list[dict[str, Any]] = []
    for name in state.assignment.written:
        marks = (each.marks.get(name, UNMARKED).items for each in graded.values())
        chosen = [each for each in marks if each is not None]
        for at, item in enumerate(state.rubric(name)):
            missed = sum((at in each) == (item.points < 0) for each in chosen)
            if missed and item.points and not item.is_removed:
                found.append({"question": name, "item": item, "missed": missed, "of": len(chosen)})
    return sorted(found, key=lambda each: -each["missed"] / each["of"])


def _overrides(
    graded: Mapping[str, ScoredAttempt],
) -> Iterator[tuple[str, str, float | None, Mark]]:
    """Each student and exercise whose points a person has changed, with the checks' points and the mark."""
    for student, each in graded.items():
        for name, mark in each.marks.items():
            if name in each.assignment.exercises and is_number(mark.points):
                yield student, name, each.automatic(name), mark


def _section(classroom: Classroom, state: LessonState, folder: str) -> str:
    assignment = state.assignment
    present = [each for each in state.grades() if each.is_present]
    graded = {s.student: s.counts for s in present if s.counts and not s.counts.result.problem}
    finals = [grade for each in present if (grade := each.grade) is not None]
    waiting = [each.low for each in present if each.status == "unmarked" and each.counts]
    scores = finals + waiting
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
        waiting=len(waiting),
        mean=scores and statistics.fmean(scores),
        median=scores and statistics.median(scores),
        histogram=scores and _histogram(scores, state.most),
        rankings=_rankings(graded),
        missed=_most_missed(state, graded),
        overrides=list(_overrides(graded)),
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
        if any(classroom.root.glob(f"feedback/*/{lesson}")):  # the report links to them
            write_feedback(classroom, state)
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
