"""`build`: makes the notebooks from the lessons' text."""

from argparse import Namespace

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.installation import ROOT
from autograder.cli.import_ import try_out
from autograder.cli.options import OWN_LESSONS
from autograder.course.catalog import Course
from mytorch.language import Text


@command(
    Text(
        "make solutions/ and assignments/ from course/",
        "course/에서 solutions/와 assignments/를 만듭니다",
    ),
    Option(
        "lessons", nargs="*", metavar="LESSON", help=Text("default: all of them", "기본값: 전부")
    ),
    OWN_LESSONS,
    Option(
        "--check",
        action="store_true",
        help=Text("write nothing; fail if stale", "파일을 쓰지 않고, 갱신이 필요하면 실패합니다"),
    ),
    Option(
        "--accept",
        action="append",
        default=[],
        metavar="KEY",
        help=Text(
            "a text cell that was rightly edited in one language only, or 'all'",
            "한 언어만 고쳐도 되는 글 셀의 키, 또는 'all'",
        ),
    ),
    example="--course my-course",
)
def build(options: Namespace) -> int:
    from autograder.course.authoring.build import build

    root = options.course.resolve() if options.course else ROOT
    if not (course := Course((root,))).has_lessons():
        raise CourseError(
            Text("There are no lessons in {folder}.", "수업이 없습니다: {folder}")(
                folder=root / "course"
            )
        )
    imported = course.imported()
    own = [each for each in options.lessons if each not in imported]
    are_sound = [
        try_out(imported[n]) for n in imported if n in options.lessons or not options.lessons
    ]
    stale = []
    if own or not options.lessons:
        stale = build(root, own, write=not options.check, accepted=options.accept)
    for path in stale:
        print(
            (Text("stale:", "갱신 필요:") if options.check else Text("wrote", "작성:"))(),
            path.relative_to(root),
        )
    if stale and options.check:
        print(
            Text(
                "Run mytorch-course build, and commit the result.",
                "mytorch-course build를 실행하고 결과를 커밋하세요.",
            )()
        )
        return 1
    return 0 if all(are_sound) else 1
