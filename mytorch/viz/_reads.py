"""`reads`: the order in which a line reads the storage, and the cache lines that it loads."""

from __future__ import annotations

import numpy as np

import mytorch
from mytorch.language import Text
from mytorch.viz import palette
from mytorch.viz.cost.cache import CACHE_LINES, LINE_BYTES, Stream, Traffic, traffic
from mytorch.viz.cost.line import line_of
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import ALARM, ALARM_FILL, FAINT, INK, MUTED, NEUTRAL, PAPER
from mytorch.viz.scene import (
    Box,
    Label,
    Mark,
    Rect,
    Span,
    code_line,
    column,
    flow,
    line,
    paragraph,
    printable,
    text_width,
)

_MOST_PANELS, _MOST_ROWS, _ROWS_OF_LARGE, _SLOTS_IN_A_ROW = 4, 16, 8, 16
_CELL, _HEIGHT, _ROW, _SKIP, _PANEL, _PROSE = 26, 22, 29, 14, 520, 640

Row = list[int]
"""The cache lines that are drawn side by side."""


def _rows(stream: Stream) -> list[Row]:
    """All the lines of a small storage. Of a large one, those that are read first."""
    region, count = stream.region, len(stream.loads)
    across = max(_SLOTS_IN_A_ROW // region.per_line, 1)
    # If a row of the drawing can be a row of the matrix, the storage looks like the matrix.
    pitch, rest = divmod(max(stream.layout.strides, default=0), region.per_line)
    if not rest and 0 < pitch <= across and count <= pitch * _MOST_ROWS:
        across = pitch
    if count <= across * _MOST_ROWS:
        return [list(range(n, min(n + across, count))) for n in range(0, count, across)]
    first = stream.first_read.reshape(count, -1)
    began = np.where(first > 0, first, stream.reads + 1).min(axis=1)
    earliest = np.argsort(began, kind="stable")[:_ROWS_OF_LARGE]
    return [[int(n)] for n in sorted(earliest) if began[n] <= stream.reads]


def _cross(x: float, y: float, width: float) -> list[Mark]:
    """Marks a wasted slot by more than its colour."""
    middle, centre, arm = x + width / 2, y + _HEIGHT / 2, min(3, width / 3)
    return [
        line((middle - arm, centre - way), (middle + arm, centre + way), ALARM, weight=1)
        for way in (arm, -arm)
    ]


def _cache_line(stream: Stream, number: int, x: float, y: float, cell: float) -> list[Mark]:
    region, marks = stream.region, list[Mark]()
    slots = range(number * region.per_line, min((number + 1) * region.per_line, region.slots))
    is_touched = bool(region.used[number].any())
    for place, slot in enumerate(slots):
        left, order = x + place * cell, int(stream.first_read[slot])
        is_wasted = is_touched and not region.used[number, place]
        if order:
            fill = palette.on_ramp(0, order - 1, stream.reads)
        else:
            fill = ALARM_FILL if is_wasted else NEUTRAL if is_touched else PAPER
        marks.append(Rect(left, y, cell, _HEIGHT, fill, FAINT, 0.5, dashed=not is_touched))
        size = 11 if cell >= 22 else 9
        if order:
            text = str(order) if text_width(str(order), size, mono=True) + 2 < cell else "·"
            marks.append(Label(left + cell / 2, y + 15, text, size, INK, "middle", mono=True))
        elif is_wasted:
            marks += _cross(left, y, cell)
    if is_touched:
        marks.append(Rect(x, y, len(slots) * cell, _HEIGHT, "none", INK, 1.3, radius=2))
    if loads := int(stream.loads[number]):
        colour, right = ALARM if loads > 1 else MUTED, x + len(slots) * cell + 3
        marks.append(Label(right, y + 15, f"×{loads}", 11, colour, mono=True, bold=loads > 1))
    return marks


def _line_as_text(stream: Stream, number: int, digits: int) -> str:
    region, words = stream.region, []
    for slot in range(number * region.per_line, min((number + 1) * region.per_line, region.slots)):
        is_wasted = region.used[number].any() and not region.used.flat[slot]
        words.append(str(stream.first_read[slot] or ("x" if is_wasted else ".")).rjust(digits))
    return f"[{' '.join(words)}]" + (f"×{n}" if (n := stream.loads[number]) else "").ljust(3)


def _storage(stream: Stream, rows: list[Row], room: float = _PANEL) -> Box:
    per_line, drawn = stream.region.per_line, [number for row in rows for number in row]
    last_start = str(rows[-1][0] * per_line)
    margin = text_width(last_start, 10, mono=True) + 6
    tail = text_width(f"×{stream.loads[drawn].max()}", 11, mono=True) + 10
    across = len(rows[0])
    cell = max(min(_CELL, ((room - margin) / across - tail) // per_line), 1)
    if cell < 17 and across > 1:
        return _storage(stream, [[number] for number in drawn], room)
    digits = len(str(stream.first_read.reshape(-1, per_line)[drawn].max()))
    box, texts, y, expected = Box(margin + across * (per_line * cell + tail)), [], 1.0, 0
    for row in [*rows, [len(stream.loads)]]:
        if row[0] != expected:
            box.add(Label(margin + 8, y + 7, "…", 13, MUTED))
            texts.append("…")
            y += _SKIP
        if row[0] == len(stream.loads):
            break
        start = str(row[0] * per_line)
        box.add(Label(margin - 6, y + 15, start, 10, MUTED, "end", mono=True))
        for place, number in enumerate(row):
            box.add(
                *_cache_line(stream, number, margin + place * (per_line * cell + tail), y, cell)
            )
        lines = " ".join(_line_as_text(stream, number, digits) for number in row)
        texts.append(f"{start.rjust(len(last_start))} {lines}".rstrip())
        y, expected = y + _ROW, row[-1] + 1
    box.height, box.text = y - 4, "\n".join(texts)
    return box.wrapping(lambda narrower: _storage(stream, rows, narrower))


def _panel(name: str, stream: Stream) -> Box:
    title = [Span(name, INK, True)]
    if stream.has_one_layout:
        how = Text("  read with strides {strides}", "  읽는 스트라이드: {strides}")
        title.append(Span(how(strides=stream.layout.strides), MUTED))
    counts = Text("reads: {reads:,}, loads: {loads:,}", "읽기 {reads:,}번, 가져오기 {loads:,}번")(
        reads=stream.reads, loads=int(stream.loads.sum())
    )
    parts = [code_line(title, 12), _storage(stream, _rows(stream)), paragraph(counts, MUTED, 12)]
    return column(parts, 4)


def _names(heard: Traffic, variables: dict[str, object]) -> dict[object, str]:
    names: dict[object, str] = {}
    for name, value in variables.items():
        if isinstance(tensor := heard.mirror.known(value), mytorch.Tensor):
            names.setdefault(tensor._storage, printable(name, 28))
    return names


def _key(fill: str, sign: str, words: Text) -> Box:
    box = Box(text=f"{sign}: {words()}")
    box.place(paragraph(words(), MUTED, 12), 28, 2)
    if fill:
        box.add(Rect(0, 0, 22, _HEIGHT, fill, FAINT, 0.5, dashed=fill == PAPER))
    if sign == "x":
        box.add(*_cross(0, 0, 22))
    elif sign != ".":
        box.add(Label(11, 15, sign, 11, INK if fill else ALARM, "middle", mono=True, bold=not fill))
    box.height = _HEIGHT
    return box


def _legend() -> Box:
    keys = [
        _key(palette.on_ramp(0, 0, 1), "1", Text("order of reading", "읽는 순서")),
        _key(ALARM_FILL, "x", Text("loaded, never read", "가져왔지만 읽지 않음")),
        _key(PAPER, ".", Text("not loaded", "가져오지 않음")),
        _key("", "×2", Text("line loaded twice", "두 번 가져온 라인")),
    ]
    return flow(keys, 11)


def _summary(heard: Traffic) -> str:
    if not heard.reads:
        return Text(
            "It reads no storage, and loads no cache line.",
            "스토리지를 읽지 않으므로 캐시 라인도 가져오지 않습니다.",
        )()
    regions = heard.regions.values()
    wasted = sum(region.wasted_slots * region.itemsize for region in regions)
    used = sum(int(region.used.sum()) * region.itemsize for region in regions)
    return Text(
        "Reads: {reads:,}. Cache lines touched: {touched:,}. Loads: {loads:,}. "
        "Wasted: {share:.0%} of those lines.",
        "읽기 {reads:,}번, 거치는 캐시 라인 {touched:,}개, 가져오기 {loads:,}번, 낭비 {share:.0%}",
    )(reads=heard.reads, touched=heard.touched, loads=heard.loads, share=wasted / (wasted + used))


def _notes(heard: Traffic) -> list[str]:
    notes = []
    if (hidden := len(heard.streams) - _MOST_PANELS) > 0:
        more = Text("Counted, but not drawn: {n} more.", "집계에만 넣고 그리지 않은 것: {n}개")
        notes.append(more(n=hidden))
    if heard.guessed:
        guess = Text(
            "The model does not know the order inside {names}, and counts one pass over each input.",
            "읽는 순서를 알 수 없어 입력을 한 번씩 훑는다고 가정한 연산: {names}",
        )
        notes.append(guess(names=", ".join(heard.guessed)))
    model = Text(
        "A model, not a measurement: one cache, empty at first, with room for {lines:,} × {size} bytes. "
        "It leaves out arithmetic and the writing of new results. Real processors have several "
        "caches and fetch ahead, and libraries do some copies in blocks.",
        "측정값이 아니라 모형입니다. {size}바이트 라인 {lines:,}개가 들어가는 빈 캐시 하나를 가정하고, 계산과 "
        "새 결과를 쓰는 비용은 세지 않습니다. 실제 프로세서는 캐시가 여러 단계이고 라인을 미리 가져오기도 "
        "하며, 라이브러리는 일부 복사를 블록 단위로 합니다.",
    )
    return [*notes, model(lines=heard.cache_lines, size=heard.line_bytes)]


def reads(
    code: object, *inputs: object, line_bytes: int = LINE_BYTES, cache_lines: int = CACHE_LINES
) -> Diagram:
    """Run a line once, and draw the order of its reads and the cache lines that they load.

    `code` is a string, or a function that is called with `inputs`. The cache is a model, which
    holds `cache_lines` lines of `line_bytes` bytes. It starts empty, and drops the line that has
    gone unused for longest. Each storage starts on a line of its own. It has no second level and no
    prefetching, and counts neither arithmetic nor the writing of a new result; a write in place
    counts as a read. In the model:

    - a view reads nothing;
    - an elementwise operation, a conversion, a copy and a write to a slice go along the result's
      storage, with all inputs in step;
    - a reduction, `cat` and `stack` go along each input's storage;
    - a `reshape` that copies, and `tolist`, go in row-major order;
    - `cumsum`, `sort` and their kin go along `dim`;
    - indexing, `gather`, `flip`, `roll` and `repeat` go in the order of the result's elements;
    - any other, such as `@`, makes one pass over each input, and the picture names it.

    Libraries do better where they work in blocks, as in a large transposing copy. Four walks are
    drawn, and of a large storage the first eight lines that are read; the totals cover everything.
    It follows up to 10 million reads, which takes a few seconds.

    >>> from mytorch import viz, zeros
    >>> viz.reads(lambda x: x[:, 0].sum(), zeros(4, 16)).alt.split(" x:")[0]
    'Reads: 4. Cache lines touched: 4. Loads: 4. Wasted: 94% of those lines.'
    """
    given = line_of(code, inputs)
    heard = traffic(given.run, line_bytes, cache_lines)
    names, summary = _names(heard, given.variables), _summary(heard)
    streams = sorted(heard.streams.values(), key=lambda each: each.region.storage not in names)
    panels, alt = [], [given.label + ":" * bool(given.label), summary]
    for stream in streams[:_MOST_PANELS]:
        name = names.get(stream.region.storage, Text("(temporary)", "(임시 텐서)")())
        panels.append(_panel(name, stream))
        early = np.flatnonzero((stream.first_read > 0) & (stream.first_read <= 6))
        slots = ", ".join(map(str, early[np.argsort(stream.first_read[early])]))
        start = Text("{name}: first reads slots {slots}.", "{name}에서 먼저 읽는 칸: {slots}.")
        alt.append(start(name=name, slots=slots))
    heading = [code_line([Span(given.label, INK, True)], 14)] if given.label else []
    parts = [column([*heading, paragraph(summary, INK, 13, _PROSE)], 3)]
    if panels:
        parts += [flow(panels), _legend()]
    parts.append(column([paragraph(note, MUTED, 11, _PROSE) for note in _notes(heard)], 3))
    return Diagram(column(parts, 12), " ".join(filter(None, alt)))
