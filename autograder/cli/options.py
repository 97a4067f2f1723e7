"""The options that several of an instructor's commands share."""

from argparse import ArgumentTypeError
from pathlib import Path

from autograder.base.commands import Option, positive
from autograder.base.errors import CourseError
from autograder.checks import libraries
from mytorch.language import Text


def percent(text: str) -> float:
    number = text.removesuffix("%")
    if not number.replace(".", "", 1).isdecimal() or float(number) > 100:
        problem = Text("give a number from 0 to 100", "0부터 100까지의 수를 적으세요")
    elif 0 < float(number) < 1 and not text.endswith("%"):
        problem = Text(
            "write 10 for a tenth, or add % if you mean it",
            "10퍼센트는 10으로 적으세요. 정말 1퍼센트 미만이면 %를 붙이세요",
        )
    else:
        return float(number)
    raise ArgumentTypeError(f"{text!r}: {problem()}")


def encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ArgumentTypeError(
            f"{name!r}: {Text('no such encoding', '없는 인코딩입니다')()}"
        ) from None
    return name


def count(text: str) -> int:
    return 0 if text == "0" else positive(text)


def amount(text: str) -> float:
    """A number that is not below 0."""
    if not text.replace(".", "", 1).isdecimal():
        raise ArgumentTypeError(
            f"{text!r}: {Text('give a number, 0 or more', '0 이상의 수를 적으세요')()}"
        )
    return float(text)


CLASS = Option(
    "--class",
    dest="classroom",
    type=Path,
    required=True,
    metavar="CLASS",
    help=Text("the class folder", "반 폴더"),
)
UNCONFINED = Option(
    "--unconfined",
    action="store_true",
    help=Text(
        "run hand-ins even where they cannot be confined; the history records it",
        "격리할 수 없어도 제출물을 실행합니다. 이력에 기록이 남습니다",
    ),
)
LESSON = Option("lesson", metavar="LESSON")
ONE_LESSON = Option("--lesson", help=Text("default: all of the class's", "기본값: 반의 모든 수업"))
OUTPUT = Option("-o", "--output", type=Path, required=True, metavar="FILE")
OWN_LESSONS = Option(
    "--course",
    type=Path,
    metavar="DIR",
    help=Text("a folder of your own lessons", "직접 만든 수업이 있는 폴더"),
)
DUE = Option(
    "--due",
    metavar="TIME",
    help=Text('such as "2027-03-01 23:59 KST"', '예: "2027-03-01 23:59 KST"'),
)
LATE_PENALTY = Option(
    "--late-penalty",
    type=percent,
    metavar="PERCENT",
    help=Text(
        "of the points earned, for each day begun",
        "하루 늦을 때마다 받은 점수에서 뺄 비율. 하루 미만도 하루로 칩니다",
    ),
)
LIBRARY = Option(
    "--library",
    choices=libraries.NAMES,
    help=Text(
        "torch runs hand-ins on real PyTorch; kept for this lesson",
        "torch이면 실제 PyTorch로 실행합니다. 이 수업에 계속 적용됩니다",
    ),
)
REASON = Option(
    "--reason", default="", metavar="TEXT", help=Text("kept in the history", "이력에 남길 사유")
)
UNDO = Option("--undo", action="store_true", help=Text("take it back", "되돌립니다"))
STUDENT = Option("student", metavar="STUDENT")


FILE = Option(
    "file",
    metavar="FILE",
    help=Text(
        "such as file-12, or any part of its name that no other has",
        "file-12 같은 번호, 또는 다른 파일과 겹치지 않는 이름의 일부",
    ),
)


def require_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        message = Text(
            "The name of the file must end in {suffix}: {path}",
            "파일 이름의 확장자가 달라 쓸 수 없습니다({suffix} 필요): {path}",
        )
        raise CourseError(message(suffix=suffix, path=path))


def refuse_brackets(root: Path) -> None:
    if "[" in str(root):
        message = Text(
            "Formgrader finds nothing under a path with a [ in it. Choose another name or place: {root}",
            "경로에 대괄호([)가 있으면 Formgrader가 제출물을 찾지 못합니다. 이름이나 위치를 바꾸세요: {root}",
        )
        raise CourseError(message(root=root))
