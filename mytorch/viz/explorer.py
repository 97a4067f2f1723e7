"""`explore`'s widget."""

from __future__ import annotations

from typing import Any

from mytorch.viz._show import name_in_caller
from mytorch.viz.diagram import Diagram
from mytorch.viz.playground import Playground
from mytorch.viz.subject import subject_of
from mytorch.viz.widget import Widget, script


class Explorer(Widget):
    _esm = script("explorer.js")

    def __init__(self, x: object) -> None:
        self._playground = Playground(subject_of(name_in_caller(x, "x"), x))
        super().__init__()

    def _state(self) -> dict[str, Any]:
        return self._playground.state()

    def _act(self, action: dict[str, Any]) -> None:
        self._playground.act(action)

    def _still(self) -> Diagram:
        return self._playground.picture()
