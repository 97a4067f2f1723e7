"""The same elements as another dtype, in another memory order, or as plain Python and NumPy."""

from __future__ import annotations

import builtins
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._core import copy_of, describe, read
from mytorch._device import device, require_cpu
from mytorch._dtypes import dtype
from mytorch._memory_order import (
    contiguous_format,
    for_copy,
    is_in_format,
    memory_format,
    nearest_format,
    preserve_format,
)
from mytorch._operation import named, operation
from mytorch._storage import Array
from mytorch.autograd.rules import gradient, unchanged

if TYPE_CHECKING:
    from mytorch._tensor import Tensor


@operation
@gradient("CloneBackward0", input=unchanged)
def clone(input: Tensor, *, memory_format: memory_format = preserve_format) -> Tensor:
    """A copy on a storage of its own. It keeps the order of the strides.

    >>> torch.zeros(2, 3).t().clone().stride()
    (1, 3)
    """
    return copy_of(input, for_copy(input._layout, memory_format), input._dtype)


@operation
@gradient("CloneBackward0", input=unchanged)
def contiguous(input: Tensor, *, memory_format: memory_format = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous, and otherwise a row-major copy.

    >>> torch.zeros(2, 3).t().contiguous().stride()
    (2, 1)
    """
    if is_in_format(input._layout, memory_format):
        return input
    if memory_format is preserve_format:
        raise RuntimeError("contiguous() needs a definite format, not preserve_format")
    return copy_of(input, for_copy(input._layout, memory_format), input._dtype)


@gradient("ToCopyBackward0", input=unchanged)
def _copy_as(input: Tensor, of: dtype, format: memory_format = preserve_format) -> Tensor:
    return copy_of(input, for_copy(input._layout, format), of)


def converted(input: Tensor, of: dtype) -> Tensor:
    """The tensor in a dtype, with a gradient that finds its way back."""
    return input if input._dtype is of else _copy_as(input, of)


@operation
def to(
    input: Tensor,
    *targets: dtype | device | str | Tensor | None,
    dtype: dtype | None = None,
    device: str | device | None = None,
    non_blocking: bool = False,
    copy: bool = False,
    memory_format: memory_format = preserve_format,
) -> Tensor:
    """Convert to a dtype, a device, or those of another tensor. Copies only if it must.

    `non_blocking` makes no difference on a CPU.

    >>> torch.tensor([1.9, -1.9]).to(torch.int64)
    tensor([ 1, -1])
    """
    for target in targets:
        if isinstance(target, (str, int, mytorch.device)) and device is None:
            device = target
        elif dtype is not None:
            raise TypeError(f"to() takes one device and one dtype, but also got {target!r}")
        elif target is not None:
            dtype = (
                target._dtype if isinstance(target, mytorch.Tensor) else _dtypes.as_dtype(target)
            )
    require_cpu(device)
    of = input._dtype if dtype is None else _dtypes.as_dtype(dtype)
    laid_out = memory_format is preserve_format or memory_format is nearest_format(input._layout)
    if of is input._dtype and laid_out and not copy:
        return input
    return _copy_as(input, of, memory_format)


def converter(name: str, of: dtype) -> Callable[[Tensor], Tensor]:
    @named(name, f"Short for ``to({of})``.")
    def convert(input: Tensor) -> Tensor:
        return converted(input, of)

    return convert


@operation
def type_as(input: Tensor, other: Tensor) -> Tensor:
    """Convert to the dtype of `other`."""
    return converted(input, other._dtype)


@operation
def type(input: Tensor, dtype: Any = None) -> Any:
    """The tensor's type under its old name or, given a dtype, a conversion to it."""
    by_name = {f"torch.{each._legacy_name}Tensor": each for each in _dtypes.ALL}
    if dtype is None:
        return next(name for name, each in by_name.items() if each is input._dtype)
    if isinstance(dtype, str):
        if dtype not in by_name:
            raise ValueError(f"{dtype!r} is not one of {', '.join(by_name)}")
        return converted(input, by_name[dtype])
    return converted(input, _dtypes.as_dtype(getattr(dtype, "dtype", dtype)))


@operation
def cpu(input: Tensor) -> Tensor:
    """The tensor itself, since it is on the CPU already."""
    return input


@operation
def cuda(input: Tensor, device: int | str | device | None = None) -> Tensor:
    """Fails, as in a PyTorch that was built without CUDA."""
    return to(input, "cuda")


@operation
def item(input: Tensor) -> Any:
    """The only element, as a Python number.

    >>> torch.tensor([[7]]).item()
    7
    """
    return _only_element(input, "item()", RuntimeError)


def _only_element(input: Tensor, asker: str, error: builtins.type[Exception]) -> Any:
    values = read(input)
    if values.size != 1:
        raise error(f"{asker} needs exactly one element, but got {describe(input)}")
    return values.item()


@operation
def tolist(input: Tensor) -> Any:
    """The elements as nested Python lists."""
    return read(input).tolist()


@operation
def numpy(input: Tensor, *, force: bool = False) -> Array:
    """A NumPy array over the same memory. With `force`, even if the tensor requires grad."""
    return read(input if force else _unrecorded(input, RuntimeError)).view()


def _unrecorded(input: Tensor, error: builtins.type[Exception]) -> Tensor:
    if input.requires_grad and (mytorch.is_grad_enabled() or error is BufferError):
        raise error(
            "this tensor requires grad, and autograd cannot follow it into another library; "
            "call detach() first, as in x.detach().numpy()"
        )
    return input


@named("__array__", None)
def as_array(input: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    return np.array(numpy(input), dtype=dtype, copy=copy)


@named("__dlpack__", None)
def as_dlpack(input: Tensor, **options: Any) -> Any:
    return read(_unrecorded(input, BufferError)).__dlpack__(**options)


@named("__bool__", None)
def as_bool(input: Tensor) -> bool:
    if input._layout.numel() != 1:
        raise RuntimeError(
            f"{describe(input)} is neither true nor false. Use any() or all(); "
            "and between masks write & and | in place of 'and' and 'or'"
        )
    return bool(read(input).item())


@named("__int__", None)
def as_int(input: Tensor) -> int:
    return int(_only_element(input, "int()", ValueError))


@named("__float__", None)
def as_float(input: Tensor) -> float:
    return float(_only_element(input, "float()", ValueError))


@named("__index__", None)
def as_index(input: Tensor) -> int:
    if input._dtype.is_floating_point:
        raise TypeError(f"an index or a size must be an integer, not a tensor of {input._dtype}")
    return int(_only_element(input, "an index or a size", TypeError))
