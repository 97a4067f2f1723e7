"""Deadlines and hand-in times. Each has a time zone: none is ever assumed to be UTC."""

import re
import unicodedata
from datetime import UTC, datetime, time, timedelta, timezone, tzinfo
from functools import lru_cache
from typing import NamedTuple
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from autograder.base.dates import parse_date, parse_spelt_date
from autograder.base.errors import CourseError
from mytorch.language import Text

# Most other abbreviations, such as CST and IST, mean different things in different places.
_ABBREVIATIONS = {"KST": 9, "JST": 9, "UTC": 0, "GMT": 0, "Z": 0}
_ZONE = re.compile(
    r"""\(?(
        [A-Za-z]+/[A-Za-z][\w/+-]*                # Asia/Seoul
        | (?:UTC[+-]|GMT[+-]|\+|(?<=[ (])-)[\d:]+  # a hyphen that touches the date is the date's
        | (?<![A-Za-z])(?:[A-Z]{1,5}|(?i:kst|jst|utc|gmt|z))
    )\)?$""",
    re.VERBOSE,
)
_HALF_DAY = re.compile(r"오전|오후|(?<![a-z])[ap]\.?m\b\.?", re.IGNORECASE)
# dateparser gets only the date: it takes "0:58 PM" for the night, and does not say if it saw seconds.
_CLOCK = re.compile(
    r"""(?:(?<=[\d. ])T\ ?)? (?<![\d:+-]) (?P<hour>\d\d?) (?:
        :(?P<minute>\d\d) (?::(?P<second>\d\d) (?:\.(?P<fraction>\d+))?)? (?![\d:])
        | 시 (?:\ ?(?P<분>\d\d?)분 (?:\ ?(?P<초>\d\d?)초)?)?
        | (?=\ ?[ap]\.?m\b)
    )""",
    re.VERBOSE | re.IGNORECASE,
)
_LONGEST = 200
STATED = "stated"
_NO_SUCH_CLOCK = Text(
    "Its time of day does not exist, or does not fit its AM or PM.",
    "없는 시각이거나 오전/오후와 맞지 않습니다.",
)


class _WrittenTime(NamedTuple):
    wall: datetime
    """What the calendar and the clock show, without a zone."""
    zone: str | None
    has_clock: bool


def parse_zone(name: str) -> tzinfo:
    """The zone of an offset, an IANA name, or an abbreviation that has only one meaning."""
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


def system_zone() -> str:
    """This machine's IANA zone, or "UTC" if it has none that `parse_zone` reads."""
    from tzlocal import get_localzone_name

    try:
        name = get_localzone_name() or "UTC"
        parse_zone(name)
    except (CourseError, LookupError, ValueError, OSError):
        return "UTC"
    return name


def _time_of_day(clock: re.Match[str] | None, halves: list[str], deadline: bool) -> time:
    """The time that a match of `_CLOCK` shows, given each AM or PM in its text."""
    if len(halves) > 1 or (halves and not clock):
        raise CourseError(_NO_SUCH_CLOCK())
    if not clock:
        return time(23, 59, 59, 999_999 if deadline else 0)
    hour = int(clock["hour"])
    if halves:
        is_afternoon = halves[0].lower().startswith(("p", "오후"))
        if hour not in (range(1, 24) if is_afternoon else range(13)):
            raise CourseError(_NO_SUCH_CLOCK())
        hour = hour % 12 + (12 if is_afternoon else 0)
    minute = int(clock["minute"] or clock["분"] or 0)
    second = int(clock["second"] or clock["초"] or (59 if deadline else 0))
    fraction = (clock["fraction"] or "")[:6].ljust(6, "9" if deadline else "0")
    try:
        return time(hour, minute, second, int(fraction))
    except ValueError:
        raise CourseError(_NO_SUCH_CLOCK()) from None


def _read(text: str, deadline: bool = False) -> _WrittenTime:
    """Takes the time of day and the zone out of a text, and reads the rest as a date."""
    rest = " ".join(unicodedata.normalize("NFKC", text).split())
    try:
        if len(rest) > _LONGEST:
            raise CourseError(Text("It is too long.", "너무 깁니다.")())
        clock, halves = _CLOCK.search(rest), _HALF_DAY.findall(rest)
        rest = _HALF_DAY.sub(" ", _CLOCK.sub(" ", rest, count=1)).strip()
        zone = _ZONE.search(rest)
        day = parse_date(_ZONE.sub("", rest).strip())
        wall = datetime.combine(day, _time_of_day(clock, halves, deadline))
    except CourseError as problem:
        message = Text(
            "{text!r} is not a time that I can be sure of. {why} Write one like '2027-03-01 23:59 KST'.",
            "시각을 읽을 수 없습니다: {text!r}. {why} '2027-03-01 23:59 KST'처럼 적으세요.",
        )
        raise CourseError(message(text=text[:_LONGEST], why=problem)) from None
    return _WrittenTime(wall, zone[1] if zone else None, clock is not None)


