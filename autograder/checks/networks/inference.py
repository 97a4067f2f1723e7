"""Runs a stored network in NumPy, and counts the work that this takes.

Every sum is exact, so no result depends on the order in which a machine's BLAS adds: weights are small
integers, and what they multiply is first rounded to a grid, so that each partial sum fits in a float64.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from math import prod

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from autograder.checks.networks.stored import Layer
from mytorch._storage import Array

_LARGEST = 2.0**15
_ROUNDER = 1.5 * 2.0**40  # a float64 of this size has 12 bits left after the point
_LARGEST_SETTING = 64
_AT_ONCE = 16  # inputs, so that their patches stay in the cache

ACTIVATIONS: dict[str, Callable[[Array], Array]] = {
    "ReLU": lambda x: np.maximum(x, 0),
    "ReLU6": lambda x: np.clip(x, 0, 6),
    "Tanh": np.tanh,
    "Sigmoid": lambda x: (1 + np.tanh(x / 2)) / 2,
    "SiLU": lambda x: x * (1 + np.tanh(x / 2)) / 2,
    "GELU": lambda x: x * (1 + np.tanh(0.7978845608 * x * (1 + 0.044715 * x * x))) / 2,
}


@dataclass
class Work:
    """What one input costs."""

    multiplications: int = 0
    """In convolutions and linear layers."""
    numbers: int = 0
    """In every layer's result, and in the windows of convolutions and pools."""


def _on_grid(x: Array) -> Array:
    rounded: Array = np.clip(x, -_LARGEST, _LARGEST)
    rounded += _ROUNDER
    rounded -= _ROUNDER
    return rounded


def _pair(layer: Layer, name: str, least: int = 1) -> tuple[int, int]:
    rows, columns = layer.settings[name]
    if not all(type(n) is int and least <= n <= _LARGEST_SETTING for n in (rows, columns)):
        raise ValueError(f"{name} is out of range")
    return rows, columns


