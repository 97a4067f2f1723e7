"""The process in which a student's code runs. It reports each step as one line of JSON."""

from __future__ import annotations

import json
import linecache
import os
import random
import signal
import sys
import threading
import time
import warnings
from collections.abc import Sequence
from types import ModuleType
from typing import IO, Any, TypedDict

import numpy as np

import mytorch
from autograder.checks.observe import (
    TORCH_MODULES,
    Arguments,
    Request,
    describe_error,
    observe,
    ready,
)
from autograder.runner import limits
from mytorch import viz

Step = int | str
"""The position of a statement to run, or the name of an exercise to observe."""


class Job(TypedDict):
    statements: list[str]
    steps: list[Step]


def prepare() -> None:
    """Make this interpreter look, to a student's code, like the notebook that it was written in."""
    sys.modules.update(TORCH_MODULES)
    sys.modules["mytorch.reference"] = None  # type: ignore[assignment]
    # The same hand-in must always get the same score, and waiting is no reason to lose it.
    random.seed(0)
    np.random.seed(0)
    mytorch.manual_seed(0)
    time.sleep = _ignore
    warnings.simplefilter("ignore")


def _ignore(*args: object, **kwargs: object) -> None:
    """Stands in for whatever only shows something."""


class _CpuTimer:
    """Ends the process when a step has computed for too long. No except clause can catch that."""

    def __init__(self) -> None:
        self._deadline = float("inf")
        if sys.platform == "win32":
            threading.Thread(target=self._watch, daemon=True).start()

    def restart(self) -> None:
        self._deadline = time.process_time() + limits.CPU_SECONDS
        if sys.platform != "win32":
            signal.setitimer(signal.ITIMER_PROF, limits.CPU_SECONDS)

    def _watch(self) -> None:
        while time.process_time() < self._deadline:
            threading.Event().wait(0.05)
        os._exit(limits.TIMEOUT_EXIT)


def _execute(source: str, number: int, namespace: dict[str, Any]) -> dict[str, Any]:
    filename = f"<statement {number}>"
    linecache.cache[filename] = (len(source), None, source.splitlines(True), filename)
    try:
        exec(compile(source, filename, "exec", dont_inherit=True), namespace)
    except (Exception, SystemExit) as error:
        return {"raised": describe_error(error, namespace)}
    return {}


Tasks = dict[str, tuple[Request, list[Arguments]]]


def tasks_for(requests: Sequence[Request]) -> Tasks:
    """Good for one `work`. Each fork gets its own copy for free."""
    return {request["name"]: (request, ready(request)) for request in requests}


def work(job: Job, tasks: Tasks, replies: IO[bytes]) -> None:
    notebook = sys.modules["__notebook__"] = ModuleType("__main__")
    namespace = vars(notebook)
    namespace.update(torch=mytorch, mytorch=mytorch, np=np, viz=viz)
    namespace.update(dict.fromkeys(("display", "check", "hint", "progress"), _ignore))
    ran: list[str] = []
    timer, dumps = _CpuTimer(), json.dumps
    for step in job["steps"]:
        timer.restart()
        reply: object
        if isinstance(step, int):
            reply = _execute(job["statements"][step], step, namespace)
            ran += [job["statements"][step]] * (not reply)
        else:
            request, readied = tasks[step]
            reply = observe(request, namespace, ran, readied)
            mytorch.set_default_dtype(mytorch.float32)
        replies.write(dumps(reply, separators=(",", ":")).encode() + b"\n")
        replies.flush()
