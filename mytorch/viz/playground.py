"""The explorer's state: a history of layouts over one storage. It knows nothing of widgets."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from mytorch.language import Text
from mytorch.layout import Layout
from mytorch.viz._show import draw
from mytorch.viz.diagram import Diagram
from mytorch.viz.subject import MAX_DIMENSIONS, Subject


class _State(NamedTuple):
    layout: Layout
    code: str
    by_slider: bool = False


def _moves(layout: Layout, numpy: bool) -> dict[str, Callable[[], Layout | None]]:
    """The view operations that suit this layout, by the code that does them."""
    shape = layout.shape
    ndim, room = len(shape), len(shape) < MAX_DIMENSIONS
    swap, view = (".swapaxes", ".reshape") if numpy else (".transpose", ".view")
    moves: dict[str, Callable[[], Layout | None]] = {}
    if ndim >= 2:
        moves[f"{swap}(0, 1)"] = lambda: layout.transpose(0, 1)
        moves["[:, 1:]"] = lambda: layout.slice(1, 1, None)
        moves["[:, ::2]"] = lambda: layout.slice(1, None, None, 2)
    if ndim >= 3:
        moves[f"{swap}(-2, -1)"] = lambda: layout.transpose(-2, -1)
    if ndim >= 1:
        moves["[0]"] = lambda: layout.select(0, 0)
        moves["[1:]"] = lambda: layout.slice(0, 1, None)
        moves["[::2]"] = lambda: layout.slice(0, None, None, 2)
    moves[f"{view}(-1)"] = lambda: layout.view((-1,))
    moves[f"{view}(2, -1)"] = lambda: layout.view((2, -1))
    if room:
        moves["[None]"] = lambda: layout.unsqueeze(0)
    if 1 in shape:
        moves[".squeeze()"] = lambda: layout.squeeze(range(ndim))
    if 1 in shape and not numpy:
        sizes = tuple(3 if size == 1 else size for size in shape)
        moves[f".expand({', '.join(map(str, sizes))})"] = lambda: layout.expand(sizes)
    if ndim >= 2:
        moves[".diagonal()"] = lambda: layout.diagonal(0, 0, 1)
    if ndim >= 1 and room and not numpy:
        moves[".unfold(0, 2, 1)"] = lambda: layout.unfold(0, 2, 1)
    return moves


class Playground:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._history = [_State(subject.layout, subject.name)]
        self._problem = ""
        self._refused: Layout | None = None

    def picture(self, worked: bool = True) -> Diagram:
        name = self._subject.name if len(self._history) == 1 else "y"
        return draw([replace(self._subject, name=name, layout=self._history[-1].layout)], worked)

    def act(self, action: dict[str, Any]) -> None:
        refused, self._problem, self._refused = self._refused, "", None
        if action["do"] == "move":
            self._move(action["code"])
        elif action["do"] == "layout":
            shape, strides = (tuple(map(int, action[part])) for part in ("shape", "strides"))
            self._slide(Layout(shape, strides, int(action["offset"])))
        elif action["do"] == "reset":
            del self._history[1:]
        elif not refused and len(self._history) > 1:
            self._history.pop()

    def _move(self, code: str) -> None:
        current = self._history[-1]
        move = _moves(current.layout, self._subject.is_numpy).get(code)
        if move is None:  # a click on a button from before the last change
            return
        try:
            layout = move()
        except (RuntimeError, IndexError) as error:
            self._problem = f"{code} → {type(error).__name__}: {error}"
            return
        if layout is None:
            self._problem = Text(
                "{code} has no view here: in reading order, these elements are not evenly spaced. "
                "It would take a copy.",
                "{code}: 읽는 순서로 볼 때 원소 간격이 일정하지 않아 뷰를 만들 수 없습니다. 복사가 필요합니다.",
            )(code=code)
        else:
            self._history.append(_State(layout, current.code + code))

    def _slide(self, layout: Layout) -> None:
        shape, strides, offset = layout
        slots = self._subject.memory.slots
        far = [size - 1 if stride > 0 else 0 for size, stride in zip(shape, strides, strict=True)]
        near = [size - 1 if stride < 0 else 0 for size, stride in zip(shape, strides, strict=True)]
        for index in (far, near) if 0 not in shape else ():
            if not 0 <= layout.address(index) < slots:
                terms = " + ".join(
                    [str(offset), *(f"{i}×{s}" for i, s in zip(index, strides, strict=True))]
                )
                self._refused = layout
                self._problem = Text(
                    "Out of bounds: element {index} would be in slot {terms} = {slot}, but the slots "
                    "go from 0 to {last}. The picture shows the last layout that fitted.",
                    "범위를 벗어납니다. 원소 {index}의 위치: {terms} = {slot}번 칸. 스토리지에는 "
                    "0번부터 {last}번 칸까지만 있습니다. 그림은 마지막으로 가능했던 레이아웃입니다.",
                )(index=index, terms=terms, slot=layout.address(index), last=slots - 1)
                return
        if self._history[-1].by_slider:  # one drag is one step to undo
            self._history.pop()
        self._history.append(_State(layout, self._as_strided(layout), by_slider=True))

    def _as_strided(self, layout: Layout) -> str:
        name, width = self._subject.name, self._subject.memory.itemsize
        if not self._subject.is_numpy:
            return f"{name}.as_strided({layout.shape}, {layout.strides}, {layout.offset})"
        strided, moved = (
            "np.lib.stride_tricks.as_strided",
            layout.offset - self._subject.layout.offset,
        )
        start = f"{strided}({name}, (2,), ({moved * width},))[1:]" if moved else name
        return f"{strided}({start}, {layout.shape}, {tuple(s * width for s in layout.strides)})"

    def state(self) -> dict[str, Any]:
        """All that the front end shows."""
        current, slots = self._history[-1], self._subject.memory.slots
        shape, strides, offset = self._refused or current.layout
        most = min(slots, 64)
        return {
            "svg": self.picture(worked=False).svg(),
            "drawn": {
                "strides": current.layout.strides,
                "offset": current.layout.offset + self._subject.shift,
            },
            "code": f"y = {current.code}",
            "problem": self._problem,
            "shape": shape,
            "strides": strides,
            "offset": offset,
            "limits": {
                "shape": (1, min(max(slots, 4), 12)),
                "strides": (-most if self._subject.is_numpy else 0, most),
                "offset": (0, max(slots - 1, 0)),
            },
            "moves": list(_moves(current.layout, self._subject.is_numpy)),
            "can_undo": len(self._history) > 1 or self._refused is not None,
            "words": {
                "shape": "shape",
                "strides": Text("stride", "스트라이드")(),
                "offset": Text("offset", "오프셋")(),
                "undo": Text("Undo", "되돌리기")(),
                "reset": Text("Reset", "처음으로")(),
                "slot": Text("slot #", "#번 칸")(),
                "help": Text(
                    "Point at a cell, or reach it with Tab, to light up its slot.",
                    "칸에 마우스를 올리거나 Tab 키로 이동하면 같은 메모리를 가리키는 칸이 함께 켜집니다.",
                )(),
            },
        }
