"""What the class's three SQLite files have in common."""

from __future__ import annotations

import contextlib
import os
import sqlite3
from collections.abc import Iterator
from pathlib import Path

_PATIENCE_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)


@contextlib.contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """All of it is written, or none. Within another, it is part of that one."""
    if db.in_transaction:
        yield
        return
    # execute() would reuse a statement that locks only the files attached when it first ran.
    db.executescript("begin immediate")
    with db:
        yield


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[sqlite3.Connection]:
    """A new database, which takes this one's place only when it is whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.partial")
    partial.unlink(missing_ok=True)
    try:
        with contextlib.closing(connect(partial)) as db:
            db.execute("pragma journal_mode = memory")
            yield db
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # it is another file's
        os.replace(partial, path)
    finally:
        partial.unlink(missing_ok=True)


def create(path: Path, schema: str) -> None:
    with replacing(path) as db:
        db.executescript(f"begin; {schema} commit;")


def copy(source: Path, target: Path) -> None:
    with contextlib.closing(connect(source)) as original, replacing(target) as duplicate:
        original.backup(duplicate)


def is_damage(error: sqlite3.Error) -> bool:
    """As opposed to a full disk or a lock, which say nothing against the file."""
    return getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def is_whole(path: Path, table: str) -> bool:
    """Whether it is there, undamaged, and the kind of database that has this table."""
    if not path.is_file():
        return False
    try:
        with contextlib.closing(connect(path)) as db:
            known = db.execute("select 1 from sqlite_master where name = ?", [table]).fetchone()
            return bool(known) and db.execute("pragma quick_check(1)").fetchone() == ("ok",)
    except UnicodeDecodeError:  # SQLite's complaint quotes the damage
        return False
    except sqlite3.Error as error:
        if is_damage(error):
            return False
        raise
