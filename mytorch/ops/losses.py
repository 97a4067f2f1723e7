"""Losses: one number that says how wrong a model's output is."""

from __future__ import annotations

import warnings
from typing import Any

import numpy as np

from mytorch import _dtypes
from mytorch._arguments import description, not_for, require_same_dtype
from mytorch._core import adopt, read
from mytorch._operation import operation
from mytorch._size import existing_dim
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault, phrase
from mytorch.layout import Shape
from mytorch.ops.apply import apply

Answers = tuple[tuple[Array, ...], Array | None]


def check_reduction(reduction: str) -> None:
    if reduction not in ("mean", "sum", "none"):
        raise fault("loss_reduction", given=repr(reduction))


def reduced(losses: Tensor, reduction: str) -> Tensor:
    return losses if reduction == "none" else losses.sum() if reduction == "sum" else losses.mean()


def warn_of_broadcast(name: str, input: Tensor, target: Tensor) -> None:
    shapes = input._layout.shape, target._layout.shape
    if shapes[0] != shapes[1]:
        message = phrase("loss_broadcasts")(name=name, input=shapes[0], target=shapes[1])
        warnings.warn(message, UserWarning, stacklevel=2)


def _squared_error_gradient(grad: Tensor, input: Tensor, target: Tensor, reduction: str) -> Tensor:
    error = input.to(grad._dtype) - target.to(grad._dtype)
    return error * (grad * (2 / max(error.numel(), 1) if reduction == "mean" else 2))


@operation("other")
@gradient(
    "MseLossBackward0",
    input=_squared_error_gradient,
    target=lambda grad, input, target, reduction: _squared_error_gradient(
        grad, target, input, reduction
    ),
)
def mse_loss(input: Tensor, target: Tensor, *, reduction: str = "mean") -> Tensor:
    """The mean of the squared differences. It warns if the shapes differ, as they broadcast.

    >>> torch.nn.functional.mse_loss(torch.tensor([1.0, 4.0]), torch.tensor([1.0, 2.0]))
    tensor(2.)
    """
    check_reduction(reduction)
    warn_of_broadcast("mse_loss", input, target)
    of = _dtypes.promote_types(input._dtype, target._dtype)
    if not of.is_floating_point:
        raise not_for("mse_loss", of)
    return reduced(apply(lambda a, b: np.square(a - b), of, input, target), reduction)


def _class_dim(shape: Shape) -> int:
    return 1 if len(shape) > 1 else 0


def _answers(
    shape: Shape, target: Tensor, weight: Tensor | None, ignore_index: int, of: Any
) -> Answers:
    """A NumPy index of each sample's right class, and how much each counts, if not all alike."""
    dim = _class_dim(shape)
    classes, counts = read(target), None
    if len(shape) != 2:
        classes = classes.reshape(shape[:dim] + shape[dim + 1 :])
    # Read as unsigned, a negative number is huge, so one look finds everything unusual.
    if ignore_index >= 0 or np.count_nonzero(classes.astype(np.uint64) >= shape[dim]):
        counted = classes != ignore_index
        for wrong in classes[counted & ((classes < 0) | (classes >= shape[dim]))]:
            raise fault("target_class_range", target=int(wrong), last=shape[dim] - 1)
        classes, counts = classes * counted, counted.astype(of)
    if weight is not None:
        counts = read(weight)[classes] * (1 if counts is None else counts)
    if len(shape) == 2:
        return (np.arange(shape[0]), classes), counts
    others: tuple[Array, ...] = np.indices(classes.shape, sparse=True)
    return (*others[:dim], classes, *others[dim:]), counts


def _total_count(target: Tensor, counts: Array | None) -> Any:
    return target._layout.numel() if counts is None else counts.sum()


def _check_classes(input: Tensor, target: Tensor, weight: Tensor | None) -> None:
    shape, given = input._layout.shape, target._layout.shape
    if not shape:
        raise fault("scores_scalar")
    wanted = (shape[0], *shape[2:]) if len(shape) > 1 else ()
    if given != wanted and (len(shape) > 1 or given != (1,)):
        other_batch = given[:1] != wanted[:1] if len(shape) > 1 else len(given) == 1
        kind = "target_batch" if other_batch else "target_shape"
        raise fault(kind, shape=shape, wanted=wanted, given=given)
    if target._dtype not in (_dtypes.int64, _dtypes.uint8):
        raise fault("target_dtype", dtype=target._dtype)
    if not input._dtype.is_floating_point:
        raise not_for("nll_loss", input._dtype)
    _check_weight(input, weight)


