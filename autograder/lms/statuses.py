"""Reads the status in Moodle's worksheet, whose parts each say one thing."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from autograder.base.errors import CourseError
from autograder.base.times import wall_time_in_any_language
from autograder.record.from_lms import WorksheetEntry

AMOUNT = "…"
"""Stands for the numbers in a part that could not be read."""

# The English and the Korean are those of Moodle 4.4 and its language pack.
_EXTENSION = re.compile(r"Extension granted until:(.*)|(.*)까지 연장되었습니다\.?")
_DRAFT = re.compile(r"Draft \(not submitted\)|초안 ?\(제출 ?되지 않았음\)")
_TIMING = re.compile(r"(?:\d+ ?[a-z가-힣]+ )+(?:(late|늦음)|early)")
# These add nothing to the time beside them.
_HARMLESS = re.compile(
    r"Submitted( for grading)?|No submission|Graded|resubmitted|Not graded"
    r"|follow up (required|submission received)|Assignment is overdue by:.*"
    r"|Submission changes not allowed"
    r"|Not marked|In marking|Marking completed|In review|Ready for release|Released"
    r"|(채점을 위해 제출되었습니다|제출이 없습니다|제출변경이 허용되지 않습니다)\.?|제출 완료|채점됨"
    r"|추후 제출 수령됨|과제 제출 기한이 .* 지났습니다,?"
    r"|표시되지 않음|표시 중|채점 완료|검토 중|공개 준비 완료|공개됨",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(?<!\d)20\d\d(?!\d)")
_AMOUNTS = re.compile(r"\d+(?: ?[^\W\d]+\.? \d+)*(?: [^\W\d]+\.?)?")


def parts_of(status: str) -> list[str]:
    return list(filter(None, (each.strip(" -") for each in re.split(r"\s[-–—]\s|\n", status))))


def is_known(part: str) -> bool:
    return bool(_HARMLESS.fullmatch(part) or _DRAFT.fullmatch(part))


def has_date(part: str) -> bool:
    return bool(_YEAR.search(part))


def _wording(part: str) -> str:
    """A part without its amounts, so that all who are late share it. A date stays, as it may be an extension's."""
    return (part if has_date(part) else _AMOUNTS.sub(AMOUNT, part))[:200]


def entry_for(number: str, time: str | None, status: str, due: str | None) -> WorksheetEntry:
    is_draft, extension, is_late, unread = False, None, None, []
    for part in parts_of(status):
        if _DRAFT.fullmatch(part):
            is_draft = True
        elif until := _EXTENSION.fullmatch(part):
            try:
                extension = wall_time_in_any_language(until[1] or until[2] or "")
            except CourseError:
                unread.append(part)
        elif timing := _TIMING.fullmatch(part):
            is_late = bool(timing[1])
        elif not _HARMLESS.fullmatch(part):
            unread.append(_wording(part))
    return WorksheetEntry(
        number, time, is_draft, extension, tuple(unread), due=due, is_late=is_late
    )


def without_usual_parts(
    entries: Sequence[WorksheetEntry], is_language_known: bool
) -> list[WorksheetEntry]:
    """Drops the unread parts that most of those who handed in have: they set nobody apart.

    In a language that we cannot read, so it is with those who have not, and their "No submission".
    """
    usual = {}
    for has_time in (True, False):
        peers = [e for e in entries if bool(e.time) == (has_time or is_language_known)]
        counts = Counter(part for each in peers for part in each.unread)
        half = max(len(peers) / 2, int(has_time or is_language_known))
        usual[has_time] = {part for part, n in counts.items() if n > half}
    return [
        replace(
            each,
            unread=tuple(
                part
                for part in each.unread
                if part not in usual[bool(each.time)] or has_date(part) or _EXTENSION.match(part)
            ),
        )
        for each in entries
    ]
