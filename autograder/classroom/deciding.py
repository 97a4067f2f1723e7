"""What an instructor can decide of students and deadlines. Deciding the same again adds nothing."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import datetime

from autograder.assignment import Assignment
from autograder.base.errors import CourseError
from autograder.base.installation import is_installed
from autograder.base.times import spelt
from autograder.classroom.folder import Classroom
from autograder.grades.attempts import Attempt, in_order, occasions
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.intake.roster import Student, is_usable_id
from autograder.record.decisions import (
    Deadline,
    Enrolment,
    Extension,
    HandInTime,
    LibraryChoice,
    Pick,
)
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text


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


def _attempt_for_a_time(state: LessonState, student: str, time: datetime | None) -> Attempt | None:
    """The student's latest attempt, unless an earlier one was given this very time before."""
    candidates = state.candidates(student)
    if earlier := next((each for each in candidates if time and each.given == time), None):
        return earlier
    undated = [replace(each, given=None) for each in candidates]
    ordered = in_order(undated, occasions(undated, state.lesson), state.results)
    return _attempt_with(state, student, ordered[-1].file) if ordered else None


def set_handed_in(
    classroom: Classroom,
    state: LessonState,
    student: str,
    time: datetime | None,
    file: ReceivedFile | None = None,
    reason: str = "",
) -> Attempt | None:
    """Dates a file, or else the student's latest, and returns its attempt. None takes a time back."""
    attempt = (
        _attempt_with(state, student, file) if file else _attempt_for_a_time(state, student, time)
    )
    given = state.facts.handed_in
    if time != (attempt.given if attempt else given.get(student)):
        targets: list[int | None] = [copy.id for copy in attempt.copies] if attempt else []
        if not attempt or (not time and student in given):
            targets.append(None)
        classroom.take_up(state.lesson)
        times = [HandInTime(each, time, student=student, reason=reason) for each in targets]
        classroom.record.add(state.lesson, times)
    return attempt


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
