"""Values kept for the backward pass, and the proof that nobody has changed them since.

Saving a tensor does not copy it. So a tensor and its views share a count of the writes made to
them, and a saved value remembers what the count was.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from mytorch._core import assemble, writes_of

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

SECOND_TIME = "a second time"
_OPERATORS = {"add_": "+=", "sub_": "-=", "mul_": "*=", "div_": "/=", "pow_": "**="}


def name_write(tensor: Tensor, name: str) -> None:
    """Say which operation has just written, as the user knows it."""
    writes_of(tensor).latest = name


def spelt(name: str) -> str:
    """An in-place operation as the user may have written it."""
    if name == "__setitem__":
        return "an assignment to [...]"
    return f"{name} ({_OPERATORS[name]})" if name in _OPERATORS else name


def freed_error(saver: str) -> RuntimeError:
    return RuntimeError(
        f"cannot go backward through {saver} {SECOND_TIME}: the first pass freed the values that "
        "it had saved. Compute the result afresh, or give the first pass retain_graph=True"
    )


class Saved:
    __slots__ = ("_count", "_value", "_writes")

    def __init__(self, tensor: Tensor) -> None:
        # The elements without their history: a node that held its own result would never be freed.
        self._value = assemble(tensor._storage, tensor._layout, tensor._dtype)
        self._value._array = tensor._array
        self._writes = writes_of(tensor)
        self._count = self._writes.count

    def open(self, saver: str) -> Tensor:
        if self._writes.count != self._count:
            raise RuntimeError(
                f"{saver} saved a tensor of shape {self._value._layout.shape} for the backward "
                f"pass, but it was then modified in place by {spelt(self._writes.latest)}, so the "
                "gradient would be wrong. Make a new tensor instead, or change a clone()"
            )
        return self._value
