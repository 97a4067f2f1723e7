"""lab, check and doctor: the commands that the student's kit has too."""

from __future__ import annotations

import contextlib
import os
import sys
import sysconfig
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from autograder import paths, workspace
from autograder.doctor import diagnose
from autograder.errors import CourseError
from autograder.selfcheck import check_path
from autograder.workspace import USUAL_FOLDER
from mytorch._language import Text, get_language, set_language

# Jupyter prints its address even so. The rest of its log would only frighten a student.
_QUIET = (
    "--ServerApp.log_level=ERROR",
    "--LabApp.log_level=ERROR",
    "--MappingKernelManager.transport_encryption=auto",
)


def open_jupyterlab(folder: Path, page: str, options: Namespace, *settings: str) -> None:
    arguments = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url={page}", *settings]
    arguments += ["--no-browser"] * options.no_browser + [f"--port={options.port}"] * bool(
        options.port
    )
    arguments += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    # So that "python" and "pip" in a notebook are ours, also when no environment is activated.
    ours = [str(Path(sys.executable).parent), sysconfig.get_path("scripts")]
    os.environ["PATH"] = os.pathsep.join([*ours, os.environ.get("PATH", "")])
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # and so that the kernel is ours too
    os.chdir(folder)
    del sys.modules["rfc3987_syntax"]  # the server does validate URLs
    import_module("jupyterlab.labapp").main(arguments)


def lab(options: Namespace) -> None:
    set_language(language := options.lang or workspace.language_for(options.folder))
    folder = (options.folder / language).resolve()
    if options.reset and (kept := workspace.reset(folder, options.reset)):
        print(
            Text("Your earlier notebook is now {path}", "이전 노트북을 옮겨 두었습니다: {path}")(
                path=kept
            )
        )
    workspace.fill(folder, language)
    message = Text(
        "Your lessons are in {path}\nIf no browser opens, go to the address below. "
        "Keep this window open; to stop, save and press Ctrl+C twice.",
        "수업 폴더: {path}\n브라우저가 열리지 않으면 아래 주소로 접속하세요. "
        "이 창은 닫지 말고, 끝낼 때는 저장한 뒤 Ctrl+C를 두 번 누르세요.",
    )
    print(message(path=folder), flush=True)
    open_jupyterlab(folder, f"/lab/tree/{workspace.INDEX}", options, *_QUIET)


def check(options: Namespace) -> int:
    set_language(workspace.language_for(USUAL_FOLDER))
    path = options.path or (USUAL_FOLDER if USUAL_FOLDER.is_dir() else Path())
    if not path.exists() and USUAL_FOLDER.is_dir():
        with contextlib.suppress(CourseError):
            lesson = paths.find_lesson(str(path))
            path = workspace.notebook_of(USUAL_FOLDER / get_language(), lesson)
    return 0 if check_path(path) else 1


def doctor(options: Namespace) -> int:
    set_language(options.lang or workspace.language_for(USUAL_FOLDER))
    return 0 if diagnose() else 1
