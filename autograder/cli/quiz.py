"""`quiz`: prints papers of fresh questions."""

import secrets
from argparse import ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path

from autograder.base.commands import Option, command, positive
from autograder.base.installation import command_line
from autograder.cli.session import say
from mytorch.language import LANGUAGES, Text, get_language, speaking


def _up_to(most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if positive(text) > most:
            raise ArgumentTypeError(f"{text!r}: {Text('at most {n}', '최대 {n}')(n=most)}")
        return int(text)

    return number


@command(
    Text(
        "print fresh questions as papers for a class, with a key",
        "새 문제로 유형별 시험지와 정답표를 만듭니다",
    ),
    Option(
        "lessons", nargs="+", metavar="LESSON", help=Text("any of 02 to 16", "02번부터 16번 중에서")
    ),
    Option("-o", "--output", type=Path, required=True, metavar="DIR"),
    Option(
        "--versions", type=_up_to(500), default=2, metavar="N", help=Text("default: 2", "기본값: 2")
    ),
    Option(
        "--questions",
        type=_up_to(60),
        default=10,
        metavar="N",
        help=Text("default: 10, which fill a page", "기본값: 한 쪽 분량인 10"),
    ),
    Option(
        "--seed",
        help=Text(
            "gives the same papers again; default: a new one",
            "같은 시험지를 다시 만듭니다. 기본값: 새 시드",
        ),
    ),
    Option("--lang", choices=LANGUAGES, help=Text("of the papers", "시험지의 언어")),
    example="02 03 05 --versions 4 -o quiz",
)
def quiz(options: Namespace) -> None:
    from autograder.course.distribution.quiz import KEY, write_quiz
    from autograder.course.questions import kinds_for

    kinds, seed = kinds_for(options.lessons), options.seed or secrets.token_hex(5)
    with speaking(options.lang or get_language()):
        kept = write_quiz(options.output, kinds, options.versions, options.questions, seed)
    if kept:
        say(
            Text("The earlier quiz is now in {path}", "이전 퀴즈를 옮겨 두었습니다: {path}")(
                path=kept
            )
        )
    message = Text(
        "Versions: {n}, in {folder}. Print them from a browser.\nThe key, which is for you alone: {key}\n"
        "For the same papers again, add: {seed}",
        "시험지 {n}종을 만들었습니다. 브라우저에서 열어 인쇄하세요: {folder}\n정답표(학생에게 주지 마세요): {key}\n"
        "같은 시험지를 다시 만들려면 붙일 옵션: {seed}",
    )
    again = command_line(["--seed", seed])
    say(message(n=options.versions, folder=options.output, key=options.output / KEY, seed=again))
