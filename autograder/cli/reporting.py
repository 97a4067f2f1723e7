"""The commands that turn the record into pages and files."""

from __future__ import annotations

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import free_name, write_whole, zipped
from autograder.base.text import listed
from autograder.bridge import exchange
from autograder.cli.options import CLASS, ONE_LESSON, OUTPUT, amount, count
from autograder.cli.session import Session, say, working
from autograder.reports.export import FORMATS, Export
from autograder.reports.totals import Totalling
from mytorch.language import Text


def require_suffix(path: Path, suffix: str) -> None:
    if path.suffix.lower() != suffix:
        message = Text(
            "The name of the file must end in {suffix}: {path}",
            "파일 이름의 확장자가 달라 쓸 수 없습니다({suffix} 필요): {path}",
        )
        raise CourseError(message(suffix=suffix, path=path))


def write_out(work: Session, path: Path, content: bytes) -> None:
    """What was there may hold someone's edits, or be a download, so it is kept."""
    if path.is_file() and (earlier := path.read_bytes()) != content:
        write_whole(kept := free_name(work.classroom.root / "replaced" / "exports", path), earlier)
        say(
            Text(
                "The file that was there is kept as {path}", "원래 있던 파일을 보관했습니다: {path}"
            )(path=kept)
        )
    write_whole(path, content)


@command(
    Text("write a page for each student", "학생마다 피드백 페이지를 만듭니다"),
    CLASS,
    ONE_LESSON,
    Option(
        "--format",
        choices=("canvas", "moodle"),
        help=Text(
            "also write the zip that this system takes in bulk",
            "이 시스템에 한꺼번에 올릴 zip도 만듭니다",
        ),
    ),
    Option("-o", "--output", type=Path, metavar="ZIP"),
    example="--class my-class --lesson 06 --format canvas -o feedback.zip",
)
def feedback(options: Namespace) -> None:
    from autograder.reports.feedback import for_upload, write_feedback

    if bool(options.format) != bool(options.output):
        raise CourseError(
            Text("--format and -o go together.", "--format과 -o는 함께 써야 합니다.")()
        )
    with working(options) as work:
        classroom, assignments, pages, sent = work.classroom, work.assignments(options.lesson), 0, 0
        if options.output:
            require_suffix(options.output, ".zip")
            if len(assignments) > 1:
                message = Text(
                    "A zip holds one lesson. Add --lesson.",
                    "zip에는 수업 하나만 담습니다. --lesson으로 지정하세요.",
                )
                raise CourseError(message())
        for review in work.reviews(assignments):
            pages += write_feedback(classroom, review)
            sent += exchange.release_feedback(classroom, review)
        say(
            Text("Feedback pages: {n}, in {folder}", "피드백 페이지 {n}개: {folder}")(
                n=pages, folder=classroom.root / "feedback"
            )
        )
        if sent:
            say(
                Text("In the exchange, for Fetch Feedback: {n}", "exchange에 올린 피드백: {n}개")(
                    n=sent
                )
            )
        if options.output:
            files, left_out = for_upload(classroom, review, options.format)
            if left_out:
                message = Text(
                    "Not in the zip, as the system has no place that is theirs alone. Send these yourself: {students}",
                    "시스템에서 본인만의 제출 위치를 찾지 못해 zip에 넣지 않았습니다. 직접 보내세요: {students}",
                )
                say(message(students=listed(left_out)))
            write_out(work, options.output, zipped(files))
            say(
                Text("Files to upload: {n}, in {path}", "올릴 파일 {n}개: {path}")(
                    n=len(files), path=options.output
                )
            )


@command(
    Text("write a page on how the class did", "반 전체의 결과를 한 페이지로 만듭니다"),
    CLASS,
    ONE_LESSON,
    example="--class my-class",
)
def report(options: Namespace) -> None:
    from autograder.reports.class_report import class_report

    with working(options) as work:
        pieces = class_report(
            work.classroom, work.reviews(work.assignments(options.lesson)), work.folder
        )
        write_whole(
            path := work.classroom.root / "report.html",
            (each.encode("utf-8", "replace") for each in pieces),
        )
        say(Text("The report: {path}", "보고서: {path}")(path=path))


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
        columns = [work.column(each, job) for each in work.assignments(options.lesson)]
        for path, content in job.files(columns, work.classroom.facts.roster).items():
            write_out(work, path, content)
            say(Text("The grades: {path}", "성적 파일: {path}")(path=path))
        for remark in job.remarks:
            say(remark)
