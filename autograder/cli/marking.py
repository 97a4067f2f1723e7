"""The commands from hand-in to marked answers."""

from __future__ import annotations

import contextlib
import json
import secrets
import socket
from argparse import Namespace
from functools import partial
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.commands import Option, command, positive
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.bridge import exchange
from autograder.checks import libraries
from autograder.classroom import deciding, receiving
from autograder.classroom.folder import Classroom
from autograder.cli.deciding import give_times
from autograder.cli.options import CLASS, LESSON
from autograder.cli.session import say, working
from autograder.cli.setting_up import refuse_brackets
from autograder.course.student.jupyter import SERVER_OPTIONS, open_jupyterlab
from autograder.intake.discovery import require_existing
from autograder.lms import handin_times, moodle
from autograder.lms.downloads import downloads_among, read_download
from autograder.runner import cluster
from mytorch.language import Text

_NO_HANDINS = Text(
    "There are no hand-ins. Name an LMS's zip, or a folder of <student>/<any name>.ipynb.",
    "제출물이 없습니다. LMS에서 받은 zip이나, <학번>/<파일>.ipynb가 든 폴더를 지정하세요.",
)


def _is_table(path: Path) -> bool:
    return path.suffix.lower() in (".csv", ".xlsx") and path.is_file()


def _receive(classroom: Classroom, assignment: Assignment, options: Namespace) -> set[int] | None:
    """Returns the ids of the files that were named, or None for all that the class holds."""
    lesson, places = assignment.lesson, [path for path in options.paths if not _is_table(path)]
    participants = [
        each for path in filter(_is_table, options.paths) for each in moodle.read_worksheet(path)
    ]
    with receiving.unpacking(classroom) as scratch:
        downloads = [
            (
                str(paths[0]),
                handin_times.with_times(
                    read_download(paths, scratch, classroom.facts.directory), participants
                ),
            )
            for paths in downloads_among(places)
        ]
        for _, found_files in downloads:
            receiving.refuse_another_lesson(classroom, lesson, found_files)
        if participants:
            handin_times.take_participants(classroom, lesson, participants)
        if not options.paths:
            downloads.append(("exchange", list(exchange.new_handins(classroom, lesson, scratch))))
        came = {
            n
            for each in downloads
            for n in receiving.receive(classroom, lesson, *each, options.student)
        }
    if participants and not places:
        give_times(classroom, assignment, participants)
    receiving.take_in_submitted(classroom, lesson)
    if not (came if places else classroom.record.files(lesson)):
        raise CourseError(_NO_HANDINS())
    return came if places else None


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
            "an LMS's zip, a folder, or Moodle's worksheet; default: the exchange, and what the class holds",
            "LMS에서 받은 zip, 폴더, Moodle 워크시트. 기본값: exchange와 반 폴더에 있는 제출물",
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
    Option(
        "--library",
        choices=libraries.NAMES,
        help=Text(
            "torch runs hand-ins on real PyTorch; kept for this lesson",
            "torch이면 실제 PyTorch로 실행합니다. 이 수업에 계속 적용됩니다",
        ),
    ),
    example="06 submissions.zip --class my-class",
)
def grade(options: Namespace) -> None:
    from autograder.reports.terminal import as_json, class_table

    for path in options.paths:
        require_existing(path)
    if not options.classroom.exists():
        message = Text(
            "There is no class at {root}, so a new one is made, with no roster.",
            "반 폴더가 없어 명단 없이 새로 만듭니다: {root}",
        )
        tell(message(root=options.classroom))
    with contextlib.ExitStack() as cluster_client, working(options, create=True) as work:
        assignment, how = work.classroom.course.graded(options.lesson), work.running
        if options.library:
            deciding.set_library(work.classroom, assignment.lesson, options.library)
        came = _receive(work.classroom, assignment, options)
        how.student, how.force, how.retry, how.secrets = (
            options.student,
            options.force,
            True,
            options.paths,
        )
        if options.scheduler:
            client, how.jobs = cluster.connect(options.scheduler)
            how.elsewhere = partial(cluster.RemoteRunner, cluster_client.enter_context(client))
        how.jobs = options.jobs or how.jobs
        state = (review := work.review(assignment)).state
        student_grades = [
            each
            for each in review.student_grades
            if options.student in (None, each.student)
            and (came is None or any(file.id in came for file in state.files_of(each.student)))
        ]
        if (
            options.student
            and not any(each.counts for each in student_grades)
            and not state.unmatched()
        ):
            raise CourseError(_NO_HANDINS())
        if not options.json:
            say(*class_table(review, student_grades))
            return
        students = {s.student: as_json(state, s, s.counts) for s in student_grades if s.counts}
        unmatched = [file.label for file in state.unmatched()]
        print(
            json.dumps({"lesson": assignment.lesson, "students": students, "unmatched": unmatched})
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
    with working(options) as work:
        refuse_brackets(root := work.classroom.root)
        work.review_all()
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
