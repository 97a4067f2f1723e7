"""Runs the files that have no verdict yet, on all cores, and stores what the checks say."""

import contextlib
import os
import queue
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path

from autograder.assignment import Assignment, Plan, Verdict
from autograder.base.files import digest
from autograder.classroom.folder import Classroom
from autograder.classroom.verdicts import as_stored, explain, program_of, result_of
from autograder.grades.lesson_state import LessonState
from autograder.intake.bundles import model_of, submission_in
from autograder.intake.choosing import is_notebook
from autograder.intake.discovery import FoundFile
from autograder.intake.labels import ReceivedFile
from autograder.intake.reading import Foreign, Unreadable, read_bytes
from autograder.intake.submission import Submission
from autograder.record.decisions import Edition, UnconfinedRun
from autograder.record.explanations import Explained
from autograder.record.results import FileResult
from autograder.runner.examiner import Examiner
from autograder.runner.results import RunnerBroken
from autograder.runner.supervisor import AnyRunner
from autograder.runner.ways import is_confined_natively
from mytorch.language import Text

_BATCH = 25
_MOST_STARTED_EARLY = 400  # their verdicts wait in memory until the download is taken in
_LOST = Text(
    "The class's copy of the file is missing or damaged. Grade its download again.",
    "반 폴더에 보관한 사본이 없거나 손상되었습니다. 이 파일이 든 zip이나 폴더를 다시 채점하세요.",
)

Progress = Callable[[str, int], contextlib.AbstractContextManager[Callable[[], object]]]
Examined = FileResult | tuple[Submission, dict[str, Verdict]]
"""A hand-in with its verdicts, or the result of one that could not be run."""


def cores() -> int:
    if sys.platform == "linux":  # a container may have fewer than the machine
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@dataclass(frozen=True)
class RunOptions:
    """Which files are run, and where."""

    jobs: int = field(default_factory=cores)
    student: str | None = None
    retry: bool = False
    """Whether to run again what failed for a cause that may have passed."""
    force: bool = False
    secrets: Sequence[Path] = ()
    """Places that student code must not read, beside the class folder."""
    elsewhere: Callable[[Plan, bool], AnyRunner] | None = None
    """Makes runners on other machines."""
    progress: Progress = lambda lesson, total: contextlib.nullcontext(lambda: None)


