"""Values kept for the backward pass, and the proof that nobody has changed them since.

Saving a tensor does not copy it. So a tensor and its views share a count of the writes made to
them, and a saved value remembers what the count was.
"""

from __future__ import annotations

from mytorch._core import assemble, writes_of
from mytorch._tensor_base import Tensor
from mytorch.autograd.engine import Node
from mytorch.errors import fault
from mytorch.language import Text

_OPERATORS = {"add_": "+=", "sub_": "-=", "mul_": "*=", "div_": "/=", "pow_": "**="}


def name_write(tensor: Tensor, name: str) -> None:
    """Say which operation has just written, as the user knows it."""
    writes_of(tensor).latest = name


def spelt(name: str) -> str | Text:
    """An in-place operation as the user may have written it."""
    if name == "__setitem__":
        return Text("an assignment to [...]", "[...]에 대입")
    return f"{name} ({_OPERATORS[name]})" if name in _OPERATORS else name


class Saved:
    __slots__ = ("_count", "_value", "_writes")

    def __init__(self, tensor: Tensor) -> None:
        # The elements without their history: a node that held its own result would never be freed.
        self._value = value = assemble(tensor._storage, tensor._layout, tensor._dtype)
        self._writes = writes = writes_of(tensor)
        value._array, self._count = tensor._array, writes.count

    def open(self, saver: Node | str) -> Tensor:
        if self._writes.count != self._count:
            raise fault(
                "saved_tensor_modified",
                saver=saver if isinstance(saver, str) else saver.name(),
                shape=self._value._layout.shape,
                write=spelt(self._writes.latest),
            )
        return self._value
