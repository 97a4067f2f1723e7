"""The notebook that Formgrader and nbgrader's feedback show: our lesson, with their answers."""

import json
from itertools import pairwise
from typing import Any

from autograder.assignment import Assignment
from autograder.classroom.verdicts import as_typed, inert
from autograder.record.explanations import Explanation
from autograder.record.results import FileResult
from mytorch.language import Text

_AS_TYPED = "white-space: pre-wrap; word-break: normal; font: inherit; margin: 0"
_NOT_FOUND = Text(
    "This answer could not be found. Please look in the file as it was handed in.",
    "이 답안을 찾지 못했습니다. 제출된 원본 파일을 확인해 주세요.",
)


def _outputs(name: str, text: str, result: FileResult) -> list[dict[str, Any]]:
    outputs: list[dict[str, Any]] = [{"output_type": "stream", "name": "stdout", "text": text}]
    if name in result.lost:  # nbgrader reads an error as "no points"
        summary = f"{name}: {result.lost[name].failure}"
        error = {"ename": "CheckFailed", "evalue": summary, "traceback": [summary]}
        outputs.append({"output_type": "error", **error})
    return outputs


def _for_the_marker(result: FileResult) -> str:
    # Formgrader gives each score box its cell's name as an id, so a link can lead to it.
    lines = [
        f"[Go to the written answer / 서술형 답안으로 이동](#{name})\n" for name in result.written
    ]
    if result.notes:
        lines.append("**Notes from the autograder**\n")
    lines += [f"- {inert(' '.join(note().split()))}" for note in result.notes]
    return "\n".join(lines)


def graded_notebook(
    assignment: Assignment, result: FileResult, explanations: dict[str, Explanation]
) -> bytes:
    """A notebook of the answers, with the questions of those that a marker may look at."""
    blank = assignment.blank[result.language]
    changes: dict[str | None, dict[str, Any]] = {}
    for name, explained in explanations.items():
        if name not in result.written:
            changes[name] = {"source": explained["answer"]}
            outputs = _outputs(name, explained["text"], result)
            changes[assignment[name].test_cell] = {"outputs": outputs}
        elif result.written[name] == "missing":
            changes[name] = {"source": f"**{_NOT_FOUND.in_language(result.language)}**"}
        elif explained["answer"]:
            changes[name] = {"source": f'<pre style="{_AS_TYPED}">{as_typed(explained)}</pre>'}
    opening = {"cell_type": "markdown", "id": "course-notes", "metadata": {}}
    cells = [opening | {"source": _for_the_marker(result)}]
    asked = {*result.lost, *result.written}
    for cell, following in pairwise([*blank["cells"], blank["cells"][0]]):
        if (
            following["id"] in asked
            or assignment.tested_by.get(cell["id"], cell["id"]) in explanations
        ):
            grading = cell["metadata"].get("nbgrader", {})
            needed = {
                key: grading[key] for key in grading if key not in ("checksum", "cell_type", "task")
            }
            cells.append(
                cell
                | {"metadata": {"nbgrader": needed} if needed else {}}
                | changes.get(cell["id"], {})
            )
    text = json.dumps(blank | {"cells": cells}, ensure_ascii=False, separators=(",", ":"))
    return text.encode("utf-8", "replace")
