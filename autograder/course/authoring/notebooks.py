"""Lays a lesson out as nbgrader's source notebook, and derives the student's from it."""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any

from nbformat import NotebookNode, v4
from nbgrader.preprocessors import (
    CheckCellMetadata,
    ClearHiddenTests,
    ComputeChecksums,
    LockCells,
)

from autograder.base.notebooks import (
    FORMAT_VERSION,
    KERNEL,
    METADATA_KEY,
    STUDENT_CELL,
    TEXT_STUB,
    as_given,
)
from autograder.checks.exercises import Exercise
from autograder.checks.predictions import starter_for
from autograder.course.assignments import (
    PROGRESS_CELL,
    SETUP_CELL,
    TOUR,
    test_cell_of,
)
from autograder.course.authoring.pictures import with_pictures
from autograder.course.authoring.slides import mark_slides
from autograder.course.authoring.solutions import for_students, with_markers
from autograder.course.authoring.source import Block, Demo, ModelCode, ModelText, Prose
from autograder.course.authoring.task_notes import rules_of, what_counts
from autograder.course.distribution.colab import UNPACKING
from autograder.course.questions import kinds_in
from mytorch.language import Text

_SETUP = """\
# Just run this cell. / 그대로 실행하세요.
{unpacking}
import numpy as np
import {imported}
from mytorch import viz
from autograder.checks import check, hint, progress, start

start("{lesson}")"""

_BEFORE_SETUP = Text(
    "Type your name and student number between the quotes. Then run these three cells: click the "
    "first, and press **Shift+Enter** three times. Run them again whenever you reopen the notebook.",
    "따옴표 안에 이름과 학번을 적으세요. 그런 다음 바로 아래 셀을 클릭하고 **Shift+Enter**를 세 번 눌러 "
    "아래 세 셀을 실행하세요. 노트북을 다시 열 때마다 이 셀들부터 실행해야 합니다.",
)
_BEFORE_DRILL = Text(
    "## More practice\n\nThis cell asks fresh questions on this lesson for as long as you like, and earns no points. "
    "A kind that you miss comes back more often. `drill(2, 3, 5)` mixes lessons, "
    'and `drill("done")` all that you have worked on.',
    "## 더 연습하기\n\n아래 셀은 이 수업의 문제를 원하는 만큼 새로 만들어 냅니다. 점수에는 들어가지 않습니다. "
    "틀린 유형은 더 자주 나옵니다. `drill(2, 3, 5)`처럼 여러 수업을 섞을 수 있고, "
    '`drill("done")`으로 지금까지 푼 수업을 모두 섞을 수도 있습니다.',
)
_BEFORE_PROGRESS = Text(
    "## Your progress\n\nThis cell checks every exercise again, shows your points, and says how to hand in. "
    "Answers in words are read by your instructor, so they are not in the table.",
    "## 진행 상황\n\n아래 셀은 모든 문제를 다시 검사해 점수를 보여 주고, 제출하는 방법을 알려 줍니다. "
    "서술형 답안은 선생님이 직접 채점하므로 표에 나오지 않습니다.",
)
_STARTER = Text("Start from this code:", "이 코드에서 시작하세요:")


def _cell(kind: str, key: str, source: str, tags: tuple[str, ...] = (), **grading: Any) -> Any:
    cell = v4.new_code_cell(source) if kind == "code" else v4.new_markdown_cell(source)
    cell.id = key
    if tags:
        cell.metadata["tags"] = list(tags)
    if grading:
        flags = {"grade": False, "solution": False, "locked": False, "task": False}
        cell.metadata["nbgrader"] = {**flags, **grading, "grade_id": key, "schema_version": 3}
    return cell


def _starter(exercise: Exercise) -> str | None:
    return starter_for(exercise) if exercise.is_prediction else exercise.starter


