import contextlib
import sqlite3

import pytest

from autograder.base import database
from autograder.bridge import tables


def test_a_transaction_locks_a_gradebook_that_was_attached_after_an_earlier_one(tmp_path):
    tables.create(path := tmp_path / "gradebook.db")
    with (
        contextlib.closing(database.connect(tmp_path / "record.db")) as db,
        contextlib.closing(sqlite3.connect(path, timeout=0)) as formgrader,
    ):
        with database.transaction(db):
            db.execute("create table facts (text)")
        with database.transaction(db):
            db.execute("insert into facts values ('one')")
        with (
            tables.attached(db, path),
            database.transaction(db),
            pytest.raises(sqlite3.OperationalError, match="locked"),
        ):
            formgrader.execute("begin immediate")
