"""Evidence that lies where nobody expects it still counts, or raises a question."""

import json
from datetime import timedelta

import openpyxl
import pytest
from nbgrader.api import Gradebook

from autograder.base.installation import ROOT
from autograder.intake.tables import read_tables
from autograder.lms.titles import has_another_number, titles_of
from tests.classes import ONE, THREE, TWO, Class, blackboard, call, dated, work, worksheet

DOUBT = "needs attention"
MOODLE = "Sample One_501_assignsubmission_file/a.ipynb"
MARCH_1, MARCH_3 = "Sunday, 1 March 2020, 6:00 PM", "Tuesday, 3 March 2020, 10:00 AM"


def done(points=20, **signed):
    return work(points, "", **signed)


def with_cell(content, kind, source, at=None):
    notebook = json.loads(content)
    cell = {"cell_type": kind, "id": "a1b2c3d4", "metadata": {}, "source": source}
    notebook["cells"].insert(len(notebook["cells"]) if at is None else at, cell)
    return json.dumps(notebook).encode()


@pytest.mark.parametrize(
    ("usual", "expected"),
    [("Sunday, 1 March 2020, 11:59 PM", "20"), ("Monday, 2 March 2020, 9:00 AM", DOUBT)],
)
def test_an_override_in_moodle_is_an_extension(strict, usual, expected):
    sheet = strict.write(
        "a.csv",
        "Identifier,Full name,Status,Due date,Last modified (submission)\n"
        f'Participant 501,Sample One,Submitted for grading,"Wednesday, 4 March 2020, 11:59 PM","{MARCH_3}"\n'
        f'Participant 502,Sample Two,No submission,"{usual}",-\n',
    )
    strict("grade", "06", dated(strict, 5, {MOODLE: done()}), sheet)
    assert strict.grades()[ONE] == expected


def test_a_status_that_says_late_is_not_outweighed_by_a_time_in_another_zone(strict):
    sheet = worksheet(
        strict, (501, "Sample One", "Submitted for grading - 3 hours 1 min late", MARCH_1)
    )
    assert "Which is right?" in strict("grade", "06", dated(strict, 5, {MOODLE: done()}), sheet)
    strict.deadline("--student", ONE, "--handed-in", "2020-03-01 18:00 UTC")
    assert strict.grades()[ONE] == "18"


@pytest.mark.parametrize(("zone", "expected"), [("KST", "20"), ("UTC", "18"), ("EST", DOUBT)])
def test_a_receipt_names_the_zone(strict, zone, expected):
    receipt = f"Name: Sample One\nDate Submitted: Sunday, March 1, 2020 6:00:00 PM {zone}\nFiles:\n"
    name = blackboard(ONE, "01-18-00-00")
    strict.grade({name: done(), name.removesuffix("_a.ipynb") + ".txt": receipt.encode()})
    assert strict.grades()[ONE] == expected


@pytest.mark.parametrize("name", ["20990097_Sample One.ipynb", "Jo Sample One.ipynb", MOODLE])
def test_a_namesake_from_another_class_gets_nobody_a_grade(room, name):
    assert "namesake" in room.grade({name: done(number="20990097", name="Sample One")})
    assert room.grades()[ONE] == DOUBT


def test_a_worksheet_tells_a_namesakes_account_from_the_students(tmp_path):
    room = Class(tmp_path, f"Student ID,Name,Email\n{ONE},Sample One,one@example.org\n")
    sheet = room.write(
        "a.csv",
        "Identifier,Full name,Email address,Status,Last modified (submission)\n"
        f'Participant 501,Sample One,other@example.org,Submitted for grading,"{MARCH_1}"\n'
        "Participant 502,Sample One,one@example.org,No submission,-\n",
    )
    room("grade", "06", dated(room, 5, {MOODLE: done()}), sheet)
    assert room.grades()[ONE] == DOUBT
    room("assign", "file-1", "--nobody")
    assert room.grades()[ONE] == "not handed in"


def test_a_partner_in_a_files_name_is_asked_about(room):
    room.grade({blackboard(ONE, "01-18-00-00", f"{ONE}_{TWO}.ipynb"): done()})
    assert list(room.grades().values()) == ["20", DOUBT, "not handed in"]


