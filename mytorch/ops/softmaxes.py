"""Scores along a dimension, turned into probabilities."""

from __future__ import annotations

from typing import Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import not_for
from mytorch._core import adopt, cast, read
from mytorch._dtypes import HALF, dtype
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.ops.scans import lines_along, shaped_like

_SHORT = 64  # NumPy starts its loop afresh for each row, which short rows do not repay


def _largest(values: Any, axis: int) -> Any:
    if axis == values.ndim - 1 and values.shape[-1] <= _SHORT < values.size // _SHORT:
        return np.maximum.reduce(np.moveaxis(values, -1, 0).copy())[..., None]
    return np.maximum.reduce(values, axis, keepdims=True)


def _sum(values: Any, axis: int) -> Any:
    if axis == values.ndim - 1 and values.shape[-1] <= _SHORT < values.size // _SHORT:
        return np.einsum("...i->...", values)[..., None]
    return np.add.reduce(values, axis, keepdims=True)


def _normalised(name: str, input: Tensor, dim: int, dtype: dtype | None) -> Tensor:
    input = input if dtype is None else cast(input, _dtypes.as_dtype(dtype))
    values, axis = lines_along(input, dim)
    of = values.dtype
    if not values.size:
        return input.new_empty(input._layout.shape)
    if not input._dtype.is_floating_point:
        raise not_for(name, input._dtype)
    if values.dtype == HALF:
        values = values.astype(np.float32)
    # Subtracting the largest changes nothing in the result, and keeps exp from overflowing.
    shifted = values - _largest(values, axis)
    powers = np.exp(shifted)
    total = _sum(powers, axis)
    if name == "softmax":
        result = np.divide(powers, total, powers)
    else:  # along the last dimension, PyTorch rounds the sum on its way
        is_rounded = of == HALF and axis == values.ndim - 1
        result = np.subtract(shifted, np.log(total.astype(of) if is_rounded else total), shifted)
    return adopt(result.astype(of) if of == HALF else result, shape=input._layout.shape)


@operation("softmax")
@gradient(
    "SoftmaxBackward0",
    input=lambda grad, dim, result: result * (grad - (grad * result).sum(dim, True)),
)
def softmax(input: Tensor, dim: int, dtype: dtype | None = None) -> Tensor:
    """Turn scores along `dim` into positive numbers that add up to 1.

    >>> torch.tensor([1000.0, 1000.0]).softmax(0)
    tensor([0.5000, 0.5000])
    """
    return _normalised("softmax", input, dim, dtype)


def _log_softmax_gradient(grad: Tensor, dim: int, result: Tensor) -> Tensor:
    """Raising one score lowers every result by that score's probability."""
    shares, axis = lines_along(grad, dim)
    return adopt(shaped_like(grad, shares - np.exp(read(result)) * _sum(shares, axis)))


@operation("softmax")
@gradient("LogSoftmaxBackward0", input=_log_softmax_gradient)
def log_softmax(input: Tensor, dim: int, dtype: dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed without passing through tiny numbers."""
    return _normalised("log_softmax", input, dim, dtype)