class Grader:
    """Runs one lesson's files. It must be closed."""

    def __init__(self, classroom: Classroom, edition: Edition, how: RunOptions) -> None:
        self._classroom, self._edition, self._how = classroom, edition, how
        self._assignment = classroom.catalog.assignment_of(edition)
        # With more threads than runners, the next hand-in has been read when a runner comes free.
        self._pool, self._slots = ThreadPoolExecutor(how.jobs + 1), threading.Semaphore(how.jobs)
        self._early: dict[str, Future[Examined]] = {}  # by digest
        self._idle: queue.SimpleQueue[AnyRunner] = queue.SimpleQueue()
        self._runners: list[AnyRunner] = []
        self._is_closed = False
        self._is_trusted = classroom.allows_unconfined and (
            bool(how.elsewhere) or not is_confined_natively()
        )
        self.differing: dict[str, FileResult] = {}
        """By digest, what running a file again gave, where that would change its stored score."""

    def close(self) -> None:
        self._is_closed = True
        self._pool.shutdown(wait=False, cancel_futures=True)
        for runner in self._runners:
            runner.cancelled.set()
        self._pool.shutdown()
        for runner in self._runners:
            runner.close()

    @cached_property
    def _examiner(self) -> Examiner | None:
        if not self._edition.has_checks:
            return None
        checker = self._classroom.checker_for(self._edition)
        return Examiner(
            checker,
            [self._classroom.root, *self._how.secrets],
            partial(model_of, self._assignment),
        )

    @contextlib.contextmanager
    def _runner(self, examiner: Examiner) -> Iterator[AnyRunner]:
        """Lends a runner, which starts on demand. One that broke is not lent again."""
        with self._slots:
            if self._is_closed:
                raise RunnerBroken("Grading was interrupted.")
            try:
                runner = self._idle.get_nowait()
            except queue.Empty:
                elsewhere = self._how.elsewhere
                runner = (
                    elsewhere(examiner.plan, self._is_trusted)
                    if elsewhere
                    else examiner.new_runner(self._is_trusted)
                )
                self._runners.append(runner)
            yield runner
            self._idle.put(runner)

    def _examine(self, examiner: Examiner | None, read: Callable[[], bytes | None]) -> Examined:
        if (content := read()) is None:
            return FileResult(problem=_LOST, is_passing_trouble=True)
        try:
            handin = submission_in(content, self._assignment)
            if not examiner:
                return handin, {}
            with self._runner(examiner) as runner:
                return handin, examiner.examine(runner, handin)
        except Unreadable as problem:
            return FileResult(problem=problem.why, is_foreign=isinstance(problem, Foreign))
        except RunnerBroken as problem:
            message = Text("It could not be run: {cause}", "실행하지 못했습니다: {cause}")
            return FileResult(problem=message.fill(cause=problem), is_passing_trouble=True)

    def start_early(self, files: Sequence[FoundFile]) -> None:
        """Starts on a download's notebooks while it is being taken in, so that no core waits."""
        if self._how.jobs == 1 or self._how.student or self._is_trusted or self._assignment.hand_in:
            return
        known = self._classroom.verdicts.of(self._edition)
        for file in [each for each in files if is_notebook(each.parts[-1])][:_MOST_STARTED_EARLY]:
            key = _digest_and_content(file.path)[0]
            if key and key not in self._early and (self._how.force or key not in known):
                read = partial(_content_if_unchanged, file.path, key)
                self._early[key] = self._pool.submit(self._examine, self._examiner, read)

    def _start(self, file: ReceivedFile) -> Future[Examined]:
        read = partial(self._classroom.content_of, file)
        return self._pool.submit(self._examine, self._examiner, read)

    def _examined(self, files: Sequence[ReceivedFile]) -> Iterator[tuple[ReceivedFile, Examined]]:
        """Runs files in their order, and only a few ahead of the one that is asked for."""
        early = {key: future for key, future in self._early.items() if not future.cancel()}
        self._early.clear()
        waiting = iter([file for file in files if file.digest not in early])
        running = deque((f, self._start(f)) for f in islice(waiting, 16 + 2 * self._how.jobs))
        for file in (file for file in files if file.digest in early):
            examined = early.pop(file.digest).result()
            yield file, self._start(file).result() if isinstance(examined, FileResult) else examined
        while running:
            file, future = running.popleft()
            running.extend((each, self._start(each)) for each in islice(waiting, 1))
            yield file, future.result()

    def _lacking(self, state: LessonState) -> Iterator[ReceivedFile]:
        explained = self._classroom.explained.digests(self._edition)

        def is_lacking(file: ReceivedFile) -> bool:
            result = state.result_of(file)
            if result and not result.problem and file.digest not in explained:
                return True
            if file.problem or not (result and self._edition.has_checks):
                return not result and self._edition.has_checks
            may_pass = result.is_passing_trouble or bool(result.untried or result.refused)
            return self._how.force or (self._how.retry and may_pass)

        for student in [self._how.student] if self._how.student else state.students():
            if any(map(is_lacking, state.files_of(student))):
                yield from filter(is_lacking, state.worth_grading(student))
        if not self._how.student:  # what they are worth decides whose grades they put in doubt
            files = (f for f in state.files.values() if state.owners[f.id].doubt and f.digest)
            yield from filter(is_lacking, files)

    def _is_news(self, file: ReceivedFile, found: FileResult, stored: FileResult | None) -> bool:
        """Whether a result is to be stored. One that would change a stored score is only noted."""
        if stored is None or stored.is_passing_trouble:
            return found != stored
        if not self._edition.has_checks or found.is_passing_trouble:
            return False
        if _would_move(stored, found):
            self.differing[file.digest] = found
            return False
        is_asked_for = self._how.force or self._how.retry
        return is_asked_for and (found != stored or found.program != stored.program)

    def _take(
        self, state: LessonState, batch: Iterable[tuple[ReceivedFile, Examined]]
    ) -> dict[str, FileResult]:
        """Keeps the explanations of some files that have run, and returns their new results."""
        assignment, cache = self._assignment, self._classroom.explained
        results, explanations = dict[str, FileResult](), dict[str, Explained]()
        for file, examined in batch:
            stored = state.results.get(file.digest)
            if isinstance(examined, FileResult):
                if self._is_news(
                    file, found := replace(examined, program=program_of(assignment.checker)), stored
                ):
                    results[file.digest] = found
                continue
            handin, verdicts = examined
            if self._is_news(file, found := result_of(file, assignment, handin, verdicts), stored):
                results[file.digest] = found
            elif stored and not cache.of(self._edition, file.digest):
                verdicts = as_stored(stored, assignment, verdicts)
            else:
                continue
            explanations[file.digest] = explain(assignment.checker, handin, verdicts)
        cache.save(self._edition, explanations)
        return results

    def _batches(
        self, state: LessonState, files: Iterable[ReceivedFile]
    ) -> Iterator[dict[str, FileResult]]:
        """Runs files, and gives their new results a few at a time."""
        if not (distinct := list({file.digest: file for file in files}.values())):
            return
        if (
            self._is_trusted and self._edition.has_checks
        ):  # beforehand, as their code could prevent it
            digests = {each.digest for each in distinct}
            ran = (UnconfinedRun(f.id) for f in state.files.values() if f.digest in digests)
            self._classroom.record.add(state.lesson, ran)
        examined = self._examined(distinct)
        with self._how.progress(state.lesson, len(distinct)) as advance:
            while batch := list(islice(examined, _BATCH)):
                yield self._take(state, batch)
                for _ in batch:
                    advance()

    def run(self, state: LessonState) -> LessonState:
        """Runs the files that lack a verdict, stores their verdicts, and returns the state with them."""
        found: dict[str, FileResult] = {}
        for results in self._batches(state, self._lacking(state)):
            self._classroom.verdicts.add(self._edition, results)
            found |= results
        return state.with_results(found) if found else state

    def try_out(self, state: LessonState, files: Iterable[ReceivedFile] = ()) -> LessonState:
        """The same, for these files if any are given, but no verdict is stored."""
        batches = self._batches(state, files or self._lacking(state))
        return state.with_results({key: each for batch in batches for key, each in batch.items()})


def _would_move(stored: FileResult, found: FileResult) -> bool:
    """Whether a new result differs in more than settling what could not be tried before."""
    was_open, then, now = {*stored.untried, *stored.refused}, stored.scores(), found.scores()
    moved = {name for name in then | now if then.get(name) != now.get(name)}
    is_newly_open = not was_open >= {*found.untried, *found.refused}
    return bool(stored.problem) != bool(found.problem) or is_newly_open or not was_open >= moved


def _digest_and_content(path: Path) -> tuple[str, bytes | None]:
    try:
        return digest(content := read_bytes(path)), content
    except (Unreadable, OSError):
        return "", None


def _content_if_unchanged(path: Path, expected: str) -> bytes | None:
    found, content = _digest_and_content(path)
    return content if found == expected else None


def graded_state(classroom: Classroom, assignment: Assignment) -> LessonState:
    """A lesson's state, once every file that could count has been run."""
    edition = classroom.catalog.edition(assignment.lesson)
    with contextlib.closing(Grader(classroom, edition, RunOptions())) as grader:
        return grader.run(classroom.state_of(assignment))
