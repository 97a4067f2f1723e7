"""From a submission to its verdicts: run it confined, and judge the reports out here."""

import contextlib
import json
import math
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from autograder.assignment import Checker, Failure, Verdict
from autograder.base.errors import CourseError
from autograder.base.installation import is_installed
from autograder.intake.programs import Step
from autograder.intake.statements import Statement
from autograder.intake.submission import Submission
from autograder.runner import limits
from autograder.runner.fallback import FallbackRunner
from autograder.runner.refusals import DEATHS, refusal_behind
from autograder.runner.results import Death, Observation, RunLog, StepResult
from autograder.runner.supervisor import AnyRunner
from autograder.runner.ways import Way, no_confinement, way_for
from mytorch.language import Text

_ONLY_REPAIRED = Text(
    "{name} fails when the notebook is run as it is. "
    "It passes, and counts, once errors and misplaced cells are skipped.",
    "노트북을 그대로 실행하면 틀리지만, 오류와 잘못 놓인 셀을 건너뛰면 통과하므로 정답으로 인정했습니다: {name}",
)
_OUT_OF_ORDER = Text(
    "The saved notebook shows {name} as passed, but from top to bottom it fails. "
    "A cell was edited or deleted since, or the cells were run in another order.",
    "저장된 노트북에는 통과로 나오지만, 위에서부터 차례로 실행하면 틀립니다: {name}. "
    "그 뒤에 셀을 고쳤거나 지웠거나, 다른 순서로 실행했을 때 이렇게 됩니다.",
)
_NEVER_RAN = Text(
    "{name} is defined inside a function, a class or a branch, where its check cannot reach it. "
    "It may be right: a person must look at it.",
    "함수, 클래스 또는 실행되지 않는 분기 안에 정의되어 검사하지 못했습니다: {name}. "
    "맞는 답일 수 있으므로 사람이 확인해야 합니다.",
)
_IN_MARIMO = Text(
    "{name} is in a marimo notebook, whose cells the grader does not run. "
    "It may be right: a person must look at it, or grade the notebook's export as .ipynb.",
    "marimo 노트북의 셀은 채점기가 실행하지 않습니다: {name}. "
    "맞는 답일 수 있으므로 사람이 확인하거나, .ipynb로 내보낸 파일을 채점해야 합니다.",
)
_MODEL_FAILS = Text(
    "The lesson needs something that the sandbox lacks: there, the model answer to {name} fails. {why}",
    "샌드박스에 없는 것이 필요한 수업입니다. {name} 문제의 모범 답안이 샌드박스에서는 검사를 통과하지 못합니다. {why}",
)
_MOST_SLOWDOWN = 30
_NOT_PYTHON = Text("This is not valid Python: {problem}", "파이썬 문법에 맞지 않습니다: {problem}")
# The student's code can write anything into a report, and judging nonsense raises one of these.
_NONSENSE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError)
_LARGEST_REMEMBERED = 400_000


def _died(name: str, cause: Death, seconds: float | None = None) -> Verdict:
    summary = DEATHS[cause].fill(seconds=seconds or limits.CPU_SECONDS)
    kinds: dict[Death, Failure] = {"timeout": "timeout", "stall": "timeout", "memory": "memory"}
    return Verdict(name, kinds.get(cause, "crash"), summary)


