"""Python's operators, made from the named operations."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch._core import describe, read
from mytorch._operation import named
from mytorch.autograd.rules import gradient, unchanged

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

    Operator = Callable[[Tensor, Any], Tensor]

_NUMBERS = (int, float, np.number, np.bool_)


def forward(function: Callable[[Tensor, Any], Tensor]) -> Operator:
    """``tensor + other``. For a stranger it lets Python ask the other side."""

    def operator(input: Tensor, other: Any) -> Any:
        if isinstance(other, (mytorch.Tensor, _NUMBERS)):
            return function(input, other)
        return NotImplemented

    return operator


def equality(function: Callable[[Tensor, Any], Tensor]) -> Operator:
    """``==`` and ``!=``, which also take a NumPy array."""
    compare = forward(function)
    return lambda input, other: compare(
        input, mytorch.tensor(other) if isinstance(other, np.ndarray) else other
    )


def reflected(function: Callable[[Any, Tensor], Tensor]) -> Operator:
    """``2 - tensor``."""
    return forward(lambda input, other: function(other, input))


@named("sub", None)
@gradient("RsubBackward1", input=lambda grad: -grad, other=unchanged)
def subtract_from(input: Tensor, other: float) -> Tensor:
    return mytorch.sub(other, input)


@named("div", None)
def divide_into(input: Tensor, other: float) -> Tensor:
    """``2 / tensor``, which PyTorch computes as a product."""
    return input.reciprocal() * other


@named("__contains__", None)
def contains(input: Tensor, element: object) -> bool:
    if not isinstance(element, (mytorch.Tensor, *_NUMBERS)):
        raise RuntimeError(f"'in' looks for a number or a tensor, not for {describe(element)}")
    return bool(read(input == element).any())
