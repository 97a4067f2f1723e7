"""`report`: writes a page on how the class did."""

from argparse import Namespace

from autograder.base.commands import command
from autograder.base.files import write_whole
from autograder.cli.options import CLASS, ONE_LESSON, UNCONFINED
from autograder.cli.session import say, working
from mytorch.language import Text


@command(
    Text("write a page on how the class did", "반 전체의 결과를 한 페이지로 만듭니다"),
    CLASS,
    ONE_LESSON,
    UNCONFINED,
    example="--class my-class",
)
def report(options: Namespace) -> None:
    from autograder.reports.class_report import class_report

    with working(options) as work:
        pieces = class_report(work.classroom, work.states(options.lesson), work.folder)
        write_whole(
            path := work.classroom.root / "report.html",
            (each.encode("utf-8", "replace") for each in pieces),
        )
        say(Text("The report: {path}", "보고서: {path}")(path=path))
