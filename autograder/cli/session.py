"""What every command on a class does: open it, grade what waits, and say what needs a decision."""

import contextlib
import json
import sys
from argparse import Namespace
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.files import free_name, write_whole
from autograder.base.installation import command_line, program
from autograder.base.text import printable
from autograder.bridge.gradebook import Gradebook, open_gradebook
from autograder.bridge.inbox import take_in_submitted
from autograder.bridge.shown import lessons_to_rebuild
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import Grader, RunOptions
from autograder.classroom.opening import locked_folder, opened
from autograder.classroom.regrading import changes
from autograder.course.catalog import Course
from autograder.course.distribution.editions import clear_drafts, folders_of
from autograder.course.distribution.rehearsing import require_sound
from autograder.grades.lesson_state import LessonState
from autograder.record.settings import FORMAT_VERSION
from autograder.record.store import DOUBTS_NAMED
from autograder.reports.agenda import Agenda, agenda
from autograder.reports.terminal import change_lines, spelt_grade
from autograder.runner.ways import NoConfinement
from autograder.upgrade.editions import look_again, not_found
from mytorch.language import Text

_ALWAYS_WITHHELD = {"unreadable", "untried"}  # by release 0.1.0 too
_GRADING = Text("Grading {lesson}", "{lesson} 채점 중")
_KEPT = Text("The file that was there is kept as {path}", "원래 있던 파일을 보관했습니다: {path}")
_VERSIONS = Text(
    "{lesson}: Its hand-ins were graded by different versions of this program: {versions}. "
    "To see whether that matters: {command}",
    "{lesson}: 제출물을 채점한 프로그램의 버전이 서로 다릅니다: {versions}. 점수가 달라지는지 보려면: {command}",
)
_RUN_AGAIN = Text(
    "{lesson}: Running these again gave other scores than the stored ones, which still count:",
    "{lesson}: 다시 실행한 결과가 저장된 점수와 다릅니다. 성적에는 저장된 점수를 그대로 씁니다:",
)
_TO_APPLY = Text("To apply that: {command}", "적용하려면: {command}")
_WITHHELD = Text(
    "This version gives a grade only where the evidence settles it. These are withheld (also in {path}):",
    "이 버전부터는 근거가 분명한 성적만 숫자로 내보냅니다. 보류한 성적은 다음과 같습니다({path}):",
)


@contextlib.contextmanager
def progress_bar(lesson: str, total: int, title: Text = _GRADING) -> Iterator[Callable[[], object]]:
    if not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        yield partial(bar.advance, bar.add_task(title(lesson=lesson), total=total))


def say(*lines: str) -> None:
    print(printable("\n".join(lines)))


