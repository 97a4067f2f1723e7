"""Renders a template to one self-contained page. Every value in it is escaped."""

from collections.abc import Iterator
from functools import cache, lru_cache
from html import escape
from typing import Any
from urllib.parse import unquote

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markdown_it import MarkdownIt
from markupsafe import Markup

from autograder.assignment import Assignment
from autograder.base.text import prose
from autograder.classroom.verdicts import FAILURE_WORDS, as_typed
from autograder.grades.rounding import rounded
from autograder.grades.scoring import STATUS_WORDS
from mytorch.language import Text, get_language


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
    """A lesson's text, with its own pictures inside the page. Any other is only described."""

    def picture(_renderer: Any, tokens: Any, at: int, *_: Any) -> str:
        url, words = assignment.pictures.get(unquote(tokens[at].attrs["src"])), tokens[at].content
        return f'<img alt="{escape(words)}" src="{escape(url)}">' if url else escape(words)

    reader = MarkdownIt("commonmark", {"html": False}).enable("table")
    reader.add_render_rule("image", picture)
    return Markup(reader.render(text))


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
