"""`desk`: opens the page for marking and deciding."""

import contextlib
import sqlite3
from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from autograder.base.commands import command
from autograder.base.errors import CourseError
from autograder.bridge.gradebook import Gradebook, gradebook_as_it_is
from autograder.bridge.tables import GRADEBOOK
from autograder.classroom.folder import Classroom
from autograder.cli.options import CLASS, UNCONFINED
from autograder.cli.session import open_session, working
from autograder.course.distribution.editions import folders_of
from autograder.course.student.jupyter import SERVER_OPTIONS
from autograder.desk.live import Host
from autograder.record.conflicts import refuse_diverged_copies
from autograder.record.settings import FORMAT_VERSION, SETTINGS, read_settings
from autograder.record.store import DOUBTS_NAMED, RECORD, Record
from mytorch.language import Text


def _is_ready(root: Path) -> bool:
    try:
        if not (root / RECORD).is_file() or read_settings(root).format != FORMAT_VERSION:
            return False
        with contextlib.closing((record := Record(root / RECORD)).db):
            return bool(record.noted(DOUBTS_NAMED)) and record.has_table("verdicts")
    except (CourseError, OSError, sqlite3.Error):
        return False


@contextlib.contextmanager
def _as_it_is(root: Path) -> Iterator[tuple[Classroom, Gradebook]]:
    refuse_diverged_copies(root)
    settings = read_settings(root)
    with (
        contextlib.closing(Classroom(root, settings, folders_of(root, settings))) as classroom,
        gradebook_as_it_is(classroom) as gradebook,
    ):
        yield classroom, gradebook


def _tidy(root: Path, unconfined: bool) -> None:
    with open_session(root, unconfined=unconfined) as work:
        work.grade_all()


def host_of(root: Path, unconfined: bool = False) -> Host:
    return Host(
        root,
        partial(_as_it_is, root),
        partial(_tidy, root, unconfined),
        (RECORD, GRADEBOOK, SETTINGS),
    )


@command(
    Text(
        "mark by question, look at the class, and settle what is in doubt",
        "문제별로 채점하고, 반 전체를 살펴보고, 확인이 필요한 일을 처리합니다",
    ),
    CLASS,
    *SERVER_OPTIONS,
    UNCONFINED,
    example="--class my-class",
)
def desk(options: Namespace) -> None:
    from autograder.desk.server import serve

    if not _is_ready(root := options.classroom.resolve()):  # otherwise it need not wait for `grade`
        with working(options) as work:
            work.grade_all()
    serve(host_of(root, options.unconfined), options.port, not options.no_browser)
