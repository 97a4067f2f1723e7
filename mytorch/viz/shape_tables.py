"""Shapes, set one under another: how they broadcast, reduce or clash."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from mytorch._tensor import Tensor
from mytorch.errors import Details
from mytorch.language import Text
from mytorch.layout import Shape
from mytorch.viz.palette import ALARM, ALARM_FILL, FAINT, INK, MUTED, NEUTRAL, PAPER
from mytorch.viz.scene import Box, Label, Rect, column, line, paragraph, text_width

_ROW = 27
_MOST_ROWS = 6
_NOTE_WIDTH = 300


class Size(NamedTuple):
    text: str
    kind: str = "plain"
    """Or "ghost", "clash", "gone"."""


Row = tuple[str, Sequence[Size | None]]


def _table(rows: Sequence[Row], note: str, total: bool, colour: str = MUTED) -> Box:
    left = max(text_width(name, 12, mono=True) for name, _ in rows) + 10
    longest = max((len(size.text) for _, sizes in rows for size in sizes if size), default=1)
    step = max(longest * 8 + 14, 34)
    box = Box(left + step * max(len(sizes) for _, sizes in rows), len(rows) * _ROW + 5 * total)
    lines = []
    for number, (name, sizes) in enumerate(rows):
        is_total = total and number == len(rows) - 1
        y = number * _ROW + 5 * is_total
        if is_total:
            box.add(line((0, y - 4.5), (box.width, y - 4.5), INK, weight=1))
        box.add(Label(0, y + 16, name, 12, INK, mono=True))
        for place, size in enumerate(sizes):
            if size:
                x, clash, plain = left + place * step, size.kind == "clash", size.kind == "plain"
                fill = ALARM_FILL if clash else NEUTRAL if plain else PAPER
                edge, ink = (ALARM, ALARM) if clash else (FAINT, INK if plain else MUTED)
                box.add(
                    Rect(
                        x, y, step - 4, 23, fill, edge, 2 if clash else 1, size.kind == "ghost", 3
                    ),
                    Label(x + step / 2 - 2, y + 16, size.text, 13, ink, "middle", bold=clash),
                )
                if size.kind == "gone":
                    box.add(line((x + 3, y + 20), (x + step - 7, y + 3), ALARM))
        marks = {"clash": "!", "gone": "✗"}
        words = [(size.text + marks.get(size.kind, "") if size else "") for size in sizes]
        lines.append(name.ljust(12) + "".join(word.rjust(longest + 3) for word in words))
    box.text = "\n".join(lines)
    return column([box, paragraph(note, colour, 12, _NOTE_WIDTH)], 4)


def broadcast_table(names: Sequence[str], shapes: Sequence[Shape]) -> Box:
    ndim = max(map(len, shapes))
    padded = [(None,) * (ndim - len(shape)) + tuple(shape) for shape in shapes]
    wanted = [
        {size for size in sizes if size not in (None, 1)} or {1}
        for sizes in zip(*padded, strict=True)
    ]

    def cell(size: int | None, others: set[int]) -> Size | None:
        if len(others) > 1:
            return None if size is None else Size(str(size), "plain" if size == 1 else "clash")
        (result,) = others
        if size == result:
            return Size(str(size))
        return Size("1" if result == 1 else f"1→{result}", "ghost")

    rows: list[Row] = [
        (name, list(map(cell, shape, wanted))) for name, shape in zip(names, padded, strict=True)
    ]
    del rows[_MOST_ROWS:]
    if any(len(sizes) > 1 for sizes in wanted):
        note = Text(
            "Lined up from the right, the marked sizes differ, and neither is 1.",
            "오른쪽부터 맞추면 표시한 크기가 서로 다르고, 어느 쪽도 1이 아닙니다.",
        )
        return _table(rows, note(), False, ALARM)
    note = Text(
        "Shapes line up from the right. A size of 1, or a missing one, is stretched.",
        "shape은 오른쪽부터 맞춥니다. 크기가 1이거나 없는 차원은 늘어납니다.",
    )
    prime = Text(" ′ marks a rearranged input.", " ′는 입력을 재배치한 것입니다.")
    said = note() + prime() * any(name.endswith("′") for name in names)
    return _table([*rows, ("=", [Size(str(*sizes)) for sizes in wanted])], said, True)


def reduction_table(name: str, shape: Shape, dims: Sequence[int], keepdim: bool) -> Box:
    before = [Size(str(size), "gone" if d in dims else "plain") for d, size in enumerate(shape)]
    left = Size("1") if keepdim else None
    after = [left if d in dims else size for d, size in enumerate(before)]
    if not any(after):
        after[-1] = Size("()")
    if keepdim:
        note = Text(
            "keepdim leaves size 1 in dim {dims}.",
            "keepdim 때문에 {dims}번 차원이 크기 1로 남습니다.",
        )
    else:
        note = Text("The result has lost dim {dims}.", "{dims}번 차원이 사라집니다.")
    return _table([("shape", before), (name, after)], note(dims=", ".join(map(str, dims))), True)


def _marked(shape: Shape, clashing: Sequence[int]) -> list[Size | None]:
    return [Size(str(size), "clash" if d in clashing else "plain") for d, size in enumerate(shape)]


def clash_table(details: Details, named: Mapping[str, Tensor] | None = None) -> Box | None:
    """The shapes behind an error, if it is one of shapes that do not fit."""
    shapes = list(details.fields.get("shapes", ()))
    names = [Text("tensor {n}", "텐서 {n}")(n=n + 1) for n in range(len(shapes))]
    if named and [tuple(each.shape) for each in named.values()] == shapes:
        names = list(named)
    if details.kind in ("broadcast", "index_tensors_broadcast"):
        return broadcast_table(names, shapes)
    if details.kind == "matmul_sizes":
        a, b = shapes
        inner = max(len(b) - 2, 0)
        rows: list[Row] = [
            (names[0], [*[None] * (inner + 1 - len(a)), *_marked(a, [len(a) - 1])]),
            (names[1], [*[None] * (len(a) - 1 - inner), *_marked(b, [inner])]),
        ]
        note = Text(
            "A row of the first meets a column of the second, so the marked sizes must be equal.",
            "첫 번째 텐서의 행과 두 번째 텐서의 열을 곱하므로 표시한 크기가 같아야 합니다.",
        )
        return _table(rows, note(), False, ALARM)
    if details.kind in ("cat_shapes", "stack_shapes"):
        ndim = max(map(len, shapes))
        free = details.fields["dim"] % ndim if details.kind == "cat_shapes" else None
        differ = [d for d in range(ndim) if d != free and len({s[d : d + 1] for s in shapes}) > 1]
        rows = [(name, _marked(shape, differ)) for name, shape in zip(names, shapes, strict=True)]
        note = Text("The marked sizes must be equal.", "표시한 크기가 서로 같아야 합니다.")
        return _table(rows[:_MOST_ROWS], note(), False, ALARM) if differ else None
    return None
