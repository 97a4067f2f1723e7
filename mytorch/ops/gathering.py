"""Reading and writing at listed positions along one dimension."""

from __future__ import annotations

from typing import Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_element, description, require_same_dtype
from mytorch._core import adopt, read
from mytorch._dtypes import Number
from mytorch._memory_order import for_copy
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, unchanged, undefined
from mytorch.errors import fault, phrase
from mytorch.layout import Shape, broadcast_shapes, wrap_dim

_INDEX_DTYPES = (_dtypes.int64, _dtypes.int32)


def _elements(tensor: Tensor) -> Array:
    """These operations treat a 0-d tensor as a vector of one element."""
    return np.atleast_1d(read(tensor))


def _check_range(positions: Array, low: int, size: int, error: type[Exception]) -> None:
    if positions.size and not low <= positions.min() <= positions.max() < size:
        wrong = positions[(positions < low) | (positions >= size)][0]
        kind = "position_range" if error is IndexError else "gather_range"
        raise fault(kind, index=int(wrong), low=low, high=size - 1)


def _points(name: str, values: Array, dim: int, index: Tensor) -> tuple[Array, ...]:
    """A NumPy index that takes `dim` from `index`, and the rest from each element's own place."""
    positions = _elements(index)
    if index._dtype not in _INDEX_DTYPES:
        raise fault(
            "gather_index_dtype", name=name, wanted=phrase("either_integer"), dtype=index._dtype
        )
    if positions.ndim != values.ndim or any(
        positions.shape[d] > values.shape[d] for d in range(values.ndim) if d != dim
    ):
        raise fault(
            "gather_index_shape", name=name, dim=dim, index=positions.shape, shape=values.shape
        )
    _check_range(positions, 0, values.shape[dim], RuntimeError)
    points: list[Array] = list(np.indices(positions.shape, sparse=True))
    points[dim] = positions
    return tuple(points)


