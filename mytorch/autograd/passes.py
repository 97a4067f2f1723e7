"""The two ways to run the engine: `backward` stores gradients, and `grad` returns them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

import mytorch
from mytorch._arguments import check_overlap, description, tensor_list
from mytorch._core import adopt, copy_of, read, write
from mytorch._memory_order import for_copy, is_dense, row_major
from mytorch._operation import body_of, operation
from mytorch._tensor_base import Tensor
from mytorch.autograd import history
from mytorch.autograd.engine import Edge, Node, flow
from mytorch.autograd.hooks import run_hooks
from mytorch.autograd.mode import no_grad
from mytorch.autograd.saving import name_write
from mytorch.errors import fault

if TYPE_CHECKING:
    from mytorch.autograd.engine import Gradients

    Tensors = Tensor | Sequence[Tensor]
    Seeds = Tensor | Sequence[Tensor | None] | None


def _listed(tensors: Tensors) -> list[Tensor]:
    return [tensors] if isinstance(tensors, Tensor) else tensor_list(list(tensors))


def _edge(tensor: Tensor, place: int | None = None) -> Edge:
    """The edge to a result or, given its place, to an input."""
    edge = history.edge_to(tensor)
    if edge is None:
        if place is None:
            raise fault("result_without_grad")
        raise fault("input_without_grad", place=place)
    return edge


def seeds_for(outputs: Tensors, grads: Seeds) -> list[tuple[Edge, Tensor]]:
    """Where the backward pass starts. The gradient of a single number by itself is 1."""
    results = _listed(outputs)
    if grads is None:
        grads = [None] * len(results)
    given: list[Any] = [grads] if isinstance(grads, Tensor) else list(grads)
    if len(given) != len(results):
        raise fault("backward_gradient_count", results=len(results), given=len(given))
    seeds = []
    for result, grad in zip(results, given, strict=True):
        edge, shape = _edge(result), result._layout.shape
        if grad is None and result._layout.numel() != 1:
            raise fault("backward_not_scalar", shape=shape)
        if grad is None:
            grad = adopt(np.array(1, result._dtype._numpy, ndmin=len(shape)))
        elif not isinstance(grad, Tensor):
            raise fault("backward_gradient_not_tensor", given=description(grad))
        elif grad._layout.shape != shape:
            raise fault("backward_gradient_shape", shape=shape, given=grad._layout.shape)
        seeds.append((edge, grad.detach() if grad.requires_grad else grad))
    return seeds


def _targets(inputs: Tensors) -> list[tuple[Tensor, Edge]]:
    tensors = _listed(inputs)
    if not tensors:
        raise fault("backward_no_inputs")
    return [(each, _edge(each, place)) for place, each in enumerate(tensors)]


def _refuse_second_order(create_graph: bool) -> None:
    if create_graph:
        raise fault("second_order_gradient")


def accumulate(tensor: Tensor, grad: Tensor) -> None:
    """Add to ``tensor.grad``. The first gradient is copied, since others may share its memory."""
    known, layout = history.history_of(tensor), tensor._layout
    if grad._layout.shape != layout.shape:
        raise fault("shape_changed_before_backward", before=grad._layout.shape, now=layout.shape)
    if known.grad is None:
        like = for_copy(layout) if is_dense(layout) else row_major(layout.shape)
        known.grad = copy_of(grad, like, grad._dtype)
    elif known.edge is None:
        check_overlap(known.grad)
        name_write(write(known.grad, read(grad), combine=np.add), "backward()")
    else:
        known.grad = known.grad + grad


def _keep(node: Node, grads: Gradients) -> None:
    """Give a node's gradients to its leaf, or to those of its results that retain theirs."""
    for output, total in enumerate(grads):
        if (keeper := history.keeper_of(node, output)) is not None and total is not None:
            accumulate(keeper, total)


@operation("other")
def backward(
    tensors: Tensors,
    grad_tensors: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    inputs: Tensors | None = None,
) -> None:
    """Add the gradient of `tensors` to the ``grad`` of every leaf, or only of the `inputs`."""
    _refuse_second_order(create_graph)
    seeds, targets = seeds_for(tensors, grad_tensors), None
    if inputs is not None:
        chosen = _targets(inputs)
        targets = {edge for _, edge in chosen}
        for tensor, _ in chosen:
            tensor.retain_grad()
    with no_grad():
        for node, grads in flow(seeds, bool(retain_graph), targets):
            if node.hooks or node.keepers or not node.edges:
                run_hooks(node, grads)
                _keep(node, grads)


_backward = body_of(backward)


@operation(
    "other",
    "backward",
    """Add the gradient of this tensor to the ``grad`` of every leaf that it was computed from.

    >>> x = torch.tensor([1.0, 2.0], requires_grad=True)
    >>> (x * x).sum().backward()
    >>> x.grad
    tensor([2., 4.])
    """,
)
def backward_from(
    input: Tensor,
    gradient: Tensor | None = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    inputs: Tensors | None = None,
) -> None:
    _backward(input, [gradient], retain_graph, create_graph, inputs=inputs)


@operation("other")
def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    *,
    allow_unused: bool | None = None,
    materialize_grads: bool = False,
) -> tuple[Any, ...]:
    """The gradient of `outputs` by each of `inputs`. No leaf's ``grad`` changes.

    An input that the outputs do not depend on is an error, or None with `allow_unused`, or zeros
    with `materialize_grads`.

    >>> x = torch.tensor(3.0, requires_grad=True)
    >>> torch.autograd.grad(x**2, x)
    (tensor(6.),)
    """
    _refuse_second_order(create_graph)
    if materialize_grads and allow_unused is False:
        raise fault("materialize_needs_unused")
    seeds, targets = seeds_for(outputs, grad_outputs), _targets(inputs)
    found: dict[Edge, Tensor | None] = {edge: None for _, edge in targets}
    with no_grad():
        for node, grads in flow(seeds, bool(retain_graph), found):
            run_hooks(node, grads)
            for output, total in enumerate(grads):
                if (edge := Edge(node, output)) in found:
                    found[edge] = total
            if node.keepers:
                _keep(node, grads)
    for place, (tensor, edge) in enumerate(targets):
        if found[edge] is None and materialize_grads:
            found[edge] = mytorch.zeros_like(tensor)
        elif found[edge] is None and not allow_unused:
            raise fault("grad_input_unused", place=place)
    return tuple(found[edge] for _, edge in targets)
