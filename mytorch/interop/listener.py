"""Tells a listener of real PyTorch's operations, under mytorch's names and with mirrored tensors."""

from __future__ import annotations

import contextlib
import inspect
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import mytorch
from mytorch import tracing
from mytorch._core import writes_of
from mytorch._operation import NUMPY_SPELLINGS
from mytorch.errors import details_of
from mytorch.interop import loaded
from mytorch.interop.mirror import Mirror, is_faithful
from mytorch.nn import functional
from mytorch.ops import activations, axes
from mytorch.registry import OPERATIONS, Operation

Function = Callable[..., Any]

_PROPERTIES = {
    "T": axes.reverse_dims,
    "H": axes.matrix_adjoint,
    "mT": axes.adjoint,
    "mH": axes.adjoint,
}
_PROPERTIES |= {"real": axes.real, "data": mytorch.autograd.attributes.data}
_OTHER_NAMES = {"log_sigmoid": "logsigmoid", "__rdiv__": "__rtruediv__", "linalg_cross": "cross"}
_OTHER_NAMES |= {
    "kaiming_uniform_": "uniform_",
    "constant_": "fill_",
}  # what these come to in nn.init


@cache
def _counterpart(func: Any) -> Any:
    """What mytorch has under a function's name, or None."""
    name = _OTHER_NAMES.get(func.__name__, func.__name__)
    if name in ("__get__", "__set__"):
        return _PROPERTIES.get(func.__self__.__name__, getattr) if name == "__get__" else setattr
    if func.__qualname__.startswith(("Tensor.", "TensorBase.")) or name.endswith("_"):
        return vars(mytorch.Tensor).get(name)
    if name.startswith("linalg_"):
        return vars(mytorch.linalg).get(name.removeprefix("linalg_"))
    found = (vars(owner).get(name) for owner in (mytorch, activations, functional, mytorch.Tensor))
    return next(filter(callable, found), None)


@cache
def _signature(function: Function) -> inspect.Signature:
    try:
        return inspect.signature(function)
    except ValueError:  # a built-in has none
        return inspect.Signature()


def _stranger(name: str) -> Operation:
    """Stands for a call that mytorch could not make, which nobody must try to repeat."""

    def refuse(*args: Any, **kwargs: Any) -> Any:
        raise TypeError(name)

    return Operation(name, "foreign", refuse, refuse)


def _tensors(value: Any, depth: int = 0) -> list[Any]:
    if isinstance(value, (tuple, list)) and depth < 3:
        return [tensor for each in value for tensor in _tensors(each, depth + 1)]
    return [value] if isinstance(value, loaded().Tensor) else []


def _version(tensor: Any) -> int:
    return 0 if tensor.is_inference() else int(tensor._version)


class _Call:
    """One real call, and the same call as mytorch would take it."""

    def __init__(self, mirror: Mirror, func: Any, args: Any, kwargs: dict[str, Any]) -> None:
        self._mirror, self._run = mirror, partial(func, *args, **kwargs)
        self.result: Any = None
        ours, theirs = _counterpart(func), _signature(func).parameters
        op = OPERATIONS.get(ours) or _stranger(func.__name__)
        self._inputs = _tensors((args, tuple(kwargs.values())))
        taken = _signature(op.forward).parameters
        # PyTorch's Python functions pass on every option, even those that were left alone.
        self.kwargs = {
            NUMPY_SPELLINGS.get(name, name): mirror.ours(value)
            for name, value in kwargs.items()
            if name in taken or name not in theirs or value is not theirs[name].default
        }
        self.args = mirror.ours(args[::-1] if op.is_reflected else args)
        if (out := self.kwargs.pop("out", None)) is not None:
            op, self.args = _stranger(op.name), (out, *self.args)
        try:
            _signature(op.forward).bind(*self.args, **self.kwargs)
            is_known = all(map(is_faithful, self._inputs))
        except TypeError:
            is_known = False
        self.op = op if is_known else _stranger(op.name)

    def run(self) -> Any:
        """The real call. Returns its mirrored result."""
        versions = [_version(each) for each in self._inputs]
        self.result = self._run()
        for tensor, before in zip(self._inputs, versions, strict=True):
            is_target = tensor is self._inputs[0] and self.op.is_in_place
            if _version(tensor) != before or (is_target and tensor.is_inference()):
                writes_of(self._mirror.refresh(tensor)).count += 1
        return self._mirror.ours(self.result)

    def report(self, listener: tracing.Listener) -> None:
        steps = listener.in_steps(self.op)
        if steps:
            result = self.run()
            with tracing.listening(listener):
                stepped = steps(*self.args, **self.kwargs)
            # Its steps may have drawn other random numbers, and then they explain nothing.
            if stepped.shape == result.shape and stepped.allclose(result, 1e-3, 1e-5, True):
                with tracing.listening(listener):
                    if result is not stepped:
                        result.copy_(stepped)
                return
            tracing.run_and_report(
                listener, _stranger(self.op.name), self.args, self.kwargs, lambda: result
            )
            return
        result = tracing.run_and_report(listener, self.op, self.args, self.kwargs, self.run)
        if self.op.name in ("sort", "argsort"):  # a check may have reordered the ties
            _tensors(self.result)[-1].copy_(
                loaded().tensor(tracing.tensors_in(result)[-1].tolist())
            )

    def explain(self, error: Exception) -> None:
        """If mytorch refuses the same call in the same way, the error gets our kind and words."""
        if self.op.name == "backward":  # a mirror has no graph
            return
        try:
            self.op.function(*self.args, **self.kwargs)
        except Exception as ours:
            if (details := details_of(ours)) and isinstance(ours, type(error)):
                vars(error)["details"] = details


def _is_reported(func: Any) -> bool:
    """Asking for a size or a stride is no operation in mytorch either."""
    ours = _counterpart(func)
    return ours is None or ours in OPERATIONS


@cache
def _mode_class() -> Any:
    class Hearing(loaded().overrides.TorchFunctionMode):  # type: ignore[misc]
        def __init__(self, mirror: Mirror, listener: tracing.Listener | None) -> None:
            self.mirror, self.listener = mirror, listener

        def __torch_function__(
            self, func: Any, types: Any, args: Any = (), kwargs: Any = None
        ) -> Any:
            kwargs, listener = kwargs or {}, tracing.listener.get()
            if listener is not self.listener:  # it has been silenced, or belongs to an inner block
                listener = None
            is_loop = func.__name__ == "unbind" and sys._getframe(1).f_code.co_name == "__iter__"
            with tracing.listening(None):
                try:
                    if not (listener and _is_reported(func)):
                        return func(*args, **kwargs)
                    if is_loop:
                        loop, looped = (
                            OPERATIONS[mytorch.Tensor.__iter__],
                            self.mirror.ours(args[:1]),
                        )
                        tracing.run_and_report(listener, loop, looped, {}, lambda: None)
                        return func(*args, **kwargs)
                    (call := _Call(self.mirror, func, args, kwargs)).report(listener)
                    return call.result
                except Exception as error:
                    with contextlib.suppress(Exception):  # the error itself matters more
                        _Call(Mirror(), func, args, kwargs).explain(error)
                    raise

    return Hearing


@contextlib.contextmanager
def listening(listener: tracing.Listener | None, mirror: Mirror) -> Iterator[None]:
    """`tracing.listening`, to both libraries. Even with no listener, real errors get their kinds."""
    with (
        tracing.listening(listener),
        _mode_class()(mirror, listener) if loaded() else contextlib.nullcontext(),
    ):
        yield
