"""``torch.Size``, and the reading of arguments that give sizes or dimensions."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from math import prod
from typing import Any, SupportsIndex, overload

from mytorch.errors import fault
from mytorch.layout import Shape, wrap_dim

Ints = int | Sequence[int]


class Size(tuple[int, ...]):
    """A tensor's shape: a tuple of ints.

    >>> torch.zeros(2, 3, 4).shape[1:]
    torch.Size([3, 4])
    """

    __slots__ = ()

    def __new__(cls, sizes: Iterable[SupportsIndex] = ()) -> Size:
        return tuple.__new__(cls, map(operator.index, sizes))

    def numel(self) -> int:
        return prod(self)

    def __repr__(self) -> str:
        return f"torch.Size({list(self)})"

    @overload
    def __getitem__(self, index: SupportsIndex) -> int: ...
    @overload
    def __getitem__(self, index: slice) -> Size: ...
    def __getitem__(self, index: SupportsIndex | slice) -> int | Size:
        item = tuple.__getitem__(self, index)
        return Size(item) if isinstance(item, tuple) else item

    def __add__(self, other: tuple[Any, ...]) -> Size:
        return Size(tuple(self) + other)

    def __radd__(self, other: tuple[Any, ...]) -> Size:
        return Size(other + tuple(self))

    def __mul__(self, times: SupportsIndex) -> Size:
        return Size(tuple(self) * times)

    __rmul__ = __mul__


def as_ints(values: Any) -> tuple[int, ...]:
    """A tuple or list of whole numbers. A 0-d integer tensor counts as a number."""
    if not isinstance(values, (tuple, list)):
        raise fault("not_a_tuple_of_ints", given=repr(values))
    try:
        if values and type(values[0]) is bool:  # x.sum(True) is a misplaced keepdim
            raise TypeError
        return tuple(map(operator.index, values))
    except TypeError:
        if float in map(type, values):
            raise fault("float_for_int", given=repr(tuple(values))) from None
        raise fault("not_whole_numbers", given=repr(tuple(values))) from None


def one_or_many(values: Any) -> tuple[int, ...]:
    return as_ints(values if isinstance(values, (tuple, list)) else (values,))


def spread(args: tuple[Any, ...], by_keyword: Sequence[int] | None = None) -> tuple[int, ...]:
    """Read ``f(2, 3)``, ``f((2, 3))`` and ``f(size=(2, 3))`` alike."""
    if by_keyword is not None:
        if args:
            raise fault("sizes_given_twice", by_position=str(args), by_keyword=str(by_keyword))
        return as_ints(by_keyword)
    if len(args) == 1 and type(args[0]) is int:
        return args
    if not args:
        raise fault("sizes_missing")
    return as_ints(args[0] if len(args) == 1 and isinstance(args[0], (tuple, list)) else args)


def checked_shape(shape: Shape) -> Shape:
    if shape and min(shape) < 0:
        raise fault("negative_size", shape=shape)
    return shape


def distinct_dims(dims: Ints, ndim: int) -> tuple[int, ...]:
    wrapped: list[int] = []
    for dim in one_or_many(dims):
        if wrap_dim(dim, ndim) in wrapped:
            raise fault("repeated_dim", dim=int(dim), dims=str(dims))
        wrapped.append(wrap_dim(dim, ndim))
    return tuple(wrapped)


def existing_dim(dim: int, shape: Shape) -> int:
    """Like `wrap_dim`, for operations that make no sense on a 0-d tensor."""
    if not shape:
        raise fault("dim_of_scalar", dim=dim)
    return wrap_dim(dim, len(shape))
