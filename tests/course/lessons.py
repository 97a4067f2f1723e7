"""The lessons under test: all of them, or the one that the variable LESSON names."""

import os
from functools import cache

import nbformat

from autograder.base.installation import ROOT
from autograder.course.catalog import Course, load_module

LESSONS = [Course().find(os.environ["LESSON"])] if "LESSON" in os.environ else Course().names()


@cache
def mistakes(lesson):
    return load_module(ROOT / "course" / lesson / "mistakes.py")


@cache
def cells_of(kind, lesson):
    return nbformat.read(Course().notebook_path(kind, "en", lesson), 4).cells
