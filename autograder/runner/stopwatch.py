"""Measures the time that we saw pass, which leaves out any for which we were suspended."""

import time

TICK_SECONDS = 0.05
_LONGEST_TICK = 0.25


class Stopwatch:
    """Adds up the time between its ticks, which should come every `TICK_SECONDS`."""

    def __init__(self) -> None:
        self.seconds, self._last = 0.0, time.monotonic()

    def tick(self) -> float:
        """Returns the seconds so far. A long gap was our own absence, and hardly counts."""
        last, self._last = self._last, time.monotonic()
        self.seconds += min(self._last - last, _LONGEST_TICK)
        return self.seconds
