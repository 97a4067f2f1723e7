"""Several tensors copied into one."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate

import numpy as np

from mytorch._arguments import tensor_list
from mytorch._core import adopt, read, standalone
from mytorch._dtypes import promote_types
from mytorch._memory_order import contiguous_format, in_format, nearest_format
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Layout, wrap_dim
from mytorch.ops.axes import atleast_1d, atleast_2d, atleast_3d, unsqueeze


@lru_cache(maxsize=256, typed=True)
def _plan(layouts: tuple[Layout, ...], dim: int) -> tuple[Layout, int]:
    shapes = [layout.shape for layout in layouts]
    if () in shapes:
        raise fault("cat_scalar", position=shapes.index(()))
    shapes = [shape for shape in shapes if shape != (0,)]
    if not shapes:
        return Layout((0,), (1,)), 0
    first = shapes[0]
    dim = wrap_dim(dim, len(first))
    for shape in shapes:
        if (
            len(shape) != len(first)
            or shape[:dim] + shape[dim + 1 :] != first[:dim] + first[dim + 1 :]
        ):
            raise fault(
                "cat_shapes",
                shapes=tuple(layout.shape for layout in layouts),
                dim=dim,
                first=first,
                other=shape,
            )
    joined = (*first[:dim], sum(shape[dim] for shape in shapes), *first[dim + 1 :])
    formats = set(map(nearest_format, layouts))
    return in_format(joined, formats.pop() if len(formats) == 1 else contiguous_format), dim


@operation("move")
def cat(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors along a dimension that they already have.

    >>> torch.cat([torch.zeros(2, 3), torch.ones(1, 3)]).shape
    torch.Size([3, 3])
    """
    if not (parts := tensor_list(tensors)):
        raise fault("cat_nothing")
    return _cat(dim, *parts)


def _cut_apart(grad: Tensor, parts_layout: list[Layout], dim: int) -> list[Tensor]:
    shapes = [layout.shape for layout in parts_layout]
    dim = _plan(tuple(parts_layout), dim)[1]
    pieces = grad.tensor_split(list(accumulate(0 if s == (0,) else s[dim] for s in shapes)), dim)
    return [piece.reshape(shape) for piece, shape in zip(pieces, shapes, strict=False)]


@operation("step")
@gradient("CatBackward0", parts=_cut_apart)
def _cat(dim: int, *parts: Tensor) -> Tensor:
    layouts, arrays, of = [], [], parts[0]._dtype
    for part in parts:
        layouts.append(part._layout)
        of = of if part._dtype is of else promote_types(of, part._dtype)
        # An empty vector may join anything, so that a result can be grown from torch.tensor([]).
        if part._layout.shape != (0,):
            arrays.append(read(part))
    layout, dim = _plan(tuple(layouts), dim)
    return adopt(
        np.concatenate(arrays or [read(parts[0])], dim, dtype=of._numpy, casting="unsafe"), layout
    )


def _some(name: str, tensors: Sequence[Tensor]) -> list[Tensor]:
    parts = tensor_list(tensors)
    if not parts:
        raise fault("stack_nothing", name=name)
    return parts


@operation("move")
def stack(tensors: Sequence[Tensor], dim: int = 0) -> Tensor:
    """Join tensors of one shape along a new dimension.

    >>> torch.stack([torch.zeros(3), torch.ones(3)]).shape
    torch.Size([2, 3])
    """
    parts = _some("stack", tensors)
    shape = parts[0]._layout.shape
    dim = wrap_dim(dim, len(shape) + 1)
    for part in parts:
        if part._layout.shape != shape:
            raise fault(
                "stack_shapes",
                shapes=tuple(each._layout.shape for each in parts),
                first=shape,
                other=part._layout.shape,
            )
    return _stack(dim, *parts)


@operation("step")
@gradient(
    "StackBackward0", parts=lambda grad, dim: [grad.select(dim, k) for k in range(grad.size(dim))]
)
def _stack(dim: int, *parts: Tensor) -> Tensor:
    shape = parts[0]._layout.shape
    if dim == len(shape):
        return cat([unsqueeze(part, dim) for part in parts], dim)
    return standalone(cat(parts, dim).view((*shape[:dim], len(parts), *shape[dim:])))


@operation("move")
def hstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join side by side: along dimension 1, or along a vector's only one."""
    parts = atleast_1d(_some("hstack", tensors))
    return cat(parts, int(parts[0].ndim > 1))


@operation("move")
def vstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join top to bottom. Vectors become rows."""
    return cat(atleast_2d(_some("vstack", tensors)))


@operation("move")
def dstack(tensors: Sequence[Tensor]) -> Tensor:
    """Join along dimension 2."""
    return cat(atleast_3d(_some("dstack", tensors)), 2)


@operation("move")
def column_stack(tensors: Sequence[Tensor]) -> Tensor:
    """Join side by side. Vectors become columns."""
    parts = _some("column_stack", tensors)
    return cat([part.reshape(part.numel(), 1) if part.ndim < 2 else part for part in parts], 1)
