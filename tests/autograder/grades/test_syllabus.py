"""The rules of a syllabus, through the commands: each moves the grade, is told, and can be taken back."""

import json
from datetime import datetime

import pytest

from autograder.cli.sample_class import filled_in
from tests.classes import ONE, THREE, TWO, WRITTEN, Class, blackboard, call, work
from tests.handins import LESSON, as_bytes

FOUR = "20990004"
ROSTER = f"Student ID,Name,Section,Team\n{ONE},Sample One,A,x\n{TWO},Sample Two,A,X\n{THREE},예시삼,B,y\n{FOUR},예시사,B,\n"
DUE = ("--due=2020-03-01 12:00", "--late-penalty=10")


@pytest.fixture
def room(tmp_path):
    return Class(tmp_path, ROSTER, options=["--group-column=Team"])


def at(times, points=20):
    return {blackboard(student, time): work(points, "") for student, time in times.items()}


def grades(room, lesson=LESSON):
    return list(room.grades("--lesson", lesson).values())


def told(room, student):
    room("feedback")
    return room.page(student) + room("history", student)


def test_grace_a_cap_and_a_close(room):
    room.deadline(*DUE, "--grace=10", "--max-penalty=25", "--closes=2020-03-09 12:00")
    room.grade(
        at({ONE: "01-12-10-00", TWO: "01-12-11-00", THREE: "08-12-00-00", FOUR: "09-12-01-00"})
    )
    assert grades(room) == ["20", "18", "15", "0"]
    assert "within the 10 minutes" in told(room, ONE) and "at most 25%" in room.page(THREE)
    assert "20990001" in room.deadline("--grace=0", "--max-penalty=100")  # who loses is named
    assert grades(room) == ["18", "18", "6", "0"]


def test_with_grace_a_late_mark_alone_settles_nothing(room):
    call("init", room.root, "--lms-deadlines")
    room.deadline(*DUE, "--grace=10", "--max-penalty=10")
    room.grade({"sampleone_LATE_91_501_a.ipynb": work(words="")})
    assert room.json()["students"][ONE]["range"] == [18, 20]
    room.deadline("--student", ONE, "--handed-in=2020-03-01 12:02")
    assert grades(room)[0] == "20"


def test_a_sections_extension_stays_with_those_who_were_in_it(room):
    room.deadline(*DUE)
    room.grade(at(dict.fromkeys((ONE, TWO, THREE), "03-11-00-00")))
    assert "A, B" in room.refusal("deadline", "06", "--section=C", "--due=2020-03-04")
    room.deadline("--section=a", "--due=2020-03-02 12:00")
    room.deadline("--student", TWO, "--due=2020-03-03 12:00")
    assert grades(room)[:3] == ["18", "20", "16"]
    assert "extended to" in told(room, ONE) and "section A" not in told(room, THREE)
    call("init", room.root, "--roster", room.write("r.csv", ROSTER.replace("One,A", "One,B")))
    assert grades(room)[0] == "18" and "section A" in room("history", ONE)
    room.deadline("--section=A", "--due=none")
    assert grades(room)[:3] == ["16", "20", "16"]


def hand_in_02(room, times):
    notebook = as_bytes(filled_in("02-strides"))
    room("grade", "02", room.zip({blackboard(s, time): notebook for s, time in times.items()}))


def share_in_02(room, student):
    """Of the points earned, what lateness has left."""
    said = json.JSONDecoder().raw_decode(room("grade", "02", "--json"))[0]["students"][student]
    return round(said["range"][0] / sum(each["score"] for each in said["exercises"].values()), 2)


def test_slip_days_go_in_the_order_of_the_deadlines_whichever_is_graded_first(room):
    call("init", room.root, "--slip-days=3")
    room("deadline", "02", "--due=2020-03-10 12:00", "--late-penalty=10")
    hand_in_02(room, dict.fromkeys((ONE, TWO, THREE, FOUR), "13-11-00-00"))
    assert share_in_02(room, ONE) == 1
    room.deadline(*DUE, "--closes=2020-03-06")
    room.grade(
        at({ONE: "03-11-00-00", TWO: "01-11-00-00", THREE: "08-11-00-00", FOUR: "02-11-00-00"}, 18)
    )
    room.grade(at({TWO: "02-11-00-00"}))  # a resubmission
    room("excuse", "06", FOUR)
    assert grades(room) == ["18", "18", "0", "excused"]
    assert [share_in_02(room, each) for each in (ONE, TWO, THREE, FOUR)] == [0.8, 1, 1, 1]
    assert "spent here: 2. Left after this lesson: 1 of 3" in told(room, ONE)
    room("release", "06", "--exam")
    assert grades(room)[0] == "14.4" and share_in_02(room, ONE) == 1
    call("init", room.root, "--slip-days=0")
    assert share_in_02(room, ONE) == 0.7


