"""A table of hand-in times is read rightly, or refused."""

import copy
from datetime import date, datetime, time

import pytest
from openpyxl import Workbook

from autograder.base.errors import CourseError
from autograder.cli.session import open_session
from autograder.intake.directory import Directory
from autograder.lms.brightspace import BRIGHTSPACE
from autograder.lms.time_tables import read_times
from tests.classes import ONE, TWO, Class, work

TRUE = datetime.fromisoformat("2020-03-01 21:58+09:00")
NOW = datetime.fromisoformat("2020-03-10 12:00+09:00")
WIDE = "".join(f"Quiz {n} - Submission Time," for n in range(100, 220))


@pytest.fixture(scope="module")
def state(tmp_path_factory):
    roster = f"ID,Name,Email\n{ONE},A,one@example.org\n{TWO},B,\n"
    room = Class(tmp_path_factory.mktemp("times"), roster)
    with open_session(room.root) as session:
        state = copy.copy(session.classroom.state_of(session.course.graded("06")))
    state.now = NOW
    return state


@pytest.fixture
def read(state, tmp_path):
    def read(header, cells):
        (path := tmp_path / "t.csv").write_text(f"SID,{header}\n{ONE},{cells}\n{TWO}\n", "utf-8")
        return read_times(path, state)

    return read


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("Date,Time", "2020-03-01,21:58"),
        ("Time,Date", "9:58 PM,1 March 2020"),
        ("제출 시각,제출일", "오후 9:58,2020년 3월 1일"),
        ("날짜,시간", "2020. 3. 1.,21시 58분"),
        ("Submission date,Submission time (UTC)", "2020-03-01 00:00:00,12:58:00"),
        ("Date,Time,AM/PM", "2020-03-01,9:58,PM"),
        ("Date,Time,Due date", "2020-03-01,21:58,2020-02-01"),
        ("Submitted (UTC)", "2020-03-01 12:58"),
        ("SUBMITTED AT", "2020-03-01 21:58"),
        ("submitted_at_utc", "2020-03-01 12:58"),
        ("Submitted [GMT-5]", "2020-03-01 07:58"),
        ("Handed in (America/New_York)", "2020-03-01 07:58"),
        ("Submitted (UTC)", "2020-03-01 21:58 +09:00"),
        ("제출 시각(KST)", "2020-03-01 21:58"),
        ("제출 일시(한국 시간)", "2020-03-01 21:58"),
        ("제출 시각(Handed in)", "2020-03-01 21:58"),
        ("Date/Time (YYYY-MM-DD HH:MM)", "2020-03-01 21:58"),
        ("Time,Time zone", "2020-03-01 12:58,UTC"),
        ("Submitted,Submission Time,Date (graded)", "Yes,2020-03-01 21:58,2020-03-09"),
        ("Submission ID,Submission Time,Lateness (H:M:S)", "4,2020-03-01 04:58:00 -0800,00:00:00"),
        (f"{WIDE}06-indexing - Submission Time", f"{',' * 120}2020-03-01 04:58:00 -0800"),
        ("HW 5 - Submission Time,HW 6 - Submission Time", "2020-02-01 01:00,2020-03-01 21:58"),
        ("Lab - Submission Time,Lab - Lateness (H:M:S)", "2020-03-01 21:58,00:00:00"),
    ],
    ids=lambda text: text[-40:],
)
def test_what_is_read(read, header, cells):
    assert read(header, cells) == {ONE: TRUE}


@pytest.mark.parametrize(
    ("header", "cells", "words"),
    [
        ("Submitted (CST)", "2020-03-01 21:58", "'CST' is not a time zone"),
        ("Submitted EST", "2020-03-01 21:58", "'EST' is not a time zone"),
        ("Submitted (Pacific Time)", "2020-03-01 21:58", "is not a time zone"),
        ("Time,Zone", "2020-03-01 21:58,IST", "Row 2: 'IST'"),
        ("Time (UTC),Zone", "2020-03-01 21:58,KST", "two time zones"),
        ("Timestamp,Submitted", "2020-03-01 21:58,2020-03-01 20:00", "'Timestamp', 'Submitted'"),
        ("Date,Uploaded", "2020-03-05 09:00,2020-03-01 21:58", "'Date', 'Uploaded'"),
        ("Submission date,Hour", "2020-03-01,21:58", "'Submission date', 'Hour'"),
        ("Submitted,Due date,Time", "2020-03-01,2020-03-02,18:00", "not clear"),
        ("Date,Time", "2020-03-01,2158", "not clear"),
        ("Date,Time", f"2020-03-01,21:58\n{TWO},2020-03-01,", "Row 3: It needs both"),
        ("Due date", "2020-03-01 21:58", "header row"),
        ("Time", "21:58", "Row 2"),
        ("Submitted", "yes", "Row 2"),
        ("Quiz 6 - Submission Time,HW 6 - Submission Time", ",2020-03-01 21:58", "'Quiz 6 - "),
        ("A - Submission Time,B - Submission Time", ",2020-03-01 21:58", "'A - .*'B - "),
        ("Time", "2020-03-10 12:01", "Row 2.*future"),
        ("Date", "2020-03-11", "Row 2.*future"),
    ],
)
def test_what_is_refused(read, header, cells, words):
    with pytest.raises(CourseError, match=words):
        read(header, cells)


def test_a_date_alone_is_the_end_of_its_day_but_not_later_than_now(read):
    assert read("Date", "2020-03-01") == {ONE: TRUE.replace(hour=23, minute=59, second=59)}
    assert read("Date", "2020-03-10") == {ONE: NOW}


def test_an_address_stands_in_for_a_missing_number(state, tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("SID,Email,Submission Time\n,one@example.org,2020-03-01 21:58\n")
    assert read_times(path, state) == {ONE: TRUE}


@pytest.mark.parametrize("day", [date(2020, 3, 1), datetime(2020, 3, 1)])
def test_a_workbooks_date_and_time_cells(state, tmp_path, day):
    book = Workbook()
    book.active.append(["학번", "제출일", "제출 시각"])
    book.active.append([int(ONE), day, time(21, 58)])
    book.save(tmp_path / "t.xlsx")
    assert read_times(tmp_path / "t.xlsx", state) == {ONE: TRUE}


def test_two_columns_give_the_right_grade(tmp_path):
    room = Class(tmp_path)
    room.deadline("--due=2020-03-01 22:00", "--late-penalty=10")
    room.grade({f"{ONE}.ipynb": work(words="")})
    room.deadline("--times", room.write("t.csv", f"ID,Date,Time\n{ONE},2020-03-01,21:58\n"))
    assert room.grades()[ONE] == "20"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("Sep 24, 2020 926 PM", "2020-09-24 21:26"),
        ("Sept 24, 2020 1205 AM", "2020-09-24 00:05"),
        ("24 September 2020 2126", "2020-09-24 21:26"),
        ("Sep 31, 2020 926 PM", None),
        ("24 Okt 2020 2126", None),
    ],
)
def test_the_time_in_a_name_from_brightspace(written, expected):
    (label,) = BRIGHTSPACE.labels([f"11-22 - Sample One - {written}"], Directory({}))
    assert label.origin.time == expected
