"""A class that stays open while other commands work in it. It takes no lock, and notices what they do."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.times import now
from autograder.bridge import tables
from autograder.bridge.pull import TOKEN, show_mark, take_in
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import fingerprint_in
from autograder.classroom.marking import Answer, give_mark
from autograder.classroom.opening import open_classroom
from autograder.classroom.review import Review, review, state_of_lesson
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import Mark, StudentGrade
from autograder.record.settings import SETTINGS, read_settings
from autograder.record.store import RECORD, WHOLE_CLASS
from mytorch.language import Text

_WATCHED = (RECORD, tables.GRADEBOOK, SETTINGS, "results/verdicts.db")


def tidy(root: Path) -> None:
    """What any command does: grade what is waiting, update nbgrader's view, and back the record up."""
    with open_classroom(root) as classroom:
        for assignment in classroom.assignments():
            review(classroom, assignment)


@dataclass
class LiveLesson:
    state: LessonState
    stamp: object
    newest: int
    """The last decision that the standings have heard of."""
    student_grades: dict[str, StudentGrade] = field(default_factory=dict)

    def student_grade(self, student: str) -> StudentGrade:
        known = self.student_grades.get(student)
        if not known or known.status == "not_due":  # that alone changes with the clock
            known = self.student_grades[student] = self.state.student_grade(student)
        return known

    def review(self) -> Review:
        return Review(self.state, list(map(self.student_grade, self.state.students())))

    def answer(self, student: str, file: int, question: str) -> Answer:
        for each in self.state.candidates(student):
            graded = self.state.graded(student, each) if each.file.id == file else None
            if graded and question in graded.result.answers:
                return Answer(student, graded, question)
        message = Text(
            "This answer is no longer that student's. Reload the page.",
            "이제 이 학생의 답안이 아닙니다. 페이지를 새로 고치세요.",
        )
        raise CourseError(message())


class LiveClass:
    def __init__(self, root: Path) -> None:
        self.root, self._files = root, list[object]()
        self._open, self._newest = contextlib.ExitStack(), 0

    def close(self) -> None:
        self._open.close()

    def _identities(self) -> list[object]:
        paths = (self.root / name for name in _WATCHED)
        return [path.exists() and path.stat().st_size > 0 and path.stat().st_ino for path in paths]

    def refresh(self) -> None:
        """Call it before each request."""
        if self._files == self._identities() and not self.room.record.decisions(
            WHOLE_CLASS, self._newest
        ):
            return
        self.close()
        if not all(self._identities()[:3]):
            tidy(self.root)
        self.room: Classroom = Classroom(self.root, read_settings(self.root))
        self._open.callback(self.room.close)
        self._open.callback(self.room.results.db.close)
        attached = tables.attached(self.room.record.db, self.root / tables.GRADEBOOK)
        self._book = self._open.enter_context(attached)
        self._files, self._newest = self._identities(), self.room.facts.newest
        self._lessons: dict[str, LiveLesson] = {}
        self._editions: dict[str, int] = {}
        self._verdicts: dict[str, tuple[object, int]] = {}

    def lessons(self) -> list[LiveLesson]:
        return [self.lesson(each.lesson) for each in self.room.assignments()]

    def _is_gradebook_ours(self) -> bool:
        return bool(self._book.token == self.room.record.noted(TOKEN))

    def _stamp(self, lesson: str, checks: str) -> object:
        """Changes when a file comes in, or gets its verdicts."""
        results, query = self.room.results.db, "select max(id) from deliveries where lesson = ?"
        edition = checks, results.execute("pragma data_version").fetchone()
        if self._verdicts.get(lesson, [None])[0] != edition:
            count = "select count(*) from verdicts where lesson = ? and checks = ?"
            self._verdicts[lesson] = edition, results.execute(count, [lesson, checks]).fetchone()[0]
        delivery = self.room.record.db.execute(query, [lesson]).fetchone()
        return checks, self._verdicts[lesson][1], delivery

    def lesson(self, lesson: str) -> LiveLesson:
        """With every mark so far, Formgrader's too. After a mark, only its students are worked out again."""
        room, assignment = self.room, self.room.course.graded(lesson)
        if self._editions.get(lesson) != self._book.edition:
            with database.transaction(room.record.db):
                self._editions[lesson] = self._book.edition
                if self._is_gradebook_ours():
                    take_in(room.record, self._book, lesson)
        stamp = self._stamp(lesson, fingerprint_in(room, assignment))
        live = self._lessons.get(lesson)
        new = room.record.decisions(lesson, live.newest) if live else []
        if not live or live.stamp != stamp or any(each.kind != "mark" for each in new):
            state = state_of_lesson(room, assignment)
            live = self._lessons[lesson] = LiveLesson(state, stamp, state.facts.newest)
            return live
        live.state.facts.add(new)
        live.state.now, live.newest = now(), live.state.facts.newest
        for student in (s for each in new for s in live.state.owners[each.about["file"]].students):
            live.student_grades.pop(student, None)
        return live

    @contextlib.contextmanager
    def changing(self, lesson: str) -> Iterator[LiveLesson]:
        """Nobody else can write between looking and deciding."""
        try:
            with database.transaction(self.room.record.db):
                yield self.lesson(lesson)
        except BaseException:
            self._lessons.pop(lesson, None)  # it may hold what was rolled back
            self._editions.pop(lesson, None)
            raise

    def mark(self, live: LiveLesson, answers: Sequence[Answer], mark: Mark) -> None:
        """Within `changing`."""
        give_mark(self.room.record, live.state, answers, mark)
        live = self.lesson(live.state.lesson)
        owners = (live.state.owners[each.graded.attempt.file.id].students for each in answers)
        for student in set[str]().union(*owners) if self._is_gradebook_ours() else ():
            if graded := live.student_grade(student).to_mark:
                show_mark(self.room.record, self._book, student, graded, answers[0].question)
