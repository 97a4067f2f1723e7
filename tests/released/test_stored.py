"""What users stored with a release opens whole, and gives the same grades."""

import json
import pickle

import pytest

from autograder.student import workspace
from tests.handins import LESSON, grade, hand_in, ok, rows, run


@pytest.fixture
def classroom(unpack):
    term = unpack("class")
    ok("init", term / "class", "--course", term / "my-course")  # it was made elsewhere
    return term / "class"


def exported(classroom, kind):
    only = ["--lesson", LESSON] * (kind == "moodle")
    ok("export", "--class", classroom, "--format", kind, *only, "-o", classroom.parent / "out.csv")
    return rows(classroom.parent / "out.csv")


def test_a_class_exports_the_same_grades_before_and_after_regrading(classroom, first):
    for _ in range(2):
        for kind in ("csv", "canvas", "moodle"):
            assert exported(classroom, kind) == rows(first / f"grades.{kind}.csv")
        for lesson in (LESSON, "20-columns"):
            grade("--class", classroom, "--force", lesson=lesson)
    ok("report", "--class", classroom)
    ok("feedback", "--class", classroom)
    page = classroom / "feedback/20990003" / LESSON / f"{LESSON}.html"
    assert "Only the dtype is wrong." in page.read_text(encoding="utf-8")


def test_the_json_keeps_its_fields_and_its_scores(classroom, first):
    then, now = json.loads((first / "grade.json").read_bytes()), grade("--class", classroom)
    assert now.keys() >= then.keys() and now["students"].keys() == then["students"].keys()
    assert (now["lesson"], now["unmatched"]) == (then["lesson"], then["unmatched"])
    for student, fields in then["students"].items():
        assert isinstance(now["students"][student]["notes"], list)
        for name in fields.keys() - {"notes"}:
            assert now["students"][student][name] == fields[name], (student, name)


@pytest.mark.parametrize(("language", "lesson"), [("en", "02-strides"), ("ko", LESSON)])
def test_a_half_done_workspace_keeps_its_work_and_its_verdicts(unpack, first, language, lesson):
    folder = unpack("workspace") / "my-lessons" / language
    notebook = workspace.notebook_of(folder, lesson)
    work = notebook.read_bytes()
    workspace.fill(folder, language)
    assert notebook.read_bytes() == work

    def verdicts(text):
        return [line.partition(":")[0] for line in text.splitlines() if line[:1] in "✓○✗✎" and line]

    then = (first / f"check.{language}.txt").read_text(encoding="utf-8")
    now = run("check", notebook).stdout
    assert verdicts(now) == verdicts(then) and now.splitlines()[-1] == then.splitlines()[-1]


def test_a_lesson_folder_grades_as_it_is_and_when_built_again(unpack, tmp_path):
    course = unpack("lessons") / "my-course"
    notebook = json.loads((course / "assignments/ko/20-columns/20-columns.ipynb").read_bytes())
    for student, answer in (("right", "x[:, 0]"), ("wrong", "x[0]")):
        for cell in notebook["cells"]:
            if cell["id"] == "first_column":
                cell["source"] = f"def first_column(x): return {answer}"
        hand_in(tmp_path / "in", student, notebook)
    ok("init", tmp_path / "class", "--course", course)
    for _ in range(2):
        graded = grade(tmp_path / "in", "--class", tmp_path / "class", lesson="20")["students"]
        assert [each["score"] for each in graded.values()] == [2, 0]
        ok("build", "--course", course)


def test_pickled_tensors_load(first):
    x, transposed, leaf = pickle.loads((first / "tensors.pickle").read_bytes())
    assert x.tolist() == [[9, 1, 2], [3, 4, 5]]
    x[0, 1] = 7
    assert transposed[1, 0] == 7
    (leaf * 2).sum().backward()
    assert leaf.grad.tolist() == [[2, 2, 2]] * 2
