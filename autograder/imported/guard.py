"""Keeps what tests check with, such as `abs` and `assert_allclose`, as the instructor left it."""

import ast
import builtins
import inspect
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

_OWNERS = (
    "math",
    "numpy",
    "numpy.testing",
    "torch",
    "torch.testing",
    "pandas.testing",
    "nose.tools",
    "pytest",
)
_CHECKING = re.compile(r"(?i)assert|close|equal|approx|raises|^(all|any|fail|f?abs|ok_|eq_)$")
_MISSING = object()


def _owners() -> Iterator[Any]:
    yield builtins
    yield from filter(None, map(sys.modules.get, _OWNERS))
    if case := sys.modules.get("unittest.case"):
        yield case.TestCase


def _is_a_tool(value: object) -> bool:
    return inspect.isroutine(value) or inspect.ismodule(value) or inspect.isclass(value)


class Guard:
    def __init__(self) -> None:
        self._trusted: dict[Any, dict[str, object]] = {}
        self.given: dict[str, object] = {}
        """What the instructor's code has last bound to each name of the notebook."""
        self.trust()

    def trust(self) -> None:
        """Takes the libraries as they now are, as after the instructor's own code."""
        for owner in _owners():
            names = self._trusted.get(owner) or [
                name
                for name, value in vars(owner).items()
                if callable(value)
                and (name != "_" if owner is builtins else _CHECKING.search(name))
            ]
            self._trusted[owner] = {name: vars(owner).get(name, _MISSING) for name in names}

    def restore(self, importer: dict[str, Any] | None = None) -> None:
        """Undoes a student's changes to them, also among the names of a module that has imported some."""
        for owner, trusted in self._trusted.items():
            for name, value in trusted.items():
                if (
                    found := vars(owner).get(name, _MISSING)
                ) is not value and value is not _MISSING:
                    setattr(owner, name, value)
                    if importer:
                        importer.update({k: value for k, v in importer.items() if v is found})

    def unshadow(self, tree: ast.AST, granted: Sequence[str], namespace: dict[str, Any]) -> None:
        """Makes a test use the given meaning of some names, while a student's code keeps its own."""
        aliases = {}
        for name in granted:
            value = self.given.get(name, vars(builtins).get(name))
            if _is_a_tool(value) and namespace.get(name, vars(builtins).get(name)) is not value:
                aliases[name] = f"_given_{name}"
                namespace[aliases[name]] = value
        for node in ast.walk(tree) if aliases else ():
            if isinstance(node, ast.Name):
                node.id = aliases.get(node.id, node.id)
