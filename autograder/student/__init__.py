"""Holds one address that stored notebooks import. The code is in `autograder.course.student`."""
