"""The circles, boxes and arrows from which the figures are drawn."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import pairwise

from mytorch.language import Text
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import INK, MUTED, NEUTRAL, of_dimension
from mytorch.viz.scene import Box, Label, Point, Rect, flow, line

BLUE, ORANGE, GREEN = map(of_dimension, range(3))
PALE_BLUE, PALE_ORANGE, PALE_GREEN = "#d5e7f6", "#fde6cf", "#d3eee2"

Words = Text | str
"""A plain string is a number or a symbol, and the same in both languages."""


class Sketch(Box):
    """A box to draw on. Shapes and words are placed by their centres."""

    def write(
        self, at: Point, words: Words, colour: str = INK, size: float = 13, anchor: str = "middle"
    ) -> None:
        rows = (words() if isinstance(words, Text) else words).splitlines()
        for n, row in enumerate(rows):
            y = at[1] + 0.35 * size + (n - (len(rows) - 1) / 2) * (size + 4)
            self.add(Label(at[0], y, row, size, colour, anchor))

    def card(
        self, at: Point, width: float, height: float, words: Words = "", fill: str = NEUTRAL
    ) -> None:
        self.add(Rect(at[0] - width / 2, at[1] - height / 2, width, height, fill, radius=5))
        self.write(at, words)

    def disc(self, at: Point, radius: float, words: Words = "", fill: str = NEUTRAL) -> None:
        corner = at[0] - radius, at[1] - radius
        self.add(Rect(*corner, 2 * radius, 2 * radius, fill, radius=radius))
        self.write(at, words)

    def path(
        self, points: Sequence[Point], colour: str = MUTED, weight: float = 1.4, head: bool = False
    ) -> None:
        for n, (start, end) in enumerate(pairwise(points), 2):
            self.add(line(start, end, colour, head and n == len(points), weight))

    def arrow(self, *points: Point, colour: str = MUTED, weight: float = 1.4) -> None:
        self.path(points, colour, weight, head=True)

    def finished(self, description: Text) -> Diagram:
        """The diagram. The description is both its plain-text form and its alternative text."""
        self.text = description()
        return Diagram(self, self.text)


def side_by_side(panels: Sequence[Sketch], description: Text) -> Diagram:
    """A diagram of panels, which go under each other on a narrow screen."""
    panels[0].text = description()
    return Diagram(flow(panels), description())


def short_of(start: Point, end: Point, distance: float) -> Point:
    """The point on the way from `start` that is this far from `end`."""
    share = distance / math.dist(start, end)
    return end[0] + (start[0] - end[0]) * share, end[1] + (start[1] - end[1]) * share
