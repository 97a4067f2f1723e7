"""The same elements in the same row-major order, under another shape."""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache
from math import prod

from mytorch._core import assemble, copy_of, view_of
from mytorch._dtypes import dtype
from mytorch._memory_order import row_major
from mytorch._operation import method_for, operation
from mytorch._size import Ints, as_ints, spread
from mytorch._tensor_base import Tensor
from mytorch.autograd.attributes import alias
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Layout, Shape, infer_shape, wrap_dim
from mytorch.ops.axes import reshaped_back

_viewed = lru_cache(maxsize=1024)(Layout.view)


@operation("reshape")
@gradient(lambda result: None if result._base is None else "ViewBackward0", input=reshaped_back)
def view(
    input: Tensor,
    *shape: Ints | dtype,
    size: Sequence[int] | None = None,
    dtype: dtype | None = None,
) -> Tensor:
    """A view with a new shape. It never copies: if no strides can do it, it raises.

    Given a dtype instead, it reads the same bytes as that dtype.

    >>> torch.arange(6).view(2, -1)
    tensor([[0, 1, 2],
            [3, 4, 5]])
    """
    if len(shape) == 1 and isinstance(shape[0], type(input._dtype)) and dtype is None:
        dtype, shape = shape[0], ()
    if dtype is not None:
        if shape or size is not None:
            raise fault("view_shape_and_dtype", dtype=dtype)
        return _reinterpret(input, dtype)
    wanted = spread(shape, size)
    layout = _viewed(input._layout, wanted)
    if layout is None:
        raise fault(
            "view_impossible",
            shape=wanted,
            source=input._layout.shape,
            strides=input._layout.strides,
        )
    return view_of(input, layout)


def _reinterpret(input: Tensor, to: dtype) -> Tensor:
    layout, old, new = input._layout, input._dtype.itemsize, to.itemsize
    if old != new:
        shape, strides, offset = layout
        counts = [count * old for count in (*shape[-1:], *strides[:-1], offset)]
        if strides[-1:] != (1,) or any(count % new for count in counts):
            raise fault("view_as_dtype", dtype=input._dtype, to=to, layout=layout)
        size, *outer, offset = (count // new for count in counts)
        layout = Layout((*shape[:-1], size), (*outer, 1), offset)
    return alias(input, layout, to)


@operation("reshape")
def view_as(input: Tensor, other: Tensor) -> Tensor:
    """`view` with the shape of `other`."""
    return view(input, other._layout.shape)


def _reshape_name(input: Tensor, result: Tensor) -> str:
    if result._base is None:
        return "UnsafeViewBackward0"
    return "ViewBackward0" if input.is_contiguous() else "ReshapeAliasBackward0"


@operation("step")
@gradient(_reshape_name, input=reshaped_back)
def _reshape(input: Tensor, shape: Shape) -> Tensor:
    layout = _viewed(input._layout, shape)
    if layout is not None:
        return view_of(input, layout)
    copy = copy_of(input, row_major(input._layout.shape), input._dtype)
    return assemble(copy._storage, row_major(infer_shape(shape, copy._layout.numel())), copy._dtype)


@operation("reshape")
def reshape(input: Tensor, shape: Sequence[int]) -> Tensor:
    """A view with a new shape if the strides allow one, and otherwise a copy.

    >>> torch.arange(6).view(2, 3).t().reshape(6)
    tensor([0, 3, 1, 4, 2, 5])
    """
    return _reshape(input, as_ints(shape))


@method_for(reshape)
def reshape_method(input: Tensor, *sizes: Ints, shape: Sequence[int] | None = None) -> Tensor:
    return _reshape(input, spread(sizes, shape))


@operation("reshape")
def reshape_as(input: Tensor, other: Tensor) -> Tensor:
    """`reshape` to the shape of `other`."""
    return _reshape(input, other._layout.shape)


@operation("reshape")
def flatten(input: Tensor, start_dim: int = 0, end_dim: int = -1) -> Tensor:
    """`reshape`, so that a range of dimensions becomes one.

    >>> torch.zeros(8, 3, 4).flatten(1).shape
    torch.Size([8, 12])
    """
    shape = input._layout.shape
    first, last = wrap_dim(start_dim, len(shape)), wrap_dim(end_dim, len(shape))
    if first > last:
        raise fault("flatten_dim_order", start_dim=int(start_dim), end_dim=int(end_dim))
    if shape and first == last:
        return input
    return _reshape(input, (*shape[:first], prod(shape[first : last + 1]), *shape[last + 1 :]))


@operation("reshape")
def ravel(input: Tensor) -> Tensor:
    """All the elements as one contiguous vector."""
    return view(input.contiguous(), -1)


@operation("reshape")
def unflatten(input: Tensor, dim: int, sizes: Sequence[int]) -> Tensor:
    """A view in which one dimension is split into several.

    >>> torch.zeros(8, 12).unflatten(1, (3, -1)).shape
    torch.Size([8, 3, 4])
    """
    shape, parts = input._layout.shape, as_ints(sizes)
    if not parts:
        raise fault("unflatten_no_sizes", shape=shape)
    dim = wrap_dim(dim, len(shape))
    if not shape:
        raise fault("unflatten_scalar")
    return view(input, (*shape[:dim], *infer_shape(parts, shape[dim]), *shape[dim + 1 :]))
