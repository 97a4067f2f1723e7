"""Where the cards of a graph go: in rows, with a free lane for each arrow that passes a row."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import fmean

from mytorch.viz.palette import MUTED
from mytorch.viz.scene import Box, Curve, Label, Point, line, text_width

_ACROSS, _BETWEEN_ROWS = 22, 40


@dataclass(eq=False)
class _Place:
    """A card, or the point at which an arrow passes a row."""

    box: Box
    row: int
    x: float = 0
    below: list[_Place] = field(default_factory=list)
    above: list[_Place] = field(default_factory=list)

    @property
    def centre(self) -> float:
        return self.x + self.box.width / 2

    def port(self, neighbours: list[_Place], other: _Place, repeat: int) -> float:
        """Arrows leave a card side by side, in the order of where they go."""
        ordered = sorted(neighbours, key=lambda place: place.centre)
        step = min(self.box.width / (len(ordered) + 1), 60)
        return self.centre + step * (ordered.index(other) + repeat - (len(ordered) - 1) / 2)


Arrow = tuple[int, int, str]
"""From one card up to a later one, with a label."""


def _spread(row: list[_Place]) -> None:
    """Each as nearly above what points at it as its neighbours allow."""
    wishes = {place: fmean([each.centre for each in place.below] or [0]) for place in row}
    row.sort(key=wishes.__getitem__)
    edge = -float("inf")
    for place in row:
        place.x = max(wishes[place] - place.box.width / 2, edge)
        edge = place.x + place.box.width + _ACROSS
    drift = fmean(place.centre - wishes[place] for place in row)
    for place in row:
        place.x -= drift


def _s_curve(start: Point, end: Point, colour: str, head: bool) -> list[Curve]:
    middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2)
    lead = (end[1] - start[1]) / 2.6
    return [
        Curve(start, (start[0], start[1] + lead), middle, colour, False),
        Curve(middle, (end[0], end[1] - lead), end, colour, head),
    ]


def layered(cards: Sequence[Box], arrows: Sequence[Arrow], colour: str) -> Box:
    """The first card goes at the bottom, and every arrow points upwards."""
    places = [_Place(card, 0) for card in cards]
    for source, target, _ in sorted(arrows):
        places[target].row = max(places[target].row, places[source].row + 1)
    routes = []
    for source, target, label in arrows:
        lanes = [_Place(Box(), row) for row in range(places[source].row + 1, places[target].row)]
        routes.append((route := [places[source], *lanes, places[target]], label))
        for lower, upper in pairwise(route):
            lower.above.append(upper)
            upper.below.append(lower)
    everything = dict.fromkeys([*(place for route, _ in routes for place in route), *places])
    rows = [[p for p in everything if p.row == n] for n in range(max(p.row for p in places) + 1)]
    for row in rows:
        _spread(row)

    left = min(place.x for place in everything) - 2
    picture, tops, bottoms = Box(), {}, {}
    for number in reversed(range(len(rows))):
        tops[number] = picture.height + _BETWEEN_ROWS * bool(picture.height)
        bottoms[number] = tops[number] + max(place.box.height for place in rows[number])
        for place in rows[number]:
            place.x -= left
            picture.place(place.box, place.x, bottoms[number] - place.box.height)

    seen: list[tuple[_Place, _Place]] = []
    for route, label in routes:
        for lower, upper in pairwise(route):
            repeat = seen.count((lower, upper))
            seen.append((lower, upper))
            x, top = lower.port(lower.above, upper, repeat), tops[lower.row]
            end = (
                upper.port(upper.below, lower, repeat),
                bottoms[upper.row] + bool(upper.box.width),
            )
            picture.add(line((x, bottoms[lower.row] - lower.box.height), (x, top), colour))
            picture.add(*_s_curve((x, top), end, colour, head=upper is route[-1]))
        if label:  # on the side that the arrow does not come from
            width, on_left = (
                text_width(label, 11),
                end[0] < x - 1 and end[0] > text_width(label, 11) + 9,
            )
            start = end[0] - 9 - width if on_left else end[0] + 9
            picture.add(
                Label(
                    start + width * on_left,
                    end[1] + 13,
                    label,
                    11,
                    MUTED,
                    "end" if on_left else "start",
                )
            )
            picture.width = max(picture.width, start + width)

    def narrower(room: float) -> Box:
        """Each card gets an equal share of its row."""
        beside = [sum(bool(place.box.width) for place in row) for row in rows]
        shares = [(room - _ACROSS * (len(r) - 1)) / n for r, n in zip(rows, beside, strict=True)]
        return layered([each.box.fitted(shares[each.row]) for each in places], arrows, colour)

    return picture.wrapping(narrower)
