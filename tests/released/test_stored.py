"""What users stored with a release opens whole, and gives the same grades."""

import json
import pickle
import re
import zipfile

import pytest

from autograder.course.catalog import Course
from autograder.course.student import workspace
from autograder.course.student.lesson_folder import notebook_of
from tests.handins import LESSON, grade, hand_in, ok, rows, run


@pytest.fixture
def classroom(unpack):
    """With the upgrade step done: two files have no time, and that release took them to be on time."""
    classroom = unpack("class") / "class"
    ok("deadline", LESSON, "--on-time", "--class", classroom)
    return classroom


def exported(classroom, kind):
    only = ["--lesson", LESSON, "--out-of=23"] * (kind != "csv")
    ok("export", "--class", classroom, "--format", kind, *only, "-o", classroom.parent / "out.csv")
    return rows(classroom.parent / "out.csv")


def test_a_class_exports_the_same_grades_before_and_after_regrading(classroom, first):
    for _ in range(2):
        assert exported(classroom, "csv") == rows(first / "grades.csv.csv")
        # A Canvas file no longer has empty grades, and a Moodle file has a time in place of "-".
        then = rows(first / "grades.canvas.csv")
        assert exported(classroom, "canvas") == [row[:6] for row in then if row[5]]
        # Moodle would have skipped the 24 out of 23.
        header, row = rows(first / "grades.moodle.csv")
        capped = [header[:-1], [*row[:4], "23", "23"]]
        assert row[4] == "24" and [r[:-1] for r in exported(classroom, "moodle")] == capped
        changed = re.findall(r"(2099\d+) .* → (.*)", (classroom / "upgrade.txt").read_text("utf-8"))
        assert changed == [("20990004", "needs attention"), ("20990006", "needs attention")]
        for lesson in (LESSON, "20-columns"):
            grade("--class", classroom, "--force", lesson=lesson)
    ok("report", "--class", classroom)
    ok("feedback", "--class", classroom)
    page = classroom / "feedback/20990003" / LESSON / f"{LESSON}.html"
    assert "Only the dtype is wrong." in page.read_text(encoding="utf-8")


def test_the_upgrade_corrects_and_names_the_grades_that_were_wrong(unpack, first):
    classroom = unpack("wrong") / "wrong"
    before = {
        path: path.read_bytes()
        for path in classroom.rglob("*")
        if path.is_file() and path.name != ".lock"
    }
    said = run("report", "--class", classroom).stderr
    then, now = (
        {row[0]: row[2] for row in t[1:]}
        for t in (rows(first / "grades.wrong.csv"), exported(classroom, "csv"))
    )
    corrected = {
        "20990001": "22",
        "20990002": "22",
        "20990003": "20",
        "20990004": "not yet graded",
        "20990005": "20",
    }
    assert now == then | corrected
    named = re.findall(r"(2099\d+) .*: (.*) → (.*)", said)
    assert named == [(student, then[student], grade) for student, grade in corrected.items()]
    with zipfile.ZipFile(classroom / "backups/format-1.zip") as backup:
        assert {classroom / name: backup.read(name) for name in backup.namelist()} == before


def test_decisions_of_format_1_can_be_corrected_and_finished(classroom, tmp_path):
    ok("assign", "_9006_", "20990007", "--class", classroom)
    ok("deadline", LESSON, "--on-time", "--class", classroom)
    assert "Grade its download again" in ok("assign", "whose", "20990009", "--class", classroom)
    grades = {row[0]: row[2] for row in exported(classroom, "csv")}
    assert [grades[f"2099000{n}"] for n in (6, 7, 9)] == [
        "not handed in",
        "not yet graded",
        "needs attention",
    ]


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
    notebook = notebook_of(folder, lesson)
    work = json.loads(notebook.read_bytes())
    workspace.update_lessons(folder.parent, Course())
    assert [json.loads(each.read_bytes()) for each in notebook.parent.glob("earlier/*")] == [work]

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
