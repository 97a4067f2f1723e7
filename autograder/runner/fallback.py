"""A right answer must not fail for using more than the usual library has."""

from autograder.assignment import Plan
from autograder.base.installation import is_installed
from autograder.intake.programs import Program
from autograder.runner.results import RunLog
from autograder.runner.run import Judge
from autograder.runner.supervisor import Runner
from autograder.runner.ways import Way


class FallbackRunner:
    """A `Runner`, and a second one on the plan's fallback library that starts only if it is needed."""

    def __init__(self, plan: Plan, way: Way) -> None:
        self._plan, self._way = plan, way
        self._first = Runner(plan, way)
        self._second: Runner | None = None
        self.cancelled = self._first.cancelled
        self.protections: dict[str, bool] = {}

    def run(self, program: Program, judge: Judge | None = None) -> RunLog:
        log, fallback = self._first.run(program, judge), self._plan.fallback
        self.protections = self._first.protections
        is_at_hand = fallback and self._way.kind != "sandbox" and is_installed(fallback)
        if fallback and is_at_hand and any(r.may_need_fallback for r in log.results()):
            if not self._second:
                self._second = Runner(self._plan._replace(library=fallback), self._way)
                self._second.cancelled = self.cancelled
            log.on_fallback = self._second.run(program, judge)
        return log

    def close(self) -> None:
        self._first.close()
        if self._second:
            self._second.close()
