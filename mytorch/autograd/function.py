"""An operation whose gradient you write yourself."""

from __future__ import annotations

import inspect
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, ClassVar

import mytorch
from mytorch._arguments import description
from mytorch._core import standalone, view_of, writes_of
from mytorch._tensor_base import Tensor
from mytorch.autograd import history, writes
from mytorch.autograd.engine import Edge, Node
from mytorch.autograd.mode import mode, no_grad
from mytorch.autograd.saving import Saved, name_write
from mytorch.errors import fault

if TYPE_CHECKING:
    from mytorch.autograd.engine import Gradients


def once_differentiable(backward: Any) -> Any:
    """Every backward is, here: mytorch has no gradients of gradients."""
    return backward


class FunctionCtx:
    """The ``ctx`` of one call: what `Function.forward` leaves for `Function.backward`."""

    needs_input_grad: tuple[bool, ...] = ()
    _to_save: Sequence[Tensor | None] = ()
    _dirty: Sequence[Tensor] = ()
    _constant: Sequence[Tensor] = ()
    _saved: Sequence[Saved | None] | None = ()
    _zeros_for_unused = True

    def __init__(self, name: str) -> None:
        self._name = name

    def save_for_backward(self, *tensors: Tensor | None) -> None:
        """Keep tensors. Unlike plain attributes, they are checked for changes, and freed."""
        for each in tensors:
            if each is not None and not isinstance(each, Tensor):
                raise fault("saved_not_tensor", given=description(each))
        self._to_save = tensors

    @property
    def saved_tensors(self) -> tuple[Any, ...]:
        """What forward gave to `save_for_backward`."""
        if self._saved is None:
            raise fault("backward_twice", saver=self._name)
        return tuple(each and each.open(self._name) for each in self._saved)

    def mark_dirty(self, *tensors: Tensor) -> None:
        """Name the inputs that forward changed in place. It must also return them."""
        self._dirty = tensors

    def mark_non_differentiable(self, *tensors: Tensor) -> None:
        """Name the results that have no gradient."""
        self._constant = tensors

    def set_materialize_grads(self, value: bool) -> None:
        """With False, backward gets None for a result that nobody used, in place of zeros."""
        self._zeros_for_unused = value


class _FunctionNode(Node):
    function: type[Function]
    ctx: FunctionCtx
    shapes: list[tuple[int, ...] | None]  # of the arguments; None if it is not a tensor
    tensor_results: list[bool]

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        given = iter(self.with_zeros(grads) if self.ctx._zeros_for_unused else grads)
        shares = self.function.backward(
            self.ctx, *(next(given) if is_tensor else None for is_tensor in self.tensor_results)
        )
        shares = list(shares) if isinstance(shares, tuple) else [shares]
        who, count = f"{self.function.__name__}.backward", len(self.shapes)
        if len(shares) < count or any(share is not None for share in shares[count:]):
            raise fault("function_gradient_count", who=who, expected=count, given=len(shares))
        checked: list[Tensor | None] = []
        for place, (share, shape) in enumerate(zip(shares, self.shapes, strict=False)):
            if shape is not None:
                is_wanted = wanted[len(checked)]
                checked.append(_checked(who, place, share, shape) if is_wanted else None)
            elif share is not None:
                raise fault("function_gradient_not_none", who=who, place=place)
        return checked

    def release(self) -> None:
        self.ctx._saved = None


def _checked(who: str, place: int, share: object, shape: tuple[int, ...]) -> Tensor | None:
    """A gradient may be a broadcast of its argument's shape; the engine sums it back."""
    if share is None:
        return None
    if not isinstance(share, Tensor):
        raise fault("function_gradient_not_tensor", who=who, place=place, given=description(share))
    lined_up = zip(shape[::-1], share.shape[::-1], strict=False)
    if share.ndim < len(shape) or any(size not in (1, given) for size, given in lined_up):
        raise fault(
            "function_gradient_shape", who=who, place=place, given=share._layout.shape, shape=shape
        )
    return share.detach()


