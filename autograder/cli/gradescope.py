"""`gradescope`: makes an autograder for Gradescope."""

from argparse import Namespace

from autograder.base.commands import command
from autograder.base.files import write_whole
from autograder.cli.options import CLASS, LESSON, OUTPUT, UNCONFINED
from autograder.cli.session import say, working
from autograder.course.distribution import bundle
from autograder.course.distribution.disclosure import disclosure_of
from autograder.course.distribution.editions import imported_source, unpacked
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
    UNCONFINED,
    example="06 --class my-class -o autograder.zip",
)
def gradescope(options: Namespace) -> None:
    with working(options) as work:
        classroom = work.classroom
        lesson = work.lesson_to_run(options.lesson).lesson
        edition = classroom.catalog.edition(lesson)
        files = classroom.catalog.files_of(lesson, edition.digest)
        if source := imported_source(files, lesson):
            content = bundle.imported_bundle(source, files, classroom.facts.is_exam(lesson))
            advice = bundle.settings_for_imported(source)
        else:
            content = bundle.bundle(
                classroom.root,
                files,
                lesson,
                classroom.settings.seed,
                classroom.lesson_facts(lesson).is_core_only,
                edition.library or "mytorch",
                disclosure_of(classroom.facts.released.get(lesson), edition.is_own),
            )
            libraries = bundle.libraries_of(
                unpacked(classroom.root, files), lesson, edition.library
            )
            advice = bundle.settings_for(libraries)
        write_whole(options.output, content)
        say(advice())
        if lesson not in classroom.facts.released and edition.is_own:
            say(_NOT_SEALED(lesson=lesson))
    message = Text(
        "Upload {path} to Gradescope. It holds the hidden checks, so keep it from students.",
        "Gradescope에 올릴 파일: {path}. 숨은 검사가 들어 있으니 학생에게 주지 마세요.",
    )
    print(message(path=options.output))
