"""`explain`: where did this number come from?"""

from __future__ import annotations

import inspect
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

import mytorch
from mytorch import tracing
from mytorch._arguments import description
from mytorch.errors import details_of, fault
from mytorch.interop.listener import listening
from mytorch.interop.mirror import Mirror
from mytorch.language import Text
from mytorch.layout import Layout
from mytorch.viz import palette
from mytorch.viz._show import name_in_caller
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import Grid, Index, Look
from mytorch.viz.palette import ALARM, INK, MUTED, PAPER
from mytorch.viz.provenance.calls import Ids
from mytorch.viz.provenance.formulas import Working
from mytorch.viz.provenance.ledger import CannotFollow, Ledger, Node, Reach
from mytorch.viz.scene import Box, Span, code_line, column, flow, line, paragraph
from mytorch.viz.shape_tables import broadcast_table, clash_table, reduction_table
from mytorch.viz.subject import subject_of

RESULT_STRIP = 1
"""Tells the result's cells from the others, for the widget."""

_READ, _CHOOSER, _RESULT = "#ffd98a", "#cfe6f7", "#a9e2c3"
_GROUPS = ("#e0ecf9", "#f8e1ee", "#e9e9e4", "#e8e0f7", "#dcf2f2")
_MOST_GROUPS, _MOST_GROUPED = 12, 144
_MOST_GHOST_DIMENSIONS = 3
_WHY_NOT = {
    "operation": Text(
        "explain cannot follow {name}, so no input cell is lit.",
        "explain이 따라갈 수 없는 연산이 있어 입력 원소를 표시하지 않습니다: {name}",
    ),
    "escape": Text(
        "A value leaves the tensors through {name}(), and explain cannot follow it there.",
        "값이 텐서 밖으로 나가면 explain이 따라갈 수 없습니다. 값을 꺼낸 곳: {name}()",
    ),
    "size": Text(
        "{name} reads too many numbers to follow. Try smaller tensors.",
        "읽는 값이 너무 많아 따라갈 수 없습니다({name}). 더 작은 텐서로 해 보세요.",
    ),
}


def _subscript(name: str, index: Sequence[int]) -> str:
    return f"{name}[{', '.join(map(str, index))}]" if len(index) else name


def _panel(
    name: str,
    tensor: mytorch.Tensor,
    look: Callable[[Index], Look],
    including: Index | None = None,
    strip: int = 0,
) -> Box:
    subject = subject_of(name, tensor)
    title = code_line([Span(subject.name, INK, True), Span(f" {tuple(tensor.shape)}", MUTED)])
    grid = Grid(
        subject, lambda index, _: look(index), strip=strip, with_slots=False, including=including
    )
    return column([title, grid.box()], 2)


def _plain(_index: Index) -> Look:
    return Look(PAPER)


def _arrow() -> Box:
    box = Box(30, 56)
    box.add(line((0, 49), (30, 49), MUTED, head=True))
    return box


def _first(cells: np.typing.NDArray[np.bool_]) -> Index | None:
    return tuple(map(int, np.unravel_index(cells.argmax(), cells.shape))) if cells.any() else None


