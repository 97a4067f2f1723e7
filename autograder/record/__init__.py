"""What a class stores: the files that came in, the decisions, and the verdicts."""

from autograder.record import from_lms as from_lms  # whose kinds the record must know to read it
