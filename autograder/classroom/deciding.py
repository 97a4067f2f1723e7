"""What an instructor can decide of students and deadlines. Deciding the same again adds nothing."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from functools import partial

from autograder.assignment import Assignment
from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.installation import is_installed
from autograder.base.times import spelt
from autograder.classroom.folder import Classroom
from autograder.grades.attempts import Attempt, follows
from autograder.grades.doubts import Doubt, DoubtKind
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.intake.roster import Student, is_usable_id
from autograder.record.decisions import (
    CameLater,
    Deadline,
    Disregard,
    Enrolment,
    Extension,
    HandInTime,
    LibraryChoice,
    OnTime,
    Pick,
)
from autograder.record.store import WHOLE_CLASS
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


def _known_students(classroom: Classroom) -> set[str]:
    found = (classroom.state_of(each).students() for each in classroom.assignments())
    return set(classroom.facts.roster).union(*found)


def find_student(classroom: Classroom, wanted: str) -> str:
    """A student's id, from their number, user name, e-mail address or unshared name."""
    directory = classroom.facts.directory
    if len(found := directory.numbered(wanted) or directory.named(wanted)) == 1:
        return found.pop()
    if wanted in _known_students(classroom):
        return wanted
    message = Text(
        "{student!r} is not the number of one student of this class.",
        "이 반 학생의 학번이 아닙니다: {student!r}",
    )
    raise CourseError(message(student=wanted))


def enrol(classroom: Classroom, students: Sequence[Student]) -> tuple[int, int]:
    """Adds and updates students, and removes none. Returns how many were added, and how many changed."""
    before, enrolments = classroom.facts.standing(Enrolment), []
    # A spreadsheet may have dropped the leading zeros of a number that we already know.
    known = {name.lstrip("0"): name for name in (_known_students(classroom) if students else ())}
    listed = {student.id for student in students}
    for student in students:
        same = known.get(student.id.lstrip("0"), student.id)
        number = student.id if student.id in before or same in listed else same
        given = {name: value for name, value in asdict(student).items() if value and name != "id"}
        enrolments.append(replace(before.get(number, Enrolment(student=number)), who="", **given))
    news = classroom.facts.news(enrolments)
    classroom.decide(WHOLE_CLASS, *news)
    changed = sum(each.student in before for each in news)
    return len(news) - changed, changed


def set_deadline(
    classroom: Classroom, lesson: str, due: datetime | None, percent_per_day: float | None
) -> None:
    """Sets a lesson's deadline and its late penalty. What is None stays as it was."""
    facts = classroom.lesson_facts(lesson)
    percent = facts.percent_per_day if percent_per_day is None else percent_per_day
    classroom.take_up(lesson)
    classroom.decide(lesson, Deadline(due or facts.due, percent))


def set_library(classroom: Classroom, assignment: Assignment, library: str) -> None:
    if not is_installed(library):
        raise CourseError(assignment.checker.notes.not_installed())
    if library != classroom.library_for(assignment):
        classroom.decide(WHOLE_CLASS, LibraryChoice(assignment.lesson, library))


def extend(
    classroom: Classroom, lesson: str, student: str, due: datetime | None, reason: str = ""
) -> None:
    """Gives a student a later deadline. None takes that back."""
    facts = classroom.lesson_facts(lesson)
    if due == facts.extensions.get(student):
        return
    if due and facts.due and due < facts.due:
        message = Text(
            "An extension cannot end before the class's deadline, {due}.",
            "연장한 마감이 반의 마감보다 이릅니다. 반의 마감: {due}",
        )
        raise CourseError(message(due=spelt(facts.due, classroom.settings.timezone)))
    classroom.decide(lesson, Extension(due, student=student, reason=reason))


def _attempt_with(state: LessonState, student: str, file: ReceivedFile) -> Attempt:
    for each in state.candidates(student):
        if each.holds(file.id):
            return each
    message = Text("{file} is not a file of {student}.", "{student} 학생의 파일이 아닙니다: {file}")
    raise CourseError(message(file=file.handle, student=student))


def _latest_attempt(state: LessonState, student: str, time: datetime | None) -> Attempt | None:
    """The attempt that a time for a student's "latest file" is for, or is taken back from."""
    dated = [each for each in state.candidates(student) if each.given]
    # Given again after a resubmission, a time is still the earlier file's.
    if earlier := [each for each in dated if each.given == time or (not time and len(dated) == 1)]:
        return earlier[0]
    said, meant = state.late_rule(student).on_time_for, state.latest_attempts(student)
    meant = [each for each in meant if not (each.time or said(each))] or meant
    if len({each.file.digest for each in meant}) > 1:
        files = ", ".join(each.file.handle for each in meant)
        raise CourseError(_WHICH_FILE(student=student, files=files))
    return meant[0] if meant else None


