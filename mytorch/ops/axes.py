"""Views that reorder, add, drop or repeat dimensions. The algebra is in layout.py."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Concatenate, ParamSpec

from mytorch._arguments import check_bounds, require_same_dtype, tensor_list
from mytorch._core import relayout, view_of
from mytorch._memory_order import row_major
from mytorch._operation import body_of, method_for, operation
from mytorch._size import Ints, Size, as_ints, checked_shape, distinct_dims, one_or_many, spread
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.autograd.views import through_storage
from mytorch.errors import fault
from mytorch.layout import Layout, Shape, broadcast_shapes as common_shape, wrap_dim
from mytorch.ops.writing import gradient_of
from mytorch.registry import OPERATIONS

P = ParamSpec("P")

# Programs ask for the same few layouts again and again.
_transposed = lru_cache(maxsize=1024)(Layout.transpose)
_unsqueezed = lru_cache(maxsize=1024)(Layout.unsqueeze)
_expanded = lru_cache(maxsize=1024)(Layout.expand)


@lru_cache(maxsize=1024)
def _permuted(layout: Layout, dims: tuple[int, ...]) -> Layout:
    ndim = len(layout.shape)
    return layout.permute(distinct_dims(dims, ndim) if len(dims) == ndim else dims)


@operation("reshape")
@gradient("TransposeBackward0", input=lambda grad, dim0, dim1: grad.transpose(dim0, dim1))
def transpose(input: Tensor, dim0: int, dim1: int) -> Tensor:
    """A view with two dimensions swapped.

    >>> torch.zeros(2, 3, 4).transpose(0, 2).stride()
    (1, 4, 12)
    """
    layout = input._layout
    ndim = len(layout.shape)
    dim0, dim1 = wrap_dim(dim0, ndim), wrap_dim(dim1, ndim)
    return view_of(input, _transposed(layout, dim0, dim1) if ndim else layout)


@operation("reshape")
@gradient("TransposeBackward0", input=lambda grad, axis0, axis1: grad.transpose(axis0, axis1))
def swapaxes(input: Tensor, axis0: int, axis1: int) -> Tensor:
    """NumPy's name for `transpose`."""
    return transpose(input, axis0, axis1)


@operation("reshape")
@gradient("TBackward0", input=lambda grad: grad.t())
def t(input: Tensor) -> Tensor:
    """The transpose of a matrix, as a view. A vector stays as it is.

    >>> torch.arange(6).view(2, 3).t()
    tensor([[0, 3],
            [1, 4],
            [2, 5]])
    """
    layout = input._layout
    if len(layout.shape) > 2:
        raise fault("t_needs_matrix", shape=layout.shape)
    return view_of(input, _transposed(layout, 0, 1) if len(layout.shape) == 2 else layout)


@operation("reshape", "T", "A view with the dimensions in reverse order.")
@gradient("PermuteBackward0", input=lambda grad: grad.T)
def reverse_dims(input: Tensor) -> Tensor:
    shape, strides, offset = input._layout
    return view_of(input, Layout(shape[::-1], strides[::-1], offset))


@operation(
    "reshape", "H", "The transpose of a matrix; with real numbers there is nothing to conjugate."
)
def matrix_adjoint(input: Tensor) -> Tensor:
    if len(input._layout.shape) > 2:
        raise fault("h_needs_matrix", shape=input._layout.shape)
    return adjoint(input)


@operation("reshape")
def adjoint(input: Tensor) -> Tensor:
    """A view with the last two dimensions swapped."""
    shape = input._layout.shape
    if len(shape) == 1:
        raise fault("transpose_of_vector", shape=shape)
    return transpose(input, -2, -1) if shape else input


@operation("view")
def real(input: Tensor) -> Tensor:
    """The tensor itself: mytorch has no complex numbers."""
    return input.cpu()


def _inverse(dims: Sequence[int]) -> list[int]:
    """The order that undoes a permutation."""
    return sorted(range(len(dims)), key=lambda place: dims[place] % len(dims))


@operation("step")
@gradient("PermuteBackward0", input=lambda grad, dims: grad.permute(_inverse(dims)))
def _permute(input: Tensor, dims: tuple[int, ...]) -> Tensor:
    return view_of(input, _permuted(input._layout, dims))


@operation("reshape")
def permute(input: Tensor, dims: Sequence[int]) -> Tensor:
    """A view whose dimension ``k`` is the input's dimension ``dims[k]``.

    >>> torch.zeros(32, 48, 3).permute(2, 0, 1).shape
    torch.Size([3, 32, 48])
    """
    return _permute(input, as_ints(dims))


@method_for(permute)
def permute_method(input: Tensor, *order: Ints, dims: Sequence[int] | None = None) -> Tensor:
    return _permute(input, spread(order, dims))


