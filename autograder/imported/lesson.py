"""Reads an imported lesson's folder as an `Assignment`."""

import base64
import json
import mimetypes
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from autograder.assignment import Assignment, Catalog, Checker, Question
from autograder.base.notebooks import KERNEL
from autograder.imported.checkers import NbgraderChecker, PytestChecker
from autograder.imported.hand_in import HandIn
from autograder.imported.module_hand_in import ModuleHandIn
from autograder.imported.notebook_hand_in import NotebookHandIn
from autograder.imported.settings import SETTINGS, read_settings
from autograder.imported.source import BUILT, Source
from mytorch.language import LANGUAGES, Text


def source_from(lesson: str, files: Mapping[str, bytes], folder: object = "") -> Source:
    """`files` are by their paths in the lesson's folder, which messages name."""
    settings = read_settings(files[SETTINGS], Path(str(folder), SETTINGS))
    own = {path: content for path, content in files.items() if path not in (SETTINGS, BUILT)}
    return Source(lesson, settings, own, json.loads(files.get(BUILT, b"{}")))


def parts_of(
    source: Source, secrets: Sequence[Path] = (), with_hidden: bool = True
) -> tuple[HandIn, Checker]:
    """What reads a lesson's hand-ins, and what tests them."""
    if source.graded_notebooks:
        notebooks = NotebookHandIn(source, with_hidden)
        return notebooks, NbgraderChecker(notebooks, secrets)
    modules = ModuleHandIn(source, with_hidden)
    return modules, PytestChecker(modules, secrets)


def _cell(key: str, is_code: bool, text: str = "", **grading: object) -> dict[str, Any]:
    usual = {
        "grade": False,
        "solution": False,
        "locked": False,
        "grade_id": key,
        "schema_version": 3,
    }
    cell = {"id": key, "source": text, "metadata": {"nbgrader": usual | grading} if grading else {}}
    code: dict[str, Any] = {"cell_type": "code", "outputs": [], "execution_count": None}
    return cell | (code if is_code else {"cell_type": "markdown"})


def _cells_of(question: Question) -> Iterator[dict[str, Any]]:
    name, points = question.name, question.points
    yield _cell(f"{name}_task", False, question.task.en)
    if question.test_cell:
        yield _cell(name, True, solution=True)
        yield _cell(question.test_cell, True, f"# {name}", grade=True, locked=True, points=points)
    else:
        yield _cell(name, False, solution=True, grade=True, points=points)


def _pictures(source: Source, questions: Sequence[Question]) -> dict[str, str]:
    cells = (cell.as_given for each in source.graded_notebooks for cell in each.cells)
    found = {
        f"attachment:{name}": f"data:{kind};base64,{''.join(content)}"
        for cell in cells
        for name, forms in cell.get("attachments", {}).items()
        for kind, content in forms.items()
    }
    for path in (
        unquote(p) for each in questions for p in re.findall(r"!\[.*?\]\((\S+?)\)", each.task.en)
    ):
        if content := source.handout.get(path.removeprefix("./")):
            found[path] = (
                f"data:{mimetypes.guess_type(path)[0]};base64,{base64.b64encode(content).decode()}"
            )
    return found


def assignment_from(
    source: Source, catalog: Catalog, secrets: Sequence[Path] = (), with_hidden: bool = True
) -> Assignment:
    """Its notebook is only a list of its questions, which is how nbgrader's gradebook shows it."""
    hand_in, checker = parts_of(source, secrets, with_hidden)
    questions, title = hand_in.questions, source.settings.title or source.lesson
    cells = [cell for each in questions for cell in _cells_of(each)]
    notebook = {
        "cells": cells,
        "metadata": {"kernelspec": KERNEL},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return Assignment(
        source.lesson,
        Text(title, title),
        questions,
        checker,
        catalog,
        blank=dict.fromkeys(LANGUAGES, notebook),
        solved=json.dumps(notebook).encode(),
        rubrics=hand_in.rubrics,
        demonstrations=frozenset(),
        pictures=_pictures(source, questions),
        materials={},
        is_graded=any(each.points for each in questions),
        hand_in=hand_in,
    )
