"""The site's own pages: the front page, and each lesson to read, with what its demonstrations show."""

from __future__ import annotations

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

import mytorch
from autograder.assignment import Assignment
from autograder.base.files import digest, write_whole
from autograder.base.notebooks import source_of
from autograder.classroom.grading import cores
from autograder.course.assignments import is_frame_cell, is_test_cell
from autograder.course.catalog import Course
from autograder.course.distribution.demonstrating import outputs_of
from autograder.course.distribution.site.lite import APPS
from autograder.course.student.index import CORE_PATH
from autograder.reports.pages import new_environment
from mytorch import viz
from mytorch.language import LANGUAGES, speaking

_FORMATTER = HtmlFormatter(nowrap=True)


def _summary(assignment: Assignment, language: str) -> str:
    paragraphs = source_of(assignment.blank[language]["cells"][0]).split("\n\n")[1:]
    return re.split(r"(?<=[.?!])\s", " ".join("".join(paragraphs[:1]).split()))[0]


def write_pages(site: Path, course: Course, earlier: Path) -> None:
    """A lesson that has not changed since the `earlier` build is not run again."""
    environment = new_environment("autograder.course.distribution.site")
    environment.filters["coloured"] = lambda code: Markup(
        highlight(code, PythonLexer(), _FORMATTER).rstrip()
    )
    lessons = list(map(course.assignment, course.names()))

    def write(name: str, template: str, language: str, **values: Any) -> None:
        with speaking(language):
            page = environment.get_template(template).render(
                language=language, app=APPS[language], **values
            )
        write_whole(site / name, page.encode())

    def write_body(assignment: Assignment, language: str) -> str:
        edition = assignment.blank[language]["metadata"]["mytorch_course"].get("edition", "")
        name = f".bodies/{digest(*(each.encode() for each in (assignment.checker.version, language, edition)))[:16]}"
        if (earlier / name).is_file():
            write_whole(site / name, (earlier / name).read_bytes())
        else:
            cells = [
                c
                for c in assignment.blank[language]["cells"]
                if not (is_frame_cell(c["id"]) or is_test_cell(c["id"]))
            ]
            write(
                name,
                "lesson_body.html",
                language,
                cells=cells,
                outputs=outputs_of(course, assignment, language),
                assignment=assignment,
            )
        return (site / name).read_text(encoding="utf-8")

    with ThreadPoolExecutor(cores()) as pool:
        bodies = {
            (a, each): pool.submit(write_body, a, each) for a in lessons[::-1] for each in LANGUAGES
        }
    for (assignment, language), body in bodies.items():
        following = lessons[lessons.index(assignment) + 1 :][:1]
        values = {"assignment": assignment, "body": Markup(body.result()), "following": following}
        write(f"{language}/{assignment.lesson}.html", "lesson.html", language, top="../", **values)
    for language, name in (("en", "index.html"), ("ko", "index.ko.html")):
        with speaking(language):
            x = mytorch.arange(10, 70, 10).view(2, 3)
            picture = Markup(viz.show(**{"x": x, "x.t()": x.t()}).html())
        summaries = [(each, _summary(each, language)) for each in lessons]
        write(
            name,
            "front.html",
            language,
            top="",
            lessons=summaries,
            picture=picture,
            core_path=CORE_PATH,
        )
