"""Real tensors as mytorch tensors, with the same layouts and the same sharing of storages.

The numbers are copied, wherever they are, so a tensor on a GPU takes the same way as any other.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._storage import Array, UntypedStorage
from mytorch.interop import loaded, whole_storage
from mytorch.layout import Layout

_DTYPES = {str(each): each for each in _dtypes.ALL}
_MOST_DEPTH = 12
_ATOMS = frozenset({int, float, bool, str, type(None)})


class MirroredStorage(UntypedStorage):
    __slots__ = ("real",)
    real: Any
    """The real storage, as a vector."""


def is_faithful(tensor: Any) -> bool:
    """Otherwise its mirror only stands in for it, as for complex numbers or a sparse tensor."""
    return _has_storage(tensor) and not tensor.is_complex()


def _has_storage(tensor: Any) -> bool:
    return str(tensor.layout) == "torch.strided" and not (tensor.is_meta or tensor.is_nested)


def _numbers(flat: Any) -> Array:
    if str(flat.dtype) not in _DTYPES:
        flat = (flat.abs() if flat.is_complex() else flat).float()
    numbers: Array = flat.to("cpu", copy=True).numpy(force=True)
    return numbers


def _mapped(convert: Callable[[Any], Any], value: Any, depth: int = 0) -> Any:
    """A container in which nothing changes stays the same object."""
    if type(value) in _ATOMS or depth > _MOST_DEPTH:
        return value
    if isinstance(value, slice):
        return slice(*_mapped(convert, (value.start, value.stop, value.step), depth + 1))
    if not isinstance(value, (tuple, list, dict)):
        return convert(value)
    old = list(value.values() if isinstance(value, dict) else value)
    new = [each if each is value else _mapped(convert, each, depth + 1) for each in old]
    if all(a is b for a, b in zip(old, new, strict=True)):
        return value
    if isinstance(value, dict):
        return dict(zip(value, new, strict=True))
    return new if isinstance(value, list) else tuple(new)


class Mirror:
    """Holds on to the real tensors that it has met, so that their ids stay theirs."""

    def __init__(self) -> None:
        self._tensors: dict[int, tuple[Any, mytorch.Tensor]] = {}
        self._storages: dict[int, tuple[Any, UntypedStorage]] = {}
        self._twins: dict[object, Any] = {}

    def ours(self, value: Any) -> Any:
        """With mytorch's tensors, dtypes and devices in place of PyTorch's, at any depth."""
        return _mapped(self._one_of_ours, value) if loaded() else value

    def known(self, value: object) -> object:
        """A tensor's mirror if it has one already, and otherwise the value itself."""
        return self._tensors.get(id(value), (None, value))[1]

    def _one_of_ours(self, value: Any) -> Any:
        torch = loaded()
        if isinstance(value, torch.Tensor):
            return self._tensor(value)
        if isinstance(value, torch.device):
            return mytorch.device(str(value))
        if isinstance(value, (torch.dtype, torch.memory_format)):
            return vars(mytorch).get(str(value).removeprefix("torch."), value)
        return value

    def _tensor(self, real: Any) -> mytorch.Tensor:
        if id(real) not in self._tensors:
            self._tensors[id(real)] = real, mytorch.Tensor.__new__(mytorch.Tensor)
        mirror = self._tensors[id(real)][1]
        if _has_storage(real):  # again each time, since t_() and its kin change it
            mirror._layout = Layout(tuple(real.shape), real.stride(), real.storage_offset())
            mirror._storage, mirror._array = self._storage(real), None
            mirror._dtype = _DTYPES.get(str(real.dtype), mytorch.float32)
        return mirror

    def _storage(self, real: Any) -> UntypedStorage:
        storage = real.untyped_storage()
        _, mirrored = self._storages.get(id(storage), (None, None))
        slots = storage.nbytes() // real.element_size()
        if (
            mirrored is None
            or mirrored.nbytes() < slots * _DTYPES.get(str(real.dtype), mytorch.float32).itemsize
        ):
            mirrored = MirroredStorage(_numbers(flat := whole_storage(real)))
            mirrored.real, self._storages[id(storage)] = flat, (storage, mirrored)
        return mirrored

    def refresh(self, real: Any) -> mytorch.Tensor:
        """Take in what has been written to a real tensor's storage."""
        mirror = self._tensor(real)
        if _has_storage(real):
            mirror._storage._slots(mirror.dtype)[...] = _numbers(whole_storage(real))
        return mirror

    def refresh_all(self) -> None:
        for real in {id(mirror._storage): real for real, mirror in self._tensors.values()}.values():
            self.refresh(real)

    def theirs(self, value: Any, device: Any = "cpu") -> Any:
        """The other way: real copies, whose mirrors are the given tensors."""
        return _mapped(lambda each: self._one_of_theirs(each, device), value)

    def _one_of_theirs(self, value: Any, device: Any) -> Any:
        torch = loaded()
        if isinstance(value, mytorch.dtype):
            return getattr(torch, str(value).removeprefix("torch."))
        if isinstance(value, mytorch.device):
            return torch.device(str(value))
        if not isinstance(value, mytorch.Tensor):
            return value
        if value._storage not in self._twins:
            slots = torch.from_numpy(np.asarray(value._storage._slots(value.dtype)))
            storage = self._twins[value._storage] = slots.to(device, copy=True).untyped_storage()
            self._storages[id(storage)] = storage, value._storage
        shape, strides, offset = value._layout
        real = torch.empty(0, dtype=self._one_of_theirs(value.dtype, device), device=device)
        self._tensors[id(real)] = (
            real.set_(self._twins[value._storage], offset, shape, strides),
            value,
        )
        return real