class Function:
    """Subclass it with a static `forward` and a static `backward`, and call ``apply``.

    >>> class Double(torch.autograd.Function):
    ...     @staticmethod
    ...     def forward(ctx, x):
    ...         return 2 * x
    ...     @staticmethod
    ...     def backward(ctx, grad):
    ...         return 2 * grad
    >>> Double.apply(torch.ones(2, requires_grad=True))
    tensor([2., 2.], grad_fn=<DoubleBackward>)
    """

    _node_class: ClassVar[type[_FunctionNode]]

    def __init_subclass__(cls) -> None:
        cls._node_class = type(f"{cls.__name__}Backward", (_FunctionNode,), {"function": cls})

    def __call__(self, *args: Any) -> Any:
        raise fault("function_called", name=type(self).__name__)

    @staticmethod
    def forward(*args: Any, **kwargs: Any) -> Any:
        """Compute the result from ``(ctx, *arguments)``. Nothing in here is recorded."""
        raise fault("function_no_forward")

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        """Override this to fill in `ctx` here; `forward` then takes no `ctx`."""
        raise NotImplementedError

    @staticmethod
    def backward(ctx: Any, *grads: Any) -> Any:
        """From a gradient for each result, a gradient or None for each argument."""
        raise fault("function_no_backward")

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        """Run `forward`, and record it as one node."""
        takes_ctx = cls.setup_context is Function.setup_context
        if kwargs or not takes_ctx:
            bound = inspect.signature(cls.forward).bind(*[None] * takes_ctx, *args, **kwargs)
            bound.apply_defaults()
            if bound.kwargs:
                raise fault(
                    "function_keyword_only", name=cls.__name__, keywords=", ".join(bound.kwargs)
                )
            args = bound.args[takes_ctx:]
        ctx = FunctionCtx(cls._node_class.__name__)
        inputs = [each for each in args if isinstance(each, Tensor)]
        ctx.needs_input_grad = tuple(mytorch.is_tensor(a) and a.requires_grad for a in args)
        recorded = mode.recording and any(ctx.needs_input_grad)
        edges = [history.edge_to(each) for each in inputs] if recorded else []
        with no_grad():
            if takes_ctx:
                returned = cls.forward(ctx, *args)
            else:
                returned = cls.forward(*args)
                cls.setup_context(ctx, args, returned)
        if not recorded:
            return returned
        several = isinstance(returned, tuple)
        outputs = [_own(each, inputs, ctx) for each in (returned if several else [returned])]
        node = cls._node_class(edges, filter(mytorch.is_tensor, outputs))
        node.ctx, node.tensor_results = ctx, list(map(mytorch.is_tensor, outputs))
        node.shapes = [each._layout.shape if mytorch.is_tensor(each) else None for each in args]
        _connect(node, list(filter(mytorch.is_tensor, outputs)), inputs)
        ctx._saved = [None if each is None else Saved(each) for each in ctx._to_save]
        ctx._to_save = ctx._dirty = ctx._constant = ()
        return tuple(outputs) if several else outputs[0]


def _among(tensor: object, tensors: Sequence[Tensor]) -> bool:
    return any(tensor is each for each in tensors)


def _own(output: Any, inputs: list[Tensor], ctx: FunctionCtx) -> Any:
    """A result that existed before keeps its own history, so the node gets a new tensor."""
    if not isinstance(output, Tensor) or _among(output, ctx._dirty):
        return output
    if _among(output, ctx._constant):
        constant = output.detach()
        ctx._constant = [*ctx._constant, constant]
        return constant
    if _among(output, inputs):
        return view_of(output, output._layout)
    return output.detach() if output._base is None and output.requires_grad else output


def _connect(node: _FunctionNode, results: list[Tensor], inputs: list[Tensor]) -> None:
    ctx, name = node.ctx, node.function.__name__
    if not all(_among(each, results) for each in ctx._dirty):
        raise fault("function_dirty_not_returned", name=name)
    for output, result in enumerate(results):
        if not result._dtype.is_floating_point or _among(result, ctx._constant):
            continue
        if not _among(result, ctx._dirty):
            if result._base is not None and history.requires_grad(result._base):
                history.seal(result, history.MADE_BY_FUNCTION)
            elif result._base is not None:  # its base is a scrap of forward's own work
                standalone(result)
            history.attach(result, Edge(node, output))
            continue
        writes.check_writable(result, name)
        writes_of(result).count += 1  # it may have written through NumPy
        name_write(result, name)
        if history.base_of(result) is None:
            history.attach(result, Edge(node, output))
        elif len(results) == 1 and result is inputs[0]:
            writes.record_write(result, node)
        else:
            raise fault("function_modifies_view", name=name)
