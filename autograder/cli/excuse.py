"""`excuse`: lets a student off one lesson."""

from argparse import Namespace

from autograder.base.commands import command
from autograder.classroom import deciding
from autograder.cli.options import CLASS, LESSON, REASON, STUDENT, UNCONFINED, UNDO
from autograder.cli.session import working
from autograder.record.decisions import Excusal
from mytorch.language import Text


@command(
    Text("excuse a student from a lesson", "한 학생에게 수업 하나를 면제합니다"),
    CLASS,
    LESSON,
    STUDENT,
    UNDO,
    REASON,
    UNCONFINED,
    example='06 20260007 --class my-class --reason "in hospital"',
)
def excuse(options: Namespace) -> None:
    with working(options) as work:
        assignment = work.lesson(options.lesson)
        student = deciding.find_student(work.classroom, options.student)
        excusal = Excusal(options.undo, student=student, reason=options.reason)
        work.classroom.decide(assignment.lesson, excusal)
        work.show_grades(assignment, [student])
