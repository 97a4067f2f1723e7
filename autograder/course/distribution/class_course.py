"""The course that a class uses, and the part of it that its students get."""

import re
from pathlib import Path

from autograder.course.catalog import Course
from autograder.grades.facts import ClassFacts
from autograder.record.settings import Settings, lessons_are_gone


def course_of(root: Path, settings: Settings) -> Course:
    """Our lessons with the instructor's own, wherever those and the class now lie."""
    if not settings.own_lessons:
        return Course.from_environment()
    places = [settings.own_lessons_from_here, settings.own_lessons]
    if not settings.own_lessons_from_here:  # format 1 kept one path, so try the usual places too
        name = re.split(r"[\\/]", settings.own_lessons)[-1]
        places += [name, f"../{name}"]
    for place in filter(None, places):
        if Course(((root / place).resolve(),)).names():
            return Course.with_own((root / place).resolve())
    raise lessons_are_gone(root, settings.own_lessons)


def for_students(course: Course, facts: ClassFacts) -> Course:
    """Our lessons, and those of the instructor's own that the class has released."""
    exams = [name for name, release in facts.released.items() if release.exam]
    return course.for_students(facts.released, exams)
