"""How two decoded values differ, if they do."""

import math
from typing import Any, NamedTuple

import numpy as np

import mytorch
from autograder.assignment import Failure
from autograder.checks.wire import Opaque

# Wide enough for any sensible order of operations, and far too narrow for a wrong formula.
_TOLERANCE = {2: 1e-2, 4: 1e-4, 8: 1e-6}


class Difference(NamedTuple):
    """The first part that differs, and in what: "type", "shape", "dtype" or "value"."""

    kind: Failure
    expected: Any
    got: Any


def type_name(value: object) -> str:
    if isinstance(value, Opaque):
        return value.description
    return "None" if value is None else type(value).__name__


def mismatches(expected: Any, got: Any, tolerance: float | None = None) -> Any:
    """A NumPy mask of where two arrays of one shape differ."""
    if expected.dtype.kind != "f":
        return expected != got
    allowed = tolerance or _TOLERANCE[expected.itemsize]
    return ~np.isclose(got, expected, allowed, allowed, equal_nan=True)


def difference(expected: Any, got: Any, tolerance: float | None = None) -> Difference | None:
    """The first part in which the values differ, or None. Floats need only be close."""
    kind = _own_difference(expected, got, tolerance)
    if kind:
        return Difference(kind, expected, got)
    if isinstance(expected, dict):
        expected, got = list(expected.values()), [got[key] for key in expected]
    if isinstance(expected, (tuple, list)):
        for wanted, given in zip(expected, got, strict=True):
            if found := difference(wanted, given, tolerance):
                return found
    return None


def _own_difference(expected: Any, got: Any, tolerance: float | None) -> Failure | None:
    """How the values differ, without looking at a container's items."""
    if type(expected) is float and type(got) in (int, float):
        allowed = tolerance or _TOLERANCE[4]
        same = math.isclose(got, expected, rel_tol=allowed, abs_tol=allowed)
        return None if same or (math.isnan(got) and math.isnan(expected)) else "value"
    if type(expected) is not type(got):
        too_large = isinstance(got, Opaque) and got.description.startswith("tensor of shape")
        return "shape" if too_large and isinstance(expected, mytorch.Tensor) else "type"
    if isinstance(expected, (mytorch.Tensor, np.ndarray)):
        if expected.shape != got.shape:
            return "shape"
        if expected.dtype != got.dtype:
            return "dtype"
        differs = mismatches(np.asarray(expected), np.asarray(got), tolerance)
        return "value" if differs.any() else None
    if isinstance(expected, dict):
        return "value" if expected.keys() != got.keys() else None
    if isinstance(expected, (tuple, list)):
        return "value" if len(expected) != len(got) else None
    return "value" if expected != got else None
