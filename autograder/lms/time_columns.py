"""Finds the columns in which a table has its hand-in times, and refuses to guess among several."""

import re
from collections.abc import Collection
from typing import NamedTuple

from autograder.intake.reading import Unreadable
from autograder.intake.tables import Row, Table, columns_headed, squeezed
from autograder.lms.titles import names_another, titles_of
from mytorch.language import Text

_WHEN = "dateandtime|datetime|timestamp|timeofday|date|time|day|일시|일자|날짜|시각|시간"
_EVENT = "handedin|handin|submitted|submission|turnedin|제출"
_OF_A_HAND_IN = re.compile(
    rf"(?!(submission|handin|제출)$)(last|최종)?(re|재)?({_EVENT})(at|on|일|{_WHEN})?|({_WHEN})(of)?({_EVENT})"
)
_OF_ANYTHING = re.compile(_WHEN)
_OF_SOMETHING_ELSE = re.compile(
    r"\bdue|deadline|grad(e|ing)|marked|lateness|extension|마감|기한|채점|연장|지각", re.IGNORECASE
)
_ASSIGNMENT = re.compile(r"(.+) - Submission Time(.*)", re.IGNORECASE | re.DOTALL)
_ZONE = re.compile(
    r"""(?<![A-Za-z])(?:
        (?:Africa|America|Asia|Atlantic|Australia|Canada|Etc|Europe|Indian|Pacific|US)/[\w/+-]+
        | (?i:utc|gmt|kst|jst) (?:\ ?[+-]\ ?[\d:]+)?
        | (?!AT\b|LAST\b)[A-Z]{1,4}T
        | [+-]\d\d?(?::?\d\d)?
    )(?![A-Za-z])""",
    re.VERBOSE,
)
_KOREAN_TIME = re.compile(r"한국 ?(시간|시각|표준시)( ?기준)?")
# It says no more than the cells do: a date that could be read in two ways is still refused.
_FORMAT = re.compile(r"[(\[]\s*(?:(?:yy|mm|dd|hh|ss)+[-./: ]*)+[)\]]", re.IGNORECASE)
_ZONE_HEADERS = "timezone zone tz utcoffset offset 시간대 표준시간대 타임존"
_ASSIGNMENT_HEADERS = "assignment assignmentname lesson homework 과제 과제명 수업"
_CLOCK = re.compile(r"(?<![\d:+-])\d\d?(:\d\d|시| ?[ap]\.?m\b)", re.IGNORECASE)
_DAY = re.compile(r"(?<![\d+])(?<!:\d\d\.)20\d\d(?!\d)|\d[-/]\d\d?[-/]\d|\d ?월")
_MIDNIGHT = re.compile(r"[ T]0?0:00(:00)?$")
_HALF_DAY = re.compile(r"[ap]\.?m\.?|오전|오후", re.IGNORECASE)
EMPTY = ("", "-")

_SEVERAL = Text(
    "It is not clear which of these columns has the hand-in time: {headers}. "
    "Keep only that one, or one date and one time of day, under a header such as 'Handed in'.",
    "다음 중 어느 열이 제출 시각인지 알 수 없습니다: {headers}. "
    "그 열만, 또는 날짜 열과 시각 열 하나씩만 남기고 머리글을 '제출 시각'처럼 적으세요.",
)
_WHICH_ASSIGNMENT = Text(
    "It is not clear which of these columns is for {lesson}: {headers}. "
    "Put the lesson's name into that header, or download that assignment's grades alone.",
    "다음 중 어느 열이 {lesson} 과제인지 알 수 없습니다: {headers}. "
    "그 머리글에 수업 이름을 넣거나, 그 과제의 성적만 내려받으세요.",
)
_WHICH_ROWS = Text(
    "It is not clear which of its assignments is {lesson}: {titles}. Keep only that one's rows, under its name.",
    "다음 중 어느 것이 {lesson} 과제인지 알 수 없습니다: {titles}. 그 과제의 행만 남기고 수업 이름을 적으세요.",
)
_TWO_ZONES = Text("It names two time zones: {zones}.", "시간대가 두 개 적혀 있습니다: {zones}.")
_HALF_A_TIME = Text(
    "It needs both a date and a time of day.", "날짜와 시각이 모두 적혀 있어야 합니다."
)


class _Heading(NamedTuple):
    """What a header says of a column of times."""

    is_of_hand_in: bool
    zones: list[str]


class TimeColumns(NamedTuple):
    """Where a row has its time."""

    places: list[int]
    """A whole time, or a date and then a time of day."""
    halves: list[int]
    """AM or PM."""
    zone_places: list[int]
    zones: list[str]
    """Those that the headers name."""

    def text(self, row: Row) -> str:
        """A row's time as one text, which is empty if it has none."""
        cells = [row[at] for at in self.places]
        if all(cell in EMPTY for cell in cells):
            return ""
        if any(cell in EMPTY for cell in cells):
            raise Unreadable(_HALF_A_TIME)
        if len(cells) > 1:
            cells[0] = _MIDNIGHT.sub("", cells[0])
        return " ".join([cells[0], *(row[at] for at in self.halves), *cells[1:]])

    def zone(self, row: Row) -> str | None:
        """The zone that the table names for a row's time."""
        named = {*self.zones, *(row[at] for at in self.zone_places if row[at] not in EMPTY)}
        if len(named) > 1:
            raise Unreadable(_TWO_ZONES.fill(zones=", ".join(sorted(named))))
        return next(iter(named), None)


def has_clock(text: str) -> bool:
    return bool(_CLOCK.search(text))


