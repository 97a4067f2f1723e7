"""`export`: writes the final grades."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.cli.options import CLASS, ONE_LESSON, OUTPUT, amount, count, require_suffix
from autograder.cli.session import Session, say, working
from autograder.lms.grades import sheet_of
from autograder.reports.export import FORMATS, Export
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
    weights = {work.assignments(lesson)[0].lesson: weight for lesson, weight in options.weight}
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
        help=Text("scale each lesson to this maximum", "각 수업을 이 만점으로 환산합니다"),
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
            "leave each student's lowest N out of the total",
            "학생마다 가장 낮은 N개를 총점에서 뺍니다",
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
            format, output, options.out_of, options.automatic_only, _totalling(work, options)
        )
        columns = list(map(job.column, work.states(options.lesson)))
        files, remarks = job.files(sheet_of(columns, work.classroom.facts.roster))
        for path, content in files.items():
            work.write_out(path, content)
            say(Text("The grades: {path}", "성적 파일: {path}")(path=path))
        for remark in remarks:
            say(remark)
