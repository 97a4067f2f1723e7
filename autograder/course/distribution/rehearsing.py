"""Tries an edition out before a class relies on it."""

from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.classroom.folder import Classroom
from autograder.course.catalog import Course
from autograder.course.distribution.editions import (
    build_command,
    unpacked,
    what_is_checked,
    what_it_is_worth,
)
from autograder.record.decisions import Edition
from mytorch.language import Text

_UNGRADABLE = Text(
    "{lesson} could not be graded, since these model answers fail: {names}. Nothing was changed. "
    "This says why: {command}",
    "모범 답안이 검사를 통과하지 못해 채점할 수 없는 수업입니다({lesson}): {names}. 아무것도 바꾸지 않았습니다. "
    "원인을 보려면: {command}",
)
_EDITED = Text(
    "Warning: its notebooks are from an earlier build. To use its present text, run this first: {command}",
    "경고: 노트북이 예전에 빌드한 것입니다. 지금 내용을 쓰려면 먼저 다음을 실행하세요: {command}",
)


def require_sound(
    classroom: Classroom, course: Course, edition: Edition, is_draft: bool = True
) -> None:
    """Refuses an edition whose model answers fail. A draft is of the lesson as it is in `course`."""
    from autograder.course.authoring.build import is_as_built
    from autograder.course.authoring.rehearsal import failing_model_answers
    from autograder.course.authoring.specifications import tried_exercises

    lesson, again = edition.name, build_command(course, edition.name)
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


def grade_alike(classroom: Classroom, one: Edition, other: Edition) -> bool:
    """Whether two editions differ only in what no grade depends on, such as their prose."""

    def graded_by(edition: Edition) -> object:
        files = classroom.catalog.files_of(edition.name, edition.digest)
        return what_is_checked(classroom.root, files, edition.name, classroom.settings.seed)

    if one.digest == other.digest:
        return True
    worth = [what_it_is_worth(classroom.catalog.assignment_of(each)) for each in (one, other)]
    try:
        return worth[0] == worth[1] and graded_by(one) == graded_by(other)
    except Exception:  # whatever broken checks raise
        return False
