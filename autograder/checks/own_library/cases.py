"""The inputs and results of lessons 17 and 18's checks. Tensors cross as plain data, with their layouts."""

import contextlib
from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

import mytorch
from autograder.checks.draws import Draw
from autograder.checks.own_library.contracts import elements
from mytorch.layout import Shape

Laid = dict[str, Any]
"""A tensor as plain data: its storage, shape, strides and offset."""

SAME = "that of the argument before"
"""Stands in place of a storage that is shared."""

CONTIGUOUS = ("plain", "shifted")
WRITABLE = (*CONTIGUOUS, "permuted", "stepped", "cropped")
"""The layouts in which no two elements share a slot."""
LAYOUTS = (*WRITABLE, "permuted", "repeated", "repeated", "overlapping")


def laid(storage: Any, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> Laid:
    numbers = [float(each) for each in storage]
    return {"storage": numbers, "shape": tuple(shape), "strides": tuple(strides), "offset": offset}


def any_shape(draw: Draw, ndim: int | None = None, most: int = 24) -> Shape:
    """A shape of at most `most` elements. Sizes of 1, equal sizes and long dimensions are all common."""
    ndim = draw.turn((2, 3, 1, 2, 3, 4, 2, 3, 5, 4, 1)) if ndim is None else ndim
    while True:
        shape = tuple(draw.choice((1, 2, 2, 2, 3, 3, 4, 5, 7)) for _ in range(ndim))
        if prod(shape) <= most and (prod(shape) > 1 or not ndim):
            return shape


def narrowed(draw: Draw, shape: Sequence[int]) -> Shape:
    """A shape that broadcasts to this one."""
    dropped = draw.choice((0, draw.randint(0, len(shape))))
    return tuple(draw.choice((1, n, n)) for n in shape[dropped:])


def _strides(draw: Draw, shape: Sequence[int], kind: str) -> list[int]:
    if kind == "overlapping":
        return [draw.randint(1, 2) for _ in shape]
    order, strides = list(range(len(shape))), [0] * len(shape)
    while kind == "permuted" and len(order) > 1 and order == sorted(order):
        draw.shuffle(order)
    if kind == "repeated" and order:
        order.remove(draw.choice([dim for dim in order if shape[dim] > 1] or order))
    step = 2 if kind == "stepped" else 1
    for dim in reversed(order):
        # Nobody steps along a size of 1, so an answer must not lean on its stride.
        strides[dim] = draw.choice((step, 1, 7)) if shape[dim] == 1 else step
        step *= shape[dim] + (kind == "cropped")
    return strides


def _last_slot(shape: Sequence[int], strides: Sequence[int]) -> int:
    return sum((size - 1) * stride for size, stride in zip(shape, strides, strict=True))


def drawn(draw: Draw, shape: Sequence[int], kinds: Sequence[str] = LAYOUTS) -> Laid:
    """A tensor in one of these layouts, on a storage of distinct numbers, which may be fractions."""
    kind = draw.choice(kinds)
    strides = _strides(draw, shape, kind)
    offset = {"plain": 0, "shifted": draw.randint(1, 3)}.get(kind, draw.choice((0, 0, 1, 3)))
    slots = offset + _last_slot(shape, strides) + 1 + (kind != "plain" and draw.random() < 0.3)
    numbers, unit = draw.sample(range(-slots // 2 - 2, slots // 2 + 3), slots), draw.choice((1, 4))
    return laid([each / unit for each in numbers], shape, strides, offset)


def on_one_storage(draw: Draw, shape: Sequence[int]) -> tuple[Laid, Laid]:
    """Two views of one storage, such as `x[1:]` and `x[:-1]`, or `x` and `x.t()`."""
    first = _strides(draw, shape, draw.choice(WRITABLE))
    second = draw.choice((first, first, _strides(draw, shape, draw.choice(LAYOUTS))))
    starts = draw.sample((0, draw.choice((1, 2, max(first), _last_slot(shape, first)))), 2)
    slots = max(starts) + max(_last_slot(shape, each) for each in (first, second)) + 1
    x = laid(draw.sample(range(1, slots + 1), slots), shape, first, starts[0])
    return x, x | {"storage": SAME, "strides": tuple(second), "offset": starts[1]}


def apart(*args: Any) -> list[Any]:
    """The arguments, with each shared storage written out."""
    found = list(args)
    for at, each in enumerate(found):
        if is_laid(each) and each["storage"] == SAME:
            found[at] = each | {"storage": found[at - 1]["storage"]}
    return found


def is_laid(value: Any) -> bool:
    return isinstance(value, dict) and "strides" in value


def seen(x: Laid, **changes: Any) -> dict[str, Any]:
    """How a check describes the tensor, with some of its layout changed."""
    storage, shape, strides, offset = (x | changes).values()
    return {"shape": tuple(shape), "values": elements(storage, shape, strides, offset)}


def array_of(x: Any) -> Any:
    """The elements of a laid tensor, or of nested lists."""
    return np.array(seen(x)["values"] if is_laid(x) else x)


def shown(array: Any) -> dict[str, Any]:
    """How a check describes a tensor with the elements of this array."""
    return {"shape": tuple(array.shape), "values": array.tolist()}


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(each) for key, each in value.items()}
    if isinstance(value, list):
        return list(map(_rounded, value))
    return round(value, 5) if isinstance(value, float) else value


def as_tensors(value: Any) -> Any:
    """Arguments or a result with mytorch's tensors in place of the plain data, so that they can be drawn."""
    with contextlib.suppress(Exception):  # a student's result may hold anything
        if isinstance(value, tuple):
            return tuple(map(as_tensors, apart(*value)))
        if is_laid(value):
            storage, *layout = value.values()
            return mytorch.tensor(storage, dtype=mytorch.float64).as_strided(*layout)
        if value.keys() == {"shape", "values"}:
            return mytorch.tensor(value["values"], dtype=mytorch.float64).view(value["shape"])
    return _rounded(value)
