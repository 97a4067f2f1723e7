"""lab, check and doctor: the commands that the student's kit has too."""

from __future__ import annotations

import os
import sys
import sysconfig
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from autograder import workspace
from autograder.doctor import diagnose
from autograder.selfcheck import check_path
from mytorch._language import Text, get_language, set_language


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
    set_language(language := options.lang or get_language())
    folder = (options.folder / language).resolve()
    if options.reset and (kept := workspace.reset(folder, options.reset)):
        print(
            Text("Your earlier notebook is now {path}", "이전 노트북을 옮겨 두었습니다: {path}")(
                path=kept
            )
        )
    workspace.fill(folder, language)
    print(Text("Your lessons are in {path}", "수업 폴더: {path}")(path=folder), flush=True)
    open_jupyterlab(folder, f"/lab/tree/{workspace.INDEX}", options)


def check(options: Namespace) -> int:
    default = Path("my-lessons") if Path("my-lessons").is_dir() else Path()
    return 0 if check_path(options.path or default) else 1


def doctor(options: Namespace) -> int:
    set_language(options.lang or get_language())
    return 0 if diagnose() else 1
