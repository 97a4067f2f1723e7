"""The commands for setting up a class and handing lessons out."""

from __future__ import annotations

import os
from argparse import Namespace
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.installation import command_line, program
from autograder.base.times import parse_time, parse_zone
from autograder.classroom.folder import Classroom, Deadline, open_classroom
from autograder.cli.options import CLASS, DUE, LATE_PENALTY, LESSON, OUTPUT, OWN_LESSONS
from autograder.cli.sample_class import write_sample_class
from autograder.distribution import bundle, release as handouts
from autograder.intake.roster import read_roster
from autograder.lessons import course
from mytorch.language import LANGUAGES, Text, get_language


@command(
    Text(
        "make a class folder, or update its roster and settings",
        "반 폴더를 만들거나 명단과 설정을 갱신합니다",
    ),
    Option("classroom", type=Path, metavar="CLASS"),
    Option(
        "--roster",
        type=Path,
        metavar="FILE",
        help=Text(
            "CSV or xlsx, with student numbers and names", "학번과 이름이 있는 CSV 또는 xlsx"
        ),
    ),
    Option(
        "--timezone",
        metavar="ZONE",
        help=Text("for times that name none", "시간대를 적지 않은 시각에 쓸 시간대"),
    ),
    Option(
        "--exchange",
        type=Path,
        metavar="DIR",
        help=Text("nbgrader's exchange folder", "nbgrader의 exchange 폴더"),
    ),
    OWN_LESSONS,
    example="my-class --roster roster.xlsx --timezone Asia/Seoul",
)
def init(options: Namespace) -> None:
    from autograder.classroom.gradebook import open_gradebook

    students = read_roster(options.roster) if options.roster else []
    if options.timezone:
        parse_zone(options.timezone)
    if options.course and not course.Course((options.course,)).names():
        message = Text(
            "{folder} has no lessons. mytorch-course new starts one.",
            "수업이 없는 폴더입니다. mytorch-course new로 만드세요: {folder}",
        )
        raise CourseError(message(folder=options.course))
    with open_classroom(options.classroom, create=True) as classroom:
        settings = classroom.settings
        settings.timezone = options.timezone or settings.timezone
        settings.exchange = (
            str(options.exchange.resolve()) if options.exchange else settings.exchange
        )
        settings.own_lessons = (
            str(options.course.resolve()) if options.course else settings.own_lessons
        )
        added, changed = classroom.enrol([asdict(student) for student in students])
        classroom.save()
        with open_gradebook(classroom.gradebook) as book:
            book.enrol(settings.roster)
    summary = Text(
        "{root}: {n} students ({added} added, {changed} updated)",
        "{root}: 학생 {n}명 (추가 {added}명, 변경 {changed}명)",
    )
    print(summary(root=classroom.root, n=len(settings.roster), added=added, changed=changed))


def _set_deadline(classroom: Classroom, lesson: str, options: Namespace) -> None:
    from autograder.classroom.gradebook import open_gradebook

    settings, student = classroom.settings, getattr(options, "student", None)
    handed_in = getattr(options, "handed_in", None)
    if (handed_in or student) and student not in (
        *settings.roster,
        *classroom.students_with(lesson),
    ):
        message = Text(
            "--student must name a student of this class, not {student!r}.",
            "--student에 이 반 학생의 학번을 적으세요. 지금 값: {student!r}",
        )
        raise CourseError(message(student=student))
    if student and options.late_penalty is not None:
        raise CourseError(
            Text(
                "--late-penalty is for the whole class: leave --student out.",
                "--late-penalty는 반 전체에 적용됩니다. --student 없이 쓰세요.",
            )()
        )
    deadline = settings.deadlines.setdefault(lesson, Deadline())
    if options.due and student:
        later = parse_time(options.due, settings.timezone)
        if deadline.due and later < datetime.fromisoformat(deadline.due):
            message = Text(
                "An extension cannot end before the class's deadline, {due}.",
                "연장한 마감이 반의 마감보다 이릅니다. 반의 마감: {due}",
            )
            raise CourseError(message(due=deadline.due))
        deadline.extensions[student] = later.isoformat()
    elif options.due:
        deadline.due = parse_time(options.due, settings.timezone).isoformat()
    if handed_in and student:
        deadline.handed_in[student] = parse_time(handed_in, settings.timezone).isoformat()
    if options.late_penalty is not None:
        deadline.percent_per_day = options.late_penalty
    classroom.save()
    with open_gradebook(classroom.gradebook) as book:
        book.take_lesson(classroom, lesson)
    if deadline.due:
        print(
            Text(
                "Due {due}; {percent:g}% off for each day late.",
                "마감 {due}, 하루 늦을 때마다 {percent:g}% 감점",
            )(due=deadline.due, percent=deadline.percent_per_day)
        )
    for words, times in (
        (Text("due", "마감"), deadline.extensions),
        (Text("handed in", "제출"), deadline.handed_in),
    ):
        for each, time in times.items():
            print(f"  {each}: {words()} {time}")


