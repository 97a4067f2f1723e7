"""One page for the instructor: how the class did, and who needs looking after."""

from __future__ import annotations

import json
import statistics
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

from autograder.classroom.collecting import unmatched_in
from autograder.classroom.explanations import load_explanations
from autograder.classroom.folder import Classroom
from autograder.classroom.standing import Standing
from autograder.lessons.assignment import Assignment, source_of
from autograder.reports.pages import render
from mytorch.language import Text, get_language

_MOST_MISTAKES = 6


def _commonest_mistakes(
    classroom: Classroom, lesson: str, graded: Sequence[Standing]
) -> list[dict[str, Any]]:
    makers = defaultdict(list)
    for standing in graded:
        for name, mark in standing.result.exercises.items() if standing.result else ():
            if mark["failure"] not in (None, "blank"):
                makers[name, mark["failure"], mark["mistake"]].append(standing.student)
    return [
        {
            "exercise": name,
            "failure": failure,
            "count": len(students),
            "student": students[0],
            "example": load_explanations(classroom.explanations(students[0], lesson)).get(name),
        }
        for (name, failure, _), students in sorted(makers.items(), key=lambda item: -len(item[1]))[
            :_MOST_MISTAKES
        ]
    ]


def _rubrics(assignment: Assignment) -> list[tuple[str, str]]:
    """Each written question, with its model answer and rubric."""
    path = assignment.solutions(get_language())
    names = {question.name for question in assignment.written}
    cells = json.loads(path.read_bytes())["cells"]
    return [(source_of(a), source_of(b)) for a, b in pairwise(cells) if b["id"] in names]


def _section(
    classroom: Classroom, assignment: Assignment, standings: Sequence[Standing]
) -> dict[str, Any]:
    results = [s.result for s in standings if s.result and not s.result.problem]
    scores = [result.score or 0 for result in results]
    full = sum(assignment.points.values())
    counts = Counter(int(score) for score in scores)

    def outcomes(name: str) -> Counter[str]:
        failures = (
            result.exercises[name]["failure"] for result in results if name in result.exercises
        )
        return Counter(
            "passed" if f is None else "blank" if f == "blank" else "failed" for f in failures
        )

    graded = [s for s in standings if s.result and not s.result.problem]
    return {
        "title": assignment.title(get_language()),
        "full": full,
        "scores": scores,
        "mean": statistics.fmean(scores or [0]),
        "median": statistics.median(scores or [0]),
        "histogram": [counts[score] for score in range(int(full) + 1)],
        "exercises": {name: outcomes(name) for name in assignment.points},
        "mistakes": _commonest_mistakes(classroom, assignment.lesson, graded),
        "rubrics": _rubrics(assignment),
        "standings": standings,
        "unmatched": unmatched_in(classroom, assignment.lesson),
    }


def class_report(classroom: Classroom, lessons: Mapping[Assignment, Sequence[Standing]]) -> bytes:
    sections = [_section(classroom, *item) for item in lessons.items()]
    return render(
        "report.html",
        title=Text("Report on {name}", "{name} 보고서")(name=classroom.root.name),
        sections=sections,
    )
