import pytest

from autograder.cli.sample_class import filled_in
from autograder.course.catalog import Course
from tests.classes import ONE, THREE, TWO, Class, work
from tests.handins import as_bytes

SLICING = Course().assignment("03")
(WRITTEN,) = SLICING.written


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    """One has all of 06, and 03 but for its ★ exercises. Two waits for a mark. Three has only 06."""
    room = Class(
        tmp_path_factory.mktemp("term"), f"ID,Name,Section\n{ONE},A,x\n{TWO},B,x\n{THREE},C,y\n"
    )
    room.grade(
        {f"{ONE}.ipynb": work(), f"{TWO}.ipynb": work(18, "So."), f"{THREE}.ipynb": work(words="")}
    )
    room.mark(ONE, 3)
    core = as_bytes(filled_in("03-slicing", answers=dict.fromkeys(SLICING.starred, "")))
    room("grade", "03", room.zip({f"{ONE}.ipynb": core}))
    room.mark(ONE, 3, WRITTEN)
    return room


def totals(room, *options):
    return [row[-1] for row in room.export("--total", *options)[1:]]


def test_the_total(room):
    most = sum(SLICING.points.values())
    share = 100 * (most - sum(SLICING.points[name] for name in SLICING.starred)) / most
    assert room.export("--total")[0][-2:] == ["Section", "Total (100)"]
    assert totals(room) == [f"{round((share + 100) / 2, 2):g}", "not yet graded", "not handed in"]
    assert totals(room, "--missing-as-zero", "--weight", "06=3") == [
        f"{round((share + 300) / 4, 2):g}",
        "not yet graded",
        "65.22",
    ]
    assert totals(room, "--missing-as-zero", "--drop-lowest=1") == [
        "100",
        "not yet graded",
        "86.96",
    ]
    assert "need --total" in room.refusal("export", "-o", room.folder / "a.csv", "--drop-lowest=1")


def test_automatic_only_and_out_of(room):
    table = room.export("--lesson=06", "--automatic-only", "--out-of=10")
    assert [row[2] for row in table] == ["06-indexing (10)", "10", "9", "10"]


def test_core_shows_the_starred_exercises_and_does_not_count_them(room):
    assert SLICING.starred and "do not count" in room("release", "03", "--core")
    assert totals(room)[0] == "100"
    room("feedback")
    assert "★ not counted" in next(room.root.glob(f"feedback/{ONE}/03*/*.html")).read_text("utf-8")
    room("release", "03", "--no-core")
    assert totals(room)[0] != "100"
