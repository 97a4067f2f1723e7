"""`show`: tensors over the storage that they read."""

from __future__ import annotations

import sys
from bisect import bisect_left
from collections.abc import Callable, Sequence

from mytorch.errors import fault
from mytorch.language import Text
from mytorch.viz import palette
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import Grid, Index, Look, address_line, drawn_elements, layout_line
from mytorch.viz.palette import INK, MUTED
from mytorch.viz.scene import Box, Span, code_line, column, flow, paragraph
from mytorch.viz.strip import drawn_slots, strip_box, title_of
from mytorch.viz.subject import Memory, Subject, overlap, share_memories, subject_of

_MOST_TENSORS = 8


def scope_of_caller() -> dict[str, object]:
    """All the variables of whoever called a viz function, the local ones first."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__name__", "").startswith("mytorch."):
        frame = frame.f_back
    nearest_first = dict(frame.f_locals)
    nearest_first |= {
        name: held for name, held in frame.f_globals.items() if name not in nearest_first
    }
    return nearest_first


def variables_of_caller() -> dict[str, object]:
    """Those of them whose names are fit for a label."""
    return {name: held for name, held in scope_of_caller().items() if not name.startswith("_")}


def name_in_caller(value: object, fallback: str) -> str:
    return next((name for name, held in variables_of_caller().items() if held is value), fallback)


def show(*tensors: object, **named: object) -> Diagram:
    """Draw each tensor as a grid, over the strip of storage that it reads.

    Tensors that share a storage share a strip. A keyword gives a tensor its label. PyTorch
    tensors and NumPy arrays work too, and so does a tensor of your own that keeps to `viz.protocol`.
    """
    if not 0 < len(tensors) + len(named) <= _MOST_TENSORS:
        raise fault("show_tensor_count", most=_MOST_TENSORS, given=len(tensors) + len(named))
    values: dict[str, object] = {}
    for number, tensor in enumerate(tensors, 1):
        name = name_in_caller(tensor, "x" if len(tensors) == 1 else f"t{number}")
        while name in values or name in named:
            name += "′"
        values[name] = tensor
    return draw([subject_of(name, value) for name, value in (values | named).items()])


def colours_of(memory: Memory, subjects: Sequence[Subject], ramp: int) -> Callable[[int], str]:
    """Spread the ramp over the slots that are drawn, however far apart they are."""
    drawn = {slot for slot in drawn_slots(memory, subjects) if slot is not None}
    drawn.update(s.slot(index) for s in subjects for index in drawn_elements(s.layout.shape))
    order = sorted(drawn)
    return lambda slot: palette.on_ramp(
        ramp, min(bisect_left(order, slot), len(order) - 1), len(order)
    )


def _example(subject: Subject) -> Index | None:
    """An element for the worked formula, with indices that differ where they can."""
    shape = subject.layout.shape
    if 0 in shape:
        return None
    drawn = set(drawn_elements(shape))
    wish = tuple(min(size - 1, 2 if dim == len(shape) - 1 else 1) for dim, size in enumerate(shape))
    return wish if wish in drawn else max(index for index in drawn if index <= wish)


def _panel(subject: Subject, fill: Callable[[int], str], strip: int, worked: bool) -> Box:
    example = _example(subject) if worked else None
    state = (
        Text("contiguous", "연속")
        if subject.layout.is_contiguous()
        else Text("not contiguous", "비연속")
    )
    title = code_line([Span(subject.name, INK, True), Span(f"  {state()}", MUTED)])
    grid = Grid(
        subject,
        lambda index, slot: Look(fill(slot), INK if index == example else None),
        strip=strip,
    )
    parts = [column([title, layout_line(subject)], 0), grid.box()]
    if example is not None:
        parts.append(address_line(subject, example))
    if subject.is_numpy:
        note = Text(
            "NumPy counts strides in bytes: {strides}",
            "NumPy는 스트라이드를 바이트로 셉니다: {strides}",
        )
        in_bytes = tuple(stride * subject.memory.itemsize for stride in subject.layout.strides)
        parts.append(paragraph(note(strides=in_bytes), MUTED, 11))
    if subject.shift:
        note = Text(
            "Its own storage starts at slot {n}.", "이 텐서의 스토리지는 {n}번 칸에서 시작합니다."
        )
        parts.append(paragraph(note(n=subject.shift), MUTED, 11))
    return column(parts)


def draw(subjects: Sequence[Subject], worked: bool = True) -> Diagram:
    """If `worked`, one element of each is marked, and its address worked out."""
    subjects = share_memories(subjects)
    memories = list({id(subject.memory): subject.memory for subject in subjects}.values())
    groups, alt = [], []
    for number, memory in enumerate(memories):
        readers = [subject for subject in subjects if subject.memory is memory]
        fill = colours_of(memory, readers, number)
        title = title_of(memory, chr(ord("A") + number) if len(memories) > 1 else "")
        for other, earlier in enumerate(memories[:number]):
            if overlap(memory, earlier):
                same = Text(" (the same bytes as {letter})", " (같은 바이트: {letter})")
                title += same(letter=chr(ord("A") + other))
        marked = [s.slot(index) for s in readers if worked and (index := _example(s)) is not None]
        strip = strip_box(memory, readers, fill, title, strip=number, marked=marked)
        groups.append(column([flow([_panel(s, fill, number, worked) for s in readers]), strip], 12))
        described = "; ".join(f"{s.name}: {layout_line(s).text}" for s in readers)
        alt.append(f"{title}. {described}.")
    return Diagram(flow(groups, 44), " ".join(alt))
