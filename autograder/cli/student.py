"""lab, check and doctor: the commands that the student's kit has too."""

from __future__ import annotations

import contextlib
import os
import sys
from argparse import Namespace
from importlib import import_module, metadata
from pathlib import Path

from autograder import workspace
from autograder.cli import INSTALL
from autograder.errors import CourseError
from autograder.runner.limits import PROTECTIONS
from autograder.runner.supervisor import Runner, RunnerBroken
from autograder.selfcheck import check_path
from mytorch._language import Text, get_language


def open_jupyterlab(folder: Path, page: str, options: Namespace, *settings: str) -> None:
    arguments = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url={page}", *settings]
    arguments += ["--no-browser"] * options.no_browser + [f"--port={options.port}"] * bool(
        options.port
    )
    arguments += ["--allow-root"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    # So that "python" and "pip" in a notebook are ours, also when no environment is activated.
    os.environ["PATH"] = os.pathsep.join(
        [str(Path(sys.executable).parent), os.environ.get("PATH", "")]
    )
    os.chdir(folder)
    del sys.modules["rfc3987_syntax"]  # the server does validate URLs
    import_module("jupyterlab.labapp").main(arguments)


def lab(options: Namespace) -> None:
    language = options.lang or get_language()
    folder = (options.folder / language).resolve()
    if options.reset and (kept := workspace.reset(folder, options.reset)):
        print(
            Text("Your earlier notebook is now {path}", "이전 노트북을 옮겨 두었습니다: {path}")
            .fill(path=kept)
            .in_language(language)
        )
    workspace.fill(folder, language)
    print(
        Text("Your lessons are in {path}", "수업 폴더: {path}")
        .fill(path=folder)
        .in_language(language),
        flush=True,
    )
    open_jupyterlab(folder, f"/lab/tree/{workspace.INDEX}", options)


def check(options: Namespace) -> int:
    default = Path("my-lessons") if Path("my-lessons").is_dir() else Path()
    return 0 if check_path(options.path or default) else 1


def doctor(options: Namespace) -> None:
    print(f"Python {sys.version.split()[0]}: {sys.executable}")
    for package in ("numpy", "jupyterlab", "matplotlib", "anywidget", "nbgrader"):
        try:
            print(f"✓ {package} {metadata.version(package)}")
        except metadata.PackageNotFoundError:
            print(
                "✗",
                INSTALL(
                    package=package, extra="instructor" if package == "nbgrader" else "notebook"
                ),
            )
    try:
        with contextlib.closing(Runner([])) as runner:
            runner.run([])
    except RunnerBroken as error:
        raise CourseError(str(error)) from None
    print(
        "\n"
        + Text(
            "While it is graded, student code is kept from:", "채점하는 동안 학생 코드에서 막는 것:"
        )()
    )
    for name, what in PROTECTIONS.items():
        missing = Text("✗ NOT kept from {what}", "✗ 막지 못함: {what}")(what=what())
        print(f"✓ {what()}" if runner.protections[name] else missing)
    if not all(runner.protections.values()):
        needs = Text(
            "All of them need Linux 5.13 or later with Landlock on, and libseccomp2.",
            "모두 막으려면 Landlock이 켜진 Linux 5.13 이상과 libseccomp2가 필요합니다.",
        )
        print(f"\n{needs()}")
