"""Arithmetic on two operands, element by element, with broadcasting."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_element, as_number, not_for, require_same_dtype
from mytorch._core import adopt, read
from mytorch._dtypes import Number, dtype
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, unchanged, undefined, zero
from mytorch.errors import fault
from mytorch.ops.apply import (
    Kernel,
    apply,
    apply_floating,
    common_dtype,
    result_type,
    tensor_dtype,
)

if TYPE_CHECKING:
    from mytorch.ops.apply import Operand


_ONE = 1  # and neither 1.0 nor True, which only some dtypes take


def _scaled(combine: Kernel, alpha: Number, of: dtype) -> Kernel:
    if type(alpha) is int and alpha == 1:
        return combine
    alpha = as_number(alpha)
    if isinstance(alpha, float) and not of.is_floating_point:
        raise fault("alpha_float", alpha=alpha, dtype=of)
    if isinstance(alpha, bool) and of is not _dtypes.bool:
        raise fault("alpha_bool", alpha=alpha, dtype=of)
    factor = as_element(alpha, of)
    return lambda a, b: combine(a, b * factor)


def numbered(name: str, *operands: object) -> str:
    """PyTorch numbers the form that takes a tensor 1, and the form that takes a number 0."""
    return f"{name}Backward{int(any(map(mytorch.is_tensor, operands)))}"


def times(grad: Tensor, alpha: Number) -> Tensor:
    return grad if alpha == 1 else grad * alpha


@operation("elementwise", symbol="+")
@gradient("AddBackward0", input=unchanged, other=times)
def add(input: Operand, other: Operand, *, alpha: Number = _ONE) -> Tensor:
    """``input + alpha * other``.

    >>> torch.tensor([[10], [20]]) + torch.tensor([1, 2, 3])
    tensor([[11, 12, 13],
            [21, 22, 23]])
    """
    of = result_type(input, other)
    return apply(np.add if alpha is _ONE else _scaled(np.add, alpha, of), of, input, other)


def _is_boolean(operand: Operand) -> bool:
    return (
        operand._dtype is _dtypes.bool
        if isinstance(operand, Tensor)
        else (isinstance(operand, (bool, np.bool_)))
    )


@operation("elementwise", symbol="-")
@gradient("SubBackward0", input=unchanged, other=lambda grad, alpha: times(-grad, alpha))
def sub(input: Operand, other: Operand, *, alpha: Number = 1) -> Tensor:
    """``input - alpha * other``."""
    if _is_boolean(input) or _is_boolean(other):
        raise fault("subtract_booleans")
    of = result_type(input, other)
    return apply(_scaled(np.subtract, alpha, of), of, input, other)


def _scale(kernel: Kernel, of: dtype, input: Operand, other: Operand) -> Tensor:
    """`apply`, except that one number as the second operand is not first rounded to float16."""
    if of is _dtypes.float16 and (not isinstance(other, Tensor) or other.numel() == 1):
        exact = np.float32(other.item() if isinstance(other, Tensor) else other)
        return apply(lambda a, b: kernel(a, np.full_like(b, exact)), of, input, other)
    return apply(kernel, of, input, other)


@operation("elementwise", symbol="*")
@gradient(
    "MulBackward0", input=lambda grad, other: grad * other, other=lambda grad, input: grad * input
)
def mul(input: Operand, other: Operand) -> Tensor:
    """``input * other``, element by element. The matrix product is ``@``."""
    return _scale(np.multiply, result_type(input, other), input, other)


def _dividing(name: str, kernel: Kernel, of: dtype) -> Kernel:
    def divide(a: Any, b: Any) -> Any:
        if of is _dtypes.bool:
            raise not_for(name, of)
        if not of.is_floating_point and a.size and not b.all():
            raise fault("integer_division_by_zero", name=name)
        return kernel(a, b)

    return divide


def _divide_towards_zero(a: Any, b: Any) -> Any:
    return np.trunc(a / b) if a.dtype.kind == "f" else (a - np.fmod(a, b)) // b


def _dividend_gradient(grad: Tensor, other: Operand, rounding_mode: str | None) -> Tensor:
    return zero(grad) if rounding_mode else grad / other


def _divisor_gradient(
    grad: Tensor, input: Operand, other: Tensor, rounding_mode: str | None
) -> Tensor:
    return zero(grad) if rounding_mode else -grad * (div(input, other) / other)


@operation("elementwise", symbol="/")
@gradient(
    lambda rounding_mode: "DivBackward2" if rounding_mode else "DivBackward0",
    input=_dividend_gradient,
    other=_divisor_gradient,
)
def div(input: Operand, other: Operand, *, rounding_mode: str | None = None) -> Tensor:
    """``input / other``, a float even for integers, unless rounded by "floor" or "trunc".

    >>> torch.tensor([7, -7]) / 2
    tensor([ 3.5000, -3.5000])
    """
    of = result_type(input, other)
    if rounding_mode is None:
        return _scale(np.divide, _dtypes.floating(of), input, other)
    if rounding_mode not in ("floor", "trunc"):
        raise fault("rounding_mode", given=repr(rounding_mode))
    kernel = np.floor_divide if rounding_mode == "floor" else _divide_towards_zero
    return _scale(_dividing("div", kernel, of), of, input, other)


@operation("elementwise")
@gradient(
    "DivBackward0",
    input=lambda grad, other: grad / other,
    other=lambda grad, input, other: _divisor_gradient(grad, input, other, None),
)
def true_divide(input: Operand, other: Operand) -> Tensor:
    """``input / other``."""
    return div(input, other)


@operation("elementwise")
@gradient("NotImplemented", input=undefined("//"), other=undefined("//"))
def floor_divide(input: Operand, other: Operand) -> Tensor:
    """``input // other``, rounded down as in Python."""
    return div(input, other, rounding_mode="floor")


