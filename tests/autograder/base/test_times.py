"""Deadlines and hand-in times, however they are written."""

import os
import random
import subprocess
import sys
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from autograder.base.errors import CourseError
from autograder.base.times import parse_time, recorded_time, spelt, wall_time


@pytest.mark.parametrize(
    "text",
    [
        "2027-03-01T23:58:00+09:00",
        "2027-03-01T14:58:00.000Z",
        "2027-03-01T06:58:00.0000000-08:00",
        "2027-03-01 06:58:00 -0800",
        "2027-03-01 23:58 +0900",
        "2027-03-01 23:58 UTC+9",
        "2027-03-01 23:58 (KST)",
        "2027-03-01 23:58kst",
        "2027-03-01 23:58 Asia/Seoul",
        "2027-03-01 23:58 Etc/GMT-9",
        "2027-03-01 11:58 AM America/Argentina/Buenos_Aires",
        "2027-03-01 23:58",
        "2027/3/1 23:58",
        "2027. 3. 1. 23:58 KST",
        "2027. 3. 1.(월) 23:58",
        "2027. 3. 1. 오후 11:58:00",
        "2027-03-01 11:58 PM",
        "2027-03-01 PM 11:58",
        "2027년 3월 1일 오후 11:58",
        "2027년 3월 1일 오후 11시 58분",
        "2027년 3월 1일 월요일, 오후 11:58",
        "27년 3월 1일 23:58",
        "월요일, 1 3월 2027, 11:58 PM",
        "1 March 2027 23:58",
        "01-MAR-2027 23:58",
        "Monday, 1 March 2027, 11:58 PM",
        "Monday, March 1, 2027, 11:58\u202fPM",
        "Mon, 01 Mar 2027 14:58:00 GMT",
        "Mar 1, 2027 11:58 PM",
        "March 1st, 2027 at 11:58 p.m.",
    ],
)
def test_every_way_to_write_one_time(text):
    assert parse_time(text, "Asia/Seoul") == datetime(2027, 3, 1, 14, 58, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "as_time", "as_deadline"),
    [
        ("2027-03-25", "23:59:59", "23:59:59.999999"),
        ("25 March 2027 UTC", "23:59:59", "23:59:59.999999"),
        ("25/03/2027 9:05", "09:05:00", "09:05:59.999999"),
        ("3/25/27 12:05 AM", "00:05:00", "00:05:59.999999"),
        ("Mar 25, 2027 5pm", "17:00:00", "17:00:59.999999"),
        ("2027년 3월 25일 오후 12시 5분 7초", "12:05:07", "12:05:07.999999"),
        ("2027-03-25 09:05:07.25", "09:05:07.250000", "09:05:07.259999"),
    ],
)
def test_a_deadline_includes_all_of_its_last_unit(text, as_time, as_deadline):
    assert str(parse_time(text, "UTC")) == f"2027-03-25 {as_time}+00:00"
    assert str(parse_time(text, "UTC", deadline=True)) == f"2027-03-25 {as_deadline}+00:00"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2099-03-01 23:59", "needs a time zone"),
        ("2099-03-01 23:59 CST", "not a time zone"),
        ("1 March 2027 11:58 PM IST", "not a time zone"),
        ("03/04/2027 KST", "could be 2027-03-04 or 2027-04-03"),
        ("25/03/27 KST", "could be 2025-03-27 or 2027-03-25"),
        ("Tuesday, 1 March 2027 KST", "weekday"),
        ("2027. 3. 1.(화) KST", "weekday"),
        *((text, "needs a year") for text in ("tomorrow", "내일 오후 3시", "1 March 23:58", "")),
        *((text, "needs a year") for text in ("3/25 23", "Mar 1 2358", "1 March 27", "46447.5")),
        *((text, "no such day") for text in ("2099-02-30", "2027.13.01", "30 February 2027")),
        ("March 2027", "not understood"),
        ("1 March 2027 midnight", "not understood"),
        ("before 1 March 2027", "not understood"),
        ("2027년 3월 1일 밤 11시", "not understood"),
        ("2027년 3월 1일 11시 반", "not understood"),
        ("2027-03-01 2358", "not understood"),
        ("2027-03-01-10:30", "not understood"),
        ("2027-03-01 10:00 11:00", "not understood"),
        *(
            (f"2027-03-01 {clock}", "time of day")
            for clock in ("24:00", "13:58 AM", "0:58 PM", "PM")
        ),
        ("2027-03-14 02:30 America/New_York", "twice or not at all"),
        ("2027-11-07 01:30 America/New_York", "-0400 or -0500"),
        pytest.param("2027" * 1000, "too long", id="long"),
    ],
)
def test_a_time_is_never_guessed(text, cause):
    with pytest.raises(CourseError, match=cause):
        parse_time(text, None)


