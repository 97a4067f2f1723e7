"""Talks to one child, and enforces what it cannot be made to enforce on itself: the clock and the disk."""

import contextlib
import json
import signal
import threading
from pathlib import Path

from autograder.intake.programs import CheckStep, Step
from autograder.runner import limits
from autograder.runner.launching import Child, require_not_killed
from autograder.runner.results import Death, Disturbed, StepResult
from autograder.runner.scratch import is_overfull
from autograder.runner.stopwatch import TICK_SECONDS, Stopwatch

_TIMEOUT_CODE = -signal.SIGPROF if hasattr(signal, "SIGPROF") else limits.TIMEOUT_EXIT


class WatchedChild(threading.Thread):
    """A child, with a thread that kills it when it is over a limit or grading is cancelled."""

    def __init__(
        self, child: Child, scratch: Path, cancelled: threading.Event, seconds: float
    ) -> None:
        super().__init__(daemon=True)
        self._child, self._scratch, self._cancelled = child, scratch, cancelled
        self.watch, self._seconds, self._deadline = Stopwatch(), seconds, limits.START_SECONDS
        self._done = threading.Event()
        self._killed_for: Death | None = None
        self._exit_code: int | None = None
        self.start()

    def run(self) -> None:
        while not self._done.wait(TICK_SECONDS):
            if self.watch.tick() > self._deadline:
                self._killed_for = "stall"
            elif is_overfull(self._scratch):
                self._killed_for = "disk"
            if self._killed_for or self._cancelled.is_set():
                self._child.kill()
                return

    def protections(self) -> dict[str, bool]:
        """Waits for the child's first line, which it writes before any student's code runs."""
        if line := self._child.replies.readline():
            return dict(json.loads(line))
        self.close()
        if self._killed_for:
            raise Disturbed("The process that runs hand-ins did not get ready in time.")
        require_not_killed(self._exit_code)
        raise OSError(f"it ended with exit code {self._exit_code}")

    def ask(self, step: Step, cpu_seconds: float) -> StepResult:
        """Has the child carry out a step, and waits for its reply or its end."""
        self._deadline = self.watch.seconds + self._seconds
        job = cpu_seconds, step.name if isinstance(step, CheckStep) else step
        with contextlib.suppress(OSError):  # it has died, as the missing reply shows
            self._child.jobs.write(json.dumps(job).encode() + b"\n")
            self._child.jobs.flush()
        if (line := self._child.replies.readline(limits.REPLY_BYTES)).endswith(b"\n"):
            return StepResult.from_line(line)
        self.close()
        if self._exit_code == _TIMEOUT_CODE:
            return StepResult(death="timeout")
        if not self._killed_for and len(line) < limits.REPLY_BYTES:  # otherwise we ended it
            require_not_killed(self._exit_code)
        return StepResult(death=self._killed_for or "crash")

    def close(self) -> None:
        """Ends the child, if it still runs."""
        if not self._done.is_set():
            self._done.set()
            self.join()
            self._exit_code = self._child.finish()
