"""The commands from hand-in to marked answers."""

from __future__ import annotations

import contextlib
import json
import os
import secrets
import socket
import sys
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from autograder.base.commands import Option, command, positive
from autograder.base.errors import CourseError
from autograder.classroom import collecting
from autograder.classroom.folder import Classroom, Deadline, open_classroom
from autograder.classroom.results import Result
from autograder.cli.options import CLASS, LESSON
from autograder.distribution.release import collect
from autograder.intake.matching import Handin, Unmatched
from autograder.runner.limits import PROTECTIONS
from autograder.student.jupyter import SERVER_OPTIONS, open_jupyterlab
from mytorch.language import Text


@contextlib.contextmanager
def _progress(total: int) -> Iterator[Callable[[], None]]:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        yield partial(bar.advance, bar.add_task(Text("Grading", "채점 중")(), total=total))


def _handins(
    classroom: Classroom, lesson: str, options: Namespace, scratch: Path
) -> tuple[dict[str, Handin], list[Unmatched]]:
    held = (
        {} if options.paths else {student: Handin() for student in classroom.students_with(lesson)}
    )
    places = options.paths or list(filter(None, [collect(classroom, lesson)]))
    found, unmatched = (
        collecting.find_handins(classroom, lesson, places, scratch)
        if places
        else ({}, collecting.unmatched_in(classroom, lesson))
    )
    handins = {
        student: each
        for student, each in (held | found).items()
        if options.student in (None, student)
    }
    if not handins and not unmatched:
        raise CourseError(
            Text(
                "There are no hand-ins. Name an LMS's zip, or a folder of <student>/<any name>.ipynb.",
                "제출물이 없습니다. LMS에서 받은 zip이나, <학번>/<파일>.ipynb가 든 폴더를 지정하세요.",
            )()
        )
    return handins, unmatched


def _untimed(deadline: Deadline | None, results: Sequence[Result]) -> list[str]:
    return [
        result.student + " (Canvas: LATE)" * bool(result.origin.get("late"))
        for result in results
        if deadline
        and deadline.due
        and not (result.problem or result.timestamp or result.student in deadline.handed_in)
    ]


def _cores() -> int:
    if sys.platform == "linux":  # a container may have fewer than the machine
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@command(
    Text(
        "grade hand-ins into nbgrader's gradebook", "제출물을 채점해 nbgrader 성적부에 기록합니다"
    ),
    CLASS,
    LESSON,
    Option(
        "paths",
        nargs="*",
        default=[],
        type=Path,
        metavar="PATH",
        help=Text(
            "an LMS's zip, or a folder; default: the exchange, and what the class holds",
            "LMS에서 받은 zip이나 폴더. 기본값: exchange와 반 폴더에 있는 제출물",
        ),
    ),
    Option("--student", help=Text("grade only this student", "이 학생만 채점합니다")),
    Option(
        "--json",
        action="store_true",
        help=Text("print the results as JSON", "결과를 JSON으로 출력합니다"),
    ),
    Option(
        "--jobs",
        type=positive,
        metavar="N",
        help=Text("default: one for each core", "기본값: 코어 수"),
    ),
    Option(
        "--force",
        action="store_true",
        help=Text(
            "also run hand-ins that have not changed", "바뀌지 않은 제출물도 다시 실행합니다"
        ),
    ),
    Option(
        "--scheduler",
        metavar="ADDRESS",
        help=Text("run on this Dask cluster", "이 Dask 클러스터에서 실행합니다"),
    ),
    example="06 submissions.zip --class my-class",
)
def grade(options: Namespace) -> None:
    from autograder.classroom.grading import Grader
    from autograder.reports.terminal import class_table

    with contextlib.ExitStack() as stack:
        classroom = stack.enter_context(open_classroom(options.classroom, create=True))
        assignment = classroom.course.graded(options.lesson)
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="mytorch-unpacked-")))
        handins, unmatched = _handins(classroom, assignment.lesson, options, scratch)
        grader = Grader(classroom, assignment, options.force, secrets=[*options.paths, scratch])
        jobs = _cores()
        if options.scheduler:
            from autograder.classroom import cluster

            client, jobs = cluster.connect(options.scheduler)
            grader.elsewhere = partial(cluster.RemoteRunner, stack.enter_context(client))
        results = grader.grade(
            handins, options.jobs or jobs, stack.enter_context(_progress(len(handins)))
        )
    warning = Text(
        "Warning: here nothing firmly keeps student code from {what}.",
        "경고: 이 시스템에서는 학생 코드에서 다음을 확실히 막지 못합니다: {what}",
    )
    for name, in_force in grader.protections.items():
        if not in_force:
            print(warning(what=PROTECTIONS[name]()), file=sys.stderr)
    if options.json:
        students = {result.student: result.public() for result in results}
        print(
            json.dumps(
                {
                    "lesson": assignment.lesson,
                    "students": students,
                    "unmatched": [each.label for each in unmatched],
                }
            )
        )
    else:
        untimed = _untimed(classroom.settings.deadlines.get(assignment.lesson), results)
        names = {
            student: each.get("name", "") for student, each in classroom.settings.roster.items()
        }
        heard_of = {
            *classroom.students_with(assignment.lesson),
            *handins,
            *(s for u in unmatched for s in u.students),
        }
        absent = sorted(names.keys() - heard_of)
        print(class_table(assignment.lesson, results, names, unmatched, untimed, absent))


@command(
    Text(
        "say whose an unmatched file is; run it again to correct a slip",
        "주인을 찾지 못한 파일이 누구 것인지 지정합니다. 잘못 지정했으면 다시 실행하세요",
    ),
    CLASS,
    Option(
        "file",
        metavar="FILE",
        help=Text("any part of its name that no other has", "다른 파일과 겹치지 않는 이름의 일부"),
    ),
    Option("student", metavar="STUDENT"),
    example="_9002_ 20260007 --class my-class",
)
def assign(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        label = collecting.assign(classroom, options.file, options.student)
        for lesson in classroom.lessons():
            waits_here = any(
                each.label == label for each in collecting.unmatched_in(classroom, lesson)
            )
            if waits_here and options.student in classroom.students_with(lesson):
                warning = Text(
                    "Warning: {student} already has a hand-in for {lesson}, which this may replace. "
                    "If you meant someone else, run assign again.",
                    "경고: {student} 학생은 이미 {lesson} 제출물이 있고, 이 파일로 바뀔 수 있습니다. "
                    "다른 학생이라면 assign을 다시 실행하세요.",
                )
                print(warning(student=options.student, lesson=lesson), file=sys.stderr)
    print(
        f"{label} → {options.student}.",
        Text("Now grade the same download again.", "같은 파일로 다시 채점하세요.")(),
    )


@command(
    Text(
        "mark written answers in nbgrader's Formgrader",
        "nbgrader Formgrader에서 서술형 답안을 채점합니다",
    ),
    CLASS,
    *SERVER_OPTIONS,
    example="--class my-class",
)
def formgrader(options: Namespace) -> None:
    with open_classroom(options.classroom) as classroom:
        root = classroom.root
    # Stated here, so that no Jupyter configuration of the user's can open the grades to others.
    token = secrets.token_hex(24)
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", options.port or 0))
        options.port = probe.getsockname()[1]
    print(f"Formgrader: http://127.0.0.1:{options.port}/?token={token}", flush=True)
    private = (
        "--ServerApp.ip=127.0.0.1",
        f"--IdentityProvider.token={token}",
        "--ServerApp.port_retries=0",
    )
    open_jupyterlab(root, "/formgrader/gradebook", options, *private)
