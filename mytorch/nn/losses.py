"""The losses of `functional` as modules: make one with its settings, then call it."""

from __future__ import annotations

from typing import TypedDict, Unpack

from mytorch._tensor import Tensor
from mytorch.nn import functional as F
from mytorch.nn.module import Module


class _OldFlags(TypedDict, total=False):
    size_average: bool | None
    reduce: bool | None


class _Loss(Module):
    _data_error = "setting_given_data"

    def __init__(
        self,
        *,
        size_average: bool | None = None,
        reduce: bool | None = None,
        reduction: str = "mean",
    ) -> None:
        super().__init__()
        self.reduction = F.old_reduction(size_average, reduce) or reduction


class MSELoss(_Loss):
    """The mean of the squared differences."""

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.mse_loss(input, target, reduction=self.reduction)


class L1Loss(_Loss):
    """The mean of the absolute differences."""

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.l1_loss(input, target, reduction=self.reduction)


class SmoothL1Loss(_Loss):
    """`L1Loss` with its corner rounded."""

    def __init__(
        self, *, reduction: str = "mean", beta: float = 1.0, **old: Unpack[_OldFlags]
    ) -> None:
        super().__init__(reduction=reduction, **old)
        self.beta = beta

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.smooth_l1_loss(input, target, reduction=self.reduction, beta=self.beta)


class HuberLoss(_Loss):
    """Squared for small differences, and straight for large ones."""

    _data_error = "class_given_data"

    def __init__(self, reduction: str = "mean", delta: float = 1.0) -> None:
        super().__init__(reduction=reduction)
        self.delta = delta

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.huber_loss(input, target, self.reduction, self.delta)


class NLLLoss(_Loss):
    """A classifier's loss, from log-probabilities (N, C) and class numbers (N,)."""

    _tensor_settings = 1

    def __init__(
        self,
        weight: Tensor | None = None,
        *,
        ignore_index: int = -100,
        reduction: str = "mean",
        **old: Unpack[_OldFlags],
    ) -> None:
        super().__init__(reduction=reduction, **old)
        self.register_buffer("weight", weight)
        self.ignore_index = ignore_index

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.nll_loss(
            input, target, self.weight, ignore_index=self.ignore_index, reduction=self.reduction
        )


class CrossEntropyLoss(_Loss):
    """A classifier's loss, from raw scores (N, C) and class numbers (N,). It does the softmax."""

    _tensor_settings = 1

    def __init__(
        self,
        weight: Tensor | None = None,
        *,
        ignore_index: int = -100,
        reduction: str = "mean",
        label_smoothing: float = 0.0,
        **old: Unpack[_OldFlags],
    ) -> None:
        super().__init__(reduction=reduction, **old)
        self.register_buffer("weight", weight)
        self.ignore_index, self.label_smoothing = ignore_index, label_smoothing

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.cross_entropy(
            input,
            target,
            self.weight,
            ignore_index=self.ignore_index,
            reduction=self.reduction,
            label_smoothing=self.label_smoothing,
        )


class BCELoss(_Loss):
    """The loss of yes-or-no answers, from probabilities."""

    _tensor_settings = 1

    def __init__(
        self, weight: Tensor | None = None, *, reduction: str = "mean", **old: Unpack[_OldFlags]
    ) -> None:
        super().__init__(reduction=reduction, **old)
        self.register_buffer("weight", weight)

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.binary_cross_entropy(input, target, self.weight, reduction=self.reduction)


class BCEWithLogitsLoss(_Loss):
    """The loss of yes-or-no answers, from raw scores. It does the sigmoid."""

    _tensor_settings = 1

    def __init__(
        self,
        weight: Tensor | None = None,
        *,
        reduction: str = "mean",
        pos_weight: Tensor | None = None,
        **old: Unpack[_OldFlags],
    ) -> None:
        super().__init__(reduction=reduction, **old)
        self.register_buffer("weight", weight)
        self.register_buffer("pos_weight", pos_weight)

    def forward(self, input: Tensor, target: Tensor) -> Tensor:
        return F.binary_cross_entropy_with_logits(
            input, target, self.weight, reduction=self.reduction, pos_weight=self.pos_weight
        )
