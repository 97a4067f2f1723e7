"""The activation functions that a tensor does not have as methods."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

import mytorch
from mytorch._arguments import not_for
from mytorch._core import read
from mytorch._dtypes import HALF
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.ops.apply import Kernel, apply

# Abramowitz and Stegun, formula 26.2.17: the normal distribution's tail, to within 7.5e-8.
_TAIL_STRETCH = 0.2316419
_TAIL_POLYNOMIAL = (1.330274429, -1.821255978, 1.781477937, -0.356563782, 0.319381530)
_PEAK = 1 / math.sqrt(2 * math.pi)
_CUBIC = 0.044715


def _each(name: str, kernel: Kernel, input: Tensor) -> Tensor:
    if not input._dtype.is_floating_point:
        raise not_for(name, input._dtype)
    return apply(kernel, input._dtype, input)


@operation("elementwise")
@gradient(
    "LeakyReluBackward0",
    input=lambda grad, input, negative_slope: mytorch.where(input > 0, grad, grad * negative_slope),
)
def leaky_relu(input: Tensor, negative_slope: float = 0.01) -> Tensor:
    return _each("leaky_relu", lambda x: np.where(x > 0, x, x * negative_slope), input)


@operation("elementwise")
@gradient(
    "EluBackward0",
    input=lambda grad, input, alpha: mytorch.where(input > 0, grad, grad * alpha * input.exp()),
)
def elu(input: Tensor, alpha: float = 1.0) -> Tensor:
    return _each("elu", lambda x: np.where(x > 0, x, alpha * np.expm1(x)), input)


@operation("elementwise")
@gradient(
    "HardtanhBackward0",
    input=lambda grad, input, min_val, max_val: grad.masked_fill(
        (input <= min_val) | (input >= max_val), 0
    ),
)
def hardtanh(input: Tensor, min_val: float = -1.0, max_val: float = 1.0) -> Tensor:
    return input.clamp(min_val, max_val).to(input._dtype)


def _silu_gradient(grad: Tensor, input: Tensor) -> Tensor:
    gate = input.sigmoid()
    return grad * gate * (1 + input * (1 - gate))


@operation("elementwise")
@gradient("SiluBackward0", input=_silu_gradient)
def silu(input: Tensor) -> Tensor:
    return _each("silu", lambda x: x / (1 + np.exp(-x)), input)


@operation("elementwise")
@gradient(
    "SoftplusBackward0",
    input=lambda grad, input, beta, threshold: mytorch.where(
        input * beta > threshold, grad, grad * (input * beta).sigmoid()
    ),
)
def softplus(input: Tensor, beta: float = 1.0, threshold: float = 20.0) -> Tensor:
    """``log(1 + exp(beta * input)) / beta``: a `relu` with its corner rounded."""
    return _each(
        "softplus",
        lambda x: np.where(x * beta > threshold, x, np.log1p(np.exp(x * beta)) / beta),
        input,
    )


@operation("elementwise")
@gradient("LogSigmoidBackward0", input=lambda grad, input: grad * (-input).sigmoid())
def logsigmoid(input: Tensor) -> Tensor:
    """The logarithm of `sigmoid`, computed without passing through tiny numbers."""
    return _each("logsigmoid", lambda x: -np.logaddexp(0, -x), input)


def _normal_curve(x: Array) -> tuple[Any, Any]:
    """The standard normal distribution's area to the left of x, and its height at x."""
    height = np.exp(x * x * -0.5)
    height *= _PEAK
    if x.dtype == np.float64:  # NumPy has no erf, and only float32 can do with the quick formula
        return np.vectorize(math.erfc, otypes=[x.dtype])(-x / math.sqrt(2)) / 2, height
    t = (1 / _TAIL_STRETCH) / (np.abs(x) + 1 / _TAIL_STRETCH)
    tail = t * _TAIL_POLYNOMIAL[0]
    for coefficient in _TAIL_POLYNOMIAL[1:]:
        tail += coefficient
        tail *= t
    tail *= height
    return np.abs((x > 0) - tail), height


def _tanh_curve(x: Array) -> tuple[Any, Any]:
    """Nearly the same two, from a tanh."""
    square = x * x
    wave = np.tanh(2 * _PEAK * x * (1 + _CUBIC * square))
    return (1 + wave) / 2, _PEAK * (1 - wave * wave) * (1 + 3 * _CUBIC * square)


_CURVES = {"none": _normal_curve, "tanh": _tanh_curve}


def _gelu_gradient(grad: Tensor, input: Tensor, curve: tuple[Any, Any]) -> Tensor:
    area, height = curve
    return apply(lambda share, x: share * (area + x * height), input._dtype, grad, input)


@operation("step")
@gradient("GeluBackward0", input=_gelu_gradient)
def _gelu(input: Tensor, curve: tuple[Any, Any]) -> Tensor:
    return apply(lambda x: x * curve[0], input._dtype, input)


@operation("elementwise")
def gelu(input: Tensor, approximate: str = "none") -> Tensor:
    """Each element, times the chance that a standard normal number is below it.

    >>> torch.nn.functional.gelu(torch.tensor([-1.0, 0.0, 1.0]))
    tensor([-0.1587,  0.0000,  0.8413])
    """
    if approximate not in _CURVES:
        raise fault("gelu_approximate", given=repr(approximate))
    if not input._dtype.is_floating_point:
        raise not_for("gelu", input._dtype)
    x = read(input)  # the gradient needs the same curve, which is slow to work out
    return _gelu(input, _CURVES[approximate](x.astype(np.float32) if x.dtype == HALF else x))
