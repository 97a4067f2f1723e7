"""Tensors made from existing data: Python lists, NumPy arrays and other libraries' tensors."""

from __future__ import annotations

import warnings
from collections.abc import Sequence
from types import SimpleNamespace
from typing import Any, Unpack

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_element, description
from mytorch._core import adopt, assemble, copy_of, read
from mytorch._device import device
from mytorch._dtypes import dtype
from mytorch._memory_order import for_copy
from mytorch._operation import operation
from mytorch._size import Size, as_ints
from mytorch._storage import Array, UntypedStorage
from mytorch._tensor_base import Tensor
from mytorch.errors import fault
from mytorch.layout import Layout, Shape
from mytorch.ops.conversion import converted
from mytorch.ops.creation import Options, blank, chosen_dtype, creation

_MAX_DIMENSIONS = 64


def _is_sequence(data: object) -> bool:
    if isinstance(data, np.ndarray):
        return data.ndim > 0
    return isinstance(data, (list, tuple, Sequence)) and not isinstance(data, (str, bytes))


def _holds_itself(data: Any) -> bool:
    """Whether some list is inside itself. Each is visited once, however often it appears."""
    entered: set[int] = set()
    left: set[int] = set()
    pending = [(data, False)]
    while pending:
        item, leaving = pending.pop()
        if leaving:
            left.add(id(item))
        elif isinstance(item, (list, tuple)) and id(item) not in left:
            if id(item) in entered:
                return True
            entered.add(id(item))
            pending += [(item, True), *((inner, False) for inner in item)]
    return False


def _check_depth(data: Any) -> None:
    """The first items decide the shape, so follow them before unpacking all the others."""
    for _ in range(_MAX_DIMENSIONS + 1):
        if not _is_sequence(data):
            return
        data = data[0] if len(data) else None
    raise fault("data_too_deep", most=_MAX_DIMENSIONS)


def _flatten(data: Any) -> tuple[Shape, list[Any]]:
    """The shape of nested sequences, and their innermost items in row-major order."""
    shape: list[int] = []
    level = [data]
    while level and _is_sequence(level[0]):
        size = len(level[0])
        for item in level:
            if not _is_sequence(item):
                raise fault("data_not_a_sequence", dim=len(shape), item=repr(item))
            if len(item) != size:
                raise fault("data_ragged", dim=len(shape), expected=size, given=len(item))
        shape.append(size)
        level = [inner for item in level for inner in item]
    return tuple(shape), level


def _dtype_of_item(item: object) -> dtype:
    if isinstance(item, (np.generic, np.ndarray)):
        return _dtypes.of_array(item)
    if isinstance(item, (int, float)):
        return _dtypes.of_number(item)
    if isinstance(item, Tensor):
        return item._dtype
    if _is_sequence(item):
        raise fault("data_unexpected_sequence", item=repr(item))
    if isinstance(item, str):
        raise fault("data_holds_strings", item=repr(item))
    raise fault("data_not_numbers", given=description(item))


def _warn_if_cut(source: Tensor) -> None:
    if source.requires_grad and mytorch.is_grad_enabled():
        warnings.warn(
            "tensor() copies only the numbers, so no gradient will reach the tensors that it was "
            "given. To keep the gradient use stack() or clone(); to drop it, detach() first",
            UserWarning,
            stacklevel=2,
        )


def _number_in(item: Any, of: dtype) -> Any:
    if isinstance(item, Tensor):
        if item._layout.numel() != 1:
            if of.is_floating_point:
                raise fault("data_holds_tensors", shape=item._layout.shape)
            raise fault("data_holds_integer_tensors", shape=item._layout.shape)
        _warn_if_cut(item)
        item = read(item)
    if isinstance(item, (np.generic, np.ndarray)):
        item = item.item()
    if of.is_floating_point:
        return item
    if isinstance(item, int) and not -(2**63) <= item < 2**63:
        raise fault("data_integer_too_large", value=item)
    return as_element(item, of)


def from_nested(data: Any, of: dtype | None) -> Tensor:
    if isinstance(data, (str, bytes)):
        raise fault("data_is_text", given=repr(data))
    _check_depth(data)
    try:
        shape, items = _flatten(data)
        kinds = set(map(type, items))
        plain = kinds <= {bool, int, float}
        found = set(map(_dtype_of_item, [kind() for kind in kinds] if plain else items))
    except (TypeError, ValueError):
        if _holds_itself(data):
            raise fault("data_holds_itself") from None
        raise
    if of is None:
        of = found.pop() if found else _dtypes.get_default_dtype()
        for other in found:
            of = _dtypes.promote_types(of, other)
    values = np.empty(shape, of._numpy)
    if plain and (of.is_floating_point or float not in kinds):
        try:
            values.reshape(-1)[:] = items
            return adopt(values)
        except OverflowError:
            pass  # go one by one, which wraps or names the number that does not fit
    values.reshape(-1)[:] = [_number_in(item, of) for item in items]
    return adopt(values)


