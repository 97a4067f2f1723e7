"""Takes one hand-in through its steps, starting a new child whenever a step ends the last."""

import contextlib
import errno
import os
import tempfile
import threading
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

from autograder.assignment import Plan, Verdict
from autograder.base.errors import CourseError
from autograder.base.files import supply
from autograder.intake.programs import CheckStep, CodeStep, Program, Step
from autograder.runner import limits
from autograder.runner.launching import launcher
from autograder.runner.proof import way_out
from autograder.runner.results import (
    WENT_WELL,
    Death,
    Disturbed,
    Observation,
    RunLog,
    RunnerBroken as RunnerBroken,
    StepResult,
)
from autograder.runner.sandbox.install import runtime_folder
from autograder.runner.scratch import empty, is_disk_full
from autograder.runner.watchdog import WatchedChild
from autograder.runner.ways import Way, no_confinement
from mytorch.language import Text

Judge = Callable[[str, StepResult], Verdict]
"""Judges a look at an exercise, so that one that has passed need not be looked at again."""
Ask = Callable[[Step], StepResult]
_NO_ROOM = tuple(f"[Errno {each}] {os.strerror(each)}" for each in (errno.ENOSPC, errno.EDQUOT))
_WILL_NOT_START = Text(
    "The sandbox does not work: {cause}. To install it afresh, delete {folder}",
    "샌드박스가 동작하지 않습니다: {cause}. 다시 설치하려면 다음 폴더를 지우세요: {folder}",
)


class RunnerUnfit(CourseError):
    """The runner gets a known answer wrong, so it must grade nobody."""


class _Failed(Disturbed):
    """A process of ours failed, with no sign of why. In the proof, that may be a faulty runner."""


class _NotYetBelieved(Exception):
    """A step ended its child for the first time, and is to be tried again in a new one."""


class AnyRunner(Protocol):
    """What runs hand-ins one after another, here or on another machine."""

    cancelled: threading.Event
    protections: dict[str, bool]

    def run(self, program: Program, judge: Judge | None = None) -> RunLog: ...

    def close(self) -> None: ...


class _Run:
    """One hand-in's progress, which outlasts the children that its steps end."""

    def __init__(self, judge: Judge | None, deaths: set[tuple[Step, Death]]) -> None:
        """`deaths` are those that have happened once, in this run or an earlier one of the hand-in."""
        self.log, self.seconds, self.restarts = RunLog(), 0.0, 0
        self._deaths = deaths
        self._on_trial: Step | None = None
        self.tried: list[str] = []
        """The statements that the last child was given."""
        self._judge, self._passed = judge, set[str]()
        self._fatal: set[tuple[str, int]] = set()
        """Statements that are not tried again, by source and by how many like them came before."""

    def begin(self, steps: Sequence[Step], is_repaired: bool) -> None:
        self._steps, self._is_repaired, self.restarts = steps, is_repaired, 0
        self._waiting = {at: s.name for at, s in enumerate(steps) if isinstance(s, CheckStep)}

    @property
    def has_more_to_see(self) -> bool:
        return not self._passed.issuperset(self._waiting.values())

    def go_through(self, ask: Ask) -> bool:
        """Gives the steps to one child. False if one of them left that child of no more use."""
        self.tried, self._stopped_cell, self._seen = [], -1, Counter[str]()
        for at, step in enumerate(self._steps):
            try:
                if isinstance(step, CodeStep):
                    result = self._run_code(ask, step)
                elif at in self._waiting and step.name not in self._passed:
                    result = self._check(ask, step)
                    del self._waiting[at]
                    if step.name in self._passed and not self.has_more_to_see:
                        return True
                else:
                    continue
            except _NotYetBelieved:
                return False
            if _is_fatal(result):
                self.restarts += 1
                return False
        return True

    def _believed(self, ask: Ask, step: Step) -> StepResult:
        """A step's result. A crash or a stall may be the machine's, so it has to happen twice."""
        result = ask(step)
        if result.death in ("crash", "stall") and (step, result.death) not in self._deaths:
            self._deaths.add((step, result.death))
            self._on_trial = step
            raise _NotYetBelieved
        if step == self._on_trial:
            self._on_trial = None
            if not result.death:  # the new child skipped earlier checks, which may have mattered
                raise Disturbed("The process that runs hand-ins was held up, or ended, by chance.")
        return result

    def _check(self, ask: Ask, step: CheckStep) -> StepResult:
        result = self._believed(ask, step)
        verdict = self._judge(step.name, result) if self._judge else None
        seen = Observation(result, step.at_end, self._is_repaired, verdict)
        self.log.observations.setdefault(step.name, []).append(seen)
        if verdict and verdict.passed:
            self._passed.add(step.name)
        return result

    def _run_code(self, ask: Ask, step: CodeStep) -> StepResult:
        """Runs a statement. As written, an error stops the rest of its cell; repaired, it does not."""
        self._seen[step.source] += 1
        if step.cell == self._stopped_cell and not self._is_repaired:
            return WENT_WELL
        self.tried.append(step.source)
        key = step.source, self._seen[step.source]
        if key in self._fatal:
            self._stopped_cell = step.cell
            return WENT_WELL
        if (result := self._believed(ask, step)) != WENT_WELL:
            self._stopped_cell, self.log.failed[step.source] = step.cell, result
        if _is_fatal(result):
            self._fatal.add(key)
        return result