class Examiner:
    """Gets the verdicts on any number of submissions from one `Checker`."""

    def __init__(
        self,
        checker: Checker,
        secrets: Sequence[Path] = (),
        model: Callable[[], Submission] | None = None,
    ) -> None:
        """`secrets` are more places that student code must not read. `model` reads the model answers."""
        self._model, self._measuring = model, threading.Lock()
        self._slowdown: float | None = None
        self._checker, plan = checker, checker.plan()
        self.plan = plan._replace(secrets=[*secrets, *plan.secrets])
        # Right answers mostly give the same report to the byte, which need not be judged twice.
        self._remembered = lru_cache(maxsize=256)(self._judge_report)

    def new_runner(self, is_trusted: bool = False, user: int | None = None) -> FallbackRunner:
        """A runner that confines, unless the code is trusted. With `user`, the code runs under that id."""
        way = way_for(self.plan, is_trusted, user)
        if not is_installed(self.plan.library):
            raise CourseError(self._checker.notes.not_installed())
        if way.kind == "sandbox" and self._model:
            with self._measuring:
                self._slowdown = self._slowdown or self._measured_slowdown(way, self._model())
            way = way._replace(slowdown=self._slowdown)
        return FallbackRunner(self.plan, way)

    def _measured_slowdown(self, way: Way, model: Submission) -> float:
        """How many times as long the model answers take in the sandbox. Refuses it if they fail only there."""
        logs = []
        for each in (way._replace(slowdown=_MOST_SLOWDOWN), Way("plain", must_confine=False)):
            with contextlib.closing(FallbackRunner(self.plan, each)) as runner:
                logs.append(runner.run(model.program, self._judge))
        inside, outside = (self.verdicts(model, log) for log in logs)
        for name, verdict in inside.items():
            if outside[name].passed and not verdict.passed:
                raise no_confinement(_MODEL_FAILS.fill(name=name, why=verdict.summary))
        return slowdown_of(*(log.cpu_seconds for log in logs))

    def examine(self, runner: AnyRunner, submission: Submission) -> dict[str, Verdict]:
        """Runs a submission, and returns the verdict on each exercise."""
        return self.verdicts(submission, runner.run(submission.program, self._judge))

    def verdicts(self, submission: Submission, log: RunLog) -> dict[str, Verdict]:
        """Those on the exercises and, for code that a person marks, what it has shown."""
        found = {
            name: submission.settled.get(name) or self._with_fallback(name, submission, log)
            for name in self.plan.requests
        }
        for name in log.observations.keys() - found.keys():
            found[name] = self._judge(name, log.observations[name][0].result)
        return found

    def _judge_report(self, name: str, report: bytes) -> Verdict:
        try:
            return self._checker.judge(name, json.loads(report))
        except _NONSENSE:
            return _died(name, "crash")

    def _judge(self, name: str, result: StepResult) -> Verdict:
        if result.death:
            return _died(name, result.death, self.plan.seconds.get(name))
        is_small = len(result.report) < _LARGEST_REMEMBERED
        return (self._remembered if is_small else self._judge_report)(name, result.report)

    def _with_fallback(self, name: str, submission: Submission, log: RunLog) -> Verdict:
        """The verdict on the usual library or, for an answer that needs more, on the fallback."""
        verdict, notes = self._verdict(name, submission, log), self._checker.notes
        results = [each.result for each in log.observations[name]]
        results += [log.failed[s.source] for s in submission.needs[name] if s.source in log.failed]
        if verdict.passed or not any(each.may_need_fallback for each in results):
            return verdict
        is_needed = any(each.needs_fallback for each in results)
        if log.on_fallback:
            second = self._verdict(name, submission, log.on_fallback)
            if second.passed or second.share > verdict.share or second.is_refused or is_needed:
                note = second.note or notes.fell_back.fill(name=name)
                return replace(second, note=note, is_on_fallback=True)
        elif is_needed:
            return replace(verdict, note=notes.could_not_fall_back.fill(name=name), is_untried=True)
        return verdict

    def _verdict(self, name: str, submission: Submission, log: RunLog) -> Verdict:
        """A pass at any place counts. Otherwise, the most telling failure, traced to its cause."""
        judged = [(s, s.verdict or self._judge(name, s.result)) for s in log.observations[name]]
        for seen, verdict in judged:
            if verdict.passed:
                note = _ONLY_REPAIRED.fill(name=name) if seen.is_repaired else None
                return replace(verdict, note=note)
        seen, verdict = _most_telling(judged, is_redefined=name in submission.redefined)
        needs = submission.needs[name]
        if name in submission.in_marimo:
            return replace(verdict, note=_IN_MARIMO.fill(name=name), is_refused=True)
        if name in submission.unsure and verdict.failure != "blank":
            return replace(verdict, note=submission.unsure[name], is_refused=True)
        if name in submission.nested and verdict.failure == "blank":
            return replace(verdict, note=_NEVER_RAN.fill(name=name), is_refused=True)
        # A name that is missing is the symptom; the cause is a statement that failed earlier.
        if verdict.failure == "blank" or seen.result.raised("NameError"):
            causes = (self._failure_of(name, each, log) for each in reversed(needs))
            if cause := next(filter(None, causes), None):
                earned = verdict.share, verdict.credit, verdict.score
                verdict = replace(cause, share=earned[0], credit=earned[1], score=earned[2])
        if verdict.is_refused:
            return verdict
        if refusal := refusal_behind(verdict, [each.result for each, _ in judged], needs, log):
            return replace(verdict, note=refusal, is_refused=True)
        if name in submission.shown_as_passed and not verdict.hidden:
            return replace(verdict, note=_OUT_OF_ORDER.fill(name=name))
        return verdict

    def _failure_of(self, name: str, statement: Statement, log: RunLog) -> Verdict | None:
        """The verdict that a statement's own failure brings on an answer that needs it."""
        if statement.syntax_error:
            return Verdict(name, "error", _NOT_PYTHON.fill(problem=statement.syntax_error))
        if (result := log.failed.get(statement.source)) is None:
            return None
        if result.death:
            return _died(name, result.death, max(self.plan.seconds.values(), default=None))
        try:
            return self._checker.judge_error(name, json.loads(result.report))
        except _NONSENSE:
            return _died(name, "crash")


def slowdown_of(inside: Mapping[Step, float], outside: Mapping[Step, float]) -> int:
    """The ratio of all steps together or, if that is higher, of any that is long enough to measure.

    It is rounded up, and at least 2, so that noise seldom changes it.
    """
    steps = inside.keys() & outside.keys()
    ratios = [sum(inside[each] for each in steps) / max(sum(outside[each] for each in steps), 0.02)]
    ratios += [inside[each] / outside[each] for each in steps if outside[each] >= 0.1]
    return min(max(math.ceil(max(ratios)), 2), _MOST_SLOWDOWN)


def _most_telling(
    failures: Sequence[tuple[Observation, Verdict]], is_redefined: bool
) -> tuple[Observation, Verdict]:
    """Of several looks at one wrong answer, the one to grade and to show."""

    def rank(failure: tuple[Observation, Verdict]) -> tuple[float, bool, bool, bool]:
        seen, verdict = failure
        was_attempted = verdict.failure != "blank"
        is_last_definition = seen.at_end == is_redefined
        return verdict.score or verdict.share, was_attempted, seen.is_repaired, is_last_definition

    return max(failures, key=rank)
