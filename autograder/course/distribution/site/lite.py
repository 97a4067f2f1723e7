"""The JupyterLite part of the site, in lite/. Its kernel starts with the kit already in it."""

import json
import os
import posixpath
import shutil
import subprocess
import sys
from importlib import import_module, metadata
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_path

from autograder.base.errors import CourseError
from autograder.base.files import digest, supply, write_whole
from autograder.course.catalog import Course
from autograder.course.distribution import kit
from autograder.course.student.index import fill
from autograder.course.student.jupyter import EXTENSION, extension_files, settings_for
from autograder.course.student.versions import our_metadata
from mytorch.language import Text

APPS = {"en": "lab", "ko": "lab-ko"}
_KERNEL = "@jupyterlite/pyodide-kernel-extension"
_EXTENSIONS = (_KERNEL, "@jupyter-widgets/jupyterlab-manager", "anywidget")
_PURE_PACKAGES = ("anywidget", "comm", "einops", "ipywidgets", "psygnal", "typing_extensions")
_FROM_THE_WORKER = "../../../../"  # the kernel's script is in extensions/<scope>/<name>/static/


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


def _configuration(folder: Path) -> dict[str, Any]:
    return dict(json.loads((folder / "jupyter-lite.json").read_bytes())["jupyter-config-data"])


def _configure(folder: Path, **changes: Any) -> None:
    path = folder / "jupyter-lite.json"
    whole = json.loads(path.read_bytes())
    whole["jupyter-config-data"] |= changes
    write_whole(path, json.dumps(whole, indent=1).encode())


def _add_our_extension(lite: Path) -> str:
    """Returns the folder of its scripts, from the top of the site. The site's pages use them too."""
    files = extension_files(*Path(__file__).parent.glob("*.js"))
    supply(lite / "extensions" / EXTENSION, files)
    ours = {"name": EXTENSION, **json.loads(files["package.json"])["jupyterlab"]["_build"]}
    extensions = [*_configuration(lite)["federated_extensions"], ours]
    _configure(lite, federated_extensions=extensions, mytorchCourseSite=True)
    return f"lite/extensions/{EXTENSION}/{posixpath.dirname(ours['load'])}"


def _add_wheel(lite: Path, name: str, content: bytes) -> str:
    """Returns its address from lite/.

    The query changes with the content, since a browser may keep a file for long. The path stays, so
    a tab from before a new build can still start a kernel. Pyodide takes the name from the very end.
    """
    write_whole(lite / "wheels" / name, content)
    return f"wheels/{name}?/{digest(content)[:10]}/{name}"


def build(site: Path, course: Course, wheel: bytes, pyodide: Path | None, source: Path) -> str:
    """Builds lite/ in the scratch folder `source`. Returns the folder of the pages' scripts."""
    constants = import_module("jupyterlite_pyodide_kernel.constants")  # of the site extra
    if pyodide and not (pyodide / "pyodide-lock.json").is_file():
        message = Text(
            "{folder} is no unpacked Pyodide: it has no pyodide-lock.json.",
            "압축을 푼 Pyodide 폴더가 아닙니다(pyodide-lock.json이 없음): {folder}",
        )
        raise CourseError(message(folder=pyodide))
    fill(source / "files", course)
    _run_lite(source, lite := site / "lite")
    write_whole(site / kit.NAME, wheel)  # for Colab
    ours = _add_wheel(lite, kit.NAME, wheel)
    wheels = [ours, *(_add_wheel(lite, *_repacked(name)) for name in _PURE_PACKAGES)]
    kernel = _configuration(lite).get("litePluginSettings", {}).get(f"{_KERNEL}:kernel", {})
    kernel["loadPyodideOptions"] = {"packages": ["numpy", *(_FROM_THE_WORKER + w for w in wheels)]}
    python = f"{constants.PYODIDE_CDN_URL}/pyodide.mjs"
    if pyodide:
        shutil.copytree(pyodide, lite / "static" / "pyodide")
        kernel |= {"pyodideUrl": "./static/pyodide/pyodide.mjs", "disablePyPIFallback": True}
        python = "lite/static/pyodide/pyodide.mjs"
    _configure(lite, litePluginSettings={f"{_KERNEL}:kernel": kernel})
    # JupyterLite would otherwise open every earlier tab again, and start a kernel for each.
    _configure(lite, enableMemoryStorage=True, workspacesStorageDrivers=["memoryStorageDriver"])
    _configure(lite, contentsStorageDrivers=["asyncStorage"])  # IndexedDB, and never that memory
    shutil.copytree(lite / APPS["en"], lite / APPS["ko"])
    for language, app in APPS.items():
        _configure(lite / app, appUrl=f"/{app}", settingsOverrides=settings_for(language))
    about = {"editions": _editions(course), "kit": f"lite/{ours}", "pyodide": python}
    write_whole(site / "course.json", json.dumps(about, indent=1).encode())
    return _add_our_extension(lite)


def _editions(course: Course) -> dict[str, dict[str, str]]:
    """The digest of each lesson's text, by language."""
    blanks = {lesson: course.assignment(lesson).blank for lesson in course.names()}
    return {
        lesson: {language: our_metadata(notebook)["edition"] for language, notebook in each.items()}
        for lesson, each in blanks.items()
    }
