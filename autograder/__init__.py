"""The course's tooling: checks, the notebook build, and grading."""

from autograder.base import moved

moved.keep_importing()
