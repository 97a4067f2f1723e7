"""Mathematical functions of one tensor, element by element."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import not_for
from mytorch._core import adopt, read
from mytorch._memory_order import for_copy
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, unchanged, zero
from mytorch.errors import fault, phrase
from mytorch.ops.apply import Kernel, apply, apply_floating


def _keeping_dtype(name: str, kernel: Kernel, input: Tensor) -> Tensor:
    if input._dtype is _dtypes.bool:
        raise not_for(name, input._dtype)
    return apply(kernel, input._dtype, input)


def _rounding(name: str, kernel: Kernel, input: Tensor) -> Tensor:
    return _keeping_dtype(name, kernel if input._dtype.is_floating_point else np.copy, input)


def _refuse_booleans(name: str, input: Tensor) -> None:
    if input._dtype is _dtypes.bool:
        raise fault("sign_of_booleans", name=name)


@operation("elementwise")
@gradient("NegBackward0", input=lambda grad: -grad)
def neg(input: Tensor) -> Tensor:
    """``-input``."""
    _refuse_booleans("neg", input)
    return apply(np.negative, input._dtype, input)


@operation("elementwise")
def positive(input: Tensor) -> Tensor:
    """``+input``: the tensor itself."""
    _refuse_booleans("positive", input)
    return input


@operation("elementwise")
@gradient("AbsBackward0", input=lambda grad, input: grad * input.sign())
def abs(input: Tensor) -> Tensor:
    """The absolute value of each element."""
    return _keeping_dtype("abs", np.abs, input)


@operation("elementwise")
@gradient("SignBackward0", input=zero)
def sign(input: Tensor) -> Tensor:
    """-1, 0 or 1, by the sign of each element. NaN gives 0."""

    def signs(x: Any) -> Any:
        return ((x > 0).astype(np.int8) - (x < 0)).astype(x.dtype)

    return apply(signs, input._dtype, input)


@operation("elementwise")
@gradient("PowBackward0", input=lambda grad, input: grad * (2 * input))
def square(input: Tensor) -> Tensor:
    """``input ** 2``."""
    return input.pow(2)


def _where_positive(result: Any, grad: Any) -> Any:
    """Multiplies the bits: a float would give ``inf * 0 == nan``, and a mask is far slower."""
    return (grad.view(f"i{grad.itemsize}") * ~(result <= 0)).view(grad.dtype)


@operation("elementwise")
@gradient(
    "ReluBackward0", input=lambda grad, result: apply(_where_positive, grad._dtype, result, grad)
)
def relu(input: Tensor) -> Tensor:
    """Each element, or 0 where it is negative."""
    _refuse_booleans("relu", input)
    return apply(lambda x: np.maximum(0, x), input._dtype, input)


@operation("elementwise")
@gradient(lambda decimals: f"RoundBackward{int(decimals is not None)}", input=zero)
def round(input: Tensor, *, decimals: int | None = None) -> Tensor:
    """Round to the nearest whole number, or to so many decimals. A half goes to the even side.

    >>> torch.tensor([0.5, 1.5, 2.5]).round()
    tensor([0., 2., 2.])
    """
    if decimals is not None and not input._dtype.is_floating_point:
        raise not_for(phrase("round_with_decimals"), input._dtype)
    return _rounding("round", lambda x: np.round(x, decimals or 0), input)


@operation("elementwise")
@gradient("FloorBackward0", input=zero)
def floor(input: Tensor) -> Tensor:
    """Round down."""
    return _rounding("floor", np.floor, input)


@operation("elementwise")
@gradient("CeilBackward0", input=zero)
def ceil(input: Tensor) -> Tensor:
    """Round up."""
    return _rounding("ceil", np.ceil, input)


@operation("elementwise")
@gradient("TruncBackward0", input=zero)
def trunc(input: Tensor) -> Tensor:
    """Round towards 0."""
    return _rounding("trunc", np.trunc, input)


@operation("elementwise")
@gradient("FracBackward0", input=unchanged)
def frac(input: Tensor) -> Tensor:
    """What `trunc` cuts off."""
    if not input._dtype.is_floating_point:
        raise not_for("frac", input._dtype)
    return apply(lambda x: x - np.trunc(x), input._dtype, input)


@operation("elementwise")
@gradient("NanToNumBackward0", input=lambda grad, input: grad * input.isfinite())
def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """Replace NaN with 0, and infinities with the dtype's limits, or with the numbers given."""
    values = np.nan_to_num(read(input), nan=nan or 0.0, posinf=posinf, neginf=neginf)
    return adopt(values, for_copy(input._layout))


@operation("elementwise")
@gradient("Deg2RadBackward0", input=lambda grad: grad.deg2rad())
def deg2rad(input: Tensor) -> Tensor:
    """Degrees to radians."""
    return adopt(read(apply_floating(np.deg2rad, input)), for_copy(input._layout))


@operation("elementwise")
@gradient("Rad2DegBackward0", input=lambda grad: grad.rad2deg())
def rad2deg(input: Tensor) -> Tensor:
    """Radians to degrees."""
    return adopt(read(apply_floating(np.rad2deg, input)), for_copy(input._layout))


@operation("elementwise")
@gradient("SqrtBackward0", input=lambda grad, result: grad / (2 * result))
def sqrt(input: Tensor) -> Tensor:
    """The square root of each element.

    >>> torch.tensor([4, 9]).sqrt()
    tensor([2., 3.])
    """
    return apply_floating(np.sqrt, input)


