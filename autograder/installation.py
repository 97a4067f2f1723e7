"""What this installation needs, and the command that would supply it."""

from __future__ import annotations

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from importlib import metadata
from typing import NamedTuple

DISTRIBUTION = "mytorch-course"
EXTRAS = ("", "notebook", "instructor", "cluster")
"""Each includes those before it."""


class Need(NamedTuple):
    package: str
    least: str
    extra: str

    def __str__(self) -> str:
        return f"{self.package}>={self.least}" if self.least else self.package

    def installed(self) -> str | None:
        try:
            return metadata.version(self.package)
        except metadata.PackageNotFoundError:
            return None

    def is_met(self) -> bool:
        version = self.installed()
        return version is not None and _numbers(version) >= _numbers(self.least)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)[:3]]


def needs(extra: str) -> list[Need]:
    """Read from the installed package, so that pyproject.toml is the only list."""
    found: dict[str, Need] = {}
    try:
        lines = metadata.requires(DISTRIBUTION) or []
    except metadata.PackageNotFoundError:
        lines = []
    for each in EXTRAS[: EXTRAS.index(extra) + 1]:
        for line in lines:
            requirement, _, marker = line.partition(";")
            package, _, least = (part.strip() for part in requirement.partition(">="))
            wanted = each in marker if each else not marker
            if wanted and not package.startswith(DISTRIBUTION):
                found.setdefault(package, Need(package, least, each))
    return list(found.values())


def program() -> str:
    """What this user types to run a command. run.py says so, since its .venv is not on the PATH."""
    return os.environ.get("MYTORCH_COURSE_COMMAND", DISTRIBUTION)


def command_line(words: Iterable[object]) -> str:
    """As the user's shell wants it."""
    texts = list(map(str, words))
    if os.name != "nt":
        return shlex.join(texts)
    return " ".join(f'"{w}"' if ">" in w else subprocess.list2cmdline([w]) for w in texts)


def pip(*words: object) -> str:
    """With this Python's full path, so that it works where no environment is activated."""
    return command_line([sys.executable, "-m", "pip", *words])
