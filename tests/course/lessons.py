"""The lessons under test: all of them, or the one that the variable LESSON names."""

import os

from autograder.lessons import installed

LESSONS = (
    [installed.find_lesson(os.environ["LESSON"])]
    if "LESSON" in os.environ
    else installed.lesson_names()
)
