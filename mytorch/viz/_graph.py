"""`graph`: what autograd recorded, and the gradient that reaches each part of it."""

from __future__ import annotations

import contextlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

import mytorch
from mytorch import interop, tracing
from mytorch._arguments import description
from mytorch._core import read, slots_of
from mytorch.autograd import engine, history
from mytorch.autograd.engine import Edge, Node
from mytorch.errors import details_of, fault, kind_by_keywords
from mytorch.interop.graphs import RealGraph
from mytorch.language import Text
from mytorch.layout import Layout, Shape
from mytorch.viz import palette
from mytorch.viz._show import variables_of_caller
from mytorch.viz.diagram import Diagram
from mytorch.viz.graph_layout import Arrow, layered
from mytorch.viz.grid import Grid, Look, coloured_tuple
from mytorch.viz.palette import ALARM, ALARM_FILL, FAINT, INK, MUTED, NEUTRAL, PAPER
from mytorch.viz.protocol import is_strided
from mytorch.viz.scene import Box, Rect, Span, badge, code_line, column, flow, paragraph, printable
from mytorch.viz.subject import subject_of

_MOST_NODES = 14
_MOST_RESULTS = 3
_MOST_ELEMENTS = 24
_PADDING = 9
_GRADIENT_INK = "#9c3f7c"
_MORE_NODES = Text("Earlier nodes that are not drawn: {n}", "그리지 않은 앞쪽 노드: {n}개")
_ALT = Text("Computation graph: {nodes}", "연산 그래프: {nodes}")


@dataclass
class _Pass:
    """A backward pass that stores nothing in any tensor, and frees nothing."""

    grads: dict[Edge, mytorch.Tensor] = field(default_factory=dict)
    stopped_at: Node | None = None
    error: Exception | None = None

    @property
    def was_freed(self) -> bool:
        if self.error is None:
            return False
        details = details_of(self.error)
        return (details.kind if details else kind_by_keywords(self.error)) == "backward_twice"

    def run_real(self, graph: RealGraph, variables: Iterable[object]) -> None:
        started: list[Node] = []
        try:
            graph.backward(self.grads, started, [v for v in variables if graph.edge_to(v)])
        except Exception as error:
            self.stopped_at, self.error = started[-1] if started else None, error

    def run(self, start: Edge, seed: mytorch.Tensor, drawn: list[Node]) -> None:
        node = start.node
        try:
            with mytorch.no_grad():
                for node, grads in engine.flow([(start, seed)], True, None):
                    for output, grad in enumerate(grads):
                        if grad is not None:
                            self.grads[Edge(node, output)] = grad
                    if node is drawn[-1]:
                        break
        except Exception as error:
            self.stopped_at, self.error = node, error


def _numbers(title: str, tensor: mytorch.Tensor, is_gradient: bool) -> Box:
    heading = code_line([Span(title, _GRADIENT_INK if is_gradient else MUTED, is_gradient)], 11)
    values = read(tensor)
    if values.size > _MOST_ELEMENTS or values.ndim > 3:
        span = f"{values.min():.3g} … {values.max():.3g}" if values.size else "–"
        return column([heading, code_line([Span(span)], 12)], 0)
    subject = subject_of("", tensor + 0)  # which turns -0.0 into 0.0
    sizes = np.nan_to_num(np.abs(values.astype(float)), posinf=0)
    shades = np.rint(sizes / (sizes.max(initial=0) or 1) * 5).astype(int)

    def look(index: tuple[int, ...], slot: int) -> Look:
        if not is_gradient:
            return Look(palette.on_ramp(0, slot, max(values.size, 8)))
        return Look(palette.on_ramp(1, shades[index], 9) if values[index] else NEUTRAL)

    return column([heading, Grid(subject, look, with_slots=False).box()], 0)


def _result(name: str, shape: Sequence[int], parts: list[Box]) -> Box:
    title = [Span(f"{printable(name, 24)}  ", INK, True)] * bool(name)
    heading = code_line([*title, Span("shape ", MUTED), *coloured_tuple(shape)], 12)
    return column([heading, flow(parts, 11, width=440)], 2)


def _results(
    node: Node, known: Mapping[Edge, tuple[str, mytorch.Tensor]], run: _Pass
) -> Iterator[Box]:
    for output, (shape, _) in enumerate(node.results[:_MOST_RESULTS]):
        edge = Edge(node, output)
        name, tensor = known.get(edge, ("", getattr(node, "variable", None)))
        parts = [] if tensor is None else [_numbers(Text("value", "값")(), tensor.detach(), False)]
        if edge in run.grads:
            parts.append(_numbers(Text("gradient", "기울기")(), run.grads[edge], True))
        elif run.was_freed and (keeper := history.keeper_of(node, output)) is not None:
            parts += [_numbers(".grad", grad, True) for grad in [keeper.grad] if grad is not None]
        yield _result(name, shape, parts)
    if len(node.results) > _MOST_RESULTS:
        yield code_line([Span(f"… +{len(node.results) - _MOST_RESULTS}", MUTED)])


