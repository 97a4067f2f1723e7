"""Attention, its heads, a transformer's block, and how a transformer writes."""

from __future__ import annotations

import math

from mytorch.language import Text
from mytorch.viz.concepts._sketch import BLUE, ORANGE, PALE_BLUE, PALE_GREEN, PALE_ORANGE, Sketch
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import MUTED, NEUTRAL, PAPER


def attention() -> Diagram:
    """One query meets three keys, and gets a weighted sum of the values."""
    scores, values = (0, 2, 1), (10, 20, 30)
    weights = [math.exp(score) / sum(map(math.exp, scores)) for score in scores]
    result = f"{sum(w * v for w, v in zip(weights, values, strict=True)):.1f}"
    sketch = Sketch(600, 190)
    for n, (score, weight, value) in enumerate(zip(scores, weights, values, strict=True)):
        y = 60 + 52 * n
        sketch.arrow((60, 112), (108, y))
        sketch.arrow((170, y), (208, y))
        sketch.arrow((250, y), (328, y))
        sketch.arrow((470, y), (543, 100 + 12 * n), colour=ORANGE, weight=0.8 + 3 * weight)
        sketch.card((140, y), 60, 30, Text("key {n}", "키 {n}").fill(n=n), PALE_BLUE)
        sketch.card((230, y), 40, 30, str(score), PAPER)
        sketch.card((356, y), 52, 30, f"{weight:.2f}", PALE_ORANGE)
        sketch.write((402, y), "×")
        sketch.card((446, y), 48, 30, str(value), PALE_GREEN)
    sketch.card((288, 112), 58, 140, "softmax")
    sketch.card((30, 112), 58, 30, Text("query", "쿼리"), PALE_BLUE)
    sketch.card((572, 112), 54, 40, result, PALE_GREEN)
    sketch.write((230, 18), Text("scores", "점수"))
    sketch.write((356, 18), Text("weights", "가중치"))
    sketch.write((446, 18), Text("values", "밸류"))
    sketch.write((572, 18), Text("sum", "합"))
    words = Text(
        "A query scores three keys as {scores}. A softmax makes weights of these, "
        "and the weighted sum of the values {values} is {result}.",
        "쿼리가 세 키에 매긴 점수를 소프트맥스로 가중치로 바꾸고, 밸류의 가중합을 구합니다. "
        "점수: {scores}, 밸류: {values}, 결과: {result}",
    )
    return sketch.finished(words.fill(scores=scores, values=values, result=result))


def heads() -> Diagram:
    """A token's numbers are split between two heads, which attend apart and are merged."""
    sketch, fills = Sketch(560, 365), (PALE_BLUE, PALE_ORANGE)

    def cells(x: float, y: float, colours: list[str]) -> None:
        for n, fill in enumerate(colours):
            sketch.card((x + 18 * (n - (len(colours) - 1) / 2), y), 18, 20, fill=fill)

    halves = [fill for fill in fills for _ in range(3)]
    cells(280, 12, [NEUTRAL] * 6)
    sketch.write((345, 12), Text("one token: D = 6", "토큰 하나: D = 6"), MUTED, anchor="start")
    sketch.arrow((280, 22), (280, 40))
    sketch.card((280, 54), 130, 26, Text("linear layer", "선형 계층"))
    names = Text("query", "쿼리"), Text("key", "키"), Text("value", "밸류")
    for n, name in enumerate(names):
        x = 130 + 150 * n
        sketch.arrow((250 + 30 * n, 67), (x, 88))
        sketch.write((x, 98), name)
        cells(x, 118, halves)
        sketch.arrow((x - 27, 128), (130 + 45 * n, 188), colour=BLUE)
        sketch.arrow((x + 27, 128), (340 + 45 * n, 188), colour=ORANGE)
    for n, (fill, colour) in enumerate(zip(fills, (BLUE, ORANGE), strict=True)):
        words = Text("head {n}: d = 3\nits own attention", "{n}번 헤드: d = 3\n따로 어텐션")
        sketch.card((175 + 210 * n, 212), 160, 44, words.fill(n=n), fill)
        sketch.arrow((175 + 210 * n, 234), (253 + 54 * n, 262), colour=colour)
    cells(280, 274, halves)
    sketch.write((345, 274), Text("merged, side by side", "나란히 합침"), MUTED, anchor="start")
    sketch.arrow((280, 284), (280, 300))
    sketch.card((280, 314), 130, 26, Text("linear layer", "선형 계층"))
    sketch.arrow((280, 327), (280, 343))
    cells(280, 354, [PALE_GREEN] * 6)
    sketch.write((345, 354), Text("the token's result", "그 토큰의 결과"), MUTED, anchor="start")
    return sketch.finished(
        Text(
            "A linear layer makes a token's query, key and value. Each of two heads attends with "
            "half of each. Their results are merged, and a last linear layer mixes them.",
            "선형 계층이 토큰의 쿼리, 키, 밸류를 만듭니다. 두 헤드가 절반씩 맡아 따로 어텐션을 계산하고, "
            "결과를 합친 뒤 마지막 선형 계층으로 섞습니다.",
        )
    )


