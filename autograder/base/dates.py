"""Reads the day in a written time, in English or Korean, unless it could be another day."""

import re
from datetime import date
from functools import cache, lru_cache
from typing import Any

from autograder.base.errors import CourseError
from mytorch.language import Text

_WEEKDAYS = ("mon월", "tue화", "wed수", "thu목", "fri금", "sat토", "sun일")
_WEEKDAY = re.compile(
    r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|rs?|(?:s|nes|rs|ur)?day)?\b\.?"
    r"|([월화수목금토일])요일|\(([월화수목금토일])\)",
    re.IGNORECASE,
)
# Elsewhere, two digits or four may be the time of day, as in "3/25 23" and "Mar 1 2358".
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)|^\d{4}[-./]|\d\d ?년|\d/\d\d?/\d\d\b")
_YEAR_FIRST = re.compile(r"(\d{4})[-./] ?(\d\d?)[-./] ?(\d\d?)\.?")
_FILLERS = {"st", "nd", "rd", "th", "of", "at", "년", "월", "일"}


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser  # slow to import, and not in the student's kit

    settings = {
        "STRICT_PARSING": True,
        "PARSERS": ["absolute-time"],
        "DATE_ORDER": order,
        "TIMEZONE": "UTC",  # or it looks up the machine's, which a day does not need
    }
    return DateDataParser(languages=["en", "ko"], settings=settings)


def _spells(parts: list[str], day: date, order: str) -> bool:
    """Whether the three parts of a text are this day's year, month and day, in this order."""
    written = dict(zip(order, parts, strict=True))
    return (
        written["Y"] in (str(day.year), f"{day.year - 2000:02}")
        and (written["M"].isalpha() or written["M"].zfill(2) == f"{day.month:02}")
        and written["D"].zfill(2) == f"{day.day:02}"
    )


def _readings(text: str) -> set[date]:
    """Every day that a text without a weekday could mean."""
    if numbers := _YEAR_FIRST.fullmatch(text):  # as in all stored times, which need no slow import
        try:
            return {date(*map(int, numbers.groups()))}
        except ValueError:
            return set()
    # Even when strict, dateparser skips words, and swaps numbers that do not fit their places.
    parts = [part for part in re.findall(r"\d+|[^\W\d]+", text) if part.lower() not in _FILLERS]
    if len(parts) != 3:
        return set()
    found = set()
    orders = ["YMD"] if re.match(r"\d+ ?년", text) else ["YMD", "DMY", "MDY"]
    for order in orders:
        time = _parser(order).get_date_data(text).date_obj
        if time and _spells(parts, time.date(), order):
            found.add(time.date())
    return found


@lru_cache(maxsize=1024)  # a table of thousands of times has few days in it
def parse_date(text: str) -> date:
    """The one day that a text names, which has no time of day and no zone. An error says why not."""
    weekdays = {"".join(groups).lower() for groups in _WEEKDAY.findall(text)}
    text = _WEEKDAY.sub(" ", text).replace("( )", "").strip(" ,")
    if not _YEAR.search(text):
        why = Text(
            "It needs a year of four digits; words such as 'tomorrow' are not read.",
            "네 자리 연도가 필요합니다. '내일' 같은 말은 읽지 않습니다.",
        )
        raise CourseError(why())
    days = sorted(_readings(text))
    if not days:
        why = Text(
            "There is no such day, or a part of it was not understood.",
            "없는 날짜이거나 알 수 없는 부분이 있습니다.",
        )
        raise CourseError(why())
    if len(days) > 1:
        why = Text("It could be {one} or {other}.", "여러 날짜로 읽힙니다: {one}, {other}.")
        raise CourseError(why(one=days[0], other=days[-1]))
    if any(name not in _WEEKDAYS[days[0].weekday()] for name in weekdays):
        why = Text("Its weekday is not that of {day}.", "요일이 날짜({day})와 맞지 않습니다.")
        raise CourseError(why(day=days[0]))
    return days[0]


@lru_cache(maxsize=1024)
def parse_spelt_date(text: str) -> date | None:
    """The day in a text of any language whose month is a word, so that its order cannot matter."""
    import dateparser

    text = re.sub(r"\(.*?\)", "", text).strip(" ,")  # a weekday
    if marked := re.fullmatch(r"\D*(\d{4}) ?年 ?(\d\d?) ?月 ?(\d\d?) ?日\D*", text):
        return next(iter(_readings("-".join(marked.groups()))), None)
    numbers = sorted(map(int, re.findall(r"\d+", text)))
    # An English weekday that `parse_date` found wrong must not pass here.
    if _WEEKDAY.search(text) or len(numbers) != 2 or numbers[1] < 2000:
        return None
    settings = {"STRICT_PARSING": True, "PARSERS": ["absolute-time"], "TIMEZONE": "UTC"}
    time = dateparser.parse(text, settings=settings)
    return time.date() if time and [time.day, time.year] == numbers else None
