"""Practice in a notebook: one question after another, and more of the kinds that were missed."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from random import Random
from typing import Any

from autograder.base.text import prose
from autograder.checks import display
from autograder.course.questions.multiple_choice import LETTERS, Kind, MultipleChoice
from mytorch.language import Text

_AFTER_A_MISS = 4
"""How many times as often a kind then comes. Each right answer halves that again."""

_TALLY = Text("Right so far: {right} of {all}", "지금까지 {all}문제 중 {right}문제 정답")
_RIGHT = Text("Right: {letter}, {answer}.", "정답입니다: {letter}, {answer}")
_MISSED = Text(
    "Not {given}. The answer is {letter}: {answer}.", "고른 답: {given}. 정답: {letter}, {answer}"
)
_WITHOUT_BUTTONS = Text(
    'No buttons? Answer in a new cell: `drill().answer("A")`',
    '버튼이 보이지 않으면 새 셀에서 답하세요: `drill().answer("A")`',
)
_NO_SUCH_CHOICE = Text("Answer with one of: {letters}", "다음 중 하나로 답하세요: {letters}")


class Drill:
    """Shows itself as the open question, after the feedback on the last answer."""

    def __init__(self, kinds: Sequence[Kind], seed: int | None = None) -> None:
        self.weights = dict.fromkeys(kinds, 1.0)
        self.right = self.asked = 0
        self._random = Random(seed)
        self._last: tuple[MultipleChoice, int] | None = None
        self.question = self._draw()

    def _draw(self) -> MultipleChoice:
        (kind,) = self._random.choices(list(self.weights), list(self.weights.values()))
        drawn = (kind.draw(self._random) for _ in range(100))
        return next(each for each in drawn if not self._last or each.code != self._last[0].code)

    def answer(self, letter: str) -> Drill:
        """Answer the open question, and get the next."""
        question, letters = self.question, list(LETTERS[: len(self.question.choices)])
        if (letter := str(letter).strip().upper()) not in letters:
            raise ValueError(_NO_SUCH_CHOICE(letters=", ".join(letters)))
        self._last = question, letters.index(letter)
        self.asked += 1
        if letters.index(letter) == question.right:
            self.right += 1
            self.weights[question.kind] = max(1, self.weights[question.kind] / 2)
        else:
            self.weights[question.kind] = _AFTER_A_MISS
        self.question = self._draw()
        return self

    def _feedback(self) -> tuple[str, str]:
        """What to say of the last answer, as text and as HTML."""
        if not self._last:
            return "", ""
        question, chosen = self._last
        correction = question.choices[chosen].correction
        state = "failed" if correction else "passed"
        head = (_MISSED if correction else _RIGHT)(
            given=LETTERS[chosen],
            letter=LETTERS[question.right],
            answer=question.choices[question.right],
        )
        head = f"{display.MARKS[state]} {head}"
        reasons = [words() for words in (correction, question.draft.why) if words]
        lines = [head, *reasons]
        html = f"<p><b>{escape(head)}</b></p>" + "".join(f"<p>{prose(r)}</p>" for r in reasons)
        if correction:
            diagram = question.diagram()
            lines, html = [*lines, diagram.text()], html + diagram.html()
        return "\n".join(lines) + "\n\n", display.panel(state, html)

    def _choices(self) -> list[str]:
        lettered = zip(LETTERS, self.question.choices, strict=False)
        return [f"{letter}.  {choice}" for letter, choice in lettered]

    def _heading(self) -> str:
        tally = f" · {_TALLY(right=self.right, all=self.asked)}" if self.asked else ""
        return f"{self.asked + 1}. {self.question.kind.topic()}{tally}"

    def _question_html(self) -> str:
        code, prompt = escape(self.question.code), prose(self.question.draft.ask.prompt())
        return f'<p><b>{escape(self._heading())}</b></p><pre style="line-height: 1.4">{code}</pre><p>{prompt}</p>'

    def __repr__(self) -> str:
        asked = [self._heading(), self.question.code, self.question.draft.ask.prompt()]
        return self._feedback()[0] + "\n".join([*asked, *self._choices(), _WITHOUT_BUTTONS()])

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        choices = escape("\n".join(self._choices()))
        html = f"{self._question_html()}<pre>{choices}</pre><p>{prose(_WITHOUT_BUTTONS())}</p>"
        still = {"text/plain": repr(self), "text/html": self._feedback()[1] + html}
        try:
            return dict(self._widget()._repr_mimebundle_()) | still
        except ImportError:
            return still

    def _widget(self) -> Any:
        from ipywidgets import HTML, Button, HBox, VBox

        asked, feedback, row = HTML(), HTML(self._feedback()[1]), HBox(layout={"flex_flow": "wrap"})
        buttons = [Button(layout={"width": "auto"}) for _ in LETTERS]
        onward = Button(description=Text("Next question", "다음 문제")(), button_style="primary")
        shown = self.question

        def show(*_: object) -> None:
            nonlocal shown
            shown, asked.value = self.question, self._question_html()
            for button, words in zip(buttons, self._choices(), strict=False):
                button.description, button.disabled, button.button_style = words, False, ""
            row.children = buttons[: len(self.question.choices)]

        def choose(button: Any) -> None:
            if shown is not self.question:  # a double click, or it was answered in another cell
                if not button.disabled:
                    show()
                return
            self.answer(LETTERS[buttons.index(button)])
            button.button_style, buttons[shown.right].button_style = "danger", "success"
            for each in buttons:
                each.disabled = True
            feedback.value, row.children = self._feedback()[1], (*row.children, onward)

        def go_on(_: object) -> None:
            feedback.value = ""
            show()

        for button in buttons:
            button.on_click(choose)
        onward.on_click(go_on)
        show()
        return VBox([asked, row, feedback])