class Computation:
    """One run of a function, which can be asked about any element of its result."""

    def __init__(self, f: Callable[..., object], inputs: Sequence[Any]) -> None:
        self._ledger = Ledger()
        self._given: dict[str, tuple[Layout, mytorch.dtype]] = {}
        self._ids: dict[str, Ids] = {}
        arguments, mirror = list(inputs), Mirror()
        for number, (name, given) in enumerate(zip(_names(f, inputs), inputs, strict=True)):
            value = mirror.ours(given)
            if isinstance(value, mytorch.Tensor) and str(value.dtype) == str(given.dtype):
                copy = self._ledger.begin(value)
                arguments[number] = copy if value is given else mirror.theirs(copy, given.device)
                self._given[name] = (value._layout, value.dtype)
                self._ids[name] = self._ledger.ids(copy)
            elif hasattr(value, "shape") or tracing.tensors_in(value):
                raise fault("explain_input", given=description(given))
        self.clash: Diagram | None = None
        try:
            with listening(self._ledger, mirror):
                result = f(*arguments)
        except (RuntimeError, IndexError) as error:
            details = details_of(error)
            if not details or not (table := clash_table(details, self.inputs)):
                raise
            message = f"{type(error).__name__}: {error}"
            grids = flow([_panel(name, each, _plain) for name, each in self.inputs.items()])
            self.clash = Diagram(column([grids, table, paragraph(message, ALARM)], 14), message)
            return
        result = mirror.ours(
            getattr(result, "values", result) if isinstance(result, tuple) else result
        )
        if not isinstance(result, mytorch.Tensor):
            raise fault("explain_result", given=description(result))
        if not self._given:
            raise fault("explain_no_input")
        self.result = result if self._ledger.follows(result) else result.detach().clone()
        self._lost: CannotFollow | None = None
        try:
            self._result_ids = self._ledger.ids(result)
        except CannotFollow as lost:
            self._lost = lost

    @property
    def inputs(self) -> dict[str, mytorch.Tensor]:
        """As they were before the function ran."""
        given = enumerate(self._given.items())
        return {name: self._ledger.as_begun(number, *form) for number, (name, form) in given}

    def index(self, at: int | Sequence[int] | None) -> Index:
        shape = tuple(self.result.shape)
        try:
            asked = (0,) * len(shape) if at is None else at if isinstance(at, Sequence) else (at,)
            return tuple(range(n)[operator.index(i)] for i, n in zip(asked, shape, strict=True))
        except (IndexError, TypeError, ValueError):
            raise fault("explain_at", at=at, shape=shape) from None

    def _reach(self, at: Index, with_choosers: bool = False) -> Reach:
        if self._lost:
            raise self._lost
        return self._ledger.reach(int(self._result_ids[at]), with_choosers)

    def lit(self, at: Index, with_choosers: bool = False) -> dict[str, np.typing.NDArray[np.bool_]]:
        """For each input, the cells that the element is made from."""
        return self._cells(self._reach(at, with_choosers))

    def _cells(self, reach: Reach) -> dict[str, np.typing.NDArray[np.bool_]]:
        given = enumerate(self._given.items())
        return {name: self._ledger.lit_as_begun(n, form[0], reach) for n, (name, form) in given}

    def picture(self, at: Index) -> Diagram:
        with tracing.listening(None):
            try:
                return self._explained(at)
            except CannotFollow as lost:
                message = _WHY_NOT[lost.why](name=lost.name)
                grids = [_panel(name, each, _plain) for name, each in self.inputs.items()]
                grids += [_arrow(), _panel("out", self.result, _plain, at, RESULT_STRIP)]
                return Diagram(column([flow(grids, 18), paragraph(message, ALARM)], 12), message)

    def empty(self) -> Diagram:
        """The picture of a result that has no element to explain."""
        message = Text(
            "The result is empty: its shape is {shape}, so there is no number to explain.",
            "결과가 비어 있어 설명할 값이 없습니다. 결과의 shape: {shape}",
        )(shape=tuple(self.result.shape))
        grids = [_panel(name, each, _plain) for name, each in self.inputs.items()]
        grids += [_arrow(), _panel("out", self.result, _plain)]
        return Diagram(column([flow(grids, 18), paragraph(message)], 12), message)

    def _explained(self, at: Index) -> Diagram:
        reach = everything = self._reach(at)
        if any(node.recipe.choosers for node in reach.nodes):
            everything = self._reach(at, with_choosers=True)
        tints, cells = self._tints(reach), self._cells(everything)

        def look(number: int) -> Look:
            if everything.lit[number]:
                return Look(_READ if reach.lit[number] else _CHOOSER, INK)
            return Look(tints.get(number, PAPER))

        def input_panel(name: str) -> Box:
            ids = self._ids[name]
            return _panel(name, self.inputs[name], lambda i: look(ids[i]), _first(cells[name]))

        def result_look(index: Index) -> Look:
            tint = tints.get(self._result_ids[index], PAPER) if tints else PAPER
            return Look(_RESULT, INK) if index == at else Look(tint)

        result = _panel("out", self.result, result_look, at, RESULT_STRIP)
        working = self._working(at, reach)
        rows = [flow([*map(input_panel, self.inputs), _arrow(), result], 18), working]
        if everything is not reach and any(
            (cells[name] != lit).any() for name, lit in self._cells(reach).items()
        ):
            note = Text(
                "Yellow cells supply the numbers; blue cells choose them.",
                "노란색 원소는 값을 주고, 파란색 원소는 어느 값을 쓸지 고릅니다.",
            )
            rows.append(paragraph(note(), MUTED, 12))
        rows.append(flow(self._shapes(reach), 22))
        counts = ", ".join(f"{name}: {np.count_nonzero(lit)}" for name, lit in cells.items())
        alt = Text(
            "{working}. Lit cells in {counts}.", "{working}. 표시한 원소의 개수는 {counts}입니다."
        )
        return Diagram(column(rows, 14), alt(working=working.text.split("\n")[0], counts=counts))

    def _working(self, at: Index, reach: Reach) -> Box:
        working, number = Working(self._ledger), int(self._result_ids[at])
        parts, later = [_subscript("out", at)], list[str]()
        if working.is_computed(number):
            first, *later = working.lines(number)
            parts.append(first)
        else:
            found = {name: _first(cells) for name, cells in self._cells(reach).items()}
            parts += [_subscript(name, index) for name, index in found.items() if index is not None]
        spans = [Span(" = ".join(parts) + " = "), Span(working.value(number), palette.GOOD, True)]
        return column(
            [code_line(spans, 14), *(code_line([Span(f"  {each}", MUTED)], 12) for each in later)],
            3,
        )

    def _tints(self, reach: Reach) -> dict[int, str]:
        """A colour for each group, where a small reduction splits its input into groups."""
        results = self._result_ids.reshape(-1) if self._result_ids.size <= _MOST_GROUPS else ()
        small = sum(ids.size for ids in self._ids.values()) <= _MOST_GROUPED
        if not (small and len(results) > 1 and reach.nodes and reach.nodes[0].recipe.reduced):
            return {}
        tints: dict[int, str] = {}
        for group, number in enumerate(results):
            try:
                members = np.flatnonzero(self._ledger.reach(int(number), False).lit).tolist()
            except CannotFollow:
                return {}
            if not tints.keys().isdisjoint(members):
                return {}
            tints |= dict.fromkeys(members, _GROUPS[group % len(_GROUPS)])
        return tints

    def _shapes(self, reach: Reach) -> list[Box]:
        """The last broadcast and the last reduction on the way, in the order that they ran."""
        stretching = [node for node in reach.nodes if node.recipe.broadcast][:1]
        reducing = [n for n in reach.nodes if n.recipe.reduced and n.recipe.reduced[1]][:1]
        boxes = []
        for node in sorted(stretching + reducing, key=lambda node: node.base):
            if node.recipe.reduced:
                boxes.append(reduction_table(node.recipe.name, *node.recipe.reduced))
            else:
                boxes += self._stretched(node, reach)
        return boxes

    def _name_of(self, ids: Ids) -> str:
        """An input's name, with a prime on a view of it. What was computed goes by its operation."""
        node = self._ledger.locate(int(ids.flat[0]))[0]
        for name, given in self._ids.items():
            if given.size and self._ledger.locate(int(given.flat[0]))[0] is node:
                return name if ids.__array_interface__ == given.__array_interface__ else f"{name}′"
        return f"{node.recipe.name}(…)" if node.recipe.name else "…"

    def _stretched(self, node: Node, reach: Reach) -> list[Box]:
        shape, operands = node.values.shape, node.recipe.broadcast
        names = [self._name_of(each.ids) for each in operands]
        used = reach.lit[node.base : node.base + node.values.size].reshape(shape)

        def ghosts(name: str, tensor: mytorch.Tensor) -> Box:
            own = (1,) * (len(shape) - tensor.ndim) + tuple(tensor.shape)

            def look(index: Index) -> Look:
                ghost = any(i >= size for i, size in zip(index, own, strict=True))
                fill = _CHOOSER if tensor.dtype == mytorch.bool and node.recipe.choosers else _READ
                return Look(fill if used[index] else PAPER, ghost=ghost)

            title = Text("{name}, stretched", "늘어난 {name}")(name=name)
            return _panel(title, tensor.expand(shape), look, _first(used))

        boxes = [broadcast_table(names, [each.ids.shape for each in operands])]
        for name, (_, tensor) in zip(names, operands, strict=True):
            if tensor is not None and tensor.ndim and len(shape) <= _MOST_GHOST_DIMENSIONS:
                boxes.append(ghosts(name, tensor))
        return boxes


