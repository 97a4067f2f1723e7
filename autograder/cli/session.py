"""What all of a class's commands do: open the class first, and say what needs a decision last."""

from __future__ import annotations

import contextlib
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.installation import command_line
from autograder.base.text import printable
from autograder.bridge.pull import lessons_to_rebuild
from autograder.classroom.folder import Classroom
from autograder.classroom.opening import open_classroom
from autograder.classroom.receiving import take_in_submitted
from autograder.classroom.review import Review, RunOptions, review
from autograder.lms.grades import Column, column_of
from autograder.reports.agenda import agenda
from autograder.reports.export import Export
from autograder.reports.summaries import Summary, recall, remember
from autograder.runner.limits import PROTECTIONS
from mytorch.language import Text

_UNPROTECTED = Text(
    "Warning: here nothing firmly keeps student code from {what}.",
    "경고: 이 시스템에서는 학생 코드의 다음 동작을 확실히 막지 못합니다: {what}",
)
_LOWERED = Text(
    "{lesson}: Changed checks lowered these scores", "{lesson}: 검사가 바뀌어 점수가 내려간 학생"
)


@contextlib.contextmanager
def _progress(lesson: str, total: int) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        title = Text("Grading {lesson}", "{lesson} 채점 중")(lesson=lesson)
        yield partial(bar.advance, bar.add_task(title, total=total))


def say(*lines: str) -> None:
    print(printable("\n".join(lines)))


class Session:
    def __init__(self, classroom: Classroom, folder: str) -> None:
        self.classroom, self.folder = classroom, folder
        self.running = RunOptions(progress=_progress)
        self._agendas: dict[str, list[str]] = {}
        self._to_rebuild = lessons_to_rebuild(classroom.record)

    def assignments(self, wanted: str | None) -> list[Assignment]:
        """The one that is named, or all of the class's. There must be some."""
        chosen = self.classroom.course.graded(wanted) if wanted else None
        if found := [each for each in self.classroom.assignments() if chosen in (None, each)]:
            return found
        if chosen and self.classroom.lessons():
            message = Text(
                "This class has not had {lesson}. Its lessons: {lessons}",
                "이 반에서 다루지 않은 수업입니다: {lesson}. 이 반의 수업: {lessons}",
            )
            raise CourseError(
                message(lesson=chosen.lesson, lessons=", ".join(self.classroom.lessons()))
            )
        message = Text(
            "Nothing is graded yet. Run mytorch-course grade first.",
            "아직 채점한 것이 없습니다. 먼저 mytorch-course grade를 실행하세요.",
        )
        raise CourseError(message())

    def review(self, assignment: Assignment) -> Review:
        done = review(self.classroom, assignment, self.running)
        owners, lines = done.state.owners, list[str]()
        for each in (
            each.about for each in self.running.lowered if each.lesson == assignment.lesson
        ):
            lines.append(
                f"  {', '.join(owners[each['file']].students)}: {each['before']:g} → {each['after']:g}"
            )
        lines = ["", _LOWERED(lesson=assignment.lesson), *lines] if lines else []
        waiting = agenda(done, self.folder)
        self._agendas[assignment.lesson] = lines + waiting
        summary = Summary(column_of(done.state, done.student_grades), waiting)
        remember(self.classroom, done, "", self.folder, summary)
        return done

    def column(self, assignment: Assignment, job: Export) -> Column:
        """Only a lesson in which something has happened is worked out again."""
        classroom, lesson = self.classroom, assignment.lesson
        take_in_submitted(classroom, lesson)
        known = recall(classroom, assignment, job.form, self.folder)
        if known and lesson not in self._to_rebuild:
            self._agendas[lesson] = known.agenda
            return known.column
        column = job.column(done := self.review(assignment))
        remember(classroom, done, job.form, self.folder, Summary(column, agenda(done, self.folder)))
        return column

    def reviews(self, assignments: Iterable[Assignment]) -> Iterator[Review]:
        """One at a time, so that a large class is never all in memory."""
        return map(self.review, assignments)

    def review_all(self, assignments: Iterable[Assignment] | None = None) -> None:
        for each in self.classroom.assignments() if assignments is None else assignments:
            self.review(each)

    def finish(self) -> list[str]:
        self.running.student, self.running.force = None, False
        for lesson in sorted(lessons_to_rebuild(self.classroom.record) - self._agendas.keys()):
            self.review(self.classroom.course.assignment(lesson))
        for name, in_force in self.running.protections.items():
            if not in_force:
                tell(_UNPROTECTED(what=PROTECTIONS[name]()))
        return [line for lesson in sorted(self._agendas) for line in self._agendas[lesson]]


@contextlib.contextmanager
def working(options: Namespace, create: bool = False) -> Iterator[Session]:
    with open_classroom(options.classroom, create, getattr(options, "course", None)) as classroom:
        yield (work := Session(classroom, command_line([options.classroom])))
        if lines := work.finish():
            (tell if getattr(options, "json", False) else say)("\n".join(lines))
