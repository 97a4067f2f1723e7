"""Gradients that are worked out from layouts alone, by asking which slots a view reads."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from mytorch._core import adopt, allocate, read, slots_of
from mytorch._tensor_base import Tensor
from mytorch.autograd.engine import Edge, Node
from mytorch.errors import fault
from mytorch.language import Text
from mytorch.layout import Layout

if TYPE_CHECKING:
    from mytorch.autograd.engine import Gradients


def through_storage(grad: Tensor, view: Layout, source: Layout) -> Tensor:
    """The gradient of `source`, given that of `view`, another layout over the same storage.

    Each slot gets the sum of the gradients of the view's elements that read it. If several
    elements of the source are that one slot, they share it equally.
    """
    first = min(view.offset, source.offset)
    read_by_view, own = (slots_of(each).ravel() - first for each in (view, source))
    sharers = np.bincount(own)
    totals = np.bincount(read_by_view, read(grad).ravel(), len(sharers))
    return adopt((totals[own] / sharers[own]).astype(grad._dtype._numpy).reshape(source.shape))


class AsStridedBackward0(Node):
    """A view, taken afresh from its base because the base was written to."""

    def __init__(self, edge: Edge | None, base: Tensor, view: Tensor) -> None:
        super().__init__((edge,), (view,))
        self._layouts = view._layout, base._layout

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        return [None if grad is None else through_storage(grad, *self._layouts) for grad in grads]


class CopySlices(Node):
    """A base, after a write through one of its views.

    Inside the view, the gradient goes back through the write. Outside, it passes untouched.
    """

    def __init__(self, write: Node, edge: Edge | None, base: Tensor, view: Tensor) -> None:
        super().__init__((edge, *write.edges[1:]), (base,))
        self.write, self._released = write, False
        self._base, self._view = base._layout, view._layout

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        (grad,) = grads
        if self._released:
            raise fault(
                "backward_twice",
                saver=Text("a write through a view (CopySlices)", "뷰를 통한 쓰기(CopySlices)"),
            )
        if grad is None:
            return self.write.differentiate(grads, wanted)
        slots = max(self._base.slots_needed(), self._view.slots_needed())
        memory = allocate(Layout((slots,), (1,)), grad._dtype).zero_()
        whole, part = memory.as_strided(*self._base).copy_(grad), memory.as_strided(*self._view)
        before, *others = self.write.differentiate([part.clone()], wanted)
        if wanted[0]:
            part.copy_(0 if before is None else before)
        return [whole if wanted[0] else None, *others]

    def release(self) -> None:
        self.write.release()
        self._released = True

    def name(self) -> str:
        return "torch::autograd::CopySlices"
