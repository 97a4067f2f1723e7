"""Finds the copies that a sync tool leaves when a class was changed in two places at once.

Each tool names them in its own way and language, so any database with the name in its own is compared.
"""

import contextlib
import json
import re
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.base import database
from autograder.base.errors import CourseError
from autograder.base.times import spelt
from autograder.record.decisions import KINDS
from autograder.record.rows import read_decision, read_file
from autograder.record.settings import BACKUPS, how_to_restore
from autograder.record.store import RECORD
from autograder.record.wording import line_of
from mytorch.language import Text

Row = tuple[Any, ...]
_Held = Mapping[Row, Row]
"""What a database holds: by all that tells a fact from another, what more it takes to word it."""

_GRADEBOOK = "gradebook.db"
_MOST_LISTED = 40
# Two copies number their facts independently, so none is told by its id.
_DECISIONS = "select lesson, kind, student, about, who, made from decisions order by id"
_FILES = """select f.lesson, key, filed, d.digest, time, about from delivered
    join files f on f.id = file join deliveries d on d.id = delivery order by f.id"""
_MARKS = """select a.name, s.student_id, c.name, m.{field} from {table} m
    join base_cell c on c.id = m.cell_id join submitted_notebook n on n.id = m.notebook_id
    join submitted_assignment s on s.id = n.assignment_id join assignment a on a.id = s.assignment_id
    where coalesce(m.{field}, '') != '' order by 1, 2, 3"""
_MARK_FIELDS = {"manual_score": "grade", "extra_credit": "grade", "manual_comment": "comment"}

_DIVERGED = Text(
    "Two copies of this class differ, as when a synced folder is changed on two computers. "
    "Nothing was changed, and both are kept.",
    "이 반의 두 사본이 서로 다릅니다. 동기화하는 폴더를 두 컴퓨터에서 고치면 이렇게 됩니다. "
    "아무것도 바꾸지 않았고, 두 파일 모두 그대로 있습니다.",
)
_ONLY_IN = Text("Only in {name}:", "{name} 파일에만 있는 내용:")
_HOW_TO_GO_ON = Text(
    "To go on, move {copy} out of the class folder, and keep it. Then make again those of its "
    "decisions and marks that should count, and grade its downloads again. To go on from that copy "
    "instead, move {path} and any backup of it out, and put the copy in its place.",
    "계속하려면 다음 사본을 반 폴더 밖으로 옮겨 보관하세요: {copy}. 그런 다음 그 파일에만 있는 결정과 점수 중 "
    "반영할 것을 다시 입력하고, 제출물도 다시 채점하세요. 반대로 그 사본으로 계속하려면, 다음 파일과 그 백업을 "
    "밖으로 옮기고 그 자리에 사본을 넣으세요: {path}",
)
_OLDER = Text(
    "{name} is older than its backup. {fix} To go back to the older one on purpose, delete the backup.",
    "{name} 파일이 백업보다 오래되었습니다. {fix} 일부러 되돌린 것이라면 백업을 지우세요.",
)
_UNREADABLE = Text(
    "{copy} looks like a sync tool's conflicted copy, and cannot be read. Let the sync finish, "
    "or move it out of the class folder.",
    "동기화 도구가 만든 충돌 사본으로 보이지만 읽을 수 없습니다: {copy}. "
    "동기화가 끝나기를 기다리거나, 반 폴더 밖으로 옮기세요.",
)


def _copies_of(name: str, *folders: Path) -> list[Path]:
    """The files that may be copies of a database, but for the damaged ones that we set aside."""
    stem = Path(name).stem
    ours = re.compile(rf"\..*|{stem}(\.\d+)?\.db")
    found = (path for folder in folders for path in sorted(folder.glob(f"*{stem}*.db")))
    return [p for p in found if not ours.fullmatch(p.name) and p.is_file() and p.stat().st_size]


def _facts_in(path: Path) -> _Held | None:
    """A record's facts, or None if it is missing or damaged."""
    if not database.is_whole(path, "decisions"):
        return None
    with contextlib.closing(database.connect(path)) as db:
        files = {("file", *row[:-1]): row[-1:] for row in db.execute(_FILES)}
        return files | {("decision", *row): () for row in db.execute(_DECISIONS)}


def _marks_in(path: Path) -> _Held | None:
    """A gradebook's marks and comments, or None if it is missing or damaged."""
    if not database.is_whole(path, "grade"):
        return None
    with contextlib.closing(database.connect(path)) as db:
        return {
            ("mark", field, *row): ()
            for field, table in _MARK_FIELDS.items()
            for row in db.execute(_MARKS.format(field=field, table=table))
        }


