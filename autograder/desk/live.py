"""A class that stays open while other commands work in it. It takes no lock, and notices what they do."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from autograder.assignment import Assignment
from autograder.base import database
from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.classroom.marking import Answer, give_mark
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import Mark
from autograder.record.explanations import EXPLANATIONS
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text


class Gradebook(Protocol):
    """Another place in which marks are shown and made."""

    def pull(self, assignment: Assignment) -> None: ...

    def push(self, state: LessonState, *, marks_of: Iterable[str]) -> None: ...


class Host(NamedTuple):
    """What the desk needs from the command that starts it."""

    root: Path
    open: Callable[[], contextlib.AbstractContextManager[tuple[Classroom, Gradebook]]]
    """Opens the class as it is, with no lock."""
    tidy: Callable[[], None]
    """Does what any command does: grades what is waiting, and backs the record up."""
    needs: Sequence[str]
    """The files that `open` needs, which `tidy` restores."""


def answer_in(state: LessonState, student: str, file: int, question: str) -> Answer:
    """The answer that a page means, if it is still that student's."""
    for each in state.candidates(student):
        scored = state.scored(student, each) if each.file.id == file else None
        if scored and question in scored.result.answers:
            return Answer(student, scored, question)
    message = Text(
        "This answer is no longer that student's. Reload the page.",
        "이제 이 학생의 답안이 아닙니다. 페이지를 새로 고치세요.",
    )
    raise CourseError(message())


class LiveClass:
    def __init__(self, host: Host) -> None:
        self.host, self._files = host, list[object]()
        self._open, self._newest = contextlib.ExitStack(), 0
        self.tabs: dict[str, tuple[float, str]] = {}
        """For each tab that is marking: when it last spoke, and the answer that it is on."""

    def close(self) -> None:
        self._open.close()

    def _identities(self) -> list[object]:
        """A value for each watched file, which changes if it is replaced, and is false if it is gone."""
        paths = (self.host.root / name for name in (*self.host.needs, EXPLANATIONS))
        return [path.exists() and path.stat().st_size > 0 and path.stat().st_ino for path in paths]

    def refresh(self) -> None:
        """Opens the class again if a file or a fact of the whole class has changed."""
        is_open = self._files == self._identities()
        if is_open and not self.room.record.decisions(WHOLE_CLASS, self._newest):
            return
        self.close()
        self._files = []
        if not all(self._identities()):
            self.host.tidy()
        room, self._gradebook = self._open.enter_context(self.host.open())
        self.room: Classroom = room
        self._files, self._newest = self._identities(), room.facts.newest
        self._lessons: dict[str, tuple[object, LessonState]] = {}

    def forget(self) -> None:
        """Has the next request read everything again, as it must after a rollback."""
        self._files = []

    def lessons(self) -> list[LessonState]:
        return [self.lesson(each.lesson) for each in self.room.assignments()]

    def lesson(self, lesson: str) -> LessonState:
        """A lesson's state, with every mark so far, the gradebook's too."""
        room, assignment = self.room, self.room.catalog.graded(lesson)
        self._gradebook.pull(assignment)
        stamp = room.verdicts.newest(), room.record.last_delivery(lesson)
        known, state = self._lessons.get(lesson, (None, None))
        state = room.caught_up(state) if state and known == stamp else room.state_of(assignment)
        self._lessons[lesson] = stamp, state
        return state

    @contextlib.contextmanager
    def changing(self, lesson: str) -> Iterator[LessonState]:
        """Gives a lesson's state, and lets nobody else write between looking at it and deciding."""
        try:
            with database.transaction(self.room.record.db):
                yield self.lesson(lesson)
        except BaseException:
            self._lessons.pop(lesson, None)  # it may hold what was rolled back
            raise

    def mark(self, state: LessonState, answers: Sequence[Answer], mark: Mark) -> LessonState:
        """Marks answers, within `changing`, and returns the new state."""
        give_mark(self.room.record, state, answers, mark)
        return self.show_marks(state.lesson, {each.student for each in answers})

    def show_marks(self, lesson: str, students: Iterable[str]) -> LessonState:
        """Puts the marks of some students, and of those who share their files, into the gradebook."""
        state = self.lesson(lesson)
        owners = (state.owners[file.id].students for s in students for file in state.files_of(s))
        self._gradebook.push(state, marks_of=set[str]().union(*owners))
        return state
