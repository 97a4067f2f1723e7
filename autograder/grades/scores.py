"""Scores from outside, such as a paper quiz's: what the tables of one name come to."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from autograder.record.decisions import ScoreTable
from mytorch.language import Text

Score = float | Literal["excused"] | Text | None
"""A text says why the score is in doubt, and None is a blank."""


@dataclass
class Scores:
    out_of: float
    tables: list[ScoreTable]
    """Those that have not been taken back."""
    by_student: dict[str, Score]
    in_tables: dict[str, Score]
    """What the tables alone say, without excusals and what was typed at the desk."""


def entries_in(table: ScoreTable) -> dict[str, Score]:
    found: dict[str, Score] = {student: Text(*why) for student, why in table.unread.items()}
    return found | dict(table.points) | dict.fromkeys(table.excused, "excused")


def _scores(tables: list[ScoreTable], students: Iterable[str]) -> Scores:
    def entries(*sources: str) -> dict[str, Score]:
        return {s: v for t in tables if t.source in sources for s, v in entries_in(t).items()}

    strays = [Text(*each.stray) for each in tables if each.stray]
    newcomers: dict[str, Score] = dict.fromkeys(students, strays[-1]) if strays else {}
    excused = {student: score for student, score in entries("excusal").items() if score}
    standing = newcomers | entries("table", "desk") | excused
    return Scores(tables[-1].out_of, tables, standing, newcomers | entries("table"))


def scores_from(tables: Iterable[ScoreTable], students: Collection[str]) -> dict[str, Scores]:
    standing: dict[str, list[ScoreTable]] = {}
    for table in tables:
        own = standing.setdefault(table.name, [])
        if table.undo:
            del own[max(at for at, each in enumerate(own) if each.source == "table")]
        else:
            own.append(table)
    return {
        name: _scores(own, students)
        for name, own in standing.items()
        if any(each.source == "table" for each in own)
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
