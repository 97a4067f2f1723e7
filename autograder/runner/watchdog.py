"""Talks to one child, and enforces what it cannot be made to enforce on itself: the clock and the disk."""

import contextlib
import json
import signal
import threading
import time
from pathlib import Path

from autograder.intake.programs import CheckStep, Step
from autograder.runner import limits
from autograder.runner.launching import Child
from autograder.runner.results import Death, StepResult
from autograder.runner.scratch import is_overfull

_TIMEOUT_CODES = {
    limits.TIMEOUT_EXIT,
    *(-getattr(signal, n) for n in ("SIGPROF", "SIGXCPU") if hasattr(signal, n)),
}


class WatchedChild(threading.Thread):
    """A child, with a thread that kills it when it is over a limit or grading is cancelled."""

    def __init__(
        self, child: Child, scratch: Path, cancelled: threading.Event, seconds: float
    ) -> None:
        super().__init__(daemon=True)
        self._child, self._scratch, self._cancelled = child, scratch, cancelled
        self._seconds, self._step_began = seconds, time.monotonic()
        self._done = threading.Event()
        self._killed_for: Death | None = None
        self._exit_code: int | None = None
        self.start()

    def run(self) -> None:
        while not self._done.wait(0.05):
            if time.monotonic() - self._step_began > self._seconds:
                self._killed_for = "timeout"
            elif is_overfull(self._scratch):
                self._killed_for = "disk"
            if self._killed_for or self._cancelled.is_set():
                self._child.kill()
                return

    def protections(self) -> dict[str, bool]:
        """Waits for the child's first line, which it writes before any student's code runs."""
        return dict(json.loads(self._child.replies.readline()))

    def ask(self, step: Step, cpu_seconds: float) -> StepResult:
        """Has the child carry out a step, and waits for its reply or its end."""
        self._step_began = time.monotonic()
        job = cpu_seconds, step.name if isinstance(step, CheckStep) else step
        with contextlib.suppress(OSError):  # it has died, as the missing reply shows
            self._child.jobs.write(json.dumps(job).encode() + b"\n")
            self._child.jobs.flush()
        if (line := self._child.replies.readline(limits.REPLY_BYTES)).endswith(b"\n"):
            return StepResult.from_line(line)
        self.close()
        cause: Death = "timeout" if self._exit_code in _TIMEOUT_CODES else "crash"
        return StepResult(death=self._killed_for or cause)

    def close(self) -> None:
        """Ends the child, if it still runs."""
        if not self._done.is_set():
            self._done.set()
            self.join()
            self._exit_code = self._child.finish()
