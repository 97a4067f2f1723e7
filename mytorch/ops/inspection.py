"""Questions about a tensor's layout and storage. None of them reads an element."""

from __future__ import annotations

from typing import TypeGuard, overload

from mytorch._arguments import description
from mytorch._memory_order import contiguous_format, is_in_format, memory_format
from mytorch._size import Size, existing_dim
from mytorch._storage import TypedStorage, UntypedStorage
from mytorch._tensor_base import Tensor
from mytorch.errors import fault


def is_tensor(obj: object) -> TypeGuard[Tensor]:
    """Whether `obj` is a tensor."""
    return isinstance(obj, Tensor)


def _checked(input: object) -> Tensor:
    if not is_tensor(input):
        raise fault("inspect_non_tensor", given=description(input))
    return input


def is_floating_point(input: Tensor) -> bool:
    """Whether the dtype is float16, float32 or float64."""
    return _checked(input)._dtype.is_floating_point


def numel(input: Tensor) -> int:
    """The number of elements: the product of the sizes."""
    return _checked(input)._layout.numel()


def dim(input: Tensor) -> int:
    """The number of dimensions."""
    return len(input._layout.shape)


@overload
def size(input: Tensor, dim: None = None) -> Size: ...
@overload
def size(input: Tensor, dim: int) -> int: ...
def size(input: Tensor, dim: int | None = None) -> Size | int:
    """The shape, or the size of one dimension."""
    shape = input._layout.shape
    return tuple.__new__(Size, shape) if dim is None else shape[existing_dim(dim, shape)]


@overload
def stride(input: Tensor, dim: None = None) -> tuple[int, ...]: ...
@overload
def stride(input: Tensor, dim: int) -> int: ...
def stride(input: Tensor, dim: int | None = None) -> tuple[int, ...] | int:
    """How many slots one step moves, along each dimension or along one.

    >>> torch.zeros(3, 4).stride()
    (4, 1)
    """
    strides = input._layout.strides
    return strides if dim is None else strides[existing_dim(dim, strides)]


def storage_offset(input: Tensor) -> int:
    """The slot of the first element.

    >>> torch.zeros(3, 4)[1].storage_offset()
    4
    """
    return input._layout.offset


def is_contiguous(input: Tensor, *, memory_format: memory_format = contiguous_format) -> bool:
    """Whether reading in row-major order visits consecutive slots."""
    return is_in_format(input._layout, memory_format)


def element_size(input: Tensor) -> int:
    """The bytes in one element."""
    return input._dtype.itemsize


def data_ptr(input: Tensor) -> int:
    """The address of the first element. Two views of one storage can differ in this."""
    if not input._layout.numel():
        return 0
    return input._storage.data_ptr() + input._layout.offset * input._dtype.itemsize


def untyped_storage(input: Tensor) -> UntypedStorage:
    """The whole storage, as bytes."""
    return input._storage


def storage(input: Tensor) -> TypedStorage:
    """The whole storage, as elements of this tensor's dtype."""
    return TypedStorage(input._storage, input._dtype)


def is_set_to(input: Tensor, tensor: Tensor) -> bool:
    """Whether both have the same storage and the same layout."""
    return input._storage is _checked(tensor)._storage and input._layout == tensor._layout


def is_view(input: Tensor) -> bool:
    """Whether this tensor was made as a view of another, its ``_base``."""
    return input._base is not None
