"""What is on the screen is saved or plainly a draft; no stale page overwrites; all can be undone."""

import base64
import contextlib
import re

import pytest

from autograder.cli.desk import host_of
from autograder.cli.session import open_session
from autograder.desk import actions
from autograder.desk.live import LiveClass
from tests.autograder.desk.test_desk import FOUR, ROSTER, at
from tests.classes import ONE, THREE, TWO, WRITTEN, Class, blackboard, work
from tests.handins import LESSON
from tests.servers import desk

SLOW_SAVES = """const send = fetch;
window.fetch = async (url, given) => {
  if (url.endsWith("/mark")) await new Promise((go) => setTimeout(go, 700));
  return send(url, given);
};"""


@pytest.fixture
def expect(page):
    from playwright.sync_api import expect

    expect.set_options(timeout=30_000)
    return expect


def click(page, label, within="body"):
    with page.expect_navigation():
        page.locator(within).get_by_role("button", name=label, exact=True).first.click()


def marks(room):
    with open_session(room.root) as held:
        grades = held.classroom.state_of(held.lesson(LESSON)).grades()
        return {g.student: g.counts.marks.get(WRITTEN) for g in grades if g.counts}


def test_quick_marking_in_two_tabs_with_slow_saves_records_what_was_typed(tmp_path, page, expect):
    students = [str(n) for n in range(20990100, 20990124)]
    room = Class(tmp_path, "Student ID,Name\n" + "".join(f"{s},Sample {s}\n" for s in students))
    room.grade({f"{s}.ipynb": work(words=f"Words {s}") for s in students})
    context, typed = page.context.browser.new_context(), {}
    context.add_init_script(SLOW_SAVES)
    tabs = [context.new_page(), context.new_page()]
    with desk(room.root) as address:
        for tab in tabs:
            tab.goto(at(address, f"mark/{LESSON}/{WRITTEN}"))
        for turn in range(20):
            tab = tabs[turn % 2]
            expect(tab.locator("#answer")).to_contain_text("Words")
            student = tab.inner_text("#answer").split()[1]
            keys, *meant = [
                ("p2c use a view\n", 2, "use a view"),
                ("13\n", 2, None),
                ("0\n", 0, None),
            ][turn % 3]
            assert typed.setdefault(student, meant) is meant
            tab.keyboard.type(keys.partition("c ")[0])
            if "c " in keys:
                tab.keyboard.press("Escape")
                tab.keyboard.type("c" + keys.partition("c ")[2])
        for tab in tabs:
            expect(tab.locator("#count")).to_have_text("20 of 24 marked")
            expect(tab.locator("#failures")).to_be_empty()
    assert {s: [m.points, m.comment] for s, m in marks(room).items() if m} == typed


