"""`moodle connect`, `pull` and `push`, against a stand-in on loopback."""

import io

import keyring
import pytest
from keyring.backend import KeyringBackend
from keyring.backends import fail

from autograder.base.errors import CourseError
from autograder.base.files import zipped
from autograder.lms.moodle_service import client, signing_in
from tests.autograder.lms.moodle_server import DUE, HOUR, PASSWORD, TOKEN, Moodle
from tests.classes import ONE, TWO, Class, work

NAMES = {
    1: "예시일",
    2: "예시이",
    3: "예시동명",
    4: "예시동명",
    5: "예시오",
    6: "예시육",
    7: "예시칠",
}
FULL, LESS = work(20, ""), work(18, "")


class Keychain(KeyringBackend):
    priority = 1

    def __init__(self):
        self.held = {}

    def get_password(self, service, user):
        return self.held.get((service, user))

    def set_password(self, service, user, password):
        self.held[service, user] = password


@pytest.fixture
def keychain(monkeypatch):
    """In place of the real one, which a test must not touch."""
    monkeypatch.delenv(signing_in.VARIABLE, raising=False)
    monkeypatch.setattr(keyring.core, "_keyring_backend", Keychain())
    return keyring.get_keyring()


@pytest.fixture
def moodle(keychain):
    with Moodle(dict(NAMES)) as server:
        yield server


def types(monkeypatch, *lines):
    monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{each}\n" for each in lines)))


@pytest.fixture
def room(moodle, tmp_path, monkeypatch):
    room = Class(tmp_path, roster=None)
    types(monkeypatch, "teacher", PASSWORD)
    room.welcome = room("moodle", "connect", f"{moodle.site}/course/view.php?id=2")
    room.deadline("--late-penalty", "10")
    return room


def grades(room):
    return list(room.grades().values())


def push(room):
    return room("moodle", "push", "06", "--apply")


def test_two_weeks(moodle, room):
    moodle.hand_in(1, FULL)
    moodle.hand_in(2, LESS, DUE + 26 * HOUR)
    moodle.hand_in(3, zipped({"work/a.ipynb": FULL}), DUE + 59, name="../work.zip")
    moodle.hand_in(4, LESS, DUE + 60)
    moodle.hand_in(5, FULL, status="draft")
    moodle.hand_in(6, FULL, DUE + 30 * HOUR)
    moodle.extensions[6] = DUE + 48 * HOUR
    assert "new: 6" in room("moodle", "pull", "06")
    assert grades(room) == ["20", "14.4", "20", "16.2", "needs attention", "20", "not handed in"]

    shown = room("moodle", "push", "06")
    assert "20990002 예시이: – → 62.61, with feedback" in shown and "see these at once" in shown
    assert not moodle.marks
    push(room)
    assert moodle.grades() == {1: 86.96, 2: 62.61, 3: 86.96, 4: 70.43, 6: 86.96}
    for user in moodle.grades():
        (page,) = moodle.mark(user)["files"].values()
        assert [n for n in NAMES if f"2099000{n}".encode() in page] == [user]
    before = dict(moodle.marks)
    assert "nothing to write" in push(room) and moodle.marks == before

    moodle.overrides[2] = DUE + 72 * HOUR  # given after the first pull
    moodle.reopen(4)
    moodle.hand_in(4, FULL, DUE + 2 * HOUR)
    moodle.reopen(6)
    moodle.attempts[1, 0][0]["status"] = "draft"
    assert f"no longer stands: {ONE}" in push(room)
    assert moodle.grades() == {1: 86.96, 2: 78.26, 3: 86.96, 4: 78.26}
    assert moodle.marks[6, 0] == before[6, 0] and "nothing to write" in push(room)
    assert "Sent to the LMS: 78.26" in room("history", TWO)


def test_what_someone_made_in_moodle_stays(moodle, room):
    for user in (1, 2, 3, 4, 5):
        moodle.hand_in(user, LESS, DUE + HOUR)
    moodle.mark(1, grade=55)
    moodle.mark(2, comment="<p>좋아요</p>")
    moodle.mark(3, files={"notes.pdf": b"%PDF"})
    moodle.mark(4, grade=70.43)  # the same as ours, and still theirs
    push(room)
    moodle.mark(5, grade=71)
    room.deadline("--late-penalty", "0")
    assert "clear that grade there: 20990001 (55 → 78.26), 20990004" in push(room)
    assert moodle.grades() == {1: 55, 2: 78.26, 3: 78.26, 4: 70.43, 5: 71}
    assert moodle.mark(2)["comment"] == "<p>좋아요</p>" and moodle.mark(2)["files"]
    assert moodle.mark(3)["files"] == {"notes.pdf": b"%PDF"} and not moodle.mark(1)["files"]