class Session:
    """One command's work in one class."""

    def __init__(
        self, classroom: Classroom, course: Course, gradebook: Gradebook, folder: str
    ) -> None:
        """`folder` is the class's, as the command line needs it."""
        self.classroom, self.course, self.gradebook, self.folder = (
            classroom,
            course,
            gradebook,
            folder,
        )
        self.lists_every_question = False
        self._agendas: dict[str, Agenda] = {}
        self._notices: list[str] = []
        self._is_older_class = not classroom.record.noted(DOUBTS_NAMED)
        self._withheld: dict[str, list[str]] = {}

    def grade(
        self,
        assignment: Assignment,
        how: RunOptions | None = None,
        receive: Callable[[Grader], None] = lambda grader: None,
    ) -> LessonState:
        """The stages of grading, in order. Each does nothing where nothing is new."""
        classroom, may_wait = self.classroom, how is None
        how = how or RunOptions(progress=progress_bar)
        edition = classroom.catalog.edition(assignment.lesson)
        with contextlib.closing(Grader(classroom, edition, how)) as grader:
            receive(grader)  # 1. Downloads go into the record,
            take_in_submitted(classroom, assignment.lesson)  # and so does nbgrader's inbox.
            state = classroom.state_of(assignment)  # 2. Each file gets its owner.
            state = self._run(grader, state, may_wait)  # 3. Files that lack verdicts are judged.
        self.gradebook.pull(assignment, state)  # 4. Formgrader's marks go into the record.
        state = classroom.caught_up(state)  # 5. From here, `grade_of` weighs each grade.
        self.gradebook.push(state, how.force)  # 6. nbgrader is made to show them.
        self._note(state, grader)
        return state

    def _run(self, grader: Grader, state: LessonState, may_wait: bool) -> LessonState:
        """Where nothing can be run, a command that is not about grading goes on without."""
        try:
            return grader.run(state)
        except NoConfinement as refusal:
            if not may_wait:
                raise
            if (notice := f"{state.lesson}: {refusal}") not in self._notices:
                self._notices += ["", notice]
            return self.classroom.state_of(state.assignment)

    def _note(self, state: LessonState, grader: Grader) -> None:
        """Keeps what `closing_lines` has to say of a lesson."""
        self._agendas[state.lesson] = agenda(state, self.folder)
        if grader.differing:
            after = state.with_results(grader.differing)
            self.offer_regrade(_RUN_AGAIN(lesson=state.lesson), state, after)
        if self._is_older_class:
            self._withheld[state.lesson] = [
                f"  {state.lesson}  {each.student} {each.name}: {spelt_grade(state, each)}. {reason()}"
                for each in state.grades()
                if (reason := each.reason) and not {d.kind for d in each.doubts} & _ALWAYS_WITHHELD
            ]

    def _name_withheld_grades(self) -> None:
        """Tells a class from an earlier release, once, which of its grades are not numbers here."""
        if lines := [line for lesson in sorted(self._withheld) for line in self._withheld[lesson]]:
            path = self.classroom.root / "withheld.txt"
            write_whole(path, "\n".join([_WITHHELD(path=path.name), *lines, ""]).encode())
            self._notices += ["", _WITHHELD(path=path), *lines]
        self.classroom.record.note(DOUBTS_NAMED, True)

    def _agenda_lines(self, lesson: str) -> list[str]:
        """A lesson's questions in full if some are new, and otherwise in brief."""
        record, waiting = self.classroom.record, self._agendas[lesson]
        asked = set(json.loads(record.noted(f"asked/{lesson}") or "[]"))
        if asked != waiting.questions:
            record.note(f"asked/{lesson}", json.dumps(sorted(waiting.questions)))
        is_full = self.lists_every_question or not waiting.questions <= asked
        return waiting.full if is_full else waiting.brief

    def command(self, *words: str) -> str:
        """A command on this class, as the user would type it."""
        return f"{program()} {command_line(words)} --class {self.folder}"

    def offer_regrade(
        self, heading: str, before: LessonState, after: LessonState, *flags: str
    ) -> None:
        """Shows, at the end, the changes that a regrade would make."""
        if lines := list(change_lines(changes(before, after))):
            command = self.command("regrade", before.lesson, "--as-released", *flags, "--apply")
            self._notices += ["", heading, *lines, _TO_APPLY(command=command)]

    def note_versions(self, state: LessonState) -> None:
        """Says so, at the end, if the files that count were not all graded by one program."""
        counting = (each.counts.result for each in state.grades() if each.counts)
        if len(versions := Counter(each.program for each in counting if not each.problem)) > 1:
            listed = ", ".join(f"{name} ({n})" for name, n in sorted(versions.items()))
            command = self.command("regrade", state.lesson, "--as-released")
            self._notices += ["", _VERSIONS(lesson=state.lesson, versions=listed, command=command)]

    def lesson(self, wanted: str, is_afresh: bool = False) -> Assignment:
        """A graded lesson: the class's edition or, if it has none or `is_afresh`, one of it as it is now."""
        catalog = self.classroom.catalog
        if (lesson := catalog.find(wanted)) not in self.classroom.facts.editions or is_afresh:
            draft = catalog.draft(lesson)
            if draft.is_own and draft != self.classroom.facts.editions.get(lesson):
                require_sound(self.classroom, self.course, draft)
            catalog.propose(draft)
        return catalog.graded(lesson)

    def lesson_to_run(self, wanted: str) -> Assignment:
        """The same, with its checks. Until it is released or handed in, it follows its author's edits."""
        classroom, lesson = self.classroom, self.classroom.catalog.find(wanted)
        is_fixed = lesson in classroom.facts.released or classroom.has_handins(lesson)
        is_afresh = not is_fixed and classroom.catalog.is_in_source(lesson)
        how = RunOptions(progress=progress_bar)
        if not (is_afresh or look_again(classroom, self.course, lesson, how)):
            raise CourseError(not_found(classroom, lesson))
        return self.lesson(lesson, is_afresh)

    def assignments(self, wanted: str | None) -> list[Assignment]:
        """The lesson that is named, or all of the class's. There must be some."""
        chosen = self.classroom.catalog.find(wanted) if wanted else None
        if chosen in self.classroom.lessons():
            return [self.classroom.catalog.graded(chosen)]
        if not chosen and (found := self.classroom.assignments()):
            return found
        if chosen and self.classroom.lessons():
            message = Text(
                "This class has not had {lesson}. Its lessons: {lessons}",
                "이 반에서 다루지 않은 수업입니다: {lesson}. 이 반의 수업: {lessons}",
            )
            raise CourseError(message(lesson=chosen, lessons=", ".join(self.classroom.lessons())))
        message = Text(
            "Nothing is graded yet. Run mytorch-course grade first.",
            "아직 채점한 것이 없습니다. 먼저 mytorch-course grade를 실행하세요.",
        )
        raise CourseError(message())

    def states(self, wanted: str | None) -> Iterator[LessonState]:
        """Grades those `assignments` one at a time, so that a large class is never all in memory."""
        return map(self.grade, self.assignments(wanted))

    def grade_all(self) -> None:
        for each in self.classroom.assignments():
            self.grade(each)

    def show_grades(self, assignment: Assignment, students: Iterable[str]) -> None:
        """Grades a lesson, and prints where some students now stand in it."""
        state = self.grade(assignment)
        for each in map(state.grade_of, students):
            who = f"{each.student} {each.name}".strip()
            question = f". {each.reason()}" if each.reason else ""
            say(f"  {state.lesson}  {who}: {spelt_grade(state, each)}{question}")

    def write_out(self, path: Path, content: bytes) -> None:
        """Writes a file for the user. What was there may hold someone's edits, so it is kept."""
        if path.is_file() and (earlier := path.read_bytes()) != content:
            kept = free_name(self.classroom.root / "replaced" / "exports", path)
            write_whole(kept, earlier)
            say(_KEPT(path=kept))
        write_whole(path, content)

    def closing_lines(self) -> list[str]:
        """Rebuilds what the gradebook has lost, and returns what needs a decision."""
        lessons = lessons_to_rebuild(self.classroom.record)
        if self._is_older_class:
            lessons |= {each.lesson for each in self.classroom.assignments()}
        for lesson in sorted(lessons - self._agendas.keys()):
            self.grade(self.classroom.catalog.assignment(lesson))
        if self._is_older_class:
            self._name_withheld_grades()
        waiting = [line for lesson in sorted(self._agendas) for line in self._agenda_lines(lesson)]
        editions = self.classroom.facts.editions
        for lesson in sorted(self._agendas.keys() & editions.keys()):
            if not editions[lesson].has_checks:
                self._notices += ["", not_found(self.classroom, lesson)]
        return self._notices + (["", *waiting] if waiting else [])


