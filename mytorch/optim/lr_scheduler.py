"""Schedules: each ``step()`` of one sets the optimizer's learning rate for the next epoch."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Sized
from types import FunctionType
from typing import TYPE_CHECKING, Any, SupportsFloat

from mytorch._arguments import description
from mytorch._left_out import module_getattr
from mytorch.errors import fault
from mytorch.optim.optimizer import Optimizer


class LRScheduler:
    """A subclass has a `get_lr`, which gives each group's rate for epoch ``last_epoch``."""

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1) -> None:
        if not isinstance(optimizer, Optimizer):
            raise fault("not_an_optimizer", given=description(optimizer))
        for number, group in enumerate(optimizer.param_groups):
            if last_epoch != -1 and "initial_lr" not in group:
                raise fault("nothing_to_resume", given=last_epoch, group=number)
        self.optimizer = optimizer
        self.base_lrs: list[Any] = [
            each.setdefault("initial_lr", each["lr"]) for each in optimizer.param_groups
        ]
        self.last_epoch, self._step_count = last_epoch, 0
        self.step()

    def get_lr(self) -> list[float]:
        raise NotImplementedError

    def _scaled(self, factor: float) -> list[float]:
        """Working from the present rate lets two schedules share one optimizer."""
        return [group["lr"] * factor for group in self.optimizer.param_groups]

    def _check_groups(self, known: Sized) -> None:
        if len(known) != (groups := len(self.optimizer.param_groups)):
            raise fault("schedule_groups", given=len(known), groups=groups)

    def step(self) -> None:
        """Go on to the next epoch. Call it after the optimizer's own `step`."""
        self.last_epoch += 1
        self._step_count += 1
        rates = self.get_lr()
        for group, rate in zip(self.optimizer.param_groups, rates, strict=False):
            group["lr"] = rate
        self._check_groups(rates)
        self._last_lr = list(rates)

    def get_last_lr(self) -> list[float]:
        """The rate that each group has now."""
        return self._last_lr

    def state_dict(self) -> dict[str, Any]:
        """Where the schedule stands."""
        return {n: v for n, v in vars(self).items() if n != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Go on from a `state_dict`."""
        vars(self).update(state_dict)


class StepLR(LRScheduler):
    """Multiply the rate by `gamma` every `step_size` epochs."""

    def __init__(
        self, optimizer: Optimizer, step_size: int, gamma: float = 0.1, last_epoch: int = -1
    ) -> None:
        self.step_size, self.gamma = step_size, gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        due = self.last_epoch != 0 and self.last_epoch % self.step_size == 0
        return self._scaled(self.gamma if due else 1)


class ExponentialLR(LRScheduler):
    """Multiply the rate by `gamma` every epoch."""

    def __init__(self, optimizer: Optimizer, gamma: float, last_epoch: int = -1) -> None:
        self.gamma = gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        # The first step is the constructor's, which keeps the rate even when it resumes.
        return self._scaled(self.gamma if self._step_count > 1 else 1)


class MultiStepLR(LRScheduler):
    """Multiply the rate by `gamma` at each of the `milestones`."""

    def __init__(
        self,
        optimizer: Optimizer,
        milestones: Iterable[int],
        gamma: float = 0.1,
        last_epoch: int = -1,
    ) -> None:
        self.milestones, self.gamma = Counter(milestones), gamma
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        return self._scaled(self.gamma ** self.milestones[self.last_epoch])


class CosineAnnealingLR(LRScheduler):
    """Lower the rate to `eta_min` along half a cosine wave, over `T_max` epochs."""

    def __init__(
        self, optimizer: Optimizer, T_max: int, eta_min: float = 0.0, last_epoch: int = -1
    ) -> None:
        self.T_max, self.eta_min = T_max, eta_min
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        epoch, low = self.last_epoch, self.eta_min
        if self._step_count == 1:  # the constructor's step keeps the rate, even when it resumes
            return self._scaled(1)
        now, before = (1 + math.cos(math.pi * e / self.T_max) for e in (epoch, epoch - 1))
        if (epoch - 1) % (2 * self.T_max) == self.T_max:  # at the bottom there is nothing to scale
            self._check_groups(self.base_lrs)
            pairs = zip(self._scaled(1), self.base_lrs, strict=True)
            return [rate + (base - low) * now / 2 for rate, base in pairs]
        return [now / before * (rate - low) + low for rate in self._scaled(1)]


class LambdaLR(LRScheduler):
    """The first rate, times whatever ``lr_lambda(epoch)`` gives."""

    def __init__(
        self,
        optimizer: Optimizer,
        lr_lambda: Callable[[int], float] | Sequence[Callable[[int], float]],
        last_epoch: int = -1,
    ) -> None:
        self.optimizer = optimizer
        self.lr_lambdas = (
            [lr_lambda] * len(optimizer.param_groups) if callable(lr_lambda) else list(lr_lambda)
        )
        self._check_groups(self.lr_lambdas)
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[float]:
        pairs = zip(self.base_lrs, self.lr_lambdas, strict=True)
        return [base * factor(self.last_epoch) for base, factor in pairs]

    def state_dict(self) -> dict[str, Any]:
        """Where the schedule stands. Of a callable object it has the attributes, of a function None."""
        kept = [
            None
            if isinstance(each, FunctionType) or not hasattr(each, "__dict__")
            else dict(vars(each))
            for each in self.lr_lambdas
        ]
        return super().state_dict() | {"lr_lambdas": kept}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Go on from a `state_dict`, with this schedule's own functions."""
        super().load_state_dict(state_dict | {"lr_lambdas": self.lr_lambdas})
        for number, kept in enumerate(state_dict.get("lr_lambdas", ())):  # older files have none
            if kept is not None:
                vars(self.lr_lambdas[number]).update(kept)


class ReduceLROnPlateau(LRScheduler):
    """Multiply the rate by `factor` once a score has not improved for more than `patience` epochs."""

    def __init__(
        self,
        optimizer: Optimizer,
        mode: str = "min",
        factor: float = 0.1,
        patience: int = 10,
        threshold: float = 1e-4,
        threshold_mode: str = "rel",
        cooldown: int = 0,
        min_lr: float | Sequence[float] = 0,
        eps: float = 1e-8,
    ) -> None:
        # The base's __init__ would take a first step, and there is no score for one yet.
        if factor >= 1:
            raise fault("plateau_factor", given=factor)
        if not isinstance(optimizer, Optimizer):
            raise fault("not_an_optimizer", given=description(optimizer))
        for name, given, choices in (
            ("mode", mode, ("min", "max")),
            ("threshold_mode", threshold_mode, ("rel", "abs")),
        ):
            if given not in choices:
                raise fault(
                    "unknown_option", name=name, given=repr(given), choices=", ".join(choices)
                )
        self.optimizer, self.mode, self.factor, self.patience = optimizer, mode, factor, patience
        self.threshold, self.threshold_mode = threshold, threshold_mode
        self.cooldown, self.eps = cooldown, eps
        self.default_min_lr = None if isinstance(min_lr, Sequence) else min_lr
        self.min_lrs = list(min_lr) if isinstance(min_lr, Sequence) else []
        self._fit_floors("plateau_floors")
        self.best = math.inf if mode == "min" else -math.inf
        self.last_epoch = self.num_bad_epochs = self.cooldown_counter = 0
        self._last_lr = self._scaled(1)

    def _fit_floors(self, error: str) -> None:
        """One for each group, of which the optimizer may have gained some."""
        groups = len(self.optimizer.param_groups)
        if len(self.min_lrs) != groups:
            if self.default_min_lr is None:
                raise fault(error, given=len(self.min_lrs), groups=groups)
            self.min_lrs = [self.default_min_lr] * groups

    def _improves(self, score: float) -> bool:
        margin = -self.threshold if self.mode == "min" else self.threshold
        bar = self.best * (1 + margin) if self.threshold_mode == "rel" else self.best + margin
        return score < bar if self.mode == "min" else score > bar

    def step(self, metrics: SupportsFloat) -> None:  # type: ignore[override]
        """Go on to the next epoch, given this one's score, such as the validation loss."""
        self.last_epoch += 1
        self.num_bad_epochs += 1
        if self._improves(score := float(metrics)):
            self.best, self.num_bad_epochs = score, 0
        if self.cooldown_counter > 0:  # a new rate gets some epochs to show its effect
            self.cooldown_counter, self.num_bad_epochs = self.cooldown_counter - 1, 0
        if self.num_bad_epochs > self.patience:
            self._fit_floors("plateau_floors_outgrown")
            self.cooldown_counter, self.num_bad_epochs = self.cooldown, 0
            for group, floor in zip(self.optimizer.param_groups, self.min_lrs, strict=True):
                lowered = max(group["lr"] * self.factor, floor)
                if group["lr"] - lowered > self.eps:
                    group["lr"] = lowered
        self._last_lr = self._scaled(1)


if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.optim.lr_scheduler")
