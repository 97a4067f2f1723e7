"""Renders a template to one self-contained page. Every value in it is escaped."""

from __future__ import annotations

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from autograder.checks.display import prose
from autograder.classroom.explanations import FAILURE_WORDS
from autograder.classroom.standing import STATE_WORDS
from mytorch.language import Text, get_language


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("autograder.reports"), autoescape=True, undefined=StrictUndefined
    )
    environment.globals.update(
        t=lambda en, ko, **blanks: Text(en, ko)(**blanks),
        failures=FAILURE_WORDS,
        states=STATE_WORDS,
    )
    environment.filters.update(
        n=lambda number: f"{round(number, 2):g}", prose=lambda text: Markup(prose(text))
    )
    return environment


def render(template: str, **values: Any) -> bytes:
    page = _environment().get_template(template).render(language=get_language(), **values)
    return page.encode("utf-8", "replace")
