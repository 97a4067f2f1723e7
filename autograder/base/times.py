"""Deadlines and hand-in times. Each has a time zone: none is ever assumed to be UTC."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import lru_cache
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from autograder.base.errors import CourseError
from mytorch.language import Text

# Most other abbreviations, such as CST and IST, mean different things in different places.
_ABBREVIATIONS = {"KST": 9, "JST": 9, "UTC": 0, "GMT": 0, "Z": 0}
_TIME = re.compile(
    r"(\d{4})[-./] ?(\d\d?)[-./] ?(\d\d?)\.?(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:\.(\d{1,6}))?)?)? *(\S*)"
)


def parse_zone(name: str) -> tzinfo:
    if name.upper() in _ABBREVIATIONS:
        return timezone(timedelta(hours=_ABBREVIATIONS[name.upper()]))
    try:
        if offset := re.fullmatch(r"(?:UTC|GMT)?([+-])(\d\d?):?([0-5]\d)?", name):
            span = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0))
            return timezone(-span if offset[1] == "-" else span)
        if "/" in name:
            return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        pass
    message = Text(
        "{name!r} is not a time zone that I can be sure of. Write one like +09:00, KST or Asia/Seoul.",
        "알 수 없는 시간대입니다: {name!r}. +09:00, KST, Asia/Seoul처럼 적으세요.",
    )
    raise CourseError(message(name=name))


def parse_time(text: str, zone: str | None, *, deadline: bool = False) -> datetime:
    """`zone` serves a time that names none. A date alone means the end of that day.

    A `deadline` includes the whole of its last minute, or of its last second if it names one.
    """
    found = _TIME.fullmatch(text.strip())
    if found and not (found[8] or zone):
        message = Text(
            "{text!r} needs a time zone. Add one, as in '{text} KST', or set the class's with init --timezone.",
            "시간대가 필요합니다: {text!r}. '{text} KST'처럼 적거나 init --timezone으로 반의 시간대를 정하세요.",
        )
        raise CourseError(message(text=text))
    try:
        if found:
            year, month, day = map(int, found.groups()[:3])
            hour, minute, second = (
                (int(n or 0) for n in found.groups()[3:6]) if found[4] else (23, 59, 59)
            )
            micro = int((found[7] or "").ljust(6, "9" if deadline else "0"))
            second = 59 if deadline and not found[6] else second
            return datetime(
                year, month, day, hour, minute, second, micro, parse_zone(found[8] or zone or "")
            )
    except ValueError:
        pass
    message = Text(
        "{text!r} is not a time. Write one like '2027-03-01 23:59 KST'.",
        "시각을 읽을 수 없습니다: {text!r}. '2027-03-01 23:59 KST'처럼 적으세요.",
    )
    raise CourseError(message(text=text))


@lru_cache(maxsize=4096)
def recorded_time(text: str | None, zone: str | None) -> datetime | None:
    """A time that a system wrote down, or None if there is no telling what it means."""
    try:
        return parse_time(text, zone) if text else None
    except CourseError:
        return None


def in_zone(time: datetime, zone: str | None) -> datetime:
    return time.astimezone(parse_zone(zone)) if zone else time


def spelt(time: datetime, zone: str | None = None) -> str:
    """For people, and in a form that `parse_time` reads."""
    time = in_zone(time, zone)
    whole_minute = (time.second, time.microsecond) in ((0, 0), (59, 999_999))
    text = time.isoformat(" ", "minutes" if whole_minute else "seconds")
    return f"{text[:-6]} {text[-6:]}"


def now() -> datetime:
    return datetime.now(UTC).astimezone().replace(microsecond=0)
