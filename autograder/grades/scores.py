"""Scores from outside, such as a paper quiz's: what the tables of one name come to."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from autograder.record.decisions import ScoreTable
from mytorch.language import Text

Score = float | Literal["excused"] | Text | None
"""A text says why the score is in doubt, and None is a blank."""


@dataclass
class Scores:
    out_of: float
    by_student: dict[str, Score] = field(default_factory=dict)
    tables: list[ScoreTable] = field(default_factory=list)
    """Those that have not been taken back."""


def entries_in(table: ScoreTable) -> dict[str, Score]:
    found: dict[str, Score] = {student: Text(*why) for student, why in table.unread.items()}
    return found | dict(table.points) | dict.fromkeys(table.excused, "excused")


def scores_from(tables: Iterable[ScoreTable]) -> dict[str, Scores]:
    standing: dict[str, list[ScoreTable]] = {}
    for table in tables:
        before = standing.get(table.name, [])
        standing[table.name] = before[:-1] if table.undo else [*before, table]
    return {
        name: Scores(own[-1].out_of, {s: v for t in own for s, v in entries_in(t).items()}, own)
        for name, own in standing.items()
        if own
    }


def table_of(
    name: str, out_of: float, entries: Mapping[str, Score], reason: str = ""
) -> ScoreTable:
    return ScoreTable(
        name,
        out_of,
        points={s: score for s, score in entries.items() if not isinstance(score, (str, Text))},
        excused=tuple(s for s, score in entries.items() if score == "excused"),
        unread={s: list(score) for s, score in entries.items() if isinstance(score, Text)},
        reason=reason,
    )
