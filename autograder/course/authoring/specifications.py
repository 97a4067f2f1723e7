"""Loads a lesson's checks.py and tries it out, naming the line of whatever is wrong."""

import contextlib
import inspect
import traceback
from collections.abc import Iterator
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.checks import credit, wire
from autograder.checks.exercises import FILE_ADVICE, BadCheck, Exercise
from autograder.course.catalog import Course
from mytorch.language import Text

SEED = "build"

_FIX_THE_LINE = Text("Correct this line: {line}", "이 줄을 고치세요: {line}")
_NO_UNITS = Text(
    "`partial` needs two or more parts or groups. Return a tuple or a dict, or give a function of the inputs "
    "that names each case's group.",
    "`partial`을 쓰려면 부분이나 그룹이 둘 이상 있어야 합니다. 튜플이나 딕셔너리를 반환하거나, 입력을 받아 그룹 이름을 "
    "돌려주는 함수를 지정하세요.",
)
_RARE_UNITS = Text(
    "Only hidden cases have {names}. Use `draw.turn`, or add an example, so that students meet every kind.",
    "숨은 입력에만 나오는 것: {names}. 학생도 모든 종류를 볼 수 있게 `draw.turn`을 쓰거나 예제를 넣으세요.",
)
_BAD_WEIGHTS = Text(
    "`weights` needs `partial`, and takes a positive number for any of: {names}",
    "`weights`는 `partial`과 함께 쓰고, 다음 이름에 양수를 지정하세요: {names}",
)
_NO_CASES = Text(
    "It has no case, so any answer would pass. Raise `count`, or add an example.",
    "입력이 하나도 없어 어떤 답이든 통과합니다. `count`를 늘리거나 예제를 넣으세요.",
)
_NOT_DATA = Text(
    "A {what} cannot be compared. Use tensors of up to {most} elements, numbers, strings, and tuples, lists and "
    "dicts of them; try any other object through a `driver`.",
    "비교할 수 없는 값입니다: {what}. 원소 {most}개 이하의 텐서, 숫자, 문자열과 이들의 튜플, 리스트, "
    "딕셔너리를 쓰세요. "
    "그 밖의 객체는 `driver`로 검사하세요.",
)


def place_of(exercise: Exercise) -> str:
    if exercise.line:
        return f"checks.py:{exercise.line}"
    code = inspect.unwrap(exercise.spec).__code__
    return f"{code.co_filename}:{code.co_firstlineno}"


@contextlib.contextmanager
def _located(path: Path, start: int = 1) -> Iterator[None]:
    """Turns an error in checks.py into one that names its line, or else the line `start`."""
    try:
        yield
    except CourseError:
        raise
    except Exception as error:
        lines = [each.strip() for each in path.read_text("utf-8", "replace").splitlines()]
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f.lineno for f in reversed(frames) if f.filename == str(path)), start) or start
        if isinstance(error, BadCheck):
            if error.line and error.line in lines[start:]:
                line = lines.index(error.line, start) + 1
            raise CourseError(f"{path}:{line}: {error}") from error
        said = str(error)
        if isinstance(error, SyntaxError):
            line, said = error.lineno or line, error.msg
        shown = "".join(lines[line - 1 : line])
        fix = FILE_ADVICE() if isinstance(error, FileNotFoundError) else _FIX_THE_LINE(line=shown)
        raise CourseError(f"{path}:{line}: {type(error).__name__}: {said}\n{fix}") from error


def _opaque_in(value: wire.Wire) -> Iterator[str]:
    """Names the types in a value that cannot be compared: any two of one type would count as equal."""
    if isinstance(value, list) and value[:1] == ["opaque"]:
        yield value[1]
    elif isinstance(value, list):
        yield from (each for item in value[1:] for each in _opaque_in(item))


def _try_out(exercise: Exercise) -> None:
    cases = exercise.cases(SEED)
    values = [part for case in cases for part in (case.args, case.expected.get("result"))]
    if exercise.is_prediction:
        values = [wire.encode(exercise.run(exercise.spec))]
    elif not cases:
        raise BadCheck(_NO_CASES)
    if what := next(_opaque_in(["list", *values]), None):
        raise BadCheck(_NOT_DATA.fill(what=what, most=wire.MAX_ELEMENTS))
    exercise.request(cases)
    units = []
    if exercise.partial:
        units = credit.units(exercise, [each for each in cases if not each.hidden])
        if len(units) < 2:
            raise BadCheck(_NO_UNITS)
        if rare := [each for each in credit.units(exercise, cases) if each not in units]:
            raise BadCheck(_RARE_UNITS.fill(names=rare))
    if not all(name in units and weight > 0 for name, weight in exercise.weights.items()):
        raise BadCheck(_BAD_WEIGHTS.fill(names=units))


def tried_exercises(course: Course, lesson: str) -> dict[str, Exercise]:
    """Loads a lesson's exercises, and makes each one's cases to see that it is sound."""
    path = course.checks_path(lesson)
    with _located(path):
        exercises = course.exercises(lesson)
    for exercise in exercises.values():
        with _located(path, int(place_of(exercise).rpartition(":")[2])):
            _try_out(exercise)
    return exercises
