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
from autograder import paths
from autograder.assignment import Assignment
from autograder.classroom import Classroom
from autograder.examiner import Examiner
from autograder.files import digest, write_whole
from autograder.intake.discovery import TIMESTAMP, choose_file, files_in, shown
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import Submission, read_submission
from autograder.reports.graded_notebook import graded_notebook
from autograder.results import Result
from autograder.runner.supervisor import Outcome, Runner, RunnerBroken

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
    protections: dict[str, bool] = field(default_factory=dict)
    """What the runners reported to be in force. Empty if nothing had to run."""

    def __post_init__(self) -> None:
        self._lesson = self.assignment.lesson
        self._examiner = Examiner(self.assignment, self.classroom.seed)
        self._source = paths.notebook_path("solutions", "en", self._lesson).read_bytes()
        packages = [Path(package.__path__[0]) for package in (mytorch, autograder)]
        code = [paths.COURSE / self._lesson / "checks.py"]
        code += sorted(
            p
            for folder in packages
            for p in folder.rglob("*.py")
            if "_data" not in p.parts[len(folder.parts) :]
        )
        self._checks = digest(
            self.classroom.seed.encode(), self._source, *map(Path.read_bytes, code)
        )
        self._idle: queue.SimpleQueue[Runner] = queue.SimpleQueue()
        self._runners: list[Runner] = []

    def _take_in(self, student: str, offered: Sequence[Path], notes: list[str]) -> bytes:
        """Keep the file in the class folder, byte for byte, and return its content."""
        folder = self.classroom.submitted(student, self._lesson)
        stored = files_in(folder) if folder.is_dir() else []
        if not (offered or stored):
            raise Unreadable("The student's folder is empty.")
        chosen = choose_file(offered or stored, self.assignment)
        if len(offered or stored) > 1:
            notes.append(f"Of {len(offered or stored)} files, {shown(chosen.name)} was graded.")
        elif chosen.name != f"{self._lesson}.ipynb":
            notes.append(f"The file was handed in as {shown(chosen.name)}.")
        content = read_bytes(chosen)
        if chosen.resolve() not in stored:
            suffix = (
                chosen.suffix.lower()
                if chosen.suffix.lower() in (".py", ".pdf", ".zip", ".html")
                else ".ipynb"
            )
            target = folder / f"{self._lesson}{suffix}"
            self.classroom.store(target, content)
            if (timestamp := chosen.with_name(TIMESTAMP)).is_file() and not timestamp.is_symlink():
                self.classroom.store(folder / TIMESTAMP, read_bytes(timestamp))
            for earlier in stored:
                if earlier != target:
                    self.classroom.retire(earlier)
        return content

    def _run_one(self, student: str, offered: Sequence[Path], secrets: Sequence[Path]) -> _Ran:
        result = Result(student, sum(self.assignment.points.values()))
        earlier = Result.load(self.classroom.result(student, self._lesson))
        try:
            content = self._take_in(student, offered, result.notes)
            result.handin = digest(content)
            timestamp = self.classroom.submitted(student, self._lesson) / TIMESTAMP
            if timestamp.is_file():
                result.timestamp = read_bytes(timestamp)[:100].decode(errors="replace").strip()
            fingerprint = digest(f"{result.handin} {result.timestamp} {self._checks}".encode())
            shown_in_formgrader = self.classroom.autograded(student, self._lesson).exists()
            if (
                earlier
                and earlier.fingerprint == fingerprint
                and shown_in_formgrader
                and not self.force
            ):
                return _Ran(earlier, unchanged=True)
            submission = read_submission(read_document(content), self.assignment)
            with self._runner(secrets) as runner:
                outcome = self._examiner.run(runner, submission)
        except (Unreadable, RunnerBroken) as problem:
            result.problem = str(problem)
            if self.classroom.autograded(student, self._lesson).exists():
                result.notes.append("The gradebook keeps the scores of the earlier hand-in.")
            return _Ran(result)
        result.fingerprint = fingerprint
        return _Ran(
            result, (submission, outcome), bool(earlier and earlier.handin != result.handin)
        )

    @contextlib.contextmanager
    def _runner(self, secrets: Sequence[Path]) -> Iterator[Runner]:
        """Runners start on demand. One that broke is not used again."""
        try:
            runner = self._idle.get_nowait()
        except queue.Empty:
            runner = self._examiner.new_runner([self.classroom.root, *secrets])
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
        notebook = graded_notebook(self.assignment, submission, verdicts)
        write_whole(self.classroom.autograded(result.student, self._lesson), notebook)

    def grade(
        self,
        handins: dict[str, list[Path]],
        jobs: int,
        secrets: Sequence[Path] = (),
        on_progress: Callable[[], object] = lambda: None,
    ) -> list[Result]:
        """A student with no files listed is graded on what the class folder already holds."""
        pool = ThreadPoolExecutor(jobs)
        starts = (pool.submit(self._run_one, *item, secrets) for item in sorted(handins.items()))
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
        from autograder.gradebook import open_gradebook  # slow, so the runners were started first

        room, lesson, results = self.classroom, self._lesson, []
        source = room.root / "source" / lesson / f"{lesson}.ipynb"
        with open_gradebook(room.gradebook) as book:
            book.register(
                lesson,
                self._source,
                changed=not source.exists() or source.read_bytes() != self._source,
            )
            room.store(source, self._source)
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
        return results
