"""Formulas and folds in a lesson's text, on the pages that are not notebooks."""

import pytest

from autograder.base.notebooks import source_of
from autograder.course.catalog import Course
from autograder.reports.pages import illustrated
from tests.course.lessons import LESSONS


def page(text):
    return str(illustrated(text, Course().assignment("00-start")))


@pytest.mark.parametrize("summary", ["Why?", "<b>Why?</b>"])
def test_a_fold_is_closed_and_holds_markdown(summary):
    shown = page(
        f"<details><summary>{summary}</summary>\n\nIt is a **view**.\n\n</details>\n\nNext."
    )
    assert shown.split("\n") == [
        "<details><summary><b>Why?</b></summary>",
        "<p>It is a <strong>view</strong>.</p>",
        "</details>",
        "<p>Next.</p>",
        "",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "<details><summary>Never closed</summary>\n\ntext",
        "<details open><summary>a</summary>\n\ntext\n\n</details>",
        "```\n<details><summary>a</summary>\n\n</details>\n```",
    ],
)
def test_any_other_html_stays_text(text):
    assert "<details" not in page(text)


def test_formulas_are_typeset_and_prices_are_not():
    shown = page("Let $x_i < 1$ be\n\n$$\\frac{a}{\\text{시간}}$$")
    assert shown.count("<math ") == 2
    assert all(each in shown for each in ("<msub>", "<mo>&lt;</mo>", "<mfrac>", ">시간<"))
    assert page("$5 or $6") == "<p>$5 or $6</p>\n"


def test_a_formula_that_cannot_be_read_is_shown_as_typed():
    assert "<code>a &lt; b^</code>" in page("$a < b^$")


def test_html_in_a_formula_stays_text():
    shown = page("$\\text{<b>bold</b>}$")
    assert "<b>" not in shown and "&lt;b&gt;" in shown


@pytest.mark.costly
@pytest.mark.parametrize("lesson", LESSONS)
def test_every_fold_and_formula_of_a_lesson_is_rendered(lesson):
    assignment = Course().assignment(lesson)
    for notebook in assignment.blank.values():
        for cell in notebook["cells"]:
            if cell["cell_type"] == "markdown":
                shown = illustrated(source_of(cell), assignment)
                assert "details&gt;" not in shown and "$$" not in shown, cell["id"]
                assert 'inline"><code>' not in shown and 'block">\n<code>' not in shown, cell["id"]
