"""What our widgets share: a still picture stands beside each, for whenever no kernel is behind it."""

from __future__ import annotations

import secrets
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mytorch.language import Text
from mytorch.viz.diagram import Diagram

_HERE = Path(__file__).parent
_ASLEEP = Text(
    "Run this cell again, and the cells that it needs, to make the picture respond.",
    "그림을 움직여 보려면 이 셀과, 이 셀에 필요한 앞의 셀들을 다시 실행하세요.",
)
# A saved widget has no model, and JupyterLab would put an error in its place.
_HIDE_THE_ERROR = (
    "<style>.jp-OutputArea-child:has(.mytorch-still) + .jp-OutputArea-child"
    ":not(:has(.mytorch-widget)) { display: none }</style>"
)


def script(name: str) -> str:
    return "\n".join((_HERE / each).read_text(encoding="utf-8") for each in ("widget.js", name))


class Widget(anywidget.AnyWidget):
    """Python draws every picture. The script only shows it, and sends what the user does."""

    _css = (_HERE / "widget.css").read_text(encoding="utf-8")
    view = traitlets.Dict().tag(sync=True)

    def __init__(self) -> None:
        self._shared = {"still": f"mytorch-{secrets.token_hex(6)}", "asleep": _ASLEEP()}
        super().__init__(view=self._state() | self._shared | {"turn": 0})
        self.on_msg(self._on_action)

    def _state(self) -> dict[str, Any]:
        raise NotImplementedError

    def _act(self, action: dict[str, Any]) -> None:
        raise NotImplementedError

    def _still(self) -> Diagram:
        raise NotImplementedError

    def _on_action(self, _widget: object, action: dict[str, Any], _buffers: object) -> None:
        """Always replies, with the action's own number, since the script waits for that."""
        try:
            self._act(action)
        finally:
            turn = {"turn": self.view["turn"] + 1, "answers": action.get("number")}
            self.view = self._state() | self._shared | turn

    def _repr_mimebundle_(self, **options: Any) -> Any:
        """Where widgets do not run, a front end falls back on the still picture."""
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        still = self._still()
        return {**data, "text/html": still.html(), "text/plain": still.text()}, metadata

    def _ipython_display_(self) -> None:
        from IPython.display import display

        data, metadata = self._repr_mimebundle_()
        html = f'<div class="mytorch-still {self._shared["still"]}">{data.pop("text/html")}'
        html += f'<p class="mytorch-wake">{escape(_ASLEEP())}</p></div>{_HIDE_THE_ERROR}'
        display({"text/html": html, "text/plain": data["text/plain"]}, raw=True)
        display(data | {"text/plain": ""}, metadata=metadata, raw=True)
