"""The lessons under test: all of them, or the one that the variable LESSON names."""

import os

from autograder import paths

LESSONS = (
    [paths.find_lesson(os.environ["LESSON"])] if "LESSON" in os.environ else paths.lesson_names()
)
