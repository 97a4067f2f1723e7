"""An own lesson's checks as students get them: recorded results in place of the specifications.

For homework those are of all the visible cases, and come with the hints and the rules. For an exam
they are of the examples alone. A prediction's result is its answer, so only its form is checked.
"""

import ast
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from autograder.assignment import Assignment
from autograder.base.syntax import parse
from autograder.checks import wire
from autograder.checks.exercises import Case, Checks, Exercise
from autograder.checks.observe import Call, Request
from autograder.checks.rules import recipe_of, rule_from
from mytorch.language import Text

Record = dict[str, Any]

_OF_A_RESULT = ("result", "changed", "memory", "strides")
_MODULE = """\
from autograder.checks.recorded import read_records

checks = read_records({records!r})
"""


@dataclass(frozen=True)
class _Recorded(Exercise):
    """An exercise that has a `record` in place of its specification."""

    record: Record = field(default_factory=dict)

    @property
    def is_prediction(self) -> bool:
        return self.record["parameters"] is None

    @property
    def parameters(self) -> list[str]:
        return list(self.record["parameters"])

    @property
    def driver_source(self) -> str | None:
        source: str | None = self.record["driver"]
        return source

    def cases(self, hidden_seed: str | None = None) -> list[Case]:
        return [Case(args, expected, False) for args, expected in self.record["cases"]]

    def request(self, cases: Sequence[Case]) -> Request:
        request = super().request(cases)
        if not (cases or self.is_prediction or self.record["is_driven"]):
            request["arguments"] = len(self.parameters)
        return request


def _without_prose(source: str) -> str:
    tree = parse(source)
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


def _result_alone(call: Call) -> Call:
    """The call without what it printed, or an error's line and message, which quote the specification."""
    if "raised" in call:
        return {
            "raised": {"types": call["raised"]["types"], "message": "", "line": "", "own": True}
        }
    return cast(Call, {name: value for name, value in call.items() if name in _OF_A_RESULT})


def _record(exercise: Exercise, starter: str, is_exam: bool) -> Record:
    """What students get of an exercise. It lists each field, so that nothing goes out by default."""
    has_few = is_exam or exercise.is_network
    cases = exercise.cases()[: len(exercise.examples) if has_few else None]
    expected = (
        exercise.run(exercise.spec) if exercise.is_prediction and not exercise.is_computed else None
    )
    driver, recipes = exercise.driver_source, list(map(recipe_of, exercise.rules))
    is_whole = not exercise.is_prediction and None not in recipes
    return {
        "name": exercise.name,
        "library": exercise.library,
        "checked": "examples" if is_exam else "all" if is_whole else "part",
        "starter": starter,
        "keys": list(map(repr, expected)) if isinstance(expected, dict) else None,
        "parameters": None if exercise.is_prediction else exercise.parameters,
        "cases": [[case.args, _result_alone(case.expected)] for case in cases],
        "examples": len(exercise.examples),
        "hints": [] if is_exam else exercise.hints,
        "rules": [] if is_exam else list(filter(None, recipes)),
        "is_driven": bool(driver),
        "driver": _without_prose(driver) if driver and cases else None,
        "settings": {
            name: getattr(exercise, name)
            for name in ("memory", "strides", "tolerance", "seconds", "is_computed", "is_network")
        },
    }


def records_of(assignment: Assignment, exercises: Mapping[str, Exercise], is_exam: bool) -> str:
    """The exercises as JSON, for `read_records`."""
    starters = ((each, assignment[name].starter) for name, each in exercises.items())
    return json.dumps([_record(*each, is_exam) for each in starters])


def _exercise(record: Record) -> Exercise:
    keys = record["keys"]
    blanks = dict.fromkeys(map(ast.literal_eval, keys)) if keys else None
    return _Recorded(
        record["name"],
        lambda: blanks,
        hints=[Text(*each) for each in record["hints"]],
        rules=list(map(rule_from, record["rules"])),
        checked=record["checked"],
        starter=record["starter"],
        examples=[wire.decode(args) for args, _ in record["cases"][: record["examples"]]],
        library=record["library"],
        record=record,
        **record["settings"],
    )


def read_records(text: str) -> Checks:
    exercises = {each["name"]: _exercise(each) for each in json.loads(text)}
    return Checks(exercises, library=next((each.library for each in exercises.values()), "mytorch"))


def recorded_module(
    assignment: Assignment, exercises: Mapping[str, Exercise], is_exam: bool
) -> bytes:
    """What a kit holds in place of the lesson's checks.py."""
    return _MODULE.format(records=records_of(assignment, exercises, is_exam)).encode()


def is_recorded(module: bytes) -> bool:
    return module.startswith(_MODULE.splitlines()[0].encode())
