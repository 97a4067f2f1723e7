"""A student's own copies of the lessons, with a folder for each language. Nothing here overwrites their work."""

from __future__ import annotations

import json
import os
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.base.console import system_language
from autograder.base.files import digest, keep_written, set_aside, write_whole
from autograder.base.notebooks import METADATA_KEY
from autograder.course.catalog import Course
from autograder.course.student.carrying import (
    Notebook,
    about,
    carried_over,
    has_answers,
    is_untouched,
    load,
)
from mytorch.language import LANGUAGES, get_language

USUAL_FOLDER = Path("my-lessons")
INDEX = "index.ipynb"
SHEET = "view-or-copy.ipynb"
EARLIER = "earlier"
_LAST_OPENED = ".language"
_GIVEN = ".materials.json"


class Work(NamedTuple):
    path: Path
    notebook: Notebook

    @property
    def language(self) -> str:
        return self.path.parents[1].name


def notebook_of(folder: Path, lesson: str) -> Path:
    return folder / lesson / f"{lesson}.ipynb"


def as_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode("utf-8", "replace")


def last_worked(folders: list[Path], assignment: Assignment) -> Work | None:
    """Of the lesson's notebooks with answers of their own, the one that was saved last."""
    paths = (path for each in folders for path in (each / assignment.lesson).glob("*.ipynb"))
    for path in sorted(paths, key=lambda path: -path.stat().st_mtime_ns):
        notebook = load(path)
        if (
            notebook
            and not is_untouched(notebook)
            and has_answers(notebook, assignment.blank["en"])
        ):
            return Work(path, notebook)
    return None


def folders_in(root: Path) -> list[Path]:
    return [root / language for language in LANGUAGES]


def language_for(root: Path) -> str:
    """The one last worked in, or else last opened, so that a student's work never seems lost."""
    if not root.is_dir():
        return system_language()
    course = Course.from_environment()
    found = (last_worked(folders_in(root), course.assignment(name)) for name in course.names())
    if work := max(
        filter(None, found), key=lambda each: each.path.stat().st_mtime_ns, default=None
    ):
        return work.language
    opened = [each.name for each in folders_in(root) if (each / _LAST_OPENED).exists()]
    present = opened or [each.name for each in folders_in(root) if (each / INDEX).exists()]
    return present[0] if len(present) == 1 else system_language()


def current(root: Path, assignment: Assignment, language: str | None = None) -> Path:
    """The notebook that a student means by a lesson."""
    work = last_worked([root / language] if language else folders_in(root), assignment)
    return (
        work.path if work else notebook_of(root / (language or get_language()), assignment.lesson)
    )


def note_opened(root: Path, language: str) -> None:
    for folder in folders_in(root):
        (folder / _LAST_OPENED).unlink(missing_ok=True)
    write_whole(root / language / _LAST_OPENED, b"")


def _set_all_aside(folder: Path, lesson: str) -> Path | None:
    notebook = notebook_of(folder, lesson)
    for offer in notebook.parent.glob(f"{lesson}-new*.ipynb"):
        set_aside(offer, notebook.parent / EARLIER)
    return set_aside(notebook, notebook.parent / EARLIER) if notebook.exists() else None


def reset(folder: Path, lesson: str) -> Path | None:
    """Start a lesson afresh. Returns where its notebook went."""
    assignment = Course.from_environment().assignment(lesson)
    kept = _set_all_aside(folder, assignment.lesson)
    if folder.name in LANGUAGES:  # or the other language's answers would be carried in
        blank = assignment.blank[folder.name]
        marked = blank["metadata"] | {METADATA_KEY: about(blank) | {"afresh": True}}
        write_whole(notebook_of(folder, assignment.lesson), as_bytes(blank | {"metadata": marked}))
    return kept


def bring(folder: Path, assignment: Assignment) -> Path | None:
    """The other language's answers, in place of this one's, which are set aside."""
    others = [each for each in folders_in(folder.parent) if each != folder]
    if not (work := last_worked(others, assignment)):
        return None
    _set_all_aside(folder, assignment.lesson)
    new = carried_over(work.notebook, assignment.blank[folder.name])
    new["metadata"][METADATA_KEY].pop("offered")  # it is the student's choice, and so their work
    write_whole(path := notebook_of(folder, assignment.lesson), as_bytes(new))
    return path


def _is_ours_to_write(path: Path) -> bool:
    notebook = load(path)
    return not os.path.lexists(path) or bool(notebook and is_untouched(notebook))


def _offer(folder: Path, assignment: Assignment, language: str) -> None:
    """Only a file that the student has not typed in is ever written."""
    lesson, blank = assignment.lesson, assignment.blank[language]
    path, own = notebook_of(folder, lesson), last_worked([folder], assignment)
    present = own.notebook if own else load(path)
    if not own and _is_ours_to_write(path):
        may_carry = folder.name in LANGUAGES and not (present and about(present).get("afresh"))
        work = last_worked(folders_in(folder.parent), assignment) if may_carry else None
        new = carried_over(work.notebook, blank) if work else blank
        stamps = [
            [about(each or {}).get(key) for key in ("edition", "offered")]
            for each in (present, new)
        ]
        if stamps[0] != stamps[1] and (work or not stamps[0][1]):
            write_whole(path, as_bytes(new) if work else as_bytes(blank) + b"\n")  # as it is built
    elif present and about(present).get("edition") != about(blank).get("edition"):
        names = (f"{lesson}-new{n if n > 1 else ''}.ipynb" for n in range(1, 1000))
        free = next(
            path.with_name(name) for name in names if _is_ours_to_write(path.with_name(name))
        )
        work = own or (
            last_worked(folders_in(folder.parent), assignment) if folder.name in LANGUAGES else None
        )
        keep_written(free, as_bytes(carried_over(work.notebook if work else present, blank)))


def _offer_materials(folder: Path, materials: dict[str, bytes]) -> None:
    """A file that the student has changed stays until the instructor's changes, and is then set aside."""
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


def offer_all(folder: Path, language: str, course: Course) -> None:
    """Copy in what is missing, and offer newer texts and the other language's answers."""
    for lesson in course.names():
        _offer(folder, course.assignment(lesson), language)
        _offer_materials(folder / lesson, course.materials(lesson))


def fill(folder: Path, language: str, course: Course | None = None) -> None:
    from autograder.course.student.index import write_pages

    offer_all(folder, language, course := course or Course.from_environment())
    write_pages(folder, language, course)
