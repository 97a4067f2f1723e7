"""An exam's checks as students get them: the examples with their recorded results, and the answers' forms."""

import ast
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from autograder.assignment import Assignment
from autograder.checks.exercises import Case, Checks, Exercise
from autograder.checks.observe import Call, Request

Record = dict[str, Any]

_MODULE = """\
from autograder.checks.sealed import read_records

checks = read_records({records!r})
"""


@dataclass(frozen=True)
class _Sealed(Exercise):
    """An exercise that has a `record` in place of its specification."""

    record: Record = field(default_factory=dict)
    is_sealed: ClassVar[bool] = True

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
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, (ast.FunctionDef, ast.ClassDef)) and ast.get_docstring(node):
            node.body = node.body[1:] or [ast.Pass()]
    return ast.unparse(tree)


def _result_alone(call: Call) -> Call:
    """The call without an error's line and message, which would quote the specification."""
    if "raised" not in call:
        return call
    return {"raised": {"types": call["raised"]["types"], "message": "", "line": "", "own": True}}


def _record(exercise: Exercise, starter: str) -> Record:
    """What students get of an exercise. It lists each field, so that nothing goes out by default."""
    cases = exercise.cases()[: len(exercise.examples)]
    expected = exercise.run(exercise.spec) if exercise.is_prediction else None
    driver = exercise.driver_source
    return {
        "name": exercise.name,
        "library": exercise.library,
        "starter": starter,
        "keys": list(map(repr, expected)) if isinstance(expected, dict) else None,
        "parameters": None if exercise.is_prediction else exercise.parameters,
        "cases": [[case.args, _result_alone(case.expected)] for case in cases],
        "is_driven": bool(driver),
        "driver": _without_prose(driver) if driver and cases else None,
        "settings": {
            name: getattr(exercise, name) for name in ("memory", "strides", "tolerance", "seconds")
        },
    }


def records_of(assignment: Assignment, exercises: Mapping[str, Exercise]) -> str:
    """The exercises as JSON, for `read_records`."""
    return json.dumps([_record(each, assignment[name].starter) for name, each in exercises.items()])


def _exercise(record: Record) -> Exercise:
    keys = record["keys"]
    blanks = dict.fromkeys(map(ast.literal_eval, keys)) if keys else None
    return _Sealed(
        record["name"],
        lambda: blanks,
        hints=(),
        starter=record["starter"],
        examples=[()] * len(record["cases"]),  # every case is an example; only their number is read
        library=record["library"],
        record=record,
        **record["settings"],
    )


def read_records(text: str) -> Checks:
    exercises = {each["name"]: _exercise(each) for each in json.loads(text)}
    return Checks(exercises, library=next((each.library for each in exercises.values()), "mytorch"))


def sealed_module(assignment: Assignment, exercises: Mapping[str, Exercise]) -> bytes:
    """What a kit holds in place of the lesson's checks.py."""
    return _MODULE.format(records=records_of(assignment, exercises)).encode()
