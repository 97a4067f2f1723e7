"""``torch.nn.functional``: what the layers compute, as functions that keep no weights."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast

import mytorch
from mytorch._arguments import require_same_dtype
from mytorch._left_out import module_getattr
from mytorch._operation import operation
from mytorch.errors import fault
from mytorch.ops import activations, elementwise, losses, pointwise_losses, softmaxes
from mytorch.ops.activations import gelu, logsigmoid, softplus
from mytorch.ops.convolution import conv1d, conv2d
from mytorch.ops.elementwise import sigmoid, tanh
from mytorch.ops.encoding import embedding, one_hot
from mytorch.ops.folding import fold, unfold
from mytorch.ops.normalising import batch_norm, layer_norm
from mytorch.ops.padding import pad
from mytorch.ops.pointwise_losses import huber_loss
from mytorch.ops.pooling import (
    adaptive_avg_pool1d,
    adaptive_avg_pool2d,
    adaptive_max_pool1d,
    adaptive_max_pool2d,
    avg_pool1d,
    avg_pool2d,
    max_pool1d,
    max_pool2d,
)

if TYPE_CHECKING:
    from mytorch._dtypes import dtype
    from mytorch._tensor import Tensor

__all__ = [
    "adaptive_avg_pool1d",
    "adaptive_avg_pool2d",
    "adaptive_max_pool1d",
    "adaptive_max_pool2d",
    "avg_pool1d",
    "avg_pool2d",
    "batch_norm",
    "binary_cross_entropy",
    "binary_cross_entropy_with_logits",
    "conv1d",
    "conv2d",
    "cosine_similarity",
    "cross_entropy",
    "dropout",
    "dropout2d",
    "elu",
    "embedding",
    "fold",
    "gelu",
    "hardtanh",
    "huber_loss",
    "l1_loss",
    "layer_norm",
    "leaky_relu",
    "linear",
    "log_softmax",
    "logsigmoid",
    "max_pool1d",
    "max_pool2d",
    "mse_loss",
    "nll_loss",
    "normalize",
    "one_hot",
    "pad",
    "relu",
    "relu6",
    "scaled_dot_product_attention",
    "sigmoid",
    "silu",
    "smooth_l1_loss",
    "softmax",
    "softplus",
    "tanh",
    "unfold",
]

Loss = TypeVar("Loss", bound=Callable[..., Any])


@operation("other")
def linear(input: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """``input @ weight.T + bias``: each row of `weight` makes one feature of the result.

    >>> torch.nn.functional.linear(torch.ones(5, 3), torch.ones(2, 3)).shape
    torch.Size([5, 2])
    """
    shape, rows = input._layout.shape, weight._layout.shape
    if shape and rows and shape[-1] != rows[-1]:
        raise fault("linear_features", wanted=rows[-1], shape=shape, given=shape[-1])
    require_same_dtype("linear", input, weight)
    if bias is None or len(rows) != 2 or not shape:
        product = input @ weight.t()
        return product if bias is None else product + bias
    if len(shape) == 2:
        return bias.addmm(input, weight.t())
    samples = input.reshape(math.prod(shape[:-1]), shape[-1])
    return bias.addmm(samples, weight.t()).view(*shape[:-1], rows[0])


def _activated(
    function: Callable[..., Tensor], input: Tensor, inplace: bool, *args: float
) -> Tensor:
    return input.copy_(function(input.clone(), *args)) if inplace else function(input, *args)


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element, or 0 where it is negative."""
    return input.relu_() if inplace else elementwise.relu(input)


def relu6(input: Tensor, inplace: bool = False) -> Tensor:
    """`relu`, but at most 6."""
    return hardtanh(input, 0, 6, inplace)


def leaky_relu(input: Tensor, negative_slope: float = 0.01, inplace: bool = False) -> Tensor:
    """Like `relu`, but a negative element is only made small, so that it keeps a gradient."""
    return _activated(activations.leaky_relu, input, inplace, negative_slope)


def elu(input: Tensor, alpha: float = 1.0, inplace: bool = False) -> Tensor:
    """Like `relu`, but a negative element x becomes ``alpha * (exp(x) - 1)``."""
    return _activated(activations.elu, input, inplace, alpha)


def hardtanh(
    input: Tensor, min_val: float = -1.0, max_val: float = 1.0, inplace: bool = False
) -> Tensor:
    """``input.clamp(min_val, max_val)``."""
    return _activated(activations.hardtanh, input, inplace, min_val, max_val)


def silu(input: Tensor, inplace: bool = False) -> Tensor:
    """``input * sigmoid(input)``."""
    return _activated(activations.silu, input, inplace)


def _classes_dim(input: Tensor, dim: int | None) -> int:
    """Without a `dim`, PyTorch guesses."""
    return int(input.dim() not in (0, 1, 3)) if dim is None else dim


