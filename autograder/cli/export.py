"""`export`: writes the final grades."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.cli.options import (
    CLASS,
    ONE_LESSON,
    OUTPUT,
    UNCONFINED,
    amount,
    count,
    require_suffix,
)
from autograder.cli.session import Session, say, working
from autograder.reports.export import FILLED_FORMATS, FORMATS, Export
from autograder.reports.totals import Totalling
from mytorch.language import Text


def _weight(text: str) -> tuple[str, float]:
    lesson, equals, weight = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r}: {Text('write it like 06=2', '06=2처럼 적으세요')()}")
    return lesson, amount(weight)


def _totalling(work: Session, options: Namespace) -> Totalling | None:
    if not options.total:
        if options.weight or options.drop_lowest or options.missing_as_zero:
            message = Text(
                "--weight, --drop-lowest and --missing-as-zero need --total.",
                "--weight, --drop-lowest, --missing-as-zero는 --total과 함께 쓰세요.",
            )
            raise CourseError(message())
        return None
    weights: dict[str, float] = {}
    for wanted, weight in options.weight:
        lesson = work.assignments(wanted)[0].lesson
        if weights.setdefault(lesson, weight) != weight:
            message = Text(
                "--weight gives {lesson} two weights: {one:g} and {other:g}. Keep one.",
                "--weight에 {lesson} 비중이 둘 적혀 있습니다: {one:g}, {other:g}. 하나만 남기세요.",
            )
            raise CourseError(message(lesson=lesson, one=weights[lesson], other=weight))
    return Totalling(weights, options.drop_lowest, options.missing_as_zero)


@command(
    Text("write the final grades", "최종 성적을 내보냅니다"),
    CLASS,
    Option(
        "--format",
        choices=FORMATS,
        help=Text("default: by the file's name", "기본값: 파일 이름에 따름"),
    ),
    OUTPUT,
    ONE_LESSON,
    Option(
        "--out-of",
        type=amount,
        metavar="N",
        help=Text(
            "scale each lesson to this maximum; default for an LMS: the one that it states",
            "각 수업을 이 만점으로 환산합니다. LMS 형식의 기본값: 그 LMS에 정해진 만점",
        ),
    ),
    Option(
        "--into",
        type=Path,
        metavar="SHEET",
        help=Text(
            "the downloaded sheet to fill the grades into ({formats})",
            "성적을 채워 넣을, 내려받은 파일({formats})",
        ).fill(formats=FILLED_FORMATS),
    ),
    Option(
        "--column",
        metavar="TITLE",
        help=Text("the lesson's column in that sheet", "그 파일에서 이 수업의 성적을 넣을 열"),
    ),
    Option(
        "--automatic-only",
        action="store_true",
        help=Text("leave the written answers out", "서술형 점수를 뺍니다"),
    ),
    Option(
        "--total",
        action="store_true",
        help=Text(
            "add the mean of the lessons' percentages", "수업별 백분율 점수의 평균을 덧붙입니다"
        ),
    ),
    Option(
        "--weight",
        type=_weight,
        action="append",
        default=[],
        metavar="LESSON=W",
        help=Text("in the total; default: 1", "총점에서의 비중. 기본값: 1"),
    ),
    Option(
        "--drop-lowest",
        type=count,
        default=0,
        metavar="N",
        help=Text(
            "leave out of each student's total the N lessons that lower it most",
            "학생마다 총점을 가장 많이 낮추는 수업 N개를 뺍니다",
        ),
    ),
    Option(
        "--missing-as-zero",
        action="store_true",
        help=Text(
            "in the total, what was not handed in counts as 0",
            "총점에서 미제출을 0점으로 계산합니다",
        ),
    ),
    UNCONFINED,
    example="--class my-class --format canvas -o grades.csv",
)
def export(options: Namespace) -> None:
    output: Path = options.output
    format = options.format or ("xlsx" if output.suffix.lower() == ".xlsx" else "csv")
    require_suffix(output, ".xlsx" if format == "xlsx" else ".csv")
    if options.out_of == 0:
        raise CourseError(
            Text("--out-of must be above 0.", "--out-of에는 0보다 큰 수를 적으세요.")()
        )
    with working(options) as work:
        job = Export(
            format,
            output,
            options.out_of,
            options.automatic_only,
            _totalling(work, options),
            options.into,
            options.column,
            work.classroom.catalog.names(),
        )
        job.require_room(len(work.assignments(options.lesson)))
        files, remarks = job.files(work.states(options.lesson), work.classroom.facts.roster)
        for path, content in files.items():
            work.write_out(path, content)
            say(Text("The grades: {path}", "성적 파일: {path}")(path=path))
        for remark in remarks:
            say(remark)