def _label(operation: str | None, failed: bool = False) -> Box:
    """A card's badge: its operation or, with None, that it is a leaf."""
    if operation is None:
        return badge(Text("leaf", "리프")(), "#c9ecd9")
    return badge(printable(operation, 40), ALARM_FILL if failed else "#cfe6f7")


def _card(node: Node, known: Mapping[Edge, tuple[str, mytorch.Tensor]], run: _Pass) -> Box:
    failed = node is run.stopped_at and not run.was_freed
    is_leaf = isinstance(node, history.AccumulateGrad)
    label = _label(None if is_leaf else type(node).__name__, failed)
    first, *others = _results(node, known, run)
    return _framed(column([label, flow([first, *others], 18)], 4), failed)


def _framed(content: Box, failed: bool) -> Box:
    card = Box(content.width + 2 * _PADDING, content.height + 2 * _PADDING, content.text)
    frame = Box()
    edge, weight = (ALARM, 2) if failed else (FAINT, 1)
    frame.add(Rect(0, 0, card.width, card.height, PAPER, edge, weight, radius=7))
    card.place(frame, 0, 0)
    card.place(content, _PADDING, _PADDING)
    return card.wrapping(lambda room: _framed(content.fitted(room - 2 * _PADDING), failed))


# The operations whose inputs broadcast to the result.
_BROADCASTING = ("Add", "Sub", "Mul", "Div", "Pow", "Maximum", "Minimum", "Where", "Expand")


def _summed(node: Node, shape: Shape) -> str:
    """Says where an arrow undoes a broadcast."""
    wide = node.results[0][0]
    if type(node).__name__.partition("Backward")[0] not in _BROADCASTING or shape == wide:
        return ""
    return Text("summed {wide} → {shape}", "합산 {wide} → {shape}")(wide=wide, shape=shape)


def _edge_to(value: object, real: RealGraph | None) -> Edge | None:
    if real:
        return real.edge_to(value)
    return history.edge_to(value) if isinstance(value, mytorch.Tensor) else None


def _known_tensors(
    variables: Mapping[str, Any], real: RealGraph | None
) -> dict[Edge, tuple[str, mytorch.Tensor]]:
    known: dict[Edge, tuple[str, mytorch.Tensor]] = {}
    for name, value in variables.items():
        with contextlib.suppress(RuntimeError):  # a view that autograd lost track of is in no graph
            if (edge := _edge_to(value, real)) is not None:
                known.setdefault(edge, (name, real.mirror.ours(value) if real else value))
    return known


def _notes(result: mytorch.Tensor, name: str, run: _Pass, left_out: int) -> Iterator[Box]:
    of = name if result.numel() == 1 else f"{name}.sum()"
    guide = Text(
        "The values were computed from the top down. The gradient of {of} follows the arrows up.",
        "값은 위에서 아래로 계산되었고, 기울기는 화살표를 따라 위로 흐릅니다. 미분한 대상: {of}",
    )
    yield paragraph(guide(of=of), MUTED, 12, 620)
    if run.was_freed:
        freed = Text(
            "backward() has already freed this graph's saved values, so leaves show their .grad.",
            "backward()가 저장해 둔 값을 이미 해제했으므로, 리프에는 .grad를 표시합니다.",
        )
        yield paragraph(freed(), MUTED, 12, 620)
    elif run.error:
        yield paragraph(f"{type(run.error).__name__}: {run.error}", ALARM, 13, 620)
    if left_out:
        yield paragraph(_MORE_NODES(n=left_out), MUTED, 12)


def _picture(cards: list[Box], arrows: list[Arrow]) -> Box:
    picture = layered(cards, arrows, _GRADIENT_INK)
    texts = []
    for number, card in enumerate(cards):
        onward = ", ".join(f"#{target + 1}" for source, target, _ in arrows if source == number)
        texts.append(f"#{number + 1} {card.text}" + f"\n→ {onward}" * bool(onward))
    picture.text = "\n\n".join(texts)
    return picture


def _own_inputs(tensor: Any) -> list[Any]:
    inputs = getattr(getattr(tensor, "grad_fn", None), "inputs", ())
    return [each for each in inputs if is_strided(each) and getattr(each, "requires_grad", True)]


