"""Tells "PyTorch has this and mytorch does not" apart from a typing mistake."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from mytorch._substitutes import NUMPY_FUNCTIONS, NUMPY_METHODS, SUBSTITUTES
from mytorch.errors import details_of, fault
from mytorch.language import Text


@cache
def _listed() -> dict[str, frozenset[str]]:
    text = Path(__file__).with_name("_torch_names.txt").read_text(encoding="ascii")
    sections = (section.split() for section in text.split("\n\n"))
    return {title.strip("[]"): frozenset(names) for title, *names in sections}


def torch_names(owner: str) -> frozenset[str]:
    """PyTorch's public names in a module or class. scripts/list_torch_names.py lists them."""
    return _listed().get(owner, frozenset())


_CREATION_OPTIONS = ("layout", "pin_memory")
_UNKNOWN_KEYWORD = re.compile(r"(\S+)\(\) got an unexpected keyword argument '(\w+)'")


def _substitute(owner: str, name: str) -> Text | str:
    code = SUBSTITUTES.get(f"{owner}.{name}")
    return Text(". Try {code}", ". 대신 쓸 수 있는 것: {code}").fill(code=code) if code else ""


def _raise_without_a_guess(error: Any) -> NoReturn:
    error.name = ""  # with a name of its own, the error gets no "Did you mean" from Python
    raise error


def refuse(owner: str, name: str) -> NoReturn:
    substitute = _substitute(owner, name)
    _raise_without_a_guess(fault("left_out", owner=owner, name=name, substitute=substitute))


def refuse_if_left_out(owner: str, name: str) -> None:
    if name in torch_names(owner):
        refuse(owner, name)


def is_left_out(error: BaseException) -> bool:
    """Whether the call that failed may be a right one in PyTorch."""
    if details := details_of(error):
        is_option = details.kind == "unknown_creation_option"
        return details.is_left_out or (is_option and details.fields["name"] in _CREATION_OPTIONS)
    return refused_argument(error) in torch_names("arguments")


def refused_argument(error: BaseException) -> str | None:
    """As in ``diff(prepend=)``. Python itself words this error."""
    found = _UNKNOWN_KEYWORD.match(str(error)) if type(error) is TypeError else None
    return f"{found[1]}({found[2]}=)" if found else None


def module_getattr(owner: str) -> Callable[[str], Any]:
    """The ``__getattr__`` of the module that stands in for `owner`."""

    def __getattr__(name: str) -> Any:
        if name == "__path__":  # as of a package, so that a failed import comes to `_Imports`
            return []
        refuse_if_left_out(owner, name)
        if owner == "torch" and (code := NUMPY_FUNCTIONS.get(name)):
            _raise_without_a_guess(fault("numpy_function", module="mytorch", name=name, code=code))
        raise fault("no_such_name", module=f"my{owner}", name=name)

    return __getattr__


class _Imports:
    """Asked last, when ``from mytorch.nn import LSTM`` has found no attribute and no file."""

    @staticmethod
    def find_spec(fullname: str, path: object = None, target: object = None) -> None:
        parent, _, name = fullname.rpartition(".")
        ours = getattr(sys.modules.get(parent), "__name__", "")  # a grader may call it torch
        if ours.startswith("mytorch") and name in torch_names(owner := ours.removeprefix("my")):
            raise fault(
                "left_out_import", owner=owner, name=name, substitute=_substitute(owner, name)
            )


sys.meta_path.append(_Imports)


class _LeftOutMethod:
    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, instance: object, owner: type) -> NoReturn:
        refuse("Tensor", self.name)


class _NumPyMethod(_LeftOutMethod):
    def __get__(self, instance: object, owner: type) -> NoReturn:
        name, code = self.name, NUMPY_METHODS[self.name]
        _raise_without_a_guess(fault("numpy_method", owner=owner.__name__, name=name, code=code))


def left_out_methods() -> type:
    """A base class for Tensor. A ``__getattr__`` there would slow every attribute down."""
    refusals = {name: _LeftOutMethod() for name in torch_names("Tensor")}
    refusals |= {name: _NumPyMethod() for name in NUMPY_METHODS}

    def __dir__(self: object) -> list[str]:
        return [name for name in object.__dir__(self) if name not in refusals or _has(self, name)]

    return type("LeftOutMethods", (), {**refusals, "__slots__": (), "__dir__": __dir__})


def _has(tensor: object, name: str) -> bool:
    """Like ``hasattr``, without making an error for each name that is left out."""
    found = next(vars(owner)[name] for owner in type(tensor).__mro__ if name in vars(owner))
    return not isinstance(found, _LeftOutMethod)
