"""`pack`, which puts a trained model into the notebook, and what a check sees of the result."""

import contextlib
import re
import sys
from collections.abc import Sequence
from html import escape
from typing import Any, TypedDict

from autograder.base.showing import shell, show
from autograder.base.text import prose
from autograder.checks.networks import stored
from autograder.checks.networks.export import CannotPack, layers_of, require_alike
from autograder.intake.statements import statements_in
from autograder.intake.stored import is_written_out
from mytorch.language import Text

_ONLY_THE_CALL = re.compile(r"\s*(\w+)\s*=\s*pack\(\s*([\w.\[\]\"']+)\s*\)\s*")
_AGAIN = Text(
    "# To store another network, replace all of this cell with:  {name} = pack({model})",
    "# 다른 신경망을 저장하려면 이 셀 전체를 다음 한 줄로 바꾸세요:  {name} = pack({model})",
)
_FILLED = Text(
    "Packed {count:,} parameters. The cell should now hold a long line of text: run it once more, and save the "
    "notebook. If it has not changed, as in Colab, click the box below, copy it, and paste it in place of `pack(...)`.",
    "파라미터 {count:,}개를 글자로 바꿨습니다. 셀이 긴 한 줄로 바뀌었다면 그 셀을 한 번 더 실행하고 "
    "노트북을 저장하세요. Colab처럼 셀이 바뀌지 않는 곳에서는 아래 상자를 클릭해 복사한 뒤 "
    "`pack(...)` 자리에 붙여 넣으세요.",
)
_TO_PASTE = Text(
    "Packed {count:,} parameters, but they are not in the notebook yet. Click the box below, copy it, and paste it "
    "after the `=` in the answer's cell. Run that cell, and save the notebook.",
    "파라미터 {count:,}개를 글자로 바꿨지만 아직 노트북에 넣지는 않았습니다. 아래 상자를 클릭해 복사한 뒤 "
    "답안 셀의 `=` 뒤에 붙여 넣으세요. 그 셀을 실행하고 노트북을 저장하면 됩니다.",
)
_TOO_LARGE = Text(
    "With {count:,} parameters, the model is too large to store. Keep to the task's budget.",
    "파라미터가 {count:,}개나 되어 저장할 수 없습니다. 문제에서 정한 한도에 맞추세요.",
)
_BOX = (
    "user-select: all; -webkit-user-select: all; white-space: pre; overflow: hidden; "
    "max-width: 40em; border: 1px solid #8a8a8a; padding: 6px; cursor: copy"
)

_packed_variables: list[str] = []
"""The notebook's names for the model that was packed last."""


class Seen(TypedDict):
    """A stored answer, as the student's process reports it."""

    text: str | None
    """None if the answer is no text."""
    is_in_its_cell: bool
    outdated_by: str | None
    """The variable that was packed, if it holds another network by now."""


def _offer(text: str, count: int, namespace: dict[str, Any]) -> None:
    """Puts the text in place of the running cell if that loses nothing, and shows it for copying."""
    if (ipython := shell()) is None:
        return
    lines = (namespace.get("_ih") or [""])[-1].splitlines()
    call = _ONLY_THE_CALL.fullmatch("\n".join(each.partition("#")[0] for each in lines))
    if call:
        cell = f'{_AGAIN(name=call[1], model=call[2])}\n{call[1]} = "{text}"'
        # What ipykernel's set_next_input does. The browser's kernel has the payloads, but not that method.
        payload = {"source": "set_next_input", "text": cell, "replace": True}
        ipython.payload_manager.write_payload(payload)
    words = (_FILLED if call else _TO_PASTE)(count=count)
    html = f'<p>{prose(words)}</p><pre style="{_BOX}">"{escape(text)}"</pre>'
    show(words, html)


def pack(model: Any, shape: Sequence[int] = (1, 28, 28)) -> str:
    """A model as text: its layers, weights and buffers. `shape` is that of one input.

    In a notebook, a cell that says only ``answer = pack(model)`` turns into ``answer = "the text"``.
    """
    layers = layers_of(model)
    text, count = stored.as_text(layers), stored.count_parameters(layers)
    if len(text) > stored.MOST_CHARACTERS:
        raise CannotPack(_TOO_LARGE(count=count))
    require_alike(model, layers, shape)
    namespace = sys._getframe(1).f_globals
    _packed_variables[:] = [n for n, value in namespace.items() if value is model and n[0] != "_"]
    _offer(text, count, namespace)
    return text


def _outdated_by(text: str, namespace: dict[str, Any]) -> str | None:
    for name in _packed_variables[:1]:
        with contextlib.suppress(CannotPack):  # it holds something else altogether
            if stored.as_text(layers_of(namespace.get(name))) != text:
                return name
    return None


def look_at(name: str, namespace: dict[str, Any], sources: Sequence[str]) -> Seen:
    """Reports a stored answer. `sources` are the cells that have run, in order."""
    if type(text := namespace[name]) is not str:
        return Seen(text=None, is_in_its_cell=False, outdated_by=None)
    assigning = [each for each in sources if re.search(rf"(?m)^\s*{name}\s*(:.*)?=(?!=)", each)]
    # The grader runs this statement and no other, so the text must stand in it.
    cell = statements_in(assigning[-1], frozenset()) if assigning else ()
    last = [each for each in cell if name in each.binds][-1:]
    start = text.strip()[: len(stored.PREFIX) + 20]
    return Seen(
        text=text[: stored.MOST_CHARACTERS],
        is_in_its_cell=not sources or any(is_written_out(s) and start in s.source for s in last),
        outdated_by=_outdated_by(text, namespace),
    )
