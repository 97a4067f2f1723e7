"""New tensors of a given shape."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import wraps
from typing import Any, TypedDict, Unpack, cast

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import as_element, as_number, not_for
from mytorch._core import adopt, allocate
from mytorch._device import device, require_cpu
from mytorch._dtypes import Number, dtype
from mytorch._memory_order import for_copy, memory_format, preserve_format, row_major
from mytorch._operation import F, operation
from mytorch._size import Ints, as_ints, checked_shape, spread
from mytorch._tensor_base import Tensor
from mytorch.errors import fault
from mytorch.layout import Layout


class Options(TypedDict, total=False):
    """The keyword arguments that every creation function takes."""

    dtype: dtype | None
    device: str | device | None
    requires_grad: bool


class LikeOptions(Options, total=False):
    memory_format: memory_format


def chosen_dtype(options: Options, default: dtype | None = None) -> dtype:
    """Check the options, and return the dtype that they ask for."""
    if options:
        for name in options.keys() - Options.__optional_keys__:
            raise fault("unknown_creation_option", name=name)
        require_cpu(options.get("device"))
        if options.get("dtype") is not None:
            return _dtypes.as_dtype(options["dtype"])
    return default or _dtypes.get_default_dtype()


def creation(function: F) -> F:
    """`operation`, for one that takes `Options`: its finished result may become a leaf."""

    @wraps(function)
    def create(*args: Any, requires_grad: bool = False, **kwargs: Any) -> Tensor:
        if not isinstance(requires_grad, bool):
            raise fault("requires_grad_option_not_bool", given=repr(requires_grad))
        tensor: Tensor = function(*args, **kwargs)
        return tensor.requires_grad_() if requires_grad else tensor

    is_like = function.__name__.endswith("_like") or function.__name__.startswith("new_")
    return operation("like" if is_like else "create")(cast(F, create))


def blank(shape: tuple[int, ...], options: Options, default: dtype | None = None) -> Tensor:
    return allocate(row_major(checked_shape(shape)), chosen_dtype(options, default))


def _filled(tensor: Tensor, value: Number | Tensor) -> Tensor:
    tensor._storage._buffer.fill(as_element(value, tensor._dtype))
    return tensor


@creation
def empty(*sizes: Ints, size: Sequence[int] | None = None, **options: Unpack[Options]) -> Tensor:
    """A tensor that holds whatever its memory held before."""
    return blank(spread(sizes, size), options)


@creation
def zeros(*sizes: Ints, size: Sequence[int] | None = None, **options: Unpack[Options]) -> Tensor:
    """A tensor of zeros, float32 unless told otherwise.

    >>> torch.zeros(2, 3)
    tensor([[0., 0., 0.],
            [0., 0., 0.]])
    """
    return _filled(blank(spread(sizes, size), options), 0)


@creation
def ones(*sizes: Ints, size: Sequence[int] | None = None, **options: Unpack[Options]) -> Tensor:
    """A tensor of ones, float32 unless told otherwise."""
    return _filled(blank(spread(sizes, size), options), 1)


@creation
def full(size: Sequence[int], fill_value: Number | Tensor, **options: Unpack[Options]) -> Tensor:
    """A tensor filled with one number, whose type decides the dtype.

    >>> torch.full((3,), 7)
    tensor([7, 7, 7])
    """
    default = _dtypes.of_number(as_number(fill_value))
    return _filled(blank(as_ints(size), options, default), fill_value)


@creation
def empty_strided(size: Sequence[int], stride: Sequence[int], **options: Unpack[Options]) -> Tensor:
    """Like `empty`, with strides of your choice and a storage just large enough for them."""
    shape, strides = checked_shape(as_ints(size)), as_ints(stride)
    if len(shape) != len(strides) or min(strides, default=0) < 0:
        raise fault("empty_strided_strides", strides=strides, shape=shape)
    return allocate(Layout(shape, strides), chosen_dtype(options))


@creation
def eye(n: int, m: int | None = None, **options: Unpack[Options]) -> Tensor:
    """An n by m matrix with ones on its diagonal.

    >>> torch.eye(2)
    tensor([[1., 0.],
            [0., 1.]])
    """
    rows, columns = checked_shape(as_ints((n, n if m is None else m)))
    return adopt(np.eye(rows, columns, dtype=chosen_dtype(options)._numpy))


@creation
def arange(
    start: Number | Tensor | None = None,
    end: Number | Tensor | None = None,
    step: Number | Tensor = 1,
    **options: Unpack[Options],
) -> Tensor:
    """Evenly spaced numbers from `start` up to, and not including, `end`.

    >>> torch.arange(4)
    tensor([0, 1, 2, 3])
    >>> torch.arange(1, 2, 0.25)
    tensor([1.0000, 1.2500, 1.5000, 1.7500])
    """
    if end is None:
        start, end = 0, start
    first, stop, gap = as_number(0 if start is None else start), as_number(end), as_number(step)
    whole = isinstance(first + stop + gap, int)
    of = chosen_dtype(options, _dtypes.int64 if whole else None)
    if of is _dtypes.bool:
        raise not_for("arange", of)
    if gap == 0 or not math.isfinite(first + stop) or (stop - first) * gap < 0:
        raise fault("arange_unreachable", start=first, end=stop, step=gap)
    count = len(range(int(first), int(stop), int(gap))) if whole else (stop - first) / gap
    if not of.is_floating_point:
        first, gap = int(first), int(gap)
        if of is _dtypes.int64:
            if gap == 0:
                raise fault("arange_step_becomes_zero", step=as_number(step), dtype=of)
            count = len(range(first, int(stop), gap))
    values = np.arange(math.ceil(count), dtype=np.int64)
    if first != 0 or gap != 1:
        values = values * gap + first
    return adopt(values.astype(of._numpy, copy=False))


def _spaced(name: str, start: Number, end: Number, steps: int, of: dtype) -> np.ndarray:
    (count,) = as_ints((steps,))
    if count < 0:
        raise fault("negative_step_count", name=name, steps=count)
    if of is _dtypes.bool and count > 1:
        raise not_for(name, of)
    return np.linspace(as_number(start), as_number(end), count)


@creation
def linspace(start: Number, end: Number, steps: int, **options: Unpack[Options]) -> Tensor:
    """`steps` evenly spaced numbers that include both ends.

    >>> torch.linspace(0, 1, 3)
    tensor([0.0000, 0.5000, 1.0000])
    """
    of = chosen_dtype(options)
    if not of.is_floating_point:
        start, end = int(start), int(end)
    return adopt(_spaced("linspace", start, end, steps, of).astype(of._numpy))


@creation
def logspace(
    start: Number, end: Number, steps: int, base: float = 10.0, **options: Unpack[Options]
) -> Tensor:
    """`base` raised to each number of ``linspace(start, end, steps)``."""
    of = chosen_dtype(options)
    return adopt((base ** _spaced("logspace", start, end, steps, of)).astype(of._numpy))


def blank_like(input: Tensor, options: LikeOptions) -> Tensor:
    layout = for_copy(input._layout, options.pop("memory_format", preserve_format))
    return allocate(layout, chosen_dtype(options, input._dtype))


@creation
def empty_like(input: Tensor, **options: Unpack[LikeOptions]) -> Tensor:
    """Unset memory with the shape, the dtype and the stride order of `input`."""
    return blank_like(input, options)


@creation
def zeros_like(input: Tensor, **options: Unpack[LikeOptions]) -> Tensor:
    """Zeros with the shape, the dtype and the stride order of `input`.

    >>> torch.zeros_like(torch.tensor([4, 5]))
    tensor([0, 0])
    """
    return _filled(blank_like(input, options), 0)


@creation
def ones_like(input: Tensor, **options: Unpack[LikeOptions]) -> Tensor:
    """Ones with the shape, the dtype and the stride order of `input`."""
    return _filled(blank_like(input, options), 1)


@creation
def full_like(input: Tensor, fill_value: Number | Tensor, **options: Unpack[LikeOptions]) -> Tensor:
    """One number, with the shape, the dtype and the stride order of `input`."""
    return _filled(blank_like(input, options), fill_value)


@creation
def new_empty(
    input: Tensor, *sizes: Ints, size: Sequence[int] | None = None, **options: Unpack[Options]
) -> Tensor:
    """Unset memory of a new shape, with this tensor's dtype."""
    return blank(spread(sizes, size), options, input._dtype)


@creation
def new_zeros(
    input: Tensor, *sizes: Ints, size: Sequence[int] | None = None, **options: Unpack[Options]
) -> Tensor:
    """Zeros of a new shape, with this tensor's dtype.

    >>> torch.tensor([4, 5]).new_zeros(3)
    tensor([0, 0, 0])
    """
    return _filled(blank(spread(sizes, size), options, input._dtype), 0)


@creation
def new_ones(
    input: Tensor, *sizes: Ints, size: Sequence[int] | None = None, **options: Unpack[Options]
) -> Tensor:
    """Ones of a new shape, with this tensor's dtype."""
    return _filled(blank(spread(sizes, size), options, input._dtype), 1)


@creation
def new_full(
    input: Tensor, size: Sequence[int], fill_value: Number | Tensor, **options: Unpack[Options]
) -> Tensor:
    """One number in a new shape, with this tensor's dtype."""
    return _filled(blank(as_ints(size), options, input._dtype), fill_value)
