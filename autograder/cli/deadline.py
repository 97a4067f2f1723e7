"""`deadline`: sets deadlines, extensions and hand-in times, and says what was on time."""

from argparse import BooleanOptionalAction, Namespace
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base import database
from autograder.base.commands import Option, command
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.base.times import parse_time, spelt
from autograder.classroom import assigning, dating, deciding
from autograder.classroom.folder import Classroom
from autograder.classroom.grading import graded_state
from autograder.classroom.regrading import changes
from autograder.classroom.rules import extend_section
from autograder.cli.options import (
    CLASS,
    DUE,
    LATE_PENALTY,
    LESSON,
    REASON,
    UNCONFINED,
    UNDO,
    count,
    percent,
)
from autograder.cli.session import Session, say, working
from autograder.grades.lesson_state import LessonState
from autograder.intake.labels import ReceivedFile
from autograder.lms import handin_times
from autograder.lms.time_tables import read_times
from autograder.lms.worksheet import Worksheet
from autograder.record.decisions import Closure, Deadline, Grace, PenaltyCap, SectionExtension
from autograder.record.wording import line_of
from autograder.reports.terminal import change_lines
from mytorch.language import Text

_MOST_SHOWN = 12
_FOR_EVERYONE = ("late_penalty", "grace", "max_penalty", "times", "closes", "closed")
_ODD_OPTIONS = Text("These do not go together: {options}", "함께 쓸 수 없는 옵션입니다: {options}")
_UNCLEAR = Text(
    "Not taken, as it is not clear which file the time is for, or you have typed another. "
    "Give it with --attempt and --handed-in: {students}",
    "어느 파일의 시각인지 알 수 없거나 이미 다른 시각을 입력해서 반영하지 않은 학생입니다. "
    "--attempt와 --handed-in으로 입력하세요: {students}",
)
_HAS_A_TIME = Text(
    "{student} handed {file} in at {time}, which is late. "
    "Correct that with --handed-in, or give an extension with --due.",
    "{student} 학생의 {file} 제출 시각({time})은 마감 이후입니다. --handed-in으로 고치거나 --due로 마감을 연장하세요.",
)


def give_times(
    classroom: Classroom, assignment: Assignment, times: dict[str, datetime] | Worksheet
) -> None:
    """Records a table's times, or none of them if one is refused."""
    lesson, unclear = assignment.lesson, []
    if isinstance(times, Worksheet):
        handin_times.require_same_assignment(
            times, (f.origin for f in classroom.record.files(lesson))
        )
        classroom.decide(lesson, *times.decisions(classroom.lesson_facts(lesson)))
    state = graded_state(classroom, assignment)
    with database.transaction(classroom.record.db):
        if isinstance(times, Worksheet):
            for student, (time, file) in (found := handin_times.times_of(times, state)).items():
                dating.set_handed_in(classroom, state, student, time, file, is_typed=False)
        else:
            unclear = dating.set_times(classroom, state, times)
    taken = len(found) if isinstance(times, Worksheet) else len(times) - len(unclear)
    tell(Text("Hand-in times read: {n}", "읽은 제출 시각: {n}개")(n=taken))
    if unclear:
        tell(_UNCLEAR(students=listed(unclear)))


def _refuse_odd_options(options: Namespace) -> None:
    statements = [name for name in ("handed_in", "on_time", "disregard") if getattr(options, name)]
    if (options.handed_in or options.attempt) and not options.student:
        message = Text(
            "--handed-in and --attempt need --student.",
            "--handed-in과 --attempt는 --student와 함께 쓰세요.",
        )
    elif options.section and (not options.due or statements):
        message = Text("--section goes with --due alone.", "--section에는 --due만 함께 쓰세요.")
    elif (options.student or options.section) and (
        given := [n for n in _FOR_EVERYONE if getattr(options, n) is not None]
    ):
        message = Text(
            "{option} is for the whole class: leave --student and --section out.",
            "반 전체에 적용되는 옵션이므로 --student나 --section 없이 쓰세요: {option}",
        ).fill(option=f"--{given[0].replace('_', '-')}")
    elif options.undo and not (options.on_time or options.disregard):
        message = Text(
            "--undo takes back --on-time or --disregard. To take back a time, give 'none' for it.",
            "--undo는 --on-time이나 --disregard와 함께 씁니다. 시각을 취소하려면 none을 적으세요.",
        )
    elif options.attempt and not (options.handed_in or options.on_time):
        message = Text(
            "--attempt needs --handed-in or --on-time.",
            "--attempt는 --handed-in이나 --on-time과 함께 쓰세요.",
        )
    elif len(statements) > 1:
        message = _ODD_OPTIONS.fill(
            options=", ".join(f"--{n.replace('_', '-')}" for n in statements)
        )
    else:
        return
    raise CourseError(message())


