import contextlib
import json
import sqlite3

import pytest

from autograder.base import database
from autograder.bridge import tables
from autograder.course.catalog import Course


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


def test_a_cells_lock_and_checksum_are_nbgraders():
    import nbformat
    from nbgrader.utils import compute_checksum, is_locked

    solved = Course().assignment("06").solved
    cells = zip(json.loads(solved)["cells"], nbformat.reads(solved, 4).cells, strict=True)
    pairs = [(ours, theirs) for ours, theirs in cells if "nbgrader" in ours["metadata"]]
    assert len(pairs) > 20
    for ours, theirs in pairs:
        assert tables._source_row(ours)[1::2] == (is_locked(theirs), compute_checksum(theirs))
