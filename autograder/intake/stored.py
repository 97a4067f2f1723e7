"""Leaves a notebook's training out of grading, in a lesson whose result is stored as text in an answer."""

from collections.abc import Sequence

from autograder.assignment import Assignment
from autograder.intake.dependencies import Dependencies
from autograder.intake.programs import Part
from autograder.intake.statements import Statement


def is_written_out(statement: Statement) -> bool:
    """Whether a statement needs no other, but for the `str` of an annotation."""
    return statement.uses <= {"str"}


def _not_computed(statement: Statement, stored: frozenset[str]) -> Statement:
    """In place of code that would work a stored answer out, one that says that nothing is stored."""
    names = statement.binds & stored
    if not names or is_written_out(statement):
        return statement
    return Statement(" = ".join([*sorted(names), "None"]), names, is_assignment=True)


def without_training(parts: Sequence[Part], assignment: Assignment) -> list[Part]:
    """The parts with only the statements that an answer needs, if the lesson has a stored answer."""
    conventions = assignment.checker.conventions
    if not (stored := conventions.stored):
        return list(parts)
    parts = [Part(cell, [_not_computed(each, stored) for each in code]) for cell, code in parts]
    # Nothing can change a text, whatever functions it is passed to.
    every = [each for part in parts for each in part.statements]
    needed = set(Dependencies(every, conventions.provided | stored).of(*assignment.exercises))
    return [Part(cell, [each for each in code if each in needed]) for cell, code in parts]