@command(
    Text(
        "change a deadline, give an extension, or set a hand-in time",
        "마감을 바꾸거나, 한 학생의 마감을 연장하거나, 제출 시각을 입력합니다",
    ),
    CLASS,
    LESSON,
    DUE,
    LATE_PENALTY,
    Option(
        "--student",
        help=Text(
            "apply --due or --handed-in to this student", "--due나 --handed-in을 적용할 학생"
        ),
    ),
    Option("--handed-in", metavar="TIME"),
    example="06 --class my-class --student 20260001 --due 2027-03-05",
)
def deadline(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        _set_deadline(classroom, classroom.course.graded(options.lesson).lesson, options)


@command(
    Text(
        "make what students get: the notebooks and the kit", "학생에게 줄 노트북과 키트를 만듭니다"
    ),
    CLASS,
    LESSON,
    DUE,
    LATE_PENALTY,
    Option(
        "--lang",
        choices=LANGUAGES,
        help=Text("of the notebook in the exchange", "exchange에 올릴 노트북의 언어"),
    ),
    example='06 --class my-class --due "2027-03-01 23:59 KST"',
)
def release(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        lesson = classroom.course.find(options.lesson)
        _set_deadline(classroom, lesson, options)
        handout = handouts.release(classroom, lesson, options.lang or get_language())
        print(Text("Give your students: {path}", "학생에게 줄 파일: {path}")(path=handout))
        if handouts.exchange_of(classroom):
            message = Text(
                "It is in nbgrader's exchange too, under the course {id}.",
                "nbgrader exchange에도 올렸습니다. 과목 ID: {id}",
            )
            print(message(id=classroom.settings.course_id))


@command(
    Text("make a Gradescope autograder", "Gradescope 자동 채점기를 만듭니다"),
    CLASS,
    LESSON,
    OUTPUT,
    example="06 --class my-class -o autograder.zip",
)
def gradescope(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        write_whole(
            options.output,
            bundle.bundle(
                classroom.course,
                classroom.course.graded(options.lesson).lesson,
                classroom.settings.seed,
            ),
        )
    message = Text(
        "Upload {path} to Gradescope. It holds the class's seed, so keep it from students.",
        "Gradescope에 올릴 파일: {path}. 반의 시드가 들어 있으니 학생에게 주지 마세요.",
    )
    print(message(path=options.output))


@command(
    Text(
        "take a made-up class from roster to exported grades",
        "가상의 반으로 명단부터 성적 내보내기까지 보여 줍니다",
    ),
    Option("folder", nargs="?", type=Path, default=Path("demo-class"), metavar="DIR"),
    example="",
)
def demo(options: Namespace) -> int:
    from autograder.cli import main

    print(
        Text(
            "Everyone in this class is made up. These are the commands that you would run.",
            "이 반의 학생은 모두 가상의 인물입니다. 실제로도 아래 명령을 그대로 씁니다.",
        )()
    )
    own = os.environ.pop(course.OWN_LESSONS, None)  # the made-up answers are to our own lesson
    try:
        for step in write_sample_class(options.folder):
            print(f"\n$ {program()} {command_line(step)}", flush=True)
            if failed := main(step):
                return failed
    finally:
        os.environ.update({course.OWN_LESSONS: own} if own else {})
    print("\n" + Text("To mark the answers in words:", "서술형 답안을 채점하려면:")())
    print(f"  {program()} formgrader --class {command_line([options.folder / 'class'])}")
    return 0
