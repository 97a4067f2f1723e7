"""Views of parts of a tensor, cut along one dimension."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate, pairwise

import mytorch
from mytorch import _dtypes
from mytorch._arguments import description
from mytorch._core import read, view_of
from mytorch._operation import method_for, operation
from mytorch._size import Ints, as_ints, existing_dim
from mytorch._tensor_base import Tensor
from mytorch.autograd.history import MADE_TOGETHER, seal
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape, wrap_dim
from mytorch.ops.joining import stack


def _dim_and_size(input: Tensor, dim: int) -> tuple[int, int]:
    shape = input._layout.shape
    if not shape:
        raise fault("split_scalar")
    dim = wrap_dim(dim, len(shape))
    return dim, shape[dim]


def _in_zeros(grad: Tensor, input_shape: Shape, dim: int, index: int | slice) -> Tensor:
    """What the view left out had no effect on the result, so its gradient is 0."""
    whole = grad.new_zeros(input_shape)
    whole.movedim(dim, 0)[index] = grad.movedim(dim, 0) if isinstance(index, slice) else grad
    return whole


@operation("step")
@gradient("SliceBackward0", input=_in_zeros)
def _slice(input: Tensor, dim: int, index: slice) -> Tensor:
    return view_of(input, input._layout.slice(dim, index.start, index.stop))


def _cut(input: Tensor, dim: int, edges: Iterable[int]) -> tuple[Tensor, ...]:
    return tuple(_slice(input, dim, slice(*pair)) for pair in pairwise(edges))


def _siblings(views: Iterable[Tensor]) -> tuple[Tensor, ...]:
    """Views that share one node, so that autograd cannot follow a write to one of them."""
    together = tuple(views)
    for view in together:
        seal(view, MADE_TOGETHER)
    return together


def _rejoined(grad: list[Tensor], dim: int) -> Tensor:
    return mytorch.cat(grad, dim)


@operation("view")
@gradient("SelectBackward0", input=_in_zeros)
def select(input: Tensor, dim: int, index: int) -> Tensor:
    """A view of one position along `dim`: ``x.select(1, 2)`` is ``x[:, 2]``."""
    layout = input._layout
    return view_of(input, layout.select(existing_dim(dim, layout.shape), *as_ints((index,))))


@operation("view")
def narrow(input: Tensor, dim: int, start: int, length: int) -> Tensor:
    """A view of `length` positions along `dim`: ``x.narrow(0, 1, 2)`` is ``x[1:3]``."""
    start, length = as_ints((start, length))
    if length < 0:
        raise fault("narrow_length", length=length)
    dim, size = _dim_and_size(input, dim)
    if not -size <= start <= size:
        raise fault("narrow_start", start=start, dim=dim, size=size)
    start += size if start < 0 else 0
    if start + length > size:
        raise fault("narrow_past_end", length=length, start=start, size=size, most=size - start)
    return _slice(input, dim, slice(start, start + length))


@operation("view")
@gradient("UnbindBackward0", input=lambda grad, dim: stack(grad, dim))
def unbind(input: Tensor, dim: int = 0) -> tuple[Tensor, ...]:
    """A view of each position along `dim`.

    >>> torch.arange(4).view(2, 2).unbind(1)
    (tensor([0, 2]), tensor([1, 3]))
    """
    layout = input._layout
    dim = existing_dim(dim, layout.shape)
    return _siblings(
        view_of(input, layout.select(dim, index)) for index in range(layout.shape[dim])
    )


@operation("view", "__iter__")
def iterate(input: Tensor) -> Iterator[Tensor]:
    if not input._layout.shape:
        raise fault("loop_over_scalar")
    return iter(unbind(input))


@operation("view")
@gradient("SplitWithSizesBackward0", input=_rejoined)
def split_with_sizes(input: Tensor, split_sizes: Sequence[int], dim: int = 0) -> tuple[Tensor, ...]:
    """Views of consecutive pieces with the given sizes."""
    sizes = as_ints(split_sizes)
    dim, size = _dim_and_size(input, dim)
    if min(sizes, default=0) < 0 or sum(sizes) != size:
        raise fault("split_sizes", sizes=sizes, size=size)
    return _siblings(_cut(input, dim, accumulate(sizes, initial=0)))


@operation("view")
def split(tensor: Tensor, split_size_or_sections: Ints, dim: int = 0) -> tuple[Tensor, ...]:
    """Views of pieces of one size (the last may be shorter), or of the listed sizes.

    >>> torch.arange(5).split(2)
    (tensor([0, 1]), tensor([2, 3]), tensor([4]))
    """
    if isinstance(split_size_or_sections, (list, tuple)):
        return split_with_sizes(tensor, split_size_or_sections, dim)
    return _split(tensor, as_ints((split_size_or_sections,))[0], dim)


@operation("step")
@gradient("SplitBackward0", input=_rejoined)
def _split(input: Tensor, piece: int, dim: int) -> tuple[Tensor, ...]:
    if piece < 0:
        raise fault("split_negative_size", piece=piece)
    dim, size = _dim_and_size(input, dim)
    if piece == 0 and size:
        raise fault("split_zero_size", size=size)
    return _siblings(_cut(input, dim, (*range(0, size or 1, piece or 1), size)))


@method_for(split)
def split_method(input: Tensor, split_size: Ints, dim: int = 0) -> tuple[Tensor, ...]:
    return split(input, split_size, dim)


def _piece_count(count: object) -> int:
    (pieces,) = as_ints((count,))
    if pieces <= 0:
        raise fault("split_piece_count", pieces=pieces)
    return pieces


@operation("view")
def chunk(input: Tensor, chunks: int, dim: int = 0) -> tuple[Tensor, ...]:
    """Views of at most `chunks` pieces, all of one size but the last."""
    chunks = _piece_count(chunks)
    dim, size = _dim_and_size(input, dim)
    return split(input, -(-size // chunks) if size else [0] * chunks, dim)


@operation("view")
def tensor_split(
    input: Tensor, indices_or_sections: Ints | Tensor, dim: int = 0
) -> tuple[Tensor, ...]:
    """Views of exactly so many nearly equal pieces, or of the pieces between listed positions."""
    dim, size = _dim_and_size(input, dim)
    cuts = indices_or_sections
    if isinstance(cuts, Tensor):
        if cuts._dtype is not _dtypes.int64 or len(cuts._layout.shape) > 1:
            raise fault("split_positions", given=description(cuts), dtype=cuts._dtype)
        cuts = read(cuts).tolist()
    if isinstance(cuts, (list, tuple)):
        return _cut(input, dim, (0, *as_ints(cuts), size))
    pieces = _piece_count(cuts)
    length, longer = divmod(size, pieces)
    return _cut(input, dim, (k * length + min(k, longer) for k in range(pieces + 1)))


def _split_evenly(input: Tensor, cuts: Ints, dim: int, least_dims: int) -> tuple[Tensor, ...]:
    shape = input._layout.shape
    if len(shape) < least_dims:
        raise fault("split_too_few_dims", least=least_dims, shape=shape)
    if not isinstance(cuts, (list, tuple)) and shape[dim] % _piece_count(cuts):
        raise fault("split_uneven", size=shape[dim], pieces=_piece_count(cuts))
    return tensor_split(input, cuts, dim)


@operation("view")
def vsplit(input: Tensor, indices_or_sections: Ints) -> tuple[Tensor, ...]:
    """Split along dimension 0."""
    return _split_evenly(input, indices_or_sections, 0, 2)


@operation("view")
def hsplit(input: Tensor, indices_or_sections: Ints) -> tuple[Tensor, ...]:
    """Split along dimension 1, or along a vector's only one."""
    return _split_evenly(input, indices_or_sections, int(len(input._layout.shape) > 1), 1)


@operation("view")
def dsplit(input: Tensor, indices_or_sections: Ints) -> tuple[Tensor, ...]:
    """Split along dimension 2."""
    return _split_evenly(input, indices_or_sections, 2, 3)
