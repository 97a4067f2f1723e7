"""What happens in an ordinary term, and the grade that must come of it."""

import json
import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from autograder.cli.session import open_session
from tests.classes import ONE, THREE, TWO, WRITTEN, Class, blackboard, call, work
from tests.handins import LESSON, grade, recorded


@pytest.fixture
def room(tmp_path):
    return Class(tmp_path)


def unwritten(points=20, **more):
    """With the written answer blank, so that its grade is final at once."""
    return work(points, "", **more)


def test_an_extension_never_shortens(room):
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    room.deadline("--student", ONE, "--due=2020-03-03")
    room.deadline("--due=2020-03-08")
    room.grade({blackboard(ONE, "07-12-00-00"): unwritten()})
    assert room.grades()[ONE] == "20"


def test_a_deadline_includes_its_minute(room):
    room.deadline("--due=2020-03-01 23:59", "--late-penalty=10")
    table = room.grade(
        {blackboard(ONE, "01-23-59-30"): unwritten(), blackboard(TWO, "02-00-00-00"): unwritten()}
    )
    assert (room.grades()[ONE], room.grades()[TWO]) == ("20", "18")
    assert ["1 d" in line for line in table.splitlines()[1:3]] == [False, True]


def test_a_late_attempt_counts_only_if_it_is_worth_more_or_is_picked(room):
    room.deadline("--due=2020-03-01", "--late-penalty=50")
    room.grade({blackboard(ONE, "03-10-00-00", "late.ipynb"): unwritten()})
    room.grade({blackboard(ONE, "01-10-00-00"): unwritten(18)})
    assert room.grades()[ONE] == "18"
    room("pick", "late.ipynb", "--reason", "she asked")
    assert room.grades()[ONE] == "0"
    history = room("history", ONE)
    assert all(part in history for part in ("→  file-1", "file-2", "Picked: file-1 (she asked)"))
    room.grade({blackboard(ONE, "01-11-00-00"): unwritten(1)})
    assert room.grades()[ONE] == "needs attention" and "pick file-3" in room.said
    room("pick", "late.ipynb", "--undo")
    assert room.grades()[ONE] == "1"


def test_grading_a_download_again_does_not_undo_re_sent_work(room):
    download = {"sampleone_9001_501_a.ipynb": b"{"}
    room.grade(download)
    assert room.grades()[ONE] == "needs attention"
    room("grade", "06", room.write(f"{ONE}.ipynb", unwritten()))
    room.grade(download)
    assert room.grades()[ONE] == "20"


def test_canvas_numbers_date_attempts(room):
    room.grade({"sampleone_9001_50012_a.ipynb": unwritten()})
    room.grade({"sampleone_9001_50002_a.ipynb": unwritten(18)})
    assert room.grades()[ONE] == "20"


@pytest.mark.parametrize("points", [(1, 20), (20, 1)])
def test_of_files_that_came_together_the_fullest_counts(room, points):
    room.grade({f"{ONE}/{n}.ipynb": unwritten(each) for n, each in zip("ab", points, strict=True)})
    assert room.grades()[ONE] == "20"


def test_an_unmatched_file_is_remembered(room):
    room.grade({"whose.ipynb": unwritten()})
    shutil.move(room.folder / "download-0.zip", room.folder / "gone")
    assert "whose.ipynb" in room.grade({f"{TWO}.ipynb": unwritten(18)})
    room("assign", "whose", ONE)
    assert room.json()["students"][ONE]["grade"] == 20


def test_a_mark_and_its_page_move_with_the_file(room):
    room.grade({"whose.ipynb": work(words="My own words.")})
    room("assign", "whose", ONE)
    room.mark(ONE, 2.5)
    room("feedback")
    room("assign", "whose", TWO)
    assert room.page(ONE) is None and list(recorded(room.root)) == [TWO]
    assert list(room.grades().values())[:2] == ["not handed in", "22.5"]
    room("feedback")
    assert room.page(ONE) is None and "My own words." in room.page(TWO)


@pytest.mark.parametrize(
    ("words", "expected"), [("", "18"), ("Other words.", "not yet graded"), (" Because.\n", "20.5")]
)
def test_a_mark_belongs_to_the_answer(room, words, expected):
    room.grade({f"{ONE}.ipynb": work()})
    room.mark(ONE, 2.5)
    room.grade({f"{ONE}.ipynb": work(18, words)})
    assert room.grades()[ONE] == expected