def _heading(header: str) -> _Heading | None:
    """Reads a header. None unless its column may hold the time of a hand-in."""
    if assignment := _ASSIGNMENT.fullmatch(header[:400]):
        header = f"Submitted{assignment[2]}"
    if len(header) > 200 or _OF_SOMETHING_ELSE.search(header):
        return None
    header = _KOREAN_TIME.sub(" KST ", _FORMAT.sub("", header))
    zones = [z if "/" in z else z.replace(" ", "").upper() for z in _ZONE.findall(header)]
    parts = [part.strip() for part in re.split(r"[()\[\]/]", _ZONE.sub("", header))]
    parts = [part for part in parts if squeezed(part) not in ("", "기준", "in")]
    of_hand_in = [part for part in parts if _OF_A_HAND_IN.fullmatch(squeezed(part))]
    known = of_hand_in + [part for part in parts if _OF_ANYTHING.fullmatch(squeezed(part))]
    # What else it says, such as "Eastern", may be a zone. It is refused where a time needs one.
    return (
        _Heading(bool(of_hand_in), zones + [p for p in parts if p not in known]) if known else None
    )


def has_time_header(row: Row) -> bool:
    return any(map(_heading, row))


def _quoted(table: Table, places: Collection[int]) -> str:
    return ", ".join(repr(table.header[at]) for at in sorted(places))


def _of_assignment(table: Table, lesson: str, lessons: Collection[str]) -> int | None:
    """In a gradebook that has times for each assignment, the place of this lesson's."""
    titles = {
        at: found[1] for at, cell in enumerate(table.header) if (found := _ASSIGNMENT.match(cell))
    }
    if not titles:
        return None
    places = list(titles)
    fitting = [places[at] for at in titles_of(lesson, list(titles.values()), lessons).places]
    if len(places) == 1 and not names_another(titles[places[0]], lesson, lessons):
        return places[0]
    if len(fitting) != 1:
        headers = _quoted(table, fitting or places)
        raise Unreadable(_WHICH_ASSIGNMENT.fill(lesson=lesson, headers=headers))
    return fitting[0]


def _chosen(table: Table, headings: dict[int, _Heading], cells: list[list[str]]) -> list[int]:
    """The one column of times, or the one of dates and the one of times of day."""
    # A "Submitted" that says yes or no is no time. Nor is a column that is empty.
    places = [at for at in headings if any(re.search(r"\d", cell) for cell in cells[at])]
    if not places:
        return list(headings)[:1]
    timed = {at for at, column in enumerate(cells) if any(map(has_clock, column))}
    dated = {at for at, column in enumerate(cells) if any(map(_DAY.search, column))}
    places.sort(key=lambda at: at in timed - dated)
    first, last = places[0], places[-1]
    unknown = {
        at
        for at, header in enumerate(table.header)
        if at not in headings and not _OF_SOMETHING_ELSE.search(header)
    }
    rivals = set() if any(headings[at].is_of_hand_in for at in places) else unknown & dated & timed
    if len(places) == 1:
        is_clear = True
        if first not in timed:  # its time of day may stand under a header that we do not know
            rivals = unknown & timed
    else:
        has_days_only = not any(has_clock(_MIDNIGHT.sub("", cell)) for cell in cells[first])
        is_clear = len(places) == 2 and has_days_only and last in timed - dated
        if not headings[last].is_of_hand_in:  # a plain "Time" belongs to the date before it
            rivals |= ({last - 1} & dated) - {first}
    if rivals or not is_clear:
        raise Unreadable(_SEVERAL.fill(headers=_quoted(table, {*places, *rivals})))
    return places


def _is_a_zone(word: str, title: str) -> bool:
    """Whether a word in a title is a zone, and no other capitals that end in T."""
    is_plain = "/" in word or word[:3].upper() in ("UTC", "GMT", "KST", "JST")
    return is_plain or bool(
        re.fullmatch(r"[ECMP][SD]T|CES?T|BST|IST", word)
        or re.search(rf"(?i)(times?|zone)\b.{{0,12}}{word}\b", title)
    )


def rows_of(table: Table, lesson: str, lessons: Collection[str]) -> list[tuple[int, Row]]:
    """A table's rows or, if a column says which assignment each is for, those for this lesson."""
    if not (places := columns_headed(table.header, _ASSIGNMENT_HEADERS)):
        return table.rows
    titles = list(
        dict.fromkeys(row[places[0]] for _, row in table.rows if row[places[0]] not in EMPTY)
    )
    if len(titles) <= 1 and not any(names_another(each, lesson, lessons) for each in titles):
        return table.rows
    if len(fitting := titles_of(lesson, titles, lessons).places) != 1:
        raise Unreadable(_WHICH_ROWS.fill(lesson=lesson, titles=", ".join(map(repr, titles[:10]))))
    return [(line, row) for line, row in table.rows if row[places[0]] == titles[fitting[0]]]


def time_columns(table: Table, lesson: str, lessons: Collection[str]) -> TimeColumns:
    """Where a table has the times at which a lesson was handed in."""
    headings = {at: found for at, cell in enumerate(table.header) if (found := _heading(cell))}
    cells = [
        [row[at] for _, row in table.rows if row[at] not in EMPTY]
        for at in range(len(table.header))
    ]
    own = _of_assignment(table, lesson, lessons)
    places = _chosen(table, headings, cells) if own is None else [own]
    halves = [
        at
        for at, column in enumerate(cells)
        if column and all(map(_HALF_DAY.fullmatch, column))
        if columns_headed([table.header[at]], "ampm 오전오후") or abs(at - places[-1]) == 1
    ]
    zones = [zone for at in places if at in headings for zone in headings[at].zones]
    above = _KOREAN_TIME.sub(" KST ", table.above)
    zones += [z for z in _ZONE.findall(above) if z[0] not in "+-" and _is_a_zone(z, above)]
    return TimeColumns(places, halves, columns_headed(table.header, _ZONE_HEADERS), zones)
