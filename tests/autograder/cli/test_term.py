"""An instructor's term, from the roster to the file that the LMS takes back."""

import json
import os
import subprocess
import sys

import pytest

from autograder.base.files import zipped
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.handins import LESSON, as_bytes, grade, hand_in, mark, ok, recorded, rows, run


def test_canvas_namesakes_a_new_roster_and_moodle(tmp_path):
    classroom, roster, download = (
        tmp_path / "class",
        tmp_path / "roster.csv",
        tmp_path / "canvas.zip",
    )
    roster.write_text("Student ID,Name\n001,Sample Twin\n002,Sample Twin\n")
    download.write_bytes(zipped({"twinsample_LATE_77_5_a.ipynb": as_bytes(filled_in(LESSON))}))
    ok("init", classroom, "--roster", roster)
    ok("deadline", "06", "--class", classroom, "--due", "2020-03-01 KST", "--late-penalty", "50")
    assert "any of: 001, 002" in ok("grade", "06", download, "--class", classroom)
    assert "Whose are these files?" in ok(
        "export", "--class", classroom, "-o", tmp_path / "out.csv"
    )
    assert [row[2] for row in rows(tmp_path / "out.csv")[1:]] == ["needs attention"] * 2
    ok("assign", "_77_", "001", "--class", classroom)  # a slip, which is graded and then corrected
    assert list(grade("--class", classroom)["students"]) == ["001"]
    mark(classroom, "001")
    ok("assign", "_77_", "002", "--class", classroom)
    assert "002 Sample Twin (0–22): file-1 seems to be late" in ok(
        "grade", "06", download, "--class", classroom
    )
    roster.write_text("Student ID,Name\n2,Sample Twin\n3,Sample New\n")
    assert "3 students (1 added, 0 updated)" in ok("init", classroom, "--roster", roster)
    ok(
        "deadline",
        "06",
        "--class",
        classroom,
        "--student",
        "002",
        "--handed-in",
        "2020-03-01 15:00 UTC",
    )
    ok("export", "--class", classroom, "--format=canvas", "--out-of=23", "-o", tmp_path / "out.csv")
    assert [(r[1], r[2], r[5]) for r in rows(tmp_path / "out.csv")] == [
        ("ID", "SIS User ID", LESSON),
        ("", "", "23"),
        ("77", "002", "11"),
    ]
    download.write_bytes(
        zipped({"Sample New_412_assignsubmission_file_/a.ipynb": as_bytes(filled_in(LESSON))})
    )
    grade(download, "--class", classroom)
    mark(classroom, "3")
    ok("deadline", "06", "--on-time", "--class", classroom)
    ok("export", "--class", classroom, "--format=moodle", "--out-of=23", "-o", tmp_path / "out.csv")
    header, row = rows(tmp_path / "out.csv")
    fields = dict(zip(header, row, strict=True))
    assert (fields["Identifier"], fields["Grade"]) == ("Participant 412", "22")


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange needs POSIX permissions")
@pytest.mark.costly
def test_through_the_exchange(tmp_path):
    classroom, exchange, home = tmp_path / "class", tmp_path / "exchange", tmp_path / "student"
    exchange.mkdir()
    home.mkdir()
    ok("init", classroom, "--exchange", exchange)
    ok("release", "06", "--class", classroom, "--lang", "ko")

    def as_student(command):
        places = [
            f"--Exchange.root={exchange}",
            f"--Exchange.cache={home}/.cache",
            "--course=class",
        ]
        subprocess.run(
            [sys.executable, "-m", "nbgrader", command, LESSON, *places],
            cwd=home,
            check=True,
            capture_output=True,
        )

    as_student("fetch_assignment")
    fetched = home / LESSON / f"{LESSON}.ipynb"
    assert fetched.read_bytes() == Course().notebook_path("assignments", "ko", LESSON).read_bytes()
    fetched.write_bytes(as_bytes(filled_in(LESSON, "ko")))
    as_student("submit")
    (result,) = grade("--class", classroom)["students"].values()
    assert result["score"] == result["max_score"]
    assert list(classroom.glob("submitted/*/*/timestamp.txt"))


@pytest.mark.costly
def test_own_lessons_changed_points_and_a_fixed_check(tmp_path):
    course, classroom = tmp_path / "mine", tmp_path / "class"
    ok("new", "20-columns", "--course", course)
    ok("build", "--course", course)
    ok("init", classroom, "--course", course)
    notebook = json.loads((course / "assignments/ko/20-columns/20-columns.ipynb").read_bytes())
    answers = {
        "first_column": "def first_column(x): return x[:, 0].clone()",
        "explain_column": "so",
    }
    for cell in notebook["cells"]:
        cell["source"] = answers.get(cell["id"], cell["source"])
    hand_in(tmp_path / "in", "a", notebook)
    assert grade(tmp_path / "in", "--class", classroom, lesson="20")["students"]["a"]["score"] == 0
    mark(classroom, "a", points=1)
    for file, old, new in (
        ("checks.py", '    memory="view",\n', ""),
        ("lesson.md", ":points: 2", ":points: 5"),
    ):
        path = course / "course/20-columns" / file
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    ok("build", "--course", course)
    ok("regrade", "20", "--apply", "--class", classroom)
    assert grade("--class", classroom, lesson="20")["students"]["a"]["score"] == 5
    assert recorded(classroom, "manual_score")["a"]["explain_column"] == 1
    assert "06-indexing" in ok("new", "06", "--course", course)


def test_a_corrected_slip_and_a_second_hand_in_leave_no_silent_grade(tmp_path):
    classroom, files = tmp_path / "class", tmp_path / "in"
    (tmp_path / "roster.csv").write_text("id,name\n1001,Sample One\n1002,Sample Two\n")
    ok("init", classroom, "--roster", tmp_path / "roster.csv")
    hand_in(files, "", filled_in(LESSON), "whose.ipynb")
    grade(files, "--class", classroom)
    for student in ("1001", "1002"):
        ok("assign", "whose", student, "--class", classroom)
        grade(files, "--class", classroom)
    assert list(recorded(classroom)) == ["1002"]
    mark(classroom, "1002")
    hand_in(
        tmp_path / "again", "1002", filled_in(LESSON, "ko", {"explain_lost_write": "New words."})
    )
    grade(tmp_path / "again", "--class", classroom)
    assert "Changed since it was marked" in ok(
        "export", "--class", classroom, "-o", tmp_path / "a.csv"
    )
    assert [row[2] for row in rows(tmp_path / "a.csv")[1:]] == ["not handed in", "not yet graded"]


def test_the_command_line_speaks_korean(tmp_path):
    korean = os.environ | {"MYTORCH_COURSE_LANG": "ko"}
    assert "예:\n  mytorch-course grade" in ok("grade", "--help", env=korean)
    assert "인자가 빠졌습니다: --class, LESSON\n" in run("grade", env=korean).stderr
    assert "반 폴더가 아닙니다" in run("report", "--class", tmp_path, env=korean).stderr
