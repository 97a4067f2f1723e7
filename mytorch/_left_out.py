"""Tells "PyTorch has this and mytorch does not" apart from a typing mistake."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NoReturn

from mytorch.errors import Fault, basics as basic_faults
from mytorch.language import Text


@cache
def torch_names(owner: str) -> frozenset[str]:
    """PyTorch's public names in a module or class. scripts/list_torch_names.py lists them."""
    text = Path(__file__).with_name("_torch_names.txt").read_text(encoding="ascii")
    sections = (section.split() for section in text.split("\n\n"))
    return frozenset(next(names[1:] for names in sections if names[0] == f"[{owner}]"))


class LeftOutError(AttributeError):
    """Raised for a name that PyTorch has and mytorch leaves out."""


LEFT_OUT = Fault(
    LeftOutError,
    "left_out",
    Text(
        "{owner}.{name} exists in PyTorch, but mytorch leaves it out",
        "실제 PyTorch에는 있지만 mytorch에는 넣지 않은 기능입니다: {owner}.{name}",
    ),
)


def _refuse(owner: str, name: str) -> NoReturn:
    error = LEFT_OUT(owner=owner, name=name)
    error.name = ""  # with a name of its own, the error gets no "Did you mean" from Python
    raise error


def module_getattr(owner: str) -> Callable[[str], NoReturn]:
    """The ``__getattr__`` of the module that stands in for `owner`."""

    def __getattr__(name: str) -> NoReturn:
        if name in torch_names(owner):
            _refuse(owner, name)
        raise basic_faults.NO_SUCH_NAME(module=f"my{owner}", name=name)

    return __getattr__


class _LeftOutMethod:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        _refuse("Tensor", self.name)


def left_out_methods() -> type:
    """A base class for Tensor. A ``__getattr__`` there would slow every attribute down."""
    refusals = {name: _LeftOutMethod() for name in torch_names("Tensor")}

    def __dir__(self: object) -> list[str]:
        return [name for name in object.__dir__(self) if name not in refusals or _has(self, name)]

    return type("LeftOutMethods", (), {**refusals, "__slots__": (), "__dir__": __dir__})


def _has(tensor: object, name: str) -> bool:
    """Like ``hasattr``, without making an error for each name that is left out."""
    found = next(vars(owner)[name] for owner in type(tensor).__mro__ if name in vars(owner))
    return not isinstance(found, _LeftOutMethod)
