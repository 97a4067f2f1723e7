"""`Module`: an object that knows which of its attributes are weights, and which are layers.

The whole trick is `__setattr__`. It files each `Parameter` and each `Module` in a dict of its own,
so that `parameters` can walk the tree. A plain list hides what is in it, and so is never trained.
"""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property, wraps
from textwrap import indent
from typing import Any, NamedTuple, Self

import mytorch
from mytorch._arguments import description
from mytorch._left_out import refuse_if_left_out
from mytorch._tensor import Tensor
from mytorch.autograd.hooks import RemovableHandle
from mytorch.errors import fault
from mytorch.nn.parameter import Parameter


class _IncompatibleKeys(NamedTuple):
    missing_keys: list[str]
    unexpected_keys: list[str]

    def __repr__(self) -> str:
        if not any(self):
            return "<All keys matched successfully>"
        return f"_IncompatibleKeys(missing_keys={self[0]}, unexpected_keys={self[1]})"


def _dotted(prefix: str, name: str) -> str:
    return f"{prefix}.{name}" if prefix else name


def _refusing_data(init: Callable[..., None]) -> Callable[..., None]:
    """A layer's `__init__`, made to explain ``nn.ReLU(x)``, written for ``nn.ReLU()(x)``."""

    @wraps(init)
    def checked(self: Module, *args: Any, **kwargs: Any) -> None:
        settings = (*args[self._tensor_settings :], kwargs.get("input"), kwargs.get("target"))
        data = [each for each in settings if isinstance(each, Tensor) and each.ndim]
        if not data:
            return init(self, *args, **kwargs)
        # One number, or whole numbers that give a size, may be a setting after all.
        if not any(each.is_floating_point() and each.numel() > 1 for each in data):
            with suppress(TypeError, ValueError, RuntimeError):
                return init(self, *args, **kwargs)
        name, given = type(self).__name__, description(data[0])
        call = "input, target" if name.endswith("Loss") else "x"
        raise fault(self._data_error, name=name, given=given, data=call)

    return checked


