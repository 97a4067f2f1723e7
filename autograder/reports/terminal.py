"""The table and the summary that ``grade`` prints."""

from __future__ import annotations

from collections.abc import Sequence

from rich.cells import cell_len

from autograder.results import Result


def _safe(text: str) -> str:
    """Students choose file names and error messages, and a terminal obeys control characters."""
    return "".join(character if character.isprintable() else " " for character in text)


def _row(result: Result) -> tuple[str, str, str]:
    if result.problem:
        return result.student, "-", "needs attention"
    failures = {name: mark["failure"] for name, mark in result.exercises.items() if mark["failure"]}
    lost = [f"{name} ({failure})" for name, failure in failures.items() if failure != "blank"]
    if blank := len(failures) - len(lost):
        lost.append(f"{blank} not attempted")
    return result.student, f"{result.score:g}/{result.max_score:g}", ", ".join(lost)


def class_table(lesson: str, results: Sequence[Result], unmatched: Sequence[str]) -> str:
    rows = [("Student", "Score", "Points lost on"), *map(_row, results)]
    width = max(cell_len(row[0]) for row in rows)
    lines = [
        f"{name}{' ' * (width - cell_len(name))}  {score:>7}  {lost}".rstrip()
        for name, score, lost in rows
    ]
    scores = [result.score for result in results if result.score is not None]
    mean = f", mean {sum(scores) / len(scores):.1f}" if scores else ""
    to_mark = sum(state != "blank" for result in results for state in result.written.values())
    lines += [
        "",
        f"{lesson}: {len(scores)} of {len(results)} graded{mean}. Written answers for you to mark: {to_mark}.",
    ]
    sections = {
        "Notes": [f"{r.student}: {note}" for r in results if not r.problem for note in r.notes],
        "Needs attention (no score was recorded)": [
            f"{r.student}: {' '.join([r.problem, *r.notes])}" for r in results if r.problem
        ],
        "In no student's folder, so not graded": list(unmatched),
    }
    for title, items in sections.items():
        lines += ["", f"{title}:", *(f"  {item}" for item in items)] if items else []
    return "\n".join(map(_safe, lines))