def test_a_damaged_notebook_with_no_name_may_be_anyones_latest(room):
    room.grade({f"{ONE}.ipynb": done(18)})
    room("grade", "06", room.write("mail/homework.ipynb", done()[:5000]))
    assert room.grades()[ONE] == DOUBT


def test_a_time_for_a_new_file_never_lands_on_the_old_one(strict):
    strict("grade", "06", strict.write(f"mail/{ONE}.ipynb", done()).parent)
    strict.deadline("--on-time")
    strict("grade", "06", strict.write(f"mail/{ONE} again.ipynb", done(1)).parent)
    strict.deadline("--student", ONE, "--handed-in", "2020-03-04 10:00")
    assert strict.grades()[ONE] == "20"


@pytest.mark.parametrize("days", [(1, 4), (4, 1)])
def test_a_second_table_does_not_overwrite_the_first(strict, days):
    strict.grade({f"{ONE}.ipynb": done()})
    for day in days:
        strict.deadline(
            "--times", strict.write("t.csv", f"SID,Handed in\n{ONE},2020-03-0{day} 10:00\n")
        )
    assert strict.grades()[ONE] == DOUBT
    strict.deadline("--student", ONE, "--handed-in", "2020-03-01 10:00")
    assert strict.grades()[ONE] == "20"


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (f"SID,Handed in\n{ONE},2020-03-01\n", DOUBT),
        (f"SID,Handed in\n{ONE},2020-02-29\n", "20"),
        (f"All times are UTC\nSID,Handed in\n{ONE},2020-03-01 12:00\n", "18"),
        (f"TEST LIST\nSID,Handed in\n{ONE},2020-03-01 12:00\n", "20"),
        (
            f"SID,Assignment,Handed in\n{TWO},06-indexing,2020-03-01 12:00\n{ONE},07,2020-03-08 12:00\n",
            DOUBT,
        ),
        (
            f"SID,Assignment,Handed in\n{ONE},HW 6,2020-03-01 12:00\n{ONE},HW 7,2020-03-08 12:00\n",
            "20",
        ),
        (f"SID,Submitted,Resubmitted\n{ONE},2020-03-01 12:00,2020-03-08 12:00\n", None),
    ],
)
def test_a_table_of_times_is_read_whole(room, table, expected):
    (
        room.deadline("--due=2020-03-01 17:00", "--late-penalty=10"),
        room.grade({f"{ONE}.ipynb": done()}),
    )
    status, _ = call("deadline", "06", "--times", room.write("t.csv", table), "--class", room.root)
    assert (room.grades()[ONE] if status == 0 else None) == expected


def test_correcting_the_zone_moves_only_times_that_named_none(room):
    call("init", room.root, "--timezone=UTC")
    room.deadline("--due=2020-03-01 23:59 KST", "--late-penalty=10")
    room.grade({f"{each}.ipynb": done(number=each) for each in (ONE, TWO, THREE)})
    room.deadline("--student", ONE, "--handed-in", "2020-03-01T20:00:00Z")
    room.deadline("--student", TWO, "--handed-in", "2020-03-01 20:00")
    room.deadline(
        "--times", room.write("t.csv", f"SID,Handed in (UTC)\n{THREE},2020-03-01 20:00\n")
    )
    call("init", room.root, "--timezone=Asia/Seoul")
    assert list(room.grades().values()) == ["18", "20", "18"]


def test_a_mark_for_a_second_member_is_that_members_alone(room):
    room.grade({f"{ONE}.ipynb": work()}), room("assign", "file-1", ONE, TWO, THREE)
    for student, points, expected in (
        (ONE, 3, "23 23 23"),
        (TWO, 0, "23 20 23"),
        (ONE, 2, "22 20 22"),
    ):
        room.mark(student, points)
        assert list(room.grades().values()) == expected.split()


