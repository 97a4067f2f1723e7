"""The commands for writing lessons."""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.installation import ROOT, command_line, program
from autograder.cli.options import OWN_LESSONS
from autograder.course.catalog import Course
from mytorch.language import Text


@command(
    Text(
        "start a lesson of your own, or copy one of ours to change it",
        "새 수업을 시작하거나, 고쳐 쓸 기존 수업을 복사합니다",
    ),
    Option("name", metavar="LESSON"),
    Option("--course", type=Path, required=True, metavar="DIR"),
    example="midterm --course my-course",
)
def new(options: Namespace) -> None:
    from autograder.course.authoring.new_lesson import start_lesson

    folder, course = start_lesson(options.course, options.name), command_line([options.course])
    print(
        Text("Edit the files in {folder}. Then:", "{folder} 폴더의 파일을 고친 뒤 실행하세요:")(
            folder=folder
        )
    )
    print(f"  {program()} build --course {course}\n  {program()} init CLASS --course {course}")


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
    if not Course((root,)).names():
        raise CourseError(
            Text("There are no lessons in {folder}.", "수업이 없습니다: {folder}")(
                folder=root / "course"
            )
        )
    stale = build(root, options.lessons, write=not options.check, accepted=options.accept)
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
    return 0
