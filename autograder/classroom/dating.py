"""What an instructor can say of when files were handed in, and in what order."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any

from autograder.base.errors import CourseError
from autograder.base.times import STATED, in_zone, is_a_date, parse_zone, spelt
from autograder.classroom.deciding import attempt_with, doubts_of
from autograder.classroom.folder import Classroom
from autograder.grades.attempts import CLOCKS_DIFFER, Attempt, follows, fullest, is_newer
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.record.decisions import (
    AwaitedHandIn,
    CameLater,
    ClosingTime,
    Deadline,
    Extension,
    HandInTime,
    OnTime,
    SectionExtension,
)
from mytorch.language import Text

_WHICH_FILE = Text(
    "It is not known which file {student} handed in last: {files}. Name one with --attempt, or say "
    "which is the latest with pick --latest.",
    "{student} 학생이 마지막에 낸 파일을 알 수 없습니다: {files}. --attempt로 파일을 지정하거나, "
    "pick --latest로 마지막 파일을 정하세요.",
)
_IN_THE_FUTURE = Text(
    "A hand-in time cannot be in the future: {time}",
    "미래의 시각은 제출 시각이 될 수 없습니다: {time}",
)
_AFTER_WE_HAD_IT = Text(
    "{student} cannot have handed {file} in at {time}, since the class had it at {seen}. If they handed in "
    "again, grade that file first.",
    "{student} 학생의 {file} 파일은 입력한 시각({time})보다 먼저({seen}) 접수되었습니다. "
    "다시 제출한 파일이 있다면 그것을 먼저 채점하세요.",
)


def _newer_beside(state: LessonState, student: str) -> list[Attempt]:
    """The files that lie beside a fuller one, and may have been handed in after it."""
    found = []
    for together in state.occasions_of(student):
        best = fullest(together, state.results)
        for each in together:
            result = state.result_of(each.file)
            if (
                each.file.digest != best.file.digest
                and result
                and result.attempted
                and is_newer(each, best)
            ):
                found.append(each)
    return found


def _latest_attempt(state: LessonState, student: str, time: datetime | None) -> Attempt | None:
    """The attempt that a time for a student's "latest file" is for, or is taken back from."""
    dated = [each for each in state.candidates(student) if each.given]
    # Given again after a resubmission, a time is still the earlier file's.
    if earlier := [each for each in dated if each.given == time or (not time and len(dated) == 1)]:
        return earlier[0]
    said = state.late_rule(student).on_time_for
    meant = state.latest_among(state.attempts_of(student)) + _newer_beside(state, student)
    meant = [each for each in meant if not (each.time or said(each))] or meant
    if len({each.file.digest for each in meant}) > 1:
        files = ", ".join(each.file.handle for each in meant)
        raise CourseError(_WHICH_FILE(student=student, files=files))
    return meant[0] if meant else None


def _meant_by_a_table(state: LessonState, student: str, time: datetime) -> Attempt | None:
    """The attempt that a table's time is for, if that is clear. It never replaces a typed time."""
    attempts, typed = state.attempts_of(student), state.facts.typed_times
    if any(
        each.origin for each in attempts
    ):  # a mailed file that has its time is not in an LMS's table
        attempts = [each for each in attempts if each.origin or not each.given]
    meant = state.latest_among(attempts, time) + _newer_beside(state, student)
    is_mixed = len({bool(each.origin) for each in attempts}) > 1
    if is_mixed or len(meant) > 1 or any(copy.id in typed for copy in meant[0].copies):
        return None
    return meant[0]


def set_times(classroom: Classroom, state: LessonState, times: Mapping[str, datetime]) -> list[str]:
    """Dates each student's latest file from a table. Returns those for whom that could not be done."""
    unclear = []
    for student, time in times.items():
        if any(each.time == time for each in state.candidates(student)):
            continue
        if not state.files_of(student):
            set_handed_in(classroom, state, student, time, is_typed=False)
        elif not (meant := _meant_by_a_table(state, student, time)):
            unclear.append(student)
        elif _is_after(_within_its_day(time, meant.seen, state), meant, state):
            classroom.decide(state.lesson, AwaitedHandIn(time, student=student))
        elif meant.given:
            classroom.decide(state.lesson, AwaitedHandIn(time, meant.file.id, student=student))
        else:
            set_handed_in(classroom, state, student, time, meant.file, is_typed=False)
    return unclear


def _is_after(time: datetime, attempt: Attempt, state: LessonState) -> bool:
    """Whether a time is later than every download that held an attempt."""
    wall = in_zone(time, state.zone).replace(tzinfo=None)
    return all(
        time > each.seen or (each.dated and wall > each.dated + CLOCKS_DIFFER)
        for each in attempt.deliveries
    )


def _within_its_day(time: datetime, by: datetime, state: LessonState) -> datetime:
    """A date alone stands for the end of that day, but not for later than the file was here."""
    is_now = abs(time - state.now) < timedelta(minutes=1)
    return min(time, by) if (is_a_date(time) or is_now) and by > time - timedelta(days=1) else time


