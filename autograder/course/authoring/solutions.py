"""The code of an exercise's solution cell."""

import ast
import inspect
import io
import re
import textwrap
import tokenize
from collections.abc import Sequence
from typing import Any

import mytorch
from autograder.assignment import Verdict
from autograder.base.notebooks import CODE_STUB
from autograder.checks.exercises import Exercise
from autograder.checks.judge import judge
from autograder.checks.libraries import BY_NAME, Name
from autograder.checks.observe import observe
from autograder.course.authoring.source import ModelCode, cell_error
from mytorch.language import Text
from mytorch.reference import answers

_BEGIN, _END = "### BEGIN SOLUTION", "### END SOLUTION"
_MARKER = re.compile(r"#.*\b(BEGIN|END) (SOLUTION|HIDDEN TESTS)\b")
_REGION = re.compile(r"(?ms)^([ \t]*)#[^\n]*BEGIN SOLUTION.*?END SOLUTION[^\n]*\n?")
_UNPAIRED = Text(
    "each `### BEGIN SOLUTION` needs one `### END SOLUTION` after it, each on a line of its own. "
    "Tests belong in checks.py",
    "`### BEGIN SOLUTION`마다 그 뒤에 `### END SOLUTION`이 하나씩 있어야 하고, 각각 별도의 줄에 써야 합니다. "
    "테스트는 checks.py에 적으세요",
)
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


def _marked_lines(answer: ModelCode, lines: Sequence[str]) -> set[int]:
    """The places of the lines that the author has put between nbgrader's markers, with those."""
    marked, is_inside = set(), False
    for at, line in enumerate(lines):
        if marker := _MARKER.search(line):
            if marker[2] != "SOLUTION" or (marker[1] == "BEGIN") == is_inside:
                raise cell_error(answer, _UNPAIRED)
            if not line.lstrip().startswith("#"):
                raise cell_error(answer, _UNPAIRED)
            is_inside = not is_inside
        if marker or is_inside:
            marked.add(at)
    if is_inside:
        raise cell_error(answer, _UNPAIRED)
    return marked


def _body_starts(answer: ModelCode, function: ast.FunctionDef, lines: Sequence[str]) -> int:
    """The place of the first line after a function's `def` and its docstring."""
    first = function.body[0]
    if lines[first.lineno - 1].encode()[: first.col_offset].strip():
        raise cell_error(answer, _ONE_LINE)
    if ast.get_docstring(function) is not None and function.body[1:]:
        if function.body[1].lineno == first.end_lineno:
            raise cell_error(answer, _ONE_LINE)
        return first.end_lineno or first.lineno
    start = min(each.lineno for each in (first, *getattr(first, "decorator_list", ()))) - 1
    while lines[start - 1].lstrip()[:1] in ("#", ""):
        start -= 1
    return start


def _without_comments(lines: Sequence[str], places: range) -> list[str]:
    """Some of the lines, less their comments, which may give the answer away."""
    tokens = tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline)
    starts = {each.start[0] - 1: each.start[1] for each in tokens if each.type == tokenize.COMMENT}
    cut = ((at, lines[at][: starts.get(at)].rstrip()) for at in places)
    return [line for at, line in cut if line or at not in starts]


def with_markers(answer: ModelCode, exercise: Exercise) -> str:
    """Marks what nbgrader takes out: what the author has marked, or a function's body, or the whole cell."""
    lines = solution_code(answer).splitlines()
    marked = _marked_lines(answer, lines)
    if exercise.is_prediction or exercise.starter:
        return "\n".join([_BEGIN, *(each for each in lines if not _MARKER.search(each)), _END])
    last = ast.parse("\n".join(lines)).body[-1]
    if not isinstance(last, ast.FunctionDef) or last.name != answer.key:
        raise cell_error(answer, _NO_DEFINITION.fill(name=answer.key))
    if max(marked, default=0) >= last.lineno:
        return "\n".join(lines)
    body, indent = _body_starts(answer, last, lines), " " * last.body[0].col_offset
    head = _without_comments(lines, range(last.lineno - 1, body))
    return "\n".join(
        [*lines[: last.lineno - 1], *head, indent + _BEGIN, *lines[body:], indent + _END]
    )


def for_students(code: str, name: str) -> str:
    """An answer cell without its marked parts. Those above the `def` leave no stub, which would raise."""
    definition = max(re.finditer(rf"(?m)^def {name}\b", code), key=re.Match.start).start()

    def stub(region: re.Match[str]) -> str:
        return "" if region.end() <= definition else textwrap.indent(CODE_STUB, region[1]) + "\n"

    return _REGION.sub(stub, code).strip()


def shown_beside_the_def(starter: str, name: str) -> list[str]:
    """The lines that students get of an answer, beyond its `def`, its docstring and imports."""
    try:
        last = ast.parse(starter).body[-1]
    except SyntaxError:  # the author's markers cut a statement in two
        return starter.splitlines()
    expected = {each.strip() for each in CODE_STUB.splitlines()} | {""}
    lines: list[str | None] = list(starter.splitlines())
    if isinstance(last, ast.FunctionDef) and last.name == name:
        first = last.body[0]
        for at in range(last.lineno - 1, first.lineno - 1):
            lines[at] = lines[at] if "#" in str(lines[at]) else None
        if ast.get_docstring(last) is not None:
            for at in range(first.lineno - 1, first.end_lineno or 0):
                lines[at] = None
    shown = (each for each in lines if each and each.strip() not in expected)
    return [each for each in shown if not each.startswith(("import ", "from "))]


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
