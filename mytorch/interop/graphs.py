"""A real computation graph, rebuilt from our nodes, and a backward pass through the real one."""

from __future__ import annotations

from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import mytorch
from mytorch.autograd import history
from mytorch.autograd.engine import Edge, Node
from mytorch.interop import loaded
from mytorch.interop.mirror import Mirror


@cache
def _node_class(name: str) -> type[Node]:
    return type(name, (Node,), {})


class RealGraph:
    def __init__(self, result: Any) -> None:
        self.mirror, self._result = Mirror(), result
        self._nodes: dict[Any, Node] = {}
        found = [self._edge_of(result).node] if result.requires_grad else []
        seen = set(found)
        for real in found:
            found += dict.fromkeys(n for n, _ in real.next_functions if n and n not in seen)
            seen.update(found[len(seen) :])
        # As in mytorch, a leaf's node is made just before its first user's.
        for real in sorted(found, key=lambda real: real._sequence_nr()):
            self._node(real)

    @staticmethod
    def _edge_of(tensor: Any) -> Any:
        return loaded().autograd.graph.get_gradient_edge(tensor)

    def _node(self, real: Any) -> Node:
        if real not in self._nodes:
            if hasattr(real, "variable"):
                leaf = self.mirror.ours(real.variable).requires_grad_()
                leaf.grad = self.mirror.ours(real.variable.grad)
                self._nodes[real] = history.AccumulateGrad(leaf)
            else:
                edges = [n and Edge(self._node(n), output) for n, output in real.next_functions]
                node = self._nodes[real] = _node_class(type(real).__name__)(edges, ())
                node.results = [
                    (tuple(each.shape), mytorch.float32) for each in real._input_metadata
                ]
        return self._nodes[real]

    def edge_to(self, tensor: Any) -> Edge | None:
        if not (isinstance(tensor, loaded().Tensor) and tensor.requires_grad):
            return None
        with loaded().enable_grad():
            real = self._edge_of(tensor)
        return Edge(self._nodes[real.node], real.output_nr) if real.node in self._nodes else None

    def backward(
        self, grads: dict[Edge, mytorch.Tensor], started: list[Node], keep: list[Any]
    ) -> None:
        """Fills `grads`, and lists each node as it starts. The tensors in `keep` keep their grad."""

        def note(node: Node, arrived: Any) -> None:
            started.append(node)
            grads.update(
                {Edge(node, n): self.mirror.ours(g) for n, g in enumerate(arrived) if g is not None}
            )

        leaves = [real for real in self._nodes if hasattr(real, "variable")]
        with ExitStack() as undo:
            for tensor in (each for each in keep if each.retains_grad):
                undo.callback(setattr, tensor, "grad", tensor.grad)
                tensor.grad = None
            for real in self._nodes.keys() - leaves:
                undo.enter_context(real.register_prehook(partial(note, self._nodes[real])))
            seed, inputs = loaded().ones_like(self._result), [real.variable for real in leaves]
            totals = loaded().autograd.grad(
                self._result, inputs, seed, retain_graph=True, allow_unused=True
            )
        for real, total in zip(leaves, totals, strict=True):
            note(self._nodes[real], [total])
