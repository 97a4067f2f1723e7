"""The calls that a lesson's notebook makes: start, check, hint, yours, progress and drill."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass, field
from difflib import get_close_matches
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from autograder.assignment import Verdict
from autograder.base.errors import CourseError
from autograder.base.files import supply
from autograder.base.installation import ROOT, is_installed
from autograder.base.notebooks import shows_a_pass
from autograder.base.showing import ShownPlainly, shell, show
from autograder.base.text import prose
from autograder.checks import display
from autograder.checks.diagnosis.confirmation import with_diagnosis
from autograder.checks.exercises import NOT_RUN, Exercise
from autograder.checks.judge import judge
from autograder.checks.libraries import MyTorch
from autograder.checks.observe import observe
from autograder.course.catalog import IS_KIT, UPDATE_THE_KIT, Course
from autograder.course.places import HAND_IN, RUN_ALL, place
from autograder.course.points import points_line, unsigned
from autograder.course.worked_answers import WorkedAnswer, worked_answers
from mytorch.language import Text

if TYPE_CHECKING:
    from autograder.course.questions.drill import Drill

SEED_VARIABLE = "MYTORCH_COURSE_SEED"
_PUBLIC_SEED = "public"

_NOT_RUN_YET = Text(
    "{n} of your answers have not run since the kernel started, so they cannot be counted. What you wrote is "
    "still there: choose {menu}.",
    "커널을 시작한 뒤 아직 실행하지 않은 답이 {n}개 있어 진행 상황을 셀 수 없습니다. 써 둔 답은 그대로 있으니 "
    "[{menu}] 메뉴를 고르세요.",
)
_CHANGED_SINCE = Text(
    "It passed its check, and a later cell has changed something that it uses. It earns its points "
    "if its check passes when the notebook is run from top to bottom.",
    "검사는 통과했지만, 그 뒤의 셀이 이 답에서 쓰는 것을 바꿨습니다. 노트북을 위에서부터 차례로 실행했을 때 "
    "검사를 통과하면 점수를 받습니다.",
)
_STUCK = Text("Stuck? Run `{call}` in a new cell.", "막혔다면 새 셀에서 실행해 보세요: `{call}`")
_NOT_PASSED = Text("{name}: not passed yet", "{name}: 아직 통과하지 못했습니다")
_NOT_ATTEMPTED = Text("{name}: not attempted yet", "{name}: 아직 풀지 않았습니다")
_NEXT_HINT = Text(
    "Run this cell again for the next one.", "이 셀을 다시 실행하면 다음 힌트가 열립니다."
)

_NEXT_THE_ANSWER = Text(
    "That was the last hint. If you are still stuck, run this cell again for the model answer.",
    "마지막 힌트입니다. 그래도 막힌다면 이 셀을 다시 실행해 모범 답안을 보세요.",
)
_THE_ANSWER = Text("The model answer, and why it works", "모범 답안과 풀이")
_NOW_YOURSELF = Text(
    "Now close this, and write it again from memory.", "이제 답안을 덮고 직접 다시 작성해 보세요."
)
_RUNS_YOURS = Text("This runs on your `{name}`.", "직접 작성한 코드로 실행합니다: `{name}`")
_RUNS_STAND_IN = Text(
    "Your `{name}` does not pass yet, so this runs on a stand-in. Run this cell again once it does.",
    "아직 검사를 통과하지 못한 답이라 대체 코드로 실행합니다: `{name}`. 통과한 뒤 이 셀을 다시 실행해 보세요.",
)

T = TypeVar("T")


@dataclass
class _Notebook:
    """What the calls remember while the kernel runs."""

    lesson: str = ""
    exercises: dict[str, Exercise] = field(default_factory=dict)
    drill: Drill | None = None
    hints_opened: Counter[str] = field(default_factory=Counter)
    passed_last_time: set[str] = field(default_factory=set)


_notebook = _Notebook()


class CheckFailed(ShownPlainly, AssertionError):
    """Raised by a check that did not pass, which is how nbgrader knows."""


def _install_einops() -> None:
    """A kit that a set-up cell has only unpacked came without the packages that it needs."""
    if ".mytorch-kit" in ROOT.parts and not is_installed("einops"):
        subprocess.run([sys.executable, "-m", "pip", "install", "--quiet", "einops"])


def start(lesson: str) -> None:
    """Load a lesson's checks, and ``%%strides``. The notebook's set-up cell calls this."""
    if (ipython := shell()) is not None:
        ipython.extension_manager.load_extension("mytorch")  # silent if it is loaded already
    _install_einops()
    course = Course.from_environment()
    _notebook.exercises = {}
    try:
        _notebook.exercises = dict(course.exercises(lesson))
    except CourseError as error:
        vars(error)["_render_traceback_"] = CheckFailed(str(error))._render_traceback_
        raise
    _notebook.lesson, _notebook.drill = course.find(lesson), None
    with contextlib.suppress(OSError, CourseError):  # in Colab, only the notebook is there
        supply(Path(), course.assignment(_notebook.lesson).materials)


def _find(name: object) -> Exercise:
    """The open lesson's exercise. A student may give the function in place of its name."""
    name, exercises = str(getattr(name, "__name__", name)), _notebook.exercises
    if name in exercises:
        return exercises[name]
    if not exercises:
        message = Text(
            "Run the set-up cell at the top of the notebook first.",
            "노트북 맨 위의 준비 셀을 먼저 실행하세요.",
        )
        raise CheckFailed(message())
    message = Text(
        "This lesson has no exercise named {name!r}. Try: {names}",
        "이 수업에 없는 문제 이름입니다: {name!r}. 가능한 이름: {names}",
    )
    close = get_close_matches(name, exercises)
    advice = f"\n{UPDATE_THE_KIT()}" if IS_KIT and not close else ""
    raise CheckFailed(message(name=name, names=", ".join(close or exercises)) + advice)