def _own_order(result: Any) -> list[Any]:
    """The tensors behind `result`, each before its inputs. A cycle is cut where it closes."""
    order, seen, path = [], {id(result)}, [(result, iter(_own_inputs(result)))]
    while path:
        following = next((each for each in path[-1][1] if id(each) not in seen), None)
        if following is None:
            order.append(path.pop()[0])
        else:
            seen.add(id(following))
            path.append((following, iter(_own_inputs(following))))
    return order[::-1]


def _own_numbers(title: str, tensor: Any, is_gradient: bool) -> Box:
    slots = slots_of(Layout(tuple(tensor.shape), tuple(tensor.strides), tensor.offset))
    padded = np.append(tensor.storage.astype(float), np.nan)  # for a slot outside the storage
    values = padded[np.where((slots >= 0) & (slots < len(padded)), slots, -1)]
    return _numbers(title, mytorch.tensor(np.asarray(values)), is_gradient)


def _own_card(tensor: Any, name: str) -> Box:
    node = getattr(tensor, "grad_fn", None)
    label = _label(None if node is None else str(getattr(node, "name", type(node).__name__)))
    parts = [_own_numbers(Text("value", "값")(), tensor, False)]
    if is_strided(grad := getattr(tensor, "grad", None)):
        parts.append(_own_numbers(".grad", grad, True))
    return _framed(column([label, _result(name, tuple(tensor.shape), parts)], 4), False)


def _own_graph(result: Any, scopes: Iterable[Mapping[str, object]]) -> Diagram:
    """Runs nothing: it draws the graph and the gradients as their maker left them, right or wrong."""
    if not (getattr(result, "requires_grad", False) or getattr(result, "grad_fn", None)):
        raise fault("graph_missing")
    everything = _own_order(result)
    tensors = everything[:_MOST_NODES]
    names = {id(v): name for scope in scopes for name, v in [*scope.items()][::-1]}
    places = {id(each): number for number, each in enumerate(tensors)}
    with tracing.listening(None):
        cards = [_own_card(each, names.get(id(each), "")) for each in tensors]
    arrows: list[Arrow] = [
        (number, places[id(each)], "")
        for number, tensor in enumerate(tensors)
        for each in _own_inputs(tensor)[: 2 * _MOST_NODES]
        if places.get(id(each), -1) > number
    ]
    guide = Text(
        "The values were computed from the top down. An arrow leads from a result to an input.",
        "값은 위에서 아래로 계산되었습니다. 화살표는 결과에서 입력을 가리킵니다.",
    )
    notes = [paragraph(guide(), MUTED, 12, 620)]
    if left_out := len(everything) - len(tensors):
        notes.append(paragraph(_MORE_NODES(n=left_out), MUTED, 12))
    labels = " ← ".join(card.text.partition("\n")[0] for card in cards)
    return Diagram(column([_picture(cards, arrows), *notes], 12), _ALT(nodes=labels))


def graph(result: Any, /, **named: Any) -> Diagram:
    """Draw the computation graph behind `result`, with each node's shape and gradient.

    It changes no ``grad`` and frees nothing, so call it before ``backward()``. Tensors are labelled
    by keyword, or else by your own variables' names. If the backward pass fails, it shows where.

    A tensor of your own, which keeps to `viz.protocol`, is drawn with the ``grad`` that it holds.
    """
    scopes = {"result": result}, variables_of_caller(), named
    if is_strided(result):
        return _own_graph(result, scopes)
    for name, value in {"the result": result, **named}.items():
        if not (isinstance(value, mytorch.Tensor) or interop.is_tensor(value)):
            raise fault(
                "graph_not_tensor",
                name=Text(name, "결과") if name == "the result" else name,
                given=description(value),
            )
    real = RealGraph(result) if interop.is_tensor(result) else None
    start = _edge_to(result, real)
    if start is None:
        raise fault("graph_missing")
    known = {edge: each for scope in scopes for edge, each in _known_tensors(scope, real).items()}
    everything = engine.newest_first([start.node])
    nodes, run = everything[:_MOST_NODES], _Pass()
    with tracing.listening(None):
        if real:
            run.run_real(real, (value for scope in scopes for value in scope.values()))
        else:
            run.run(start, mytorch.ones_like(result), nodes)
        cards = [_card(node, known, run) for node in nodes]
    arrows: list[Arrow] = [
        (number, nodes.index(edge.node), _summed(node, edge.node.results[edge.output][0]))
        for number, node in enumerate(nodes)
        for edge in node.edges[: 2 * _MOST_NODES]
        if edge is not None and edge.node in nodes
    ]
    picture = _picture(cards, arrows)
    notes = _notes(result, printable(known[start][0], 24), run, len(everything) - len(nodes))
    return Diagram(
        column([picture, *notes], 12), _ALT(nodes=" ← ".join(type(n).__name__ for n in nodes))
    )
