"""Talks to one child, and enforces what it cannot be made to enforce on itself: the clock and the disk.

For the sandbox, that is also its CPU time and its memory.
"""

import contextlib
import json
import math
import os
import signal
import threading
from pathlib import Path

from autograder.assignment import Allowance
from autograder.intake.programs import Step
from autograder.runner import limits
from autograder.runner.launching import Child, require_not_killed
from autograder.runner.results import Death, Disturbed, StepResult
from autograder.runner.scratch import is_overfull
from autograder.runner.stopwatch import TICK_SECONDS, Stopwatch

_TIMEOUT_CODE = -signal.SIGPROF if hasattr(signal, "SIGPROF") else limits.TIMEOUT_EXIT
_SANDBOX_EXITS: dict[int | None, Death] = {
    limits.DISK_EXIT: "disk",
    limits.UNSUPPORTED_EXIT: "unsupported",
}


class WatchedChild(threading.Thread):
    """A child, with a thread that kills it when it is over a limit or grading is cancelled."""

    def __init__(
        self,
        child: Child,
        scratch: Path,
        cancelled: threading.Event,
        seconds: float,
        allowance: Allowance,
    ) -> None:
        super().__init__(daemon=True)
        self._child, self._scratch, self._cancelled = child, scratch, cancelled
        self.watch, self._seconds, self._deadline = Stopwatch(), seconds, limits.START_SECONDS
        self._allowance, self._done = allowance, threading.Event()
        self._killed_for: Death | None = None
        self._exit_code: int | None = None
        self._most_cpu = self._most_memory = math.inf
        self.step_seconds = 0.0
        """The CPU time of the last step, if the child can be measured."""
        self.start()

    def _usage(self) -> tuple[float, int]:
        """The child's CPU seconds and its bytes of memory."""
        if self._child.pid is None:
            return 0, 0
        import psutil

        with contextlib.suppress(psutil.Error):  # it has ended
            process = psutil.Process(self._child.pid)
            if (
                os.name == "nt" and not self._child.is_sandbox
            ):  # a venv's python.exe starts the real one
                process = next(iter(process.children()), process)
            return sum(process.cpu_times()[:2]), process.memory_info().rss
        return 0, 0

    def run(self) -> None:
        while not self._done.wait(TICK_SECONDS):
            cpu, memory = self._usage() if self._child.is_sandbox else (0, 0)
            if self.watch.tick() > self._deadline:
                self._killed_for = "stall"
            elif cpu > self._most_cpu:
                self._killed_for = "timeout"
            elif memory > self._most_memory:
                self._killed_for = "memory"
            elif is_overfull(self._scratch, self._allowance):
                self._killed_for = "disk"
            if self._killed_for or self._cancelled.is_set():
                self._child.kill()
                return

    def protections(self) -> dict[str, bool]:
        """Waits for the child's first line, which it writes before any student's code runs."""
        if (line := self._child.replies.readline()).startswith(b"{"):
            # Python's own memory has the usual cap. This one is for what JavaScript can take.
            most = limits.MEMORY_BYTES + self._allowance.memory_bytes
            self._most_memory = self._usage()[1] + 1.5 * most
            return dict(json.loads(line))
        self.close()
        if self._killed_for:
            raise Disturbed("The process that runs hand-ins did not get ready in time.")
        if line:
            raise OSError(line.decode(errors="replace").strip())
        require_not_killed(self._exit_code)
        raise OSError(f"it ended with exit code {self._exit_code}")

    def ask(self, step: Step, cpu_seconds: float) -> StepResult:
        """Has the child carry out a step, and waits for its reply or its end."""
        self._deadline = self.watch.seconds + self._seconds
        before = self._usage()[0]
        self._most_cpu = before + cpu_seconds
        job = cpu_seconds, step._asdict()
        with contextlib.suppress(OSError):  # it has died, as the missing reply shows
            self._child.jobs.write(json.dumps(job).encode() + b"\n")
            self._child.jobs.flush()
        if (line := self._child.replies.readline(limits.REPLY_BYTES)).endswith(b"\n"):
            self.step_seconds = self._usage()[0] - before
            return StepResult.from_line(line)
        self.close()
        if self._exit_code == _TIMEOUT_CODE:
            return StepResult(death="timeout")
        if self._child.is_sandbox and self._exit_code in _SANDBOX_EXITS:
            return StepResult(death=_SANDBOX_EXITS[self._exit_code])
        if not self._killed_for and len(line) < limits.REPLY_BYTES:  # otherwise we ended it
            require_not_killed(self._exit_code)
        return StepResult(death=self._killed_for or "crash")

    def close(self) -> None:
        """Ends the child, if it still runs."""
        if not self._done.is_set():
            self._done.set()
            self.join()
            self._exit_code = self._child.finish()
