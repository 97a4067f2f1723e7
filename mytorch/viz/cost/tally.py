"""Counts a call's tensor operations and the bytes of its new storages. It reads no clock.

>>> x = torch.zeros(10, 10)
>>> counted = tally(lambda: x.t().contiguous()[0] + 1)
>>> counted.operations, counted.new_bytes, counted.largest
(4, 440, 400)
"""

from __future__ import annotations

import contextlib
import weakref
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from mytorch import interop, tracing

_WITHOUT_TENSOR_RESULT = frozenset(
    ["__setitem__", "__bool__", "__float__", "__index__", "__int__", "item", "tolist", "numpy"]
)


@dataclass
class Tally:
    """Scratch memory inside an operation is in none of these."""

    operations: int = 0
    new_bytes: int = 0
    """Of all the storages that were made, whether or not they were kept."""
    largest: int = 0
    """The bytes of the largest one."""
    pytorch_peak: int = 0
    """The most bytes that real PyTorch's new storages held at one time."""
    pytorch_devices: set[str] = field(default_factory=set)

    def add_storage(self, nbytes: int) -> None:
        self.new_bytes += nbytes
        self.largest = max(self.largest, nbytes)


class _Counter(tracing.Listener):
    def __init__(self, counted: Tally) -> None:
        self._counted = counted

    def after(self, event: tracing.Event) -> None:
        self._counted.operations += 1
        for storage in {t._storage for t in event.outputs} - {t._storage for t in event.inputs}:
            self._counted.add_storage(storage.nbytes())


def _real_tensors(value: object) -> list[Any]:
    if isinstance(value, (tuple, list)):
        return [tensor for each in value for tensor in _real_tensors(each)]
    return [value] if interop.is_tensor(value) else []


def _storages(tensors: list[Any]) -> dict[int, Any]:
    strided = (each for each in tensors if str(each.layout) == "torch.strided")
    return {id(storage): storage for storage in (each.untyped_storage() for each in strided)}


def _counting_pytorch(counted: Tally) -> Any:
    """Not through `interop`'s mirrors, which copy every storage and keep it alive."""

    class Counting(interop.loaded().overrides.TorchFunctionMode):  # type: ignore[misc]
        held = 0

        def release(self, nbytes: int) -> None:
            self.held -= nbytes

        def __torch_function__(
            self, func: Any, types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            with tracing.listening(None):
                result = func(*args, **(kwargs or {}))
                outputs = _real_tensors(result)
                if outputs or func.__name__ in _WITHOUT_TENSOR_RESULT:
                    self.count(_real_tensors([*args, *(kwargs or {}).values()]), outputs)
            return result

        def count(self, inputs: list[Any], outputs: list[Any]) -> None:
            counted.operations += 1
            counted.pytorch_devices.update(each.device.type for each in inputs + outputs)
            old = _storages(inputs)
            for key, storage in _storages(outputs).items():
                if key not in old:
                    counted.add_storage(nbytes := storage.nbytes())
                    self.held += nbytes
                    weakref.finalize(storage, self.release, nbytes)
            counted.pytorch_peak = max(counted.pytorch_peak, self.held)

    return Counting()


def tally(f: Callable[..., object], *args: object) -> Tally:
    """Call ``f(*args)`` once, on mytorch or on real PyTorch, and count what it does."""
    counted = Tally()
    with (
        tracing.listening(_Counter(counted)),
        _counting_pytorch(counted) if interop.loaded() else contextlib.nullcontext(),
    ):
        f(*args)
    return counted
