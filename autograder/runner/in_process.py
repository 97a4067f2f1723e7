"""Runs a student's own notebook in this very process, since a browser can start no other.

Nothing is confined, and the process is of no further use afterwards.
"""

import contextlib
import pkgutil
import sys
import tempfile
import threading
import time
import timeit
from collections.abc import Iterator
from pathlib import Path
from types import CodeType

from autograder.assignment import Plan
from autograder.base.files import supply
from autograder.intake.programs import Program, Step
from autograder.runner.kernel import Kernel
from autograder.runner.results import RunLog, StepResult
from autograder.runner.run import Ask, Judge, Run, seconds_for

_TOOL = 4  # an id of sys.monitoring that Python has not reserved
_LOOP_SECONDS = 0.008
"""What the loop in `_slowdown` takes on a quick grader's machine."""


class _OutOfTime(BaseException):
    """Ends a loop in the student's code."""


def _slowdown() -> float:
    times = timeit.repeat("sum(each * each for each in range(200_000))", number=1, repeat=3)
    return max(2.0, min(times) / _LOOP_SECONDS)


class InProcessRunner:
    """An `AnyRunner` whose children are one `Kernel`, restarted. It needs Python 3.12, as Pyodide has."""

    def __init__(self, plan: Plan) -> None:
        self._plan, self._slowdown = plan, _slowdown()
        self._deadline, self._is_late = float("inf"), False
        self.cancelled = threading.Event()
        self.protections: dict[str, bool] = {}
        self._kernel = Kernel(
            pkgutil.resolve_name(plan.observer)(plan.library, plan.requests, **plan.options)
        )
        # A browser has neither signals nor threads, so the clock is read at each turn of a loop.
        self._monitoring = vars(sys)["monitoring"]
        jumps = self._monitoring.events.JUMP
        self._monitoring.use_tool_id(_TOOL, __name__)
        self._monitoring.register_callback(_TOOL, jumps, self._at_a_jump)
        self._monitoring.set_events(_TOOL, jumps)

    def _at_a_jump(self, code: CodeType, *_offsets: int) -> object:
        if not code.co_filename.startswith("<statement"):
            return self._monitoring.DISABLE
        if time.monotonic() > self._deadline:
            self._is_late = True
            raise _OutOfTime
        return None

    def _ask(self, step: Step) -> StepResult:
        self._deadline = time.monotonic() + seconds_for(step, self._plan) * self._slowdown
        self._is_late, kernel = False, self._kernel
        with contextlib.suppress(_OutOfTime):
            reply = kernel.carry_out(step)
        if self._is_late:
            return StepResult(death="timeout")
        return StepResult.from_line(reply.as_line())

    @contextlib.contextmanager
    def _child(self, _plots: bool, _run: Run) -> Iterator[Ask]:
        with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
            supply(Path(scratch), self._plan.files)
            self._kernel.restart()
            yield self._ask

    def run(self, program: Program, judge: Judge | None = None) -> RunLog:
        return Run(judge, set()).complete(program, self._child)

    def close(self) -> None:
        self._monitoring.set_events(_TOOL, 0)
        self._monitoring.free_tool_id(_TOOL)
