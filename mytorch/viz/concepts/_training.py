"""The parts of a training program."""

from __future__ import annotations

from mytorch.language import Text
from mytorch.viz.concepts._sketch import BLUE, ORANGE, PALE_BLUE, PALE_GREEN, PALE_ORANGE, Sketch
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import MUTED


def data_split() -> Diagram:
    """The digits cut in three, to scale, with the job of each part."""
    parts = [
        (1000, Text("training", "훈련"), Text("sets the\nweights", "가중치를\n학습"), PALE_BLUE),
        (
            297,
            Text("validation", "검증"),
            Text("makes our\nchoices", "설정값을\n선택"),
            PALE_ORANGE,
        ),
        (
            500,
            Text("test", "테스트"),
            Text("gives the final\nscore, once", "마지막에\n한 번 채점"),
            PALE_GREEN,
        ),
    ]
    sketch, left = Sketch(520, 95), 0.0
    for count, name, job, fill in parts:
        width = sketch.width * count / sum(part[0] for part in parts)
        sketch.card((left + width / 2, 25), width - 3, 48, f"{name()}\n{count:,}", fill)
        sketch.write((left + width / 2, 75), job, MUTED)
        left += width
    return sketch.finished(
        Text(
            "1,000 training digits set the weights, 297 validation digits make our choices, "
            "and 500 test digits give the final score.",
            "훈련용 1,000개로 가중치를 학습하고, 검증용 297개로 설정값을 고르고, 테스트용 500개로 채점합니다.",
        )
    )


def training_step() -> Diagram:
    """What goes where in one step: forward to the loss, and back to the parameters."""
    sketch = Sketch(540, 190)
    sketch.arrow((90, 55), (178, 55), colour=BLUE)
    sketch.write((138, 43), Text("inputs", "입력"), BLUE)
    sketch.arrow((290, 55), (418, 55), colour=BLUE)
    sketch.write((360, 43), Text("scores", "점수"), BLUE)
    sketch.arrow((48, 35), (48, 8), (475, 8), (475, 31), colour=BLUE)
    sketch.write((360, 19), Text("labels", "레이블"), BLUE)
    sketch.arrow((475, 75), (475, 131), colour=ORANGE)
    sketch.write((465, 105), Text("backpropagation", "역전파"), ORANGE, anchor="end")
    sketch.arrow((420, 155), (302, 155), colour=ORANGE)
    sketch.write((360, 143), Text("are read by", "읽기"), ORANGE)
    sketch.arrow((240, 135), (240, 79), colour=ORANGE)
    sketch.write((230, 105), Text("moves them in place", "제자리에서 갱신"), ORANGE, anchor="end")
    sketch.card((48, 55), 94, 44, Text("the loader's\nnext batch", "로더가 내준\n배치"), PALE_BLUE)
    sketch.card((240, 55), 120, 44, Text("the model's\nparameters", "모델의\n파라미터"), PALE_GREEN)
    sketch.card((475, 55), 110, 44, Text("loss", "손실"), PALE_BLUE)
    sketch.card((475, 155), 110, 44, Text("gradients,\nin .grad", "기울기\n(.grad)"), PALE_ORANGE)
    sketch.card((240, 155), 120, 44, Text("optimizer", "옵티마이저"), PALE_ORANGE)
    return sketch.finished(
        Text(
            "A batch goes through the model to the loss. Backpropagation leaves gradients, "
            "and the optimizer reads them and moves the model's parameters.",
            "배치가 모델을 지나 손실이 됩니다. "
            "역전파가 기울기를 남기면 옵티마이저가 그것을 읽어 파라미터를 갱신합니다.",
        )
    )
