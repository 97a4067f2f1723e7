"""``torch.linalg``. mytorch has its norms, its products and `matrix_power`."""

from __future__ import annotations

from math import inf
from typing import TYPE_CHECKING

from mytorch._left_out import module_getattr, refuse
from mytorch._operation import operation
from mytorch._size import Ints, distinct_dims, one_or_many
from mytorch._tensor_base import Tensor
from mytorch.errors import fault
from mytorch.ops import linalg
from mytorch.ops.linalg import matmul, matrix_power

__all__ = ["cross", "matmul", "matrix_norm", "matrix_power", "norm", "vector_norm"]


@operation("other")
def vector_norm(
    x: Tensor, ord: float = 2, dim: Ints | None = None, keepdim: bool = False
) -> Tensor:
    """``sum(abs(x) ** ord) ** (1 / ord)``, with the elements taken as one vector."""
    return x.norm(ord, dim, keepdim)


@operation("other")
def matrix_norm(
    input: Tensor, ord: float | str = "fro", dim: Ints = (-2, -1), keepdim: bool = False
) -> Tensor:
    """The length of a matrix's elements; for `ord` 1 its largest column sum, for inf its largest row sum."""
    if input.dim() < 2 or len(one_or_many(dim)) != 2:
        raise fault("norm_dims", ord=ord, shape=tuple(input.shape), dim=str(dim))
    rows, columns = distinct_dims(dim, input.ndim)
    if ord == "fro":
        return input.norm(2, dim, keepdim)
    if ord not in (1, -1, inf, -inf):
        refuse("torch.linalg", f"matrix_norm(ord={ord!r})")
    sums = input.norm(1, rows if ord in (1, -1) else columns, True)
    return (sums.amax if ord in (1, inf) else sums.amin)(dim, keepdim)


@operation("reduction")
def norm(
    input: Tensor, ord: float | str | None = None, dim: Ints | None = None, keepdim: bool = False
) -> Tensor:
    """`vector_norm` along one dimension, and `matrix_norm` along two.

    >>> torch.linalg.norm(torch.tensor([3.0, 4.0]))
    tensor(5.)
    """
    dims = tuple(range(input.dim())) if dim is None else one_or_many(dim)
    if ord is None:
        return vector_norm(input, 2, dim, keepdim)
    if len(dims) == 1 and not isinstance(ord, str):
        return vector_norm(input, ord, dims, keepdim)
    return matrix_norm(input, ord, dims, keepdim)


def cross(input: Tensor, other: Tensor, *, dim: int = -1) -> Tensor:
    """The cross product of 3-vectors along `dim`."""
    return linalg.cross(input, other, dim)


if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.linalg")
