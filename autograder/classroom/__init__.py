"""A class: its record, what follows from that, grading, and nbgrader's gradebook."""

from autograder.classroom.folder import Classroom
from autograder.classroom.opening import open_classroom
from autograder.record.settings import read_settings

__all__ = ["Classroom", "open_classroom", "read_settings"]
