"""Matrix products."""

from __future__ import annotations

from math import prod
from typing import TYPE_CHECKING, Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import as_element, not_for, require_same_dtype
from mytorch._core import adopt, read
from mytorch._dtypes import HALF, Number
from mytorch._memory_order import contiguous_format
from mytorch._operation import body_of, operation
from mytorch._size import as_ints, distinct_dims
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault, phrase
from mytorch.language import Text
from mytorch.layout import Layout, Shape, broadcast_shapes, wrap_dim
from mytorch.ops.arithmetic import times
from mytorch.ops.creation import eye

if TYPE_CHECKING:
    from collections.abc import Sequence


def _matrix_product(a: Array, b: Array) -> Any:
    if a.dtype == HALF:
        return np.matmul(a, b, dtype=np.float32).astype(np.float16)
    return a.dot(b) if a.ndim == b.ndim == 2 else np.matmul(a, b)  # the first starts sooner


def _product_name(input_shape: Shape, other_shape: Shape) -> str:
    names = {
        (1, 1): "DotBackward0",
        (2, 1): "MvBackward0",
        (1, 2): "SqueezeBackward4",
        (2, 2): "MmBackward0",
    }
    return names.get((len(input_shape), len(other_shape)), "UnsafeViewBackward0")


def _left_gradient(grad: Tensor, other: Tensor, input_shape: Shape) -> Tensor:
    """``grad @ other.mT``. A vector counts as a row on the left, and a column on the right."""
    if other.ndim == 1:
        return grad.unsqueeze(-1) * other
    if len(input_shape) == 1:
        grad = grad.unsqueeze(-2)
    return adopt(_matrix_product(read(grad), read(other).mT))


def _right_gradient(grad: Tensor, input: Tensor, other_shape: Shape) -> Tensor:
    """``input.mT @ grad``."""
    if len(other_shape) == 1:
        return grad.unsqueeze(-1) * input
    if input.ndim == 1:
        return input.unsqueeze(-1) * grad.unsqueeze(-2)
    return adopt(_matrix_product(read(input).mT, read(grad)))


def _advice(left: Shape, right: Shape) -> Text:
    """Suggest a transpose only where it would make the inner sizes agree."""
    if len(right) > 1 and left[-1] == right[-1]:
        return phrase("transpose_second")
    if len(left) > 1 and left[-2] == right[-2 if len(right) > 1 else 0]:
        return phrase("transpose_first")
    return phrase("match_inner_sizes")


@operation("product", symbol="@")
@gradient(_product_name, input=_left_gradient, other=_right_gradient)
def matmul(input: Tensor, other: Tensor) -> Tensor:
    """``input @ other``: a product of the last two dimensions, with the others broadcast.

    >>> (torch.ones(10, 2, 3) @ torch.ones(3, 4)).shape
    torch.Size([10, 2, 4])
    """
    a, b = read(input), read(other)
    if not (a.ndim and b.ndim):
        raise fault("matmul_scalar", shapes=(a.shape, b.shape))
    inner = b.shape[-2 if b.ndim > 1 else 0]
    if a.shape[-1] != inner:
        raise fault(
            "matmul_sizes",
            shapes=(a.shape, b.shape),
            left=a.shape[-1],
            right=inner,
            advice=_advice(a.shape, b.shape),
        )
    if a.ndim > 2 and b.ndim > 2:
        broadcast_shapes(a.shape[:-2], b.shape[:-2])
    if input._dtype is not other._dtype:
        require_same_dtype(phrase("matrix_product"), input, other)
    if input._dtype is _dtypes.bool and a.size and b.size:
        raise not_for(phrase("matrix_product"), input._dtype)
    return adopt(_matrix_product(a, b))


_multiply = body_of(matmul)


def _exactly(name: str, input: Tensor, other: Tensor, ndims: tuple[int, int]) -> None:
    shapes = input._layout.shape, other._layout.shape
    if tuple(map(len, shapes)) != ndims:
        raise fault("product_dimensions", name=name, ndims=ndims, shapes=shapes)


@operation("product")
def dot(input: Tensor, tensor: Tensor) -> Tensor:
    """The dot product of two vectors."""
    _exactly("dot", input, tensor, (1, 1))
    return matmul(input, tensor)


@operation("product")
def mv(input: Tensor, vec: Tensor) -> Tensor:
    """A matrix times a vector."""
    input.size(0)  # a 0-d tensor is an IndexError here
    _exactly("mv", input, vec, (2, 1))
    return matmul(input, vec)


@operation("product")
def mm(input: Tensor, mat2: Tensor) -> Tensor:
    """A matrix times a matrix, with no broadcasting."""
    _exactly("mm", input, mat2, (2, 2))
    return matmul(input, mat2)


@operation("product")
@gradient(
    "BmmBackward0",
    input=lambda grad, mat2: grad @ mat2.mT,
    mat2=lambda grad, input: input.mT @ grad,
)
def bmm(input: Tensor, mat2: Tensor) -> Tensor:
    """A batch of matrices times an equally long batch: (B, N, M) @ (B, M, P) is (B, N, P)."""
    _exactly("bmm", input, mat2, (3, 3))
    if len(input) != len(mat2):
        raise fault("bmm_batches", left=len(input), right=len(mat2))
    return matmul(input, mat2)


def _second_matrix_gradient(
    grad: Tensor, mat1: Tensor, mat2_layout: Layout, alpha: Number
) -> Tensor:
    """Laid out as `mat2` is. A layer passes ``weight.t()``, and this spares it a slow copy."""
    a, g = read(mat1), read(grad)
    if mat2_layout.is_contiguous():
        return times(adopt(_matrix_product(a.T, g)), alpha)
    return times(adopt(_matrix_product(g.T, a)), alpha).t()


