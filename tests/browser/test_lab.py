"""The Lesson menu and its buttons, in the JupyterLab that `lab` starts."""

import json

from tests.browser.driving import (
    RIGHT,
    WRONG,
    button,
    cell_with,
    choose,
    dialog,
    downloaded,
    save,
    sign,
    text_of,
    type_in,
)
from tests.classes import ONE, Class
from tests.handins import COMMAND, LESSON
from tests.servers import jupyter


def test_a_lesson_through_both_languages_a_copy_and_damage_to_its_hand_in(page, tmp_path):
    english, korean = (
        tmp_path / f"my-lessons/{each}/{LESSON}/{LESSON}.ipynb" for each in ("en", "ko")
    )
    page.set_default_timeout(90_000)
    with jupyter([*COMMAND, "lab", "--lang", "en"], tmp_path) as (address, token):
        page.goto(f"{address}/lab/tree/en/{LESSON}/{LESSON}.ipynb?token={token}")
        page.get_by_text("(ipykernel) | ").wait_for()
        assert not page.get_by_text("Validate").count() + page.get_by_text("Nbgrader").count()
        sign(page, ONE)
        type_in(page, "def shuffle_cols", WRONG)
        save(page)
        assert WRONG in text_of(korean)
        page.locator(".jp-DirListing-item", has_text=f"{LESSON}.ipynb").click(button="right")
        page.get_by_role("menuitem", name="Duplicate").click()
        page.locator(".jp-DirListing-item", has_text="Copy1").dblclick()
        page.get_by_text("This is a copy.").wait_for()
        type_in(page, "def shuffle_cols", RIGHT)
        save(page)
        assert RIGHT not in text_of(english)
        page.get_by_role("button", name="Take its answers into the lesson").click()
        dialog(page).get_by_role("button", name="Close").click()
        page.wait_for_url(f"**/{LESSON}.ipynb")
        cell_with(page, RIGHT)

        korean.write_bytes(korean.read_bytes()[:999])
        choose(page, "Lesson", "한국어로 보기")
        dialog(page).get_by_text("earlier").wait_for()
        dialog(page).get_by_role("button").click()
        handed_in = downloaded(page, button(page, "hand-in"), tmp_path)
        assert "20점 중 2점" in dialog(page).inner_text()
    assert json.loads(handed_in.read_bytes())["metadata"]["mytorch_course"]["language"] == "ko"
    room = Class(tmp_path)
    room("grade", "06", handed_in)
    assert room.grades()[ONE] == "2"


def test_a_kernel_that_never_comes_back_does_not_hold_the_hand_in_up(page, tmp_path):
    page.set_default_timeout(90_000)
    with jupyter([*COMMAND, "lab", "--lang", "en"], tmp_path) as (address, token):
        page.route("**/api/kernels/*/restart*", lambda route: None)  # never answered
        page.goto(f"{address}/lab/tree/en/{LESSON}/{LESSON}.ipynb?token={token}")
        page.get_by_text("(ipykernel) | ").wait_for()
        sign(page, ONE)
        type_in(page, "def shuffle_cols", RIGHT)
        assert RIGHT in text_of(downloaded(page, button(page, "hand-in"), tmp_path))
        assert "2 of 20 points" in dialog(page).inner_text()
