"""The commands for marking answers in words: the desk, and spreadsheets for assistants."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.installation import command_line, program
from autograder.cli.options import CLASS, LESSON
from autograder.cli.session import say, working
from autograder.course.student.jupyter import SERVER_OPTIONS
from autograder.desk import sheets as workbooks
from autograder.intake.roster import is_usable_id
from autograder.record.settings import FORMAT_VERSION, read_settings
from autograder.record.store import RECORD
from mytorch.language import Text


def _is_ready(root: Path) -> bool:
    try:
        return (root / RECORD).is_file() and read_settings(root).format == FORMAT_VERSION
    except (CourseError, OSError):
        return False


@command(
    Text(
        "mark by question, look at the class, and settle what is in doubt",
        "문제별로 채점하고, 반 전체를 살펴보고, 확인이 필요한 일을 처리합니다",
    ),
    CLASS,
    *SERVER_OPTIONS,
    example="--class my-class",
)
def desk(options: Namespace) -> None:
    from autograder.desk.server import serve

    if not _is_ready(root := options.classroom.resolve()):  # otherwise it need not wait for `grade`
        with working(options) as work:
            work.review_all()
    serve(root, options.port, not options.no_browser)


def _markers(text: str) -> list[str]:
    names = [name.strip() for name in text.split(",") if name.strip()]
    if (
        not names
        or not all(map(is_usable_id, names))
        or len(set(map(str.casefold, names))) < len(names)
    ):
        message = Text(
            "give different names that can name files, with commas between",
            "파일 이름으로 쓸 수 있는 서로 다른 이름을 쉼표로 구분해 적으세요",
        )
        raise ArgumentTypeError(f"{text!r}: {message()}")
    return names


@command(
    Text(
        "deal the unmarked answers into a spreadsheet for each marker",
        "채점할 답안을 채점자별 엑셀 파일로 나눕니다",
    ),
    CLASS,
    LESSON,
    Option("--markers", type=_markers, required=True, metavar="A,B"),
    Option("-o", "--output", type=Path, required=True, metavar="DIR"),
    example="06 --class my-class --markers A,B -o sheets",
)
def sheets(options: Namespace) -> None:
    with working(options) as work:
        review = work.review(work.assignments(options.lesson)[0])
        dealt = workbooks.deal(work.classroom, review, options.markers)
        if not any(count for count, _ in dealt.values()):
            say(Text("No answer is waiting for a mark.", "채점할 답안이 없습니다.")())
            return
        paths = {name: options.output / f"{review.state.lesson}-{name}.xlsx" for name in dealt}
        for path in paths.values():
            if path.exists() and any(workbooks.entries_in(path)):
                message = Text(
                    "{path} holds someone's marks. Read it with marks, and name another folder here.",
                    "매긴 점수가 들어 있는 파일입니다: {path}. marks로 읽어 들이고, 여기에는 다른 폴더를 지정하세요.",
                )
                raise CourseError(message(path=path))
        for name, (count, content) in dealt.items():
            write_whole(paths[name], content)
            say(Text("Answers: {n}, in {path}", "답안 {n}개: {path}")(n=count, path=paths[name]))
        back = Text("When they come back:", "채점이 끝난 파일을 받으면:")()
        say(back, f"  {program()} marks {command_line(paths.values())} --class {work.folder}")


@command(
    Text("read the markers' spreadsheets back", "채점자가 작성한 엑셀 파일을 읽어 들입니다"),
    CLASS,
    Option("files", nargs="+", type=Path, metavar="FILE"),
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
        reading = workbooks.Reading(work.classroom)
        for lesson, by_key in reading.ours(entries).items():
            reading.take(work.review(assignment := work.classroom.course.graded(lesson)), by_key)
            work.review(assignment)
        message = Text(
            "Marks taken: {taken}. Already there: {known}. Not taken: {problems}.",
            "반영 {taken}개, 이미 반영됨 {known}개, 반영하지 않음 {problems}개",
        )
        say(message(taken=reading.taken, known=reading.known, problems=len(reading.problems)))
        for problem in reading.problems:
            say(f"  {' '.join(problem.split())}")
