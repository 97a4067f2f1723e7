"""What ``grade`` prints: a table and a summary for people, or JSON."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from typing import Any

from rich.cells import cell_len

from autograder.classroom.review import Review
from autograder.classroom.situation import Situation
from autograder.classroom.standing import STATE_WORDS, Graded, Standing
from autograder.reports.agenda import listed
from mytorch.language import Text

_MOST_ROWS = 30


def automatic(graded: Graded) -> tuple[float, float]:
    """The points that the checks gave, and their maximum."""
    counted = [name for name in graded.assignment.points if name not in graded.uncounted]
    score = 0 if graded.result.problem else sum(graded.automatic(name) or 0 for name in counted)
    return score, sum(graded.assignment.points[name] for name in counted)


def lateness(graded: Graded) -> str:
    if graded.days_late:
        return Text("{days} d", "{days}일")(days=graded.days_late)
    if graded.attempt.time:
        return ""
    return "LATE ?" if graded.attempt.is_marked_late else "?" if graded.days_late is None else ""


def notes_on(situation: Situation, standing: Standing, counts: Graded) -> Iterator[str]:
    file, lesson = counts.attempt.file, situation.lesson
    places = [each.attempt.file.id for each in standing.attempts]
    if file.id in places and len(places) > 1:
        counted = Text(
            "Attempt {k} of {n} counts: {file}.", "{n}번의 제출 중 {k}번째를 반영했습니다: {file}"
        )
        yield counted(k=places.index(file.id) + 1, n=len(places), file=file.handle)
    if (files := len(situation.candidates(standing.student))) > len(standing.attempts):
        yield Text("Of {n} files, {name} was chosen.", "파일 {n}개 중 고른 것: {name}")(
            n=files, name=file.name
        )
    elif file.name != f"{lesson}.ipynb" and not (
        lesson in file.name and standing.student in file.name
    ):
        yield Text("The file was handed in as {name}.", "제출한 파일 이름: {name}")(name=file.name)
    yield from (note() for note in counts.result.notes)


def as_json(situation: Situation, standing: Standing, counts: Graded) -> dict[str, Any]:
    (score, most), result = automatic(counts), counts.result
    problem = standing.reason or result.problem
    first = filter(None, (problem, situation.owners[counts.attempt.file.id].doubt))
    return {
        "status": "needs_attention" if problem else "graded",
        "score": None if problem else score,
        "max_score": most,
        "notes": [*(note() for note in first), *notes_on(situation, standing, counts)],
        "exercises": {
            name: {
                "score": counts.automatic(name),
                "max_score": points,
                "failure": result.lost[name].failure if name in result.lost else None,
            }
            for name, points in situation.assignment.points.items()
            if not result.problem
        },
        "file": counts.attempt.file.handle,
        "days_late": counts.days_late,
        "grade": standing.grade,
    }


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Without the columns that have nothing but their heading."""
    columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
    widths = [max(map(cell_len, column)) for column in columns]
    return [
        "  ".join(
            cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in zip(*columns, strict=True)
    ]


def _row(standing: Standing, counts: Graded) -> tuple[str, ...]:
    who = f"{standing.student} {standing.name[:24]}".strip()
    if standing.state not in ("graded", "unmarked"):
        return who, "-", lateness(counts), STATE_WORDS[standing.state]()
    lost = [
        f"{name} ({each.failure})"
        for name, each in counts.result.lost.items()
        if each.failure != "blank"
    ]
    if blank := len(counts.result.lost) - len(lost):
        lost.append(Text("{n} not attempted", "{n}문제 풀지 않음")(n=blank))
    return who, "{:g}/{:g}".format(*automatic(counts)), lateness(counts), ", ".join(lost)


def _summary(review: Review) -> Iterator[str]:
    present = [each for each in review.standings if each.state not in ("left", "excused")]
    graded = [each.counts for each in present if each.counts and each.state != "needs_attention"]
    line = Text(
        "{lesson}: {n} of {all} students autograded.",
        "{lesson}: {all}명 중 {n}명을 자동 채점했습니다.",
    )(lesson=review.situation.lesson, n=len(graded), all=len(present))
    if graded:
        line += Text(
            " Mean {mean:.1f} of {most:g} automatic points, before penalties. Late: {late}.",
            " 지각 감점 전 평균은 {most:g}점 만점에 {mean:.1f}점이고, 지각은 {late}명입니다.",
        )(
            mean=statistics.fmean(automatic(each)[0] for each in graded),
            most=automatic(graded[0])[1],
            late=sum(each.is_late for each in graded),
        )
    yield line
    for state in ("missing", "not_due"):
        if absent := [each.student for each in present if each.state == state]:
            yield f"{STATE_WORDS[state]().capitalize()} ({len(absent)}): {listed(absent)}"


def class_table(review: Review, standings: Sequence[Standing]) -> list[str]:
    """A large class gets only the summary, since the report has the rest."""
    graded = [(each, each.counts) for each in standings if each.counts]
    if len(graded) > _MOST_ROWS:
        return list(_summary(review))
    headings = (
        Text("Student", "학생"),
        Text("Score", "점수"),
        Text("Late", "지각"),
        Text("Points lost on", "감점된 문제"),
    )
    lines = aligned([[each() for each in headings], *(_row(*each) for each in graded)])
    notes = [
        f"  {each.student}: {note}"
        for each, counts in graded
        if not counts.result.problem
        for note in notes_on(review.situation, each, counts)
    ]
    lines += ["", Text("Notes:", "참고:")(), *notes] if notes else []
    return [*lines, "", *_summary(review)]