def set_times(classroom: Classroom, state: LessonState, times: Mapping[str, datetime]) -> list[str]:
    """Dates each student's latest file. Returns those of whom it is not known which that is."""
    unclear = []
    with database.transaction(classroom.record.db):
        for student, time in times.items():
            meant = state.latest_attempts(student, time)
            if len(meant) > 1:
                unclear.append(student)
            else:
                set_handed_in(classroom, state, student, time, meant[0].file if meant else None)
    return unclear


def _within_its_day(time: datetime, by: datetime, state: LessonState) -> datetime:
    """A date alone stands for the end of that day, but not for later than the file was here."""
    is_a_date = (time.hour, time.minute, time.second) == (23, 59, 59)
    is_now = abs(time - state.now) < timedelta(minutes=1)
    return min(time, by) if (is_a_date or is_now) and by > time - timedelta(days=1) else time


def set_handed_in(
    classroom: Classroom,
    state: LessonState,
    student: str,
    time: datetime | None,
    file: ReceivedFile | None = None,
    reason: str = "",
) -> Attempt | None:
    """Dates a file, or else the student's latest, and returns its attempt. None takes a time back."""
    attempt = _attempt_with(state, student, file) if file else _latest_attempt(state, student, time)
    given, said = state.facts.handed_in, partial(HandInTime, student=student, reason=reason)
    if time:
        time = _within_its_day(time, attempt.seen if attempt else state.now, state)
    if time and time > state.now:
        raise CourseError(_IN_THE_FUTURE(time=spelt(time, state.zone)))
    if time == (attempt.given if attempt else given.get(student)):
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
        times = [*(said(each, None) for each in others), said(holder.file.id, time)]
    classroom.take_up(state.lesson)
    classroom.record.add(state.lesson, times)
    return attempt


def doubts_of(
    state: LessonState, students: Iterable[str], *kinds: DoubtKind
) -> Iterator[tuple[str, Doubt]]:
    """The open doubts of some kinds, each with its student."""
    for student in students:
        yield from (
            (student, each) for each in state.grade_of(student).doubts if each.kind in kinds
        )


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
    files: Iterable[ReceivedFile],
    undo: bool = False,
    reason: str = "",
) -> None:
    """Records that each file came after those of its owner's whose order was in doubt."""
    said = []
    for file in files:
        for student in state.owners[file.id].students:
            attempt = _attempt_with(state, student, file)
            if undo:
                said += [CameLater(copy.id, ()) for copy in attempt.copies]
                continue
            asked = [f.id for _, each in doubts_of(state, [student], "order") for f in each.files]
            if attempt.file.id not in asked:
                later = state.facts.came_later
                others = (each for each in state.candidates(student) if each is not attempt)
                asked = [
                    each.file.id
                    for each in others
                    if not follows(each, attempt, {}) and not follows(attempt, each, later)
                ]
            before = state.facts.came_later.get(attempt.file.id)
            if than := {*asked, *(before.than if before else ())} - {attempt.file.id}:
                said.append(CameLater(attempt.file.id, tuple(sorted(than)), reason=reason))
    # Saying it again may overrule what was said of another file since, so repeats are kept.
    classroom.record.add(state.lesson, state.facts.news(said) if undo else said)


def disregard(
    classroom: Classroom,
    state: LessonState,
    students: Sequence[str],
    undo: bool = False,
    reason: str = "",
) -> list[str]:
    """Sets aside what worksheets say that is open, of some students or of all. Returns whom that concerned."""
    if undo:
        matters = [each for each in state.facts.disregarded if not students or each[0] in students]
    else:  # a hand-in with no file is too grave to be set aside for everyone at once
        kinds: tuple[DoubtKind, ...] = ("status", "absent") if students else ("status",)
        open_doubts = doubts_of(state, students or state.students(), *kinds)
        matters = [(student, each.subjects[0]) for student, each in open_doubts]
    said = (Disregard(subject, undo, student=s, reason=reason) for s, subject in sorted(matters))
    classroom.decide(state.lesson, *said)
    return sorted({student for student, _ in matters})


def pick(
    classroom: Classroom,
    state: LessonState,
    student: str,
    file: ReceivedFile | None,
    reason: str = "",
) -> None:
    """Makes a file count for a student. None leaves the choice to the rule again."""
    chosen = _attempt_with(state, student, file).file.id if file else None
    among = tuple(each.id for each in state.files_of(student))
    classroom.decide(state.lesson, Pick(chosen, among, student=student, reason=reason))


def owner_named(classroom: Classroom, wanted: str) -> str:
    """The student to give a file to. With no roster, any usable id makes a new one."""
    is_new = not classroom.facts.roster and is_usable_id(wanted)
    return wanted if is_new else find_student(classroom, wanted)
