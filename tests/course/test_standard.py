"""What every lesson promises a student."""

import ast
import contextlib
import inspect
import re

import nbformat
import pytest
from nbconvert import SlidesExporter

from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from mytorch.autograd import engine
from tests.course.lessons import LESSONS
from tests.handins import Bench

GRADED = [lesson for lesson in LESSONS if not lesson.startswith("00")]


def read(kind, language, lesson):
    return nbformat.read(Course().notebook_path(kind, language, lesson), 4)


def graded(notebook):
    return [
        (cell.source, cell.metadata.nbgrader)
        for cell in notebook.cells
        if "nbgrader" in cell.metadata
    ]


@pytest.mark.parametrize("lesson", GRADED)
def test_every_exercise_has_a_hint(lesson):
    assert [name for name, each in Course().exercises(lesson).items() if not each.hints] == []


def test_the_guide_to_the_engine_names_only_what_is_in_it():
    guide = next(
        c.source for c in read("assignments", "en", "11-autograd").cells if c.id == "reading"
    )
    names = set(re.findall(r"\*\*`(?:node\.)?(\w+)`\*\*", guide))
    assert names and names <= set(re.findall(r"\w+", inspect.getsource(engine)))


@pytest.mark.parametrize("lesson", LESSONS)
@pytest.mark.parametrize("kind", ["solutions", "assignments"])
def test_both_languages_are_one_assignment(lesson, kind):
    assert graded(read(kind, "en", lesson)) == graded(read(kind, "ko", lesson))


@pytest.mark.parametrize("lesson", LESSONS)
@pytest.mark.parametrize("language", ["en", "ko"])
def test_a_student_notebook_holds_no_answer_and_no_hidden_test(lesson, language):
    text = "\n".join(cell.source for cell in read("assignments", language, lesson).cells)
    assert not re.search(r"hidden=True|(BEGIN|END) (SOLUTION|HIDDEN)|Rubric|채점 기준", text)
    squeezed = "".join(text.split())
    for cell in read("solutions", language, lesson).cells:
        if not cell.metadata.get("nbgrader", {}).get("solution"):
            continue
        solution = cell.source
        if cell.cell_type == "code":
            last = ast.parse(solution).body[-1]
            parts = last.body if isinstance(last, ast.FunctionDef) else [last]
            solution = "".join(ast.get_source_segment(solution, part) for part in parts)
        assert "".join(solution.split()) not in squeezed, cell.id


@pytest.mark.parametrize("lesson", GRADED)
def test_grading_the_model_answers_runs_no_demonstration(lesson):
    with contextlib.closing(Bench(lesson=lesson)) as bench:
        steps = bench.read(filled_in(lesson)).program.as_written
    ours = [each.source for each in steps if getattr(each, "is_ours", False)]
    assert steps and [each for each in ours if not re.match("import |from |F = ", each)] == []


@pytest.mark.parametrize("lesson", GRADED)
@pytest.mark.costly
def test_a_lesson_converts_to_slides(lesson):
    slides = SlidesExporter().from_notebook_node(read("assignments", "en", lesson))[0]
    screens = re.findall(r"(?s)<section[^>]*>(?!\s*<section)(.*?)</section>", slides)
    assert screens and max(each.count("jp-Notebook-cell") for each in screens) <= 4
    assert "student_number" not in slides
    assert all(each.count("<h2 ") <= 1 for each in slides.split("</section></section>"))
