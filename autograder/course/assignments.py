"""Reads a lesson's built notebooks as an `Assignment`. Only this file knows how our cells are labelled."""

import base64
import json
import re
from collections.abc import Mapping
from typing import Any

from autograder.assignment import Assignment, Catalog, Question
from autograder.base.notebooks import key_of, source_of
from autograder.checks.checker import TensorChecker
from autograder.course.rubrics import rubric_of
from mytorch.language import LANGUAGES, Text

TOUR = "00-start"
SETUP_CELL, PROGRESS_CELL = "course-setup", "course-progress"
_TEST_PREFIX, _FRAME_PREFIX = "check_", "course-"

Notebook = dict[str, Any]


def test_cell_of(name: str) -> str:
    """The id of the cell that checks an exercise."""
    return _TEST_PREFIX + name


def is_test_cell(key: str) -> bool:
    return key.startswith(_TEST_PREFIX)


def is_frame_cell(key: str) -> bool:
    """Whether it is a cell that every lesson has, such as the set-up."""
    return key.startswith(_FRAME_PREFIX)


def _question(name: str, points: float, is_tested: bool, blank: Mapping[str, Notebook]) -> Question:
    tasks, between = [], []
    for language in LANGUAGES:
        cells = blank[language]["cells"]
        at = [cell["id"] for cell in cells].index(name)
        before = source_of(cells[at - 1])
        headings = [found.start() for found in re.finditer(r"(?m)^### ", before)]
        tasks.append(before[max(headings, default=0) :])
        if not is_tested:
            between.append((before.splitlines()[-1], source_of(cells[at + 1]).splitlines()[0]))
    test_cell = test_cell_of(name) if is_tested else None
    is_starred = is_tested and tasks[0].startswith("### ★")
    starter = source_of(cells[at])
    return Question(name, points, Text(*tasks), name, test_cell, starter, is_starred, between)


def questions_in(blank: Mapping[str, Notebook]) -> list[Question]:
    """A question for each cell that has points."""
    found = []
    for cell in blank["en"]["cells"]:
        if (grading := cell["metadata"].get("nbgrader", {})).get("grade"):
            is_tested = cell["cell_type"] == "code"
            name = key_of(cell).removeprefix(_TEST_PREFIX) if is_tested else key_of(cell)
            found.append(_question(name, grading["points"], is_tested, blank))
    return found


def _pictures(blank: Mapping[str, Notebook], materials: Mapping[str, bytes]) -> dict[str, str]:
    attached = {
        f"attachment:{name}": f"data:{kind};base64,{''.join(content)}"
        for notebook in blank.values()
        for cell in notebook["cells"]
        for name, forms in cell.get("attachments", {}).items()
        for kind, content in forms.items()
    }
    return attached | {
        name: f"data:image/svg+xml;base64,{base64.b64encode(content).decode()}"
        for name, content in materials.items()
        if name.lower().endswith(".svg")
    }


def read_assignment(
    lesson: str,
    blank: Mapping[str, Notebook],
    solved: bytes,
    checker: TensorChecker,
    course: Catalog,
) -> Assignment:
    """Makes the `Assignment`. `solved` is the English model notebook, or empty in the kit."""
    questions = questions_in(blank)
    written = {each.name for each in questions if not each.test_cell}
    model_cells = json.loads(solved)["cells"] if solved else []
    headings = (source_of(blank[each]["cells"][0]).splitlines()[0] for each in LANGUAGES)
    return Assignment(
        lesson,
        Text(*(each.removeprefix("# ") for each in headings)),
        questions,
        checker,
        course,
        blank,
        solved,
        rubrics={c["id"]: rubric_of(source_of(c)) for c in model_cells if c["id"] in written},
        demonstrations=frozenset(
            source_of(cell).strip()
            for cell in blank["en"]["cells"]
            if cell["cell_type"] == "code" and "nbgrader" not in cell["metadata"]
            if not is_frame_cell(cell["id"])
        ),
        pictures=_pictures(blank, checker.files),
        materials=checker.files,
        is_graded=bool(questions) and lesson != TOUR,
    )
