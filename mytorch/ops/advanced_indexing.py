"""Reading and writing the elements that index tensors pick. indexing.py finds those tensors."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import as_element, check_sources, tensor_list
from mytorch._core import adopt, read, write
from mytorch._memory_order import for_copy, for_elementwise
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.autograd.saving import name_write
from mytorch.errors import details_of, fault
from mytorch.layout import Layout, Shape, broadcast_shapes

Picks = dict[int, "Tensor"]
"""The index tensors, by the dimension at which each begins."""


MASKS = (_dtypes.bool, _dtypes.uint8)


_INDEX_DTYPES = (_dtypes.int64, _dtypes.int32, *MASKS)


_ALL = slice(None)


class _Selection:
    """The elements of a view that index tensors pick."""

    def __init__(self, view: Tensor, picks: Picks) -> None:
        self.view = view
        self.positions: dict[int, Array] = {}
        self.layouts: list[tuple[Layout, bool]] = []
        for tensor in picks.values():
            if tensor._dtype not in _INDEX_DTYPES:
                raise fault("index_tensor_dtype", dtype=tensor._dtype)
        for dim, tensor in picks.items():
            self._add(dim, tensor)
        self.dims = tuple(self.positions)
        self.layout = _picked_layout(view._layout, self.dims, tuple(self.layouts))
        self.index: Any = tuple([self.positions.get(d, _ALL) for d in range(self.dims[-1] + 1)])

    def _add(self, dim: int, tensor: Tensor) -> None:
        if tensor._dtype not in MASKS:
            self.positions[dim] = read(tensor)
            self.layouts.append((tensor._layout, tensor._dtype is _dtypes.int32))
            return
        mask, shape = read(tensor), self.view._layout.shape
        if shape[dim : dim + mask.ndim] != mask.shape:
            raise fault("mask_shape", mask=mask.shape, shape=shape, dim=dim)
        for later, positions in enumerate(mask.nonzero()):
            self.positions[dim + later] = positions
            self.layouts.append((Layout(positions.shape, (1,)), False))

    def out_of_range(self) -> Exception:
        for dim, positions in self.positions.items():
            size = self.view._layout.shape[dim]
            for wrong in positions[(positions < -size) | (positions >= size)]:
                return fault(
                    "picked_index_range", index=int(wrong), dim=dim, size=size, last=size - 1
                )
        return fault("picked_range", shape=self.view._layout.shape)

    def gather(self) -> Tensor:
        values = read(self.view)
        if 0 in self.layout.shape:
            return adopt(np.empty(self.layout.shape, values.dtype), self.layout)
        try:
            return adopt(values[self.index], self.layout)
        except IndexError:
            raise self.out_of_range() from None

    def scatter(self, values: Tensor, accumulate: bool) -> None:
        view, shape = self.view, self.layout.shape
        if values._dtype is not view._dtype:
            raise fault("index_put_dtype", target=view._dtype, given=values._dtype)
        source = read(values)
        if source.ndim:
            source = read(values.expand(shape))
        if 0 in shape:
            write(view, 0, False)  # selects nothing, and still counts as a write
            return
        try:
            if accumulate:
                totals = read(view).copy()
                np.add.at(totals, self.index, source)
                source = totals[self.index]
            write(view, source, self.index)
        except IndexError:
            raise self.out_of_range() from None


@lru_cache(maxsize=1024)
def _picked_layout(
    source: Layout, dims: tuple[int, ...], indices: tuple[tuple[Layout, bool], ...]
) -> Layout:
    """The index tensors broadcast together, and their shape replaces the dimensions they index.

    If those dimensions are not neighbours there is no one place for it, so it goes in front.
    """
    try:
        picked = broadcast_shapes(*(index.shape for index, _ in indices))
    except RuntimeError as error:
        details = details_of(error)
        raise fault(
            "index_tensors_broadcast",
            shapes=tuple(index.shape for index, _ in indices),
            reason=details.problem if details else str(error),
        ) from None
    if 0 in (source.shape[dim] for dim in dims) and 0 not in picked:
        raise fault("index_empty_dimension", shape=source.shape)
    kept = [dim for dim in range(len(source.shape)) if dim not in dims]
    at = dims[0] if dims[-1] - dims[0] + 1 == len(dims) else 0
    sizes, strides = [source.shape[d] for d in kept], [source.strides[d] for d in kept]
    sizes[at:at], strides[at:at] = picked, [0] * len(picked)
    padded = (1,) * at + picked + (1,) * (len(kept) - at)
    expanded = [(index.expand(picked), narrow) for index, narrow in indices]
    # PyTorch widens an int32 index first, and that copy has no stride of 0.
    voters = [(for_copy(each) if narrow else each).view(padded) for each, narrow in expanded]
    return for_elementwise(Layout(tuple(sizes), tuple(strides)), *filter(None, voters))


def _added_back(grad: Tensor, input_shape: Shape, picks: Picks) -> Tensor:
    """An element that was picked twice gets both gradients."""
    whole = grad.new_zeros(input_shape)
    _Selection(whole, picks).scatter(grad, accumulate=True)
    return whole


@operation("step")
@gradient("IndexBackward0", input=_added_back)
def pick(input: Tensor, picks: Picks) -> Tensor:
    if len(picks) == 1:  # one index tensor, or one mask of the whole, is a single call of NumPy's
        ((dim, index),) = picks.items()
        if index._dtype is _dtypes.int64:
            layout = _picked_layout(input._layout, (dim,), ((index._layout, False),))
            try:
                return adopt(read(input).take(read(index), dim), layout)
            except IndexError:
                pass  # the long way says which position it was
        elif index._dtype is _dtypes.bool and index._layout.shape == input._layout.shape:
            return adopt(read(input).compress(read(index).ravel()))
    return _Selection(input, picks).gather()


def _kept_gradient(grad: Tensor, picks: Picks, accumulate: bool) -> Tensor:
    """An element that was overwritten had no effect."""
    return grad if accumulate else put_(grad.clone(), picks, grad.new_zeros(()), False)


@operation("step")
@gradient(
    "IndexPutBackward0", input=_kept_gradient, values=lambda grad, picks: pick(grad, picks)
).in_place
def put_(input: Tensor, picks: Picks, values: Tensor, accumulate: bool) -> Tensor:
    first, *others = picks.values()
    if first._dtype in MASKS and not others and values._layout.numel() == 1 and not accumulate:
        values = adopt(as_element(read(values).item(), input._dtype))  # one number is cast
    else:
        check_sources(input, values, *picks.values(), allow_same=False)
    _Selection(input, picks).scatter(values, accumulate)
    return input


@operation("other")
def index_put_(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """``input[indices] = values``. With `accumulate` it adds, once for each repeat of an index.

    >>> counts = torch.zeros(3)
    >>> counts.index_put_((torch.tensor([2, 2]),), torch.tensor(1.0), accumulate=True)
    tensor([0., 0., 2.])
    """
    picks, dim = {}, 0
    for tensor in tensor_list(indices):
        picks[dim] = tensor
        dim += len(tensor._layout.shape) if tensor._dtype in MASKS else 1
    if not picks or dim > len(input._layout.shape):
        raise fault("index_put_count", count=dim, shape=input._layout.shape)
    put_(input, picks, values, accumulate)
    name_write(input, "index_put_")
    return input


@operation("other")
def index_put(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`index_put_` on a copy."""
    return index_put_(input.clone(), indices, values, accumulate)
