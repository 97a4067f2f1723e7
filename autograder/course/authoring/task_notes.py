"""What is added to a lesson's text from its checks, so that the two cannot drift apart."""

from collections.abc import Iterator
from itertools import pairwise

from autograder.checks.exercises import Exercise
from autograder.checks.rules import words_of
from autograder.course.authoring.source import Block, ModelCode, ModelText, Prose
from mytorch.language import Text

_MEMORY = {
    "view": Text("the result shares the input's memory", "결과는 입력과 메모리를 공유"),
    "copy": Text("the result is a copy", "결과는 복사본"),
}
_BY_PARTS = Text("each right part earns points", "맞힌 부분마다 부분 점수")
_BY_GROUPS = Text("each kind of input earns points", "입력의 종류마다 부분 점수")
_STARRED = Text(
    "Each exercise counts towards the lesson's {most:g} points. The ★ exercises, which go further, carry {starred:g} "
    "of them, unless your instructor has said that they do not count.",
    "이 수업은 {most:g}점 만점이고, 모든 문제가 점수에 들어갑니다. 그중 {starred:g}점은 한 걸음 더 나아가는 ★ 문제의 "
    "몫이며, 선생님이 ★ 문제를 성적에서 뺀다고 안내한 경우에만 제외됩니다.",
)
_ALL_COUNT = Text(
    "Each exercise counts towards the lesson's {most:g} points.",
    "이 수업은 {most:g}점 만점이고, 모든 문제가 점수에 들어갑니다.",
)


def _rules(exercise: Exercise) -> Iterator[Text | None]:
    yield from map(words_of, exercise.rules)
    yield _MEMORY.get(exercise.memory or "")
    if exercise.strides:
        yield Text("the result's strides count", "결과의 스트라이드도 검사")
    if not exercise.driver and not any("changed" in case.expected for case in exercise.cases()):
        yield Text("the inputs stay unchanged", "입력은 바꾸지 않기")
    if exercise.seconds:
        limit = Text("{n:g} s for all the inputs together", "모든 입력을 합쳐 {n:g}초 이내")
        yield limit.fill(n=exercise.seconds)


def rules_of(exercise: Exercise, language: str) -> str:
    """A line that lists an exercise's rules, for the end of its task. Empty if it has none."""
    rules = [] if exercise.is_prediction else list(filter(None, _rules(exercise)))
    if exercise.partial:
        rules.append(_BY_GROUPS if callable(exercise.partial) else _BY_PARTS)
    listed = " · ".join(each.in_language(language) for each in rules)
    return f"\n\n> **{Text('Rules', '규칙').in_language(language)}**: {listed}" if rules else ""


def what_counts(blocks: list[Block]) -> Text:
    """A sentence on the lesson's points, for the end of its introduction."""
    starred = sum(
        answer.points
        for task, answer in pairwise(blocks)
        if isinstance(task, Prose) and isinstance(answer, ModelCode)
        if task.text.en.rpartition("### ")[2].startswith("★")
    )
    most = sum(block.points for block in blocks if isinstance(block, (ModelCode, ModelText)))
    return (_STARRED if starred else _ALL_COUNT).fill(most=most, starred=starred)
