"""Operations that work along one dimension and keep it: running totals and differences."""

from __future__ import annotations

import numpy as np

from mytorch import _dtypes, return_types
from mytorch._arguments import not_for
from mytorch._core import adopt, as_int64, cast, read
from mytorch._dtypes import dtype
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import wrap_dim
from mytorch.ops.extremes import to_positions
from mytorch.ops.reductions import widened


def lines_along(input: Tensor, dim: int) -> tuple[Array, int]:
    """The elements and the axis, with a 0-d tensor taken as a vector of one."""
    values = read(input)
    return values if values.ndim else values[None], wrap_dim(dim, values.ndim)


def shaped_like(input: Tensor, values: Array) -> Array:
    return values if input._layout.shape else values.reshape(())


def _running(name: str, combine: np.ufunc, input: Tensor, dim: int, of: dtype) -> Tensor:
    values, axis = lines_along(cast(input, of), dim)
    if of is _dtypes.bool and values.size and input._layout.shape:
        raise not_for(name, of)
    wide = {_dtypes.float16: np.float32, _dtypes.float32: np.float64}.get(of, of._numpy)
    return adopt(shaped_like(input, combine.accumulate(values, axis, wide).astype(of._numpy)))


@operation("scan")
@gradient("CumsumBackward0", input=lambda grad, dim: grad.flip(dim).cumsum(dim).flip(dim))
def cumsum(input: Tensor, dim: int, *, dtype: dtype | None = None) -> Tensor:
    """The running total along `dim`.

    >>> torch.tensor([1, 2, 3]).cumsum(0)
    tensor([1, 3, 6])
    """
    return _running("cumsum", np.add, input, dim, widened(input, dtype))


def _cumprod_gradient(grad: Tensor, input: Tensor, dim: int, result: Tensor) -> Tensor:
    """What came before each element, times what came of it. It never divides, so 0 is safe."""
    if not input._layout.shape:
        return grad
    factors, products, after = (read(each.movedim(dim, 0)) for each in (input, result, grad))
    after = after.copy()
    for place in reversed(range(1, len(after))):
        after[place - 1] += after[place] * factors[place]
    after[1:] *= products[:-1]
    return adopt(after).movedim(0, dim)


@operation("scan")
@gradient("CumprodBackward0", input=_cumprod_gradient)
def cumprod(input: Tensor, dim: int, *, dtype: dtype | None = None) -> Tensor:
    """The running product along `dim`."""
    return _running("cumprod", np.multiply, input, dim, widened(input, dtype))


def _running_best(pick: np.ufunc, input: Tensor, dim: int) -> tuple[Tensor, Tensor]:
    values, axis = lines_along(input, dim)
    best = pick.accumulate(values, axis)
    places: Array = np.indices(values.shape, sparse=True)[axis]
    records = np.where((values == best) | (values != values), places, 0)
    latest = np.maximum.accumulate(records, axis)
    return adopt(shaped_like(input, best)), adopt(shaped_like(input, as_int64(latest)))


@operation("other")
@gradient(
    "CummaxBackward0",
    input=lambda grad, input, dim, indices: to_positions(grad, input.shape, dim, indices),
)
def cummax(input: Tensor, dim: int) -> return_types.cummax:
    """The largest element so far along `dim`, and where it was last seen."""
    return return_types.cummax(*_running_best(np.maximum, input, dim))


@operation("other")
@gradient(
    "CumminBackward0",
    input=lambda grad, input, dim, indices: to_positions(grad, input.shape, dim, indices),
)
def cummin(input: Tensor, dim: int) -> return_types.cummin:
    """The smallest element so far along `dim`, and where it was last seen."""
    return return_types.cummin(*_running_best(np.minimum, input, dim))


@operation("other")
def diff(input: Tensor, n: int = 1, dim: int = -1) -> Tensor:
    """Each element minus the one before it along `dim`, taken `n` times over."""
    if not input._layout.shape or n < 0:
        raise fault("diff_arguments", shape=input._layout.shape, n=n)
    if n == 0:
        return input.clone()
    for _ in range(min(n, input.size(dim))):
        length = input.size(dim) - 1
        later, earlier = input.narrow(dim, 1, length), input.narrow(dim, 0, length)
        input = later.logical_xor(earlier) if input._dtype is _dtypes.bool else later - earlier
    return input