def share_array(values: Array) -> Tensor:
    of = _dtypes.of_array(values)
    if any(stride < 0 or stride % of.itemsize for stride in values.strides):
        raise fault("array_strides", strides=values.strides)
    layout = Layout(values.shape, tuple(stride // of.itemsize for stride in values.strides))
    span = np.lib.stride_tricks.as_strided(values, (layout.slots_needed(),), (of.itemsize,))
    return assemble(UntypedStorage(span), layout, of)


def _convert(data: Any, options: Options, *, copy: bool) -> Tensor:
    if isinstance(data, np.ndarray):
        data = share_array(data) if copy else from_numpy(data)
    if not isinstance(data, Tensor):
        of = chosen_dtype(options)
        return from_nested(data, None if options.get("dtype") is None else of)
    of = chosen_dtype(options, data._dtype)
    if copy:
        _warn_if_cut(data)
    return copy_of(data, for_copy(data._layout), of) if copy else converted(data, of)


@creation
def tensor(data: Any, **options: Unpack[Options]) -> Tensor:
    """A tensor that holds a *copy* of a number, nested lists or an array.

    >>> torch.tensor([[1, 2], [3, 4.5]])
    tensor([[1.0000, 2.0000],
            [3.0000, 4.5000]])
    """
    return _convert(data, options, copy=True)


@operation("other")
def as_tensor(data: Any, dtype: dtype | None = None, device: str | device | None = None) -> Tensor:
    """Like `tensor`, but shares the memory of an array or tensor that has the right dtype."""
    return _convert(data, {"dtype": dtype, "device": device}, copy=False)


@creation
def new_tensor(input: Tensor, data: Any, **options: Unpack[Options]) -> Tensor:
    """A copy of `data`, with this tensor's dtype."""
    return _convert(data, {"dtype": chosen_dtype(options, input._dtype)}, copy=True)


@operation("other")
def from_numpy(ndarray: Array, /) -> Tensor:
    """A tensor over a NumPy array's own memory: a write to either shows in both.

    >>> a = np.array([1, 2, 3])
    >>> x = torch.from_numpy(a)
    >>> a[0] = 9
    >>> x
    tensor([9, 2, 3])
    """
    if not isinstance(ndarray, np.ndarray):
        raise fault("from_numpy_not_array", given=description(ndarray))
    if not ndarray.flags.writeable:
        warnings.warn("the array is read-only, so the tensor is too", UserWarning, stacklevel=3)
    return share_array(ndarray)


@operation("other")
def from_dlpack(ext_tensor: Any) -> Tensor:
    """A tensor over the memory of another library's tensor, such as PyTorch's."""
    array = np.from_dlpack(ext_tensor)
    if np.lib.NumpyVersion(np.__version__) < "2.2.5":  # it calls every such array read-only
        writable = array.__array_interface__ | {"data": (array.ctypes.data, False)}
        array = np.asarray(SimpleNamespace(__array_interface__=writable, owner=array))
    return share_array(array)


@operation("other")
def construct(of: dtype | None, args: tuple[Any, ...]) -> Tensor:
    """The old constructors: whole numbers are sizes, and anything else is data."""
    data = args[0] if len(args) == 1 else Size(as_ints(args or (0,)))
    if isinstance(data, Tensor):
        if of not in (None, data._dtype):
            raise fault("old_constructor_dtype", expected=of, given=data._dtype)
        return data[...]
    if isinstance(data, (Size, int, np.integer)):
        return blank(as_ints(data if isinstance(data, Size) else (data,)), {}, of)
    if not _is_sequence(data):
        raise fault("old_constructor_data", given=repr(data))
    return _convert(data, {"dtype": of or _dtypes.get_default_dtype()}, copy=False)


class OldTensorType:
    """``torch.FloatTensor`` and its kin: call one to make a tensor, or use it with isinstance."""

    def __init__(self, of: dtype) -> None:
        self.dtype = of

    def __call__(self, *args: Any) -> Tensor:
        return construct(self.dtype, args)

    def __instancecheck__(self, value: object) -> bool:
        return isinstance(value, Tensor) and value._dtype is self.dtype

    def __repr__(self) -> str:
        return f"<class 'torch.{self.dtype._legacy_name}Tensor'>"


BoolTensor = OldTensorType(_dtypes.bool)
ByteTensor = OldTensorType(_dtypes.uint8)
CharTensor = OldTensorType(_dtypes.int8)
ShortTensor = OldTensorType(_dtypes.int16)
IntTensor = OldTensorType(_dtypes.int32)
LongTensor = OldTensorType(_dtypes.int64)
HalfTensor = OldTensorType(_dtypes.float16)
FloatTensor = OldTensorType(_dtypes.float32)
DoubleTensor = OldTensorType(_dtypes.float64)
