"""`network`: a model's layers in the order in which they run, with shapes and parameter counts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

from mytorch import tracing
from mytorch._arguments import description
from mytorch.errors import fault
from mytorch.interop import library_of
from mytorch.language import Text
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import coloured_tuple
from mytorch.viz.palette import ALARM, ALARM_FILL, FAINT, INK, MUTED, NEUTRAL
from mytorch.viz.scene import (
    Box,
    Curve,
    Label,
    Rect,
    Span,
    code_line,
    column,
    line,
    paragraph,
    printable,
    text_width,
)

_MOST_ROWS = 32
_ROW, _CARD, _GAP, _BAR = 34, 22, 18, 64
_WEIGHTED, _BAR_FILL = "#cfe6f7", "#6aa5d1"


@dataclass
class _Row:
    name: str
    layer: Any
    given: Any
    result: Any = None
    failed: bool = False


def _first_tensor(value: Any) -> Any:
    if isinstance(value, (tuple, list)):
        return next((each for each in map(_first_tensor, value) if each is not None), None)
    return value if hasattr(value, "shape") else None


def _layers(name: str, module: Any) -> Iterator[tuple[str, Any]]:
    """The modules that get a row. Attention is one layer, though it has another inside it."""
    children = list(module.named_children())
    if not children or type(module).__name__ == "MultiheadAttention":
        yield name, module
        return
    for part, child in children:
        yield from _layers(f"{name}.{part}" if name else part, child)


def _run(model: Any, inputs: tuple[Any, ...]) -> tuple[list[_Row], Any, Exception | None]:
    """In eval mode, so that no running mean moves and no random number is used up."""
    names = {layer: name for name, layer in reversed(list(_layers("", model)))}
    rows: list[_Row] = []

    def before(layer: Any, args: tuple[Any, ...]) -> None:
        rows.append(_Row(names[layer], layer, _first_tensor(args), failed=True))

    def after(layer: Any, args: tuple[Any, ...], result: Any) -> None:
        row = next(each for each in reversed(rows) if each.layer is layer)
        row.result, row.failed = _first_tensor(result), False

    with ExitStack() as undo, tracing.listening(None), library_of(model).no_grad():
        for module in model.modules():
            undo.callback(setattr, module, "training", module.training)
            module.training = False
        for layer in names:
            undo.enter_context(layer.register_forward_pre_hook(before))
            undo.enter_context(layer.register_forward_hook(after))
        try:
            return rows, _first_tensor(model(*inputs)), None
        except Exception as error:
            if not rows:
                raise
            return rows, None, error


def _shape(tensor: Any) -> list[Span]:
    return [] if tensor is None else list(coloured_tuple(tuple(tensor.shape)))


class _Table:
    """One line for each layer: its name, its card, its result's shape, and its parameters."""

    def __init__(self) -> None:
        self._lines: list[tuple[list[Box], str, str, int, bool | None]] = []

    def add(
        self,
        name: str,
        card: str,
        fill: str,
        tensor: Any,
        parts: str = "",
        count: int = 0,
        direct: bool | None = None,
    ) -> None:
        cells = [
            code_line([Span(printable(name, 24), MUTED)], 12),
            code_line(_shape(tensor)),
            code_line([Span(f"{count:,}" if count else "", INK, True)], 12),
            code_line([Span(printable(parts, 52), MUTED)], 11),
        ]
        self._lines.append((cells, printable(card, 24), fill, count, direct))

    def box(self, is_narrow: bool = False) -> Box:
        """A narrow one has no bars, and lists each layer's parameters below the table."""
        widths = [max(cells[n].width for cells, *_ in self._lines) for n in range(3)]
        card = max(text_width(text, 13) * 1.07 for _, text, *_ in self._lines) + 20
        titles = (
            Text("layer", "계층")(),
            Text("shape it gives", "출력 shape")(),
            Text("parameters", "파라미터")(),
        )
        left = widths[0] + 10 * bool(widths[0])
        middle, shapes = left + card / 2, left + card + _GAP
        counts = shapes + max(widths[1], text_width(titles[1], 11)) + _GAP
        bars, largest = counts + widths[2] + 8, max(count for *_, count, _ in self._lines)
        box = Box(counts + text_width(titles[2], 11), 18 + _ROW * (len(self._lines) - 1) + _CARD)
        box.add(Label(middle, 10, titles[0], 11, MUTED, "middle"))
        box.add(Label(shapes, 10, titles[1], 11, MUTED), Label(counts, 10, titles[2], 11, MUTED))
        texts = []
        for number, (cells, text, fill, count, direct) in enumerate(self._lines):
            top = 18 + number * _ROW
            if fill:
                box.add(
                    Rect(
                        left,
                        top,
                        card,
                        _CARD,
                        fill,
                        ALARM if fill == ALARM_FILL else FAINT,
                        radius=5,
                    )
                )
            box.add(
                Label(
                    middle, top + 15.5, text, 13, INK if fill else MUTED, "middle", bold=bool(fill)
                )
            )
            if direct is not None:
                box.add(*_link(middle, top, direct))
            if count and not is_narrow:
                box.add(
                    Rect(bars, top + 6, max(_BAR * count / largest, 1.5), 10, _BAR_FILL, _BAR_FILL)
                )
            starts = (
                widths[0] - cells[0].width,
                shapes,
                counts + widths[2] - cells[2].width,
                bars + _BAR + 10,
            )
            for cell, x, down in zip(cells, starts, (3, 2, 3, 4), strict=True):
                if cell.text and not (is_narrow and cell is cells[-1]):
                    box.place(cell, x, top + down)
            words = [
                "⋮" * (direct is False),
                cells[0].text,
                text,
                *(cell.text for cell in cells[1:]),
            ]
            texts.append("  ".join(filter(None, words)))
        box.text = "\n".join(texts)
        return box.wrapping(lambda room: column([self.box(True), self._parameters(room)], 8))

    def _parameters(self, room: float) -> Box:
        lines = (f"{c[0].text or card}: {c[-1].text}" for c, card, *_ in self._lines if c[-1].text)
        return column([code_line([Span(each, MUTED)], 11).fitted(room) for each in lines], 1)


