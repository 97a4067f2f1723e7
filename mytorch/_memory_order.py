"""Which strides a *new* tensor gets.

A copy is free to lay itself out in any order. PyTorch mostly follows the order of its inputs,
which is why ``x.t() + 1`` is not contiguous. These are its rules.
"""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum
from functools import lru_cache

from mytorch.errors import fault
from mytorch.layout import Layout, Shape, Strides, broadcast_shapes, contiguous_strides


class memory_format(Enum):
    """An order in which to lay out the dimensions."""

    contiguous_format = 0
    preserve_format = 1
    channels_last = 2
    channels_last_3d = 3

    def __repr__(self) -> str:
        return f"torch.{self.name}"

    __str__ = __repr__


contiguous_format = memory_format.contiguous_format
preserve_format = memory_format.preserve_format
channels_last = memory_format.channels_last
channels_last_3d = memory_format.channels_last_3d

# Dimensions from the one whose steps are shortest to the one whose steps are longest.
_CHANNELS_LAST_ORDER = {channels_last: (1, 3, 2, 0), channels_last_3d: (1, 4, 3, 2, 0)}


@lru_cache(maxsize=4096)
def row_major(shape: Shape) -> Layout:
    return Layout(shape, contiguous_strides(shape))


def packed(shape: Shape, order: Sequence[int], *, skip_empty: bool = False) -> Layout:
    """A layout with no gaps whose dimensions are in `order`, shortest step first."""
    strides = [0] * len(shape)
    step = 1
    for dim in order:
        strides[dim] = step
        step *= (shape[dim] or 1) if skip_empty else shape[dim]
    return Layout(shape, tuple(strides))


def _is_packed(layout: Layout, order: Sequence[int]) -> bool:
    wanted = packed(layout.shape, order).strides
    return all(layout.shape[d] == 1 or layout.strides[d] == wanted[d] for d in order)


@lru_cache(maxsize=4096)
def is_dense(layout: Layout) -> bool:
    """Whether the elements fill one block of slots, each slot once, in any order."""
    order = sorted(range(len(layout.shape)), key=layout.strides.__getitem__)
    return layout.is_contiguous() or _is_packed(layout, order)


@lru_cache(maxsize=4096)
def is_in_format(layout: Layout, format: memory_format) -> bool:
    if format is contiguous_format or format is preserve_format:
        return layout.is_contiguous()
    order = _channels_last_order(format)
    return len(order) == len(layout.shape) and _is_packed(layout, order)


def in_format(shape: Shape, format: memory_format) -> Layout:
    if format is contiguous_format:
        return row_major(shape)
    if format is preserve_format:
        raise fault("nothing_to_preserve")
    order = _channels_last_order(format)
    if len(order) != len(shape):
        raise fault("memory_format_ndim", format=str(format), ndim=len(order), shape=shape)
    return packed(shape, order)


def _channels_last_order(format: memory_format) -> tuple[int, ...]:
    if not isinstance(format, memory_format):
        raise fault("not_a_memory_format", given=repr(format))
    return _CHANNELS_LAST_ORDER[format]


def nearest_format(layout: Layout) -> memory_format:
    """The named format that the strides resemble, even if there are gaps."""
    shape, strides, _ = layout
    for format, order in _CHANNELS_LAST_ORDER.items():
        if len(order) != len(shape) or 0 in shape or strides[1] == 0:
            continue
        least = strides[1]
        for dim in order:
            if strides[dim] < least or (dim == 0 and least == strides[1]):
                break
            least = strides[dim] * shape[dim]
        else:
            return format
    return contiguous_format


def _order_of(shape: Shape, voters: Sequence[Strides]) -> list[int]:
    """Sort the dimensions by stride. The first voter with an opinion on a pair decides it."""

    def is_slower(a: int, b: int) -> bool | None:
        for strides in voters:
            if strides[a] == 0 or strides[b] == 0:
                continue
            if strides[a] != strides[b]:
                return strides[a] > strides[b]
            if shape[a] > shape[b]:
                return True
        return None

    # "No opinion" is not transitive, so the result depends on this being an insertion sort.
    order = list(reversed(range(len(shape))))
    for start in range(1, len(order)):
        moving = start
        for other in reversed(range(start)):
            verdict = is_slower(order[other], order[moving])
            if verdict:
                order[other], order[moving] = order[moving], order[other]
                moving = other
            elif verdict is False:
                break
    return order


@lru_cache(maxsize=4096)
def for_copy(layout: Layout, format: memory_format = preserve_format) -> Layout:
    """The layout of a clone: by default, the original's order with the gaps closed."""
    if format is not preserve_format:
        return in_format(layout.shape, format)
    if is_dense(layout):
        return Layout(layout.shape, layout.strides)
    return packed(layout.shape, _order_of(layout.shape, [layout.strides]), skip_empty=True)


@lru_cache(maxsize=4096)
def for_elementwise(*inputs: Layout) -> Layout:
    """The layout of a result computed element by element from broadcast inputs."""
    shape = broadcast_shapes(*(layout.shape for layout in inputs))
    if all(layout.shape == shape for layout in inputs):
        for format in (contiguous_format, channels_last):
            if all(is_in_format(layout, format) for layout in inputs):
                return in_format(shape, format)
        if is_dense(inputs[0]) and all(other.strides == inputs[0].strides for other in inputs):
            return Layout(shape, inputs[0].strides)
    voters = [
        (0,) * (len(shape) - len(layout.shape))
        + layout.expand(shape[len(shape) - len(layout.shape) :]).strides
        for layout in inputs
    ]
    order = _order_of(shape, voters)
    return row_major(shape) if order == sorted(order, reverse=True) else packed(shape, order)
