"""The commands for deciding: whose a file is, which attempt counts, deadlines, and who is let off."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base import database
from autograder.base.commands import Option, command
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.times import parse_time, spelt
from autograder.classroom import assigning, deciding
from autograder.classroom.folder import Classroom
from autograder.classroom.review import RunOptions, run_files, state_of_lesson
from autograder.cli.options import (
    CLASS,
    DUE,
    LATE_PENALTY,
    LESSON,
    ONE_LESSON,
    REASON,
    STUDENT,
    UNDO,
)
from autograder.cli.session import Session, say, working
from autograder.grades.scoring import STATUS_WORDS
from autograder.intake.roster import is_usable_id
from autograder.lms import handin_times
from autograder.lms.moodle import Participant
from mytorch.language import Text

_FILE = Option(
    "file",
    metavar="FILE",
    help=Text(
        "such as file-12, or any part of its name that no other has",
        "file-12 같은 번호, 또는 다른 파일과 겹치지 않는 이름의 일부",
    ),
)


def _show_standing(work: Session, assignment: Assignment, students: Sequence[str]) -> None:
    state = work.review(assignment).state
    for each in map(state.student_grade, students):
        grade = (
            STATUS_WORDS[each.status]()
            if each.grade is None
            else f"{each.grade:g} / {state.most:g}"
        )
        say(f"  {assignment.lesson}  {f'{each.student} {each.name}'.strip()}: {grade}")


def _owner(classroom: Classroom, wanted: str) -> str:
    is_new = not classroom.facts.roster and is_usable_id(wanted)
    return wanted if is_new else deciding.find_student(classroom, wanted)


@command(
    Text(
        "say whose a file is, or correct that; name several students for a group",
        "파일의 주인을 지정하거나 고칩니다. 조별 제출물이면 조원을 모두 적으세요",
    ),
    CLASS,
    _FILE,
    Option("students", nargs="*", default=[], metavar="STUDENT"),
    Option(
        "--nobody",
        action="store_true",
        help=Text("set the file aside: it counts for nobody", "누구의 성적에도 반영하지 않습니다"),
    ),
    UNDO,
    REASON,
    example="file-12 20260007 --class my-class",
)
def assign(options: Namespace) -> None:
    if bool(options.students) + options.nobody + options.undo != 1:
        message = Text(
            "Name a student, or give --nobody or --undo.",
            "학번을 적거나, --nobody 또는 --undo를 쓰세요.",
        )
        raise CourseError(message())
    with working(options) as work:
        classroom = work.classroom
        students = sorted({_owner(classroom, each) for each in options.students})
        found = assigning.meant_by(classroom, options.file, several=not students)
        earlier = {
            each: state_of_lesson(classroom, each).owners for each in classroom.assignments()
        }
        for state, file in found:
            before = state.owners[file.id].students
            for student in (s for s in students if s not in before and state.files_of(s)):
                warning = Text(
                    "Warning: {student} has another hand-in for {lesson}, and the later one counts.",
                    "경고: {student} 학생은 {lesson} 제출물이 또 있어, 나중에 낸 것을 반영합니다.",
                )
                tell(warning(student=student, lesson=state.lesson))
        assigning.assign(classroom, found, None if options.undo else students, options.reason)
        for assignment, owners in earlier.items():  # an account's other files may have moved too
            now, touched = state_of_lesson(classroom, assignment), set[str]()
            for number, file in now.files.items():
                was, owned = owners[number].students, now.owners[number].students
                if was != owned or any(each.file.id == number for each in found):
                    say(
                        f"{file.handle}  {file.label} → {', '.join(owned) or Text('nobody', '주인 없음')()}"
                    )
                    touched.update(was, owned)
            _show_standing(work, assignment, sorted(touched))


@command(
    Text(
        "choose which of a student's attempts counts",
        "한 학생의 제출물 중 성적에 반영할 것을 고릅니다",
    ),
    CLASS,
    _FILE,
    Option(
        "--student", help=Text("of a group, only this member", "조원 중 이 학생에게만 적용합니다")
    ),
    UNDO,
    REASON,
    example="file-12 --class my-class",
)
def pick(options: Namespace) -> None:
    with working(options) as work:
        classroom = work.classroom
        state, file = assigning.only_one(
            assigning.files_named(classroom, options.file), options.file
        )
        students = state.owners[file.id].students
        if not students:
            message = Text(
                "{file} belongs to nobody. Assign it first.",
                "주인이 없는 파일입니다. 먼저 assign으로 지정하세요: {file}",
            )
            raise CourseError(message(file=file.handle))
        students = (
            (deciding.find_student(classroom, options.student),) if options.student else students
        )
        with database.transaction(classroom.record.db):
            for student in students:
                deciding.pick(
                    classroom, state, student, None if options.undo else file, options.reason
                )
        _show_standing(work, state.assignment, students)


@command(
    Text("excuse a student from a lesson", "한 학생에게 수업 하나를 면제합니다"),
    CLASS,
    LESSON,
    STUDENT,
    UNDO,
    REASON,
    example='06 20260007 --class my-class --reason "in hospital"',
)
def excuse(options: Namespace) -> None:
    with working(options) as work:
        assignment = work.classroom.course.graded(options.lesson)
        student = deciding.find_student(work.classroom, options.student)
        deciding.excuse(work.classroom, assignment.lesson, student, options.undo, options.reason)
        _show_standing(work, assignment, [student])


@command(
    Text(
        "note that a student has left; their work is kept",
        "수강을 취소한 학생으로 표시합니다. 제출물은 보관됩니다",
    ),
    CLASS,
    STUDENT,
    UNDO,
    REASON,
    example="20260007 --class my-class",
)
def leave(options: Namespace) -> None:
    with working(options) as work:
        student = deciding.find_student(work.classroom, options.student)
        deciding.leave(work.classroom, student, options.undo, options.reason)
        status = Text("back in the class", "다시 수강 중") if options.undo else STATUS_WORDS["left"]
        say(f"{student} {work.classroom.facts.name_of(student)}".strip() + f": {status()}")
        work.review_all()


@command(
    Text(
        "show a student's attempts, and who decided what and when",
        "한 학생의 제출물과, 누가 언제 무엇을 정했는지 보여 줍니다",
    ),
    CLASS,
    STUDENT,
    ONE_LESSON,
    example="20260007 --class my-class --lesson 06",
)
def history(options: Namespace) -> None:
    from autograder.reports.history import history

    with working(options) as work:
        student = deciding.find_student(work.classroom, options.student)
        say(f"{student} {work.classroom.facts.name_of(student)}")
        for review in work.reviews(work.assignments(options.lesson)):
            say("", *history(work.classroom, review.state, student))


def give_times(
    classroom: Classroom, assignment: Assignment, times: dict[str, datetime] | list[Participant]
) -> None:
    if isinstance(times, list):
        handin_times.take_participants(classroom, assignment.lesson, times)
    run_files(classroom, state := state_of_lesson(classroom, assignment), RunOptions())
    with database.transaction(classroom.record.db):
        found = handin_times.times_of(times, state) if isinstance(times, list) else times
        for student, time in found.items():
            deciding.set_handed_in(classroom, state, student, time)
    tell(Text("Hand-in times read: {n}", "읽은 제출 시각: {n}개")(n=len(found)))
    if isinstance(times, list) and len(found) < sum(bool(each.time) for each in times):
        message = Text(
            "The others are known already, or may be for other files. Give grade the worksheet together with its zip.",
            "나머지는 이미 알고 있거나 다른 파일의 시각일 수 있습니다. "
            "워크시트는 함께 받은 zip과 같이 grade에 넘기세요.",
        )
        tell(message())


def _refuse_odd_options(options: Namespace) -> None:
    if (options.handed_in or options.attempt) and not options.student:
        message = Text(
            "--handed-in and --attempt need --student.",
            "--handed-in과 --attempt는 --student와 함께 쓰세요.",
        )
    elif options.student and (options.late_penalty is not None or options.times):
        message = Text(
            "--late-penalty and --times are for the whole class: leave --student out.",
            "--late-penalty와 --times는 반 전체에 적용됩니다. --student 없이 쓰세요.",
        )
    else:
        return
    raise CourseError(message())


def _for_one_student(work: Session, assignment: Assignment, options: Namespace) -> str:
    classroom, zone = work.classroom, work.classroom.settings.timezone
    student = deciding.find_student(classroom, options.student)
    due, time = (
        None if text in (None, "none") else parse_time(text, zone, deadline=is_deadline)
        for text, is_deadline in ((options.due, True), (options.handed_in, False))
    )
    file = (
        options.attempt
        and assigning.only_one(
            assigning.files_named(classroom, options.attempt), options.attempt
        ).file
    )
    if options.handed_in:
        state = work.review(assignment).state
    with database.transaction(classroom.record.db):
        if options.due:
            deciding.extend(classroom, assignment.lesson, student, due, options.reason)
        if options.handed_in:
            attempt = deciding.set_handed_in(classroom, state, student, time, file, options.reason)
            due = classroom.lesson_facts(assignment.lesson).due
            if attempt and attempt.is_marked_late and time and due and time <= due:
                warning = Text(
                    "Warning: the file is marked LATE, but this time is before the deadline.",
                    "경고: LATE로 표시된 파일인데, 입력한 시각은 마감 전입니다.",
                )
                tell(warning())
            which = (
                attempt.file.handle
                if attempt
                else Text("the first file to come", "처음 들어올 파일")()
            )
            say(
                f"{student}, {which}: {Text('handed in', '제출')()} {spelt(time, zone) if time else '?'}"
            )
    return student


def show_deadline(classroom: Classroom, lesson: str) -> None:
    facts, zone = classroom.lesson_facts(lesson), classroom.settings.timezone
    if facts.due:
        message = Text(
            "Due {due}; {percent:g}% off for each day late.",
            "마감 {due}, 하루 늦을 때마다 {percent:g}% 감점",
        )
        say(message(due=spelt(facts.due, zone), percent=facts.percent_per_day))
    elif facts.extensions or facts.percent_per_day:
        say(
            Text(
                "There is no deadline yet, so nobody is late.",
                "마감을 정하지 않아 지각으로 처리되는 학생이 없습니다.",
            )()
        )
    for student, time in facts.extensions.items():
        say(f"  {student}: {Text('due', '마감')()} {spelt(facts.due_for(student) or time, zone)}")


@command(
    Text(
        "change a deadline, give an extension, or set hand-in times",
        "마감을 바꾸거나, 한 학생의 마감을 연장하거나, 제출 시각을 입력합니다",
    ),
    CLASS,
    LESSON,
    DUE,
    LATE_PENALTY,
    Option(
        "--student",
        help=Text(
            "apply --due or --handed-in to this student; 'none' takes either back",
            "--due나 --handed-in을 적용할 학생. 시각 대신 none을 적으면 취소합니다",
        ),
    ),
    Option(
        "--handed-in",
        metavar="TIME",
        help=Text("of the student's latest file", "그 학생의 마지막 파일의 제출 시각"),
    ),
    Option(
        "--attempt",
        metavar="FILE",
        help=Text("another file for --handed-in", "--handed-in을 적용할 다른 파일"),
    ),
    Option(
        "--times",
        type=Path,
        metavar="FILE",
        help=Text(
            "CSV or xlsx of students and hand-in times", "학번과 제출 시각이 적힌 CSV 또는 xlsx"
        ),
    ),
    REASON,
    example="06 --class my-class --student 20260001 --due 2027-03-05",
)
def deadline(options: Namespace) -> None:
    _refuse_odd_options(options)
    with working(options) as work:
        classroom, students = work.classroom, []
        assignment = classroom.course.graded(options.lesson)
        if options.student:
            students.append(_for_one_student(work, assignment, options))
        else:
            due = options.due and parse_time(
                options.due, classroom.settings.timezone, deadline=True
            )
            if options.times:
                give_times(
                    classroom,
                    assignment,
                    handin_times.read_times(options.times, state_of_lesson(classroom, assignment)),
                )
            deciding.set_deadline(classroom, assignment.lesson, due, options.late_penalty)
        show_deadline(classroom, assignment.lesson)
        _show_standing(work, assignment, students)
