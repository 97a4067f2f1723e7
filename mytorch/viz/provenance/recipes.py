"""A recipe for each operation that `explain` can follow."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import numpy as np

import mytorch
from mytorch._core import read
from mytorch.ops import contraction
from mytorch.registry import Kind
from mytorch.tracing import Event
from mytorch.viz.provenance import layers
from mytorch.viz.provenance.calls import NOTHING, Call, Ids, Recipe


def _tensor(ids: Ids) -> mytorch.Tensor:
    return mytorch.from_numpy(np.array(ids, np.int32))


def _elementwise(call: Call) -> Recipe:
    operands: list[Ids | str] = []
    for position, (name, value) in enumerate(call.written.items()):
        if isinstance(value, mytorch.Tensor):
            operands.append(call.spread(value))
        elif name != "inplace":
            bare = position < 2 and name not in ("min", "max")
            operands.append(repr(value) if bare else f"{name}={value!r}")
    return Recipe("call", call.name, operands, broadcast=call.broadcast())


def _converted(call: Call) -> Recipe:
    return Recipe("call", "", [call.spread(call.first)])


def _choice(call: Call) -> Recipe:
    given = call.given
    mask = given["condition" if call.name == "where" else "mask"]
    if call.name == "where" and given["other"] is None:
        return Recipe("unknown", call.name)
    yes, no = (
        (given["input"], given["other"]) if "other" in given else (given["value"], given["input"])
    )
    taken = np.where(read(mask), call.spread(yes), call.spread(no))
    return Recipe("move", call.name, [taken], [call.spread(mask)], call.broadcast())


def _concatenated(call: Call) -> Recipe:
    """The pieces' ids stay where they are, so that joining large tensors costs nothing to follow."""
    pieces: list[Ids | str] = [call.ids(each) for each in call.first if each.numel()]
    return Recipe("move", call.name, pieces, joined=call.given["dim"] % len(call.shape))


def _moved(call: Call) -> Recipe:
    replaced = {next(iter(call.given)): call.shadow(call.first)}
    if call.name == "pad":
        replaced["value"] = None
    elif call.name == "unfold":  # which takes no integers
        replaced["input"] = replaced["input"].double()
    recipe = Recipe("move", call.name, [call.again(**replaced).astype(np.int32, copy=False)])
    if call.name in ("gather", "take", "take_along_dim"):
        ids = call.ids(call.given["index" if "index" in call.given else "indices"])
        flat = ids.size == math.prod(call.shape)
        recipe.choosers = [ids.reshape(call.shape) if flat else np.broadcast_to(ids, call.shape)]
    elif call.name == "index_select" and call.shape:
        sizes = [1] * len(call.shape)
        sizes[call.given["dim"]] = -1
        recipe.choosers = [
            np.broadcast_to(call.ids(call.given["index"]).reshape(sizes), call.shape)
        ]
    elif call.name == "masked_select":
        mask = call.given["mask"]
        ids, kept, _ = np.broadcast_arrays(call.ids(mask), read(mask), call.ids(call.first))
        recipe.choosers = [ids[kept]]
    return recipe