@contextlib.contextmanager
def open_session(
    folder: Path, create: bool = False, own_lessons: Path | None = None, unconfined: bool = False
) -> Iterator[Session]:
    """Opens a class, upgraded if need be, and keeps other commands out of it meanwhile."""
    root, how = folder.resolve(), RunOptions(progress=progress_bar)
    with locked_folder(root, create) as settings:
        if own_lessons:
            settings.use_lessons(own_lessons, root)
        folders = folders_of(root, settings)
        if settings.format == 1:
            from autograder.upgrade import from_format_1

            settings = from_format_1.upgrade(root, settings, folders, how, unconfined)
        with opened(root, settings, folders) as classroom:
            classroom.allows_unconfined = unconfined
            if settings.format < FORMAT_VERSION or not classroom.record.has_table("verdicts"):
                from autograder.upgrade import from_format_2

                from_format_2.upgrade(classroom, folders.course, how)
            elif own_lessons:
                for lesson in classroom.lessons():
                    look_again(classroom, folders.course, lesson, how)
            if settings.own_lessons and not folders.missing:
                settings.use_lessons(folders.course.roots[0], root)  # they may have moved
            classroom.save()
            try:
                with open_gradebook(classroom) as gradebook:
                    yield Session(classroom, folders.course, gradebook, command_line([folder]))
            finally:
                clear_drafts(root, {each.digest for each in classroom.facts.editions.values()})


@contextlib.contextmanager
def working(options: Namespace, create: bool = False) -> Iterator[Session]:
    """A session for a command's options, which ends by saying what needs a decision."""
    own_lessons = getattr(options, "course", None)
    with open_session(options.classroom, create, own_lessons, options.unconfined) as work:
        yield work
        if lines := work.closing_lines():
            (tell if getattr(options, "json", False) else say)("\n".join(lines))