def test_a_written_answer_somewhere_else_is_no_blank(room):
    room.grade(
        {
            f"{ONE}/a.ipynb": with_cell(done(), "markdown", "My answer: a list makes a copy."),
            f"{TWO}/a.ipynb": done(),
            f"{TWO}/answer.pdf": b"%PDF-1.4",
            f"{THREE}/a.ipynb": done(),
            f"{THREE}/data.csv": b"1,2",
        }
    )
    assert list(room.grades().values()) == ["not yet graded", DOUBT, "20"]
    room.mark(ONE, 3), room.mark(TWO, 2)
    assert list(room.grades().values()) == ["23", "22", "20"]


def test_another_notebooks_written_answer_may_be_the_real_one(room):
    room.grade(
        {f"{ONE}/a.ipynb": work(words="A list copies."), f"{ONE}/old.ipynb": work(words="TODO")}
    )
    room.mark(ONE, 0)
    assert room.grades()[ONE] == DOUBT
    room.mark(ONE, 3)
    assert room.grades()[ONE] == "23"


@pytest.mark.parametrize(
    "line", ["%run helpers.py", "%run -i helpers.ipynb", 'exec(open("helpers.py").read())']
)
def test_an_answer_in_a_file_that_is_run_is_no_zero(room, line):
    room.grade({f"{ONE}/a.ipynb": with_cell(done(18), "code", line, at=5)})
    assert room.grades()[ONE] == DOUBT


def test_an_untouched_notebook_does_not_replace_work_unasked(room):
    blank = (ROOT / "assignments/en/06-indexing/06-indexing.ipynb").read_bytes()
    said = room.grade(
        {blackboard(ONE, "01-18-00-00"): done(), blackboard(ONE, "01-18-01-00"): blank}
    )
    assert room.grades()[ONE] == DOUBT and "has no answers" in said
    room("pick", "18-00-00")
    assert room.grades()[ONE] == "20"


def test_a_file_that_replaces_another_does_not_inherit_its_timestamp(strict):
    folder = f"class/submitted/{ONE}/06-indexing"
    strict.write(f"{folder}/timestamp.txt", "2020-03-01 01:00:00.000000 UTC")
    for points, expected in ((18, "18"), (20, DOUBT)):
        strict.write(f"{folder}/06-indexing.ipynb", done(points))
        assert strict.grades()[ONE] == expected


def test_an_extension_in_nbgrader_is_taken_in(strict):
    strict.grade({blackboard(ONE, "03-18-00-00"): done()})
    for days, expected in ((3, "20"), (1, "18")):
        with Gradebook(f"sqlite:///{strict.root / 'gradebook.db'}") as book:
            book.find_submission("06-indexing", ONE).extension = timedelta(days=days)
            book.db.commit()
        assert strict.grades()[ONE] == expected
    strict.deadline("--student", ONE, "--due=none")
    assert strict.grades()[ONE] == strict.grades()[ONE] == "16"
    strict.deadline("--due=none")
    assert strict.grades()[ONE] == "20"


def test_a_teams_late_row_keeps_its_file_out_of_on_time(strict):
    rows = [
        (n, name, "Submitted for grading", MARCH_3)
        for n, name in ((501, "Sample One"), (502, "Sample Two"))
    ]
    team = dated(strict, 5, {"Team A_7_assignsubmission_file/a.ipynb": done()})
    strict("grade", "06", team, worksheet(strict, *rows)), strict("assign", "file-1", ONE, TWO)
    strict.deadline("--on-time")
    assert strict.grades()[ONE] == DOUBT


def test_a_corrected_number_keeps_its_extension(tmp_path):
    header = "Student,ID,SIS User ID,SIS Login ID,Section\n"
    room = Class(tmp_path, f"{header}Sample One,9001,{ONE},one,A\n")
    room.deadline("--due=2020-03-01"), room.deadline("--student", ONE, "--due=2020-03-05")
    call(
        "init",
        room.root,
        "--roster",
        room.write("new.csv", f"{header}Sample One,9001,20990011,one,A\n"),
    )
    assert "20990011: due 2020-03-05" in room.deadline()
    room.deadline("--student", "20990011", "--due=2020-03-07")
    again = room.write("again.csv", f"{header}Sample One,9001,20990021,one,A\n")
    assert call("init", room.root, "--roster", again)[0] == 0
    assert "20990021: due 2020-03-07" in room.deadline()


