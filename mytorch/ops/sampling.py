"""Random choices: coin tosses, waiting times and draws from a list of weights."""

from __future__ import annotations

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_number, check_overlap
from mytorch._core import adopt, as_int64, read, write
from mytorch._operation import operation
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, zero
from mytorch.errors import fault
from mytorch.random import Generator, bernoulli, default_generator, fill_by_address, require_floats


def _uniform(count: int, generator: Generator | None) -> Array:
    return (generator or default_generator)._uniform(count, _dtypes.float64)


@operation("other")
@gradient(lambda p: f"BernoulliBackward{2 - mytorch.is_tensor(p)}", input=zero, p=zero).in_place
def bernoulli_(
    input: Tensor, p: float | Tensor = 0.5, *, generator: Generator | None = None
) -> Tensor:
    """Fill with 1 with probability `p`, and otherwise with 0."""
    check_overlap(input)
    if isinstance(p, Tensor):
        return write(input, read(bernoulli(p.expand_as(input), generator=generator)))
    if not 0 <= as_number(p) <= 1:
        raise fault("bernoulli_range", least=p, greatest=p)
    return fill_by_address(input, _uniform(input.numel(), generator) < p)


@operation("other")
@gradient("ExponentialBackward0", input=zero).in_place
def exponential_(input: Tensor, lambd: float = 1, *, generator: Generator | None = None) -> Tensor:
    """Fill with waiting times for an event that comes `lambd` times in a unit of time."""
    require_floats("exponential_", input)
    if not as_number(lambd) > 0:
        raise fault("exponential_rate", given=lambd)
    return fill_by_address(input, -np.log1p(-_uniform(input.numel(), generator)) / lambd)


@operation("other")
def multinomial(
    input: Tensor,
    num_samples: int,
    replacement: bool = False,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Draw positions from each row, each as likely as its weight. Weights need not add up to 1.

    >>> torch.multinomial(torch.tensor([0.0, 0.0, 5.0]), 1)
    tensor([2])
    """
    weights = read(input)
    if weights.ndim not in (1, 2) or not input._dtype.is_floating_point:
        raise fault("multinomial_input", shape=weights.shape, dtype=input._dtype)
    if num_samples < 1 or (num_samples > weights.shape[-1] and not replacement):
        raise fault("multinomial_count", count=num_samples, size=weights.shape[-1])
    if not (np.isfinite(weights) & (weights >= 0)).all() or not weights.any(-1).all():
        raise fault(
            "multinomial_weights",
            least=f"{weights.min(initial=np.inf)}",
            greatest=f"{weights.max(initial=-np.inf)}",
        )
    if num_samples == 1 or not replacement:
        # A race: each position waits a random time, shorter for a greater weight.
        speeds = input.detach() / exponential_(mytorch.empty_like(input), generator=generator)
        return speeds.argmax(-1, True) if num_samples == 1 else speeds.topk(num_samples).indices
    # Lay the weights end to end between 0 and 1, and see in whose stretch each number falls.
    ends = np.atleast_2d(weights).cumsum(-1)
    drawn = [np.searchsorted(row / row[-1], _uniform(num_samples, generator)) for row in ends]
    return adopt(as_int64(np.reshape(drawn, (*weights.shape[:-1], num_samples))))