def _index_choosers(call: Call) -> list[Ids]:
    """For each index tensor, which of its cells chose each element of ``x[index]``."""
    key = call.given["index"]
    parts = list(key) if isinstance(key, tuple) else [key]
    parts = [mytorch.tensor(p) if isinstance(p, (list, range, np.ndarray)) else p for p in parts]
    cells: list[Ids] = []
    plain: list[Any] = []
    for part in parts:
        if isinstance(part, bool) or (isinstance(part, mytorch.Tensor) and not part.ndim):
            if isinstance(part, bool) or part.dtype == mytorch.bool:
                return []
            plain.append(int(part))
        elif isinstance(part, mytorch.Tensor):
            is_mask = part.dtype == mytorch.bool
            cells.append(call.ids(part)[read(part)] if is_mask else call.ids(part))
            plain += [mytorch.tensor([0])] * (part.ndim if is_mask else 1)
        else:
            plain.append(part)
    if not cells or not call.first.numel():
        return []
    # Indexing a stand-in, whose values count along one indexed dimension, shows where they land.
    picked = np.broadcast_shapes(*(each.shape for each in cells))
    first = next(n for n, part in enumerate(plain) if isinstance(part, mytorch.Tensor))
    dim = sum(part is not None and part is not ... for part in plain[:first])
    if any(part is ... for part in plain[:first]):
        dim = call.first.ndim - sum(part is not None for part in plain[first:])
    counting = mytorch.arange(math.prod(picked))
    sizes = [len(counting) if d == dim else size for d, size in enumerate(call.first.shape)]
    stand_in = counting.as_strided(sizes, [int(d == dim) for d in range(len(sizes))])
    plain[first] = counting.view(picked)
    where = read(stand_in[tuple(plain)])
    return [np.broadcast_to(each, picked).reshape(-1)[where] for each in cells]


def _indexed(call: Call) -> Recipe:
    return Recipe("move", "", [call.again(input=call.shadow(call.first))], _index_choosers(call))


def _assigned(call: Call) -> Recipe:
    def written(target: mytorch.Tensor, value: Any) -> Ids:
        target[call.args[1]] = value
        return read(target)

    value = call.args[2]
    source = call.shadow(value) if isinstance(value, mytorch.Tensor) else NOTHING
    choosers = [
        written(_tensor(call.spread(None)), _tensor(each)) for each in _index_choosers(call)
    ]
    return Recipe("move", "", [written(call.shadow(call.first).clone(), source)], choosers)


def _overwritten(call: Call) -> Recipe:
    return Recipe("move", "", [call.spread([*call.given.values(), None][1])])


def _scattered(call: Call) -> Recipe:
    given = call.given
    if given.get("reduce"):
        return Recipe("unknown", "scatter(reduce=…)")
    blank, dim, index = _tensor(call.spread(None)), given["dim"], given["index"]
    source = call.shadow(given["src"])
    return Recipe(
        "move",
        call.name,
        [read(call.shadow(call.first).scatter(dim, index, source))],
        [read(blank.scatter(dim, index, call.shadow(index)))],
    )


def _accumulated(call: Call) -> Recipe:
    """Each target's group is its old value, then all that was sent to it."""
    given, count = call.given, math.prod(call.shape)
    dim, index, source = given["dim"], given["index"], given["src" if "src" in given else "source"]
    if given.get("alpha", 1) != 1 or not (call.shape and index.numel() and source.ndim):
        return Recipe("unknown", call.name)
    places, chooser = mytorch.arange(count).view(call.shape), call.ids(index)
    if call.name == "index_add":
        targets = read(places.index_select(dim, index))
        along = [-1 if d == dim % source.ndim else 1 for d in range(source.ndim)]
        chooser = np.broadcast_to(chooser.reshape(along), targets.shape)
    else:
        targets = read(places.gather(dim, index))
    sent = call.ids(source)[tuple(map(slice, targets.shape))]
    order = np.argsort(targets, axis=None, kind="stable")
    targets = targets.reshape(-1)[order]
    turn = np.arange(len(targets)) - np.searchsorted(targets, targets) + 1
    groups = np.zeros((2, count, turn.max() + 1), np.int32)
    groups[0, :, 0] = call.ids(call.first).reshape(-1)
    groups[:, targets, turn] = sent.reshape(-1)[order], chooser.reshape(-1)[order]
    terms, choosers = groups.reshape(2, *call.shape, -1)
    return Recipe("group", "sum", [terms], [choosers])


def _reduced(call: Call) -> Recipe:
    dim, ids = call.given.get("dim"), call.ids(call.first)
    if isinstance(dim, mytorch.Tensor) or call.given.get("other") is not None:
        return _elementwise(call)
    if isinstance(dim, bool) or not ids.ndim:
        dim = None
    asked = [dim] if isinstance(dim, int) else dim or range(ids.ndim)
    dims = tuple(sorted(each % ids.ndim for each in asked))
    groups = np.moveaxis(ids, dims, range(-len(dims), 0))
    groups = groups.reshape(call.shape + tuple(ids.shape[each] for each in dims))
    return Recipe(
        "group", call.name, [groups], reduced=(ids.shape, dims, len(call.shape) == ids.ndim)
    )


