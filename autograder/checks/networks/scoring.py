"""Scores a stored network: its accuracy on each test set, and the rungs of the ladder that this reaches."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from autograder.assignment import Verdict
from autograder.base.text import joined
from autograder.checks.networks import inference, stored
from autograder.checks.networks.packing import Seen
from mytorch._storage import Array
from mytorch.language import Text

Ladder = Mapping[str, Sequence[float]]
"""For each test set, the accuracies in percent that each earn an equal share of the points."""
_MOST_NUMBERS = 400_000

_NOT_STORED = Text(
    "When the answer's cell last ran, it did not hold the weights as text.",
    "답안 셀을 마지막으로 실행했을 때 그 안에 가중치가 글자로 들어 있지 않았습니다.",
)
_RUN_AGAIN = Text(
    "If it has just turned into a long line of text, run it once more.",
    "방금 셀이 긴 한 줄로 바뀌었다면 그 셀을 한 번 더 실행하세요.",
)
_HOW_TO_STORE = Text(
    "Grading does not train, so only stored weights earn points. Run `{name} = pack(model)` in the answer's cell, "
    "and follow what it says.",
    "채점할 때는 학습을 하지 않으므로 저장된 가중치만 점수를 받습니다. 답안 셀에서 다음을 실행하고 안내를 따르세요: "
    "`{name} = pack(model)`",
)
_DAMAGED = Text(
    "The text is not a whole network. Part of it was lost or changed, or `pack` did not make it.",
    "온전한 신경망이 아닙니다. 글자 일부가 빠지거나 바뀌었거나, `pack`으로 만든 것이 아닙니다.",
)
_DOES_NOT_FIT = Text(
    "The network must take inputs of shape {inputs}, and give scores of shape {scores}.",
    "신경망의 입출력이 문제와 맞지 않습니다. 입력의 shape: {inputs}, 출력해야 하는 shape: {scores}",
)
_GIVES = Text("Yours gives {shape}.", "내 신경망이 출력하는 shape: {shape}")
_OVER = Text(
    "The network is over the budget: it has {count:,} {what}, and may have {most:,}.",
    "신경망이 한도를 넘었습니다. {what}: {count:,}, 한도: {most:,}",
)
_PARAMETERS = Text("parameters", "파라미터 개수")
_MULTIPLICATIONS = Text("multiplications for one input", "입력 하나당 곱셈 횟수")
_NUMBERS = Text(
    "numbers in its windows and results for one input", "입력 하나당 윈도우와 출력의 원소 개수"
)
_REACHED = Text(
    "{reached} of {rungs} rungs, with a mean accuracy of {accuracy:.2%}.",
    "{rungs}단계 중 {reached}단계에 올랐습니다. 평균 정확도: {accuracy:.2%}",
)
_ON_A_SET = Text("`{name}`: {accuracy:.1%} of {count:,}", "`{name}`: {count:,}개 중 {accuracy:.1%}")
_NEXT = Text(", and the next rung is at {rung:g}%.", ", 다음 단계는 {rung:g}%입니다.")
_TOP = Text(", above every rung.", ", 모든 단계를 넘었습니다.")
_USED = Text(
    "It uses {parameters:,} parameters, and {multiplications:,} multiplications for one input.",
    "파라미터는 {parameters:,}개, 입력 하나당 곱셈은 {multiplications:,}번입니다.",
)
_ESTIMATE = Text(
    "This is an estimate: grading draws fresh inputs of the same kinds.",
    "이 결과는 추정치입니다. 채점할 때는 같은 종류의 입력을 새로 뽑습니다.",
)
_OUTDATED = Text(
    "`{model}` is now another network than the stored one, which is what was scored. To hand it in, pack it again.",
    "채점한 것은 저장된 신경망이며, 지금 이 변수에 든 모델과는 다릅니다: `{model}`. "
    "지금 모델을 제출하려면 `pack`으로 다시 저장하세요.",
)


@dataclass(frozen=True)
class Task:
    """What a network must do, and within what budget."""

    data: Callable[[str, str], tuple[Array, Array]]
    """Makes a test set's inputs and its labels (N, questions), from its name and a seed."""
    classes: Sequence[int]
    """For each question, how many of the network's scores choose its answer."""
    parameters: int
    multiplications: int
    _made: dict[tuple[str, str], tuple[Array, Array]] = field(default_factory=dict, compare=False)

    def test_set(self, name: str, seed: str) -> tuple[Array, Array]:
        if (name, seed) not in self._made:
            self._made[name, seed] = self.data(name, seed)
        return self._made[name, seed]

    def count_right(self, layers: Sequence[stored.Layer], name: str, seed: str) -> int:
        """How many inputs have every question right. Of equal scores, the first is chosen."""
        inputs, labels = self.test_set(name, seed)
        groups = np.split(inference.run(layers, inputs), np.cumsum(self.classes)[:-1], axis=1)
        chosen = np.stack([each.argmax(axis=1) for each in groups], axis=1)
        return int((chosen == labels.reshape(chosen.shape)).all(axis=1).sum())


