"""Putting elements in order, and counting them."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

from mytorch import _dtypes, return_types
from mytorch._arguments import description, not_for
from mytorch._core import adopt, as_int64, read, standalone
from mytorch._memory_order import for_copy
from mytorch._operation import operation
from mytorch._size import as_ints, existing_dim
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, undefined
from mytorch.errors import fault
from mytorch.ops.extremes import nonempty_axes, shared_by_ties, to_positions
from mytorch.ops.reductions import checked_flag
from mytorch.ops.scans import lines_along, shaped_like


def _order(values: Array, axis: int, descending: bool = False) -> Array:
    """Ties keep their order in both directions, and NaN counts as the largest."""
    if not descending:
        ascending: Array = as_int64(values.argsort(axis, kind="stable"))
        return ascending
    backwards = _order(np.flip(values, axis), axis)
    order: Array = values.shape[axis] - 1 - np.flip(backwards, axis)
    return order


@operation("sort")
@gradient(lambda stable: f"SortBackward{int(stable)}", input=to_positions)
def sort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> return_types.sort:
    """The elements in order along `dim`, and where each came from. It is always stable here.

    >>> torch.tensor([30, 10, 20]).sort().indices
    tensor([1, 2, 0])
    """
    values, axis = lines_along(input, dim)
    order, layout = _order(values, axis, descending), for_copy(input._layout)
    parts = (np.take_along_axis(values, order, axis), order)
    return return_types.sort(*(adopt(shaped_like(input, part), layout) for part in parts))


@operation("sort")
def argsort(
    input: Tensor, dim: int = -1, descending: bool = False, *, stable: bool = False
) -> Tensor:
    """The positions that would put the elements in order along `dim`."""
    return sort(input, dim, descending, stable=stable).indices


@operation("sort")
@gradient("TopkBackward0", input=to_positions)
def topk(
    input: Tensor, k: int, dim: int = -1, largest: bool = True, sorted: bool = True
) -> return_types.topk:
    """The `k` largest or smallest elements along `dim`, and their positions, always in order.

    >>> torch.tensor([30, 10, 20]).topk(2).values
    tensor([30, 20])
    """
    values, axis = lines_along(input, dim)
    (k,) = as_ints((k,))
    if not 0 <= k <= values.shape[axis]:
        raise fault("topk_range", k=k, size=values.shape[axis])
    if input._dtype is _dtypes.bool:
        raise fault("ranking_booleans", name="topk")
    order = _order(values, axis, largest).take(range(k if input._layout.shape else 1), axis)
    parts = (np.take_along_axis(values, order, axis), order)
    return return_types.topk(*(adopt(shaped_like(input, part)) for part in parts))


def _picked(input: Tensor, axis: int, positions: Array, keepdim: bool) -> tuple[Tensor, Tensor]:
    values = np.take_along_axis(np.atleast_1d(read(input)), positions, axis)
    if not (checked_flag(keepdim) and input._layout.shape):
        values, positions = values.squeeze(axis), positions.squeeze(axis)
    return adopt(values), adopt(positions)


def _ranked(name: str, input: Tensor, dim: int) -> tuple[Array, int, Array]:
    nonempty_axes(name, input, dim)
    values, axis = lines_along(input, dim)
    if (
        input._dtype is _dtypes.bool
        and name != "mode"
        and values.size
        and (name == "median" or input._layout.shape)
    ):
        raise not_for(name, input._dtype)
    return values, axis, _order(values, axis)


@operation("other")
@gradient("KthvalueBackward0", input=to_positions)
def kthvalue(input: Tensor, k: int, dim: int = -1, keepdim: bool = False) -> return_types.kthvalue:
    """The `k`-th smallest element along `dim`, counting from 1, and its position."""
    (k,) = as_ints((k,))
    values, axis, order = _ranked("kthvalue", input, dim)
    if not 1 <= k <= values.shape[axis]:
        raise fault("kthvalue_range", k=k, size=values.shape[axis])
    return return_types.kthvalue(*_picked(input, axis, order.take([k - 1], axis), keepdim))


@overload
def median(input: Tensor) -> Tensor: ...
@overload
def median(input: Tensor, dim: int, keepdim: bool = False) -> return_types.median: ...
@operation("reduction")
def median(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Any:
    """The middle element, the lower one if there are two; along `dim`, also its position."""
    if dim is None:
        if keepdim:
            raise fault("median_keepdim")
        return _median_of_all(input)
    return _median_along(input, dim, keepdim)


@operation("step")
@gradient("MedianBackward0", input=shared_by_ties)
def _median_of_all(input: Tensor) -> Tensor:
    if not input._layout.numel():
        return adopt(np.array(np.nan).astype(input._dtype._numpy))
    return _median_along(input.flatten(), 0, False).values


@operation("step")
@gradient("MedianBackward1", input=to_positions)
def _median_along(input: Tensor, dim: int, keepdim: bool) -> return_types.median:
    values, axis, order = _ranked("median", input, dim)
    middle = order.take([(values.shape[axis] - 1) // 2], axis)
    missing = values != values
    first_nan = missing.argmax(axis, keepdims=True)
    positions = np.where(missing.any(axis, keepdims=True), first_nan, middle)
    return return_types.median(*_picked(input, axis, positions, keepdim))


@operation("other")
@gradient("ModeBackward0", input=to_positions)
def mode(input: Tensor, dim: int = -1, keepdim: bool = False) -> return_types.mode:
    """The commonest element along `dim`, the smallest if there is a tie, and one position of it."""
    values, axis, order = _ranked("mode", input, dim)
    ordered = np.take_along_axis(values, order, axis)
    places: Array = np.indices(values.shape, sparse=True)[axis]
    starts = np.where(ordered != np.roll(ordered, 1, axis), places, 0)
    ends_longest_run = (places - np.maximum.accumulate(starts, axis)).argmax(axis, keepdims=True)
    positions = np.take_along_axis(order, ends_longest_run, axis)
    return return_types.mode(*_picked(input, axis, positions, keepdim))


@operation("other")
@gradient(
    lambda dim: "Unique2Backward0" if dim is None else "UniqueDimBackward0",
    input=undefined("unique", NotImplementedError),
)
def unique(
    input: Tensor,
    sorted: bool = True,
    return_inverse: bool = False,
    return_counts: bool = False,
    dim: int | None = None,
) -> Any:
    """The distinct elements, or distinct slices along `dim`, always in order.

    >>> torch.tensor([3, 1, 3]).unique(return_counts=True)
    (tensor([1, 3]), tensor([1, 2]))
    """
    values = read(input)
    axis = None if dim is None else existing_dim(dim, values.shape)
    if axis is not None and 0 in values.shape[:axis] + values.shape[axis + 1 :]:
        raise fault("unique_empty_slices", shape=values.shape, dim=dim)
    distinct, inverse, counts = np.unique(values, False, True, True, axis, equal_nan=False)
    inverse, counts = as_int64(inverse), as_int64(counts)
    if axis is None:
        results = [adopt(distinct), adopt(inverse.reshape(values.shape)), adopt(counts)]
    else:
        slices = standalone(adopt(np.moveaxis(distinct, axis, 0)).movedim(0, axis))
        results = [
            slices if values.size else adopt(distinct),
            adopt(inverse.ravel()),
            adopt(counts),
        ]
    wanted = [r for r, on in zip(results, (True, return_inverse, return_counts), strict=True) if on]
    return wanted[0] if len(wanted) == 1 else tuple(wanted)


@operation("other")
@gradient("NotImplemented", weights=undefined("bincount"))
def bincount(input: Tensor, weights: Tensor | None = None, minlength: int = 0) -> Tensor:
    """How often each of 0, 1, 2 ... occurs in a vector, or the sum of its weights.

    >>> torch.tensor([2, 0, 2]).bincount()
    tensor([1, 0, 2])
    """
    if input._dtype._category != _dtypes.INTEGER:
        raise not_for("bincount", input._dtype)
    values = read(input)
    if values.ndim != 1 or minlength < 0 or values.min(initial=0) < 0:
        raise fault(
            "bincount_input",
            given=description(input),
            least=int(values.min(initial=0)),
            minlength=minlength,
        )
    if weights is None or not values.size:
        return adopt(as_int64(np.bincount(values, minlength=minlength)))
    if weights._layout.shape != values.shape:
        raise fault("bincount_weights", count=values.size, given=description(weights))
    totals = np.bincount(values, read(weights), minlength)
    return adopt(totals.astype(np.float32) if weights._dtype is _dtypes.float32 else totals)
