"""Batch and layer normalisation: subtract a mean, divide by a spread, then scale and shift.

Both read the input as (A, groups, B), with one mean and one variance for each group. For batch
normalisation a group is a channel, and for layer normalisation it is a sample.
"""

from __future__ import annotations

from math import prod
from typing import NamedTuple

import numpy as np

from mytorch._arguments import not_for, require_same_dtype
from mytorch._core import adopt, read
from mytorch._dtypes import HALF
from mytorch._memory_order import in_format, nearest_format
from mytorch._operation import operation
from mytorch._size import Ints, one_or_many
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape


class _Standard(NamedTuple):
    scores: Array  # (A, groups, B): the input less the mean, times `scale`
    scale: Array  # (groups, 1): 1 / sqrt(variance + eps)
    measured: bool  # whether the mean and the variance came from this input
    by_channel: bool  # whether weight and bias go along the groups, and not along B

    def lined_up(self, parameter: Tensor) -> Array:
        return read(parameter).reshape((-1, 1) if self.by_channel else -1)

    def per_parameter(self, *factors: Array) -> Array:
        return _totals(*(each if self.by_channel else each[0, :, :, None] for each in factors))


def _totals(*factors: Array) -> Array:
    """For each group, the sum of the products: (groups, 1)."""
    totals: Array = np.einsum(",".join(["agb"] * len(factors)) + "->ag", *factors).sum(0)[:, None]
    return totals


def _grouped(tensor: Tensor, shape: Shape) -> Array:
    values = read(tensor).reshape(shape)
    return values.astype(np.float32) if values.dtype == HALF else values


def _moments(values: Array) -> tuple[Array, Array, Array]:
    """Each group's mean, the distances from it, and the variance."""
    count = len(values) * values.shape[2]
    mean = _totals(values) / count
    centred = values - mean
    return mean, centred, _totals(centred, centred) / count


def _input_gradient(
    grad: Tensor, input: Tensor, weight: Tensor | None, standard: _Standard
) -> Tensor:
    """Moving one input also moves its group's mean and variance, and so every other score."""
    scores = standard.scores
    shares = _grouped(grad, scores.shape)
    shares = shares.copy() if weight is None else shares * standard.lined_up(weight)
    if standard.measured:
        count = len(scores) * scores.shape[2]
        mean, along = _totals(shares) / count, _totals(shares, scores) / count
        shares -= mean
        shares -= scores * along
    shares *= standard.scale
    return adopt(shares, shape=input._layout.shape)


def _weight_gradient(grad: Tensor, standard: _Standard, weight_shape: Shape) -> Tensor:
    scores = standard.scores
    return adopt(standard.per_parameter(_grouped(grad, scores.shape), scores).reshape(weight_shape))


def _bias_gradient(grad: Tensor, standard: _Standard, bias_shape: Shape) -> Tensor:
    return adopt(standard.per_parameter(_grouped(grad, standard.scores.shape)).reshape(bias_shape))


@operation("step")
@gradient(
    lambda standard: f"Native{'Batch' if standard.by_channel else 'Layer'}NormBackward0",
    input=_input_gradient,
    weight=_weight_gradient,
    bias=_bias_gradient,
)
def _scale_and_shift(
    input: Tensor, weight: Tensor | None, bias: Tensor | None, standard: _Standard
) -> Tensor:
    shape, scores = input._layout.shape, standard.scores
    result = scores.copy() if weight is None else scores * standard.lined_up(weight)
    if bias is not None:
        result += standard.lined_up(bias)
    layout = in_format(shape, nearest_format(input._layout)) if standard.by_channel else None
    return adopt(result.astype(input._dtype._numpy, copy=False), layout, shape)


def _check(name: str, input: Tensor, wanted: Shape, **parameters: Tensor | None) -> None:
    if not input._dtype.is_floating_point:
        raise not_for(name, input._dtype)
    for what, parameter in parameters.items():
        if parameter is not None:
            if parameter._layout.shape != wanted:
                raise fault(
                    "norm_features",
                    name=name,
                    shape=input._layout.shape,
                    wanted=wanted,
                    what=what,
                    given=parameter._layout.shape,
                )
            require_same_dtype(name, input, parameter)


@operation("other")
def batch_norm(
    input: Tensor,
    running_mean: Tensor | None,
    running_var: Tensor | None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    training: bool = False,
    momentum: float = 0.1,
    eps: float = 1e-5,
) -> Tensor:
    """Give each channel of (N, C, ...) a mean of 0 and a variance of 1, then scale and shift it.

    In training that is by the batch's own mean and variance, and the running ones move towards
    them by `momentum`. Otherwise it is by the running ones.
    """
    shape = input._layout.shape
    channels = input.size(1)
    parameters = {"running_mean": running_mean, "running_var": running_var}
    _check("batch_norm", input, (channels,), **parameters, weight=weight, bias=bias)
    values = _grouped(input, (shape[0], channels, prod(shape[2:])))
    count = len(values) * values.shape[2]
    if training:
        if count == 1:
            raise fault("batch_of_one", shape=shape)
        mean, centred, variance = _moments(values)
        unbiased = variance * (count / (count - 1))
        for running, latest in ((running_mean, mean), (running_var, unbiased)):
            if running is not None and count:
                running.data.mul_(1 - momentum).add_(adopt(latest[:, 0]), alpha=momentum)
    elif running_mean is None or running_var is None:
        raise fault("no_running_statistics")
    else:
        centred, variance = values - read(running_mean)[:, None], read(running_var)[:, None]
    scale = 1 / np.sqrt(variance + eps)
    centred *= scale
    return _scale_and_shift(input, weight, bias, _Standard(centred, scale, training, True))


@operation("other")
def layer_norm(
    input: Tensor,
    normalized_shape: Ints,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    eps: float = 1e-5,
) -> Tensor:
    """Give each sample's last dimensions a mean of 0 and a variance of 1, then scale and shift.

    >>> torch.nn.functional.layer_norm(torch.tensor([[1.0, 3.0], [0.0, 100.0]]), (2,))
    tensor([[-1.0000,  1.0000],
            [-1.0000,  1.0000]])
    """
    shape, inner = input._layout.shape, one_or_many(normalized_shape)
    if not inner or shape[-len(inner) :] != inner:
        raise fault("normalized_shape", wanted=inner, shape=shape)
    _check("layer_norm", input, inner, weight=weight, bias=bias)
    _, centred, variance = _moments(_grouped(input, (1, prod(shape[: -len(inner)]), prod(inner))))
    scale = 1 / np.sqrt(variance + eps)
    centred *= scale
    return _scale_and_shift(input, weight, bias, _Standard(centred, scale, True, False))
