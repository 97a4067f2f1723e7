"""Copies that repeat, reverse, rotate or blank out elements."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import description, not_for
from mytorch._core import adopt, read, standalone
from mytorch._memory_order import contiguous_format, for_copy
from mytorch._operation import method_for, operation
from mytorch._size import Ints, as_ints, distinct_dims, existing_dim, one_or_many, spread
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape, wrap_dim
from mytorch.ops.axes import on_diagonal
from mytorch.ops.joining import cat


def _sum_of_copies(grad: Tensor, input_shape: Shape) -> Tensor:
    sizes = (1,) * (grad.ndim - len(input_shape)) + input_shape
    pairs = [(total // (size or 1), size) for total, size in zip(grad.shape, sizes, strict=True)]
    copies = grad.reshape([count for pair in pairs for count in pair])
    return copies.sum(tuple(range(0, copies.ndim, 2))).reshape(input_shape)


@operation("move")
@gradient("RepeatBackward0", input=_sum_of_copies)
def repeat(input: Tensor, *times: Ints, repeats: Sequence[int] | None = None) -> Tensor:
    """Copies of the whole tensor, so many along each dimension. `expand` does it without copying.

    >>> torch.tensor([1, 2]).repeat(2)
    tensor([1, 2, 1, 2])
    """
    counts, shape = spread(times, repeats), input._layout.shape
    if len(counts) < len(shape) or min(counts, default=0) < 0:
        raise fault("repeat_counts", shape=shape, counts=counts)
    return adopt(np.tile(read(input), counts))


@operation("move")
def tile(input: Tensor, dims: Sequence[int]) -> Tensor:
    """Like ``repeat``, but leading counts that are left out are 1."""
    counts = as_ints(dims)
    return repeat(input, (1,) * (len(input._layout.shape) - len(counts)) + counts)


@method_for(tile)
def tile_method(input: Tensor, *times: Ints, dims: Sequence[int] | None = None) -> Tensor:
    return tile(input, spread(times, dims))


@operation("move")
def repeat_interleave(
    input: Tensor, repeats: int | Tensor | None = None, dim: int | None = None
) -> Tensor:
    """Repeat each element where it stands. With no `dim`, the tensor is flattened first.

    >>> torch.tensor([1, 2]).repeat_interleave(2)
    tensor([1, 1, 2, 2])
    """
    if repeats is None:
        input, repeats = mytorch.arange(input._layout.numel(), dtype=input._dtype), input
    values = read(input)
    if dim is None:
        values, dim = values.reshape(-1), 0
    dim = existing_dim(dim, values.shape)
    counts = read(repeats) if isinstance(repeats, Tensor) else np.array(as_ints((repeats,)))
    if counts.shape not in ((), (1,), (values.shape[dim],)):
        raise fault("interleave_counts", given=description(repeats), size=values.shape[dim])
    if counts.dtype not in (np.int32, np.int64):
        raise not_for("repeat_interleave", _dtypes.of_array(counts))
    if (counts < 0).any():
        raise fault("interleave_negative", counts=counts.tolist())
    source = input.reshape(values.shape)
    result = source.index_select(dim, adopt(np.arange(values.shape[dim]).repeat(counts)))
    return result if isinstance(repeats, Tensor) else result.view_as(result)  # as PyTorch's


@operation("move")
@gradient("FlipBackward0", input=lambda grad, dims: grad.flip(dims))
def flip(input: Tensor, dims: Sequence[int]) -> Tensor:
    """A copy with some dimensions reversed. It is no view, because strides cannot be negative.

    >>> torch.arange(3).flip(0)
    tensor([2, 1, 0])
    """
    values = read(input)
    flipped = distinct_dims(as_ints(dims), values.ndim)
    return adopt(np.flip(values, flipped if values.ndim else ()), for_copy(input._layout))


@method_for(flip)
def flip_method(input: Tensor, *which: Ints, dims: Sequence[int] | None = None) -> Tensor:
    return flip(input, spread(which, dims))


def _require_dims(name: str, input: Tensor, least: int) -> None:
    if len(input._layout.shape) < least:
        raise fault("rearrange_too_few_dims", name=name, least=least, given=description(input))


@operation("move")
def flipud(input: Tensor) -> Tensor:
    """Reverse the rows."""
    _require_dims("flipud", input, 1)
    return flip(input, (0,))


@operation("move")
def fliplr(input: Tensor) -> Tensor:
    """Reverse the columns."""
    _require_dims("fliplr", input, 2)
    return flip(input, (1,))


def _rolled_back(grad: Tensor, shifts: Ints, dims: Ints) -> Tensor:
    return roll(grad, [-amount for amount in one_or_many(shifts)], dims)


@operation("move")
@gradient("RollBackward0", input=_rolled_back)
def roll(input: Tensor, shifts: Ints, dims: Ints = ()) -> Tensor:
    """Shift the elements along; those that fall off one end come back at the other.

    >>> torch.arange(4).roll(1)
    tensor([3, 0, 1, 2])
    """
    amounts, places = one_or_many(shifts), one_or_many(dims)
    if len(amounts) == 1 and not places:
        return standalone(roll(input.ravel(), amounts, 0).view(input._layout.shape))
    if not amounts or len(amounts) != len(places):
        raise fault("roll_shifts", shifts=amounts, dims=places)
    if not input._layout.numel():
        return input.clone()
    for amount, dim in zip(amounts, places, strict=True):
        size = input.size(dim)
        head, tail = input.tensor_split([-amount % size], dim)
        input = cat([tail, head], dim)
    return input


@operation("move")
@gradient("Rot90Backward0", input=lambda grad, k, dims: grad.rot90(-k, dims))
def rot90(input: Tensor, k: int = 1, dims: Sequence[int] = (0, 1)) -> Tensor:
    """Turn `k` quarter turns anticlockwise, in the plane of two dimensions."""
    _require_dims("rot90", input, 2)
    ndim, plane = len(input._layout.shape), as_ints(dims)
    if len(plane) != 2:
        raise fault("rot90_dims", given=description(input), dims=plane)
    plane = distinct_dims(plane, ndim)
    turns = as_ints((k,))[0] % 4
    if turns == 0:
        return input.clone(memory_format=contiguous_format)
    if turns == 2:
        return flip(input, plane)
    return flip(input, (plane[1 if turns == 1 else 0],)).transpose_(*plane)


@operation("move")
@gradient("TrilBackward0", input=lambda grad, diagonal: grad.tril(diagonal))
def tril(input: Tensor, diagonal: int = 0) -> Tensor:
    """A copy with zeros above a diagonal.

    >>> torch.ones(2, 2).tril()
    tensor([[1., 0.],
            [1., 1.]])
    """
    _require_dims("tril", input, 2)
    return adopt(np.tril(read(input), *as_ints((diagonal,))))


@operation("move")
@gradient("TriuBackward0", input=lambda grad, diagonal: grad.triu(diagonal))
def triu(input: Tensor, diagonal: int = 0) -> Tensor:
    """A copy with zeros below a diagonal."""
    _require_dims("triu", input, 2)
    return adopt(np.triu(read(input), *as_ints((diagonal,))))


@operation("move")
@gradient(
    "DiagEmbedBackward0", input=lambda grad, offset, dim1, dim2: grad.diagonal(offset, dim1, dim2)
)
def diag_embed(input: Tensor, offset: int = 0, dim1: int = -2, dim2: int = -1) -> Tensor:
    """Matrices of zeros, with the last dimension of `input` laid along their diagonals."""
    shape = list(input._layout.shape)
    rows, columns = wrap_dim(dim1, len(shape) + 1), wrap_dim(dim2, len(shape) + 1)
    if rows == columns:
        raise fault("diag_embed_same_dims", dim=rows)
    side = shape.pop() + abs(offset)
    for dim in sorted((rows, columns)):
        shape.insert(dim, side)
    result = input.new_zeros(shape)
    result.diagonal(offset, rows, columns).copy_(input)
    return result


@operation("move")
def diag(input: Tensor, diagonal: int = 0) -> Tensor:
    """A matrix with a vector on its diagonal, or a copy of a matrix's diagonal.

    >>> torch.diag(torch.tensor([1, 2]))
    tensor([[1, 0],
            [0, 2]])
    """
    if len(input._layout.shape) not in (1, 2):
        raise fault("diag_ndim", given=description(input))
    (offset,) = as_ints((diagonal,))
    return diag_embed(input, offset) if input.ndim == 1 else _diagonal_copy(input, offset)


@operation("step")
@gradient(
    "DiagonalBackward0_copy",
    input=lambda grad, input_shape, offset: on_diagonal(grad, input_shape, offset, 0, 1),
)
def _diagonal_copy(input: Tensor, offset: int) -> Tensor:
    return input.diagonal(offset).clone(memory_format=contiguous_format)


@operation("move")
def diagflat(input: Tensor, offset: int = 0) -> Tensor:
    """A matrix with all the elements of `input` on its diagonal."""
    return diag(input.ravel(), offset)
