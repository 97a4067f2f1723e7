"""Square brackets.

Integers, slices, ``None`` and ``...`` only change the layout, so they give a view. Lists,
integer tensors and masks pick elements one by one, so they give a copy. An index with both
does the first kind first.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import as_element, description
from mytorch._core import adopt, read, view_of
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.mode import mode
from mytorch.autograd.rules import gradient
from mytorch.autograd.saving import name_write
from mytorch.autograd.writes import check_writable
from mytorch.errors import fault
from mytorch.layout import Layout, Shape
from mytorch.ops.advanced_indexing import MASKS, Picks, pick, put_
from mytorch.ops.from_data import from_nested, share_array

_NESTED = (list, tuple, range, np.ndarray)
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
            if item is None or item is ... or isinstance(item, (*_NESTED, slice, Tensor)):
                return tuple(index)
    return (index,)


def _index_tensor(item: Any) -> Tensor:
    if isinstance(item, Tensor):
        return item
    if isinstance(item, np.ndarray):
        found = share_array(item)
    elif isinstance(item, (Sequence, bool, np.bool_)):
        found = from_nested(item, None)
    else:
        raise fault("index_item_type", given=repr(item))
    return found if found._dtype in MASKS else found.to(_dtypes.int64)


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
            steps.append(
                () if whole else (_bound(item.start), _bound(item.stop), _bound(item.step))
            )
        elif kind is int or item is None or item is ...:
            steps.append(item)
        elif kind is Tensor and item._dtype is _dtypes.int64 and item._layout.shape:
            steps.append(_ONE_DIM)
            tensors.append(item)
        elif isinstance(item, (int, np.integer)) and kind is not bool:
            steps.append(int(item))
        else:
            tensor = _index_tensor(item)
            shape = tensor._layout.shape
            if tensor._dtype in MASKS:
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


def _view_name(steps: Sequence[Any]) -> str:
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


@operation("step")
@gradient(_view_name, input=_in_zeros)
def _view(input: Tensor, layout: Layout, steps: Sequence[Any]) -> Tensor:
    return view_of(input, layout)


@lru_cache(maxsize=4096)
def _walk(layout: Layout, steps: tuple[Any, ...]) -> tuple[Layout, tuple[int, ...]]:
    shape = layout.shape
    used = sum(
        step.dims if isinstance(step, _Pick) else step is not None and step is not ...
        for step in steps
    )
    if used > len(shape):
        raise fault("too_many_indices", count=used, shape=shape)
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
        raise fault("index_past_last_dimension")
    return dim


@operation("move")
def __getitem__(input: Tensor, index: Any) -> Tensor:
    if type(index) is int:  # the two commonest indices need no taking apart
        return _view(input, _walk(input._layout, (index,))[0], (index,))
    if (
        type(index) is Tensor
        and index._dtype is _dtypes.int64
        and index._layout.shape
        and input._layout.shape
    ):
        return pick(input, {0: index})
    view, picks = _resolve(input, index)
    return pick(view, picks) if picks else view


@operation("other")
def __setitem__(input: Tensor, index: Any, value: Tensor | float) -> None:
    if not isinstance(value, Tensor):
        if not isinstance(value, (int, float, np.number, np.bool_)):
            raise fault("assign_non_tensor", given=description(value))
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
        put_(view, picks, value, accumulate=False)
    else:
        view.copy_(value if as_given == layout.shape else value.expand(layout.shape))
