"""A class: its record, what follows from that, grading, and nbgrader's gradebook."""

from autograder.classroom.folder import Classroom, open_classroom, read_settings

__all__ = ["Classroom", "open_classroom", "read_settings"]
