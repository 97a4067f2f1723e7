"""Released modules that now live elsewhere. Their old paths give the same module."""

from __future__ import annotations

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

MOVED = {
    "autograder.assignment": "autograder.lessons.installed",
    "autograder.checks.catalog": "autograder.lessons.installed",
    "autograder.cli.arguments": "autograder.cli",
    "autograder.cli.console": "autograder.base.console",
    "autograder.cli.student": "autograder.student.cli",
    "autograder.cli.teaching": "autograder.cli.setting_up",
    "autograder.cluster": "autograder.classroom.cluster",
    "autograder.collecting": "autograder.classroom.collecting",
    "autograder.demo": "autograder.cli.sample_class",
    "autograder.doctor": "autograder.student.doctor",
    "autograder.errors": "autograder.base.errors",
    "autograder.examiner": "autograder.runner.examiner",
    "autograder.files": "autograder.base.files",
    "autograder.gradebook": "autograder.classroom.gradebook",
    "autograder.grading": "autograder.classroom.grading",
    "autograder.installation": "autograder.base.installation",
    "autograder.intake.lms": "autograder.intake.labels",
    "autograder.notebook_format": "autograder.lessons.notebook_format",
    "autograder.paths": "autograder.lessons.installed",
    "autograder.reports.explanations": "autograder.classroom.explanations",
    "autograder.reports.graded_notebook": "autograder.classroom.graded_notebook",
    "autograder.results": "autograder.classroom.results",
    "autograder.selfcheck": "autograder.student.selfcheck",
    "autograder.standing": "autograder.classroom.standing",
    "autograder.times": "autograder.base.times",
    "autograder.workspace": "autograder.student.workspace",
    "autograder.cli": "autograder.student.cli",  # only in the kit, which has no other commands
}


class _Redirect:
    """Python asks this last, so only for a module that it has not found."""

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MOVED else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = import_module(MOVED[module.__name__])


def keep_importing() -> None:
    sys.meta_path.append(_Redirect())
