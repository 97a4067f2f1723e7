"""The smallest and the largest elements, and where they are."""

from __future__ import annotations

from typing import Any, overload

import numpy as np

import mytorch
from mytorch import _dtypes, return_types
from mytorch._core import adopt, as_int64, read
from mytorch._operation import operation
from mytorch._size import Ints, as_ints
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape
from mytorch.ops.reductions import Axes, axes_of, checked_flag, spread_back


def nonempty_axes(name: str, input: Tensor, dim: Ints | None) -> Axes:
    axes, shape = axes_of(input, dim), input._layout.shape
    if 0 in shape and any(shape[axis] == 0 for axis in axes):
        whole = dim is None or dim in ((), [])
        if whole and name not in ("argmin", "argmax"):
            raise fault("extreme_of_nothing", name=name, shape=shape)
        raise fault("extreme_of_empty_dimension", name=name, shape=shape)
    return axes


def _extreme(name: str, pick: np.ufunc, input: Tensor, dim: Ints | None, keepdim: bool) -> Tensor:
    axes = nonempty_axes(name, input, dim)
    return adopt(pick.reduce(read(input), axes, None, keepdims=checked_flag(keepdim)))


def _position(name: str, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    axes = nonempty_axes(
        name, input, dim if dim is None or type(dim) is int else as_ints((dim,))[0]
    )
    values = read(input)
    find: Any = values.argmin if name in ("argmin", "min") else values.argmax
    axis = None if dim is None or not axes else axes[0]
    return adopt(as_int64(find(axis, keepdims=checked_flag(keepdim))))


def _arg_extreme(name: str, input: Tensor, dim: int | None, keepdim: bool) -> Tensor:
    if input._dtype is _dtypes.bool:
        raise fault("ranking_booleans", name=name)
    return _position(name, input, dim, keepdim)


def shared_by_ties(grad: Tensor, input: Tensor, result: Tensor) -> Tensor:
    """The elements that equal the one result share its gradient equally."""
    chosen = (input == result) | (input.isnan() & result.isnan())
    return mytorch.where(chosen, grad / chosen.sum(), 0)


def _shared_along(grad: Tensor, input: Tensor, dim: Ints | None, result: Tensor) -> Tensor:
    chosen = input == spread_back(result, input.shape, dim)
    return spread_back(grad, input.shape, dim) / chosen.sum(dim, True) * chosen


def to_positions(grad: Tensor, input_shape: Shape, dim: int, indices: Tensor) -> Tensor:
    """The rule for every (values, indices) pair: each gradient goes where its value came from."""
    if grad.ndim < len(input_shape):
        grad, indices = grad.unsqueeze(dim), indices.unsqueeze(dim)
    return grad.new_zeros(input_shape).scatter_add(dim, indices, grad)


@operation("reduction")
@gradient("AminBackward0", input=_shared_along)
def amin(input: Tensor, dim: Ints | None = (), keepdim: bool = False) -> Tensor:
    """The smallest elements along any dimensions, without their positions."""
    return _extreme("amin", np.minimum, input, dim, keepdim)


@operation("reduction")
@gradient("AmaxBackward0", input=_shared_along)
def amax(input: Tensor, dim: Ints | None = (), keepdim: bool = False) -> Tensor:
    """The largest elements along any dimensions, without their positions."""
    return _extreme("amax", np.maximum, input, dim, keepdim)


@operation("reduction")
def argmin(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The position of the first smallest element along `dim`, or in the flattened tensor.

    >>> torch.tensor([[4, 1, 1], [0, 5, 6]]).argmin(dim=1)
    tensor([1, 0])
    """
    return _arg_extreme("argmin", input, dim, keepdim)


@operation("reduction")
def argmax(input: Tensor, dim: int | None = None, keepdim: bool = False) -> Tensor:
    """The position of the first largest element along `dim`, or in the flattened tensor."""
    return _arg_extreme("argmax", input, dim, keepdim)


def _min_or_max(name: str, input: Tensor, dim: Any, keepdim: bool, other: Tensor | None) -> Any:
    smallest = name == "min"
    if isinstance(dim, Tensor) and other is None:
        dim, other = None, dim
    if (dim is None and keepdim) or (dim is not None and other is not None):
        raise fault("extreme_arguments", name=name)
    if other is not None:
        return input.minimum(other) if smallest else input.maximum(other)
    if dim is None:
        return _of_all(input, name)
    if isinstance(dim, (tuple, list)):
        raise fault("extreme_several_dimensions", name=name, dim=dim)
    return _along(input, name, dim, keepdim)


@operation("step")
@gradient(lambda name: f"{name.title()}Backward1", input=shared_by_ties)
def _of_all(input: Tensor, name: str) -> Tensor:
    return _extreme(name, np.minimum if name == "min" else np.maximum, input, None, False)


@operation("step")
@gradient(lambda name: f"{name.title()}Backward0", input=to_positions)
def _along(input: Tensor, name: str, dim: int, keepdim: bool) -> Any:
    smallest = name == "min"
    indices = _position(name, input, dim, keepdim)
    values = _extreme(name, np.minimum if smallest else np.maximum, input, dim, keepdim)
    return (return_types.min if smallest else return_types.max)(values, indices)


@overload
def min(input: Tensor, other: Tensor = ..., /) -> Tensor: ...
@overload
def min(input: Tensor, dim: int, keepdim: bool = False) -> return_types.min: ...
@operation("reduction")
def min(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None) -> Any:
    """The smallest element; along `dim`, also the positions; of two tensors, `minimum`.

    >>> torch.tensor([[4, 1], [0, 5]]).min(dim=0)
    torch.return_types.min(
    values=tensor([0, 1]),
    indices=tensor([1, 0]))
    """
    return _min_or_max("min", input, dim, keepdim, other)


@overload
def max(input: Tensor, other: Tensor = ..., /) -> Tensor: ...
@overload
def max(input: Tensor, dim: int, keepdim: bool = False) -> return_types.max: ...
@operation("reduction")
def max(input: Tensor, dim: Any = None, keepdim: bool = False, *, other: Any = None) -> Any:
    """The largest element; along `dim`, also the positions; of two tensors, `maximum`."""
    return _min_or_max("max", input, dim, keepdim, other)
