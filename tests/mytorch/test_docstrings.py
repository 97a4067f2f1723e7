"""Every example in a docstring runs, and prints the same on real PyTorch."""

import doctest
import importlib
import pkgutil

import numpy as np
import pytest

import mytorch

MODULES = ["mytorch", *(each.name for each in pkgutil.walk_packages(mytorch.__path__, "mytorch."))]
ONLY_OURS = ("mytorch", "mytorch.tracing", "mytorch.viz")


def failures(name, library):
    module = importlib.import_module(name)
    return doctest.testmod(module, extraglobs={"torch": library, "np": np}, report=False).failed


@pytest.mark.parametrize("name", MODULES)
def test_on_mytorch(name):
    assert failures(name, mytorch) == 0


@pytest.mark.filterwarnings("ignore")
def test_on_pytorch(real_torch):
    assert [name for name in MODULES if name not in ONLY_OURS and failures(name, real_torch)] == []
