"""Answers as a marker meets them, and giving them marks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from autograder.base.errors import CourseError
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import (
    UNMARKED,
    Mark,
    ScoredAttempt,
    is_number,
    rubric_points,
)
from autograder.record.decisions import Marking, RubricChange
from autograder.record.store import Record
from mytorch.language import Text

_LONGEST_COMMENT = 20_000


class Answer(NamedTuple):
    """One student's answer to one question, in one attempt."""

    student: str
    graded: ScoredAttempt
    question: str

    @property
    def digest(self) -> str:
        return self.graded.result.answers[self.question]

    @property
    def mark(self) -> Mark:
        return self.graded.marks.get(self.question, UNMARKED)

    def decisions(self, state: LessonState) -> list[Marking]:
        return state.marks_on(self.student, self.graded.result).get(self.question, [])

    def version(self, state: LessonState) -> int:
        """A number that grows whenever anyone marks this answer."""
        return max((each.id for each in self.decisions(state)), default=0)


def answers_to(question: str, state: LessonState) -> list[list[Answer]]:
    """The answers that count and are not blank, in groups of equal answers with equal marks."""
    alike = defaultdict(list)
    for each in state.grades():
        graded = each.to_mark
        if each.is_present and graded and graded.result.written[question] != "blank":
            answer = Answer(each.student, graded, question)
            alike[answer.digest, answer.mark].append(answer)
    # In the order of the digests, which says nothing of whose they are.
    return sorted(alike.values(), key=lambda group: group[0].digest)


def check_points(points: object, most: float, least: float = 0) -> float:
    if not (isinstance(points, (int, float)) and is_number(points) and least <= points <= most):
        message = Text(
            "Points must be a number from {least:g} to {most:g}, not {points!r}.",
            "점수는 {least:g} 이상 {most:g} 이하의 수여야 합니다: {points!r}",
        )
        raise CourseError(message(least=least, most=most, points=points))
    return float(points)


def give_mark(
    record: Record, state: LessonState, answers: Sequence[Answer], mark: Mark, who: str = ""
) -> None:
    """Gives answers a mark, and leaves their extra credit as it is. Call it in a transaction."""
    question, comment = answers[0].question, (mark.comment or "").strip() or None
    most, points = state.assignment.points[question], mark.points
    if mark.items is not None:
        points = rubric_points(state.rubric(question), mark.items, most)
    if points is not None:
        check_points(points, most)
    if len(comment or "") > _LONGEST_COMMENT:
        message = Text("A comment may have {n:,} characters.", "의견은 {n:,}자까지 쓸 수 있습니다.")
        raise CourseError(message(n=_LONGEST_COMMENT))
    fields = {"points": points, "comment": comment, "items": mark.items}
    for each in answers:
        if not each.decisions(state) or each.mark != each.mark._replace(**fields):  # type: ignore[arg-type]
            file = each.graded.attempt.file.id
            record.add(
                state.lesson, [Marking(file, question, fields, student=each.student, who=who)]
            )


def change_rubric(
    record: Record,
    state: LessonState,
    question: str,
    item: int | None,
    points: float,
    text: str = "",
    is_removed: bool = False,
) -> None:
    """Gives an item new points, which may be below 0, or with no `item` adds one.

    One that the class has added can also be reworded, removed and put back.
    """
    most, items, text = state.assignment.points[question], state.rubric(question), text.strip()
    check_points(points, most, -most)
    if item is None and not text:
        raise CourseError(Text("Say what the item is for.", "항목의 내용을 적으세요.")())
    if item is None:  # the same words again, as after a double click, are the same item
        item = next((at for at, each in enumerate(items) if each.text() == text), None)
    if item is not None:
        before, is_added = items[item], item >= len(state.assignment.rubrics[question].items)
        text, is_removed = text if text and is_added else before.text(), is_removed and is_added
        if (points, text, is_removed) == (before.points, before.text(), before.is_removed):
            return
    record.add(state.lesson, [RubricChange(question, item, points, text, is_removed)])
