"""The optimizers. Each is one short `_update`: how a weight moves, given its gradient.

`foreach` and `fused` choose among PyTorch's ways to the same numbers, and change nothing here.
"""

from __future__ import annotations

import math
from typing import Any

import mytorch
from mytorch._tensor import Tensor
from mytorch.errors import fault
from mytorch.optim.optimizer import Group, Optimizer, Parameters


def _checked(**settings: Any) -> Group:
    for name, value in settings.items():
        if name == "betas" and not all(0 <= beta < 1 for beta in value):
            raise fault("optimizer_setting", name=name, given=str(value))
        if isinstance(value, (int, float)) and name != "dampening" and not value >= 0:
            raise fault("optimizer_setting", name=name, given=value)
    return settings


def _decayed(grad: Tensor, weight: Tensor, group: Group) -> Tensor:
    """Weight decay: the gradient of a loss that also counts the squares of the weights."""
    return grad.add(weight, alpha=group["weight_decay"]) if group["weight_decay"] else grad


def _count_step(state: Group, weight: Tensor, *averages: str) -> float:
    """The number of this step, from 1. Before the first, the named averages are set to 0."""
    if not state:
        state["step"] = mytorch.tensor(0.0)
        state.update({name: mytorch.zeros_like(weight) for name in averages})
    if not isinstance(state["step"], Tensor):  # older PyTorch saved a plain number
        state["step"] = mytorch.tensor(float(state["step"]))
    step: float = state["step"].item() + 1
    state["step"].fill_(step)
    return step


class SGD(Optimizer):
    """Step against the gradient or, with `momentum`, against a fading sum of the recent ones.

    >>> w = torch.tensor([1.0], requires_grad=True)
    >>> optimizer = torch.optim.SGD([w], lr=0.1)
    >>> (3 * w).backward()
    >>> optimizer.step()
    >>> w
    tensor([0.7000], requires_grad=True)
    """

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening):
            raise fault("optimizer_setting", name="nesterov", given=nesterov)
        settings = _checked(
            lr=lr,
            momentum=momentum,
            dampening=dampening,
            weight_decay=weight_decay,
            nesterov=nesterov,
            maximize=maximize,
            foreach=foreach,
            differentiable=False,
            fused=fused,
        )
        super().__init__(params, settings)

    def _update(self, weight: Tensor, grad: Tensor, group: Group, state: Group) -> None:
        grad, momentum = _decayed(grad, weight, group), group["momentum"]
        if momentum:
            if state.get("momentum_buffer") is not None:
                state["momentum_buffer"].mul_(momentum).add_(grad, alpha=1 - group["dampening"])
            else:
                state["momentum_buffer"] = grad.clone()
            velocity = state["momentum_buffer"]
            grad = grad.add(velocity, alpha=momentum) if group["nesterov"] else velocity
        weight.add_(grad, alpha=-group["lr"])


class RMSprop(Optimizer):
    """Divide each element's step by the size that its gradient has had of late."""

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-2,
        alpha: float = 0.99,
        eps: float = 1e-8,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        settings = _checked(
            lr=lr,
            momentum=momentum,
            alpha=alpha,
            eps=eps,
            centered=centered,
            weight_decay=weight_decay,
            capturable=False,
            foreach=foreach,
            maximize=maximize,
            differentiable=False,
        )
        super().__init__(params, settings)

    def _update(self, weight: Tensor, grad: Tensor, group: Group, state: Group) -> None:
        extras = ["momentum_buffer"] * bool(group["momentum"]) + ["grad_avg"] * group["centered"]
        _count_step(state, weight, "square_avg", *extras)
        grad, keep = _decayed(grad, weight, group), group["alpha"]
        square = state["square_avg"].mul_(keep).addcmul_(grad, grad, value=1 - keep)
        if group["centered"]:
            mean = state["grad_avg"].lerp_(grad, 1 - keep)
            square = square.addcmul(mean, mean, value=-1)
        size = square.sqrt().add_(group["eps"])
        if group["momentum"]:
            velocity = state["momentum_buffer"].mul_(group["momentum"]).addcdiv_(grad, size)
            weight.add_(velocity, alpha=-group["lr"])
        else:
            weight.addcdiv_(grad, size, value=-group["lr"])


class Adadelta(Optimizer):
    """`RMSprop`, times the size that the steps have had of late, so that `lr` can stay at 1."""

    def __init__(
        self,
        params: Parameters,
        lr: float = 1.0,
        rho: float = 0.9,
        eps: float = 1e-6,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
    ) -> None:
        if not 0 <= rho <= 1:
            raise fault("rho_range", given=rho)
        settings = _checked(
            lr=lr,
            rho=rho,
            eps=eps,
            weight_decay=weight_decay,
            maximize=maximize,
            capturable=False,
            foreach=foreach,
            differentiable=False,
        )
        super().__init__(params, settings)

    def _update(self, weight: Tensor, grad: Tensor, group: Group, state: Group) -> None:
        _count_step(state, weight, "square_avg", "acc_delta")
        grad, keep, eps = _decayed(grad, weight, group), group["rho"], group["eps"]
        square = state["square_avg"].mul_(keep).addcmul_(grad, grad, value=1 - keep)
        move = (state["acc_delta"] + eps).sqrt() / (square + eps).sqrt() * grad
        state["acc_delta"].mul_(keep).addcmul_(move, move, value=1 - keep)
        weight.add_(move, alpha=-group["lr"])


class Adam(Optimizer):
    """Momentum and `RMSprop` together: a running mean of the gradient, over its running size."""

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        settings = _checked(
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=False,
            differentiable=False,
            fused=fused,
            decoupled_weight_decay=decoupled_weight_decay,
        )
        super().__init__(params, settings)

    def _update(self, weight: Tensor, grad: Tensor, group: Group, state: Group) -> None:
        extras = ["max_exp_avg_sq"] * group["amsgrad"]
        step = _count_step(state, weight, "exp_avg", "exp_avg_sq", *extras)
        lr, (beta1, beta2) = group["lr"], group["betas"]
        if group["decoupled_weight_decay"]:
            weight.mul_(1 - lr * group["weight_decay"])
        else:
            grad = _decayed(grad, weight, group)
        mean = state["exp_avg"].lerp_(grad, 1 - beta1)
        square = state["exp_avg_sq"].mul_(beta2).addcmul_(grad, grad, value=1 - beta2)
        if group["amsgrad"]:
            square = state["max_exp_avg_sq"].clamp_(min=square)
        # Both averages began at 0, so at first they are too small, by a factor of 1 - beta**step.
        size = square.sqrt().div_(math.sqrt(1 - beta2**step)).add_(group["eps"])
        weight.addcdiv_(mean, size, value=-lr / (1 - beta1**step))


class AdamW(Adam):
    """`Adam`, with a weight decay that shrinks the weights directly, not through the gradient."""

    def __init__(
        self,
        params: Parameters,
        lr: float = 1e-3,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-8,
        weight_decay: float = 1e-2,
        amsgrad: bool = False,
        **options: Any,
    ) -> None:
        super().__init__(
            params, lr, betas, eps, weight_decay, amsgrad, decoupled_weight_decay=True, **options
        )

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        """Go on from a `state_dict`. Even after one of `Adam`'s, the decay stays direct."""
        super().load_state_dict(state_dict)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True
