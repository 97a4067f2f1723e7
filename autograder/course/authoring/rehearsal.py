"""Before a lesson is written out: its demonstrations run, and the real runner grades its model answers."""

import contextlib
import json
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from autograder.assignment import Assignment, Verdict
from autograder.base.errors import CourseError
from autograder.checks import display
from autograder.checks.checker import with_exercises
from autograder.checks.exercises import MOST_SECONDS, Exercise
from autograder.course.authoring.source import Block, cell_error
from autograder.course.authoring.specifications import SEED, tried_exercises
from autograder.course.catalog import Course
from autograder.course.distribution.demonstrations import outputs_of
from autograder.course.materials import files_in
from autograder.intake.reading import Unreadable, read_document
from autograder.intake.submission import read_submission
from autograder.runner import limits
from autograder.runner.examiner import Examiner
from autograder.runner.results import RunnerBroken
from mytorch.language import Text, get_language

_DEMONSTRATION = Text(
    "the demonstration ends in {error}\nCorrect it or, to show an error, catch it with try and print it.",
    "예제가 오류로 끝납니다. {error}\n코드를 고치세요. 오류를 보여 주려는 것이라면 try로 받아 출력하세요.",
)
_FAILS = Text(
    "the solution fails its own check. Correct it, or its specification in checks.py.\n",
    "모범 답안이 검사를 통과하지 못합니다. 답안이나 checks.py의 명세를 고치세요.\n",
)
_SLOW = Text(
    "the solution takes over {seconds:g} s in the grader. In checks.py, give it smaller inputs, or more time with "
    "`seconds=`, up to {most}.",
    "모범 답안이 채점기에서 {seconds:g}초를 넘깁니다. checks.py에서 입력을 줄이거나, `seconds=`로 제한 시간을 "
    "늘리세요(최대 {most}).",
)
_TIGHT = Text(
    "the solution takes over half of its {seconds:g} s, so a slower right answer would fail. "
    "Raise `seconds=` in checks.py.",
    "모범 답안이 제한 시간 {seconds:g}초의 절반 넘게 씁니다. 조금 느린 정답이 틀릴 수 있으니 "
    "checks.py에서 `seconds=` 값을 늘리세요.",
)
_NEEDS_PYTORCH = Text(
    'the solution uses what mytorch leaves out. Write `Checks(library="torch")` in checks.py.',
    '모범 답안이 mytorch에 없는 기능을 씁니다. checks.py에 `Checks(library="torch")`라고 적으세요.',
)
_FREE_POINTS = Text(
    "the code that students start from passes already. Change the starter, or add a case that it fails.",
    "학생이 받는 시작 코드가 이미 검사를 통과합니다. starter를 바꾸거나, 그 코드가 틀리는 입력을 넣으세요.",
)
_STAYS = Text(
    "This would stay with you, as the students' notebook does not name it: {names}. To send it out, "
    "link to it, or begin lesson.md with the three lines `---`, `files: [{names}]` and `---`. "
    "Nothing in private/ goes out.",
    "학생용 노트북에 이름이 나오지 않아 배포하지 않는 파일입니다: {names}. 배포하려면 링크를 걸거나, "
    "lesson.md 맨 위에 `---`, `files: [{names}]`, `---` 세 줄을 적으세요. private/ 안의 파일은 배포할 수 없습니다.",
)
_UNGRADABLE = Text(
    "the solved lesson cannot be graded. {cause}",
    "모범 답안을 채운 수업을 채점할 수 없습니다. {cause}",
)


def _seconds(exercise: Exercise) -> float:
    return exercise.seconds or limits.CPU_SECONDS


def _graded(
    assignment: Assignment,
    exercises: Mapping[str, Exercise],
    *notebooks: Any,
    seed: str = SEED,
    library: str = "",
) -> list[dict[str, Verdict]]:
    examiner = Examiner(
        with_exercises(assignment.checker, exercises).using(seed, library or "mytorch")
    )
    documents = (read_document(json.dumps(each).encode()) for each in notebooks)
    with contextlib.closing(examiner.new_runner(is_trusted=True)) as runner:
        submissions = [read_submission(each, assignment) for each in documents]
        return [examiner.examine(runner, each) for each in submissions]


def _problem(verdict: Verdict, exercise: Exercise) -> Text | None:
    if verdict.is_untried or verdict.is_on_fallback:
        return _NEEDS_PYTORCH
    if verdict.failure == "timeout":
        return _SLOW.fill(seconds=_seconds(exercise), most=MOST_SECONDS)
    return None if verdict.passed else Text(*(each + display.as_text(verdict) for each in _FAILS))


def _failed_demonstration(assignment: Assignment) -> tuple[str, Text] | None:
    """The first demonstration that raises. Later ones may fail only for want of it."""
    for key, outputs in outputs_of(assignment, get_language()).items():
        for output in outputs:
            if output.output_type == "error":
                return key, _DEMONSTRATION.fill(error=f"{output.ename}: {output.evalue}")
    return None


def _files_that_stay(course: Course, assignment: Assignment, error: str) -> str:
    """Explains an error that comes of reading a file which students would not get."""
    staying = (
        files_in(course.checks_path(assignment.lesson).parent).keys() - assignment.materials.keys()
    )
    names = sorted(name for name in staying if name.partition("/")[0].removesuffix(".py") in error)
    is_missed = re.search(r"(File|Module)NotFoundError|OSError", error)
    return f"\n{_STAYS(names=', '.join(names[:5]))}" if names and is_missed else ""


def rehearse(course: Course, assignment: Assignment, blocks: list[Block]) -> list[str]:
    """Runs the demonstrations and grades the model answers. Raises problems, and returns warnings."""
    cells = {block.key: block for block in blocks}

    def located(found: list[tuple[str, Text]]) -> list[str]:
        errors = (str(cell_error(cells.get(key, blocks[0]), each)) for key, each in found)
        return [each + _files_that_stay(course, assignment, each) for each in errors]

    exercises = course.exercises(assignment.lesson)
    if assignment.demonstrations and (failed := _failed_demonstration(assignment)):
        raise CourseError(*located([failed]))
    if not exercises:
        return []
    solved = json.loads(assignment.solved)
    hurried = {name: replace(each, seconds=_seconds(each) / 2) for name, each in exercises.items()}
    try:
        verdicts, blank = _graded(assignment, hurried, solved, assignment.blank["en"])
        if tight := [name for name, each in verdicts.items() if each.failure == "timeout"]:
            (verdicts,) = _graded(assignment, exercises, solved)
    except (Unreadable, RunnerBroken) as cause:
        raise cell_error(blocks[0], _UNGRADABLE.fill(cause=cause)) from None
    problems = [(n, found) for n in exercises if (found := _problem(verdicts[n], exercises[n]))]
    if problems:
        raise CourseError("\n".join(located(problems)))
    warnings = [(name, _TIGHT.fill(seconds=_seconds(exercises[name]))) for name in tight]
    warnings += [(name, _FREE_POINTS) for name, each in blank.items() if each.passed]
    return located(warnings)


def failing_model_answers(
    course: Course, assignment: Assignment, seed: str, library: str
) -> list[str]:
    """Names the exercises of a built lesson whose model answers fail on a class's hidden cases."""
    exercises = tried_exercises(course, assignment.lesson)
    if unbuilt := exercises.keys() ^ assignment.exercises.keys():
        return sorted(unbuilt)
    if not exercises:
        return []
    solved = json.loads(assignment.solved)
    (verdicts,) = _graded(assignment, exercises, solved, seed=seed, library=library)
    return [name for name, each in verdicts.items() if not each.passed]