@pytest.mark.parametrize("address", ["-", "office@example.org"])
def test_a_cell_that_is_no_ones_own_address_passes_no_extension_on(tmp_path, address):
    header = "Student ID,Name,Email\n"
    room = Class(tmp_path, f"{header}{TWO},Sample Two,{address}\n{ONE},Sample One,{address}\n")
    room.deadline("--due=2020-03-01"), room.deadline("--student", ONE, "--due=2020-03-05")
    roster = room.write("new.csv", f"{header}20990011,Sample Other,{address}\n")
    assert call("init", room.root, "--roster", roster)[0] == 0
    assert "20990011" not in room.deadline()


def test_a_corrected_number_keeps_the_file_that_was_given_to_it(tmp_path):
    header = "Student ID,Name,Email\n"
    room = Class(tmp_path, f"{header}{ONE},Sample One,one@example.org\n")
    room.grade({"unsigned.ipynb": work(18, "")})
    room("assign", "file-1", ONE)
    roster = room.write("new.csv", f"{header}20990011,Sample One,one@example.org\n")
    assert call("init", room.root, "--roster", roster)[0] == 0
    assert room.grades()["20990011"] == "18"


def test_a_day_of_the_month_and_another_homework_are_not_the_lesson():
    assert not titles_of("06-indexing", ["Attendance Mar 6", "March 6"], []).places
    assert has_another_number("Homework 5", "06-indexing") and not has_another_number(
        "Lab", "06-indexing"
    )


def test_a_percentage_and_a_tick_are_not_one_point(tmp_path):
    (sheet := (book := openpyxl.Workbook()).active).append(["Points", "Key"])
    sheet.append([1, True])
    sheet["A2"].number_format = "0%"
    book.save(path := tmp_path / "a.xlsx")
    assert read_tables(path, lambda row: True, width=2)[0][0].rows == [(2, ["100%", "TRUE"])]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("# My answer is that a list makes a copy", "not yet graded"),
        ("x = 1  # a test", "20"),
        (None, "not yet graded"),
    ],
)
def test_a_written_answer_in_a_comment_or_after_our_text_is_no_blank(room, cell, expected):
    notebook = json.loads(with_cell(done(), "code", cell) if cell else done())
    if not cell:
        ours = next(each for each in notebook["cells"] if each["id"] == "course-before-progress")
        ours["source"] = "".join(ours["source"]) + "\n\nA list copies."
    room.grade({f"{ONE}/a.ipynb": json.dumps(notebook).encode()})
    assert room.grades()[ONE] == expected


def test_a_later_deadline_names_whom_it_costs_points(strict):
    strict.grade({blackboard(ONE, "01-18-00-00"): done(), blackboard(ONE, "03-18-00-00"): done(1)})
    assert f"{ONE} Sample One: 20 / 23 → 1 / 23" in strict.deadline("--due=2020-03-04")


@pytest.mark.parametrize("is_alone", [True, False])
def test_an_older_worksheet_does_not_date_a_newer_zip_for_good(strict, is_alone):
    download, stale = (
        dated(strict, 6, {MOODLE: done()}),
        worksheet(strict, (501, "Sample One", "Submitted", MARCH_1)),
    )
    for paths in ([download], [stale]) if is_alone else ([download, stale],):
        strict("grade", "06", *paths)
    said = strict("grade", "06", worksheet(strict, (501, "Sample One", "Submitted", MARCH_3)))
    assert "(16–20)" in said and strict.grades()[ONE] == DOUBT
    strict.deadline("--student", ONE, "--handed-in", "2020-03-03 10:00")
    strict.deadline("--student", ONE, "--disregard")
    assert strict.grades()[ONE] == "16"


def test_another_assignments_worksheet_is_refused(room):
    download, other = (
        dated(room, 6, {MOODLE: done()}),
        worksheet(room, (701, "Sample One", "Submitted", MARCH_1)),
    )
    assert "another assignment's" in room.refusal("grade", "06", download, other)
    room("grade", "06", download)
    assert "another assignment's" in room.refusal("grade", "06", other)