@operation("move")
@gradient(
    "GatherBackward0",
    input=lambda grad, input, dim, index: grad.new_zeros(input.shape).scatter_add(dim, index, grad),
)
def gather(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """For ``dim=1``: ``result[i, j] = input[i, index[i, j]]``.

    >>> torch.tensor([[1, 2], [3, 4]]).gather(1, torch.tensor([[1], [0]]))
    tensor([[2],
            [3]])
    """
    values, shape = _elements(input), index._layout.shape
    dim = wrap_dim(dim, values.ndim)
    if 0 in shape:
        return input.new_empty(shape)
    return adopt(values[_points("gather", values, dim, index)].reshape(shape))


def _scatter(
    name: str, input: Tensor, dim: int, index: Tensor, src: Tensor | Number, how: np.ufunc | None
) -> Tensor:
    result = _elements(input).copy()
    dim = wrap_dim(dim, result.ndim)
    if isinstance(src, Tensor):
        require_same_dtype(name, input, src)
    if index._layout.numel():
        points = _points(name, result, dim, index)
        if isinstance(src, Tensor):
            wanted, values = points[dim].shape, _elements(src)
            if values.ndim != len(wanted) or any(map(int.__gt__, wanted, values.shape)):
                raise fault("scatter_src_shape", name=name, src=values.shape, index=wanted)
            values = values[tuple(map(slice, wanted))]
        else:
            values = as_element(src, input._dtype)
        if how is None:
            result[points] = values
        else:
            how.at(result, points, values)
    return adopt(result.reshape(input._layout.shape))


def _scatter_name(src: object, reduce: str | None) -> str:
    return "NotImplemented" if reduce else f"ScatterBackward{int(not mytorch.is_tensor(src))}"


def _kept_gradient(grad: Tensor, dim: int, index: Tensor, reduce: str | None) -> Tensor:
    """An element that was overwritten had no effect."""
    return undefined("scatter(reduce=...)")() if reduce else scatter(grad, dim, index, 0)


def _src_gradient(grad: Tensor, dim: int, index: Tensor, src_shape: Shape) -> Tensor:
    """`src` may be larger than the index; the rest of it went unused."""
    used, whole = gather(grad, dim, index), grad.new_zeros(src_shape)
    if used.numel():
        whole[tuple(map(slice, used.shape[: len(src_shape)]))] = used
    return whole


@operation("other")
@gradient(
    _scatter_name,
    input=_kept_gradient,
    src=lambda grad, dim, index, src_shape, reduce: (
        undefined("scatter(reduce=...)")() if reduce else _src_gradient(grad, dim, index, src_shape)
    ),
)
def scatter(
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor | Number | None = None,
    *,
    value: Number | None = None,
    reduce: str | None = None,
) -> Tensor:
    """A copy in which, for ``dim=1``: ``result[i, index[i, j]] = src[i, j]``.

    >>> torch.zeros(2, 3).scatter(1, torch.tensor([[2], [0]]), 1)
    tensor([[0., 0., 1.],
            [1., 0., 0.]])
    """
    given = [each for each in (src, value) if each is not None]
    if len(given) != 1:
        raise fault("scatter_src_or_value")
    ways: dict[str | None, np.ufunc | None] = {None: None, "add": np.add, "multiply": np.multiply}
    if reduce not in ways:
        raise fault("scatter_reduce_option", given=repr(reduce))
    return _scatter("scatter", input, dim, index, given[0], ways[reduce])


@operation("other")
@gradient("ScatterAddBackward0", input=unchanged, src=_src_gradient)
def scatter_add(input: Tensor, dim: int, index: Tensor, src: Tensor) -> Tensor:
    """Like `scatter`, but adds, once for each repeat of a position."""
    if not isinstance(src, Tensor):
        raise fault("scatter_add_src", given=description(src))
    return _scatter("scatter_add", input, dim, index, src, np.add)


_COMBINED_BY: dict[str, np.ufunc] = {
    "sum": np.add,
    "mean": np.add,
    "prod": np.multiply,
    "amax": np.maximum,
    "amin": np.minimum,
}


def _reduced_shares(
    grad: Tensor, input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, own: bool
) -> tuple[Tensor, Tensor]:
    """The gradients of `input` and `src`. With `own`, an element takes part in its own group."""
    src, counted = src[tuple(map(slice, index.shape))], _taking_part(input, dim, index, own)
    ones, result = (
        mytorch.ones_like(src),
        scatter_reduce(input, dim, index, src, reduce, include_self=own),
    )

    def total(of_input: Tensor, of_src: Tensor) -> Tensor:
        return scatter_add((of_input * counted).to(grad.dtype), dim, index, of_src.to(grad.dtype))

    if reduce == "prod":  # each factor's share is the product of the others
        zeros = total(input == 0, src == 0)
        factors = [each.masked_fill(each == 0, 1) for each in (input, src)]
        rest = grad * scatter_reduce(factors[0], dim, index, factors[1], reduce, include_self=own)
        own_share = rest / factors[0] * (zeros == (input == 0))
        share = gather(rest, dim, index) / factors[1] * (gather(zeros, dim, index) == (src == 0))
        return own_share * counted, share
    chosen = mytorch.ones_like(input), ones
    if reduce in ("amax", "amin"):
        chosen = input == result, src == gather(result, dim, index)
    shared = grad if reduce == "sum" else grad / total(*chosen)
    return shared * chosen[0] * counted, gather(shared, dim, index) * chosen[1]


def _taking_part(input: Tensor, dim: int, index: Tensor, include_self: bool) -> Tensor:
    everything = mytorch.ones_like(input)
    return everything if include_self else scatter(everything, dim, index, 0)


def _reduced_src_gradient(
    grad: Tensor,
    input: Tensor,
    dim: int,
    index: Tensor,
    src: Tensor,
    reduce: str,
    include_self: bool,
) -> Tensor:
    whole = grad.new_zeros(src.shape)
    whole[tuple(map(slice, index.shape))] = _reduced_shares(
        grad, input, dim, index, src, reduce, include_self
    )[1]
    return whole


@operation("other")
@gradient(
    "ScatterReduceBackward0",
    input=lambda grad, input, dim, index, src, reduce, include_self: _reduced_shares(
        grad, input, dim, index, src, reduce, include_self
    )[0],
    src=_reduced_src_gradient,
)
def scatter_reduce(
    input: Tensor, dim: int, index: Tensor, src: Tensor, reduce: str, *, include_self: bool = True
) -> Tensor:
    """Like `scatter`, but what meets at a position is combined: "sum", "mean", "prod", "amax", "amin".

    >>> torch.zeros(2).scatter_reduce(0, torch.tensor([0, 0, 1]), torch.tensor([1.0, 5, 2]), "amax")
    tensor([5., 2.])
    """
    if reduce not in _COMBINED_BY:
        raise fault("scatter_reduce_name", given=repr(reduce), names=", ".join(_COMBINED_BY))
    if not isinstance(src, Tensor):
        raise fault("scatter_add_src", given=description(src))
    how, start = _COMBINED_BY[reduce], input
    if (
        not include_self
    ):  # begin with what changes nothing: the identity, or any member of the group
        neutral = src if how.identity is None else how.identity
        start = _scatter("scatter_reduce", input, dim, index, neutral, None)
    result = _scatter("scatter_reduce", start, dim, index, src, how)
    if reduce != "mean":
        return result
    counts = scatter(_taking_part(input, dim, index, include_self), dim, index, 1, reduce="add")
    return result / counts if input._dtype.is_floating_point else result // counts


def _put_back(grad: Tensor, input: Tensor, index: Tensor) -> Tensor:
    totals = grad.new_zeros(input.numel()).index_put_((index,), grad, accumulate=True)
    return totals.view(input.shape)


@operation("move")
@gradient("TakeBackward0", input=_put_back)
def take(input: Tensor, index: Tensor) -> Tensor:
    """The elements at these row-major positions, in the shape of `index`."""
    if index._dtype is not _dtypes.int64:
        raise fault("gather_index_dtype", name="take", wanted="int64", dtype=index._dtype)
    values = read(input)
    _check_range(_elements(index), -values.size, values.size, IndexError)
    return adopt(values.take(read(index)))


@operation("move")
def take_along_dim(input: Tensor, indices: Tensor, dim: int | None = None) -> Tensor:
    """`gather`, with the other dimensions broadcast. It suits what `argsort` returns."""
    if indices._dtype is not _dtypes.int64:
        raise fault("take_along_dtype", dtype=indices._dtype)
    if dim is None:
        return gather(input.view(-1), 0, indices.view(-1))
    shapes = [list(each._layout.shape) for each in (input, indices)]
    if len(shapes[0]) != len(shapes[1]):
        raise fault("take_along_dimensions", shape=shapes[0], index=shapes[1])
    size = input.size(dim)
    shapes[0][dim] = shapes[1][dim] = 1
    shape = list(broadcast_shapes(*map(tuple, shapes)))
    shape[dim] = -1
    return gather(input.expand(shape), dim, (indices % size if size else indices).expand(shape))


def _vector_index(name: str, index: Tensor, dtypes: tuple[Any, ...] = _INDEX_DTYPES) -> Array:
    if len(index._layout.shape) > 1:
        raise fault("index_not_vector", name=name, given=description(index))
    if index._dtype not in dtypes:
        raise fault("gather_index_dtype", name=name, wanted=dtypes[0], dtype=index._dtype)
    return _elements(index)


@operation("move")
@gradient(
    "IndexSelectBackward0",
    input=lambda grad, input_shape, dim, index: grad.new_zeros(input_shape).index_add(
        dim, index, grad
    ),
)
def index_select(input: Tensor, dim: int, index: Tensor) -> Tensor:
    """A copy of the listed positions along `dim`: for ``dim=1``, ``input[:, index]``."""
    values = _elements(input)
    dim = wrap_dim(dim, values.ndim)
    positions = _vector_index("index_select", index)
    if not input._layout.shape and positions.size != 1:
        raise fault("index_select_scalar", count=positions.size)
    # PyTorch has two code paths here, which raise different errors.
    size = values.shape[dim]
    _check_range(positions, 0, size, IndexError if size and dim != 1 else RuntimeError)
    result = values.take(positions, dim)
    return adopt(result if input._layout.shape else result[0])


def _slices_at(name: str, input: Tensor, dim: int, positions: Array, source: Tensor) -> Any:
    require_same_dtype(name, input, source)
    wanted = list(_elements(input).shape)
    size, wanted[dim] = wanted[dim], positions.size
    if _elements(source).shape != tuple(wanted):
        kind = "index_source_shape" if source.ndim else "index_source_scalar"
        raise fault(kind, name=name, wanted=tuple(wanted), given=description(source))
    _check_range(positions, 0, size, IndexError)
    return (slice(None),) * dim + (positions,)


@operation("other")
@gradient(
    "IndexAddBackward0",
    input=unchanged,
    source=lambda grad, dim, index, source, alpha: (
        grad.index_select(dim, index).reshape(source.shape) * alpha
    ),
)
def index_add(
    input: Tensor, dim: int, index: Tensor, source: Tensor, *, alpha: Number = 1
) -> Tensor:
    """A copy with slices of `source` added at the listed positions. Repeats add up.

    >>> torch.zeros(3).index_add(0, torch.tensor([2, 2]), torch.ones(2))
    tensor([0., 0., 2.])
    """
    result = _elements(input).copy()
    dim = wrap_dim(dim, result.ndim)
    where = _slices_at("index_add", input, dim, _vector_index("index_add", index), source)
    np.add.at(result, where, _elements(source) * as_element(alpha, input._dtype))
    return adopt(result.reshape(input._layout.shape))


@operation("other")
@gradient(
    "IndexCopyBackward0",
    input=lambda grad, dim, index: grad.index_fill(dim, index, 0),
    source=lambda grad, dim, index, source: grad.index_select(dim, index).reshape(source.shape),
)
def index_copy(input: Tensor, dim: int, index: Tensor, source: Tensor) -> Tensor:
    """A copy with slices of `source` stored at the listed positions."""
    result = _elements(input).copy()
    dim = wrap_dim(dim, result.ndim)
    positions = _vector_index("index_copy", index, (_dtypes.int64,))
    result[_slices_at("index_copy", input, dim, positions, source)] = _elements(source)
    return adopt(result.reshape(input._layout.shape))


@operation("other")
@gradient(
    lambda value: f"IndexFillBackward{int(mytorch.is_tensor(value))}",
    input=lambda grad, dim, index: grad.index_fill(dim, index, 0),
    value=lambda grad, dim, index: grad[
        grad.new_zeros(grad.shape).index_fill(dim, index, 1) > 0
    ].sum(),
)
def index_fill(input: Tensor, dim: int, index: Tensor, value: Number | Tensor) -> Tensor:
    """A copy with the slices at the listed positions set to one number."""
    if index._dtype is not _dtypes.int64:
        raise fault("index_fill_dtype", name="index_fill", wanted="int64", dtype=index._dtype)
    result = _elements(input).copy()
    dim = wrap_dim(dim, result.ndim)
    if len(index._layout.shape) > 1:
        raise fault("index_fill_not_vector", name="index_fill", given=description(index))
    size = result.shape[dim]
    _check_range(_elements(index), -size, size, IndexError if size else RuntimeError)
    result[(slice(None),) * dim + (_elements(index),)] = as_element(value, input._dtype)
    return adopt(result.reshape(input._layout.shape), for_copy(input._layout))
