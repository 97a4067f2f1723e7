"""Mathematical functions of one tensor, element by element."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from mytorch import _dtypes
from mytorch._core import adopt, not_for, read
from mytorch._memory_order import for_copy
from mytorch._operation import operation
from mytorch.ops.mapping import Kernel, apply, apply_floating

if TYPE_CHECKING:
    from mytorch._tensor import Tensor


def _keeping_dtype(name: str, kernel: Kernel, input: Tensor) -> Tensor:
    if input._dtype is _dtypes.bool:
        raise not_for(name, input._dtype)
    return apply(kernel, input._dtype, input)


def _rounding(name: str, kernel: Kernel, input: Tensor) -> Tensor:
    return _keeping_dtype(name, kernel if input._dtype.is_floating_point else np.copy, input)


def _refuse_booleans(name: str, input: Tensor) -> None:
    if input._dtype is _dtypes.bool:
        raise RuntimeError(f"{name} makes no sense for booleans; to invert a mask, write ~mask")


@operation
def neg(input: Tensor) -> Tensor:
    """``-input``."""
    _refuse_booleans("neg", input)
    return apply(np.negative, input._dtype, input)


@operation
def positive(input: Tensor) -> Tensor:
    """``+input``: the tensor itself."""
    _refuse_booleans("positive", input)
    return input


@operation
def abs(input: Tensor) -> Tensor:
    """The absolute value of each element."""
    return _keeping_dtype("abs", np.abs, input)


@operation
def sign(input: Tensor) -> Tensor:
    """-1, 0 or 1, by the sign of each element. NaN gives 0."""

    def signs(x: Any) -> Any:
        return ((x > 0).astype(np.int8) - (x < 0)).astype(x.dtype)

    return apply(signs, input._dtype, input)


@operation
def square(input: Tensor) -> Tensor:
    """``input ** 2``."""
    return input.pow(2)


@operation
def relu(input: Tensor) -> Tensor:
    """Each element, or 0 where it is negative."""
    _refuse_booleans("relu", input)
    return apply(lambda x: np.maximum(0, x), input._dtype, input)


@operation
def round(input: Tensor, *, decimals: int | None = None) -> Tensor:
    """Round to the nearest whole number, or to so many decimals. A half goes to the even side.

    >>> torch.tensor([0.5, 1.5, 2.5]).round()
    tensor([0., 2., 2.])
    """
    if decimals is not None and not input._dtype.is_floating_point:
        raise not_for("round with decimals", input._dtype)
    return _rounding("round", lambda x: np.round(x, decimals or 0), input)


@operation
def floor(input: Tensor) -> Tensor:
    """Round down."""
    return _rounding("floor", np.floor, input)


@operation
def ceil(input: Tensor) -> Tensor:
    """Round up."""
    return _rounding("ceil", np.ceil, input)


@operation
def trunc(input: Tensor) -> Tensor:
    """Round towards 0."""
    return _rounding("trunc", np.trunc, input)


@operation
def frac(input: Tensor) -> Tensor:
    """What `trunc` cuts off."""
    if not input._dtype.is_floating_point:
        raise not_for("frac", input._dtype)
    return apply(lambda x: x - np.trunc(x), input._dtype, input)


@operation
def nan_to_num(
    input: Tensor, nan: float | None = 0.0, posinf: float | None = None, neginf: float | None = None
) -> Tensor:
    """Replace NaN with 0, and infinities with the dtype's limits, or with the numbers given."""
    values = np.nan_to_num(read(input), nan=nan or 0.0, posinf=posinf, neginf=neginf)
    return adopt(values, for_copy(input._layout))


@operation
def deg2rad(input: Tensor) -> Tensor:
    """Degrees to radians."""
    return adopt(read(apply_floating(np.deg2rad, input)), for_copy(input._layout))


@operation
def rad2deg(input: Tensor) -> Tensor:
    """Radians to degrees."""
    return adopt(read(apply_floating(np.rad2deg, input)), for_copy(input._layout))


@operation
def sqrt(input: Tensor) -> Tensor:
    """The square root of each element.

    >>> torch.tensor([4, 9]).sqrt()
    tensor([2., 3.])
    """
    return apply_floating(np.sqrt, input)


@operation
def rsqrt(input: Tensor) -> Tensor:
    """``1 / sqrt(input)``."""
    return apply_floating(lambda x: 1 / np.sqrt(x), input)


@operation
def reciprocal(input: Tensor) -> Tensor:
    """``1 / input``."""
    return apply_floating(np.reciprocal, input)


@operation
def exp(input: Tensor) -> Tensor:
    """e raised to each element."""
    return apply_floating(np.exp, input)


@operation
def exp2(input: Tensor) -> Tensor:
    """2 raised to each element."""
    return apply_floating(np.exp2, input)


@operation
def expm1(input: Tensor) -> Tensor:
    """``exp(input) - 1``, precise near 0."""
    return apply_floating(np.expm1, input)


@operation
def log(input: Tensor) -> Tensor:
    """The natural logarithm."""
    return apply_floating(np.log, input)


@operation
def log2(input: Tensor) -> Tensor:
    """The logarithm to base 2."""
    return apply_floating(np.log2, input)


@operation
def log10(input: Tensor) -> Tensor:
    """The logarithm to base 10."""
    return apply_floating(np.log10, input)


@operation
def log1p(input: Tensor) -> Tensor:
    """``log(1 + input)``, precise near 0."""
    return apply_floating(np.log1p, input)


@operation
def sin(input: Tensor) -> Tensor:
    """The sine of angles in radians."""
    return apply_floating(np.sin, input)


@operation
def cos(input: Tensor) -> Tensor:
    """The cosine of angles in radians."""
    return apply_floating(np.cos, input)


@operation
def tan(input: Tensor) -> Tensor:
    """The tangent of angles in radians."""
    return apply_floating(np.tan, input)


@operation
def asin(input: Tensor) -> Tensor:
    """The inverse of `sin`."""
    return apply_floating(np.arcsin, input)


@operation
def acos(input: Tensor) -> Tensor:
    """The inverse of `cos`."""
    return apply_floating(np.arccos, input)


@operation
def atan(input: Tensor) -> Tensor:
    """The inverse of `tan`."""
    return apply_floating(np.arctan, input)


@operation
def sinh(input: Tensor) -> Tensor:
    """The hyperbolic sine."""
    return apply_floating(np.sinh, input)


@operation
def cosh(input: Tensor) -> Tensor:
    """The hyperbolic cosine."""
    return apply_floating(np.cosh, input)


@operation
def tanh(input: Tensor) -> Tensor:
    """The hyperbolic tangent."""
    return apply_floating(np.tanh, input)


@operation
def asinh(input: Tensor) -> Tensor:
    """The inverse of `sinh`."""
    return apply_floating(np.arcsinh, input)


@operation
def acosh(input: Tensor) -> Tensor:
    """The inverse of `cosh`."""
    return apply_floating(np.arccosh, input)


@operation
def atanh(input: Tensor) -> Tensor:
    """The inverse of `tanh`."""
    return apply_floating(np.arctanh, input)


@operation
def sigmoid(input: Tensor) -> Tensor:
    """``1 / (1 + exp(-input))``, which lies between 0 and 1."""
    return apply_floating(lambda x: 1 / (1 + np.exp(-x)), input)


@operation
def erf(input: Tensor) -> Tensor:
    """The error function."""
    return apply_floating(lambda x: np.vectorize(math.erf, otypes=[x.dtype])(x), input)
