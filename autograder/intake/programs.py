"""A notebook as the steps of running it: statements, and the places where each answer is checked."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

from autograder.assignment import Assignment, Conventions
from autograder.intake.demonstrations import needed, reads_history
from autograder.intake.reading import Cell
from autograder.intake.statements import Statement

_MOST_PLACES = 3


class CodeStep(NamedTuple):
    """Run a statement."""

    source: str
    cell: int
    """IPython's count of it. An error stops the rest of the cell."""
    is_ours: bool = False
    is_shown: bool = False
    """Whether its value becomes the cell's result."""
    typed: str = ""
    """The whole cell, where the notebook looks at its own history."""


class CheckStep(NamedTuple):
    """Observe an answer."""

    name: str
    at_end: bool = False
    test: str = ""
    """What the observer is to run, as JSON, if it must not have that any sooner."""


class SetUpStep(NamedTuple):
    """Have the observer prepare something, such as a hand-in's files."""

    order: str
    """As JSON."""


Step = CodeStep | CheckStep | SetUpStep


class Program(NamedTuple):
    as_written: Sequence[Step] = ()
    repaired: Sequence[Step] = ()
    """For what fails as written: the same with its damage repaired, and no error stopping a cell."""


class Part(NamedTuple):
    """A cell and the statements that were found in it."""

    cell: Cell
    statements: Sequence[Statement]


@cache
def _lessons_call(conventions: Conventions) -> re.Pattern[str]:
    """Matches a call of the lesson's own. Group 1 is set for a test, and group 2 is the exercise."""
    functions = "|".join([f"({conventions.test_call})", *conventions.other_calls])
    return re.compile(rf"""(?:{functions})\(\s*(?:["']?(\w+)["']?[^()]*)?\)[\s;]*(#.*)?""")


def _places(parts: Sequence[Part], assignment: Assignment) -> dict[tuple[int, int], list[str]]:
    """The exercises to check before each statement, by the numbers of the cell and the statement.

    Each is checked in its test cell, or else at any call of check, or else after its answer.
    """
    pattern = _lessons_call(assignment.checker.conventions)
    labelled, called, defined = (defaultdict[str, list[tuple[int, int]]](list) for _ in range(3))
    for number, (cell, statements) in enumerate(parts):
        for at, each in enumerate(statements):
            if (call := pattern.fullmatch(each.source)) and call[1]:
                called[call[2]].append((number, at))
            for name in each.binds:
                defined[name] = [(number, len(statements))]
        if tested := assignment.tested_by.get(cell.key):
            inside = [p for p in called[tested] if p[0] == number]
            labelled[tested] += inside or [(number, len(statements))]
    places = defaultdict(list)
    for name in assignment.exercises:
        for place in (labelled[name] or called[name] or defined[name])[:_MOST_PLACES]:
            places[place].append(name)
    return places


def steps_of(parts: Sequence[Part], assignment: Assignment, ours: Container[str]) -> list[Step]:
    """The steps of running the parts. Those whose text is among `ours` run only if they are needed."""
    is_ours = [part.cell.source.strip() in ours for part in parts]
    flat = [(s, is_ours[number]) for number, part in enumerate(parts) for s in part.statements]
    conventions = assignment.checker.conventions
    is_needed, places = iter(needed(flat, conventions.provided)), _places(parts, assignment)
    has_history = any(reads_history(each) for each, is_demo in flat if not is_demo)
    steps: list[Step] = []
    for number, (cell, statements) in enumerate(parts):
        for at, each in enumerate(statements):
            steps += map(CheckStep, places.get((number, at), ()))
            if next(is_needed) and not _lessons_call(conventions).fullmatch(each.source):
                is_last = at + 1 == len(statements) and not cell.source.rstrip().endswith(";")
                is_shown = has_history and is_last and each.is_expression
                typed = cell.source if has_history and at == 0 else ""
                steps.append(CodeStep(each.source, number + 1, is_ours[number], is_shown, typed))
        steps += map(CheckStep, places.get((number, len(statements)), ()))
    return steps + [CheckStep(name, at_end=True) for name in assignment.exercises]
