"""Losses that compare each output with its own target, and then take the mean."""

from __future__ import annotations

import mytorch
from mytorch._arguments import require_same_dtype
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.ops.activations import logsigmoid
from mytorch.ops.losses import check_reduction, reduced, warn_of_broadcast

_LEAST_LOG = -100  # so that a probability of exactly 0 or 1 gives a finite loss


def _back(grad: Tensor, slopes: Tensor, reduction: str, weight: Tensor | None = None) -> Tensor:
    """From each loss's own slope to the gradient of their weighted mean or sum."""
    grad = grad / max(slopes.numel(), 1) if reduction == "mean" else grad
    return grad * (slopes if weight is None else slopes * weight)


def _errors(name: str, input: Tensor, target: Tensor, reduction: str) -> Tensor:
    check_reduction(reduction)
    warn_of_broadcast(name, input, target)
    return (input - target).abs()


@operation("composite")
def l1_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The mean of the absolute differences."""
    return reduced(_errors("l1_loss", input, target, reduction), reduction)


def _huber(errors: Tensor, delta: float) -> Tensor:
    return mytorch.where(errors < delta, errors * errors / 2, delta * (errors - delta / 2))


def _huber_gradient(
    grad: Tensor, input: Tensor, target: Tensor, reduction: str, delta: float
) -> Tensor:
    return _back(grad, (input - target).clamp(-delta, delta), reduction)


@operation("other")
@gradient(
    "HuberLossBackward0",
    input=_huber_gradient,
    target=lambda grad, input, target, reduction, delta: _huber_gradient(
        grad, target, input, reduction, delta
    ),
)
def huber_loss(
    input: Tensor, target: Tensor, reduction: str = "mean", delta: float = 1.0
) -> Tensor:
    """Half the squared difference up to `delta`, and from there on a straight line."""
    if not delta > 0:
        raise fault("loss_corner", name="delta", given=delta)
    return reduced(_huber(_errors("huber_loss", input, target, reduction), delta), reduction)


@operation("step")
@gradient(
    "SmoothL1LossBackward0",
    input=lambda grad, input, target, reduction, beta: (
        _huber_gradient(grad, input, target, reduction, beta) / beta
    ),
    target=lambda grad, input, target, reduction, beta: (
        _huber_gradient(grad, target, input, reduction, beta) / beta
    ),
)
def _smooth_l1(input: Tensor, target: Tensor, reduction: str, beta: float) -> Tensor:
    errors = _errors("smooth_l1_loss", input, target, reduction)
    return reduced(_huber(errors, beta) / beta, reduction)


@operation("other")
def smooth_l1_loss(
    input: Tensor, target: Tensor, *, reduction: str = "mean", beta: float = 1.0
) -> Tensor:
    """`l1_loss` with its corner rounded, as far as `beta`."""
    if beta < 0:
        raise fault("loss_corner", name="beta", given=beta)
    return (
        _smooth_l1(input, target, reduction, beta)
        if beta
        else l1_loss(input, target, reduction=reduction)
    )


def _check_binary(name: str, input: Tensor, target: Tensor, reduction: str) -> None:
    check_reduction(reduction)
    if input._layout.shape != target._layout.shape:
        raise fault(
            "binary_target_shape", name=name, shape=input._layout.shape, given=target._layout.shape
        )
    if not target._dtype.is_floating_point:
        raise fault("binary_target_dtype", name=name, dtype=target._dtype)


def _logs(input: Tensor) -> tuple[Tensor, Tensor]:
    return input.log().clamp(min=_LEAST_LOG), (-input).log1p().clamp(min=_LEAST_LOG)


@operation("other")
@gradient(
    "BinaryCrossEntropyBackward0",
    input=lambda grad, input, target, weight, reduction: _back(
        grad, (input - target) / (input * (1 - input)).clamp(min=1e-12), reduction, weight
    ),
    target=lambda grad, input, weight, reduction: _back(
        grad, (-input).log1p() - input.log(), reduction, weight
    ),
)
def binary_cross_entropy(
    input: Tensor, target: Tensor, weight: Tensor | None = None, *, reduction: str = "mean"
) -> Tensor:
    """The loss of answers to yes-or-no questions, given as probabilities."""
    _check_binary("binary_cross_entropy", input, target, reduction)
    require_same_dtype("binary_cross_entropy", input, target)
    for name, tensor in (("input", input), ("target", target)):
        if not ((tensor >= 0) & (tensor <= 1)).all():
            raise fault(
                "not_probabilities",
                name=name,
                least=f"{tensor.min():g}",
                greatest=f"{tensor.max():g}",
            )
    log_yes, log_no = _logs(input)
    losses = (target - 1) * log_no - target * log_yes
    return reduced(losses if weight is None else losses * weight, reduction)


def _yes_weight(pos_weight: Tensor | None) -> Tensor | int:
    return 1 if pos_weight is None else pos_weight


def _logit_gradient(
    grad: Tensor,
    input: Tensor,
    target: Tensor,
    weight: Tensor | None,
    reduction: str,
    pos_weight: Tensor | None,
) -> Tensor:
    yes = target * _yes_weight(pos_weight)
    return _back(grad, (yes + 1 - target) * input.sigmoid() - yes, reduction, weight)


@operation("other")
@gradient(
    "BinaryCrossEntropyWithLogitsBackward0",
    input=_logit_gradient,
    target=lambda grad, input, weight, reduction, pos_weight: _back(
        grad, logsigmoid(-input) - logsigmoid(input) * _yes_weight(pos_weight), reduction, weight
    ),
)
def binary_cross_entropy_with_logits(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    reduction: str = "mean",
    pos_weight: Tensor | None = None,
) -> Tensor:
    """`sigmoid` and then `binary_cross_entropy`, which keeps its precision when done as one."""
    _check_binary("binary_cross_entropy_with_logits", input, target, reduction)
    losses = (target - 1) * logsigmoid(-input) - target * _yes_weight(pos_weight) * logsigmoid(
        input
    )
    return reduced(losses if weight is None else losses * weight, reduction)
