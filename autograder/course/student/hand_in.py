"""What the Hand in button shows: the notebook as the grader will read it, and the file's name."""

import contextlib
import io
import json
import re

from autograder.assignment import Verdict
from autograder.base.errors import CourseError
from autograder.checks import display
from autograder.course.catalog import Course
from autograder.course.points import points_line, unsigned
from autograder.course.student.selfcheck import examine, written_lines
from autograder.intake.labels import signature_in
from autograder.intake.reading import Unreadable, document_of_notebook
from autograder.runner.results import RunnerBroken
from mytorch.language import Text, speaking

_NOT_TRIED = Text(
    "The points could not be worked out here. You can still hand the file in. {cause}",
    "여기서는 점수를 계산하지 못했습니다. 파일은 그대로 제출할 수 있습니다. {cause}",
)


def report(notebook: str) -> dict[str, object]:
    """Grades a notebook's JSON on the visible cases."""
    document = document_of_notebook(notebook, [])
    number, name = signature_in(document)
    stem = "_".join(filter(None, [re.sub(r"[^\w-]+", "", number)[:40], document.lesson]))
    with speaking(document.language or "en"):
        found: dict[str, object] = {"file": f"{stem}.ipynb", "unsigned": unsigned(name, number)}
        try:
            submission, verdicts = examine(document)
        except (Unreadable, RunnerBroken, CourseError) as problem:
            return found | {"total": _NOT_TRIED(cause=problem), "rows": []}
        assignment = Course.from_environment().assignment(document.lesson or "")
        rows = [
            (display.MARKS[display.state_of(each)], each.name, _in_a_line(each))
            for each in verdicts
        ]
        rows += [("✎", *line) for line in written_lines(submission)]
        is_stuck = any(each.failure == "timeout" for each in verdicts)
        return found | {
            "total": points_line(verdicts, assignment),
            "rows": rows,
            "is_stuck": is_stuck,
        }


def _in_a_line(verdict: Verdict) -> str:
    words = display.headline(verdict).partition("\n")[0]
    return f"{words} {verdict.note()}" if verdict.note else words


def print_report(notebook: str) -> None:
    """Prints the report as JSON, and nothing else. This spoils the kernel for any other use."""
    with contextlib.redirect_stdout(io.StringIO()):
        found = report(notebook)
    print(json.dumps(found))
