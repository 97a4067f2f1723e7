"""One student's attempts, and every decision that touched them: what answers a regrade request."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from autograder.base.times import spelt
from autograder.classroom.folder import Classroom
from autograder.grades.attempts import Attempt
from autograder.grades.facts import ClassFacts
from autograder.grades.lesson_state import LessonState
from autograder.grades.rounding import rounded
from autograder.grades.scores import entries_in
from autograder.grades.scoring import ScoredAttempt, StudentGrade, spelt_score
from autograder.record.decisions import ScoreTable, SectionExtension
from autograder.record.wording import line_of
from autograder.reports.terminal import aligned, lateness, spelt_grade
from mytorch.language import Text


class Event(NamedTuple):
    time: datetime
    who: str
    what: str
    decision: int = 0
    """Its id, if it is one."""


def events(classroom: Classroom, state: LessonState, student: str) -> list[Event]:
    """The files that came in and the decisions that bear on a student, by time."""
    ids = {file.id for file in state.files_of(student)}
    came = Text("{file} came in: {label}", "{file} 접수: {label}")
    found = [
        Event(first.seen, first.who, came(file=file.handle, label=file.label))
        for file in state.files_of(student)
        for first in [state.deliveries[file.deliveries[0]]]
    ]
    extended = Text("The worksheet has an extension: {due}", "워크시트에 적힌 마감 연장: {due}")
    for entry in (each for each in state.worksheets.entries_of(student) if each.extension):
        found.append(
            Event(datetime.fromisoformat(entry.made), entry.who, extended(due=entry.extension))
        )
    for each in sorted(classroom.facts.decisions + state.facts.decisions, key=lambda each: each.id):
        is_covered = isinstance(each, SectionExtension) and state.of_class.is_covered(student, each)
        if each.words and (is_covered or each.concerns(student, ids)):
            found.append(
                Event(
                    datetime.fromisoformat(each.made),
                    each.who,
                    line_of(each, state.zone),
                    each.id,
                )
            )
    return sorted({each[:3]: each for each in found}.values(), key=lambda event: event.time)


def worth(graded: ScoredAttempt | None) -> str:
    """An attempt's points, with what lateness took off."""
    if not graded or graded.result.problem:
        return "-"
    less = f" ({rounded(graded.earned):g} − {graded.penalty:g})" if graded.penalty else ""
    more = Text(" + unmarked", " + 채점 전")() if graded.waiting else ""
    least = rounded(graded.rule.taken_from(graded.earned, graded.days.most))
    span = f"{least:g}–" if least != rounded(graded.final) else ""
    return f"{span}{rounded(graded.final):g}{less}{more}"


def attempts_of(
    state: LessonState, grade: StudentGrade
) -> list[tuple[Attempt, ScoredAttempt | None]]:
    """A student's attempts in their order, and then the other files that came with those."""
    graded = {each.attempt.file.id: each for each in grade.attempts}
    others = [each for each in state.candidates(grade.student) if each.file.id not in graded]
    found: list[tuple[Attempt, ScoredAttempt | None]] = [
        (each.attempt, each) for each in grade.attempts
    ]
    return found + [(each, state.scored(grade.student, each)) for each in others]


def slip_line(state: LessonState, grade: StudentGrade) -> str:
    """The slip days that a student has spent on a lesson and has left, or nothing where it takes none."""
    if not state.takes_slip_days:
        return ""
    before, after = state.slip_days_of(grade.student).counts, grade.slip_days_left.counts
    left = "–".join(map(str, sorted({min(after), max(after)})))
    blanks = {"left": left, "all": state.of_class.slip_days}
    if len(before) == len(after) == 1 and before != after:
        words = Text(
            "Slip days spent here: {spent}. Left after this lesson: {left} of {all}.",
            "이 수업에 쓴 지각 허용일은 {spent}일이고, {all}일 중 {left}일이 남았습니다.",
        )
        return words(spent=min(before) - min(after), **blanks)
    return Text(
        "Slip days left after this lesson: {left} of {all}.",
        "이 수업까지 반영하면 지각 허용일은 {all}일 중 {left}일이 남았습니다.",
    )(**blanks)


def score_history(facts: ClassFacts, student: str, zone: str | None) -> Iterator[str]:
    """The lines that the `history` command prints for the scores from outside."""
    for name in dict.fromkeys(each.name for each in facts.every(ScoreTable)):
        scores, lines = facts.scores.get(name), []
        standing = {each.id for each in scores.tables} if scores else set()
        for table in (each for each in facts.every(ScoreTable) if each.name == name):
            if student in (entries := entries_in(table)):
                what = spelt_score(entries[student], table.out_of) + f" ({table.reason})" * bool(
                    table.reason
                )
                what += "" if table.id in standing else Text(" (taken back)", " (취소함)")()
                lines.append(
                    f"  {spelt(datetime.fromisoformat(table.made), zone)}  {table.who}  {what}"
                )
        now = spelt_score(scores.by_student.get(student), scores.out_of) if scores else "-"
        yield from (f"{name}: {now}", *lines)


def history(classroom: Classroom, state: LessonState, student: str) -> Iterator[str]:
    """The lines that the `history` command prints for one lesson."""
    grade = state.grade_of(student)
    yield f"{state.lesson}: {spelt_grade(state, grade)}" + (
        f". {grade.reason()}" if grade.reason else ""
    )
    if spent := slip_line(state, grade):
        yield f"  {spent}"
    headings = Text(
        "File|Handed in|Late|Worth|Name|Kept in", "파일|제출 시각|지각|점수|이름|보관 위치"
    )
    rows = [["", *headings().split("|")]]
    for attempt, graded in attempts_of(state, grade):
        file, late = attempt.file, lateness(graded) if graded else ""
        arrow = "→" if grade.counts and grade.counts.attempt.file.id == file.id else ""
        time = spelt(attempt.time, state.zone) if attempt.time else "?"
        kept = "" if file.is_placeholder else str(classroom.kept(file).relative_to(classroom.root))
        rows.append([arrow, file.handle, time, late, worth(graded), file.name[:40], kept])
    yield from (f"  {line}" for line in aligned(rows))
    for event in events(classroom, state, student):
        yield f"  {spelt(event.time, state.zone)}  {event.who}  {' '.join(event.what.split())}"
