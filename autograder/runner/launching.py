"""Starts a child in each `Way`: a fork of a warm server, a sandbox, or a plain process."""

import base64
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

from autograder.assignment import Plan
from autograder.runner import limits
from autograder.runner.results import Disturbed
from autograder.runner.sandbox import deno
from autograder.runner.sandbox.install import Image, image_for
from autograder.runner.stopwatch import TICK_SECONDS, Stopwatch
from autograder.runner.ways import Way

PLOTS = b"p"
# Confined code can send no signal, so these come from a person or from the system.
_FROM_OUTSIDE = {
    -getattr(signal, name): name
    for name in ("SIGKILL", "SIGTERM", "SIGINT", "SIGHUP")
    if hasattr(signal, name)
}


class Child(NamedTuple):
    """A process that is ready for a student's code."""

    jobs: IO[bytes]
    replies: IO[bytes]
    kill: Callable[[], None]
    finish: Callable[[], int]
    """Ends it if it still runs, and returns its exit code. Call it exactly once."""
    pid: int | None = None
    """That of a process which is all its own, and so can be measured from outside."""
    is_sandbox: bool = False
    """If so, it has no timer and no cap on all its memory, which are left to its watcher."""


def require_not_killed(exit_code: int | None) -> None:
    """Raises `Disturbed` if a process that we did not end was killed from outside."""
    if exit_code in _FROM_OUTSIDE:
        raise Disturbed(f"The process that runs hand-ins was killed ({_FROM_OUTSIDE[exit_code]}).")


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
    environment["MALLOC_ARENA_MAX"] = "1"  # or each thread would reserve 64 MB of the limit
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
    return Child(process.stdin, process.stdout, process.kill, lambda: _stop(process), process.pid)


def _sandbox(image: Image, plan: Plan, scratch: Path) -> Child:
    files = {name: base64.b64encode(content).decode() for name, content in plan.files.items()}
    setup = {
        "observer": plan.observer,
        "library": plan.library,
        "requests": plan.requests,
        "options": plan.options,
        "files": files,
    }
    task = {
        "setup": json.dumps(setup),  # as text, since JavaScript would make 0 of 0.0
        "ready": json.dumps(dict.fromkeys(limits.PROTECTIONS, True)) + "\n",
        "limits": {
            "file": limits.FILE_BYTES + plan.allowance.disk_bytes,
            "total": limits.SCRATCH_BYTES + plan.allowance.disk_bytes,
            "count": limits.SCRATCH_FILES + plan.allowance.files,
        },
        "exits": {"disk": limits.DISK_EXIT, "unsupported": limits.UNSUPPORTED_EXIT},
    }
    process = deno.start(image.runtime, scratch, image.task | task, plan.allowance.memory_bytes)
    assert process.stdin and process.stdout
    return Child(
        process.stdin, process.stdout, process.kill, lambda: _stop(process), process.pid, True
    )


def _ask_server(
    server: subprocess.Popen[bytes], control: socket.socket, wish: bytes, *descriptors: int
) -> int:
    """Sends the server a wish, and returns the number that it answers with."""
    watch = Stopwatch()
    with contextlib.suppress(ConnectionError, ValueError):  # it has died, or is dying
        if descriptors:
            socket.send_fds(control, [wish], descriptors)
        else:
            control.send(wish)
        while watch.tick() < limits.START_SECONDS:
            with contextlib.suppress(TimeoutError):
                return int(control.recv(32))
    while watch.tick() < limits.START_SECONDS:
        with contextlib.suppress(subprocess.TimeoutExpired):
            require_not_killed(server.wait(TICK_SECONDS))
            raise OSError(f"it ended with exit code {server.returncode}")
    raise Disturbed("The process that runs hand-ins stopped answering.")


def _fork(server: subprocess.Popen[bytes], control: socket.socket, plots: bool) -> Child:
    (job_out, job_in), (reply_out, reply_in) = os.pipe(), os.pipe()
    jobs, replies = os.fdopen(job_in, "wb"), os.fdopen(reply_out, "rb")

    def close_pipes() -> None:
        for pipe in (jobs, replies):
            with contextlib.suppress(OSError):
                pipe.close()

    try:
        pid = _ask_server(server, control, PLOTS if plots else b"!", job_out, reply_in)
    except BaseException:
        close_pipes()
        raise
    finally:
        os.close(job_out)
        os.close(reply_in)

    def kill() -> None:
        # A live server does not reap the child until `finish`, so its pid is not reused.
        if server.poll() is None:
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)

    def finish() -> int:
        close_pipes()
        return _ask_server(server, control, b".")

    return Child(jobs, replies, kill, finish)


@contextlib.contextmanager
def launcher(
    plan: Plan, way: Way, scratch: Path, complaints: IO[bytes]
) -> Iterator[Callable[[bool], Child]]:
    """Gives a function that starts a child, and is told whether that will plot.

    `complaints` gets whatever is printed before a child is ready.
    """
    if way.kind == "sandbox":
        image = image_for(plan.packages, plan.unshipped)
        yield lambda plots: _sandbox(image, plan, scratch)
        return
    setup = {
        "observer": plan.observer,
        "library": plan.library,
        "requests": plan.requests,
        "options": plan.options,
        "allowance": plan.allowance,
        "user": way.user,
        "scratch": str(scratch),
        "secrets": [str(path.resolve()) for path in plan.secrets],
    }
    if way.kind == "plain":
        yield lambda plots: _spawn(setup | {"plots": plots}, complaints)
        return
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    ours.settimeout(TICK_SECONDS)
    with ours:
        with theirs:
            server = _start_python(setup, complaints, theirs.fileno())
        try:
            yield lambda plots: _fork(server, ours, plots)
        finally:
            _stop(server)
