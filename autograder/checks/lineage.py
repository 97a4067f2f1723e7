"""Follows a function's inputs through the tensor operations that it runs."""

import dis
import sys
from collections.abc import Iterable
from typing import TypedDict

import numpy as np

import mytorch
from mytorch import tracing

ARRAY_INDEXING = "[index array]"
MASK_INDEXING = "[mask]"
SLICING = "[slice]"

_MAX_EVENTS = 2000
_UNPACKING = [dis.opmap[name] for name in ("UNPACK_SEQUENCE", "UNPACK_EX", "CALL_FUNCTION_EX")]
_FROM_INPUT = 1


class Trace(TypedDict):
    path: list[str]
    """The operations that led from the inputs to the result, in order."""
    on_inputs: list[str]
    """Everything that was done to the inputs or to what came from them, printing included."""
    anywhere: list[str]
    """Every operation that ran, on whatever tensors."""


def _label(event: tracing.Event) -> str:
    if event.name == "__iter__" and _is_unpacking():
        return "unbind"  # a, b = x is no loop
    if event.name != "__getitem__":
        return event.name
    if event.effect != "copy":
        return SLICING
    index = event.args[1] if isinstance(event.args[1], tuple) else (event.args[1],)
    return MASK_INDEXING if any(map(_is_mask, index)) else ARRAY_INDEXING


def _is_mask(item: object) -> bool:
    if isinstance(item, mytorch.Tensor):
        return item.dtype is mytorch.bool
    if isinstance(item, np.ndarray):
        return bool(item.dtype == np.bool_)
    return isinstance(item, list) and bool(item) and isinstance(item[0], bool)


def _is_unpacking() -> bool:
    """Whether the student's own frame is unpacking, as in ``a, b = x`` or ``f(*x)``."""
    frame = sys._getframe()
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(
        ("mytorch", "torch.", "autograder.")
    ):
        frame = frame.f_back
    return frame.f_code.co_code[frame.f_lasti] in _UNPACKING


class Lineage(tracing.Listener):
    """Keeps for each tensor the set of events that it came from, as the bits of an int."""

    def __init__(self, inputs: Iterable[mytorch.Tensor]) -> None:
        self._labels = ["input"]
        self.anywhere: set[str] = set()
        self._on_inputs: set[str] = set()
        self._history: dict[object, int] = dict.fromkeys(inputs, _FROM_INPUT)  # by identity

    def _events_behind(self, tensors: Iterable[mytorch.Tensor]) -> int:
        events, history = 0, self._history
        for tensor in tensors:
            events |= history.get(tensor, 0) | history.get(tensor._storage, 0)
        return events

    def after(self, event: tracing.Event) -> None:
        if event.effect == "error":
            return
        label = _label(event)
        self.anywhere.add(label)
        shape_only = event.operation.kind == "like"
        events = self._events_behind(event.inputs[1:] if shape_only else event.inputs)
        if not events:
            return
        self._on_inputs.add(label)
        if len(self._labels) < _MAX_EVENTS and event.effect != "same":
            events |= 1 << len(self._labels)
            self._labels.append(label)
            for output in event.outputs:
                holder = output._storage if event.effect == "in-place" else output
                self._history[holder] = events

    def trace(self, result: object) -> Trace:
        """What has been heard, and which of it led to this result."""
        events = self._events_behind(tracing.tensors_in(result))
        path = [label for bit, label in enumerate(self._labels) if events >> bit & 1]
        return {
            "path": path,
            "on_inputs": sorted(self._on_inputs),
            "anywhere": sorted(self.anywhere),
        }
