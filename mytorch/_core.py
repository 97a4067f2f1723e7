"""The few moves that every operation is made of: read, make a view, make a copy, write."""

from __future__ import annotations

from typing import Any

import numpy as np

from mytorch._copying import TILED_FROM, copy_elements
from mytorch._dtypes import FROM_NUMPY, dtype
from mytorch._memory_order import for_copy, row_major
from mytorch._storage import Array, UntypedStorage
from mytorch._tensor_base import Tensor
from mytorch.errors import fault
from mytorch.layout import Layout, Shape

_new = object.__new__


def assemble(storage: UntypedStorage, layout: Layout, of: dtype) -> Tensor:
    tensor = _new(Tensor)
    tensor._storage = storage
    tensor._layout = layout
    tensor._dtype = of
    tensor._base = tensor._array = tensor._history = tensor._writes = None
    return tensor


def view_of(tensor: Tensor, layout: Layout) -> Tensor:
    """Another way to read the same storage."""
    view = _new(Tensor)
    view._storage = tensor._storage
    view._layout = layout
    view._dtype = tensor._dtype
    view._base = tensor if tensor._base is None else tensor._base
    view._array = view._history = view._writes = None
    return view


def standalone(view: Tensor) -> Tensor:
    """For a view of an operation's own scratch tensor, which PyTorch does not count as a view."""
    if view._base is not None:
        view._writes, view._base = view._base._writes, None
    return view


def read(tensor: Tensor) -> Array:
    """The tensor's elements as a NumPy array over the same memory, for doing arithmetic."""
    values = tensor._array
    if values is None:
        values = tensor._array = tensor._storage._window(tensor._layout, tensor._dtype)
    return values


def allocate(layout: Layout, of: dtype) -> Tensor:
    """A tensor on a new storage whose contents are not yet set."""
    return assemble(UntypedStorage(_new_buffer(layout.slots_needed(), of)), layout, of)


def _new_buffer(slots: int, of: dtype) -> Array:
    try:
        return np.empty(slots, of._numpy)
    except (MemoryError, ValueError):
        raise fault("cannot_allocate", nbytes=slots * of.itemsize) from None


def adopt(values: Any, layout: Layout | None = None, shape: Shape | None = None) -> Tensor:
    """Turn a result that NumPy just computed into a tensor, row-major unless told otherwise.

    With a `shape`, the result is reshaped first, which here needs no copy.
    """
    if type(values) is not np.ndarray:
        values = np.array(values)
    is_own = values.base is None  # then its memory can be the storage
    if shape is not None:
        values = values.reshape(shape)
    plain, of = row_major(values.shape), FROM_NUMPY[values.dtype]
    if layout is None or layout is plain or layout == plain:
        if is_own and values.flags.c_contiguous:
            tensor = _new(Tensor)
            tensor._storage = storage = _new(UntypedStorage)
            storage._buffer = tensor._array = values
            tensor._layout = plain
            tensor._dtype = of
            tensor._base = tensor._history = tensor._writes = None
            return tensor
    elif is_own and values.strides == tuple([stride * of.itemsize for stride in layout.strides]):
        return assemble(UntypedStorage(values.ravel("K")), layout, of)
    tensor = allocate(layout or plain, of)
    copy_elements(read(tensor), values)
    return tensor


def as_int64(positions: Any) -> Any:
    """NumPy's positions and counts have 32 bits in a browser. PyTorch's always have 64."""
    return positions.astype(np.int64, copy=False)


def copy_of(tensor: Tensor, layout: Layout, of: dtype) -> Tensor:
    """The same elements on a new storage."""
    values = read(tensor)
    if values.size < TILED_FROM and of is tensor._dtype and layout == row_major(values.shape):
        return adopt(values.copy(), layout)
    copy = allocate(layout, of)
    copy_elements(read(copy), values)
    return copy


def cast(tensor: Tensor, to: dtype) -> Tensor:
    return tensor if tensor._dtype is to else copy_of(tensor, for_copy(tensor._layout), to)


class Writes:
    """A tensor and its views share one. Autograd and tracing tell by it what has changed."""

    count = 0
    latest = ""  # the operation that wrote last, for error messages


def writes_of(tensor: Tensor) -> Writes:
    owner = tensor if tensor._base is None else tensor._base
    if owner._writes is None:
        owner._writes = Writes()
    return owner._writes


def write(
    target: Tensor, values: Any, where: Any = None, combine: np.ufunc | None = None
) -> Tensor:
    """Store `values` in all of `target`, at a NumPy index, or combined with what is there.

    Every write goes through here, and is counted.
    """
    elements = read(target) if target._array is None else target._array
    if not elements.flags.writeable:
        raise fault("read_only_array")
    writes_of(target).count += 1
    if combine is not None:
        combine(elements, values, elements)
    elif where is not None:
        elements[where] = values
    elif isinstance(values, np.ndarray):
        copy_elements(elements, values)
    else:
        elements.fill(values)
    return target


def relayout(tensor: Tensor, layout: Layout) -> Tensor:
    """Change in place how a tensor reads its storage, as ``t_()`` does."""
    tensor._layout = layout
    tensor._array = None
    writes_of(tensor).count += 1
    return tensor


def slots_of(layout: Layout) -> Array:
    """The slot of each element, in the layout's shape."""
    slots = np.array(layout.offset, np.intp)
    for size, stride in zip(layout.shape, layout.strides, strict=True):
        slots = np.add.outer(slots, np.arange(size, dtype=np.intp) * (stride if size > 1 else 0))
    return slots
