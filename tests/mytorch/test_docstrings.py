"""Every example in a docstring runs, and prints the same on real PyTorch."""

import doctest
import importlib
import inspect
import pkgutil
import re

import numpy as np
import pytest

import mytorch

MODULES = ["mytorch", *(each.name for each in pkgutil.walk_packages(mytorch.__path__, "mytorch."))]
ONLY_OURS = ("mytorch", "mytorch.tracing", "mytorch.viz")


def run_examples(names, library):
    """Returns the modules in which an example fails, and how many examples were run."""
    results = {
        name: doctest.testmod(
            importlib.import_module(name), extraglobs={"torch": library, "np": np}, report=False
        )
        for name in names
    }
    failing = [name for name, result in results.items() if result.failed]
    return failing, sum(result.attempted for result in results.values())


def written_in(names):
    """Counts the examples in the source, so that one which doctest overlooks is noticed."""
    source = "".join(inspect.getsource(importlib.import_module(name)) for name in names)
    return len(re.findall(r"(?m)^ *>>> ", source))


def test_on_mytorch():
    failing, attempted = run_examples(MODULES, mytorch)
    assert failing == [] and attempted >= written_in(MODULES) > 0


@pytest.mark.filterwarnings("ignore")
def test_on_pytorch(real_torch):
    names = [name for name in MODULES if name not in ONLY_OURS]
    failing, attempted = run_examples(names, real_torch)
    assert failing == [] and attempted >= written_in(names) > 0
