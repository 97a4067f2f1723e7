"""Runs a lesson's demonstrations in a real kernel, in a folder like a student's."""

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
from autograder.course.assignments import PROGRESS_CELL, SETUP_CELL, is_test_cell

_SECONDS = 600


def outputs_of(assignment: Assignment, language: str) -> dict[str, list[Any]]:
    """Runs the student's notebook without its checks, and returns each demonstration's outputs."""
    cells = []
    for cell in assignment.blank[language]["cells"]:
        key, code = cell["id"], source_of(cell)
        if key == SETUP_CELL:  # start() could not find an instructor's own lesson from there
            code = re.sub(r"(?m)^( *)start\(.*", r"\1%load_ext mytorch", code)
            code += "\nviz.Diagram.fits_phones = True"
        if cell["cell_type"] == "code" and not is_test_cell(key) and key != PROGRESS_CELL:
            cells.append(nbformat.v4.new_code_cell(code, id=key))
    notebook = nbformat.v4.new_notebook(cells=cells)
    client = NotebookClient(notebook, allow_errors=True, timeout=_SECONDS, store_widget_state=False)
    client.interrupt_on_timeout = True
    client.extra_arguments = ["--log-level=ERROR"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        supply(Path(folder), assignment.materials)
        client.execute(cwd=folder, env=os.environ | {"PATH": search_path()})
    return {cell.id: cell.outputs for cell in notebook.cells if cell.id not in assignment.exercises}
