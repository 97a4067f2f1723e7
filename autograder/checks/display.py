"""A verdict in words and pictures, in the current language."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np

import mytorch
from autograder.assignment import Verdict
from autograder.base.text import prose
from autograder.checks.compare import difference
from mytorch import viz
from mytorch.language import Text

_FAILING_INPUT = Text("A failing input", "틀린 답이 나온 입력")
_EXAMPLE = Text("The task's example", "문제의 예제 입력")
_PRINTED = Text("What your code printed", "내 코드가 출력한 내용")
_AFTER = Text("The input, after your function", "함수를 실행한 뒤의 입력")
_OUTPUTS = {
    "result": (Text("Expected", "기대한 결과"), Text("Yours", "내 결과")),
    "input kept": (Text("The input, before", "실행하기 전의 입력"), _AFTER),
    "input changed": (Text("The input, as it should end", "실행한 뒤에 되어야 할 입력"), _AFTER),
}
_COLOURS = {"passed": "#2e8b57", "ready": "#0072b2", "blank": "#8a8a8a", "failed": "#d55e00"}
_TOTAL = Text("{done} of {all} exercises passed", "{all}문제 중 {done}문제 통과")
_TOTAL_UNCHECKED = Text(
    "{done} of {all} exercises are ready to hand in. That is not a score.",
    "{all}문제 중 {done}문제를 제출할 준비가 되었습니다. 이 숫자는 점수가 아닙니다.",
)
_ALSO_READY = Text(
    "; ready to hand in, and checked in grading: {n}",
    ". 그 밖에 {n}문제는 제출할 준비가 되었고, 정답인지는 채점할 때 확인합니다",
)
MARKS = {"passed": "✓", "ready": "◇", "blank": "○", "failed": "✗"}


def state_of(verdict: Verdict) -> str:
    """A key of `MARKS`. What passes a sealed check is only "ready" to hand in."""
    if verdict.passed:
        return "ready" if verdict.is_sealed else "passed"
    return "blank" if verdict.failure == "blank" else "failed"


def total(verdicts: Sequence[Verdict]) -> str:
    passed, ready = (sum(state_of(v) == state for v in verdicts) for state in ("passed", "ready"))
    if all(each.is_sealed for each in verdicts):
        return _TOTAL_UNCHECKED(done=ready, all=len(verdicts))
    return _TOTAL(done=passed, all=len(verdicts)) + (_ALSO_READY(n=ready) if ready else "")


def _remarks(verdict: Verdict) -> list[str]:
    return [words() for words in (verdict.advice, verdict.credit, verdict.note) if words]


def headline(verdict: Verdict) -> str:
    if not verdict.passed or verdict.is_sealed or verdict.accuracy is not None:
        return verdict.summary()
    if not verdict.tried:
        return Text("Correct.", "정답입니다.")()
    if verdict.tried == 1:
        return Text("Passed.", "통과했습니다.")()
    return Text("Passed on {n} inputs.", "입력 {n}개를 모두 통과했습니다.")(n=verdict.tried)


def _value_text(value: Any) -> str:
    text = repr(value)
    if isinstance(value, mytorch.Tensor) and (value.storage_offset() or not value.is_contiguous()):
        text += f"  # strides {value.stride()}, offset {value.storage_offset()}"
    return text if len(text) <= 1500 else text[:1500] + " …"


def _assignment(name: str, value: Any) -> str:
    return f"{name} = " + _value_text(value).replace("\n", "\n" + " " * (len(name) + 3))


def _sections(verdict: Verdict, skip_arrays: bool = False) -> list[tuple[str, str]]:
    """The title and the text of each block under the advice: inputs, outputs and what was printed."""

    def listed(values: dict[str, Any]) -> dict[str, Any]:
        return {k: v for k, v in values.items() if not (skip_arrays and _is_drawable(v))}

    sections = []
    if inputs := listed(verdict.inputs):
        title = _EXAMPLE if verdict.is_example else _FAILING_INPUT
        sections.append((title(), "\n".join(_assignment(*pair) for pair in inputs.items())))
    titles = dict(zip(("expected", "got"), _OUTPUTS[verdict.about], strict=True))
    sections += [(titles[k](), _value_text(v)) for k, v in listed(verdict.outputs).items()]
    if verdict.printed:
        sections.append((_PRINTED(), verdict.printed.rstrip()))
    return sections


def as_text(verdict: Verdict) -> str:
    lines = [f"{MARKS[state_of(verdict)]} {verdict.name}: {headline(verdict)}"]
    lines += _remarks(verdict)
    lines += [f"{title}:\n{textwrap.indent(body, '  ')}" for title, body in _sections(verdict)]
    return "\n".join(lines).replace("\n", "\n  ")


def panel(state: str, body: str) -> str:
    """HTML in a box. Only its border is coloured, so that the text follows the notebook's theme."""
    style = f"border-left: 4px solid {_COLOURS[state]}; padding: 2px 12px; margin: 4px 0"
    return f'<div style="{style}">{body}</div>'


def _is_drawable(value: object) -> bool:
    return isinstance(value, (mytorch.Tensor, np.ndarray)) and value.ndim <= 5


def _picture(verdict: Verdict, fits_phones: bool) -> str:
    inputs = {name: value for name, value in verdict.inputs.items() if _is_drawable(value)}
    outputs = {name: value for name, value in verdict.outputs.items() if _is_drawable(value)}
    if not inputs and not outputs:
        return ""
    if verdict.about == "input kept" and "expected" in outputs:  # it is drawn once, as "before"
        inputs = {name: x for name, x in inputs.items() if difference(x, outputs["expected"])}
    wanted, given = _OUTPUTS[verdict.about]
    titles = wanted(), given()
    diagram = viz.compare(inputs, outputs.get("expected"), outputs.get("got"), titles=titles)
    diagram.fits_phones = fits_phones
    return diagram.html()


def as_html(verdict: Verdict, footer: str = "", fits_phones: bool = False) -> str:
    state = state_of(verdict)
    body = f"<p><b>{MARKS[state]} {escape(verdict.name)}</b>: {prose(headline(verdict))}</p>"
    body += "".join(f"<p>{prose(words)}</p>" for words in _remarks(verdict))
    body += _picture(verdict, fits_phones)
    for title, text in _sections(verdict, skip_arrays=True):
        body += f"<p><b>{escape(title)}</b></p><pre>{escape(text)}</pre>"
    return panel(state, body + (f"<p>{prose(footer)}</p>" if footer else ""))
