"""Renders a template to one self-contained page. Every value in it is escaped."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograder.assignment import Assignment
from autograder.base.text import prose
from autograder.classroom.verdicts import FAILURE_WORDS, as_typed
from autograder.grades.rounding import rounded
from autograder.grades.scoring import STATUS_WORDS
from autograder.reports.formulas import typeset
from mytorch.language import Text, get_language

_FOLD = re.compile(
    r"(?s)<p>&lt;details&gt;\s*&lt;summary&gt;(?:&lt;b&gt;)?(.*?)(?:&lt;/b&gt;)?&lt;/summary&gt;</p>"
    r"(.*?)<p>&lt;/details&gt;</p>"
)
"""A `<details>` after its tags were escaped. It is the only HTML that a lesson's page lets through."""


@cache
def _markdown_reader(with_breaks: bool) -> MarkdownIt:
    """A reader for which HTML stays text, and which fetches no picture."""
    return (
        MarkdownIt("commonmark", {"html": False, "breaks": with_breaks})
        .enable("table")
        .disable("image")
    )


@lru_cache(maxsize=512)
def markdown(text: str, with_breaks: bool = False) -> Markup:
    """Renders Markdown. With `with_breaks`, each new line in it is one on the page."""
    return Markup(_markdown_reader(with_breaks).render(text))


@lru_cache(maxsize=512)
def illustrated(text: str, assignment: Assignment) -> Markup:
    """A lesson's text, with its formulas, folds and own pictures. Any other picture is only described."""

    def picture(_renderer: Any, tokens: Any, at: int, *_: Any) -> str:
        url, words = assignment.pictures.get(unquote(tokens[at].attrs["src"])), tokens[at].content
        return f'<img alt="{escape(words)}" src="{escape(url)}">' if url else escape(words)

    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    reader.add_render_rule("image", picture)
    reader.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_space=False,  # so that "$5 or $6" stays two prices
        allow_digits=False,
        renderer=lambda tex, options: typeset(tex, options["display_mode"]),
    )
    folded = r"<details><summary><b>\1</b></summary>\2</details>"
    return Markup(_FOLD.sub(folded, reader.render(text)))


def new_environment(*packages: str) -> Environment:
    loader = ChoiceLoader([PackageLoader(package) for package in (*packages, "autograder.reports")])
    environment = Environment(
        loader=loader,
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        t=lambda en, ko, **blanks: Text(en, ko)(**blanks),
        failures=FAILURE_WORDS,
        statuses=STATUS_WORDS,
    )
    environment.filters.update(
        n=lambda number: f"{rounded(number):g}",
        prose=lambda text: Markup(prose(text)),
        markdown=markdown,
        illustrated=illustrated,
        combine=lambda given, **more: given | more,
        as_typed=lambda explanation: Markup(as_typed(explanation)),
        without_heading=lambda text: text.partition("\n")[2] if text.startswith("#") else text,
    )
    return environment


_environment = cache(new_environment)


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(language=get_language(), **values)


def streamed(template: str, **values: Any) -> Iterator[str]:
    return _environment().get_template(template).generate(language=get_language(), **values)
