"""Follows each element through a chain of operations, so that it can keep its colour.

Beside every storage stands a shadow that holds, for each slot, the number of the element that
began the chain there. An operation that only moves elements is run again on the shadows.
"""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np

import mytorch
from mytorch._core import assemble, read
from mytorch._storage import UntypedStorage
from mytorch.tracing import READ_NO_ELEMENT, Event

UNKNOWN = 0
_LARGEST_FOLLOWED = 4096

# Operations whose first argument holds the data, and any others say where it goes.
MOVES_ELEMENTS = {
    "__getitem__",
    "reshape",
    "reshape_as",
    "flatten",
    "ravel",
    "contiguous",
    "clone",
    "flip",
    "fliplr",
    "flipud",
    "roll",
    "rot90",
    "repeat",
    "repeat_interleave",
    "tile",
    "gather",
    "take",
    "take_along_dim",
    "index_select",
    "masked_select",
    "tril",
    "triu",
    "diag",
    "cat",
    "stack",
    "hstack",
    "vstack",
    "dstack",
    "column_stack",
}
_REORDERS = {"sort", "topk", "unique", "cumsum", "cumprod", "matmul", "mm", "bmm", "einsum"}


class Origins:
    def __init__(self) -> None:
        self._shadows: dict[tuple[UntypedStorage, int], UntypedStorage] = {}
        self.starts: list[range] = []
        """The element numbers of each storage that the chain began with."""

    def _shadow(self, tensor: mytorch.Tensor) -> mytorch.Tensor:
        key = (tensor._storage, tensor.itemsize)
        if key not in self._shadows:
            self._shadows[key] = UntypedStorage(np.zeros(len(tensor.storage()), np.int64))
        return assemble(self._shadows[key], tensor._layout, mytorch.int64)

    @staticmethod
    def follows(tensor: mytorch.Tensor) -> bool:
        return max(len(tensor.storage()), tensor.numel()) <= _LARGEST_FOLLOWED

    def begin(self, tensor: mytorch.Tensor) -> None:
        if self.follows(tensor) and (tensor._storage, tensor.itemsize) not in self._shadows:
            first = self.starts[-1].stop if self.starts else 1
            self.starts.append(range(first, first + len(tensor.storage())))
            self._shadow(tensor)._storage._buffer[:] = self.starts[-1]

    def of_slots(self, tensor: mytorch.Tensor) -> list[int]:
        return list(self._shadow(tensor)._storage._buffer.tolist())

    def _shadowed(self, value: Any) -> Any:
        if isinstance(value, (list, tuple)):
            return [self._shadowed(item) for item in value]
        return self._shadow(value) if isinstance(value, mytorch.Tensor) else UNKNOWN

    def follow(self, event: Event) -> None:
        if not event.inputs or not all(map(self.follows, (*event.inputs, *event.outputs))):
            return
        # If shadows cannot go the same way, the elements just lose their colours.
        with contextlib.suppress(RuntimeError, TypeError, IndexError):
            if event.name in ("__setitem__", "copy_"):
                target, *index, value = event.args
                event.function(self._shadow(target), *index, self._shadowed(value))
            elif event.effect == "copy" and event.name in MOVES_ELEMENTS:
                data, *rest = event.args
                moved = event.function(self._shadowed(data), *rest, **event.kwargs)
                self._shadow(event.outputs[0]).copy_(moved)
            elif event.effect == "copy" and event.name not in _REORDERS:
                self._keep_places(event.inputs[0], event.outputs[0], event.name)

    def _keep_places(self, source: mytorch.Tensor, result: mytorch.Tensor, name: str) -> None:
        """An elementwise result takes its colours from its first operand."""
        if name not in READ_NO_ELEMENT and result.ndim >= source.ndim:
            read(self._shadow(result))[...] = read(self._shadow(source).expand_as(result))
