"""How far the elements lie from their mean."""

from __future__ import annotations

from typing import Any

import numpy as np

from mytorch._core import adopt, read
from mytorch._operation import operation
from mytorch._size import Ints
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault, phrase
from mytorch.ops.reductions import (
    axes_of,
    checked_flag,
    count_in,
    mean,
    require_floats,
    spread_back,
)


def _settled(
    dim: Ints | None, unbiased: bool | None, correction: float | None
) -> tuple[Ints | None, float]:
    if isinstance(dim, bool):  # the old form, var(unbiased)
        dim, unbiased = None, dim
    if unbiased is not None and (correction is not None or not isinstance(unbiased, bool)):
        raise fault("variance_correction", correction=repr(correction), unbiased=repr(unbiased))
    if correction is None:
        correction = 0 if unbiased is False else 1
    return dim, correction


def _variance(
    input: Tensor, dim: Ints | None, unbiased: bool | None, keepdim: bool, correction: float | None
) -> Any:
    dim, correction = _settled(dim, unbiased, correction)
    require_floats(phrase("variance"), input._dtype)
    axes, values = axes_of(input, dim), read(input).astype(np.float64)
    count = count_in(input, axes)
    deviations = values - values.sum(axes, keepdims=True) / count
    squares = np.square(deviations).sum(axes, keepdims=checked_flag(keepdim))
    return squares / max(count - correction, 0)


def _variance_gradient(
    grad: Tensor, input: Tensor, dim: Ints | None, unbiased: bool | None, correction: float | None
) -> Tensor:
    dim, correction = _settled(dim, unbiased, correction)
    freedom = max(count_in(input, axes_of(input, dim)) - correction, 0)
    return spread_back(grad, input.shape, dim) * (input - mean(input, dim, True)) * 2 / freedom


def _deviation_gradient(
    grad: Tensor,
    input: Tensor,
    dim: Ints | None,
    unbiased: bool | None,
    correction: float | None,
    result: Tensor,
) -> Tensor:
    of_variance = (grad / (2 * result)).masked_fill(result == 0, 0)
    return _variance_gradient(of_variance, input, dim, unbiased, correction)


@operation("reduction")
@gradient("VarBackward0", input=_variance_gradient)
def var(
    input: Tensor,
    dim: Ints | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The variance. It divides by n - 1, or by n with ``correction=0``."""
    return adopt(_variance(input, dim, unbiased, keepdim, correction).astype(input._dtype._numpy))


@operation("reduction")
@gradient("StdBackward0", input=_deviation_gradient)
def std(
    input: Tensor,
    dim: Ints | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> Tensor:
    """The standard deviation: the square root of `var`.

    >>> torch.tensor([1.0, 2.0, 3.0]).std()
    tensor(1.)
    """
    variance = _variance(input, dim, unbiased, keepdim, correction)
    return adopt(np.sqrt(variance).astype(input._dtype._numpy))


@operation("other")
def var_mean(
    input: Tensor,
    dim: Ints | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    """`var` and `mean` together."""
    return var(input, dim, unbiased, keepdim, correction=correction), mean(input, dim, keepdim)


@operation("other")
def std_mean(
    input: Tensor,
    dim: Ints | None = None,
    unbiased: bool | None = None,
    keepdim: bool = False,
    *,
    correction: float | None = None,
) -> tuple[Tensor, Tensor]:
    """`std` and `mean` together."""
    return std(input, dim, unbiased, keepdim, correction=correction), mean(input, dim, keepdim)
