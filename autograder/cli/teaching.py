"""The commands for setting up a class and handing lessons out."""

from __future__ import annotations

import os
from argparse import Namespace
from dataclasses import asdict
from datetime import datetime

from autograder import paths
from autograder.assignment import load_graded
from autograder.classroom import Classroom, Deadline, open_classroom
from autograder.cli import main
from autograder.demo import write_sample_class
from autograder.distribution import bundle, release as handouts
from autograder.errors import CourseError
from autograder.files import write_whole
from autograder.installation import command_line, program
from autograder.intake.roster import read_roster
from autograder.times import parse_time, parse_zone
from mytorch._language import Text, get_language


def init(options: Namespace) -> None:
    from autograder.gradebook import open_gradebook

    students = read_roster(options.roster) if options.roster else []
    if options.timezone:
        parse_zone(options.timezone)
    if options.course and not paths.lesson_names(options.course / "course"):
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
    from autograder.gradebook import open_gradebook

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


def deadline(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        _set_deadline(classroom, load_graded(options.lesson).lesson, options)


def release(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        lesson = paths.find_lesson(options.lesson)
        _set_deadline(classroom, lesson, options)
        handout = handouts.release(classroom, lesson, options.lang or get_language())
        print(Text("Give your students: {path}", "학생에게 줄 파일: {path}")(path=handout))
        if handouts.exchange_of(classroom):
            message = Text(
                "It is in nbgrader's exchange too, under the course {id}.",
                "nbgrader exchange에도 올렸습니다. 과목 ID: {id}",
            )
            print(message(id=classroom.settings.course_id))


def gradescope(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        write_whole(
            options.output,
            bundle.bundle(load_graded(options.lesson).lesson, classroom.settings.seed),
        )
    message = Text(
        "Upload {path} to Gradescope. It holds the class's seed, so keep it from students.",
        "Gradescope에 올릴 파일: {path}. 반의 시드가 들어 있으니 학생에게 주지 마세요.",
    )
    print(message(path=options.output))


def demo(options: Namespace) -> int:
    os.environ.pop(paths.OWN_LESSONS, None)
    print(
        Text(
            "Everyone in this class is made up. These are the commands that you would run.",
            "이 반의 학생은 모두 가상의 인물입니다. 실제로도 아래 명령을 그대로 씁니다.",
        )()
    )
    for command in write_sample_class(options.folder):
        print(f"\n$ {program()} {command_line(command)}", flush=True)
        if failed := main(command):
            return failed
    print("\n" + Text("To mark the answers in words:", "서술형 답안을 채점하려면:")())
    print(f"  {program()} formgrader --class {command_line([options.folder / 'class'])}")
    return 0
