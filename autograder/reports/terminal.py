"""What ``grade`` prints: a table and a summary for people, or JSON."""

import statistics
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from autograder.base.text import listed
from autograder.classroom.regrading import Change
from autograder.grades.lateness import AFTER_CLOSE
from autograder.grades.lesson_state import LessonState
from autograder.grades.rounding import rounded
from autograder.grades.scoring import STATUS_WORDS, ScoredAttempt, StudentGrade
from mytorch.language import Text

_MOST_ROWS = 30


def automatic(graded: ScoredAttempt) -> tuple[float, float]:
    """The points that the checks gave, and their maximum."""
    counted = [name for name in graded.assignment.exercises if name not in graded.uncounted]
    score = 0 if graded.result.problem else sum(graded.automatic(name) or 0 for name in counted)
    return score, sum(graded.assignment.points[name] for name in counted)


def lateness(graded: ScoredAttempt) -> str:
    if graded.is_after_close:
        return Text("after close", "제출 종료 후")()
    if graded.days_late:
        return Text("{days} d", "{days}일")(days=graded.days_late)
    if graded.days_late == 0:
        return ""
    return (
        "LATE ?"
        if graded.attempt.is_marked_late
        else "?"
        if graded.rule.percent_per_day or graded.days.most == AFTER_CLOSE
        else ""
    )


def notes_on(state: LessonState, grade: StudentGrade, counts: ScoredAttempt) -> Iterator[str]:
    file, lesson = counts.attempt.file, state.lesson
    places = [each.attempt.file.id for each in grade.attempts]
    if file.id in places and len(places) > 1:
        counted = Text(
            "Attempt {k} of {n} counts: {file}.", "{n}번의 제출 중 {k}번째를 반영했습니다: {file}"
        )
        yield counted(k=places.index(file.id) + 1, n=len(places), file=file.handle)
    is_as_asked = (
        state.assignment.hand_in
        or file.name == f"{lesson}.ipynb"
        or (lesson in file.name and grade.student in file.name)
    )
    if (files := len(state.candidates(grade.student))) > len(grade.attempts):
        yield Text("Of {n} files, {name} was chosen.", "파일 {n}개 중 고른 것: {name}")(
            n=files, name=file.name
        )
    elif not is_as_asked:
        yield Text("The file was handed in as {name}.", "제출한 파일 이름: {name}")(name=file.name)
    yield from (note() for note in counts.result.notes)


def as_json(state: LessonState, grade: StudentGrade, counts: ScoredAttempt) -> dict[str, Any]:
    (score, most), result = automatic(counts), counts.result
    problems = [each.question for each in grade.doubts] or list(filter(None, [result.problem]))
    is_in_doubt = bool(problems) and grade.grade is None
    return {
        "status": "needs_attention" if is_in_doubt else "graded",
        "score": None if is_in_doubt else score,
        "max_score": most,
        "notes": [*(note() for note in problems), *notes_on(state, grade, counts)],
        "exercises": {
            name: {
                "score": counts.automatic(name),
                "max_score": state.assignment.points[name],
                "failure": result.lost[name].failure if name in result.lost else None,
            }
            for name in state.assignment.exercises
            if not result.problem
        },
        "file": counts.attempt.file.handle,
        "days_late": counts.days_late,
        "after_close": counts.is_after_close,
        "grade": grade.grade,
        "range": [rounded(grade.low), rounded(grade.high)],
    }


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lays rows out in columns, less those that have nothing but their heading."""
    from rich import console, table, text

    if len(rows) < 2:
        return []
    grid = table.Table.grid(padding=(0, 2))
    for row in zip(*(each for each in zip(*rows, strict=True) if any(each[1:])), strict=True):
        grid.add_row(*(text.Text(" ".join(cell.splitlines())) for cell in row))
    lines = console.Console(width=10_000).render_lines(grid, pad=False)
    return ["".join(piece.text for piece in line).rstrip() for line in lines]


def spelt_grade(state: LessonState, grade: StudentGrade) -> str:
    """A grade with its maximum, or the word for why it is no number, with its range if in doubt."""
    if grade.grade is not None:
        return f"{grade.grade:g} / {state.most:g}"
    return STATUS_WORDS[grade.status]() + (f" ({grade.span})" if grade.doubts else "")


def _row(grade: StudentGrade, counts: ScoredAttempt) -> tuple[str, ...]:
    who = f"{grade.student} {grade.name[:24]}".strip()
    if grade.status not in ("graded", "unmarked"):
        return (
            who,
            grade.span if grade.doubts else "-",
            lateness(counts),
            STATUS_WORDS[grade.status](),
        )
    lost = [
        f"{name} ({each.failure})"
        for name, each in counts.result.lost.items()
        if each.failure != "blank"
    ]
    if blank := len(counts.result.lost) - len(lost):
        lost.append(Text("{n} not attempted", "{n}문제 풀지 않음")(n=blank))
    lost += [Text("{file} is missing", "{file} 없음")(file=each) for each in counts.result.lacking]
    return who, "{:g}/{:g}".format(*automatic(counts)), lateness(counts), ", ".join(lost)


def _summary(state: LessonState) -> Iterator[str]:
    present = [each for each in state.grades() if each.is_present]
    graded = [each.counts for each in present if each.counts and not each.counts.result.problem]
    line = Text(
        "{lesson}: {n} of {all} students autograded.",
        "{lesson}: {all}명 중 {n}명을 자동 채점했습니다.",
    )(lesson=state.lesson, n=len(graded), all=len(present))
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
    for status in ("missing", "not_due"):
        if absent := [each.student for each in present if each.status == status]:
            yield f"{STATUS_WORDS[status]().capitalize()} ({len(absent)}): {listed(absent)}"


def class_table(state: LessonState, grades: Sequence[StudentGrade]) -> list[str]:
    """A row for each student, and a summary. A large class gets only that: the report has the rest."""
    graded = [(each, each.counts) for each in grades if each.counts]
    if len(graded) > _MOST_ROWS:
        return list(_summary(state))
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
        for note in notes_on(state, each, counts)
    ]
    lines += ["", Text("Notes:", "참고:")(), *notes] if notes else []
    return [*lines, "", *_summary(state)]


def change_lines(changes: Iterable[Change]) -> Iterator[str]:
    """A line for each student whose points change, with the cause."""
    for each in changes:
        if each.is_any:
            who = f"{each.student} {each.name}".strip()
            yield f"  {who}: {each.before} → {each.after}  {', '.join(each.causes)}".rstrip()
