"""What a write does to the graph. The tensor gets a new node and, if it is a view, so does its base."""

from __future__ import annotations

from typing import Any

from mytorch._tensor_base import Tensor
from mytorch.autograd.engine import Edge, Node
from mytorch.autograd.history import (
    any_requires_grad,
    attach,
    base_of,
    edge_to,
    node_for,
    origin,
    requires_grad,
)
from mytorch.autograd.mode import mode
from mytorch.autograd.saving import name_write, spelt
from mytorch.autograd.views import CopySlices
from mytorch.errors import fault
from mytorch.language import Text
from mytorch.registry import Operation

_LEAF = Text("a leaf", "리프(leaf)")
_VIEW_OF_LEAF = Text("a view of a leaf", "리프(leaf)의 뷰(view)")


def record_in_place(op: Operation, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Tensor:
    """`history.record`, for an operation that stores its result in its first argument."""
    is_recording, node = mode.recording, None
    if is_recording and any_requires_grad((*args, *kwargs.values())):
        target = args[0] if args else kwargs["input"]
        if target._dtype.is_floating_point:
            check_writable(target, op.name)
            node = node_for(op, args, kwargs, (target,))
    mode.recording = False
    try:
        written: Tensor = op.forward(*args, **kwargs)
    finally:
        mode.recording = is_recording
    name_write(written, op.name)
    if node is not None:
        node.finish(written)
        if op.gradient and op.gradient.is_layout_only:  # so a base has nothing to learn
            attach(written, Edge(node, 0))
        else:
            record_write(written, node)
    return written


def check_writable(target: Tensor, name: str) -> None:
    """Refuse a recorded write that would leave some gradient without a meaning."""
    base, history = base_of(target), target._history
    if base is not None and history is not None and history.sealed:
        raise fault("write_to_sealed_view", write=spelt(name), why=history.sealed)
    if requires_grad(target) and origin(target if base is None else base) is None:
        what = _LEAF if origin(target) is None else _VIEW_OF_LEAF
        raise fault("write_to_leaf", write=spelt(name), what=what)


def record_write(target: Tensor, node: Node) -> None:
    """`node`, whose first input is the target's old value, has made its new one."""
    base = base_of(target)
    if base is None:
        attach(target, Edge(node, 0))
    else:
        attach(base, Edge(CopySlices(node, edge_to(base), base, target), 0))
        origin(target)
