"""An instructor's term, from the roster to the file that the LMS takes back."""

import contextlib
import csv
import json
import os
import sqlite3
import subprocess
import sys

import openpyxl
import pytest

from autograder import paths
from autograder.demo import filled_in
from autograder.distribution.kit import zipped
from tests.handins import COMMAND, LESSON, as_bytes, grade, hand_in, recorded, run
from tests.servers import jupyter

NASTY = "<img src=x onerror=\"document.title='hacked'\">"
WRONG = {
    "shuffle_cols": f"def shuffle_cols(x):\n    return x[:, [0, 0, 2, 1]].float()  # </pre>{NASTY}",
    "explain_lost_write": NASTY,
}


def ok(*arguments, **options):
    done = run(*arguments, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def mark(classroom, *students):
    owned = """notebook_id in (select n.id from submitted_notebook n join submitted_assignment s
        on s.id = n.assignment_id where s.student_id = ?)"""
    with contextlib.closing(sqlite3.connect(classroom / "gradebook.db")) as db, db:
        for student in students:
            db.execute(
                f"update grade set manual_score = 2 where auto_score is null and {owned}", [student]
            )
            written = "cell_id in (select id from base_cell where name like 'explain%')"
            db.execute(
                f"update comment set manual_comment = ? where {written} and {owned}",
                [f"좋아요 {NASTY}", student],
            )


def rows(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


@pytest.fixture(scope="module")
def term(tmp_path_factory):
    """On time, two days late, extended, blank, unmarked, unreadable, and absent."""
    folder = tmp_path_factory.mktemp("term")
    classroom, names = (
        folder / "class",
        ["=1+1", "예시이", "예시삼", "예시사", "예시오", "예시육", "예시칠"],
    )
    (folder / "roster.csv").write_text(
        "학번,이름\n" + "\n".join(f"0{n},{name}" for n, name in enumerate(names, 1)), "cp949"
    )
    files = {
        "01_attempt_2099-03-01-23-58-00": as_bytes(filled_in(LESSON)),
        "02_attempt_2099-03-03-00-00-00": as_bytes(filled_in(LESSON, "ko", WRONG)),
        "03_attempt_2099-03-04-12-00-00": as_bytes(filled_in(LESSON)),
        "04_attempt_2099-03-01-00-00-00": paths.notebook_path(
            "assignments", "en", LESSON
        ).read_bytes(),
        "05_attempt_2099-03-01-00-00-00": as_bytes(filled_in(LESSON)),
        "06_attempt_2099-03-01-00-00-00": b"{",
    }
    (folder / "bb.zip").write_bytes(
        zipped({f"Lab_{name}_a.ipynb": content for name, content in files.items()})
    )
    ok("init", classroom, "--roster", folder / "roster.csv", "--timezone", "Asia/Seoul")
    ok(
        "release",
        "06",
        "--class",
        classroom,
        "--due",
        "2099-03-01 23:59 +0900",
        "--late-penalty",
        "10",
    )
    ok("deadline", "06", "--class", classroom, "--student", "03", "--due", "2099-03-04")
    grade(folder / "bb.zip", "--class", classroom)
    mark(classroom, "01", "02", "03")
    return classroom


def test_exports_keep_every_state_apart_and_names_as_text(term, tmp_path):
    ok("export", "--class", term, "-o", tmp_path / "a.csv")
    assert (tmp_path / "a.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    table = rows(tmp_path / "a.csv")[1:]
    assert [row[2] for row in table] == [
        "22",
        "16",
        "22",
        "0",
        "not yet graded",
        "needs attention",
        "not handed in",
    ]
    assert table[0][:2] == ["01", "'=1+1"]
    ok(
        "export",
        "--class",
        term,
        "-o",
        tmp_path / "a.xlsx",
        env=os.environ | {"MYTORCH_COURSE_LANG": "ko"},
    )
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert [(c.value, c.data_type) for c in sheet[2]] == [("01", "s"), ("=1+1", "s"), (22, "n")]
    assert sheet["C8"].value == "미제출"


def test_a_tired_instructors_slips_are_refused(term):
    download, before = term.parent / "bb.zip", sorted(term.rglob("*"))
    slips = {
        "must end in .csv": ["export", "-o", download],
        "cannot end before": ["deadline", "06", "--student", "01", "--due", "2098-03-05"],
        "write 10 for a tenth": ["deadline", "06", "--late-penalty", "0.1"],
        "notebooks of 06-indexing": ["grade", "09", download],
    }
    for cause, arguments in slips.items():
        done = run(*arguments, "--class", term)
        assert done.returncode == 2 and cause in done.stderr
    assert sorted(term.rglob("*")) == before


def test_feedback_and_the_report_in_a_browser(term, page):
    ok("feedback", "--class", term)
    ok("report", "--class", term)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((term / "feedback/02" / LESSON / f"{LESSON}.html").as_uri())
    text = page.inner_text("body")
    assert all(
        part in text
        for part in ("16 / 23", "2일 늦게", "자료형이 다름", f"좋아요 {NASTY}", f"</pre>{NASTY}")
    )
    assert page.locator("img").evaluate_all("all => all.map(img => img.naturalWidth > 100)") == [
        True
    ]
    assert "x[rows]" not in text and "Rubric" not in text and page.title() != "hacked"
    page.goto((term / "report.html").as_uri())
    text = page.inner_text("body")
    assert all(
        part in text
        for part in ("5 of 7", "07 예시칠", "days late 2", "cut short", "Wrong dtype", NASTY)
    )
    assert page.locator("img").count() == 0
    assert all(url.startswith(("file:", "data:")) for url in requests)


def test_formgrader_opens_on_loopback_with_a_token(term, page, tmp_path):
    with jupyter([*COMMAND, "formgrader", "--class", term], tmp_path) as (address, token):
        assert "/login" in page.request.get(f"{address}/formgrader/api/students").url
        page.set_default_timeout(60_000)
        page.goto(f"{address}/?token={token}")
        page.get_by_role("link", name=LESSON).wait_for()
        page.goto(f"{address}/formgrader/manage_students")
        page.get_by_text("예시칠").first.wait_for()


def test_canvas_namesakes_a_new_roster_and_moodle(tmp_path):
    classroom, roster, download = (
        tmp_path / "class",
        tmp_path / "roster.csv",
        tmp_path / "canvas.zip",
    )
    roster.write_text("Student ID,Name\n001,Sample Twin\n002,Sample Twin\n")
    download.write_bytes(zipped({"twinsample_LATE_77_5_a.ipynb": as_bytes(filled_in(LESSON))}))
    ok("init", classroom, "--roster", roster)
    ok("deadline", "06", "--class", classroom, "--due", "2099-03-01 KST", "--late-penalty", "50")
    assert "any of: 001, 002" in ok("grade", "06", download, "--class", classroom)
    assert "Unmatched files" in ok("export", "--class", classroom, "-o", tmp_path / "out.csv")
    assert [row[2] for row in rows(tmp_path / "out.csv")[1:]] == ["needs attention"] * 2
    ok("assign", "_77_", "001", "--class", classroom)  # a slip, which is graded and then corrected
    assert "Grade its download again" in ok("grade", "06", "--class", classroom)
    grade(download, "--class", classroom)
    mark(classroom, "001")
    ok("assign", "_77_", "002", "--class", classroom)
    assert "002 (Canvas: LATE)" in ok("grade", "06", download, "--class", classroom)
    mark(classroom, "002")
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
        "2099-03-01 15:00 UTC",
    )
    ok("export", "--class", classroom, "--format", "canvas", "-o", tmp_path / "out.csv")
    assert [(r[1], r[2], r[5]) for r in rows(tmp_path / "out.csv")] == [
        ("ID", "SIS User ID", LESSON),
        ("", "", "23"),
        ("", "001", ""),
        ("77", "002", "11"),
        ("", "3", ""),
    ]
    download.write_bytes(
        zipped({"Sample New_412_assignsubmission_file_/a.ipynb": as_bytes(filled_in(LESSON))})
    )
    grade(download, "--class", classroom)
    mark(classroom, "3")
    ok("export", "--class", classroom, "--format", "moodle", "-o", tmp_path / "out.csv")
    header, row = rows(tmp_path / "out.csv")
    fields = dict(zip(header, row, strict=True))
    assert [fields[name] for name in ("Identifier", "Grade", "Last modified (grade)")] == [
        "Participant 412",
        "22",
        "-",
    ]


@pytest.mark.skipif(sys.platform == "win32", reason="nbgrader's exchange needs POSIX permissions")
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
    assert fetched.read_bytes() == paths.notebook_path("assignments", "ko", LESSON).read_bytes()
    fetched.write_bytes(as_bytes(filled_in(LESSON, "ko")))
    as_student("submit")
    (result,) = grade("--class", classroom)["students"].values()
    assert result["score"] == result["max_score"]
    assert list(classroom.glob("submitted/*/*/timestamp.txt"))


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
    mark(classroom, "a")
    for file, old, new in (
        ("checks.py", '    memory="view",\n', ""),
        ("lesson.md", ":points: 2", ":points: 5"),
    ):
        path = course / "course/20-columns" / file
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    ok("build", "--course", course)
    assert grade("--class", classroom, lesson="20")["students"]["a"]["score"] == 5
    assert recorded(classroom, "manual_score")["a"]["explain_column"] == 2
    assert "06-indexing" in ok("new", "06", "--course", course)


def test_the_command_line_speaks_korean(tmp_path):
    korean = os.environ | {"MYTORCH_COURSE_LANG": "ko"}
    assert "예:\n  mytorch-course grade" in ok("grade", "--help", env=korean)
    assert "반 폴더가 아닙니다" in run("report", "--class", tmp_path, env=korean).stderr
