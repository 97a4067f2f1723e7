"""The recipes of the layers. Convolution and pooling use the table that they were computed by."""

from __future__ import annotations

import numpy as np

from mytorch._core import read
from mytorch._size import Ints
from mytorch.ops import kernel_positions
from mytorch.ops.convolution import same_margins
from mytorch.viz.provenance.calls import NOTHING, Call, Ids, Recipe


def _with_bias(call: Call, a: Ids, b: Ids, bias: Ids | None) -> Recipe:
    factors: list[Ids | str] = list(np.broadcast_arrays(a, b))
    if bias is None:
        return Recipe("products", call.name, factors)
    return Recipe("biased", call.name, [*factors, np.broadcast_to(bias, call.shape)])


def linear(call: Call) -> Recipe:
    given = call.given
    if call.name == "addmm":
        if (given["alpha"], given["beta"]) != (1, 1):
            return Recipe("unknown", "addmm(alpha=…, beta=…)")
        given = {"input": given["mat1"], "weight": given["mat2"].t(), "bias": given["input"]}
    x, rows = call.ids(given["input"]), call.ids(given["weight"])
    bias = None if given["bias"] is None else call.ids(given["bias"])
    return _with_bias(call, x[..., None, :] if rows.ndim == 2 else x, rows, bias)


def _looked_at(ids: Ids, windows: kernel_positions.Windows) -> Ids:
    """(..., height, width) as (..., the result's height and width, places in the kernel)."""
    cells = ids.reshape(*ids.shape[: -len(windows.size)], -1)
    padded = np.pad(cells, [(0, 0)] * (cells.ndim - 1) + [(0, 1)], constant_values=NOTHING)
    return padded[..., windows.table.T.reshape(*windows.stops, -1)]


def _windows(call: Call, kernel: Ints, padding: Ints) -> kernel_positions.Windows:
    ndim, given = int(call.name[-2]), call.given
    settings = kernel, given["stride"] or kernel, padding, given.get("dilation", 1)
    kernel, stride, padding, dilation = (
        kernel_positions.per_dim("", each, ndim, 0) for each in settings
    )
    size = tuple(call.first.shape[-ndim:])
    return kernel_positions.sliding(
        size, kernel, stride, padding, dilation, given.get("ceil_mode", False)
    )


def convolved(call: Call) -> Recipe:
    given, ndim = call.given, int(call.name[-2])
    weight, padding, groups = call.ids(given["weight"]), given["padding"], given["groups"]
    kernel = weight.shape[2:]
    if isinstance(padding, str):
        margins = same_margins(kernel, kernel_positions.per_dim("", given["dilation"], ndim, 1))
        padding = [before * (padding == "same") for before, _ in margins]
    windows = _windows(call, kernel, padding)
    if windows.stops != call.shape[-ndim:]:  # more padding after than before
        return Recipe("unknown", f"{call.name}(padding='same')")
    seen = _looked_at(call.ids(call.first), windows)
    batch = call.shape[: -ndim - 1]
    patches = np.moveaxis(seen.reshape(*batch, groups, -1, *seen.shape[-ndim - 1 :]), -ndim - 2, -2)
    if groups > 1:
        patches = patches.repeat(len(weight) // groups, len(batch))
    kernels = weight.reshape(len(weight), *[1] * ndim, *patches.shape[-2:])
    bias = None if given["bias"] is None else call.ids(given["bias"]).reshape(-1, *[1] * ndim)
    return _with_bias(call, patches, kernels, bias)


def pooled(call: Call) -> Recipe:
    given, size = call.given, tuple(call.first.shape[-int(call.name[-2]) :])
    if "output_size" in given:
        windows = kernel_positions.adaptive(size, call.shape[-len(size) :])
    else:
        windows = _windows(call, given["kernel_size"], given["padding"])
    groups = _looked_at(call.ids(call.first), windows)
    if "max" in call.name:
        return Recipe("group", "max", [groups])
    is_plain_mean = groups.all() and not given.get("divisor_override")
    return Recipe("group", "mean" if is_plain_mean else call.name, [groups])


def embedded(call: Call) -> Recipe:
    rows = call.ids(call.given["weight"])[read(call.first)]
    return Recipe(
        "move", "", [rows], [np.broadcast_to(call.ids(call.first)[..., None], call.shape)]
    )
