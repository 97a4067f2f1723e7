"""Takes into the record the marks that were made in Formgrader, or through nbgrader's API.

The record knows what it last put into each row. Whatever differs from that is a marker's work.
"""

from __future__ import annotations

import json
import secrets
from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from autograder.base import database
from autograder.base.console import tell
from autograder.base.files import free_name, set_aside
from autograder.base.times import now, spelt
from autograder.bridge import tables
from autograder.bridge.tables import GRADEBOOK, Gradebook, Written
from autograder.classroom.folder import Classroom
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import UNMARKED, ScoredAttempt
from autograder.intake.labels import ReceivedFile
from autograder.record.settings import BACKUPS
from autograder.record.store import Record
from mytorch.language import Text

MARKER = "Formgrader"
TOKEN, LAST_READ = "gradebook", "gradebook read"

_REBUILT = Text(
    "gradebook.db was {condition}, and is rebuilt from the class's record. "
    "Marks made in Formgrader since {time} may be missing.",
    "gradebook.db 파일을 반의 기록에서 다시 만듭니다({condition}). "
    "{time} 이후에 Formgrader에서 매긴 점수는 빠졌을 수 있습니다.",
)
_UNPLACED = Text(
    "{lesson}, {student}: gradebook.db had a mark for {question} that was not taken, "
    "since the record has another, or it is not known to be for this answer: {mark}",
    "{lesson}, {student}: gradebook.db에 있던 {question} 점수를 반영하지 않았습니다. "
    "기록에 다른 점수가 있거나, 지금 답안의 점수인지 알 수 없습니다: {mark}",
)

Fields = dict[str, Any]
_FIELDS = ("points", "extra", "comment")  # of a mark, those that the gradebook has


class Shown(NamedTuple):
    """What the gradebook was last given for one student."""

    counting: str | None
    """The digest of the file that counts, which is what the feedback page is about."""
    file: int | None
    notebook: str | None
    """The id of the student's row. None if the rows there may not be those that we wrote."""
    marks: str
    view: str | None


def spelt_marks(marks: dict[str, Fields]) -> str:
    """Equal marks are equal text."""
    kept = {
        name: {f: fields[f] for f in _FIELDS if fields.get(f) is not None}
        for name, fields in marks.items()
    }
    return json.dumps(
        {name: fields for name, fields in kept.items() if fields}, sort_keys=True, default=repr
    )


def shown_in(record: Record, lesson: str) -> dict[str, Shown]:
    rows = record.db.execute("select * from shown where lesson = ?", [lesson])
    return {student: Shown(*rest) for _, student, *rest in rows}


def note_shown(record: Record, lesson: str, student: str, shown: Shown | None) -> None:
    if shown:
        record.db.execute(
            "insert or replace into shown values (?, ?, ?, ?, ?, ?, ?)", [lesson, student, *shown]
        )
    else:
        record.db.execute("delete from shown where lesson = ? and student = ?", [lesson, student])


def lessons_to_rebuild(record: Record) -> set[str]:
    return {
        lesson
        for (lesson,) in record.db.execute("select distinct lesson from shown where view is null")
    }


def renew_token(record: Record, book: Gradebook) -> None:
    book.token = token = 1 + secrets.randbelow(2**31 - 1)
    record.note(TOKEN, token)


def _unplaced(record: Record, lesson: str, student: str, question: str, fields: Fields) -> None:
    record.decide(lesson, "unplaced", student, MARKER, question=question, set=fields)
    tell(
        _UNPLACED(
            lesson=lesson,
            student=student,
            question=question,
            mark=", ".join(map(str, fields.values())),
        )
    )


def take_in(record: Record, book: Gradebook, lesson: str) -> None:
    """Call it in a transaction."""
    notebooks, written, changed = book.notebooks(lesson), book.written(lesson), False
    for student, shown in shown_in(record, lesson).items():
        if not shown.notebook:
            continue
        if notebooks.get(student) != shown.notebook:  # nbgrader removed it, and maybe made another
            note_shown(record, lesson, student, shown._replace(notebook=None, view=None))
            continue
        found = spelt_marks({name: each.fields for name, each in written[shown.notebook].items()})
        if found == shown.marks:
            continue
        before, after = json.loads(shown.marks), json.loads(found)
        for name in sorted(before.keys() | after.keys()):
            old, new = before.get(name, {}), after.get(name, {})
            changes = {
                field: new.get(field)
                for field in _FIELDS
                if new.get(field) != old.get(field) and book.has_row(shown.notebook, name, field)
            }
            if changes and shown.file:
                record.decide(
                    lesson, "mark", student, MARKER, file=shown.file, question=name, set=changes
                )
            elif changes:
                _unplaced(record, lesson, student, name, changes)
        note_shown(record, lesson, student, shown._replace(marks=found))
        changed = True
    if changed:
        renew_token(record, book)