class Module:
    """A layer, or a whole network. A subclass makes its parts in `__init__`, and has a `forward`.

    >>> class Scale(torch.nn.Module):
    ...     def __init__(self):
    ...         super().__init__()
    ...         self.factor = torch.nn.Parameter(torch.tensor(2.0))
    ...     def forward(self, x):
    ...         return self.factor * x
    >>> Scale()(torch.ones(2))
    tensor([2., 2.], grad_fn=<MulBackward0>)
    >>> list(Scale().state_dict())
    ['factor']
    """

    _tensor_settings: int | None = 0  # how many leading arguments may be tensors; None for any
    _data_error = "class_given_data"  # the kinds differ in type, as PyTorch's errors do

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        is_ours = cls.__module__.startswith("mytorch.nn.") and not cls.__name__.startswith("_")
        if is_ours and cls._tensor_settings is not None:
            cls.__init__ = _refusing_data(cls.__init__)  # type: ignore[method-assign]

    def __init__(self) -> None:
        self.training = True
        self._parameters: dict[str, Parameter | None] = {}
        self._buffers: dict[str, Tensor | None] = {}
        self._modules: dict[str, Any] = {}
        self._non_persistent_buffers_set: set[str] = set()
        self._forward_pre_hooks: dict[object, Callable[..., Any]] = {}
        self._forward_hooks: dict[object, Callable[..., Any]] = {}

    # Calling

    def _missing_forward(self, *args: Any, **kwargs: Any) -> Any:
        """What the module computes. A subclass writes it, and calling the module runs it."""
        raise fault("no_forward", module=type(self).__name__)

    forward: Callable[..., Any] = _missing_forward

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        for hook in list(self._forward_pre_hooks.values()):
            if (changed := hook(self, args)) is not None:
                args = changed if isinstance(changed, tuple) else (changed,)
        result = self.forward(*args, **kwargs)
        for hook in list(self._forward_hooks.values()):
            if (changed := hook(self, args, result)) is not None:
                result = changed
        return result

    def register_forward_pre_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call ``hook(module, args)`` before each `forward`. It may return other arguments."""
        return RemovableHandle(self._forward_pre_hooks, hook)

    def register_forward_hook(self, hook: Callable[..., Any]) -> RemovableHandle:
        """Call ``hook(module, args, result)`` after each `forward`. It may return another result."""
        return RemovableHandle(self._forward_hooks, hook)

    # Filing

    def __setattr__(self, name: str, value: Any) -> None:
        own = vars(self)
        if isinstance(value, Parameter) or name in own.get("_parameters", ()):
            self._file("_parameters", Parameter, name, value)
        elif isinstance(value, Module) or name in own.get("_modules", ()):
            self._file("_modules", Module, name, value)
        elif name in own.get("_buffers", ()):
            self._file("_buffers", Tensor, name, value)
        else:
            super().__setattr__(name, value)

    def _file(self, drawer: str, kind: type, name: str, value: object) -> None:
        own = vars(self)
        if drawer not in own:
            raise fault("before_init", module=type(self).__name__, name=name)
        if value is not None and not isinstance(value, kind):
            raise fault("wrong_member", name=name, wanted=kind.__name__, given=description(value))
        if not name or "." in name or hasattr(type(self), name):
            raise fault("member_name", name=name)
        for other in (own, self._parameters, self._buffers, self._modules):
            if other is not own[drawer]:
                other.pop(name, None)
        own[drawer][name] = value

    def __getattr__(self, name: str) -> Any:
        """Python comes here only for a name that it does not find in the usual places."""
        own = vars(self)
        if "_modules" not in own:
            raise fault("before_init", module=type(self).__name__, name=name)
        for drawer in (own["_parameters"], own["_modules"], own["_buffers"]):
            if name in drawer:
                return drawer[name]
        if isinstance(getattr(type(self), name, None), (property, cached_property)):
            # The property exists, so it was its own code that failed, and Python dropped that error.
            return object.__getattribute__(self, name)
        refuse_if_left_out("Module", name)
        raise fault("no_such_attribute", module=type(self).__name__, name=name)

    def __delattr__(self, name: str) -> None:
        for drawer in (self._parameters, self._modules, self._buffers):
            if name in drawer:
                del drawer[name]
                return
        super().__delattr__(name)

    def __dir__(self) -> list[str]:
        filed = [*self._parameters, *self._modules, *self._buffers]
        return [*super().__dir__(), *(name for name in filed if name.isidentifier())]

    def register_parameter(self, name: str, param: Parameter | None) -> None:
        """The long way to assign a `Parameter`. It also takes None, for one that is absent."""
        self._file("_parameters", Parameter, name, param)

    def register_buffer(self, name: str, tensor: Tensor | None, persistent: bool = True) -> None:
        """Keep a tensor that is not trained, but is moved and, if `persistent`, saved."""
        self._file("_buffers", Tensor, name, tensor)
        unsaved = self._non_persistent_buffers_set
        (unsaved.discard if persistent else unsaved.add)(name)

    def add_module(self, name: str, module: Module | None) -> None:
        """The long way to assign a layer."""
        self._file("_modules", Module, name, module)

    register_module = add_module

    # Walking the tree

    def named_children(self) -> Iterator[tuple[str, Module]]:
        """The modules directly inside this one, each once."""
        yield from _once(self._modules.items())

    def children(self) -> Iterator[Module]:
        """`named_children`, without the names."""
        return (child for _, child in self.named_children())

    def named_modules(
        self, *, prefix: str = "", remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Module]]:
        """This module and all that are inside it, with their dotted names."""
        found = [(prefix, self)]
        for name, child in self._modules.items():
            if child is not None:
                found += child.named_modules(prefix=_dotted(prefix, name), remove_duplicate=False)
        yield from _once(found) if remove_duplicate else found

    def modules(self) -> Iterator[Module]:
        """`named_modules`, without the names."""
        return (module for _, module in self.named_modules())

    def _tensors(
        self, drawer: str, prefix: str, recurse: bool, once: bool
    ) -> Iterator[tuple[str, Any]]:
        owners = self.named_modules(prefix=prefix, remove_duplicate=False)
        found = [
            (_dotted(path, name), tensor)
            for path, module in (owners if recurse else [(prefix, self)])
            for name, tensor in vars(module)[drawer].items()
            if tensor is not None
        ]
        yield from _once(found) if once else found

    def named_parameters(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Parameter]]:
        """Every parameter with its dotted name. One that two layers share comes once."""
        return self._tensors("_parameters", prefix, recurse, remove_duplicate)

    def parameters(self, recurse: bool = True) -> Iterator[Parameter]:
        """What an optimizer is given."""
        return (parameter for _, parameter in self.named_parameters(recurse=recurse))

    def named_buffers(
        self, prefix: str = "", recurse: bool = True, remove_duplicate: bool = True
    ) -> Iterator[tuple[str, Tensor]]:
        """Every buffer with its dotted name."""
        return self._tensors("_buffers", prefix, recurse, remove_duplicate)

    def buffers(self, recurse: bool = True) -> Iterator[Tensor]:
        """`named_buffers`, without the names."""
        return (buffer for _, buffer in self.named_buffers(recurse=recurse))

    def get_submodule(self, target: str) -> Module:
        """The module with this dotted name."""
        module = self
        for name in filter(None, target.split(".")):
            module = getattr(module, name)
        return module

    def apply(self, fn: Callable[[Module], object]) -> Self:
        """Call `fn` on every module, the innermost first. It is the way to initialise a network."""
        for child in self.children():
            child.apply(fn)
        fn(self)
        return self

    # Changing all of it at once

    def train(self, mode: bool = True) -> Self:
        """Set ``training``, which dropout and batch normalisation look at. It trains nothing."""
        if not isinstance(mode, bool):
            raise fault("mode_not_bool", given=description(mode))
        self.training = mode
        for child in self.children():
            child.train(mode)
        return self

    def eval(self) -> Self:
        """``train(False)``. Operations are still recorded: that is what `no_grad` stops."""
        return self.train(False)

    def requires_grad_(self, requires_grad: bool = True) -> Self:
        """Freeze or thaw every parameter."""
        for parameter in self.parameters():
            parameter.requires_grad_(requires_grad)
        return self

    def zero_grad(self, set_to_none: bool = True) -> None:
        """Forget every parameter's gradient."""
        for parameter in self.parameters():
            if parameter.grad is not None:
                parameter.grad = None if set_to_none else parameter.grad.zero_()

    def to(self, *args: Any, memory_format: Any = None, **kwargs: Any) -> Self:
        """Convert the floats to a dtype, or move to a device. Unlike a tensor's, it is in place."""
        as_half, as_double = (
            mytorch.empty(0, dtype=of).to(*args, **kwargs).dtype
            for of in (mytorch.half, mytorch.double)
        )
        if not as_half.is_floating_point:
            raise fault("module_dtype", dtype=as_half)

        def converted(tensor: Tensor) -> Tensor:
            if as_half is as_double and tensor.is_floating_point():
                tensor = tensor.to(as_half)
            return (
                tensor.to(memory_format=memory_format)
                if memory_format and tensor.ndim == 4
                else tensor
            )

        for parameter in self.parameters():
            grad, parameter.data = parameter.grad, converted(parameter.data)
            parameter.grad = None if grad is None else converted(grad)
        for module in self.modules():
            for name, buffer in list(module.named_buffers(recurse=False)):
                module._buffers[name] = converted(buffer)
        return self

    def cpu(self) -> Self:
        """``to("cpu")``."""
        return self.to("cpu")

    def cuda(self, device: object = None) -> Self:
        """Fails, as in a PyTorch that was built without CUDA."""
        return self.to("cuda")

    def float(self) -> Self:
        """``to(torch.float32)``."""
        return self.to(mytorch.float32)

    def double(self) -> Self:
        """``to(torch.float64)``."""
        return self.to(mytorch.float64)

    def half(self) -> Self:
        """``to(torch.float16)``."""
        return self.to(mytorch.float16)

    # Saving

    def state_dict(self, *, prefix: str = "", keep_vars: bool = False) -> OrderedDict[str, Tensor]:
        """The parameters and buffers by name. These share their memory, and are no snapshot."""
        return OrderedDict(
            (prefix + _dotted(path, name), tensor if keep_vars else tensor.detach())
            for path, module in self.named_modules(remove_duplicate=False)
            for name, tensor in (*module._parameters.items(), *module._buffers.items())
            if tensor is not None and name not in module._non_persistent_buffers_set
        )

    def load_state_dict(
        self, state_dict: Mapping[str, Tensor], strict: bool = True
    ) -> _IncompatibleKeys:
        """Copy saved values into the tensors that this module already has."""
        if not isinstance(state_dict, Mapping):
            raise fault("state_not_a_dict", given=description(state_dict))
        own = self.state_dict()
        shared = [name for name in own if name in state_dict]
        keys = _IncompatibleKeys(
            [n for n in own if n not in state_dict and not n.endswith("num_batches_tracked")],
            [name for name in state_dict if name not in own],
        )
        shapes = {
            name: (getattr(state_dict[name], "shape", None), own[name].shape) for name in shared
        }
        misshapen = [
            f"{name} {given} ≠ {held}" for name, (given, held) in shapes.items() if given != held
        ]
        if misshapen or (strict and any(keys)):
            raise fault(
                "state_mismatch",
                module=type(self).__name__,
                missing=keys[0],
                unexpected=keys[1],
                misshapen=misshapen,
            )
        with mytorch.no_grad():
            for name in shared:
                own[name].copy_(state_dict[name])
        return keys

    # Printing

    def extra_repr(self) -> str:
        """The settings that are printed between the brackets."""
        return ""

    def _printed_children(self) -> list[str]:
        return [f"({name}): {child!r}" for name, child in self._modules.items()]

    def __repr__(self) -> str:
        settings, children = self.extra_repr(), self._printed_children()
        if not children and "\n" not in settings:
            return f"{type(self).__name__}({settings})"
        inside = indent("\n".join(filter(None, [settings, *children])), "  ")
        return f"{type(self).__name__}(\n{inside}\n)"


def _once(named: Any) -> Iterator[tuple[str, Any]]:
    seen = {id(None)}
    for name, thing in named:
        if id(thing) not in seen:
            seen.add(id(thing))
            yield name, thing
