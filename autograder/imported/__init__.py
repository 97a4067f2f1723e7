"""Homework in another format, graded as it is: nbgrader's notebooks, and modules with pytest tests."""
