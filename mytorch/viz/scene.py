"""The geometry of a picture, which SVG, matplotlib and plain text all render.

Units are CSS pixels, and y grows downwards.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from mytorch.viz.palette import INK, MUTED

PAGE_WIDTH = 880

Point = tuple[float, float]


class Link(NamedTuple):
    """Says which slot a rectangle stands for, and for a tensor's cell, which element it is."""

    strip: int
    slot: int
    value: str
    owner: str = ""
    element: tuple[int, ...] | None = None


class Rect(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    fill: str
    edge: str = MUTED
    weight: float = 0.8
    dashed: bool = False
    radius: float = 0
    link: Link | None = None


class Label(NamedTuple):
    """`y` is the baseline, and `anchor` is "start", "middle" or "end"."""

    x: float
    y: float
    text: str
    size: float = 13
    colour: str = INK
    anchor: str = "start"
    mono: bool = False
    bold: bool = False


class Curve(NamedTuple):
    """A quadratic curve, with an arrowhead at its end if `head`."""

    start: Point
    bend: Point
    end: Point
    colour: str
    head: bool = True
    weight: float = 1.4

    def arrowhead(self) -> list[Point]:
        x, y = self.end
        angle = math.atan2(y - self.bend[1], x - self.bend[0])
        barbs = [(x - 7 * math.cos(angle + t), y - 7 * math.sin(angle + t)) for t in (0.42, -0.42)]
        return [self.end, *barbs]


def line(start: Point, end: Point, colour: str, head: bool = False, weight: float = 1.4) -> Curve:
    middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    return Curve(start, middle, end, colour, head, weight)


Mark = Rect | Label | Curve


class Box:
    """Marks and smaller boxes, with the room that they take and their plain-text form."""

    def __init__(self, width: float = 0, height: float = 0, text: str = "") -> None:
        self.width, self.height, self.text = width, height, text
        self.marks: list[Mark] = []
        self._children: list[tuple[float, float, Box]] = []
        self._redraw: Callable[[float], Box] | None = None

    def wrapping(self, redraw: Callable[[float], Box]) -> Box:
        """Says how to draw it again in less width. That holds until anything more is added."""
        self._redraw = redraw
        return self

    def fitted(self, width: float) -> Box:
        """The same picture, wrapped to this width as far as it can be."""
        return self._redraw(width) if self._redraw and self.width > width else self

    def add(self, *marks: Mark) -> None:
        self._redraw = None
        self.marks.extend(marks)

    def place(self, child: Box, x: float, y: float) -> None:
        self._redraw = None
        self._children.append((x, y, child))
        self.width = max(self.width, x + child.width)
        self.height = max(self.height, y + child.height)

    def walk(self, x: float = 0, y: float = 0) -> Iterator[tuple[float, float, list[Mark]]]:
        """Each group of marks with its origin, in painting order."""
        for left, top, child in self._children:
            yield from child.walk(x + left, y + top)
        if self.marks:
            yield x, y, self.marks


def _joined(boxes: Iterable[Box], gap: float) -> str:
    return ("\n\n" if gap >= 12 else "\n").join(box.text for box in boxes if box.text)


def column(boxes: Sequence[Box], gap: float = 6) -> Box:
    result = Box(text=_joined(boxes, gap))
    for box in boxes:
        if box.height:
            result.place(box, 0, result.height + gap if result.height else 0)
    return result.wrapping(lambda room: column([box.fitted(room) for box in boxes], gap))


def flow(boxes: Sequence[Box], gap: float = 24, width: float = PAGE_WIDTH) -> Box:
    """Left to right, going on to a new line at `width`."""
    result = Box(text=_joined(boxes, gap))
    x = y = 0.0
    for box in boxes:
        if x and x + box.width > width:
            x, y = 0, result.height + 16
        result.place(box, x, y)
        x += box.width + gap
    return result.wrapping(lambda room: flow([box.fitted(room) for box in boxes], gap, room))


def ruled(boxes: Sequence[Box], gap: float = 22) -> Box:
    """A column with a line between each box and the next."""
    width, rows = min(max(box.width for box in boxes), PAGE_WIDTH), [boxes[0]]
    for box in boxes[1:]:
        rows.append(row := Box(text=box.text))
        row.place(box, 0, 0)
        row.add(line((0, -gap / 2), (width, -gap / 2), "#dde1e6", weight=1))
    return column(rows, gap).wrapping(lambda room: ruled([b.fitted(room) for b in boxes], gap))


def text_width(text: str, size: float, mono: bool = False) -> float:
    """On the generous side, since an SVG is shown in whatever font the browser has."""
    if mono and text.isascii():
        return len(text) * 0.602 * size

    def ems(character: str) -> float:
        if unicodedata.east_asian_width(character) in "WF":
            return 1.0
        if mono:
            return 0.602
        return 0.32 if character in " .,:;'()[]iljtfr" else 0.86 if character in "mwMW→" else 0.6

    return sum(map(ems, text)) * size


def printable(text: str, limit: int = 200) -> str:
    """Control characters are not allowed in XML, and a long name would wreck the layout."""
    text = "".join(c if c.isprintable() else " " for c in text[: limit + 1])
    return text if len(text) <= limit else text[: limit - 1] + "…"


class Span(NamedTuple):
    text: str
    colour: str = INK
    bold: bool = False


def code_line(spans: Iterable[Span], size: float = 13) -> Box:
    """One line of monospaced text in several colours."""
    box, spans = Box(height=size + 5), list(spans)
    for text, colour, bold in spans:
        # Renderers drop spaces at a label's ends, so spaces become distance.
        for word in re.finditer(r"\S+(?: \S+)*", text):
            x = box.width + text_width(text[: word.start()], size, mono=True)
            box.add(Label(x, size, word[0], size, colour, mono=True, bold=bold))
        box.width += text_width(text, size, mono=True)
        box.text += text
    return box.wrapping(lambda room: _wrapped_code(spans, size, room))


def _wrapped_code(spans: Sequence[Span], size: float, room: float) -> Box:
    """Breaks a line at its wide spaces where that is enough, and otherwise at any space."""
    letters = [span._replace(text=letter) for span in spans for letter in span.text]
    lines, text = [], "".join(span.text for span in spans)
    while text_width(text, size, mono=True) > room:
        spaces = [at for at in range(3, len(text)) if text[at] == " " != text[at - 1]]
        fitting = [at for at in spaces if text_width(text[:at], size, mono=True) <= room]
        if not (breaks := [at for at in fitting if text[at:].startswith("  ")] or fitting):
            break
        lines.append(letters[: breaks[-1]])
        rest = text[breaks[-1] :].lstrip()
        letters, text = letters[len(text) - len(rest) :], rest

    def joined(row: list[Span]) -> Iterator[Span]:
        for style, same in groupby(row, key=lambda span: span[1:]):
            yield Span("".join(span.text for span in same), *style)

    return column([code_line(joined(row), size) for row in [*lines, letters]], 0)


def paragraph(
    text: str, colour: str = INK, size: float = 13, width: float = PAGE_WIDTH, bold: bool = False
) -> Box:
    lines = [""]
    stretch = 1.07 if bold else 1
    for word in printable(text, 600).split():
        if lines[-1] and text_width(f"{lines[-1]} {word}", size) * stretch > width:
            lines.append("")
        lines[-1] = f"{lines[-1]} {word}".lstrip()
    box = Box(
        max(text_width(each, size) for each in lines) * stretch, len(lines) * (size + 5), text
    )
    box.add(
        *(
            Label(0, size + n * (size + 5), each, size, colour, bold=bold)
            for n, each in enumerate(lines)
        )
    )
    return box.wrapping(lambda room: paragraph(text, colour, size, room, bold))


def badge(text: str, fill: str, colour: str = INK) -> Box:
    box = Box(text_width(text, 12) * 1.07 + 16, 19, f"[{text}]")
    box.add(
        Rect(0, 0, box.width, 19, fill, fill, radius=9),
        Label(box.width / 2, 13.5, text, 12, colour, "middle", bold=True),
    )
    return box
