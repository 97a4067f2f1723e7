"""nbgrader's Formgrader on a class that we graded, in a real browser."""

import sys

from autograder.cli.sample_class import filled_in
from tests.handins import LESSON, grade, hand_in, recorded
from tests.servers import jupyter


def test_formgrader_shows_our_results_and_its_button_uses_our_runner(page, tmp_path):
    classroom = tmp_path / "class"
    answers = {
        "shuffle_cols": "def shuffle_cols(x): return x",
        "explain_lost_write": "<b>my</b> words",
    }
    hand_in(tmp_path / "in", "sample-a", filled_in(LESSON, "ko", answers))
    grade(tmp_path / "in", "--class", classroom)
    prying = {
        "histogram": f"def histogram(labels, n):\n open({str(classroom / 'class.json')!r})\n return labels.bincount(minlength=n)"
    }
    hand_in(
        classroom / "submitted",
        "sample-b",
        filled_in(LESSON, "en", prying),
        f"{LESSON}/{LESSON}.ipynb",
    )
    hand_in(
        classroom / "submitted", "sample-b", b"2026-03-01 14:59:00.1 UTC", f"{LESSON}/timestamp.txt"
    )
    with jupyter([sys.executable, "-m", "jupyterlab", "--allow-root"], tmp_path, classroom) as (
        address,
        token,
    ):
        page.set_default_timeout(60_000)
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())  # MathJax
        page.request.get(f"{address}/lab?token={token}")  # for its cookie
        page.goto(f"{address}/formgrader/manage_submissions/{LESSON}")
        page.locator("tr", has_text="sample-b").locator(".autograde a").click()
        page.get_by_text("Successfully autograded").wait_for()
        assert recorded(classroom)["sample-b"]["check_histogram"] == 0
        assert recorded(classroom)["sample-b"]["check_shuffle_cols"] == 2

        api = f"{address}/formgrader/api/submitted_notebooks/{LESSON}/{LESSON}?token={token}"
        notebook = next(n for n in page.request.get(api).json() if n["student"] == "sample-a")
        listed = page.request.get(f"{address}/formgrader/api/submissions/{LESSON}").json()
        assert [each["autograded"] for each in listed] == [True, True]
        assert (notebook["score"], notebook["needs_manual_grade"]) == (18, True)
        page.goto(f"{address}/formgrader/submissions/{notebook['id']}/?token={token}")
        page.get_by_text("기대한 shape").wait_for()
        page.get_by_text("<b>my</b> words").wait_for()
        page.get_by_role("link", name="Go to the written answer").click()
        assert 0 <= page.locator("input#explain_lost_write").bounding_box()["y"] < 1000
        with page.expect_response(lambda response: response.request.method == "PUT"):
            page.locator("input#explain_lost_write").fill("2")
            page.keyboard.press("Tab")
    assert recorded(classroom, "manual_score")["sample-a"]["explain_lost_write"] == 2
