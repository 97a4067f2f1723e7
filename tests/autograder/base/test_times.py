"""Deadlines, however they are written."""

import pytest

from autograder.base.errors import CourseError
from autograder.base.times import parse_time


@pytest.mark.parametrize(
    "text",
    [
        "2099-03-01T23:59:00+09:00",
        "2099-03-01 23:59 +0900",
        "2099. 3. 1. 23:59 KST",
        "2099-03-01 23:59 Asia/Seoul",
        "2099-03-01 23:59",
    ],
)
def test_every_way_to_write_one_time(text):
    assert parse_time(text, "Asia/Seoul") == parse_time("2099-03-01 14:59 UTC", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2099-03-01 23:59", "needs a time zone"),
        ("2099-03-01 23:59 CST", "not a time zone"),
        ("03/01/2099", "not a time"),
        ("2099-02-30 KST", "not a time"),
    ],
)
def test_a_time_is_never_guessed(text, cause):
    with pytest.raises(CourseError, match=cause):
        parse_time(text, None)
