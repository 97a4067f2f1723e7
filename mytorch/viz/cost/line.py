"""A line of code, given as a string or as a function, made ready to run."""

from __future__ import annotations

import contextlib
import inspect
import textwrap
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from mytorch._arguments import description
from mytorch.errors import fault
from mytorch.viz._show import scope_of_caller, variables_of_caller
from mytorch.viz.scene import printable


class Line(NamedTuple):
    label: str
    run: Callable[[], object]
    variables: dict[str, object]
    """What its tensors may be called, with the names that the line itself uses first."""


def line_of(code: object, inputs: Sequence[object] = ()) -> Line:
    """A string sees the caller's variables, and what it assigns to a name stays with it."""
    variables = variables_of_caller()
    if isinstance(code, str) and not inputs:
        compiled = compile(textwrap.dedent(code).strip(), "<line>", "exec")
        used = {name: variables[name] for name in compiled.co_names if name in variables}
        label = printable(" ".join(code.split()), 72)
        return Line(label, partial(exec, compiled, scope_of_caller()), used | variables)
    if not callable(code):
        raise fault("not_a_line", given=description(code))
    given: dict[str, object] = {}
    with contextlib.suppress(ValueError):  # a built-in has no signature
        given = dict(inspect.signature(code).bind(*inputs).arguments)
    name = getattr(code, "__name__", "<lambda>")
    label = "" if name == "<lambda>" else printable(f"{name}({', '.join(given)})", 72)
    others = {name: value for name, value in variables.items() if name not in given}
    return Line(label, partial(code, *inputs), given | others)
