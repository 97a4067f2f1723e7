"""What feedback and the report will say of a hand-in, written down while its verdicts are at hand."""

from __future__ import annotations

import re
from typing import TypedDict

from autograder.assignment import Verdict
from autograder.checks import display
from autograder.intake.pictures import PLACE
from autograder.intake.submission import Submission
from mytorch.language import LANGUAGES, Text, speaking

FAILURE_WORDS = {
    "blank": Text("Not attempted", "풀지 않음"),
    "value": Text("Wrong values", "값이 다름"),
    "shape": Text("Wrong shape", "shape이 다름"),
    "dtype": Text("Wrong dtype", "자료형이 다름"),
    "type": Text("Wrong type", "타입이 다름"),
    "mutated": Text("Input changed", "입력을 바꿈"),
    "aliasing": Text("View or copy", "뷰와 복사본"),
    "rule": Text("Rule broken", "규칙 위반"),
    "error": Text("Error", "실행 오류"),
    "timeout": Text("Too slow", "시간 초과"),
    "memory": Text("Too much memory", "메모리 초과"),
    "crash": Text("Crash", "비정상 종료"),
}
_TOO_LARGE = Text(
    "[A picture that is too large to show. It is in the file as handed in.]",
    "[너무 커서 표시하지 못한 그림입니다. 제출된 원본 파일에 있습니다.]",
)


class Explanation(TypedDict):
    answer: str
    text: str
    """The verdict, as `check` would print it."""
    html: str
    """A failed check as the student's notebook would show it. All text in it is escaped."""
    advice: dict[str, str]
    pictures: dict[str, str]
    """Those in a written answer, by the keys that stand in their places."""


def as_typed(explanation: Explanation) -> str:
    """A written answer as one line of inert HTML, in which no character means anything to Markdown."""
    pieces = PLACE.split(explanation["answer"])
    for at, piece in enumerate(pieces):
        if at % 2 and piece in explanation["pictures"]:
            pieces[at] = (
                f'<img alt="" style="max-width: 100%" src="{explanation["pictures"][piece]}">'
            )
        else:
            text = _TOO_LARGE() if at % 2 else piece
            pieces[at] = re.sub(r"[^\w ,.?!']|_", lambda found: f"&#{ord(found[0])};", text)
    return "".join(pieces)


def _explained(answer: str, verdict: Verdict) -> Explanation:
    found: Explanation = {
        "answer": answer,
        "text": display.as_text(verdict),
        "html": "",
        "advice": {},
        "pictures": {},
    }
    if verdict.failure not in (None, "blank"):
        words = verdict.advice or verdict.summary
        found["advice"] = {language: words.in_language(language) for language in LANGUAGES}
    if verdict.failure not in (None, "blank") or verdict.note:
        found["html"] = display.as_html(verdict)
    return found


def explain(submission: Submission, verdicts: dict[str, Verdict]) -> dict[str, Explanation]:
    with speaking(submission.language):
        found = {name: _explained(submission.code_of(name), v) for name, v in verdicts.items()}
    for name, text in submission.written.items():
        found[name] = {
            "answer": text or "",
            "text": "",
            "html": "",
            "advice": {},
            "pictures": submission.pictures,
        }
    return found
