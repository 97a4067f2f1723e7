"""A student's own copies of the lessons, with a folder for each language. Nothing here overwrites their work."""

import itertools
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.base.console import system_language
from autograder.base.files import digest, keep_written, set_aside, write_whole
from autograder.base.installation import ROOT
from autograder.base.notebooks import METADATA_KEY
from autograder.course.assignments import Notebook
from autograder.course.catalog import IS_KIT, KEPT, Course
from autograder.course.student.answers import (
    has_answers,
    is_same_edition,
    is_untouched,
    our_metadata,
    read_notebook,
    with_work,
)
from mytorch.language import LANGUAGES, get_language

USUAL_FOLDER = Path("my-lessons")
INDEX = "index.ipynb"
SHEET = "view-or-copy.ipynb"
EARLIER = "earlier"
_LAST_OPENED = ".language"
_GIVEN = ".materials.json"


class AnsweredNotebook(NamedTuple):
    path: Path
    notebook: Notebook

    @property
    def language(self) -> str:
        return self.path.parents[1].name


def notebook_of(folder: Path, lesson: str) -> Path:
    return folder / lesson / f"{lesson}.ipynb"


def as_bytes(notebook: Notebook) -> bytes:
    return json.dumps(notebook, indent=1, ensure_ascii=False).encode("utf-8", "replace")


def _saved_at(path: Path) -> int:
    return path.stat().st_mtime_ns


def last_worked(folders: list[Path], assignment: Assignment) -> AnsweredNotebook | None:
    """Finds the lesson's notebook that was saved last, among those that the student answered in."""
    blank = assignment.blank["en"]
    paths = (path for each in folders for path in (each / assignment.lesson).glob("*.ipynb"))
    for path in sorted(paths, key=_saved_at, reverse=True):
        notebook = read_notebook(path)
        if notebook and not is_untouched(notebook) and has_answers(notebook, blank):
            return AnsweredNotebook(path, notebook)
    return None


def folders_in(root: Path) -> list[Path]:
    return [root / language for language in LANGUAGES]


def language_for(root: Path) -> str:
    """The language last worked in, or else last opened, so that work never seems lost."""
    if not root.is_dir():
        return system_language()
    course = Course.from_environment()
    found = (last_worked(folders_in(root), course.assignment(name)) for name in course.names())
    if works := list(filter(None, found)):
        return max(works, key=lambda each: _saved_at(each.path)).language
    opened = [each.name for each in folders_in(root) if (each / _LAST_OPENED).exists()]
    present = opened or [each.name for each in folders_in(root) if (each / INDEX).exists()]
    return present[0] if len(present) == 1 else system_language()


def current(root: Path, assignment: Assignment, language: str | None = None) -> Path:
    """The notebook that a student means by a lesson."""
    if work := last_worked([root / language] if language else folders_in(root), assignment):
        return work.path
    return notebook_of(root / (language or get_language()), assignment.lesson)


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
        marked = blank["metadata"] | {METADATA_KEY: our_metadata(blank) | {"afresh": True}}
        write_whole(notebook_of(folder, assignment.lesson), as_bytes(blank | {"metadata": marked}))
    return kept


def bring(folder: Path, assignment: Assignment) -> Path | None:
    """Puts the other language's answers in place of this one's, which are set aside."""
    others = [each for each in folders_in(folder.parent) if each != folder]
    if not (work := last_worked(others, assignment)):
        return None
    _set_all_aside(folder, assignment.lesson)
    new = with_work(assignment.blank[folder.name], work.notebook)
    new["metadata"][METADATA_KEY].pop("offered")  # it is the student's choice, and so their work
    write_whole(path := notebook_of(folder, assignment.lesson), as_bytes(new))
    return path


def _may_overwrite(path: Path) -> bool:
    notebook = read_notebook(path)
    return is_untouched(notebook) if notebook else not os.path.lexists(path)


def _work_in_any_language(folder: Path, assignment: Assignment) -> AnsweredNotebook | None:
    if folder.name not in LANGUAGES:
        return None
    return last_worked(folders_in(folder.parent), assignment)


def _update_notebook(folder: Path, assignment: Assignment, language: str) -> None:
    """Brings a lesson up to date, and never writes to a file that the student has typed in.

    This folder has                  | Answers elsewhere   | We write
    no notebook, or an untouched one | in another language | the notebook, with those answers
    no notebook, or a blank one      | none                | the blank notebook
    a blank one, after a reset       | any                 | the blank notebook
    only answers that we copied in   | none                | nothing: it is their last copy
    work on an older text            | any                 | LESSON-new.ipynb, with that work
    work on this text, or damage     | any                 | nothing
    """
    blank, path = assignment.blank[language], notebook_of(folder, assignment.lesson)
    own = last_worked([folder], assignment)
    present = own.notebook if own else read_notebook(path)
    if not own and _may_overwrite(path):
        was_reset = present and our_metadata(present).get("afresh")
        work = None if was_reset else _work_in_any_language(folder, assignment)
        _refresh(path, present or {}, blank, work)
    elif present and not is_same_edition(present, blank):
        work = own or _work_in_any_language(folder, assignment)
        _offer_beside(path, with_work(blank, work.notebook if work else present))


def _refresh(path: Path, present: Notebook, blank: Notebook, work: AnsweredNotebook | None) -> None:
    """Replaces an untouched notebook, if its text would change."""
    copied_in = our_metadata(present).get("offered")
    if work:
        new = with_work(blank, work.notebook)
        if not is_same_edition(present, new) or copied_in != our_metadata(new)["offered"]:
            write_whole(path, as_bytes(new))
    elif not copied_in and not is_same_edition(present, blank):
        write_whole(path, as_bytes(blank) + b"\n")  # as it is built


def _offer_beside(path: Path, notebook: Notebook) -> None:
    """Writes LESSON-new.ipynb or, if the student has typed in that, LESSON-new2.ipynb and so on."""
    for number in itertools.chain([""], itertools.count(2)):
        if _may_overwrite(offer := path.with_stem(f"{path.stem}-new{number}")):
            keep_written(offer, as_bytes(notebook))
            return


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


def update_lessons(folder: Path, language: str, course: Course) -> None:
    """Copy in what is missing, and offer newer texts and the other language's answers."""
    for lesson in course.names():
        _update_notebook(folder, assignment := course.assignment(lesson), language)
        _update_materials(folder / lesson, assignment.materials)


def fill(folder: Path, language: str, course: Course | None = None) -> None:
    """Makes or updates one language's folder: its lessons and its index."""
    from autograder.course.student.index import write_pages

    course = course or Course.from_environment()
    update_lessons(folder, language, course)
    write_pages(folder, language, course)


def keep_lessons(root: Path) -> None:
    """Copies the kit's lessons into a student's folder, so that a kit without one takes nothing away."""
    for lesson in Course().names() if IS_KIT else ():
        tops = (ROOT / "course" / lesson, *ROOT.glob(f"assignments/*/{lesson}"))
        files = (path for top in tops for path in top.rglob("*") if path.is_file())
        # A lesson is there once its checks.py is, so that goes last.
        for path in sorted(files, key=lambda path: path.name == "checks.py"):
            if path.suffix != ".pyc":
                keep_written(root / KEPT / path.relative_to(ROOT), path.read_bytes())
