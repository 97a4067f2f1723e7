"""Opens a class folder: makes it, restores what can be restored, and refuses the rest."""

import contextlib
import sqlite3
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from autograder.base import database
from autograder.base.console import tell
from autograder.base.errors import CourseError
from autograder.base.files import set_aside
from autograder.base.installation import ROOT
from autograder.base.times import spelt
from autograder.classroom.catalog import Source
from autograder.classroom.folder import Classroom
from autograder.classroom.receiving import clear_unpacking
from autograder.record.conflicts import refuse_diverged_copies
from autograder.record.settings import (
    BACKUPS,
    SETTINGS,
    Settings,
    how_to_restore,
    new_settings,
    read_settings,
    write_settings,
)
from autograder.record.store import RECORD, SCHEMA, Record
from mytorch.language import Text

_LOCK = ".lock"
_SIGNS_OF_A_CLASS = (
    f"{BACKUPS}/{SETTINGS}",
    "files/*/*.zip",
    "results/*/*.json",
    "handouts/*.zip",
    "editions/*.zip",
)


def _size_of(path: Path) -> int:
    """How many facts a record has, or -1 if it is missing or damaged."""
    if not database.is_whole(path, "decisions"):
        return -1
    with contextlib.closing((record := Record(path)).db):
        return record.size()


def _was_a_class(root: Path) -> bool:
    config = root / "nbgrader_config.py"
    return (
        any(any(root.glob(sign)) for sign in _SIGNS_OF_A_CLASS)
        or (config.is_file() and b"autograder.formgrader" in config.read_bytes())
        or ((root / RECORD).exists() and _size_of(root / RECORD) != 0)
    )


def _refuse_what_is_no_class(root: Path, create: bool) -> None:
    if root == ROOT or (root.exists() and not root.is_dir()):
        message = Text(
            "{root} cannot be a class folder. Name a folder of its own.",
            "반 폴더로 쓸 수 없습니다. 다른 폴더를 지정하세요: {root}",
        )
    elif (root / SETTINGS).exists():
        return
    elif _was_a_class(root):
        message = Text(
            "This class has lost its class.json, which holds its seed and settings. {fix}",
            "반의 시드와 설정이 든 class.json 파일이 없어졌습니다. {fix}",
        )
    elif not create:
        message = Text(
            "{root} is not a class folder. mytorch-course init makes one.",
            "반 폴더가 아닙니다. mytorch-course init으로 만드세요: {root}",
        )
    else:
        return
    raise CourseError(message(root=root, fix=how_to_restore(root, SETTINGS)))


@contextlib.contextmanager
def _lock(root: Path) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(root / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        tell(
            Text(
                "Waiting for another run in this class to finish ...",
                "이 반에서 실행 중인 다른 작업을 기다립니다 ...",
            )()
        )
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _restore_record(root: Path) -> int:
    """Puts the backup in place of a damaged record. Returns how many facts the backup has."""
    record, backup = root / RECORD, root / BACKUPS / RECORD
    held, backed_up = _size_of(record), _size_of(backup)
    if held < 0:
        if backed_up < 0:
            message = Text(
                "The class's record is missing or damaged, and so is its backup. Restore {path} from your own.",
                "반의 기록과 그 백업이 모두 없거나 손상되었습니다. 따로 보관한 백업에서 복원하세요: {path}",
            )
            raise CourseError(message(path=record))
        if record.exists():
            set_aside(record, root / BACKUPS)
        database.copy(backup, record)
        message = Text(
            "{name} was missing or damaged, and is restored from its backup of {time}.",
            "{name} 파일이 없거나 손상되어 백업에서 되살렸습니다. 백업한 시각: {time}",
        )
        tell(
            message(
                name=RECORD, time=spelt(datetime.fromtimestamp(backup.stat().st_mtime).astimezone())
            )
        )
    return backed_up


@contextlib.contextmanager
def locked_folder(root: Path, create: bool) -> Iterator[Settings]:
    """Keeps other commands out of a class folder, and gives its settings."""
    try:
        _refuse_what_is_no_class(root, create)
    except CourseError:
        if not (root / _LOCK).exists():
            raise
        with _lock(root):  # another run may be making the class at this moment
            _refuse_what_is_no_class(root, create)
    root.mkdir(parents=True, exist_ok=True)
    with _lock(root):
        try:
            refuse_diverged_copies(root)
            clear_unpacking(root)
            if not (root / SETTINGS).exists():
                database.create(
                    root / RECORD, SCHEMA
                )  # first, as class.json says that there is one
                write_settings(root, new_settings(root))
            yield read_settings(root)
        except sqlite3.DatabaseError as error:
            message = Text(
                "Cannot write in {root}: {cause}. Is the disk full? Fix that, and run this again.",
                "반 폴더에 쓸 수 없습니다({root}): {cause}. 디스크가 가득 차지 않았는지 확인하고 다시 실행하세요.",
            )
            raise CourseError(message(root=root, cause=error)) from None


@contextlib.contextmanager
def opened(root: Path, settings: Settings, source: Source) -> Iterator[Classroom]:
    """Opens the class in a locked folder, and backs its record up afterwards."""
    backed_up = _restore_record(root)
    with contextlib.closing(Classroom(root, settings, source)) as classroom:
        try:
            yield classroom
        finally:
            if classroom.record.size() != backed_up:
                database.copy(root / RECORD, root / BACKUPS / RECORD)
