"""`leave`: notes that a student has left the class."""

from argparse import Namespace

from autograder.base.commands import command
from autograder.classroom import deciding
from autograder.cli.options import CLASS, REASON, STUDENT, UNCONFINED, UNDO
from autograder.cli.session import say, working
from autograder.grades.scoring import STATUS_WORDS
from autograder.record.decisions import Departure
from autograder.record.store import WHOLE_CLASS
from mytorch.language import Text


@command(
    Text(
        "note that a student has left; their work is kept",
        "수강을 취소한 학생으로 표시합니다. 제출물은 보관됩니다",
    ),
    CLASS,
    STUDENT,
    UNDO,
    REASON,
    UNCONFINED,
    example="20260007 --class my-class",
)
def leave(options: Namespace) -> None:
    with working(options) as work:
        student = deciding.find_student(work.classroom, options.student)
        departure = Departure(options.undo, student=student, reason=options.reason)
        work.classroom.decide(WHOLE_CLASS, departure)
        status = Text("back in the class", "다시 수강 중") if options.undo else STATUS_WORDS["left"]
        say(f"{student} {work.classroom.facts.name_of(student)}".strip() + f": {status()}")
        work.grade_all()