def parse_time(text: str, zone: str | None, *, deadline: bool = False) -> datetime:
    """The one moment that a text names, in English or Korean. `zone` serves one that names none.

    A date alone means the end of that day. A `deadline` includes the whole of its last minute, or of
    its last second if it names one.
    """
    written = _read(text, deadline)
    if not (zone := written.zone or zone):
        message = Text(
            "{text!r} needs a time zone. Add one, as in '{text} KST', or set the class's with init --timezone.",
            "시간대가 필요합니다: {text!r}. '{text} KST'처럼 적거나 init --timezone으로 반의 시간대를 정하세요.",
        )
        raise CourseError(message(text=text))
    moment = written.wall.replace(tzinfo=parse_zone(zone))
    other = moment.replace(fold=1)
    if written.has_clock and moment.utcoffset() != other.utcoffset():
        message = Text(
            "The clocks of {zone} change then, so {text!r} comes twice or not at all. "
            "End it with its offset: {one:%z} or {other:%z}.",
            "서머타임 전환으로 두 번 있거나 아예 없는 시각입니다({zone}): {text!r}. "
            "끝에 UTC와의 시차를 적으세요: {one:%z} 또는 {other:%z}",
        )
        raise CourseError(message(zone=zone, text=text, one=moment, other=other))
    return as_stated(moment) if written.zone else moment


def as_stated(time: datetime) -> datetime:
    """Marks a time whose zone was written with it, and so does not depend on the class's."""
    return time.replace(tzinfo=timezone(time.utcoffset() or timedelta(), STATED))


def is_a_date(time: datetime) -> bool:
    """Whether a hand-in time is what `parse_time` makes of a date alone."""
    return (time.hour, time.minute, time.second, time.microsecond) == (23, 59, 59, 0)


def wall_time(text: str) -> str:
    """A time that names no zone, as "YYYY-MM-DD HH:MM"."""
    written = _read(text)
    if written.zone or not written.has_clock:
        message = Text(
            "{text!r} should be a date and a time of day, with no time zone.",
            "시간대 없이 날짜와 시각이 적혀 있어야 합니다: {text!r}",
        )
        raise CourseError(message(text=text))
    return written.wall.isoformat(" ", "minutes")


@lru_cache(maxsize=4096)
def recorded_time(text: str | None, zone: str | None) -> datetime | None:
    """A time that a system wrote down, or None if there is no telling what it means.

    Nobody can add an offset to it, so in an hour that the clocks repeat, it is the earlier moment.
    """
    try:
        written = _read(text or "")
        return written.wall.replace(tzinfo=parse_zone(written.zone or zone or ""))
    except CourseError:
        return None


def in_zone(time: datetime, zone: str | None) -> datetime:
    return time.astimezone(parse_zone(zone)) if zone else time


def spelt(time: datetime, zone: str | None = None) -> str:
    """A time as text for people, in a form that `parse_time` reads."""
    time = in_zone(time, zone)
    whole_minute = (time.second, time.microsecond) in ((0, 0), (59, 999_999))
    text = time.isoformat(" ", "minutes" if whole_minute else "seconds")
    return f"{text[:-6]} {text[-6:]}"


def wall_time_in_any_language(text: str) -> str:
    """As `wall_time`, for a time that a system has written out in its user's language."""
    try:
        return wall_time(text)
    except CourseError:
        clock = _CLOCK.search(text)
        day = clock and parse_spelt_date(_HALF_DAY.sub(" ", text.replace(clock[0], " ")))
        if not day or _ZONE.search(_HALF_DAY.sub("", text).strip()):
            raise
    wall = datetime.combine(day, _time_of_day(clock, _HALF_DAY.findall(text), deadline=False))
    return wall.isoformat(" ", "minutes")


def end_of_minute(time: datetime) -> datetime:
    return time.replace(second=59, microsecond=999_999)


def now() -> datetime:
    return datetime.now(UTC).astimezone().replace(microsecond=0)
