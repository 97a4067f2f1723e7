"""``@operation``: the one wrapper between a user's code and an operation, however it is spelt."""

from __future__ import annotations

from collections.abc import Callable
from contextvars import Context
from dataclasses import replace
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np

import mytorch
from mytorch import tracing
from mytorch._arguments import description
from mytorch._core import writes_of
from mytorch._tensor_base import Tensor
from mytorch.autograd.history import record
from mytorch.autograd.rules import DECLARED
from mytorch.autograd.writes import record_in_place
from mytorch.errors import OutOfMemoryError, details_of, fault
from mytorch.registry import OPERATIONS, Function, Kind, Operation

F = TypeVar("F", bound=Function)

# Operations run in a copy of this context. In it NumPy does not warn of overflow or of 0/0,
# which PyTorch never does, and no listener is set, so only the outermost operation is heard.
_QUIET = Context()
_QUIET.run(np.seterr, all="ignore")
_quiet_context = _QUIET.copy
_current_listener = tracing.listener.get

NUMBERS = (int, float, np.number, np.bool_)
NUMPY_SPELLINGS = {"axis": "dim", "keepdims": "keepdim"}
_OTHER_KEYWORDS = frozenset([*NUMPY_SPELLINGS, "out"])


def _wrapper(op: Operation, is_operator: bool = False) -> Function:
    forward, is_heard, has_gradient = op.forward, op.kind != "step", op.gradient is not None
    writes = op.gradient is not None and op.gradient.writes
    recorded = record_in_place if writes else record
    computes = op.kind not in ("reshape", "view", "step")

    @wraps(forward)
    def run(*args: Any, **kwargs: Any) -> Any:
        if kwargs and not _OTHER_KEYWORDS.isdisjoint(kwargs):
            return _with_other_keywords(run, args, kwargs)
        try:
            if is_heard and (listener := _current_listener()) is not None:
                if is_operator and _is_stranger(args[1]):
                    return NotImplemented
                return _quiet_context().run(tracing.run_and_report, listener, op, args, kwargs)
            if has_gradient:
                for arg in (*args, *kwargs.values()) if kwargs else args:
                    if isinstance(arg, Tensor) and (
                        arg._history or (arg._base is not None and arg._base._history)
                    ):
                        return _quiet_context().run(recorded, op, args, kwargs)
            if kwargs:
                result = _quiet_context().run(forward, *args, **kwargs)
            else:
                result = _quiet_context().run(forward, *args) if computes else forward(*args)
        except Exception as error:
            # Checking each argument beforehand would slow every correct call.
            if is_operator and _is_stranger(args[1]):
                return NotImplemented  # so that Python asks the other operand
            if ours := _in_our_words(error, op):
                raise ours from None
            raise
        if writes:
            writes_of(result).latest = op.name
        return result

    OPERATIONS[run] = op
    return run


def _is_stranger(operand: object) -> bool:
    return not isinstance(operand, (Tensor, NUMBERS))


def _with_other_keywords(run: Function, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    """Runs an operation that was given NumPy's keywords, or ``out=``."""
    respelt = {NUMPY_SPELLINGS.get(name, name): value for name, value in kwargs.items()}
    if len(respelt) != len(kwargs):
        raise fault("argument_named_twice", names=", ".join(kwargs))
    return mytorch.ops.writing.compute_into(respelt.pop("out", None), run, args, respelt)


def _in_our_words(error: Exception, op: Operation) -> Exception | None:
    """Our error for one that Python or NumPy raised inside an operation, if we have one."""
    if isinstance(error, MemoryError) and not isinstance(error, OutOfMemoryError):
        return fault("out_of_memory", reason=str(error) or "MemoryError")
    if isinstance(error, TypeError) and not details_of(error):  # from operator.index
        given, found, _ = str(error).partition(" object cannot be interpreted as an integer")
        return fault("not_an_integer", given=given) if found else None
    if (
        isinstance(error, AttributeError)
        and error.name in vars(Tensor)["__slots__"]
        and op.kind != "step"
    ):
        return fault("argument_not_tensor", name=op.name, given=description(error.obj))
    return None


def operation(
    kind: Kind, name: str = "", doc: str | None = None, *, symbol: str = "", backwards: bool = False
) -> Callable[[F], F]:
    """Declares a function an operation of some kind, with the ``@gradient`` that stands below.

    One that is derived from another takes a `name` and a `doc` of its own.
    """

    def declare(forward: F) -> F:
        if name:
            forward.__name__ = forward.__qualname__ = name
            forward.__doc__ = doc
        op = Operation(
            forward.__name__, kind, forward, forward, DECLARED.pop(forward, None), symbol, backwards
        )
        op.function = _wrapper(op)
        return cast(F, op.function)

    return declare


def method_for(function: Function) -> Callable[[F], F]:
    """`operation`, where PyTorch's method takes other arguments than its `function` does."""
    return operation(OPERATIONS[function].kind, function.__name__, function.__doc__)


def body_of(public: F) -> F:
    """An operation without its wrapper and its gradient, for calling from inside another."""
    return cast(F, OPERATIONS[public].forward)


def operator(function: Callable[[Tensor, Any], Tensor]) -> Callable[[Tensor, Any], Tensor]:
    """``tensor + other``."""
    return _wrapper(OPERATIONS[function], is_operator=True)


def reflected(function: Callable[[Any, Tensor], Tensor]) -> Callable[[Tensor, Any], Tensor]:
    """``2 ** tensor``."""

    def swapped(input: Tensor, other: Any) -> Any:
        return NotImplemented if _is_stranger(other) else function(other, input)

    OPERATIONS[swapped] = replace(OPERATIONS[function], is_reflected=True)
    return swapped
