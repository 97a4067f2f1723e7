"""Takes one hand-in through its steps, starting a new child whenever a step ends the last."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

from autograder.assignment import Plan, Verdict
from autograder.intake.programs import CheckStep, CodeStep, Program, SetUpStep, Step
from autograder.runner import limits
from autograder.runner.results import (
    WENT_WELL,
    Death,
    Disturbed,
    Observation,
    RunLog,
    RunnerBroken,
    StepResult,
)

Judge = Callable[[str, StepResult], Verdict]
"""Judges a look at an exercise, so that one that has passed need not be looked at again."""
Ask = Callable[[Step], StepResult]
NewChild = Callable[[bool, "Run"], AbstractContextManager[Ask]]
"""Starts a child for a run, given whether it will plot."""


def seconds_for(step: Step | None, plan: Plan) -> float:
    """A step's limit of CPU time. A statement may well call the slowest answer."""
    if isinstance(step, CheckStep):
        return plan.seconds.get(step.name, limits.CPU_SECONDS)
    ours = limits.DEMONSTRATION_SECONDS if isinstance(step, CodeStep) and step.is_ours else 0
    return max([ours, limits.CPU_SECONDS, *plan.seconds.values()])


class _NotYetBelieved(Exception):
    """A step ended its child for the first time, and is to be tried again in a new one."""


class Run:
    """One hand-in's progress, which outlasts the children that its steps end."""

    def __init__(self, judge: Judge | None, deaths: set[tuple[Step, Death]]) -> None:
        """`deaths` are those that have happened once, in this run or an earlier one of the hand-in."""
        self.log, self.seconds = RunLog(), 0.0
        self._deaths = deaths
        self._on_trial: Step | None = None
        self._tried: list[str] = []
        """The statements that the last child was given."""
        self._judge, self._passed = judge, set[str]()
        self._fatal: set[tuple[str, int]] = set()
        """Statements that are not tried again, by source and by how many like them came before."""

    def complete(self, program: Program, new_child: NewChild) -> RunLog:
        """Runs a hand-in as it is written and, where that differs, with its damage repaired."""
        self._follow(program.as_written, new_child, is_repaired=False)
        if self._tried != [step.source for step in program.repaired if isinstance(step, CodeStep)]:
            self._follow(program.repaired, new_child, is_repaired=True)
        return self.log

    def _follow(self, steps: Sequence[Step], new_child: NewChild, is_repaired: bool) -> None:
        """Goes through the steps. After a fatal one it starts again in a new child, without it."""
        self._steps, self._is_repaired, self._restarts = steps, is_repaired, 0
        self._fatal_tests: set[Step] = set()
        self._waiting = {at: s.name for at, s in enumerate(steps) if isinstance(s, CheckStep)}
        plots = any("matplotlib" in step.source for step in steps if isinstance(step, CodeStep))
        while self._restarts < limits.MOST_RESTARTS:
            if not self._has_more_to_see:
                return
            with new_child(plots, self) as ask:
                if self._go_through(ask):
                    return
        raise RunnerBroken(f"The code ended its own process {limits.MOST_RESTARTS} times.")

    @property
    def _has_more_to_see(self) -> bool:
        return not self._passed.issuperset(self._waiting.values())

    def _go_through(self, ask: Ask) -> bool:
        """Gives the steps to one child. False if one of them left that child of no more use."""
        self._tried, self._stopped_cell, self._seen = [], -1, Counter[str]()
        for at, step in enumerate(self._steps):
            try:
                if isinstance(step, CodeStep):
                    result = self._run_code(ask, step)
                elif isinstance(step, SetUpStep):
                    result = self._believed(ask, step)
                elif at in self._waiting and step.name not in self._passed:
                    result = self._check(ask, step)
                    del self._waiting[at]
                    if step.name in self._passed and not self._has_more_to_see:
                        return True
                elif step.test and step not in self._fatal_tests:
                    result = self._believed(ask, step)  # later steps may need what it defines
                else:
                    continue
            except _NotYetBelieved:
                return False
            if _is_fatal(result):
                self._restarts += 1
                self._fatal_tests.add(step)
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
        self._tried.append(step.source)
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
