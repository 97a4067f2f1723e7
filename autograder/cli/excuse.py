"""`excuse`: lets a student off one lesson."""

from argparse import Namespace

from autograder.base.commands import command
from autograder.classroom import deciding, outside
from autograder.cli.options import CLASS, LESSON, REASON, STUDENT, UNCONFINED, UNDO
from autograder.cli.session import say, working
from autograder.grades.scoring import spelt_score
from autograder.record.decisions import Excusal
from mytorch.language import Text


@command(
    Text(
        "excuse a student from a lesson, or from some scores",
        "한 학생의 수업이나 외부 점수 항목을 면제 처리합니다",
    ),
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
        student = deciding.find_student(work.classroom, options.student)
        if name := outside.scores_named(work.classroom, options.lesson):
            score = outside.excuse(work.classroom, name, student, options.undo, options.reason)
            say(
                f"  {name}  {student}: {spelt_score(score, work.classroom.facts.scores[name].out_of)}"
            )
            return
        assignment = work.lesson(options.lesson)
        excusal = Excusal(options.undo, student=student, reason=options.reason)
        work.classroom.decide(assignment.lesson, excusal)
        work.show_grades(assignment, [student])
