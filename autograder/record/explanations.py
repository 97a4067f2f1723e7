"""The words and pictures that go with the verdicts. They are a cache: what is lost is made again."""

import json
import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NotRequired, TypedDict

from autograder.base import database
from autograder.record.decisions import Edition

EXPLANATIONS = "results/explanations.db"
_SCHEMA = (
    "create table explanations (lesson, round, digest, packed, unique (lesson, round, digest));"
)


class Explanation(TypedDict):
    """What the pages say of one answer."""

    answer: str
    text: str
    """The verdict, as `check` would print it."""
    html: str
    """A failed check as the student's notebook would show it. All text in it is escaped."""
    revealed: NotRequired[str]
    """More of that, which a student sees only once the lesson is closed."""
    for_marker: NotRequired[str]
    """What only the desk shows: a hidden test that failed, or the output of code that a person marks."""
    advice: dict[str, str]
    pictures: dict[str, str]
    """Those in a written answer, by the keys that stand in their places."""


Explained = dict[str, Explanation]
"""The explanations of one file, by question."""


class Explanations:
    def __init__(self, root: Path) -> None:
        if not database.is_whole(path := root / EXPLANATIONS, "explanations"):
            database.create(path, _SCHEMA)
        self.db = database.connect(path)

    def digests(self, edition: Edition) -> set[str]:
        """Those of the files that have explanations."""
        query = "select digest from explanations where lesson = ? and round = ?"
        return {key for (key,) in self.db.execute(query, [edition.name, edition.round])}

    def of(self, edition: Edition, digest: str) -> Explained:
        query = "select packed from explanations where lesson = ? and round = ? and digest = ?"
        packed = database.one_value(self.db, query, edition.name, edition.round, digest)
        return dict(json.loads(zlib.decompress(packed))) if packed else {}

    def save(self, edition: Edition, found: Mapping[str, Explained]) -> None:
        rows = [
            (edition.name, edition.round, key, zlib.compress(json.dumps(each).encode()))
            for key, each in found.items()
        ]
        with database.transaction(self.db):
            self.db.executemany("insert or replace into explanations values (?, ?, ?, ?)", rows)

    def move(self, trial: Edition, edition: Edition, digests: Iterable[str]) -> None:
        """Takes these files' explanations from a trial's round into an edition's, and drops the rest."""
        query = "update or replace explanations set round = ? where lesson = ? and round = ? and digest = ?"
        with database.transaction(self.db):
            self.db.executemany(
                query, [(edition.round, trial.name, trial.round, key) for key in digests]
            )
            self.db.execute(
                "delete from explanations where lesson = ? and round = ?", [trial.name, trial.round]
            )
