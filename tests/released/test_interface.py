"""A program written against a release keeps working. docs/interface.md lists what that covers.

Each interface.json is what the release's make script found, less the helpers that its docs do not
show, and the methods that only say that mytorch leaves them out.
"""

import argparse
import functools
import importlib
import inspect
import json
import re
from pathlib import Path

import pytest

from autograder.base.installation import ROOT
from autograder.cli import parser

RELEASED = {
    path.parent.name: json.loads(path.read_bytes())
    for path in sorted(Path(__file__).parent.glob("*/interface.json"))
}
COMMANDS = [(release, name) for release, each in RELEASED.items() for name in each["commands"]]
PAGE = (ROOT / "docs/interface.md").read_text(encoding="utf-8")
VARIABLES = [f"MYTORCH_COURSE_{name}" for name in ("LANG", "DIR", "SEED", "RUNNER", "COMMAND")]
Parameter = inspect.Parameter


def commands():
    (chooser,) = (a for a in parser()._actions if isinstance(a, argparse._SubParsersAction))
    return chooser.choices


def test_the_layout_has_the_name_that_stored_notebooks_import():
    from mytorch import _layout, layout

    assert _layout is layout is importlib.import_module("mytorch._layout")


def breaks(thing, released):
    """Why a call that fitted the released parameters might not fit now."""
    then = [re.fullmatch(r"(\w+):(\d)(=?)", each).groups() for each in released.split()]
    if not then:
        return
    now = inspect.signature(thing).parameters
    kinds = {each.kind for each in now.values()}
    for place, (name, kind, optional) in enumerate(then):
        if int(kind) in (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD):
            if int(kind) not in kinds:
                yield f"*{name} is gone"
        elif name not in now:
            yield f"{name} is gone"
        elif int(kind) != Parameter.KEYWORD_ONLY and list(now).index(name) != place:
            yield f"{name} has moved"
        elif optional and now[name].default is Parameter.empty:
            yield f"{name} is now required"
    for name in now.keys() - {name for name, _, _ in then}:
        if now[name].default is Parameter.empty and "VAR" not in now[name].kind.name:
            yield f"{name} is new, and required"


@pytest.mark.parametrize("release", RELEASED)
def test_every_public_name_takes_the_arguments_that_it_took(release):
    found = {}
    for path, parameters in RELEASED[release]["names"].items():
        module, _, names = path.partition(":")
        *owners, name = names.split(".")
        owner = functools.reduce(getattr, owners, importlib.import_module(module))
        thing = inspect.getattr_static(owner, name) if owners else getattr(owner, name)
        found[path] = list(breaks(thing, parameters))
    assert {path: problems for path, problems in found.items() if problems} == {}


@pytest.mark.parametrize(("release", "name"), COMMANDS)
def test_a_command_takes_what_it_took(release, name):
    then, now = RELEASED[release]["commands"][name], commands()[name]._actions
    flags = {flag: action for action in now for flag in action.option_strings}
    positional = iter([action for action in now if not action.option_strings])
    kept = []
    for old in then:
        for new in [flags[flag] for flag in old["flags"]] or [next(positional)]:
            assert new.nargs == old["nargs"] or (
                old["nargs"] is None and new.nargs in ("?", "*", "+")
            )
            assert old["required"] or not new.required
            assert new.choices is None or set(old["choices"]) <= set(new.choices)
            kept.append(new)
    assert [action.dest for action in now if action.required and action not in kept] == []


def test_the_page_lists_every_command_flag_and_variable():
    source = "".join(
        path.read_text(encoding="utf-8")
        for package in ("autograder", "mytorch")
        for path in (ROOT / package).rglob("*.py")
    )
    in_use = set(re.findall(r"MYTORCH_COURSE_[A-Z]+", source))
    assert set(VARIABLES) <= in_use == set(re.findall(r"MYTORCH_COURSE_[A-Z]+", PAGE))
    for name, command in commands().items():
        (row,) = re.findall(rf"(?m)^\| `{name}\b.*", PAGE)
        flags = {flag for action in command._actions for flag in action.option_strings}
        assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", row)) == flags - {
            "-h",
            "--help",
            "--unconfined",
        }, name
        assert ("--unconfined" in flags) == ("classroom" in (a.dest for a in command._actions)), (
            name
        )
