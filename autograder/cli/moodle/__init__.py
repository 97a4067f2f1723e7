"""`moodle`: takes a roster and hand-ins from Moodle, and sends grades and feedback back."""

from argparse import Namespace

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.cli.options import CLASS, UNCONFINED
from mytorch.language import Text


@command(
    Text(
        "connect to a Moodle course, pull its hand-ins, or push grades to it",
        "Moodle 강좌에 연결하고, 제출물을 받아 오고, 성적을 보냅니다",
    ),
    Option("action", choices=("connect", "pull", "push")),
    Option(
        "target",
        metavar="URL|LESSON",
        help=Text(
            "the course's address for connect, and a lesson for the others",
            "connect에는 강좌 주소, pull과 push에는 수업",
        ),
    ),
    CLASS,
    Option(
        "--assignment",
        metavar="URL",
        help=Text(
            "for pull: the assignment's address, if its title does not name the lesson",
            "pull: 과제 제목에 수업 이름이 없을 때 지정할 과제 주소",
        ),
    ),
    Option(
        "--apply",
        action="store_true",
        help=Text("for push: write what it shows", "push: 보여 준 내용을 실제로 보냅니다"),
    ),
    UNCONFINED,
    example="connect 'https://lms.example/course/view.php?id=42' --class my-class\n"
    "pull 06 --class my-class\n"
    "push 06 --class my-class --apply",
)
def moodle(options: Namespace) -> None:
    from autograder.cli.moodle import connect, pull, push

    for option, action in (("assignment", "pull"), ("apply", "push")):
        if getattr(options, option) and options.action != action:
            message = Text(
                "--{option} is only for {action}.", "--{option} 옵션은 {action}에서만 씁니다."
            )
            raise CourseError(message(option=option, action=action))
    {"connect": connect.connect, "pull": pull.pull, "push": push.push}[options.action](options)
