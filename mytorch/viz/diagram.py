"""A finished picture, in whichever form is wanted."""

from __future__ import annotations

import base64
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from mytorch.errors import fault
from mytorch.viz import svg
from mytorch.viz.scene import Box

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_MARGIN = 14
_PHONE_WIDTH = 350


def _with_margins(content: Box) -> Box:
    scene = Box(content.width + 2 * _MARGIN, content.height + 2 * _MARGIN, content.text)
    scene.place(content, _MARGIN, _MARGIN)
    return scene.wrapping(lambda room: _with_margins(content.fitted(room - 2 * _MARGIN)))


def _address(markup: str) -> str:
    return f"data:image/svg+xml;base64,{base64.b64encode(markup.encode()).decode()}"


class Diagram:
    """Shows itself as the last line of a notebook cell, and as text when printed."""

    fits_phones = False
    """Whether `html` adds a drawing that is wrapped for a phone. It would double a notebook's size."""

    def __init__(self, content: Box, alt: str) -> None:
        self.alt, self.scene = alt, _with_margins(content)

    def svg(self) -> str:
        return svg.render(self.scene, self.alt)

    def text(self) -> str:
        return self.scene.text

    def html(self) -> str:
        """An <img>, because an untrusted notebook strips inline SVG."""
        image = (
            f'<img src="{_address(self.svg())}" alt="{escape(self.alt)}" style="max-width: 100%">'
        )
        if not self.fits_phones or self.scene.width <= _PHONE_WIDTH:
            return image
        narrow = self.scene.fitted(_PHONE_WIDTH)
        # Below this screen width, the wide drawing would shrink to under 85%.
        media = f"(max-width: {0.85 * self.scene.width + 40:.0f}px)"
        source = f'<source media="{media}" srcset="{_address(svg.render(narrow, self.alt))}">'
        return f'<picture style="--narrow: {narrow.width:.0f}px">{source}{image}</picture>'

    def figure(self) -> Figure:
        """The same picture as a matplotlib figure."""
        try:
            from mytorch.viz import figure
        except ImportError as error:
            raise fault("figure_needs_matplotlib") from error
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
            raise fault("diagram_file_type", name=path.name)

    def _repr_html_(self) -> str:
        return self.html()

    def __repr__(self) -> str:
        return self.text()
