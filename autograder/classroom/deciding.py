"""What an instructor can decide of students and deadlines. Deciding the same again adds nothing."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from autograder.base.errors import CourseError
from autograder.base.times import spelt
from autograder.classroom.folder import Classroom
from autograder.grades.attempts import Attempt
from autograder.grades.doubts import Doubt, DoubtKind
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.intake.roster import is_usable_id
from autograder.lms.statuses import AMOUNT, has_date
from autograder.record.decisions import (
    ClosingTime,
    Deadline,
    Disregard,
    Extension,
    Pick,
)
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text


def known_students(classroom: Classroom) -> set[str]:
    """Those on the roster, and any others who have handed something in."""
    found = (classroom.state_of(each).students() for each in classroom.assignments())
    return set(classroom.facts.roster).union(*found)


def find_student(classroom: Classroom, wanted: str) -> str:
    """A student's id, from their number, user name, e-mail address or unshared name."""
    directory = classroom.facts.directory
    if len(found := directory.numbered(wanted) or directory.named(wanted)) == 1:
        return found.pop()
    if wanted in known_students(classroom):
        return wanted
    message = Text(
        "{student!r} is not the number of one student of this class.",
        "이 반 학생의 학번이 아닙니다: {student!r}",
    )
    raise CourseError(message(student=wanted))


def set_deadline(
    classroom: Classroom, lesson: str, due: datetime | None, percent_per_day: float | None
) -> None:
    """Sets a lesson's deadline and its late penalty. What is None stays as it was."""
    facts = classroom.lesson_facts(lesson)
    before = facts.standing(Deadline).get("", Deadline())
    require_order(classroom, due, facts.closes)
    percent = before.percent_per_day if percent_per_day is None else percent_per_day
    classroom.take_up(lesson)
    classroom.decide(lesson, Deadline(due or before.due, percent))


def require_order(classroom: Classroom, due: datetime | None, closes: datetime | None) -> None:
    if due and closes and closes < due:
        message = Text(
            "Hand-ins cannot close ({closes}) before they are due ({due}). Give deadline both --due and --closes.",
            "제출 종료({closes})가 마감({due})보다 이릅니다. deadline 명령에 --due와 --closes를 함께 지정하세요.",
        )
        zone = classroom.settings.timezone
        raise CourseError(message(closes=spelt(closes, zone), due=spelt(due, zone)))


def set_closing_time(
    classroom: Classroom, lesson: str, closes: datetime | None, due: datetime | None
) -> None:
    """Sets when hand-ins close, or takes that back. `due` is a deadline that is set with it."""
    before = classroom.lesson_facts(lesson).standing(Deadline).get("", Deadline())
    require_order(classroom, due or before.due, closes)
    classroom.decide(lesson, ClosingTime(closes, closes and (due or before.due)))


def require_later(classroom: Classroom, due: datetime | None, extended: datetime | None) -> None:
    if due and extended and extended < due:
        message = Text(
            "An extension cannot end before the class's deadline, {due}.",
            "연장한 마감이 반의 마감보다 이릅니다. 반의 마감: {due}",
        )
        raise CourseError(message(due=spelt(due, classroom.settings.timezone)))


def extend(
    classroom: Classroom, lesson: str, student: str, due: datetime | None, reason: str = ""
) -> None:
    """Gives a student a later deadline. None takes that back."""
    facts = classroom.lesson_facts(lesson)
    if due == facts.extensions.get(student):
        return
    require_later(classroom, facts.due, due)
    classroom.decide(lesson, Extension(due, student=student, reason=reason))


def attempt_with(state: LessonState, student: str, file: ReceivedFile) -> Attempt:
    for each in state.candidates(student):
        if each.holds(file.id):
            return each
    message = Text("{file} is not a file of {student}.", "{student} 학생의 파일이 아닙니다: {file}")
    raise CourseError(message(file=file.handle, student=student))


def doubts_of(
    state: LessonState, students: Iterable[str], *kinds: DoubtKind
) -> Iterator[tuple[str, Doubt]]:
    """The open doubts of some kinds, each with its student. Some bear only on the slip days."""
    for student in students:
        grade = state.grade_of(student)
        left = grade.slip_days_left
        doubts = [*grade.doubts, *(left.questions if left.depends_on == state.lesson else ())]
        yield from ((student, each) for each in dict.fromkeys(doubts) if each.kind in kinds)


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
    else:  # a hand-in with no file, or what may be an extension, is too grave to be set aside for everyone
        kinds: tuple[DoubtKind, ...] = ("status", "absent") if students else ("status",)
        matters = [
            (student, each.subjects[0])
            for student, each in doubts_of(state, students or state.students(), *kinds)
            if students or student in state.facts.extensions or not has_date(each.subjects[0])
        ]
    said = (Disregard(subject, undo, student=s, reason=reason) for s, subject in sorted(matters))
    classroom.decide(state.lesson, *said)
    if not students or undo:
        # Words that only hold an amount, such as how late, are settled for the term.
        wordings = {text for _, text in matters if AMOUNT in text}
        if undo and not students:  # they may have been settled in another lesson
            wordings |= {p for each in state.facts.entries for p in each.unread if AMOUNT in p}
        classroom.decide(
            WHOLE_CLASS, *(Disregard(text, undo, reason=reason) for text in sorted(wordings))
        )
    return sorted({student for student, _ in matters})


def pick(
    classroom: Classroom,
    state: LessonState,
    student: str,
    file: ReceivedFile | None,
    reason: str = "",
) -> None:
    """Makes a file count for a student. None leaves the choice to the rule again."""
    chosen = attempt_with(state, student, file).file.id if file else None
    among = tuple(each.id for each in state.files_of(student))
    classroom.decide(state.lesson, Pick(chosen, among, student=student, reason=reason))


def owner_named(classroom: Classroom, wanted: str) -> str:
    """The student to give a file to. With no roster, any usable id makes a new one."""
    is_new = not classroom.facts.roster and is_usable_id(wanted)
    return wanted if is_new else find_student(classroom, wanted)