@operation("reshape")
def movedim(input: Tensor, source: Ints, destination: Ints) -> Tensor:
    """A view with some dimensions moved to new places; the others keep their order."""
    if len(one_or_many(source)) != len(one_or_many(destination)):
        raise fault("movedim_lengths", source=str(source), destination=str(destination))
    ndim = len(input._layout.shape)
    sources = [wrap_dim(dim, ndim) for dim in one_or_many(source)]
    places = distinct_dims([wrap_dim(dim, ndim) for dim in one_or_many(destination)], ndim)
    moved = dict(zip(places, distinct_dims(sources, ndim), strict=True))
    others = (dim for dim in range(ndim) if dim not in sources)
    return permute(input, [moved[dim] if dim in moved else next(others) for dim in range(ndim)])


def reshaped_back(grad: Tensor, input_shape: Shape) -> Tensor:
    """The rule for every view that keeps the elements in their order."""
    return grad.reshape(input_shape)


def _squeeze_name(dim: Ints | None) -> str:
    return f"SqueezeBackward{0 if dim is None else 2 if isinstance(dim, Sequence) else 1}"


@operation("reshape")
@gradient(_squeeze_name, input=reshaped_back)
def squeeze(input: Tensor, dim: Ints | None = None) -> Tensor:
    """A view without the dimensions of size 1: all of them, or only those named.

    >>> torch.zeros(1, 3, 1).squeeze(2).shape
    torch.Size([1, 3])
    """
    layout = input._layout
    ndim = len(layout.shape)
    return view_of(input, layout.squeeze(range(ndim) if dim is None else distinct_dims(dim, ndim)))


@operation("reshape")
@gradient(
    lambda dims, dim: _squeeze_name(dims[0] if len(dims) == 1 else dims or dim), input=reshaped_back
)
def squeeze_method(input: Tensor, *dims: Ints, dim: Ints | None = None) -> Tensor:
    return squeeze(input, spread(dims, None if dim is None else one_or_many(dim)) if dims else dim)


@operation("reshape")
@gradient("UnsqueezeBackward0", input=reshaped_back)
def unsqueeze(input: Tensor, dim: int) -> Tensor:
    """A view with a new dimension of size 1 at position `dim`.

    >>> torch.zeros(3).unsqueeze(1).shape
    torch.Size([3, 1])
    """
    layout = input._layout
    return view_of(input, _unsqueezed(layout, wrap_dim(dim, len(layout.shape) + 1)))


@operation("view")
@gradient("ExpandBackward0", input=lambda grad, input_shape: grad.sum_to_size(input_shape))
def expand(input: Tensor, *sizes: Ints, size: Sequence[int] | None = None) -> Tensor:
    """A view that repeats dimensions of size 1, by giving them stride 0. -1 keeps a size.

    >>> torch.zeros(3, 1).expand(-1, 4).stride()
    (1, 0)
    """
    return view_of(input, _expanded(input._layout, spread(sizes, size)))


@operation("view")
def expand_as(input: Tensor, other: Tensor) -> Tensor:
    """`expand` to the shape of `other`."""
    return expand(input, other._layout.shape)


@operation("view")
def broadcast_to(input: Tensor, size: Sequence[int]) -> Tensor:
    """NumPy's name for `expand`."""
    return expand(input, as_ints(size))


@method_for(broadcast_to)
def broadcast_to_method(input: Tensor, *sizes: Ints, size: Sequence[int] | None = None) -> Tensor:
    return expand(input, *sizes, size=size)


def broadcast_shapes(*shapes: Ints) -> Size:
    """The shape that tensors of these shapes broadcast to.

    >>> torch.broadcast_shapes((5, 1), (3,))
    torch.Size([5, 3])
    """
    return Size(common_shape(*(checked_shape(one_or_many(s)) for s in shapes)))


@operation("view")
def broadcast_tensors(*tensors: Tensor) -> tuple[Tensor, ...]:
    """Each tensor, expanded to the shape that they all broadcast to."""
    shape = common_shape(*(each._layout.shape for each in tensors))
    return tuple(each if each._layout.shape == shape else expand(each, shape) for each in tensors)


