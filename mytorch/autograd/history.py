"""Where a tensor came from: `record` runs an operation, and adds it to the graph.

A view's history is brought up to date when it is next used, since its base may have been written to.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any
from weakref import ref

from mytorch._core import copy_of, writes_of
from mytorch._memory_order import for_copy
from mytorch._tensor_base import Tensor
from mytorch.autograd.engine import Edge, Node, clock
from mytorch.autograd.mode import mode
from mytorch.autograd.nodes import RuleNode, Values, frozen, node_class
from mytorch.autograd.rules import Need
from mytorch.autograd.saving import Saved, spelt
from mytorch.autograd.views import AsStridedBackward0
from mytorch.errors import fault
from mytorch.language import Text
from mytorch.registry import Operation
from mytorch.return_types import ValuesAndIndices

if TYPE_CHECKING:
    from mytorch.autograd.engine import Gradients, Hooks

MADE_UNRECORDED = Text("was made under no_grad", "no_grad 안에서 만들어졌습니다")
MADE_TOGETHER = Text(
    "is one of several that one call returned, as from unbind, split or a for loop",
    "unbind, split, for 문처럼 한 번에 여러 뷰를 돌려주는 호출에서 나왔습니다",
)
MADE_BY_FUNCTION = Text(
    "was returned by a custom Function", "사용자 정의 Function이 반환한 것입니다"
)


_edge = partial(tuple.__new__, Edge)  # Edge(...), without a call in Python
_shape_and_dtype = attrgetter("_layout.shape", "_dtype")


class History:
    wanted = False  # the user asked for this leaf's gradient
    edge: Edge | None = None
    leaf_node: ref[AccumulateGrad] | None = None
    grad: Tensor | None = None
    retains_grad = False
    hooks: Hooks | None = None  # a leaf's; those of any other tensor are on its node
    # For a view: how many writes `edge` accounts for, and why it could not account for more.
    writes_seen = -1
    sealed: Text | None = None


class AccumulateGrad(Node):
    """Where the graph ends: it stands for a leaf."""

    def __init__(self, leaf: Tensor) -> None:
        self.edges, self.results, self.time = (), [(leaf._layout.shape, leaf._dtype)], next(clock)
        self.variable = leaf

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        return ()

    def name(self) -> str:
        return "torch::autograd::AccumulateGrad"


def record(op: Operation, args: tuple[Any, ...], kwargs: Values) -> Any:
    """Run an operation that has a history among its arguments, and give its results theirs."""
    # The rules cover the whole operation, so what it calls on its way is not recorded.
    is_recording, mode.recording = mode.recording, False
    try:
        returned = op.forward(*args, **kwargs)
    finally:
        mode.recording = is_recording
    several, indices = type(returned) is tuple, None
    results = returned if several else (returned,)
    if not isinstance(returned, Tensor) and isinstance(returned, ValuesAndIndices):
        results, indices = returned[:1], returned[1]
    source = args[0] if args else kwargs.get("input")
    if not results or results[0] is source:
        return returned
    if results[0]._base is not None and not (several and is_recording):
        _pass_on_seal(source, results)
    if not (is_recording and results[0]._dtype.is_floating_point):
        return returned
    if node := node_for(op, args, kwargs, results, indices):
        node.several = several
        for output, result in enumerate(results):
            if result._history is None and result._base is None and not output:
                result._history = History()
                result._history.edge = _edge((node, 0))
            elif result._dtype.is_floating_point:
                attach(result, _edge((node, output)))
    return returned


def node_for(
    op: Operation,
    args: tuple[Any, ...],
    kwargs: Values,
    results: Sequence[Tensor],
    indices: Tensor | None = None,
) -> RuleNode | None:
    """The node for one call, with an edge to each argument and all that its rules will ask for."""
    gradient: Any = op.gradient
    values = gradient.defaults.copy()
    values.update(zip(gradient.positional, args), **kwargs)  # noqa: B905 - the keyword is slow
    if gradient.rest:
        values[gradient.rest] = args[len(gradient.positional) :]
    for argument in gradient.without_rule:
        if isinstance(values[argument], Tensor) and requires_grad(values[argument]):
            raise fault("argument_without_gradient", operation=op.name, name=argument)
    if not gradient.writes:
        values["result"], values["indices"] = results[0], indices
    name = gradient.name
    if gradient.naming and not (
        name := name(*[_looked_up(need, values) for need in gradient.naming.needs])
    ):
        return None
    edges, kept = [], {}
    is_needed = holds_tensors = False
    for argument, _, _, needs in gradient.rules:
        for value in values[argument] if argument == gradient.rest else (values[argument],):
            is_tensor = isinstance(value, Tensor)
            edges.append(edge := edge_to(value) if is_tensor else None)
            if edge is None:  # a view that was made under no_grad has none, and yet requires grad
                is_needed = is_needed or (
                    is_tensor and value._base is not None and requires_grad(value)
                )
                continue
            is_needed = True
            for need in needs:
                if need.name in kept:
                    continue
                asked = _looked_up(need, values) if need.part else values[need.name]
                if isinstance(asked, Tensor):
                    if gradient.writes and need.name == "input":  # it is about to be overwritten
                        asked = copy_of(asked, for_copy(asked._layout), asked._dtype)
                    asked, holds_tensors = Saved(asked), True
                elif type(asked) in (dict, list):
                    asked, holds_tensors = frozen(asked), holds_tensors or type(asked) is dict
                kept[need.name] = asked
    if not is_needed:
        return None
    node: RuleNode = object.__new__(node_class(name))
    node.edges, node.time, node.several = edges, next(clock), False
    node.rules, node.rest, node.kept, node.holds_tensors = (
        gradient.rules,
        gradient.rest,
        kept,
        holds_tensors,
    )
    node.results = list(map(_shape_and_dtype, results))
    return node


def _looked_up(need: Need, values: Values) -> Any:
    given = values[need.argument]
    if not need.part or given is None:  # the result of an in-place operation has yet to come
        return given
    if type(given) is tuple:
        return [each._layout for each in given]
    return given._layout if need.part == "layout" else given._layout.shape


def _pass_on_seal(source: Any, views: Sequence[Tensor]) -> None:
    inherited = source._history.sealed if source._history and source._base is not None else None
    reason = inherited if mode.recording else MADE_UNRECORDED
    for view in views:
        if reason or view._history:
            seal(view, reason)


def history_of(tensor: Tensor) -> History:
    if tensor._history is None:
        tensor._history = History()
    return tensor._history


def base_of(tensor: Tensor) -> Tensor | None:
    """The tensor that this one views, unless either has since moved to another storage."""
    base = tensor._base
    return base if base is not None and base._storage is tensor._storage else None


def requires_grad(tensor: Tensor) -> bool:
    history = tensor._history
    if history is not None and (history.wanted or history.edge is not None):
        return True
    return (
        tensor._base is not None and (base := base_of(tensor)) is not None and requires_grad(base)
    )


def any_requires_grad(values: Iterable[object]) -> bool:
    for value in values:  # noqa: SIM110 - a generator would double the time
        if isinstance(value, Tensor) and requires_grad(value):
            return True
    return False


def origin(tensor: Tensor) -> Edge | None:
    """The operation that gave a tensor its present value, or None for a leaf."""
    base = None if tensor._base is None else base_of(tensor)
    if base is not None and base._history is not None and requires_grad(tensor):
        history, writes = history_of(tensor), writes_of(tensor)
        if history.writes_seen != writes.count and (history.edge or requires_grad(base)):
            if history.sealed:
                raise fault("stale_view", why=history.sealed, write=spelt(writes.latest))
            attach(tensor, Edge(AsStridedBackward0(edge_to(base), base, tensor), 0))
    return None if tensor._history is None else tensor._history.edge


def edge_to(tensor: Tensor) -> Edge | None:
    """Where to send a tensor's gradient, or None if nobody wants it."""
    if tensor._base is not None:
        origin(tensor)
    history = tensor._history
    if history is None or history.edge is not None or not history.wanted:
        return None if history is None else history.edge
    # The node holds the leaf, so the leaf holds the node weakly: a cycle would be freed late.
    node = history.leaf_node() if history.leaf_node else None
    if node is None or node.results != [(tensor._layout.shape, tensor._dtype)]:
        node = AccumulateGrad(tensor)
        history.leaf_node = ref(node)
    return _edge((node, 0))


def attach(tensor: Tensor, edge: Edge | None) -> None:
    history = history_of(tensor)
    if history.retains_grad:
        if history.edge is not None and history.edge.node.keepers:
            history.edge.node.keepers.pop(history.edge.output, None)
        if edge is not None:
            edge.node.keepers = {**(edge.node.keepers or {}), edge.output: ref(tensor)}
    history.edge = edge
    if tensor._base is not None:
        history.writes_seen = writes_of(tensor).count


def seal(view: Tensor, reason: Text | None) -> None:
    history = history_of(view)
    history.sealed, history.writes_seen = reason, writes_of(view).count


def keeper_of(node: Node, output: int) -> Tensor | None:
    """The tensor that keeps the gradient of one of a node's results, if any does."""
    if type(node) is not AccumulateGrad:
        return node.keepers[output]() if node.keepers and output in node.keepers else None
    if history_of(node.variable).edge is not None:
        raise fault("leaf_overwritten")
    return node.variable if requires_grad(node.variable) else None
