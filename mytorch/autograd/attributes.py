"""The attributes and methods through which a tensor shows and changes its history."""

from __future__ import annotations

import copy
import warnings
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar, cast

from mytorch._arguments import description
from mytorch._core import assemble, writes_of
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.autograd import history
from mytorch.autograd.engine import Node
from mytorch.errors import fault

if TYPE_CHECKING:
    from mytorch._dtypes import dtype
    from mytorch._storage import UntypedStorage
    from mytorch.layout import Layout

T = TypeVar("T", bound="Tensor")


def grad_fn(input: Tensor) -> Node | None:
    edge = history.origin(input)
    return None if edge is None else edge.node


def set_requires_grad(input: Tensor, wanted: bool) -> None:
    if not isinstance(wanted, bool):
        raise fault("requires_grad_not_bool", given=repr(wanted))
    if history.origin(input) is not None:
        raise fault("requires_grad_of_non_leaf")
    if wanted and not input._dtype.is_floating_point:
        raise fault("requires_grad_not_float", dtype=input._dtype)
    if wanted or input._history is not None:
        history.history_of(input).wanted = wanted
        history.attach(input, None)


def requires_grad_(input: Tensor, requires_grad: bool = True) -> Tensor:
    """Start or stop recording what is computed from this leaf.

    >>> torch.arange(3.0).requires_grad_()
    tensor([0., 1., 2.], requires_grad=True)
    """
    if requires_grad is not True or history.origin(input) is None:
        set_requires_grad(input, requires_grad)
    return input


def retain_grad(input: Tensor) -> None:
    """Keep this tensor's gradient in ``grad`` although it is not a leaf."""
    if not history.requires_grad(input):
        raise fault("no_grad_to_retain")
    edge = history.origin(input)
    if edge is not None:
        history.history_of(input).retains_grad = True
        history.attach(input, edge)


def get_grad(input: Tensor) -> Tensor | None:
    known = input._history
    if known is not None and known.grad is not None:
        return known.grad
    if history.origin(input) is not None and not history.history_of(input).retains_grad:
        warnings.warn(
            "this tensor is not a leaf, so backward() does not fill in its grad. Read the grad of "
            "the leaf that it came from, or call retain_grad() on it before backward()",
            UserWarning,
            stacklevel=3,
        )
    return None


def set_grad(input: Tensor, grad: Tensor | None) -> None:
    if grad is not None:
        if not isinstance(grad, Tensor):
            raise fault("assigned_grad_not_tensor", given=description(grad))
        if grad is input or (grad.shape, grad.dtype) != (input.shape, input.dtype):
            raise fault(
                "assigned_grad_mismatch",
                shape=input._layout.shape,
                dtype=input._dtype,
                given_shape=grad._layout.shape,
                given_dtype=grad._dtype,
            )
    if grad is not None or input._history is not None:
        history.history_of(input).grad = grad


def rebuilt(storage: UntypedStorage, layout: Layout, of: dtype) -> Tensor:
    return requires_grad_(assemble(storage, layout, of))


def as_subclass(input: Tensor, cls: type[T]) -> T:
    """The same memory and the same history, as an instance of a subclass of `Tensor`."""
    alias: Any = input[...]
    alias.__class__ = cls
    return cast(T, alias)


def _rebuilt_as(cls: type[Tensor], rebuild: Callable[..., Tensor], *parts: Any) -> Tensor:
    tensor = rebuild(*parts)
    tensor.__class__ = cls
    return tensor


def reduce(input: Tensor) -> tuple[Any, ...]:
    """The storage is saved whole, so tensors that are copied together go on sharing it."""
    parts, state = (input._storage, input._layout, input._dtype), vars(input) or None
    rebuild = rebuilt if history.requires_grad(input) else assemble
    if type(input) is Tensor:
        return rebuild, parts, state
    return _rebuilt_as, (type(input), rebuild, *parts), state


def deepcopy(input: Tensor, memo: dict[int, Any]) -> Tensor:
    if history.origin(input) is not None:
        raise fault("deepcopy_of_non_leaf")
    storage, state, grad = copy.deepcopy((input._storage, vars(input), get_grad(input)), memo)
    twin = _rebuilt_as(type(input), assemble, storage, input._layout, input._dtype)
    set_requires_grad(twin, history.requires_grad(input))
    set_grad(twin, grad)
    vars(twin).update(state)
    return twin


def alias(input: Tensor, layout: Layout, of: dtype) -> Tensor:
    """A tensor on the same storage with no history, whose writes still count as the input's."""
    result = assemble(input._storage, layout, of)
    result._writes = writes_of(input)
    return result


@operation("view")
def detach(input: Tensor) -> Tensor:
    """The same memory, cut off from the graph: no gradient flows back through it.

    >>> torch.ones(2, requires_grad=True).detach()
    tensor([1., 1.])
    """
    return alias(input, input._layout, input._dtype)


@operation("view")
def detach_(input: Tensor) -> Tensor:
    """`detach` in place, which a view cannot do."""
    if input._base is not None:
        raise fault("detach_view_in_place")
    if input._history is not None:
        input._history.wanted, input._history.edge = False, None
    return input


@operation("view")
def data(input: Tensor) -> Tensor:
    return assemble(input._storage, input._layout, input._dtype)


def set_data(input: Tensor, source: Tensor) -> None:
    if not isinstance(source, Tensor):
        raise fault("assigned_data_not_tensor", given=description(source))
    if history.requires_grad(input) and not source._dtype.is_floating_point:
        raise fault("assigned_data_not_float", dtype=source._dtype)
    input._storage, input._layout, input._dtype = source._storage, source._layout, source._dtype
    input._array = None


def Variable(data: Tensor, requires_grad: bool = False) -> Tensor:
    """The old spelling of ``data.detach().requires_grad_(requires_grad)``."""
    return requires_grad_(detach(data), requires_grad)
