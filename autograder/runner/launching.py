"""The two ways to get a child: a fork of a warm server on Linux, and a new process elsewhere."""

import contextlib
import json
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO, Any, NamedTuple

SWITCH = "MYTORCH_COURSE_RUNNER"
"""Set it to "spawn" to use, on Linux, the path that other systems take."""
PLOTS = b"p"


class Child(NamedTuple):
    """A process that is ready for a student's code."""

    jobs: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    finish: Callable[[], int]
    """Ends it if it still runs, and returns its exit code. Call it exactly once."""


def _respelt(setup: dict[str, Any]) -> dict[str, Any]:
    """The paths as the child must spell them: it reads file names as UTF-8, and we may not."""

    def respell(path: str) -> str:
        return os.fsencode(path).decode("utf-8", "surrogateescape")

    return {"scratch": respell(setup["scratch"]), "secrets": list(map(respell, setup["secrets"]))}


def _start_python(
    setup: dict[str, Any], complaints: IO[bytes], *descriptors: int
) -> subprocess.Popen[bytes]:
    """Starts `runner.server`, with none of the instructor's environment variables."""
    scratch = setup["scratch"]
    environment = dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "MPLCONFIGDIR"), scratch)
    environment |= dict.fromkeys(
        ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS", "PYTHONUTF8"), "1"
    )
    environment |= {"PYTHONHASHSEED": "0", "MPLBACKEND": "Agg"}
    environment["PYTHONPATH"] = os.pathsep.join(
        [str(Path(__file__).parents[2]), *filter(os.path.isabs, sys.path)]
    )
    needed_to_start = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
    environment |= {name: os.environ[name] for name in needed_to_start if name in os.environ}
    if os.name == "nt":  # conda keeps NumPy's libraries there
        environment["PATH"] = os.pathsep.join(
            [sys.prefix, os.path.join(sys.prefix, "Library", "bin")]
        )
    process = subprocess.Popen(
        [sys.executable, "-m", "autograder.runner.server", *map(str, descriptors)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=complaints,
        cwd=scratch,
        env=environment,
        pass_fds=descriptors,
        start_new_session=True,
    )
    assert process.stdin
    with contextlib.suppress(OSError):  # it has died already, as its first run will find
        process.stdin.write(json.dumps(setup | _respelt(setup)).encode() + b"\n")
        process.stdin.flush()
    return process


def _stop(process: subprocess.Popen[bytes]) -> int:
    process.kill()
    for pipe in (process.stdin, process.stdout):
        with contextlib.suppress(OSError):
            pipe.close()  # type: ignore[union-attr]
    return process.wait()


def _spawn(setup: dict[str, Any], complaints: IO[bytes]) -> Child:
    process = _start_python(setup, complaints)
    assert process.stdin and process.stdout
    return Child(process.stdin, process.stdout, process.kill, lambda: _stop(process))


def _fork(control: socket.socket, plots: bool) -> Child:
    (job_out, job_in), (reply_out, reply_in) = os.pipe(), os.pipe()
    jobs, replies = os.fdopen(job_in, "wb"), os.fdopen(reply_out, "rb")
    try:
        socket.send_fds(control, [PLOTS if plots else b"!"], [job_out, reply_in])
    finally:
        os.close(job_out)
        os.close(reply_in)
    pid = int(control.recv(32))

    def finish() -> int:
        for pipe in (jobs, replies):
            with contextlib.suppress(OSError):
                pipe.close()
        control.send(b".")
        return int(control.recv(32))

    # The server does not reap the child until `finish`, so until then its pid is not reused.
    return Child(jobs, replies, lambda: os.kill(pid, signal.SIGKILL), finish)


@contextlib.contextmanager
def launcher(setup: dict[str, Any], complaints: IO[bytes]) -> Iterator[Callable[[bool], Child]]:
    """Gives a function that starts a child, and is told whether that will plot.

    `complaints` gets whatever is printed before a child is ready.
    """
    if sys.platform != "linux" or os.environ.get(SWITCH) == "spawn":
        yield lambda plots: _spawn(setup | {"plots": plots}, complaints)
        return
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours:
        with theirs:
            server = _start_python(setup, complaints, theirs.fileno())
        try:
            yield lambda plots: _fork(ours, plots)
        finally:
            _stop(server)
