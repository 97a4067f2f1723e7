"""An export for an LMS is on the scale that the LMS has stated, or there is none."""

import pytest

from autograder.cli.session import open_session
from autograder.course.catalog import Course
from autograder.lms.grades import Column, sheet_of
from autograder.lms.moodle import MOODLE
from autograder.lms.titles import points_in, titles_of
from autograder.record.from_lms import Maximum
from tests.autograder.lms.importers import Moodle
from tests.classes import ONE, Class, call, work
from tests.handins import LESSON


@pytest.mark.parametrize(
    ("titles", "places", "are_named"),
    [
        (["Lab 06-indexing", "Indexing quiz", "Homework 6"], [0], True),
        (["06 Indexing (redo)", "06_indexing"], [1], True),
        (["Homework 3: Indexing", "Homework 6"], [0, 1], False),
        (["indexing과제", "Reindexing"], [0], True),
        (["HW6", "과제 06", "6주차", "Homework 16", "Homework 60"], [0, 1, 2], False),
        (["Lab 6.1", "Quiz on 3/6", "Essay (6 pts)", "6월 퀴즈"], [], False),
        (["Indexing total", "Week 6 Subtotal", "Homework 6: attention"], [], False),
        (["Homework 6: Indexing tensors"], [0], True),
        (["Indexing tensors", "06-indexing and 07-broadcasting"], [], False),
    ],
)
def test_whose_a_title_is(titles, places, are_named):
    assert titles_of(LESSON, titles, Course().names()) == (places, are_named)


def test_points_as_gradebooks_write_them():
    texts = "100.00", "12,50", "1,000", "1,000.00", "1.0E+02", "(read only)", "nan"
    assert list(map(points_in, texts)) == [100, 12.5, 1000, 1000, 100, None, None]


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Class(tmp_path_factory.mktemp("maxima"))
    room.grade({"Sample One_501_assignsubmission_file/a.ipynb": work()})
    room.mark(ONE, 0)
    return room


def give(room, gradebook):
    status, said = call("init", room.root, "--roster", room.write("gradebook.csv", gradebook))
    assert status == 0, said
    return said


def canvas(columns):
    return (
        f"Student,ID,SIS User ID,SIS Login ID,Section,{','.join(columns)},Final Score\n"
        f"    Points Possible,,,,,{','.join(columns.values())},(read only)\n"
        f"Sample One,91,{ONE},one,A\n"
    )


FILLERS = {f"Reading {chr(0xAC00 + n)} ({n})": "1" for n in range(120)}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"Homework 6 (12345)": "100.00", "Homework 7 (6)": "5"}, [LESSON, "100", "86.96"]),
        ({"Indexing (1)": "50", "Quiz 7 (2)": "10"}, ["Indexing (1)", "50", "43.48"]),
        ({"Indexing quiz (1)": "5", "Homework 6 (2)": "100"}, None),
        ({"Homework 6 (1)": "10", "Quiz 6 (2)": "10"}, [LESSON, "10", "8.7"]),
        ({"Indexing A (1)": "10", "Indexing B (2)": "10"}, [LESSON, "10", "8.7"]),
        (FILLERS | {"06-indexing (999)": "46"}, ["06-indexing (999)", "46", "40"]),
        ({"Homework 6 (1)": "100", "Quiz 6 (2)": "10"}, None),
        ({"Indexing (1)": "#REF!", "Quiz 6 (2)": "10"}, None),
        ({"Indexing (1)": "0", "Quiz 6 (2)": "10"}, None),
        ({"Indexing (1)": "(read only)", "Week 6 total (2)": "10", "Essay (3)": "5"}, None),
    ],
)
def test_canvas_gets_the_scale_of_its_latest_gradebook(room, columns, expected):
    give(room, canvas({"06-indexing (77)": "7"}))
    give(room, canvas(columns))
    if expected:
        assert [row[5] for row in room.export("--format=canvas")] == expected
        assert f"{LESSON} is out of {expected[1]} (Canvas: " in room.said
    else:
        said = room.refusal("export", "--format=canvas", "-o", room.folder / "none.csv")
        assert all(each in said for each in (LESSON, "init --roster", "--out-of"))
        assert not (room.folder / "none.csv").exists()
    assert room.export("--format=canvas", "--out-of=230")[2][5] == "200"
    assert room.grades()[ONE] == "20"


def test_brightspace_gets_the_scale_of_its_own_gradebook(room):
    give(room, canvas({"06-indexing (77)": "7"}))
    assert LESSON in room.refusal("export", "--format=brightspace", "-o", room.folder / "none.csv")
    said = give(
        room,
        "OrgDefinedId,Name,Indexing lab Points Grade <Numeric MaxPoints:100 Weight:6 Category:Labs>,"
        f"Indexing Subtotal Numerator,End-of-Line Indicator\n#{ONE},Sample One,,,#\n",
    )
    assert "Indexing lab = 100" in said
    header, row = room.export("--format=brightspace")
    assert (header[1], row[1]) == ("Indexing lab Points Grade", "86.96")


def test_moodle_gets_its_worksheets_scale(tmp_path):
    room, moodle = Class(tmp_path), Moodle(["501"])
    room.grade({"Sample One_501_assignsubmission_file/a.ipynb": work(words="")})
    assert "worksheet" in room.refusal("export", "--format=moodle", "-o", tmp_path / "none.csv")
    with open_session(room.root) as session:
        session.classroom.decide(LESSON, Maximum("moodle", 100))
    room.export("--format=moodle")
    moodle.import_grades(tmp_path / "grades.csv")
    assert moodle.grades == {"501": 86.96} and "Capped" not in room.said


def test_a_bonus_is_capped_for_moodle_and_named(tmp_path):
    column = Column(LESSON, 23, {ONE: 24}, accounts={ONE: "501"}).scaled(100)
    tables, (remark,) = MOODLE.grade_files(sheet_of([column], {}), tmp_path)
    assert tables[tmp_path][1][4] == 100 and "Capped" in remark and ONE in remark


def test_init_shows_the_zone_and_how_to_change_it(room):
    assert "Time zone: Asia/Seoul\n" in room.welcome
    said = call("init", room.root, "--no-lms-deadlines")[1]
    assert "Time zone: Asia/Seoul. To change it" in said and "--timezone" in said
