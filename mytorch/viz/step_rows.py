"""What the rows of `steps` have in common, whether the tensors are ours or a student's own."""

from collections.abc import Callable, Sequence
from typing import Any

from mytorch.language import Text
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import ALARM, ALARM_FILL, INK, MUTED, NEUTRAL
from mytorch.viz.scene import Box, Span, badge, code_line, flow, paragraph, printable, ruled

MOST_STEPS = 12
_BADGES = {
    "start": (Text("start", "시작"), NEUTRAL),
    "new": (Text("new", "새 텐서"), NEUTRAL),
    "view": (Text("view", "뷰"), "#cfe6f7"),
    "same": (Text("itself", "자기 자신"), "#cfe6f7"),
    "copy": (Text("copy", "복사"), "#ffd9a8"),
    "in-place": (Text("in-place", "제자리 연산"), "#e8d5f2"),
    "error": (Text("error", "오류"), ALARM_FILL),
}
_LEFT_OUT = Text("Later steps that are not drawn: {n}", "그리지 않은 나머지 단계: {n}개")


def heading_of(kind: str, code: str, note: str = "") -> Box:
    label, fill = _BADGES[kind]
    parts = [badge(label(), fill), code_line([Span(printable(code, 72), INK, True)])]
    heading = flow([*parts, paragraph(note, MUTED)] if note else parts, 11)
    heading.text = heading.text.replace("\n", "  ")
    return heading


def error_message(error: object) -> Box:
    return paragraph(f"{type(error).__name__}: {error}", ALARM, width=720)


def spelt_slice(value: slice, spell: Callable[[Any], str]) -> str:
    parts = ["" if each is None else spell(each) for each in (value.start, value.stop, value.step)]
    return ":".join(parts if parts[2] else parts[:2])


def diagram_of(rows: Sequence[Box], headings: Sequence[Box], left_out: int) -> Diagram:
    notes = [paragraph(_LEFT_OUT(n=left_out), MUTED)] if left_out else []
    return Diagram(ruled([*rows, *notes]), "; ".join(each.text for each in headings))
