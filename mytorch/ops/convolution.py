"""Convolution: look each patch up in the table of kernel_positions.py, and multiply by the kernels."""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

import mytorch
from mytorch._arguments import not_for, require_same_dtype
from mytorch._core import adopt, read
from mytorch._memory_order import channels_last, in_format, nearest_format
from mytorch._operation import operation
from mytorch._size import Ints
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Layout, Shape
from mytorch.ops.kernel_positions import Windows, cells_first, per_dim, sliding
from mytorch.ops.padding import pad

_NUMBERS_AT_ONCE = 1 << 16  # patches are copied a few at a time, so that they stay in the cache


def _rows(images: Tensor, groups: int) -> Array:
    """(N, C, ...) as (groups, channels in a group, cells + 1, N)."""
    count, channels, *size = images._layout.shape
    return cells_first(read(images).reshape(count, groups, channels // groups, prod(size)), 0)


def _patches(rows: Array, table: Array) -> Iterator[tuple[slice, Array]]:
    """For a run of stops, (groups, channels × places, stops × N): each column is one patch."""
    groups, channels, _, count = rows.shape
    height = channels * len(table)
    step = max(_NUMBERS_AT_ONCE // max(groups * height * count, 1), 512 // max(count, 1), 1)
    for start in range(0, table.shape[1], step):
        part = table[:, start : start + step]
        width = part.shape[1] * count
        columns = slice(start * count, start * count + width)
        yield columns, rows.take(part, 2, mode="clip").reshape(groups, height, width)


def _products(kernels: Array, rows: Array, table: Array, size: Shape) -> Array:
    """Every kernel (groups, kernels, channels × places) times every patch, as (N, kernels, ...)."""
    groups, each, _ = kernels.shape
    count = rows.shape[-1]
    sums = np.empty((groups, each, table.shape[1] * count), rows.dtype)
    for columns, patches in _patches(rows, table):
        np.matmul(kernels, patches, out=sums[..., columns])
    return sums.reshape(groups * each, *size, count).transpose(-1, *range(len(size) + 1))


def _input_gradient(
    grad: Tensor, weight: Tensor, windows: Windows, groups: int, input_layout: Layout
) -> Tensor:
    """A convolution too, by the inverse table: at which stop did each place read this cell?"""
    places, stops = windows.table.shape
    readers = np.full((places, windows.outside + 1), stops)
    np.put_along_axis(readers, windows.table, np.arange(stops), 1)
    channels = weight.size(1)
    swapped = read(weight).reshape(groups, -1, channels, places).swapaxes(1, 2)
    kernels = swapped.reshape(groups, channels, -1)
    shares = _products(kernels, _rows(grad, groups), readers[:, :-1], windows.size)
    return adopt(shares, in_format(shares.shape, nearest_format(input_layout)))


def _weight_gradient(
    grad: Tensor, input: Tensor, rows: Array, windows: Windows, weight_shape: Shape
) -> Tensor:
    """Each patch, times the gradient of the number that it gave. `input` is saved, as in PyTorch."""
    groups = len(rows)
    by_column = np.moveaxis(read(grad), 0, -1).reshape(groups, weight_shape[0] // groups, -1)
    total = np.zeros((*by_column.shape[:2], prod(weight_shape[1:])), by_column.dtype)
    for columns, patches in _patches(rows, windows.table):
        total += (patches @ by_column[..., columns].mT).mT
    return adopt(total, shape=weight_shape)


@operation("step")
@gradient(
    "ConvolutionBackward0",
    input=_input_gradient,
    weight=_weight_gradient,
    bias=lambda grad: grad.sum(0).flatten(1).sum(1),
)
def _convolve(
    input: Tensor, weight: Tensor, bias: Tensor | None, windows: Windows, groups: int, rows: Array
) -> Tensor:
    kernels = read(weight).reshape(groups, len(weight) // groups, -1)
    sums = _products(kernels, rows, windows.table, windows.stops)
    if bias is not None:
        sums += read(bias).reshape(-1, *[1] * len(windows.stops))
    if channels_last in (nearest_format(input._layout), nearest_format(weight._layout)):
        return adopt(sums, in_format(sums.shape, channels_last))
    return adopt(sums)


def same_margins(kernel: Shape, dilation: Shape) -> list[tuple[int, int]]:
    """The padding before and after each dimension that keeps its size."""
    spans = [(places - 1) * gap for places, gap in zip(kernel, dilation, strict=True)]
    return [(span // 2, span - span // 2) for span in spans]


def _check(ndim: int, input: Tensor, weight: Tensor, bias: Tensor | None, groups: int) -> None:
    name, shape, kernels = f"conv{ndim}d", input._layout.shape, weight._layout.shape
    if len(shape) - ndim not in (1, 2):
        raise fault(
            "image_dimensions",
            name=name,
            form="(N, C, L)" if ndim == 1 else "(N, C, H, W)",
            shape=shape,
        )
    if len(kernels) != ndim + 2 or 0 in kernels or groups < 1 or kernels[0] % groups:
        raise fault("kernel_shape", name=name, ndim=ndim + 2, groups=groups, shape=kernels)
    if shape[-ndim - 1] != kernels[1] * groups:
        raise fault(
            "channels", name=name, wanted=kernels[1] * groups, shape=shape, given=shape[-ndim - 1]
        )
    if bias is not None and bias._layout.shape != kernels[:1]:
        raise fault(
            "parameter_shape", name=name, what="bias", wanted=kernels[:1], given=bias._layout.shape
        )
    require_same_dtype(name, input, weight, *([] if bias is None else [bias]))
    if input._dtype is mytorch.bool:
        raise not_for(name, input._dtype)


def _convolution(
    ndim: int,
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None,
    stride: Ints,
    padding: Ints | str,
    dilation: Ints,
    groups: int,
) -> Tensor:
    _check(ndim, input, weight, bias, groups)
    if input.ndim == ndim + 1:
        batch = input.unsqueeze(0)
        return _convolution(ndim, batch, weight, bias, stride, padding, dilation, groups).squeeze(0)
    kernel = weight._layout.shape[2:]
    stride, dilation = per_dim("stride", stride, ndim, 1), per_dim("dilation", dilation, ndim, 1)
    if isinstance(padding, str):
        if padding != "valid" and (padding != "same" or max(stride) > 1):
            raise fault("padding_word", given=repr(padding), stride=stride)
        margins = same_margins(kernel, dilation) if padding == "same" else [(0, 0)] * ndim
        padding = [before for before, _ in margins]
        if any(after > before for before, after in margins):
            input = pad(input, [n for before, after in margins[::-1] for n in (0, after - before)])
    padding = per_dim("padding", padding, ndim, 0)
    windows = sliding(input._layout.shape[2:], kernel, stride, padding, dilation)
    return _convolve(input, weight, bias, windows, groups, _rows(input, groups))


@operation("convolution")
def conv1d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints | str = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Slide kernels (out channels, C, k) along signals (N, C, L), and add up the products.

    >>> torch.nn.functional.conv1d(torch.tensor([[1.0, 4.0, 9.0]]), torch.tensor([[[-1.0, 1.0]]]))
    tensor([[3., 5.]])
    """
    return _convolution(1, input, weight, bias, stride, padding, dilation, groups)


@operation("convolution")
def conv2d(
    input: Tensor,
    weight: Tensor,
    bias: Tensor | None = None,
    stride: Ints = 1,
    padding: Ints | str = 0,
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Slide kernels (out channels, C, kh, kw) over images (N, C, H, W), and add up the products.

    >>> torch.nn.functional.conv2d(torch.ones(5, 3, 8, 8), torch.ones(4, 3, 3, 3)).shape
    torch.Size([5, 4, 6, 6])
    """
    return _convolution(2, input, weight, bias, stride, padding, dilation, groups)
