"""The points of an attempt that the checks have not settled, and that no marker has."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from autograder.grades.doubts import Doubt, DoubtKind, doubt
from autograder.grades.scoring import UNMARKED, ScoredAttempt
from autograder.intake.choosing import is_notebook
from autograder.intake.labels import ReceivedFile
from autograder.record.results import FileResult

_DOCUMENT = re.compile(r"(?i)\.(txt|md|pdf|docx?|hwpx?|odt|rtf|html?|png|jpe?g|heic)$")


class OpenPoints(NamedTuple):
    """The least and the most that an attempt earns before its written answers are marked, and why."""

    low: float
    high: float
    doubts: list[Doubt]


def _better_elsewhere(scored: ScoredAttempt, file: ReceivedFile, other: FileResult) -> list[str]:
    """The questions on which a file that came with this one may earn more."""
    if other.problem:
        return (
            list(scored.assignment.points)
            if is_notebook(file.name) and not other.is_foreign
            else []
        )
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


def _worded_otherwise(scored: ScoredAttempt, file: ReceivedFile, other: FileResult) -> list[str]:
    """The written questions to which a second notebook has another answer. An export only spells it anew."""
    own = scored.result
    both = (n for n, state in other.written.items() if state == own.written[n] == "answered")
    return [n for n in both if is_notebook(file.name) and other.answers[n] != own.answers[n]]


def open_points(
    scored: ScoredAttempt,
    beside: Sequence[tuple[ReceivedFile, FileResult]],
    earlier: Mapping[str, float],
    asked_otherwise: Sequence[str] = (),
    elsewhere: Sequence[str] = (),
) -> OpenPoints:
    """`beside` came with the attempt. `earlier` are the points given to other versions of its answers.

    `elsewhere` are the files that it lacks, and that the student may have handed in all the same.
    """
    file, result, most = scored.attempt.file, scored.result, scored.assignment.points
    spans: dict[str, tuple[float, float]] = {}  # by question
    doubts = []

    def is_open(name: str) -> bool:
        is_marked = scored.marks.get(name, UNMARKED).points is not None
        return not is_marked and name not in scored.uncounted | scored.waived

    def up_to_full(
        kind: DoubtKind, names: Iterable[str], *others: ReceivedFile, wording: str = ""
    ) -> None:
        scores = {name: scored.score(name) for name in names if name not in scored.uncounted}
        short = {n: (s, most[n]) for n, s in scores.items() if s is not None and s < most[n]}
        if short:
            spans.update(short)
            other = "".join(each.handle for each in others)
            doubts.append(doubt(kind, file, *others, subjects=short, wording=wording, other=other))

    changed = {
        name: (min(points, now), max(points, now))
        for name, points in earlier.items()
        if name in scored.assignment.exercises and is_open(name)
        if not (name in result.lost and result.lost[name].failure == "blank")
        if (now := scored.score(name) or 0) != points
    }
    if changed:
        spans.update(changed)
        doubts.append(doubt("changed", file, subjects=changed))
    for other, other_result in beside:
        better = filter(is_open, _better_elsewhere(scored, other, other_result))
        up_to_full("parts", [*better, *_worded_otherwise(scored, other, other_result)], other)
    if document := next((f for f, r in beside if r.problem and _DOCUMENT.search(f.name)), None):
        blank = (name for name, state in result.written.items() if state == "blank")
        up_to_full("refused", filter(is_open, blank), document, wording="elsewhere")
    up_to_full("refused", filter(is_open, asked_otherwise), wording="earlier_text")
    if names := [n for each in elsewhere for n in result.lacking[each] if is_open(n)]:
        spans.update({name: (scored.score(name) or 0, most[name]) for name in names})
        doubts.append(doubt("lacking", file, subjects=elsewhere))
    up_to_full("untried", filter(is_open, result.untried))
    up_to_full("refused", filter(is_open, result.refused))
    if odd := [name for name in scored.odd_marks if name not in scored.uncounted]:
        spans.update({name: (0, max(most[name], scored.score(name) or 0)) for name in odd})
        doubts.append(doubt("odd_mark", file, subjects=odd))
    settled = scored.earned - sum(scored.score(name) or 0 for name in spans)
    low, high = (settled + sum(span[end] for span in spans.values()) for end in (0, 1))
    return OpenPoints(low, high, doubts)
