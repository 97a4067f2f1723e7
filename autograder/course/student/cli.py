"""lab, check and doctor: the commands that the student's kit has too."""

import contextlib
import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from autograder.base import commands, console
from autograder.base.commands import Option, command
from autograder.base.errors import CourseError
from autograder.course.catalog import WORKSPACE, Course
from autograder.course.student import workspace
from autograder.course.student.index import fill
from autograder.course.student.jupyter import (
    SERVER_OPTIONS,
    open_jupyterlab,
    set_up_for_a_student,
)
from autograder.course.student.workspace import USUAL_FOLDER, lesson_folder
from mytorch.language import LANGUAGES, Text, set_language

_LANGUAGE = Option(
    "--lang",
    choices=LANGUAGES,
    help=Text(
        "default: that of your lessons, or the system's", "기본값: 쓰던 언어, 없으면 시스템 언어"
    ),
)
# Jupyter prints its address even so. The rest of its log would only frighten a student.
_QUIET = (
    "--ServerApp.log_level=ERROR",
    "--LabApp.log_level=ERROR",
    "--MappingKernelManager.transport_encryption=auto",
)


@command(
    Text(
        "copy the missing lessons to DIR/<lang>, and open JupyterLab there",
        "없는 수업을 DIR/<언어>에 복사하고 JupyterLab을 엽니다",
    ),
    Option("folder", nargs="?", type=Path, default=USUAL_FOLDER, metavar="DIR"),
    Option(
        "--reset",
        metavar="LESSON",
        help=Text(
            "start a lesson afresh; the old notebook is kept",
            "수업을 새로 시작합니다. 이전 노트북은 보관됩니다",
        ),
    ),
    *SERVER_OPTIONS,
    _LANGUAGE,
    example="--lang ko",
)
def lab(options: Namespace) -> None:
    os.environ[WORKSPACE] = str(options.folder.resolve())
    language = options.lang or workspace.language_for(options.folder)
    set_language(language)
    root, course = options.folder.resolve(), Course.from_environment()
    for kept in lesson_folder(root, course, options.reset).reset() if options.reset else ():
        moved = Text("Your earlier notebook is now {path}", "이전 노트북을 옮겨 두었습니다: {path}")
        print(moved(path=kept))
    workspace.keep_lessons(root)
    fill(root, course)
    workspace.note_opened(root, language)
    message = Text(
        "Your lessons are in {path}\nIf no browser opens, go to the address below. "
        "Keep this window open; to stop, save and press Ctrl+C twice.",
        "수업 폴더: {path}\n브라우저가 열리지 않으면 아래 주소로 접속하세요. "
        "이 창은 닫지 말고, 끝낼 때는 저장한 뒤 Ctrl+C를 두 번 누르세요.",
    )
    print(message(path=root / language), flush=True)
    # With the language in each notebook's address, a tab left open cannot save over the other's.
    settings = set_up_for_a_student(root, language)
    open_jupyterlab(root, f"/lab/tree/{language}/{workspace.INDEX}", options, *settings, *_QUIET)


@command(
    Text(
        "run the visible checks on a notebook or a folder",
        "노트북이나 폴더에 공개된 검사를 실행합니다",
    ),
    Option(
        "path",
        nargs="?",
        type=Path,
        metavar="PATH",
        help=Text(
            "or a lesson's number; default: my-lessons, or else here",
            "수업 번호도 됩니다. 기본값: my-lessons, 없으면 현재 폴더",
        ),
    ),
    _LANGUAGE,
    Option(
        "--library",
        choices=("mytorch", "torch"),
        default="mytorch",
        help=Text("torch runs the answers on real PyTorch", "torch이면 실제 PyTorch로 실행합니다"),
    ),
    example="06",
)
def check(options: Namespace) -> int:
    from autograder.course.student.selfcheck import check_path

    is_there = options.path and options.path.exists()
    os.environ[WORKSPACE] = str((options.path if is_there else USUAL_FOLDER).resolve())
    set_language(options.lang or workspace.language_for(USUAL_FOLDER))
    path = options.path or (USUAL_FOLDER if USUAL_FOLDER.is_dir() else Path())
    if not path.exists() and USUAL_FOLDER.is_dir():
        with contextlib.suppress(CourseError):
            folder = lesson_folder(USUAL_FOLDER, Course.from_environment(), str(path))
            path = workspace.current(folder, options.lang)
            print(path)
    return 0 if check_path(path, options.lang, options.library) else 1


@command(
    Text(
        "say what is wrong with this set-up, and how to fix it",
        "설치에 무엇이 잘못되었고 어떻게 고치는지 알려 줍니다",
    ),
    _LANGUAGE,
    example="",
)
def doctor(options: Namespace) -> int:
    from autograder.course.student.doctor import diagnose

    set_language(options.lang or workspace.language_for(USUAL_FOLDER))
    return 0 if diagnose() else 1


GROUPS: commands.Groups = {Text("For students", "학생용"): (lab, check, doctor)}


def main(arguments: Sequence[str] | None = None) -> int:
    """The kit's ``mytorch-course``."""
    console.prepare()
    first = next(iter(sys.argv[1:] if arguments is None else arguments), "-")
    if not first.startswith("-") and first not in (lab.name, check.name, doctor.name):
        only = Text(
            "The student's kit has only lab, check and doctor.",
            "학생용 키트에는 lab, check, doctor만 있습니다.",
        )
        print(f"mytorch-course: {only()}", file=sys.stderr)
        return 2
    return commands.run(GROUPS, arguments)
