"""The course's tooling: checks, the notebook build, and grading."""
