"""Partial credit, for an exercise that opts in: by the parts of its result, or by groups of its cases."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from autograder.assignment import Verdict
from autograder.checks import wire
from autograder.checks.compare import difference
from autograder.checks.exercises import Case, Exercise
from mytorch.language import Text

_FOR_THESE = Text(
    "Partial credit: {share:.0%}, for {names}.", "부분 점수: {share:.0%}. 맞힌 부분: {names}"
)
_UNNAMED = Text("Partial credit: {share:.0%}.", "부분 점수: {share:.0%}")


def parts_of(value: Any) -> dict[Any, Any]:
    """A dict's items, or a tuple's or a list's by their places."""
    if isinstance(value, dict):
        return value
    return dict(enumerate(value)) if type(value) in (tuple, list) else {}


def right_parts(expected: Any, got: Any, tolerance: float | None = None) -> dict[Any, bool]:
    """For each expected part, whether it is right. In a sequence of another length, none is."""
    wanted, given = parts_of(expected), parts_of(got)
    fits = type(expected) is type(got) and (isinstance(got, dict) or len(wanted) == len(given))
    return {
        name: fits and name in given and not difference(part, given[name], tolerance)
        for name, part in wanted.items()
    }


def units_of(exercise: Exercise, case: Case) -> list[Any]:
    """The groups or parts whose credit this case bears on. One that must raise has no parts."""
    if callable(exercise.partial):
        return [exercise.partial(*wire.decode(case.args))]
    return list(parts_of(wire.decode(case.expected.get("result"))))


def units(exercise: Exercise, cases: Sequence[Case]) -> list[Any]:
    """All the parts or groups that an exercise's points are divided among."""
    if exercise.is_prediction:
        return list(parts_of(exercise.run(exercise.spec)))
    return list(dict.fromkeys(unit for case in cases for unit in units_of(exercise, case)))


def credited(verdict: Verdict, exercise: Exercise, is_right: Mapping[Any, bool]) -> Verdict:
    """The verdict with the share of the points that the right parts or groups earn."""
    weights = {name: exercise.weights.get(name, 1) for name in is_right}
    right = [name for name in is_right if is_right[name]]
    if not right:
        return verdict
    share = sum(weights[name] for name in right) / sum(weights.values())
    by_place = not callable(exercise.partial) and all(type(name) is int for name in right)
    names = ", ".join(f"`[{name}]`" if by_place else f"`{name}`" for name in right)
    # To name a prediction's right parts would let a student find the rest by trying.
    words = _UNNAMED if exercise.is_prediction else _FOR_THESE
    return replace(verdict, share=share, credit=words.fill(share=share, names=names))
