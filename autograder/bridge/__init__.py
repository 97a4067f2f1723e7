"""Keeps nbgrader working on a class: its gradebook, its folders and its exchange."""
