"""Reads a student's work in a notebook, and copies it into another text of the same lesson."""

import copy
import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from autograder.assignment import Assignment
from autograder.base.notebooks import METADATA_KEY, key_of, shows_a_pass, source_of, text_digest
from autograder.course.assignments import STUDENT_CELL, Notebook

Cell = dict[str, Any]

_LIKE_OUR_KEYS = re.compile(r"[a-z]+(-[a-z]+)*|.*-code-\d+|text-\d+")
_LIKE_JUPYTERS_IDS = re.compile(r"[0-9a-f]{8}")


def read_notebook(path: Path) -> Notebook | None:
    """Reads a notebook. Returns None for a damaged file, which may still be someone's work."""
    try:
        notebook: Notebook = json.loads(path.read_bytes())
        # These raise if a part that we rely on has the wrong form.
        text_digest(notebook)
        our_metadata(notebook)
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return None
    return notebook


def our_metadata(notebook: Notebook) -> dict[str, Any]:
    """Returns what the course keeps in a notebook's metadata.

    "edition" is the digest of the text as it was built, "offered" that of the text with the
    answers that we copied in, and "afresh" says that the student has reset the lesson.
    """
    return dict(notebook.get("metadata", {}).get(METADATA_KEY, {}))


def is_same_edition(one: Notebook, other: Notebook) -> bool:
    return our_metadata(one).get("edition") == our_metadata(other).get("edition")


def is_untouched(notebook: Notebook) -> bool:
    """Whether its text is still what the course wrote into it. Running it changes nothing."""
    ours = our_metadata(notebook)
    return text_digest(notebook) in (ours.get("edition"), ours.get("offered"))


def _is_answer(cell: Cell) -> bool:
    return bool(cell["metadata"].get("nbgrader", {}).get("solution"))


def has_answers(notebook: Notebook, blank: Notebook) -> bool:
    starters = {cell["id"]: source_of(cell) for cell in blank["cells"] if _is_answer(cell)}
    found = {key_of(cell): source_of(cell) for cell in notebook["cells"]}
    return any(found.get(key, text) != text for key, text in starters.items())


def passed_checks(notebook: Notebook, assignment: Assignment) -> int:
    """How many of its test cells showed a pass when the notebook was last saved."""
    passed = {key_of(cell) for cell in notebook["cells"] if shows_a_pass(cell, "✓◇")}
    return len(passed & assignment.tested_by.keys())


def _keys_from_the_course(notebook: Notebook) -> set[str]:
    """The keys of the cells that came with the lesson, as far as they can be told from a student's."""
    # The build gives every cell a place in the slides. Older notebooks have only their keys.
    in_slides = [cell for cell in notebook["cells"] if "slideshow" in (cell.get("metadata") or {})]
    keys = map(key_of, in_slides or notebook["cells"])
    return {k for k in keys if _LIKE_OUR_KEYS.fullmatch(k) and not _LIKE_JUPYTERS_IDS.fullmatch(k)}


def with_work(blank: Notebook, work: Notebook) -> Notebook:
    """The blank notebook with the student's answers in it, and the cells that they added."""
    new = copy.deepcopy(blank)
    ours = {cell["id"]: cell for cell in new["cells"]}
    unmatched, dropped = set(ours), _keys_from_the_course(work) - ours.keys()
    added_after: dict[str, list[Cell]] = defaultdict(list)
    previous = ""
    for at, cell in enumerate(work["cells"]):
        key = key_of(cell)
        if key in unmatched:
            unmatched.remove(key)
            previous = key
            if _is_answer(ours[key]) or key == STUDENT_CELL:
                ours[key] |= {n: cell[n] for n in ("source", "attachments") if n in cell}
        elif key not in dropped:  # the student's own cell, or their copy of one of ours
            own = cell | {"id": f"own{at}", "metadata": {}}
            if cell["cell_type"] == "code":
                own |= {"outputs": [], "execution_count": None}
            added_after[previous].append(own)
    new["cells"] = added_after[""]
    for key, cell in ours.items():
        new["cells"] += [cell, *added_after[key]]
    new["metadata"][METADATA_KEY]["offered"] = text_digest(new)
    return new