def _verdict(exercise: Exercise, namespace: dict[str, Any], seed: str | None = None) -> Verdict:
    history = namespace.get("_ih", [])  # IPython's list of the cells that have run
    try:
        with MyTorch().usual_settings():
            cases = exercise.cases(seed)
            return judge(exercise, cases, observe(exercise.request(cases), namespace, history))
    except KeyboardInterrupt:
        stopped = Text(
            "{name}: you stopped the check. Is there a loop that never ends?",
            "{name}: 검사를 중단했습니다. 끝나지 않는 반복문이 있지 않나요?",
        )
        raise CheckFailed(stopped(name=exercise.name)) from None


def check(name: str, *, hidden: bool = False) -> None:
    """Try an answer, and explain what is wrong with it. With `hidden`, add fresh inputs."""
    exercise = _find(name)
    seed = os.environ.get(SEED_VARIABLE, _PUBLIC_SEED) if hidden else None
    namespace = sys._getframe(1).f_globals
    verdict = _verdict(exercise, namespace, seed)
    if not hidden and "NBGRADER_EXECUTION" not in os.environ:  # grading should not wait for advice
        with MyTorch().usual_settings():
            verdict = with_diagnosis(exercise, verdict, namespace, namespace.get("_ih", []))
    if verdict.passed:
        _notebook.passed_last_time.add(exercise.name)
        show(display.as_text(verdict), display.as_html(verdict))
        return
    _notebook.passed_last_time.discard(exercise.name)
    footer = _STUCK(call=f'hint("{exercise.name}")') if exercise.hints else ""
    show(display.as_text(verdict), display.as_html(verdict, footer))
    if place() == "colab":  # whose Run all would stop at the first exercise that was skipped
        return
    message = _NOT_ATTEMPTED if verdict.failure == "blank" else _NOT_PASSED
    raise CheckFailed(message(name=exercise.name))


def yours(name: str, stand_in: T) -> T:
    """The student's answer if it passes its check, and otherwise the stand-in. It says which."""
    namespace, exercise = sys._getframe(1).f_globals, _notebook.exercises.get(name)
    is_theirs = exercise is not None and _verdict(exercise, namespace).passed
    line = (_RUNS_YOURS if is_theirs else _RUNS_STAND_IN)(name=name)
    show(line, display.panel("passed" if is_theirs else "blank", f"<p>{prose(line)}</p>"))
    return cast(T, namespace[name]) if is_theirs else stand_in


def _worked_answer(exercise: Exercise) -> WorkedAnswer | None:
    is_ours = not (exercise.is_sealed or Course.from_environment().is_own(_notebook.lesson))
    return worked_answers(_notebook.lesson).get(exercise.name) if is_ours else None