def set_handed_in(
    classroom: Classroom,
    state: LessonState,
    student: str,
    time: datetime | None,
    file: ReceivedFile | None = None,
    reason: str = "",
    is_typed: bool = True,
) -> Attempt | None:
    """Dates a file, or else the student's latest, and returns its attempt. None takes a time back."""
    attempt = attempt_with(state, student, file) if file else _latest_attempt(state, student, time)
    given, said = state.facts.handed_in, partial(HandInTime, student=student, reason=reason)
    if time:
        time = _within_its_day(time, attempt.seen if attempt else state.now, state)
    if time and time > state.now:
        raise CourseError(_IN_THE_FUTURE(time=spelt(time, state.zone)))
    was_typed = not attempt or any(copy.id in state.facts.typed_times for copy in attempt.copies)
    if time == (attempt.given if attempt else given.get(student)) and (was_typed or not time):
        return attempt
    if not (time and attempt):
        copies = [copy.id for copy in attempt.copies if copy.id in given] if attempt else []
        times = [said(each, None) for each in copies]
        times += [said(None, time)] if time or student in given else []
    else:
        # Of copies from several downloads, the first that was made after that time holds it.
        copies_then = [each for each in map(state.sighting, attempt.copies) if time <= each.seen]
        if not copies_then:
            blanks = {"time": spelt(time, state.zone), "seen": spelt(attempt.seen, state.zone)}
            raise CourseError(_AFTER_WE_HAD_IT(student=student, file=attempt.file.handle, **blanks))
        holder = next((each for each in copies_then if each.could_be_from(time)), copies_then[-1])
        others = [copy.id for copy in attempt.copies if copy.id in given and copy != holder.file]
        times = [*(said(each, None) for each in others), said(holder.file.id, time, is_typed)]
    classroom.take_up(state.lesson)
    classroom.record.add(state.lesson, times)
    return attempt


def say_on_time(
    classroom: Classroom,
    state: LessonState,
    files: Iterable[tuple[str, ReceivedFile]],
    reason: str = "",
) -> None:
    """Records that each student's file met the deadline that they now have."""
    said = [OnTime(file.id, state.due_for(s), student=s, reason=reason) for s, file in files]
    classroom.decide(state.lesson, *said)


def take_back_on_time(
    classroom: Classroom, state: LessonState, students: Collection[str]
) -> list[str]:
    """For these students, or for everyone if there are none. Returns whom that concerned."""
    said = [
        each for each in state.facts.on_time.values() if not students or each.student in students
    ]
    classroom.decide(
        state.lesson, *(OnTime(each.file, None, student=each.student) for each in said)
    )
    return sorted({each.student for each in said})


def say_latest(
    classroom: Classroom,
    state: LessonState,
    files: Sequence[ReceivedFile],
    undo: bool = False,
    reason: str = "",
) -> None:
    """Records that a file came after its owner's others or, if the order was asked for, after those asked about.

    Of a whole download, it is said only of the files whose order is not known.
    """
    said, known = [], state.facts.came_later
    for file, student in ((f, s) for f in files for s in state.owners[f.id].students):
        attempt = attempt_with(state, student, file)
        if undo:
            said += [CameLater(copy.id, ()) for copy in attempt.copies]
            continue
        asked = {f.id for _, each in doubts_of(state, [student], "order") for f in each.files}
        if attempt.file.id not in asked:
            others = state.attempts_of(student)
            if len(files) > 1:
                is_open = attempt in others
                others = [each for each in others if is_open and not follows(each, attempt, known)]
            asked = {each.file.id for each in others}
        before = known[attempt.file.id].than if attempt.file.id in known else ()
        if than := asked.union(before) - {attempt.file.id}:
            said.append(CameLater(attempt.file.id, tuple(sorted(than)), reason=reason))
    # Saying it again may overrule what was said of another file since, so repeats are kept.
    classroom.record.add(state.lesson, state.facts.news(said) if undo else said)


def keep_wall_times(classroom: Classroom, old: str, new: str) -> dict[str, datetime]:
    """Reads in a corrected zone the times that were typed in the old one. Returns the deadlines that move."""

    def moved(time: datetime | None) -> datetime | None:
        is_in_old = (
            time and time.tzname() != STATED and time.utcoffset() == in_zone(time, old).utcoffset()
        )
        return time.replace(tzinfo=parse_zone(new)) if time and is_in_old else time

    deadlines, said = {}, {"who": "", "reason": f"{old} → {new}"}
    for lesson in classroom.lessons():
        facts = classroom.lesson_facts(lesson)
        dues: list[Any] = [
            d
            for kind in (Deadline, Extension, SectionExtension, OnTime)
            for d in facts.standing(kind).values()
        ]
        times: list[Any] = list(facts.standing(HandInTime).values())
        classroom.decide(lesson, *(replace(each, due=moved(each.due), **said) for each in dues))
        classroom.decide(lesson, *(replace(each, time=moved(each.time), **said) for each in times))
        closes = facts.standing(ClosingTime).values()
        classroom.decide(
            lesson, *(replace(c, time=moved(c.time), due=moved(c.due), who="") for c in closes)
        )
        if (due := moved(facts.due)) and due != facts.due:
            deadlines[lesson] = due
    return deadlines
