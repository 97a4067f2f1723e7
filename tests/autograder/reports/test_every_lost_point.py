"""Feedback explains each lost point, and the report is as current as the record."""

import contextlib

from autograder.checks import wire
from autograder.cli.desk import host_of
from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from autograder.desk import actions
from autograder.desk.live import LiveClass
from tests.classes import ONE, THREE, TWO, WRITTEN, Class, work
from tests.handins import LESSON, as_bytes


def mark(room, student, question, **given):
    with contextlib.closing(LiveClass(host_of(room.root))) as desk:
        desk.refresh()
        file = desk.lesson(LESSON).files_of(student)[0].id
        asked = {"lesson": LESSON, "question": question, "members": [[student, file]], "version": 0}
        actions.ACTIONS["mark"](desk, asked | given)


def test_missed_items_overrides_and_figures(tmp_path):
    room = Class(tmp_path)
    room.grade({f"{s}.ipynb": work(18, f"Words of {s}.") for s in (ONE, TWO, THREE)})
    room("feedback"), room("report")
    report = room.root / "report.html"
    assert "mean 18.0" in report.read_text(encoding="utf-8")
    mark(room, ONE, WRITTEN, items=[0, 2]), mark(room, TWO, WRITTEN, items=[])
    mark(room, ONE, "shuffle_cols", points=1, comment="Half right")
    room("report")
    assert [room.page(each).count("Missed (1)") for each in (ONE, TWO)] == [1, 3]
    assert "21 / 23" in room.page(ONE)
    text = report.read_text(encoding="utf-8")
    assert "0 → 1" in text and "Half right" in text
    assert "<b>2</b> / 2<td>a list copies" in text.partition("missed most")[2][:200]


def test_right_answers_and_hidden_inputs_show_only_once_the_lesson_is_closed(tmp_path):
    room = Class(tmp_path)
    by_heart = "def shuffle_cols(x):\n    assert x.tolist() in SEEN\n    return x[:, [0, 0, 2, 1]]"
    seen = [
        wire.decode(c.args)[0].tolist()
        for c in Course().exercises(LESSON)["shuffle_cols"].cases(None)
    ]
    answers = {
        "predict_two_lists": "predict_two_lists = [1]",
        "shuffle_cols": f"SEEN = {seen}\n{by_heart}",
    }
    room.grade({f"{ONE}.ipynb": as_bytes(filled_in(LESSON, answers=answers))})
    room("feedback")
    assert (
        "fresh inputs" in (page := room.page(ONE)) and "11, 33" not in page and "<img" not in page
    )
    room.deadline("--closed"), room("feedback")
    assert "11, 33" in (page := room.page(ONE)) and "<img" in page
