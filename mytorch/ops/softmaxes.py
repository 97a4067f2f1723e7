"""Scores along a dimension, turned into probabilities."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

from mytorch import _dtypes
from mytorch._core import adopt, cast, not_for, read
from mytorch._dtypes import dtype
from mytorch._operation import operation
from mytorch.autograd.rules import gradient
from mytorch.ops.scans import lines_along, shaped_like

if TYPE_CHECKING:
    from mytorch._tensor import Tensor


def _normalised(name: str, input: Tensor, dim: int, dtype: dtype | None) -> Tensor:
    input = input if dtype is None else cast(input, _dtypes.as_dtype(dtype))
    values, axis = lines_along(input, dim)
    if not values.size:
        return input.new_empty(input._layout.shape)
    if not input._dtype.is_floating_point:
        raise not_for(name, input._dtype)
    if values.dtype == np.float16:
        values = values.astype(np.float32)
    # Subtracting the largest changes nothing in the result, and keeps exp from overflowing.
    shifted = values - np.maximum.reduce(values, axis, keepdims=True)
    powers = np.exp(shifted)
    total = np.add.reduce(powers, axis, keepdims=True)
    if name == "log_softmax" and axis == values.ndim - 1:  # PyTorch rounds this sum on its way
        total = total.astype(input._dtype._numpy, copy=False)
    result: Any = powers / total if name == "softmax" else shifted - np.log(total)
    return adopt(shaped_like(input, result.astype(input._dtype._numpy, copy=False)))


@operation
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
    return adopt(
        shaped_like(
            grad, shares - np.exp(read(result)) * np.add.reduce(shares, axis, keepdims=True)
        )
    )


@operation
@gradient("LogSoftmaxBackward0", input=_log_softmax_gradient)
def log_softmax(input: Tensor, dim: int, dtype: dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed without passing through tiny numbers."""
    return _normalised("log_softmax", input, dim, dtype)