def _on_time(
    state: LessonState, students: Sequence[str], file: ReceivedFile | None
) -> list[tuple[str, ReceivedFile]]:
    """The files that --on-time is about. For a whole class, none that has a sign of being late."""
    if not students:
        return [
            (s, each.files[0]) for s, each in deciding.doubts_of(state, state.students(), "untimed")
        ]
    found = []
    for student in students:
        attempts = state.grade_of(student).attempts
        meant = [each for each in attempts if not file or each.attempt.holds(file.id)]
        unknown = [
            each
            for each in meant
            if each.days.least < each.days.most or (each.is_late and not each.attempt.time)
        ]
        if not unknown and meant and meant[-1].is_late and (time := meant[-1].attempt.time):
            handle = meant[-1].attempt.file.handle
            raise CourseError(
                _HAS_A_TIME(student=student, file=handle, time=spelt(time, state.zone))
            )
        found += [(student, each.attempt.file) for each in unknown]
    return found


def _say_of_hand_ins(
    work: Session, assignment: Assignment, students: Sequence[str], options: Namespace
) -> Sequence[str]:
    """Records --handed-in, --on-time or --disregard. Returns the students whom that concerned."""
    classroom, state = work.classroom, graded_state(work.classroom, assignment)
    file = None
    if options.attempt:
        file = assigning.only_one(
            assigning.files_named(classroom, options.attempt), options.attempt
        ).file
    if options.disregard:
        return deciding.disregard(classroom, state, students, options.undo, options.reason)
    if options.undo:
        return dating.take_back_on_time(classroom, state, students)
    if options.on_time:
        dating.say_on_time(
            classroom, state, files := _on_time(state, students, file), options.reason
        )
        say(Text("Files that were on time: {n}", "기한 내 제출로 처리한 파일: {n}개")(n=len(files)))
        return students or sorted({student for student, _ in files})
    time = None if options.handed_in == "none" else parse_time(options.handed_in, state.zone)
    with database.transaction(classroom.record.db):
        dated = [
            dating.set_handed_in(classroom, state, s, time, file, options.reason) for s in students
        ]
    for student, attempt in zip(students, dated, strict=True):
        which = (
            attempt.file.handle if attempt else Text("the first file to come", "처음 들어올 파일")()
        )
        when = spelt(time, state.zone) if time else "?"
        say(f"{student}, {which}: {Text('handed in', '제출')()} {when}")
    return students


