"""What an instructor can decide of students and deadlines. Deciding the same again adds nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from datetime import datetime

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.installation import is_installed
from autograder.base.times import spelt
from autograder.checks import libraries
from autograder.checks.checker import NO_PYTORCH
from autograder.classroom.folder import Classroom
from autograder.classroom.review import state_of_lesson
from autograder.grades.attempts import Attempt, in_order, occasions
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.intake.roster import Student
from mytorch.language import Text


def _known_students(classroom: Classroom) -> set[str]:
    found = (state_of_lesson(classroom, each).students() for each in classroom.assignments())
    return set(classroom.facts.roster).union(*found)


def find_student(classroom: Classroom, wanted: str) -> str:
    """By number, user name or e-mail address or, if nobody shares it, by name."""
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
    """Add and update, and never remove. Returns how many were added, and how many changed."""
    roster, added, changed = classroom.facts.roster, 0, 0
    # A spreadsheet may have dropped the leading zeros of a number that we already know.
    known = {name.lstrip("0"): name for name in (_known_students(classroom) if students else ())}
    listed = {student.id for student in students}
    with database.transaction(classroom.record.db):
        for student in students:
            same = known.get(student.id.lstrip("0"), student.id)
            number = student.id if student.id in roster or same in listed else same
            before = asdict(roster[number]) if number in roster else {}
            fields = (
                before
                | {name: value for name, value in asdict(student).items() if value}
                | {"id": number}
            )
            if fields != before:
                added, changed = added + (not before), changed + bool(before)
                classroom.decide("enrol", number, **{n: v for n, v in fields.items() if n != "id"})
    return added, changed


def leave(classroom: Classroom, student: str, undo: bool = False, reason: str = "") -> None:
    if (student in classroom.facts.left) == undo:
        classroom.decide("leave", student, undo=undo, reason=reason)


def excuse(
    classroom: Classroom, lesson: str, student: str, undo: bool = False, reason: str = ""
) -> None:
    if (student in classroom.lesson_facts(lesson).excused) == undo:
        classroom.take_up(lesson)
        classroom.record.decide(lesson, "excuse", student, undo=undo, reason=reason)


def set_deadline(
    classroom: Classroom, lesson: str, due: datetime | None, percent_per_day: float | None
) -> None:
    """What is None stays as it was."""
    facts = classroom.lesson_facts(lesson)
    due, percent = (
        due or facts.due,
        facts.percent_per_day if percent_per_day is None else percent_per_day,
    )
    classroom.take_up(lesson)
    if (due, percent) != (facts.due, facts.percent_per_day):
        classroom.record.decide(
            lesson, "deadline", due=due and due.isoformat(), percent_per_day=percent
        )


def set_core(classroom: Classroom, lesson: str, core: bool) -> None:
    if core != classroom.lesson_facts(lesson).core:
        classroom.record.decide(lesson, "core", core=core)


def set_library(classroom: Classroom, lesson: str, library: libraries.Name) -> None:
    if library == "torch" and not is_installed("torch"):
        raise CourseError(NO_PYTORCH())
    if library != classroom.library_for(lesson):
        classroom.decide("library", name=lesson, library=library)


def extend(
    classroom: Classroom, lesson: str, student: str, due: datetime | None, reason: str = ""
) -> None:
    """None takes the extension back."""
    facts = classroom.lesson_facts(lesson)
    if due == facts.extensions.get(student):
        return
    if due and facts.due and due < facts.due:
        message = Text(
            "An extension cannot end before the class's deadline, {due}.",
            "연장한 마감이 반의 마감보다 이릅니다. 반의 마감: {due}",
        )
        raise CourseError(message(due=spelt(facts.due, classroom.settings.timezone)))
    classroom.take_up(lesson)
    classroom.record.decide(
        lesson, "extension", student, due=due and due.isoformat(), reason=reason
    )


def _attempt_with(state: LessonState, student: str, file: ReceivedFile) -> Attempt:
    for each in state.candidates(student):
        if file.id in (copy.id for copy in each.copies):
            return each
    message = Text("{file} is not a file of {student}.", "{student} 학생의 파일이 아닙니다: {file}")
    raise CourseError(message(file=file.handle, student=student))


def set_handed_in(
    classroom: Classroom,
    state: LessonState,
    student: str,
    time: datetime | None,
    file: ReceivedFile | None = None,
    reason: str = "",
) -> Attempt | None:
    """For this file, or else the student's latest, which is returned. None takes the time back."""
    candidates = state.candidates(student)
    if file:
        attempt: Attempt | None = _attempt_with(state, student, file)
    else:
        # Given again after a resubmission, a time is still the earlier file's.
        attempt = next((each for each in candidates if time and each.given == time), None)
        undated = [Attempt(each.copies, each.recorded, None) for each in candidates]
        ordered = in_order(undated, occasions(undated, state.lesson), state.results)
        attempt = attempt or (_attempt_with(state, student, ordered[-1].file) if ordered else None)
    given = state.facts.handed_in
    if time != (attempt.given if attempt else given.get(student)):
        targets: list[int | None] = [copy.id for copy in attempt.copies] if attempt else []
        targets += [None] * (not attempt or (not time and student in given))
        classroom.take_up(state.lesson)
        with database.transaction(classroom.record.db):
            for target in targets:
                about = {"file": target, "time": time and time.isoformat(), "reason": reason}
                state.facts.add(
                    [classroom.record.decide(state.lesson, "handed_in", student, "", **about)]
                )
    return attempt


def pick(
    classroom: Classroom,
    state: LessonState,
    student: str,
    file: ReceivedFile | None,
    reason: str = "",
) -> None:
    """None leaves the choice to the rule again."""
    among = [each.id for each in state.files_of(student)]
    about = {"file": file and _attempt_with(state, student, file).file.id, "among": among}
    before = state.facts.picks.get(student)
    if (before or file) and not (before and about.items() <= before.about.items()):
        classroom.record.decide(state.lesson, "pick", student, "", **about, reason=reason)
