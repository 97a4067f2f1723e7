"""The class's record. Facts are only ever added to it, and everything else follows from them."""

import getpass
import json
import os
from collections.abc import Iterable, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.base import database
from autograder.base.files import digest
from autograder.base.times import now
from autograder.intake.labels import DESK, INBOX, UPGRADE, Delivery, ReceivedFile
from autograder.intake.zips import latest_date
from autograder.record.decisions import Decision, Download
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

DOUBTS_NAMED = "doubts named"
"""Noted once a class from release 0.1.0 has been told which of its grades are now withheld."""

_FACTS = ("deliveries", "files", "delivered", "decisions", "verdicts")


def _only_added(*tables: str) -> list[str]:
    return [
        f"create trigger {table}_{verb} before {verb} on {table} "
        "begin select raise(abort, 'facts are only added'); end;"
        for table in tables
        for verb in ("update", "delete")
    ]


VERDICTS_SCHEMA = (
    "create table verdicts (id integer primary key, lesson, round, edition, digest, program, result);",
    "create index verdicts_by_round on verdicts (lesson, round);",
    *_only_added("verdicts"),
)
SCHEMA = f"""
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
insert into bookkeeping values ('{DOUBTS_NAMED}', 1);
""" + "\n".join([*_only_added(*_FACTS[:-1]), *VERDICTS_SCHEMA])


def user() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return f"uid {os.getuid()}"


def _identity(file: ReceivedFile) -> tuple[str, str | None]:
    """What tells a file from others: its name and content or, in a student's folder, its content."""
    return file.digest if file.filed else file.key, file.filed


def _as_released(delivery: int, place: str, files: Sequence[ReceivedFile]) -> Download:
    """What the files of a delivery say of it, since release 0.1.0 stored no `Download`."""
    held = [file for file in files if delivery in file.deliveries]
    dates = [
        file.modified
        for file in held
        if file.deliveries[0] == delivery and len(file.modified) == 6
        if file.origin and not any(part.lower().endswith(".zip") for part in file.parts)
        if file.label == "/".join((place, *file.parts))
    ]
    is_loose = place in (DESK, INBOX, UPGRADE) or Path(place).suffix in (".ipynb", ".py")
    is_single = is_loose or (len(held) == 1 and not held[0].origin)
    return Download(delivery, latest_date(dates), is_single)


class Record:
    def __init__(self, path: Path) -> None:
        self.db = database.connect(path)

    def size(self) -> int:
        """How many facts there are."""
        tables = filter(self.has_table, _FACTS)
        return sum(database.one_value(self.db, f"select count(*) from {t}") for t in tables)

    def has_table(self, name: str) -> bool:
        return bool(database.one_value(self.db, "select 1 from sqlite_master where name = ?", name))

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

    def decisions_of(self, lesson: str, *kinds: type[Decision]) -> list[Decision]:
        """A lesson's decisions of some kinds, without reading the others."""
        query = f"""select id, kind, student, about, who, made from decisions
            where lesson = ? and kind in ({", ".join("?" * len(kinds))}) order by id"""
        rows = self.db.execute(query, [lesson, *(each.kind for each in kinds)])
        return [read_decision(*row) for row in rows]

    def newest(self, lesson: str | None = None) -> int:
        """The id of the last decision, in one lesson or in any."""
        query = "select max(id) from decisions" + " where lesson = ?" * (lesson is not None)
        return int(database.one_value(self.db, query, *[lesson] * (lesson is not None)) or 0)

    def receive(
        self,
        lesson: str,
        place: str,
        files: Sequence[ReceivedFile],
        dated: datetime | None = None,
        is_single: bool = False,
    ) -> list[int]:
        """Adds a delivery, unless it is known already. Returns its files' ids."""
        labels = (json.dumps([_identity(f), f.time, f.origin and f.origin[:9]]) for f in files)
        content = digest(*map(str.encode, sorted(labels)))
        is_own = not any(file.origin for file in files)
        with database.transaction(self.db):
            stored = self.files(lesson)
            deliveries = self.deliveries(lesson, stored)
            query = "select id from deliveries where lesson = ? and digest like ? order by id"
            twins = [deliveries[n] for (n,) in self.db.execute(query, [lesson, f"{content}%"])]
            if dated:
                same = [each for each in twins if each.dated == dated]
                same += [each for each in twins if not each.dated]
            else:
                # The same files, given again after others, may be a return to an earlier version.
                since = [each for each in deliveries.values() if twins and each.id > twins[-1].id]
                is_loose = is_single and Path(place).suffix.lower() != ".zip" and place != INBOX
                is_return = any(is_loose or (is_own and each.place == place) for each in since)
                same = [] if is_return else twins[::-1]
            if same:
                delivery = same[0].id
            else:
                row = [lesson, content + "+" * len(twins), place, user(), now().isoformat()]
                query = "insert into deliveries values (null, ?, ?, ?, ?, ?)"
                delivery = self.db.execute(query, row).lastrowid or 0
            if not same or (dated and not same[0].dated):
                self.add(lesson, [Download(delivery, dated, is_single)])
            known: dict[object, list[ReceivedFile]] = {}
            for file in stored:
                known.setdefault(_identity(file), []).append(file)
            return [self._receive(lesson, delivery, f, known.get(_identity(f), [])) for f in files]

    def _receive(
        self, lesson: str, delivery: int, file: ReceivedFile, alike: list[ReceivedFile]
    ) -> int:
        """Notes that a delivery held a file, and returns its id.

        With no time or number to tell it by, the same file in another download may have been handed
        in again. So it gets a row of its own, and `grades/attempts.py` decides.
        """
        is_stamped = file.time or file.filed or (file.origin and file.origin.order)
        alike = [each for each in alike if is_stamped or delivery in each.deliveries]
        same = [each for each in alike if each.time == file.time]
        same += [
            each
            for each in alike
            if None in (each.time, file.time) and (file.filed or delivery in each.deliveries)
        ]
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

    def deliveries(self, lesson: str, files: Sequence[ReceivedFile]) -> dict[int, Delivery]:
        """A lesson's deliveries by their ids, given its files."""
        rows = self.decisions_of(lesson, Download)
        downloads = {each.delivery: each for each in rows if isinstance(each, Download)}
        query = "select id, digest, place, who, seen from deliveries where lesson = ? order by id"
        found, originals = {}, dict[str, int]()
        for number, content, place, who, seen in self.db.execute(query, [lesson]):
            known = downloads.get(number) or _as_released(number, place, files)
            original = originals.setdefault(content.rstrip("+"), number)
            about = datetime.fromisoformat(seen), known.dated, known.is_single, original
            found[number] = Delivery(number, place, who, *about)
        return found

    def last_delivery(self, lesson: str) -> Any:
        return database.one_value(
            self.db, "select max(id) from deliveries where lesson = ?", lesson
        )

    def noted(self, name: str) -> Any:
        """A value of the program's own bookkeeping, or None."""
        return database.one_value(self.db, "select value from bookkeeping where name = ?", name)

    def note(self, name: str, value: object) -> None:
        self.db.execute("insert or replace into bookkeeping values (?, ?)", [name, value])
