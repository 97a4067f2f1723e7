"""`explain`'s widget."""

from __future__ import annotations

from typing import Any

from mytorch.language import Text
from mytorch.viz._explain import RESULT_STRIP, Explanation
from mytorch.viz.diagram import Diagram
from mytorch.viz.widget import Widget, script

_HELP = Text(
    "Point at a cell of out, or tab to it, to see where it comes from.",
    "out의 원소를 가리키거나 Tab 키로 이동하면 그 값이 어디서 왔는지 보여 줍니다.",
)


class Pointer(Widget):
    _esm = script("pointer.js")

    def __init__(self, explanation: Explanation) -> None:
        self._explanation = explanation
        self._shown: Diagram = explanation
        super().__init__()

    def _state(self) -> dict[str, Any]:
        shown = self._shown
        return {"svg": shown.svg(), "alt": shown.alt, "help": _HELP(), "strip": RESULT_STRIP}

    def _act(self, action: dict[str, Any]) -> None:
        computation = self._explanation.computation
        self._shown = computation.picture(computation.index(action["at"]))

    def _still(self) -> Diagram:
        return self._explanation
