"""The class's record. Facts are only ever added to it, and everything else follows from them."""

import getpass
import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from autograder.base import database
from autograder.base.files import digest
from autograder.base.times import now
from autograder.intake.labels import ReceivedFile
from autograder.record.decisions import Decision
from autograder.record.rows import (
    decision_json,
    file_json,
    origin_json,
    read_decision,
    read_file,
    read_origin,
)

RECORD = "record.db"
WHOLE_CLASS = ""

_FACTS = ("deliveries", "files", "delivered", "decisions")
SCHEMA = """
create table deliveries (id integer primary key, lesson, digest, place, who, seen, unique (lesson, digest));
create table files (id integer primary key, lesson, key, digest, filed, about);
create index files_by_lesson on files (lesson);
create table delivered (file, delivery, time, origin, primary key (file, delivery)) without rowid;
create table decisions (id integer primary key, lesson, kind, student, about, who, made);
create index decisions_by_lesson on decisions (lesson);
-- These two hold no facts: they say what the gradebook was last given, and what has been read.
create table shown (lesson, student, counting, file, notebook, marks, view,
    primary key (lesson, student)) without rowid;
create table bookkeeping (name primary key, value) without rowid;
""" + "".join(
    f"create trigger {table}_{verb} before {verb} on {table} "
    "begin select raise(abort, 'facts are only added'); end;\n"
    for table in _FACTS
    for verb in ("update", "delete")
)


class Delivery(NamedTuple):
    """One download: where it was read from, by whom, and when."""

    place: str
    who: str
    seen: str


def user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return f"uid {os.getuid()}"


def _identity(file: ReceivedFile) -> tuple[str, str | None]:
    """What tells a file from others: its name and content or, in a student's folder, its content."""
    return file.digest if file.filed else file.key, file.filed


class Record:
    def __init__(self, path: Path) -> None:
        self.db = database.connect(path)

    def size(self) -> int:
        """How many facts there are."""
        return sum(self.db.execute(f"select count(*) from {t}").fetchone()[0] for t in _FACTS)

    def add(self, lesson: str, decisions: Iterable[Decision]) -> None:
        """Stores decisions, as made now and, unless they name someone, by this user."""
        made, me = now().isoformat(), user()
        rows = [(lesson, d.kind, d.student, decision_json(d), d.who or me, made) for d in decisions]
        with database.transaction(self.db):
            self.db.executemany("insert into decisions values (null, ?, ?, ?, ?, ?, ?)", rows)

    def decisions(self, lesson: str, after: int = 0) -> list[Decision]:
        """A lesson's decisions in their order, from the one after that id."""
        query = """select id, kind, student, about, who, made from decisions
            where lesson = ? and id > ? order by id"""
        return [read_decision(*row) for row in self.db.execute(query, [lesson, after])]

    def receive(self, lesson: str, place: str, files: Sequence[ReceivedFile]) -> list[int]:
        """Adds a download, unless it is known already. Returns its files' ids."""
        labels = sorted(json.dumps([_identity(file), file.time, file.origin]) for file in files)
        content = digest(*map(str.encode, labels))
        with database.transaction(self.db):
            row = [lesson, content, place, user(), now().isoformat()]
            self.db.execute("insert or ignore into deliveries values (null, ?, ?, ?, ?, ?)", row)
            query = "select id from deliveries where lesson = ? and digest = ?"
            (delivery,) = self.db.execute(query, row[:2]).fetchone()
            known: dict[object, list[ReceivedFile]] = {}
            for file in self.files(lesson):
                known.setdefault(_identity(file), []).append(file)
            return [self._receive(lesson, delivery, f, known.get(_identity(f), [])) for f in files]

    def _receive(
        self, lesson: str, delivery: int, file: ReceivedFile, alike: list[ReceivedFile]
    ) -> int:
        """Notes that a delivery held a file, which is new unless its time fits one of those `alike`."""
        same = [each for each in alike if each.time == file.time]
        same += [each for each in alike if None in (each.time, file.time)]
        number = same[0].id if same else self._add_file(lesson, file)
        row = [number, delivery, file.time, origin_json(file.origin)]
        self.db.execute("insert or ignore into delivered values (?, ?, ?, ?)", row)
        return number

    def _add_file(self, lesson: str, file: ReceivedFile) -> int:
        row = [lesson, file.key, file.digest, file.filed, file_json(file)]
        return self.db.execute("insert into files values (null, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def files(self, lesson: str) -> list[ReceivedFile]:
        """A lesson's files in the order first seen, each with all that any download said of it."""
        # With the +, SQLite compares without converting, and so can use the index.
        query = """select id, key, digest, filed, about, delivery, time, origin from files
            join delivered on file = +id where lesson = ? order by id, delivery"""
        found: dict[int, ReceivedFile] = {}
        for number, key, content, filed, about, delivery, time, label in self.db.execute(
            query, [lesson]
        ):
            origin = read_origin(label)
            deliveries: tuple[int, ...] = (delivery,)
            if earlier := found.get(number):
                origin, time = origin or earlier.origin, time or earlier.time
                deliveries = earlier.deliveries + deliveries
            columns = {"id": number, "key": key, "digest": content, "filed": filed}
            found[number] = read_file(
                about, **columns, origin=origin, time=time, deliveries=deliveries
            )
        return list(found.values())

    def deliveries(self, lesson: str) -> dict[int, Delivery]:
        query = "select id, place, who, seen from deliveries where lesson = ?"
        return {number: Delivery(*rest) for number, *rest in self.db.execute(query, [lesson])}

    def last_delivery(self, lesson: str) -> Any:
        return database.one_value(
            self.db, "select max(id) from deliveries where lesson = ?", lesson
        )

    def noted(self, name: str) -> Any:
        """A value of the program's own bookkeeping, or None."""
        return database.one_value(self.db, "select value from bookkeeping where name = ?", name)

    def note(self, name: str, value: object) -> None:
        self.db.execute("insert or replace into bookkeeping values (?, ?)", [name, value])
