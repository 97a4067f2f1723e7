"""The only way in which a stored score changes: every hand-in is run again, in a new round."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import Grader, RunOptions
from autograder.classroom.verdicts import FAILURE_WORDS
from autograder.grades.lesson_state import LessonState
from autograder.grades.rounding import rounded
from autograder.grades.scoring import ScoredAttempt, StudentGrade
from autograder.record.decisions import Edition, Regrade, UndoneRegrade
from mytorch.language import Text

_NOT_RUN = Text(
    "Nothing was changed, since {file} could not be run again. {why}",
    "{file} 파일을 다시 실행하지 못해 아무것도 바꾸지 않았습니다. {why}",
)
_RUBRIC_IN_USE = Text(
    "Answers to {question} were marked with its rubric, whose items have been added to, removed or reordered since. "
    "Put them back in lesson.md, and add items at the desk.",
    "{question} 답안을 채점한 뒤에 채점 기준의 항목이 추가 또는 삭제되었거나 순서가 바뀌었습니다. "
    "lesson.md의 항목을 되돌리고, 새 항목은 채점 데스크에서 추가하세요.",
)
_OTHER_FILE = Text("{file} counts in place of {other}", "{other} 대신 {file} 반영")
_UNREADABLE = Text("the file cannot be graded", "채점할 수 없는 파일")
_READABLE = Text("the file can now be graded", "이제 채점할 수 있는 파일")


class Change(NamedTuple):
    """One student's points before and after, each with its maximum."""

    student: str
    name: str
    before: str
    after: str
    causes: list[str]
    direction: int
    """1 if their share of the points rises, -1 if it falls, and otherwise 0."""

    @property
    def is_any(self) -> bool:
        return self.before != self.after or bool(self.causes)


def _points(state: LessonState, grade: StudentGrade) -> str:
    """A grade or, while marks or answers to questions are missing, its range."""
    return (
        f"{f'{rounded(grade.low):g}' if grade.low == grade.high else grade.span} / {state.most:g}"
    )


def _share(state: LessonState, grade: StudentGrade) -> float:
    return (grade.low + grade.high) / 2 / (state.most or 1)


def _question(scored: ScoredAttempt, name: str, with_most: bool) -> str:
    if name not in scored.assignment.points or name in scored.uncounted:
        return "–"
    score = "?" if (points := scored.score(name)) is None else f"{rounded(points):g}"
    return f"{score}/{scored.assignment.points[name]:g}" if with_most else score


def _verdict(scored: ScoredAttempt, name: str) -> Text:
    if name in (*scored.result.untried, *scored.result.refused):
        return Text("could not be tried", "실행하지 못함")
    loss = scored.result.lost.get(name)
    return FAILURE_WORDS[loss.failure] if loss else Text("Passed", "통과")


def _causes(before: ScoredAttempt, after: ScoredAttempt) -> Iterator[str]:
    """What differs between two gradings, question by question."""
    if before.attempt.file.id != after.attempt.file.id:
        yield _OTHER_FILE(file=after.attempt.file.handle, other=before.attempt.file.handle)
    if before.result.problem or after.result.problem:
        if not (before.result.problem and after.result.problem):
            yield (_READABLE if before.result.problem else _UNREADABLE)()
        return
    then, now = before.assignment.points, after.assignment.points
    for name in then | now:
        old, new = (
            _question(each, name, then.get(name) != now.get(name)) for each in (before, after)
        )
        is_tested = name in before.assignment.exercises and name in after.assignment.exercises
        verdicts = _verdict(before, name), _verdict(after, name)
        why = f" ({verdicts[1]()})" if is_tested and verdicts[0] != verdicts[1] else ""
        if old != new or (why and name in {*before.result.refused, *after.result.refused}):
            yield f"{name} {old} → {new}{why}"


def changes(before: LessonState, after: LessonState) -> list[Change]:
    """What happens to each student who has handed in, or may have."""
    found = []
    for student in sorted({*before.students(), *after.students()}):
        old, new = before.grade_of(student), after.grade_of(student)
        if old.counts or new.counts or old.doubts or new.doubts:
            causes = list(_causes(old.counts, new.counts)) if old.counts and new.counts else []
            gain = round(_share(after, new) - _share(before, old), 9)
            points = _points(before, old), _points(after, new)
            found.append(Change(student, new.name, *points, causes, (gain > 0) - (gain < 0)))
    return found


def next_round(classroom: Classroom, edition: Edition) -> Edition:
    """An edition as a regrade would adopt it."""
    rounds = [each.round for each in classroom.facts.every(Edition) if each.name == edition.name]
    return replace(
        edition,
        round=max(rounds) + 1,
        replaces=classroom.facts.editions[edition.name].round,
        who="",
    )


def _require_the_same_items(before: LessonState, after: LessonState) -> None:
    """Refuses a rubric in which a mark's items, which are kept by their places, would be other ones."""
    marks = (mark for on_file in before.facts.marks.values() for mark in on_file)
    used = {mark.question for mark in marks if mark.fields.get("items")}
    used |= {each.question for each in before.facts.rubric_changes}
    for question in sorted(
        used & before.assignment.rubrics.keys() & after.assignment.rubrics.keys()
    ):
        old, new = (
            [item.text.en for item in s.assignment.rubrics[question].items] for s in (before, after)
        )
        if len(old) != len(new) or any(a != b and b in old for a, b in zip(old, new, strict=True)):
            raise CourseError(_RUBRIC_IN_USE(question=question))


def trial(
    classroom: Classroom, before: LessonState, edition: Edition, how: RunOptions
) -> LessonState:
    """The lesson as it would be under the edition of a `next_round`. No verdict is stored."""
    state = classroom.state_under(edition)
    _require_the_same_items(before, state)
    with contextlib.closing(Grader(classroom, edition, how)) as grader:
        after = grader.try_out(state)
    for file in after.files.values():
        now, then = after.results.get(file.digest), before.results.get(file.digest)
        if now and now.problem and now.is_passing_trouble and not (then and then.problem):
            raise CourseError(_NOT_RUN(file=file.handle, why=now.problem))
    return after


def _note(
    classroom: Classroom, kind: type[Regrade], before: LessonState, after: LessonState
) -> None:
    said = (
        kind(c.before, c.after, student=c.student, reason=", ".join(c.causes))
        for c in changes(before, after)
    )
    classroom.record.add(before.lesson, said)


def apply(classroom: Classroom, before: LessonState, after: LessonState, edition: Edition) -> None:
    """Makes a `trial` count, all at once."""
    with database.transaction(classroom.record.db):
        classroom.verdicts.add(edition, after.results)
        _note(classroom, Regrade, before, after)
        classroom.adopt(edition)


def undo(classroom: Classroom, before: LessonState, how: RunOptions) -> LessonState:
    """Goes back to the edition and the verdicts from before the last regrade."""
    present = classroom.catalog.edition(before.lesson)
    earlier = [
        e
        for e in classroom.facts.every(Edition)
        if (e.name, e.round) == (present.name, present.replaces)
    ]
    if not earlier:
        message = Text(
            "{lesson} has no regrade to undo.", "{lesson} 수업에는 되돌릴 재채점이 없습니다."
        )
        raise CourseError(message(lesson=before.lesson))
    edition = replace(earlier[-1], who="")
    state = classroom.state_under(edition)
    _require_the_same_items(before, state)
    with contextlib.closing(Grader(classroom, edition, how)) as grader:
        after = grader.run(state)  # the files that have come since
    with database.transaction(classroom.record.db):
        _note(classroom, UndoneRegrade, before, after)
        classroom.adopt(edition)
    return after
