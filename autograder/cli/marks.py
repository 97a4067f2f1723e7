"""`marks`: reads the markers' spreadsheets back."""

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.cli.options import CLASS, UNCONFINED
from autograder.cli.session import say, working
from autograder.desk import sheets as workbooks
from mytorch.language import Text


@command(
    Text("read the markers' spreadsheets back", "채점자가 작성한 엑셀 파일을 읽어 들입니다"),
    CLASS,
    Option("files", nargs="+", type=Path, metavar="FILE"),
    UNCONFINED,
    example="sheets/06-indexing-A.xlsx --class my-class",
)
def marks(options: Namespace) -> None:
    paths = [
        p
        for each in options.files
        for p in (sorted(each.glob("[!~.]*.xlsx")) if each.is_dir() else [each])
    ]
    entries = [entry for path in paths for entry in workbooks.entries_in(path)]
    with working(options) as work:
        reading = workbooks.MarkImport(work.classroom)
        for lesson, by_key in reading.ours(entries).items():
            reading.take(work.grade(assignment := work.lesson(lesson)), by_key)
            work.grade(assignment)
        message = Text(
            "Marks taken: {taken}. Already there: {known}. Not taken: {problems}.",
            "반영 {taken}개, 이미 반영됨 {known}개, 반영하지 않음 {problems}개",
        )
        say(message(taken=reading.taken, known=reading.known, problems=len(reading.problems)))
        for problem in reading.problems:
            say(f"  {' '.join(problem.split())}")
