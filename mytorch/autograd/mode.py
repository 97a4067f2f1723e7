"""Whether operations are being recorded. Each thread has its own setting."""

from __future__ import annotations

import inspect
import threading
from collections.abc import Callable, Generator
from functools import wraps
from typing import Any, TypeVar, cast

from mytorch.errors import fault

F = TypeVar("F", bound=Callable[..., Any])


class _Mode(threading.local):
    recording = True


mode = _Mode()


def is_grad_enabled() -> bool:
    """Whether operations on tensors that need a gradient are being recorded."""
    return mode.recording


class _Switch:
    """Sets the mode for a ``with`` block, or for each call of a function that it decorates."""

    def __init__(self, recording: bool) -> None:
        self._recording = recording
        self._earlier: list[bool] = []

    def __enter__(self) -> None:
        self._earlier.append(mode.recording)
        mode.recording = self._recording

    def __exit__(self, *error: object) -> None:
        mode.recording = self._earlier.pop()

    def __call__(self, function: F) -> F:
        recording = self._recording

        def call(*args: Any, **kwargs: Any) -> Any:
            with _Switch(recording):
                return function(*args, **kwargs)

        def generate(*args: Any, **kwargs: Any) -> Generator[Any, Any, Any]:
            steps, sent = function(*args, **kwargs), None
            while True:
                try:
                    with _Switch(recording):
                        item = steps.send(sent)
                except StopIteration as end:
                    return end.value
                sent = yield item

        wrapper = generate if inspect.isgeneratorfunction(function) else call
        return cast(F, wraps(function)(wrapper))


class _FixedSwitch(_Switch):
    _turns_on: bool

    def __new__(cls, function: Callable[..., Any] | None = None) -> Any:
        return super().__new__(cls) if function is None else cls()(function)

    def __init__(self) -> None:
        super().__init__(self._turns_on)


class no_grad(_FixedSwitch):
    """Record nothing, in a ``with`` block or a decorated function. Weights are updated like this.

    >>> w = torch.ones(2, requires_grad=True)
    >>> with torch.no_grad():
    ...     w -= 0.5
    >>> w
    tensor([0.5000, 0.5000], requires_grad=True)
    """

    _turns_on = False


class enable_grad(_FixedSwitch):
    """Record again, inside `no_grad`."""

    _turns_on = True


class set_grad_enabled(_Switch):
    """Turn recording on or off: from now on, or only for a ``with`` block or a function."""

    def __init__(self, mode: bool) -> None:
        if not isinstance(mode, bool):
            raise fault("grad_mode_not_bool", given=repr(mode))
        super().__init__(mode)
        super().__enter__()

    def __enter__(self) -> None:
        if not self._earlier:
            super().__enter__()

    def __call__(self, function: F) -> F:
        self.__exit__()
        return super().__call__(function)


class inference_mode(_Switch):
    """Like `no_grad`, for a model that is only being used. PyTorch's also saves a little time."""

    def __new__(cls, mode: bool | Callable[..., Any] = True) -> Any:
        return cls()(mode) if callable(mode) else super().__new__(cls)

    def __init__(self, mode: bool = True) -> None:
        super().__init__(not mode)
