"""What a piece of code did to which tensor. Diagrams and the exercises' rules both read this.

>>> from mytorch import tracing
>>> x = torch.arange(6).view(2, 3)
>>> with tracing.record() as events:
...     y = x.t().reshape(-1)
>>> [(event.name, event.effect) for event in events]
[('t', 'view'), ('reshape', 'copy')]

Only the outermost operations are recorded, not those that they are built from.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, Literal, NamedTuple

from mytorch._core import writes_of
from mytorch._tensor_base import Tensor
from mytorch.registry import Operation

Effect = Literal["view", "copy", "in-place", "same", "read", "error"]


class Event(NamedTuple):
    """One operation. `inputs` and `outputs` are the tensors among its arguments and results."""

    operation: Operation
    args: tuple[Any, ...]
    kwargs: dict[str, Any]
    inputs: tuple[Tensor, ...]
    outputs: tuple[Tensor, ...]
    effect: Effect
    result: object
    """What it returned, or the exception that it raised."""

    @property
    def name(self) -> str:
        return self.operation.name

    def as_written(self) -> tuple[Any, ...]:
        """`args`, in the order of the code: ``1 - x`` is a method of `x`."""
        return self.args[::-1] if self.operation.is_written_backwards else self.args


class Listener:
    """Told of each operation just before it runs, and just after."""

    def in_steps(self, op: Operation) -> Callable[..., Any] | None:
        """To hear the steps of an operation in place of the whole, give a function that takes them."""
        return None

    def before(self, inputs: tuple[Tensor, ...]) -> None:
        """The last chance to see what an in-place operation will overwrite."""

    def before_writing(self, target: Tensor) -> None:
        """Follows `before` where the operation is an in-place one."""

    def after(self, event: Event) -> None:
        """Tensors can change later, so copy here whatever must be kept as it is now."""


listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def listening(to: Listener | None) -> Iterator[None]:
    """Send the operations of a ``with`` block to a listener, or to nobody."""
    token = listener.set(to)
    try:
        yield
    finally:
        listener.reset(token)


class _Recorder(Listener):
    def __init__(self) -> None:
        self.events: list[Event] = []

    def after(self, event: Event) -> None:
        self.events.append(event)


@contextmanager
def record() -> Iterator[list[Event]]:
    """Collect the operations of a ``with`` block in a list."""
    recorder = _Recorder()
    with listening(recorder):
        yield recorder.events


def tensors_in(value: object, _depth: int = 0) -> list[Tensor]:
    """The tensors in a value, looking inside lists, tuples and slices."""
    if isinstance(value, slice):
        value = (value.start, value.stop, value.step)
    found = []
    for item in value if isinstance(value, (tuple, list)) else (value,):
        if isinstance(item, Tensor):
            found.append(item)
        elif isinstance(item, (tuple, list, slice)) and item is not value and _depth < 12:
            found += tensors_in(item, _depth + 1)
    return found


def run_and_report(
    to: Listener,
    op: Operation,
    args: tuple[Any, ...],
    kwargs: dict[str, Any],
    instead: Callable[[], Any] | None = None,
) -> Any:
    """`instead` does the function's work in another library."""
    if not instead and (steps := to.in_steps(op)):
        with listening(to):
            return steps(*args, **kwargs)
    inputs = tuple(tensors_in((*args, *kwargs.values()) if kwargs else args))
    versions = [writes_of(tensor).count for tensor in inputs]
    to.before(inputs)
    if inputs and op.is_in_place:
        to.before_writing(inputs[0])
    try:
        result = instead() if instead else op.function(*args, **kwargs)
    except Exception as error:
        to.after(Event(op, args, kwargs, inputs, (), "error", error))
        raise
    outputs = (result,) if isinstance(result, Tensor) else tuple(tensors_in(result))
    effect: Effect = "copy" if outputs else "read"
    for tensor, version in zip(inputs, versions, strict=True):
        if writes_of(tensor).count != version:
            effect, outputs = "in-place", inputs[:1]
            break
        if outputs and effect != "same" and outputs[0]._storage is tensor._storage:
            effect = "same" if outputs[0] is tensor else "view"
    to.after(Event(op, args, kwargs, inputs, outputs, effect, result))
    return result
