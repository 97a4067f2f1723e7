"""Brings the files of a download into the record."""

import contextlib
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from autograder.assignment import Assignment
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.files import digest
from autograder.base.times import in_zone, recorded_time
from autograder.classroom.folder import Classroom
from autograder.grades.ownership import as_known, owners_of
from autograder.intake.bundles import bundled, of_this_assignment, submission_in
from autograder.intake.discovery import TIMESTAMP, FoundFile, shown, signed
from autograder.intake.labels import INBOX, ReceivedFile
from autograder.intake.reading import Foreign, Unreadable, read_bytes
from autograder.lms.downloads import date_of, downloads_among, is_single, read_download
from autograder.lms.handin_times import require_one_zip_each, require_same_assignment, with_times
from autograder.lms.worksheet import Worksheet
from mytorch.language import Text

UNPACKING = ".unpacking"
OUR_TIMESTAMP = "\t\n"  # ends a timestamp.txt that we wrote for Formgrader, which says nothing new


_NOT_TAKEN = Text(
    "Files of other students, which --student leaves out of the class: {n}, in {place}",
    "--student 옵션 때문에 접수하지 않은 다른 학생의 파일 {n}개: {place}",
)


class FoundDownload(NamedTuple):
    place: str
    files: Sequence[FoundFile]
    dated: datetime | None = None
    is_single: bool = False


@contextlib.contextmanager
def unpacking(classroom: Classroom) -> Iterator[Path]:
    """A scratch folder within the class's, so that the next command clears what a killed one leaves."""
    clear_unpacking(classroom.root)
    (folder := classroom.root / UNPACKING).mkdir()
    try:
        yield folder
    finally:
        clear_unpacking(classroom.root)


def clear_unpacking(root: Path) -> None:
    shutil.rmtree(root / UNPACKING, ignore_errors=True)


def small_text(path: Path) -> str:
    """The start of a file that someone else may have made, or nothing."""
    if not path.is_file() or path.is_symlink():
        return ""
    with path.open("rb") as file:
        return file.read(200).decode(errors="replace")


def time_in(path: Path) -> str | None:
    """What one of nbgrader's timestamp files says, unless it is ours."""
    text = small_text(path)
    time = None if text.endswith(OUR_TIMESTAMP) else recorded_time(text, "UTC")
    return time.astimezone(UTC).isoformat() if time else None


def described(found: FoundFile, filed: str | None = None) -> tuple[ReceivedFile, bytes | None]:
    """A file as the record keeps it, and its content unless that cannot be read."""
    content, problem = None, found.problem
    try:
        content = stand_in = read_bytes(found.path)
    except Unreadable as unreadable:
        problem, stand_in = unreadable.why, f"unread {found.parts} {found.modified}".encode()
    # Under a label, a timestamp.txt could be one that the student uploaded.
    time = found.origin.time if found.origin else time_in(found.path.with_name(TIMESTAMP))
    key = digest("/".join(found.parts).encode(), stand_in)
    signs = found.label, found.parts, found.origin, found.typed
    return ReceivedFile(
        key, digest(stand_in), *signs, time, filed, found.modified, problem
    ), content


def refuse_another_lesson(classroom: Classroom, lesson: str, found: Sequence[FoundFile]) -> None:
    """Refuses another lesson's download, or one mistyped number would put a whole class in doubt."""
    named = Counter(each.lesson for each in found if each.lesson)
    if (
        named.total() >= 3
        and not named[lesson]
        and (other := named.most_common(1)[0][0]) in classroom.catalog.names()
    ):
        message = Text(
            "These are notebooks of {other}, not of {lesson}.",
            "{lesson} 수업이 아니라 {other} 수업의 노트북입니다.",
        )
        raise CourseError(message(other=other, lesson=lesson))


def _only_of(
    student: str, classroom: Classroom, lesson: str, found: Sequence[FoundFile]
) -> list[FoundFile]:
    """Those of some new files that would be, or might be, one student's."""
    facts, matcher = classroom.lesson_facts(lesson), classroom.matcher()
    new = {-1 - at: each for at, each in enumerate(found)}  # under ids that no stored file has
    files = classroom.record.files(lesson) + [
        replace(described(f)[0], id=n) for n, f in new.items()
    ]
    owners = owners_of(as_known(files, facts, matcher), facts, classroom.facts, matcher)
    return [f for n, f in new.items() if student in (*owners[n].students, *owners[n].maybe)]


def kept(classroom: Classroom, each: FoundFile, filed: str | None = None) -> ReceivedFile:
    """Puts a copy of a file into the class folder, and describes it for the record."""
    file, content = described(each, filed)
    if content is not None:
        classroom.keep(file, content)
    return file


