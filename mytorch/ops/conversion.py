"""The same elements as another dtype, in another memory order, or as plain Python and NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._core import copy_of, read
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
from mytorch.errors import Fault, making
from mytorch.language import Text

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

_INDEX_OR_SIZE = Text("an index or a size", "인덱스나 크기")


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
        raise making.CONTIGUOUS_PRESERVE_FORMAT()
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
            raise making.TO_EXTRA_ARGUMENT(given=repr(target))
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
            raise making.UNKNOWN_TENSOR_TYPE(given=repr(dtype), names=", ".join(by_name))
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
    return _only_element(input, "item()", making.ITEM_NEEDS_ONE_ELEMENT)


def _only_element(input: Tensor, asker: str | Text, fault: Fault[Any]) -> Any:
    values = read(input)
    if values.size != 1:
        raise fault(asker=asker, shape=input._layout.shape)
    return values.item()


@operation
def tolist(input: Tensor) -> Any:
    """The elements as nested Python lists."""
    return read(input).tolist()


@operation
def numpy(input: Tensor, *, force: bool = False) -> Array:
    """A NumPy array over the same memory. With `force`, even if the tensor requires grad."""
    return read(input if force else _unrecorded(input, making.NUMPY_REQUIRES_GRAD)).view()


def _unrecorded(input: Tensor, fault: Fault[Any]) -> Tensor:
    if input.requires_grad and (mytorch.is_grad_enabled() or fault is making.DLPACK_REQUIRES_GRAD):
        raise fault()
    return input


@named("__array__", None)
def as_array(input: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    return np.array(numpy(input), dtype=dtype, copy=copy)


@named("__dlpack__", None)
def as_dlpack(input: Tensor, **options: Any) -> Any:
    return read(_unrecorded(input, making.DLPACK_REQUIRES_GRAD)).__dlpack__(**options)


@named("__bool__", None)
def as_bool(input: Tensor) -> bool:
    if input._layout.numel() != 1:
        raise making.AMBIGUOUS_TRUTH(shape=input._layout.shape)
    return bool(read(input).item())


@named("__int__", None)
def as_int(input: Tensor) -> int:
    return int(_only_element(input, "int()", making.NUMBER_NEEDS_ONE_ELEMENT))


@named("__float__", None)
def as_float(input: Tensor) -> float:
    return float(_only_element(input, "float()", making.NUMBER_NEEDS_ONE_ELEMENT))


@named("__index__", None)
def as_index(input: Tensor) -> int:
    if input._dtype.is_floating_point:
        raise making.FLOAT_TENSOR_AS_INDEX(dtype=input._dtype)
    return int(_only_element(input, _INDEX_OR_SIZE, making.INDEX_NEEDS_ONE_ELEMENT))
