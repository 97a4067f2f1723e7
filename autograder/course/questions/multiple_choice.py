"""A multiple-choice question on a few lines of code. mytorch computes its answer by running them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy as np

import mytorch
from mytorch import nn, viz
from mytorch.language import Text

LETTERS = "ABCD"
ERROR, VIEW, COPY = "error", "view", "copy"
_WORDS = {
    ERROR: Text("an error", "오류"),
    VIEW: Text("a view", "뷰"),
    COPY: Text("a copy", "복사본"),
}


class Ask(NamedTuple):
    """What is asked about some lines of code, and the expression that gives the answer after them."""

    prompt: Text
    expression: str


class Draft(NamedTuple):
    """What a generator writes. It never states the answer."""

    lines: Sequence[str]
    ask: Ask
    wrong: Sequence[tuple[Any, Text]]
    """What someone with a false belief would say, and what to tell them; the likeliest first."""
    why: Text
    picture: str
    """A call of `viz`, on the variables of the lines."""


class Choice(NamedTuple):
    value: Any
    correction: Text | None
    """None for the right one."""

    @property
    def is_code(self) -> bool:
        return not isinstance(self.value, str)

    def __str__(self) -> str:
        if isinstance(self.value, dict):  # a layout
            return ", ".join(map(str, self.value.values()))
        return str(self.value) if self.is_code else _WORDS[self.value]()


@dataclass(frozen=True)
class Kind:
    """A generator of questions on one idea."""

    lesson: str
    topic: Text
    generate: Callable[[Random, Random], Draft]
    """It draws its numbers from the first, and its form, which decides how hard it is, from the second."""

    def draw(self, random: Random, form: float | None = None) -> MultipleChoice:
        """A new question. Those with the same `form` differ only in their numbers."""
        form = random.random() if form is None else form
        while True:  # some numbers make two beliefs agree
            draft = self.generate(random, Random(form))
            answer = outcome(draft.lines, draft.ask)
            choices = [Choice(answer, None)]
            for value, correction in draft.wrong:
                if all(value != each.value for each in choices):
                    choices.append(Choice(value, correction))
            wanted = 3 if VIEW in (each.value for each in choices) else 4
            if len(choices) >= wanted:
                return MultipleChoice(self, draft, tuple(random.sample(choices[:wanted], wanted)))


@dataclass(frozen=True)
class MultipleChoice:
    kind: Kind
    draft: Draft
    choices: tuple[Choice, ...]

    @property
    def code(self) -> str:
        return "\n".join(self.draft.lines)

    @property
    def right(self) -> int:
        return next(at for at, each in enumerate(self.choices) if each.correction is None)

    def diagram(self) -> viz.Diagram:
        names = {"torch": mytorch, "nn": nn, "np": np, "viz": viz}
        with mytorch.enable_grad(), _same_random_numbers():
            _run(self.draft.lines, names)
            diagram: viz.Diagram = eval(self.draft.picture, names)
        return diagram


@contextmanager
def _same_random_numbers() -> Iterator[None]:
    """Making a layer draws numbers, which must not change those that the notebook gets next."""
    state = dict(vars(mytorch.default_generator))
    try:
        mytorch.manual_seed(0)
        yield
    finally:
        vars(mytorch.default_generator).update(state)


def _run(lines: Sequence[str], names: dict[str, Any]) -> bool:
    """Runs the lines, and returns whether they ran to the end."""
    try:
        exec("\n".join(lines), names)
    except (RuntimeError, IndexError, ValueError):
        return False
    return True


def outcome(lines: Sequence[str], ask: Ask, torch: Any = mytorch) -> Any:
    """The right answer, found by running the lines."""
    names = {"torch": torch, "nn": torch.nn, "np": np}
    with torch.enable_grad(), _same_random_numbers():
        return eval(ask.expression, names) if _run(lines, names) else ERROR
