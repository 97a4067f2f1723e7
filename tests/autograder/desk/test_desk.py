"""The desk, in a real browser, and its guards."""

import http.client
import json
import re
from urllib.parse import urlsplit

import pytest

from autograder.cli.session import open_session
from tests.classes import ONE, THREE, TWO, WRITTEN, Class, blackboard, work, worksheet
from tests.handins import LESSON, NASTY, recorded
from tests.servers import desk

FOUR, FIVE = "20990004", "20990005"
ROSTER = f"Student ID,Name,Section\n{ONE},Sample One,A\n{TWO},<b>Two,A\n{THREE},예시삼,B\n{FOUR},예시사,B\n{FIVE},예시오,B\n"
WORDS = {
    ONE: "Same words.",
    TWO: "Same  words.",
    THREE: f"50000*50000*4 {NASTY}",
    FOUR: "",
    FIVE: "So.",
}


@pytest.fixture
def room(tmp_path):
    room = Class(tmp_path, ROSTER)
    room.grade({f"{student}.ipynb": work(words=words) for student, words in WORDS.items()})
    return room


@pytest.fixture
def expect(page):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


def at(address, path):
    return address.replace("/?", f"/{path}?")


def go_to(page, expect, words):
    for _ in range(4):
        expect(page.locator("#place")).not_to_be_empty()
        expect(page.locator("#answer")).not_to_have_text("…")
        if words in page.inner_text("#answer") and page.is_visible("#answer"):
            return
        before = page.inner_text("#sheet") if page.is_visible("#sheet") else "?"
        page.keyboard.press("ArrowRight")
        expect(page.locator("#sheet")).to_be_visible()
        expect(page.locator("#sheet")).not_to_have_text(before, use_inner_text=True)
    raise AssertionError(words)


def test_a_class_is_marked_by_keyboard_from_start_to_export(room, page, expect):
    with desk(room.root) as address:
        page.goto(address)
        page.get_by_text("answers to mark").click()
        page.get_by_text(WRITTEN).click()
        expect(page.locator("#count")).to_have_text("0 of 4 marked")
        page.wait_for_load_state()  # the count is there before the script
        expect(page.locator("#answer")).not_to_have_text("…")
        expect(page.locator("#place")).not_to_be_empty()
        loads = []
        page.on("load", loads.append)
        page.keyboard.press("Enter")
        expect(page.locator("#said")).to_contain_text("Choose items")
        for words, keys, done in (
            ("Same", "a", 2),
            ("50000*50000*4 <img", "13", 3),
            ("So.", "0", 4),
        ):
            go_to(page, expect, words)
            assert "Sample One" not in page.inner_text("body") and page.title() != "hacked"
            page.keyboard.type(keys)
            page.keyboard.press("Enter")
            expect(page.locator("#count")).to_have_text(f"{done} of 4 marked")
        expect(page.locator("#finished")).to_be_visible()
        page.keyboard.press("u")
        expect(page.locator("#count")).to_have_text("3 of 4 marked")
        page.keyboard.press("Shift+Digit3")
        page.keyboard.press("c")
        expect(page.locator("#comment")).to_be_focused()
        page.keyboard.type("**Nearly**: 1 line is missing")
        page.keyboard.press("Enter")
        expect(page.locator("#count")).to_have_text("4 of 4 marked")
        assert list(room.grades().values()) == ["23", "23", "22", "20", "22"] and not loads
        assert recorded(room.root, "manual_score")[THREE][WRITTEN] == 2

        page.get_by_label("Points of item 2").fill("0.5")
        page.keyboard.press("Tab")
        go_to(page, expect, "So.")
        expect(page.locator("#points")).to_have_value("1.5")
        assert list(room.grades().values()) == ["22.5", "22.5", "22", "20", "21.5"]
        room.mark(ONE, 1)  # in Formgrader
        page.goto(address)
        expect(page.locator("tbody tr").first).to_contain_text("21")
    room("feedback")
    assert all(part in room.page(FIVE) for part in ("<strong>Nearly", "+0.5 a list copies"))