def show_mark(
    record: Record, book: Gradebook, student: str, graded: ScoredAttempt, question: str
) -> None:
    """Updates one answer's row, if the gradebook shows that attempt. Call `take_in` first."""
    lesson, query = graded.assignment.lesson, "select * from shown where lesson = ? and student = ?"
    row = record.db.execute(query, [lesson, student]).fetchone()
    if row and (shown := Shown(*row[2:])).notebook and shown.file == graded.attempt.file.id:
        mark = graded.marks.get(question, UNMARKED)
        key = tables.answer_row(lesson, student, question, graded.result.answers[question])
        if book.set_mark(key, mark, graded.score(question) is None):
            marks = spelt_marks(json.loads(shown.marks) | {question: mark._asdict()})
            note_shown(record, lesson, student, shown._replace(marks=marks))
            renew_token(record, book)


def _marked_files(
    state: LessonState, student: str, question: str, row: str
) -> Iterator[ReceivedFile]:
    """Our rows name their answer. Those of stock nbgrader are about what lay in submitted/."""
    files = state.files_of(student)
    marks = (mark for file in files for mark in state.facts.marks.get(file.id, ()))
    is_new = all(mark.about["question"] != question for mark in marks)
    for file in reversed(files):
        result = state.result_of(file)
        if result and question in result.answers:
            ours = tables.answer_row(state.lesson, student, question, result.answers[question])
            if row == ours or (is_new and not tables.is_ours(row) and file.filed):
                yield file


def _adopt(
    record: Record, state: LessonState, student: str, question: str, written: Written
) -> None:
    fields = json.loads(spelt_marks({question: written.fields})).get(question, {})
    file = next(_marked_files(state, student, question, written.row), None)
    if file and (result := state.result_of(file)):
        said = [mark.about["set"] for mark in state.marks_on(student, result).get(question, ())]
        if new := {
            name: value for name, value in fields.items() if all(name not in each for each in said)
        }:
            record.decide(
                state.lesson, "mark", student, MARKER, file=file.id, question=question, set=new
            )
        fields = {
            name: value
            for name, value in fields.items()
            if name not in new and all(each.get(name) != value for each in said)
        }
    if fields and (student, {"question": question, "set": fields}) not in state.facts.unplaced:
        _unplaced(record, state.lesson, student, question, fields)


def adopt_strange_rows(record: Record, book: Gradebook, state: LessonState) -> None:
    """Rows that we did not write, or not last. They fill gaps, and undo no mark."""
    lesson, shown = state.lesson, shown_in(record, state.lesson)
    strange = {
        student: notebook
        for student, notebook in book.notebooks(lesson).items()
        if not (student in shown and shown[student].notebook) and not state.is_pending(student)
    }
    written = book.written(lesson) if strange else {}
    for student, notebook in strange.items():
        for question, each in written[notebook].items():
            _adopt(record, state, student, question, each)


def _distrust(record: Record, book: Gradebook, condition: Text) -> None:
    if last_read := record.noted(LAST_READ):
        tell(_REBUILT(condition=condition, time=spelt(datetime.fromisoformat(last_read))))
    with database.transaction(record.db):
        record.db.execute("update shown set notebook = null, view = null")
        renew_token(record, book)


def open_gradebook(classroom: Classroom) -> None:
    """What every command does first: make sure of the gradebook, and take its marks in."""
    record, path, backups = classroom.record, classroom.root / GRADEBOOK, classroom.root / BACKUPS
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
            _distrust(record, book, condition)
        with database.transaction(record.db):
            book.enrol(classroom.facts.roster)
            for lesson in classroom.lessons():
                take_in(record, book, lesson)
            record.note(LAST_READ, now().isoformat())
