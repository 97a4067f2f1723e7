"""Follows a call. Beside each storage stands a table with the id of the number in each slot, so a
view costs nothing to follow, and a write through one is seen by all the others."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import mytorch
from mytorch import tracing
from mytorch._core import assemble, read
from mytorch._storage import UntypedStorage
from mytorch.layout import Layout
from mytorch.registry import Operation
from mytorch.viz.provenance.calls import NOTHING, Ids, Recipe
from mytorch.viz.provenance.definitions import steps_of
from mytorch.viz.provenance.recipes import recipe_of

_MOST_READS = 1 << 26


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


@lru_cache(maxsize=4)
def _counting(bits: int) -> Ids:
    """Shared, since new ids are then a slice, whatever their number."""
    return np.arange(1 << bits, dtype=np.int32)


class Ledger(tracing.Listener):
    """Holds values and tables by reference, and copies them only when they are written to."""

    def __init__(self) -> None:
        self._nodes: list[Node] = []
        self._count = NOTHING + 1
        self._countings = [_counting(16)]
        self._tables: dict[UntypedStorage, Ids] = {}
        self._followed: set[UntypedStorage] = set()
        self._lost: CannotFollow | None = None

    def _add(self, values: NDArray[Any], recipe: Recipe) -> Ids:
        base, self._count = self._count, self._count + values.size
        self._nodes.append(Node(base, values, recipe))
        if self._count > len(self._countings[-1]):
            self._countings.append(_counting(self._count.bit_length()))
        return self._countings[-1][base : self._count].reshape(values.shape)

    def begin(self, tensor: mytorch.Tensor) -> mytorch.Tensor:
        """A copy to follow: the same layout, over a storage of its own."""
        slots = tensor._storage._slots(tensor.dtype).copy()
        copy = assemble(UntypedStorage(slots), tensor._layout, tensor.dtype)
        self.watch(copy)
        return copy

    def watch(self, tensor: mytorch.Tensor) -> range:
        """Follow a tensor itself from now on. Returns the ids of its storage's slots."""
        first, slots = self._count, tensor._storage._slots(tensor.dtype)
        self._tables[tensor._storage] = self._add(slots, Recipe("given"))
        self._followed.add(tensor._storage)
        return range(first, self._count)

    def ids_of_slots(self, tensor: mytorch.Tensor) -> Ids | None:
        table = self._tables.get(tensor._storage)
        return table if table is not None and len(table) == len(tensor.storage()) else None

    def source_of(self, number: int) -> int:
        """The id of the number that this one began as: it was only moved, or changed by itself."""
        while number != NOTHING:
            node, index = self.locate(number)
            if node.recipe.form == "given":
                break
            operands = (ids for ids in node.recipe.operands if not isinstance(ids, str))
            if node.recipe.form == "move":
                number = node.recipe.moved_to(index)
            else:
                number = (
                    int(next(operands)[index])
                    if node.recipe.form in ("call", "softmax")
                    else NOTHING
                )
        return number

    def as_begun(self, number: int, layout: Layout, of: mytorch.dtype) -> mytorch.Tensor:
        return assemble(UntypedStorage(self._nodes[number].values), layout, of)

    def lit_as_begun(self, number: int, layout: Layout, reach: Reach) -> NDArray[np.bool_]:
        base, values, _ = self._nodes[number]
        slots = UntypedStorage(reach.lit[base : base + values.size])
        return read(assemble(slots, layout, mytorch.bool))

    def _shadow(self, tensor: mytorch.Tensor) -> mytorch.Tensor:
        slots = tensor._storage._slots(tensor.dtype)
        if tensor._storage not in self._tables:
            self._tables[tensor._storage] = self._add(slots.copy(), Recipe("given"))
        table = self._tables[tensor._storage]
        if len(table) != len(slots):
            raise CannotFollow("operation", "view(dtype)")
        return assemble(UntypedStorage(table), tensor._layout, mytorch.int32)

    def ids(self, tensor: mytorch.Tensor) -> Ids:
        return read(self._shadow(tensor))

    def follows(self, tensor: mytorch.Tensor) -> bool:
        return tensor._storage in self._followed

    def _write(self, tensor: mytorch.Tensor, recipe: Recipe) -> None:
        old, slots = self._tables.get(tensor._storage), len(tensor.storage())
        ids = self._add(read(tensor) if old is None else read(tensor).copy(), recipe)
        if ids.size == slots and tensor.is_contiguous():
            self._tables[tensor._storage] = ids.reshape(-1)
        else:  # a new table, because earlier recipes hold views of the old one
            self._tables[tensor._storage] = np.zeros(slots, np.int32) if old is None else old.copy()
            self.ids(tensor)[...] = ids

    def in_steps(self, op: Operation) -> Callable[..., Any] | None:
        return steps_of(op)

    def before_writing(self, target: mytorch.Tensor) -> None:
        slots = target._storage._slots(target.dtype)
        if target._storage not in self._tables:
            self.ids(target)
        for number, node in enumerate(self._nodes):
            if np.may_share_memory(node.values, slots):
                self._nodes[number] = node._replace(values=node.values.copy())

    def after(self, event: tracing.Event) -> None:
        try:
            self._follow(event)
        except CannotFollow as lost:
            self._lost = self._lost or lost

    def _follow(self, event: tracing.Event) -> None:
        if not any(map(self.follows, event.inputs)):
            if event.effect == "in-place":
                self._write(event.outputs[0], Recipe("given"))
        elif event.effect == "read" and event.name != "__iter__":
            raise CannotFollow("escape", event.name.strip("_").removeprefix("as_"))
        elif event.effect == "view" and event.outputs[0].dtype != event.inputs[0].dtype:
            raise CannotFollow("operation", "view(dtype)")
        elif event.effect == "in-place" and not event.name.endswith("_"):
            raise CannotFollow("operation", f"{event.name}(inplace=True)")
        elif event.effect in ("copy", "in-place") and (
            event.operation.kind != "like" or event.name == "new_tensor"
        ):
            recipe = recipe_of(event, self._shadow)
            for number, output in enumerate(event.outputs):
                if number and recipe.form == "group":  # the indices, after the values
                    recipe = replace(recipe, name=f"arg{recipe.name}")
                self._write(output, recipe)
                self._followed.add(output._storage)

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
            choosers = [(ids, wanted) for ids in node.recipe.choosers * with_choosers]
            for ids, part in (*node.recipe.reads(wanted), *choosers):
                if part is wanted or part.any():
                    self._light(lit, *_compact(ids, part, node.recipe.name))
        lit[NOTHING] = False
        return Reach(lit, nodes)

    def _light(self, lit: NDArray[np.bool_], ids: Ids, wanted: NDArray[np.bool_]) -> None:
        if not wanted.all():
            lit[ids[wanted]] = True
        elif ids.size and any(np.may_share_memory(ids, each) for each in self._countings):
            # These ids are their own positions, so the same strides find them in `lit`.
            strides = [stride // ids.itemsize for stride in ids.strides]
            np.lib.stride_tricks.as_strided(lit[ids.flat[0] :], ids.shape, strides)[...] = True
        else:
            lit[ids] = True


def _compact(ids: Ids, wanted: NDArray[np.bool_], name: str) -> tuple[Ids, NDArray[np.bool_]]:
    """Both without their stretched dimensions, which need only one visit."""
    same = [stride == 0 for stride in ids.strides]
    ids = np.asarray(ids[tuple(slice(1 if each else None) for each in same)])
    stretched = tuple(dim for dim in range(wanted.ndim) if same[dim])
    wanted = np.asarray(wanted.any(stretched, keepdims=True)) if stretched else wanted
    if np.count_nonzero(wanted) * (ids.size // wanted.size) > _MOST_READS:
        raise CannotFollow("size", name)
    return ids, wanted
