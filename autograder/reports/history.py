"""One student's attempts, and every decision that touched them: what answers a regrade request."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from autograder.base.times import spelt
from autograder.classroom.folder import Classroom
from autograder.grades.attempts import Attempt
from autograder.grades.lesson_state import LessonState
from autograder.grades.scoring import STATUS_WORDS, ScoredAttempt, StudentGrade
from autograder.record.store import WHOLE_CLASS, Decision
from autograder.reports.terminal import aligned, lateness
from mytorch.language import Text

_WORDS = {
    "enrol": Text("On the roster as {name}", "명단에 등록: {name}"),
    "leave": Text("Left the class", "수강 취소"),
    "excuse": Text("Excused", "면제"),
    "deadline": Text(
        "The class's deadline: {due}, {percent_per_day:g}% a day",
        "반의 마감: {due}, 하루 {percent_per_day:g}% 감점",
    ),
    "library": Text("{name} is graded on {library}", "{name} 채점에 쓰는 라이브러리: {library}"),
    "core": Text("★ exercises count: {counted}", "★ 문제 반영: {counted}"),
    "extension": Text("Extension: {due}", "마감 연장: {due}"),
    "handed_in": Text("Hand-in time of {file}: {time}", "{file} 제출 시각: {time}"),
    "pick": Text("Picked: {file}", "반영할 제출물 선택: {file}"),
    "owner": Text("{file} belongs to: {students}", "{file} 파일의 주인: {students}"),
    "mark": Text("{question} in {file}: {set}", "{file}의 {question}: {set}"),
    "rubric": Text(
        "In the rubric of {question}, {points:g} for: {text}",
        "{question} 채점 항목 {points:g}점: {text}",
    ),
    "unplaced": Text("{question}, not counted: {set}", "반영하지 않은 {question} 점수: {set}"),
    "lowered": Text(
        "A changed check lowered {file}: {before:g} → {after:g}",
        "검사가 바뀌어 {file} 점수가 내려감: {before:g} → {after:g}",
    ),
}
_FIELDS = {
    "points": Text("points", "점수"),
    "extra": Text("extra credit", "가산점"),
    "comment": Text("comment", "의견"),
    "items": Text("rubric items", "채점 항목"),
}
_NONE = Text("none", "없음")


class Event(NamedTuple):
    time: datetime
    who: str
    what: str


def described(decision: Decision, zone: str | None) -> str:
    about = decision.about
    blanks = {name: _NONE() if value in (None, []) else value for name, value in about.items()}
    blanks |= {
        name: spelt(datetime.fromisoformat(about[name]), zone)
        for name in ("due", "time")
        if about.get(name)
    }
    blanks["counted"] = (Text("no", "아니요") if about.get("core") else Text("yes", "예"))()
    blanks["file"] = f"file-{about['file']}" if about.get("file") else about.get("subject", "-")
    if about.get("students"):
        blanks["students"] = ", ".join(about["students"])
    if "set" in about:
        said = {name: v for name, v in about["set"].items() if v is not None or name == "points"}
        said |= (
            {"items": "+".join(str(at + 1) for at in said["items"]) or None}
            if "items" in said
            else {}
        )
        values = ((name, _NONE() if value is None else value) for name, value in said.items())
        blanks["set"] = ", ".join(
            f"{_FIELDS[name]()} {f'{v:g}' if isinstance(v, float) else v}" for name, v in values
        )
    text = _WORDS[decision.kind](**{"name": ""} | blanks)
    is_undone = about.get("undo") or about.get("students", ()) is None
    return (
        text
        + Text(" (taken back)", " (취소함)")() * bool(is_undone)
        + f" ({about.get('reason')})" * bool(about.get("reason"))
    )


def _touches(decision: Decision, student: str, files: set[int]) -> bool:
    about = decision.about
    if decision.kind == "owner":
        return (
            student in (*(about["students"] or ()), *about.get("before", ()))
            or about.get("file") in files
        )
    return (
        decision.student == student
        or about.get("file") in files
        or decision.kind in ("deadline", "core", "rubric")
    )


def events(classroom: Classroom, state: LessonState, student: str) -> list[Event]:
    record, lesson, files = classroom.record, state.lesson, state.files_of(student)
    deliveries, ids = record.deliveries(lesson), {file.id for file in files}
    came = Text("{file} came in: {label}", "{file} 접수: {label}")
    found = [
        Event(
            datetime.fromisoformat(first.seen), first.who, came(file=file.handle, label=file.label)
        )
        for file in files
        for first in [deliveries[file.deliveries[0]]]
    ]
    of_class = [each for each in record.decisions(WHOLE_CLASS) if each.kind != "enrol"]
    for each in sorted([*of_class, *record.decisions(lesson)], key=lambda each: each.id):
        if each.kind in _WORDS and _touches(each, student, ids):
            found.append(
                Event(datetime.fromisoformat(each.made), each.who, described(each, state.zone))
            )
    return sorted(dict.fromkeys(found), key=lambda event: event.time)


def worth(graded: ScoredAttempt | None) -> str:
    if not graded or graded.result.problem:
        return "-"
    less = f" ({graded.earned:g} − {graded.penalty:g})" if graded.penalty else ""
    return f"{graded.final:g}{less}" + Text(" + unmarked", " + 채점 전")() * bool(graded.waiting)


def attempts_of(
    state: LessonState, student_grade: StudentGrade
) -> list[tuple[Attempt, ScoredAttempt | None]]:
    """In the order of handing in, and then the other files that came with those."""
    graded = {each.attempt.file.id: each for each in student_grade.attempts}
    others = [
        each for each in state.candidates(student_grade.student) if each.file.id not in graded
    ]
    found: list[tuple[Attempt, ScoredAttempt | None]] = [
        (each.attempt, each) for each in student_grade.attempts
    ]
    return found + [(each, state.graded(student_grade.student, each)) for each in others]


def history(classroom: Classroom, state: LessonState, student: str) -> Iterator[str]:
    student_grade = state.student_grade(student)
    grade = (
        STATUS_WORDS[student_grade.status]()
        if student_grade.grade is None
        else f"{student_grade.grade:g} / {state.most:g}"
    )
    yield f"{state.lesson}: {grade}" + (
        f". {student_grade.reason()}" if student_grade.reason else ""
    )
    headings = (
        Text("File", "파일"),
        Text("Handed in", "제출 시각"),
        Text("Late", "지각"),
        Text("Worth", "점수"),
        Text("Name", "이름"),
        Text("Kept in", "보관 위치"),
    )
    rows = [["", *(each() for each in headings)]]
    for attempt, graded in attempts_of(state, student_grade):
        counts = student_grade.counts and student_grade.counts.attempt.file.id == attempt.file.id
        time = spelt(attempt.time, state.zone) if attempt.time else "?"
        kept = (
            str(classroom.kept(attempt.file).relative_to(classroom.root))
            if attempt.file.digest
            else ""
        )
        rows.append(
            [
                "→" * bool(counts),
                attempt.file.handle,
                time,
                lateness(graded) if graded else "",
                worth(graded),
                attempt.file.name[:40],
                kept,
            ]
        )
    yield from (f"  {line}" for line in aligned(rows))
    for event in events(classroom, state, student):
        yield f"  {spelt(event.time, state.zone)}  {event.who}  {' '.join(event.what.split())}"