def softmax(input: Tensor, dim: int | None = None, dtype: dtype | None = None) -> Tensor:
    """Turn scores along `dim` into positive numbers that add up to 1."""
    return softmaxes.softmax(input, _classes_dim(input, dim), dtype)


def log_softmax(input: Tensor, dim: int | None = None, dtype: dtype | None = None) -> Tensor:
    """The logarithm of `softmax`, computed without passing through tiny numbers."""
    return softmaxes.log_softmax(input, _classes_dim(input, dim), dtype)


def check_chance(p: float) -> float:
    if not 0 <= p <= 1:
        raise fault("dropout_chance", given=p)
    return p


def _dropped(input: Tensor, mask: Tensor, p: float, training: bool, inplace: bool) -> Tensor:
    if check_chance(p) == 0 or not training:
        return input
    mask = mask.zero_() if p == 1 else mask.bernoulli_(1 - p).div_(1 - p)
    return input.mul_(mask) if inplace else input * mask


@operation("composite")
def dropout(input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
    """In training, zero each element with chance `p`, and raise the rest to keep the mean."""
    return _dropped(input, mytorch.empty_like(input), p, training, inplace)


@operation("composite")
def dropout2d(
    input: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False
) -> Tensor:
    """`dropout` of whole channels of images (N, C, H, W)."""
    mask = input.new_empty(*input.shape[:2], *[1] * (input.ndim - 2))
    return _dropped(input, mask, p, training, inplace)


@operation("composite")
def normalize(input: Tensor, p: float = 2.0, dim: int = 1, eps: float = 1e-12) -> Tensor:
    """Scale each vector along `dim` to a length of 1."""
    return input / input.norm(p, dim, keepdim=True).clamp_min(eps)


@operation("composite")
def cosine_similarity(x1: Tensor, x2: Tensor, dim: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along `dim`."""
    x1, x2 = mytorch.broadcast_tensors(x1, x2)
    return (normalize(x1, 2, dim, eps) * normalize(x2, 2, dim, eps)).sum(dim)


def old_reduction(size_average: bool | None, reduce: bool | None) -> str | None:
    """Tutorials from before ``reduction=`` say it with two flags. Either one overrules it."""
    if size_average is None and reduce is None:
        return None
    if reduce is not None and not reduce:
        return "none"
    return "mean" if size_average is None or size_average else "sum"


def _with_old_flags(loss: Loss) -> Loss:
    @wraps(loss)
    def call(
        *args: Any, size_average: bool | None = None, reduce: bool | None = None, **options: Any
    ) -> Any:
        if reduction := old_reduction(size_average, reduce):
            options["reduction"] = reduction
        return loss(*args, **options)

    return cast(Loss, call)


mse_loss = _with_old_flags(losses.mse_loss)
nll_loss = _with_old_flags(losses.nll_loss)
cross_entropy = _with_old_flags(losses.cross_entropy)
l1_loss = _with_old_flags(pointwise_losses.l1_loss)
smooth_l1_loss = _with_old_flags(pointwise_losses.smooth_l1_loss)
binary_cross_entropy = _with_old_flags(pointwise_losses.binary_cross_entropy)
binary_cross_entropy_with_logits = _with_old_flags(
    pointwise_losses.binary_cross_entropy_with_logits
)


def added_mask(forbidden: Tensor, of: dtype) -> Tensor:
    """A mask as numbers to add to the scores: True becomes -inf, whose softmax is 0."""
    if forbidden.is_floating_point():
        return forbidden
    if forbidden.dtype is not mytorch.bool:
        raise fault("attention_mask_dtype", dtype=forbidden.dtype)
    return mytorch.zeros_like(forbidden, dtype=of).masked_fill_(forbidden, -math.inf)


@operation("composite")
def scaled_dot_product_attention(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    attn_mask: Tensor | None = None,
    dropout_p: float = 0.0,
    is_causal: bool = False,
    *,
    scale: float | None = None,
) -> Tensor:
    """For each query, a mean of the values, weighted by how well their keys match it.

    A query may look where `attn_mask` is True; with `is_causal`, at its own position and before.
    """
    scores = (query * (query.size(-1) ** -0.5 if scale is None else scale)) @ key.mT
    mask = None
    if attn_mask is not None:
        mask = added_mask(~attn_mask if attn_mask.dtype is mytorch.bool else attn_mask, query.dtype)
    if is_causal:
        future = query.new_full(scores.shape[-2:], -math.inf).triu(1)
        mask = future if mask is None else mask + future
    if mask is None:
        weights = scores.softmax(-1)
    elif (blind := (mask == -math.inf).all(-1, keepdim=True)).any():  # such a query gets zeros
        weights = (scores + mask.masked_fill(blind, 0)).softmax(-1).masked_fill(blind, 0)
    else:
        weights = (scores + mask).softmax(-1)
    return dropout(weights, dropout_p) @ value


if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.nn.functional")
