"""A scene as SVG. It uses attributes only, so nothing depends on a style sheet."""

from __future__ import annotations

from html import escape

from mytorch.viz.palette import PAPER
from mytorch.viz.scene import Box, Curve, Label, Rect

_SANS = "Helvetica,Arial,'Apple SD Gothic Neo','Malgun Gothic','Noto Sans CJK KR',sans-serif"
_MONO = "Menlo,'DejaVu Sans Mono','Liberation Mono','Courier New',monospace"


def _rect(rect: Rect) -> str:
    extra = ' stroke-dasharray="3 2"' if rect.dashed else ""
    if rect.radius:
        extra += f' rx="{rect.radius:g}"'
    if link := rect.link:
        extra += f' data-slot="{link.strip}:{link.slot}"'
        if link.element is not None:
            extra += f' data-element="{",".join(map(str, link.element))}"'
    return (
        f'<rect x="{rect.x:g}" y="{rect.y:g}" width="{rect.width:g}" height="{rect.height:g}" '
        f'fill="{rect.fill}" stroke="{rect.edge}" stroke-width="{rect.weight:g}"{extra}/>'
    )


def _label(label: Label) -> str:
    extra = f' font-family="{_MONO}"' if label.mono else ""
    if label.anchor != "start":
        extra += f' text-anchor="{label.anchor}"'
    if label.bold:
        extra += ' font-weight="bold"'
    return (
        f'<text x="{label.x:g}" y="{label.y:g}" font-size="{label.size:g}" '
        f'fill="{label.colour}"{extra}>{escape(label.text)}</text>'
    )


def _curve(curve: Curve) -> str:
    start, bend, end = (f"{x:g} {y:g}" for x, y in curve[:3])
    path = (
        f'<path d="M{start}Q{bend} {end}" fill="none" stroke="{curve.colour}" '
        f'stroke-width="{curve.weight:g}"/>'
    )
    if not curve.head:
        return path
    corners = " ".join(f"{x:.1f},{y:.1f}" for x, y in curve.arrowhead())
    return f'{path}<polygon points="{corners}" fill="{curve.colour}"/>'


def render(scene: Box, alt: str) -> str:
    width, height = round(scene.width), round(scene.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" aria-label="{escape(alt)}" '
        f'font-family="{_SANS}"><rect width="100%" height="100%" rx="6" fill="{PAPER}"/>'
    ]
    for x, y, marks in scene.walk():
        parts.append(f'<g transform="translate({x:g} {y:g})">')
        parts += [
            _label(m) if isinstance(m, Label) else _rect(m) if isinstance(m, Rect) else _curve(m)
            for m in marks
        ]
        parts.append("</g>")
    return "".join(parts) + "</svg>"
