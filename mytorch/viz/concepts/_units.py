"""Units, their bends, and layers of them."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from itertools import groupby, pairwise, product
from typing import Any

import numpy as np

from mytorch.language import Text
from mytorch.viz.concepts._sketch import (
    BLUE,
    GREEN,
    ORANGE,
    PALE_BLUE,
    PALE_GREEN,
    PALE_ORANGE,
    Sketch,
    short_of,
    side_by_side,
)
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import ALARM, FAINT, MUTED, NEUTRAL, PAPER
from mytorch.viz.scene import Point, Rect


def neuron() -> Diagram:
    """One unit at work: products, their sum with the bias, and ReLU."""
    inputs, weights, bias = (4, 1, 2), (2, -4, 1), -1
    total = sum(x * w for x, w in zip(inputs, weights, strict=True)) + bias
    sketch, centre = Sketch(500, 215), (220, 110)
    for n, (x, w) in enumerate(zip(inputs, weights, strict=True)):
        at = (30, 50 + 60 * n)
        sketch.arrow(at, short_of(at, centre, 27), colour=BLUE)
        sketch.disc(at, 18, str(x), PALE_BLUE)
        sketch.card((110, 75 + 35 * n), 50, 22, f"× {w}", PAPER)
    sketch.arrow((220, 165), (220, 137), colour=BLUE)
    sketch.card((220, 172), 50, 22, f"{bias:+}", PAPER)
    sketch.arrow(centre, (313, 110))
    sketch.disc(centre, 26, str(total))
    sketch.arrow((350, 110), (440, 110))
    sketch.card((350, 110), 72, 52, fill=PALE_ORANGE)
    sketch.path([(324, 124), (350, 124), (376, 94)], ORANGE, 2.2)
    sketch.disc((460, 110), 18, str(max(total, 0)), PALE_GREEN)
    sketch.write((30, 12), Text("inputs", "입력"))
    sketch.write((110, 12), Text("weights", "가중치"))
    sketch.write((220, 12), Text("sum", "합"))
    sketch.write((350, 12), "ReLU")
    sketch.write((460, 12), Text("output", "출력"))
    sketch.write((220, 200), Text("bias", "편향"))
    words = Text(
        "A unit multiplies the inputs {x} by the weights {w}, and adds the bias {b}. "
        "The sum, {total}, goes through ReLU.",
        "유닛이 입력에 가중치를 곱하고 편향을 더한 뒤 ReLU에 넣습니다. "
        "입력: {x}, 가중치: {w}, 편향: {b}, 합: {total}",
    )
    return sketch.finished(words.fill(x=inputs, w=weights, b=bias, total=total))


def _graph(title: Text, formula: str, function: Callable[[int], int], colour: str) -> Sketch:
    sketch = Sketch(215, 190)

    def at(x: float, y: float) -> Point:
        return 75 + 32 * x, 160 - 32 * y

    sketch.arrow(at(-2.2, 0), at(3.6, 0), colour=FAINT)
    sketch.arrow(at(0, 0), at(0, 3.4), colour=FAINT)
    sketch.write(at(3.9, 0), "x", MUTED)
    for x in range(-2, 4):
        sketch.write(at(x, -0.5), str(x), MUTED, 11)
    for y in (1, 2, 3):
        sketch.write(at(-0.3, y), str(y), MUTED, 11)
    sketch.path([at(x, function(x)) for x in range(-2, 4)], colour, 2.6)
    sketch.write((105, 8), title)
    sketch.write((105, 28), formula, colour, 12)
    return sketch


def bends() -> Diagram:
    """ReLU, the same bend moved by a bias, and two bends that make a ramp."""
    moved = Text("a bias moves the bend", "편향이 꺾이는 곳을 옮김")
    two = Text("two units, two bends", "유닛이 둘이면 두 번 꺾임")
    panels = [
        _graph(Text("one bend", "한 번 꺾임"), "relu(x)", lambda x: max(x, 0), BLUE),
        _graph(moved, "relu(x - 1)", lambda x: max(x - 1, 0), ORANGE),
        _graph(two, "relu(x) - relu(x - 1)", lambda x: max(x, 0) - max(x - 1, 0), GREEN),
    ]
    description = Text(
        "relu(x) is flat up to 0, and then rises. relu(x - 1) bends at 1 instead. "
        "Their difference is flat, rises from 0 to 1, and is flat again.",
        "relu(x)는 0까지 평평하다가 올라갑니다. relu(x - 1)은 1에서 꺾입니다. "
        "둘의 차는 0과 1 사이에서만 올라가고 나머지는 평평합니다.",
    )
    return side_by_side(panels, description)


def xor_regions(wiring: Sequence[Any] | None = None) -> Diagram:
    """Shades the switch settings for which a network gives more than one half.

    `wiring` is the `W, b, v` of `(x @ W + b).relu() @ v`. Without it, the picture is that of
    |x0 - x1|, which also solves XOR and shows nobody's weights.
    """
    side, cells, left, top, low, high = 240, 120, 45, 5, -0.4, 1.4
    step = side / cells
    places = low + (np.arange(cells) + 0.5) / cells * (high - low)
    points = np.stack(np.meshgrid(places, places[::-1]), axis=-1)
    corners = np.array(list(product((0, 1), repeat=2)))

    def is_on(x: Any) -> Any:
        if wiring is None:
            return np.abs(x[..., 0] - x[..., 1]) > 0.5
        weight, bias, mix = (np.array(each.tolist()) for each in wiring)
        return (np.maximum(x @ weight + bias, 0) @ mix).reshape(x.shape[:-1]) > 0.5

    sketch = Sketch(470, 290)
    sketch.add(Rect(left - 1, top - 1, side + 2, side + 2, PAPER))
    for n, row in enumerate(is_on(points)):
        x = float(left)
        for on, run in groupby(row):
            width = step * len(list(run))
            if on:
                sketch.add(Rect(x, top + n * step, width, step, PALE_BLUE, PALE_BLUE))
            x += width
    along = [(value - low) / (high - low) * side for value in (0, 1)]
    for first, second in corners:
        at = left + along[first], top + side - along[second]
        sketch.disc(at, 10, fill=BLUE if first != second else PAPER)
    for value in (0, 1):
        sketch.write((left + along[value], top + side + 12), str(value), MUTED)
        sketch.write((left - 10, top + side - along[value]), str(value), MUTED)
    sketch.write((left + side / 2, top + side + 32), Text("switch 0", "스위치 0"))
    sketch.write((18, top + side / 2), Text("switch\n1", "스위치\n1"))
    sketch.card((312, 75), 20, 20, fill=PALE_BLUE)
    sketch.write((330, 75), Text("the network says on", "신경망의 답: 켜짐"), anchor="start")
    sketch.disc((312, 120), 10, fill=BLUE)
    sketch.write((330, 120), Text("should be on", "정답: 켜짐"), anchor="start")
    sketch.disc((312, 150), 10, fill=PAPER)
    sketch.write((330, 150), Text("should be off", "정답: 꺼짐"), anchor="start")
    words = Text(
        "The plane of the two switches, shaded where the network says on. Shaded corners: {lit}",
        "두 스위치의 평면에서 신경망이 켜짐이라고 답하는 영역입니다. 영역 안의 꼭짓점: {lit}",
    )
    return sketch.finished(words.fill(lit=corners[is_on(corners)].tolist()))


def _network(title: Text, dropped: Collection[int] = ()) -> Sketch:
    """Three inputs, five hidden units and two outputs. Dropped units have no connections."""
    sketch = Sketch(235, 240)
    columns = [
        [(25 + 92 * n, 122 + 38 * (unit - (count - 1) / 2)) for unit in range(count)]
        for n, count in enumerate((3, 5, 2))
    ]
    gone = {columns[1][unit] for unit in dropped}
    for before, after in pairwise(columns):
        for ends in product(before, after):
            if gone.isdisjoint(ends):
                sketch.path(ends, FAINT, 1)
    names = Text("inputs", "입력"), Text("hidden layer", "은닉층"), Text("outputs", "출력")
    for column, fill, name in zip(
        columns, (PALE_BLUE, PALE_ORANGE, PALE_GREEN), names, strict=True
    ):
        for at in column:
            sketch.disc(at, 13, fill=NEUTRAL if at in gone else fill)
            if at in gone:
                sketch.write(at, "0", ALARM)
        sketch.write((column[0][0], 230), name, MUTED)
    sketch.write((117, 8), title)
    return sketch


def layers() -> Diagram:
    """A network with one hidden layer, as units and the weights between them."""
    return _network(Text("each line is one weight", "선 하나가 가중치 하나")).finished(
        Text(
            "Three inputs, five hidden units and two outputs. Each unit reads the whole layer before it.",
            "입력 세 개, 은닉 유닛 다섯 개, 출력 두 개입니다. 유닛마다 앞 계층의 값을 모두 읽습니다.",
        )
    )


def dropout() -> Diagram:
    """One network at two steps of training, and when it is evaluated."""
    panels = [
        _network(Text("training: one step", "학습: 어느 스텝"), (1, 4)),
        _network(Text("training: the next step", "학습: 그다음 스텝"), (0, 1, 3)),
        _network(Text("evaluation: every unit", "평가: 모든 유닛")),
    ]
    description = Text(
        "In training, each step sets other hidden units to 0. In evaluation, all of them work.",
        "학습할 때는 스텝마다 다른 은닉 유닛이 0이 됩니다. 평가할 때는 모든 유닛을 씁니다.",
    )
    return side_by_side(panels, description)
