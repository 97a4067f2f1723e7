"""The vocabulary of a lesson's checks.py. docs/writing-lessons.md explains it."""

from autograder.checks.draws import ALL_DTYPES, FLOATS, INTEGERS, NUMBERS, Draw
from autograder.checks.exercises import Checks, FailedCall as Attempt, Slip, like
from autograder.checks.observe import Objected, Objection
from autograder.checks.rules import (
    NO_LOOPS,
    ONE_INDEXING,
    SHAPE_OPERATIONS_ONLY,
    plain_python,
    stated,
    uses,
    without,
)
from mytorch.language import Text

__all__ = [
    "ALL_DTYPES",
    "FLOATS",
    "INTEGERS",
    "NO_LOOPS",
    "NUMBERS",
    "ONE_INDEXING",
    "SHAPE_OPERATIONS_ONLY",
    "Attempt",
    "Checks",
    "Draw",
    "Objected",
    "Objection",
    "Slip",
    "Text",
    "like",
    "plain_python",
    "stated",
    "uses",
    "without",
]
