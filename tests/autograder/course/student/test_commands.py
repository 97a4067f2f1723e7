import json
import sys

import pytest

from autograder.base.notebooks import source_of
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.course.student import workspace
from autograder.course.student.index import fill
from autograder.course.student.lesson_folder import notebook_of
from tests.handins import LESSON, hand_in, run


def test_lessons_are_copied_once_and_never_overwritten(tmp_path):
    fill(tmp_path, Course())
    notebook, page = notebook_of(tmp_path / "ko", LESSON), tmp_path / "ko/index.ipynb"
    fresh = json.loads(notebook.read_bytes())
    assert fresh == Course().assignment(LESSON).blank["ko"]
    notebook.write_text("my work")
    index = json.loads(page.read_bytes())
    index["cells"].append({"cell_type": "markdown", "metadata": {}, "source": "my notes"})
    page.write_text(json.dumps(index))
    fill(tmp_path, Course())
    assert notebook.read_text() == "my work"
    assert json.loads(page.read_bytes())["cells"][1:] == index["cells"][1:]


def test_a_reset_keeps_every_earlier_notebook(tmp_path):
    notebook = notebook_of(tmp_path / "en", LESSON)
    kept = []
    for work in ("first", "second"):
        fill(tmp_path, Course())
        assert json.loads(notebook.read_bytes())["cells"]
        notebook.write_text(work)
        kept += workspace.lesson_folder(tmp_path, Course(), "6").reset()
    assert [path.read_text() for path in kept] == ["first", "second"]


def test_check_on_a_notebook_speaks_its_language_and_sets_the_exit_code(tmp_path):
    wrong = {"reverse_rows": "def reverse_rows(x): return x[[2, 1, 0]]"}
    failed = run("check", hand_in(tmp_path, "a", filled_in(LESSON, "ko", wrong)))
    assert failed.returncode == 1
    assert "예제에서" in failed.stdout and "12문제 중 11문제 통과" in failed.stdout
    assert run("check", hand_in(tmp_path, "b", filled_in(LESSON))).returncode == 0
    unreadable = run("check", hand_in(tmp_path, "c", b""))
    assert unreadable.returncode == 1 and "empty" in unreadable.stdout


def test_check_on_a_folder_shows_progress_through_the_course(tmp_path):
    fill(tmp_path, Course())
    hand_in(tmp_path / "en", LESSON, filled_in(LESSON))
    done = run("check", tmp_path)
    assert done.returncode == 1
    assert all(lesson in done.stdout for lesson in Course().names())
    assert "✓" * 12 in done.stdout and "\n12 of " in done.stdout


@pytest.mark.costly
def test_the_demo_grades_a_class_and_leaves_other_folders_alone(tmp_path):
    done = run("demo", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "8 of 11 students autograded" in done.stdout and "reverse_rows (timeout)" in done.stdout
    assert len(done.stdout.splitlines()) <= 70  # two screens
    assert all(
        (tmp_path / "demo-class" / name).exists() for name in ("grades.xlsx", "class/report.html")
    )
    assert "holds other files" in run("demo", tmp_path).stderr


def test_check_finds_a_lesson_by_its_number_in_the_students_own_language(tmp_path):
    fill(tmp_path / "my-lessons", Course())
    workspace.note_opened(tmp_path / "my-lessons", "ko")
    assert "이름과 학번을 적으세요" in run("check", "6", cwd=tmp_path).stdout
    assert "파일이나 폴더가 없습니다" in run("check", "typo.ipynb", cwd=tmp_path).stderr


def test_in_colab_a_failed_check_does_not_stop_the_run_and_progress_names_its_menus(
    monkeypatch, capsys, tmp_path
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "google.colab", sys)
    answers = {"student_name": "Sample One"}
    exec(f"from autograder.checks import *\nstart('{LESSON}')", answers)
    for cell in filled_in(LESSON, answers={"shuffle_cols": "def shuffle_cols(x): return x"})[
        "cells"
    ]:
        if cell["cell_type"] == "code" and "nbgrader" in cell["metadata"]:
            exec(source_of(cell), answers)
    exec("progress()", answers)
    said = capsys.readouterr().out
    assert "18 of 20 points" in said and "number is missing" in said and "Runtime → " in said
