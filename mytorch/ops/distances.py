"""Lengths of vectors, and distances between them."""

from __future__ import annotations

from math import inf

import numpy as np

import mytorch
from mytorch._arguments import require_same_dtype
from mytorch._core import adopt, read
from mytorch._operation import operation
from mytorch._size import Ints
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.ops.reductions import axes_of, checked_flag, count_in, require_floats, spread_back

_FEW_ROWS = 25  # up to here PyTorch, too, subtracts
_DIFFERENCES_AT_ONCE = 1 << 22


def _norm_gradient(
    grad: Tensor, input: Tensor, p: float | str | None, dim: Ints | None, result: Tensor
) -> Tensor | None:
    """At 0, where a norm has a corner, the gradient is taken to be 0."""
    power = 2 if p is None or isinstance(p, str) else p
    grad, length = (spread_back(each, input.shape, dim) for each in (grad, result))
    if power == 0:
        return None
    if power == 1:
        return grad * input.sign()
    if power in (inf, -inf):
        largest = (input.abs() == length) | input.isnan()
        return grad * input.sign() * largest / largest.sum(dim, True)
    slope = input.sign() * (input.abs() / length) ** (power - 1)
    return grad * slope.masked_fill((length == 0) | (input == 0), 0)


@operation("reduction")
@gradient("LinalgVectorNormBackward0", input=_norm_gradient)
def norm(
    input: Tensor, p: float | str | None = "fro", dim: Ints | None = None, keepdim: bool = False
) -> Tensor:
    """The length of the elements taken as a vector: ``sum(abs(x) ** p) ** (1 / p)``.

    >>> torch.tensor([3.0, 4.0]).norm()
    tensor(5.)
    """
    require_floats("norm", input._dtype)
    if isinstance(p, str) and p != "fro":
        raise fault("norm_unsupported", p=p)
    power = 2 if p is None or isinstance(p, str) else p
    axes, sizes = axes_of(input, dim), np.abs(read(input), dtype=np.float64)
    if not count_in(input, axes) and (power < 0 or power == inf):
        raise fault("norm_of_nothing", p=power, shape=input._layout.shape)
    keep = checked_flag(keepdim)
    if power in (inf, -inf):
        result = (np.max if power > 0 else np.min)(sizes, axes, keepdims=keep)
    elif power == 0:
        result = (sizes != 0).sum(axes, keepdims=keep)
    else:
        result = (sizes**power).sum(axes, keepdims=keep) ** (1 / power)
    return adopt(result.astype(input._dtype._numpy))


def _pull(grad: Tensor, own: Tensor, others: Tensor, distances: Tensor) -> Tensor:
    """Each row is pulled straight away from each of the others; a twin has no direction."""
    weights = (grad / distances).masked_fill(distances == 0, 0)
    return weights.sum(-1, True) * own - weights @ others


@operation("step")
@gradient(
    "EuclideanDistBackward0",
    x1=lambda grad, x1, x2, result: _pull(grad, x1, x2, result),
    x2=lambda grad, x1, x2, result: _pull(grad.mT, x2, x1, result.mT),
)
def _by_product(x1: Tensor, x2: Tensor) -> Tensor:
    """``|a - b|² = |a|² + |b|² - 2 a·b``, in float64 because the terms nearly cancel."""
    a, b = x1.double(), x2.double()
    squares = (a @ b.mT).mul_(-2).add_(a.square().sum(-1, True))
    return squares.add_(b.square().sum(-1).unsqueeze(-2)).relu().sqrt().to(x1._dtype)


@operation("other")
def cdist(x1: Tensor, x2: Tensor, p: float = 2.0) -> Tensor:
    """The distance between each row of `x1` and each row of `x2`.

    >>> torch.cdist(torch.zeros(1, 2), torch.tensor([[3.0, 4.0], [0.0, 1.0]]))
    tensor([[5., 1.]])
    """
    left, right = x1._layout.shape, x2._layout.shape
    if min(len(left), len(right)) < 2 or left[-1] != right[-1] or p < 0:
        raise fault("cdist_arguments", left=left, right=right, p=p)
    require_same_dtype("cdist", x1, x2)
    if p == 2 and max(left[-2], right[-2]) > _FEW_ROWS and x1._dtype.is_floating_point:
        return _by_product(x1, x2)
    strips = x1.split(max(_DIFFERENCES_AT_ONCE // max(x2.numel(), 1), 1), -2)
    return mytorch.cat([(rows.unsqueeze(-2) - x2.unsqueeze(-3)).norm(p, -1) for rows in strips], -2)
