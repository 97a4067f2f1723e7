"""The lessons under test: all of them, or the one that the variable LESSON names."""

import os

from autograder.course.catalog import Course

LESSONS = [Course().find(os.environ["LESSON"])] if "LESSON" in os.environ else Course().names()
