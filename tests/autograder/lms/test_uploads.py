"""From each system's download to the grades that its importer ends with."""

import json
import os

import nbformat
import pytest

from autograder.cli.sample_class import filled_in
from tests.autograder.lms.importers import Canvas, Moodle
from tests.classes import ONE, THREE, TWO, Class, work
from tests.handins import LESSON, as_bytes

WORKSHEET = """\
Identifier,Full name,Email address,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)
Participant 501,Sample Twin,one@example.org,Submitted,,100,"Sunday, 1 March 2020, 11:59 PM",-
Participant 502,Sample Twin,two@example.org,Submitted,,100,"Monday, 2 March 2020, 9:05 AM",-
Participant 503,예시삼,three@example.org,No submission,,100,-,-
"""


def test_canvas_keeps_grades_entered_by_hand_and_gets_a_notebook_back(tmp_path):
    room, out = Class(tmp_path), tmp_path / "grades.csv"
    canvas = Canvas(
        {"91": ONE, "92": TWO, "93": THREE}, {"501": ("91", "a.ipynb"), "502": ("92", "b.ipynb")}
    )
    canvas.grades = {(TWO, LESSON): "55", (THREE, LESSON): "70"}
    room.grade(
        {"onesample_91_501_a.ipynb": work(words="One's."), "twosample_92_502_b.ipynb": work(18)}
    )
    room.mark(ONE, 3)
    room.export("--format=canvas", "--out-of=100")
    canvas.import_grades(out)
    assert canvas.grades == {(ONE, LESSON): "100", (TWO, LESSON): "55", (THREE, LESSON): "70"}
    assert "is out of 100 (--out-of)" in room.said and f"erase a grade: {TWO}, {THREE}" in room.said

    other = as_bytes(filled_in("03-slicing", answers={"explain_memory": ""}))
    room("grade", "03", room.zip({"twosample_92_602_b.ipynb": other}))
    room("excuse", "06", THREE)
    room.export("--format=canvas", "--out-of=23")
    for path in tmp_path.glob("grades*.csv"):
        canvas.import_grades(path)
    assert [canvas.grades[each, LESSON] for each in (ONE, TWO, THREE)] == ["23", "55", "EX"]
    assert "" not in canvas.grades.values() and "beside it" in room.said

    room("feedback", "--lesson=06", "--format=canvas", "-o", tmp_path / "back.zip")
    comments = canvas.reupload(tmp_path / "back.zip")
    assert {s: name for s, (name, _) in comments.items()} == {ONE: "a.ipynb", TWO: "b.ipynb"}
    nbformat.validate(notebook := json.loads(comments[ONE][1]))
    assert "23 / 23" in notebook["cells"][0]["outputs"][0]["data"]["text/html"]


def test_moodles_worksheet_gives_times_and_namesakes_and_takes_corrections(tmp_path):
    roster = "ID number,Name,Email address\n" + "".join(
        f"{s},{name},{mail}@example.org\n"
        for s, name, mail in (
            (ONE, "Sample Twin", "one"),
            (TWO, "Sample Twin", "two"),
            (THREE, "예시삼", "three"),
        )
    )
    room, moodle, out = (
        Class(tmp_path, roster),
        Moodle(["501", "502", "503"]),
        tmp_path / "grades.csv",
    )
    room.deadline("--due=2020-03-01 23:59", "--late-penalty=50")
    files = {
        f"Sample Twin_{n}_assignsubmission_file/a.ipynb": work(words=f"By {n}") for n in (501, 502)
    }
    room.grade(files, room.write("worksheet.csv", WORKSHEET.encode("utf-8-sig")))
    for points, expected in ((3, {"501": 100, "502": 50}), (0.7, {"501": 90, "502": 45})):
        room.mark(ONE, points), room.mark(TWO, points)
        room.export("--format=moodle", "--out-of=100")
        moodle.import_grades(out)
        assert moodle.grades == expected
    room("feedback", "--format=moodle", "-o", tmp_path / "back.zip")
    pages = moodle.import_feedback(tmp_path / "back.zip")
    assert [(n, f"By {n}".encode() in page) for n, page in pages.items()] == [
        ("501", True),
        ("502", True),
    ]


def test_a_groups_id_is_never_exported_as_a_participant(tmp_path):
    room = Class(tmp_path)
    team = work(words="", number=f"{ONE}, {TWO}")
    said = room.grade(
        {
            "Team 4_77_assignsubmission_file/a.ipynb": team,
            "예시삼_503_assignsubmission_file/a.ipynb": work(words=""),
        }
    )
    assert (
        list(room.grades().values()) == ["needs attention", "needs attention", "20"]
        and "Team 4" in said
    )
    room("assign", "Team 4", ONE, TWO)
    assert list(room.grades().values()) == ["20"] * 3
    assert [row[0] for row in room.export("--format=moodle", "--out-of=23")[1:]] == [
        "Participant 503"
    ]


def test_brightspace_and_a_table_of_times(tmp_path):
    room = Class(
        tmp_path,
        f"OrgDefinedId,Username,Last Name,First Name\n#{ONE},#one,One,Sample\n#{TWO},#two,Two,Sample\n",
    )
    room.deadline("--due=2020-09-24 21:00", "--late-penalty=10")
    room.grade(
        {
            "11-22 - Sample One - Sep 24, 2020 926 PM/a.ipynb": work(words=""),
            "11-22 - Sample One - Sep 24, 2020 1005 AM/a.ipynb": work(1, ""),
            f"{TWO}.ipynb": work(words=""),
        }
    )
    table = room.write(
        "times.csv", f"학번,제출 시각\n{TWO},2020-09-26 08:00\n20999999,2020-09-26 08:00\n"
    )
    assert "Row 3" in room.refusal("deadline", "06", "--times", table)
    assert room.grades() == {ONE: "18", TWO: "needs attention"}
    room.deadline("--times", room.write("times.csv", f"학번,제출 시각\n{TWO},2020-09-26 08:00\n"))
    assert room.export("--format=brightspace", "--out-of=23")[1:] == [
        [f"#{ONE}", "18", "#"],
        [f"#{TWO}", "16", "#"],
    ]


def test_a_file_that_cannot_be_written_is_named_as_the_user_knows_it(tmp_path, monkeypatch):
    room = Class(tmp_path)
    room.grade({f"{ONE}.ipynb": work()})
    real = os.replace

    def as_with_excel(source, target):
        if str(target).endswith("grades.xlsx"):
            raise PermissionError(13, "Permission denied", str(source))
        real(source, target)

    monkeypatch.setattr(os, "replace", as_with_excel)
    said = room.refusal("export", "-o", tmp_path / "grades.xlsx")
    assert f"{tmp_path / 'grades.xlsx'}. If Excel" in said and "partial" not in said


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ("import os; del os.O_PATH", None),
        ("import sys; sys.modules['colorsys'] = None", "colorsys"),
    ],
)
def test_the_runner_proves_itself_first(tmp_path, monkeypatch, fault, cause):
    room = Class(tmp_path)
    monkeypatch.syspath_prepend(room.write("site/sitecustomize.py", fault).parent)
    download = room.zip({f"{ONE}.ipynb": work(words="")})
    if cause:
        said = room.refusal("grade", "06", download)
        assert "known answer" in said and cause in said
        monkeypatch.undo()
    room("grade", "06", download)
    assert room.grades()[ONE] == "20"
