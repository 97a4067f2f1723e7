"""The commands and their options, described in the user's language."""

from __future__ import annotations

import argparse
from pathlib import Path

import mytorch
from autograder.installation import program
from autograder.workspace import USUAL_FOLDER
from mytorch._language import LANGUAGES, Text


def _t(english: str, korean: str) -> str:
    return Text(english, korean)()


def _positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise argparse.ArgumentTypeError(
            f"{text!r}: " + _t("give a whole number above 0", "1 이상의 정수를 적으세요")
        )
    return int(text)


def _percent(text: str) -> float:
    number = text.removesuffix("%")
    if not number.replace(".", "", 1).isdecimal() or float(number) > 100:
        raise argparse.ArgumentTypeError(
            f"{text!r}: " + _t("give a number from 0 to 100", "0부터 100까지의 수를 적으세요")
        )
    if 0 < float(number) < 1 and not text.endswith("%"):
        raise argparse.ArgumentTypeError(
            f"{text!r}: "
            + _t(
                "write 10 for a tenth, or add % if you mean it",
                "10퍼센트는 10으로 적으세요. 정말 1퍼센트 미만이면 %를 붙이세요",
            )
        )
    return float(number)


class _Commands:
    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._subparsers = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")

    def add(self, module: str, example: str, english: str, korean: str) -> argparse.ArgumentParser:
        """`example` starts with the command's name, which is also its function's in `module`."""
        purpose, epilog = _t(english, korean), f"{_t('example', '예')}:\n  {program()} {example}"
        command = self._subparsers.add_parser(
            example.split()[0],
            help=purpose,
            description=purpose,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.set_defaults(module=module)
        if "--class" in example:
            command.add_argument(
                "--class",
                dest="classroom",
                type=Path,
                required=True,
                metavar="CLASS",
                help=_t("the class folder", "반 폴더"),
            )
        return command


def _for_students(commands: _Commands) -> None:
    lab = commands.add(
        "student",
        "lab --lang ko",
        "copy the missing lessons to DIR/<lang>, and open JupyterLab there",
        "없는 수업을 DIR/<언어>에 복사하고 JupyterLab을 엽니다",
    )
    lab.add_argument("folder", nargs="?", type=Path, default=USUAL_FOLDER, metavar="DIR")
    lab.add_argument(
        "--reset",
        metavar="LESSON",
        help=_t(
            "start a lesson afresh; the old notebook is kept",
            "수업을 새로 시작합니다. 이전 노트북은 보관됩니다",
        ),
    )
    _server_options(lab)
    check = commands.add(
        "student",
        "check my-lessons/en",
        "run the visible checks on a notebook or a folder",
        "노트북이나 폴더에 공개된 검사를 실행합니다",
    )
    check.add_argument(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=_t(
            "or a lesson's number; default: my-lessons, or else here",
            "수업 번호도 됩니다. 기본값: my-lessons, 없으면 현재 폴더",
        ),
    )
    doctor = commands.add(
        "student",
        "doctor",
        "say what is wrong with this set-up, and how to fix it",
        "설치에 무엇이 잘못되었고 어떻게 고치는지 알려 줍니다",
    )
    for command in (lab, doctor):
        command.add_argument(
            "--lang",
            choices=LANGUAGES,
            help=_t(
                "default: that of your lessons, or the system's",
                "기본값: 쓰던 언어, 없으면 시스템 언어",
            ),
        )


def _server_options(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "--no-browser", action="store_true", help=_t("only print the address", "주소만 출력합니다")
    )
    command.add_argument("--port", type=_positive)


def _deadline_options(command: argparse.ArgumentParser) -> None:
    command.add_argument("lesson", metavar="LESSON")
    command.add_argument(
        "--due",
        metavar="TIME",
        help=_t('such as "2027-03-01 23:59 KST"', '예: "2027-03-01 23:59 KST"'),
    )
    command.add_argument(
        "--late-penalty",
        type=_percent,
        metavar="PERCENT",
        help=_t(
            "of the points earned, for each day begun", "하루 늦을 때마다 받은 점수에서 뺄 비율"
        ),
    )


def _for_setting_up(commands: _Commands) -> None:
    demo = commands.add(
        "teaching",
        "demo",
        "take a made-up class from roster to exported grades",
        "가상의 반으로 명단부터 성적 내보내기까지 보여 줍니다",
    )
    demo.add_argument("folder", nargs="?", type=Path, default=Path("demo-class"), metavar="DIR")
    init = commands.add(
        "teaching",
        "init my-class --roster roster.xlsx --timezone Asia/Seoul",
        "make a class folder, or update its roster and settings",
        "반 폴더를 만들거나 명단과 설정을 갱신합니다",
    )
    init.add_argument("classroom", type=Path, metavar="CLASS")
    init.add_argument(
        "--roster",
        type=Path,
        metavar="FILE",
        help=_t("CSV or xlsx, with student numbers and names", "학번과 이름이 있는 CSV 또는 xlsx"),
    )
    init.add_argument(
        "--timezone",
        metavar="ZONE",
        help=_t("for times that name none", "시간대를 적지 않은 시각에 쓸 시간대"),
    )
    init.add_argument(
        "--exchange",
        type=Path,
        metavar="DIR",
        help=_t("nbgrader's exchange folder", "nbgrader의 exchange 폴더"),
    )
    init.add_argument(
        "--course",
        type=Path,
        metavar="DIR",
        help=_t("a folder of your own lessons", "직접 만든 수업이 있는 폴더"),
    )
    release = commands.add(
        "teaching",
        'release 06 --class my-class --due "2027-03-01 23:59 KST"',
        "make what students get: the notebooks and the kit",
        "학생에게 줄 노트북과 키트를 만듭니다",
    )
    _deadline_options(release)
    release.add_argument(
        "--lang",
        choices=LANGUAGES,
        help=_t("of the notebook in the exchange", "exchange에 올릴 노트북의 언어"),
    )
    deadline = commands.add(
        "teaching",
        "deadline 06 --class my-class --student 20260001 --due 2027-03-05",
        "change a deadline, give an extension, or set a hand-in time",
        "마감을 바꾸거나, 한 학생의 마감을 연장하거나, 제출 시각을 입력합니다",
    )
    _deadline_options(deadline)
    deadline.add_argument(
        "--student",
        help=_t("apply --due or --handed-in to this student", "--due나 --handed-in을 적용할 학생"),
    )
    deadline.add_argument("--handed-in", metavar="TIME")
    bundle = commands.add(
        "teaching",
        "gradescope 06 --class my-class -o autograder.zip",
        "make a Gradescope autograder",
        "Gradescope 자동 채점기를 만듭니다",
    )
    bundle.add_argument("lesson", metavar="LESSON")
    bundle.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")


def _for_marking(commands: _Commands) -> None:
    grade = commands.add(
        "marking",
        "grade 06 submissions.zip --class my-class",
        "grade hand-ins into nbgrader's gradebook",
        "제출물을 채점해 nbgrader 성적부에 기록합니다",
    )
    grade.add_argument("lesson", metavar="LESSON")
    grade.add_argument(
        "paths",
        nargs="*",
        default=[],
        type=Path,
        metavar="PATH",
        help=_t(
            "an LMS's zip, or a folder; default: the exchange, and what the class holds",
            "LMS에서 받은 zip이나 폴더. 기본값: exchange와 반 폴더에 있는 제출물",
        ),
    )
    grade.add_argument("--student", help=_t("grade only this student", "이 학생만 채점합니다"))
    grade.add_argument(
        "--json",
        action="store_true",
        help=_t("print the results as JSON", "결과를 JSON으로 출력합니다"),
    )
    grade.add_argument(
        "--jobs",
        type=_positive,
        metavar="N",
        help=_t("default: one for each core", "기본값: 코어 수"),
    )
    grade.add_argument(
        "--force",
        action="store_true",
        help=_t("also run hand-ins that have not changed", "바뀌지 않은 제출물도 다시 실행합니다"),
    )
    grade.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help=_t("run on this Dask cluster", "이 Dask 클러스터에서 실행합니다"),
    )
    assign = commands.add(
        "marking",
        "assign _9002_ 20260007 --class my-class",
        "say whose an unmatched file is; run it again to correct a slip",
        "주인을 찾지 못한 파일이 누구 것인지 지정합니다. 잘못 지정했으면 다시 실행하세요",
    )
    assign.add_argument(
        "file",
        metavar="FILE",
        help=_t("any part of its name that no other has", "다른 파일과 겹치지 않는 이름의 일부"),
    )
    assign.add_argument("student", metavar="STUDENT")
    _server_options(
        commands.add(
            "marking",
            "formgrader --class my-class",
            "mark written answers in nbgrader's Formgrader",
            "nbgrader Formgrader에서 서술형 답안을 채점합니다",
        )
    )
    feedback = commands.add(
        "reporting",
        "feedback --class my-class",
        "write a page for each student",
        "학생마다 피드백 페이지를 만듭니다",
    )
    report = commands.add(
        "reporting",
        "report --class my-class",
        "write a page on how the class did",
        "반 전체의 결과를 한 페이지로 만듭니다",
    )
    export = commands.add(
        "reporting",
        "export --class my-class --format canvas -o grades.csv",
        "write the final grades",
        "최종 성적을 내보냅니다",
    )
    export.add_argument(
        "--format",
        choices=("csv", "xlsx", "canvas", "moodle"),
        help=_t("default: by the file's name", "기본값: 파일 이름에 따름"),
    )
    export.add_argument("-o", "--output", type=Path, required=True, metavar="FILE")
    for command in (feedback, report, export):
        command.add_argument(
            "--lesson", help=_t("default: all of the class's", "기본값: 반의 모든 수업")
        )


