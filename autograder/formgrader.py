"""Sends nbgrader's autograding through our runner. A class's nbgrader_config.py calls this."""

from __future__ import annotations

import subprocess
import sys
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from nbgrader.converters import Autograde, NbGraderException

from autograder import paths
from autograder.classroom import SETTINGS

_stock_start = Autograde.start


def _start(self: Any) -> None:
    course = self.coursedir
    lessons = [name for name in paths.lesson_names() if fnmatch(name, course.assignment_id)]
    if not lessons or not (Path(course.root) / SETTINGS).exists():
        _stock_start(self)  # an assignment of the instructor's own, or another course
        return
    for lesson in lessons:
        command = [sys.executable, "-m", "autograder", "grade", lesson, "--class", course.root]
        command += [f"--student={course.student_id}"] * (course.student_id != "*") + [
            "--force"
        ] * self.force
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
        self.log.info("%s", done.stdout + done.stderr)
        if done.returncode:
            raise NbGraderException(done.stderr)


def use_our_runner() -> None:
    """A preprocessor would come too late: nbgrader fails on a damaged file as it opens it."""
    Autograde.start = _start
