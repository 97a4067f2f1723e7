"""Times two things in turns, so that a busy machine slows both alike."""

import timeit
from collections.abc import Callable


def best_times(
    *calls: Callable[[], object], rounds: int = 15, seconds: float = 0.02
) -> list[float]:
    """For each call, its least time over the rounds, in seconds."""
    timers = [timeit.Timer(call) for call in calls]
    counts = [max(int(seconds / (timer.timeit(3) / 3)), 1) for timer in timers]
    samples = [
        [timer.timeit(n) / n for timer, n in zip(timers, counts, strict=True)]
        for _ in range(rounds)
    ]
    return [min(column) for column in zip(*samples, strict=True)]
