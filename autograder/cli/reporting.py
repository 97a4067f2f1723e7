"""The commands that turn the gradebook into pages and files."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.installation import program
from autograder.classroom import collecting
from autograder.classroom.folder import Classroom, open_classroom
from autograder.classroom.standing import Standing, standings
from autograder.cli.options import CLASS, ONE_LESSON, OUTPUT
from autograder.lessons.assignment import Assignment
from autograder.reports.export import exported
from mytorch.language import Text


def _standings(classroom: Classroom, wanted: str | None) -> dict[Assignment, list[Standing]]:
    from autograder.classroom.gradebook import open_gradebook

    chosen = classroom.course.graded(wanted) if wanted else None
    assignments = [
        a
        for a in map(classroom.course.assignment, classroom.lessons())
        if a.written and chosen in (None, a)
    ]
    if not assignments:
        raise CourseError(
            Text(
                "Nothing is graded yet. Run mytorch-course grade first.",
                "아직 채점한 것이 없습니다. 먼저 mytorch-course grade를 실행하세요.",
            )()
        )
    with open_gradebook(classroom.gradebook) as book:
        return {assignment: standings(classroom, book, assignment) for assignment in assignments}


@command(
    Text("write a page for each student", "학생마다 피드백 페이지를 만듭니다"),
    CLASS,
    ONE_LESSON,
    example="--class my-class",
)
def feedback(options: Namespace) -> None:
    from autograder.reports.feedback import write_feedback

    with open_classroom(options.classroom) as classroom:
        pages = sum(
            write_feedback(classroom, *item)
            for item in _standings(classroom, options.lesson).items()
        )
    print(
        Text("Feedback pages: {n}, in {folder}", "피드백 페이지 {n}개: {folder}")(
            n=pages, folder=classroom.root / "feedback"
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

    with open_classroom(options.classroom) as classroom:
        write_whole(
            classroom.root / "report.html",
            class_report(classroom, _standings(classroom, options.lesson)),
        )
    print(Text("The report: {path}", "보고서: {path}")(path=classroom.root / "report.html"))


@command(
    Text("write the final grades", "최종 성적을 내보냅니다"),
    CLASS,
    Option(
        "--format",
        choices=("csv", "xlsx", "canvas", "moodle"),
        help=Text("default: by the file's name", "기본값: 파일 이름에 따름"),
    ),
    OUTPUT,
    ONE_LESSON,
    example="--class my-class --format canvas -o grades.csv",
)
def export(options: Namespace) -> None:
    output: Path = options.output
    format = options.format or ("xlsx" if output.suffix.lower() == ".xlsx" else "csv")
    if output.suffix.lower() != (suffix := ".xlsx" if format == "xlsx" else ".csv"):
        message = Text(
            "The name of the file must end in {suffix}: {path}",
            "파일 이름이 {suffix}로 끝나야 합니다: {path}",
        )
        raise CourseError(message(suffix=suffix, path=output))
    with open_classroom(options.classroom) as classroom:
        lessons = _standings(classroom, options.lesson)
        unmatched = sum(len(collecting.unmatched_in(classroom, each.lesson)) for each in lessons)
        content = exported(format, lessons, classroom.settings.roster)
        if output.is_file() and (earlier := output.read_bytes()) != content:  # it may hold edits
            classroom.store(kept := classroom.root / "replaced" / "exports" / output.name, earlier)
            print(
                Text(
                    "The file that was there is kept as {path}",
                    "원래 있던 파일을 보관했습니다: {path}",
                )(path=kept)
            )
        write_whole(output, content)
    print(Text("The grades: {path}", "성적 파일: {path}")(path=output))
    everyone = [standing for each in lessons.values() for standing in each]
    if stale := sorted({s.student for s in everyone if any(m.is_stale for m in s.marks.values())}):
        message = Text(
            "These students handed in again after you marked them, and your marks still count: {students}",
            "직접 채점한 뒤에 다시 제출했지만, 이전에 매긴 점수를 그대로 쓴 학생: {students}",
        )
        print(message(students=", ".join(stale)))
    if waiting := sum(s.state in ("unmarked", "needs_attention") for s in everyone):
        message = Text(
            "Grades left out because they still need marking or attention: {n}. To see whose: {program} report",
            "채점이나 확인이 남아 점수를 적지 않은 제출물: {n}개. 명단을 보려면: {program} report",
        )
        print(message(n=waiting, program=program()))
    if unmatched:
        print(
            Text(
                "Unmatched files, which are not in it: {n}",
                "주인을 찾지 못해 반영하지 않은 파일: {n}개",
            )(n=unmatched)
        )
