"""What the cell in a workspace's index.ipynb imports."""

from autograder.course.student.index import bring, overview

__all__ = ["bring", "overview"]
