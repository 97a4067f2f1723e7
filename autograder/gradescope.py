"""Grades one hand-in inside Gradescope: ``python -m autograder.gradescope /autograder``."""

from __future__ import annotations

import contextlib
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from autograder.base.files import write_whole
from autograder.checks import display
from autograder.intake.attempts import choose
from autograder.intake.discovery import find_offers
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import read_submission
from autograder.lessons.course import Course
from autograder.runner.examiner import Examiner
from autograder.runner.supervisor import RunnerBroken
from mytorch.language import Text, speaking


def results(root: Path) -> dict[str, Any]:
    secret = root / "source" / "settings.json"
    settings = json.loads(secret.read_bytes())
    assignment = Course().assignment(settings["lesson"])
    examiner = Examiner(assignment, settings["seed"])
    try:
        with tempfile.TemporaryDirectory() as scratch:
            if not (offers := list(find_offers([root / "submission"], Path(scratch)))):
                raise Unreadable(Text("No file was handed in.", "제출한 파일이 없습니다."))
            submission = read_submission(
                read_document(read_bytes(choose(offers, assignment).path)), assignment
            )
        with contextlib.closing(examiner.new_runner([secret])) as runner:
            verdicts = examiner.verdicts(submission, examiner.run(runner, submission))
    except (Unreadable, RunnerBroken) as problem:
        # Gradescope insists on a score. The student sees this at once, and can hand in again.
        return {"score": 0, "output": f"NOT GRADED / 채점하지 못했습니다. {problem}", "tests": []}
    with speaking(submission.language):
        tests: list[dict[str, Any]] = [
            {
                "name": name,
                "score": assignment.points[name] * verdict.passed,
                "max_score": assignment.points[name],
                "status": "passed" if verdict.passed else "failed",
                "output": display.as_text(verdict),
                "visibility": "visible",
            }
            for name, verdict in verdicts.items()
        ]
    return {
        "score": sum(test["score"] for test in tests),
        "output": "\n".join(note.in_language(submission.language) for note in submission.notes),
        "output_format": "text",
        "test_output_format": "text",
        "tests": tests,
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    write_whole(folder / "results" / "results.json", json.dumps(results(folder)).encode())