def test_a_group_is_marked_once_and_a_member_can_differ(room):
    room.grade({"team.ipynb": work()})
    room("assign", "team", ONE, TWO, THREE)
    room.mark(ONE, 3)
    assert list(room.grades().values()) == ["23"] * 3
    room.mark(THREE, 1)
    assert (room.grades()[ONE], room.grades()[THREE]) == ("23", "21")


@pytest.mark.parametrize("order", [1, -1])
def test_assigning_one_file_leaves_its_accounts_others_alone(room, order):
    room.grade({"sampleone_91_501_a.ipynb": unwritten(18), "sampleone_91_502_b.ipynb": unwritten()})
    for file, student in [("_501_", ONE), ("_502_", TWO)][::order]:
        room("assign", file, student)
    room.grade({"sampleone_91_503_a.ipynb": unwritten(1)})
    assert list(room.grades().values())[:2] == ["1", "20"]


def test_a_group_members_later_file_puts_the_others_in_doubt(room):
    room.grade({"sampleone_91_501_a.ipynb": unwritten()})
    room("assign", "_501_", ONE, TWO)
    assert "Is this one too?" in room.grade({"sampleone_91_502_a.ipynb": unwritten(18)})
    assert list(room.grades().values())[:2] == ["18", "needs attention"]
    room("assign", "_502_", ONE)
    assert list(room.grades().values())[:2] == ["18", "20"]


def test_an_unknown_account_is_learnt_from_its_first_file(room):
    room.grade({"nick_91_501_a.ipynb": unwritten(1)})
    room("assign", "_501_", TWO)
    room.grade({"nick_91_502_a.ipynb": unwritten()})
    assert "_502_" in room("assign", "_501_", ONE)
    assert list(room.grades().values())[:2] == ["20", "not handed in"]
    room("assign", "_502_", THREE)
    assert list(room.grades().values()) == ["1", "not handed in", "20"]


def test_a_zip_that_was_given_with_another_downloads_worksheet(room):
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    download = room.zip({"Sample One_5_assignsubmission_file/a.ipynb": unwritten()})
    for day in (1, 3):
        rows = f'Identifier,Full name,Last modified (submission)\nParticipant 5,Sample One,"{day} March 2020, 9:00 AM"'
        said = room("grade", "06", download, room.write("w.csv", rows))
    assert room.grades()[ONE] == "needs attention" and "different times" in said
    room("pick", "file-2")
    assert room.grades()[ONE] == "16"


def test_a_time_belongs_to_one_file_and_late_without_one_is_in_doubt(room):
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    room.grade({"sampleone_9001_501_a.ipynb": unwritten(1)})
    room.deadline("--student", ONE, "--handed-in=2020-03-01 09:00")
    assert room.grades()[ONE] == "1" and "unknown" not in room.said
    room.grade({"sampleone_LATE_9001_502_a.ipynb": unwritten()})
    assert room.grades()[ONE] == "needs attention" and "These seem late" in room.said
    room.deadline("--student", ONE, "--handed-in=2020-03-03 09:00")
    assert room.grades()[ONE] == "16"


def test_a_class_that_has_lost_its_settings_is_not_taken_for_a_new_one(room):
    room.deadline("--due=2020-03-01", "--late-penalty=10")
    room.grade(download := {blackboard(ONE, "02-10-00-00"): unwritten()})
    (room.root / "class.json").unlink()
    assert "Copy " in room.refusal("grade", "06", room.zip(download))
    assert call("init", room.root)[0] == 2
    shutil.copy(room.root / "backups/class.json", room.root)
    assert room.grades()[ONE] == "18"


@pytest.mark.parametrize("harm", ["older", "deleted", "cut short"])
def test_the_gradebook_is_rebuilt(room, harm):
    room.grade({f"{ONE}.ipynb": work(18)})
    room.mark(ONE, 1)
    older = (path := room.root / "gradebook.db").read_bytes()
    room.grade({f"{ONE}.ipynb": work()})
    room.mark(ONE, 3)
    room("report")
    path.write_bytes(older if harm == "older" else older[:9000])
    if harm == "deleted":
        path.unlink()
    assert room.grades()[ONE] == "23" and "Marks made in Formgrader since 20" in room.said
    assert recorded(room.root, "manual_score")[ONE][WRITTEN] == 3


