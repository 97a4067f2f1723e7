"""Where a sliding kernel looks. Convolution and pooling are both a lookup in one such table.

Number the cells of one channel in row-major order. For a kernel of 2 on a line of 3 cells, with a
padding of 1, the table is

    [[3, 0, 1, 2],      what the kernel's first place reads, at each of its four stops
     [0, 1, 2, 3]]      what its second place reads

where 3, one past the last cell, stands for the padding.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod
from typing import NamedTuple

import numpy as np

from mytorch._size import Ints, one_or_many
from mytorch._storage import Array
from mytorch.errors import fault
from mytorch.layout import Shape


class Windows(NamedTuple):
    table: Array  # (places in the kernel, stops)
    size: Shape  # of a channel of the input
    stops: Shape  # of a channel of the result
    are_apart: bool  # whether no cell is read twice, and no padding at all

    @property
    def outside(self) -> int:
        return prod(self.size)


def per_dim(name: str, value: Ints, ndim: int, least: int) -> Shape:
    """A setting that is one number for all the dimensions, or one for each."""
    numbers = one_or_many(value)
    if len(numbers) not in (1, ndim) or min(numbers) < least:
        raise fault("window_setting", name=name, ndim=ndim, least=least, given=str(value))
    return numbers * (ndim // len(numbers))


def _joined(lines: Sequence[Array], size: Shape) -> Windows:
    """The table for an image, from one (places, stops) table for each of its dimensions."""
    table, inside = np.zeros((1, 1), np.intp), np.ones((1, 1), bool)
    for line, length in zip(lines, size, strict=True):
        shape, line = (len(table) * len(line), -1), line[:, None, :]
        table = (table[:, None, :, None] * length + line).reshape(shape)
        inside = (inside[:, None, :, None] & (line >= 0) & (line < length)).reshape(shape)
    are_apart = bool(inside.all()) and len(np.unique(table)) == table.size
    return Windows(
        np.where(inside, table, prod(size)), size, tuple(x.shape[1] for x in lines), are_apart
    )


@lru_cache(maxsize=32)
def sliding(
    size: Shape, kernel: Shape, stride: Shape, padding: Shape, dilation: Shape, ceil: bool = False
) -> Windows:
    lines = []
    for length, places, step, margin, gap in zip(
        size, kernel, stride, padding, dilation, strict=True
    ):
        room = length + 2 * margin - (places - 1) * gap - 1
        stops = (room + (step - 1) * ceil) // step + 1
        if ceil and (stops - 1) * step >= length + margin:  # it would start past the last cell
            stops -= 1
        if stops < 1:
            raise fault(
                "kernel_too_big", size=size, kernel=kernel, padding=padding, dilation=dilation
            )
        lines.append(np.add.outer(np.arange(places) * gap, np.arange(stops) * step - margin))
    return _joined(lines, size)


@lru_cache(maxsize=32)
def adaptive(size: Shape, stops: Shape) -> Windows:
    """So many windows, of nearly equal sizes, that together cover the input."""
    lines = []
    for length, count in zip(size, stops, strict=True):
        edges = np.arange(count + 1) * length
        starts, ends = edges[:-1] // count, -(-edges[1:] // count)
        line = np.add.outer(np.arange((ends - starts).max()), starts)
        lines.append(np.where(line < ends, line, -1))
    return _joined(lines, size)


def cells_first(values: Array, padding: float) -> Array:
    """(N, ..., cells) as (..., cells + 1, N), so that a lookup copies whole rows of N numbers."""
    rows = np.empty((*values.shape[1:-1], values.shape[-1] + 1, len(values)), values.dtype)
    rows[..., :-1, :], rows[..., -1, :] = np.moveaxis(values, 0, -1), padding
    return rows
