"""A scene as a matplotlib figure, for PNG and PDF. Imported only when one is asked for."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from mytorch.viz.palette import PAPER
from mytorch.viz.scene import Box, Label, Rect

_PIXELS_PER_INCH = 96
_POINTS_PER_PIXEL = 72 / _PIXELS_PER_INCH
_HANGUL = "mytorch"
_ALIGNMENT = {"start": "left", "middle": "center", "end": "right"}


@cache
def hangul_font() -> str:
    """Gives matplotlib our font, and returns its family name.

    matplotlib's own fonts have no Hangul, and neither Colab nor a browser has another.
    """
    for style, weight in (("regular", 400), ("bold", 700)):
        file = str(files("mytorch.viz") / "fonts" / f"{style}.ttf")
        entry = font_manager.FontEntry(fname=file, name=_HANGUL, weight=weight, size="scalable")
        font_manager.fontManager.ttflist.append(entry)
    return _HANGUL


def render(scene: Box) -> Figure:
    inches = (scene.width / _PIXELS_PER_INCH, scene.height / _PIXELS_PER_INCH)
    figure = Figure(figsize=inches, dpi=2 * _PIXELS_PER_INCH, facecolor=PAPER)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.width), ylim=(scene.height, 0))
    axes.set_axis_off()
    sans, mono = [hangul_font(), "DejaVu Sans"], ["DejaVu Sans Mono", hangul_font()]
    for x, y, marks in scene.walk():
        for mark in marks:
            if isinstance(mark, Label):
                axes.text(
                    x + mark.x,
                    y + mark.y,
                    mark.text,
                    color=mark.colour,
                    size=mark.size * _POINTS_PER_PIXEL,
                    ha=_ALIGNMENT[mark.anchor],
                    family=mono if mark.mono else sans,
                    weight="bold" if mark.bold else "normal",
                    parse_math=False,
                )
            elif isinstance(mark, Rect):
                axes.add_artist(
                    FancyBboxPatch(
                        (x + mark.x, y + mark.y),
                        mark.width,
                        mark.height,
                        f"round,pad=0,rounding_size={mark.radius}",
                        facecolor=mark.fill,
                        edgecolor=mark.edge,
                        linewidth=mark.weight * _POINTS_PER_PIXEL,
                        linestyle="--" if mark.dashed else "-",
                    )
                )
            else:
                points = [(x + px, y + py) for px, py in mark[:3]]
                path = Path(points, [Path.MOVETO, Path.CURVE3, Path.CURVE3])
                width = mark.weight * _POINTS_PER_PIXEL
                axes.add_artist(PathPatch(path, fill=False, color=mark.colour, linewidth=width))
                if mark.head:
                    corners = [(x + px, y + py) for px, py in mark.arrowhead()]
                    axes.add_artist(Polygon(corners, color=mark.colour, linewidth=0))
    return figure
