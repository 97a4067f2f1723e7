"""Starts JupyterLab in this Python."""

import os
import sys
from argparse import Namespace
from importlib import import_module
from pathlib import Path

from autograder.base.commands import Option, positive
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


def settings_for(language: str) -> dict[str, dict[str, object]]:
    """Our settings for JupyterLab and JupyterLite. They name no kernel, since the two differ."""
    return {
        "@jupyterlab/translation-extension:plugin": {
            "locale": "ko_KR" if language == "ko" else "en"
        },
        "@jupyterlab/apputils-extension:notification": {
            "fetchNews": "false",
            "checkForUpdates": False,
        },
        "@jupyterlab/notebook-extension:tracker": {"autoStartDefaultKernel": True},
        "@jupyterlab/docmanager-extension:plugin": {"autosaveInterval": 15},
    }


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
    del sys.modules["rfc3987_syntax"]  # hidden for a faster start, but the server validates URLs
    import_module("jupyterlab.labapp").main(arguments)
