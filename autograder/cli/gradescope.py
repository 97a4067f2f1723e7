"""`gradescope`: makes an autograder for Gradescope."""

from argparse import Namespace
from typing import cast

from autograder.base.commands import command
from autograder.base.files import write_whole
from autograder.checks.libraries import Name
from autograder.cli.options import CLASS, LESSON, OUTPUT
from autograder.cli.session import say, working
from autograder.course.distribution import bundle
from autograder.course.distribution.class_course import for_students
from mytorch.language import Text

_NOT_SEALED = Text(
    "Gradescope will show students the visible checks at once. If {lesson} is an exam, release it with --exam, "
    "and run this again.",
    "Gradescope는 공개된 검사의 결과를 학생에게 바로 보여 줍니다. 시험이라면 --exam 옵션으로 배포한 뒤 이 명령을 "
    "다시 실행하세요: {lesson}",
)


@command(
    Text("make a Gradescope autograder", "Gradescope 자동 채점기를 만듭니다"),
    CLASS,
    LESSON,
    OUTPUT,
    example="06 --class my-class -o autograder.zip",
)
def gradescope(options: Namespace) -> None:
    with working(options) as work:
        classroom = work.classroom
        assignment = work.course.graded(options.lesson)
        lesson, seed = assignment.lesson, classroom.settings.seed
        core, library = (
            classroom.lesson_facts(lesson).is_core_only,
            classroom.library_for(assignment),
        )
        exam = lesson in for_students(work.course, classroom.facts).sealed
        write_whole(
            options.output,
            bundle.bundle(work.course, lesson, seed, core, cast(Name, library), exam),
        )
        if lesson not in classroom.facts.released and work.course.is_own(lesson):
            say(_NOT_SEALED(lesson=lesson))
    message = Text(
        "Upload {path} to Gradescope. It holds the class's seed, so keep it from students.",
        "Gradescope에 올릴 파일: {path}. 반의 시드가 들어 있으니 학생에게 주지 마세요.",
    )
    print(message(path=options.output))
