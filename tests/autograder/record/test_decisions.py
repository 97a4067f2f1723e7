import contextlib
import json
from datetime import UTC, datetime

import pytest

from autograder.base import database
from autograder.grades.facts import LessonFacts
from autograder.intake.labels import Origin, ReceivedFile
from autograder.record import decisions as d, from_lms
from autograder.record.store import SCHEMA, Record

NOON = datetime(2027, 3, 1, 12, tzinfo=UTC)
SAMPLES = [
    d.Enrolment("예시일", "one@example.edu", student="1"),
    d.Departure(student="1"),
    d.Excusal(student="1", reason="ill"),
    d.LessonTakenUp("06-indexing", False),
    d.Release("quiz", True, ("data.csv",)),
    d.LibraryChoice("06-indexing", "torch"),
    d.Ownership("key", ("1", "2"), 3, ("1",), ()),
    d.Deadline(NOON, 10),
    d.CoreOnly(True),
    d.Edition("quiz", "0123456789abcdef", True, "torch", 2, 1),
    d.ClosingTime(NOON),
    d.Closure(True),
    d.ReleasedText("0123456789ab", {"why": "01234567"}),
    d.Regrade("18 / 23", "20 / 23", student="1"),
    d.UndoneRegrade("20 / 23", "18 / 23", student="1"),
    d.UnconfinedRun(3),
    d.AwaitedHandIn(NOON, student="1"),
    d.DraftRuling(3, False),
    d.OnTime(3, NOON, student="1"),
    d.SharedDeadlines(True),
    d.CameLater(3, (1, 2)),
    from_lms.WorksheetEntry("501", "2027-03-01 12:00", True, None, ("Reopened",)),
    d.Disregard("Reopened", student="1"),
    d.Download(1, NOON.replace(tzinfo=None)),
    from_lms.Maximum("moodle", 100),
    d.RubricChange("why", None, -1, "Too long"),
    d.Extension(NOON, student="1"),
    d.HandInTime(3, NOON, student="1"),
    d.Pick(3, (3, 4), student="1"),
    d.Marking(3, "why", {"points": 2.5, "comment": None}, student="1"),
    d.UnplacedMark("why", {"points": 1}, student="1"),
    d.LoweredScore(3, 20, 18),
    from_lms.Participant("501", "예시일", ("one@example.edu",)),
    d.Suspects(3, ("1", "2")),
    from_lms.WorksheetWords("참가자", {"grade": "성적"}),
    from_lms.Connection("https://lms.example", 2, "텐서 입문"),
    from_lms.LmsAssignment("https://lms.example/1", NOON),
    from_lms.Sending("https://lms.example/1", 86.96, 100, True, "0123", 10, student="1"),
    from_lms.Sent("https://lms.example/1", 86.96, 100, True, "0123", 10, 1, student="1"),
    d.Grace(10),
    d.PenaltyCap(30),
    d.SlipDays(3),
    d.SectionExtension("A", NOON),
    d.Waiver("why", reason="unclear"),
    d.Bonus(2, student="1", reason="found a fault"),
    d.GroupWork({"1": "A", "2": "A"}),
    d.ScoreTable("quiz", 10, {"1": 7.5, "2": None}, ("3",), {"4": ["Why", "사유"]}),
]


@pytest.fixture
def record(tmp_path):
    database.create(tmp_path / "record.db", SCHEMA)
    with contextlib.closing((record := Record(tmp_path / "record.db")).db):
        yield record


def test_every_kind_comes_back_as_it_was_stored(record):
    assert {each.kind for each in SAMPLES} == d.KINDS.keys() - {""}
    record.add("06", SAMPLES)
    assert record.decisions("06") == SAMPLES
    assert [each.reason for each in record.decisions("06")] == [each.reason for each in SAMPLES]


def test_a_files_fields_are_stored_by_name(record):
    origin = Origin("canvas", "9001", order=501, logins=("one",))
    record.receive("06", "here", [ReceivedFile("key", "digest", "a.ipynb", ("a.ipynb",), origin)])
    about, label = record.db.execute("select about, origin from files, delivered").fetchone()
    assert json.loads(about)["label"] == "a.ipynb" and json.loads(label)["order"] == 501
    assert record.files("06")[0].origin == origin


def test_a_decision_that_stands_is_no_news_and_neither_is_taking_back_nothing():
    facts = LessonFacts([d.Extension(NOON, student="1")])
    again, back = d.Extension(NOON, student="1", reason="again"), d.Extension(None, student="1")
    assert facts.news([again, d.Extension(None, student="2"), back]) == [back]
    assert facts.after([back]).extensions == {} and facts.extensions == {"1": NOON}