def test_an_older_record_is_refused_and_a_lost_one_restored(room):
    older = (path := room.root / "record.db").read_bytes()
    room.grade({f"{ONE}.ipynb": unwritten()})
    path.write_bytes(older)
    assert "older than its backup" in room.refusal("report")
    path.unlink()
    assert room.grades()[ONE] == "20"


def test_facts_cannot_be_changed(room):
    with open_session(room.root) as work, pytest.raises(sqlite3.IntegrityError):
        work.classroom.record.db.execute("delete from decisions")


def test_the_verdicts_are_only_a_cache(room):
    room.grade({"Sample One_501_assignsubmission_file/a.ipynb": unwritten()})
    shutil.rmtree(room.root / "results")
    assert room.export("--format=moodle", "--out-of=23")[1][::4] == ["Participant 501", "20"]


def test_own_lessons_move_with_the_class_and_are_never_replaced_by_ours(tmp_path):
    mine = tmp_path / "term" / "mine"
    call("new", "06", "--course", mine)
    text = mine / "course" / LESSON / "lesson.md"
    text.write_bytes(text.read_bytes().replace(b":points: 2", b":points: 12", 1))
    assert call("build", "--course", mine)[0] == 0
    room = Class(tmp_path / "term", options=["--course", mine])
    room.grade({f"{ONE}.ipynb": unwritten()})
    room.folder = room.folder.rename(tmp_path / "2027")
    room.root = room.folder / "class"
    assert room.grades()[ONE] == "30"
    (room.folder / "mine").rename(tmp_path / "elsewhere")
    assert "class's own copy" in room("regrade", "06", "--apply") and room.grades()[ONE] == "30"
    assert call("init", room.root, "--course", tmp_path / "elsewhere")[0] == 0
    assert room.grades()[ONE] == "30"


def test_a_lesson_that_is_not_yet_due(room):
    room("release", "06", "--due=2099-03-01")
    room("report")
    report = (room.root / "report.html").read_text(encoding="utf-8")
    assert "Not yet due" in report and "mean" not in report
    assert set(room.grades().values()) == {"not yet due"}


def test_names_of_class_folders(tmp_path):
    rooms = [Class(tmp_path, name=name) for name in ("텐서반", "딥러닝반")]
    assert len({json.loads((r.root / "class.json").read_bytes())["course_id"] for r in rooms}) == 2
    assert call("init", tmp_path / "[2027] dl")[0] == 2 and not (tmp_path / "[2027] dl").exists()


def test_a_large_class_gets_a_summary_and_what_needs_a_decision(tmp_path):
    room = Class(tmp_path, roster=None)
    printed = room.grade({f"s{n}/a.ipynb": work() for n in range(40)} | {"s40/a.ipynb": b"{"})
    assert "40 of 41 students" in printed and "s40 (0–23): The notebook is cut short" in printed
    assert len(printed.splitlines()) < 15


@pytest.mark.costly
def test_marks_made_through_nbgraders_api_while_grade_runs_are_all_kept(room):
    from nbgrader.api import Gradebook

    room.grade({f"{ONE}.ipynb": work(), f"{TWO}.ipynb": work()})
    for number in range(60):
        room.write(f"class/submitted/s{number}/{LESSON}/a.ipynb", work(words=f"Words {number}"))
    running = ThreadPoolExecutor().submit(grade, "--class", room.root, "--force")
    saves = 0
    while not running.done():
        with Gradebook(f"sqlite:///{os.fspath(room.root)}/gradebook.db") as book:
            saves += 1
            for student in (ONE, TWO):
                cell = book.find_grade(WRITTEN, LESSON, LESSON, student)
                assert cell.manual_score == ((saves - 1) / 1000 or None)
                cell.manual_score = saves / 1000
            book.db.commit()
    running.result()
    assert saves > 20 and len(room.grades()) == 63
    assert recorded(room.root, "manual_score")[TWO][WRITTEN] == saves / 1000
    assert float(room.grades()[ONE]) == pytest.approx(20 + saves / 1000, abs=0.006)
    assert "Formgrader  explain_lost_write in file-1: points" in room("history", ONE)
