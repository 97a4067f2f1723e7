"""This installation: where its lessons are, what it needs, and how its commands are typed."""

from __future__ import annotations

import os
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from autograder.base.files import digest

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

_PACKAGE = Path(__file__).resolve().parents[1]
ROOT = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent
"""Holds our course/, assignments/ and solutions/, in a checkout or in a wheel."""
DISTRIBUTION = "mytorch-course"
EXTRAS = ("", "notebook", "instructor", "cluster", "site")
"""Each of the first three includes those before it, and the others include those three."""


class Need(NamedTuple):
    """A package that one of our extras depends on."""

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
    """What an extra depends on. It asks the installed package, so pyproject.toml is the only list."""
    from packaging.requirements import Requirement  # a notebook on the site runs without it

    found: dict[str, Need] = {}
    try:
        lines = metadata.requires(DISTRIBUTION) or []
    except metadata.PackageNotFoundError:
        lines = []
    for each in dict.fromkeys([*EXTRAS[: min(EXTRAS.index(extra), 3)], extra]):
        for need in map(Requirement, lines):
            applies = not need.marker or need.marker.evaluate({"extra": each})
            if applies and need.name != DISTRIBUTION:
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
    """The words as one line, quoted for the user's shell."""
    texts = list(map(str, words))
    if os.name != "nt":
        return shlex.join(texts)
    return " ".join(f'"{w}"' if ">" in w else subprocess.list2cmdline([w]) for w in texts)


def pip(*words: object) -> str:
    """A pip command with this Python's full path, which works with no environment activated."""
    return command_line([sys.executable, "-m", "pip", *words])


@cache
def is_installed(module: str) -> bool:
    return find_spec(module) is not None


@cache
def source_digest(*modules: str) -> str:
    """A digest of the code of these modules and packages, which changes with any edit to it."""
    paths = []
    for spec in filter(None, map(find_spec, modules)):
        folders = spec.submodule_search_locations
        files = Path(folders[0]).rglob("*") if folders else [Path(str(spec.origin))]
        paths += sorted(each for each in files if each.suffix in (".py", ".toml"))
    return digest(*(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))


def mend_early_python() -> None:
    """Adds what PyTorch needs to Python 3.11.0rc1, which is the 3.11 of Gradescope's Ubuntu."""
    if not hasattr(sys, "get_int_max_str_digits"):
        vars(sys).update(
            get_int_max_str_digits=lambda: 0, set_int_max_str_digits=lambda maxdigits: None
        )
