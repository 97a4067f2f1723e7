"""course/ -> solutions/ and assignments/. The same source always gives the same bytes."""

import contextlib
import json
import re
import tempfile
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import nbformat

from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.installation import ROOT
from autograder.checks.exercises import Exercise
from autograder.course import materials
from autograder.course.authoring import lint, notebooks
from autograder.course.authoring.rehearsal import rehearse
from autograder.course.authoring.solutions import shown_beside_the_def
from autograder.course.authoring.source import (
    NO_FILE,
    Block,
    Demo,
    ModelCode,
    cell_error,
    listed_files,
    read_lesson,
)
from autograder.course.authoring.specifications import tried_exercises
from autograder.course.catalog import Course, imported_in
from autograder.course.model_answers import MODELS, code_needed
from mytorch.language import LANGUAGES, Text

_BAD_NAME = Text(
    "{folder}: A lesson's name may not hold {sign}. Rename the folder, as in midterm or 20-images.",
    "{folder}: 수업 이름에 쓸 수 없는 문자입니다: {sign}. 폴더 이름을 midterm이나 20-images처럼 바꾸세요.",
)
_TOO_MUCH = Text(
    "{folder}: Its pictures and data are over {megabytes} MB or {count} files. Make them smaller, or "
    "list fewer.",
    "{folder}: 그림과 데이터가 {megabytes} MB를 넘거나 파일이 {count}개를 넘습니다. 크기를 줄이거나 "
    "학생에게 보낼 파일을 줄이세요.",
)
_ALSO_SHOWN = Text(
    "students get these lines too. To keep any back, put them between `### BEGIN SOLUTION` and `### END SOLUTION`:",
    "아래 줄도 학생에게 보입니다. 숨기려면 `### BEGIN SOLUTION`과 `### END SOLUTION` 사이에 두세요:",
)
_ORPHAN = Text(
    "{path} belongs to no lesson in {sources}; delete it",
    "{sources} 폴더의 어느 수업에도 속하지 않는 파일입니다. 지우세요: {path}",
)


def _check_name(folder: Path) -> None:
    if sign := re.search(r"""[+"\\\[*?{}]""", folder.name):  # nbgrader splits at +, and globs
        raise CourseError(_BAD_NAME(folder=folder, sign=sign[0]))


def _check_size(folder: Path, given: Collection[Path]) -> None:
    if (
        sum(path.stat().st_size for path in given) > materials.MOST_BYTES
        or len(given) > materials.MOST_FILES
    ):
        limits = {"megabytes": materials.MOST_BYTES >> 20, "count": materials.MOST_FILES}
        raise CourseError(_TOO_MUCH(folder=folder, **limits))


def _shown_code(
    assignment: Assignment, exercises: Mapping[str, Exercise], blocks: list[Block]
) -> Iterator[str]:
    """Says what students get of the model answers, where that is more than an author may expect."""
    for block in blocks:
        exercise = exercises.get(block.key)
        is_cut_out = exercise and not (exercise.is_prediction or exercise.starter)
        if is_cut_out and (lines := shown_beside_the_def(assignment[block.key].starter, block.key)):
            yield "\n    ".join([str(cell_error(block, _ALSO_SHOWN)), *lines])


def lesson_files(
    root: Path, lesson: str, accepted: Collection[str] = (), *, rehearsed: bool = True
) -> dict[Path, str]:
    """Every generated file of one lesson, with its text."""
    course, folder = Course.with_own(None if root == ROOT else root), root / "course" / lesson
    _check_name(folder)
    blocks, listed = read_lesson(folder / "lesson.md"), listed_files(folder / "lesson.md")
    at_hand = materials.public_files(folder)
    models = code_needed(
        {each.key: each.code for each in blocks if isinstance(each, (Demo, ModelCode))}
    )
    course = replace(course, models=json.dumps(models))
    exercises = tried_exercises(course, lesson)
    lint.lint(blocks, exercises, is_ours=root == ROOT)
    path = folder / "translation.json"
    recorded = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    stamps = lint.stamp(blocks, recorded, accepted)
    files = {path: json.dumps(stamps, indent=1) + "\n"} if stamps or recorded else {}
    if (used := {name: models[name] for name, each in exercises.items() if each.line}) or (
        folder / MODELS
    ).exists():
        files[folder / MODELS] = json.dumps(used, indent=1) + "\n"
    blank: dict[str, Any] = {}
    for language in LANGUAGES:
        source = notebooks.source_notebook(lesson, blocks, exercises, language, at_hand, listed)
        blank[language] = notebooks.student_notebook(source, exercises)
        for kind, notebook in (("solutions", source), ("assignments", blank[language])):
            files[course.notebook_path(kind, language, lesson)] = nbformat.writes(notebook) + "\n"
    _check_size(folder, materials.materials_in(folder, blank.values()).values())
    if rehearsed:
        assignment = course.assemble(lesson, blank, json.dumps(source).encode())
        for notice in _shown_code(assignment, exercises, blocks) if root != ROOT else ():
            tell(notice)
        for warning in rehearse(course, assignment, blocks):
            tell(Text("Warning: ", "경고: ")() + warning)
    return files


def _require_checks(root: Path) -> None:
    for text in sorted(root.glob("course/*/lesson.md")):
        if not (
            checks := text.with_name("checks.py")
        ).exists() and text.parent.name not in imported_in(root):
            raise CourseError(NO_FILE(path=checks))


def _refuse_orphans(root: Path) -> None:
    for path in (*root.glob("solutions/*/*/*.ipynb"), *root.glob("assignments/*/*/*.ipynb")):
        if not (root / "course" / path.parent.name).is_dir():
            raise CourseError(_ORPHAN(path=path, sources=root / "course"))


def build(
    root: Path,
    lessons: Sequence[str] = (),
    *,
    write: bool = True,
    accepted: Collection[str] = (),
    rehearsed: bool = True,
) -> list[Path]:
    """Bring the generated files up to date, or only look. Returns those that were stale."""
    root = root.resolve()
    course = Course((root,))
    if not lessons:
        _require_checks(root)
    files: dict[Path, str] = {}
    # Checks that find a file only from the folder where they were built could not grade.
    with tempfile.TemporaryDirectory() as elsewhere, contextlib.chdir(elsewhere):
        for lesson in [course.find(name) for name in lessons] or course.names():
            files |= lesson_files(root, lesson, accepted, rehearsed=rehearsed)
    stale = [p for p, text in files.items() if not p.exists() or p.read_text("utf-8") != text]
    if write:
        for path in stale:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(files[path], encoding="utf-8", newline="\n")
    if not lessons:
        _refuse_orphans(root)
    return stale


def is_as_built(root: Path, lesson: str) -> bool:
    try:
        return not build(root, [lesson], write=False, rehearsed=False)
    except CourseError:
        return False
