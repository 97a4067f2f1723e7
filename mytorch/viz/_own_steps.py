"""`steps` for a tensor of the protocol. It tells nobody what it does, so a proxy watches it."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np

from mytorch.viz._show import colours_of
from mytorch.viz.diagram import Diagram
from mytorch.viz.grid import Grid, Look, layout_line
from mytorch.viz.protocol import Strided, is_strided
from mytorch.viz.scene import Box, column, flow, printable
from mytorch.viz.step_rows import MOST_STEPS, diagram_of, error_message, heading_of, spelt_slice
from mytorch.viz.strip import strip_box, title_of
from mytorch.viz.subject import subject_of

_SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "truediv": "/", "pow": "**", "matmul": "@"}


def _plain(value: Any) -> Any:
    return value._tensor if isinstance(value, _Watched) else value


def _spelt(value: Any) -> str:
    if isinstance(value, _Watched):
        return value._name
    if isinstance(value, slice):
        return spelt_slice(value, str)
    if is_strided(value):
        return "tensor(…)"
    return "..." if value is ... else printable(repr(value), 30)


class _Story:
    """The rows of the picture, each drawn as soon as its step has run."""

    def __init__(self) -> None:
        self._storages: list[Any] = []
        self._rows: list[Box] = []
        self._headings: list[Box] = []
        self._made = self._left_out = 0

    def _letter(self, tensor: Strided) -> int | None:
        shared = (np.may_share_memory(each, tensor.storage) for each in self._storages)
        return next((number for number, is_same in enumerate(shared) if is_same), None)

    def row(self, kind: str, code: str, picture: Callable[[], Box]) -> None:
        if len(self._rows) >= MOST_STEPS and kind != "error":
            self._left_out += 1
            return
        self._headings.append(heading := heading_of(kind, code))
        self._rows.append(column([heading, picture()]))

    def draw(self, kind: str, code: str, tensor: Strided) -> None:
        if (number := self._letter(tensor)) is None:
            number = len(self._storages)
            self._storages.append(tensor.storage)

        def picture() -> Box:
            subject = subject_of("", tensor)
            fill = colours_of(subject.memory, [subject], number)
            grid = Grid(subject, lambda index, slot: Look(fill(slot))).box()
            title = title_of(subject.memory, chr(ord("A") + number % 26))
            strip = strip_box(subject.memory, [subject], fill, title, lanes=False)
            return flow([column([layout_line(subject), grid], 2), strip])

        self.row(kind, code, picture)

    def after(self, code: str, on: _Watched, result: Any, writes: bool = False) -> Any:
        if writes:
            self.draw("in-place", code, on._tensor)
        elif result is on._tensor:
            self.draw("same", code, result)
        elif is_strided(result):
            self._made += 1
            kind = "copy" if self._letter(result) is None else "view"
            self.draw(kind, f"t{self._made} = {code}", result)
            return _Watched(result, f"t{self._made}", self)
        return on if result is on._tensor else result

    def diagram(self) -> Diagram:
        return diagram_of(self._rows, self._headings, self._left_out)


class _Watched:
    """Passes everything on to a tensor, and tells the story of each operation."""

    __array_ufunc__ = None

    def __init__(self, tensor: Any, name: str, story: _Story) -> None:
        self._tensor, self._name, self._story = tensor, name, story

    def __getattr__(self, name: str) -> Any:
        value = getattr(self._tensor, name)
        if callable(value) and not is_strided(value):
            return partial(self._call, name, value)
        return (
            self._story.after(f"{self._name}.{name}", self, value) if is_strided(value) else value
        )

    def _call(self, name: str, method: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
        result = method(*map(_plain, args), **{key: _plain(each) for key, each in kwargs.items()})
        words = [*map(_spelt, args), *(f"{key}={_spelt(each)}" for key, each in kwargs.items())]
        code = f"{self._name}.{name}({', '.join(words)})"
        return self._story.after(code, self, result, writes=name.endswith("_"))

    def _indexed(self, index: Any) -> str:
        parts = index if isinstance(index, tuple) else (index,)
        return f"{self._name}[{', '.join(map(_spelt, parts))}]"

    def __getitem__(self, index: Any) -> Any:
        return self._story.after(self._indexed(index), self, self._tensor[index])

    def __setitem__(self, index: Any, value: Any) -> None:
        self._tensor[index] = _plain(value)
        self._story.after(f"{self._indexed(index)} = {_spelt(value)}", self, None, writes=True)

    def __neg__(self) -> Any:
        return self._story.after(f"-{self._name}", self, -self._tensor)

    def __len__(self) -> int:
        return len(self._tensor)

    def __bool__(self) -> bool:
        return bool(self._tensor)

    def __repr__(self) -> str:
        return repr(self._tensor)


def _operator(name: str, form: str) -> Callable[[_Watched, Any], Any]:
    """The method for `a + b` if `form` is "", for `b + a` if it is "r", and for `a += b` if "i"."""

    def method(self: _Watched, other: Any) -> Any:
        a, b = (other, self) if form == "r" else (self, other)
        result = getattr(operator, f"i{name}" if form == "i" else name)(_plain(a), _plain(b))
        writes = form == "i" and result is self._tensor
        code = f"{_spelt(a)} {_SYMBOLS[name]}{'=' * writes} {_spelt(b)}"
        return self._story.after(code, self, result, writes)

    return method


for _name in _SYMBOLS:
    for _form in ("", "r", "i"):
        setattr(_Watched, f"__{_form}{_name}__", _operator(_name, _form))


def own_steps(
    f: Callable[..., object],
    args: tuple[object, ...],
    kwargs: Mapping[str, object],
    names: Mapping[int, str],
) -> Diagram:
    """Draws what `f` does to its tensors. `names` has their names by their ids."""
    story = _Story()

    def watched(value: object) -> object:
        if not is_strided(value):
            return value
        name = names.get(id(value), "x")
        story.draw("start", name, value)
        return _Watched(value, name, story)

    given = [watched(each) for each in args]
    named = {key: watched(each) for key, each in kwargs.items()}
    try:
        f(*given, **named)
    except Exception as error:
        story.row("error", "", partial(error_message, error))
    return story.diagram()
