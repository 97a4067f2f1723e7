"""Finds each student's file in folders of <student>/<any name>.ipynb."""

from __future__ import annotations

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.errors import CourseError
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import read_submission

TIMESTAMP = "timestamp.txt"  # nbgrader's exchange puts one beside each hand-in
_CLUTTER = ("__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", TIMESTAMP)


class Found(NamedTuple):
    by_student: dict[str, list[Path]]
    unmatched: list[str]


def files_in(folder: Path) -> list[Path]:
    """Without checkpoints and system files, and without links, which could lead anywhere."""
    found = []
    for entry in sorted(folder.iterdir()):
        if entry.name.startswith(".") or entry.name in _CLUTTER or entry.is_symlink():
            continue
        found += files_in(entry) if entry.is_dir() else [entry] * entry.is_file()
    return found


def shown(name: object) -> str:
    """A file's name as text that can be stored: macOS splits Hangul, and Linux allows any bytes."""
    return unicodedata.normalize("NFC", str(name).encode("utf-8", "replace").decode())


def find_handins(places: Sequence[Path]) -> Found:
    by_student: dict[str, list[Path]] = defaultdict(list)
    unmatched = []
    for place in places:
        if not place.exists():
            raise CourseError(f"There is nothing at {place}.")
        for file in files_in(place) if place.is_dir() else [place]:
            folders = file.relative_to(place).parts[:-1]
            if folders:
                by_student[shown(folders[0])].append(file)
            else:
                unmatched.append(shown(file))
    return Found(dict(by_student), unmatched)


def choose_file(files: Sequence[Path], assignment: Assignment) -> Path:
    """Of several files: this lesson, not blank, a notebook rather than a script, the newest."""

    def rank(path: Path) -> tuple[int, bool, float]:
        is_notebook, merit = ".ipynb" in path.name.lower(), 0
        if is_notebook or path.suffix.lower() in (".py", ".txt", ".json", ""):
            try:
                merit = 1 + bool(
                    read_submission(read_document(read_bytes(path)), assignment).attempted
                )
            except Unreadable:
                merit = 0
        return merit, is_notebook, path.stat().st_mtime

    return files[0] if len(files) == 1 else max(files, key=rank)
