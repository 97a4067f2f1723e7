"""`scores`: takes in a quiz, attendance or a project, from a table of students and points."""

import statistics
from argparse import Namespace
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.text import listed
from autograder.classroom import outside
from autograder.classroom.deciding import known_students
from autograder.cli.options import CLASS, REASON, UNCONFINED, amount
from autograder.cli.session import Session, say, working
from autograder.intake.directory import Directory
from autograder.intake.roster import Student
from autograder.intake.score_tables import read_scores
from mytorch.language import Text

_MOST_LINES = 15


def _standing(work: Session, name: str, students: Iterable[str]) -> Iterator[str]:
    """Says how many students have a score, and names those who have none."""
    facts = work.classroom.facts
    if not (scores := facts.scores.get(name)):
        yield Text("{name} has no scores any more.", "{name} 점수를 모두 취소했습니다.")(name=name)
        return
    found = {s: scores.by_student.get(s) for s in students if s not in facts.left}
    points = [each for each in found.values() if isinstance(each, (int, float))]
    line = Text(
        "{name}: {n} of {all} students have a score. Mean {mean:.1f} of {most:g}.",
        "{name}: {all}명 중 {n}명의 점수가 있습니다. 평균은 {most:g}점 만점에 {mean:.1f}점입니다.",
    )
    yield line(
        name=name,
        n=len(points),
        all=len(found),
        mean=statistics.fmean(points or [0]),
        most=scores.out_of,
    )
    for words, score in (
        (
            Text(
                "No score, which is a zero only if the policy says so",
                "점수 없음(0점으로 칠지는 정책 파일에서 정합니다)",
            ),
            None,
        ),
        (Text("Excused", "면제"), "excused"),
    ):
        if some := sorted(s for s, each in found.items() if each == score):
            yield f"{words()} ({len(some)}): {listed(some)}"
    if doubts := sorted((s, why()) for s, why in found.items() if isinstance(why, Text)):
        heading = Text(
            "These need attention. Correct the table and give it again, or set them at the desk ({n}):",
            "확인이 필요합니다. 표를 고쳐 다시 입력하거나 채점 데스크에서 정하세요({n}명):",
        )
        yield heading(n=len(doubts))
        yield from (f"  {s} {facts.name_of(s)}: {why}" for s, why in doubts[:_MOST_LINES])
        if rest := [student for student, _ in doubts[_MOST_LINES:]]:
            yield f"  {listed(rest)}"


def _take_in(work: Session, options: Namespace, students: Iterable[str]) -> str:
    classroom = work.classroom
    name = outside.name_for(classroom, options.name)
    before = classroom.facts.scores.get(name)
    if not (out_of := options.out_of or (before and before.out_of)):
        raise CourseError(
            Text("Give the maximum with --out-of.", "만점을 --out-of로 지정하세요.")()
        )
    roster = {s: classroom.facts.roster.get(s) or Student(s) for s in students}
    read = read_scores(options.file, name, out_of, Directory(roster), options.column, options.sheet)
    outside.record_table(classroom, name, out_of, read, options.reason)
    say(
        Text("The points are from the column {column!r}.", "점수를 읽은 열: {column!r}")(
            column=read.column
        )
    )
    if read.strangers:
        rows = [f"{who} ({place()})" for place, who in read.strangers]
        say(Text("Not in this class: {rows}", "이 반에 없는 학생: {rows}")(rows=listed(rows)))
    standing = classroom.facts.scores[name].by_student
    if kept := sorted(s for s, points in read.points.items() if standing.get(s) != points):
        message = Text(
            "Blank here, excused or set at the desk, so their earlier scores stay: {students}",
            "빈칸이거나, 면제 또는 채점 데스크에서 정한 점수여서 기존대로 둔 학생: {students}",
        )
        say(message(students=listed(kept)))
    return name


@command(
    Text(
        "take in a quiz, attendance or a project from a table",
        "퀴즈, 출석, 프로젝트 점수를 표에서 읽어 들입니다",
    ),
    CLASS,
    Option(
        "name", metavar="NAME", help=Text("what the policy will call it", "정책 파일에서 쓸 이름")
    ),
    Option(
        "file",
        nargs="?",
        type=Path,
        metavar="FILE",
        help=Text("CSV or xlsx of students and points", "학생과 점수가 적힌 CSV 또는 xlsx"),
    ),
    Option("--out-of", type=amount, metavar="N", help=Text("the maximum", "만점")),
    Option(
        "--column", metavar="HEADER", help=Text("the one with the points", "점수가 든 열의 머리글")
    ),
    Option("--sheet", metavar="NAME", help=Text("the workbook's one to read", "읽을 시트의 이름")),
    Option(
        "--undo",
        action="store_true",
        help=Text("take the last table back", "마지막에 입력한 표를 취소합니다"),
    ),
    REASON,
    UNCONFINED,
    example="quiz1 quiz1.xlsx --out-of 10 --class my-class",
)
def scores(options: Namespace) -> None:
    if not (options.file or options.undo):
        raise CourseError(Text("Give a table, or --undo.", "표 파일이나 --undo를 지정하세요.")())
    with working(options) as work:
        students = known_students(work.classroom)
        if options.undo:
            name = outside.take_back_scores(work.classroom, options.name, options.reason)
        else:
            name = _take_in(work, options, students)
        say(*_standing(work, name, students))