def _check_weight(input: Tensor, weight: Tensor | None) -> None:
    if weight is not None:
        if weight._dtype is not input._dtype:  # the first phrase reads the whole catalogue
            require_same_dtype(phrase("weighted_loss"), input, weight)
        count = input._layout.shape[_class_dim(input._layout.shape)]
        if weight._layout.shape != (count,):
            raise fault("class_weights", count=count, given=description(weight))


def _at_answers(
    grad: Tensor,
    input: Tensor,
    target: Tensor,
    weight: Tensor | None,
    answers: Answers,
    reduction: str,
) -> Tensor:
    """Only each sample's right class went into the loss."""
    shape, of = input._layout.shape, input._dtype._numpy
    points, counts = answers
    shares = np.zeros(shape, of)
    each = -read(grad) / ((_total_count(target, counts) or 1) if reduction == "mean" else 1)
    shares[points] = each if counts is None else np.where(counts == 0, 0, each * counts)
    return adopt(shares)


@operation("step")
@gradient(
    lambda input_shape: "NllLoss2DBackward0" if len(input_shape) > 2 else "NllLossBackward0",
    input=_at_answers,
)
def _negated_answers(
    input: Tensor, target: Tensor, weight: Tensor | None, answers: Answers, reduction: str
) -> Tensor:
    points, counts = answers
    losses = -read(input)[points]
    if counts is not None:
        losses = np.where(counts == 0, 0, losses * counts)
    if reduction == "none":
        return adopt(losses)
    total = np.add.reduce(losses, None)
    return adopt(total / _total_count(target, counts) if reduction == "mean" else total)


@operation("other")
def nll_loss(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
) -> Tensor:
    """From log-probabilities (N, C) and class numbers (N,): the mean of ``-input[n, target[n]]``.

    `weight` gives each class a share in the mean. Samples of class `ignore_index` have none.
    """
    check_reduction(reduction)
    _check_classes(input, target, weight)
    answers = _answers(input._layout.shape, target, weight, ignore_index, input._dtype._numpy)
    return _negated_answers(input, target, weight, answers, reduction)


@operation("composite")
def cross_entropy(
    input: Tensor,
    target: Tensor,
    weight: Tensor | None = None,
    *,
    ignore_index: int = -100,
    reduction: str = "mean",
    label_smoothing: float = 0.0,
) -> Tensor:
    """The loss of a classifier: `log_softmax` of the scores (N, C), and then `nll_loss`.

    The target is a class number for each sample, or else probabilities in the shape of `input`.
    `label_smoothing` moves that much of each answer evenly onto all the classes.

    >>> torch.nn.functional.cross_entropy(torch.zeros(1, 4), torch.tensor([2]))
    tensor(1.3863)
    """
    shape = input._layout.shape
    dim = existing_dim(_class_dim(shape), shape)
    if label_smoothing > 1:
        raise fault("label_smoothing_range", given=label_smoothing)
    if target._layout.shape == shape:
        if not target._dtype.is_floating_point or ignore_index >= 0:
            raise fault(
                "target_probabilities", shape=shape, dtype=target._dtype, ignore_index=ignore_index
            )
        if label_smoothing > 0:
            target = target * (1 - label_smoothing) + label_smoothing / max(input.size(dim), 1)
        check_reduction(reduction)
        losses = -(_weighted(input.log_softmax(dim), weight) * target).sum(dim)
        return reduced(losses, reduction)
    logs = input.log_softmax(dim)
    loss = nll_loss(logs, target, weight, ignore_index=ignore_index, reduction=reduction)
    if label_smoothing <= 0:
        return loss
    ignored = (target == ignore_index).view(shape[:dim] + shape[dim + 1 :])
    even = -_weighted(logs, weight).sum(dim).masked_fill(ignored, 0)
    if reduction != "none":
        counts = _answers(shape, target, weight, ignore_index, input._dtype._numpy)[1]
        even = even.sum() / (float(_total_count(target, counts)) if reduction == "mean" else 1)
    return (1 - label_smoothing) * loss + even * (label_smoothing / max(input.size(dim), 1))


def _weighted(logs: Tensor, weight: Tensor | None) -> Tensor:
    _check_weight(logs, weight)
    return logs if weight is None else logs * weight.view(-1, *[1] * (logs.ndim - 2))
