"""Brings a lesson up to date: files that were put in, verdicts that are lacking, and the gradebook."""

from __future__ import annotations

import contextlib
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.times import now
from autograder.bridge.push import show
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import Elsewhere, Grader, fingerprint_in
from autograder.classroom.receiving import take_in_submitted
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import StudentGrade
from autograder.intake.labels import ReceivedFile
from autograder.record.store import Decision

_BATCH = 25
Progress = Callable[[str, int], contextlib.AbstractContextManager[Callable[[], object]]]


def cores() -> int:
    if sys.platform == "linux":  # a container may have fewer than the machine
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass
class RunOptions:
    """How files are run, and what came of that."""

    jobs: int = field(default_factory=cores)
    student: str | None = None
    retry: bool = False
    force: bool = False
    secrets: Sequence[Path] = ()
    elsewhere: Elsewhere | None = None
    progress: Progress = lambda lesson, total: contextlib.nullcontext(lambda: None)
    protections: dict[str, bool] = field(default_factory=dict)
    lowered: list[Decision] = field(default_factory=list)


@dataclass
class Review:
    state: LessonState
    student_grades: list[StudentGrade]

    @property
    def assignment(self) -> Assignment:
        return self.state.assignment


def state_of_lesson(classroom: Classroom, assignment: Assignment) -> LessonState:
    """With the verdicts that there are. Nothing is run or written."""
    lesson, settings = assignment.lesson, classroom.settings
    results = classroom.results.current(lesson, fingerprint_in(classroom, assignment))
    facts, files = classroom.lesson_facts(lesson), classroom.record.files(lesson)
    return LessonState(assignment, classroom.facts, facts, files, results, settings.timezone, now())


def _to_run(state: LessonState, how: RunOptions) -> Iterator[ReceivedFile]:
    def is_lacking(file: ReceivedFile) -> bool:
        result = state.result_of(file)
        return not file.problem and (
            not result
            or how.force
            or (how.retry and (result.is_passing_trouble or bool(result.untried)))
        )

    for student in [how.student] if how.student else state.students():
        if any(map(is_lacking, state.files_of(student))):
            yield from filter(is_lacking, state.worth_grading(student))


def run_files(classroom: Classroom, state: LessonState, how: RunOptions) -> None:
    files = list({file.digest: file for file in _to_run(state, how)}.values())
    if not files:
        return
    lesson, checks = state.lesson, fingerprint_in(classroom, state.assignment)
    earlier = classroom.results.outdated_scores(lesson, checks)
    grader = Grader(classroom, state.assignment, how.secrets, how.elsewhere)
    with (
        how.progress(lesson, len(files)) as advance,
        contextlib.closing(grader.grade(files, how.jobs)) as graded,
    ):
        while batch := list(islice(graded, _BATCH)):
            for file, result, _ in batch:
                state.results[file.digest] = result
                if not result.problem and result.score < (before := earlier.get(file.digest, 0)):
                    about = {"file": file.id, "before": before, "after": result.score}
                    how.lowered.append(classroom.record.decide(lesson, "lowered", "", "", **about))
                advance()
            classroom.results.save(lesson, checks, {file.digest: (r, e) for file, r, e in batch})
    how.protections |= grader.protections


def review(classroom: Classroom, assignment: Assignment, how: RunOptions | None = None) -> Review:
    how = how or RunOptions()
    take_in_submitted(classroom, assignment.lesson)
    state = state_of_lesson(classroom, assignment)
    run_files(classroom, state, how)
    checks = fingerprint_in(classroom, assignment)
    return Review(state, show(classroom, state, checks, how.force))