def without_old_stamps(
    classroom: Classroom, lesson: str, files: Sequence[ReceivedFile]
) -> list[ReceivedFile]:
    """Takes a timestamp.txt's time off the files that have come to lie beside it since it was read."""

    def stamp(file: ReceivedFile) -> tuple[object, ...] | None:
        is_from_a_stamp = file.time and (not file.origin or file.label.startswith(INBOX))
        return (file.parts[:-1], file.time) if is_from_a_stamp else None

    stamped = defaultdict(set)
    for each in classroom.record.files(lesson) if any(map(stamp, files)) else ():
        stamped[stamp(each)].add(each.digest)
    return [
        replace(each, time=None, origin=each.origin and each.origin._replace(time=None))
        if stamp(each) and stamped[stamp(each)] and each.digest not in stamped[stamp(each)]
        else each
        for each in files
    ]


def _in_the_receipts_zone(files: Sequence[FoundFile], zone: str | None) -> list[FoundFile]:
    """Adds to a time the zone that the LMS's receipt names, where that is not the class's."""

    def zoned(file: FoundFile) -> FoundFile:
        origin = file.origin
        if not (origin and origin.time and file.zone):
            return file
        usual = recorded_time(origin.time, zone)
        if usual and file.zone == in_zone(usual, zone).tzname():
            return file
        time = f"{origin.time} {file.zone}"  # one that cannot be read is no time, and is asked for
        return (
            file
            if recorded_time(time, None) == usual
            else replace(file, origin=origin._replace(time=time))
        )

    return list(map(zoned, files))


def as_attempts(
    classroom: Classroom, lesson: str, found: Sequence[FoundFile], scratch: Path
) -> Sequence[FoundFile]:
    """The files as the record keeps them: each attempt's in one, if the lesson takes several."""
    if not (hand_in := classroom.catalog.assignment(lesson).hand_in):
        return found
    found = of_this_assignment(found, lesson, classroom.catalog.names())
    folder = Path(tempfile.mkdtemp(dir=scratch))
    return list(bundled(found, hand_in, classroom.facts.directory, folder))


def _refuse_another_assignment(assignment: Assignment, attempts: Sequence[FoundFile]) -> None:
    def may_be_its_own(file: FoundFile) -> bool:
        try:
            submission_in(read_bytes(file.path), assignment)
        except Unreadable as problem:
            return not isinstance(problem, Foreign)
        return True

    if assignment.hand_in and len(attempts) >= 3 and not any(map(may_be_its_own, attempts)):
        message = Text(
            "No hand-in here has a file of {lesson}, which takes: {files}",
            "{lesson} 수업의 파일이 든 제출물이 하나도 없습니다. 제출해야 하는 파일: {files}",
        )
        raise CourseError(
            message(lesson=assignment.lesson, files=", ".join(assignment.hand_in.wanted))
        )


def vetted(
    classroom: Classroom, lesson: str, found: Sequence[FoundFile], scratch: Path
) -> Sequence[FoundFile]:
    """A download's signed files as attempts, unless they are another lesson's."""
    refuse_another_lesson(classroom, lesson, found)
    attempts = as_attempts(classroom, lesson, found, scratch)
    _refuse_another_assignment(classroom.catalog.assignment(lesson), attempts)
    return attempts


def receive(
    classroom: Classroom, lesson: str, download: FoundDownload, student: str | None = None
) -> list[int]:
    """Stores one download, or only one student's part of it. Returns the files' ids."""
    found = _only_of(student, classroom, lesson, download.files) if student else download.files
    if others := len(download.files) - len(found):
        tell(_NOT_TAKEN(n=others, place=download.place))
    if not found:
        return []
    files = without_old_stamps(classroom, lesson, [kept(classroom, each) for each in found])
    classroom.take_up(lesson)
    return classroom.record.receive(
        lesson, download.place, files, download.dated, download.is_single
    )


def receive_downloads(
    classroom: Classroom,
    lesson: str,
    places: Sequence[Path],
    worksheet: Worksheet,
    student: str | None,
    on_found: Callable[[Sequence[FoundFile]], None],
) -> set[int]:
    """Stores the downloads at some places, or none if one is refused. Returns the files' ids."""
    with unpacking(classroom) as scratch:
        downloads = []
        for paths in downloads_among(places):
            on_found(found := read_download(paths, scratch, classroom.facts.directory))
            dated = date_of(paths[0], found)
            found = _in_the_receipts_zone(list(map(signed, found)), classroom.settings.timezone)
            require_same_assignment(worksheet, (each.origin for each in found))
            found = with_times(found, worksheet, dated)
            place, attempts = shown(paths[0].resolve()), vetted(classroom, lesson, found, scratch)
            downloads.append(FoundDownload(place, attempts, dated, is_single(paths, attempts)))
        require_one_zip_each(each.files for each in downloads)
        # The worksheet first: cut off here, we would rather miss files than trust a draft.
        as_of = downloads[0].dated if len(downloads) == 1 else None
        classroom.decide(lesson, *worksheet.decisions(classroom.lesson_facts(lesson), as_of))
        return {n for each in downloads for n in receive(classroom, lesson, each, student)}
