"""The model answers as specifications, for the exercises that have none of their own."""

import contextlib
import io
import json
import linecache
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.base.errors import CourseError
from autograder.checks.exercises import Checks
from autograder.checks.libraries import BY_NAME
from autograder.intake.dependencies import Dependencies
from autograder.intake.statements import Statement, statements_in
from mytorch.language import Text

MODELS = ".model-answers.json"
"""Beside checks.py, as `build` writes it: for each such exercise, all the code that its answer needs."""

_NO_MODEL = Text(
    "{path}: There is no model answer to {name}. Write it in lesson.md, and build the lesson.",
    "{path}: 모범 답안이 없습니다: {name}. lesson.md에 적은 뒤 빌드하세요.",
)
_FAILS = Text(
    "{path}: The model answer to {name} fails. {error}",
    "{path}: {name} 모범 답안에서 오류가 납니다. {error}",
)


def code_needed(cells: Mapping[str, str]) -> dict[str, str]:
    """For each of a lesson's code cells, by its key: the statements up to it that give that name its value."""
    statements, found = list[Statement](), {}
    for key, code in cells.items():
        statements += statements_in(code, frozenset())
        if any(key in each.binds for each in statements):
            needs = Dependencies(statements, frozenset({"torch", "np", "viz"})).of(key)
            found[key] = "\n".join(each.source for each in needs)
    return found


def take_model_answers(checks: Checks, path: Path, models: str) -> None:
    """Completes the checks at a path with their lesson's `MODELS`."""
    codes = json.loads(models or "{}")
    for name, take in checks.unspecified.items():
        if name not in codes:
            raise CourseError(_NO_MODEL(path=path, name=name))
        code, filename = codes[name], f"<model answer to {path.parent.name}/{name}>"
        linecache.cache[filename] = (len(code), None, code.splitlines(True), filename)
        namespace: dict[str, Any] = {"__name__": "__main__", **BY_NAME[checks.library]().given()}
        try:
            with contextlib.chdir(path.parent), contextlib.redirect_stdout(io.StringIO()):
                exec(compile(code, filename, "exec"), namespace)
        except Exception as error:  # whatever the author's code raises
            raise CourseError(
                _FAILS(path=path, name=name, error=f"{type(error).__name__}: {error}")
            ) from None
        take(namespace[name])
