"""The flat memory that tensors read. It knows nothing of shapes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import numpy as np

from mytorch import _dtypes
from mytorch._device import CPU
from mytorch._dtypes import Number, dtype
from mytorch.errors import fault
from mytorch.layout import Layout

if TYPE_CHECKING:
    from numpy.typing import NDArray

    Array = NDArray[Any]
else:
    Array = np.ndarray


class UntypedStorage:
    """One block of bytes.

    >>> torch.zeros(3, 4)[0].untyped_storage().nbytes()
    48
    """

    __slots__ = ("_buffer",)
    device = CPU

    def __init__(self, buffer: Array) -> None:
        self._buffer = buffer  # gap-free; only its bytes matter, not its shape or dtype

    def __setstate__(self, state: tuple[None, dict[str, Any]]) -> None:
        self._buffer = state[1]["_buffer"]  # a pickle may hold slots that are no longer used

    def _window(self, layout: Layout, of: dtype) -> Array:
        """A NumPy array that reads these bytes through `layout`. NumPy checks the bounds too."""
        shape, strides, offset = layout
        if 0 in shape:
            return np.empty(shape, of._numpy)
        width = of.itemsize
        # A stride along a size of 1 is never taken, so it may be more than NumPy can count.
        byte_strides = [stride * width if stride < 1 << 56 else 0 for stride in strides]
        return np.ndarray(shape, of._numpy, self._buffer, offset * width, byte_strides)

    def _slots(self, of: dtype) -> Array:
        return self._window(Layout((self.nbytes() // of.itemsize,), (1,)), of)

    def nbytes(self) -> int:
        return self._buffer.nbytes

    size = __len__ = nbytes

    def element_size(self) -> int:
        return 1

    def data_ptr(self) -> int:
        """The address of the first byte. Tensors with the same one share memory."""
        return int(self._buffer.ctypes.data) if self._buffer.size else 0

    def tolist(self) -> list[Number]:
        return TypedStorage(self, _dtypes.uint8).tolist()

    def __iter__(self) -> Iterator[Number]:
        return iter(self.tolist())

    def __getitem__(self, slot: int) -> Number:
        return TypedStorage(self, _dtypes.uint8)[slot]

    def __setitem__(self, slot: int, value: Number) -> None:
        TypedStorage(self, _dtypes.uint8)[slot] = value

    def __repr__(self) -> str:
        return _listing(self, "UntypedStorage(device=cpu)")


class TypedStorage:
    """A storage read as elements of one dtype, slot by slot.

    >>> torch.arange(6).view(2, 3).t().storage().tolist()
    [0, 1, 2, 3, 4, 5]
    """

    device = CPU

    def __init__(self, untyped: UntypedStorage, of: dtype) -> None:
        self._untyped = untyped
        self.dtype = of

    def untyped(self) -> UntypedStorage:
        return self._untyped

    def size(self) -> int:
        return self.nbytes() // self.dtype.itemsize

    __len__ = size

    def nbytes(self) -> int:
        return self._untyped.nbytes()

    def element_size(self) -> int:
        return self.dtype.itemsize

    def data_ptr(self) -> int:
        return self._untyped.data_ptr()

    def tolist(self) -> list[Number]:
        return list(self._untyped._slots(self.dtype).tolist())

    def __iter__(self) -> Iterator[Number]:
        return iter(self.tolist())

    def _checked(self, slot: int) -> int:
        if not isinstance(slot, int):
            raise fault("storage_index_type", given=repr(slot))
        if not -len(self) <= slot < len(self):
            raise fault("slot_out_of_range", slot=slot, size=len(self))
        return slot

    def __getitem__(self, slot: int) -> Number:
        value: Number = self._untyped._slots(self.dtype)[self._checked(slot)].item()
        return value

    def __setitem__(self, slot: int, value: Number) -> None:
        # Like PyTorch, this goes behind the tensors' backs: it is not counted as their write.
        element = _dtypes.convert_number(value, self.dtype)
        self._untyped._slots(self.dtype)[self._checked(slot)] = element

    def __repr__(self) -> str:
        return _listing(self, f"TypedStorage(dtype={self.dtype}, device=cpu)")


def _listing(storage: UntypedStorage | TypedStorage, title: str) -> str:
    slots = " " + "\n ".join(map(str, storage))
    return f"{slots}\n[torch.storage.{title} of size {len(storage)}]"