def _lanes(call: Call) -> Ids:
    """For each element of the result, the whole of its line along `dim`."""
    ids, dim = call.ids(call.first), call.given["dim"]
    if not ids.ndim:
        return ids[None]
    lanes = np.expand_dims(np.moveaxis(ids, dim, -1), dim % ids.ndim)
    return np.broadcast_to(lanes, (*call.shape, ids.shape[dim]))


def _softmax(call: Call) -> Recipe:
    return Recipe("softmax", call.name, [call.spread(call.first), _lanes(call)])


def _ordered(call: Call) -> Recipe:
    return Recipe("group", call.name, [_lanes(call)])


def _running(call: Call) -> Recipe:
    ids, dim = np.atleast_1d(call.ids(call.first)), call.given["dim"]
    padding = [(0, 0)] * ids.ndim
    padding[dim] = (ids.shape[dim] - 1, 0)
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(ids, padding), ids.shape[dim], dim)
    return Recipe("group", call.name[3:], [windows if call.shape else windows[0]])


def _one_hot(call: Call) -> Recipe:
    return Recipe("call", "one_hot", [np.broadcast_to(call.ids(call.first)[..., None], call.shape)])


def _products(call: Call) -> Recipe:
    operands = [each for each in call.given.values() if isinstance(each, mytorch.Tensor)]
    if call.name == "einsum":
        equation, operands = call.first, call.given["operands"]
        operands = list(operands[0] if isinstance(operands[0], (list, tuple)) else operands)
    elif call.name == "outer":
        equation = "i,j->ij"
    else:
        rows, columns = ("i" * (operands[0].ndim > 1), "j" * (operands[1].ndim > 1))
        equation = f"...{rows}k,...k{columns}->...{rows}{columns}"
    inputs, output = contraction.parse(equation, operands)
    order = list(dict.fromkeys([*output, *(label for labels in inputs for label in labels)]))
    aligned = [
        read(contraction.align(call.shadow(operand), labels, order))
        for operand, labels in zip(operands, inputs, strict=True)
    ]
    return Recipe("products", call.name, list(np.broadcast_arrays(*aligned)))


_BY_KIND: dict[Kind, Callable[[Call], Recipe]] = {
    "reshape": _moved,
    "move": _moved,
    "convert": _converted,
    "elementwise": _elementwise,
    "reduction": _reduced,
    "product": _products,
    "scan": _running,
    "softmax": _softmax,
    "sort": _ordered,
    "convolution": layers.convolved,
    "pooling": layers.pooled,
}
# These have a way of their own.
_BY_NAME: dict[str, Callable[[Call], Recipe]] = {
    "cat": _concatenated,
    "__getitem__": _indexed,
    "__setitem__": _assigned,
    "scatter": _scattered,
    "one_hot": _one_hot,
    "embedding": layers.embedded,
    **dict.fromkeys(("where", "masked_fill"), _choice),
    **dict.fromkeys(("copy_", "fill_", "zero_"), _overwritten),
    **dict.fromkeys(("scatter_add", "index_add"), _accumulated),
    **dict.fromkeys(("linear", "addmm"), layers.linear),
}


def recipe_of(event: Event, shadow: Callable[[mytorch.Tensor], mytorch.Tensor]) -> Recipe:
    op = event.operation
    if op.kind == "foreign" or (op.kind == "reshape" and op.is_in_place):
        return Recipe("unknown", op.name)
    call = Call(event, shadow)
    if not (make := _BY_NAME.get(call.name) or _BY_KIND.get(op.kind)):
        return Recipe("unknown", op.name)
    return make(call) if math.prod(call.shape) else Recipe("given")