def test_a_draft_looks_like_one_and_an_added_item_can_be_changed(tmp_path, page, expect):
    room = Class(tmp_path, ROSTER)
    room.grade({f"{s}.ipynb": work(words=f"Words {s}") for s in (ONE, TWO)})
    with desk(room.root) as address:
        page.goto(at(address, f"mark/{LESSON}/{WRITTEN}"))
        expect(page.locator("#answer")).to_contain_text("Words")
        student = page.inner_text("#answer").split()[1]
        for key in ("a", "Enter", "ArrowLeft", "0", "ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
        expect(page.locator("#state")).to_have_text("draft: the record has 3")
        page.get_by_role("button", name="Discard the draft").click()
        expect(page.locator("#state")).to_have_text("marked")
        page.get_by_text("Add an item").click()
        page.fill("#adding [name=text]", "Too lung"), page.fill("#adding [name=points]", "-1")
        page.get_by_role("button", name="Add", exact=True).dblclick()
        page.get_by_label("Words of item 4").fill("Too long")
        page.keyboard.press("Tab")
        page.get_by_role("button", name="Too long").click()
        page.keyboard.press("Enter")
        expect(page.locator("#said")).to_be_empty()
        expect(page.locator(".item")).to_have_count(4)
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#state")).to_have_text("marked")
        assert room.grades()[student] == "22"
        page.get_by_role("button", name="Remove").click()
        expect(page.locator("#points")).to_have_value("3")
        assert room.grades()[student] == "23"
        page.get_by_role("button", name="Put back").click()
        expect(page.locator("#points")).to_have_value("2")

        page.goto(at(address, f"student/{student}"))
        page.fill(f"#{WRITTEN} [name=comment]", "Only a comment")
        page.fill("[name=due]", "2030-01-01")
        click(page, "Save", f"#{WRITTEN}")
        expect(page.locator("form.draft [name=due]")).to_have_value("2030-01-01")
        assert marks(room)[student][2:] == ("Only a comment", (0, 1, 2, 3))
        page.click("#shuffle_cols summary")
        (
            page.fill("#shuffle_cols [name=points]", "1"),
            page.fill("#shuffle_cols [name=comment]", "Why"),
        )
        click(page, "Override", "#shuffle_cols")
        click(page, "Remove the override")
        expect(page.locator("#shuffle_cols [name=comment]")).to_have_value("")
        assert room.grades()[student] == "22"

        page.goto(address)
        page.select_option("#section", "B")
        page.locator("tbody tr:visible .name a").first.click()
        page.go_back()
        expect(page.locator("tbody tr:visible")).to_have_count(3)


def test_no_stale_page_overwrites_and_each_answer_can_be_undone(tmp_path, page, expect):
    room = Class(tmp_path, ROSTER)
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    room.grade({name: work(words="") for name in (f"{ONE}.ipynb", f"{TWO}.ipynb")})
    room.grade({blackboard(FOUR, "01-09-00-00"): (first := work(18, ""))})
    room.grade({blackboard(FOUR, "01-10-00-00"): b"{"})
    with desk(room.root) as address:
        page.goto(at(address, "decide"))
        room.deadline("--student", ONE, "--handed-in=2020-03-02 10:00")
        page.locator(".matter", has_text=ONE).get_by_role("button", name="It was on time").click()
        expect(page.get_by_text("Not saved")).to_contain_text("2020-03-02")
        click(page, "They were all on time")
        assert list(room.grades().values())[:2] == ["18", "20"]
        click(page, "Undo", "#decided")
        assert room.grades()[TWO] == "needs attention"
        page.set_input_files("[type=file]", room.write("again.ipynb", first))
        click(page, "Grade this file")
        room.deadline("--student", FOUR, "--on-time")
        assert room.grades()[FOUR] == "18"

        room.grade({"whose.ipynb": work(1, "")})
        page.reload()
        page.locator("[name=students]").fill(THREE)
        click(page, "Assign")
        click(page, "Undo", "#decided")
        expect(page.locator("[name=students]")).to_be_visible()

        click(page, "Set aside")
        page.goto(at(address, "rules"))
        room.deadline("--late-penalty=50")
        page.get_by_label("Minutes of grace").fill("15")
        late_work = page.locator("form", has_text="Minutes of grace")
        late_work.get_by_role("button").click()
        expect(late_work).to_contain_text(re.compile("Not saved.*50%"))
        assert room.grades()[ONE] == "10"
        page.get_by_label("Slip days").fill("1")
        click(page, "Save")
        assert room.grades()[ONE] == "20"


def test_a_changed_answer_is_marked_as_any_other(tmp_path, page, expect):
    room = Class(tmp_path, ROSTER)
    room.grade({blackboard(ONE, "01-09-00-00"): work(words="First.")})
    room.mark(ONE, 1)
    room.grade({blackboard(ONE, "01-10-00-00"): work(words="Second.")})
    with desk(room.root) as address:
        page.goto(at(address, "decide"))
        expect(page.locator(".matter").first).to_contain_text(re.compile("Model answer.*/ 3", re.S))
        for item in (0, 1):
            page.locator("[name=item]").nth(item).check()
        click(page, "Save")
        assert marks(room)[ONE].items == (0, 1) and room.grades()[ONE] == "22"
        click(page, "Undo", "#decided")
        assert room.grades()[ONE] == "not yet graded"


@pytest.mark.parametrize("rules", [(), ("--due=2020-03-01", "--late-penalty=10")])
def test_a_file_that_is_sent_again_counts_though_it_equals_an_earlier_one(tmp_path, rules):
    room = Class(tmp_path, ROSTER)
    room.deadline(*rules)
    for time, content in (("09", work(18, "")), ("10", work(1, "")), ("11", b"{")):
        room.grade({blackboard(ONE, f"01-{time}-00-00"): content})
    sent = {"name": "a.ipynb", "content": base64.b64encode(work(18, "")), "time": ""}
    with contextlib.closing(LiveClass(host_of(room.root))) as live:
        live.refresh()
        actions.upload(live, {"lesson": LESSON, "student": ONE} | sent)
    assert room.grades()[ONE] == ("needs attention" if rules else "18")
    room.deadline("--student", ONE, "--on-time")
    assert room.grades()[ONE] == "18"
