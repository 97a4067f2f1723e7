"""`bonus`: gives a student points on top of their grade in a lesson."""

from argparse import Namespace

from autograder.base.commands import Option, command
from autograder.classroom import deciding, rules
from autograder.cli.options import CLASS, LESSON, REASON, STUDENT, UNCONFINED, UNDO, amount
from autograder.cli.session import say, working
from mytorch.language import Text


@command(
    Text(
        "give a student a bonus in a lesson, with a reason",
        "한 학생에게 사유와 함께 가산점을 줍니다",
    ),
    CLASS,
    LESSON,
    STUDENT,
    Option("points", nargs="?", type=amount, metavar="POINTS"),
    UNDO,
    REASON,
    UNCONFINED,
    example='06 20260007 2 --class my-class --reason "found a fault in the task"',
)
def bonus(options: Namespace) -> None:
    with working(options) as work:
        assignment = work.lesson(options.lesson)
        student = deciding.find_student(work.classroom, options.student)
        points = 0 if options.undo else options.points
        rules.give_bonus(work.classroom, assignment, student, points, options.reason)
        work.show_grades(assignment, [student])
        if points and not work.classroom.state_of(assignment).files_of(student):
            say(rules.BONUS_WAITS())