@dataclass
class _Pass:
    """One batch's way through the layers. Images are kept as (N, H, W, C), so that a patch is few runs."""

    work: Work = field(default_factory=Work)
    forks: list[Array] = field(default_factory=list)

    def through(self, layers: Sequence[Layer], inputs: Array) -> Array:
        x = np.moveaxis(inputs.astype(np.float64), 1, -1)
        for layer in layers:
            activation = ACTIVATIONS.get(layer.kind)
            x = activation(x) if activation else _STEPS[layer.kind](self, layer, x)
            self.work.numbers += prod(x.shape[1:])
        return np.moveaxis(x, -1, 1)

    def _windows(self, layer: Layer, x: Array, fill: float) -> Array:
        """(N, rows, columns, C, a window's rows, a window's columns)."""
        (top, left), (down, right) = _pair(layer, "padding", 0), _pair(layer, "stride")
        size, gaps = _pair(layer, "kernel_size"), _pair(layer, "dilation")
        count, height, width, channels = x.shape
        if top or left:
            padded = np.full((count, height + 2 * top, width + 2 * left, channels), fill)
            padded[:, top : top + height, left : left + width] = x
            x = padded
        span = [(n - 1) * gap + 1 for n, gap in zip(size, gaps, strict=True)]
        windows = sliding_window_view(x, span, axis=(1, 2))
        windows = windows[:, ::down, ::right, :, :: gaps[0], :: gaps[1]]
        self.work.numbers += max(prod(windows.shape[1:]), prod(x.shape[1:]))
        return windows

    def _finished(self, layer: Layer, sums: Array) -> Array:
        self.work.multiplications += prod(sums.shape[1:-1]) * layer.arrays["weight"].size
        sums *= layer.arrays.get("step", 1)
        sums += layer.arrays.get("bias", 0)
        return sums

    def convolve(self, layer: Layer, x: Array) -> Array:
        weight, windows = layer.arrays["weight"], self._windows(layer, _on_grid(x), 0.0)
        (outputs, channels), stops = weight.shape[:2], windows.shape[:3]
        groups, size = x.shape[3] // channels, weight[0].size
        patches = windows.reshape(*stops, groups, channels, *windows.shape[4:])
        if patches.shape[4:] != weight.shape[1:] or groups * channels != x.shape[3]:
            raise ValueError("the kernels do not fit the input")
        patches = patches.transpose(3, 0, 1, 2, 5, 6, 4).reshape(groups, prod(stops), size)
        sums = patches @ np.moveaxis(weight, 1, -1).reshape(groups, -1, size).swapaxes(1, 2)
        return self._finished(layer, sums.swapaxes(0, 1).reshape(*stops, outputs))

    def linear(self, layer: Layer, x: Array) -> Array:
        if x.ndim != 2 or layer.arrays["weight"].ndim != 2:
            raise ValueError("a Linear needs a Flatten before it")
        return self._finished(layer, _on_grid(x) @ layer.arrays["weight"].T)

    def normalise(self, layer: Layer, x: Array) -> Array:
        scale, shift = layer.arrays["scale"], layer.arrays["shift"]
        if not scale.shape == shift.shape == x.shape[-1:]:
            raise ValueError("the channels do not fit the input")
        scaled: Array = x * scale
        scaled += shift
        return scaled

    def leak(self, layer: Layer, x: Array) -> Array:
        return np.where(x > 0, x, x * float(layer.settings["negative_slope"]))

    def pool(self, layer: Layer, x: Array) -> Array:
        is_max = layer.kind == "MaxPool2d"
        windows = self._windows(layer, x if is_max else _on_grid(x), -np.inf if is_max else 0.0)
        first, *rest = (windows[(..., *place)] for place in np.ndindex(windows.shape[4:]))
        pooled: Array = first.copy()
        for each in rest:  # far quicker than a reduction over two short axes
            (np.maximum if is_max else np.add)(pooled, each, out=pooled)
        return pooled if is_max else pooled / (1 + len(rest))

    def pool_to_size(self, layer: Layer, x: Array) -> Array:
        is_max = layer.kind == "AdaptiveMaxPool2d"
        reduce, x = (np.max, x) if is_max else (np.mean, _on_grid(x))
        if x.ndim != 4:
            raise ValueError("a pool needs images")
        for axis, parts in enumerate(_pair(layer, "output_size"), 1):
            n = x.shape[axis]
            spans = (range(at * n // parts, -(-(at + 1) * n // parts)) for at in range(parts))
            x = np.stack([reduce(x.take(list(span), axis), axis) for span in spans], axis)
            x = x if is_max else _on_grid(x)
            self.work.numbers += prod(x.shape[1:])
        return x

    def flatten(self, layer: Layer, x: Array) -> Array:
        return np.moveaxis(x, -1, 1).reshape(len(x), prod(x.shape[1:]))

    def fork(self, layer: Layer, x: Array) -> Array:
        self.forks.append(x)
        return x

    def join(self, layer: Layer, x: Array) -> Array:
        total: Array = x + self.forks.pop()
        return total


_STEPS: dict[str, Callable[[_Pass, Layer, Array], Array]] = {
    "Conv2d": _Pass.convolve,
    "Linear": _Pass.linear,
    "BatchNorm": _Pass.normalise,
    "LeakyReLU": _Pass.leak,
    "MaxPool2d": _Pass.pool,
    "AvgPool2d": _Pass.pool,
    "AdaptiveMaxPool2d": _Pass.pool_to_size,
    "AdaptiveAvgPool2d": _Pass.pool_to_size,
    "Flatten": _Pass.flatten,
    "fork": _Pass.fork,
    "join": _Pass.join,
}


def measure(layers: Sequence[Layer], shape: Sequence[int]) -> tuple[tuple[int, ...], Work]:
    """The shape of one input's result, and its cost. Raises ValueError if the layers do not fit.

    It runs a batch of no inputs, which takes no memory however much the network asks for.
    """
    empty = _Pass()
    try:
        return empty.through(layers, np.empty((0, *shape))).shape[1:], empty.work
    except (LookupError, TypeError, ArithmeticError) as error:
        raise ValueError(f"the layers do not fit: {error}") from error


def run(layers: Sequence[Layer], inputs: Array) -> Array:
    """The network's results for a batch of any size."""
    with np.errstate(all="ignore"):
        starts = range(0, len(inputs), _AT_ONCE)
        return np.concatenate([_Pass().through(layers, inputs[s : s + _AT_ONCE]) for s in starts])
