"""A finished picture, in whichever form is wanted."""

from __future__ import annotations

import base64
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from mytorch.errors import drawing
from mytorch.viz import svg
from mytorch.viz.scene import Box

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGIN = 14


class Diagram:
    """Shows itself as the last line of a notebook cell, and as text when printed."""

    def __init__(self, content: Box, alt: str) -> None:
        self.alt = alt
        self.scene = Box(content.width + 2 * _MARGIN, content.height + 2 * _MARGIN, content.text)
        self.scene.place(content, _MARGIN, _MARGIN)

    def svg(self) -> str:
        return svg.render(self.scene, self.alt)

    def text(self) -> str:
        return self.scene.text

    def html(self) -> str:
        """An <img>, because an untrusted notebook strips inline SVG."""
        data = base64.b64encode(self.svg().encode()).decode()
        return (
            f'<img src="data:image/svg+xml;base64,{data}" alt="{escape(self.alt)}" '
            'style="max-width: 100%">'
        )

    def figure(self) -> Figure:
        """The same picture as a matplotlib figure."""
        try:
            from mytorch.viz import figure
        except ImportError as error:
            raise drawing.FIGURE_NEEDS_MATPLOTLIB() from error
        return figure.render(self.scene)

    def save(self, path: str | Path) -> None:
        """Write an .svg, .png, .pdf or .txt file, as the name says."""
        path = Path(path)
        suffix = path.suffix.lower()
        if suffix in (".svg", ".txt"):
            path.write_text(self.svg() if suffix == ".svg" else self.text(), encoding="utf-8")
        elif suffix in (".png", ".pdf"):
            self.figure().savefig(path)
        else:
            raise drawing.DIAGRAM_FILE_TYPE(name=path.name)

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        return self.text()
