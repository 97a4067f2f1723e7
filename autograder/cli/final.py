"""`final`: works out each student's total and letter, by a policy."""

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.files import write_whole
from autograder.classroom.policy import read_policy, starter_policy
from autograder.cli.options import CLASS, UNCONFINED, require_suffix
from autograder.cli.session import Session, say, working
from autograder.reports.spreadsheets import as_csv, as_xlsx
from mytorch.language import Text

_STARTED = Text(
    "There was no policy, so here is one for this class to start from: {path}\nEdit it, and run this again.",
    "정책 파일이 없어 이 반에 맞춘 초안을 만들었습니다: {path}\n파일을 고친 뒤 이 명령을 다시 실행하세요.",
)
_WRITTEN = Text(
    "The final grades: {path}\nEach student's page: {folder}",
    "최종 성적 파일: {path}\n학생별 페이지: {folder}",
)


def _start_a_policy(work: Session, path: Path) -> None:
    if not work.classroom.facts.scores:
        work.assignments(None)  # which refuses a class that has nothing to count
    write_whole(path, starter_policy(work.classroom).encode())
    say(_STARTED(path=path))


@command(
    Text("work out each student's total and letter", "학생별 총점과 등급을 냅니다"),
    CLASS,
    Option(
        "--policy",
        type=Path,
        metavar="FILE",
        help=Text(
            "TOML, which is written if it is not there; default: policy.toml in the class",
            "TOML 정책 파일. 없으면 초안을 만듭니다. 기본값: 반 폴더의 policy.toml",
        ),
    ),
    Option(
        "-o",
        "--output",
        type=Path,
        metavar="FILE",
        help=Text(
            "CSV or xlsx; default: final.csv in the class",
            "CSV 또는 xlsx. 기본값: 반 폴더의 final.csv",
        ),
    ),
    UNCONFINED,
    example="--class my-class --policy policy.toml -o final.xlsx",
)
def final(options: Namespace) -> None:
    from autograder.reports import final_grades, final_pages

    output: Path = options.output or options.classroom / "final.csv"
    is_workbook = output.suffix.lower() == ".xlsx"
    require_suffix(output, ".xlsx" if is_workbook else ".csv")
    with working(options) as work:
        classroom, path = work.classroom, options.policy or options.classroom / "policy.toml"
        if not path.exists():
            _start_a_policy(work, path)
            return
        policy = read_policy(path, classroom)
        named = {item for category in policy.categories for item in category.items}
        states = (work.grade(each) for each in classroom.assignments() if each.lesson in named)
        term = final_grades.term_of(classroom, policy, states)
        rows = final_grades.table(term)
        work.write_out(output, as_xlsx(rows) if is_workbook else as_csv(rows, "utf-8-sig"))
        folder = final_pages.write_pages(classroom.root, term)
        say(*final_grades.summary(term, path), "", _WRITTEN(path=output, folder=folder))