def _batch(shape: Sequence[int]) -> str:
    return f"({', '.join(['N', *map(str, shape)])})"


def _excesses(task: Task, parameters: int, work: inference.Work) -> Iterator[Text]:
    for what, count, most in (
        (_PARAMETERS, parameters, task.parameters),
        (_MULTIPLICATIONS, work.multiplications, task.multiplications),
        (_NUMBERS, work.numbers, _MOST_NUMBERS),
    ):
        if count > most:
            yield _OVER.fill(what=what, count=count, most=most)


def _climbed(
    name: str, task: Task, ladder: Ladder, layers: Sequence[stored.Layer], seed: str
) -> Verdict:
    reached, accuracies, lines = 0, [], []
    for part, rungs in ladder.items():
        right, count = task.count_right(layers, part, seed), len(task.test_set(part, seed)[1])
        above = [rung for rung in rungs if 100 * right < round(rung * count, 6)]
        reached += len(rungs) - len(above)
        accuracies.append(right / count)
        line = _ON_A_SET.fill(name=part, accuracy=right / count, count=count)
        lines.append(joined([line, _NEXT.fill(rung=min(above)) if above else _TOP], ""))
    most, accuracy = sum(map(len, ladder.values())), round(sum(accuracies) / len(ladder), 6)
    return Verdict(
        name,
        None if reached == most else "accuracy",
        _REACHED.fill(reached=reached, rungs=most, accuracy=accuracy),
        advice=joined(lines, " "),
        share=reached / most,
        accuracy=accuracy,
    )


def _scored(
    name: str, task: Task, ladder: Ladder, layers: Sequence[stored.Layer], seed: str, is_fresh: bool
) -> Verdict:
    shape, scores = task.test_set(next(iter(ladder)), seed)[0].shape[1:], (sum(task.classes),)
    misfit = _DOES_NOT_FIT.fill(inputs=_batch(shape), scores=_batch(scores))
    try:
        result, work = inference.measure(layers, shape)
    except ValueError:
        return Verdict(name, "shape", misfit)
    if result != scores:
        return Verdict(name, "shape", misfit, _GIVES.fill(shape=_batch(result)))
    parameters = stored.count_parameters(layers)
    if excesses := list(_excesses(task, parameters, work)):
        return Verdict(name, "rule", joined(excesses, " "), mistake="over the budget")
    used = _USED.fill(parameters=parameters, multiplications=work.multiplications)
    credit = used if is_fresh else joined([used, _ESTIMATE], " ")
    return replace(_climbed(name, task, ladder, layers, seed), credit=credit, hidden=is_fresh)


def judge_network(
    name: str, seen: Seen, task: Task | None, ladder: Ladder, seed: str, is_fresh: bool
) -> Verdict:
    """The verdict on a stored network. Without a `task`, as in an exam's kit, only its form counts."""
    if seen["text"] is None or not seen["is_in_its_cell"]:
        advice = [_RUN_AGAIN] if seen["text"] else []
        advice.append(_HOW_TO_STORE.fill(name=name))
        return Verdict(name, "rule", _NOT_STORED, joined(advice, " "), "not stored")
    try:
        layers = stored.layers_in(seen["text"])
    except ValueError:
        return Verdict(name, "type", _DAMAGED, _HOW_TO_STORE.fill(name=name), "damaged")
    verdict = _scored(name, task, ladder, layers, seed, is_fresh) if task else Verdict(name)
    if model := seen["outdated_by"]:
        return replace(verdict, note=_OUTDATED.fill(model=str(model)[:50]))
    return verdict
