"""The JupyterLite part of the site, in lite/. Its kernel starts with the kit already in it."""

import json
import os
import shutil
import subprocess
import sys
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from autograder.base.errors import CourseError
from autograder.base.files import digest, write_whole
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.student import workspace
from autograder.course.student.index import write_choice
from autograder.course.student.jupyter import settings_for
from mytorch.language import LANGUAGES, Text

APPS = {"en": "lab", "ko": "lab-ko"}
_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
_PURE_PACKAGES = ("anywidget", "comm", "einops", "ipywidgets", "psygnal", "typing_extensions")
_FROM_THE_WORKER = "../../../../"  # the kernel's script is in extensions/<scope>/<name>/static/
_DOWNLOAD = {"name": "download", "command": "docmanager:download", "rank": 11}


def _repacked(name: str) -> tuple[str, bytes]:
    """Packs an installed package as a wheel, so that neither the build nor a visitor needs an index."""
    found = metadata.distribution(name)
    files = {
        path.as_posix(): path.read_binary()
        for path in found.files or ()
        if path.parts[0] != ".." and path.suffix not in (".so", ".pyd", ".pyc", ".map")
        if not {"tests", "nbextension", "direct_url.json", "INSTALLER", "RECORD"} & set(path.parts)
    }
    file_name = f"{name}-{found.version}-py3-none-any.whl"
    return file_name, kit.as_wheel(file_name, files)


def _extension(name: str) -> str:
    return next(path for path in jupyter_path("labextensions", name) if os.path.isdir(path))


def _run_lite(source: Path, target: Path) -> None:
    config = {"ignore_sys_prefix": ["federated_extensions"], "no_sourcemaps": True, "apps": ["lab"]}
    config |= {"federated_extensions": list(map(_extension, _EXTENSIONS))}
    settings = json.dumps({"LiteBuildConfig": config})
    write_whole(source / "jupyter_lite_config.json", settings.encode())
    command = [sys.executable, "-m", "jupyterlite_core", "build", f"--output-dir={target}"]
    done = subprocess.run(
        command, cwd=source, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode:
        message = Text(
            "JupyterLite could not be built: {cause}", "JupyterLite를 만들지 못했습니다: {cause}"
        )
        raise CourseError(message(cause=done.stderr[-600:]))


def _configure(folder: Path, **changes: Any) -> None:
    path = folder / "jupyter-lite.json"
    whole = json.loads(path.read_bytes())
    whole["jupyter-config-data"] |= changes
    write_whole(path, json.dumps(whole, indent=1).encode())


def build(site: Path, course: Course, wheel: bytes, pyodide: Path | None, source: Path) -> None:
    """Builds lite/, and puts the kit beside it. `source` is a scratch folder."""
    import_module("jupyterlite_pyodide_kernel")  # fails at once if the site extra is missing
    if pyodide and not (pyodide / "pyodide-lock.json").is_file():
        message = Text(
            "{folder} is no unpacked Pyodide: it has no pyodide-lock.json.",
            "압축을 푼 Pyodide 폴더가 아닙니다(pyodide-lock.json이 없음): {folder}",
        )
        raise CourseError(message(folder=pyodide))
    for language in LANGUAGES:
        workspace.fill(source / "files" / language, language, course)
    write_choice(source / "files")
    _run_lite(source, lite := site / "lite")
    write_whole(site / kit.NAME, wheel)  # for Colab
    # A browser may keep a file for long, so each goes under a name that changes with it.
    wheels = {
        f"wheels/{digest(content)[:10]}/{name}": content
        for name, content in [(kit.NAME, wheel), *map(_repacked, _PURE_PACKAGES)]
    }
    for name, content in wheels.items():
        write_whole(lite / name, content)
    packages = ["numpy", *(_FROM_THE_WORKER + name for name in wheels)]
    kernel: dict[str, Any] = {"loadPyodideOptions": {"packages": packages}}
    if pyodide:
        shutil.copytree(pyodide, lite / "static" / "pyodide")
        kernel |= {"pyodideUrl": "./static/pyodide/pyodide.mjs", "disablePyPIFallback": True}
    plugins = json.loads((lite / "jupyter-lite.json").read_bytes())["jupyter-config-data"]
    kernel = plugins.get("litePluginSettings", {}).get(f"{_KERNEL}:kernel", {}) | kernel
    _configure(lite, litePluginSettings={f"{_KERNEL}:kernel": kernel})
    shutil.copytree(lite / APPS["en"], lite / APPS["ko"])
    for language, app in APPS.items():
        button = _DOWNLOAD | {"label": Text("Download", "다운로드").in_language(language)}
        settings = settings_for(language) | {
            "@jupyterlab/notebook-extension:panel": {"toolbar": [button]}
        }
        _configure(lite / app, appUrl=f"/{app}", settingsOverrides=settings)
