"""What runs inside the sandbox: a `Kernel`, in a Python that has no files but those it was given."""

import base64
import gc
import json
import os
import pkgutil
from collections.abc import Callable
from pathlib import Path

from autograder.base.files import supply
from autograder.runner.child import reply_to
from autograder.runner.kernel import Kernel


def start(text: str) -> Callable[[str], str]:
    """Gets ready for a hand-in, and returns the function that answers each of its jobs."""
    gc.disable()  # nothing that is made here is garbage
    setup, scratch = json.loads(text), Path("/scratch")
    scratch.mkdir()
    os.chdir(scratch)
    kernel = Kernel(pkgutil.resolve_name(setup["observer"])(setup["library"], setup["requests"]))
    supply(scratch, {name: base64.b64decode(each) for name, each in setup["files"].items()})
    gc.freeze()
    gc.enable()
    return lambda job: reply_to(json.loads(job)[1], kernel).decode()
