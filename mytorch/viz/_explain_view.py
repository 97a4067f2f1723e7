"""`explain_view`: why a view of a new shape exists, or why it cannot."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from math import prod
from typing import NamedTuple

from mytorch._size import spread
from mytorch.language import Text
from mytorch.layout import Layout, Shape, infer_shape
from mytorch.viz import palette
from mytorch.viz._show import colours_of, name_in_caller
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import Grid, Index, Look, cell_width, layout_line, signed, starts, with_gaps
from mytorch.viz.palette import ALARM, GOOD, INK, MUTED
from mytorch.viz.scene import (
    Box,
    Curve,
    Label,
    Link,
    Rect,
    Span,
    code_line,
    column,
    flow,
    line,
    paragraph,
)
from mytorch.viz.subject import MAX_DIMENSIONS, Subject, subject_of

_TEXT_WIDTH = 760
_MOST_IN_WALK = 24


class Group(NamedTuple):
    """Old dimensions that hold the same elements as these new ones. Size 1 is left out."""

    old: list[int]
    new: list[int]


class Jump(NamedTuple):
    """Two steps along new dimension `dim` that would need different strides."""

    dim: int
    position: int
    """In reading order, the element where the odd step lands."""
    usual: int
    odd: int


def unravel(position: int, shape: Shape) -> Index:
    return tuple(position // prod(shape[dim + 1 :]) % size for dim, size in enumerate(shape))


def groups_of(old: Shape, new: Shape) -> Iterator[Group]:
    olds, news = ([dim for dim, size in enumerate(shape) if size != 1] for shape in (old, new))
    while olds:
        group = Group([olds.pop(0)], [news.pop(0)])
        while (have := prod(old[d] for d in group.old)) != (
            want := prod(new[d] for d in group.new)
        ):
            if have < want:
                group.old.append(olds.pop(0))
            else:
                group.new.append(news.pop(0))
        yield group


def find_jump(layout: Layout, shape: Shape) -> Jump | None:
    """Addresses go on evenly until an old or a new dimension rolls over, so look only there."""

    def address(position: int) -> int:
        return layout.address(unravel(position, layout.shape))

    old_blocks = {prod(layout.shape[dim:]) for dim in range(1, len(layout.shape))}
    found = []
    for dim in range(len(shape)):
        step = prod(shape[dim + 1 :])
        landings = {
            k * block + extra
            for block in old_blocks
            for k in range(1, 8)
            for extra in (0, -k * block % step, step - 1)
        }
        for position in sorted(landings):
            if position < layout.numel() and unravel(position, shape)[dim]:
                usual, odd = (
                    address(step) - address(0),
                    address(position) - address(position - step),
                )
                if usual != odd:
                    found.append(Jump(dim, position, usual, odd))
    return min(found, key=lambda jump: (jump.position, -jump.dim), default=None)


def _dims(dims: Sequence[int], shape: Shape) -> Text:
    numbers, sizes = ", ".join(map(str, dims)), " × ".join(str(shape[dim]) for dim in dims)
    english = "dimension {n} (size {sizes})" if len(dims) == 1 else "dimensions {n} ({sizes})"
    return Text(english, "{n}번 차원({sizes})").fill(n=numbers, sizes=sizes)


def _group_lines(group: Group, layout: Layout, shape: Shape) -> Iterator[Box]:
    sizes, strides, _ = layout
    verbs = {
        (False, False): Text("Kept", "그대로"),
        (False, True): Text("Split", "나누기"),
        (True, False): Text("Merge", "합치기"),
        (True, True): Text("Merge, then split", "합친 뒤 나누기"),
    }
    title = Text("{verb}: old {old} → new {new}", "{verb}: 원래 {old} → 새 {new}").fill(
        verb=verbs[len(group.old) > 1, len(group.new) > 1],
        old=_dims(group.old, sizes),
        new=_dims(group.new, shape),
    )
    yield paragraph(title(), INK, bold=True)
    possible = True
    for outer, inner in zip(group.old, group.old[1:], strict=False):
        needed = sizes[inner] * strides[inner]
        fits = strides[outer] == needed
        possible &= fits
        rule = Text(
            "{mark} To merge, the stride of dimension {outer} must be size × stride of dimension "
            "{inner}: {size} × {stride} = {needed}. It is {actual}.",
            "{mark} 합치려면 {outer}번 차원의 스트라이드가 {inner}번 차원의 크기 × 스트라이드와 같아야 합니다. "
            "필요한 값: {size} × {stride} = {needed}, 실제 값: {actual}",
        )
        text = rule(
            mark="✓" if fits else "✗",
            outer=outer,
            inner=inner,
            size=sizes[inner],
            stride=strides[inner],
            needed=needed,
            actual=strides[outer],
        )
        yield paragraph(text, GOOD if fits else ALARM)
    if possible:
        step, parts = strides[group.old[-1]], list[str]()
        for dim in reversed(group.new):
            later = [str(shape[d]) for d in group.new if d > dim]
            value = step * prod(map(int, later))
            working = f"{' × '.join([*later, str(step)])} = " if later else ""
            parts.insert(
                0,
                Text("dimension {dim}: {how}", "{dim}번 차원: {how}")(
                    dim=dim, how=f"{working}{value}"
                ),
            )
        yield paragraph(Text("New stride of ", "새 스트라이드 — ")() + "; ".join(parts), MUTED)


def _walk(subject: Subject, shape: Shape, fill: Callable[[int], str], jump: Jump | None) -> Box:
    """The elements in reading order, with the distance in storage from each to the next."""
    count = subject.layout.numel()
    kept = set(range(min(count, _MOST_IN_WALK)))
    if jump and jump.position + 2 >= _MOST_IN_WALK < count:
        kept = {*range(8), *range(jump.position - 4, min(jump.position + 5, count))}
    positions = with_gaps(sorted(kept), count)
    slots = {p: subject.slot(unravel(p, subject.layout.shape)) for p in sorted(kept)}
    texts = {p: subject.memory.text(slot) for p, slot in slots.items()}
    gaps = {p: signed(slots[p] - slots[p - 1]) for p in slots if p - 1 in slots}
    cell = max(cell_width([*texts.values(), *gaps.values()], list(slots.values())), 34)
    xs = dict(zip(positions, starts(positions, cell), strict=False))
    box = Box(starts(positions, cell)[-1], 74)
    row = shape[-1] if shape else 1
    for x, position in zip(starts(positions, cell), positions, strict=False):
        if position is None:
            box.add(Label(x + 8, 46, "…", 12, MUTED, "middle", mono=True))
            continue
        slot = slots[position]
        box.add(
            Rect(x, 28, cell, 30, fill(slot), link=Link(0, slot, texts[position])),
            Label(x + cell / 2, 51, texts[position], 13, INK, "middle"),
            Label(x + 2.5, 37, str(slot), 8, "#39424f"),
        )
        if position in gaps:
            odd = jump is not None and position == jump.position
            colour, before = ALARM if odd else MUTED, xs[position - 1] + cell / 2
            box.add(
                Curve(
                    (before + 3, 27),
                    (x, 8),
                    (x + cell / 2 - 3, 27),
                    colour,
                    weight=2.4 if odd else 1,
                ),
                Label(x, 12, gaps[position], 13 if odd else 10, colour, "middle", bold=odd),
            )
        left, right = x + 4 * (position % row == 0), x + cell - 4 * (position % row == row - 1)
        box.add(
            line((left, 65), (right, 65), palette.of_dimension(max(len(shape) - 1, 0)), weight=3)
        )
    box.text = "  " + " ".join(
        "…" if p is None else f"{f'({gaps[p]}) ' if p in gaps else ''}{slots[p]}" for p in positions
    )
    caption = Text(
        "In reading order, with the distance from slot to slot. Each bar below is one row of the new shape.",
        "원소를 읽는 순서와 칸 사이의 거리입니다. 아래 막대 하나가 새 shape의 한 행입니다.",
    )
    return column([paragraph(caption(), MUTED, 12), box], 4)


def _panel(subject: Subject, fill: Callable[[int], str], marked: Sequence[Index] = ()) -> Box:
    def look(index: Index, slot: int) -> Look:
        return Look(fill(slot), ALARM if index in marked else None)

    grid = Grid(subject, look, including=marked[-1] if marked else None).box()
    return column(
        [column([code_line([Span(subject.name, INK, True)]), layout_line(subject)], 0), grid]
    )


def _refusal(subject: Subject, jump: Jump | None) -> list[Box]:
    lines = []
    if jump:
        why = Text(
            "A step along new dimension {dim} would have to move {usual} in one place and {odd} in "
            "another. A dimension has only one stride.",
            "새 {dim}번 차원의 한 걸음이 어떤 곳에서는 {usual}칸, 다른 곳에서는 {odd}칸이어야 합니다. "
            "차원 하나에는 스트라이드가 하나뿐입니다.",
        )
        lines.append(
            paragraph(
                why(dim=jump.dim, usual=signed(jump.usual), odd=signed(jump.odd)),
                ALARM,
                width=_TEXT_WIDTH,
            )
        )
    instead = Text(
        "reshape() would copy the {n:,} elements ({bytes:,} bytes) to a new storage in this order, and view that.",
        "reshape()은 원소 {n:,}개({bytes:,}바이트)를 이 순서대로 새 스토리지에 복사한 뒤 그 뷰를 만듭니다.",
    )
    count = subject.layout.numel()
    return [
        *lines,
        paragraph(instead(n=count, bytes=count * subject.memory.itemsize), width=_TEXT_WIDTH),
    ]


def explain_view(x: object, *shape: int | Sequence[int]) -> Diagram:
    """Draw which dimensions ``x.view(shape)`` merges or splits, or the jump that forbids it."""
    subject = subject_of(name_in_caller(x, "x"), x)
    layout, asked = subject.layout, spread(shape)
    call = f"{subject.name}.view({', '.join(map(str, asked)) or '()'})"
    fill = colours_of(subject.memory, [subject], 0)
    try:
        wanted = infer_shape(asked, layout.numel())
    except RuntimeError as error:
        verdict = Text(
            "{call}: no view, and no reshape either", "{call}: 뷰도 reshape도 불가능합니다"
        )(call=call)
        counted = Text(
            "The tensor has {n:,} elements, and a new shape must hold exactly as many.",
            "원소가 {n:,}개이므로 새 shape의 원소 개수도 정확히 같아야 합니다.",
        )
        reasons = [paragraph(counted(n=layout.numel())), paragraph(f"RuntimeError: {error}", MUTED)]
        return Diagram(
            column([paragraph(verdict, ALARM, 15, bold=True), _panel(subject, fill), *reasons], 12),
            verdict,
        )
    result = layout.view(wanted)
    jump = None if result else find_jump(layout, wanted)
    if result:
        verdict = Text(
            "{call} is a view, with strides {strides}",
            "{call}: 뷰를 만들 수 있습니다. 스트라이드: {strides}",
        )(call=call, strides=result.strides)
        panels = [_panel(subject, fill)]
        if len(wanted) <= MAX_DIMENSIONS:
            panels.append(_panel(replace(subject, name=call, layout=result), fill))
    else:
        verdict = Text(
            "{call} fails: no strides can do it",
            "{call}: 이 뷰를 만들 수 있는 스트라이드가 없습니다",
        )(call=call)
        ends = (jump.position - 1, jump.position) if jump else ()
        panels = [_panel(subject, fill, [unravel(position, layout.shape) for position in ends])]
    parts = [paragraph(verdict, GOOD if result else ALARM, 15, bold=True), flow(panels)]
    if layout.numel() > 1:
        parts.append(_walk(subject, wanted, fill, jump))
        parts += [
            column(list(_group_lines(g, layout, wanted)), 1)
            for g in groups_of(layout.shape, wanted)
        ]
    if not result:
        parts.append(column(_refusal(subject, jump), 3))
    return Diagram(column(parts, 12), verdict)
