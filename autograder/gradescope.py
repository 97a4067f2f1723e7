"""Grades one hand-in inside Gradescope: ``python -m autograder.gradescope /autograder``."""

import contextlib
import json
import os
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.assignment import Assignment, Checker, Verdict
from autograder.base.files import write_whole
from autograder.base.installation import ROOT, mend_early_python
from autograder.checks.checker import with_exercises
from autograder.checks.recorded import read_records, records_of
from autograder.course.catalog import IS_KIT, Course, imported_in
from autograder.intake.choosing import choose
from autograder.intake.discovery import find_files
from autograder.intake.reading import Unreadable, read_bytes, read_document
from autograder.intake.submission import Submission, read_submission
from autograder.runner.examiner import Examiner
from autograder.runner.limits import PROTECTIONS
from autograder.runner.results import Disturbed, RunnerBroken
from autograder.runner.supervisor import RunnerUnfit
from mytorch.language import Text, speaking

_IS_ROOT = sys.platform == "linux" and os.geteuid() == 0  # as Gradescope starts us
_NOBODY = 65534
_NOT_GRADED = "NOT GRADED / 채점하지 못했습니다"
_LATER = Text(
    "These are the visible cases. Your points, which depend on hidden ones too, appear after the deadline.",
    "공개된 입력으로 검사한 결과입니다. 숨은 입력까지 검사한 점수는 마감 뒤에 표시됩니다.",
)


def _examine(
    checker: Checker, submission: Submission, secret: Path, user: int | None
) -> tuple[dict[str, Verdict], dict[str, bool]]:
    """Runs the answers as `user` if it can. Returns the verdicts, and the protections that held.

    The container and that user count as confinement. Without the user, the runner has to prove its own.
    """
    examiner = Examiner(checker, [secret])
    try:
        with contextlib.closing(examiner.new_runner(user is not None, user)) as runner:
            verdicts = examiner.examine(runner, submission)
    except RunnerUnfit:  # as when Python lies in root's own folder
        if user is None:
            raise
        return _examine(checker, submission, secret, None)
    verdicts = {name: verdicts[name] for name in examiner.plan.requests}
    return verdicts, runner.protections | {"privileges": user is not None or not _IS_ROOT}


def _submission(root: Path, assignment: Assignment) -> Submission:
    with tempfile.TemporaryDirectory() as scratch:
        if not (found_files := list(find_files([root / "submission"], Path(scratch)))):
            raise Unreadable(Text("No file was handed in.", "제출한 파일이 없습니다."))
        if assignment.hand_in:
            return assignment.hand_in.read(
                {"/".join(f.parts): read_bytes(f.path) for f in found_files}
            )
        chosen = choose(found_files, assignment)
        return read_submission(read_document(read_bytes(chosen.path)), assignment)


def _whole_and_shown(lesson: str, disclosure: str) -> tuple[Assignment, Assignment]:
    """A lesson, and as much of it as students may see at once: what their own copy would tell."""
    if folder := imported_in(ROOT).get(lesson):
        # Only such a lesson's bundle has these.
        from autograder.imported.folders import read_folder
        from autograder.imported.lesson import assignment_from, source_from

        source = source_from(lesson, read_folder(folder))
        return assignment_from(source, Course()), assignment_from(
            source, Course(), with_hidden=False
        )
    whole = Course().assignment(lesson)
    if disclosure == "open":
        return whole, whole
    records = records_of(whole, Course().exercises(lesson), disclosure == "sealed")
    return whole, replace(
        whole, checker=with_exercises(whole.checker, read_records(records).exercises)
    )


def results(root: Path) -> dict[str, Any]:
    """Grades the hand-in, and returns what results.json holds.

    A runner that fails its proof, or is disturbed at every try, raises. Gradescope shows that as
    our fault and not as a score.
    """
    (secret := root / "source" / "settings.json").chmod(0o600)
    if _IS_ROOT and IS_KIT:
        (ROOT / "course").chmod(0o700)  # the checks, where the container has no Landlock
    settings = json.loads(secret.read_bytes())
    library, disclosure = settings.get("library", "mytorch"), settings.get("disclosure", "open")
    assignment, shown = _whole_and_shown(settings["lesson"], disclosure)
    checker, is_exam = assignment.checker, disclosure == "sealed"
    user = _NOBODY if _IS_ROOT else None
    try:
        submission = _submission(root, assignment)
        visible, _ = _examine(
            shown.checker.using(None, library), _submission(root, shown), secret, user
        )
        seeded = checker.using(settings["seed"], library)
        verdicts, protections = _examine(seeded, submission, secret, user)
    except Disturbed:
        raise
    except (Unreadable, RunnerBroken) as problem:
        # Gradescope insists on a score. The student sees this at once, and can hand in again.
        return {"score": 0, "output": f"{_NOT_GRADED}. {problem}", "tests": []}
    for name, holds in protections.items():
        what = PROTECTIONS.get(name, Text("running as root", "root 권한으로 실행하기"))
        print(f"Student code is {'' if holds else 'NOT '}firmly kept from {what.en}.")
    uncounted = assignment.starred if settings.get("core") else frozenset()
    points = {name: 0 if name in uncounted else most for name, most in assignment.points.items()}
    untried = [name for name, verdict in verdicts.items() if verdict.is_untried]
    refused = [name for name, verdict in verdicts.items() if verdict.is_refused]
    with speaking(submission.language):
        tests: list[dict[str, Any]] = [
            {
                "name": f"{name}: {_NOT_GRADED}" if name in untried + refused else name,
                "score": verdict.earned(points[name]),
                "max_score": points[name],
                "status": "passed" if verdict.passed else "failed",
                "output": checker.as_text(verdict),
                "visibility": "after_published" if is_exam else "after_due_date",
            }
            for name, verdict in verdicts.items()
        ]
        said = [_LATER(), *map(checker.as_text, visible.values()), *(n() for n in submission.notes)]
    return {
        "score": sum(test["score"] for test in tests),
        "output": "\n".join(said),
        "output_format": "text",
        "test_output_format": "text",
        "stdout_visibility": "hidden",
        "extra_data": {"protections": protections, "untried": untried, "refused": refused},
        "tests": tests,
    }


if __name__ == "__main__":
    mend_early_python()
    folder = Path(sys.argv[1]).resolve()
    write_whole(folder / "results" / "results.json", json.dumps(results(folder)).encode())
