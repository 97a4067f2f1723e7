"""A tensor as a grid of cells, with the lines of text that go above and below it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from mytorch.language import Text
from mytorch.layout import Shape
from mytorch.viz import palette
from mytorch.viz.palette import INK, MUTED
from mytorch.viz.scene import Box, Label, Link, Rect, Span, code_line, column, flow, line, paragraph
from mytorch.viz.subject import Subject

Index = tuple[int, ...]
Positions = list[int | None]
"""The positions that are drawn along one dimension. None is the gap where the rest would be."""

CELL_HEIGHT = 30
_GAP = 16
_MOST_POSITIONS = ((), (24,), (10, 12), (4, 6, 6), (3, 3, 4, 5), (2, 2, 3, 3, 4))


class Look(NamedTuple):
    fill: str
    edge: str | None = None
    """Draws attention to the cell."""
    ghost: bool = False
    """A stretched copy, which takes no memory."""


def drawn_positions(shape: Shape, including: Index | None = None) -> list[Positions]:
    """The start and the end of each dimension, and one element that must not be left out."""
    result = []
    for dim, (size, most) in enumerate(zip(shape, _MOST_POSITIONS[len(shape)], strict=True)):
        if size <= most:
            result.append(list[int | None](range(size)))
            continue
        kept = {*range(max(most * 2 // 3 - 1, 1)), *range(size - max(most // 4, 1), size)}
        result.append(with_gaps(sorted(kept | {including[dim]} if including else kept), size))
    return result


def with_gaps(kept: Sequence[int], size: int) -> Positions:
    positions: Positions = []
    for before, position in zip([-1, *kept], [*kept, size], strict=True):
        positions += [position] if position == before + 1 else [None, position]
    return positions[:-1]


def _real(positions: Positions) -> list[int]:
    return [position for position in positions if position is not None]


def drawn_elements(shape: Shape, including: Index | None = None) -> Iterator[Index]:
    return product(*map(_real, drawn_positions(shape, including)))


def cell_width(texts: Sequence[str], slots: Sequence[int]) -> float:
    longest = max(map(len, texts), default=0)
    return max(32, longest * 7.3 + 10, len(str(max(slots, default=0))) * 5 + 8)


def starts(positions: Positions, step: float, gap: float = _GAP) -> list[float]:
    """Where each position begins, and last, where they end."""
    edges = [0.0]
    for position in positions:
        edges.append(edges[-1] + (gap if position is None else step))
    return edges


def wrapped(slots: Positions, cell: float, room: float) -> list[Positions]:
    """As few rows as fit, all about equally long."""
    for count in range(1, len(slots) + 1):
        length = -(-len(slots) // count)
        rows = [slots[start : start + length] for start in range(0, len(slots), length)]
        if all(starts(row, cell)[-1] <= room for row in rows):
            return rows
    return [[slot] for slot in slots]


def signed(step: int) -> str:
    return f"{step:+d}".replace("-", "−")


class Grid:
    """The last two dimensions make a block; the one before goes across, and the rest go down."""

    def __init__(
        self,
        subject: Subject,
        look: Callable[[Index, int], Look],
        *,
        strip: int = 0,
        with_slots: bool = True,
        including: Index | None = None,
    ) -> None:
        self.subject, self.look, self.strip, self.with_slots = subject, look, strip, with_slots
        self.shape, self.strides, _ = subject.layout
        self.positions = drawn_positions(self.shape, including)
        self.slots = {index: subject.slot(index) for index in drawn_elements(self.shape, including)}
        self.texts = {slot: subject.memory.text(slot) for slot in self.slots.values()}
        self.cell = cell_width(list(self.texts.values()), list(self.texts) * with_slots)

    def box(self) -> Box:
        if not self.slots:
            return paragraph(Text("(no elements)", "(원소 없음)")(), MUTED)
        outer = self.positions[:-2]
        across: Positions = outer[-1] if outer else [0]
        blocks = {prefix: self._block(prefix) for prefix in product(*map(_real, outer))}
        xs = starts(across, max(block.width for block in blocks.values()) + 10, gap=22)
        rows: list[Box] = []
        for down in product(*outer[:-1]):
            if None in down:
                if rows[-1].text != "⋮":
                    rows.append(code_line([Span("⋮", MUTED)]))
                continue
            row, texts, placed = Box(), [], []
            for x, position in zip(xs, across, strict=False):
                if position is None:
                    block = code_line([Span("…", MUTED)])
                else:
                    block = blocks[(*_real(list(down)), position) if outer else ()]
                row.place(block, x, 50 if position is None else 0)
                texts.append(block.text)
                placed.append(block)
            row.text = "\n".join(texts)
            rows.append(row.wrapping(flow(placed, 10, math.inf).fitted))
        return column(rows, 11)

    def _caption(self, prefix: Index) -> Box:
        """Names a block. One that is a single step from the first also gives that step."""
        spans = [Span("[", MUTED)]
        for dim, position in enumerate(prefix):
            spans += [Span(str(position), palette.of_dimension(dim), True), Span(", ", MUTED)]
        caption = code_line([*spans, Span(":, :]", MUTED)], 11)
        if self.with_slots and sum(prefix) == 1:
            dim = prefix.index(1)
            colour, x = palette.of_dimension(dim), caption.width + 8
            across = dim == len(prefix) - 1
            ends = ((x, 7), (x + 16, 7)) if across else ((x + 10, -1), (x + 10, 14))
            label = signed(self.strides[dim])
            caption.add(
                line(*ends, colour, head=True), Label(x + 20, 11, label, 11, colour, bold=True)
            )
            caption.width = x + 20 + 7 * len(label)
        return caption

    def _block(self, prefix: Index) -> Box:
        columns: Positions = self.positions[-1] if self.shape else [0]
        whole = self._columns(prefix, columns)

        def in_parts(room: float) -> Box:
            """The ruler above each part says which columns it has."""
            rulers = whole.width - starts(columns, self.cell)[-1]
            parts = wrapped(columns, self.cell, room - rulers)
            return column([self._columns(prefix, part) for part in parts], 6)

        block = whole.wrapping(in_parts)
        return column([self._caption(prefix), block], 0) if prefix else block

    def _columns(self, prefix: Index, columns: Positions) -> Box:
        ndim = len(self.shape)
        rows: Positions = self.positions[-2] if ndim > 1 else [0]
        xs, ys = starts(columns, self.cell), starts(rows, CELL_HEIGHT)
        cells = Box(xs[-1], ys[-1])
        marked, lines = [], []
        longest = max(map(len, self.texts.values()))
        for y, row in zip(ys, rows, strict=False):
            if row is None:
                cells.add(Label(xs[-1] / 2, y + 13, "⋮", 13, MUTED, "middle", mono=True))
                lines.append("⋮".rjust(longest))
                continue
            words = []
            for x, position in zip(xs, columns, strict=False):
                if position is None:
                    cells.add(Label(x + _GAP / 2, y + 17, "…", 12, MUTED, "middle", mono=True))
                    words.append("…")
                    continue
                index = (*prefix, row, position)[max(2 - ndim, 0) :]
                slot = self.slots[index]
                fill, edge, ghost = self.look(index, slot)
                link = Link(self.strip, slot, self.texts[slot], self.subject.name, index)
                pen, ink = (palette.FAINT, MUTED) if ghost else (MUTED, INK)
                cells.add(Rect(x, y, self.cell, CELL_HEIGHT, fill, pen, dashed=ghost, link=link))
                baseline = y + (23.5 if self.with_slots else 19.5)
                cells.add(
                    Label(
                        x + self.cell / 2, baseline, link.value, 13, ink, "middle", bold=bool(edge)
                    )
                )
                if self.with_slots:
                    cells.add(Label(x + 3, y + 9.5, str(slot), 8, "#39424f"))
                if edge:
                    marked.append(Rect(x, y, self.cell, CELL_HEIGHT, "none", edge, 2.4))
                words.append(link.value.rjust(longest))
            lines.append("  ".join(words))
        cells.add(*marked)
        cells.text = "\n".join(f"  {each}" for each in lines)
        return self._with_rulers(cells, rows, columns, prefix)

    def _with_rulers(self, cells: Box, rows: Positions, columns: Positions, prefix: Index) -> Box:
        """Number the rows and columns; on the first block, draw one step along each."""
        ndim = len(self.shape)
        block = Box(text=cells.text)
        if not ndim:
            block.place(cells, 0, 0)
            return block
        across = self.with_slots and self.shape[-1] > 1
        down = self.with_slots and ndim > 1 and self.shape[-2] > 1
        numbers = 6.2 * len(str(self.shape[-2] - 1)) + 7 if ndim > 1 else 0
        arrow = 7 * len(signed(self.strides[-2])) + 14 if down else 0
        # The blocks beside and below the first keep its arrows' room too, so that they line up.
        first = not any(prefix) and columns[0] == 0
        left, top = numbers + arrow, 14 + 15 * (across and not any(prefix[:-1]) and columns[0] == 0)
        block.place(cells, left, top)
        colour = palette.of_dimension(ndim - 1)
        for x, position in zip(starts(columns, self.cell), columns, strict=False):
            if position is not None:
                size = 10 if len(str(position)) * 6 < self.cell else 7
                block.add(
                    Label(left + x + self.cell / 2, top - 4, str(position), size, colour, "middle")
                )
        if across and first:
            start, label = left + self.cell / 2, signed(self.strides[-1])
            block.add(
                line((start, 8), (start + self.cell, 8), colour, head=True),
                Label(start + self.cell + 4, 12, label, 11, colour, bold=True),
            )
            block.width = max(block.width, start + self.cell + 4 + 7 * len(label))
        if ndim > 1:
            colour = palette.of_dimension(ndim - 2)
            for y, position in zip(starts(rows, CELL_HEIGHT), rows, strict=False):
                if position is not None:
                    block.add(Label(left - 5, top + y + 19, str(position), 10, colour, "end"))
            if down and first:
                x, y = arrow - 6, top + CELL_HEIGHT / 2
                block.add(
                    line((x, y), (x, y + CELL_HEIGHT), colour, head=True),
                    Label(x - 5, y + 18, signed(self.strides[-2]), 11, colour, "end", bold=True),
                )
        return block


def coloured_tuple(numbers: Sequence[int]) -> list[Span]:
    """Each number in the colour of its dimension."""
    spans = [Span("(")]
    for dim, number in enumerate(numbers):
        spans += [Span(str(number), palette.of_dimension(dim), True), Span(", ")]
    return [*spans[: max(len(spans) - 1, 1)], Span(",)" if len(numbers) == 1 else ")")]


def layout_line(subject: Subject) -> Box:
    shape, strides, offset = subject.layout
    spans = [
        Span("shape ", MUTED),
        *coloured_tuple(shape),
        Span(Text("  strides ", "  스트라이드 ")(), MUTED),
        *coloured_tuple(strides),
        Span(Text("  offset ", "  오프셋 ")(), MUTED),
        Span(str(offset), INK, True),
    ]
    return code_line(spans, 12)


def address_line(subject: Subject, index: Index) -> Box:
    """The address formula, worked for one element."""
    where = ", ".join(map(str, index)) or "()"
    spans = [Span(f"{subject.name}[{where}] → "), Span(str(subject.layout.offset), INK, True)]
    if subject.shift:
        spans.append(Span(f" + {subject.shift}"))
    for dim, (position, stride) in enumerate(zip(index, subject.layout.strides, strict=True)):
        factor = f"({stride})" if stride < 0 else str(stride)
        spans += [Span(f" + {position}×"), Span(factor, palette.of_dimension(dim), True)]
    result = Text(" = slot {slot}", " = {slot}번 칸")(slot=subject.slot(index))
    return code_line([*spans, Span(result)], 12)
