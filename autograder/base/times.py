"""Deadlines and hand-in times. Each has a time zone: none is ever assumed to be UTC."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta, timezone, tzinfo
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


def parse_time(text: str, zone: str | None) -> datetime:
    """`zone` serves a time that names none. A date alone means the end of that day."""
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
            micro = int((found[7] or "").ljust(6, "0"))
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


def as_timestamp(time: datetime) -> str:
    """The one form that nbgrader reads correctly everywhere."""
    return time.astimezone(UTC).strftime("%Y-%m-%d %H:%M:%S.%f UTC")


def from_timestamp(text: str | None) -> datetime | None:
    try:
        return parse_time(text or "", "UTC")
    except CourseError:
        return None
