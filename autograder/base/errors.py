"""The one kind of error that the command line shows without a traceback."""


class CourseError(Exception):
    """A problem that the user can fix. The message names the cause."""
