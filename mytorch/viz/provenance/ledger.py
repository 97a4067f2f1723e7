"""Follows a call. Beside each storage stands a table with the id of the number in each slot, so a
view costs nothing to follow, and a write through one is seen by all the others."""

from __future__ import annotations

from bisect import bisect_right
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import mytorch
from mytorch import tracing
from mytorch._core import assemble, read
from mytorch._storage import UntypedStorage
from mytorch.viz.provenance.recipes import NOTHING, Ids, Recipe, recipe_of

_MOST_READS = 1 << 26
_MAKE_AFRESH = tracing.READ_NO_ELEMENT - {"new_tensor"}


class CannotFollow(Exception):
    """`why` is "operation", "escape" or "size"."""

    def __init__(self, why: str, name: str) -> None:
        self.why, self.name = why, name


class Node(NamedTuple):
    """The numbers that one operation made. Their ids run from `base`."""

    base: int
    values: NDArray[Any]
    recipe: Recipe


class Reach(NamedTuple):
    lit: NDArray[np.bool_]
    """By id."""
    nodes: list[Node]
    """The operations on the way, from the last to the first."""


class Ledger(tracing.Listener):
    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._count = NOTHING + 1
        self._tables: dict[UntypedStorage, Ids] = {}
        self._followed: set[UntypedStorage] = set()
        self._lost: CannotFollow | None = None

    def _add(self, values: NDArray[Any], recipe: Recipe) -> Ids:
        base, self._count = self._count, self._count + values.size
        self._nodes.append(Node(base, values.copy(), recipe))
        return np.arange(base, self._count, dtype=np.int32).reshape(values.shape)

    def begin(self, tensor: mytorch.Tensor) -> Ids:
        self._followed.add(tensor._storage)
        return self.ids(tensor)

    def ids(self, tensor: mytorch.Tensor) -> Ids:
        slots = tensor._storage._slots(tensor.dtype)
        if tensor._storage not in self._tables:
            self._tables[tensor._storage] = self._add(slots, Recipe("given"))
        table = self._tables[tensor._storage]
        if len(table) != len(slots):
            raise CannotFollow("operation", "view(dtype)")
        return read(assemble(UntypedStorage(table), tensor._layout, mytorch.int32))

    def _write(self, tensor: mytorch.Tensor, ids: Ids) -> None:
        # A new table, because earlier recipes hold views of the old one.
        old = self._tables.get(tensor._storage)
        fresh = np.zeros(len(tensor.storage()), np.int32) if old is None else old.copy()
        self._tables[tensor._storage] = fresh
        self.ids(tensor)[...] = ids

    def before(self, inputs: tuple[mytorch.Tensor, ...]) -> None:
        for tensor in inputs:
            if tensor._storage not in self._tables:
                self.ids(tensor)

    def after(self, event: tracing.Event) -> None:
        try:
            self._follow(event)
        except CannotFollow as lost:
            self._lost = self._lost or lost

    def _follow(self, event: tracing.Event) -> None:
        if not any(tensor._storage in self._followed for tensor in event.inputs):
            if event.effect == "in-place":
                self._write(event.outputs[0], self._add(read(event.outputs[0]), Recipe("given")))
        elif event.effect == "read" and event.name != "__iter__":
            raise CannotFollow("escape", event.name.strip("_").removeprefix("as_"))
        elif event.effect == "view" and event.outputs[0].dtype != event.inputs[0].dtype:
            raise CannotFollow("operation", "view(dtype)")
        elif event.effect in ("copy", "in-place") and event.name not in _MAKE_AFRESH:
            recipe = recipe_of(event, self.ids)
            shapes = {each.shape for each in recipe.stretched if each.ndim}
            recipe.stretched = [self._still(each) for each in recipe.stretched if len(shapes) > 1]
            for number, output in enumerate(event.outputs):
                if number and recipe.name in ("min", "max", "sort", "topk", "median"):
                    recipe = Recipe(
                        "group", f"arg{recipe.name}", recipe.operands, [], [], recipe.reduced
                    )
                self._write(output, self._add(read(output), recipe))
                self._followed.add(output._storage)

    def _still(self, tensor: mytorch.Tensor) -> mytorch.Tensor:
        """A copy that later writes leave alone, and whose numbers keep their ids."""
        copy = tensor.detach().clone()
        self._write(copy, self.ids(tensor))
        return copy

    def locate(self, number: int) -> tuple[Node, tuple[int, ...]]:
        node = self._nodes[bisect_right(self._nodes, number, key=lambda node: node.base) - 1]
        return node, tuple(map(int, np.unravel_index(number - node.base, node.values.shape)))

    def reach(self, number: int, with_choosers: bool) -> Reach:
        """Everything that a number is made from."""
        if self._lost:
            raise self._lost
        lit, nodes = np.zeros(self._count, np.bool_), []
        lit[number] = True
        for node in reversed(self._nodes):
            wanted = lit[node.base : node.base + node.values.size].reshape(node.values.shape)
            if node.recipe.form == "given" or not wanted.any():
                continue
            if node.recipe.form == "unknown":
                raise CannotFollow("operation", node.recipe.name)
            nodes.append(node)
            for ids in node.recipe.operands + node.recipe.choosers * with_choosers:
                if not isinstance(ids, str):
                    lit[_read_by(wanted, ids, node.recipe.name)] = True
        lit[NOTHING] = False
        return Reach(lit, nodes)


def _read_by(wanted: NDArray[np.bool_], ids: Ids, name: str) -> Ids:
    """``ids[wanted]``, without visiting a stretched dimension more than once."""
    same = [stride == 0 for stride in ids.strides]
    ids = np.asarray(ids[tuple(slice(1 if each else None) for each in same)])
    stretched = tuple(dim for dim in range(wanted.ndim) if same[dim])
    wanted = np.asarray(wanted.any(stretched, keepdims=True)) if stretched else wanted
    if np.count_nonzero(wanted) * (ids.size // wanted.size) > _MOST_READS:
        raise CannotFollow("size", name)
    return ids if wanted.all() else ids[wanted]
