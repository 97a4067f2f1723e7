"""Runs a lesson's demonstrations in a real kernel, in a folder like a student's."""

from __future__ import annotations

import os
import re
import tempfile
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient

from autograder.assignment import Assignment
from autograder.base.files import supply
from autograder.base.installation import search_path
from autograder.base.notebooks import source_of
from autograder.course.assignments import is_test_cell
from autograder.course.catalog import Course

_SECONDS = 600


def outputs_of(course: Course, assignment: Assignment, language: str) -> dict[str, list[Any]]:
    """By cell, of the notebook as students get it. No check is run."""
    cells = [
        nbformat.v4.new_code_cell(
            re.sub(r"(?m)^( *)start\(.*", r"\1%load_ext mytorch", source_of(cell))
            if cell["id"] == "course-setup"
            else source_of(cell),
            id=cell["id"],
        )
        for cell in assignment.blank[language]["cells"]
        if cell["cell_type"] == "code"
        and not (is_test_cell(cell["id"]) or cell["id"] == "course-progress")
    ]
    notebook = nbformat.v4.new_notebook(cells=cells)
    client = NotebookClient(notebook, allow_errors=True, timeout=_SECONDS, store_widget_state=False)
    client.interrupt_on_timeout = True
    client.extra_arguments = ["--log-level=ERROR"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        supply(Path(folder), course.materials(assignment.lesson))
        client.execute(cwd=folder, env=os.environ | {"PATH": search_path()})
    return {cell.id: cell.outputs for cell in notebook.cells if cell.id not in assignment.exercises}
