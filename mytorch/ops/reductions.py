"""Operations that boil dimensions down to one number each."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Sequence
from functools import lru_cache
from math import inf, prod as product
from typing import Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import description, not_for
from mytorch._core import adopt, cast, read
from mytorch._dtypes import HALF, dtype
from mytorch._operation import operation
from mytorch._size import Ints, as_ints, distinct_dims, spread
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.language import Text
from mytorch.layout import Shape, wrap_dim
from mytorch.ops.axes import on_diagonal

Axes = tuple[int, ...]


class _NotGiven(tuple[int, ...]):
    """Means every dimension, like None, but does not allow keepdim."""


_ALL = _NotGiven()


def axes_of(input: Tensor, dim: Ints | None) -> Axes:
    """The dimensions to reduce. None, or an empty tuple, means all of them."""
    return _axes(len(input._layout.shape), dim)


def _axes(ndim: int, dim: Ints | None) -> Axes:
    if type(dim) is int:
        return _one_or_all(dim, ndim)
    if dim is _ALL or dim is None:
        return _one_or_all(None, ndim)
    if type(dim) is tuple and len(dim) == 1 and type(dim[0]) is int:
        return _one_or_all(dim[0], ndim)
    named = distinct_dims(dim, ndim)
    return named if named and ndim else tuple(range(ndim))


@lru_cache(maxsize=256)
def _one_or_all(dim: int | None, ndim: int) -> Axes:
    return tuple(range(ndim)) if dim is None else (wrap_dim(dim, ndim),)[:ndim]


def checked_flag(keepdim: bool, dim: Ints | None = None) -> bool:
    if keepdim and dim is _ALL:
        raise fault("keepdim_without_dim")
    # x.sum(0, 1) is a common slip for x.sum((0, 1)); it must not pass as keepdim=1.
    if keepdim is not True and keepdim is not False:
        raise fault("keepdim_not_bool", given=repr(keepdim))
    return keepdim


def count_in(input: Tensor, axes: Axes) -> int:
    return product([input._layout.shape[axis] for axis in axes])


def widened(input: Tensor, dtype: dtype | None) -> dtype:
    """Sums and products of integers and booleans are int64, so that they rarely overflow."""
    if dtype is not None:
        return _dtypes.as_dtype(dtype)
    return input._dtype if input._dtype.is_floating_point else _dtypes.int64


_LONG_SUM = 2048


def _total(values: Any, axes: Axes, keepdim: Any) -> Any:
    """Add up, in a wider dtype wherever rounding errors would otherwise pile up."""
    wide = np.float32 if values.dtype == HALF else values.dtype
    if values.size > _LONG_SUM and wide == np.float32:
        last, kept = values.ndim - 1, values.shape[:-1]
        if (
            last in axes
            and values.strides[-1] == 4 == values.itemsize
            and 1 < values.shape[-1] <= _LONG_SUM
        ):
            values = np.einsum("...i->...", values).reshape((*kept, 1))  # SIMD, unlike add.reduce
            if len(axes) == 1:
                return values if keepdim else values.reshape(kept)
        # NumPy adds in pairs only along memory; across it, it adds one by one.
        along_memory = values.flags.c_contiguous and builtins.min(axes) + len(axes) == values.ndim
        along_memory |= values.flags.f_contiguous and len(axes) == values.ndim
        if product([values.shape[axis] for axis in axes]) > _LONG_SUM and not along_memory:
            wide = np.float64
    return np.add.reduce(values, axes, wide, keepdims=keepdim)


def spread_back(reduced: Tensor, input_shape: Shape, dim: Ints | None) -> Tensor:
    """Undo a reduction's effect on the shape: each element sees the number that it went into."""
    axes = _axes(len(input_shape), dim)
    kept = [1 if axis in axes else size for axis, size in enumerate(input_shape)]
    return reduced.reshape(kept).expand(input_shape)


