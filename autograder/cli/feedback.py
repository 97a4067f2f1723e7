"""`feedback`: writes a page for each student."""

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import zipped
from autograder.base.text import listed
from autograder.bridge import exchange
from autograder.cli.options import CLASS, ONE_LESSON, UNCONFINED, require_suffix
from autograder.cli.session import Session, say, working
from autograder.lms.systems import SYSTEMS
from mytorch.language import Text

_HELD = Text(
    "{lesson} is an exam that is not closed yet, so its feedback is held back. It closes once deadline's --closes and "
    "every extension have passed, or when you say that everyone has finished: {command}",
    "아직 제출이 종료되지 않은 시험이라 피드백을 내보내지 않습니다: {lesson}. deadline의 --closes 시각과 모든 연장 "
    "기한이 지나면 종료됩니다. 모든 학생이 시험을 마쳤다면: {command}",
)


def feedback_is_held(work: Session, lesson: str) -> str:
    return _HELD(lesson=lesson, command=work.command("deadline", lesson, "--closed"))


@command(
    Text("write a page for each student", "학생마다 피드백 페이지를 만듭니다"),
    CLASS,
    ONE_LESSON,
    Option(
        "--format",
        choices=[name for name, each in SYSTEMS.items() if each.feedback_form],
        help=Text(
            "also write the zip that this system takes in bulk",
            "이 시스템에 한꺼번에 올릴 zip도 만듭니다",
        ),
    ),
    Option("-o", "--output", type=Path, metavar="ZIP"),
    UNCONFINED,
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
        for state in map(work.grade, assignments):
            pages += write_feedback(classroom, state)
            sent += exchange.release_feedback(classroom, state)
            if state.is_feedback_held:
                held = feedback_is_held(work, state.lesson)
                if options.output:
                    raise CourseError(held)
                say(held)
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
            files, left_out = for_upload(classroom, state, SYSTEMS[options.format])
            if left_out:
                message = Text(
                    "Not in the zip, as the system has no place that is theirs alone. Send these yourself: {students}",
                    "시스템에서 본인만의 제출 위치를 찾지 못해 zip에 넣지 않았습니다. 직접 보내세요: {students}",
                )
                say(message(students=listed(left_out)))
            work.write_out(options.output, zipped(files))
            say(
                Text("Files to upload: {n}, in {path}", "올릴 파일 {n}개: {path}")(
                    n=len(files), path=options.output
                )
            )
