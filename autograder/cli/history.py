"""`history`: shows a student's attempts, and the decisions on them."""

from argparse import Namespace

from autograder.base.commands import command
from autograder.classroom import deciding
from autograder.cli.options import CLASS, ONE_LESSON, STUDENT, UNCONFINED
from autograder.cli.session import say, working
from mytorch.language import Text


@command(
    Text(
        "show a student's attempts, and who decided what and when",
        "한 학생의 제출물과, 누가 언제 무엇을 정했는지 보여 줍니다",
    ),
    CLASS,
    STUDENT,
    ONE_LESSON,
    UNCONFINED,
    example="20260007 --class my-class --lesson 06",
)
def history(options: Namespace) -> None:
    from autograder.reports.history import history, score_history

    with working(options) as work:
        student = deciding.find_student(work.classroom, options.student)
        say(f"{student} {work.classroom.facts.name_of(student)}")
        facts, zone = work.classroom.facts, work.classroom.settings.timezone
        has_only_scores = facts.scores and not (options.lesson or work.classroom.assignments())
        for state in () if has_only_scores else work.states(options.lesson):
            say("", *history(work.classroom, state, student))
        if not options.lesson and (lines := list(score_history(facts, student, zone))):
            say("", *lines)
