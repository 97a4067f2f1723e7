"""The node that an operation with ``@gradient`` leaves behind: its rules, and what they need."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

from mytorch._tensor_base import Tensor
from mytorch.autograd.engine import Node
from mytorch.autograd.rules import Rule
from mytorch.autograd.saving import Saved
from mytorch.errors import fault

if TYPE_CHECKING:
    from mytorch.autograd.engine import Gradients

Values = dict[str, Any]


def frozen(value: Any) -> Any:
    """An argument in a form that cannot change unnoticed."""
    if isinstance(value, Tensor):
        return Saved(value)
    if type(value) is dict:
        return {key: frozen(item) for key, item in value.items()}
    return tuple(value) if type(value) is list else value


def _thawed(kept: dict[Any, Any], saver: Node) -> Values:
    values = kept.copy()
    for name, value in kept.items():
        if type(value) is Saved:
            values[name] = value.open(saver)
        elif type(value) is dict:
            values[name] = _thawed(value, saver)
    return values


class RuleNode(Node):
    """`history.node_for` makes one, and sets these."""

    rules: list[Rule]
    rest: str | None
    """The name of ``*args``, whose rule gives a gradient for each of them."""
    several: bool
    kept: Values | None
    holds_tensors: bool

    def finish(self, target: Tensor) -> None:
        """An in-place operation has now run, so its result is known."""
        self.results = [(target._layout.shape, target._dtype)]
        if self.kept and "result" in self.kept:
            self.kept["result"], self.holds_tensors = Saved(target), True
        if self.kept and "result_layout" in self.kept:
            self.kept["result_layout"] = target._layout

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        if self.kept is None:
            raise fault("backward_twice", saver=self.name())
        values = _thawed(self.kept, self) if self.holds_tensors else self.kept.copy()
        values["grad"] = self.with_zeros(grads) if self.several else grads[0]
        if grads[0] is None and all(grad is None for grad in grads):
            return [None] * len(wanted)
        shares = []
        for (argument, function, asks, _), is_wanted in zip(self.rules, wanted, strict=False):
            if argument == self.rest:
                return function(*map(values.get, asks))  # type: ignore[no-any-return]
            shares.append(function(*map(values.get, asks)) if is_wanted else None)
        return shares

    def release(self) -> None:
        # A node that holds no tensor can be used again. PyTorch holds `other` as one, always.
        if self.holds_tensors or (self.kept and "other" in self.kept):
            self.kept = None


@cache
def node_class(name: str) -> type[RuleNode]:
    """PyTorch has a class for each kind of node, and a tensor prints that class's name."""
    return type(name, (RuleNode,), {})
