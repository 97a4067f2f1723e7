"""Takes into the record the marks that were made in Formgrader, or through nbgrader's API."""

import json

from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.bridge import tables
from autograder.bridge.shown import (
    FIELDS,
    extension_in_view,
    note_shown,
    renew_token,
    shown_in,
    spelt_marks,
)
from autograder.bridge.tables import MarkedRow, Tables
from autograder.grades.facts import LessonFacts
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.record.decisions import Extension, Marking, UnplacedMark
from autograder.record.results import FileResult
from autograder.record.store import Record
from mytorch.language import Text

MARKER = "Formgrader"
_UNPLACED = Text(
    "{lesson}, {student}: gradebook.db had a mark for {question} that was not taken, "
    "since the record has another, or it is not known to be for this answer: {mark}",
    "{lesson}, {student}: gradebook.db에 있던 {question} 점수를 반영하지 않았습니다. "
    "기록에 다른 점수가 있거나, 지금 답안의 점수인지 알 수 없습니다: {mark}",
)


def _set_aside(record: Record, lesson: str, mark: UnplacedMark) -> None:
    record.add(lesson, [mark])
    values = ", ".join(map(str, mark.fields.values()))
    tell(_UNPLACED(lesson=lesson, student=mark.student, question=mark.question, mark=values))


def take_in_marks(record: Record, book: Tables, assignment: Assignment) -> None:
    """Records each change to the rows that we wrote. Call it in a transaction."""
    lesson, questions = assignment.lesson, assignment.exercises | assignment.written
    notebooks, marked, changed = book.notebooks(lesson), book.marks(assignment), False
    for student, shown in shown_in(record, lesson).items():
        if not shown.notebook:
            continue
        if notebooks.get(student) != shown.notebook:  # nbgrader removed it, and maybe made another
            note_shown(record, lesson, student, shown._replace(notebook=None, view=None))
            continue
        found = spelt_marks({name: each.fields for name, each in marked[shown.notebook].items()})
        if found == shown.marks:
            continue
        before, after = json.loads(shown.marks), json.loads(found)
        for name in sorted((before.keys() | after.keys()) & questions.keys()):
            old, new = before.get(name, {}), after.get(name, {})
            changes = {
                field: new.get(field)
                for field in FIELDS
                if new.get(field) != old.get(field)
                and book.has_row(shown.notebook, questions[name], field)
            }
            if changes and shown.file:
                record.add(
                    lesson, [Marking(shown.file, name, changes, student=student, who=MARKER)]
                )
            elif changes:
                _set_aside(record, lesson, UnplacedMark(name, changes, student=student, who=MARKER))
        note_shown(record, lesson, student, shown._replace(marks=found))
        changed = True
    if changed:
        renew_token(record, book)


def take_in_extensions(record: Record, book: Tables, lesson: str) -> None:
    """Records each extension that was given or changed through nbgrader. Call it in a transaction."""
    extensions = book.extensions(lesson)
    for student, shown in shown_in(record, lesson).items() if extensions else ():
        view, extension = shown.view or "", extensions.get(student)
        if (
            extension
            and " extended by " in view
            and not view.endswith(extension_in_view(extension))
        ):
            facts = LessonFacts(record.decisions(lesson))
            if facts.due and (due := facts.due + extension) != facts.extensions.get(student):
                record.add(lesson, [Extension(due, student=student, who=MARKER)])
            note_shown(record, lesson, student, shown._replace(view=None))


def _marked_file(
    state: LessonState, student: str, question: str, row: str
) -> tuple[ReceivedFile, FileResult] | None:
    """The file that a row is about. Ours name their answer; nbgrader's mean what lay in submitted/."""
    is_first_mark = all(mark.question != question for mark in state.marks_of(student))
    for file in reversed(state.files_of(student)):
        result = state.result_of(file)
        if result and question in result.answers:
            ours = tables.answer_row(state.lesson, student, question, result.answers[question])
            if row == ours or (is_first_mark and not tables.is_ours(row) and file.filed):
                return file, result
    return None


def _adopt(record: Record, state: LessonState, student: str, question: str, row: MarkedRow) -> None:
    """Takes those of a row's fields that no mark has set, and sets aside those that differ."""
    fields = json.loads(spelt_marks({question: row.fields})).get(question, {})
    if found := _marked_file(state, student, question, row.row):
        file, result = found
        said = [mark.fields for mark in state.marks_on(student, result).get(question, ())]
        if new := {name: v for name, v in fields.items() if all(name not in each for each in said)}:
            record.add(state.lesson, [Marking(file.id, question, new, student=student, who=MARKER)])
        for name, value in list(fields.items()):
            if name in new or any(each.get(name) == value for each in said):
                del fields[name]
    rest = UnplacedMark(question, fields, student=student, who=MARKER)
    if fields and rest not in state.facts.decisions:
        _set_aside(record, state.lesson, rest)


def adopt_strange_rows(record: Record, book: Tables, state: LessonState) -> None:
    """Takes in the rows that we did not write, or not last. They fill gaps, and undo no mark."""
    shown = shown_in(record, state.lesson)
    strange = {
        student: notebook
        for student, notebook in book.notebooks(state.lesson).items()
        if not (student in shown and shown[student].notebook) and not state.is_pending(student)
    }
    marked = book.marks(state.assignment) if strange else {}
    for student, notebook in strange.items():
        for question, row in marked[notebook].items():
            _adopt(record, state, student, question, row)
