"""`demo`: takes a made-up class through a term."""

import os
from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.installation import command_line, program
from autograder.cli.sample_class import write_sample_class
from autograder.course import catalog
from mytorch.language import Text


@command(
    Text(
        "take a made-up class from roster to exported grades",
        "가상의 반으로 명단부터 성적 내보내기까지 보여 줍니다",
    ),
    Option(
        "folder",
        nargs="?",
        type=Path,
        default=Path("demo-class"),
        metavar="DIR",
        help=Text(
            "where to put the class; default: demo-class",
            "가상의 반을 만들 폴더. 기본값: demo-class",
        ),
    ),
    example="",
)
def demo(options: Namespace) -> int:
    from autograder.cli import main

    print(
        Text(
            "Everyone in this class is made up. These are the commands that you would run.",
            "이 반의 학생은 모두 가상의 인물입니다. 실제로도 아래 명령을 그대로 씁니다.",
        )()
    )
    own = os.environ.pop(catalog.OWN_LESSONS, None)  # the made-up answers are to our own lesson
    try:
        for step in write_sample_class(options.folder):
            print(f"\n$ {program()} {command_line(step)}", flush=True)
            if failed := main(step):
                return failed
    finally:
        os.environ.update({catalog.OWN_LESSONS: own} if own else {})
    print("\n" + Text("To mark the answers in words:", "서술형 답안을 채점하려면:")())
    print(f"  {program()} desk --class {command_line([options.folder / 'class'])}")
    return 0