def test_two_tabs_a_stopped_server_and_a_restart(room, page, expect):
    first = page.context.browser.new_context().new_page()
    second = first.context.new_page()
    with desk(room.root) as address:
        for tab in (first, second):
            tab.goto(at(address, f"mark/{LESSON}/{WRITTEN}"))
            go_to(tab, expect, "So.")
        first.keyboard.type("a\n")
        expect(second.locator("#state")).to_contain_text("marked elsewhere")
        second.keyboard.type("1\n")
        expect(second.locator("#failures")).to_contain_text("Not saved")
        assert room.grades()[FIVE] == "23"
        second.get_by_role("button", name="Go to it").click()
        expect(second.locator("#state")).to_have_text("draft: the record has 3")
        second.keyboard.press("Enter")
        expect(second.locator("#failures")).to_be_empty()
        go_to(second, expect, "So.")
        expect(second.locator("#state")).to_have_text("marked")
        first.keyboard.press("u")
        expect(first.locator("#failures")).to_contain_text("Not saved")
        assert room.grades()[FIVE] == "21"
        go_to(second, expect, "Same")
    second.keyboard.type("2")
    second.fill("#comment", "다시 보세요")
    second.keyboard.press("Enter")

    def try_again(expected):
        expect(second.locator("#failures")).to_contain_text(expected)
        second.get_by_role("button", name="Go to it").click()
        expect(second.locator("#comment")).to_have_value("다시 보세요")

    try_again("not running")
    with desk(room.root, f"--port={urlsplit(address).port}") as again:
        second.keyboard.press("Enter")
        try_again("another tab")
        first.goto(again)
        second.keyboard.press("Enter")
        expect(second.locator("#count")).to_have_text("3 of 4 marked")
    assert room.grades()[TWO] == "21" and "다시 보세요" in room("history", TWO)


def test_marking_with_a_korean_input_method_while_grade_holds_the_class(room, page, expect):
    with desk(room.root) as address, open_session(room.root) as held:
        page.goto(at(address, f"mark/{LESSON}/{WRITTEN}") + "&lang=ko")
        go_to(page, expect, "So.")
        keyboard = page.context.new_cdp_session(page)
        keyboard.send("Input.dispatchKeyEvent", {"type": "keyDown", "key": "ㅁ", "code": "KeyA"})
        expect(page.locator("#points")).to_have_value("3")
        page.focus("#comment")
        keyboard.send(
            "Input.imeSetComposition", {"text": "좋", "selectionStart": 1, "selectionEnd": 1}
        )
        keyboard.send(
            "Input.dispatchKeyEvent",
            {"type": "rawKeyDown", "code": "Enter", "windowsVirtualKeyCode": 229},
        )
        keyboard.send("Input.insertText", {"text": "좋아요"})
        assert not held.classroom.lesson_facts(LESSON).marks
        page.keyboard.press("Enter")
        expect(page.locator("#count")).to_have_text("4개 중 1개 채점")
        expect(page.locator("#comments")).to_contain_text("좋아요")
    assert room.grades()[FIVE] == "23"


def test_what_is_in_doubt_is_settled_in_place(tmp_path, page, expect):
    room = Class(tmp_path, ROSTER)
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    room.grade({blackboard(FOUR, "01-09-00-00"): work(words="First.")})
    room.mark(FOUR, 2)
    room.grade({blackboard(FOUR, "01-10-00-00"): work(18, "Second.")})
    room.grade({"whose.ipynb": work(words=""), f"{TWO}.ipynb": b"{"})
    room.grade({"예시삼_LATE_93_503_a.ipynb": work(words="")})
    with desk(room.root) as address:
        page.goto(at(address, "decide"))

        def click(label):
            with page.expect_navigation():
                page.get_by_role("button", name=label, exact=True).first.click()

        page.locator("[name=students]").fill("nobody")
        page.get_by_role("button", name="Assign").click()
        expect(page.get_by_role("alert").first).to_contain_text("not the number")
        page.locator("[name=students]").fill("Sample One")
        click("Assign")
        page.set_input_files("[type=file]", room.write("again.ipynb", work(18, "")))
        click("Grade this file")
        page.locator("[name=time]").first.fill("2020-03-02 10:00")
        click("Set the time")
        click("They were all on time")
        expect(page.locator(".pair")).to_contain_text(re.compile("First.*Second", re.S))
        click("Save")
        expect(page.get_by_text("Nothing needs a decision")).to_be_visible()
        assert list(room.grades().values())[:4] == ["20", "18", "18", "20"]

        page.goto(at(address, f"student/{FOUR}"))
        assert page.locator("#shuffle_cols img").evaluate("img => img.naturalWidth") > 100
        page.fill("#shuffle_cols [name=points]", "1")
        page.click("#shuffle_cols button")
        expect(page.locator("#shuffle_cols output")).to_contain_text("needs its reason")
        page.fill("#shuffle_cols [name=comment]", "Half right")
        with page.expect_navigation():
            page.click("#shuffle_cols button")
        assert room.grades()[FOUR] == "21" and "Half right" in page.inner_text("section:last-child")
        click("Count this one")
        page.goto(at(address, f"student/{THREE}"))
        page.fill("[name=due]", "2020-03-05")
        click("Extend")
        assert list(room.grades().values())[2:4] == ["20", "22"]

        page.goto(address)
        page.select_option("#section", "A")
        page.get_by_role("button", name="So far").click()
        assert page.locator("tbody tr:visible .name").all_inner_texts() == ["<b>Two", "Sample One"]
        page.select_option("#section", "")
        page.check("#behind")
        assert page.locator("tbody tr:visible .name").all_inner_texts() == ["예시오"]