@operation("elementwise")
@gradient("RsqrtBackward0", input=lambda grad, result: -0.5 * grad * result**3)
def rsqrt(input: Tensor) -> Tensor:
    """``1 / sqrt(input)``."""
    return apply_floating(lambda x: 1 / np.sqrt(x), input)


@operation("elementwise")
@gradient("ReciprocalBackward0", input=lambda grad, result: -grad * result**2)
def reciprocal(input: Tensor) -> Tensor:
    """``1 / input``."""
    return apply_floating(np.reciprocal, input)


@operation("elementwise")
@gradient("ExpBackward0", input=lambda grad, result: grad * result)
def exp(input: Tensor) -> Tensor:
    """e raised to each element."""
    return apply_floating(np.exp, input)


@operation("elementwise")
@gradient("Exp2Backward0", input=lambda grad, result: grad * result * math.log(2))
def exp2(input: Tensor) -> Tensor:
    """2 raised to each element."""
    return apply_floating(np.exp2, input)


@operation("elementwise")
@gradient("Expm1Backward0", input=lambda grad, result: grad * (result + 1))
def expm1(input: Tensor) -> Tensor:
    """``exp(input) - 1``, precise near 0."""
    return apply_floating(np.expm1, input)


@operation("elementwise")
@gradient("LogBackward0", input=lambda grad, input: grad / input)
def log(input: Tensor) -> Tensor:
    """The natural logarithm."""
    return apply_floating(np.log, input)


@operation("elementwise")
@gradient("Log2Backward0", input=lambda grad, input: grad / (input * math.log(2)))
def log2(input: Tensor) -> Tensor:
    """The logarithm to base 2."""
    return apply_floating(np.log2, input)


@operation("elementwise")
@gradient("Log10Backward0", input=lambda grad, input: grad / (input * math.log(10)))
def log10(input: Tensor) -> Tensor:
    """The logarithm to base 10."""
    return apply_floating(np.log10, input)


@operation("elementwise")
@gradient("Log1PBackward0", input=lambda grad, input: grad / (input + 1))
def log1p(input: Tensor) -> Tensor:
    """``log(1 + input)``, precise near 0."""
    return apply_floating(np.log1p, input)


@operation("elementwise")
@gradient("SinBackward0", input=lambda grad, input: grad * input.cos())
def sin(input: Tensor) -> Tensor:
    """The sine of angles in radians."""
    return apply_floating(np.sin, input)


@operation("elementwise")
@gradient("CosBackward0", input=lambda grad, input: grad * -input.sin())
def cos(input: Tensor) -> Tensor:
    """The cosine of angles in radians."""
    return apply_floating(np.cos, input)


@operation("elementwise")
@gradient("TanBackward0", input=lambda grad, result: grad * (1 + result**2))
def tan(input: Tensor) -> Tensor:
    """The tangent of angles in radians."""
    return apply_floating(np.tan, input)


@operation("elementwise")
@gradient("AsinBackward0", input=lambda grad, input: grad * (1 - input**2).rsqrt())
def asin(input: Tensor) -> Tensor:
    """The inverse of `sin`."""
    return apply_floating(np.arcsin, input)


@operation("elementwise")
@gradient("AcosBackward0", input=lambda grad, input: grad * -(1 - input**2).rsqrt())
def acos(input: Tensor) -> Tensor:
    """The inverse of `cos`."""
    return apply_floating(np.arccos, input)


@operation("elementwise")
@gradient("AtanBackward0", input=lambda grad, input: grad / (input**2 + 1))
def atan(input: Tensor) -> Tensor:
    """The inverse of `tan`."""
    return apply_floating(np.arctan, input)


@operation("elementwise")
@gradient("SinhBackward0", input=lambda grad, input: grad * input.cosh())
def sinh(input: Tensor) -> Tensor:
    """The hyperbolic sine."""
    return apply_floating(np.sinh, input)


@operation("elementwise")
@gradient("CoshBackward0", input=lambda grad, input: grad * input.sinh())
def cosh(input: Tensor) -> Tensor:
    """The hyperbolic cosine."""
    return apply_floating(np.cosh, input)


@operation("elementwise")
@gradient("TanhBackward0", input=lambda grad, result: grad * (1 - result**2))
def tanh(input: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return apply_floating(np.tanh, input)


@operation("elementwise")
@gradient("AsinhBackward0", input=lambda grad, input: grad * (input**2 + 1).rsqrt())
def asinh(input: Tensor) -> Tensor:
    """The inverse of `sinh`."""
    return apply_floating(np.arcsinh, input)


@operation("elementwise")
@gradient("AcoshBackward0", input=lambda grad, input: grad * (input**2 - 1).rsqrt())
def acosh(input: Tensor) -> Tensor:
    """The inverse of `cosh`."""
    return apply_floating(np.arccosh, input)


@operation("elementwise")
@gradient("AtanhBackward0", input=lambda grad, input: grad / (1 - input**2))
def atanh(input: Tensor) -> Tensor:
    """The inverse of `tanh`."""
    return apply_floating(np.arctanh, input)


@operation("elementwise")
@gradient("SigmoidBackward0", input=lambda grad, result: grad * (1 - result) * result)
def sigmoid(input: Tensor) -> Tensor:
    """``1 / (1 + exp(-input))``, which lies between 0 and 1."""
    return apply_floating(lambda x: 1 / (1 + np.exp(-x)), input)


@operation("elementwise")
@gradient(
    "ErfBackward0", input=lambda grad, input: grad * (-(input**2)).exp() * (2 / math.sqrt(math.pi))
)
def erf(input: Tensor) -> Tensor:
    """The error function."""
    return apply_floating(lambda x: np.vectorize(math.erf, otypes=[x.dtype])(x), input)
