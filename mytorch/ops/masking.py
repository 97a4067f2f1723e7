"""Reading and writing where a mask is true."""

from __future__ import annotations

from typing import Literal, overload

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import (
    as_element,
    check_overlap,
    check_sources,
    description,
    require_same_dtype,
)
from mytorch._core import adopt, as_int64, read, write
from mytorch._dtypes import Number
from mytorch._memory_order import contiguous_format, packed
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape
from mytorch.ops.axes import broadcast_tensors


def _mask_for(input: Tensor, mask: Tensor) -> Array:
    if mask._dtype is not _dtypes.bool:
        raise fault("mask_dtype", dtype=mask._dtype)
    return read(mask.expand(input._layout.shape))


def _broadcast_copy(input: Tensor, mask: Tensor) -> Tensor:
    return broadcast_tensors(input, mask)[0].clone(memory_format=contiguous_format)


@operation("move")
@gradient(
    "MaskedSelectBackward0",
    input=lambda grad, input, mask: input.new_zeros(input.shape).masked_scatter(mask, grad),
)
def masked_select(input: Tensor, mask: Tensor) -> Tensor:
    """A vector of the elements where the mask is true. The two broadcast together."""
    input, mask = broadcast_tensors(input, mask)
    return adopt(read(input)[_mask_for(input, mask)])


_FILL_GRADIENT = gradient(
    lambda value: f"MaskedFillBackward{int(mytorch.is_tensor(value))}",
    input=lambda grad, mask: grad.masked_fill(mask, 0),
    value=lambda grad, mask: grad.masked_select(mask).sum(),
)


@operation("other")
@_FILL_GRADIENT.in_place
def masked_fill_(input: Tensor, mask: Tensor, value: Number | Tensor) -> Tensor:
    """Set the elements where the mask is true to one number."""
    if isinstance(value, Tensor) and value._layout.shape:
        raise fault("masked_fill_many_values", given=description(value))
    check_sources(input, mask)
    return write(input, as_element(value, input._dtype), _mask_for(input, mask).copy())


@operation("other")
@_FILL_GRADIENT
def masked_fill(input: Tensor, mask: Tensor, value: Number | Tensor) -> Tensor:
    """A copy with one number wherever the mask is true.

    >>> torch.ones(3).masked_fill(torch.tensor([True, False, True]), 0)
    tensor([0., 1., 0.])
    """
    return masked_fill_(_broadcast_copy(input, mask), mask, value)


def _source_gradient(grad: Tensor, mask: Tensor, source_shape: Shape) -> Tensor:
    used, whole = grad.masked_select(mask), grad.new_zeros(source_shape)
    whole.view(-1)[: len(used)] = used
    return whole


_SCATTER_GRADIENT = gradient(
    "MaskedScatterBackward0",
    input=lambda grad, mask: grad.masked_fill(mask, 0),
    source=_source_gradient,
)


@operation("other")
@_SCATTER_GRADIENT.in_place
def masked_scatter_(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """Store the elements of `source`, in order, where the mask is true."""
    check_overlap(input)
    require_same_dtype("masked_scatter", input, source)
    chosen = _mask_for(input, mask).copy()
    count, values = np.count_nonzero(chosen), read(source).flatten()
    if count > values.size:
        raise fault("masked_scatter_source", count=int(count), given=values.size)
    return write(input, values[:count], chosen)


@operation("other")
@_SCATTER_GRADIENT
def masked_scatter(input: Tensor, mask: Tensor, source: Tensor) -> Tensor:
    """`masked_scatter_` on a copy."""
    return masked_scatter_(_broadcast_copy(input, mask), mask, source)


@overload
def nonzero(input: Tensor, *, as_tuple: Literal[False] = False) -> Tensor: ...
@overload
def nonzero(input: Tensor, *, as_tuple: Literal[True]) -> tuple[Tensor, ...]: ...
@operation("other")
def nonzero(input: Tensor, *, as_tuple: bool = False) -> Tensor | tuple[Tensor, ...]:
    """The index of each non-zero element: a row for each, or `as_tuple`, a vector per dimension.

    >>> torch.tensor([[0, 5], [7, 0]]).nonzero()
    tensor([[0, 1],
            [1, 0]])
    """
    points = np.argwhere(np.atleast_1d(read(input)) if as_tuple else read(input))
    result = adopt(as_int64(points), packed(points.shape, (0, 1)))
    return result.unbind(1) if as_tuple else result


@operation("other")
def argwhere(input: Tensor) -> Tensor:
    """NumPy's name for `nonzero`."""
    return nonzero(input)
