"""The backward pass: walk the graph from the result to the leaves, applying the chain rule.

While a program runs, each operation on a tensor that needs a gradient leaves a `Node` behind. A
node knows one thing: given the gradient of its result, what the gradients of its inputs are. Its
*edges* lead to the nodes that made those inputs. So the nodes form a graph, and the tensor that
you call ``backward()`` on is the way in.

For ``loss = (x * x).sum()`` with ``x = [3, 5]``, the graph and its backward pass are:

    SumBackward0    gets 1       and sends [1, 1] along its one edge
    MulBackward0    gets [1, 1]  and sends [3, 5] along each of its two edges, which both lead to
    AccumulateGrad  gets [6, 10]: it has no edges, and stands for the leaf x

Read `flow` first, taking `targets` to be None; the rest of this file serves it. ``backward()``, in
passes.py, is little more than a loop over `flow` that adds what each leaf's node gets to that
leaf's ``grad``. The rules for `differentiate` stand beside their operations in ops/, and rules.py
explains how to read them.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import count
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple

import mytorch
from mytorch._tensor_base import Tensor

if TYPE_CHECKING:
    from weakref import ref

    Gradients = Sequence[Tensor | None]
    Hooks = dict[object, Callable[[Tensor], Tensor | None]]
    Pending = dict["Node", list[Tensor | None]]

clock = count()


class Edge(NamedTuple):
    """Where the gradient of a tensor goes: the node that made it, and which result it was."""

    node: Node
    output: int


class Node:
    """One recorded operation. It is what a tensor's ``grad_fn`` holds."""

    keepers: dict[int, ref[Tensor]] | None = None  # the results that were told to retain_grad()
    hooks: dict[int, Hooks] | None = None  # for each result, those from register_hook()

    def __init__(self, edges: Sequence[Edge | None], results: Iterable[Tensor]) -> None:
        self.edges = edges  # one for each input; None if the input needs no gradient
        # Of its results a node keeps only the shapes and dtypes.
        self.results = [(result._layout.shape, result._dtype) for result in results]
        self.time = next(clock)

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        """From a gradient for each result, one for each input that is wanted, and else None."""
        raise NotImplementedError

    def release(self) -> None:
        """Let go of the values that `differentiate` needed."""

    def with_zeros(self, grads: Gradients) -> list[Tensor]:
        """A result that nobody used has a gradient of zero."""
        return [
            mytorch.zeros(shape, dtype=dtype) if grad is None else grad
            for grad, (shape, dtype) in zip(grads, self.results, strict=True)
        ]

    def name(self) -> str:
        return type(self).__name__

    @property
    def next_functions(self) -> tuple[tuple[Node | None, int], ...]:
        """The edges, in PyTorch's form."""
        return tuple((None, 0) if edge is None else (edge.node, edge.output) for edge in self.edges)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} object at {id(self):#x}>"


def flow(
    seeds: Sequence[tuple[Edge, Tensor]], retain_graph: bool, targets: Collection[Edge] | None
) -> Iterator[tuple[Node, list[Tensor | None]]]:
    """Send gradients back from the seeds, and give each node's once they are complete.

    A seed is where the pass starts: for ``loss.backward()``, the edge to the loss, and a 1.
    With `targets`, only the part of the graph that leads to them is worked out.
    """
    nodes = newest_first([edge.node for edge, _ in seeds])
    useful = None if targets is None else _leading_to(targets, nodes)
    pending: Pending = {node: [None] * len(node.results) for node in nodes}
    for edge, grad in seeds:
        if useful is None or edge in useful:
            _send(grad, edge, pending)

    for node in nodes:
        # Every node that used this one's results is newer, so all their shares have arrived.
        grads = pending.pop(node)
        yield node, grads

        if not node.edges:  # it stands for a leaf
            continue
        wanted = [each is not None and (useful is None or each in useful) for each in node.edges]
        if any(wanted):
            for onward, share in zip(node.edges, node.differentiate(grads, wanted), strict=True):
                if onward is not None and share is not None:
                    _send(share, onward, pending)
            if not retain_graph:
                node.release()


def newest_first(starts: Iterable[Node]) -> list[Node]:
    """Every node that can be reached, each before the nodes that made its inputs.

    An input exists before it is used, so the order of creation, reversed, is such an order. The
    search keeps its own stack, because Python's would overflow on a long chain.
    """
    found = set(starts)
    stack = list(found)
    while stack:
        for edge in stack.pop().edges:
            if edge is not None and edge.node not in found:
                found.add(edge.node)
                stack.append(edge.node)
    return sorted(found, key=attrgetter("time"), reverse=True)


def _leading_to(targets: Collection[Edge], nodes: list[Node]) -> set[Edge]:
    """The edges from which some target can be reached."""
    useful = set(targets)
    for node in reversed(nodes):
        if any(edge in useful for edge in node.edges):
            useful.update(Edge(node, output) for output in range(len(node.results)))
    return useful


def _send(grad: Tensor, edge: Edge, pending: Pending) -> None:
    node, output = edge
    # Broadcasting and promotion are undone here, once, so that no rule has to.
    shape, dtype = node.results[output]
    if grad._layout.shape != shape:
        is_batch = grad._layout.shape[1:] == shape  # the usual case, which has a quicker way
        grad = grad.sum(0) if is_batch else grad.sum_to_size(shape)
    if grad._dtype is not dtype:
        grad = grad.to(dtype)
    # A tensor that was used several times gets the sum of a share from each use.
    so_far = pending[node][output]
    pending[node][output] = grad if so_far is None else so_far + grad
