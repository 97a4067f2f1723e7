"""What a diagram needs to know of a mytorch tensor, a PyTorch tensor, a NumPy array or your own."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

import mytorch
from mytorch import interop
from mytorch._arguments import description
from mytorch.errors import fault
from mytorch.interop.mirror import MirroredStorage
from mytorch.layout import Layout
from mytorch.viz.protocol import Strided, is_strided
from mytorch.viz.scene import printable

MAX_DIMENSIONS = 5
_MAX_SEARCH = 200


@dataclass(frozen=True)
class Memory:
    """A storage. Slots are read one at a time, so its size never matters."""

    address: int
    slots: int
    itemsize: int
    dtype: str
    read: Callable[[int], Any]
    device: str = "cpu"

    @property
    def end(self) -> int:
        return self.address + self.slots * self.itemsize

    def text(self, slot: int) -> str:
        value = self.read(slot)
        if not isinstance(value, (float, complex)):
            return str(value) if len(str(value)) <= 8 else f"{value:.1e}"
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e5:
            return f"{value:.0f}."
        return f"{value:.4g}" if 1 <= abs(value) < 1e4 else f"{value:.2g}"


@dataclass(frozen=True)
class Subject:
    name: str
    layout: Layout
    memory: Memory
    is_numpy: bool = False
    shift: int = 0
    """Where its own storage starts, in a strip that it shares with a larger one."""

    def slot(self, index: Sequence[int]) -> int:
        return self.shift + self.layout.address(index)

    def reads(self, slot: int) -> int:
        """How many elements live in a slot. For a huge overlapping layout, at least so many."""
        shape, strides, offset = self.layout
        if 0 in shape:
            return 0
        repeats, moving, distance = 1, [], slot - self.shift - offset
        for size, stride in zip(shape, strides, strict=True):
            if stride == 0:
                repeats *= size
            elif size > 1:
                distance -= min(stride, 0) * (size - 1)  # a negative stride counts from its far end
                moving.append((abs(stride), size))
        return repeats * _ways(distance, sorted(moving), [_MAX_SEARCH])


def _ways(distance: int, dims: list[tuple[int, int]], budget: list[int]) -> int:
    if not dims:
        return int(distance == 0)
    *inner, (stride, size) = dims
    reach = sum(step * (count - 1) for step, count in inner)
    found = 0
    for steps in range(max(-((reach - distance) // stride), 0), min(distance // stride + 1, size)):
        if budget[0] <= 0:
            break
        found += _ways(distance - steps * stride, inner, budget)
        budget[0] -= 1
    return found


def _of_flat_array(flat: Any) -> Memory:
    return Memory(flat.ctypes.data, flat.size, flat.itemsize, flat.dtype.name, flat.item)


def _of_array(name: str, array: Any) -> Subject:
    width = array.itemsize
    if array.dtype.kind not in "biufc" or any(stride % width for stride in array.strides):
        raise fault("draw_array_dtype", name=name, dtype=str(array.dtype), strides=array.strides)
    owner = holder = array
    while holder is not None:
        owner = holder if isinstance(holder, np.ndarray) else owner
        holder = getattr(holder, "base", None)
    low, high = np.lib.array_utils.byte_bounds(owner)
    offset = (array.ctypes.data - low) // width if array.size else 0
    slots = offset + (high - array.ctypes.data) // width if array.size else 0
    # Two strided views reach the owner's memory from this array's first element.
    strided = np.lib.stride_tricks.as_strided
    flat = strided(strided(array, (offset + 1,), (-width,))[offset:], (slots,), (width,))
    layout = Layout(array.shape, tuple(stride // width for stride in array.strides), offset)
    return Subject(name, layout, _of_flat_array(flat), is_numpy=True)


def _of_strided(name: str, tensor: Strided) -> Subject:
    """Its layout may be wrong, and is drawn as it is: a slot outside the storage reads as "?"."""
    flat = np.ascontiguousarray(tensor.storage)
    memory = replace(
        _of_flat_array(flat), read=lambda slot: flat.item(slot) if 0 <= slot < flat.size else "?"
    )
    shape, strides = tuple(map(int, tensor.shape)), tuple(map(int, tensor.strides))
    return Subject(name, Layout(shape, strides, int(tensor.offset)), memory)


def _of_torch(name: str, tensor: Any) -> Subject:
    if str(tensor.layout) != "torch.strided" or tensor.is_meta:
        raise fault(
            "draw_without_storage", name=name, layout=str(tensor.layout), device=str(tensor.device)
        )
    layout = Layout(tuple(tensor.shape), tensor.stride(), tensor.storage_offset())
    return Subject(name, layout, _of_real_storage(interop.whole_storage(tensor)))


def _of_real_storage(flat: Any) -> Memory:
    dtype, address = str(flat.dtype).removeprefix("torch."), flat.untyped_storage().data_ptr()
    return Memory(
        address,
        len(flat),
        flat.element_size(),
        dtype,
        lambda slot: flat[slot].item(),
        str(flat.device),
    )


def memory_of(tensor: mytorch.Tensor) -> Memory:
    storage = tensor._storage
    if isinstance(storage, MirroredStorage):
        real = storage.real
        if storage.nbytes() != real.nbytes or str(real.dtype) == str(tensor.dtype):
            return _of_real_storage(real)
        return replace(_of_flat_array(storage._slots(tensor.dtype)), device=str(real.device))
    return _of_flat_array(storage._slots(tensor.dtype))


def subject_of(name: str, value: object) -> Subject:
    name = printable(name, 28)
    if isinstance(value, mytorch.Tensor):
        subject = Subject(name, value._layout, memory_of(value))
    elif isinstance(value, np.ndarray):
        subject = _of_array(name, value)
    elif interop.is_tensor(value):
        subject = _of_torch(name, value)
    elif is_strided(value):
        subject = _of_strided(name, value)
    else:
        is_data = isinstance(value, (list, int, float))
        kind = "draw_plain_data" if is_data else "draw_not_tensor"
        raise fault(kind, name=name, given=description(value))
    if len(subject.layout.shape) > MAX_DIMENSIONS:
        raise fault(
            "draw_too_many_dimensions", name=name, shape=subject.layout.shape, most=MAX_DIMENSIONS
        )
    return subject


def overlap(a: Memory, b: Memory) -> bool:
    return a.device == b.device and max(a.address, b.address) < min(a.end, b.end)


def _union(a: Memory, b: Memory) -> Memory:
    first, second = sorted((a, b), key=lambda memory: memory.address)
    gap = (second.address - first.address) // a.itemsize

    def read(slot: int) -> Any:
        return first.read(slot) if slot < first.slots else second.read(slot - gap)

    return replace(first, slots=max(first.slots, gap + second.slots), read=read)


def share_memories(subjects: Sequence[Subject]) -> list[Subject]:
    """Give the subjects whose storages overlap, even across libraries, one common `Memory`."""
    merged: list[Memory] = []

    def joins(a: Memory, b: Memory) -> bool:
        return overlap(a, b) and a.dtype == b.dtype and (a.address - b.address) % a.itemsize == 0

    for subject in subjects:
        memory = subject.memory
        for other in [each for each in merged if joins(each, memory)]:
            merged.remove(other)
            memory = _union(other, memory)
        merged.append(memory)
    shared = []
    for subject in subjects:
        memory = next((each for each in merged if joins(each, subject.memory)), subject.memory)
        shift = (subject.memory.address - memory.address) // memory.itemsize
        shared.append(replace(subject, memory=memory, shift=shift))
    return shared