def _averaged(grad: Tensor, input_shape: Shape, dim: Ints | None) -> Tensor:
    return spread_back(grad, input_shape, dim) / (product(input_shape) // (grad.numel() or 1))


def _whole_or_along(name: str) -> Callable[[Any], str]:
    return lambda dim: f"{name}Backward{int(dim is not _ALL)}"


@operation("reduction")
@gradient(
    _whole_or_along("Sum"), input=lambda grad, input_shape, dim: spread_back(grad, input_shape, dim)
)
def sum(
    input: Tensor, dim: Ints | None = _ALL, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """Add up all the elements, or those along `dim`, which then disappears unless `keepdim`.

    >>> x = torch.tensor([[1, 2, 3], [4, 5, 6]])
    >>> x.sum(dim=0)
    tensor([5, 7, 9])
    >>> x.sum(dim=1, keepdim=True)
    tensor([[ 6],
            [15]])
    """
    of = input._dtype
    if dtype is not None or not of.is_floating_point:
        input = cast(input, of := widened(input, dtype))
    axes = _axes(len(input._layout.shape), dim)
    total = _total(read(input), axes, keepdim is not False and checked_flag(keepdim, dim))
    return adopt(np.asarray(total, of._numpy))


@lru_cache(maxsize=256)
def _stretched_axes(narrow: Shape, wide: Shape) -> Axes:
    added = len(wide) - len(narrow)
    if added < 0 or builtins.any(
        a not in (1, b) for a, b in zip(narrow, wide[added:], strict=True)
    ):
        raise fault("sum_to_size_shape", narrow=narrow, wide=wide)
    return tuple(dim for dim, size in enumerate(wide) if dim < added or narrow[dim - added] != size)


@operation("other")
def sum_to_size(input: Tensor, *sizes: Ints, size: Sequence[int] | None = None) -> Tensor:
    """Undo a broadcast: add up along each dimension that `size` lacks, or has as 1.

    >>> torch.ones(4, 2, 3).sum_to_size(2, 1)
    tensor([[12.],
            [12.]])
    """
    wanted, shape = spread(sizes, size), input._layout.shape
    axes = _stretched_axes(wanted, shape)
    if not wanted:
        return sum(input)
    total = sum(input, axes, True) if axes else input
    return total.view(wanted) if len(wanted) < len(shape) else total


@operation("reduction")
@gradient(
    "NansumBackward0",
    input=lambda grad, input, dim: spread_back(grad, input.shape, dim) * ~input.isnan(),
)
def nansum(
    input: Tensor, dim: Ints | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """`sum`, with NaN counted as 0."""
    return sum(input.masked_fill(input.isnan(), 0), dim, keepdim, dtype=dtype)


def require_floats(name: str | Text, of: dtype) -> None:
    if not of.is_floating_point:
        raise fault("reduction_needs_floats", name=name, dtype=of)


@operation("reduction")
@gradient(_whole_or_along("Mean"), input=_averaged)
def mean(
    input: Tensor, dim: Ints | None = _ALL, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """The average of all the elements, or of those along `dim`. Integers are refused.

    >>> torch.tensor([[1.0, 2.0], [3.0, 6.0]]).mean(dim=0)
    tensor([2., 4.])
    """
    of = input._dtype if dtype is None else _dtypes.as_dtype(dtype)
    require_floats("mean", of)
    axes = axes_of(input, dim)
    total = _total(read(cast(input, of)), axes, checked_flag(keepdim, dim))
    return adopt((total / count_in(input, axes)).astype(of._numpy, copy=False))


@operation("reduction")
def nanmean(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
    """`mean` of the elements that are not NaN."""
    require_floats("nanmean", input._dtype)
    return nansum(input, dim, keepdim) / sum(~input.isnan(), dim, keepdim)


def _product_of_others(grad: Tensor, input: Tensor, dim: int | None, result: Tensor) -> Tensor:
    """``result / input``, except that it must also be right for a 0."""
    values, zeros = input.to(grad._dtype), input == 0
    if not zeros.any():
        return spread_back(grad * result, input.shape, dim) / values
    nonzero = values.masked_fill(zeros, 1)
    others = spread_back(prod(nonzero, dim), input.shape, dim) / nonzero
    other_zeros = spread_back(sum(zeros, dim), input.shape, dim) - zeros.long()
    return spread_back(grad, input.shape, dim) * others.masked_fill(other_zeros > 0, 0)


@operation("reduction")
@gradient(lambda dim: f"ProdBackward{int(dim is not None)}", input=_product_of_others)
def prod(
    input: Tensor, dim: int | None = None, keepdim: bool = False, *, dtype: dtype | None = None
) -> Tensor:
    """Multiply all the elements, or those along one dimension."""
    of = widened(input, dtype)
    axes = axes_of(input, None if dim is None else as_ints((dim,)))
    values = read(cast(input, of))
    return adopt(
        values.prod(axes, of._numpy, keepdims=checked_flag(keepdim, _ALL if dim is None else dim))
    )


def _truth(combine: np.ufunc, input: Tensor, dim: Ints | None, keepdim: bool) -> Tensor:
    axes = () if isinstance(dim, Sequence) and not dim else axes_of(input, dim)
    result = combine.reduce(read(input) != 0, axes, None, keepdims=checked_flag(keepdim))
    return adopt(result.astype(np.uint8) if input._dtype is _dtypes.uint8 else result)


@operation("reduction")
def all(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
    """Whether every element is non-zero."""
    return _truth(np.logical_and, input, dim, keepdim)


@operation("reduction")
def any(input: Tensor, dim: Ints | None = None, keepdim: bool = False) -> Tensor:
    """Whether some element is non-zero."""
    return _truth(np.logical_or, input, dim, keepdim)


@operation("reduction")
def count_nonzero(input: Tensor, dim: Ints | None = None) -> Tensor:
    """How many elements are not 0."""
    return sum(input.ne(0), dim)


@operation("reduction")
@gradient(
    "LogsumexpBackward0",
    input=lambda grad, input, dim, result: (
        spread_back(grad, input.shape, dim) * (input - spread_back(result, input.shape, dim)).exp()
    ),
)
def logsumexp(input: Tensor, dim: Ints, keepdim: bool = False) -> Tensor:
    """``log(sum(exp(input)))`` along `dim`, without overflow."""
    axes, values = axes_of(input, dim), cast(input, _dtypes.floating(input._dtype))
    peak = adopt(read(values).max(axes, keepdims=True, initial=-inf)).nan_to_num(0, 0, 0)
    result = read(sum((values - peak).exp(), axes, True).log() + peak)
    return adopt(result.copy() if checked_flag(keepdim) else result.squeeze(axes).copy())


@operation("other")
@gradient("TraceBackward0", input=lambda grad, input_shape: on_diagonal(grad, input_shape, 0, 0, 1))
def trace(input: Tensor) -> Tensor:
    """The sum of a matrix's diagonal."""
    if input._dtype is _dtypes.bool:
        raise not_for("trace", input._dtype)
    if len(input._layout.shape) != 2:
        raise fault("trace_not_matrix", given=description(input))
    return sum(input.diagonal())
