"""Gives each run its children, in a runner that has proved itself, and tries again if one is disturbed."""

import contextlib
import errno
import os
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Protocol

from autograder.assignment import Plan
from autograder.base.errors import CourseError
from autograder.base.files import supply
from autograder.intake.programs import CodeStep, Program, Step
from autograder.runner import limits
from autograder.runner.launching import launcher
from autograder.runner.proof import way_out
from autograder.runner.results import (
    Death,
    Disturbed,
    RunLog,
    RunnerBroken as RunnerBroken,
    StepResult,
)
from autograder.runner.run import Ask, Judge, Run, seconds_for
from autograder.runner.sandbox.install import runtime_folder
from autograder.runner.scratch import empty, is_disk_full
from autograder.runner.watchdog import WatchedChild
from autograder.runner.ways import Way, no_confinement
from mytorch.language import Text

_NO_ROOM = tuple(f"[Errno {each}] {os.strerror(each)}" for each in (errno.ENOSPC, errno.EDQUOT))
_WILL_NOT_START = Text(
    "The sandbox does not work: {cause}. To install it afresh, delete {folder}",
    "샌드박스가 동작하지 않습니다: {cause}. 다시 설치하려면 다음 폴더를 지우세요: {folder}",
)


class RunnerUnfit(CourseError):
    """The runner gets a known answer wrong, so it must grade nobody."""


class _Failed(Disturbed):
    """A process of ours failed, with no sign of why. In the proof, that may be a faulty runner."""


class AnyRunner(Protocol):
    """What runs hand-ins one after another, here or on another machine."""

    cancelled: threading.Event
    protections: dict[str, bool]

    def run(self, program: Program, judge: Judge | None = None) -> RunLog: ...

    def close(self) -> None: ...


class Runner:
    """Runs hand-ins one after another, in one `Way`. For several at once, make several."""

    def __init__(self, plan: Plan, way: Way) -> None:
        self._plan, self._way, self._resources = plan, way, contextlib.ExitStack()
        self.cancelled = threading.Event()
        self.protections: dict[str, bool] = {}
        self._start()

    def _start(self) -> None:
        """Makes a scratch folder and a way to get children, in place of any earlier ones."""
        self.close()
        folder = tempfile.TemporaryDirectory(prefix="mytorch-scratch-", ignore_cleanup_errors=True)
        self._scratch = Path(self._resources.enter_context(folder))
        self._complaints = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._launch = self._resources.enter_context(
            launcher(self._plan, self._way, self._scratch, self._complaints)
        )
        self._is_proven, self._is_sound = False, True
        self._way_out: Text | None = None

    def close(self) -> None:
        self._resources.close()

    def run(self, program: Program, judge: Judge | None = None) -> RunLog:
        """Runs a hand-in, and again from its start on new processes if the run is disturbed."""
        deaths: set[tuple[Step, Death]] = set()
        tries = 0
        while True:
            tries += 1
            try:
                return self._run_once(program, Run(judge, deaths))
            except Disturbed:
                self._is_sound = False
                if tries == limits.MOST_TRIES or self.cancelled.is_set():
                    raise

    def _run_once(self, program: Program, run: Run) -> RunLog:
        if not self._is_sound:
            try:
                self._start()
            except OSError as error:
                raise Disturbed(f"The process that runs hand-ins cannot start: {error}") from error
        if not self._is_proven:
            self._prove()
        run.complete(program, self._child)
        run.log.is_sandboxed = self._way.kind == "sandbox"
        return run.log

    def _try_known_answer(self) -> str:
        """What the plan's known answer comes to. Raises `Disturbed` only for a cause from outside."""
        try:
            with self._child(False, Run(None, set())) as ask:
                result = ask(CodeStep(self._plan.known_answer[0], 0))
                if self._way.must_confine and not result.death:
                    self._way_out = way_out(ask, self._way.kind == "sandbox")
        except Disturbed as error:
            if not isinstance(error, _Failed) or self.cancelled.is_set():
                raise
            self._complaints.seek(0)
            complaints = self._complaints.read().decode(errors="replace").splitlines()
            return complaints[-1] if complaints else str(error)
        if result.death == "stall":
            raise Disturbed("The process that runs hand-ins was held up.")
        return result.death or "".join(error.message for error in result.errors)

    def _prove(self) -> None:
        """Refuses to go on unless the known answer comes out right and no way out works, at a second try."""
        expected = self._plan.known_answer[1]
        if (cause := self._try_known_answer()) != expected or self._way_out:
            self._start()
            cause = self._try_known_answer()
        if self._way_out:
            raise no_confinement(self._way_out)
        if cause != expected and self._way.kind == "sandbox":
            raise no_confinement(_WILL_NOT_START.fill(cause=cause, folder=runtime_folder()))
        if cause != expected:
            message = Text(
                "The runner failed on a known answer, so nobody was graded: {cause}",
                "실행기가 정답을 아는 코드에서 실패해 채점을 멈췄습니다: {cause}",
            )
            raise RunnerUnfit(message(cause=cause))
        self._is_proven = True

    @contextlib.contextmanager
    def _child(self, plots: bool, run: Run) -> Iterator[Ask]:
        """Starts a child in a fresh scratch folder, and gives the function that hands it a step."""

        def ask(step: Step) -> StepResult:
            most = (limits.SUBMISSION_SECONDS + allowance.seconds) * slowdown
            if run.seconds + child.watch.seconds > most:
                raise RunnerBroken(f"The code ran for over {most:g} seconds.")
            result = child.ask(step, seconds_for(step, self._plan) * slowdown)
            run.log.cpu_seconds[step] = child.step_seconds
            # An answer may catch the error, or a library reword it, so the disk is asked too.
            is_said = any(words in error.message for error in result.errors for words in _NO_ROOM)
            if is_said or is_disk_full(self._scratch):
                raise Disturbed(f"The disk that holds {self._scratch.parent} is full.")
            return result

        slowdown, allowance = self._way.slowdown, self._plan.allowance
        clock_seconds = limits.by_the_clock(seconds_for(None, self._plan) * slowdown)
        try:
            child = WatchedChild(
                self._launch(plots), self._scratch, self.cancelled, clock_seconds, allowance
            )
            try:
                self.protections = child.protections()
                if self._way.kind != "sandbox":  # which has its files in memory
                    supply(self._scratch, self._plan.files)
                yield ask
            finally:
                child.close()
                run.seconds += child.watch.seconds
                empty(self._scratch)
        except (OSError, ValueError) as error:
            kind = Disturbed if any(words in str(error) for words in _NO_ROOM) else _Failed
            raise kind(f"The process that runs hand-ins failed: {error}") from error
        if self.cancelled.is_set():
            raise RunnerBroken("Grading was interrupted.")
