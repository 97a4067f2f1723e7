"""Finds and loads a lesson's checks."""

from __future__ import annotations

import importlib.util
from functools import cache
from pathlib import Path
from types import ModuleType

from autograder import paths
from autograder.checks.exercises import Checks, Exercise
from autograder.errors import CourseError


def load_module(path: Path) -> ModuleType:
    """Lesson folders are named like 06-indexing, which no import statement can spell."""
    spec = importlib.util.spec_from_file_location(f"course.{path.parent.name}.{path.stem}", path)
    if spec is None or spec.loader is None or not path.is_file():
        raise CourseError(f"{path} is missing")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def exercises_of(lesson: str, course: Path | None = None) -> dict[str, Exercise]:
    lesson = paths.find_lesson(lesson, course)
    path = course / lesson / "checks.py" if course else paths.checks_path(lesson)
    checks = getattr(load_module(path), "checks", None)
    if not isinstance(checks, Checks):
        raise CourseError(f"{path} must define checks = Checks()")
    return checks.exercises
