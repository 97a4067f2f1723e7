"""Runs the files that have no verdict yet: intake, runner, judge."""

from __future__ import annotations

import contextlib
import queue
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

from autograder.assignment import Assignment, Plan, Verdict
from autograder.base.files import digest
from autograder.classroom.explanations import Explanation, explain
from autograder.classroom.folder import Classroom
from autograder.intake.labels import ReceivedFile
from autograder.intake.reading import Unreadable, read_document
from autograder.intake.submission import Submission, read_submission
from autograder.record.results import FileResult, Loss
from autograder.runner.examiner import Examiner
from autograder.runner.supervisor import AnyRunner, RunnerBroken
from mytorch.language import Text

Elsewhere = Callable[[Plan], AnyRunner]
"""Makes runners on other machines."""

_LOST = Text(
    "The class's copy of the file is missing or damaged. Grade its download again.",
    "반 폴더에 보관한 사본이 없거나 손상되었습니다. 이 파일이 든 zip이나 폴더를 다시 채점하세요.",
)


def fingerprint_in(classroom: Classroom, assignment: Assignment) -> str:
    """Covers all that a verdict depends on, but for the file itself."""
    checker = assignment.checker.using(
        classroom.settings.seed, classroom.library_for(assignment.lesson)
    )
    return digest(checker.version.encode(), assignment.solved)[:16]


def _result(
    file: ReceivedFile, assignment: Assignment, submission: Submission, verdicts: dict[str, Verdict]
) -> FileResult:
    notes = [*(each.note for each in verdicts.values() if each.note), *submission.notes]
    result = FileResult(attempted=submission.attempted, language=submission.language, notes=notes)
    result.refused = [name for name, each in verdicts.items() if each.is_refused]
    result.untried = [name for name, each in verdicts.items() if each.is_untried]
    # The verdict too, since an answer can change through a statement that it does not name.
    answers = {name: f"{submission.code_of(name)}{each.failure}" for name, each in verdicts.items()}
    for name, verdict in verdicts.items():
        result.score += (earned := verdict.earned(assignment.points[name]))
        if verdict.failure:
            result.lost[name] = Loss(verdict.failure, verdict.mistake, earned)
    result.score = round(result.score, 6)
    for name, text in submission.written.items():
        result.written[name] = "missing" if text is None else "answered" if text else "blank"
        # An answer that was not found is marked from the file, so the mark is that file's.
        answers[name] = file.digest if text is None else " ".join(text.split())
    result.answers = {name: digest(text.encode())[:16] for name, text in answers.items()}
    return result


class Grader:
    def __init__(
        self,
        classroom: Classroom,
        assignment: Assignment,
        secrets: Sequence[Path] = (),
        elsewhere: Elsewhere | None = None,
    ) -> None:
        """`secrets` are places that student code must not read, beside the class folder."""
        self._classroom, self._assignment, self._elsewhere = classroom, assignment, elsewhere
        self._examiner = Examiner(
            assignment.checker.using(
                classroom.settings.seed, classroom.library_for(assignment.lesson)
            ),
            [classroom.root, *secrets],
        )
        self._idle: queue.SimpleQueue[AnyRunner] = queue.SimpleQueue()
        self._runners: list[AnyRunner] = []
        self.protections: dict[str, bool] = {}
        """What the runners reported to be in force. Empty if nothing had to run."""

    @contextlib.contextmanager
    def _runner(self) -> Iterator[AnyRunner]:
        """Runners start on demand. One that broke is not used again."""
        try:
            runner = self._idle.get_nowait()
        except queue.Empty:
            examiner = self._examiner
            runner = self._elsewhere(examiner.plan) if self._elsewhere else examiner.new_runner()
            self._runners.append(runner)
        yield runner
        self.protections = runner.protections
        self._idle.put(runner)

    def _run(self, file: ReceivedFile) -> FileResult | tuple[Submission, dict[str, Verdict]]:
        if (content := self._classroom.content_of(file)) is None:
            return FileResult(problem=_LOST, is_passing_trouble=True)
        try:
            submission = read_submission(read_document(content), self._assignment)
            with self._runner() as runner:
                return submission, self._examiner.examine(runner, submission)
        except Unreadable as problem:
            return FileResult(problem=problem.why)
        except RunnerBroken as problem:
            message = Text("It could not be run: {cause}", "실행하지 못했습니다: {cause}")
            return FileResult(problem=message.fill(cause=problem), is_passing_trouble=True)

    def grade(
        self, files: Sequence[ReceivedFile], jobs: int
    ) -> Generator[tuple[ReceivedFile, FileResult, dict[str, Explanation]], None, None]:
        pool = ThreadPoolExecutor(jobs)
        starts = ((file, pool.submit(self._run, file)) for file in files)
        try:
            running = deque(islice(starts, 16 + 2 * jobs))
            while running:
                file, future = running.popleft()
                ran = future.result()
                running.extend(islice(starts, 1))
                if isinstance(ran, FileResult):
                    yield file, ran, {}
                else:
                    verdicts = ran[1]
                    yield (
                        file,
                        _result(file, self._assignment, ran[0], verdicts),
                        explain(ran[0], verdicts),
                    )
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
            for runner in self._runners:
                runner.cancelled.set()
            pool.shutdown()
            for runner in self._runners:
                runner.close()
