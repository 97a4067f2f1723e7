"""Testing a gradient against finite differences."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import mytorch
from mytorch._core import read
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.passes import grad
from mytorch.errors import fault


def gradcheck(
    func: Callable[..., Any],
    inputs: Tensor | Sequence[Any],
    *,
    eps: float = 1e-6,
    atol: float = 1e-5,
    rtol: float = 1e-3,
    raise_exception: bool = True,
) -> bool:
    """Nudge each element of each input by `eps`, and see that the results move as autograd says.

    The inputs should be float64: in float32, rounding is larger than the nudge.

    >>> x = torch.tensor([1.0, 2.0], dtype=torch.float64, requires_grad=True)
    >>> torch.autograd.gradcheck(torch.sin, (x,))
    True
    """
    args = tuple(inputs) if isinstance(inputs, (tuple, list)) else (inputs,)
    checked = {at: x for at, x in enumerate(args) if mytorch.is_tensor(x) and x.requires_grad}
    if not checked:
        raise fault("gradcheck_no_input")

    def run() -> list[Tensor]:
        returned = func(*args)
        results = returned if isinstance(returned, (tuple, list)) else [returned]
        return [each for each in results if mytorch.is_tensor(each) and each.is_floating_point()]

    for place, input in checked.items():
        _check_input(place, input)
        measured = _measured(run, input, eps)
        for number, result in enumerate(run()):
            claimed = _claimed(result, input)
            wrong = np.argwhere(~np.isclose(claimed, measured[number], rtol, atol))
            if len(wrong) and raise_exception:
                at, split = tuple(wrong[0].tolist()), input.ndim
                raise fault(
                    "gradcheck_mismatch",
                    result=number,
                    result_index=list(at[split:]),
                    input=place,
                    input_index=list(at[:split]),
                    claimed=float(claimed[at]),
                    measured=float(measured[number][at]),
                    wrong=len(wrong),
                    total=claimed.size,
                )
            if len(wrong):
                return False
    return True


def _check_input(place: int, input: Tensor) -> None:
    if input._dtype is not mytorch.float64:
        warnings.warn(
            f"input {place} is {input._dtype}, not float64, so this check will probably fail",
            UserWarning,
            stacklevel=3,
        )
    if any(size > 1 and not step for size, step in zip(input.shape, input.stride(), strict=True)):
        raise fault("gradcheck_zero_stride", place=place)


def _measured(run: Callable[[], list[Tensor]], input: Tensor, eps: float) -> list[Array]:
    """For each result, the derivatives by central differences: input's shape + result's shape."""
    slopes = [np.zeros((*input.shape, *result.shape)) for result in run()]
    elements = read(input)
    for at in np.ndindex(*input.shape):
        original, sides = elements[at], []
        try:
            for nudge in (eps, -eps):
                elements[at] = original + nudge
                sides.append([read(result).astype(np.float64) for result in run()])
        finally:
            elements[at] = original
        for slope, above, below in zip(slopes, *sides, strict=True):
            slope[at] = (above - below) / (2 * eps)
    return slopes


def _claimed(result: Tensor, input: Tensor) -> Array:
    """The same table from autograd: one backward pass for each element of the result."""
    slopes = np.zeros((*input.shape, *result.shape))
    for at in np.ndindex(*result.shape) if result.requires_grad else ():
        seed = result.new_zeros(result.shape)
        seed[at] = -2  # with 1, a rule that forgot to multiply by grad would pass
        (row,) = grad(result, input, seed, retain_graph=True, materialize_grads=True)
        slopes[(..., *at)] = read(row) / -2
    return slopes
