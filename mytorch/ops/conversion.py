"""The same elements as another dtype, in another memory order, or as plain Python and NumPy."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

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
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, unchanged
from mytorch.errors import fault
from mytorch.language import Text

_INDEX_OR_SIZE = Text("an index or a size", "인덱스나 크기")


@operation("move")
@gradient("CloneBackward0", input=unchanged)
def clone(input: Tensor, *, memory_format: memory_format = preserve_format) -> Tensor:
    """A copy on a storage of its own. It keeps the order of the strides.

    >>> torch.zeros(2, 3).t().clone().stride()
    (1, 3)
    """
    return copy_of(input, for_copy(input._layout, memory_format), input._dtype)


@operation("move")
@gradient("CloneBackward0", input=unchanged)
def contiguous(input: Tensor, *, memory_format: memory_format = contiguous_format) -> Tensor:
    """The tensor itself if it is contiguous, and otherwise a row-major copy.

    >>> torch.zeros(2, 3).t().contiguous().stride()
    (2, 1)
    """
    if is_in_format(input._layout, memory_format):
        return input
    if memory_format is preserve_format:
        raise fault("contiguous_preserve_format")
    return copy_of(input, for_copy(input._layout, memory_format), input._dtype)


@operation("step")
@gradient("ToCopyBackward0", input=unchanged)
def _copy_as(input: Tensor, of: dtype, format: memory_format = preserve_format) -> Tensor:
    return copy_of(input, for_copy(input._layout, format), of)


def converted(input: Tensor, of: dtype) -> Tensor:
    """The tensor in a dtype, with a gradient that finds its way back."""
    return input if input._dtype is of else _copy_as(input, of)


@operation("convert")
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
            raise fault("to_extra_argument", given=repr(target))
        elif target is not None:
            dtype = target._dtype if isinstance(target, Tensor) else _dtypes.as_dtype(target)
    require_cpu(device)
    of = input._dtype if dtype is None else _dtypes.as_dtype(dtype)
    laid_out = memory_format is preserve_format or memory_format is nearest_format(input._layout)
    if of is input._dtype and laid_out and not copy:
        return input
    return _copy_as(input, of, memory_format)


def converter(name: str, of: dtype) -> Callable[[Tensor], Tensor]:
    @operation("convert", name, f"Short for ``to({of})``.")
    def convert(input: Tensor) -> Tensor:
        return converted(input, of)

    return convert


@operation("convert")
def type_as(input: Tensor, other: Tensor) -> Tensor:
    """Convert to the dtype of `other`."""
    return converted(input, other._dtype)


@operation("convert")
def type(input: Tensor, dtype: Any = None) -> Any:
    """The tensor's type under its old name or, given a dtype, a conversion to it."""
    by_name = {f"torch.{each._legacy_name}Tensor": each for each in _dtypes.ALL}
    if dtype is None:
        return next(name for name, each in by_name.items() if each is input._dtype)
    if isinstance(dtype, str):
        if dtype not in by_name:
            raise fault("unknown_tensor_type", given=repr(dtype), names=", ".join(by_name))
        return converted(input, by_name[dtype])
    return converted(input, _dtypes.as_dtype(getattr(dtype, "dtype", dtype)))


@operation("other")
def cpu(input: Tensor) -> Tensor:
    """The tensor itself, since it is on the CPU already."""
    return input


@operation("other")
def cuda(input: Tensor, device: int | str | device | None = None) -> Tensor:
    """Fails, as in a PyTorch that was built without CUDA."""
    return to(input, "cuda")


@operation("other")
def item(input: Tensor) -> Any:
    """The only element, as a Python number.

    >>> torch.tensor([[7]]).item()
    7
    """
    return _only_element(input, "item()", "item_needs_one_element")


def _only_element(input: Tensor, asker: str | Text, kind: str) -> Any:
    values = read(input)
    if values.size != 1:
        raise fault(kind, asker=asker, shape=input._layout.shape)
    return values.item()


@operation("other")
def tolist(input: Tensor) -> Any:
    """The elements as nested Python lists."""
    return read(input).tolist()


@operation("other")
def numpy(input: Tensor, *, force: bool = False) -> Array:
    """A NumPy array over the same memory. With `force`, even if the tensor requires grad."""
    return read(input if force else _unrecorded(input, "numpy_requires_grad")).view()


def _unrecorded(input: Tensor, kind: str) -> Tensor:
    if input.requires_grad and (mytorch.is_grad_enabled() or kind == "dlpack_requires_grad"):
        raise fault(kind)
    return input


@operation("other", "__array__")
def as_array(input: Tensor, dtype: Any = None, copy: bool | None = None) -> Array:
    return np.array(numpy(input), dtype=dtype, copy=copy)


@operation("other", "__dlpack__")
def as_dlpack(input: Tensor, **options: Any) -> Any:
    return read(_unrecorded(input, "dlpack_requires_grad")).__dlpack__(**options)


@operation("other", "__bool__")
def as_bool(input: Tensor) -> bool:
    if input._layout.numel() != 1:
        raise fault("ambiguous_truth", shape=input._layout.shape)
    return bool(read(input).item())


@operation("other", "__int__")
def as_int(input: Tensor) -> int:
    return int(_only_element(input, "int()", "number_needs_one_element"))


@operation("other", "__float__")
def as_float(input: Tensor) -> float:
    return float(_only_element(input, "float()", "number_needs_one_element"))


@operation("other", "__index__")
def as_index(input: Tensor) -> int:
    if input._dtype.is_floating_point:
        raise fault("float_tensor_as_index", dtype=input._dtype)
    return int(_only_element(input, _INDEX_OR_SIZE, "index_needs_one_element"))
