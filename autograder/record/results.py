"""What the checks say of each file. It is a cache: whatever is lost from it is graded again."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, TypedDict

from autograder.base import database
from mytorch.language import Text

VERDICTS = "results/verdicts.db"
_SCHEMA = """
create table verdicts (id integer primary key, lesson, digest, checks, result, unique (lesson, digest));
create table explanations (id integer primary key, packed);
"""


class Loss(NamedTuple):
    """Why an exercise did not pass, and the points that it earns all the same."""

    failure: str
    mistake: str | None
    score: float = 0


@dataclass(frozen=True)
class FileResult:
    """The verdicts on one file, as far as a grade depends on them."""

    score: float = 0
    """The automatic points."""
    lost: dict[str, Loss] = field(default_factory=dict)
    """The exercises that did not pass."""
    written: dict[str, str] = field(default_factory=dict)
    """For each answer in words: "answered", "blank" or "missing"."""
    answers: dict[str, str] = field(default_factory=dict)
    """A digest of each answer, which is what a mark attaches to."""
    attempted: int = 0
    language: str = "en"
    notes: list[Text] = field(default_factory=list)
    problem: Text | None = None
    """Why it could not be graded."""
    is_passing_trouble: bool = False
    """Whether the problem may be ours, so that `grade` should try again."""
    is_foreign: bool = False
    refused: list[str] = field(default_factory=list)
    """The exercises that may have failed only for what the runner does not allow."""
    untried: list[str] = field(default_factory=list)
    """Those that need real PyTorch, where there was none. Without a mark, the grade is in doubt."""

    def packed(self) -> str:
        return json.dumps(vars(self) | {"lost": {n: e._asdict() for n, e in self.lost.items()}})

    @classmethod
    def unpacked(cls, text: str) -> FileResult:
        stored = json.loads(text)
        stored["lost"] = {name: Loss(**each) for name, each in stored["lost"].items()}
        stored["notes"] = [Text(*each) for each in stored["notes"]]
        stored["problem"] = stored["problem"] and Text(*stored["problem"])
        return cls(**stored)


class Explanation(TypedDict):
    """What the pages say of one answer."""

    answer: str
    text: str
    """The verdict, as `check` would print it."""
    html: str
    """A failed check as the student's notebook would show it. All text in it is escaped."""
    advice: dict[str, str]
    pictures: dict[str, str]
    """Those in a written answer, by the keys that stand in their places."""


class Results:
    """The stored verdicts. `checks` is always a fingerprint of the checks that made them."""

    def __init__(self, root: Path) -> None:
        path = root / VERDICTS
        if not database.is_whole(path, "explanations"):
            database.create(path, _SCHEMA)
        self.db = database.connect(path)

    def current(self, lesson: str, checks: str) -> dict[str, FileResult]:
        """The verdicts of these checks, by each file's digest."""
        query = "select digest, result from verdicts where lesson = ? and checks = ?"
        return {
            key: FileResult.unpacked(text) for key, text in self.db.execute(query, [lesson, checks])
        }

    def count(self, lesson: str, checks: str) -> int:
        query = "select count(*) from verdicts where lesson = ? and checks = ?"
        return int(database.one_value(self.db, query, lesson, checks))

    def outdated_scores(self, lesson: str, checks: str) -> dict[str, float]:
        """The scores that other checks gave. Release 0.1.0 stored a list, with the score first."""
        query = """select digest, coalesce(json_extract(result, '$.score'), json_extract(result, '$[0]'))
            from verdicts where lesson = ? and checks != ?"""
        return dict(self.db.execute(query, [lesson, checks]))

    def explanations(self, lesson: str, digest: str) -> dict[str, Explanation]:
        query = "select packed from verdicts join explanations using (id) where lesson = ? and digest = ?"
        row = self.db.execute(query, [lesson, digest]).fetchone()
        return dict(json.loads(zlib.decompress(row[0]))) if row else {}

    def save(
        self,
        lesson: str,
        checks: str,
        found: Mapping[str, tuple[FileResult, dict[str, Explanation]]],
    ) -> None:
        query = """insert into verdicts values (null, ?, ?, ?, ?)
            on conflict (lesson, digest) do update set checks = excluded.checks, result = excluded.result"""
        explained = """insert or replace into explanations
            select id, ? from verdicts where lesson = ? and digest = ?"""
        with database.transaction(self.db):
            for key, (result, explanations) in found.items():
                self.db.execute(query, [lesson, key, checks, result.packed()])
                packed = zlib.compress(json.dumps(explanations).encode())
                self.db.execute(explained, [packed, lesson, key])