def _show_losses(before: LessonState, after: LessonState) -> None:
    """Names those whom a new rule costs points, which even a later deadline can."""
    is_settled = (
        each for each in changes(before, after) if not after.grade_of(each.student).doubts
    )
    if lines := list(change_lines(each for each in is_settled if each.direction < 0)):
        heading = Text("Grades that this lowers: {n}", "이 변경으로 점수가 내려간 학생: {n}명")
        say(heading(n=len(lines)), *lines[:_MOST_SHOWN], *["  …"] * (len(lines) > _MOST_SHOWN))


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
    for kind in (Grace, PenaltyCap, SectionExtension):
        for rule in facts.standing(kind).values():
            say(line_of(rule, zone))
    if facts.closes:
        closing = Text(
            "Hand-ins after {time} earn nothing.", "제출 종료 {time}, 그 뒤의 제출물은 0점"
        )
        say(closing(time=spelt(facts.closes, zone)))
    if facts.closure:
        say(
            Text(
                "It is closed, unless an extension that was given since is still running.",
                "제출이 끝난 수업입니다. 그 뒤에 마감을 연장했다면 그 기한까지 기다립니다.",
            )()
        )
    for student, time in facts.extensions.items():
        say(f"  {student}: {Text('due', '마감')()} {spelt(max(time, facts.due or time), zone)}")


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
        "--grace",
        type=count,
        metavar="MINUTES",
        help=Text(
            "lateness counts from this long after the deadline; 0 takes it back",
            "마감 뒤 이 시간(분)까지는 지각이 아닙니다. 취소하려면 0",
        ),
    ),
    Option(
        "--max-penalty",
        type=percent,
        metavar="PERCENT",
        help=Text(
            "the most that lateness costs; 100 takes it back", "지각 감점의 상한. 취소하려면 100"
        ),
    ),
    Option(
        "--closes",
        metavar="TIME",
        help=Text(
            "a hand-in after this earns 0; an extension moves it by as much; 'none' takes it back",
            "이 시각 뒤의 제출물은 0점입니다. 마감을 연장하면 이 시각도 그만큼 늦춰집니다. 취소하려면 none",
        ),
    ),
    Option(
        "--closed",
        action=BooleanOptionalAction,
        help=Text(
            "everyone has finished, so an exam's feedback may go out",
            "모든 학생이 제출을 마친 것으로 표시해, 시험의 피드백을 내보낼 수 있게 합니다",
        ),
    ),
    Option(
        "--student",
        action="append",
        default=[],
        metavar="ID",
        help=Text(
            "only for this student, and may be repeated; 'none' for a time takes it back",
            "이 학생에게만 적용합니다. 여러 번 쓸 수 있고, 시각 대신 none을 적으면 취소합니다",
        ),
    ),
    Option(
        "--section",
        action="append",
        default=[],
        metavar="NAME",
        help=Text(
            "--due is an extension for this section; may be repeated",
            "이 분반의 마감을 --due까지 연장합니다. 여러 번 쓸 수 있습니다",
        ),
    ),
    Option(
        "--on-time",
        action="store_true",
        help=Text(
            "the files whose lateness is in doubt were on time; without --student, none that seems late",
            "지각 여부를 모르는 파일을 기한 내 제출로 처리합니다. --student가 없으면 지각으로 보이는 파일은 뺍니다",
        ),
    ),
    Option(
        "--disregard",
        action="store_true",
        help=Text(
            "a status in the worksheet that is asked about has no bearing on the grade",
            "워크시트에서 확인이 필요한 제출 상태를 성적과 무관한 것으로 처리합니다",
        ),
    ),
    UNDO,
    Option(
        "--handed-in",
        metavar="TIME",
        help=Text("of the student's latest file", "그 학생이 마지막에 낸 파일의 제출 시각"),
    ),
    Option(
        "--attempt",
        metavar="FILE",
        help=Text(
            "the file that --handed-in or --on-time is for",
            "--handed-in이나 --on-time을 적용할 파일",
        ),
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
    UNCONFINED,
    example="06 --class my-class --student 20260001 --due 2027-03-05",
)
def deadline(options: Namespace) -> None:
    _refuse_odd_options(options)
    with working(options) as work:
        classroom, assignment = work.classroom, work.lesson(options.lesson)
        lesson, zone = assignment.lesson, classroom.settings.timezone
        students: Sequence[str] = [
            deciding.find_student(classroom, each) for each in options.student
        ]
        is_taken_back = options.due == "none"
        due = (
            parse_time(options.due, zone, deadline=True)
            if options.due and not is_taken_back
            else None
        )
        closes = (
            None
            if options.closes in (None, "none")
            else parse_time(options.closes, zone, deadline=True)
        )
        is_for_all = not (students or options.section)
        changed = (
            options.due,
            options.closes,
            options.late_penalty,
            options.grace,
            options.max_penalty,
        )
        is_moved = not students and any(each is not None for each in changed)
        before = (
            classroom.state_of(assignment) if is_moved and classroom.has_handins(lesson) else None
        )
        if options.times:
            give_times(
                classroom, assignment, read_times(options.times, classroom.state_of(assignment))
            )
        if options.closes:
            deciding.set_closing_time(classroom, lesson, closes, due)
        if options.closed is not None:
            classroom.decide(lesson, Closure(options.closed))
        if options.grace is not None:
            classroom.decide(lesson, Grace(options.grace, reason=options.reason))
        if options.max_penalty is not None:
            classroom.decide(lesson, PenaltyCap(options.max_penalty, reason=options.reason))
        if is_taken_back and is_for_all:
            classroom.decide(lesson, Deadline(None, classroom.lesson_facts(lesson).percent_per_day))
        if is_for_all:
            deciding.set_deadline(classroom, lesson, due, options.late_penalty)
        with database.transaction(classroom.record.db):
            for student in students if options.due else ():
                deciding.extend(classroom, lesson, student, due, options.reason)
            for section in options.section:
                extend_section(classroom, lesson, section, due, options.reason)
        if options.handed_in or options.on_time or options.disregard:
            students = _say_of_hand_ins(work, assignment, students, options)
        show_deadline(classroom, lesson)
        if before:
            _show_losses(before, classroom.state_of(assignment))
        work.show_grades(assignment, students if len(students) <= _MOST_SHOWN else ())
