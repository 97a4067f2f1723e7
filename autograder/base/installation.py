"""What this installation needs, and the command that would supply it."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib import metadata
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet

DISTRIBUTION = "mytorch-course"
EXTRAS = ("", "notebook", "instructor", "cluster", "site")
"""Each of the first three includes those before it, and the others include those three."""


class Need(NamedTuple):
    package: str
    versions: SpecifierSet
    extra: str

    def __str__(self) -> str:
        return f"{self.package}{self.versions}"

    def installed(self) -> str | None:
        try:
            return metadata.version(self.package)
        except metadata.PackageNotFoundError:
            return None

    def is_met(self) -> bool:
        version = self.installed()
        return version is not None and self.versions.contains(version, prereleases=True)


def needs(extra: str) -> list[Need]:
    """Read from the installed package, so that pyproject.toml is the only list."""
    found: dict[str, Need] = {}
    try:
        lines = metadata.requires(DISTRIBUTION) or []
    except metadata.PackageNotFoundError:
        lines = []
    for each in dict.fromkeys([*EXTRAS[: min(EXTRAS.index(extra), 3)], extra]):
        for need in map(Requirement, lines):
            if need.name != DISTRIBUTION and (
                not need.marker or need.marker.evaluate({"extra": each})
            ):
                found.setdefault(need.name, Need(need.name, need.specifier, each))
    return list(found.values())


def search_path() -> str:
    """A PATH on which "python", "pip" and nbgrader's "alembic" are ours, with nothing activated."""
    ours = [os.path.dirname(sys.executable), sysconfig.get_path("scripts")]
    return os.pathsep.join([*ours, os.environ.get("PATH", "")])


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
