"""`measure`: the time, the peak memory and the operations of some lines, side by side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from mytorch.errors import fault
from mytorch.language import Text
from mytorch.viz.cost.line import line_of
from mytorch.viz.cost.meters import Timing, peak_bytes, timings
from mytorch.viz.cost.tally import Tally, tally
from mytorch.viz.diagram import Diagram
from mytorch.viz.palette import ALARM, INK, MUTED, NEUTRAL
from mytorch.viz.scene import Box, Label, Rect, Span, code_line, column, flow, paragraph, printable

_MOST_LINES = 8
_BAR, _TIME_FILL, _SPREAD_FILL, _MEMORY_FILL = 250, "#6aa5d1", "#cfe6f7", "#e8a85c"


class Measurement(NamedTuple):
    label: str
    timing: Timing
    peak: int
    """In bytes."""
    counted: Tally


def _in_units(value: float, units: Sequence[str]) -> str:
    """With two digits, which is all that a second run would repeat. Each unit is 1000 of the last."""
    value, step = float(f"{value:.2g}"), 0
    while value >= 1000 and step < len(units) - 1:
        value, step = value / 1000, step + 1
    return f"{value:g} {units[step]}"


def _seconds(seconds: float) -> str:
    return _in_units(seconds * 1e9, ("ns", "µs", "ms", "s"))


def _bar(words: str, *parts: tuple[float, str]) -> Box:
    box = Box(_BAR, 27, words)
    box.add(Label(0, 12, words, 12), Rect(0, 17, _BAR, 9, NEUTRAL, NEUTRAL))
    box.add(*(Rect(0, 17, max(_BAR * min(share, 1), 1), 9, fill, fill) for share, fill in parts))
    return box


def _row(one: Measurement, everyone: Sequence[Measurement]) -> Box:
    fastest, slowest, _ = one.timing
    best = min(everyone, key=lambda each: each.timing.fastest)
    longest = max(each.timing.slowest for each in everyone)
    time = Text("time: {time} (up to {most})", "시간: {time} (최대 {most})")(
        time=_seconds(fastest), most=_seconds(slowest)
    )
    if one is not best:
        ratio = float(f"{fastest / best.timing.fastest:.2g}")
        is_close = fastest <= max(best.timing.slowest, 1.1 * best.timing.fastest)
        time += "  " + (
            Text("too close to call", "차이 불분명")() if is_close else f"×{ratio:,.10g}"
        )
    memory = Text("peak memory: {size}", "최대 메모리: {size}")(
        size=_in_units(one.peak, ("B", "kB", "MB", "GB"))
    )
    count = Text("operations: {n:,}", "연산 {n:,}번")(n=one.counted.operations)
    # A view's few hundred bytes of bookkeeping should not fill the bar.
    most_memory = max(10_000, *(each.peak for each in everyone))
    bars = [
        _bar(time, (slowest / longest, _SPREAD_FILL), (fastest / longest, _TIME_FILL)),
        _bar(memory, (one.peak / most_memory, _MEMORY_FILL)),
        paragraph(count, INK, 12),
    ]
    row = column([code_line([Span(one.label, INK, True)]), flow(bars)], 2)
    row.text = f"{one.label}\n  " + "; ".join(bar.text for bar in bars)
    return row


def _notes(measured: Sequence[Measurement]) -> list[Box]:
    how = Text(
        "Measured here and now. The time is for one run, in the fastest of {rounds} rounds; "
        '"up to" is the slowest. Peak memory is on top of what was already held.',
        "지금 이 컴퓨터에서 잰 값입니다. 시간은 한 번 실행하는 데 걸린 시간으로, {rounds}차례 잰 것 중 가장 빠른 "
        "값이고 '최대'는 가장 느린 값입니다. 최대 메모리는 이미 쓰던 메모리를 뺀 값입니다.",
    )
    notes = [paragraph(how(rounds=measured[0].timing.rounds), MUTED, 11, 640)]
    devices = set().union(*(each.counted.pytorch_devices for each in measured))
    if devices:
        scratch = Text(
            "On real PyTorch, scratch memory inside an operation is not seen.",
            "실제 PyTorch에서는 연산 안에서 잠깐 쓰는 메모리가 잡히지 않습니다.",
        )
        notes.append(paragraph(scratch(), MUTED, 11, 640))
    if devices - {"cpu"}:
        queued = Text(
            "Some tensors are not on the CPU. Unless the line waits for their device, this is only "
            "the time to hand the work over.",
            "CPU 밖에 있는 텐서가 있습니다. 코드가 그 장치를 기다리지 않는다면, 이 시간은 일을 넘기는 데 걸린 "
            "시간일 뿐입니다.",
        )
        notes.append(paragraph(queued(), ALARM, 11, 640))
    return notes


class Measured(Diagram):
    """The picture of `measure`, with its numbers in `measurements`."""

    def __init__(self, measurements: list[Measurement]) -> None:
        self.measurements = measurements
        rows = [_row(each, measurements) for each in measurements]
        alt = ". ".join(row.text.replace("\n ", ":") for row in rows)
        super().__init__(column([*rows, column(_notes(measurements), 3)], 12), alt)


def measure(*lines: object, **named: object) -> Measured:
    """Time each line, and find its peak memory and its number of tensor operations.

    A line is a string of code, or a function without arguments; a keyword gives it its label.
    It runs many times, so one that writes into a tensor does that many times.

    - Time is the fastest of five rounds, or of three or four for slow lines, with the slowest
      beside it. The lines take turns. A round lasts at least 20 ms and 20 ticks of the clock, so a
      browser's coarse clock will do. A difference within the noise gets no ratio.
    - Peak memory is `tracemalloc`'s, in a separate run, above what was held before. For real PyTorch
      it adds the storages that are alive at once, and misses scratch memory inside an operation.
    - Operations are the outermost calls into the library.

    It does not wait for a GPU, and warns if a tensor is not on the CPU.
    """
    if not 0 < len(lines) + len(named) <= _MOST_LINES:
        raise fault("measure_line_count", most=_MOST_LINES, given=len(lines) + len(named))
    ready = [line_of(each) for each in (*lines, *named.values())]
    labels = [each.label or f"#{n}" for n, each in enumerate(ready[: len(lines)], 1)]
    labels += [printable(name, 72) for name in named]
    # Counting comes first, and so also pays for whatever only a first run does.
    counts = [tally(each.run) for each in ready]
    peaks = [peak_bytes(each.run) + n.pytorch_peak for each, n in zip(ready, counts, strict=True)]
    times = timings([each.run for each in ready])
    return Measured(list(map(Measurement, labels, times, peaks, counts)))
