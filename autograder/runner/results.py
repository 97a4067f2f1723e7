"""What comes back from the student's process, and the log of one hand-in's run.

A reply is one line: the errors that were raised, a tab, and the checker's report, both in JSON. The
runner parses only the first, and the checker only the second. The student's code can forge either.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from autograder.assignment import Verdict
from autograder.intake.programs import Step

Death = Literal["timeout", "stall", "disk", "memory", "unsupported", "crash"]
"""A timeout has used up its CPU time. A stall ran out of clock time without doing so."""
_encode = json.JSONEncoder(separators=(",", ":")).encode


class RunnerBroken(Exception):
    """Our side failed, so nothing can be concluded about the student."""


class Disturbed(RunnerBroken):
    """Something outside got in the way of a run, so another may well succeed."""


class ErrorInfo(NamedTuple):
    """An exception in the student's code. Forging one gains only a second run, or a marker's look."""

    types: tuple[str, ...]
    """The names of its class and of that one's bases."""
    message: str
    needs_fallback: bool = False
    """Whether it comes of something that only the plan's fallback library has."""
    may_need_fallback: bool = False


class Reply(NamedTuple):
    """What the child says of a step."""

    errors: Sequence[ErrorInfo] = ()
    report: Any = None

    def as_line(self) -> bytes:
        distinct = list(dict.fromkeys(self.errors))
        return f"{_encode(distinct)}\t{_encode(self.report)}\n".encode()


class StepResult(NamedTuple):
    """How a step went, as the grader sees it."""

    errors: tuple[ErrorInfo, ...] = ()
    report: bytes = b""
    death: Death | None = None
    """Why the process ended, if the step ended it."""

    @classmethod
    def from_line(cls, line: bytes) -> StepResult:
        """Parses a `Reply`. One that makes no sense has no report, which is judged as a crash."""
        head, _, report = line.partition(b"\t")
        try:
            errors = tuple(
                ErrorInfo(tuple(map(str, types)), str(message), bool(needs), bool(may_need))
                for types, message, needs, may_need in json.loads(head)
            )
        except (ValueError, TypeError, RecursionError):
            return cls()
        return cls(errors, report)

    def raised(self, error_type: str) -> bool:
        return any(error_type in each.types for each in self.errors)

    @property
    def needs_fallback(self) -> bool:
        return any(each.needs_fallback for each in self.errors)

    @property
    def may_need_fallback(self) -> bool:
        return any(each.needs_fallback or each.may_need_fallback for each in self.errors)


WENT_WELL = StepResult.from_line(Reply().as_line())
"""The result of a statement that raised nothing."""


class Observation(NamedTuple):
    """One look at an answer."""

    result: StepResult
    at_end: bool
    is_repaired: bool
    verdict: Verdict | None = None
    """None if the runner had no judge to ask, as on a cluster."""


@dataclass
class RunLog:
    """All that happened when one hand-in was run."""

    observations: dict[str, list[Observation]] = field(default_factory=dict)
    """For each exercise, what was seen at each place, up to the first pass."""
    failed: dict[str, StepResult] = field(default_factory=dict)
    """By the source of each statement that failed."""
    on_fallback: RunLog | None = None
    """The same program's log on the fallback library, if it may have needed that."""
    is_sandboxed: bool = False
    cpu_seconds: dict[Step, float] = field(default_factory=dict)
    """What each step took, where that is measured from outside."""

    def results(self) -> Iterator[StepResult]:
        yield from self.failed.values()
        yield from (each.result for seen in self.observations.values() for each in seen)
