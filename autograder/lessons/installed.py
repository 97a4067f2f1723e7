"""Shorthands for scripts, on the course that this process's environment names.

Whatever serves a class takes that class's own `Course` instead.
"""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from autograder.lessons.assignment import (
    Assignment as Assignment,
    WrittenQuestion as WrittenQuestion,
    source_of as source_of,
)
from autograder.lessons.course import (
    OWN_LESSONS as OWN_LESSONS,
    ROOT as ROOT,
    Course,
    load_module as load_module,
)

if TYPE_CHECKING:
    from autograder.checks.exercises import Exercise

COURSE = ROOT / "course"


def _course(only: Path | None = None) -> Course:
    return Course((only.parent,)) if only else Course.from_environment()


def roots() -> list[Path]:
    return list(_course().roots)


def root_of(lesson: str) -> Path:
    return _course().root_of(lesson)


def lesson_names(course: Path | None = None) -> list[str]:
    return _course(course).names()


def find_lesson(wanted: str, course: Path | None = None) -> str:
    return _course(course).find(wanted)


def checks_path(lesson: str) -> Path:
    return _course().checks_path(lesson)


def notebook_path(kind: str, language: str, lesson: str, root: Path | None = None) -> Path:
    return _course(root and root / "course").notebook_path(kind, language, lesson)


def exercises_of(lesson: str, course: Path | None = None) -> dict[str, Exercise]:
    return _course(course).exercises(lesson)


def load_assignment(wanted: str) -> Assignment:
    return _course().assignment(wanted)


def load_graded(wanted: str) -> Assignment:
    return _course().graded(wanted)