def _exercise_cells(answer: ModelCode, exercise: Exercise, language: str) -> Iterator[Any]:
    name, keep_going = answer.key, ("raises-exception",)
    if starter := _starter(exercise):
        # Stock nbgrader erases starter code, so its release needs the code in a text cell.
        listing = f"{_STARTER.in_language(language)}\n\n```python\n{starter}\n```"
        yield _cell("markdown", f"starter-{name}", listing)
    yield _cell("code", name, with_markers(answer, exercise), keep_going, solution=True)
    test = f'check("{name}")'
    if not exercise.is_prediction:
        test += f'\n### BEGIN HIDDEN TESTS\ncheck("{name}", hidden=True)\n### END HIDDEN TESTS'
    yield _cell(
        "code", test_cell_of(name), test, keep_going, grade=True, locked=True, points=answer.points
    )


def _opening_cells(lesson: str, language: str, needs_pytorch: bool) -> list[Any]:
    """The cells that follow the title: the student's name, the set-up and the language."""
    ours, imported = ("mytorch", "mytorch") if needs_pytorch else ("torch", "mytorch as torch")
    setup = _SETUP.format(unpacking=UNPACKING, imported=imported, lesson=lesson)
    setup += "\nimport torch" if needs_pytorch else ""
    return [
        _cell("markdown", "course-before-setup", _BEFORE_SETUP.in_language(language)),
        _cell("code", STUDENT_CELL, 'student_name = ""\nstudent_number = ""'),
        _cell("code", SETUP_CELL, setup, locked=True),
        _cell("code", "course-language", f'{ours}.set_language("{language}")'),
    ]


def source_notebook(
    lesson: str,
    blocks: list[Block],
    exercises: dict[str, Exercise],
    language: str,
    files: Mapping[str, Path],
    listed: Sequence[str] = (),
) -> NotebookNode:
    cells = []
    for block in blocks:
        if isinstance(block, Prose):
            text, attachments = with_pictures(block, language, files)
            cells.append(_cell("markdown", block.key, text))
            if attachments:
                cells[-1]["attachments"] = attachments
        elif isinstance(block, Demo):
            tags = ("needs-mytorch",) if block.needs_mytorch else ()
            cells.append(_cell("code", block.key, block.code, tags))
        elif isinstance(block, ModelCode):
            if cells[-1].cell_type == "markdown" and "nbgrader" not in cells[-1].metadata:
                cells[-1].source += rules_of(exercises[block.key], language)
            cells += _exercise_cells(block, exercises[block.key], language)
        elif isinstance(block, ModelText):
            grading: dict[str, Any] = {"grade": True, "solution": True, "points": block.points}
            cells.append(_cell("markdown", block.key, block.text, **grading))
    needs_pytorch = any(each.library == "torch" for each in exercises.values())
    if lesson != TOUR and any(isinstance(block, (ModelCode, ModelText)) for block in blocks):
        cells[0].source += f"\n\n{what_counts(blocks).in_language(language)}"
    cells[1:1] = _opening_cells(lesson, language, needs_pytorch)
    if kinds_in(lesson):
        cells += [
            _cell("markdown", "course-before-drill", _BEFORE_DRILL.in_language(language)),
            _cell("code", "course-drill", "from autograder.checks import drill\n\ndrill()"),
        ]
    cells += [
        _cell("markdown", "course-before-progress", _BEFORE_PROGRESS.in_language(language)),
        _cell("code", PROGRESS_CELL, "progress()"),
    ]
    mark_slides(cells)
    ours = {"lesson": lesson, "language": language, "format": FORMAT_VERSION}
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python"},
        METADATA_KEY: ours | {"files": list(listed)} if listed else ours,
    }
    notebook: NotebookNode = v4.new_notebook(cells=cells, metadata=metadata, nbformat_minor=5)
    return notebook


def student_notebook(source: NotebookNode, exercises: dict[str, Exercise]) -> NotebookNode:
    notebook = deepcopy(source)
    notebook.cells = [cell for cell in notebook.cells if not cell.id.startswith("starter-")]
    for step in (LockCells(), ClearHiddenTests()):
        notebook, _ = step.preprocess(notebook, {})
    for cell in notebook.cells:
        if cell.id in exercises:
            cell.source = _starter(exercises[cell.id]) or for_students(cell.source, cell.id)
        elif cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = TEXT_STUB
    for step in (ComputeChecksums(), CheckCellMetadata()):
        notebook, _ = step.preprocess(notebook, {})
    notebook.metadata[METADATA_KEY].update(as_given(notebook))
    return notebook
