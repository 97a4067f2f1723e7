"""The tensor checks. Lessons define their exercises with `autograder.checks.define`.

Notebooks import `start`, `check` and the rest from here. Those need a whole course, so they live in
`autograder.course.notebook`, which is loaded only when one of them is asked for.
"""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from autograder.course.notebook import CheckFailed, check, drill, hint, progress, start, yours

__all__ = ["CheckFailed", "check", "drill", "hint", "progress", "start", "yours"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from autograder.course import notebook

    return getattr(notebook, name)
