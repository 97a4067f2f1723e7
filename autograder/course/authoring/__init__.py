"""Turns course/ into nbgrader source notebooks and the notebooks that students get."""
