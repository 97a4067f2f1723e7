"""What a class's nbgrader_config.py does: above all, send autograding through our runner."""

import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, NbGraderException
from nbgrader.exchange import ExchangeReleaseFeedback

from autograder.base.notebooks import CODE_STUB, TEXT_STUB
from autograder.cli.feedback import feedback_is_held
from autograder.cli.session import open_session
from autograder.record.settings import SETTINGS, read_settings

_stock_start, _stock_release_feedback = Autograde.start, ExchangeReleaseFeedback.start


def _start(self: Any) -> None:
    course = self.coursedir
    root, names = Path(course.root), []
    if (root / SETTINGS).exists():
        with open_session(root) as work:
            names = work.classroom.catalog.names()
    if not (lessons := sorted({name for name in names if fnmatch(name, course.assignment_id)})):
        _stock_start(self)  # an assignment of the instructor's own, or another course
        return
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


def _release_feedback(self: Any) -> None:
    """Refuses to deliver the feedback of an exam that is not closed."""
    if ((root := Path(self.coursedir.root)) / SETTINGS).exists():
        with open_session(root) as work:
            room = work.classroom
            meant = (
                each
                for each in room.assignments()
                if fnmatch(each.lesson, self.coursedir.assignment_id)
            )
            held = [each.lesson for each in meant if room.state_of(each).is_feedback_held]
        if held:
            self.fail(feedback_is_held(work, held[0]))
    _stock_release_feedback(self)


def configure(config: Any, file: str) -> None:
    """Set nbgrader up for the class whose nbgrader_config.py is `file`."""
    root = Path(file).resolve().parent
    settings = read_settings(root)
    config.CourseDirectory.root, config.CourseDirectory.course_id = str(root), settings.course_id
    config.ClearSolutions.code_stub, config.ClearSolutions.text_stub = (
        {"python": CODE_STUB},
        TEXT_STUB,
    )
    if settings.exchange:
        config.Exchange.root = settings.exchange
    # A preprocessor would come too late: nbgrader fails on a damaged file as it opens it.
    Autograde.start = _start
    ExchangeReleaseFeedback.start = _release_feedback
