"""How an elementwise operation runs: promote the dtypes, broadcast, compute, lay out."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import as_number
from mytorch._core import adopt, cast, read
from mytorch._dtypes import Number, dtype, float16, promote_types
from mytorch._memory_order import for_elementwise
from mytorch._tensor_base import Tensor
from mytorch.layout import Layout

if TYPE_CHECKING:
    Operand = Tensor | Number

Kernel = Callable[..., Any]

_SCALAR = Layout((), ())
_PLAIN = (float, int)


def common_dtype(*operands: Operand) -> dtype:
    """Tensors with dimensions decide first, then 0-d tensors, then Python numbers.

    A later group has a say only if it brings a higher category: bool < integer < floating.
    """
    groups: list[dtype | None] = [None, None, None]
    for operand in operands:
        if isinstance(operand, Tensor):
            rank, of = (0 if operand._layout.shape else 1), operand._dtype
        else:
            rank, of = 2, _dtypes.of_number(as_number(operand))
        so_far = groups[rank]
        groups[rank] = of if so_far is None or so_far is of else promote_types(so_far, of)
    return max(filter(None, groups), key=lambda each: each._category)


def result_type(tensor1: Operand, tensor2: Operand) -> dtype:
    """The dtype of ``tensor1 + tensor2``.

    >>> torch.result_type(torch.tensor([1], dtype=torch.uint8), 1000)
    torch.uint8
    """
    if isinstance(tensor1, Tensor):  # the two usual cases, without the search
        of = tensor1._dtype
        if isinstance(tensor2, Tensor):
            if of is tensor2._dtype:
                return of
        elif type(tensor2) in _PLAIN and of.is_floating_point:
            return of
    return common_dtype(tensor1, tensor2)


def apply(kernel: Kernel, of: dtype, *operands: Operand) -> Tensor:
    """Run a NumPy function on the operands, all converted to dtype `of`."""
    arrays, layouts = [], []
    for operand in operands:
        if isinstance(operand, Tensor):
            if operand._dtype is not of:
                operand = cast(operand, of)
            arrays.append(read(operand) if operand._array is None else operand._array)
            layouts.append(operand._layout)
        else:
            is_plain = type(operand) in _PLAIN and of.is_floating_point and -1e15 < operand < 1e15
            arrays.append(np.array(operand, of._numpy) if is_plain else _wrap(operand, of))
            layouts.append(_SCALAR)
    layout = for_elementwise(*layouts)
    if of is not float16:
        return adopt(kernel(*arrays), layout)
    # Processors have no half-precision arithmetic: work in float32, and round once at the end.
    result = kernel(*(array.astype(np.float32) for array in arrays))
    return adopt(result.astype(np.float16) if result.dtype.kind == "f" else result, layout)


def _wrap(number: Number, of: dtype) -> Any:
    """A number that does not fit wraps round, so ``uint8 + 300`` adds 44."""
    if type(number) is float and of.is_floating_point:
        return np.array(number, of._numpy)
    return np.array(as_number(number)).astype(of._numpy)


def apply_floating(kernel: Kernel, input: Tensor, other: Tensor | None = None) -> Tensor:
    """`apply`, for a function whose result is a float even if its input is not."""
    of = input._dtype if other is None else tensor_dtype(input, other)
    if not of.is_floating_point:
        of = _dtypes.get_default_dtype()
    return apply(kernel, of, input) if other is None else apply(kernel, of, input, other)


def tensor_dtype(input: Tensor, other: Tensor) -> dtype:
    """`result_type`, for operations that take no Python numbers."""
    return input._dtype if input._dtype is other._dtype else common_dtype(input, other)