def test_a_change_of_the_clocks_loses_no_recorded_time_and_no_date():
    repeated = recorded_time("2027-11-07 01:30", "America/New_York")
    assert spelt(repeated) == "2027-11-07 01:30 -04:00"
    assert spelt(parse_time("2018-02-17", "America/Sao_Paulo")) == "2018-02-17 23:59:59 -02:00"


CLEAR_DATES = [
    "{t:%Y-%m-%d}",
    "{t.year}/{t.month}/{t.day}",
    "{t.year}. {t.month}. {t.day}.",
    "{t.year}년 {t.month}월 {t.day}일",
    "{t:%y}년 {t:%m}월 {t:%d}일 ({weekday})",
    "{weekday}요일, {t.day} {t.month}월 {t.year},",
    "{t:%A}, {t.day} {t:%B %Y},",
    "{t:%a %b} {t.day}, {t.year}",
    "{t:%d-%b-%Y}",
]
DOUBTFUL_DATES = [
    *(f"{{t:{form}}}" for form in ("%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%m-%d-%Y", "%Y%m%d")),
    *(f"{{t:{form}}}" for form in ("%d/%m/%y", "%m/%d/%y", "%y/%m/%d", "%y.%m.%d", "%d %b %y")),
    *(f"{{t:{form}}}" for form in ("%d %B", "%m/%d", "%B %Y", "%A", "%b-%d-%Y")),
]
CLEAR_CLOCKS = [
    "{t:%H:%M}",
    "{t.hour}:{t:%M:%S}",
    "{t:%I:%M %p}",
    "{hour}:{t:%M%p}",
    "{half} {hour}:{t:%M}",
    "{half} {hour}시 {t.minute}분",
]
DOUBTFUL_CLOCKS = ["{t:%H%M}", "{t:%H.%M}", "{t:%I.%M %p}", "{t:%Hh%M}", "{t:%H %M}", "- {t:%H:%M}"]
ZONES = ["Asia/Seoul", "America/Chicago", "Asia/Kolkata", "Australia/Lord_Howe", "Etc/UTC"]


def test_any_moment_in_any_form_is_read_rightly_or_refused():
    rng = random.Random(0)
    for _ in range(1500):
        moment = datetime(2001, 1, 1, tzinfo=UTC) + timedelta(minutes=rng.randrange(35_000_000))
        t = moment.astimezone(ZoneInfo(zone := rng.choice(ZONES)))
        day = rng.choice(rng.choice([CLEAR_DATES, DOUBTFUL_DATES]))
        clock = rng.choice(CLEAR_CLOCKS * 3 + DOUBTFUL_CLOCKS)
        if day in ("{t:%d %B}", "{t:%m/%d}") and clock == "{t:%H%M}":
            continue  # "30 March 2015" is a whole date to any reader
        suffix = rng.choice(["", zone, "{t:%z}", "GMT{t:%z}", "{t:%Z}"])
        text = f"{day} {clock} {suffix}".format(
            t=t,
            weekday="월화수목금토일"[t.weekday()],
            half="오전" if t.hour < 12 else "오후",
            hour=t.hour % 12 or 12,
        )
        try:
            assert parse_time(text, rng.choice(ZONES) if suffix else zone).astimezone(UTC) == moment
        except CourseError as error:
            is_clear = day in CLEAR_DATES and clock in CLEAR_CLOCKS and suffix != "{t:%Z}"
            assert not is_clear or "twice" in str(error)


def test_a_large_table_is_read_quickly():
    times = [datetime(2027, 3, 1) + timedelta(minutes=47 * n) for n in range(3000)]
    start = time.process_time()
    read = [wall_time(f"{each:%A, %d %B %Y, %I:%M %p}") for each in times]
    assert time.process_time() - start < 5
    assert read == [f"{each:%Y-%m-%d %H:%M}" for each in times]


@pytest.mark.parametrize("text", ["1 March 2027", "1 March 2027 23:58 KST", "03/04/2027 23:58"])
def test_a_wall_time_has_a_clock_and_no_zone(text):
    with pytest.raises(CourseError):
        wall_time(text)


def printed(code, **environment):
    command = [sys.executable, "-c", f"import sys; from autograder.base.times import *; {code}"]
    return subprocess.check_output(command, text=True, env=os.environ | environment).strip()


def test_stored_times_need_no_slow_import():
    stored = ["2027-03-01T23:58:00+09:00", "2027-03-01 14:58:00.123456 UTC", "2027-03-01 23:58"]
    code = f"assert all(recorded_time(each, 'KST') for each in {stored}); print(*sys.modules)"
    assert not {"dateparser", "tzlocal"} & set(printed(code).split())


@pytest.mark.skipif(os.name == "nt", reason="Windows keeps its zone in the registry")
def test_the_systems_zone():
    assert printed("print(system_zone())", TZ="Asia/Seoul") == "Asia/Seoul"