def _spelt_decision(lesson: str, kind: str, student: str, about: str, who: str, made: str) -> str:
    what = f"{kind}: {json.dumps(json.loads(about), ensure_ascii=False)}"
    if kind in KINDS and KINDS[kind].words:
        with contextlib.suppress(TypeError):  # a newer program may have given it more fields
            what = line_of(read_decision(0, kind, student, about, who, made), None)
    return f"{lesson} {student} {what} ({who}, {spelt(datetime.fromisoformat(made))})"


def _spelt_fact(fact: Row, more: Row) -> str:
    sort, *row = fact
    if sort == "decision":
        return _spelt_decision(*row)
    if sort == "file":
        label = read_file(more[0], key="", digest="").label
        return Text("{lesson} file: {label}", "{lesson} 파일: {label}")(lesson=row[0], label=label)
    return "{1} {2} {3}: {4}".format(*row)


def _only_in(name: Path, held: _Held, other: _Held) -> Iterator[str]:
    """Lists what one database holds and another lacks. Decisions come first: no download has them."""
    facts = sorted((fact for fact in held if fact not in other), key=lambda fact: fact[0] == "file")
    if facts:
        yield _ONLY_IN(name=name)
    files = [fact for fact in facts if fact[0] == "file"]
    for fact in facts[: len(facts) - len(files) + _MOST_LISTED]:
        yield f"  {' '.join(_spelt_fact(fact, held[fact]).split())}"
    if len(files) > _MOST_LISTED:
        yield Text("  and {n} more files", "  그 밖의 파일 {n}개")(n=len(files) - _MOST_LISTED)


def _refuse_any_with_more(
    root: Path, path: Path, held: _Held, copies: Iterable[tuple[Path, _Held | None]]
) -> None:
    for copy, theirs in copies:
        if theirs is None:
            raise CourseError(_UNREADABLE(copy=copy))
        if theirs.keys() <= held.keys():
            continue
        lines = [
            *_only_in(copy.relative_to(root), theirs, held),
            *_only_in(path.relative_to(root), held, theirs),
        ]
        if copy == root / BACKUPS / RECORD and held.keys() <= theirs.keys():
            lines = [_OLDER(name=RECORD, fix=how_to_restore(root, RECORD)), *lines]
        else:
            lines = [_DIVERGED(), *lines, _HOW_TO_GO_ON(copy=copy, path=path)]
        raise CourseError("\n".join(lines))


def _is_continued_by(backup: Path, record: Path) -> bool:
    """Whether the record has its backup's last facts, under their ids. That spares reading them all."""
    if not (backup.is_file() and record.is_file()):
        return False
    try:
        with (
            contextlib.closing(database.connect(backup)) as old,
            contextlib.closing(database.connect(record)) as new,
        ):
            return all(
                new.execute(f"select * from {table} where id = ?", row[:1]).fetchone() == row
                for table in ("deliveries", "files", "decisions")
                for row in old.execute(
                    f"select * from {table} order by id desc limit 20"
                ).fetchall()
            )
    except (sqlite3.DatabaseError, UnicodeDecodeError):
        return False


def refuse_diverged_copies(root: Path) -> None:
    """Raises `CourseError` if a copy of the record, or of the gradebook, holds what that one lacks.

    It writes nothing, and needs no lock.
    """
    record, backup = root / RECORD, root / BACKUPS / RECORD
    try:
        # The record is read last, so that it cannot be behind a backup that is made meanwhile.
        copies = [(path, _facts_in(path)) for path in _copies_of(RECORD, root, root / BACKUPS)]
        if copies or not _is_continued_by(backup, record):
            backed_up, held = _facts_in(backup), _facts_in(record)
            if held is not None:
                _refuse_any_with_more(root, record, held, [*copies, (backup, backed_up or {})])
            else:  # the backup is about to take its place
                _refuse_any_with_more(root, backup, backed_up or {}, copies)
        if books := [(path, _marks_in(path)) for path in _copies_of(_GRADEBOOK, root)]:
            marks = _marks_in(root / _GRADEBOOK) or {}
            _refuse_any_with_more(root, root / _GRADEBOOK, marks, books)
    except sqlite3.DatabaseError as error:
        message = Text(
            "Cannot compare the databases in {root}: {cause}",
            "반 폴더의 데이터베이스를 비교할 수 없습니다({root}): {cause}",
        )
        raise CourseError(message(root=root, cause=error)) from None
