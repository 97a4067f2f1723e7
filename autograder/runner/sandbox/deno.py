"""Starts Deno with no permission but to read one folder."""

import contextlib
import json
import os
import struct
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from autograder.runner import limits

HOST = Path(__file__).with_name("host.js")
PACKAGES = "/packages"
"""Where the Python inside finds what it imports."""
PYTHON_BYTES = 128 * 2**20  # of WebAssembly's memory, before a student's code runs
_PAGE = _MOST_PAGES = 2**16


def archive(files: Mapping[str, bytes]) -> bytes:
    """Files by their paths inside, in the form that host.js unpacks with no copying."""
    index = json.dumps([[path, len(content)] for path, content in files.items()]).encode()
    return b"".join([struct.pack("<I", len(index)), index, *files.values()])


def executable(runtime: Path) -> Path:
    return runtime / ("deno.exe" if os.name == "nt" else "deno")


def start(
    runtime: Path, scratch: Path, task: Mapping[str, Any], more_memory: int = 0
) -> subprocess.Popen[bytes]:
    """Starts host.js on a task. All that Deno itself writes, such as its web storage, goes into `scratch`."""
    names = ("DENO_DIR", "HOME", "USERPROFILE", "LOCALAPPDATA", "TMPDIR", "TEMP", "TMP")
    switches = (
        "DENO_NO_UPDATE_CHECK",
        "DENO_DISABLE_NODE_SHIM",
        "DENO_NO_PACKAGE_JSON",
        "NO_COLOR",
    )
    environment = dict.fromkeys(names, str(scratch)) | dict.fromkeys(switches, "1")
    environment |= {name: os.environ[name] for name in ("SYSTEMROOT",) if name in os.environ}
    pages = min((PYTHON_BYTES + limits.MEMORY_BYTES + more_memory) // _PAGE, _MOST_PAGES)
    flags = [
        *(
            "--no-prompt",
            "--no-config",
            "--no-lock",
            "--no-npm",
            "--no-remote",
            "--no-code-cache",
            "--deny-import",
        ),
        f"--allow-read={str(runtime).replace(',', ',,')}",
        # Optimising in the background would double a start's CPU time, and count as the student's.
        f"--v8-flags=--wasm-max-mem-pages={pages},--liftoff-only",
    ]
    process = subprocess.Popen(
        [executable(runtime), "run", *flags, task["host"]],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        cwd=scratch,
        env=environment,
        start_new_session=True,
    )
    about = {
        "modules": (runtime / "pyodide").as_uri(),
        "pyodide": str(runtime / "pyodide"),
        "environment": {"PYTHONHASHSEED": "0", "PYTHONPATH": PACKAGES, "MPLBACKEND": "Agg"},
    }
    assert process.stdin
    with contextlib.suppress(OSError):  # it has died already, as its reader will find
        process.stdin.write(json.dumps({**about, **task}).encode() + b"\n")
        process.stdin.flush()
    return process
