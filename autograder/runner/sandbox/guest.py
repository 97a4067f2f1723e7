"""What runs inside the sandbox: a `Kernel`, in a Python that has no files but those it was given."""

import base64
import functools
import gc
import json
import os
import pkgutil
import time
from collections.abc import Callable
from pathlib import Path

from autograder.base.files import supply
from autograder.runner.child import reply_to
from autograder.runner.kernel import Kernel


def _ticking(clock: Callable[[], float]) -> Callable[[], float]:
    """A clock that never reads the same twice. Those here are coarse, and code divides by a duration."""
    last = 0.0

    @functools.wraps(clock)
    def read() -> float:
        nonlocal last
        last = max(clock(), last + 1e-6)
        return last

    return read


def start(text: str) -> Callable[[str], str]:
    """Gets ready for a hand-in, and returns the function that answers each of its jobs."""
    gc.disable()  # nothing that is made here is garbage
    for name in ("time", "perf_counter", "monotonic", "process_time"):
        setattr(time, name, _ticking(getattr(time, name)))
    setup, scratch = json.loads(text), Path("/scratch")
    scratch.mkdir()
    os.chdir(scratch)
    kernel = Kernel(
        pkgutil.resolve_name(setup["observer"])(
            setup["library"], setup["requests"], **setup["options"]
        )
    )
    supply(scratch, {name: base64.b64decode(each) for name, each in setup["files"].items()})
    gc.freeze()
    gc.enable()
    return lambda job: reply_to(json.loads(job)[1], kernel).decode()
