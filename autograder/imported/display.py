"""The verdict of an imported lesson's test, as text and as HTML."""

import textwrap
from html import escape

from autograder.assignment import Verdict
from mytorch.language import Text

_TITLES = {
    "test": Text("The test", "테스트"),
    "line": Text("In your code", "내 코드에서 오류가 난 줄"),
}
_PRINTED = Text("Printed", "출력")
_OUTPUT = Text("Its output, when the grader ran it", "채점기에서 실행한 결과")
_PLOT = Text("A plot by the student's code", "학생 코드가 그린 그래프")


def _sections(verdict: Verdict) -> list[tuple[str, str]]:
    found = [(_TITLES[name](), str(text)) for name, text in verdict.inputs.items() if text]
    return found + ([(_PRINTED(), verdict.printed.rstrip())] if verdict.printed.strip() else [])


def _headline(verdict: Verdict) -> str:
    return Text("Passed.", "통과했습니다.")() if verdict.passed else verdict.summary()


def _mark(verdict: Verdict) -> str:
    return "✓" if verdict.passed else "○" if verdict.failure == "blank" else "✗"


def as_text(verdict: Verdict) -> str:
    lines = [f"{_mark(verdict)} {verdict.name}: {_headline(verdict)}"]
    lines += [each() for each in (verdict.credit, verdict.note) if each]
    lines += [f"{title}:\n{textwrap.indent(text, '  ')}" for title, text in _sections(verdict)]
    return "\n".join(lines).replace("\n", "\n  ")


def _output(verdict: Verdict) -> str:
    body = f"<pre>{escape(verdict.printed)}</pre>" if verdict.printed.strip() else ""
    body += "".join(
        f'<img alt="{escape(_PLOT())}" style="max-width: 100%" src="{escape(url)}">'
        for url in verdict.pictures
    )
    return f'<p class="muted">{escape(_OUTPUT())}</p>{body}' if body else ""


def as_html(verdict: Verdict) -> str:
    """A verdict in a box. One on code that a person marks has only that code's output."""
    if verdict.passed and not verdict.tried:
        return _output(verdict)
    body = (
        f'<p style="white-space: pre-wrap"><b>{_mark(verdict)}</b> {escape(_headline(verdict))}</p>'
    )
    body += "".join(f"<p>{escape(each())}</p>" for each in (verdict.credit, verdict.note) if each)
    body += "".join(
        f"<p><b>{escape(t)}</b></p><pre>{escape(text)}</pre>" for t, text in _sections(verdict)
    )
    colour = "#2e8b57" if verdict.passed else "#d55e00"
    return f'<div style="border-left: 4px solid {colour}; padding: 2px 12px; margin: 4px 0">{body}</div>'
