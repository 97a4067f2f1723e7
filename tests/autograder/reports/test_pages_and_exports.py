"""What people read of a class in which every state occurs."""

import os

import openpyxl
import pytest

from autograder.base.files import zipped
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.handins import COMMAND, LESSON, NASTY, as_bytes, grade, mark, ok, rows, run
from tests.servers import jupyter

WRONG = {
    "shuffle_cols": f"def shuffle_cols(x):\n    return x[:, [0, 0, 2, 1]].float()  # </pre>{NASTY}",
    "explain_lost_write": NASTY,
}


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
        "04_attempt_2099-03-01-00-00-00": Course()
        .notebook_path("assignments", "en", LESSON)
        .read_bytes(),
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
        "not yet due",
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
    assert sheet["C8"].value == "마감 전"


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
    page.get_by_text("The written question and its rubric").click()
    text = page.inner_text("body")
    assert all(
        part in text
        for part in (
            "5 of 7",
            "07 예시칠",
            "days late 2",
            "cut short",
            "Wrong dtype",
            "Rubric",
            NASTY,
        )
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
