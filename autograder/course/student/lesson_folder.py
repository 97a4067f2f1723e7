"""One lesson in a student's folder: a notebook for each language, which hold the same work."""

import glob
import json
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.base.files import free_name, set_aside, write_whole
from autograder.base.notebooks import STUDENT_CELL, source_of
from autograder.course.student.merging import Work, is_same_text
from autograder.course.student.versions import (
    Notebook,
    Saved,
    is_answer,
    keyed_cells,
    our_metadata,
    parse_notebook,
    typed_cells,
)

EARLIER = "earlier"


def notebook_of(folder: Path, lesson: str) -> Path:
    return folder / lesson / f"{lesson}.ipynb"


def as_bytes(notebook: Notebook) -> bytes:
    text = json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n"
    return text.encode("utf-8", "replace")


def read_saved(path: Path) -> Saved | None:
    """Returns None for a file that is missing or damaged."""
    try:
        notebook = parse_notebook(path.read_bytes())
        return Saved(notebook, path.stat().st_mtime_ns // 10**6) if notebook else None
    except OSError:
        return None


def _texts(notebook: Notebook) -> list[str]:
    return list(map(source_of, notebook["cells"]))


@dataclass(frozen=True)
class LessonFolder:
    root: Path
    lesson: str
    blanks: Mapping[str, Notebook]
    """The lesson's present text, by language."""

    def path(self, language: str) -> Path:
        return notebook_of(self.root / language, self.lesson)

    def _read(self, path: Path) -> Saved | None:
        """Returns None for a file that is missing or damaged, or is another lesson under this one's name."""
        saved = read_saved(path)
        said = our_metadata(saved.notebook).get("lesson") if saved else None
        return saved if said in (None, self.lesson) else None

    def is_damaged(self, language: str) -> bool:
        return os.path.lexists(self.path(language)) and not self._read(self.path(language))

    def set_damaged_aside(self) -> list[Path]:
        """Moves each damaged notebook into `earlier/`, so that the next merge makes it again."""
        damaged = [self.path(each) for each in self.blanks if self.is_damaged(each)]
        return [set_aside(path, path.parent / EARLIER) for path in damaged]

    def _others(self, language: str) -> list[Path]:
        path = self.path(language)
        return sorted(set(path.parent.glob("*.ipynb")) - {path})

    def _continuations(self, language: str) -> list[Path]:
        """The files in which version 0.1.0 had students go on: its newer texts, and the site's backups."""
        name = re.escape(self.lesson)
        pattern = re.compile(rf"{name}-new\d*|[a-z]{{2}}_{name}_{name}( ?\(\d+\))?")
        return [p for p in self._others(language) if pattern.fullmatch(p.stem) and read_saved(p)]

    def _files(self) -> dict[Path, Saved]:
        paths = [p for each in self.blanks for p in (self.path(each), *self._continuations(each))]
        return {path: saved for path in paths if (saved := self._read(path))}

    def work(self, *more: Saved) -> Work:
        """The work in the lesson's notebooks and in these, merged. It writes nothing."""
        return Work(self.blanks, [*self._files().values(), *more])

    def copies_with_other_work(self, language: str) -> list[Path]:
        """The copies beside the notebook that have answers which it has never had."""
        if not (others := self._others(language)):
            return []
        now = {key: [v.digest(key) for v in each] for key, each in self.work().versions.items()}

        def adds_work(saved: Saved) -> bool:
            merged = self.work(saved).versions.items()
            return any(v.cell and v.digest(k) not in now.get(k, ()) for k, vs in merged for v in vs)

        found = ((path, read_saved(path)) for path in others)
        return [
            p for p, saved in found if saved and self.is_of_it(saved.notebook) and adds_work(saved)
        ]

    def is_of_it(self, notebook: Notebook) -> bool:
        return lesson_of(notebook, {self.lesson: self.blanks}) == self.lesson

    def merge(self, *more: Saved, open_language: str | None = None) -> Work:
        """Brings all the work and the present text into each notebook.

        The notebook of `open_language` is left as it is, since the student is typing in it.
        """
        files = self._files()
        work = Work(self.blanks, [*files.values(), *more])
        self._write(work, files, [each for each in self.blanks if each != open_language])
        return work

    def restore(self, backup: Saved, language: str) -> Work:
        """Merges a backup. If the lesson has later answers than it, it is kept in `earlier/`."""
        work = self.merge(backup)
        if not work.holds(backup.notebook):
            self._keep(language, backup.notebook)
        return work

    def choose(self, key: str, digest: str) -> None:
        """Ends a conflict. Each answer that is not chosen is kept in a notebook in `earlier/`."""
        files = self._files()
        for version in self.work().conflicts.get(key, ()):
            if version.digest(key) != digest:
                other = self.work()
                other.choose(key, version.digest(key))
                language = version.language if version.language in self.blanks else "en"
                self._keep(language, other.notebook(language, None))
        work = self.work()
        work.choose(key, digest)
        self._write(work, files, list(self.blanks))

    def reset(self) -> list[Path]:
        """Starts the lesson afresh in each language. Returns where the notebooks with work in them went."""
        kept = []
        for language, blank in self.blanks.items():
            for path in (self.path(language), *self._continuations(language)):
                saved = self._read(path)
                if typed_cells(saved.notebook, self.blanks) if saved else path.exists():
                    kept.append(set_aside(path, path.parent / EARLIER))
                else:
                    path.unlink(missing_ok=True)
            write_whole(self.path(language), as_bytes(blank))
        return kept

    def _write(self, work: Work, files: Mapping[Path, Saved], languages: Sequence[str]) -> None:
        for language in languages:
            if self.is_damaged(language):
                continue
            path = self.path(language)
            own = {p: saved for p, saved in files.items() if p.parent == path.parent}
            last = max(own.values(), key=lambda saved: saved.at, default=None)
            new = work.notebook(language, last.notebook if last else None)
            old = own[path].notebook if path in own else None
            if old and not is_same_text(old, new) and typed_cells(old, self.blanks):
                self._keep(language, old)
            if new != old:
                write_whole(path, as_bytes(new))
            for taken_in in own.keys() - {path}:
                set_aside(taken_in, path.parent / EARLIER)

    def _keep(self, language: str, notebook: Notebook) -> None:
        """Writes a notebook into `earlier/`, unless one with its text is there."""
        path = self.path(language)
        kept = map(read_saved, (path.parent / EARLIER).glob(f"{glob.escape(self.lesson)}.*.ipynb"))
        if _texts(notebook) not in [_texts(each.notebook) for each in kept if each]:
            write_whole(free_name(path.parent / EARLIER, path), as_bytes(notebook))


def lesson_of(notebook: Notebook, lessons: Mapping[str, Mapping[str, Notebook]]) -> str | None:
    """The lesson that a notebook says it is or, if it has lost that, whose answer cells it has."""
    if said := our_metadata(notebook).get("lesson"):
        return said if isinstance(said, str) and said in lessons else None
    keys = keyed_cells(notebook).keys()
    for lesson, blanks in lessons.items():
        answers = {key for key, cell in keyed_cells(blanks["en"]).items() if is_answer(cell)}
        if 2 * len(answers & keys - {STUDENT_CELL}) >= len(answers):
            return lesson
    return None
