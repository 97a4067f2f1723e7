"""What the checks said of each file. A verdict is a fact, with the edition and the program that made it."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.base import database
from autograder.record.decisions import Edition
from mytorch.language import Text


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
    lacking: dict[str, list[str]] = field(default_factory=dict)
    """For each file that the hand-in should have had, the questions that depend on it."""
    has_strays: bool = False
    """Whether it has a file that cannot be read or placed, and may be one of those."""
    accuracies: dict[str, float] = field(default_factory=dict)
    """Of each trained model that was scored, by exercise."""
    text: str = field(default="", compare=False)
    """The digest of the lesson's text that the notebook was handed out with."""
    program: str = field(default="", compare=False)
    """The version of the program that made it."""

    def scores(self) -> dict[str, object]:
        """All in it that a grade follows from, by question. An exercise that passed is left out."""
        return {**{name: each.score for name, each in self.lost.items()}, **self.written}

    def packed(self) -> str:
        fields = {name: value for name, value in vars(self).items() if name != "program"}
        return json.dumps(fields | {"lost": {n: e._asdict() for n, e in self.lost.items()}})

    @classmethod
    def unpacked(cls, text: str, program: str) -> FileResult:
        stored = json.loads(text)
        stored["lost"] = {name: Loss(**each) for name, each in stored["lost"].items()}
        stored["notes"] = [Text(*each) for each in stored["notes"]]
        stored["problem"] = stored["problem"] and Text(*stored["problem"])
        return cls(**stored, program=program)


class Verdicts:
    """The record's verdicts. Of those on one file in one round, the last counts."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db

    def of(self, edition: Edition) -> dict[str, FileResult]:
        """The verdicts that count under an edition, by each file's digest."""
        query = "select digest, result, program from verdicts where lesson = ? and round = ? order by id"
        rows = self._db.execute(query, [edition.name, edition.round])
        return {key: FileResult.unpacked(text, program) for key, text, program in rows}

    def newest(self) -> int:
        return int(database.one_value(self._db, "select max(id) from verdicts") or 0)

    def add(self, edition: Edition, found: Mapping[str, FileResult]) -> None:
        about = edition.name, edition.round, edition.digest
        rows = [(*about, key, each.program, each.packed()) for key, each in found.items()]
        with database.transaction(self._db):
            self._db.executemany("insert into verdicts values (null, ?, ?, ?, ?, ?, ?)", rows)
