"""A written answer reaches the marker and the feedback whole, as typed, and inert."""

import base64
import io

import pytest
from matplotlib.image import imsave

from autograder.cli.sample_class import filled_in
from tests.classes import ONE, WRITTEN, Class
from tests.handins import COMMAND, LESSON, NASTY, as_bytes, code
from tests.servers import jupyter

TYPED = "50000*50000*4 and __init__ cost $5 or $6\n\n```python\nif a < b:\n    x[0] = 1\n```"
OUTSIDE = f"![a](http://127.0.0.1:9/a.png) {NASTY} <script>document.title='hacked'</script>"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    imsave(picture := io.BytesIO(), [[0, 1, 2]] * 2)
    pasted = {"p.png": {"image/png": base64.b64encode(picture.getvalue()).decode()}}
    notebook = filled_in(LESSON, answers={WRITTEN: TYPED})
    at = 1 + next(at for at, cell in enumerate(notebook["cells"]) if cell["id"] == WRITTEN)
    notebook["cells"][at:at] = [
        {
            "cell_type": "markdown",
            "source": f"![p](attachment:p.png) {OUTSIDE}",
            "attachments": pasted,
        },
        code("x[[0, 1], 1] = 0"),
    ]
    room = Class(tmp_path_factory.mktemp("term"))
    room.grade({f"{ONE}.ipynb": as_bytes(notebook)})
    return room


def assert_whole(page, answer):
    text = answer.inner_text()
    assert all(part in text for part in (TYPED, OUTSIDE, "x[[0, 1], 1] = 0")), text
    assert answer.locator("img").evaluate_all("all => all.map(img => img.naturalWidth)") == [3]
    assert page.title() != "hacked"


def test_in_feedback(room, page):
    room("feedback")
    page.goto(next(room.root.glob("feedback/*/*/*.html")).as_uri())
    assert_whole(page, page.locator(".typed"))


def test_in_formgrader(room, page, tmp_path):
    with jupyter([*COMMAND, "formgrader", "--class", room.root], tmp_path) as (address, token):
        page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.set_default_timeout(60_000)
        page.goto(f"{address}/?token={token}")
        for _ in ("the lesson", "its notebook"):
            with page.expect_navigation():
                page.locator("td").get_by_role("link", name=LESSON).click()
        page.get_by_role("link", name="Submission #1").click()
        assert_whole(page, page.locator("pre", has_text="50000"))
        page.wait_for_load_state("networkidle")
        with page.expect_response("**/api/grade/*"):
            page.fill(f"input#{WRITTEN}", "2.5")
            page.keyboard.press("Tab")
        assert room.grades()[ONE] == "22.5"
