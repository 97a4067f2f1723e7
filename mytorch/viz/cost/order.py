"""The order in which an operation visits the slots of its inputs.

These are the plain loops that NumPy and PyTorch start from. Both go on to tune some of them.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

import mytorch
from mytorch._core import slots_of
from mytorch._storage import Array
from mytorch.errors import fault
from mytorch.layout import Layout
from mytorch.tracing import Event

MOST_READS = 10_000_000

_IN_STEP = frozenset(
    ["clone", "contiguous", "copy_", "fill_", "masked_fill", "masked_fill_", "where", "zero_"]
)
_PICKING = frozenset(
    [
        *("__getitem__", "gather", "index_select", "masked_select", "take", "take_along_dim"),
        *("flip", "fliplr", "flipud", "repeat", "repeat_interleave", "roll", "rot90", "tile"),
    ]
)
_JOINING = frozenset(["cat", "column_stack", "dstack", "hstack", "stack", "vstack"])
_TO_PYTHON = frozenset(["__bool__", "__float__", "__index__", "__int__", "item", "tolist"])


class Walk(NamedTuple):
    tensor: mytorch.Tensor
    slots: Array


Loop = list[Walk]
"""Walks of one length, which take their steps together."""


def check_size(reads: int) -> None:
    if reads > MOST_READS:
        raise fault("too_many_reads", most=MOST_READS)


def _slots(layout: Layout) -> Array:
    check_size(math.prod(layout.shape))
    return slots_of(layout)


def _storage_order(tensor: mytorch.Tensor) -> list[int]:
    """The dimensions from the outermost loop to the innermost, which takes the shortest steps."""
    return sorted(range(tensor.ndim), key=lambda dim: -(tensor._layout.strides[dim] or math.inf))


def _walk(tensor: mytorch.Tensor, order: Sequence[int] | None = None) -> Walk:
    dims = _storage_order(tensor) if order is None else order
    return Walk(tensor, _slots(tensor._layout).transpose(dims).ravel())


def _in_step(inputs: Sequence[mytorch.Tensor], result: mytorch.Tensor) -> Loop:
    """The result is filled along its own storage, and the inputs have to follow."""
    order = _storage_order(result)
    check_size(result.numel())
    different = {(each._storage, each._layout): each for each in inputs}.values()
    loop = []
    for each in different:
        slots = _slots(each._layout)
        slots = slots.reshape(slots.shape[max(slots.ndim - result.ndim, 0) :])  # x[0] = y[:1]
        loop.append(Walk(each, np.broadcast_to(slots, result.shape).transpose(order).ravel()))
    return loop


def _numbered(tensor: mytorch.Tensor) -> mytorch.Tensor:
    """A tensor of the same shape, whose elements are this one's slots."""
    return mytorch.from_numpy(np.array(_slots(tensor._layout), np.int64))


def _apart(tensors: Sequence[mytorch.Tensor]) -> list[Loop]:
    return [[_walk(each)] for each in tensors]


def _assignment(event: Event) -> list[Loop]:
    target, index, value = event.args
    part = target[index]
    if part._storage is target._storage:
        return [_in_step([part, value] if isinstance(value, mytorch.Tensor) else [part], part)]
    return [*_apart(event.inputs[1:]), [Walk(target, _numbered(target)[index].numpy().ravel())]]


def _along_dim(event: Event) -> list[Loop]:
    tensor, position = event.inputs[0], 2 if event.name == "topk" else 1
    dim = event.args[position] if len(event.args) > position else event.kwargs.get("dim")
    inner = (-1 if dim is None else int(dim)) % max(tensor.ndim, 1)
    return [[_walk(tensor, sorted(_storage_order(tensor), key=lambda each: each == inner))]]


def loops_of(event: Event) -> tuple[list[Loop], bool]:
    """An operation's loops, and whether their order is known. If not, each input is read once."""
    name, kind, inputs = event.name, event.operation.kind, event.inputs
    moves_nothing = event.effect in ("view", "same", "error") or kind in ("view", "like", "create")
    if not inputs or moves_nothing or (kind in ("reshape", "convert") and event.effect != "copy"):
        return [], True
    if kind == "foreign":
        return _apart(inputs), False
    first = inputs[0]
    if name == "__setitem__":
        return _assignment(event), True
    if kind == "convert":
        return [_in_step([first], event.outputs[0])], True
    is_two_sided = name in ("max", "min") and len(inputs) == 2
    if kind == "elementwise" or is_two_sided or (name in _IN_STEP and len(event.outputs) == 1):
        if name != "where" or len(event.args) + len(event.kwargs) > 1:
            return [_in_step(inputs, event.outputs[0])], True
    elif kind == "reshape" or name in _TO_PYTHON:
        return [[_walk(first, range(first.ndim))]], True
    elif kind == "reduction" or name in _JOINING:
        return _apart(inputs), True
    elif kind in ("scan", "sort"):
        return _along_dim(event), True
    elif name in _PICKING and event.args and event.args[0] is first:
        picked = event.operation.function(_numbered(first), *event.args[1:], **event.kwargs)
        return [*_apart(inputs[1:]), [Walk(first, picked.numpy().ravel())]], True
    return _apart(inputs), False