def _names(f: Callable[..., object], inputs: Sequence[object]) -> list[str]:
    """A function's own parameters; for a library function, the caller's variables."""
    own = inspect.isfunction(f) and not str(f.__module__).startswith(("mytorch", "torch"))
    parameters = f.__code__.co_varnames[: f.__code__.co_argcount] if own else ()
    names: list[str] = []
    for number, value in enumerate(inputs):
        fallback = chr(ord("a") + number % 26)
        name = parameters[number] if number < len(parameters) else name_in_caller(value, fallback)
        while name in (*names, "out"):
            name += "′"
        names.append(name)
    return names


class Explanation(Diagram):
    """In a notebook, pointing at a cell of the result explains that one."""

    def __init__(self, computation: Computation, at: Index) -> None:
        self.computation, self.at = computation, at
        still = computation.picture(at)
        self.scene, self.alt = still.scene, still.alt

    def _ipython_display_(self) -> None:
        from IPython.display import display

        try:
            from mytorch.viz.pointer import Pointer
        except ImportError:
            interactive = False
        else:
            interactive = self.computation.result.numel() > 1
        if interactive:
            display(Pointer(self))
        else:
            display({"text/html": self.html(), "text/plain": self.text()}, raw=True)


def explain(
    f: Callable[..., object], *inputs: object, at: int | Sequence[int] | None = None
) -> Diagram:
    """Draw which cells of the inputs make element `at` of ``f(*inputs)``, and work the arithmetic.

    `f` runs once, on copies. Without `at`, the first element is explained.

    >>> from mytorch import arange, viz
    >>> a, b = arange(1, 7).view(2, 3), arange(1, 7).view(3, 2)
    >>> viz.explain(lambda a, b: a @ b, a, b, at=(1, 0)).alt
    'out[1, 0] = 4×1 + 5×3 + 6×5 = 49. Lit cells in a: 3, b: 3.'
    """
    if not callable(f):
        raise fault("explain_not_function", given=description(f))
    computation = Computation(f, inputs)
    if not computation.clash and not computation.result.numel():
        return computation.empty()
    return computation.clash or Explanation(computation, computation.index(at))
