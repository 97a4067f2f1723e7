"""Measures time and peak memory, on a computer or in a browser."""

from __future__ import annotations

import timeit
import tracemalloc
from collections.abc import Callable, Sequence
from time import perf_counter
from typing import NamedTuple

Clock = Callable[[], float]

_SHORTEST_BATCH = 0.02
_LEAST_TICKS = 20  # so that a coarse clock is wrong by a twentieth at most
_ROUNDS, _FEWEST_ROUNDS, _PATIENCE = 5, 3, 2.0


class Timing(NamedTuple):
    """Seconds for one call, in the fastest round and in the slowest."""

    fastest: float
    slowest: float
    rounds: int


def _tick(clock: Clock) -> float:
    """The clock's smallest step. Browsers make it coarse on purpose: 0.1 ms, 1 ms or more."""
    steps = []
    for _ in range(3):
        start = clock()
        while (now := clock()) == start:
            pass
        steps.append(now - start)
    return min(steps)


def _batch(timer: timeit.Timer, shortest: float, calls: int) -> tuple[int, float]:
    """Times at least `calls` calls, and more if the clock needs it. Returns how many, and how long."""
    while (seconds := timer.timeit(calls)) < shortest:
        calls = int(calls * min(1.2 * shortest / seconds, 10)) + 1 if seconds else calls * 10
    return calls, seconds


def timings(calls: Sequence[Callable[[], object]], clock: Clock = perf_counter) -> list[Timing]:
    """Times the calls in turns, so that a busy moment slows them alike."""
    shortest = max(_SHORTEST_BATCH, _LEAST_TICKS * _tick(clock))
    timers = [timeit.Timer(call, timer=clock) for call in calls]
    sizes, began = [1] * len(calls), clock()
    samples: list[list[float]] = [[] for _ in calls]
    for finished in range(_ROUNDS):
        if finished >= _FEWEST_ROUNDS and clock() - began > _PATIENCE:
            break
        for number, timer in enumerate(timers):
            sizes[number], seconds = _batch(timer, shortest, sizes[number])
            samples[number].append(seconds / sizes[number])
    return [Timing(min(each), max(each), len(each)) for each in samples]


def peak_bytes(call: Callable[[], object]) -> int:
    """The most memory that Python and NumPy held during one call, above what they held before it."""
    was_tracing = tracemalloc.is_tracing()
    if not was_tracing:
        tracemalloc.start()
    try:
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        call()
        return tracemalloc.get_traced_memory()[1] - before
    finally:
        if not was_tracing:
            tracemalloc.stop()
