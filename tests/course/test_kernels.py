"""Run All, in a real kernel."""

import os

import nbformat
import pytest
from nbclient import NotebookClient

from autograder.course.catalog import Course
from tests.course.lessons import LESSONS


def run_all(kind, language, lesson, folder):
    notebook = nbformat.read(Course().notebook_path(kind, language, lesson), 4)
    NotebookClient(notebook, timeout=120, resources={"metadata": {"path": folder}}).execute()
    outputs = [(c.id, output) for c in notebook.cells for output in c.get("outputs", [])]
    assert not [(key, o.text) for key, o in outputs if o.get("name") == "stderr"]
    errors = {key: o.evalue for key, o in outputs if o.output_type == "error"}
    return errors, notebook.cells[-1].outputs[0].data["text/plain"]


# Both languages have the same code, and `build --check` runs every demonstration.
SOME = LESSONS if os.environ.get("SAMPLE") == "all" else LESSONS[::3]


@pytest.mark.parametrize(
    ("language", "lesson"), [*(("en", each) for each in LESSONS), *(("ko", each) for each in SOME)]
)
@pytest.mark.costly
def test_a_solution_notebook_passes_everything(lesson, language, tmp_path):
    errors, progress = run_all("solutions", language, lesson, tmp_path)
    assert not errors
    assert progress.count("✓") == len(Course().exercises(lesson))
    assert ("통과" in progress) == (language == "ko")


@pytest.mark.parametrize("lesson", SOME)
@pytest.mark.costly
def test_a_blank_notebook_runs_to_its_end(lesson, tmp_path):
    errors, progress = run_all("assignments", "en", lesson, tmp_path)
    names = Course().exercises(lesson)
    assert errors == {f"check_{name}": f"{name}: not attempted yet" for name in names}
    assert progress.count("○") == len(names)
