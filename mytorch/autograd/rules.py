"""``@gradient``: how a gradient is written, beside its operation.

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

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

import mytorch
from mytorch.autograd.history import any_history
from mytorch.autograd.nodes import Rule
from mytorch.autograd.recording import Recorder
from mytorch.autograd.saving import note_write

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

F = TypeVar("F", bound=Callable[..., Any])


class gradient:
    """Decorates an operation with its rules. A name that ends in ``_`` means in place."""

    def __init__(self, name: str | Callable[..., str | None], /, **rules: Callable[..., Any]):
        self.name = name if isinstance(name, str) else Rule(name)
        self.rules = {argument: Rule(rule) for argument, rule in rules.items()}

    def __call__(
        self, forward: F, *, like: Callable[..., Any] | None = None, layout_only: bool = False
    ) -> F:
        """`like` is a function with the same arguments, if `forward` does not spell them out.

        With `layout_only`, an in-place operation changes no element, as with ``t_()``.
        """
        recorder = Recorder(self.name, self.rules, forward, like or forward)
        name = forward.__name__

        def compute(*args: Any, **kwargs: Any) -> Any:
            if any_history((*args, *kwargs.values()) if kwargs else args):
                return recorder.compute(args, kwargs)
            return forward(*args, **kwargs)

        def update(*args: Any, **kwargs: Any) -> Any:
            if any_history((*args, *kwargs.values()) if kwargs else args):
                return recorder.update(args, kwargs, layout_only)
            target = forward(*args, **kwargs)
            note_write(target, name)
            return target

        call = wraps(forward)(update if name.endswith("_") else compute)
        vars(call).update(gradient=self, without_history=None if name.endswith("_") else forward)
        return cast(F, call)


def unchanged(grad: Tensor) -> Tensor:
    """The rule for an argument that reaches the result as it is, or only broadcast."""
    return grad


def zero(grad: Tensor) -> Tensor:
    """The rule for an argument whose small changes change nothing."""
    return mytorch.zeros_like(grad)


def undefined(name: str, error: type[Exception] = RuntimeError) -> Callable[[], NoReturn]:
    """The rule for an argument that has no gradient in PyTorch either."""

    def refuse() -> NoReturn:
        raise error(f"{name} has no gradient; detach() its input, or use another operation")

    return refuse
