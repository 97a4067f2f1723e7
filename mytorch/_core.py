"""The few moves that every operation is made of: read, make a view, make a copy, write."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._copying import TILED_FROM, copy_elements
from mytorch._dtypes import FROM_NUMPY, Number, dtype
from mytorch._memory_order import for_copy, is_dense, row_major
from mytorch._storage import Array, UntypedStorage
from mytorch.errors import Fault, basics as basic_faults, shapes as shape_faults
from mytorch.language import Text
from mytorch.layout import Layout

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

_new = object.__new__


def assemble(storage: UntypedStorage, layout: Layout, of: dtype) -> Tensor:
    tensor = _new(mytorch.Tensor)
    tensor._storage = storage
    tensor._layout = layout
    tensor._dtype = of
    tensor._base = tensor._array = tensor._history = tensor._writes = None
    return tensor


def view_of(tensor: Tensor, layout: Layout) -> Tensor:
    """Another way to read the same storage."""
    view = assemble(tensor._storage, layout, tensor._dtype)
    view._base = tensor if tensor._base is None else tensor._base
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
        raise CANNOT_ALLOCATE(nbytes=slots * of.itemsize) from None


class OutOfMemoryError(RuntimeError, MemoryError):
    """A RuntimeError, as in PyTorch, that can also be recognised as a lack of memory."""


_USE_LESS = Text(
    "Check the shapes, or work on a smaller part at a time",
    "shape이 의도한 것과 같은지 확인하거나, 더 작게 나누어 계산하세요.",
)
CANNOT_ALLOCATE = Fault(
    OutOfMemoryError,
    "cannot_allocate",
    Text("cannot allocate {nbytes:,} bytes", "메모리 {nbytes:,}바이트를 할당할 수 없습니다"),
    _USE_LESS,
    torch="can't allocate memory",
)
OUT_OF_MEMORY = Fault(
    OutOfMemoryError,
    "out_of_memory",
    Text("out of memory: {reason}", "메모리가 부족합니다: {reason}"),
    _USE_LESS,
    torch="can't allocate memory",
)


def adopt(values: Any, layout: Layout | None = None) -> Tensor:
    """Turn a result that NumPy just computed into a tensor, row-major unless told otherwise."""
    if type(values) is not np.ndarray:
        values = np.array(values)
    plain = row_major(values.shape)
    of = FROM_NUMPY[values.dtype]
    if values.base is None:  # it owns its memory, so that memory can be the storage
        if layout is None or layout is plain or layout == plain:
            if values.flags.c_contiguous:
                tensor = assemble(UntypedStorage(values), plain, of)
                tensor._array = values
                return tensor
        elif values.strides == tuple([stride * of.itemsize for stride in layout.strides]):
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
        return adopt(values.copy())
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
    elements = read(target)
    if not elements.flags.writeable:
        raise basic_faults.READ_ONLY_ARRAY()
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


def check_bounds(layout: Layout, storage: UntypedStorage, of: dtype) -> Layout:
    """For layouts that come from the user, and not from our own algebra."""
    shape, strides, offset = layout
    if len(shape) != len(strides):
        raise shape_faults.STRIDES_LENGTH(shape=shape, strides=strides)
    if min(*shape, *strides, offset, 0) < 0:
        raise shape_faults.NEGATIVE_LAYOUT(shape=shape, strides=strides, offset=offset)
    slots = storage.nbytes() // of.itemsize
    if layout.slots_needed() > slots:
        raise shape_faults.LAYOUT_PAST_STORAGE(
            shape=shape, strides=strides, offset=offset, last=layout.slots_needed() - 1, slots=slots
        )
    return layout


def check_overlap(target: Tensor, *sources: object, allow_same: bool = True) -> None:
    """Refuse a write whose result would depend on the order of the elements.

    Like PyTorch, this spots only the cases that are quick to prove.
    """
    layout = target._layout
    if 0 in layout.strides and not is_dense(layout):
        for dim, (size, stride) in enumerate(zip(layout.shape, layout.strides, strict=True)):
            if size > 1 and stride == 0:
                raise basic_faults.WRITE_TO_EXPANDED(dim=dim, size=size)
    check_sources(target, *sources, allow_same=allow_same)


def check_sources(target: Tensor, *sources: object, allow_same: bool = True) -> None:
    for source in sources:
        if not isinstance(source, mytorch.Tensor) or source._storage is not target._storage:
            continue
        written, given = _dense_bytes(target), _dense_bytes(source)
        clash = max(written.start, given.start) < min(written.stop, given.stop)
        same = written == given and target._layout.strides == source._layout.strides
        if (clash or source is target) and not (same and allow_same):
            raise basic_faults.WRITE_OVERLAPS_READ(written=target._layout, source=source._layout)


def _dense_bytes(tensor: Tensor) -> range:
    layout, width = tensor._layout, tensor._dtype.itemsize
    if not is_dense(layout):
        return range(0)
    return range(layout.offset * width, (layout.offset + layout.numel()) * width)


def as_number(value: object) -> Number:
    """An argument that must be one number: Python's, NumPy's or a 0-d tensor."""
    if isinstance(value, np.generic):
        value = value.item()
    elif isinstance(value, mytorch.Tensor) and not value._layout.shape:
        if value.requires_grad and mytorch.is_grad_enabled():
            raise basic_faults.NUMBER_REQUIRES_GRAD()
        value = read(value).item()
    if isinstance(value, (int, float)):
        if isinstance(value, int) and not -(2**63) <= value < 2**64:
            raise basic_faults.INTEGER_TOO_BIG(value=value)
        return value
    raise basic_faults.NOT_A_NUMBER(given=description(value))


def as_element(value: object, of: dtype) -> Any:
    return _dtypes.convert_number(as_number(value), of)


def description(value: object) -> Text:
    """What a value is, for a blank in an error's message."""
    if isinstance(value, mytorch.Tensor):
        return basic_faults.A_TENSOR.fill(shape=value._layout.shape)
    kind = type(value)
    module = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    name = f"{module}{kind.__qualname__}"
    return Text(name, name)


def tensor_list(tensors: object) -> list[Tensor]:
    if not isinstance(tensors, (tuple, list)):
        raise basic_faults.NOT_A_TENSOR_LIST(given=description(tensors))
    for position, tensor in enumerate(tensors):
        if not isinstance(tensor, mytorch.Tensor):
            raise basic_faults.LIST_ITEM_NOT_TENSOR(position=position, given=description(tensor))
    return list(tensors)


def require_same_dtype(name: str, first: Tensor, *others: Tensor) -> None:
    for other in others:
        if other._dtype is not first._dtype:
            raise basic_faults.MIXED_DTYPES(
                name=basic_faults.operation_name(name), first=first._dtype, other=other._dtype
            )


def not_for(name: str, of: dtype) -> NotImplementedError:
    return basic_faults.NOT_FOR_DTYPE(name=basic_faults.operation_name(name), dtype=of)
