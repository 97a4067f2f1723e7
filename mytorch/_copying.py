"""Copies one array's elements into another, in an order that suits the processor's cache."""

from __future__ import annotations

import numpy as np

from mytorch._storage import Array

TILED_FROM = 1 << 16
_TILE = 64


def copy_elements(target: Array, source: Array) -> None:
    if target.dtype == np.uint8 and source.dtype.kind == "f":
        source = source.astype(np.int64)  # so that -1.0 becomes 255 on every processor
    if source.size < TILED_FROM or source.shape != target.shape:
        target[...] = source
        return
    along, across = _shortest_step(target), _shortest_step(source)
    if along == across or source.shape[along] <= _TILE or np.may_share_memory(target, source):
        target[...] = source
        return
    # A transposing copy misses the cache on every read. So go through a small staging area, whose
    # rows are padded so that they do not all compete for the same cache lines.
    target, source = (np.moveaxis(each, (along, across), (0, -1)) for each in (target, source))
    *outer, length = source[:_TILE].shape
    stage = np.empty((*outer, length + 16), source.dtype)[..., :length]
    for start in range(0, len(source), _TILE):
        strip = source[start : start + _TILE]
        stage[: len(strip)] = strip
        target[start : start + _TILE] = stage[: len(strip)]


def _shortest_step(values: Array) -> int:
    return min(range(values.ndim), key=lambda dim: (values.shape[dim] == 1, values.strides[dim]))
