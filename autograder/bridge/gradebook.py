"""nbgrader's gradebook as a view of the record, and a source of marks: `pull` and `push`."""

import contextlib
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base import database
from autograder.base.console import tell
from autograder.base.files import free_name, set_aside, write_whole
from autograder.base.times import now, spelt
from autograder.bridge import tables
from autograder.bridge.pull import adopt_strange_rows, take_in_extensions, take_in_marks
from autograder.bridge.push import LessonView, write_marks
from autograder.bridge.shown import TOKEN, renew_token
from autograder.bridge.tables import GRADEBOOK, Tables
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.record.settings import BACKUPS
from mytorch.language import Text

_BATCH = 100  # a marker's save waits for one batch at most
_LAST_READ = "gradebook read"
_NBGRADER_CONFIG = """\
c = get_config()

# Among other things, this sends Formgrader's autograde button through the confined runner.
try:
    from autograder.formgrader import configure
except ImportError:  # nbgrader would go on, and run hand-ins unconfined
    raise SystemExit("This class needs the nbgrader that is installed with mytorch-course.")
configure(c, __file__)
"""
_IMPORT = b"from autograder.formgrader import configure"
_REBUILT = Text(
    "gradebook.db was {condition}, and is rebuilt from the class's record. "
    "Marks made in Formgrader since {time} may be missing.",
    "gradebook.db 파일을 반의 기록에서 다시 만듭니다({condition}). "
    "{time} 이후에 Formgrader에서 매긴 점수는 빠졌을 수 있습니다.",
)


class Gradebook:
    def __init__(self, classroom: Classroom, book: Tables) -> None:
        self._room, self._record, self._book = classroom, classroom.record, book
        self._pulled: dict[str, int] = {}  # by lesson, the edition of the file that was last read

    def _is_ours(self) -> bool:
        """Whether the file is the copy that the record was last used with."""
        return bool(self._book.token == self._record.noted(TOKEN))

    def pull(self, assignment: Assignment, graded: LessonState | None = None) -> None:
        """Takes markers' changes into the record.

        Rows that we did not write can be placed only by their answers, so only with `graded`.
        """
        if not graded and self._pulled.get(assignment.lesson) == self._book.edition:
            return
        is_final = not self._record.db.in_transaction  # a caller's may yet be rolled back
        with database.transaction(self._record.db):
            edition = self._book.edition
            if self._is_ours():
                take_in_marks(self._record, self._book, assignment)
                take_in_extensions(self._record, self._book, assignment.lesson)
                if graded:
                    adopt_strange_rows(self._record, self._book, graded)
        if is_final:
            self._pulled[assignment.lesson] = edition

    def push(
        self, state: LessonState, force: bool = False, marks_of: Iterable[str] | None = None
    ) -> None:
        """Makes nbgrader show a lesson, just after a `pull`.

        With `marks_of`, it writes only those students' marks, which needs no lock on the folder.
        """
        record, book, lesson = self._record, self._book, state.lesson
        if not self._is_ours():
            return
        if marks_of is not None:
            for student in marks_of:
                if scored := state.grade_of(student).to_mark:
                    write_marks(record, book, student, scored)
            renew_token(record, book)
            return
        source = state.assignment.solved
        self._room.store(self._room.root / "source" / lesson / f"{lesson}.ipynb", source)
        view = LessonView(self._room, book, state)
        stale, edition = view.stale_students(force), self._pulled.get(lesson)
        for start in range(0, len(stale) or 1, _BATCH):
            with database.transaction(record.db):
                if edition != book.edition:  # a marker has saved meanwhile
                    self.pull(state.assignment, state)
                    state, edition = self._room.caught_up(state), book.edition
                    view = LessonView(self._room, book, state)
                if start == 0:
                    book.register(lesson, json.loads(source), state.facts.due)
                for student in (batch := stale[start : start + _BATCH]):
                    view.write_rows(student)
                if batch:
                    renew_token(record, book)
            for student in batch:
                view.write_files(student)

    def enrol(self) -> None:
        with database.transaction(self._record.db):
            self._book.enrol(self._room.facts.roster)


@contextlib.contextmanager
def gradebook_as_it_is(classroom: Classroom) -> Iterator[Gradebook]:
    with tables.attached(classroom.record.db, classroom.root / GRADEBOOK) as book:
        yield Gradebook(classroom, book)


def _keep_configured(path: Path) -> None:
    """Writes our lines into nbgrader's settings, and keeps the instructor's own."""
    present, ours = path.read_bytes() if path.exists() else b"", _NBGRADER_CONFIG.encode()
    if b"    " + _IMPORT in present:
        return
    if present.startswith(_IMPORT):  # as format 2 wrote it, with no care for a failed import
        write_whole(
            path, ours[ours.index(b"try:") : ours.index(b"configure(c")] + present[len(_IMPORT) :]
        )
    else:
        write_whole(path, present + b"\n\n" + ours if present else ours)


@contextlib.contextmanager
def open_gradebook(classroom: Classroom) -> Iterator[Gradebook]:
    """Opens the gradebook of a locked class, and pulls it. A lost or older one is to be rebuilt."""
    record, path, backups = classroom.record, classroom.root / GRADEBOOK, classroom.root / BACKUPS
    _keep_configured(classroom.root / "nbgrader_config.py")
    condition = None
    if not database.is_whole(path, "grade"):
        condition = Text("missing", "없어짐")
        if path.exists():
            condition = Text("damaged", "손상됨")
            set_aside(path, backups)
        tables.create(path)
    with tables.attached(record.db, path) as book:
        if not condition and book.token != record.noted(TOKEN):
            condition = Text("another copy than the one last used", "마지막으로 쓴 파일이 아님")
            database.copy(path, free_name(backups, path))
        if condition:
            if last_read := record.noted(_LAST_READ):
                tell(_REBUILT(condition=condition, time=spelt(datetime.fromisoformat(last_read))))
            with database.transaction(record.db):
                record.db.execute("update shown set notebook = null, view = null")
                renew_token(record, book)
        (gradebook := Gradebook(classroom, book)).enrol()
        for assignment in classroom.assignments():
            gradebook.pull(assignment)
        record.note(_LAST_READ, now().isoformat())
        yield gradebook
