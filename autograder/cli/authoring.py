"""The commands for writing lessons."""

from __future__ import annotations

from argparse import Namespace

from autograder import paths
from autograder.errors import CourseError
from autograder.installation import command_line, program
from mytorch._language import Text


def new(options: Namespace) -> None:
    from autograder.authoring.new_lesson import start_lesson

    folder, course = start_lesson(options.course, options.name), command_line([options.course])
    print(
        Text("Edit the files in {folder}. Then:", "{folder} 폴더의 파일을 고친 뒤 실행하세요:")(
            folder=folder
        )
    )
    print(f"  {program()} build --course {course}\n  {program()} init CLASS --course {course}")


def build(options: Namespace) -> int:
    from autograder.authoring.build import build

    root = options.course.resolve() if options.course else paths.ROOT
    if not paths.lesson_names(root / "course"):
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
