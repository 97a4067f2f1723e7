"""The points of an attempt that the checks have not settled, and that no marker has."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from autograder.grades.doubts import Doubt, DoubtKind, doubt
from autograder.grades.scoring import UNMARKED, ScoredAttempt
from autograder.intake.labels import ReceivedFile
from autograder.record.results import FileResult


class OpenPoints(NamedTuple):
    """By question, the least and the most that it could earn; and why."""

    spans: dict[str, tuple[float, float]]
    doubts: list[Doubt]


def _better_elsewhere(scored: ScoredAttempt, other: FileResult) -> list[str]:
    """The questions on which a file that came with this one may earn more."""
    if other.problem:
        is_possible = not other.is_foreign
        return [name for name in scored.assignment.points if is_possible]
    names = []
    for name, most in scored.assignment.points.items():
        if name in other.written:
            if other.written[name] == "answered" and scored.result.written[name] == "blank":
                names.append(name)
        elif (other.lost[name].score if name in other.lost else most) > (
            scored.automatic(name) or 0
        ):
            names.append(name)
    return names


def open_points(
    scored: ScoredAttempt,
    beside: Sequence[tuple[ReceivedFile, FileResult]],
    earlier: Mapping[str, float],
) -> OpenPoints:
    """`beside` came with the attempt. `earlier` are the points given to other versions of its answers."""
    file, result, most = scored.attempt.file, scored.result, scored.assignment.points
    found = OpenPoints({}, [])

    def is_open(name: str) -> bool:
        is_marked = scored.marks.get(name, UNMARKED).points is not None
        return not is_marked and name not in scored.uncounted

    def up_to_full(kind: DoubtKind, names: Iterable[str], *others: ReceivedFile) -> None:
        scores = {name: scored.score(name) for name in names if is_open(name)}
        spans = {n: (s, most[n]) for n, s in scores.items() if s is not None and s < most[n]}
        if spans:
            found.spans.update(spans)
            other = "".join(each.handle for each in others)
            found.doubts.append(doubt(kind, file, *others, subjects=spans, other=other))

    changed = {
        name: (min(points, now), max(points, now))
        for name, points in earlier.items()
        if name in scored.assignment.exercises and is_open(name)
        if not (name in result.lost and result.lost[name].failure == "blank")
        if (now := scored.score(name) or 0) != points
    }
    if changed:
        found.spans.update(changed)
        found.doubts.append(doubt("changed", file, subjects=changed))
    for other, other_result in beside:
        up_to_full("parts", _better_elsewhere(scored, other_result), other)
    up_to_full("untried", result.untried)
    up_to_full("refused", result.refused)
    if odd := [name for name in scored.odd_marks if name not in scored.uncounted]:
        found.spans.update({name: (0, max(most[name], scored.score(name) or 0)) for name in odd})
        found.doubts.append(doubt("odd_mark", file, subjects=odd))
    return found
