"""Joins the times in Moodle's worksheet to the files that they are for."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from autograder.base.errors import CourseError
from autograder.base.times import parse_time
from autograder.grades.attempts import CLOCKS_DIFFER
from autograder.grades.groups import group_key
from autograder.grades.lesson_state import LessonState
from autograder.intake.directory import is_named_in, name_keys
from autograder.intake.discovery import FoundFile
from autograder.intake.labels import Origin, ReceivedFile
from autograder.lms.moodle import MOODLE
from autograder.lms.worksheet import Worksheet, read_worksheet
from mytorch.language import Text

_ANOTHER_ASSIGNMENT = Text(
    "The worksheet is another assignment's: it has these students under other participant numbers than their files.",
    "다른 과제의 워크시트입니다. 학생들의 참가자 번호가 제출 파일의 번호와 다릅니다.",
)
_ONE_ZIP = Text(
    "A worksheet has the times of the zip that was downloaded with it. Give grade one such pair at a time.",
    "워크시트에는 함께 받은 zip의 제출 시각만 있습니다. zip과 워크시트를 한 쌍씩 따로 채점하세요.",
)


def worksheet_among(paths: Sequence[Path]) -> tuple[list[Path], Worksheet]:
    """Parts the places that hold hand-ins from the worksheets beside them, which are read as one."""
    tables = [path for path in paths if path.suffix.lower() in (".csv", ".xlsx") and path.is_file()]
    whole = Worksheet()
    for sheet in map(read_worksheet, tables):
        whole.participants += sheet.participants
        whole.entries += sheet.entries
        whole.maximum, whole.words = sheet.maximum or whole.maximum, sheet.words or whole.words
    if len({each.number for each in whole.entries}) < len(set(whole.entries)):
        raise CourseError(_ONE_ZIP())
    return [path for path in paths if path not in tables], whole


def require_same_assignment(sheet: Worksheet, origins: Iterable[Origin | None]) -> None:
    """Refuses a worksheet that has these files' senders, and all under other numbers."""
    senders = {each.user: each.name for each in origins if each and each.system == MOODLE.name}
    if any(
        is_named_in(p.name, senders[p.number]) for p in sheet.participants if p.number in senders
    ):
        return
    names = set[str]().union(*(name_keys(each.name) for each in sheet.participants))
    if any(names & name_keys(name) for name in senders.values()):
        raise CourseError(_ANOTHER_ASSIGNMENT())


def require_one_zip_each(downloads: Iterable[Sequence[FoundFile]]) -> None:
    """Refuses a worksheet that would give one time to a participant's files in two downloads."""
    timed: set[str] = set()
    for files in downloads:
        origins = (file.origin for file in files if file.origin)
        users = {each.user for each in origins if each.system == MOODLE.name and each.time}
        if users & timed:
            raise CourseError(_ONE_ZIP())
        timed |= users


def with_times(
    files: Sequence[FoundFile], sheet: Worksheet, dated: datetime | None
) -> list[FoundFile]:
    """Gives a zip's files the times that the worksheet beside it has for their senders."""
    names = {each.number: each.name for each in sheet.participants}
    times = {each.number: each.time for each in sheet.entries}
    of_groups = defaultdict(set)
    for each in sheet.participants:
        if each.group and times[each.number]:
            of_groups[group_key(each.group)].add(times[each.number])

    def time_of(origin: Origin) -> str | None:
        if len(shared := of_groups[group_key(origin.name)]) == 1:
            return next(iter(shared))
        # A group's number can be some participant's too.
        is_own = origin.user in names and is_named_in(names[origin.user], origin.name)
        return times[origin.user] if is_own else None

    def timed(file: FoundFile) -> FoundFile:
        origin = file.origin
        if not (origin and origin.system == MOODLE.name and (time := time_of(origin))):
            return file
        if dated and datetime.fromisoformat(time) > dated + CLOCKS_DIFFER:
            return file  # it is the time of a hand-in that came after this zip
        return replace(file, origin=origin._replace(time=time))

    return list(map(timed, files))


def times_of(sheet: Worksheet, state: LessonState) -> dict[str, tuple[datetime, ReceivedFile]]:
    """By student, the times in a worksheet that comes alone, each with the file that lacks it."""
    students, found = {number: s for s, number in MOODLE.accounts(state).items()}, {}
    for each in sheet.entries:
        if each.time and (student := students.get(each.number)):
            time = parse_time(each.time, state.zone)
            own = [a for a in state.attempts_of(student) if a.account.startswith(f"{MOODLE.name}:")]
            meant = [] if any(a.time == time for a in own) else state.latest_among(own, time)
            if len(meant) == 1 and not meant[0].time and meant[0].could_be_from(time):
                found[student] = time, meant[0].file
    return found