def test_with_only_comments_on_ours_is_replaced_and_theirs_is_not(moodle, room):
    moodle.feedback = ("comments",)
    moodle.hand_in(1, LESS, DUE + HOUR)
    moodle.hand_in(2, LESS, DUE + HOUR)
    push(room)
    assert "16.2 / 23" in moodle.mark(1)["comment"] and "<img" not in moodle.mark(1)["comment"]
    moodle.mark(2, comment=(edited := moodle.mark(2)["comment"] + " See me."))
    room.deadline("--late-penalty", "0")
    assert f"replace someone's in Moodle: {TWO}" in push(room)
    assert "18 / 23" in moodle.mark(1)["comment"] and moodle.mark(2)["comment"] == edited


def test_a_workflow_hides_comments_so_a_row_that_someone_saved_is_left(moodle, room):
    moodle.settings["markingworkflow"] = 1
    moodle.hand_in(1, FULL)
    moodle.hand_in(2, FULL)
    moodle.mark(2, comment="Hidden")
    assert "do not see these until" in push(room)
    assert moodle.grades() == {1: 86.96} and moodle.mark(2)["comment"] == "Hidden"


def test_a_grade_that_is_dropped_in_silence_is_named(moodle, room):
    moodle.hand_in(1, FULL)
    moodle.hand_in(2, FULL)
    moodle.locked, moodle.is_hidden = {2}, True
    shown = room("moodle", "push", "06")
    assert "overridden in Moodle's gradebook: 20990002" in shown and "do not see" in shown
    moodle.shows_gradebook = False
    assert "did not take the grade: 20990002" in room.refusal("moodle", "push", "06", "--apply")
    assert moodle.grades() == {1: 86.96}


def test_a_group_is_credited_and_one_who_has_moved_is_in_doubt(moodle, room):
    moodle.settings |= {"teamsubmission": 1, "grade": 10}
    moodle.groups = {1: 1, 2: 1, 3: 1, 4: 2, 5: 2}
    moodle.hand_in(1, FULL)
    moodle.hand_in(5, LESS, DUE + HOUR)
    moodle.hand_in(7, FULL)  # in the default group, with 6
    push(room)
    assert moodle.grades() == {1: 8.7, 2: 8.7, 3: 8.7, 4: 7.04, 5: 7.04}
    assert "nothing to write" in push(room)
    moodle.groups[3] = 2
    room("moodle", "pull", "06")
    assert grades(room) == ["20", "20", "needs attention", "16.2", "16.2", *["needs attention"] * 2]


def test_deadlines_follow_moodle_unless_one_was_given_here(moodle, room):
    moodle.hand_in(1, FULL, DUE + HOUR)
    moodle.hand_in(2, FULL, DUE - HOUR)
    moodle.overrides[2] = DUE - 48 * HOUR  # no extension can say this
    room("moodle", "pull", "06")
    room("moodle", "pull", "06")
    assert grades(room)[:2] == ["18", "needs attention"]
    moodle.settings["duedate"] = DUE + 24 * HOUR
    assert "Due 2020-03-02 23:59" in room("moodle", "pull", "06") and grades(room)[0] == "20"
    room.deadline("--due", "2020-02-20")
    assert "not the one that you gave here" in room("moodle", "pull", "06")
    assert grades(room)[0] == "needs attention"


def test_moodle_cannot_put_the_deadline_off_past_the_close(moodle, room):
    room("moodle", "pull", "06")
    room.deadline("--closes", "2020-03-02")
    moodle.settings["duedate"] = DUE + 72 * HOUR
    moodle.hand_in(1, FULL, DUE + 48 * HOUR)
    assert "cannot close" in room.refusal("moodle", "pull", "06")
    room.deadline("--due", "2020-03-04", "--closes", "2020-03-05")
    room("moodle", "pull", "06")
    assert grades(room)[0] == "20"


def test_an_exams_feedback_waits_even_for_an_override_that_came_after_it_was_closed(moodle, room):
    room("release", "06", "--exam")
    moodle.hand_in(1, FULL)
    assert "held back" in push(room) and moodle.grades() == {1: 86.96}
    room.deadline("--closed")
    moodle.overrides[1] = 2**32
    assert "held back" in push(room) and not moodle.mark(1)["files"]
    del moodle.overrides[1]
    push(room)
    assert moodle.mark(1)["files"]


@pytest.mark.parametrize(
    ("settings", "action", "named"),
    [
        ({"blindmarking": 1}, "pull", "blind marking"),
        ({"name": "Essay"}, "pull", "/mod/assign/view.php?id=7  Essay"),
        ({"name": "Week 6"}, "pull", "--assignment URL"),  # and no notebook bears it out
        ({"grade": -2}, "push", "a scale"),
        ({"method": "rubric"}, "push", "a rubric"),
        ({"teamsubmission": 1, "markingworkflow": 1}, "push", "both groups and a marking workflow"),
    ],
)
def test_what_cannot_be_done_safely_is_refused_by_name(moodle, room, settings, action, named):
    moodle.settings |= settings
    assert named in room.refusal("moodle", action, "06")


