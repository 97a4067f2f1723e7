"""What each element of an operation's result is made from.

Every number has an id. A recipe lays its operands' ids over the result's shape, with the same views
that the lessons teach; any further dimensions hold the group that is combined into one element.
"""

from __future__ import annotations

import inspect
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

import mytorch
from mytorch._core import read
from mytorch.layout import Shape
from mytorch.tracing import Event

Ids = NDArray[np.int32]
NOTHING = 0
"""The id where nothing was read: padding, or a plain number that was written."""

Form = Literal["given", "move", "call", "group", "products", "biased", "softmax", "unknown"]


class Operand(NamedTuple):
    ids: Ids
    stretched: mytorch.Tensor | None
    """A copy of its values, if the operation stretched it."""


@dataclass
class Recipe:
    form: Form
    name: str = ""
    operands: list[Ids | str] = field(default_factory=list)
    """A string is an argument that is no tensor, as it is written."""
    choosers: list[Ids] = field(default_factory=list)
    """Indices and masks: they decide which number is taken, and are not part of it."""
    broadcast: list[Operand] = field(default_factory=list)
    reduced: tuple[Shape, tuple[int, ...], bool] | None = None
    """The shape, the dimensions that go, and keepdim."""
    joined: int | None = None
    """The dimension along which a move's operands lie end to end, if there are several."""

    def moved_to(self, index: tuple[int, ...]) -> int:
        """The id of the number that a move put there."""
        place = list(index)
        for ids in map(np.asarray, self.operands):
            if self.joined is None or place[self.joined] < ids.shape[self.joined]:
                break
            place[self.joined] -= ids.shape[self.joined]
        return int(ids[tuple(place)])

    def reads(self, wanted: NDArray[np.bool_]) -> Iterator[tuple[Ids, NDArray[np.bool_]]]:
        """Each operand, with the part of `wanted` that it lies under."""
        operands = [ids for ids in self.operands if not isinstance(ids, str)]
        if self.joined is None:
            return zip(operands, repeat(wanted))
        ends = np.cumsum([ids.shape[self.joined] for ids in operands])
        return zip(operands, np.split(wanted, ends[:-1], self.joined), strict=True)


class Call:
    """An operation that has just run, with its arguments by name."""

    def __init__(self, event: Event, shadow: Callable[[mytorch.Tensor], mytorch.Tensor]) -> None:
        self.name, self.function, self._shadow = event.name, event.operation.function, shadow
        self.args, self.kwargs = event.as_written(), event.kwargs
        self.shape = tuple(event.outputs[0].shape)
        if self.name.endswith("_") and hasattr(mytorch.Tensor, self.name[:-1]):
            self.name = self.name[:-1]
            self.function = getattr(mytorch.Tensor, self.name)
        self.bound = inspect.signature(self.function).bind(*self.args, **self.kwargs)
        self.written = dict(self.bound.arguments)
        self.bound.apply_defaults()
        self.given = self.bound.arguments
        self.first = next(iter(self.given.values()))

    def shadow(self, value: Any) -> Any:
        """A tensor of ids, for an operation to move as it moved the numbers."""
        if isinstance(value, (list, tuple)):
            return [self.shadow(each) for each in value]
        return self._shadow(value) if isinstance(value, mytorch.Tensor) else NOTHING

    def ids(self, tensor: mytorch.Tensor) -> Ids:
        return read(self._shadow(tensor))

    def broadcast(self) -> list[Operand]:
        tensors = [each for each in self.written.values() if isinstance(each, mytorch.Tensor)]
        if len({each.shape for each in tensors if each.ndim}) < 2:
            return []
        count = math.prod(self.shape)
        return [
            Operand(self.ids(each), each.detach().clone() if each.numel() < count else None)
            for each in tensors
        ]

    def again(self, **replaced: Any) -> Ids:
        bound = inspect.BoundArguments(self.bound.signature, self.given | replaced)
        return read(self.function(*bound.args, **bound.kwargs))

    def spread(self, value: Any) -> Ids:
        ids = self.ids(value) if isinstance(value, mytorch.Tensor) else np.int32(NOTHING)
        return np.broadcast_to(ids, self.shape)
