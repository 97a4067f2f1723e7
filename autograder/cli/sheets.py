"""`sheets`: deals the unmarked answers into spreadsheets."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.installation import command_line, program
from autograder.cli.options import CLASS, LESSON, UNCONFINED
from autograder.cli.session import say, working
from autograder.desk import sheets as workbooks
from autograder.intake.roster import is_usable_id
from mytorch.language import Text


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
    UNCONFINED,
    example="06 --class my-class --markers A,B -o sheets",
)
def sheets(options: Namespace) -> None:
    with working(options) as work:
        state = work.grade(work.assignments(options.lesson)[0])
        dealt = workbooks.deal(work.classroom, state, options.markers)
        if not any(count for count, _ in dealt.values()):
            say(Text("No answer is waiting for a mark.", "채점할 답안이 없습니다.")())
            return
        paths = {name: options.output / f"{state.lesson}-{name}.xlsx" for name in dealt}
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
