"""Keeping elements between bounds."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_element, as_number, not_for
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.ops.apply import (
    apply,
    common_dtype,
    tensor_dtype,
)
from mytorch.ops.arithmetic import numbered

if TYPE_CHECKING:
    from mytorch.ops.apply import Operand


def _if_larger(grad: Tensor, a: Tensor, b: Tensor) -> Tensor:
    """The gradient where `a` is the larger; a tie gives half to each."""
    return mytorch.where(a == b, grad / 2, grad).masked_fill(a < b, 0)


@operation("elementwise")
@gradient(
    "MaximumBackward0",
    input=lambda grad, input, other: _if_larger(grad, input, other),
    other=lambda grad, input, other: _if_larger(grad, other, input),
)
def maximum(input: Tensor, other: Tensor) -> Tensor:
    """The larger of each pair of elements."""
    return apply(np.maximum, tensor_dtype(input, other), input, other)


@operation("elementwise")
@gradient(
    "MinimumBackward0",
    input=lambda grad, input, other: _if_larger(grad, other, input),
    other=lambda grad, input, other: _if_larger(grad, input, other),
)
def minimum(input: Tensor, other: Tensor) -> Tensor:
    """The smaller of each pair of elements."""
    return apply(np.minimum, tensor_dtype(input, other), input, other)


def _inside(grad: Tensor, input: Tensor, min: Operand | None, max: Operand | None) -> Tensor:
    inside = (input >= (-math.inf if min is None else min)) & (
        input <= (math.inf if max is None else max)
    )
    return mytorch.where(inside, grad, 0)


def _raised(grad: Tensor, input: Tensor, min: Tensor, max: Operand | None) -> Tensor:
    return mytorch.where(input < min if max is None else (input < min) & (min < max), grad, 0)


def _lowered(grad: Tensor, input: Tensor, min: Operand | None, max: Tensor) -> Tensor:
    return mytorch.where(input > max if min is None else (input > max) | (max < min), grad, 0)


@operation("elementwise")
@gradient(
    lambda min, max: (
        "ClampBackward0" if any(map(mytorch.is_tensor, (min, max))) else "ClampBackward1"
    ),
    input=_inside,
    min=_raised,
    max=_lowered,
)
def clamp(input: Tensor, min: Operand | None = None, max: Operand | None = None) -> Tensor:
    """Raise what is below `min` and lower what is above `max`.

    >>> torch.tensor([-2, 0, 5]).clamp(min=0)
    tensor([0, 0, 5])
    """
    limits = [
        (f, bound) for f, bound in ((np.maximum, min), (np.minimum, max)) if bound is not None
    ]
    if not limits:
        raise fault("clamp_without_bounds")
    bounds = [bound for _, bound in limits]
    tensors = [bound for bound in bounds if isinstance(bound, Tensor)]
    if len(tensors) < len(bounds):
        bounds, tensors = [as_number(bound) for bound in bounds], []
    of = common_dtype(input, *bounds)
    if of is _dtypes.bool and len(tensors) != 1:
        raise not_for("clamp", of)
    numbers = [] if tensors else [as_element(bound, of) for bound in bounds]

    def limit(values: Any, *given: Any) -> Any:
        for (function, _), bound in zip(limits, given or numbers, strict=True):
            values = function(bound, values)
        return values

    return apply(limit, of, input, *tensors)


@operation("elementwise")
@gradient(
    lambda min: numbered("ClampMin", min),
    input=lambda grad, input, min: _inside(grad, input, min, None),
    min=lambda grad, input, min: _raised(grad, input, min, None),
)
def clamp_min(input: Tensor, min: Operand) -> Tensor:
    """`clamp` from below."""
    return clamp(input, min=min)


@operation("elementwise")
@gradient(
    lambda max: numbered("ClampMax", max),
    input=lambda grad, input, max: _inside(grad, input, None, max),
    max=lambda grad, input, max: _lowered(grad, input, None, max),
)
def clamp_max(input: Tensor, max: Operand) -> Tensor:
    """`clamp` from above."""
    return clamp(input, max=max)
