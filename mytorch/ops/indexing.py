"""Square brackets.

Integers, slices, ``None`` and ``...`` only change the layout, so they give a view. Lists,
integer tensors and masks pick elements one by one, so they give a copy. An index with both
does the first kind first.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._core import (
    adopt,
    as_element,
    check_sources,
    describe,
    read,
    tensor_list,
    view_of,
    write,
)
from mytorch._layout import Layout, Shape, broadcast_shapes
from mytorch._memory_order import for_copy, for_elementwise
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch.autograd.history import check_writable
from mytorch.autograd.mode import mode
from mytorch.autograd.rules import gradient
from mytorch.autograd.saving import name_write
from mytorch.ops.from_data import from_nested, share_array

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

Picks = dict[int, "Tensor"]
"""The index tensors, by the dimension at which each begins."""

_MASKS = (_dtypes.bool, _dtypes.uint8)
_INDEX_DTYPES = (_dtypes.int64, _dtypes.int32, *_MASKS)
_NESTED = (list, tuple, range, np.ndarray)
_ALL = slice(None)
_WHOLE = [(), (0, None, None), (None, None, 1), (0, None, 1)]


class _Pick(NamedTuple):
    """Stands for an index tensor while the view is worked out."""

    dims: int


_ONE_DIM = _Pick(1)


def _as_tuple(index: object) -> tuple[Any, ...]:
    if isinstance(index, tuple):
        return index
    # A leftover from old NumPy: a short list that holds lists or tensors is read as a tuple.
    if isinstance(index, list) and len(index) < 32:
        for item in index:
            if item is None or item is ... or isinstance(item, (*_NESTED, slice, mytorch.Tensor)):
                return tuple(index)
    return (index,)


def _index_tensor(item: Any) -> Tensor:
    if isinstance(item, mytorch.Tensor):
        return item
    if isinstance(item, np.ndarray):
        found = share_array(item)
    elif isinstance(item, (Sequence, bool, np.bool_)):
        found = from_nested(item, None)
    else:
        raise IndexError(
            f"cannot index with {item!r}: use integers, slices, None, ..., or a list or tensor "
            "of integers or booleans"
        )
    return found if found._dtype in _MASKS else found.to(_dtypes.int64)


def _bound(value: Any) -> int | None:
    return None if value is None else operator.index(value)


def _resolve(input: Tensor, index: object, *, writing: bool = False) -> tuple[Tensor, Picks]:
    """Apply the parts of an index that make a view, and hand back the rest."""
    steps: list[Any] = []
    tensors = []
    for item in _as_tuple(index):
        kind = type(item)
        if kind is slice:
            whole = item.start is item.stop is item.step is None
            steps.append(() if whole else tuple(map(_bound, (item.start, item.stop, item.step))))
        elif kind is int or item is None or item is ...:
            steps.append(item)
        elif kind is mytorch.Tensor and item._dtype is _dtypes.int64 and item._layout.shape:
            steps.append(_ONE_DIM)
            tensors.append(item)
        elif isinstance(item, (int, np.integer)) and kind is not bool:
            steps.append(int(item))
        else:
            tensor = _index_tensor(item)
            shape = tensor._layout.shape
            if tensor._dtype in _MASKS:
                steps.append(_Pick(len(shape)))
                # True keeps a new dimension of size 1, and False empties it.
                tensors.append(tensor if shape else adopt(np.zeros(int(bool(tensor)), np.int64)))
            elif shape or tensor._dtype.is_floating_point:
                steps.append(_ONE_DIM)
                tensors.append(tensor)
            else:
                steps.append(int(read(tensor)))
    layout, places = _walk(input._layout, tuple(steps))
    spared = (tensors or writing) and layout == input._layout  # a view that nobody would see
    view = input if spared else _view(input, layout, steps)
    return view, dict(zip(places, tensors, strict=True)) if tensors else {}


def _view_name(steps: list[Any]) -> str:
    """PyTorch makes a node for each step; this is the name of its last."""
    for step in reversed(steps):
        if step is None:
            return "UnsqueezeBackward0"
        if type(step) is int:
            return "SelectBackward0"
        if type(step) is tuple and (len(steps) == 1 or step not in _WHOLE):
            return "SliceBackward0"
    return "AliasBackward0"


def _in_zeros(grad: Tensor, input_shape: Shape, steps: tuple[Any, ...]) -> Tensor:
    """What the view left out had no effect on the result, so its gradient is 0."""
    whole = grad.new_zeros(input_shape)
    view_of(whole, _walk(whole._layout, steps)[0]).copy_(grad)
    return whole


@gradient(_view_name, input=_in_zeros)
def _view(input: Tensor, layout: Layout, steps: list[Any]) -> Tensor:
    return view_of(input, layout)


@lru_cache(maxsize=4096)
def _walk(layout: Layout, steps: tuple[Any, ...]) -> tuple[Layout, tuple[int, ...]]:
    shape = layout.shape
    used = sum(
        step.dims if isinstance(step, _Pick) else step is not None and step is not ...
        for step in steps
    )
    if used > len(shape):
        raise IndexError(f"the index has {used} dimensions, but the shape is {shape}")
    dim = 0
    places = []
    for step in steps:
        if step is ...:
            dim += len(shape) - used
        elif step is None:
            layout = layout.unsqueeze(_present(dim, len(layout.shape) + 1))
            dim += 1
        elif isinstance(step, _Pick):
            if not step.dims:
                layout = layout.unsqueeze(_present(dim, len(layout.shape) + 1))
            places.append(_present(dim, len(layout.shape)))
            dim += step.dims or 1
        elif isinstance(step, int):
            layout = layout.select(_present(dim, len(layout.shape)), step)
        else:
            start, stop, stride = step or (None, None, None)
            dim = _present(dim, len(layout.shape))
            layout = layout.slice(dim, start, stop, 1 if stride is None else stride)
            dim += 1
    return layout, tuple(places)


def _present(dim: int, ndim: int) -> int:
    if dim >= ndim:
        raise IndexError("the index runs past the last dimension; use ... only once")
    return dim


class _Selection:
    """The elements of a view that index tensors pick."""

    def __init__(self, view: Tensor, picks: Picks) -> None:
        self.view = view
        self.positions: dict[int, Array] = {}
        self.layouts: list[tuple[Layout, bool]] = []
        for tensor in picks.values():
            if tensor._dtype not in _INDEX_DTYPES:
                raise IndexError(
                    f"an index tensor must be int64, int32 or bool, not {tensor._dtype}"
                )
        for dim, tensor in picks.items():
            self._add(dim, tensor)
        self.dims = tuple(self.positions)
        self.layout = _picked_layout(view._layout, self.dims, tuple(self.layouts))
        self.index: Any = tuple([self.positions.get(d, _ALL) for d in range(self.dims[-1] + 1)])

    def _add(self, dim: int, tensor: Tensor) -> None:
        if tensor._dtype not in _MASKS:
            self.positions[dim] = read(tensor)
            self.layouts.append((tensor._layout, tensor._dtype is _dtypes.int32))
            return
        mask, shape = read(tensor), self.view._layout.shape
        if shape[dim : dim + mask.ndim] != mask.shape:
            raise IndexError(
                f"a mask of shape {mask.shape} does not match shape {shape} at dimension {dim}"
            )
        for later, positions in enumerate(mask.nonzero()):
            self.positions[dim + later] = positions
            self.layouts.append((Layout(positions.shape, (1,)), False))

    def out_of_range(self) -> IndexError:
        for dim, positions in self.positions.items():
            size = self.view._layout.shape[dim]
            for wrong in positions[(positions < -size) | (positions >= size)]:
                return IndexError(
                    f"index {wrong} is out of range for dimension {dim} of size {size}"
                )
        return IndexError(f"an index is out of range for shape {self.view._layout.shape}")

    def gather(self) -> Tensor:
        values = read(self.view)
        if 0 in self.layout.shape:
            return adopt(np.empty(self.layout.shape, values.dtype), self.layout)
        try:
            if len(self.dims) == 1:
                return adopt(values.take(self.index[-1], self.dims[0]), self.layout)
            return adopt(values[self.index], self.layout)
        except IndexError:
            raise self.out_of_range() from None

    def scatter(self, values: Tensor, accumulate: bool) -> None:
        view, shape = self.view, self.layout.shape
        if values._dtype is not view._dtype:
            raise RuntimeError(
                f"assigning through an index tensor needs the same dtype, but the target is "
                f"{view._dtype} and the values are {values._dtype}"
            )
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
        raise IndexError(f"the index tensors pick points together, so {error}") from None
    if 0 in (source.shape[dim] for dim in dims) and 0 not in picked:
        raise IndexError(f"no index is in range for an empty dimension of shape {source.shape}")
    kept = [dim for dim in range(len(source.shape)) if dim not in dims]
    at = dims[0] if dims[-1] - dims[0] + 1 == len(dims) else 0
    sizes, strides = [source.shape[d] for d in kept], [source.strides[d] for d in kept]
    sizes[at:at], strides[at:at] = picked, [0] * len(picked)
    padded = (1,) * at + picked + (1,) * (len(kept) - at)
    expanded = [(index.expand(picked), narrow) for index, narrow in indices]
    # PyTorch widens an int32 index first, and that copy has no stride of 0.
    voters = [(for_copy(each) if narrow else each).view(padded) for each, narrow in expanded]
    return for_elementwise(Layout(tuple(sizes), tuple(strides)), *filter(None, voters))


@operation
def __getitem__(input: Tensor, index: Any) -> Tensor:
    view, picks = _resolve(input, index)
    return _pick(view, picks) if picks else view


def _added_back(grad: Tensor, input_shape: Shape, picks: Picks) -> Tensor:
    """An element that was picked twice gets both gradients."""
    whole = grad.new_zeros(input_shape)
    _Selection(whole, picks).scatter(grad, accumulate=True)
    return whole


@gradient("IndexBackward0", input=_added_back)
def _pick(input: Tensor, picks: Picks) -> Tensor:
    mask = picks.get(0)
    if (
        mask is not None
        and mask._dtype is _dtypes.bool
        and mask._layout.shape == input._layout.shape
    ):
        return adopt(read(input).compress(read(mask).ravel()))  # no need to list the positions
    return _Selection(input, picks).gather()


@operation
def __setitem__(input: Tensor, index: Any, value: Tensor | float) -> None:
    if not isinstance(value, mytorch.Tensor):
        if not isinstance(value, (int, float, np.number, np.bool_)):
            raise TypeError(
                f"cannot assign {describe(value)} to part of a tensor; wrap it in torch.tensor()"
            )
        of = input._dtype  # a number too large for float16 becomes inf here
        value = adopt(np.float16(value) if of is _dtypes.float16 else as_element(value, of))
    if index is False:
        return
    view, picks = _resolve(input, None if index is True else index, writing=True)
    if (
        (input.requires_grad or value.requires_grad)
        and mode.recording
        and input.is_floating_point()
    ):
        check_writable(view, "__setitem__")
    _assign(view, picks, value)
    name_write(input, "__setitem__")


def _assign(view: Tensor, picks: Picks, value: Tensor) -> None:
    layout = view._layout
    shape = as_given = value._layout.shape
    if not picks and not shape:
        view.fill_(value)
        return
    if shape != layout.shape:
        while shape[:1] == (1,):  # leading sizes of 1 need not fit
            shape = shape[1:]
        value = value.view(shape)
    if picks:
        _put_(view, picks, value, accumulate=False)
    else:
        view.copy_(value if as_given == layout.shape else value.expand(layout.shape))


def _kept_gradient(grad: Tensor, picks: Picks, accumulate: bool) -> Tensor:
    """An element that was overwritten had no effect."""
    return grad if accumulate else _put_(grad.clone(), picks, grad.new_zeros(()), False)


@gradient("IndexPutBackward0", input=_kept_gradient, values=lambda grad, picks: _pick(grad, picks))
def _put_(input: Tensor, picks: Picks, values: Tensor, accumulate: bool) -> Tensor:
    first, *others = picks.values()
    if first._dtype in _MASKS and not others and values._layout.numel() == 1 and not accumulate:
        values = adopt(as_element(read(values).item(), input._dtype))  # one number is cast
    else:
        check_sources(input, values, *picks.values(), allow_same=False)
    _Selection(input, picks).scatter(values, accumulate)
    return input


@operation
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
        dim += len(tensor._layout.shape) if tensor._dtype in _MASKS else 1
    if not picks or dim > len(input._layout.shape):
        raise IndexError(f"{dim} indexed dimensions do not fit shape {input._layout.shape}")
    _put_(input, picks, values, accumulate)
    name_write(input, "index_put_")
    return input


@operation
def index_put(
    input: Tensor, indices: Sequence[Tensor], values: Tensor, accumulate: bool = False
) -> Tensor:
    """`index_put_` on a copy."""
    return index_put_(input.clone(), indices, values, accumulate)
