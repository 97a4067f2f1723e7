"""`deadline`: sets deadlines, extensions and hand-in times."""

from argparse import Namespace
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
from autograder.classroom.grading import graded_state
from autograder.cli.options import CLASS, DUE, LATE_PENALTY, LESSON, REASON
from autograder.cli.session import Session, say, working
from autograder.lms import handin_times
from autograder.lms.time_tables import read_times
from autograder.lms.worksheet import WorksheetRow
from mytorch.language import Text


def give_times(
    classroom: Classroom, assignment: Assignment, times: dict[str, datetime] | list[WorksheetRow]
) -> None:
    if isinstance(times, list):
        classroom.decide(assignment.lesson, *(row.participant for row in times))
    state = graded_state(classroom, assignment)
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
        state = work.grade(assignment)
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
        assignment = work.course.graded(options.lesson)
        if options.student:
            students.append(_for_one_student(work, assignment, options))
        else:
            due = options.due and parse_time(
                options.due, classroom.settings.timezone, deadline=True
            )
            if options.times:
                times = read_times(options.times, classroom.state_of(assignment))
                give_times(classroom, assignment, times)
            deciding.set_deadline(classroom, assignment.lesson, due, options.late_penalty)
        show_deadline(classroom, assignment.lesson)
        work.show_grades(assignment, students)
