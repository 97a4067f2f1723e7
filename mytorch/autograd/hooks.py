"""Hooks: functions that are shown a gradient on its way back, and may replace it."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from mytorch._arguments import description
from mytorch._tensor_base import Tensor
from mytorch.autograd import history
from mytorch.autograd.engine import Node
from mytorch.errors import fault

if TYPE_CHECKING:
    from mytorch.autograd.engine import Hooks


class RemovableHandle:
    """Puts a hook among others. ``remove()`` takes it out, and so does the end of a ``with``."""

    def __init__(self, hooks: dict[Any, Any], hook: object) -> None:
        self._hooks = hooks
        hooks[self] = hook

    def remove(self) -> None:
        self._hooks.pop(self, None)

    def __enter__(self) -> RemovableHandle:
        return self

    def __exit__(self, *error: object) -> None:
        self.remove()


def register_hook(input: Tensor, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle:
    """Call ``hook(grad)`` whenever this tensor's gradient is complete. It may return another.

    >>> x = torch.ones(2, requires_grad=True)
    >>> _ = x.register_hook(lambda grad: grad * 10)
    >>> x.sum().backward()
    >>> x.grad
    tensor([10., 10.])
    """
    if not history.requires_grad(input):
        raise fault("hook_without_grad")
    edge = history.origin(input)
    if edge is None:
        known = history.history_of(input)
        known.hooks = known.hooks or {}
        return RemovableHandle(known.hooks, hook)
    edge.node.hooks = edge.node.hooks or {}
    return RemovableHandle(edge.node.hooks.setdefault(edge.output, {}), hook)


def run_hooks(node: Node, grads: list[Tensor | None]) -> None:
    """Replace each of a node's gradients with what its hooks make of it."""
    if type(node) is history.AccumulateGrad:
        if hooks := history.history_of(node.variable).hooks:
            grads[0] = _through(hooks, grads[0])
    elif node.hooks:
        for output, hooks in node.hooks.items():
            grads[output] = _through(hooks, grads[output])


def _through(hooks: Hooks, grad: Tensor | None) -> Tensor | None:
    for hook in list(hooks.values()):
        if grad is not None and (new := hook(grad)) is not None:
            if not isinstance(new, Tensor):
                raise fault("hook_result_not_tensor", given=description(new))
            if (new.shape, new.dtype) != (grad.shape, grad.dtype):
                raise fault(
                    "hook_result_mismatch",
                    shape=tuple(grad.shape),
                    dtype=grad.dtype,
                    given=description(new),
                    of=new.dtype,
                )
            grad = new
    return grad