@operation("elementwise")
@gradient(
    lambda other: numbered("Remainder", other),
    input=unchanged,
    other=lambda grad, input, other: -grad * div(input, other, rounding_mode="floor"),
)
def remainder(input: Operand, other: Operand) -> Tensor:
    """``input % other``, with the sign of `other` as in Python."""
    of = result_type(input, other)
    kernel = _dividing("remainder", _remainder, of)
    if not isinstance(input, Tensor):
        input = adopt(np.array(input).astype(of._numpy))
    return apply(kernel, of, input, other)


def _remainder(a: Any, b: Any) -> Any:
    rest = np.fmod(a, b)  # NumPy's own remainder gives a zero the other sign
    return np.where((rest != 0) & ((rest < 0) != (b < 0)), rest + b, rest)


@operation("elementwise")
@gradient(
    lambda other: numbered("Fmod", other),
    input=unchanged,
    other=lambda grad, input, other: -grad * div(input, other, rounding_mode="trunc"),
)
def fmod(input: Tensor, other: Operand) -> Tensor:
    """The remainder with the sign of `input`, as in C."""
    of = result_type(input, other)
    return apply(_dividing("fmod", np.fmod, of), of, input, other)


def _power(base: Any, exponent: Any) -> Any:
    if base.dtype.kind == "b":
        raise not_for("pow", _dtypes.bool)
    if base.dtype.kind != "i":
        return np.power(base, exponent)
    # A negative power is a fraction, which is cut to 0 unless the base is 1 or -1.
    result = np.power(base, np.where(exponent < 0, exponent % 2, exponent))
    return np.where((exponent < 0) & (base != 1) & (base != -1), 0, result)


def _power_name(input: Operand, exponent: Operand) -> str:
    if not isinstance(exponent, Tensor):
        return "PowBackward0"
    return "PowBackward1" if isinstance(input, Tensor) else "PowBackward2"


def _base_gradient(grad: Tensor, input: Tensor, exponent: Operand) -> Tensor:
    """``x ** 0`` is constant, even at 0, where the formula would give NaN."""
    if isinstance(exponent, Tensor):
        exponent = exponent.to(grad._dtype)
        return mytorch.where(exponent == 0, 0, grad * (exponent * input ** (exponent - 1)))
    return grad * (exponent * input ** (exponent - 1)) if exponent else zero(grad)


def _exponent_gradient(grad: Tensor, input: Operand, exponent: Tensor, result: Tensor) -> Tensor:
    base = mytorch.as_tensor(input, grad._dtype)
    return grad * mytorch.where((base == 0) & (exponent >= 0), 0, result * base.log())


@operation("elementwise", symbol="**")
@gradient(_power_name, input=_base_gradient, exponent=_exponent_gradient)
def pow(input: Operand, exponent: Operand) -> Tensor:
    """``input ** exponent``."""
    of = result_type(input, exponent)
    if isinstance(exponent, Tensor):
        result = apply(_power, of, input, exponent)
        return result if isinstance(input, Tensor) else adopt(read(result).copy())
    power = as_number(exponent)
    if power < 0 and not of.is_floating_point:
        raise fault("negative_power", power=power)
    if power in (0, 1):
        return apply(np.copy if power else np.ones_like, of, input)
    element = as_element(power, of)
    if of.is_floating_point and of is not _dtypes.float16 and power in _QUICK_POWERS:
        return apply(_QUICK_POWERS[power], of, input)
    return apply(lambda base: _power(base, element), of, input)


