"""Pooling: the largest or the mean of each window of kernel_positions.py, one channel at a time."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from mytorch._arguments import not_for
from mytorch._core import adopt, as_int64, read
from mytorch._memory_order import in_format, nearest_format
from mytorch._operation import operation
from mytorch._size import Ints
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Layout, Shape
from mytorch.ops.kernel_positions import Windows, adaptive, cells_first, per_dim, sliding
from mytorch.return_types import ValuesAndIndices

Sizes = int | Sequence[int | None]


def _seen(input: Tensor, windows: Windows, padding: float) -> Array:
    """What each window holds: (places, stops, N × C)."""
    return cells_first(read(input).reshape(-1, windows.outside), padding).take(windows.table, 0)


def _like(layout: Layout, planes: Array, size: Shape) -> Tensor:
    """(N × C, cells) as images, in the memory format of the input."""
    shape = (*layout.shape[: -len(size)], *size)
    return adopt(planes, in_format(shape, nearest_format(layout)), shape)


def _added_at(cells: Array, shares: Array, windows: Windows, layout: Layout) -> Tensor:
    """For each of N × C planes, the sum of the shares that go to each cell."""
    planes, width = len(shares), windows.outside + 1
    if windows.are_apart:  # then no cell gets two shares
        totals = np.zeros((planes, windows.outside), shares.dtype)
        totals.reshape(-1)[cells + windows.outside * np.arange(planes)[:, None]] = shares
        return _like(layout, totals, windows.size)
    slots = cells + width * np.arange(planes)[:, None]
    totals = np.bincount(slots.ravel(), shares.ravel(), planes * width).reshape(planes, width)
    return _like(layout, totals[:, :-1].astype(shares.dtype), windows.size)


def _to_the_largest(grad: Tensor, indices: Tensor, windows: Windows, input: Tensor) -> Tensor:
    cells, shares = (read(each).reshape(-1, prod(windows.stops)) for each in (indices, grad))
    return _added_at(cells, shares, windows, input._layout)


@operation("step")
@gradient(lambda name: name, input=_to_the_largest)
def _largest(input: Tensor, windows: Windows, name: str) -> ValuesAndIndices:
    floating = input._dtype.is_floating_point
    seen = _seen(input, windows, -np.inf if floating else np.iinfo(input._dtype._numpy).min)
    largest, (places, stops) = seen.max(0), windows.table.shape
    # Which place holds it? Earlier places get a higher rank, and the padding gets none.
    ranks = np.arange(places, 0, -1)[:, None] * (windows.table != windows.outside)
    found = (seen == largest) | (seen != seen)
    best = (found * ranks[..., None].astype(np.min_scalar_type(places))).max(0, initial=1)
    cells = windows.table.T.ravel().take(places * np.arange(1, stops + 1) - best.T)
    return ValuesAndIndices(
        *(_like(input._layout, each, windows.stops) for each in (largest.T, as_int64(cells)))
    )


def _evenly(grad: Tensor, windows: Windows, counts: Array, input: Tensor) -> Tensor:
    shares = read(grad).reshape(-1, len(counts)) / counts.astype(grad._dtype._numpy)
    shares = np.tile(shares, len(windows.table))
    return _added_at(windows.table.ravel(), shares, windows, input._layout)


@operation("step")
@gradient(lambda name: name, input=_evenly)
def _mean(input: Tensor, windows: Windows, counts: Array, name: str) -> Tensor:
    if not input._dtype.is_floating_point:
        raise not_for("avg_pool", input._dtype)
    totals = _seen(input, windows, 0).sum(0).T
    return _like(input._layout, totals / counts.astype(totals.dtype), windows.stops)


def _cells_in(windows: Windows) -> Array:
    counts: Array = (windows.table != windows.outside).sum(0)
    return counts


def _size(name: str, input: Tensor, ndim: int) -> Shape:
    shape = input._layout.shape
    if len(shape) - ndim not in (1, 2) or 0 in shape[-ndim - 1 :]:
        raise fault(
            "image_dimensions",
            name=name,
            form="(N, C, L)" if ndim == 1 else "(N, C, H, W)",
            shape=shape,
        )
    if input._dtype._numpy.kind == "b":
        raise not_for(name, input._dtype)
    return shape[-ndim:]


def _settings(kernel_size: Ints, stride: Ints | None, padding: Ints) -> tuple[Shape, Shape, Shape]:
    kernel = per_dim("kernel_size", kernel_size, 2, 1)
    margins = per_dim("padding", padding, 2, 0)
    if any(2 * margin > places for margin, places in zip(margins, kernel, strict=True)):
        raise fault("pool_padding", padding=str(padding), kernel=str(kernel_size))
    return (
        kernel,
        kernel if stride in (None, (), []) else per_dim("stride", stride or 0, 2, 1),
        margins,
    )


@operation("pooling")
def max_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """The largest number in each window of images (N, C, H, W). Windows step by their own size.

    >>> torch.nn.functional.max_pool2d(torch.arange(8.0).view(1, 2, 4), 2)
    tensor([[[5., 7.]]])
    """
    size, gaps = _size("max_pool2d", input, 2), per_dim("dilation", dilation, 2, 1)
    windows = sliding(size, *_settings(kernel_size, stride, padding), gaps, ceil_mode)
    pair = _largest(input, windows, "MaxPool2DWithIndicesBackward0")
    return tuple(pair) if return_indices else pair.values


@operation("pooling")
def avg_pool2d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
    divisor_override: int | None = None,
) -> Tensor:
    """The mean of each window of images (N, C, H, W)."""
    size = _size("avg_pool2d", input, 2)
    kernel, steps, margins = _settings(kernel_size, stride, padding)
    windows = sliding(size, kernel, steps, margins, (1, 1), ceil_mode)
    counts = _cells_in(windows)
    if divisor_override:
        counts = np.full_like(counts, divisor_override)
    elif count_include_pad:  # with ceil_mode, the last windows may pass even the padding
        lines = zip(size, kernel, steps, margins, windows.stops, strict=True)
        sides = [np.minimum(k, n + 2 * m - s * np.arange(stops)) for n, k, s, m, stops in lines]
        counts = np.outer(*sides).ravel()
    return _mean(input, windows, counts, "AvgPool2DBackward0")


def _adaptive(name: str, input: Tensor, output_size: Sizes) -> Windows:
    size = _size(name, input, 2)
    if not isinstance(output_size, int) and len(output_size) == 2:
        output_size = [
            old if new is None else new for old, new in zip(size, output_size, strict=True)
        ]
    return adaptive(size, per_dim("output_size", output_size, 2, 1))  # type: ignore[arg-type]


@operation("pooling")
def adaptive_max_pool2d(input: Tensor, output_size: Sizes, return_indices: bool = False) -> Any:
    """`max_pool2d`, with windows of whatever size gives `output_size`."""
    windows = _adaptive("adaptive_max_pool2d", input, output_size)
    pair = _largest(input, windows, "AdaptiveMaxPool2DBackward0")
    return tuple(pair) if return_indices else pair.values


@operation("pooling")
def adaptive_avg_pool2d(input: Tensor, output_size: Sizes) -> Tensor:
    """`avg_pool2d`, with windows of whatever size gives `output_size`."""
    windows = _adaptive("adaptive_avg_pool2d", input, output_size)
    if windows.stops == (1, 1):
        return input.mean((-2, -1), keepdim=True)
    return _mean(input, windows, _cells_in(windows), "AdaptiveAvgPool2DBackward0")


# A signal is pooled as an image of one row.


def _as_image(name: str, input: Tensor) -> Tensor:
    _size(name, input, 1)
    return input.unsqueeze(-2)


def _as_signal(pooled: Any) -> Any:
    return tuple(map(_as_signal, pooled)) if isinstance(pooled, tuple) else pooled.squeeze(-2)


def _in_a_row(kernel_size: Ints, stride: Ints | None, padding: Ints) -> tuple[Shape, Shape, Shape]:
    kernel = per_dim("kernel_size", kernel_size, 1, 1)
    step = kernel if stride in (None, (), []) else per_dim("stride", stride or 0, 1, 1)
    return (1, *kernel), (1, *step), (0, *per_dim("padding", padding, 1, 0))


@operation("pooling")
def max_pool1d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    dilation: Ints = 1,
    ceil_mode: bool = False,
    return_indices: bool = False,
) -> Any:
    """`max_pool2d`, for signals (N, C, L)."""
    image, settings = _as_image("max_pool1d", input), _in_a_row(kernel_size, stride, padding)
    gaps = (1, *per_dim("dilation", dilation, 1, 1))
    return _as_signal(max_pool2d(image, *settings, gaps, ceil_mode, return_indices))


@operation("pooling")
def avg_pool1d(
    input: Tensor,
    kernel_size: Ints,
    stride: Ints | None = None,
    padding: Ints = 0,
    ceil_mode: bool = False,
    count_include_pad: bool = True,
) -> Tensor:
    """`avg_pool2d`, for signals (N, C, L)."""
    image, settings = _as_image("avg_pool1d", input), _in_a_row(kernel_size, stride, padding)
    return avg_pool2d(image, *settings, ceil_mode, count_include_pad).squeeze(-2)


@operation("pooling")
def adaptive_max_pool1d(input: Tensor, output_size: Ints, return_indices: bool = False) -> Any:
    """`adaptive_max_pool2d`, for signals (N, C, L)."""
    image, size = _as_image("adaptive_max_pool1d", input), per_dim("output_size", output_size, 1, 1)
    return _as_signal(adaptive_max_pool2d(image, (1, *size), return_indices))


@operation("pooling")
def adaptive_avg_pool1d(input: Tensor, output_size: Ints) -> Tensor:
    """`adaptive_avg_pool2d`, for signals (N, C, L)."""
    image, size = _as_image("adaptive_avg_pool1d", input), per_dim("output_size", output_size, 1, 1)
    return adaptive_avg_pool2d(image, (1, *size)).squeeze(-2)
