"""Of the files that a student handed in together, the one that is graded."""

import contextlib
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from autograder.assignment import Assignment
from autograder.intake.discovery import FoundFile
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import read_submission

T = TypeVar("T")

MOST_COMPARED = 50
_MOST_STATEMENTS_COMPARED = 40_000


def is_notebook(name: str) -> bool:
    return ".ipynb" in name.lower()


def likeliest(files: Iterable[T], name_of: Callable[[T], str], lesson: str) -> list[T]:
    """The files that are worth opening: notebooks first, and then those named after the lesson."""

    def unlikely(file: T) -> tuple[bool, bool]:
        return not is_notebook(name_of(file)), lesson not in name_of(file)

    return sorted(files, key=unlikely)[:MOST_COMPARED]


def merit(name: str, answers: int | None) -> tuple[int, bool]:
    """A file's rank: by its answers (None if it is unreadable), and then a notebook before a script."""
    return -1 if answers is None else answers, is_notebook(name)


def choose(found_files: Sequence[FoundFile], assignment: Assignment) -> FoundFile:
    """The file with the highest `merit` and, of equals, the newest."""
    effort = _MOST_STATEMENTS_COMPARED

    def rank(found_file: FoundFile) -> tuple[object, ...]:
        nonlocal effort
        answers = None
        with contextlib.suppress(Unreadable):
            document = read_document(read_bytes(found_file.path))
            effort -= document.most_statements()
            if effort > 0:
                answers = read_submission(document, assignment).attempted
        return merit(found_file.parts[-1], answers), found_file.modified

    candidates = likeliest(found_files, lambda found_file: found_file.parts[-1], assignment.lesson)
    return found_files[0] if len(found_files) == 1 else max(candidates, key=rank)
