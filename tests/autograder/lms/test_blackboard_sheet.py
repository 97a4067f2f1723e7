"""Final grades go into Blackboard's own sheet, and nothing else in it changes."""

import pytest

from tests.autograder.lms.importers import Blackboard
from tests.classes import ONE, THREE, TWO, Class, work

USERS = {"one": ONE, "two": TWO, "three": THREE, "guest": ""}
TOTAL = {"1": "Total [Total Pts: up to 110 Score]"}
LAB = {"6": "Indexing lab [Total Pts: 100 Score]"}


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """One has 20 of 23, Two waits for a mark, and Three has 18."""
    roster = (
        f"Student ID,Name,Username,Email\n{ONE},A,one,\n{TWO},B,two,\n{THREE},C,,kim@example.org\n"
    )
    room = Class(tmp_path_factory.mktemp("sheet"), roster)
    files = {ONE: work(words=""), TWO: work(), THREE: work(18, "")}
    room.grade({f"{student}.ipynb": content for student, content in files.items()})
    return room


def into(room, board, *form):
    return "--format=blackboard", "--into", room.write("gc.xls", board.download(*form))


def upload(room, board, *options, form=()):
    room.export(*into(room, board, *form), *options)
    board.import_grades(room.folder / "grades.csv")
    return board.cells


@pytest.mark.parametrize("form", [(), (",", "utf-8-sig"), (",", "cp949")])
def test_only_final_grades_change(room, form):
    notes = {str(n): "Note [Total Pts: 0 Text]" for n in range(100, 220)}
    before = {("two", "6"): "55.00", ("guest", "6"): "1", ("one", "6"): "Needs Grading"}
    odd = ["=1+1", " two  spaces ", "10.00", "-3", 'a\r\n"b",\tc', "'007"]
    before |= {("one", str(214 + at)): cell for at, cell in enumerate(odd)}
    board = Blackboard(USERS, TOTAL | notes | LAB, dict(before))
    expected = before | {("one", "6"): "86.96", ("three", "6"): "78.26"}
    assert upload(room, board, form=form) == expected
    assert all(each in room.said for each in ("out of 100", f"(not yet graded): {TWO}", "guest"))


@pytest.mark.parametrize(
    ("users", "filled", "unplaced"),
    [
        ({"one": "", "x": THREE}, {"one", "x"}, TWO),
        ({"one": THREE, "two": TWO}, set(), f"{ONE}, {THREE}"),
        ({"one": "", "again": ONE, "two": TWO}, set(), f"{ONE}, {THREE}"),
        ({"kim": "20991234", "one": ONE}, {"one"}, f"{TWO}, {THREE}"),
    ],
)
def test_a_row_is_filled_only_if_it_is_surely_the_students(room, users, filled, unplaced):
    assert {user for user, _ in upload(room, Blackboard(users, LAB))} == filled
    assert f"is theirs: {unplaced}" in room.said


QUIZZES = {"7": "Quiz 6 [Total Pts: 10 Score]", "8": "Essay [Total Pts: 46 Score]"}


@pytest.mark.parametrize(
    ("columns", "options", "place", "grade"),
    [
        ({"8": QUIZZES["8"]} | LAB, [], "6", "86.96"),
        (TOTAL | {"8": QUIZZES["8"]}, [], "8", "40"),
        (QUIZZES | LAB, ["--column=essay"], "8", "40"),
        (QUIZZES, ["--column=7", "--out-of=10"], "7", "8.7"),
    ],
)
def test_the_column(room, columns, options, place, grade):
    assert upload(room, Blackboard({"one": ONE}, columns), *options) == {("one", place): grade}


@pytest.mark.parametrize(
    ("columns", "options", "words"),
    [
        (QUIZZES, [], "--column"),
        (LAB | {"9": "Indexing quiz [Total Pts: 100 Score]"}, [], "--column"),
        ({"3": "03-slicing [Total Pts: 10 Score]"}, [], "--column"),
        ({"6": "Indexing [Total Pts: 0 Text]", "8": QUIZZES["8"]}, [], "--column"),
        (TOTAL | LAB, ["--column=Total"], "--column"),
        ({"6": "Indexing [Total Pts: 10 Percentage]"}, [], "primary display"),
        (LAB, ["--out-of=10"], "is out of 100"),
        (LAB, ["--total"], "--total"),
        (TOTAL, [], "Work Offline"),
    ],
)
def test_what_would_be_a_guess_is_refused(room, columns, options, words):
    options = *into(room, Blackboard(USERS, columns)), *options
    assert words in room.refusal("export", "-o", room.folder / "none.csv", *options)
    assert not (room.folder / "none.csv").exists()


def test_the_sheet_is_for_this_format_alone(room):
    export = "export", "-o", room.folder / "none.csv"
    assert "Work Offline" in room.refusal(*export, "--format=blackboard")
    assert "--format blackboard" in room.refusal(*export, "--into=gc.xls")
