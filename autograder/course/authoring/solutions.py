"""The code of an exercise's solution cell."""

import ast
import inspect
from collections.abc import Sequence
from typing import Any

import mytorch
from autograder.assignment import Verdict
from autograder.checks.exercises import Exercise
from autograder.checks.judge import judge
from autograder.checks.libraries import BY_NAME, Name
from autograder.checks.observe import observe
from autograder.course.authoring.source import ModelCode, cell_error
from mytorch.language import Text
from mytorch.reference import answers

_BEGIN, _END = "### BEGIN SOLUTION", "### END SOLUTION"
_NO_DEFINITION = Text(
    "the cell must end with def {name}, or the check needs a starter",
    "셀을 이 함수의 정의로 끝내거나, checks.py에 starter를 지정하세요: def {name}",
)
_EMPTY = Text(
    "the cell is empty. Write the model answer in it", "셀이 비어 있습니다. 모범 답안을 적으세요"
)
_ONE_LINE = Text(
    "students get the def line, so put the function's body on a line of its own",
    "def 줄은 학생에게 보이므로, 함수 본문은 다음 줄에 쓰세요",
)


def solution_code(answer: ModelCode) -> str:
    """The code of a model answer. That of a classic exercise comes from mytorch.reference."""
    if answer.code:
        return answer.code
    if answer.key not in mytorch.CLASSIC_EXERCISES:
        raise cell_error(answer, _EMPTY)
    source = inspect.getsource(getattr(answers, answer.key))
    function: Any = ast.parse(source).body[0]
    lines, docstring = source.splitlines(), function.body[0]
    # The cell is the same in both languages, so it holds no prose.
    return "\n".join(lines[: docstring.lineno - 1] + lines[docstring.end_lineno :])


def with_markers(answer: ModelCode, exercise: Exercise) -> str:
    """Mark what nbgrader takes out: a function's body, or else the whole cell."""
    code = solution_code(answer)
    if exercise.is_prediction or exercise.starter:
        return f"{_BEGIN}\n{code}\n{_END}"
    last = ast.parse(code).body[-1]
    if not isinstance(last, ast.FunctionDef) or last.name != answer.key:
        raise cell_error(answer, _NO_DEFINITION.fill(name=answer.key))
    if last.body[0].lineno == last.lineno:
        raise cell_error(answer, _ONE_LINE)
    lines, body = code.splitlines(), last.body[0].lineno - 1
    while lines[body - 1].lstrip().startswith("#"):
        body -= 1
    return "\n".join([*lines[:body], f"    {_BEGIN}", *lines[body:], f"    {_END}"])


def try_answer(
    exercise: Exercise,
    code: str,
    seeds: Sequence[str | None] = (None,),
    library: Name | None = None,
) -> Verdict:
    """Check trusted code in this process, as a notebook would. Returns the first failure."""
    given = BY_NAME[library or exercise.library]().given()
    namespace: dict[str, Any] = {"__name__": "__main__", **given}
    exec(code, namespace)
    for seed in seeds:
        cases = exercise.cases(seed)
        verdict = judge(exercise, cases, observe(exercise.request(cases), namespace, [code]))
        if not verdict.passed:
            break
    return verdict
