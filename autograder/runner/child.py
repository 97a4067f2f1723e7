"""The process in which a student's code runs. It is given steps, and answers each with a line."""

import json
import os
import signal
import sys
import threading
import time
from collections.abc import Iterable
from typing import IO, Any

from autograder.intake.programs import CheckStep, CodeStep, SetUpStep
from autograder.runner import limits
from autograder.runner.kernel import Kernel


class _CpuTimer:
    """Ends the process when a step has computed for too long. No except clause can catch that."""

    def __init__(self) -> None:
        self._deadline = float("inf")
        if sys.platform == "win32":
            threading.Thread(target=self._watch, daemon=True).start()

    def restart(self, seconds: float) -> None:
        self._deadline = time.process_time() + seconds
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, seconds)

    def _watch(self) -> None:
        while time.process_time() < self._deadline:
            threading.Event().wait(0.05)
        os._exit(limits.TIMEOUT_EXIT)


def reply_to(fields: dict[str, Any], kernel: Kernel) -> bytes:
    """Carries out the step that has these fields."""
    kind = CodeStep if "source" in fields else CheckStep if "name" in fields else SetUpStep
    return kernel.carry_out(kind(**fields)).as_line()


def work(jobs: Iterable[bytes], kernel: Kernel, replies: IO[bytes]) -> None:
    """Carries out jobs: each is a time limit and a step."""
    timer = _CpuTimer()
    for seconds, step in map(json.loads, jobs):
        timer.restart(seconds)
        replies.write(reply_to(step, kernel))
        replies.flush()
