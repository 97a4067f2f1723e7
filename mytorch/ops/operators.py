"""The operators that are more than another spelling of a named operation."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch._arguments import description
from mytorch._core import read
from mytorch._operation import NUMBERS, operation, operator
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, unchanged
from mytorch.errors import fault
from mytorch.registry import OPERATIONS

if TYPE_CHECKING:
    Operator = Callable[[Tensor, Any], Tensor]


def equality(function: Callable[[Tensor, Any], Tensor]) -> Operator:
    """``==`` and ``!=``, which also take a NumPy array."""
    compare = operator(function)

    @wraps(compare)
    def call(input: Tensor, other: Any) -> Tensor:
        return compare(input, mytorch.tensor(other) if isinstance(other, np.ndarray) else other)

    OPERATIONS[call] = OPERATIONS[function]
    return call


@operation("elementwise", "sub", symbol="-", backwards=True)
@gradient("RsubBackward1", input=lambda grad: -grad, other=unchanged)
def subtract_from(input: Tensor, other: float) -> Tensor:
    return mytorch.sub(other, input)


@operation("elementwise", "div", symbol="/", backwards=True)
def divide_into(input: Tensor, other: float) -> Tensor:
    """``2 / tensor``, which PyTorch computes as a product."""
    return input.reciprocal() * other


@operation("other", "__contains__")
def contains(input: Tensor, element: object) -> bool:
    if not isinstance(element, (Tensor, *NUMBERS)):
        raise fault("contains_non_number", given=description(element))
    return bool(read(input == element).any())
