"""`import`: makes a lesson of an nbgrader assignment, or of modules with pytest tests."""

from argparse import Namespace
from pathlib import Path

from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.base.files import write_whole
from autograder.base.installation import command_line, program
from autograder.cli.session import say
from autograder.imported.settings import SETTINGS
from autograder.intake.discovery import require_existing
from mytorch.language import Text

_UNMEASURED = ".unmeasured.toml"
"""A copy of settings that come of a run which failed. Unless they are edited, the next import measures again."""
_NEXT = Text(
    "Its limits and files are in {settings}. To use it in a class: {command}",
    "제한과 파일 설정은 {settings} 파일에 있습니다. 반에서 쓰려면: {command}",
)


def try_out(folder: Path, sets_limits: bool = False) -> bool:
    """Runs an imported lesson, and reports on it. Returns whether it can be graded."""
    from dataclasses import replace

    from autograder.course.authoring import imported_trial as trial
    from autograder.course.authoring.imported_build import built_source, with_room
    from autograder.imported.folders import read_folder
    from autograder.imported.lesson import source_from

    try:
        source = built_source(folder)
        if sets_limits:
            settings = trial.limits_for(source, *trial.trials(with_room(source)))
            write_whole(folder / SETTINGS, settings.as_toml())
            source = replace(source, settings=settings)
        model, blank = trial.trials(source, with_blank=True)
    except CourseError as error:
        say(
            str(error),
            *trial.missing_packages(source_from(folder.name, read_folder(folder), folder)),
        )
        return False
    say(*trial.report(source, model, blank))
    return not trial.failing_in(source, model)


@command(
    Text(
        "make a lesson of an nbgrader assignment, or of modules with pytest tests",
        "nbgrader 과제나 pytest 테스트가 있는 모듈을 수업으로 가져옵니다",
    ),
    Option(
        "source",
        type=Path,
        metavar="SOURCE",
        help=Text(
            "a folder, a notebook, or a whole nbgrader course",
            "폴더, 노트북 또는 nbgrader 과목 폴더 전체",
        ),
    ),
    Option(
        "--course",
        type=Path,
        required=True,
        metavar="DIR",
        help=Text("your folder of lessons", "수업을 모아 두는 폴더"),
    ),
    Option("--name", help=Text("default: that of SOURCE", "기본값: SOURCE의 이름")),
    example="source/ps1 --course my-course",
)
def import_(options: Namespace) -> int:
    from autograder.course.authoring.importing import copy_in, originals_at

    require_existing(options.source)
    root, are_sound = options.course.resolve(), []
    for original in originals_at(options.source.resolve(), root, options.name):
        folder = root / "course" / original.name
        settings, unmeasured = folder / SETTINGS, folder / _UNMEASURED
        is_new = not settings.exists() or (
            unmeasured.exists() and unmeasured.read_bytes() == settings.read_bytes()
        )
        for line in copy_in(original, root):
            say(line)
        are_sound.append(try_out(folder, sets_limits=is_new))
        unmeasured.unlink(missing_ok=True)
        if is_new and not are_sound[-1]:
            write_whole(unmeasured, settings.read_bytes())
    settings = options.course / "course" / (folder.name if len(are_sound) == 1 else "*") / SETTINGS
    say(
        _NEXT(
            settings=settings,
            command=f"{program()} init CLASS --course {command_line([options.course])}",
        )
    )
    return 0 if all(are_sound) else 1