def test_a_pull_that_is_cut_off_loses_nothing_and_fetches_nothing_twice(moodle, room, monkeypatch):
    for user in (1, 2, 3):
        moodle.hand_in(user, FULL)
    moodle.trouble = lambda name: name.endswith("pluginfile.php/2") and "cut afterwards"
    assert "was lost" in room.refusal("moodle", "pull", "06")
    monkeypatch.setattr(client, "TIMEOUT", (5, 0.2))
    moodle.trouble = lambda name: "hang"
    assert "did not answer in time" in room.refusal("moodle", "pull", "06")
    monkeypatch.setattr(client, "TIMEOUT", (5, 60))
    moodle.trouble = lambda name: "redirect"
    assert (
        "HTTP 307" in room.refusal("moodle", "pull", "06") and "/elsewhere" not in moodle.requests
    )
    moodle.trouble, moodle.is_filtered = None, True
    assert "Your filter" in room.refusal("moodle", "pull", "06")
    moodle.is_filtered = False
    moodle.hand_in(4, FULL)["plugins"][0]["fileareas"][0]["files"][0]["fileurl"] += (
        "0"  # it is gone
    )
    moodle.requests.clear()
    assert "did not give the files" in room("moodle", "pull", "06")
    assert [each[-2:] for each in moodle.requests if "pluginfile" in each] == ["/2", "30"]
    assert grades(room)[:5] == ["20", "20", "20", "needs attention", "not handed in"]


@pytest.mark.parametrize("trouble", ["cut", "cut afterwards"])
def test_a_push_that_is_cut_off_knows_its_own_grades_afterwards(moodle, room, trouble):
    moodle.hand_in(1, LESS, DUE + HOUR)
    moodle.trouble = lambda name: "save_grade" in name and trouble
    assert "run this again" in room.refusal("moodle", "push", "06", "--apply")
    moodle.trouble = None
    room.deadline("--late-penalty", "0")
    push(room)
    assert moodle.grades() == {1: 78.26} and b"18 / 23" in next(
        iter(moodle.mark(1)["files"].values())
    )


def test_a_second_pull_of_300_makes_six_requests_and_records_nothing(moodle, room):
    moodle.users |= {user: f"Sample {user}" for user in range(8, 301)}
    for user in range(1, 301):
        moodle.hand_in(user, FULL, DUE + (HOUR if user % 10 == 0 else -HOUR))
    room("moodle", "pull", "06")
    record = (room.root / "record.db").read_bytes().count(b'"is_draft"')
    moodle.requests.clear()
    assert "hand-ins: 300, new: 0" in room("moodle", "pull", "06")
    assert len(moodle.requests) == 6
    assert (room.root / "record.db").read_bytes().count(b'"is_draft"') == record


def test_the_token_is_only_in_the_keychain(moodle, room, keychain, monkeypatch):
    moodle.hand_in(1, FULL)
    printed = room.welcome + push(room)
    assert list(keychain.held.values()) == [TOKEN]
    moodle.token = "renewed"
    printed += room.refusal("moodle", "pull", "06")
    assert "Run moodle connect again" in printed and TOKEN not in printed
    stored = b"".join(path.read_bytes() for path in room.root.rglob("*") if path.is_file())
    assert TOKEN.encode() not in stored and PASSWORD.encode() not in stored
    monkeypatch.setattr(keyring.core, "_keyring_backend", fail.Keyring())
    types(monkeypatch)
    assert signing_in.VARIABLE in room.refusal("moodle", "pull", "06")
    monkeypatch.setenv(signing_in.VARIABLE, "renewed")
    assert "new: 0" in room("moodle", "pull", "06")


def test_other_ways_of_signing_in(moodle, tmp_path, monkeypatch):
    room = Class(tmp_path, roster=None)
    types(monkeypatch, "teacher", "wrong")
    assert "did not take" in room.refusal("moodle", "connect", moodle.site)
    moodle.config = {"enablemobilewebservice": 0}
    assert "switched off" in room.refusal("moodle", "connect", moodle.site)
    moodle.config = {"typeoflogin": 2}
    monkeypatch.setattr("secrets.token_hex", lambda size: "abc")
    types(monkeypatch, moodle.link_for("another"), moodle.link_for("abc"))
    assert "single sign-on" in room.refusal("moodle", "connect", moodle.site)
    assert "7 students" in room("moodle", "connect", moodle.site)


