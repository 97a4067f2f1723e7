"""What a convolution shares, and how its feature maps change along a network."""

from __future__ import annotations

from itertools import product

from mytorch.language import Text
from mytorch.viz.concepts._sketch import (
    BLUE,
    GREEN,
    ORANGE,
    PALE_BLUE,
    PALE_GREEN,
    PALE_ORANGE,
    Sketch,
    side_by_side,
)
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import FAINT, MUTED
from mytorch.viz.scene import Rect

_PIXELS, _KERNEL = 6, (BLUE, ORANGE, GREEN)


def _wiring(title: Text, is_shared: bool) -> Sketch:
    sketch, outputs = Sketch(270, 175), _PIXELS - len(_KERNEL) + 1
    for pixel, output in product(range(_PIXELS), range(outputs)):
        ends = [(25 + 44 * pixel, 45), (69 + 44 * output, 130)]
        if not is_shared:
            sketch.path(ends, FAINT, 1)
        elif 0 <= pixel - output < len(_KERNEL):
            sketch.path(ends, _KERNEL[pixel - output], 2.2)
    for pixel in range(_PIXELS):
        sketch.card((25 + 44 * pixel, 45), 26, 26, fill=PALE_BLUE)
    for output in range(outputs):
        sketch.disc((69 + 44 * output, 130), 13, fill=PALE_GREEN)
    count = len(_KERNEL) if is_shared else _PIXELS * outputs
    sketch.write((135, 10), title)
    sketch.write((135, 165), Text("{n} weights", "가중치 {n}개").fill(n=count), MUTED)
    return sketch


def weight_sharing() -> Diagram:
    """A linear layer beside a convolution, on one row of pixels."""
    return side_by_side(
        [
            _wiring(
                Text("Linear: each line has its own weight", "Linear: 선마다 다른 가중치"), False
            ),
            _wiring(
                Text("convolution: one colour, one weight", "합성곱: 같은 색은 같은 가중치"), True
            ),
        ],
        Text(
            "From six pixels to four outputs, a linear layer has 24 weights. "
            "A convolution uses the same 3 weights at each of the four places.",
            "픽셀 여섯 개로 출력 네 개를 만들 때 선형 계층의 가중치는 24개입니다. "
            "합성곱은 가중치 3개를 네 위치에서 똑같이 씁니다.",
        ),
    )


def feature_maps() -> Diagram:
    """A digit's way through a CNN, as stacks of maps that get smaller and more numerous."""
    convolution, pooling = Text("conv.", "합성곱"), Text("pool", "풀링")
    stages = [
        (1, 8, convolution, PALE_BLUE),
        (16, 8, pooling, PALE_ORANGE),
        (16, 4, convolution, PALE_ORANGE),
        (32, 4, pooling, PALE_ORANGE),
        (32, 2, Text("Linear", "Linear"), PALE_ORANGE),
    ]
    sketch, left = Sketch(720, 150), 8.0
    for channels, side, following, fill in stages:
        sheets, size = max(channels // 4, 1), 8 * side
        extent = size + 5 * (sheets - 1)
        for n in range(sheets):
            sketch.add(Rect(left + 5 * n, 65 - extent / 2 + 5 * n, size, size, fill))
        sketch.write((left + extent / 2, 135), f"{channels} × {side} × {side}")
        sketch.arrow((left + extent + 8, 65), (left + extent + 58, 65))
        sketch.write((left + extent + 33, 51), following, MUTED, 12)
        left += extent + 66
    for n in range(10):
        sketch.disc((left + 14, 15.5 + 11 * n), 4.5, fill=PALE_GREEN)
    sketch.write((left + 14, 135), Text("10 scores", "점수 10개"))
    sketch.width = left + 48
    return sketch.finished(
        Text(
            "Channels × rows × columns go from 1 × 8 × 8 to 32 × 2 × 2, and end as 10 scores. "
            "Each convolution adds channels, and each pooling halves the rows and columns.",
            "채널 × 행 × 열이 1 × 8 × 8에서 32 × 2 × 2를 거쳐 점수 10개가 됩니다. "
            "합성곱은 채널을 늘리고, 풀링은 행과 열을 절반으로 줄입니다.",
        )
    )
