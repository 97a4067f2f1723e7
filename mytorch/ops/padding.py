"""``nn.functional.pad``."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import not_for
from mytorch._core import adopt, allocate, read
from mytorch._memory_order import contiguous_format, in_format, nearest_format
from mytorch._operation import operation
from mytorch._size import as_ints
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape

Margins = Sequence[tuple[int, int, int]]
"""For each padded dimension: its number, and the widths before and after."""


@operation("move")
def pad(
    input: Tensor, pad: Sequence[int], mode: str = "constant", value: float | None = None
) -> Tensor:
    """Add a margin. `pad` is (left, right), then (top, bottom), and so on; negative crops.

    The margin is a constant, or else "reflect", "replicate" or "circular".

    >>> torch.nn.functional.pad(torch.tensor([1, 2]), (1, 2))
    tensor([0, 1, 2, 0, 0])
    """
    widths, shape = as_ints(pad), input._layout.shape
    if len(widths) % 2 or len(widths) > 2 * len(shape):
        raise fault("pad_widths", shape=shape, widths=widths)
    margins = [
        (len(shape) - 1 - k, widths[2 * k], widths[2 * k + 1]) for k in range(len(widths) // 2)
    ]
    if mode == "constant":
        return _with_constant(input, margins, value or 0)
    if value:
        raise fault("pad_value_unused", mode=mode, value=value)
    if mode not in ("reflect", "replicate", "circular"):
        raise fault("pad_mode", mode=mode)
    if not 1 <= len(margins) <= 3 or len(shape) - len(margins) not in (1, 2):
        raise fault("pad_mode_dims", mode=mode, widths=widths, shape=shape)
    return _with_own_elements(input, margins, mode)


def _cropped(grad: Tensor, margins: Margins) -> Tensor:
    return _with_constant(grad, [(dim, -before, -after) for dim, before, after in margins], 0)


@operation("step")
@gradient("ConstantPadNdBackward0", input=_cropped)
def _with_constant(input: Tensor, margins: Margins, value: float) -> Tensor:
    kept, shape = input, list(input._layout.shape)
    for dim, before, after in margins:
        cut_before, cut_after = max(-before, 0), max(-after, 0)
        if cut_before + cut_after > shape[dim]:
            raise fault("pad_crops_too_much", before=cut_before, after=cut_after, size=shape[dim])
        kept = kept.narrow(dim, cut_before, shape[dim] - cut_before - cut_after)
        shape[dim] += before + after
    if all(max(before, after) <= 0 for _, before, after in margins):
        return kept.clone()
    result = inside = allocate(in_format(tuple(shape), nearest_format(input._layout)), input._dtype)
    for dim, before, _ in margins:
        inside = inside.narrow(dim, max(before, 0), kept.size(dim))
    result.fill_(float(value))
    inside.copy_(kept)
    return result


def _sources(size: int, before: int, after: int, mode: str) -> Array:
    """For each position of a padded dimension, the position that it copies."""
    limit = {"reflect": size - 1, "circular": size}.get(mode, max(before, after))
    if not size or max(before, after) > limit or size + before + after < 0:
        raise fault("pad_too_wide", mode=mode, size=size, before=before, after=after)
    places = np.arange(-before, size + after)
    if mode == "replicate":
        return places.clip(0, size - 1)
    if mode == "reflect":
        return size - 1 - abs(size - 1 - abs(places))
    start, kept = max(-before, 0), size + min(before, 0) + min(after, 0)
    if max(before, after) > kept:
        raise fault("pad_wraps_twice", before=before, after=after, kept=kept)
    return start + (places - start) % max(kept, 1)


def _own_elements_name(margins: Margins, mode: str) -> str:
    kind = {"reflect": "Reflection", "replicate": "Replication"}.get(mode)
    return f"{kind}Pad{len(margins)}DBackward0" if kind else "CopySlices"


def _added_back(grad: Tensor, input_shape: Shape, margins: Margins, mode: str) -> Tensor:
    """An element gets the gradient of each of its copies."""
    for dim, before, after in margins:
        shape = (*grad.shape[:dim], input_shape[dim], *grad.shape[dim + 1 :])
        sources = adopt(_sources(input_shape[dim], before, after, mode))
        grad = grad.new_zeros(shape).index_add(dim, sources, grad)
    return grad


@operation("step")
@gradient(_own_elements_name, input=_added_back)
def _with_own_elements(input: Tensor, margins: Margins, mode: str) -> Tensor:
    values = read(input)
    if mode != "circular" and 0 in values.shape[values.ndim - len(margins) - 1 :]:
        raise fault("pad_empty_dim", shape=values.shape)
    for dim, before, after in margins:
        values = values.take(_sources(values.shape[dim], before, after, mode), dim)
    if mode != "circular" and not any(values.shape[dim] for dim, _, _ in margins):
        raise fault("pad_leaves_nothing", shape=input._layout.shape)
    if input._dtype is _dtypes.bool and mode != "circular":
        raise not_for(f"mode {mode!r}", input._dtype)
    follows_input = mode != "circular" and values.ndim == len(margins) + 2
    format = nearest_format(input._layout) if follows_input else contiguous_format
    return adopt(values, in_format(values.shape, format))
