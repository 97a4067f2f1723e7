"""Installs the sandbox into the user's cache on first use, from its makers' packages.

Starting Python and importing IPython take seconds in WebAssembly. So they are done once, here, and each
hand-in starts from a snapshot of that memory. NumPy's compiled parts cannot be in a snapshot.
"""

import contextlib
import io
import json
import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from autograder.base.console import tell
from autograder.base.files import digest, write_whole
from autograder.runner.sandbox import deno
from autograder.runner.ways import NoConfinement, no_confinement
from mytorch.language import Text

DENO, PYODIDE = "2.9.9", "314.0.8"
_PLATFORM = (
    "--platform=pyemscripten_2026_0_wasm32",
    "--python-version=3.14",
    "--only-binary=:all:",
    "--ignore-requires-python",
)
_PACKAGES = (
    "numpy==2.6.0", "einops==0.8.1", "ipython==9.12.0", "asttokens==3.0.1", "decorator==5.2.1", "executing==2.2.1",
    "prompt_toolkit==3.0.52", "pure_eval==0.2.3", "pygments==2.20.0", "stack_data==0.6.3", "traitlets==5.14.3",
    "wcwidth==0.6.0", "pytest==9.2.0", "pluggy==1.7.0", "iniconfig==2.3.1", "packaging==26.4",
)  # fmt: skip
IMPORTABLE = frozenset({*sys.stdlib_module_names, "numpy", "einops", "IPython", "pytest"})
_UNUSED = {"tests", "include", "f2py", "__pycache__", "bin", "share", "_data"}
_COMPILE = f"""
import compileall, pathlib, py_compile, zipfile
compileall.compile_dir("{deno.PACKAGES}", quiet=2, invalidation_mode=py_compile.PycInvalidationMode.UNCHECKED_HASH)
with zipfile.ZipFile("/compiled.zip", "w") as compiled:
    for path in pathlib.Path("{deno.PACKAGES}").rglob("*.pyc"):
        compiled.write(path)
"""
_WARM_UP = """
import base64, ctypes, dataclasses, datetime, decimal, difflib, fractions, gzip, hashlib, html, importlib.metadata
import json, numbers, pickle, pkgutil, platform, secrets, shlex, symtable, sysconfig, tempfile, timeit, zipfile
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config
InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}})).transform_cell("%time 0")
"""
_FOR_A_FIRST_TIME = Text(
    "Installing the sandbox for students' code into {folder}. That is about 60 MB to download, once.",
    "학생 코드를 격리해 실행할 샌드박스를 설치합니다. 처음 한 번만 약 60 MB를 내려받습니다: {folder}",
)


class Image(NamedTuple):
    """All that a sandbox starts from."""

    runtime: Path
    task: dict[str, Any]


def runtime_folder() -> Path:
    from platformdirs import user_cache_path

    recipe = digest(*map(str.encode, (DENO, PYODIDE, *_PACKAGES, _COMPILE, _WARM_UP)))[:8]
    return user_cache_path("mytorch-course", appauthor=False).resolve() / f"sandbox-{recipe}"


def _failed(cause: str) -> NoConfinement:
    message = Text(
        "The sandbox could not be installed, which needs the network once: {cause}",
        "샌드박스를 설치하지 못했습니다. 처음 한 번은 인터넷 연결이 필요합니다: {cause}",
    )
    return no_confinement(message.fill(cause=cause))


def _run(*command: object, **options: Any) -> None:
    done = subprocess.run(
        list(map(str, command)), capture_output=True, encoding="utf-8", errors="replace", **options
    )
    if done.returncode:
        raise _failed("".join(done.stderr.strip().splitlines()[-1:]))


def _pip(target: Path, *words: str) -> None:
    options = ("--quiet", "--no-deps", "--no-compile", "--no-user", "--disable-pip-version-check")
    _run(sys.executable, "-m", "pip", "install", *options, "--target", target, *words)


def _files_in(folder: Path, inside: str, unshipped: Sequence[str] = ()) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for top, folders, names in os.walk(folder):
        below = "/".join((inside, *Path(top).relative_to(folder).parts))
        folders[:] = sorted(
            f for f in folders if f not in _UNUSED and f"{below}/{f}" not in unshipped
        )
        found |= {
            f"{below}/{n}": Path(top, n).read_bytes()
            for n in sorted(names)
            if not n.endswith((".pyi", ".a"))
        }
    return found


