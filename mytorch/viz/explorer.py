"""`explore`'s widget. Python draws every picture; explorer.js only shows it and sends clicks."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mytorch.viz.playground import Playground
from mytorch.viz.showing import name_in_caller
from mytorch.viz.subject import subject_of

_HERE = Path(__file__).parent


class Explorer(anywidget.AnyWidget):
    _esm = (_HERE / "explorer.js").read_text(encoding="utf-8")
    _css = (_HERE / "explorer.css").read_text(encoding="utf-8")
    view = traitlets.Dict().tag(sync=True)

    def __init__(self, x: object) -> None:
        self._playground = Playground(subject_of(name_in_caller(x, "x"), x))
        super().__init__(view=self._playground.state())
        self.on_msg(self._on_action)

    def _on_action(self, _widget: object, action: dict[str, Any], _buffers: object) -> None:
        self._playground.act(action)
        self.view = self._playground.state()

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Where widgets do not run, a front end falls back on the still picture."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = self._playground.picture()
        return {**data, "text/html": still.html(), "text/plain": still.text()}, metadata
