"""Random inputs for a check. The cases start small, and take turns at dtypes and layouts."""

import random
from collections.abc import Sequence
from math import prod
from typing import TypeVar

import mytorch as torch

T = TypeVar("T")

FLOATS = (torch.float32, torch.float64)
INTEGERS = (torch.int64, torch.int32, torch.int16)
NUMBERS = (torch.int64, torch.float32, torch.float64, torch.int32)
ALL_DTYPES = (*NUMBERS, torch.uint8, torch.bool)

# Five layouts against two, three, four or six dtypes, so that the pairs keep changing.
LAYOUTS = ("contiguous", "permuted", "contiguous", "stepped", "cropped")


class Draw(random.Random):
    """Python's `random.Random`, plus tensors. `number` counts the cases from 0."""

    def __init__(self, seed: str, number: int) -> None:
        super().__init__(f"{seed}/{number}")
        self.number = number

    def turn(self, options: Sequence[T]) -> T:
        """The option whose turn it is in this case, so that none is missed by chance."""
        return options[self.number % len(options)]

    def size(self, least: int = 1, most: int | None = None) -> int:
        """A size of at most `least` + 5 by default. The first case gets `least` itself."""
        most = least + 5 if most is None else most
        return self.randint(least, min(most, least + (self.number + 1) // 2))

    def shape(self, ndim: int, least: int = 1, most: int | None = None) -> tuple[int, ...]:
        return tuple(self.size(least, most) for _ in range(ndim))

    def tensor(
        self,
        shape: Sequence[int],
        dtypes: torch.dtype | Sequence[torch.dtype] = NUMBERS,
        *,
        low: int = -20,
        high: int = 20,
        distinct: bool = False,
        layouts: str | Sequence[str] = LAYOUTS,
    ) -> torch.Tensor:
        """A tensor of values from `low` to `high`. Floats are multiples of 0.25, which print exactly.

        With `distinct`, `high` is raised if there would not be enough different values.
        """
        of = dtypes if isinstance(dtypes, torch.dtype) else self.turn(dtypes)
        scale, count = 4 if of.is_floating_point else 1, prod(shape)
        if of is torch.bool:
            low, high, distinct = 0, 1, False
        first, last = (low if of.is_signed else max(low, 0)) * scale, high * scale
        if distinct:
            numbers = self.sample(range(first, max(last, first + count) + 1), count)
        else:
            numbers = self.choices(range(first, last + 1), k=count)
        values = torch.tensor([n / scale for n in numbers], dtype=torch.float64).to(of)
        return self.laid_out(values.view(tuple(shape)), layouts)

    def laid_out(
        self, values: torch.Tensor, layouts: str | Sequence[str] = LAYOUTS
    ) -> torch.Tensor:
        """The same elements as a "contiguous", "permuted", "stepped" or "cropped" tensor."""
        kind = layouts if isinstance(layouts, str) else self.turn(layouts)
        if kind not in LAYOUTS:
            raise ValueError(f"a layout is one of {sorted(set(LAYOUTS))}, not {kind!r}")
        if kind == "contiguous" or not values.ndim:
            return values.contiguous()
        if kind == "permuted":
            order = [*range(1, values.ndim), 0]
            return values.permute(order).contiguous().movedim(-1, 0)
        *outer, last = values.shape
        room = values.new_full((*outer, 2 * last + 1 if kind == "stepped" else last + 2), 99)
        return (room[..., 1::2] if kind == "stepped" else room[..., 1:-1]).copy_(values)
