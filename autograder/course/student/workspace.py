"""A student's own copies of the lessons, with a folder for each language."""

import json
from collections.abc import Mapping
from pathlib import Path

from autograder.base.console import system_language
from autograder.base.files import digest, keep_written, set_aside, write_whole
from autograder.base.installation import ROOT
from autograder.course.catalog import IS_KIT, KEPT, Course
from autograder.course.public_notebook import public_notebook
from autograder.course.student.lesson_folder import EARLIER, LessonFolder
from mytorch.language import LANGUAGES, get_language

USUAL_FOLDER = Path("my-lessons")
INDEX = "index.ipynb"
SHEET = "view-or-copy.ipynb"
_LAST_OPENED = ".language"
_GIVEN = ".materials.json"


def lesson_folder(root: Path, course: Course, lesson: str) -> LessonFolder:
    assignment = course.assignment(lesson)
    blanks = {language: public_notebook(each) for language, each in assignment.blank.items()}
    return LessonFolder(root, assignment.lesson, blanks)


def folders_in(root: Path) -> list[Path]:
    return [root / language for language in LANGUAGES]


def language_for(root: Path) -> str:
    """The language last typed in, or else last opened."""
    if not root.is_dir():
        return system_language()
    course = Course.from_environment()
    found = (lesson_folder(root, course, name).work().last_typed for name in course.names())
    if typed := [each for each in found if each and each.language in LANGUAGES]:
        return max(typed, key=lambda each: each.at).language
    opened = [each.name for each in folders_in(root) if (each / _LAST_OPENED).exists()]
    present = opened or [each.name for each in folders_in(root) if (each / INDEX).exists()]
    return present[0] if len(present) == 1 else system_language()


def current(folder: LessonFolder, language: str | None = None) -> Path:
    """The notebook that a student means by a lesson, with all their work merged into it."""
    if folder.work().versions and (typed := folder.merge().last_typed):
        language = language or typed.language
    return folder.path(language if language in LANGUAGES else get_language())


def note_opened(root: Path, language: str) -> None:
    for folder in folders_in(root):
        (folder / _LAST_OPENED).unlink(missing_ok=True)
    write_whole(root / language / _LAST_OPENED, b"")


def update_lessons(root: Path, course: Course) -> None:
    """Copies in what is missing, and brings each lesson's work and its present text into both languages."""
    for lesson in course.names():
        lesson_folder(root, course, lesson).merge()
        for folder in folders_in(root):
            _update_materials(folder / lesson, course.assignment(lesson).materials)


def _update_materials(folder: Path, materials: Mapping[str, bytes]) -> None:
    """Copies in a lesson's data. A student's edit stays until ours changes, and is then set aside."""
    try:
        given = dict(json.loads((folder / _GIVEN).read_bytes()))
    except (OSError, ValueError):
        given = {}
    for name, content in materials.items():
        path, new = folder / name, digest(content)
        if path.exists() and given.get(name) == new:
            continue
        if path.exists() and digest(path.read_bytes()) not in (new, given.get(name)):
            set_aside(path, folder / EARLIER)
        keep_written(path, content)
        given[name] = new
    if given:
        keep_written(folder / _GIVEN, json.dumps(given).encode())


def keep_lessons(root: Path) -> None:
    """Copies the kit's lessons into a student's folder, so that a kit without one takes nothing away."""
    for lesson in Course().names() if IS_KIT else ():
        tops = (ROOT / "course" / lesson, *ROOT.glob(f"assignments/*/{lesson}"))
        files = (path for top in tops for path in top.rglob("*") if path.is_file())
        # A lesson is there once its checks.py is, so that goes last.
        for path in sorted(files, key=lambda path: path.name == "checks.py"):
            if path.suffix != ".pyc":
                keep_written(root / KEPT / path.relative_to(ROOT), path.read_bytes())
