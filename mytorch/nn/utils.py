"""``torch.nn.utils``: keeping gradients from growing too large."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import mytorch
from mytorch._left_out import module_getattr
from mytorch._tensor import Tensor
from mytorch.autograd.mode import no_grad
from mytorch.errors import fault


def _grads(parameters: Tensor | Iterable[Tensor]) -> list[Tensor]:
    listed = [parameters] if isinstance(parameters, Tensor) else parameters
    return [each.grad for each in listed if each.grad is not None]


@no_grad()
def clip_grad_norm_(
    parameters: Tensor | Iterable[Tensor],
    max_norm: float,
    norm_type: float = 2.0,
    error_if_nonfinite: bool = False,
) -> Tensor:
    """Shrink all the gradients alike, to a joint length of at most `max_norm`. Gives the old length."""
    grads = _grads(parameters)
    if not grads:
        return mytorch.tensor(0.0)
    length = mytorch.stack([grad.norm(float(norm_type)) for grad in grads]).norm(float(norm_type))
    if error_if_nonfinite and not length.isfinite():
        raise fault("norm_not_finite", norm=length.item())
    factor = (max_norm / (length + 1e-6)).clamp(max=1.0)
    if factor != 1:
        for grad in grads:
            grad.mul_(factor)
    return length


@no_grad()
def clip_grad_value_(parameters: Tensor | Iterable[Tensor], clip_value: float) -> None:
    """Clamp each element of each gradient, which may change the gradient's direction."""
    for grad in _grads(parameters):
        grad.clamp_(-clip_value, clip_value)


if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.nn.utils")