def test_a_roster_from_the_office_is_joined_and_nobody_is_on_it_twice(
    moodle, tmp_path, monkeypatch
):
    monkeypatch.setenv(signing_in.VARIABLE, TOKEN)
    moodle.shows_gradebook, moodle.users = False, {1: "일 예시", 2: "Sample Two"}
    room = Class(tmp_path, roster=f"학번,이름\n{ONE},예시일\n{TWO},예시이\n")
    assert "not clearly anyone on the roster: Sample Two" in room("moodle", "connect", moodle.site)
    other = Class(tmp_path, roster=None, name="other")
    other("moodle", "connect", moodle.site)
    moodle.hand_in(2, FULL)
    other("moodle", "pull", "06")
    assert other.grades()["sample2@example.com"] == "20"
    roster = (
        f"학번,이름,이메일\n{ONE},예시일,sample1@example.com\n{TWO},예시이,sample2@example.com\n"
    )
    Class(tmp_path, roster=roster, name="other")
    assert other.grades() == {ONE: "not handed in", TWO: "20"}


def test_addresses():
    for page in (
        "",
        "/",
        "/my/",
        "/course/view.php?id=2",
        "/index.php",
        "/mod/assign/view.php?id=3#x",
    ):
        assert client.site_of(f"https://LMS.example/moodle{page}") == "https://lms.example/moodle"
    for unsafe in (
        "http://lms.example",
        "http://127.0.0.1.example",
        "https://me:pw@lms.example",
        "ftp://lms.example",
    ):
        with pytest.raises(CourseError):
            client.site_of(unsafe)


def test_each_attempt_keeps_what_someone_wrote_on_it(moodle, room):
    for user in (1, 2, 3):
        moodle.hand_in(user, LESS)
    moodle.mark(2, grade=0, comment="Wrong file")
    moodle.mark(3, grade=50)
    push(room)
    for user, content, time in ((1, FULL, DUE), (2, FULL, DUE), (3, LESS, DUE + 99 * HOUR)):
        moodle.reopen(user)
        moodle.hand_in(user, content, time)
    moodle.mark(1, comment="Much better", files={"notes.txt": b"."})
    assert "an earlier one, which someone has graded in Moodle: 20990003" in push(room)
    assert moodle.grades() == {1: 86.96, 2: 86.96} and moodle.marks[2, 0]["grade"] == 0
    assert (moodle.mark(1)["comment"], list(moodle.mark(1)["files"])) == (
        "Much better",
        ["notes.txt"],
    )


def test_a_correction_uses_up_no_attempt_and_a_rescaled_grade_is_still_ours(moodle, room):
    moodle.settings["attemptreopenmethod"] = "untilpass"
    moodle.hand_in(1, LESS, DUE + HOUR)
    moodle.hand_in(2, LESS, DUE + HOUR)
    push(room)
    moodle.reopen(1)
    moodle.settings["grade"] = 10
    moodle.marks[1, 0]["grade"] = moodle.marks[2, 0]["grade"] = 7.043
    room.deadline("--late-penalty", "0")
    assert f"use up their open attempt: {ONE}" in push(room)
    assert moodle.grades() == {2: 7.83}


def test_joining_a_group_later_earns_nothing_by_itself(moodle, room):
    moodle.settings["teamsubmission"], moodle.groups = 1, dict.fromkeys(NAMES, 2) | {1: 1}
    moodle.hand_in(1, FULL)
    room("moodle", "pull", "06")
    moodle.groups[2] = 1
    push(room)
    assert moodle.grades() == {1: 86.96} and grades(room)[1] == "needs attention"


def test_a_lesson_keeps_to_one_assignment_and_a_push_sees_every_override(moodle, room):
    moodle.hand_in(1, FULL)
    room("moodle", "pull", "06")
    moodle.overrides[1] = DUE - 48 * HOUR
    push(room)
    assert not moodle.grades()
    moodle.settings["cmid"] = 8
    assert "from another assignment" in room.refusal(
        "moodle", "pull", "06", "--assignment", f"{moodle.site}/mod/assign/view.php?id=8"
    )


def test_assigning_a_namesakes_file_says_whose_the_account_is(moodle, tmp_path, monkeypatch):
    monkeypatch.setenv(signing_in.VARIABLE, TOKEN)
    moodle.shows_gradebook, moodle.users = False, {3: "예시동명", 4: "예시동명"}
    room = Class(tmp_path, roster=f"학번,이름\n{ONE},예시동명\n{TWO},예시동명\n")
    moodle.hand_in(3, FULL)
    moodle.hand_in(4, LESS)
    room("moodle", "connect", moodle.site)
    room("moodle", "pull", "06")
    room("assign", "file-1", TWO)
    room("assign", "file-2", ONE)
    push(room)
    assert moodle.grades() == {3: 86.96, 4: 78.26}
