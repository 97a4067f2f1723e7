"""course/ -> solutions/ and assignments/. The same source always gives the same bytes."""

from __future__ import annotations

import json
from collections.abc import Collection, Sequence
from pathlib import Path

import nbformat

from autograder.authoring import lint, notebooks, solutions
from autograder.authoring.source import Answer, read_lesson
from autograder.base.errors import CourseError
from autograder.lessons.course import Course
from mytorch.language import LANGUAGES


def lesson_files(root: Path, lesson: str, accepted: Collection[str] = ()) -> dict[Path, str]:
    """Every generated file of one lesson, with its text."""
    course, folder = Course((root,)), root / "course" / lesson
    blocks = read_lesson(folder / "lesson.md")
    try:
        exercises = course.exercises(lesson)
    except CourseError:
        raise
    except Exception as error:
        raise CourseError(f"{folder / 'checks.py'}: {type(error).__name__}: {error}") from error
    lint.lint(blocks, exercises)
    stamps = folder / "translation.json"
    recorded = json.loads(stamps.read_text(encoding="utf-8")) if stamps.exists() else {}
    files = {stamps: json.dumps(lint.stamp(blocks, recorded, accepted), indent=1) + "\n"}
    for block in blocks:
        if isinstance(block, Answer):
            solutions.prove(block, exercises[block.key])
    for language in LANGUAGES:
        source = notebooks.source_notebook(lesson, blocks, exercises, language)
        student = notebooks.student_notebook(source, exercises)
        for kind, notebook in (("solutions", source), ("assignments", student)):
            path = course.notebook_path(kind, language, lesson)
            files[path] = nbformat.writes(notebook) + "\n"
    return files


def build(
    root: Path, lessons: Sequence[str] = (), *, write: bool = True, accepted: Collection[str] = ()
) -> list[Path]:
    """Bring the generated files up to date, or only look. Returns those that were stale."""
    course, sources = Course((root,)), root / "course"
    files: dict[Path, str] = {}
    for lesson in [course.find(name) for name in lessons] or course.names():
        files |= lesson_files(root, lesson, accepted)
    stale = [
        path
        for path, text in files.items()
        if not path.exists() or path.read_text(encoding="utf-8") != text
    ]
    if write:
        for path in stale:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files[path], encoding="utf-8", newline="\n")
    if not lessons:
        built = (
            p for kind in ("solutions", "assignments") for p in root.glob(f"{kind}/*/*/*.ipynb")
        )
        for path in built:
            if not (sources / path.parent.name).is_dir():
                raise CourseError(f"{path} belongs to no lesson in {sources}; delete it")
    return stale
