"""The seam between a check and the library that an answer runs on.

Inputs, expected results and reports are always mytorch's values. A library carries them across.
"""

import contextlib
from collections.abc import Iterator
from functools import cached_property
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

import numpy as np

import mytorch
from mytorch import interop, tracing
from mytorch.interop.listener import listening
from mytorch.interop.mirror import Mirror

Name = Literal["mytorch", "torch"]
NAMES: tuple[Name, ...] = ("mytorch", "torch")
MODULES = (
    "",
    ".autograd",
    ".nn",
    ".nn.functional",
    ".nn.init",
    ".nn.utils",
    ".optim",
    ".optim.lr_scheduler",
    ".utils",
    ".utils.data",
)
"""The parts that both libraries have, and that a notebook may hold under a name of its own."""


class MyTorch:
    """Runs an answer on mytorch, where nothing needs carrying. One is made for each call."""

    name: Name = "mytorch"

    @cached_property
    def torch(self) -> Any:
        return import_module(self.name)

    def modules(self) -> list[ModuleType]:
        return [import_module(self.name + part) for part in MODULES]

    def given(self) -> dict[str, Any]:
        """The names that an answer or a driver may use without making them."""
        return {"torch": self.torch, "np": np, "nn": self.torch.nn, "F": self.torch.nn.functional}

    def theirs(self, value: Any) -> Any:
        """A value of mytorch's, as this library's."""
        return value

    def ours(self, value: Any) -> Any:
        """A value of this library's, as mytorch's."""
        return value

    def memory_of(self, value: Any) -> Any:
        """A NumPy array over all the memory of an array, or of a tensor of this library."""
        return value._storage._buffer if isinstance(value, mytorch.Tensor) else value

    @contextlib.contextmanager
    def usual_settings(self) -> Iterator[None]:
        """Runs a block with float32 and gradients on, whatever the notebook has set."""
        default = self.torch.get_default_dtype()
        self.torch.set_default_dtype(self.torch.float32)
        try:
            with self.torch.enable_grad():
                yield
        finally:
            self.torch.set_default_dtype(default)

    @contextlib.contextmanager
    def calling(self, listener: tracing.Listener | None) -> Iterator[None]:
        """Runs one call with a seed of 0 and this listener. The notebook's random numbers then go on."""
        generator = dict(vars(mytorch.default_generator))
        mytorch.manual_seed(0)
        try:
            with mytorch.enable_grad(), tracing.listening(listener):
                yield
        finally:
            vars(mytorch.default_generator).update(generator)


class PyTorch(MyTorch):
    """Runs an answer on real PyTorch, with a mirror in mytorch of each tensor."""

    name: Name = "torch"

    def __init__(self) -> None:
        self._mirror = Mirror()

    def theirs(self, value: Any) -> Any:
        return self._mirror.theirs(value)

    def ours(self, value: Any) -> Any:
        return self._mirror.ours(value)

    def memory_of(self, value: Any) -> Any:
        if (
            interop.is_tensor(value)
            and value.is_cpu
            and value.numel()
            and value.layout is self.torch.strided
        ):
            return np.from_dlpack(interop.whole_storage(value).view(self.torch.uint8))
        return super().memory_of(self.ours(value))

    @contextlib.contextmanager
    def usual_settings(self) -> Iterator[None]:
        is_elsewhere = self.torch.get_default_device().type != "cpu"
        with (
            super().usual_settings(),
            self.torch.device("cpu") if is_elsewhere else contextlib.nullcontext(),
        ):
            yield

    @contextlib.contextmanager
    def calling(self, listener: tracing.Listener | None) -> Iterator[None]:
        generator = self.torch.default_generator
        state = generator.get_state()
        generator.manual_seed(0)
        try:
            with self.torch.enable_grad(), listening(listener, self._mirror):
                yield
        finally:
            generator.set_state(state)
        self._mirror.refresh_all()


Library = type[MyTorch]
BY_NAME: dict[Name, Library] = {"mytorch": MyTorch, "torch": PyTorch}


def library_in(namespace: dict[str, Any]) -> Library:
    """The library that the name ``torch`` stands for."""
    real = interop.loaded()
    return PyTorch if real and namespace.get("torch") is real else MyTorch


def translations(library: Library) -> dict[int, ModuleType]:
    """By the id of each of the other library's modules, this one's."""
    if not interop.loaded():
        return {}
    other = MyTorch if library is PyTorch else PyTorch
    return dict(zip(map(id, other().modules()), library().modules(), strict=True))