def block() -> Diagram:
    """A block that normalizes before each step, with its two residual paths."""
    sketch, x = Sketch(470, 400), 205
    steps = [
        (Text("attention", "어텐션"), Text("mixes the tokens", "토큰끼리 섞음"), PALE_BLUE),
        (Text("MLP", "MLP"), Text("works on each\ntoken alone", "토큰마다\n따로 계산"), PALE_GREEN),
    ]
    sketch.write((x, 8), Text("input (B, T, D)", "입력 (B, T, D)"))
    for n, (name, job, fill) in enumerate(steps):
        top = 20 + 170 * n
        sketch.arrow((x, top), (x, top + 38))
        sketch.card((x, top + 53), 150, 28, Text("layer norm", "계층 정규화"))
        sketch.arrow((x, top + 67), (x, top + 86))
        sketch.card((x, top + 105), 150, 36, name, fill)
        sketch.write((x - 85, top + 105), job, MUTED, anchor="end")
        sketch.arrow((x, top + 123), (x, top + 143))
        around = (x, top + 15), (x + 115, top + 15), (x + 115, top + 157), (x + 15, top + 157)
        sketch.arrow(*around, colour=ORANGE, weight=2.2)
        sketch.disc((x, top + 15), 3, fill=ORANGE)
        sketch.disc((x, top + 157), 13, "+", PALE_ORANGE)
        words = Text("residual path:\nthe input, unchanged", "잔차 연결:\n입력을 그대로 전달")
        sketch.write((x + 125, top + 86), words, ORANGE, anchor="start")
    sketch.arrow((x, 360), (x, 380))
    sketch.write((x, 392), Text("output (B, T, D)", "출력 (B, T, D)"))
    return sketch.finished(
        Text(
            "A block has two steps, attention and an MLP. Each has a layer norm before it, "
            "and a residual path round both, which is added to the step's result.",
            "블록은 어텐션과 MLP의 두 단계입니다. 단계마다 앞에 계층 정규화가 있고, "
            "둘을 건너뛴 입력이 그 단계의 결과에 더해집니다.",
        )
    )


def generation() -> Diagram:
    """A model spells 305: each token that it writes becomes part of its next input."""
    prompt = [*"00305", Text("<en>", "<ko>")()]
    answer = Text("three hundred five <end>", "삼 백 오 <end>")().split()
    sketch = Sketch(620, 30 + 40 * len(answer))
    sketch.write((0, 8), Text("the model reads", "모델이 읽는 것"), anchor="start")
    sketch.write((585, 8), Text("and writes", "쓰는 것"))
    for step, written in enumerate(answer):
        left, y = 0, 45 + 40 * step
        for n, token in enumerate(prompt + answer[:step]):
            width = 28 if token.isdigit() else 66
            fill = PALE_BLUE if n < len(prompt) else PALE_ORANGE
            sketch.card((left + width / 2, y), width, 28, token, fill)
            left += width + 4
        sketch.arrow((left + 4, y), (548, y))
        sketch.card((585, y), 66, 28, written, PALE_ORANGE)
    words = Text(
        "From the prompt {prompt}, the model writes one token at a time, and reads each back: {answer}",
        "모델은 토큰을 하나씩 쓰고, 쓴 토큰을 다시 읽습니다. 프롬프트: {prompt}, 답: {answer}",
    )
    return sketch.finished(words.fill(prompt=" ".join(prompt), answer=" ".join(answer)))