_QUICK_POWERS: dict[float, Kernel] = {
    2: np.square,
    3: lambda x: x * x * x,
    0.5: np.sqrt,
    -0.5: lambda x: 1 / np.sqrt(x),
}


def _per_squared_radius(y: Tensor, x: Tensor) -> Tensor:
    squared = y * y + x * x
    return mytorch.where(squared == 0, 0, squared.reciprocal())


@operation("elementwise")
@gradient(
    "Atan2Backward0",
    input=lambda grad, input, other: grad * other * _per_squared_radius(input, other),
    other=lambda grad, input, other: (
        grad * -input.to(grad.dtype) * _per_squared_radius(input, other)
    ),
)
def atan2(input: Tensor, other: Tensor) -> Tensor:
    """The angle of the point whose y is `input` and whose x is `other`."""
    return apply_floating(np.arctan2, input, other)


def _floats_only(name: str, kernel: Kernel, of: dtype, *operands: Operand) -> Tensor:
    result = apply(kernel, _dtypes.floating(of), *operands)
    if not of.is_floating_point:
        raise not_for(name, of)
    return result


@operation("elementwise")
@gradient(
    "HypotBackward0",
    input=lambda grad, input, result: grad * (input / result),
    other=lambda grad, other, result: grad * (other / result),
)
def hypot(input: Tensor, other: Tensor) -> Tensor:
    """``sqrt(input**2 + other**2)``."""
    return _floats_only("hypot", np.hypot, tensor_dtype(input, other), input, other)


@operation("elementwise")
@gradient(
    "LogaddexpBackward0",
    input=lambda grad, input, other: grad / (1 + (other.to(grad.dtype) - input).exp()),
    other=lambda grad, input, other: grad / (1 + (input.to(grad.dtype) - other).exp()),
)
def logaddexp(input: Tensor, other: Tensor) -> Tensor:
    """``log(exp(input) + exp(other))``, without overflow."""
    return _floats_only("logaddexp", np.logaddexp, tensor_dtype(input, other), input, other)


@operation("elementwise")
@gradient(
    lambda weight: numbered("Lerp", weight),
    input=lambda grad, weight: grad * (1 - weight),
    end=lambda grad, weight: grad * weight,
    weight=lambda grad, input, end: grad * (end - input),
)
def lerp(input: Tensor, end: Tensor, weight: Operand) -> Tensor:
    """The point `weight` of the way from `input` to `end`."""
    require_same_dtype("lerp", input, end)
    if isinstance(weight, Tensor):
        if weight._layout.shape:
            require_same_dtype("lerp", input, weight)
        return _floats_only("lerp", _between, input._dtype, input, end, weight)
    share = as_number(weight)
    return _floats_only("lerp", lambda a, b: _between(a, b, share), input._dtype, input, end)


def _three(name: str, kernel: Kernel, value: Number, *tensors: Tensor) -> Tensor:
    of = common_dtype(*tensors)
    if of is _dtypes.bool or (name == "addcdiv" and not of.is_floating_point):
        raise not_for(name, of)
    factor = as_element(value, of)
    return apply(lambda a, b, c: a + kernel(factor * b, c), of, *tensors)


@operation("elementwise")
@gradient(
    "AddcmulBackward0",
    input=unchanged,
    tensor1=lambda grad, tensor2, value: grad * (tensor2 * value),
    tensor2=lambda grad, tensor1, value: grad * (tensor1 * value),
)
def addcmul(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """``input + value * tensor1 * tensor2``."""
    return _three("addcmul", np.multiply, value, input, tensor1, tensor2)


@operation("elementwise")
@gradient(
    "AddcdivBackward0",
    input=unchanged,
    tensor1=lambda grad, tensor2, value: grad * (value / tensor2),
    tensor2=lambda grad, tensor1, tensor2, value: -grad * (value * tensor1 / (tensor2 * tensor2)),
)
def addcdiv(input: Tensor, tensor1: Tensor, tensor2: Tensor, *, value: Number = 1) -> Tensor:
    """``input + value * tensor1 / tensor2``."""
    return _three("addcdiv", np.divide, value, input, tensor1, tensor2)


def _between(a: Any, b: Any, weight: Any) -> Any:
    """From the nearer end, so that a weight of 1 gives exactly `b`."""
    if isinstance(weight, float) and abs(weight) < 0.5:
        return a + weight * (b - a)
    return np.where(abs(weight) < 0.5, a + weight * (b - a), b + (weight - 1) * (b - a))