@operation("other")
@gradient(
    "AddmmBackward0",
    input=lambda grad, beta: times(grad, beta),
    mat1=lambda grad, mat2, alpha: times(adopt(_matrix_product(read(grad), read(mat2).T)), alpha),
    mat2=_second_matrix_gradient,
)
def addmm(
    input: Tensor, mat1: Tensor, mat2: Tensor, *, beta: Number = 1, alpha: Number = 1
) -> Tensor:
    """``beta * input + alpha * (mat1 @ mat2)``."""
    require_same_dtype("addmm", input, mat1, mat2)
    if input._dtype is _dtypes.bool:
        raise not_for("addmm", input._dtype)
    _exactly("mm", mat1, mat2, (2, 2))
    result = _multiply(mat1, mat2)
    values = read(result)
    added = read(input if input._layout.shape == values.shape[1:] else input.expand_as(result))
    if alpha != 1:
        values *= as_element(alpha, input._dtype)
    if beta:
        values += added if beta == 1 else added * as_element(beta, input._dtype)
    return result


@operation("other")
def matrix_power(input: Tensor, n: int) -> Tensor:
    """A square matrix times itself, as `n` factors. `n` cannot be negative here.

    >>> torch.tensor([[1, 1], [1, 0]]).matrix_power(10)
    tensor([[89, 55],
            [55, 34]])
    """
    shape, (n,) = input._layout.shape, as_ints((n,))
    if len(shape) < 2 or shape[-1] != shape[-2]:
        raise fault("power_not_square", shape=shape)
    if n < 0:
        raise fault("power_negative", n=n)
    if n < 2:
        # Even the identity starts as a clone, so that `input` gets its gradient of 0.
        copy = input.clone(memory_format=contiguous_format)
        return copy if n else copy.copy_(eye(shape[-1], dtype=input._dtype))
    half = input if n < 4 else matrix_power(input, n // 2)  # squaring halves the work
    return half @ half @ input if n % 2 else half @ half


@operation("product")
def outer(input: Tensor, vec2: Tensor) -> Tensor:
    """The matrix of every product ``input[i] * vec2[j]``."""
    _exactly("outer", input, vec2, (1, 1))
    return input.reshape(len(input), 1) * vec2


@operation("other")
def tensordot(a: Tensor, b: Tensor, dims: int | Sequence[Sequence[int]] = 2) -> Tensor:
    """Multiply, and sum over the last `dims` dimensions of `a` and the first of `b`."""
    if isinstance(dims, int):
        if not 0 <= dims <= min(len(a._layout.shape), len(b._layout.shape)):
            raise fault(
                "tensordot_count", dims=dims, left=a.shape, right=b.shape, most=min(a.ndim, b.ndim)
            )
        dims = (list(range(-dims, 0)), list(range(dims)))
    require_same_dtype("tensordot", a, b)
    of_a, of_b = distinct_dims(dims[0], a.ndim), distinct_dims(dims[1], b.ndim)
    if len(of_a) != len(of_b):
        raise fault("tensordot_pairs", left=dims[0], right=dims[1])
    for left, right in zip(of_a, of_b, strict=True):
        if b.size(right) == 1:
            a = a.sum(left, True, dtype=a._dtype)
        elif a.size(left) == 1:
            b = b.sum(right, True, dtype=b._dtype)
        elif a.size(left) != b.size(right):
            raise fault(
                "tensordot_sizes", left=a.size(left), right=b.size(right), dims=(left, right)
            )
    if a._dtype is _dtypes.bool and a.numel() and b.numel():
        raise not_for("tensordot", a._dtype)
    free_a = [dim for dim in range(a.ndim) if dim not in of_a]
    free_b = [dim for dim in range(b.ndim) if dim not in of_b]
    rows, columns = [a.size(dim) for dim in free_a], [b.size(dim) for dim in free_b]
    inner = prod(a.size(dim) for dim in of_a)
    first = a.permute([*free_a, *of_a]).reshape(prod(rows), inner)
    second = b.permute([*of_b, *free_b]).reshape(inner, prod(columns))
    return matmul(first, second).view([*rows, *columns])


@operation("other")
def inner(input: Tensor, other: Tensor) -> Tensor:
    """Dot products of the last dimensions."""
    left, right = input._layout.shape, other._layout.shape
    if not (left and right):
        return input * other
    if left[-1] != right[-1]:
        raise fault("inner_last_sizes", left=left, right=right)
    return tensordot(input, other, ([-1], [-1]))


def _cross_dim(shape: Shape, dim: int | None) -> int:
    if dim is None:
        return shape.index(3) if 3 in shape else -1
    return wrap_dim(dim, len(shape))


def _cross_gradient(grad: Tensor, other: Tensor, dim: int | None, input_shape: Shape) -> Tensor:
    return other.cross(grad, _cross_dim(input_shape, dim))


@operation("other")
@gradient(
    "LinalgCrossBackward0",
    input=_cross_gradient,
    other=lambda grad, input, dim: _cross_gradient(input, grad, dim, input.shape),
)
def cross(input: Tensor, other: Tensor, dim: int | None = None) -> Tensor:
    """The cross product of 3-vectors along `dim`, or along the first dimension of size 3."""
    a, b = read(input), read(other)
    axis = _cross_dim(a.shape, dim)
    if not a.ndim or a.ndim != b.ndim or a.shape[axis] != 3 or b.shape[axis] != 3:
        raise fault("cross_sizes", left=a.shape, right=b.shape)
    broadcast_shapes(a.shape, b.shape)
    require_same_dtype("cross", input, other)
    if input._dtype is _dtypes.bool:
        raise not_for("cross", input._dtype)
    return adopt(np.cross(a, b, axis=axis))