def _link(x: float, top: float, direct: bool) -> list[Curve]:
    start = top - (_ROW - _CARD)
    if direct:
        return [line((x, start + 1), (x, top - 1), MUTED, head=True)]
    return [line((x, start + y), (x, start + y + 1.2), MUTED, weight=2) for y in (2, 5.5, 9)]


def _described(parameters: list[tuple[str, Any]]) -> str:
    if len(parameters) > 2:
        return " + ".join(f"{each.numel():,}" for _, each in parameters)
    return " + ".join(f"{name} {tuple(each.shape)}" for name, each in parameters)


def network(model: Any, *inputs: Any) -> Diagram:
    """Run `model` on example inputs, and draw its layers with their shapes and parameter counts.

    The model is left as it was. If a layer fails, the picture ends there, with the error.

    >>> from mytorch import nn, ones, viz
    >>> viz.network(nn.Sequential(nn.Linear(4, 3), nn.ReLU()), ones(5, 4)).alt
    'Network: Linear → ReLU. Parameters in all: 15'
    """
    if not hasattr(model, "named_children") or isinstance(model, type) or not inputs:
        raise fault("network_arguments", given=description(model), count=len(inputs))
    rows, result, error = _run(model, inputs)
    table, last, counted, gaps = _Table(), _first_tensor(inputs), set[int](), False
    table.add("", Text("input", "입력")(), "", last)
    for number, row in enumerate(rows):
        held = list(row.layer.named_parameters())
        own = [(name, each) for name, each in held if id(each) not in counted]
        counted.update(id(each) for _, each in own)
        parts = _described(own)
        if len(own) < len(held):
            parts = ", ".join(
                filter(None, [parts, Text("shares with one above", "위쪽 계층과 공유")()])
            )
        if row.failed and row.given is not None:
            parts = Text("was given {shape}", "받은 shape: {shape}")(shape=tuple(row.given.shape))
        if number < _MOST_ROWS or row.failed:
            fill = ALARM_FILL if row.failed else _WEIGHTED if held else NEUTRAL
            count, direct = (
                sum(each.numel() for _, each in own),
                row.given is last and number <= _MOST_ROWS,
            )
            table.add(row.name, type(row.layer).__name__, fill, row.result, parts, count, direct)
            gaps |= not direct
        last = row.result
    if error is None and (result is not last or len(rows) > _MOST_ROWS):
        table.add("", Text("result", "결과")(), "", result, direct=False)
        gaps = True
    total = Text("Parameters in all: {count:,}", "전체 파라미터: {count:,}개")(
        count=sum(each.numel() for each in model.parameters())
    )
    notes = [paragraph(total, INK, 13, bold=True)]
    others = [
        f"{n} {tuple(each.shape)}"
        for n, each in model.named_parameters()
        if id(each) not in counted
    ]
    remarks = [
        (
            Text(
                "Of these, in no layer that ran: {names}",
                "그중 실행된 계층에 속하지 않는 것: {names}",
            )(names=", ".join(others)),
            others and not error,
        ),
        (
            Text(
                "Dots stand for what forward() does between layers, such as a view or a sum.",
                "점선은 뷰나 덧셈처럼 forward()가 계층 사이에서 하는 연산을 뜻합니다.",
            )(),
            gaps,
        ),
        (
            Text("Later layers that are not drawn: {n}", "그리지 않은 뒤쪽 계층: {n}개")(
                n=len(rows) - _MOST_ROWS
            ),
            len(rows) > _MOST_ROWS,
        ),
    ]
    notes += [paragraph(text, MUTED, 12, 640) for text, holds in remarks if holds]
    if error:
        notes.append(paragraph(f"{type(error).__name__}: {error}", ALARM, 13, 640))
    kinds = " → ".join(type(row.layer).__name__ for row in rows[:_MOST_ROWS])
    alt = Text("Network: {kinds}. {total}", "신경망: {kinds}. {total}")(kinds=kinds, total=total)
    return Diagram(column([table.box(), column(notes, 3)], 12), alt)
