"""The notebook that Formgrader and nbgrader's feedback show: our lesson, with their answers."""

from __future__ import annotations

import json
import re
from typing import Any

from autograder.checks import display
from autograder.checks.verdicts import Verdict
from autograder.intake.submission import Submission
from autograder.lessons.assignment import Assignment
from mytorch.language import Text, speaking

_NOT_FOUND = Text(
    "This answer could not be found. Please look in the file as it was handed in.",
    "이 답안을 찾지 못했습니다. 제출된 원본 파일을 확인해 주세요.",
)


def _as_plain_text(text: str) -> str:
    """A student's words must not become HTML or a link in the marker's browser."""
    escaped = re.sub(r"[&<>\[\]\\`$]", lambda match: f"&#{ord(match[0])};", text)
    return re.sub(r"(?m)^[ \t]+|~~~", "", escaped)


def _outputs(verdict: Verdict) -> list[dict[str, Any]]:
    outputs: list[dict[str, Any]] = [
        {"output_type": "stream", "name": "stdout", "text": display.as_text(verdict)}
    ]
    if not verdict.passed:  # nbgrader reads an error as "no points"
        summary = f"{verdict.name}: {verdict.failure}"
        outputs.append(
            {
                "output_type": "error",
                "ename": "CheckFailed",
                "evalue": summary,
                "traceback": [summary],
            }
        )
    return outputs


def _for_the_marker(submission: Submission) -> str:
    # Formgrader gives each score box its cell's name as an id, so a link can lead to it.
    lines = [
        f"[Go to the written answer / 서술형 답안으로 이동](#{name})\n"
        for name in submission.written
    ]
    if submission.notes:
        lines.append("**Notes from the autograder**\n")
    lines += [f"- {_as_plain_text(' '.join(note.split()))}" for note in submission.notes]
    return "\n".join(lines)


def graded_notebook(
    assignment: Assignment, submission: Submission, verdicts: dict[str, Verdict]
) -> bytes:
    blank = assignment.blank[submission.language]
    changes: dict[str, dict[str, Any]] = {}
    with speaking(submission.language):
        for name, verdict in verdicts.items():
            changes[name] = {"source": submission.code_of(name)}
            changes[f"check_{name}"] = {"outputs": _outputs(verdict)}
        for name, text in submission.written.items():
            if text != "":
                changes[name] = {
                    "source": f"**{_NOT_FOUND()}**" if text is None else _as_plain_text(text)
                }
    cells = [cell | changes.get(cell["id"], {}) for cell in blank["cells"]]
    opening: dict[str, Any] = {"cell_type": "markdown", "id": "course-notes", "metadata": {}}
    cells.insert(0, opening | {"source": _for_the_marker(submission)})
    return json.dumps(blank | {"cells": cells}).encode()
