"""Sets JupyterLab up for the course, and starts it in this Python."""

import json
import os
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from autograder.base.commands import Option, positive
from autograder.base.files import digest, keep_written
from autograder.base.installation import search_path
from mytorch.language import Text

SERVER_OPTIONS = (
    Option(
        "--no-browser",
        action="store_true",
        help=Text("only print the address", "주소만 출력합니다"),
    ),
    Option("--port", type=positive),
)


EXTENSION = "mytorch-course"
_NBGRADERS_PAGES = "@jupyter/nbgrader"
_FOR_INSTRUCTORS = ("formgrader", "course-list", "create-assignment")


def extension_files(*more: Path) -> dict[str, bytes]:
    """Our JupyterLab extension, by the paths in its folder. `more` scripts may import its own.

    The paths change with the scripts, since a browser may keep a file for long.
    """
    folder = Path(__file__).with_name("extension")
    scripts = {path.name: path.read_bytes() for path in sorted([*folder.glob("*.js"), *more])}
    static = f"static/{digest(*scripts.values())[:10]}"
    build = {"load": f"{static}/entry.js", "extension": "./extension"}
    package = {"name": EXTENSION, "version": "1.0.0", "jupyterlab": {"_build": build}}
    files = {f"{static}/{name}": content for name, content in scripts.items()}
    return files | {"package.json": json.dumps(package).encode()}


def settings_for(language: str) -> dict[str, dict[str, object]]:
    """Our settings for JupyterLab and JupyterLite. They name no kernel, since the two differ."""
    commands = ("hand-in", "back-up", "restore", "switch-language", "reset", "lessons")
    items = [{"command": f"{EXTENSION}:{name}"} for name in commands]
    label = Text("Lesson", "수업").in_language(language)
    menu = {"id": "mytorch-course-menu", "label": label, "rank": 0, "items": items}
    buttons = [item | {"name": item["command"], "rank": 45} for item in items[:2]]
    return {
        "@jupyterlab/mainmenu-extension:plugin": {"menus": [menu]},
        "@jupyterlab/notebook-extension:panel": {"toolbar": buttons},
        "@jupyterlab/translation-extension:plugin": {
            "locale": "ko_KR" if language == "ko" else "en"
        },
        "@jupyterlab/apputils-extension:notification": {
            "fetchNews": "false",
            "checkForUpdates": False,
        },
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 5},
    }


def _has_an_exchange() -> bool:
    """Whether nbgrader has been told of an exchange, through which this student hands in."""
    from jupyter_core.paths import jupyter_config_path

    files = (p for each in jupyter_config_path() for p in Path(each).glob("nbgrader_config.*"))
    return any(b"Exchange" in path.read_bytes() for path in files)


def set_up_for_a_student(root: Path, language: str) -> list[str]:
    """Writes the settings and our extension into the student's folder. Returns the options that name them."""
    folder = root / ".jupyter"
    keep_written(folder / "overrides.json", json.dumps(settings_for(language)).encode())
    # The full install has nbgrader, whose buttons would only mislead a student.
    hidden = [f"{_NBGRADERS_PAGES}:{name}" for name in _FOR_INSTRUCTORS]
    disabled = dict.fromkeys(hidden if _has_an_exchange() else [_NBGRADERS_PAGES], True)
    keep_written(folder / "page_config.json", json.dumps({"disabledExtensions": disabled}).encode())
    for name, content in extension_files().items():
        keep_written(folder / "extensions" / EXTENSION / name, content)
    return [
        f"--LabApp.app_settings_dir={folder}",
        f"--LabApp.workspaces_dir={folder / 'workspaces'}",  # or another folder's tabs would open
        f"--LabApp.extra_labextensions_path={folder / 'extensions'}",
        "--ServerApp.jpserver_extensions=autograder.course.student.server=True",
        # With two protocols on offer, a restart of the kernel can leave each end with a different one.
        "--ZMQChannelsWebsocketConnection.kernel_ws_protocol=",
    ]


def open_jupyterlab(folder: Path, page: str, options: Namespace, *settings: str) -> None:
    arguments = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url={page}", *settings]
    if options.no_browser:
        arguments.append("--no-browser")
    if options.port:
        arguments.append(f"--port={options.port}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        arguments.append("--allow-root")
    os.environ["PATH"] = search_path()
    os.environ.setdefault("JUPYTER_PREFER_ENV_PATH", "1")  # so that the kernel is ours too
    os.chdir(folder)
    import_module("jupyterlab.labapp").main(arguments)
