"""Operations that are followed step by step: through their own code, or through their definition."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

import mytorch
from mytorch import tracing
from mytorch._size import Ints, one_or_many
from mytorch._tensor import Tensor
from mytorch.ops.losses import reduced
from mytorch.registry import Operation


def _standardised(
    x: Tensor,
    mean: Tensor,
    variance: Tensor,
    eps: float,
    weight: Tensor | None,
    bias: Tensor | None,
) -> Tensor:
    x = (x - mean) / (variance + eps).sqrt()
    x = x if weight is None else x * weight
    return x if bias is None else x + bias


def _moments(x: Tensor, dims: list[int]) -> tuple[Tensor, Tensor]:
    mean = x.mean(dims, keepdim=True)
    return mean, ((x - mean) ** 2).mean(dims, keepdim=True)


def _layer_norm(input: Tensor, normalized_shape: Ints, eps: float, **affine: Any) -> Tensor:
    dims = list(range(-len(one_or_many(normalized_shape)), 0))
    return _standardised(input, *_moments(input, dims), eps, **affine)


def _batch_norm(input: Tensor, training: bool, eps: float, momentum: float, **given: Any) -> Tensor:
    along = [-1] + [1] * (input.ndim - 2)
    mean, variance, weight, bias = (
        None if given[name] is None else given[name].view(along)
        for name in ("running_mean", "running_var", "weight", "bias")
    )
    if training or mean is None or variance is None:
        mean, variance = _moments(input, [0, *range(2, input.ndim)])
    return _standardised(input, mean, variance, eps, weight, bias)


def _mse_loss(input: Tensor, target: Tensor, reduction: str) -> Tensor:
    return reduced((input - target) ** 2, reduction)


def _nll_loss(
    input: Tensor, target: Tensor, weight: Tensor | None, ignore_index: int, reduction: str
) -> Tensor | None:
    with tracing.listening(None):
        if (
            weight is not None
            or input.ndim < 2
            or target.dtype != mytorch.long
            or (target == ignore_index).any()
        ):
            return None
    return reduced(-input.gather(1, target.unsqueeze(1)).squeeze(1), reduction)


_DEFINITIONS: dict[str, Callable[..., Tensor | None]] = {
    "batch_norm": _batch_norm,
    "layer_norm": _layer_norm,
    "mse_loss": _mse_loss,
    "nll_loss": _nll_loss,
}


def _by_definition(op: Operation, /, *args: Any, **kwargs: Any) -> Tensor:
    with tracing.listening(None):
        result: Tensor = op.function(*args, **kwargs)  # for its errors, and for its running means
    bound = inspect.signature(op.forward).bind(*args, **kwargs)
    bound.apply_defaults()
    defined = _DEFINITIONS[op.name](**bound.arguments)
    if defined is None and (listener := tracing.listener.get()):
        inputs = tuple(tracing.tensors_in(list(bound.arguments.values())))
        event = tracing.Event(op, args, kwargs, inputs, (result,), "copy", result)
        with tracing.listening(None):
            listener.after(event)
    return result if defined is None else defined


def steps_of(op: Operation) -> Callable[..., Any] | None:
    if op.name in _DEFINITIONS and op.kind != "foreign":
        return partial(_by_definition, op)
    return op.forward if op.kind == "composite" else None
