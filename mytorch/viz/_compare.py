"""`compare`: the picture of a failed check."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from mytorch._memory_order import row_major
from mytorch.language import Text
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import Grid, Index, Look, layout_line
from mytorch.viz.palette import ALARM, ALARM_FILL, GOOD, INK, MUTED, NEUTRAL
from mytorch.viz.scene import Box, Span, code_line, column, flow, paragraph
from mytorch.viz.subject import Subject, subject_of


def _differences(expected: Any, got: Any) -> Any:
    if expected is None or got is None or tuple(expected.shape) != tuple(got.shape):
        return None
    wanted, given = (
        np.asarray(x if isinstance(x, np.ndarray) else x.detach()) for x in (expected, got)
    )
    if "f" not in (wanted.dtype.kind, given.dtype.kind):
        return np.asarray(wanted != given)
    return np.asarray(~np.isclose(given, wanted, 1e-6, 1e-6, equal_nan=True))


def _panel(subject: Subject, title: str, marks: Any, marked: Look, odd: tuple[bool, bool]) -> Box:
    first = None
    if marks is not None and marks.any():
        first = tuple(map(int, np.argwhere(marks)[0]))

    def look(index: Index, slot: int) -> Look:
        return marked if marks is not None and marks[index] else Look(NEUTRAL)

    facts = zip((f"shape {subject.layout.shape}", f"  {subject.memory.dtype}"), odd, strict=True)
    lines = [
        paragraph(title, INK, bold=True),
        code_line(
            [
                Span(text, marked.edge or INK, True) if wrong else Span(text, MUTED)
                for text, wrong in facts
            ],
            12,
        ),
    ]
    grid = Grid(subject, look, with_slots=False, including=first).box()
    return column([column(lines, 0), grid], 4)


def compare(
    inputs: Mapping[str, object],
    expected: Any = None,
    got: Any = None,
    *,
    titles: tuple[str, str] | None = None,
) -> Diagram:
    """Draw the inputs, the expected result and the actual one, with the differences marked."""
    panels = []
    for name, value in inputs.items():
        subject = subject_of(name, value)
        title = Text("Input {name}", "입력 {name}")(name=subject.name)
        panel = _panel(subject, title, None, Look(NEUTRAL), (False, False))
        if subject.layout != row_major(subject.layout.shape):
            panel = column([panel, layout_line(subject)])
        panels.append(panel)
    both = expected is not None and got is not None
    odd = (both and expected.shape != got.shape, both and expected.dtype != got.dtype)
    marks = _differences(expected, got)
    titles = titles or (Text("Expected", "기대한 결과")(), Text("Yours", "내 결과")())
    for title, value, marked in (
        (titles[0], expected, Look("#d9f0e4", GOOD)),
        (titles[1], got, Look(ALARM_FILL, ALARM)),
    ):
        if value is not None:
            panels.append(_panel(subject_of(title, value), title, marks, marked, odd))
    content = flow(panels)
    return Diagram(content, " ".join(content.text.split())[:600])
