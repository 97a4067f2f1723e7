"""``@gradient``: how a rule that stands beside an operation becomes a node of the graph.

    @gradient("MulBackward0", input=lambda grad, other: grad * other, other=...)
    def mul(input, other): ...

There is one rule for each argument that has a gradient. A rule asks for what it needs by naming it:

    grad              the gradient of the result; a list, if there are several results
    an argument       saved, so it must not be changed before the backward pass
    result, indices   the result, or the parts of a (values, indices) pair; saved too
    x_shape, x_layout of the argument x; nothing is saved

Only what the rules in use ask for is kept. The node's name is PyTorch's; it may be a function that
asks in the same way, and gives None if this call has no gradient. An operation that only calls
other operations needs no rule.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Sequence
from functools import cache, cached_property, wraps
from typing import TYPE_CHECKING, Any, NoReturn, TypeVar, cast

import mytorch
from mytorch._core import copy_of
from mytorch._memory_order import for_copy
from mytorch.autograd import history
from mytorch.autograd.engine import Edge, Node
from mytorch.autograd.mode import mode
from mytorch.autograd.saving import Saved, freed_error, note_write
from mytorch.return_types import ValuesAndIndices

if TYPE_CHECKING:
    from mytorch._tensor import Tensor
    from mytorch.autograd.engine import Gradients

F = TypeVar("F", bound=Callable[..., Any])
Values = dict[str, Any]


class _Arguments(Values):
    """One call's arguments by name, and also their shapes and layouts."""

    def __missing__(self, name: str) -> Any:
        argument, _, part = name.rpartition("_")
        given = self.get(argument)
        if given is None:
            return None  # the result of an in-place operation, which has yet to run
        if type(given) is tuple:
            return [each._layout for each in given]
        return given._layout if part == "layout" else given._layout.shape


class _Rule:
    def __init__(self, function: Callable[..., Any]) -> None:
        code = function.__code__
        self.function, self.asks = function, code.co_varnames[: code.co_argcount]

    def __call__(self, values: Values) -> Any:
        return self.function(*[values[name] for name in self.asks])


def unchanged(grad: Tensor) -> Tensor:
    """The rule for an argument that reaches the result as it is, or only broadcast."""
    return grad


def zero(grad: Tensor) -> Tensor:
    """The rule for an argument whose small changes change nothing."""
    return mytorch.zeros_like(grad)


def undefined(name: str, error: type[Exception] = RuntimeError) -> Callable[[], NoReturn]:
    """The rule for an argument that has no gradient in PyTorch either."""

    def refuse() -> NoReturn:
        raise error(f"{name} has no gradient; detach() its input, or use another operation")

    return refuse


class gradient:
    """Decorates an operation with its rules. A name that ends in ``_`` means in place."""

    def __init__(self, name: str | Callable[..., str | None], /, **rules: Callable[..., Any]):
        self.name = name if isinstance(name, str) else _Rule(name)
        self.rules = {argument: _Rule(rule) for argument, rule in rules.items()}

    def __call__(
        self, forward: F, *, like: Callable[..., Any] | None = None, layout_only: bool = False
    ) -> F:
        """`like` is a function with the same arguments, if `forward` does not spell them out.

        With `layout_only`, an in-place operation changes no element, as with ``t_()``.
        """
        recorder = _Recorder(self, forward, like or forward)
        name = forward.__name__

        def compute(*args: Any, **kwargs: Any) -> Any:
            if any_history((*args, *kwargs.values()) if kwargs else args):
                return recorder.compute(args, kwargs)
            return forward(*args, **kwargs)

        def update(*args: Any, **kwargs: Any) -> Any:
            if any_history((*args, *kwargs.values()) if kwargs else args):
                return recorder.update(args, kwargs, layout_only)
            target = forward(*args, **kwargs)
            note_write(target, name)
            return target

        call = wraps(forward)(update if name.endswith("_") else compute)
        vars(call)["gradient"] = self
        return cast(F, call)


def any_history(values: Sequence[Any]) -> bool:
    """A quick look, which lets most calls skip the rest of this file."""
    for value in values:
        if type(value) is mytorch.Tensor and (
            value._history is not None
            or (value._base is not None and value._base._history is not None)
        ):
            return True
    return False


def _needs_gradient(value: object) -> bool:
    return type(value) is mytorch.Tensor and history.requires_grad(value)


