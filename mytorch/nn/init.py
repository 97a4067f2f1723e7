"""``torch.nn.init``: a weight's first values. Each function writes in place, and is not recorded.

A layer adds up as many products as it has inputs, its *fan-in*. To keep the result as large as the
input was, the weights shrink with the square root of that number.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import mytorch
from mytorch._left_out import module_getattr
from mytorch._tensor import Tensor
from mytorch.autograd.mode import no_grad
from mytorch.errors import fault
from mytorch.random import Generator


@no_grad()
def uniform_(
    tensor: Tensor, a: float = 0.0, b: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Numbers spread evenly from `a` up to `b`."""
    return tensor.uniform_(a, b, generator=generator)


@no_grad()
def normal_(
    tensor: Tensor, mean: float = 0.0, std: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Numbers from a normal distribution."""
    return tensor.normal_(mean, std, generator=generator)


@no_grad()
def constant_(tensor: Tensor, val: float) -> Tensor:
    """One number everywhere."""
    return tensor.fill_(val)


def zeros_(tensor: Tensor) -> Tensor:
    """0 everywhere."""
    return constant_(tensor, 0)


def ones_(tensor: Tensor) -> Tensor:
    """1 everywhere."""
    return constant_(tensor, 1)


@no_grad()
def eye_(tensor: Tensor) -> Tensor:
    """The identity matrix."""
    return tensor.copy_(mytorch.eye(*tensor.shape))


def calculate_gain(nonlinearity: str, param: float | None = None) -> float:
    """How much larger weights should be, to make up for what an activation takes away."""
    slope = 0.01 if param is None else param
    gains: dict[str, float] = dict.fromkeys(("linear", "conv1d", "conv2d", "sigmoid"), 1)
    gains |= {
        "tanh": 5 / 3,
        "relu": math.sqrt(2),
        "leaky_relu": math.sqrt(2 / (1 + slope**2)),
        "selu": 3 / 4,
    }
    return _chosen("nonlinearity", nonlinearity, gains)


def _chosen(name: str, given: str, choices: dict[str, float]) -> float:
    if given not in choices:
        raise fault("unknown_option", name=name, given=repr(given), choices=", ".join(choices))
    return choices[given]


def _calculate_fan_in_and_fan_out(tensor: Tensor) -> tuple[int, int]:
    if tensor.ndim < 2:
        raise fault("fan_of_vector", shape=tuple(tensor.shape))
    outputs, inputs, *kernel = tensor.shape
    return inputs * math.prod(kernel), outputs * math.prod(kernel)


def _xavier_std(tensor: Tensor, gain: float) -> float:
    return gain * math.sqrt(2 / sum(_calculate_fan_in_and_fan_out(tensor)))


def _kaiming_std(tensor: Tensor, a: float, mode: str, nonlinearity: str) -> float:
    fan_in, fan_out = _calculate_fan_in_and_fan_out(tensor)
    fan = _chosen("mode", mode, {"fan_in": fan_in, "fan_out": fan_out})
    return calculate_gain(nonlinearity, a) / math.sqrt(fan or 1)


def _uniform_with(std: float, tensor: Tensor, generator: Generator | None) -> Tensor:
    return uniform_(tensor, -math.sqrt(3) * std, math.sqrt(3) * std, generator)


def xavier_uniform_(
    tensor: Tensor, gain: float = 1.0, generator: Generator | None = None
) -> Tensor:
    """Uniform numbers with a variance of 2 / (fan-in + fan-out), after Glorot and Bengio."""
    return _uniform_with(_xavier_std(tensor, gain), tensor, generator)


def xavier_normal_(tensor: Tensor, gain: float = 1.0, generator: Generator | None = None) -> Tensor:
    """Normal numbers with the variance of `xavier_uniform_`."""
    return normal_(tensor, 0, _xavier_std(tensor, gain), generator)


def kaiming_uniform_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Uniform numbers with a variance of 2 / fan-in, which suits ReLU; after He and others."""
    return _uniform_with(_kaiming_std(tensor, a, mode, nonlinearity), tensor, generator)


def kaiming_normal_(
    tensor: Tensor,
    a: float = 0,
    mode: str = "fan_in",
    nonlinearity: str = "leaky_relu",
    generator: Generator | None = None,
) -> Tensor:
    """Normal numbers with the variance of `kaiming_uniform_`."""
    return normal_(tensor, 0, _kaiming_std(tensor, a, mode, nonlinearity), generator)


# Older tutorials spell these without the underscore, and PyTorch still takes that.
uniform, normal, constant, eye = uniform_, normal_, constant_, eye_
xavier_uniform, xavier_normal = xavier_uniform_, xavier_normal_
kaiming_uniform, kaiming_normal = kaiming_uniform_, kaiming_normal_

if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.nn.init")