def _is_fatal(result: StepResult) -> bool:
    return bool(result.death) or result.raised("MemoryError")  # what it took may still be held


class Runner:
    """Runs hand-ins one after another, in one `Way`. For several at once, make several."""

    def __init__(self, plan: Plan, way: Way) -> None:
        self._plan, self._way, self._resources = plan, way, contextlib.ExitStack()
        self._exercise_seconds = dict.fromkeys(plan.requests, limits.CPU_SECONDS) | {**plan.seconds}
        # A statement may well call the slowest answer.
        self._statement_seconds = max([limits.CPU_SECONDS, *plan.seconds.values()])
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
                return self._run_once(program, _Run(judge, deaths))
            except Disturbed:
                self._is_sound = False
                if tries == limits.MOST_TRIES or self.cancelled.is_set():
                    raise

    def _run_once(self, program: Program, run: _Run) -> RunLog:
        """Runs a hand-in as it is written and, where that differs, with its damage repaired."""
        if not self._is_sound:
            try:
                self._start()
            except OSError as error:
                raise Disturbed(f"The process that runs hand-ins cannot start: {error}") from error
        if not self._is_proven:
            self._prove()
        self._follow(run, program.as_written, is_repaired=False)
        if run.tried != [step.source for step in program.repaired if isinstance(step, CodeStep)]:
            self._follow(run, program.repaired, is_repaired=True)
        run.log.is_sandboxed = self._way.kind == "sandbox"
        return run.log

    def _try_known_answer(self) -> str:
        """What the plan's known answer comes to. Raises `Disturbed` only for a cause from outside."""
        try:
            with self._child(False, _Run(None, set())) as ask:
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

    def _follow(self, run: _Run, steps: Sequence[Step], is_repaired: bool) -> None:
        """Goes through the steps. After a fatal one it starts again in a new child, without it."""
        run.begin(steps, is_repaired)
        plots = any("matplotlib" in step.source for step in steps if isinstance(step, CodeStep))
        while run.restarts < limits.MOST_RESTARTS:
            if not run.has_more_to_see:
                return
            with self._child(plots, run) as ask:
                if run.go_through(ask):
                    return
        raise RunnerBroken(f"The code ended its own process {limits.MOST_RESTARTS} times.")

    def _seconds_for(self, step: Step) -> float:
        if isinstance(step, CheckStep):
            return self._exercise_seconds[step.name]
        return max(limits.DEMONSTRATION_SECONDS if step.is_ours else 0, self._statement_seconds)

    @contextlib.contextmanager
    def _child(self, plots: bool, run: _Run) -> Iterator[Ask]:
        """Starts a child in a fresh scratch folder, and gives the function that hands it a step."""

        def ask(step: Step) -> StepResult:
            if run.seconds + child.watch.seconds > (most := limits.SUBMISSION_SECONDS * slowdown):
                raise RunnerBroken(f"The code ran for over {most:g} seconds.")
            result = child.ask(step, self._seconds_for(step) * slowdown)
            run.log.cpu_seconds[step] = child.step_seconds
            # An answer may catch the error, or a library reword it, so the disk is asked too.
            is_said = any(words in error.message for error in result.errors for words in _NO_ROOM)
            if is_said or is_disk_full(self._scratch):
                raise Disturbed(f"The disk that holds {self._scratch.parent} is full.")
            return result

        slowdown = self._way.slowdown
        clock_seconds = limits.by_the_clock(self._statement_seconds * slowdown)
        try:
            child = WatchedChild(self._launch(plots), self._scratch, self.cancelled, clock_seconds)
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
