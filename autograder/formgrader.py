"""What a class's nbgrader_config.py does: above all, send autograding through our runner."""

import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, GenerateAssignment, GenerateFeedback, NbGraderException
from nbgrader.exchange import ExchangeReleaseFeedback

from autograder.base.errors import CourseError
from autograder.base.notebooks import CODE_STUB, TEXT_STUB
from autograder.cli.feedback import feedback_is_held
from autograder.cli.session import open_session
from autograder.record.settings import SETTINGS, read_settings
from autograder.record.store import RECORD
from mytorch.language import Text

_NOT_A_LESSON = Text(
    "{name} is not a lesson of this class. nbgrader would run its hand-ins unconfined, with the class's grades "
    "in reach, so it was not run. Make it a lesson with mytorch-course import.",
    "이 반의 수업이 아닙니다: {name}. nbgrader로 격리 없이 실행하면 제출물이 반의 성적에 접근할 수 있으므로 "
    "실행하지 않았습니다. mytorch-course import로 가져온 뒤 채점하세요.",
)
_IMPORTED = Text(
    "This lesson is imported. Hand it out with: {command}",
    "가져온 과제입니다. 배포하려면: {command}",
)
_stock_start, _stock_generate_feedback = Autograde.start, GenerateFeedback.start
_stock_release_feedback, _stock_generate_assignment = (
    ExchangeReleaseFeedback.start,
    GenerateAssignment.start,
)


def _is_a_class(root: Path) -> bool:
    return any((root / name).exists() for name in (SETTINGS, RECORD))


def _start(self: Any) -> None:
    """Grades through our runner in a class folder, or refuses: nbgrader itself confines nothing."""
    course = self.coursedir
    if not _is_a_class(root := Path(course.root)):
        _stock_start(self)
        return
    try:
        with open_session(root) as work:
            names = work.classroom.catalog.names()
    except CourseError as error:
        raise NbGraderException(str(error)) from None
    if not (lessons := [name for name in names if fnmatch(name, course.assignment_id)]):
        self.log.error(refusal := _NOT_A_LESSON(name=course.assignment_id))
        raise NbGraderException(refusal)
    for lesson in lessons:
        command = [sys.executable, "-m", "autograder", "grade", lesson, "--class", course.root]
        if course.student_id != "*":
            command.append(f"--student={course.student_id}")
        if self.force:
            command.append("--force")
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        self.log.info("%s", done.stdout + done.stderr)
        if done.returncode:
            raise NbGraderException(done.stderr)


def _held_feedback(course: Any) -> str | None:
    """Why nbgrader must not touch this feedback, if it is that of an exam which is not closed."""
    if not _is_a_class(root := Path(course.root)):
        return None
    with open_session(root) as work:
        room = work.classroom
        meant = (each for each in room.assignments() if fnmatch(each.lesson, course.assignment_id))
        held = (each.lesson for each in meant if room.state_of(each).is_feedback_held)
        return next((feedback_is_held(work, lesson) for lesson in held), None)


def _generate_feedback(self: Any) -> None:
    if refusal := _held_feedback(self.coursedir):
        self.log.error(refusal)
        raise NbGraderException(refusal)
    _stock_generate_feedback(self)


def _release_feedback(self: Any) -> None:
    if refusal := _held_feedback(self.coursedir):
        self.fail(refusal)
    _stock_release_feedback(self)


def _generate_assignment(self: Any) -> None:
    """Refuses an imported lesson, of which source/ has only the list of its questions."""
    if _is_a_class(root := Path(self.coursedir.root)):
        with open_session(root) as work:
            for each in work.classroom.assignments():
                if each.hand_in and fnmatch(each.lesson, self.coursedir.assignment_id):
                    self.log.error(
                        refusal := _IMPORTED(command=work.command("release", each.lesson))
                    )
                    raise NbGraderException(refusal)
    _stock_generate_assignment(self)


def configure(config: Any, file: str) -> None:
    """Set nbgrader up for the class whose nbgrader_config.py is `file`."""
    # These come first, since nbgrader goes on after an error in its settings. A preprocessor would come
    # too late: nbgrader fails on a damaged file as it opens it.
    Autograde.start, GenerateAssignment.start = _start, _generate_assignment
    GenerateFeedback.start, ExchangeReleaseFeedback.start = _generate_feedback, _release_feedback
    root = Path(file).resolve().parent
    settings = read_settings(root)
    config.CourseDirectory.root, config.CourseDirectory.course_id = str(root), settings.course_id
    config.ClearSolutions.code_stub, config.ClearSolutions.text_stub = (
        {"python": CODE_STUB},
        TEXT_STUB,
    )
    if settings.exchange:
        config.Exchange.root = settings.exchange
