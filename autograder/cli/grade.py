"""`grade`: takes hand-ins in, and grades them."""

import contextlib
import json
import sys
from argparse import Namespace
from dataclasses import replace
from functools import partial
from pathlib import Path

from autograder.assignment import Assignment
from autograder.base.commands import Option, command, positive
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.times import system_zone
from autograder.bridge import exchange
from autograder.classroom import receiving, regrading
from autograder.classroom.grading import Grader, RunOptions
from autograder.cli.deadline import give_times
from autograder.cli.options import CLASS, LESSON, LIBRARY, UNCONFINED
from autograder.cli.regrade import with_library
from autograder.cli.session import Session, progress_bar, say, working
from autograder.course.distribution.rehearsing import require_sound
from autograder.intake.discovery import require_existing
from autograder.lms import handin_times
from mytorch.language import Text

_ON_ANOTHER_LIBRARY = Text(
    "{lesson}: On {library} these scores would change, so the lesson stays on the library that it had:",
    "{lesson}: {library} 라이브러리로 실행하면 아래 점수가 달라지므로 쓰던 라이브러리를 그대로 둡니다:",
)
_NO_HANDINS = Text(
    "There are no hand-ins. Name an LMS's zip, or a folder of <student>/<any name>.ipynb.",
    "제출물이 없습니다. LMS에서 받은 zip이나, <학번>/<파일>.ipynb가 든 폴더를 지정하세요.",
)


def _choose_library(work: Session, assignment: Assignment, library: str, how: RunOptions) -> None:
    """Moves a lesson to a library, unless that would change a score."""
    classroom, lesson = work.classroom, assignment.lesson
    present = classroom.catalog.edition(lesson)
    if (edition := with_library(classroom, present, library)) == present:
        return
    if not classroom.verdicts.of(present):
        classroom.adopt(edition)
        return
    require_sound(classroom, work.course, edition, is_draft=False)
    before, edition = work.grade(assignment), regrading.next_round(classroom, edition)
    after = regrading.trial(classroom, before, edition, how)
    if any(
        each.is_any and not before.is_pending(each.student)
        for each in regrading.changes(before, after)
    ):
        work.offer_regrade(
            _ON_ANOTHER_LIBRARY(lesson=lesson, library=library), before, after, "--library", library
        )
    else:
        regrading.apply(classroom, before, after, edition)


def _receive(
    work: Session, assignment: Assignment, options: Namespace, came: set[int], grader: Grader
) -> None:
    """Stores what the command names, or else the exchange's hand-ins. Adds the former to `came`."""
    classroom, lesson, student = work.classroom, assignment.lesson, options.student
    places, worksheet = handin_times.worksheet_among(options.paths)
    came |= receiving.receive_downloads(
        classroom, lesson, places, worksheet, student, grader.start_early
    )
    if not options.paths:
        with receiving.unpacking(classroom) as scratch:
            found = list(exchange.new_handins(classroom, lesson, scratch))
            attempts = receiving.as_attempts(classroom, lesson, found, scratch)
            receiving.receive(
                classroom, lesson, receiving.FoundDownload("exchange", attempts), student
            )
    elif not places:
        give_times(classroom, assignment, worksheet)
    if places and not came:
        raise CourseError(_NO_HANDINS())


@command(
    Text(
        "grade an LMS's download, a folder or a file",
        "LMS에서 내려받은 제출물, 폴더, 파일을 채점합니다",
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
            "run every hand-in again, and show any score that would change",
            "모든 제출물을 다시 실행하고, 달라지는 점수가 있으면 보여 줍니다",
        ),
    ),
    Option(
        "--scheduler",
        metavar="ADDRESS",
        help=Text("run on this Dask cluster", "이 Dask 클러스터에서 실행합니다"),
    ),
    LIBRARY,
    UNCONFINED,
    example="06 submissions.zip --class my-class",
)
def grade(options: Namespace) -> None:
    from autograder.reports.terminal import as_json, class_table

    # A child waits while the thread that has its reply waits for its turn, by default for 5 ms.
    sys.setswitchinterval(0.0001)
    for path in options.paths:
        require_existing(path)
    if not options.classroom.exists():
        message = Text(
            "There is no class at {root}, so a new one is made, with no roster. Its time zone: {zone}",
            "반 폴더가 없어 명단 없이 새로 만듭니다: {root}. 시간대: {zone}",
        )
        tell(message(root=options.classroom, zone=system_zone()))
    with contextlib.ExitStack() as cluster_client, working(options, create=True) as work:
        work.lists_every_question = True
        how = RunOptions(student=options.student, retry=True, force=options.force)
        how = replace(how, secrets=options.paths, progress=progress_bar)
        if options.scheduler:
            from autograder.runner import cluster

            client, jobs = cluster.connect(options.scheduler)
            elsewhere = partial(cluster.RemoteRunner, cluster_client.enter_context(client))
            how = replace(how, jobs=jobs, elsewhere=elsewhere)
        how = replace(how, jobs=options.jobs or how.jobs)
        assignment, came = work.lesson_to_run(options.lesson), set[int]()
        if options.library:
            _choose_library(
                work, assignment, options.library, replace(how, student=None, force=False)
            )
        state = work.grade(assignment, how, partial(_receive, work, assignment, options, came))
        work.note_versions(state)
        grades = [
            each
            for each in state.grades()
            if options.student in (None, each.student)
            and (not came or any(file.id in came for file in state.files_of(each.student)))
        ]
        has_work = any(each.counts for each in grades) or state.unmatched()
        if not state.files or (options.student and not has_work):
            raise CourseError(_NO_HANDINS())
        if not options.json:
            say(*class_table(state, grades))
            return
        students = {s.student: as_json(state, s, s.counts) for s in grades if s.counts}
        unmatched = [file.label for file in state.unmatched()]
        print(
            json.dumps({"lesson": assignment.lesson, "students": students, "unmatched": unmatched})
        )