def _for_authors(commands: _Commands) -> None:
    new = commands.add(
        "authoring",
        "new 20-images --course my-course",
        "start a lesson of your own, or copy one of ours to change it",
        "새 수업을 시작하거나, 고쳐 쓸 기존 수업을 복사합니다",
    )
    new.add_argument("name", metavar="LESSON")
    new.add_argument("--course", type=Path, required=True, metavar="DIR")
    build = commands.add(
        "authoring",
        "build --course my-course",
        "make solutions/ and assignments/ from course/",
        "course/에서 solutions/와 assignments/를 만듭니다",
    )
    build.add_argument(
        "lessons", nargs="*", metavar="LESSON", help=_t("default: all of them", "기본값: 전부")
    )
    build.add_argument(
        "--course",
        type=Path,
        metavar="DIR",
        help=_t("a folder of your own lessons", "직접 만든 수업이 있는 폴더"),
    )
    build.add_argument(
        "--check",
        action="store_true",
        help=_t("write nothing; fail if stale", "파일을 쓰지 않고, 갱신이 필요하면 실패합니다"),
    )
    build.add_argument(
        "--accept",
        action="append",
        default=[],
        metavar="KEY",
        help=_t(
            "a text cell that was rightly edited in one language only, or 'all'",
            "한 언어만 고쳐도 되는 글 셀의 키, 또는 'all'",
        ),
    )


def parser() -> argparse.ArgumentParser:
    main = argparse.ArgumentParser(
        prog=program(),
        description=_t(
            "Learn how tensors work, or teach it.", "텐서의 동작 원리를 배우고 가르치는 도구입니다."
        ),
        epilog=_t("한국어로 보려면: MYTORCH_COURSE_LANG=ko", "For English: MYTORCH_COURSE_LANG=en"),
    )
    main.add_argument("--version", action="version", version=mytorch.__version__)
    commands = _Commands(main)
    for add in (_for_students, _for_setting_up, _for_marking, _for_authors):
        add(commands)
    return main
