"""Takes one submission through its steps, starting a new child whenever a step ends the last."""

from __future__ import annotations

import contextlib
import json
import signal
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from autograder.base.errors import CourseError
from autograder.checks.observe import Request
from autograder.runner import limits
from autograder.runner.launching import Child, launcher
from autograder.runner.scratch import empty, is_overfull
from mytorch.language import Text

Step = int | str

# Late imports, a file, and a tensor: what right answers do, and a faulty confinement would refuse.
_KNOWN = """import colorsys, numpy.fft, pathlib
pathlib.Path("proof").write_text("1")
raise ArithmeticError((torch.arange(6).view(2, 3).t()[2] * 2).tolist())"""
_KNOWN_RESULT = "[4, 10]"

_TIMEOUT_CODES = {
    limits.TIMEOUT_EXIT,
    *(-getattr(signal, n) for n in ("SIGPROF", "SIGXCPU") if hasattr(signal, n)),
}


class RunnerBroken(Exception):
    """Our side failed, so nothing can be concluded about the student."""


class RunnerUnfit(CourseError):
    """It gets a known answer wrong, so it must grade nobody."""


@dataclass
class Outcome:
    replies: dict[Step, bytes] = field(default_factory=dict)
    """Not yet parsed, and not to be trusted."""
    deaths: dict[Step, str] = field(default_factory=dict)
    """The steps that ended the process: "timeout", "disk" or "crash"."""
    began: float = field(default_factory=time.monotonic)


class _Watchdog(threading.Thread):
    """Enforces what a child cannot be made to enforce on itself: the clock, and the disk."""

    def __init__(self, child: Child, scratch: Path, cancelled: threading.Event) -> None:
        super().__init__(daemon=True)
        self._child, self._scratch, self._cancelled = child, scratch, cancelled
        self.done = threading.Event()
        self.step_began = time.monotonic()
        self.reason: str | None = None

    def run(self) -> None:
        while not self.done.wait(0.05):
            if time.monotonic() - self.step_began > limits.WALL_SECONDS:
                self.reason = "timeout"
            elif is_overfull(self._scratch):
                self.reason = "disk"
            if self.reason or self._cancelled.is_set():
                self._child.kill()
                return


class Runs(Protocol):
    """A `Runner`, here or on another machine."""

    cancelled: threading.Event
    protections: dict[str, bool]

    def run(self, statements: Sequence[str | None]) -> Outcome: ...
    def close(self) -> None: ...


class Runner:
    """Runs submissions one after another. For several at once, make several."""

    def __init__(self, requests: Sequence[Request], secrets: Sequence[Path] = ()) -> None:
        self._names = [request["name"] for request in requests]
        self._resources = contextlib.ExitStack()
        folder = tempfile.TemporaryDirectory(prefix="mytorch-scratch-", ignore_cleanup_errors=True)
        self._scratch = Path(self._resources.enter_context(folder))
        setup = {
            "requests": requests,
            "scratch": str(self._scratch),
            "secrets": [str(s.resolve()) for s in secrets],
        }
        self._complaints = self._resources.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        self._launch = self._resources.enter_context(launcher(setup, self._complaints))
        self._is_proven = False
        self.cancelled = threading.Event()
        self.protections: dict[str, bool] = {}

    def close(self) -> None:
        self._resources.close()

    def run(self, statements: Sequence[str | None]) -> Outcome:
        """Run the statements that are not None, then observe each exercise."""
        if not self._is_proven:
            self._prove()
        return self._run(statements)

    def _prove(self) -> None:
        try:
            outcome = self._run([_KNOWN])
            cause = outcome.deaths.get(0) or json.loads(outcome.replies[0])["raised"]["message"]
        except RunnerBroken as error:
            if self.cancelled.is_set():
                raise
            self._complaints.seek(0)
            cause = (self._complaints.read().decode(errors="replace").splitlines() or [str(error)])[
                -1
            ]
        if cause != _KNOWN_RESULT:
            message = Text(
                "The runner failed on a known answer, so nobody was graded: {cause}",
                "실행기가 정답을 아는 코드에서 실패해 채점을 멈췄습니다: {cause}",
            )
            raise RunnerUnfit(message(cause=cause))
        self._is_proven = True

    def _run(self, statements: Sequence[str | None]) -> Outcome:
        outcome = Outcome()
        for _ in range(limits.MOST_RESTARTS):
            steps: list[Step] = [n for n, source in enumerate(statements) if source is not None]
            steps += [name for name in self._names if name not in outcome.replies]
            try:
                finished = self._attempt(
                    statements, [s for s in steps if s not in outcome.deaths], outcome
                )
            except (OSError, ValueError) as error:
                raise RunnerBroken(f"The process that runs hand-ins failed: {error}") from error
            if self.cancelled.is_set():
                raise RunnerBroken("Grading was interrupted.")
            if finished:
                return outcome
        raise RunnerBroken(f"The code ended its own process {limits.MOST_RESTARTS} times.")

    @contextlib.contextmanager
    def _child(self) -> Iterator[tuple[Child, _Watchdog, list[int]]]:
        child, exit_code = self._launch(), list[int]()
        watchdog = _Watchdog(child, self._scratch, self.cancelled)
        watchdog.start()
        try:
            yield child, watchdog, exit_code
        finally:
            watchdog.done.set()
            watchdog.join()
            exit_code.append(child.finish())
            empty(self._scratch)

    def _attempt(
        self, statements: Sequence[str | None], steps: list[Step], outcome: Outcome
    ) -> bool:
        with self._child() as (child, watchdog, exit_code):
            self.protections = json.loads(
                child.replies.readline()
            )  # sent before the student's code is
            child.jobs.write(
                json.dumps({"statements": statements, "steps": steps}).encode() + b"\n"
            )
            child.jobs.flush()
            for step in steps:
                watchdog.step_began = time.monotonic()
                if watchdog.step_began - outcome.began > limits.SUBMISSION_SECONDS:
                    raise RunnerBroken(
                        f"The code ran for over {limits.SUBMISSION_SECONDS} seconds."
                    )
                line = child.replies.readline(limits.REPLY_BYTES)
                if not line.endswith(b"\n"):
                    break
                outcome.replies[step] = line
                if isinstance(step, str) and b'"MemoryError"' in line:
                    return False  # what it took may still be held, so the rest get a fresh child
            else:
                return True
        outcome.deaths[step] = watchdog.reason or (
            "timeout" if exit_code[0] in _TIMEOUT_CODES else "crash"
        )
        return False
