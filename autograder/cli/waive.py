"""`waive`: gives everyone who handed in an exercise's points."""

from argparse import Namespace

from autograder.base.commands import Option, command
from autograder.classroom import rules
from autograder.cli.options import CLASS, LESSON, REASON, UNCONFINED, UNDO
from autograder.cli.session import say, working
from mytorch.language import Text

_WAIVED = Text(
    "Everyone who hands in gets the {points:g} points of {name}. Students whose points this changes: {n}",
    "제출한 학생은 모두 {name} 문제에서 만점({points:g}점)을 받습니다. 점수가 바뀐 학생: {n}명",
)
_COUNTS = Text(
    "{name} is graded as any other. Students whose points this changes: {n}",
    "{name} 문제를 원래대로 채점합니다. 점수가 바뀐 학생: {n}명",
)


@command(
    Text(
        "give everyone who handed in an exercise's points",
        "한 문제를 제출자 전원 만점으로 처리합니다",
    ),
    CLASS,
    LESSON,
    Option("exercise", metavar="EXERCISE"),
    UNDO,
    REASON,
    UNCONFINED,
    example='06 histogram --class my-class --reason "the task was unclear"',
)
def waive(options: Namespace) -> None:
    with working(options) as work:
        assignment = work.lesson(options.lesson)
        before = {each.student: (each.low, each.high) for each in work.grade(assignment).grades()}
        name = rules.waive(
            work.classroom, assignment, options.exercise, options.undo, options.reason
        )
        moved = sum(before[g.student] != (g.low, g.high) for g in work.grade(assignment).grades())
        words = _COUNTS if options.undo else _WAIVED
        say(words(name=name, points=assignment.points[name], n=moved))
