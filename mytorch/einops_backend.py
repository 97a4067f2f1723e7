"""Teaches einops about mytorch's tensors. ``import mytorch`` loads this if einops is installed."""

from __future__ import annotations

from typing import Any

from einops._backends import AbstractBackend

import mytorch
from mytorch._tensor import Tensor


class MytorchBackend(AbstractBackend):
    """einops finds its backends by looking through the subclasses."""

    framework_name = "mytorch"

    def is_appropriate_type(self, tensor: object) -> bool:
        return isinstance(tensor, Tensor)

    def from_numpy(self, x: Any) -> Tensor:
        return mytorch.from_numpy(x)

    def to_numpy(self, x: Tensor) -> Any:
        return x.detach().numpy()

    def arange(self, start: int, stop: int) -> Tensor:
        return mytorch.arange(start, stop)

    def transpose(self, x: Tensor, axes: list[int]) -> Tensor:
        return x.permute(axes)

    def reduce(self, x: Tensor, operation: str, axes: tuple[int, ...]) -> Tensor:
        if operation == "prod":  # the one reduction that takes a single dimension
            for axis in sorted(axes, reverse=True):
                x = x.prod(axis)
            return x
        reduced: Tensor = getattr(x, {"min": "amin", "max": "amax"}.get(operation, operation))(axes)
        return reduced

    def stack_on_zeroth_dimension(self, tensors: list[Tensor]) -> Tensor:
        return mytorch.stack(tensors)

    def add_axis(self, x: Tensor, new_position: int) -> Tensor:
        return x.unsqueeze(new_position)

    def add_axes(self, x: Tensor, n_axes: int, pos2len: dict[int, int]) -> Tensor:
        for position in sorted(pos2len):
            x = x.unsqueeze(position)
        return x.expand([pos2len.get(position, -1) for position in range(n_axes)])

    def tile(self, x: Tensor, repeats: tuple[int, ...]) -> Tensor:
        return x.repeat(repeats)

    def concat(self, tensors: list[Tensor], axis: int) -> Tensor:
        return mytorch.cat(tensors, axis)

    def is_float_type(self, x: Tensor) -> bool:
        return x.is_floating_point()

    def einsum(self, pattern: str, *x: Tensor) -> Tensor:
        return mytorch.einsum(pattern, *x)
