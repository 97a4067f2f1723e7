"""Where each element of a tensor lives. Every view operation is in this file.

A tensor is a flat *storage* and a *layout*. The layout is three things:

    shape      how many positions each dimension has
    strides    how many slots of the storage one step along each dimension moves
    offset     the slot of the first element

Element ``[i, j]`` lives in slot ``offset + i * strides[0] + j * strides[1]``. A view is a new
layout over the same storage, so nothing here touches data: it is all arithmetic on a few
integers, and costs the same for 12 elements as for 12 million.

Read `Layout.address` first, then `select`, `slice` and `permute`. The rule behind ``view`` is
`runs` and `view`, at the end.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from math import prod
from typing import NamedTuple

from mytorch.errors import fault
from mytorch.language import Text

Shape = tuple[int, ...]
Strides = tuple[int, ...]


def wrap_dim(dim: int, ndim: int) -> int:
    """Turn a negative dimension into the usual kind. A 0-d tensor accepts 0 and -1.

    >>> wrap_dim(-1, 3)
    2
    """
    count = ndim or 1
    dim = operator.index(dim)
    if not -count <= dim < count:
        raise fault("dim_out_of_range", dim=dim, ndim=ndim, first=-count, last=count - 1)
    return dim % count


def contiguous_strides(shape: Shape) -> Strides:
    """The strides of row-major order: a step skips everything in the dimensions after it.

    >>> contiguous_strides((2, 3, 4))
    (12, 4, 1)
    """
    strides = []
    step = 1
    for size in reversed(shape):
        strides.append(step)
        step *= size or 1
    return tuple(reversed(strides))


def infer_shape(shape: Shape, numel: int) -> Shape:
    """Replace a -1 with the size that makes the shape hold `numel` elements.

    >>> infer_shape((3, -1), 12)
    (3, 4)
    """
    if any(size < -1 for size in shape):
        raise fault("invalid_shape_size", shape=shape)
    if shape.count(-1) > 1:
        raise fault("several_inferred_sizes", shape=shape)
    known = prod(size for size in shape if size != -1)
    if -1 in shape and known == 0 and numel == 0:
        raise fault("ambiguous_inferred_size", shape=shape)
    if -1 in shape and known > 0 and numel % known == 0:
        return _replace(shape, shape.index(-1), numel // known)
    if -1 in shape or known != numel:
        raise fault("numel_mismatch", shape=shape, numel=numel)
    return shape


def broadcast_shapes(*shapes: Shape) -> Shape:
    """Line the shapes up from the right. In each column the sizes are equal, or 1.

    >>> broadcast_shapes((5, 1), (3,))
    (5, 3)
    """
    result = [1] * max((len(shape) for shape in shapes), default=0)
    for shape in shapes:
        for dim in range(-len(shape), 0):
            if result[dim] == 1:
                result[dim] = shape[dim]
            elif shape[dim] not in (1, result[dim]):
                raise fault(
                    "broadcast",
                    shapes=shapes,
                    listed=Text(" and ".join(map(str, shapes)), ", ".join(map(str, shapes))),
                    dim=dim,
                    a=result[dim],
                    b=shape[dim],
                )
    return tuple(result)


class Run(NamedTuple):
    """Neighbouring dimensions whose elements, read in order, are evenly spaced in storage."""

    dims: range
    length: int
    step: int


class Layout(NamedTuple):
    """Shape, strides and offset. It never changes: each operation returns a new layout."""

    shape: Shape
    strides: Strides
    offset: int = 0

    # What a layout says

    def address(self, index: Sequence[int]) -> int:
        """The slot that holds the element at `index`.

        >>> Layout((3, 4), (4, 1)).address((2, 1))
        9
        """
        steps = zip(index, self.strides, strict=True)
        return self.offset + sum(position * stride for position, stride in steps)

    def numel(self) -> int:
        return prod(self.shape)

    def slots_needed(self) -> int:
        """How long a storage must be for the last element to be inside it."""
        if 0 in self.shape:
            return 0
        return self.address([size - 1 for size in self.shape]) + 1

    def is_contiguous(self) -> bool:
        """Whether reading in row-major order visits consecutive slots.

        Nobody ever steps along a dimension of size 1, so its stride does not count.

        >>> Layout((4, 1), (1, 4)).is_contiguous()
        True
        """
        expected = 1
        for size, stride in zip(self.shape[::-1], self.strides[::-1], strict=True):
            if size != 1 and stride != expected:
                return 0 in self.shape
            expected *= size
        return True

    # Views that pick some of the elements: they move the offset

    def select(self, dim: int, index: int) -> Layout:
        """``x[index]`` along `dim`: walk to that position, then forget the dimension.

        >>> Layout((3, 4), (4, 1)).select(1, 2)
        Layout(shape=(3,), strides=(4,), offset=2)
        """
        shape, strides, offset = self
        size = shape[dim]
        if not -size <= index < size:
            raise fault("select_out_of_range", index=index, dim=dim, size=size)
        offset += index % size * strides[dim]
        return Layout(_remove(shape, dim), _remove(strides, dim), offset)

    def slice(self, dim: int, start: int | None, stop: int | None, step: int = 1) -> Layout:
        """``x[start:stop:step]`` along `dim`: walk to `start`, then take longer steps.

        >>> Layout((3, 4), (4, 1)).slice(1, 1, None, 2)
        Layout(shape=(3, 2), strides=(4, 2), offset=1)
        """
        if step <= 0:
            raise fault("negative_step", step=step)
        shape, strides, offset = self
        kept = range(shape[dim])[start:stop:step]
        return Layout(
            _replace(shape, dim, len(kept)),
            _replace(strides, dim, strides[dim] * step),
            offset + kept.start * strides[dim],
        )

    def diagonal(self, above: int, dim1: int, dim2: int) -> Layout:
        """A step along a diagonal is a step down plus a step across, so the strides add."""
        if dim1 == dim2:
            raise fault("diagonal_same_dims", dim=dim1)
        shape, strides, offset = self
        row, column = max(-above, 0), max(above, 0)
        length = max(min(shape[dim1] - row, shape[dim2] - column), 0)
        if length:
            offset += row * strides[dim1] + column * strides[dim2]
        others = [dim for dim in range(len(shape)) if dim not in (dim1, dim2)]
        return Layout(
            (*(shape[dim] for dim in others), length),
            (*(strides[dim] for dim in others), strides[dim1] + strides[dim2]),
            offset,
        )

    # Views that rearrange the dimensions: each size keeps its stride

    def permute(self, dims: Sequence[int]) -> Layout:
        """New dimension ``k`` is old dimension ``dims[k]``.

        >>> Layout((2, 3, 4), (12, 4, 1)).permute((2, 0, 1))
        Layout(shape=(4, 2, 3), strides=(1, 12, 4), offset=0)
        """
        shape, strides, offset = self
        if sorted(dims) != list(range(len(shape))):
            raise fault("permute_dims", shape=shape, ndim=len(shape), dims=tuple(dims))
        return Layout(tuple(shape[d] for d in dims), tuple(strides[d] for d in dims), offset)

    def transpose(self, dim0: int, dim1: int) -> Layout:
        """Swap two sizes, and their strides with them."""
        shape, strides = list(self.shape), list(self.strides)
        shape[dim0], shape[dim1] = shape[dim1], shape[dim0]
        strides[dim0], strides[dim1] = strides[dim1], strides[dim0]
        return Layout(tuple(shape), tuple(strides), self.offset)

    def squeeze(self, dims: Sequence[int]) -> Layout:
        """Drop those of `dims` that have size 1."""
        shape, strides, offset = self
        kept = [dim for dim, size in enumerate(shape) if size != 1 or dim not in dims]
        return Layout(tuple(shape[d] for d in kept), tuple(strides[d] for d in kept), offset)

    def unsqueeze(self, dim: int) -> Layout:
        """Add a dimension of size 1. Any stride would do; PyTorch picks the row-major one."""
        shape, strides, offset = self
        stride = shape[dim] * strides[dim] if dim < len(shape) else 1
        return Layout(_insert(shape, dim, 1), _insert(strides, dim, stride), offset)

    # Views that read a slot more than once

    def expand(self, sizes: Shape) -> Layout:
        """Repeat dimensions of size 1 for free: with stride 0, every step stays in place.

        >>> Layout((3, 1), (1, 1)).expand((3, 4))
        Layout(shape=(3, 4), strides=(1, 0), offset=0)
        """
        added = len(sizes) - len(self.shape)
        if added < 0:
            raise fault("expand_too_few_sizes", shape=self.shape, sizes=sizes)
        shape, strides = [1] * added + list(self.shape), [0] * added + list(self.strides)
        for dim in reversed(range(len(sizes))):
            if dim < added and self.shape:
                strides[dim] = shape[dim + 1] * strides[dim + 1]  # as in unsqueeze
            if sizes[dim] == shape[dim] or (sizes[dim] == -1 and dim >= added):
                continue
            if shape[dim] != 1 or sizes[dim] < 0:
                raise fault(
                    "expand_size",
                    shape=self.shape,
                    sizes=sizes,
                    dim=dim,
                    old=shape[dim],
                    new=sizes[dim],
                )
            shape[dim], strides[dim] = sizes[dim], 0
        return Layout(tuple(shape), tuple(strides), self.offset)

    def unfold(self, dim: int, size: int, step: int) -> Layout:
        """Sliding windows: `dim` now counts windows, and a new last dimension walks inside one.

        >>> Layout((5,), (1,)).unfold(0, 3, 2)
        Layout(shape=(2, 3), strides=(2, 1), offset=0)
        """
        shape, strides, offset = self
        length = shape[dim] if shape else 1
        if not 0 <= size <= length:
            raise fault("window_size", size=size, length=length)
        if step <= 0:
            raise fault("window_step", step=step)
        if not shape:
            return Layout((size,), (1,), offset)
        return Layout(
            (*_replace(shape, dim, (length - size) // step + 1), size),
            (*_replace(strides, dim, strides[dim] * step), strides[dim]),
            offset,
        )

    # The rule behind view()

    def runs(self) -> list[Run]:
        """Group the dimensions into runs, from the last dimension to the first.

        A dimension joins the run after it if one step along it lands exactly where that run
        would have gone next. A contiguous tensor is one run; its transpose is two.

        >>> Layout((3, 4), (4, 1)).runs()
        [Run(dims=range(0, 2), length=12, step=1)]
        >>> Layout((4, 3), (1, 4)).runs()
        [Run(dims=range(1, 2), length=3, step=4), Run(dims=range(0, 1), length=4, step=1)]
        """
        runs: list[Run] = []
        for dim in reversed(range(len(self.shape))):
            size, stride = self.shape[dim], self.strides[dim]
            if runs and (size == 1 or stride == runs[-1].length * runs[-1].step):
                dims, length, step = runs.pop()
                runs.append(Run(range(dim, dims.stop), length * size, step))
            else:
                runs.append(Run(range(dim, dim + 1), size, stride))
        return runs

    def view(self, shape: Shape) -> Layout | None:
        """The same elements in the same order under a new shape, or None if no strides can.

        A run can be cut into new dimensions in any way. But one new dimension cannot reach
        across two runs, because it has only one stride and the spacing changes there.

        >>> Layout((6,), (2,)).view((2, 3))
        Layout(shape=(2, 3), strides=(6, 2), offset=0)
        >>> Layout((4, 3), (1, 4)).view((12,)) is None
        True
        """
        shape = infer_shape(shape, self.numel())
        if 0 in shape or not self.shape:  # nothing to step between, so any strides will do
            if shape == self.shape:
                return self
            return Layout(shape, contiguous_strides(shape), self.offset)
        sizes_left = list(shape)
        strides: Strides = ()
        for run in self.runs():
            covered = 1
            while sizes_left and (covered < run.length or sizes_left[-1] == 1):
                strides = (covered * run.step, *strides)
                covered *= sizes_left.pop()
            if covered != run.length:
                return None
        return Layout(shape, strides, self.offset)


def _replace(values: Shape, position: int, value: int) -> Shape:
    return (*values[:position], value, *values[position + 1 :])


def _insert(values: Shape, position: int, value: int) -> Shape:
    return (*values[:position], value, *values[position:])


def _remove(values: Shape, position: int) -> Shape:
    return values[:position] + values[position + 1 :]
