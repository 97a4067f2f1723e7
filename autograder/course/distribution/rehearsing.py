"""Tries an edition out before a class relies on it."""

import json
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.notebooks import source_of
from autograder.classroom.folder import Classroom
from autograder.course.catalog import Course
from autograder.course.distribution.editions import (
    build_command,
    imported_source,
    unpacked,
    what_is_asked,
    what_is_checked,
    what_it_is_worth,
)
from autograder.course.materials import names_in_code
from autograder.imported.source import Source
from autograder.record.decisions import Edition, ReleasedText
from mytorch.language import Text

_TO_LOOK_AT = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf")
_UNGRADABLE = Text(
    "{lesson} could not be graded, since these model answers fail: {names}. Nothing was changed. "
    "This says why: {command}",
    "{lesson} 수업은 다음 모범 답안이 검사를 통과하지 못해 채점할 수 없습니다: {names}. 아무것도 바꾸지 않았습니다. "
    "원인을 보려면: {command}",
)
_EDITED = Text(
    "Warning: its notebooks are from an earlier build. To use its present text, run this first: {command}",
    "경고: 예전에 빌드한 노트북입니다. 현재 내용을 반영하려면 먼저 다음을 실행하세요: {command}",
)


def _require_imported_sound(source: Source, folder: Path | None, again: str) -> None:
    from autograder.course.authoring.imported_trial import failing_in, some_of, trials
    from autograder.course.authoring.importing import change_in_the_original

    if failing := failing_in(source, *trials(source)):
        raise CourseError(_UNGRADABLE(lesson=source.lesson, names=some_of(failing), command=again))
    if folder and (warning := change_in_the_original(folder)):
        tell(warning)


def require_sound(
    classroom: Classroom, course: Course, edition: Edition, is_draft: bool = True
) -> None:
    """Refuses an edition whose model answers fail. A draft is of the lesson as it is in `course`."""
    from autograder.course.authoring.build import is_as_built
    from autograder.course.authoring.rehearsal import failing_model_answers
    from autograder.course.authoring.specifications import tried_exercises

    lesson, again = edition.name, build_command(course, edition.name)
    if source := imported_source(classroom.catalog.files_of(lesson, edition.digest), lesson):
        _require_imported_sound(source, course.imported().get(lesson) if is_draft else None, again)
        return
    if is_draft:
        tried_exercises(course, lesson)  # there, so that an error names the author's own file
    packed = unpacked(classroom.root, classroom.catalog.files_of(lesson, edition.digest))
    assignment = classroom.catalog.assignment_of(edition)
    if failing := failing_model_answers(
        packed, assignment, classroom.settings.seed, edition.library
    ):
        raise CourseError(_UNGRADABLE(lesson=lesson, names=", ".join(failing), command=again))
    if is_draft and edition.is_own and not is_as_built(course.root_of(lesson), lesson):
        tell(_EDITED(command=again))


def _data_of(assignment: Assignment) -> dict[str, bytes]:
    """The files that an answer may read: all but the pictures and documents that no code names."""
    cells = json.loads(assignment.solved)["cells"]
    named = {
        n for cell in cells if cell["cell_type"] == "code" for n in names_in_code(source_of(cell))
    }
    return {
        n: c
        for n, c in assignment.materials.items()
        if n in named or not n.lower().endswith(_TO_LOOK_AT)
    }


def grade_alike(classroom: Classroom, one: Edition, other: Edition) -> bool:
    """Whether an edition differs from the one before it only in what no grade depends on, such as their prose."""

    def graded_by(edition: Edition) -> object:
        files = classroom.catalog.files_of(edition.name, edition.digest)
        return what_is_checked(classroom.root, files, edition.name, classroom.settings.seed)

    if one.digest == other.digest:
        return True
    then, now = (classroom.catalog.assignment_of(each) for each in (one, other))
    if what_it_is_worth(then) != what_it_is_worth(now):
        return False
    if any(now.materials.get(name) != content for name, content in _data_of(then).items()):
        return False
    try:
        return graded_by(one) == graded_by(other)
    except Exception:  # whatever broken checks raise
        return False


def note_texts(classroom: Classroom, old: Edition, new: Edition, is_regrade: bool = False) -> None:
    """Keeps what a released lesson asked for as one edition replaces another, for notebooks yet to come."""
    lesson, catalog = new.name, classroom.catalog
    if lesson not in classroom.facts.released or old.digest == new.digest:
        return
    shown = (
        max((file.id for file in classroom.record.files(lesson)), default=0) if is_regrade else 0
    )
    for edition in (each for each in (old, new) if each.has_checks):
        files = catalog.files_of(lesson, edition.digest)
        if catalog.assignment_of(
            edition
        ).hand_in:  # its notebooks do not say which release they are
            continue
        try:
            asks = what_is_asked(classroom.root, files, lesson, None)
        except Exception:  # old checks may no longer load, which is what a regrade mends
            continue
        texts = catalog.assignment_of(edition).texts
        classroom.record.add(lesson, [ReleasedText(text, asks, shown) for text in texts])