@operation("view")
def meshgrid(*tensors: Any, indexing: str | None = None) -> tuple[Tensor, ...]:
    """Views that spread each vector along its own dimension of one grid.

    >>> rows, columns = torch.meshgrid(torch.arange(2), torch.arange(3), indexing="ij")
    >>> columns.stride()
    (0, 1)
    """
    vectors = tensor_list(
        tensors[0] if tensors and isinstance(tensors[0], (list, tuple)) else tensors
    )
    if not vectors or any(len(vector._layout.shape) > 1 for vector in vectors):
        raise fault("meshgrid_needs_vectors", shapes=[v._layout.shape for v in vectors])
    if indexing not in (None, "ij", "xy"):
        raise fault("meshgrid_indexing", indexing=repr(indexing))
    require_same_dtype("meshgrid", *vectors)
    places = list(range(len(vectors)))
    if indexing == "xy":
        places[:2] = places[:2][::-1]
    shape = [vectors[place]._layout.numel() for place in places]
    return tuple(
        vector.view([-1 if dim == place else 1 for dim in range(len(shape))]).expand(shape)
        for vector, place in zip(vectors, places, strict=True)
    )


def on_diagonal(grad: Tensor, input_shape: Shape, offset: int, dim1: int, dim2: int) -> Tensor:
    whole = grad.new_zeros(input_shape)
    whole.diagonal(offset, dim1, dim2).copy_(grad)
    return whole


@operation("view")
@gradient("DiagonalBackward0", input=on_diagonal)
def diagonal(input: Tensor, offset: int = 0, dim1: int = 0, dim2: int = 1) -> Tensor:
    """A view of a diagonal, `offset` places above the main one.

    >>> torch.zeros(3, 3).diagonal().stride()
    (4,)
    """
    ndim = len(input._layout.shape)
    (above,) = as_ints((offset,))
    return view_of(input, input._layout.diagonal(above, wrap_dim(dim1, ndim), wrap_dim(dim2, ndim)))


def _folded_back(grad: Tensor, input_shape: Shape, dimension: int, size: int, step: int) -> Tensor:
    """An element gets a gradient from each window that holds it."""
    source = row_major(input_shape)
    windows = source.unfold(wrap_dim(dimension, len(input_shape)), *as_ints((size, step)))
    return through_storage(grad, windows, source)


@operation("reshape")
@gradient("UnfoldBackward0", input=_folded_back)
def unfold(input: Tensor, dimension: int, size: int, step: int) -> Tensor:
    """A view of every window of `size` elements, `step` apart. The windows may overlap.

    >>> torch.arange(4).unfold(0, 2, 1)
    tensor([[0, 1],
            [1, 2],
            [2, 3]])
    """
    dim = wrap_dim(dimension, len(input._layout.shape))
    return view_of(input, input._layout.unfold(dim, *as_ints((size, step))))


@operation("view")
@gradient(
    "AsStridedBackward0",
    input=lambda grad, result_layout, input_layout: through_storage(
        grad, result_layout, input_layout
    ),
)
def as_strided(
    input: Tensor, size: Sequence[int], stride: Sequence[int], storage_offset: int | None = None
) -> Tensor:
    """A view with any layout that stays inside the storage.

    >>> torch.arange(9).as_strided((3,), (4,))
    tensor([0, 4, 8])
    """
    (offset,) = as_ints((input._layout.offset if storage_offset is None else storage_offset,))
    layout = Layout(as_ints(size), as_ints(stride), offset)
    return view_of(input, check_bounds(layout, input._storage, input._dtype))


def _at_least(name: str, new_dims: list[tuple[int, ...]]) -> Callable[..., Any]:
    """`new_dims[n]` says where a tensor of n dimensions gets more."""

    def pad(input: Tensor) -> Tensor:
        ndim = len(input._layout.shape)
        for dim in new_dims[ndim] if ndim < len(new_dims) else ():
            input = unsqueeze(input, dim)
        return input

    @operation("view", name, f"Each tensor, viewed with at least {len(new_dims)} dimensions.")
    def at_least(*tensors: Any) -> Any:
        if len(tensors) == 1 and not isinstance(tensors[0], (list, tuple)):
            return pad(tensors[0])
        return tuple(map(pad, tensors[0] if len(tensors) == 1 else tensors))

    return at_least


atleast_1d = _at_least("atleast_1d", [(0,)])
atleast_2d = _at_least("atleast_2d", [(0, 0), (0,)])
atleast_3d = _at_least("atleast_3d", [(0, 0, 0), (0, -1), (-1,)])


def in_place(
    view: Callable[Concatenate[Tensor, P], Tensor],
) -> Callable[Concatenate[Tensor, P], Tensor]:
    """The ``_`` form of a view operation: the tensor itself takes the view's layout."""
    body, name = body_of(view), f"{view.__name__}_"

    def change(input: Tensor, /, *args: P.args, **kwargs: P.kwargs) -> Tensor:
        return relayout(input, body(input, *args, **kwargs)._layout)

    doc = f"Like `{view.__name__}`, but changes this tensor's own layout."
    return operation(OPERATIONS[view].kind, name, doc)(
        gradient_of(view).in_place(change, like=body, layout_only=True)
    )
