"""The class's record. Facts are only ever added to it, and everything else follows from them."""

from __future__ import annotations

import getpass
import json
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, NamedTuple

from autograder.base import database
from autograder.base.files import digest
from autograder.base.times import now
from autograder.intake.labels import Origin, ReceivedFile, Signature
from mytorch.language import Text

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

Kind = Literal[
    "enrol",
    "leave",
    "owner",
    "lesson",
    "release",
    "deadline",
    "core",
    "library",
    "extension",
    "handed_in",
    "excuse",
    "pick",
    "mark",
    "rubric",
    "participant",
    "suspects",
    "lowered",
    "unplaced",
]


class Decision(NamedTuple):
    id: int
    lesson: str
    kind: Kind
    student: str
    about: dict[str, Any]
    who: str
    made: str


class Delivery(NamedTuple):
    place: str
    who: str
    seen: str


def user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return f"uid {os.getuid()}"


def _identity(file: ReceivedFile) -> tuple[str, str | None]:
    return file.digest if file.filed else file.key, file.filed


class Record:
    def __init__(self, path: Path) -> None:
        self.db = database.connect(path)

    def size(self) -> int:
        """Grows with every fact."""
        return sum(self.db.execute(f"select count(*) from {t}").fetchone()[0] for t in _FACTS)

    def decide(
        self, lesson: str, kind: Kind, student: str = "", /, who: str = "", **about: object
    ) -> Decision:
        row = [lesson, kind, student, json.dumps(about), who or user(), now().isoformat()]
        number = self.db.execute(
            "insert into decisions values (null, ?, ?, ?, ?, ?, ?)", row
        ).lastrowid
        return Decision(number or 0, lesson, kind, student, json.loads(row[3]), row[4], row[5])

    def decisions(self, lesson: str, after: int = 0) -> list[Decision]:
        query = "select * from decisions where lesson = ? and id > ? order by id"
        return [
            Decision(number, lesson, kind, student, json.loads(about), who, made)
            for number, _, kind, student, about, who, made in self.db.execute(
                query, [lesson, after]
            )
        ]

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
        same = [each for each in alike if each.time == file.time]
        same += [each for each in alike if None in (each.time, file.time)]
        number = same[0].id if same else self._add_file(lesson, file)
        row = [number, delivery, file.time, file.origin and json.dumps(file.origin)]
        self.db.execute("insert or ignore into delivered values (?, ?, ?, ?)", row)
        return number

    def _add_file(self, lesson: str, file: ReceivedFile) -> int:
        about = json.dumps([file.label, file.parts, file.typed, file.modified, file.problem])
        row = [lesson, file.key, file.digest, file.filed, about]
        return self.db.execute("insert into files values (null, ?, ?, ?, ?, ?)", row).lastrowid or 0

    def files(self, lesson: str) -> list[ReceivedFile]:
        """In the order in which they were first seen, each with all that any download said of it."""
        # With the +, SQLite compares without converting, and so can use the index.
        query = """select id, key, digest, filed, about, delivery, time, origin from files
            join delivered on file = +id where lesson = ? order by id, delivery"""
        found: dict[int, ReceivedFile] = {}
        for number, key, content, filed, about, delivery, time, label in self.db.execute(
            query, [lesson]
        ):
            origin = Origin(*json.loads(label)) if label else None
            if origin:
                origin = origin._replace(logins=tuple(origin.logins))
            if earlier := found.get(number):
                found[number] = replace(
                    earlier,
                    origin=origin or earlier.origin,
                    time=time or earlier.time,
                    deliveries=(*earlier.deliveries, delivery),
                )
                continue
            name, parts, typed, modified, problem = json.loads(about)
            found[number] = ReceivedFile(
                key, content, name, tuple(parts), origin, Signature(*typed), time, filed,
                tuple(modified), problem and Text(*problem), number, (delivery,),
            )  # fmt: skip
        return list(found.values())

    def deliveries(self, lesson: str) -> dict[int, Delivery]:
        query = "select id, place, who, seen from deliveries where lesson = ?"
        return {number: Delivery(*rest) for number, *rest in self.db.execute(query, [lesson])}

    def newest(self, lesson: str) -> list[int | None]:
        """Changes with any fact that bears on the lesson."""
        asked = (("decisions", lesson), ("decisions", WHOLE_CLASS), ("deliveries", lesson))
        return [
            self.db.execute(f"select max(id) from {table} where lesson = ?", [scope]).fetchone()[0]
            for table, scope in asked
        ]

    def noted(self, name: str) -> Any:
        query = "select value from bookkeeping where name = ?"
        return (self.db.execute(query, [name]).fetchone() or [None])[0]

    def note(self, name: str, value: object) -> None:
        self.db.execute("insert or replace into bookkeeping values (?, ?)", [name, value])