def hint(name: str) -> None:
    """Open one more of an exercise's hints and, after the last, its model answer if that is at hand."""
    exercise = _find(name)
    _notebook.hints_opened[exercise.name] += 1
    opened, worked = (
        exercise.hints[: _notebook.hints_opened[exercise.name]],
        _worked_answer(exercise),
    )
    label = Text("Hint {n} of {total}", "힌트 {n}/{total}")
    lines = [
        f"{label(n=n, total=len(exercise.hints))}: {text()}" for n, text in enumerate(opened, 1)
    ]
    if not opened:
        lines.append(Text("This exercise has no hints.", "이 문제에는 힌트가 없습니다.")())
    is_past_the_last = _notebook.hints_opened[exercise.name] > len(exercise.hints)
    if len(opened) < len(exercise.hints):
        lines.append(_NEXT_HINT())
    elif worked and not is_past_the_last:
        lines.append(_NEXT_THE_ANSWER())
    html = "".join(f"<p>{prose(line)}</p>" for line in lines)
    if worked and is_past_the_last:
        why = Text(worked["en"], worked["ko"])()
        lines += [f"{_THE_ANSWER()}:", worked["code"], why, _NOW_YOURSELF()]
        html += (
            f'<details><summary style="cursor: pointer"><b>{escape(_THE_ANSWER())}</b></summary>'
            f'<pre style="line-height: 1.4; white-space: pre; overflow-x: auto; margin: .5em 0">'
            f"{escape(worked['code'])}</pre>"
            f"<p>{prose(why)}</p><p>{escape(_NOW_YOURSELF())}</p></details>"
        )
    show("\n".join(lines), display.panel("blank", html))


def _in_a_line(verdict: Verdict) -> str:
    if not verdict.passed and verdict.name in _notebook.passed_last_time:
        return _CHANGED_SINCE()
    return display.headline(verdict).partition("\n")[0]


def _before_handing_in(verdicts: list[Verdict], namespace: dict[str, Any]) -> list[str]:
    """The points, a missing name or number, and the steps that are true where this runs."""
    notes = [unsigned(namespace.get("student_name"), namespace.get("student_number"))]
    with contextlib.suppress(CourseError):  # a lesson that its author has not built has no points
        assignment = Course.from_environment().assignment(_notebook.lesson)
        if assignment.exercises.keys() == _notebook.exercises.keys():
            notes.insert(0, points_line(verdicts, assignment))
    notes = [note for note in notes if note and note != display.total(verdicts)]
    return [*notes, HAND_IN[place()]()]


def progress() -> None:
    """Check every exercise of the lesson again, and show a table of where you stand."""
    namespace = sys._getframe(1).f_globals
    verdicts = [_verdict(exercise, namespace) for exercise in _notebook.exercises.values()]
    total, notes = display.total(verdicts), _before_handing_in(verdicts, namespace)
    if waiting := sum(verdict.summary == NOT_RUN for verdict in verdicts):
        total, notes = _NOT_RUN_YET(n=waiting, menu=RUN_ALL[place()]()), []
    rows = [(display.MARKS[display.state_of(v)], v.name, _in_a_line(v)) for v in verdicts]
    cell = '<td style="text-align: left">{}</td>'
    table = "".join(f"<tr>{''.join(cell.format(escape(c)) for c in row)}</tr>" for row in rows)
    text = "\n".join([total, *(f"{mark} {name}: {words}" for mark, name, words in rows), *notes])
    below = "".join(f"<p>{escape(note)}</p>" for note in notes)
    show(text, f"<p><b>{escape(total)}</b></p><table>{table}</table>{below}")


def _lessons_done() -> list[str]:
    """The open lesson, and those beside it that show a pass. Where it is alone, as in Colab, all up to it."""
    names, here = Course().names(), _notebook.lesson
    beside = [
        Path(up, name, f"{name}.ipynb") for up in ("..", ".") for name in names if name != here
    ]
    if not (found := [path for path in beside if path.is_file()]):
        return [name for name in names if name <= here] if here in names else names
    done = [here]
    for path in found:
        with contextlib.suppress(ValueError, LookupError):  # a damaged notebook
            if any(map(shows_a_pass, json.loads(path.read_bytes())["cells"])):
                done.append(path.stem)
    return done


def drill(*lessons: str | int) -> Drill:
    """Endless practice questions on these lessons. With "done", on all that you have worked on.

    Without any, the last drill goes on, or the open lesson's begins.
    """
    from autograder.course.questions import KINDS, kinds_for, kinds_in
    from autograder.course.questions.drill import Drill

    if _notebook.drill and not lessons:
        return _notebook.drill
    if lessons == ("done",):
        lessons = tuple(lesson for lesson in _lessons_done() if kinds_in(lesson)) or ("02",)
    is_early = _notebook.lesson in ("00-start", "01-tensors")  # they have no questions of their own
    own = kinds_for(["02"]) if is_early else kinds_in(_notebook.lesson)
    try:
        kinds = kinds_for(lessons) or own or KINDS
    except CourseError as error:
        raise CheckFailed(str(error)) from None
    if _notebook.drill is None or list(_notebook.drill.weights) != kinds:
        _notebook.drill = Drill(kinds)
    return _notebook.drill
