"""From a submission to its verdicts: run it confined, then judge the reports out here."""

from __future__ import annotations

import json
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from autograder.checks.judge import error_summary, judge
from autograder.checks.observe import Request
from autograder.checks.verdicts import Verdict
from autograder.intake.submission import Submission
from autograder.lessons.assignment import Assignment
from autograder.runner import limits
from autograder.runner.supervisor import Outcome, Runner, Runs
from mytorch.language import Text

_DEATHS = {
    "timeout": Text(
        "Your code was still running after {seconds:g} seconds. Is there a loop that never ends?",
        "{seconds:g}초가 지나도 코드가 끝나지 않았습니다. 끝나지 않는 반복문이 있지 않나요?",
    ).fill(seconds=limits.CPU_SECONDS),
    "disk": Text("Your code wrote too much to disk.", "코드가 디스크에 너무 많이 썼습니다."),
    "crash": Text(
        "Your code ended the Python process.", "코드가 파이썬 프로세스를 종료시켰습니다."
    ),
}
_NONSENSE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError)
_LARGEST_REMEMBERED = 100_000


def _died(name: str, cause: str) -> Verdict:
    return Verdict(name, "timeout" if cause == "timeout" else "crash", _DEATHS[cause])


class Examiner:
    """Makes the inputs and the expected results once, for any number of submissions."""

    def __init__(self, assignment: Assignment, hidden_seed: str | None) -> None:
        self._exercises, self._course = assignment.exercises, assignment.course
        self._cases = {name: each.cases(hidden_seed) for name, each in self._exercises.items()}
        # Right answers mostly give the same report to the byte, which need not be judged twice.
        self._remembered = lru_cache(maxsize=256)(self._judge)

    def new_runner(self, secrets: Sequence[Path] = ()) -> Runner:
        return Runner(self.requests(), [*secrets, *self._course.roots[:-1]])

    def requests(self) -> list[Request]:
        return [exercise.request(self._cases[name]) for name, exercise in self._exercises.items()]

    @staticmethod
    def run(runner: Runs, submission: Submission) -> Outcome:
        return runner.run([None if s.syntax_error else s.source for s in submission.statements])

    def _judge(self, name: str, reply: bytes) -> Verdict:
        try:
            return judge(self._exercises[name], self._cases[name], json.loads(reply))
        except _NONSENSE:  # the student's code can write anything into the report
            return _died(name, "crash")

    def verdicts(self, submission: Submission, outcome: Outcome) -> dict[str, Verdict]:
        return {name: self._verdict(name, submission, outcome) for name in self._exercises}

    def _verdict(self, name: str, submission: Submission, outcome: Outcome) -> Verdict:
        if name in outcome.deaths:
            return _died(name, outcome.deaths[name])
        reply = outcome.replies[name]
        verdict = (self._remembered if len(reply) < _LARGEST_REMEMBERED else self._judge)(
            name, reply
        )
        # A name that is missing is the symptom; the cause is a statement that failed earlier.
        if verdict.failure == "blank" or (verdict.failure == "error" and b'"NameError"' in reply):
            for number in reversed(submission.needs[name]):
                if cause := self._fault_of(name, number, submission, outcome):
                    return cause
        return verdict

    @staticmethod
    def _fault_of(
        name: str, number: int, submission: Submission, outcome: Outcome
    ) -> Verdict | None:
        if problem := submission.statements[number].syntax_error:
            summary = Text(
                "This is not valid Python: {problem}", "파이썬 문법에 맞지 않습니다: {problem}"
            )
            return Verdict(name, "error", summary.fill(problem=problem))
        if number in outcome.deaths:
            return _died(name, outcome.deaths[number])
        try:
            raised = json.loads(outcome.replies[number]).get("raised")
            if not raised or raised["types"][0] == "NotImplementedError":
                return None
            return Verdict(
                name,
                "memory" if "MemoryError" in raised["types"] else "error",
                error_summary(raised),
            )
        except _NONSENSE:
            return _died(name, "crash")
