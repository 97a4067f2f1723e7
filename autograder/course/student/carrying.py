"""A student's work in a notebook, and how it moves to another text of the same lesson."""

from __future__ import annotations

import copy
import json
import re
from pathlib import Path
from typing import Any

from autograder.assignment import Assignment
from autograder.base.notebooks import METADATA_KEY, key_of, shows_a_pass, source_of, text_digest

Notebook = dict[str, Any]
Cell = dict[str, Any]

_LIKE_OUR_KEYS = re.compile(r"[a-z]+(-[a-z]+)*|.*-code-\d+|text-\d+")


def load(path: Path) -> Notebook | None:
    """None for a file that is no sound notebook. It may still be someone's work."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        text_digest(notebook), about(notebook).get(""), [key_of(cell) for cell in notebook["cells"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return notebook


def about(notebook: Notebook) -> dict[str, Any]:
    return dict(notebook.get("metadata", {}).get(METADATA_KEY, {}))


def _is_filled_in(cell: Cell) -> bool:
    is_answer = cell["metadata"].get("nbgrader", {}).get("solution")
    return bool(is_answer or cell["id"] == "course-student")


def is_untouched(notebook: Notebook) -> bool:
    """Whether its text is still what the course wrote into it. Running it changes nothing."""
    return text_digest(notebook) in (about(notebook).get("edition"), about(notebook).get("offered"))


def has_answers(notebook: Notebook, blank: Notebook) -> bool:
    starters = {cell["id"]: source_of(cell) for cell in blank["cells"] if _is_filled_in(cell)}
    del starters["course-student"]
    found = {key_of(cell): source_of(cell) for cell in notebook["cells"]}
    return any(found.get(key, text) != text for key, text in starters.items())


def passed_checks(notebook: Notebook, assignment: Assignment) -> int:
    """How many of its test cells showed a pass when the notebook was last saved."""
    passed = {key_of(cell) for cell in notebook["cells"] if shows_a_pass(cell)}
    return len(passed & assignment.tested_by.keys())


def carried_over(work: Notebook, blank: Notebook) -> Notebook:
    """The blank notebook with the student's answers in it, and the cells that they added."""
    new = copy.deepcopy(blank)
    ours, added, last = {cell["id"]: cell for cell in new["cells"]}, dict[str, list[Cell]](), ""
    seen = set()
    for at, cell in enumerate(work["cells"]):
        key = key_of(cell)
        if key in ours and key not in seen:
            seen.add(last := key)
            if _is_filled_in(ours[key]):
                ours[key] |= {
                    name: cell[name] for name in ("source", "attachments") if name in cell
                }
        elif key in seen or not _LIKE_OUR_KEYS.fullmatch(key):
            own: Cell = {"id": f"own{at}", "metadata": {}}
            own |= {"outputs": [], "execution_count": None} if cell["cell_type"] == "code" else {}
            added.setdefault(last, []).append(cell | own)
    new["cells"] = added.get("", []) + [
        each for key, cell in ours.items() for each in (cell, *added.get(key, ()))
    ]
    new["metadata"][METADATA_KEY]["offered"] = text_digest(new)
    return new
