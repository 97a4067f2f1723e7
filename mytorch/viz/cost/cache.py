"""A model of a processor's cache, and what a line of code does to it.

The cache starts empty, and drops the line that has gone unused for longest. Each storage starts
on a line of its own. Writing a new result is not counted.

>>> x = torch.zeros(8, 8)
>>> [traffic(f, line_bytes=16, cache_lines=4).loads for f in (x[0].sum, x[:, 0].sum)]
[2, 8]
"""

from __future__ import annotations

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

import numpy as np

from mytorch import tracing
from mytorch._storage import Array
from mytorch.errors import fault
from mytorch.interop.listener import listening
from mytorch.interop.mirror import Mirror
from mytorch.layout import Layout
from mytorch.viz.cost.order import Loop, Walk, check_size, loops_of

LINE_BYTES, CACHE_LINES = 64, 512
_CHUNK = 1 << 16


class _Cache:
    def __init__(self, capacity: int) -> None:
        # A miss draws the next ticket, and a hit gives an old one back. All of it runs in C.
        self._ticket: Callable[[int], int] = lru_cache(capacity)(partial(next, itertools.count()))
        self._latest = -1

    def misses(self, lines: Array) -> Array:
        """Visits the lines in order, and says for each visit whether it had to load the line."""
        tickets = np.fromiter(map(self._ticket, lines.tolist()), np.int64, len(lines))
        latest = np.maximum.accumulate(np.concatenate([[self._latest], tickets]))
        self._latest = int(latest[-1])
        return tickets > latest[:-1]


@dataclass
class Region:
    """One storage, cut into cache lines."""

    storage: object
    itemsize: int
    slots: int
    per_line: int
    first_line: int
    used: Array
    """Whether each slot was read, with a row for each line."""

    @property
    def touched(self) -> Array:
        return np.asarray(self.used.any(axis=1))

    @property
    def wasted_slots(self) -> int:
        """Those that were loaded with a line, and never read."""
        touched = self.touched
        past_the_end = (self.used.size - self.slots) * bool(touched[-1])
        return int(touched.sum() * self.per_line - self.used.sum() - past_the_end)


@dataclass
class Stream:
    """The reads of one storage. An operation that reads it in two ways at once has two streams."""

    region: Region
    layout: Layout
    first_read: Array
    """For each slot, the number of the read that reached it first, from 1; or 0 if none did."""
    loads: Array
    """For each line, how often this stream had to load it."""
    reads: int = 0
    has_one_layout: bool = True


@dataclass
class Traffic(tracing.Listener):
    line_bytes: int
    cache_lines: int
    mirror: Mirror = field(default_factory=Mirror)
    regions: dict[object, Region] = field(default_factory=dict)
    streams: dict[object, Stream] = field(default_factory=dict)
    guessed: dict[str, None] = field(default_factory=dict)
    """The names of the operations whose order is not known."""
    reads: int = 0
    loads: int = 0

    def __post_init__(self) -> None:
        sizes = (self.line_bytes, self.cache_lines)
        if any(type(size) is not int or size < 1 for size in sizes) or self.line_bytes % 8:
            raise fault("cache_sizes", line_bytes=self.line_bytes, cache_lines=self.cache_lines)
        self._cache, self._free_line = _Cache(self.cache_lines), 0

    @property
    def touched(self) -> int:
        return sum(int(region.touched.sum()) for region in self.regions.values())

    def after(self, event: tracing.Event) -> None:
        loops, is_known = loops_of(event)
        if not is_known:
            self.guessed[event.name] = None
        for loop in loops:
            # A lone number, such as a running total, stays in the processor.
            if walks := [
                w for w in loop if w.slots.size and w.tensor._storage.nbytes() > w.tensor.itemsize
            ]:
                self._run(walks)

    def _stream(self, walk: Walk, earlier: Loop) -> Stream:
        tensor, storage = walk.tensor, walk.tensor._storage
        if (key := (storage, tensor.itemsize)) not in self.regions:
            slots, per_line = (n // tensor.itemsize for n in (storage.nbytes(), self.line_bytes))
            used = np.zeros((-(-slots // per_line), per_line), bool)
            self.regions[key] = Region(
                storage, tensor.itemsize, slots, per_line, self._free_line, used
            )
            self._free_line += len(used)
        region, number = self.regions[key], sum(w.tensor._storage is storage for w in earlier)
        if (key, number) not in self.streams:
            counts = np.zeros(region.used.size, np.int32), np.zeros(len(region.used), np.int32)
            self.streams[key, number] = Stream(region, tensor._layout, *counts)
        stream = self.streams[key, number]
        stream.has_one_layout &= stream.layout == tensor._layout
        return stream

    def _run(self, loop: Loop) -> None:
        self.reads += sum(walk.slots.size for walk in loop)
        check_size(self.reads)
        streams = [self._stream(walk, loop[:number]) for number, walk in enumerate(loop)]
        for start in range(0, loop[0].slots.size, _CHUNK):
            parts = [walk.slots[start : start + _CHUNK] for walk in loop]
            lines = [part // s.region.per_line for part, s in zip(parts, streams, strict=True)]
            visits = np.stack(lines, axis=1) + [s.region.first_line for s in streams]
            missed = self._cache.misses(visits.ravel()).reshape(visits.shape)
            self.loads += int(missed.sum())
            for number, (stream, part) in enumerate(zip(streams, parts, strict=True)):
                np.add.at(stream.loads, lines[number][missed[:, number]], np.int32(1))
                stream.region.used.reshape(-1)[part] = True
                slots, when = np.unique(part, return_index=True)
                is_new = stream.first_read[slots] == 0
                stream.first_read[slots[is_new]] = stream.reads + 1 + when[is_new]
                stream.reads += len(part)


def traffic(
    run: Callable[[], object], line_bytes: int = LINE_BYTES, cache_lines: int = CACHE_LINES
) -> Traffic:
    """Call `run` once, and put its reads through the model."""
    heard = Traffic(line_bytes, cache_lines)
    with listening(heard, heard.mirror):
        run()
    return heard
