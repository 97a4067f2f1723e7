"""A class's hand-ins, one way through: intake, runner, verdicts, gradebook."""

from __future__ import annotations

import contextlib
import queue
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

import autograder
import mytorch
from autograder.base.files import digest, write_whole
from autograder.checks.observe import Request
from autograder.classroom.collecting import take_in
from autograder.classroom.explanations import explain
from autograder.classroom.folder import Classroom
from autograder.classroom.graded_notebook import graded_notebook
from autograder.classroom.results import Result
from autograder.intake.matching import Handin
from autograder.intake.reading import Unreadable, read_document
from autograder.intake.submission import Submission, read_submission
from autograder.lessons.assignment import Assignment
from autograder.runner.examiner import Examiner
from autograder.runner.supervisor import Outcome, RunnerBroken, Runs
from mytorch.language import Text

_BATCH = 50
_AHEAD = 64  # enough to keep the runners busy while nbgrader is imported


@dataclass
class _Ran:
    """What a worker thread hands to the main one."""

    result: Result
    work: tuple[Submission, Outcome] | None = None
    resubmitted: bool = False
    unchanged: bool = False


@dataclass
class Grader:
    classroom: Classroom
    assignment: Assignment
    force: bool = False
    secrets: Sequence[Path] = ()
    """Places that student code must not read, beside the class folder."""
    elsewhere: Callable[[list[Request]], Runs] | None = None
    """Makes runners on other machines."""
    protections: dict[str, bool] = field(default_factory=dict)
    """What the runners reported to be in force. Empty if nothing had to run."""

    def __post_init__(self) -> None:
        self._lesson = self.assignment.lesson
        self._examiner = Examiner(self.assignment, self.classroom.settings.seed)
        self._source = self.assignment.solutions().read_bytes()
        packages = [Path(package.__path__[0]) for package in (mytorch, autograder)]
        code = [self.assignment.course.checks_path(self._lesson)]
        code += sorted(
            p
            for folder in packages
            for p in folder.rglob("*.py")
            if "_data" not in p.parts[len(folder.parts) :]
        )
        self._checks = digest(
            self.classroom.settings.seed.encode(), self._source, *map(Path.read_bytes, code)
        )
        self._idle: queue.SimpleQueue[Runs] = queue.SimpleQueue()
        self._runners: list[Runs] = []

    def _run_one(self, student: str, handin: Handin) -> _Ran:
        result = Result(student, sum(self.assignment.points.values()))
        earlier = Result.load(self.classroom.result(student, self._lesson))
        try:
            content = take_in(self.classroom, self.assignment, handin, result)
            result.handin = digest(content)
            if earlier and earlier.handin == result.handin:
                result.origin = result.origin or earlier.origin
                result.assigned = result.assigned or earlier.assigned
            elif earlier and earlier.score is not None:
                replaced = Text(
                    "This replaces a hand-in that scored {score:g}, now kept in the class's replaced/.",
                    "{score:g}점이던 이전 제출물을 대체했습니다. 이전 파일은 반 폴더의 replaced/에 있습니다.",
                )
                result.notes.append(replaced(score=earlier.score))
            fingerprint = digest(
                f"{result.handin} {result.timestamp} {result.origin} {self._checks}".encode()
            )
            shown_in_formgrader = self.classroom.autograded(student, self._lesson).exists()
            if (
                earlier
                and earlier.fingerprint == fingerprint
                and shown_in_formgrader
                and not self.force
            ):
                return _Ran(earlier, unchanged=True)
            submission = read_submission(read_document(content), self.assignment)
            with self._runner() as runner:
                outcome = self._examiner.run(runner, submission)
        except (Unreadable, RunnerBroken) as problem:
            result.problem = str(problem)
            if self.classroom.autograded(student, self._lesson).exists():
                result.notes.append(
                    Text(
                        "The gradebook keeps the scores of the earlier hand-in.",
                        "성적부에는 이전 제출물의 점수가 남아 있습니다.",
                    )()
                )
            return _Ran(result)
        result.fingerprint = fingerprint
        return _Ran(result, (submission, outcome), not earlier or earlier.handin != result.handin)

    @contextlib.contextmanager
    def _runner(self) -> Iterator[Runs]:
        """Runners start on demand. One that broke is not used again."""
        try:
            runner = self._idle.get_nowait()
        except queue.Empty:
            if self.elsewhere:
                runner = self.elsewhere(self._examiner.requests())
            else:
                runner = self._examiner.new_runner([self.classroom.root, *self.secrets])
            self._runners.append(runner)
        yield runner
        self.protections = runner.protections
        self._idle.put(runner)

    def _conclude(self, result: Result, submission: Submission, outcome: Outcome) -> None:
        verdicts = self._examiner.verdicts(submission, outcome)
        for name, verdict in verdicts.items():
            points = self.assignment.points[name]
            result.exercises[name] = {
                "score": points if verdict.passed else 0,
                "max_score": points,
                "failure": verdict.failure,
                "mistake": verdict.mistake,
            }
        for name, text in submission.written.items():
            result.written[name] = "missing" if text is None else "answered" if text else "blank"
        result.language = submission.language
        result.notes = submission.notes = result.notes + submission.notes
        write_whole(
            self.classroom.explanations(result.student, self._lesson), explain(submission, verdicts)
        )
        notebook = graded_notebook(self.assignment, submission, verdicts)
        write_whole(self.classroom.autograded(result.student, self._lesson), notebook)

    def grade(
        self,
        handins: dict[str, Handin],
        jobs: int,
        on_progress: Callable[[], object] = lambda: None,
    ) -> list[Result]:
        pool = ThreadPoolExecutor(jobs)
        starts = (pool.submit(self._run_one, *item) for item in sorted(handins.items()))
        try:
            running = deque(islice(starts, max(_AHEAD, 2 * jobs)))
            return self._record(self._in_order(running, starts, on_progress))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for runner in self._runners:
                runner.cancelled.set()
            pool.shutdown()
            for runner in self._runners:
                runner.close()

    def _in_order(
        self,
        running: deque[Future[_Ran]],
        starts: Iterator[Future[_Ran]],
        on_progress: Callable[[], object],
    ) -> Iterator[_Ran]:
        while running:
            ran = running.popleft().result()
            running.extend(islice(starts, 1))
            if ran.work:
                self._conclude(ran.result, *ran.work)
                ran.work = None
            on_progress()
            yield ran

    def _record(self, finished: Iterator[_Ran]) -> list[Result]:
        from autograder.classroom.gradebook import (
            open_gradebook,
        )  # slow, so the runners were started first

        room, lesson, results = self.classroom, self._lesson, []
        with open_gradebook(room.gradebook) as book:
            book.take_lesson(room, lesson)
            while batch := list(islice(finished, _BATCH)):
                # The gradebook first: a saved result says that there is nothing left to do.
                book.record(
                    lesson,
                    [r.result for r in batch],
                    [r.result.student for r in batch if r.resubmitted],
                )
                for ran in batch:
                    if not ran.unchanged:
                        ran.result.save(room.result(ran.result.student, lesson))
                    results.append(ran.result)
            book.take_lesson(room, lesson)  # extensions attach to hand-ins, which now exist
        return results