def _made(runtime: Path, what: str, code: str, files: Mapping[str, bytes]) -> bytes:
    """Runs our own code in Pyodide among some files, and returns a file that it writes, or its memory."""
    with tempfile.TemporaryDirectory(dir=runtime, ignore_cleanup_errors=True) as scratch:
        (path := Path(scratch, "files")).write_bytes(deno.archive(files))
        task = {
            "host": shutil.copy(deno.HOST, scratch),
            "makes": what,
            "code": code,
            "archives": [str(path)],
        }
        with deno.start(runtime, Path(scratch), task) as process:
            assert process.stdout
            made: bytes = process.stdout.read()
    if process.returncode:
        raise _failed(
            made.decode(errors="replace")[-300:] or f"Deno ended with {process.returncode}"
        )
    return made


def _compiled(runtime: Path, files: Mapping[str, bytes]) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(_made(runtime, "/compiled.zip", _COMPILE, files))) as compiled:
        return {**files, **{f"/{name}": compiled.read(name) for name in compiled.namelist()}}


def _install(runtime: Path, advance: Callable[[], object]) -> None:
    with tempfile.TemporaryDirectory(dir=runtime, ignore_cleanup_errors=True) as name:
        _pip(scratch := Path(name, "deno"), "--only-binary=:all:", f"deno=={DENO}")
        program = deno.executable(runtime)
        next(path for path in scratch.rglob(program.name) if path.is_file()).replace(program)
        advance()
        # Deno is npm's client too, and checks what it fetches against the registry's digests.
        write_whole(
            scratch / "package.json", json.dumps({"dependencies": {"pyodide": PYODIDE}}).encode()
        )
        _run(
            program,
            "install",
            cwd=scratch,
            env=os.environ | {"DENO_DIR": str(scratch / "cache"), "NO_COLOR": "1"},
        )
        shutil.copytree(
            scratch / "node_modules" / "pyodide", runtime / "pyodide", dirs_exist_ok=True
        )
        advance()
        _pip(packages := Path(name, "packages"), *_PLATFORM, *_PACKAGES)
        advance()
        files = _compiled(runtime, _files_in(packages, deno.PACKAGES))
    write_whole(runtime / "packages", deno.archive(files))
    advance()
    # The snapshot comes last, and so says that all is there.
    write_whole(runtime / "snapshot", _made(runtime, "snapshot", _WARM_UP, files))
    advance()


@contextlib.contextmanager
def _progress(steps: int) -> Iterator[Callable[[], object]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(
        console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()
    ) as bar:
        task = bar.add_task("Deno, Pyodide, NumPy", total=steps)
        yield lambda: bar.advance(task)


@cache
def _our_code(
    packages: tuple[str, ...], unshipped: tuple[str, ...]
) -> tuple[str, dict[str, bytes]]:
    files, left_out = (
        dict[str, bytes](),
        [f"{deno.PACKAGES}/{each.replace('.', '/')}" for each in unshipped],
    )
    for name in sorted({"autograder", *(each.partition(".")[0] for each in packages)}):
        spec = find_spec(name)
        assert spec and spec.submodule_search_locations
        files |= _files_in(
            Path(spec.submodule_search_locations[0]), f"{deno.PACKAGES}/{name}", left_out
        )
    return digest(*(part for path, content in files.items() for part in (path.encode(), content)))[
        :12
    ], files


def _forget_old_code(runtime: Path) -> None:
    """Keeps the code of the last few versions, since another installation may be using its own."""
    for old in sorted(runtime.glob("code-*"), key=lambda path: path.stat().st_mtime)[:-5]:
        old.unlink()
        old.with_name(f"{old.name.replace('code', 'host')}.js").unlink(missing_ok=True)


def image_for(packages: tuple[str, ...], unshipped: tuple[str, ...]) -> Image:
    """The sandbox with a checker's code in it, installed first if need be."""
    from filelock import FileLock

    runtime, (key, files) = runtime_folder(), _our_code(packages, unshipped)
    code, host = runtime / f"code-{key}", runtime / f"host-{key}.js"
    try:
        runtime.mkdir(parents=True, exist_ok=True)
        with FileLock(runtime / "lock"):
            if not all(
                map(
                    Path.is_file,
                    (deno.executable(runtime), runtime / "packages", runtime / "snapshot"),
                )
            ):
                tell(_FOR_A_FIRST_TIME(folder=runtime))
                with _progress(5) as advance:
                    _install(runtime, advance)
            if not code.is_file():
                _forget_old_code(runtime)
                shutil.copy(deno.HOST, host)
                write_whole(code, deno.archive(_compiled(runtime, files)))
    except OSError as error:
        raise _failed(str(error)) from None
    archives = [str(runtime / "packages"), str(code)]
    return Image(
        runtime, {"host": str(host), "snapshot": str(runtime / "snapshot"), "archives": archives}
    )