def test_slip_days_that_may_have_been_spent_withhold_a_later_grade(room, monkeypatch):
    call("init", room.root, "--slip-days=2")
    room.deadline(*DUE)
    room("deadline", "02", "--due=2020-03-10 12:00", "--late-penalty=10")
    with monkeypatch.context() as patch:
        patch.setattr(
            "autograder.record.store.now", lambda: datetime.fromisoformat("2020-03-02T20:00+09:00")
        )
        room.grade({f"{ONE}.ipynb": work(words="")})
    assert grades(room)[0] == "20"  # its time is not known, and slip days would cover any
    hand_in_02(room, {ONE: "11-11-00-00"})
    assert grades(room, "02")[0] == "needs attention" and f"deadline {LESSON}" in room.said
    room.deadline("--on-time")
    assert share_in_02(room, ONE) == 1


def test_a_waiver_and_a_bonus(room):
    room.deadline(*DUE)
    room.grade(at({ONE: "01-11-00-00", TWO: "02-11-00-00"}, 18))
    room.grade({blackboard(THREE, "01-11-00-00"): work(words="Unmarked.")})
    room.mark(ONE, 1, "check_shuffle_cols")
    assert "shuffle_cols" in room.refusal("waive", "06", "shufle")
    assert "changes: 2" in room("waive", "06", "shuffle_cols", "--reason=It was unclear")
    room("waive", "06", WRITTEN)
    assert grades(room) == ["23", "20.7", "23", "not handed in"]
    assert "reason" in room.refusal("bonus", "06", TWO, 2)
    room("bonus", "06", TWO, 2, "--reason=Found a fault")
    assert grades(room)[1] == "22.7"
    assert all(told(room, TWO).count(words) == 2 for words in ("It was unclear", "Found a fault"))
    for words in (("waive", "06", WRITTEN), ("waive", "06", "shuffle_cols"), ("bonus", "06", TWO)):
        room(*words, "--undo")
    assert grades(room)[:3] == ["19", "16.2", "not yet graded"]


def test_groups_count_only_where_released_so_and_keep_their_members(room):
    assert f"In no group: {FOUR}" in room("release", "06", "--groups")
    signed_by_a_partner = work(18, "Ours.", TWO, "Sample Two")
    room.grade({blackboard(ONE, "01-10-00-00"): signed_by_a_partner, **at({FOUR: "01-10-00-00"})})
    room.mark(ONE, 2)
    assert grades(room) == ["20", "20", "not handed in", "20"]
    room.grade({blackboard(TWO, "01-11-00-00"): work(20, "Ours.")})
    assert grades(room)[:2] == ["22", "22"] and "Sample One, Sample Two" in told(room, TWO)
    hand_in_02(room, {ONE: "01-10-00-00"})
    assert grades(room, "02")[1] == "not handed in"
    regrouped = room.write("r.csv", ROSTER.replace("A,X", "A,y"))
    call("init", room.root, "--roster", regrouped, "--group-column=Team")
    assert f"groups that they had: {TWO}" in room("release", "06", "--groups")
    assert grades(room)[:3] == ["22", "22", "not handed in"]
    room("release", "06", "--no-groups")
    assert grades(room)[0] == "needs attention"


def test_groups_that_each_section_numbers_anew_are_refused(tmp_path):
    rows = "".join(f"{n},Sample {n},{'AB'[n // 4 % 2]},{n % 2 + 1}\n" for n in range(1000, 1008))
    room = Class(tmp_path, "학번,이름,분반,조\n" + rows, options=["--group-column=조"])
    assert "several sections" in room.refusal("release", "06", "--groups")


def test_lengthening_a_sections_extension_takes_nothing_from_one_who_has_moved(room):
    room.deadline(*DUE)
    room.deadline("--section=B", "--due=2020-03-04 12:00")
    room.grade(at({THREE: "03-10-00-00"}))
    call("init", room.root, "--roster", room.write("r.csv", ROSTER.replace("삼,B", "삼,A")))
    room.deadline("--section=B", "--due=2020-03-05 12:00")
    assert grades(room)[2] == "20"


def test_a_deadline_that_was_corrected_leaves_no_long_close_behind(room):
    room.deadline("--due=2020-02-01 12:00", "--closes=2020-03-03 12:00", "--late-penalty=10")
    room.deadline("--due=2020-03-01 12:00")
    room.deadline("--student", ONE, "--due=2020-03-02 12:00")
    room.grade(at({ONE: "07-10-00-00"}))
    assert grades(room)[0] == "0"
    assert "only once they do" in room("bonus", LESSON, TWO, 2, "--reason=x")
