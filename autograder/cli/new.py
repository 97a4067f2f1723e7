"""`new`: starts a lesson of the instructor's own."""

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.installation import command_line, program
from mytorch.language import Text


@command(
    Text(
        "start a lesson of your own, or copy one of ours to change it",
        "새 수업을 시작하거나, 고쳐 쓸 기존 수업을 복사합니다",
    ),
    Option("name", metavar="LESSON"),
    Option("--course", type=Path, required=True, metavar="DIR"),
    example="midterm --course my-course",
)
def new(options: Namespace) -> None:
    from autograder.course.authoring.new_lesson import start_lesson

    folder, course = start_lesson(options.course, options.name), command_line([options.course])
    print(
        Text("Edit the files in {folder}. Then:", "{folder} 폴더의 파일을 고친 뒤 실행하세요:")(
            folder=folder
        )
    )
    print(f"  {program()} build --course {course}\n  {program()} init CLASS --course {course}")
