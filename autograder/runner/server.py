"""The entry point of the processes that the grader starts: ``python -m autograder.runner.server``.

With a socket as its argument it is a warm server, which forks a child on request. It is told the
exercises' inputs, and never an answer, a specification, the seed or a student's code: each child
reads its own job after the fork. Without a socket it is itself the child.
"""

import gc

gc.set_threshold(50_000)  # so the imports, and most answers, finish before a collection is due

import contextlib
import importlib
import json
import os
import pkgutil
import signal
import socket
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO, NoReturn

from autograder.assignment import Allowance
from autograder.base.installation import mend_early_python
from autograder.intake.programs import CheckStep, CodeStep
from autograder.runner import child
from autograder.runner.confinement import Confinement
from autograder.runner.kernel import Kernel
from autograder.runner.launching import PLOTS
from autograder.runner.scratch import empty


def _import(*modules: str) -> None:
    """Imports these here, and not in each child. For matplotlib, that takes longer than a statement may."""
    for module in modules:
        with contextlib.suppress(ImportError):
            importlib.import_module(module)


def _be_child(
    kernel: Kernel,
    confinement: Confinement,
    jobs: IO[bytes],
    replies: IO[bytes],
) -> NoReturn:
    """Confines this process, says that it is ready, and works until the jobs end."""
    try:
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in (0, 1, 2):
            os.dup2(nowhere, standard)
        confinement.enter(keep=(jobs.fileno(), replies.fileno()))
        replies.write(json.dumps(confinement.in_force()).encode() + b"\n")  # "I am ready"
        replies.flush()
        child.work(jobs, kernel, replies)
    finally:
        os._exit(0)


def _warm_up(kernel: Kernel, names: Iterable[str]) -> None:
    """Grades made-up answers. Python speeds code up as it runs it, and children inherit that."""
    for source in kernel.observer.warm_up:
        kernel.run(CodeStep(source, 0))
    for name in names:
        kernel.carry_out(CheckStep(name)).as_line()
    kernel.restart()


def _serve(kernel: Kernel, confinement: Confinement, control: socket.socket) -> None:
    """Forks a child for each request, and reports its pid and later its exit code."""
    while True:
        wish, descriptors, *_ = socket.recv_fds(control, 1, 2)
        if not descriptors:
            return
        if wish == PLOTS:
            _import("matplotlib.pyplot")
        gc.freeze()  # or the collector would touch, and so copy, every page in every child
        pid = os.fork()
        if not pid:
            jobs, replies = os.fdopen(descriptors[0], "rb"), os.fdopen(descriptors[1], "wb")
            _be_child(kernel, confinement, jobs, replies)
        for descriptor in descriptors:
            os.close(descriptor)
        try:
            control.send(b"%d" % pid)
            control.recv(1)  # the grader is done with it, or is gone
        finally:
            os.kill(pid, signal.SIGKILL)
            status = os.waitpid(pid, 0)[1]
        control.send(b"%d" % os.waitstatus_to_exitcode(status))


def main() -> None:
    mend_early_python()
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # or it would pass for an error in the answer
    jobs, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    setup, is_server = json.loads(jobs.readline()), len(sys.argv) > 1
    os.dup2(2, 1)
    observer = pkgutil.resolve_name(setup["observer"])(
        setup["library"], setup["requests"], **setup["options"]
    )
    kernel, scratch = Kernel(observer), Path(setup["scratch"])
    empty(scratch)  # of IPython's profile
    secrets = [*observer.secrets, *map(Path, setup["secrets"])]
    confinement = Confinement(
        scratch,
        observer.readable,
        secrets,
        is_server,
        setup["user"],
        Allowance(*setup["allowance"]),
    )
    if not is_server:
        if setup["plots"]:
            _import("matplotlib.pyplot")
        _be_child(kernel, confinement, jobs, replies)
    _import(*observer.often_imported)
    _warm_up(kernel, setup["requests"])
    try:
        _serve(kernel, confinement, socket.socket(fileno=int(sys.argv[1])))
    finally:  # the grader was killed, and cannot clear up
        empty(scratch)
        scratch.rmdir()


if __name__ == "__main__":
    main()
