"""``@gradient``: how a gradient is written beside its operation, and recorded when that runs.

    @gradient("MulBackward0", input=lambda grad, other: grad * other, other=...)
    def mul(input, other): ...

There is one rule for each argument that has a gradient. A rule asks for what it needs by naming it:

    grad              the gradient of the result; a list, if there are several results
    an argument       saved, so it must not be changed before the backward pass
    result, indices   the result, or the parts of a (values, indices) pair; saved too
    x_shape, x_layout of the argument x; nothing is saved

Only what the rules in use ask for is kept. The node's name is PyTorch's; it may be a function that
asks in the same way, and gives None if this call has no gradient. An operation that only calls
other operations needs no rule.
"""

from __future__ import annotations

from collections.abc import Callable, Collection
from copy import copy
from inspect import getfullargspec, unwrap
from typing import Any, NamedTuple, NoReturn, Self, TypeVar

import mytorch
from mytorch._tensor_base import Tensor
from mytorch.errors import fault
from mytorch.language import Text
from mytorch.registry import Function

F = TypeVar("F", bound=Function)

DECLARED: dict[Function, gradient] = {}
"""Holds a gradient until the ``@operation`` above it takes it."""


class Need(NamedTuple):
    """Something that a rule asks for."""

    name: str
    argument: str
    part: str
    """Its "shape" or "layout", or nothing for the argument itself."""


class Rule(NamedTuple):
    argument: str
    function: Function
    asks: tuple[str, ...]
    needs: tuple[Need, ...]
    """All that it asks for but `grad`."""


class gradient:
    """Declares an operation's rules. One that writes takes ``@gradient(...).in_place``."""

    writes = is_layout_only = False
    positional: list[str]
    rest: str | None
    defaults: dict[str, Any]
    without_rule: list[str]
    rules: list[Rule]
    naming: Rule | None

    def __init__(self, name: str | Callable[..., str | None], /, **rules: Function):
        self.name, self._functions = name, rules

    def __call__(self, forward: F) -> F:
        DECLARED[forward] = self._bound_to(forward)
        return forward

    def in_place(self, forward: F, *, like: Function | None = None, layout_only: bool = False) -> F:
        """For an operation that stores its result in its first argument.

        `like` is a function with the same arguments, if `forward` does not spell them out.
        With `layout_only` it changes no element, as with ``t_()``.
        """
        bound = DECLARED[forward] = self._bound_to(like or forward)
        bound.writes, bound.is_layout_only = True, layout_only
        return forward

    def _bound_to(self, function: Function) -> Self:
        """A copy that knows a function's arguments, so that no call has to look them up."""
        bound, spec = copy(self), getfullargspec(unwrap(function))
        bound.positional, bound.rest = spec.args, spec.varargs
        bound.defaults = dict.fromkeys([*spec.args, "result", "indices"]) | (
            spec.kwonlydefaults or {}
        )
        bound.defaults.update(zip(spec.args[::-1], (spec.defaults or ())[::-1], strict=False))
        bound.without_rule = [
            name for name in (*spec.args, *spec.kwonlyargs) if name not in self._functions
        ]
        known = {*bound.defaults, *spec.kwonlyargs, spec.varargs}
        bound.rules = [_rule(argument, each, known) for argument, each in self._functions.items()]
        bound.naming = None if isinstance(self.name, str) else _rule("", self.name, known)
        return bound


def _rule(argument: str, function: Function, known: Collection[str | None]) -> Rule:
    asks = function.__code__.co_varnames[: function.__code__.co_argcount]
    needs = (
        Need(name, name, "") if name in known else Need(name, *name.rsplit("_", 1))
        for name in asks
        if name != "grad"
    )
    return Rule(argument, function, asks, tuple(needs))


def unchanged(grad: Tensor) -> Tensor:
    """The rule for an argument that reaches the result as it is, or only broadcast."""
    return grad


def zero(grad: Tensor) -> Tensor:
    """The rule for an argument whose small changes change nothing."""
    return mytorch.zeros_like(grad)


def undefined(name: str | Text, error: type[Exception] = RuntimeError) -> Callable[[], NoReturn]:
    """The rule for an argument that has no gradient in PyTorch either."""

    def refuse() -> NoReturn:
        if error is NotImplementedError:
            raise fault("gradient_not_implemented", name=name)
        raise fault("gradient_undefined", name=name)

    return refuse
