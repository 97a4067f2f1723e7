"""Checks of what an operation is given."""

from __future__ import annotations

from typing import Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._core import read
from mytorch._dtypes import Number, dtype
from mytorch._memory_order import is_dense
from mytorch._storage import UntypedStorage
from mytorch._tensor_base import Tensor
from mytorch.errors import fault, phrase
from mytorch.language import Text
from mytorch.layout import Layout


def check_bounds(layout: Layout, storage: UntypedStorage, of: dtype) -> Layout:
    """For layouts that come from the user, and not from our own algebra."""
    shape, strides, offset = layout
    if len(shape) != len(strides):
        raise fault("strides_length", shape=shape, strides=strides)
    if min(*shape, *strides, offset, 0) < 0:
        raise fault("negative_layout", shape=shape, strides=strides, offset=offset)
    slots = storage.nbytes() // of.itemsize
    if layout.slots_needed() > slots:
        raise fault(
            "layout_past_storage",
            shape=shape,
            strides=strides,
            offset=offset,
            last=layout.slots_needed() - 1,
            slots=slots,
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
                raise fault("write_to_expanded", dim=dim, size=size)
    for source in sources:
        if isinstance(source, Tensor) and source._storage is target._storage:
            check_sources(target, source, allow_same=allow_same)


def check_sources(target: Tensor, *sources: object, allow_same: bool = True) -> None:
    for source in sources:
        if not isinstance(source, Tensor) or source._storage is not target._storage:
            continue
        written, given = _dense_bytes(target), _dense_bytes(source)
        clash = max(written.start, given.start) < min(written.stop, given.stop)
        same = written == given and target._layout.strides == source._layout.strides
        if (clash or source is target) and not (same and allow_same):
            raise fault("write_overlaps_read", written=target._layout, source=source._layout)


def _dense_bytes(tensor: Tensor) -> range:
    layout, width = tensor._layout, tensor._dtype.itemsize
    if not is_dense(layout):
        return range(0)
    return range(layout.offset * width, (layout.offset + layout.numel()) * width)


def as_number(value: object) -> Number:
    """An argument that must be one number: Python's, NumPy's or a 0-d tensor."""
    if isinstance(value, np.generic):
        value = value.item()
    elif isinstance(value, Tensor) and not value._layout.shape:
        if value.requires_grad and mytorch.is_grad_enabled():
            raise fault("number_requires_grad")
        value = read(value).item()
    if isinstance(value, (int, float)):
        if isinstance(value, int) and not -(2**63) <= value < 2**64:
            raise fault("integer_too_big", value=value)
        return value
    raise fault("not_a_number", given=description(value))


def as_element(value: object, of: dtype) -> Any:
    return _dtypes.convert_number(as_number(value), of)


def description(value: object) -> Text:
    """What a value is, for a blank in an error's message."""
    if isinstance(value, Tensor):
        return phrase("a_tensor").fill(shape=value._layout.shape)
    kind = type(value)
    module = "" if kind.__module__ == "builtins" else f"{kind.__module__}."
    name = f"{module}{kind.__qualname__}"
    return Text(name, name)


def tensor_list(tensors: object) -> list[Tensor]:
    if not isinstance(tensors, (tuple, list)):
        raise fault("not_a_tensor_list", given=description(tensors))
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            position = [isinstance(each, Tensor) for each in tensors].index(False)
            raise fault("list_item_not_tensor", position=position, given=description(tensor))
    return [*tensors]


def require_same_dtype(name: str | Text, first: Tensor, *others: Tensor) -> None:
    for other in others:
        if other._dtype is not first._dtype:
            raise fault("mixed_dtypes", name=name, first=first._dtype, other=other._dtype)


def not_for(name: str | Text, of: dtype) -> Exception:
    return fault("not_for_dtype", name=name, dtype=of)
