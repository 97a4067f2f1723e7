"""Says where each slide begins, for ``jupyter nbconvert --to slides``."""

import re
from typing import Any

from autograder.course.assignments import is_frame_cell, is_test_cell

_MOST_LINES = 16
"""Of text, code and pictures together."""
_PICTURE_LINES = 10
_DRAWS = re.compile(r"\b(viz|concepts)\.|^%%strides|\bplt\.")


def _lines(cell: Any) -> int:
    width = 90 if cell.cell_type == "markdown" else 1000
    lines = sum(1 + len(line.encode()) // width for line in cell.source.splitlines() if line)
    draws = cell.cell_type == "code" and _DRAWS.search(cell.source)
    return lines + _PICTURE_LINES if draws else lines


def mark_slides(cells: list[Any]) -> None:
    """Gives each cell its slide type. A section is a slide, with a subslide for each further output."""
    lines, has_output = 0, False
    for cell in cells:
        is_answer = bool(cell.metadata.get("nbgrader", {}).get("solution"))
        is_heading = cell.cell_type == "markdown" and cell.source.startswith("#")
        if is_frame_cell(cell.id) or is_test_cell(cell.id):
            kind = "skip"
        elif cell.cell_type == "markdown" and re.search(r"(?m)\A# |^## ", cell.source):
            kind = "slide"
        elif has_output or lines + _lines(cell) > _MOST_LINES or (is_heading and lines > 1):
            kind = "subslide"
        else:
            kind = "fragment" if is_answer else "-"
        if kind != "skip":
            lines = _lines(cell) if kind in ("slide", "subslide") else lines + _lines(cell)
            has_output = is_answer or cell.cell_type == "code"
        cell.metadata["slideshow"] = {"slide_type": kind}
