"""A storage as a strip of slots, with a lane under it for each tensor that reads it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

from mytorch import interop
from mytorch.language import Text
from mytorch.viz import palette
from mytorch.viz.grid import (
    Positions,
    cell_width,
    drawn_elements,
    signed,
    starts,
    with_gaps,
    wrapped,
)
from mytorch.viz.palette import FAINT, INK, MUTED, PAPER
from mytorch.viz.scene import (
    PAGE_WIDTH,
    Box,
    Curve,
    Label,
    Link,
    Mark,
    Rect,
    column,
    line,
    paragraph,
    text_width,
)
from mytorch.viz.subject import Memory, Subject

_HEIGHT = 26
_TOP = 13
_WHOLE_UP_TO = 72
_MOST_WHEN_ELIDED = 20


def first_steps(subject: Subject) -> list[tuple[int, int, int]]:
    """For each dimension that has a second position: it, and the slots before and after a step."""
    shape, strides, offset = subject.layout
    start = subject.shift + offset
    return [
        (d, start, start + strides[d])
        for d, size in enumerate(shape)
        if size > 1 and 0 not in shape
    ]


def drawn_slots(
    memory: Memory, subjects: Sequence[Subject], wanted: Sequence[int] = ()
) -> Positions:
    if memory.slots <= _WHOLE_UP_TO:
        return list(range(memory.slots))
    kept = {0, memory.slots - 1, *wanted}
    kept.update(slot for subject in subjects for step in first_steps(subject) for slot in step[1:])
    for subject in subjects:
        room = max((_MOST_WHEN_ELIDED - len(kept)) // len(subjects), 0)
        kept.update(sorted(set(map(subject.slot, drawn_elements(subject.layout.shape))))[:room])
    return with_gaps(sorted(kept), memory.slots)


def title_of(memory: Memory, letter: str) -> str:
    slots = Text("1 slot", "1칸") if memory.slots == 1 else Text("{n:,} slots", "{n:,}칸")
    return (
        f"{Text('storage', '스토리지')()} {letter}".strip()
        + f": {slots(n=memory.slots)}, {memory.dtype}"
        + f", {memory.device}" * (memory.device != "cpu" or interop.has_gpu())
    )


def strip_box(
    memory: Memory,
    subjects: Sequence[Subject],
    fill: Callable[[int], str],
    title: str,
    *,
    strip: int = 0,
    marked: Sequence[int] = (),
    lanes: bool = True,
    width: float = PAGE_WIDTH,
) -> Box:
    slots = drawn_slots(memory, subjects, marked)
    texts = {slot: memory.text(slot) for slot in slots if slot is not None}
    reads = [{slot: subject.reads(slot) for slot in texts} for subject in subjects]
    cell = cell_width(list(texts.values()), list(texts))
    left = max(text_width(subject.name, 12, mono=True) for subject in subjects) + 10 if lanes else 0
    rows = []
    for part in wrapped(slots, cell, width - left):
        row = Box(left + starts(part, cell)[-1], _TOP + _HEIGHT)
        centres, outlines = {}, []
        for x, slot in zip((left + x for x in starts(part, cell)), part, strict=False):
            if slot is None:
                row.add(Label(x + 8, _TOP + 16, "…", 12, MUTED, "middle", mono=True))
                continue
            used = any(counts[slot] for counts in reads)
            centres[slot] = x + cell / 2
            colour, edge = (fill(slot), MUTED) if used else (PAPER, FAINT)
            row.add(
                Rect(
                    x,
                    _TOP,
                    cell,
                    _HEIGHT,
                    colour,
                    edge,
                    dashed=not used,
                    link=Link(strip, slot, texts[slot]),
                ),
                Label(
                    centres[slot],
                    _TOP + 17.5,
                    texts[slot],
                    13,
                    INK if used else "#7a8491",
                    "middle",
                ),
                Label(centres[slot], _TOP - 4, str(slot), 9, MUTED, "middle"),
            )
            if slot in marked:
                outlines.append(Rect(x, _TOP, cell, _HEIGHT, "none", INK, 2.4))
        row.add(*outlines)
        for subject, counts in zip(subjects, reads, strict=True) if lanes else ():
            row.place(_lane(subject, counts, centres, left, row.width), 0, row.height + 3)
        rows.append(row)
    box = column([paragraph(title, MUTED, 12, width, bold=True), *rows], 5)
    box.text = _as_text(
        title, slots, texts, dict(zip((s.name for s in subjects), reads, strict=True))
    )
    same = partial(
        strip_box, memory, subjects, fill, title, strip=strip, marked=marked, lanes=lanes
    )
    return box.wrapping(lambda room: same(width=room))


def _lane(
    subject: Subject, reads: dict[int, int], centres: dict[int, float], left: float, right: float
) -> Box:
    """A dot under each slot that the tensor reads, and an arc for one step along each dimension."""
    lane, y = Box(right, 18), 9
    lane.add(
        Label(left - 8, y + 4, subject.name, 12, INK, "end", mono=True),
        line((left, y), (right, y), "#dde1e6", weight=1),
    )
    steps = [step for step in first_steps(subject) if step[1] in centres and step[2] in centres]
    depth, labels = -1.0, list[Mark]()
    for dim, start, end in sorted(steps, key=lambda step: abs(step[2] - step[1])):
        colour, a, b = palette.of_dimension(dim), centres[start], centres[end]
        depth += 19
        spread = 7 if a == b else 0  # stride 0 is a loop back to the same slot
        middle, text = (a + b) / 2, signed(end - start)
        lane.add(
            Curve((a - spread, y + 7), (middle, y + 2 * depth - 7), (b + spread, y + 7), colour)
        )
        width = text_width(text, 11) + 3  # on paper, since longer arcs pass behind it
        labels.append(Rect(middle - width / 2, y + depth + 2, width, 11, PAPER, PAPER, radius=4))
        labels.append(Label(middle, y + depth + 11.5, text, 11, colour, "middle", bold=True))
        lane.height = y + depth + 14
    lane.add(*labels)
    for slot, x in centres.items():
        if reads[slot] == 1:
            lane.add(Rect(x - 3.5, y - 3.5, 7, 7, INK, INK, radius=3.5))
        elif reads[slot]:
            count = f"×{reads[slot]}" if reads[slot] < 100 else "99+"
            lane.add(
                Rect(x - 13, y - 7, 26, 14, INK, INK, radius=7),
                Label(x, y + 3.7, count, 10, PAPER, "middle", bold=True),
            )
    return lane


def _as_text(
    title: str, slots: Positions, texts: dict[int, str], reads: dict[str, dict[int, int]]
) -> str:
    def count(times: int) -> str:
        return "" if not times else "•" if times == 1 else f"×{times}"

    table = {"#": {slot: str(slot) for slot in texts}, "=": texts}
    table |= {name: {s: count(n) for s, n in counts.items()} for name, counts in reads.items()}
    width = max((len(text) for row in table.values() for text in row.values()), default=1)
    margin = max(map(len, table))
    lines = [
        f"  {name.rjust(margin)} "
        + " ".join(("…" if s is None else row[s]).rjust(width) for s in slots)
        for name, row in table.items()
    ]
    return "\n".join([title, *(each.rstrip() for each in lines)])