class _Recorder:
    """Runs one operation, and leaves a node behind if its result needs a gradient."""

    def __init__(self, of: gradient, forward: Callable[..., Any], like: Callable[..., Any]):
        self.rules, self.name, self.forward, self.like = of.rules, of.name, forward, like

    @cached_property
    def signature(self) -> tuple[list[str], str | None, Values]:
        spec = inspect.getfullargspec(inspect.unwrap(self.like))
        defaults = dict(zip(spec.args[::-1], (spec.defaults or ())[::-1], strict=False))
        return (
            spec.args,
            spec.varargs,
            dict.fromkeys(spec.args) | defaults | (spec.kwonlydefaults or {}),
        )

    def bind(self, args: tuple[Any, ...], kwargs: Values) -> Values:
        names, rest, defaults = self.signature
        values = _Arguments(defaults, **kwargs)
        values.update(zip(names, args, strict=False))
        if rest:
            values[rest] = args[len(names) :]
        for name in values.keys() - self.rules.keys():
            if _needs_gradient(values[name]):
                raise TypeError(
                    f"{self.forward.__name__} has no gradient for {name}, which requires grad; "
                    "pass a number, or a tensor from detach()"
                )
        return values

    def is_needed(self, args: tuple[Any, ...], kwargs: Values) -> bool:
        return mode.recording and any(map(_needs_gradient, (*args, *kwargs.values())))

    def unrecorded(self, args: tuple[Any, ...], kwargs: Values) -> Any:
        """The rule covers the whole operation, so what it calls on its way is not recorded."""
        earlier, mode.recording = mode.recording, False
        try:
            return self.forward(*args, **kwargs)
        finally:
            mode.recording = earlier

    def compute(self, args: tuple[Any, ...], kwargs: Values) -> Any:
        returned = self.unrecorded(args, kwargs)
        pair = isinstance(returned, ValuesAndIndices)
        results = returned[:1] if pair else returned if type(returned) is tuple else (returned,)
        source = args[0] if args else kwargs.get("input")
        if not results or results[0] is source:
            return returned
        several = type(returned) is tuple
        if results[0]._base is not None and not (several and mode.recording):
            _pass_on_seal(source, results)
        if results[0]._dtype.is_floating_point and self.is_needed(args, kwargs):
            values = self.bind(args, kwargs)
            values["result"], values["indices"] = returned if pair else (results[0], None)
            node = self.node(values, results, several=several)
            if node is not None:
                for output, result in enumerate(results):
                    if result._dtype.is_floating_point:
                        history.attach(result, Edge(node, output))
        return returned

    def update(self, args: tuple[Any, ...], kwargs: Values, layout_only: bool) -> Any:
        name, node = self.forward.__name__, None
        values = self.bind(args, kwargs) if self.is_needed(args, kwargs) else {}
        target = values.get("input")
        if target is not None and target._dtype.is_floating_point:
            history.check_writable(target, name)
            node = self.node(values, (target,), overwritten=target)
        target = self.unrecorded(args, kwargs)
        note_write(target, name)
        if node is not None:
            node.finish(target)
            if layout_only:  # so a base has nothing to learn
                history.attach(target, Edge(node, 0))
            else:
                history.record_write(target, node)
        return target

    def node(
        self,
        values: Values,
        results: Sequence[Tensor],
        *,
        several: bool = False,
        overwritten: Tensor | None = None,
    ) -> RuleNode | None:
        name = self.name if isinstance(self.name, str) else self.name(values)
        if name is None:
            return None
        edges: list[Edge | None] = []
        inputs: list[tuple[_Rule, int | None]] = []
        kept: Values = {}

        for argument, rule in self.rules.items():
            given = values[argument]
            for place, value in enumerate(given) if type(given) is tuple else [(None, given)]:
                edges.append(history.edge_to(value) if type(value) is mytorch.Tensor else None)
                inputs.append((rule, place))
                if edges[-1] is not None:
                    for asked in rule.asks:
                        if asked != "grad" and asked not in kept:
                            kept[asked] = _keep(asked, values, overwritten)
        return _node_class(name)(edges, results, inputs, kept, several)


def _pass_on_seal(source: Any, views: Sequence[Tensor]) -> None:
    inherited = source._history.sealed if source._history and source._base is not None else None
    reason = inherited if mode.recording else history.MADE_UNRECORDED
    for view in views:
        if reason or view._history:
            history.seal(view, reason)


def _keep(name: str, values: Values, overwritten: Tensor | None) -> Any:
    if name == "input" and overwritten is not None:
        return Saved(copy_of(overwritten, for_copy(overwritten._layout), overwritten._dtype))
    return _frozen(values[name])


def _frozen(value: Any) -> Any:
    if type(value) is mytorch.Tensor:
        return Saved(value)
    if type(value) is dict:
        return {key: _frozen(item) for key, item in value.items()}
    return tuple(value) if type(value) is list else value


def _thawed(value: Any, saver: str) -> Any:
    if type(value) is Saved:
        return value.open(saver)
    if type(value) is dict:
        return {key: _thawed(item, saver) for key, item in value.items()}
    return value


class RuleNode(Node):
    def __init__(
        self,
        edges: Sequence[Edge | None],
        results: Sequence[Tensor],
        inputs: list[tuple[_Rule, int | None]],
        kept: Values,
        several: bool,
    ) -> None:
        super().__init__(edges, results)
        self._inputs, self._several = inputs, several
        self._kept: Values | None = kept

    def finish(self, target: Tensor) -> None:
        """An in-place operation has now run, so its result is known."""
        self.results = [(target._layout.shape, target._dtype)]
        if self._kept and "result" in self._kept:
            self._kept["result"] = Saved(target)
        if self._kept and "result_layout" in self._kept:
            self._kept["result_layout"] = target._layout

    def differentiate(self, grads: Gradients, wanted: Sequence[bool]) -> Gradients:
        if self._kept is None:
            raise freed_error(self.name())
        values = _thawed(self._kept, self.name())
        if all(grad is None for grad in grads):
            return [None] * len(wanted)
        values["grad"] = self.with_zeros(grads) if self._several else grads[0]
        shares: list[Tensor | None] = []
        lists: dict[_Rule, Any] = {}  # a rule for *args gives all their gradients at once
        for (rule, place), is_wanted in zip(self._inputs, wanted, strict=True):
            if is_wanted and rule not in lists:
                lists[rule] = rule(values)
            shares.append(
                None if not is_wanted else lists[rule] if place is None else lists[rule][place]
            )
        return shares

    def release(self) -> None:
        # A node that holds no tensor can be used again. PyTorch holds `other` as one, always.
        kept = self._kept
        if kept and ("other" in kept or any(type(each) in (Saved, dict) for each in kept.values())):
            self._kept = None


@cache
def _node_class(name: str) -> type[RuleNode]:
    return type(name, (RuleNode,), {})
