"""A tensor that a module counts among its weights."""

from __future__ import annotations

from typing import Any

import mytorch
from mytorch._arguments import description
from mytorch._tensor import Tensor
from mytorch.errors import fault


class Parameter(Tensor):
    """A leaf on the memory of `data`. Assigned to an attribute of a `Module`, it is trained.

    >>> torch.nn.Parameter(torch.zeros(2))
    Parameter containing:
    tensor([0., 0.], requires_grad=True)
    """

    def __new__(cls, data: Tensor | None = None, requires_grad: bool = True) -> Parameter:
        if not isinstance(data, Tensor | None):
            raise fault("parameter_not_tensor", given=description(data))
        leaf = mytorch.detach(mytorch.empty(0) if data is None else data)
        leaf.__class__ = cls
        return leaf.requires_grad_(requires_grad)  # type: ignore[return-value]

    def __deepcopy__(self, memo: dict[int, Any]) -> Parameter:
        """A copy of the values alone. Unlike a plain tensor's, it has no ``grad``."""
        return type(self)(self.data.clone(), self.requires_grad)

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"
