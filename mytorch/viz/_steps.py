"""`steps`: a chain of operations, drawn one at a time."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import mytorch
from mytorch import tracing
from mytorch._arguments import description
from mytorch.errors import fault
from mytorch.interop.listener import listening
from mytorch.interop.mirror import Mirror
from mytorch.language import Text
from mytorch.viz import palette
from mytorch.viz._own_steps import own_steps
from mytorch.viz._show import colours_of
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import Grid, Index, Look, drawn_elements, layout_line
from mytorch.viz.palette import INK, MUTED, NEUTRAL
from mytorch.viz.protocol import is_strided
from mytorch.viz.provenance.calls import NOTHING
from mytorch.viz.provenance.ledger import Ledger
from mytorch.viz.scene import (
    Box,
    Span,
    code_line,
    column,
    flow,
    paragraph,
    printable,
)
from mytorch.viz.step_rows import MOST_STEPS, diagram_of, error_message, heading_of, spelt_slice
from mytorch.viz.strip import strip_box, title_of
from mytorch.viz.subject import MAX_DIMENSIONS, memory_of, subject_of

_MOST_OUTPUTS = 4
_LARGEST_FOLLOWED = 4096


@dataclass
class _Step:
    """The pictures are drawn at once, since tensors change; names are known only at the end."""

    kind: str
    event: tracing.Event | None
    outputs: tuple[mytorch.Tensor, ...] = ()
    note: str = ""
    pictures: list[Box] = field(default_factory=list)


def _is_small(tensor: mytorch.Tensor) -> bool:
    return max(len(tensor.storage()), tensor.numel()) <= _LARGEST_FOLLOWED


class Chain(tracing.Listener):
    """Listens to operations and draws them. With `everything`, also those on other tensors."""

    def __init__(self, everything: bool = False) -> None:
        self._everything = everything
        self._steps: list[_Step] = []
        self._names: dict[int, str] = {}
        self._known: dict[int, mytorch.Tensor] = {}
        self._letters: dict[object, str] = {}
        self._ledger = Ledger()
        self._starts: list[range] = []
        """The ids of each storage that the chain began with, which give the colours."""
        self._before: dict[int, str] = {}
        self._left_out = 0

    def begin(self, tensor: mytorch.Tensor, name: str | None = None) -> None:
        if name:
            self._names[id(tensor)] = name
        if id(tensor) not in self._known:
            self._watch(tensor)
            self._add(_Step("start", None, (tensor,)))

    def _watch(self, tensor: mytorch.Tensor) -> None:
        if _is_small(tensor) and not self._ledger.follows(tensor):
            self._starts.append(self._ledger.watch(tensor))

    def before(self, inputs: tuple[mytorch.Tensor, ...]) -> None:
        if len(self._steps) >= MOST_STEPS or not inputs:
            return
        with tracing.listening(None):
            if self._everything:
                for tensor in inputs:
                    self.begin(tensor)
            if inputs[0].ndim <= MAX_DIMENSIONS:
                subject = subject_of("", inputs[0])
                slots = map(subject.slot, drawn_elements(subject.layout.shape))
                self._before = {slot: subject.memory.text(slot) for slot in slots}

    def after(self, event: tracing.Event) -> None:
        follows = self._everything or any(id(tensor) in self._known for tensor in event.inputs)
        if event.effect == "read" or not follows:
            return
        if event.effect == "error":
            self.fail(event.result, event)
        elif len(self._steps) >= MOST_STEPS:
            self._left_out += 1
            self._known.update({id(tensor): tensor for tensor in event.outputs[:1]})
        else:
            if not event.inputs:
                self._watch(event.outputs[0])
            elif all(map(_is_small, (*event.inputs, *event.outputs))):
                # If the ledger cannot go the same way, the elements just lose their colours.
                with contextlib.suppress(RuntimeError, TypeError, IndexError, ValueError):
                    self._ledger.after(event)
            self._add(_Step(event.effect if event.inputs else "new", event, event.outputs))

    def fail(self, error: object, event: tracing.Event | None = None) -> None:
        if not any(step.event and step.event.result is error for step in self._steps):
            self._steps.append(_Step("error", event, pictures=[error_message(error)]))

    def _add(self, step: _Step) -> None:
        first = step.outputs[0]
        drawn = step.outputs[:_MOST_OUTPUTS]
        # A strip for each storage that is new, or has been written to.
        storages = {t._storage: t for t in reversed(drawn) if t._storage not in self._letters}
        stored = [first] if step.kind == "in-place" else list(reversed(storages.values()))
        for tensor in drawn:
            self._letters.setdefault(tensor._storage, chr(ord("A") + len(self._letters) % 26))
        self._known.update({id(tensor): tensor for tensor in step.outputs})
        copied = sum(memory.slots * memory.itemsize for memory in map(memory_of, step.outputs))
        notes = {
            "copy": Text(
                "{bytes:,} bytes copied to storage {letter}",
                "스토리지 {letter}에 {bytes:,}바이트 복사",
            ),
            "view": Text(
                "0 bytes copied, still storage {letter}", "0바이트 복사, 스토리지 {letter} 그대로"
            ),
            "same": Text("nothing to do, so 0 bytes copied", "할 일이 없어 0바이트 복사"),
            "in-place": Text(
                "no new storage; works on storage {letter}",
                "새 스토리지 없이 스토리지 {letter} 사용",
            ),
        }
        if step.event and step.event.operation.kind not in ("move", "reshape"):
            notes["copy"] = Text(
                "{bytes:,} bytes of results in new storage {letter}",
                "새 스토리지 {letter}에 결과 {bytes:,}바이트 저장",
            )
        if step.kind in notes:
            letters = ", ".join(dict.fromkeys(self._letters[tensor._storage] for tensor in drawn))
            step.note = notes[step.kind](bytes=copied, letter=letters)
        grids = [self._grid(tensor, step.kind == "in-place") for tensor in drawn]
        if len(step.outputs) > _MOST_OUTPUTS:
            grids.append(code_line([Span(f"… +{len(step.outputs) - _MOST_OUTPUTS}", MUTED)]))
        for tensor in (each for each in stored if each.ndim <= MAX_DIMENSIONS):
            subject = subject_of("", tensor)
            title = title_of(subject.memory, self._letters[tensor._storage])
            grids.append(
                strip_box(subject.memory, [subject], self._fill(tensor), title, lanes=False)
            )
        step.pictures = [flow(grids)]
        self._steps.append(step)

    def _fill(self, tensor: mytorch.Tensor) -> Callable[[int], str]:
        if not _is_small(tensor):
            subject = subject_of("", tensor)
            return colours_of(
                subject.memory, [subject], ord(self._letters[tensor._storage]) - ord("A")
            )
        ids = self._ledger.ids_of_slots(tensor)

        def fill(slot: int) -> str:
            source = NOTHING if ids is None else self._ledger.source_of(int(ids[slot]))
            for ramp, begun in enumerate(self._starts):
                if source in begun:
                    return palette.on_ramp(ramp, source - begun.start, len(begun))
            return NEUTRAL

        return fill

    def _grid(self, tensor: mytorch.Tensor, mark_changes: bool) -> Box:
        if tensor.ndim > MAX_DIMENSIONS:
            return code_line([Span(f"shape {tuple(tensor.shape)}  strides {tensor.stride()}")], 12)
        subject, fill = subject_of("", tensor), self._fill(tensor)

        def look(index: Index, slot: int) -> Look:
            now = subject.memory.text(slot)
            return Look(
                fill(slot), INK if mark_changes and self._before.get(slot, now) != now else None
            )

        return column([layout_line(subject), Grid(subject, look).box()], 2)

    def _spell(self, value: Any) -> str:
        if isinstance(value, mytorch.Tensor):
            if id(value) in self._names:
                return self._names[id(value)]
            return f"tensor({value.tolist()})" if value.numel() <= 6 else "tensor(…)"
        if isinstance(value, slice):
            return spelt_slice(value, self._spell)
        if isinstance(value, (list, tuple)):
            items = ", ".join(map(self._spell, value[:12]))
            return (
                f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
            )
        return "..." if value is ... else printable(repr(value), 30)

    def _code(self, event: tracing.Event) -> str:
        name, args = event.name, [self._spell(arg) for arg in event.as_written()]
        if name in ("__getitem__", "__setitem__"):
            index = event.args[1] if isinstance(event.args[1], tuple) else (event.args[1],)
            return " = ".join([f"{args[0]}[{', '.join(map(self._spell, index))}]", *args[2:]])
        if event.operation.symbol and len(args) == 2 and not event.kwargs:
            return f" {event.operation.symbol} ".join(args)
        args += [f"{key}={self._spell(value)}" for key, value in event.kwargs.items()]
        if not event.args or not isinstance(event.args[0], mytorch.Tensor):
            return f"torch.{name}({', '.join(args)})"
        return f"{args[0]}.{name}" + ("" if name in ("T", "H") else f"({', '.join(args[1:])})")

    def _heading(self, step: _Step) -> Box:
        names = ", ".join(self._names[id(tensor)] for tensor in step.outputs[:_MOST_OUTPUTS])
        code = self._code(step.event) if step.event else ""
        if step.kind == "start":
            code = names
        elif step.kind in ("view", "copy", "new"):
            code = f"{names} = {code}"
        return heading_of(step.kind, code, step.note)

    def name_after(self, variables: Mapping[str, object]) -> None:
        for name, value in variables.items():
            if id(value) in self._known and not name.startswith("_"):
                self._names.setdefault(id(value), name)

    def diagram(self) -> Diagram:
        with tracing.listening(None):
            unnamed = 0
            for tensor in (t for step in self._steps for t in step.outputs[:_MOST_OUTPUTS]):
                if id(tensor) not in self._names:
                    unnamed += 1
                    self._names[id(tensor)] = f"t{unnamed}"
            headings = [self._heading(step) for step in self._steps]
        rows = [column([h, *step.pictures]) for h, step in zip(headings, self._steps, strict=True)]
        if not rows:
            rows = [
                paragraph(Text("No tensor operation ran.", "실행된 텐서 연산이 없습니다.")(), MUTED)
            ]
        return diagram_of(rows, headings, self._left_out)


def steps(f: Callable[..., object], *args: object, **kwargs: object) -> Diagram:
    """Call ``f(*args, **kwargs)``, and draw each operation that it does to its tensors.

    If `f` raises, the picture goes as far as the error, and shows it.
    """
    if not callable(f):
        raise fault("steps_not_function", given=description(f))
    try:
        bound = dict(inspect.signature(f).bind(*args, **kwargs).arguments)
    except ValueError:  # a built-in has no signature
        bound = {"x": args, **kwargs}
    if any(map(is_strided, (*args, *kwargs.values()))):
        names = {id(value): name for name, value in bound.items()}
        return own_steps(f, args, kwargs, names)
    mirror = Mirror()
    bound = mirror.ours(bound)
    given = tracing.tensors_in(mirror.ours((args, tuple(kwargs.values()))))
    if not given and any(hasattr(arg, "shape") for arg in args):
        raise fault("steps_foreign_tensor", given=description(args[0]))
    chain = Chain(everything=not given)
    for name, value in bound.items():
        for number, tensor in enumerate(tracing.tensors_in(value)):
            chain.begin(tensor, name if tensor is value else f"{name}[{number}]")
    try:
        with listening(chain, mirror):
            f(*args, **kwargs)
    except Exception as error:
        chain.fail(error)
    return chain.diagram()
