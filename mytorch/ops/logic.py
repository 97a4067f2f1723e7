"""Comparisons and logic, element by element."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, overload

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_element, not_for, require_same_dtype
from mytorch._core import adopt, cast, read
from mytorch._memory_order import for_copy, for_elementwise
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.ops.apply import Kernel, apply, result_type, tensor_dtype

if TYPE_CHECKING:
    from mytorch.ops.apply import Operand


def _compare(kernel: Kernel, input: Tensor, other: Operand) -> Tensor:
    if not isinstance(input, Tensor):
        raise fault("comparison_without_tensor", given=repr(input))
    return apply(kernel, result_type(input, other), input, other)


@operation("elementwise", symbol="==")
def eq(input: Tensor, other: Operand) -> Tensor:
    """``input == other``, as a mask."""
    return _compare(np.equal, input, other)


@operation("elementwise", symbol="!=")
def ne(input: Tensor, other: Operand) -> Tensor:
    """``input != other``, as a mask."""
    return _compare(np.not_equal, input, other)


@operation("elementwise", symbol="<")
def lt(input: Tensor, other: Operand) -> Tensor:
    """``input < other``, as a mask."""
    return _compare(np.less, input, other)


@operation("elementwise", symbol="<=")
def le(input: Tensor, other: Operand) -> Tensor:
    """``input <= other``, as a mask."""
    return _compare(np.less_equal, input, other)


@operation("elementwise", symbol=">")
def gt(input: Tensor, other: Operand) -> Tensor:
    """``input > other``, as a mask.

    >>> torch.tensor([1, 5]) > 2
    tensor([False,  True])
    """
    return _compare(np.greater, input, other)


@operation("elementwise", symbol=">=")
def ge(input: Tensor, other: Operand) -> Tensor:
    """``input >= other``, as a mask."""
    return _compare(np.greater_equal, input, other)


@operation("other")
def equal(input: Tensor, other: Tensor) -> bool:
    """Whether the shapes and all the elements are equal, as one Python bool."""
    return input._layout.shape == other._layout.shape and bool(read(eq(input, other)).all())


@operation("elementwise")
def isclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> Tensor:
    """Where ``|input - other| <= atol + rtol * |other|``."""
    require_same_dtype("isclose", input, other)
    if rtol < 0 or atol < 0:
        raise fault("negative_tolerance", rtol=rtol, atol=atol)
    close = eq(input, other)
    a, b = (read(cast(each, _dtypes.floating(each._dtype))) for each in (input, other))
    return adopt(read(close) | np.isclose(a, b, rtol, atol, equal_nan), close._layout)


@operation("other")
def allclose(
    input: Tensor, other: Tensor, rtol: float = 1e-5, atol: float = 1e-8, equal_nan: bool = False
) -> bool:
    """Whether `isclose` holds everywhere, as one Python bool."""
    return bool(read(isclose(input, other, rtol, atol, equal_nan)).all())


@operation("elementwise")
def isnan(input: Tensor) -> Tensor:
    """Where the elements are NaN."""
    return ne(input, input)


@operation("elementwise")
def isinf(input: Tensor) -> Tensor:
    """Where the elements are infinite."""
    return input.abs() == np.inf if input._dtype.is_floating_point else _constant(input, False)


@operation("elementwise")
def isfinite(input: Tensor) -> Tensor:
    """Where the elements are neither infinite nor NaN."""
    if not input._dtype.is_floating_point:
        return _constant(input, True)
    return eq(input, input) * ne(input.abs(), np.inf)


def _constant(like: Tensor, answer: bool) -> Tensor:
    return adopt(np.full(like._layout.shape, answer), for_copy(like._layout))


@operation("other")
def isin(elements: Operand, test_elements: Operand, *, invert: bool = False) -> Tensor:
    """Where `elements` has a value that occurs in `test_elements`."""
    given = [mytorch.as_tensor(each) for each in (elements, test_elements)]
    if any(each._dtype is _dtypes.bool for each in given):
        raise fault("isin_booleans")
    of = result_type(elements, test_elements)
    values, wanted = (read(cast(each, of)) for each in given)
    return adopt(np.isin(values, wanted, invert=invert))


@operation("elementwise")
def logical_not(input: Tensor) -> Tensor:
    """Where the elements are zero."""
    return apply(np.logical_not, input._dtype, input)


@operation("elementwise")
def logical_and(input: Tensor, other: Tensor) -> Tensor:
    """Where both are non-zero."""
    return apply(np.logical_and, tensor_dtype(input, other), input, other)


@operation("elementwise")
def logical_or(input: Tensor, other: Tensor) -> Tensor:
    """Where either is non-zero."""
    return apply(np.logical_or, tensor_dtype(input, other), input, other)


@operation("elementwise")
def logical_xor(input: Tensor, other: Tensor) -> Tensor:
    """Where exactly one is non-zero."""
    return apply(np.logical_xor, tensor_dtype(input, other), input, other)


def _bitwise(kernel: np.ufunc, input: Operand, other: Operand, *, booleans: bool = True) -> Tensor:
    of = result_type(input, other)

    def combine(a: Any, b: Any) -> Any:
        if of.is_floating_point or (of is _dtypes.bool and not booleans):
            raise not_for(kernel.__name__, of)
        return kernel(a, b)

    return apply(combine, of, input, other)


@operation("elementwise")
def bitwise_not(input: Tensor) -> Tensor:
    """``~input``. For a mask, the opposite mask."""
    if input._dtype.is_floating_point:
        raise not_for("bitwise_not", input._dtype)
    return apply(np.invert, input._dtype, input)


@operation("elementwise", "__invert__")
def invert(input: Tensor) -> Tensor:
    if input._dtype.is_floating_point:
        raise fault("invert_floats", dtype=input._dtype)
    return bitwise_not(input)


@operation("elementwise", symbol="&")
def bitwise_and(input: Operand, other: Operand) -> Tensor:
    """``input & other``. For masks, where both are true."""
    return _bitwise(np.bitwise_and, input, other)


@operation("elementwise", symbol="|")
def bitwise_or(input: Operand, other: Operand) -> Tensor:
    """``input | other``. For masks, where either is true."""
    return _bitwise(np.bitwise_or, input, other)


@operation("elementwise")
def bitwise_xor(input: Operand, other: Operand) -> Tensor:
    """``input ^ other``. For masks, where they differ."""
    return _bitwise(np.bitwise_xor, input, other)


@operation("elementwise")
def bitwise_left_shift(input: Operand, other: Operand) -> Tensor:
    """``input << other``."""
    return _bitwise(np.left_shift, input, other, booleans=False)


@operation("elementwise")
def bitwise_right_shift(input: Operand, other: Operand) -> Tensor:
    """``input >> other``."""
    return _bitwise(np.right_shift, input, other, booleans=False)


@overload
def where(condition: Tensor) -> tuple[Tensor, ...]: ...
@overload
def where(condition: Tensor, input: Operand, other: Operand) -> Tensor: ...
@operation("other")
@gradient(
    "WhereBackward0",
    input=lambda grad, condition: grad.where(condition, 0),
    other=lambda grad, condition: grad.masked_fill(condition.bool(), 0),
)
def where(
    condition: Tensor, input: Operand | None = None, other: Operand | None = None
) -> Tensor | tuple[Tensor, ...]:
    """`input` where the condition holds and `other` elsewhere; alone, the true positions.

    >>> x = torch.tensor([3, -1, 2])
    >>> torch.where(x > 0, x, 0)
    tensor([3, 0, 2])
    """
    if input is None and other is None:
        return condition.nonzero(as_tuple=True)
    if input is None or other is None:
        raise fault("where_one_choice")
    if condition._dtype not in (_dtypes.bool, _dtypes.uint8):
        raise fault("where_condition_dtype", dtype=condition._dtype)
    of = result_type(input, other)
    tensors = [cast(condition, _dtypes.bool)] + [
        cast(each, of) if isinstance(each, Tensor) else adopt(as_element(each, of))
        for each in (input, other)
    ]
    layout = for_elementwise(*(each._layout for each in tensors))
    mask, chosen, rest = map(read, tensors)
    return adopt(np.where(mask, chosen, rest), layout)


@operation("other", "where", "This tensor where the condition holds, and `other` elsewhere.")
def where_method(input: Tensor, condition: Tensor, other: Operand) -> Tensor:
    return where(condition, input, other)
