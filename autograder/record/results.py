"""What the checks say of each file. It is a cache: whatever is lost from it is graded again."""

from __future__ import annotations

import json
import zlib
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field
from pathlib import Path
from typing import NamedTuple

from autograder.base import database
from autograder.classroom.explanations import Explanation
from mytorch.language import Text

_SCHEMA = """
create table verdicts (id integer primary key, lesson, digest, checks, result, unique (lesson, digest));
create table explanations (id integer primary key, packed);
create table summaries (lesson, form, stamp, summary, primary key (lesson, form));
"""


class Loss(NamedTuple):
    failure: str
    mistake: str | None
    score: float = 0


@dataclass(slots=True)
class FileResult:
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
    refused: list[str] = field(default_factory=list)
    """The exercises that may have failed only for what the runner does not allow."""
    untried: list[str] = field(default_factory=list)
    """Those that need real PyTorch, where there was none. Without a mark, the grade is in doubt."""

    @classmethod
    def unpacked(cls, text: str) -> FileResult:
        result = cls(*json.loads(text))
        result.lost = {name: Loss(*each) for name, each in result.lost.items()}
        result.notes = [Text(*each) for each in result.notes]
        result.problem = result.problem and Text(*result.problem)
        return result


class Results:
    def __init__(self, root: Path) -> None:
        path = root / "results" / "verdicts.db"
        if not database.is_whole(path, "summaries"):
            database.create(path, _SCHEMA)
        self.db = database.connect(path)

    def current(self, lesson: str, checks: str) -> dict[str, FileResult]:
        """By each file's digest."""
        query = "select digest, result from verdicts where lesson = ? and checks = ?"
        return {
            key: FileResult.unpacked(text) for key, text in self.db.execute(query, [lesson, checks])
        }

    def outdated_scores(self, lesson: str, checks: str) -> dict[str, float]:
        query = "select digest, result from verdicts where lesson = ? and checks != ?"
        return {key: json.loads(text)[0] for key, text in self.db.execute(query, [lesson, checks])}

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
            self.db.execute("delete from summaries where lesson = ?", [lesson])
            for key, (result, explanations) in found.items():
                self.db.execute(query, [lesson, key, checks, json.dumps(astuple(result))])
                packed = zlib.compress(json.dumps(explanations).encode())
                self.db.execute(explained, [packed, lesson, key])
