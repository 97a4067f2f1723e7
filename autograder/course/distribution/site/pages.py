"""The site's own pages: the front page, and each lesson to read, with what its demonstrations show."""

import re
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import product
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import mytorch
from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.base.files import digest, write_whole
from autograder.base.notebooks import source_of
from autograder.classroom.grading import cores
from autograder.course.assignments import is_frame_cell, is_test_cell
from autograder.course.catalog import Course, digest_of_checks
from autograder.course.distribution import colab
from autograder.course.distribution.demonstrations import outputs_of
from autograder.course.distribution.site.lite import APPS
from autograder.course.student.index import CORE_PATH
from autograder.course.student.versions import our_metadata
from autograder.reports.pages import new_environment
from mytorch import viz
from mytorch.language import LANGUAGES, Text, speaking

_PROGRESS = Text(
    "Running the lessons' demonstrations: {done} of {total}",
    "수업의 예제를 실행합니다: {done}/{total}",
)


def _coloured(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


def _summary(assignment: Assignment, language: str) -> str:
    """The first sentence under the lesson's title."""
    paragraphs = source_of(assignment.blank[language]["cells"][0]).split("\n\n")[1:]
    return re.split(r"(?<=[.?!])\s", " ".join("".join(paragraphs[:1]).split()))[0]


def write_pages(site: Path, course: Course, scripts: str, earlier: Path) -> None:
    """Writes the pages. A lesson that has not changed since the `earlier` build is not run again."""
    environment = new_environment("autograder.course.distribution.site")
    environment.filters["coloured"] = _coloured
    lessons = list(map(course.assignment, course.names()))

    def render(template: str, language: str, **values: Any) -> bytes:
        values |= {"language": language, "app": APPS[language], "scripts": scripts}
        with speaking(language):
            return environment.get_template(template).render(values).encode()

    def body_of(assignment: Assignment, language: str) -> Markup:
        blank = assignment.blank[language]
        checks = digest_of_checks(course.checks_path(assignment.lesson))
        made_from = (assignment.checker.program, checks, language, our_metadata(blank)["edition"])
        name = f".bodies/{digest(*map(str.encode, made_from))[:16]}"
        if (earlier / name).is_file():
            body = (earlier / name).read_bytes()
        else:
            cells = [c for c in blank["cells"] if not is_frame_cell(c["id"])]
            cells = [c for c in cells if not is_test_cell(c["id"])]
            values = {"cells": cells, "outputs": outputs_of(assignment, language)}
            body = render("lesson_body.html", language, assignment=assignment, **values)
        write_whole(site / name, body)
        return Markup(body.decode())

    with ThreadPoolExecutor(cores()) as pool:  # the last lessons take longest, so they start first
        jobs = list(product(reversed(lessons), LANGUAGES))
        bodies = [pool.submit(body_of, *job) for job in jobs]
        for done, _ in enumerate(as_completed(bodies), 1):
            if done % len(LANGUAGES) == 0:
                tell(_PROGRESS(done=done // len(LANGUAGES), total=len(lessons)))
    for (assignment, language), body in zip(jobs, bodies, strict=True):
        following = lessons[lessons.index(assignment) + 1 :][:1]
        values = {"assignment": assignment, "body": body.result(), "following": following}
        page = render("lesson.html", language, top="../", colab=colab, **values)
        write_whole(site / language / f"{assignment.lesson}.html", page)
    for language, name in (("en", "index.html"), ("ko", "index.ko.html")):
        with speaking(language):
            x = mytorch.arange(10, 70, 10).view(2, 3)
            diagram = viz.show(**{"x": x, "x.t()": x.t()})
            diagram.fits_phones = True
            picture = Markup(diagram.html())
        summaries = [(each, _summary(each, language)) for each in lessons]
        values = {"lessons": summaries, "picture": picture, "core_path": CORE_PATH}
        write_whole(site / name, render("front.html", language, top="", **values))
