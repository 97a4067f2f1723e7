"""What each operation is. ``@operation`` enters it here, and diagrams and checks look it up."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from mytorch.autograd.rules import gradient

Function = Callable[..., Any]

Kind = Literal[
    "reshape",  # regroups or reorders the dimensions, and keeps every element
    "view",  # any other new layout over the same storage
    "move",  # copies elements of its first argument, as the others say
    "convert",  # the same numbers in another dtype
    "elementwise",
    "reduction",
    "product",  # sums of products, as in ``@``
    "scan",  # each element is made of those up to it
    "softmax",
    "sort",
    "convolution",
    "pooling",
    "composite",  # only calls other operations, through which it can be followed
    "create",  # makes a tensor out of sizes or Python's data
    "like",  # takes only a shape or a dtype from its first argument
    "other",
    "foreign",  # a call to real PyTorch that mytorch could not make
    "step",  # a part of other operations that has a gradient of its own; nobody hears of it
]


@dataclass(eq=False, slots=True)
class Operation:
    name: str
    kind: Kind
    forward: Function
    """The function as it is written, which records nothing."""
    function: Function
    """The same in its wrapper, as users call it."""
    gradient: gradient | None = None
    symbol: str = ""
    """The operator that spells it, if one does."""
    is_written_backwards: bool = False
    """Whether its arguments stand the other way round in the code: ``1 - x`` is a method of `x`."""
    is_reflected: bool = False
    """Whether this spelling swaps its operands before the operation gets them."""

    @property
    def is_in_place(self) -> bool:
        return self.name == "__setitem__" or (
            self.name.endswith("_") and not self.name.endswith("__")
        )


OPERATIONS: dict[Function, Operation] = {}
"""By each function that runs one."""


@cache
def names_of(*kinds: Kind) -> frozenset[str]:
    """The names of the tensor's own operations of some kinds."""
    return frozenset(each.name for each in OPERATIONS.values() if each.kind in kinds)
