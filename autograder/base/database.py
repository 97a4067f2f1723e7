"""What the class's three SQLite files have in common."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.base.files import replacing

_PATIENCE_SECONDS = 60


def connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(path, timeout=_PATIENCE_SECONDS, isolation_level=None)


@contextlib.contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    """Writes all of a block, or none of it. Within another transaction, it is part of that one."""
    if db.in_transaction:
        yield
        return
    # execute() would reuse a statement that locks only the files attached when it first ran.
    db.executescript("begin immediate")
    with db:
        yield


@contextlib.contextmanager
def _new_database(path: Path) -> Iterator[sqlite3.Connection]:
    """An empty database, which takes the place of `path` only when it is whole."""
    with replacing(path) as partial:
        with contextlib.closing(connect(partial)) as db:
            db.execute("pragma journal_mode = memory")
            yield db
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)  # it is the old file's


def create(path: Path, schema: str) -> None:
    with _new_database(path) as db:
        db.executescript(f"begin; {schema} commit;")


def copy(source: Path, target: Path) -> None:
    with contextlib.closing(connect(source)) as original, _new_database(target) as duplicate:
        original.backup(duplicate)


def is_damage(error: sqlite3.Error) -> bool:
    """Whether an error blames the file itself, and not a full disk or a lock."""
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


def one_value(db: sqlite3.Connection, query: str, *values: object) -> Any:
    """The first column of a query's first row, or None if it has no rows."""
    row = db.execute(query, values).fetchone()
    return row[0] if row else None
