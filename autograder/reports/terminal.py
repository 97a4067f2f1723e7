"""The table and the summary that ``grade`` prints."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from rich.cells import cell_len

from autograder.base.installation import program
from autograder.classroom.results import Result
from autograder.intake.matching import Unmatched
from mytorch.language import Text


def _safe(text: str) -> str:
    """Students choose file names and error messages, and a terminal obeys control characters."""
    return "".join(character if character.isprintable() else " " for character in text)


def _row(result: Result, name: str) -> tuple[str, str, str]:
    who = f"{result.student} {name[:24]}".strip()
    if result.problem:
        return who, "-", Text("needs attention", "확인 필요")()
    failures = {name: mark["failure"] for name, mark in result.exercises.items() if mark["failure"]}
    lost = [f"{name} ({failure})" for name, failure in failures.items() if failure != "blank"]
    if blank := len(failures) - len(lost):
        lost.append(Text("{n} not attempted", "{n}문제 풀지 않음")(n=blank))
    return who, f"{result.score:g}/{result.max_score:g}", ", ".join(lost)


def class_table(
    lesson: str,
    results: Sequence[Result],
    names: Mapping[str, str],
    unmatched: Sequence[Unmatched],
    untimed: Sequence[str],
    absent: Sequence[str],
) -> str:
    rows = [
        (
            Text("Student", "학생")(),
            Text("Score", "점수")(),
            Text("Points lost on", "감점된 문제")(),
        ),
        *(_row(result, names.get(result.student, "")) for result in results),
    ]
    width = max(cell_len(row[0]) for row in rows) + 9
    lines = [
        f"{name}{' ' * (width - cell_len(name + score))}{score}  {lost}".rstrip()
        for name, score, lost in rows
    ]
    scores = [result.score for result in results if result.score is not None]
    summary = Text(
        "{lesson}: {n} of {all} graded, mean {mean:.1f} before late penalties. Written answers handed in: {written}.",
        "{lesson}: {all}명 중 {n}명 채점, 지각 감점 전 평균 {mean:.1f}점. 제출된 서술형 답안: {written}개",
    )
    written = sum(state != "blank" for result in results for state in result.written.values())
    lines += [
        "",
        summary(
            lesson=lesson,
            n=len(scores),
            all=len(results),
            mean=sum(scores) / max(len(scores), 1),
            written=written,
        ),
    ]
    sections = {
        Text("Notes", "참고"): [
            f"{r.student}: {note}" for r in results if not r.problem for note in r.notes
        ],
        Text(
            "Hand-in time unknown, so no late penalty (set one with: {command})",
            "제출 시각을 몰라 지각 감점을 하지 않음 (입력하려면: {command})",
        ).fill(
            command=f"{program()} deadline {lesson} --student ID --handed-in TIME --class CLASS"
        ): [", ".join(untimed)] * bool(untimed),
        Text("Not handed in", "미제출"): [", ".join(absent)] * bool(absent),
        Text(
            "Needs attention (no score was recorded; ask for the file again, and grade that)",
            "확인 필요 (점수를 기록하지 않음. 파일을 다시 받아 채점하세요)",
        ): [f"{r.student}: {' '.join([r.problem, *r.notes])}" for r in results if r.problem],
        Text(
            "Unmatched, so not graded (run {program} assign FILE STUDENT --class CLASS, "
            "then grade its download again)",
            "주인을 찾지 못해 채점하지 않음 "
            "({program} assign 파일 학번 --class 반 실행 후 같은 zip이나 폴더를 다시 채점)",
        ).fill(program=program()): [f"{each.label}: {each.reason}" for each in unmatched],
    }
    for title, items in sections.items():
        lines += ["", f"{title()}:", *(f"  {item}" for item in items)] if items else []
    return "\n".join(map(_safe, lines))