def test_only_our_own_pages_with_the_token_are_answered(room):
    with desk(room.root) as address:
        place, token = urlsplit(address), address.partition("=")[2]
        cookie = {"Cookie": f"desk-{place.port}={token}"}

        def status(path, headers, body=None):
            connection = http.client.HTTPConnection(place.netloc)
            connection.request("POST" if body else "GET", path, body, headers)
            return connection.getresponse().status

        leave = json.dumps({"student": ONE, "undo": False})
        as_json = cookie | {"Content-Type": "application/json"}
        assert [status("/", {}), status("/?token=%C3%A9", {})] == [403, 403]
        assert status(f"/file/{LESSON}/1", {}) == 403
        assert status("/", cookie | {"Host": f"other.example:{place.port}"}) == 403
        assert status("/do/leave", as_json | {"Origin": "http://127.0.0.1:1"}, leave) == 403
        assert status("/do/leave", as_json | {"Sec-Fetch-Site": "same-site"}, leave) == 403
        assert status("/do/leave", cookie | {"Content-Type": "text/plain"}, leave) == 404
        mark = {"lesson": LESSON, "question": WRITTEN, "members": [[ONE, 1]], "version": 0}
        for points in (4, -1, "nan", "two"):
            assert status("/do/mark", as_json, json.dumps(mark | {"points": points})) == 400
        assert room.grades()[ONE] == "not yet graded"
        pages = (
            "",
            "questions",
            "decide",
            "alike",
            "rules",
            f"student/{TWO}",
            f"file/{LESSON}/1",
            "student/0",
        )
        assert [status(f"/{each}", cookie) for each in pages] == [200] * 7 + [404]


def test_each_question_of_the_evidence_has_its_button(tmp_path, page, expect):
    room = Class(tmp_path, ROSTER)
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    names, time = [row[1] for row in room.export()[1:]], "1 March 2020, 9:00 AM"
    files = [f"{name}_50{n}_assignsubmission_file/a.ipynb" for n, name in enumerate(names)]
    statuses = {0: "Submitted - Held", 2: "Draft (not submitted)", 3: "Submitted"}
    sheet = worksheet(room, *((500 + n, names[n], status, time) for n, status in statuses.items()))
    room.grade({files[0]: work(words=""), files[2]: work(words="")}, sheet)
    for folder, points in (("friday", 20), ("monday", 18)):
        for student in (TWO, FIVE):
            room.write(f"{folder}/{student}/a.ipynb", work(points, ""))
        room("grade", "06", room.folder / folder)
    with desk(room.root) as address:
        page.goto(at(address, "decide"))
        page.set_input_files("[type=file]", room.write("found.ipynb", work(18, "")))
        for label in (
            "Grade this file",
            "None of these bears on a grade",
            "Count it",
            "They were all on time",
            "friday is the later",
        ):
            with page.expect_navigation():
                page.get_by_role("button", name=label, exact=True).click()
        expect(page.get_by_text("Nothing needs a decision")).to_be_visible()
    assert list(room.grades().values())[:5] == ["20", "20", "20", "18", "20"]
