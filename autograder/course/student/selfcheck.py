"""``mytorch-course check``: a student's own files, read and run as the grader will."""

import contextlib
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from autograder.assignment import Verdict
from autograder.base.errors import CourseError
from autograder.base.notebooks import source_of
from autograder.checks import display
from autograder.checks.exercises import not_attempted
from autograder.checks.libraries import Name
from autograder.course.catalog import IS_KIT, UPDATE_THE_KIT, Course
from autograder.course.points import unsigned
from autograder.course.student import workspace
from autograder.course.student.index import CONFLICTS
from autograder.course.student.lesson_folder import EARLIER, read_saved
from autograder.course.student.versions import stamps_of
from autograder.course.student.workspace import INDEX, SHEET, lesson_folder
from autograder.intake.discovery import files_in, require_existing
from autograder.intake.labels import signature_in
from autograder.intake.reading import Document, Unreadable, read_bytes, read_document
from autograder.intake.submission import Submission, lesson_of, read_submission
from autograder.runner.examiner import Examiner
from autograder.runner.in_process import InProcessRunner
from autograder.runner.results import RunnerBroken
from autograder.runner.supervisor import AnyRunner
from mytorch.language import LANGUAGES, Text, speaking

_NO_LESSON = Text("The file is not one of this course's lessons.", "이 강좌의 노트북이 아닙니다.")
_WRITTEN = {
    None: Text("not found in this file", "이 파일에서 찾지 못했습니다"),
    "": Text("not written yet", "아직 쓰지 않았습니다"),
}
_WRITTEN_FOUND = Text(
    "found; your instructor will mark it", "확인했습니다. 선생님이 직접 채점합니다"
)


def examine(
    document: Document, library: Name = "mytorch", is_one_of_many: bool = False
) -> tuple[Submission, list[Verdict]]:
    """Reads and runs a student's own notebook as the grader will, on the visible cases.

    Of many notebooks, one that holds nothing but the lesson's own text is not run.
    """
    lesson = lesson_of(document, course := Course.from_environment())
    if IS_KIT and document.lesson and document.lesson not in course.names():
        raise Unreadable(UPDATE_THE_KIT)
    if lesson is None:
        raise Unreadable(_NO_LESSON)
    assignment = course.assignment(lesson)
    submission = read_submission(document, assignment)
    given = {source_of(c).strip() for each in assignment.blank.values() for c in each["cells"]}
    if is_one_of_many and all(c.source.strip() in given for c in document.cells if c.is_code):
        return submission, list(map(not_attempted, assignment.exercises))
    examiner = Examiner(assignment.checker.using(None, library))
    is_in_browser = sys.platform == "emscripten"
    runner: AnyRunner = (
        InProcessRunner(examiner.plan) if is_in_browser else examiner.new_runner(is_trusted=True)
    )
    with contextlib.closing(runner):
        return submission, list(examiner.examine(runner, submission).values())


def written_lines(submission: Submission) -> list[tuple[str, str]]:
    """Each written question's name, and whether it has an answer."""
    return [
        (name, _WRITTEN.get(text, _WRITTEN_FOUND)()) for name, text in submission.written.items()
    ]


def _details(submission: Submission, verdicts: list[Verdict]) -> Iterator[str]:
    for verdict in verdicts:  # how to fill in a blank need not be said twelve times
        shown = replace(verdict, advice=None) if verdict.failure == "blank" else verdict
        yield display.as_text(shown)
    yield from (f"✎ {name}: {state}" for name, state in written_lines(submission))
    yield from (f"! {note()}" for note in submission.notes)


def _signature(path: Path) -> str:
    number, name = signature_in(read_document(read_bytes(path)))
    if number and name:
        signed = Text("Student: {name}, {number}", "이름과 학번: {name}, {number}")
        return signed(name=name, number=number)
    return f"! {unsigned(name, number)}"


def _conflicts_in(path: Path) -> list[str]:
    stamps = stamps_of(saved.notebook) if (saved := read_saved(path)) else {}
    return [key for key, stamp in stamps.items() if stamp.get("rivals")]


def _notebooks_in(folder: Path, language: str | None) -> list[Path]:
    """Lists a folder's notebooks. Of a workspace, it takes one for each lesson."""
    course = Course.from_environment()
    if folder.name in LANGUAGES and (folder / INDEX).exists():
        folder, language = folder.parent, folder.name
    if any((each / INDEX).exists() for each in workspace.folders_in(folder)):
        with speaking(language or workspace.language_for(folder)):
            lessons = (lesson_folder(folder, course, each) for each in course.names())
            paths = [workspace.current(each, language) for each in lessons]
        return list(filter(Path.exists, paths))
    files = (each for each in files_in(folder) if each.suffix == ".ipynb")
    return [f for f in files if f.name not in (INDEX, SHEET) and f.parent.name != EARLIER]


def check_path(path: Path, wanted: str | None = None, library: Name = "mytorch") -> bool:
    """Print how a notebook stands or, for a folder, a line for each. True if all is passed."""
    require_existing(path)
    files = _notebooks_in(path, wanted) if path.is_dir() else [path]
    if not files:
        message = Text(
            "There are no notebooks in {path}. mytorch-course lab makes them.",
            "노트북이 없습니다. mytorch-course lab으로 만드세요: {path}",
        )
        raise CourseError(message(path=path))
    found: list[Verdict] = []
    language, unreadable = "en", 0
    for file in files:
        try:
            submission, verdicts = examine(read_document(read_bytes(file)), library, path.is_dir())
        except (Unreadable, RunnerBroken) as problem:
            print(f"✗ {file}: {problem}")
            unreadable += 1
            continue
        passed = sum(verdict.passed for verdict in verdicts)
        language = wanted or submission.language
        found += verdicts
        with speaking(language):
            if path.is_dir():
                marks = "".join(display.MARKS[display.state_of(verdict)] for verdict in verdicts)
                print(f"{marks:<14}{passed:>2}/{len(verdicts):<3} {file.relative_to(path)}")
            else:
                print("\n".join([*_details(submission, verdicts), _signature(file)]))
            if conflicts := _conflicts_in(file):
                print(f"! {CONFLICTS(names=', '.join(conflicts))}")
    if found:
        with speaking(language):
            print("\n" + display.total(found))
    return all(verdict.passed for verdict in found) and not unreadable
