"""What a library borrows for a piece that it lacks: adapters that have mytorch do the work."""

import contextlib
from collections.abc import Callable, Sequence
from graphlib import TopologicalSorter
from math import prod
from typing import Any

import numpy as np

import mytorch
from autograder.checks.observe import Objection
from mytorch import nn, optim
from mytorch._arguments import check_bounds
from mytorch._core import assemble
from mytorch._dtypes import FROM_NUMPY
from mytorch._storage import UntypedStorage
from mytorch.language import Text
from mytorch.layout import Layout, Shape, contiguous_strides
from mytorch.nn import functional

Own = Any
"""A tensor of the student's library."""

_PAST_THE_END = Text(
    "`slice_view` was given `stop={stop}` for a size of {size}. "
    "A piece takes tidy numbers; `x[a:b]` tidies them for you.",
    "`slice_view`에 넘긴 값이 차원의 크기를 넘습니다(`stop={stop}`, 크기: {size}). "
    "부품은 범위에 맞게 정리된 값만 받습니다. "
    "`x[a:b]`처럼 쓰면 알아서 정리됩니다.",
)
_OTHER_COUNT = Text(
    "`reshape_view` was given shape {shape}, which cannot hold {count} elements.",
    "`reshape_view`에 넘긴 shape이 원소 {count}개와 맞지 않습니다: {shape}",
)
_OTHER_SHAPES = Text(
    "`copy_into` needs two tensors of one shape, and was given {target} and {source}.",
    "`copy_into`에는 shape이 같은 두 텐서를 넘겨야 합니다. 지금 넘긴 shape: {target}, {source}",
)


def _layout(x: Own) -> Layout:
    return Layout(x.shape, x.strides, x.offset)


def _mirror(x: Own) -> Any:
    """mytorch's tensor on the same memory."""
    # This is from_numpy and as_strided at a quarter of their cost, which a check pays thousands of times.
    storage, of = UntypedStorage(np.ascontiguousarray(x.storage)), FROM_NUMPY[x.storage.dtype]
    return assemble(storage, check_bounds(_layout(x), storage, of), of)


def _ancestry(root: Own) -> list[Own]:
    """The tensors behind `root` that require grad, each after its inputs."""
    found, inputs = [root], {}
    for x in found:
        if x not in inputs:
            inputs[x] = [t for t in x.grad_fn.inputs if t.requires_grad] if x.grad_fn else []
            found += inputs[x]
    return list(TopologicalSorter(inputs).static_order())


class _Replayed(mytorch.autograd.Function):
    """A node of the student's graph as one of mytorch's, so that mytorch's engine can run it."""

    @staticmethod
    def forward(ctx: Any, x: Own, own: Callable[[Any], Own], *inputs: Any) -> Any:
        ctx.node, ctx.own = x.grad_fn, own
        return _mirror(x)

    @staticmethod
    def backward(ctx: Any, grad: Any) -> Any:
        return None, None, *(_mirror(share) for _, share in ctx.node.shares(ctx.own(grad)))


class StandIns:
    """One method for each piece and milestone, under its name."""

    def __init__(self, library: Any) -> None:
        self._library = library

    def _own(self, value: Any) -> Own:
        return self._library.tensor(value.detach().numpy())

    def _view(self, x: Own, layout: Layout) -> Own:
        return self._library.Tensor(x.storage, *layout)

    def _gradients(self, f: Callable[..., Any], grad: Own, *inputs: Any) -> list[Own]:
        """What mytorch's autograd sends back through `f` to each of its inputs."""
        leaves = [each.detach().requires_grad_() for each in inputs]
        with mytorch.enable_grad():
            result = f(*leaves)
            grads = mytorch.autograd.grad(result, leaves, _mirror(grad).to(result.dtype))
        return list(map(self._own, grads))

    def _as_one_node(self, f: Callable[..., Any], *inputs: Own) -> Own:
        mirrors = list(map(_mirror, inputs))
        node = self._library.Node(
            f.__name__, list(inputs), lambda grad: self._gradients(f, grad, *mirrors)
        )
        return self._library.record_step(self._own(f(*mirrors)), node)

    def slots_of(self, x: Own) -> Any:
        return mytorch.arange(len(x.storage)).as_strided(*_layout(x)).reshape(-1).tolist()

    def permute_view(self, x: Own, dims: Sequence[int]) -> Own:
        return self._view(x, _layout(x).permute(dims))

    def slice_view(self, x: Own, dim: int, start: int, stop: int, step: int) -> Own:
        if stop > x.shape[dim]:  # mytorch would cut it short, and a student's own piece would not
            raise Objection(_PAST_THE_END.fill(stop=stop, size=x.shape[dim]))
        return self._view(x, _layout(x).slice(dim, start, stop, step))

    def select_view(self, x: Own, dim: int, index: int) -> Own:
        return self._view(x, _layout(x).select(dim, index))

    def thumbnail(self, photo: Own) -> Own:
        green = _layout(photo).transpose(0, 1).select(2, 1)
        return self._view(photo, green.slice(0, None, None, 2).slice(1, None, None, 2))

    def copy_into(self, target: Own, source: Own) -> None:
        if target.shape != source.shape:
            raise Objection(_OTHER_SHAPES.fill(target=target.shape, source=source.shape))
        self.as_array(target)[...] = _mirror(source).clone().numpy()

    def reshape_view(self, x: Own, shape: Shape) -> Own:
        if prod(shape) != prod(x.shape):
            raise Objection(_OTHER_COUNT.fill(shape=tuple(shape), count=prod(x.shape)))
        return self._view(x, Layout(tuple(shape), contiguous_strides(shape), x.offset))

    def broadcast_view(self, x: Own, shape: Shape) -> Own:
        return self._view(x, _layout(x).expand(tuple(shape)))

    def map_pairs(self, f: Callable[..., Any], a: Own, b: Own) -> Own:
        results = np.frompyfunc(f, 2, 1)(self.as_array(a), self.as_array(b))
        return self._library.tensor(np.asarray(results, float))

    def reduce_dim(self, f: Callable[..., Any], x: Own, dim: int) -> Own:
        numbers = self.as_array(x).astype(object)
        return self._library.tensor(np.frompyfunc(f, 2, 1).reduce(numbers, dim, keepdims=True))

    def matrix_product(self, a: Own, b: Own) -> Own:
        return self._own(_mirror(a).double() @ _mirror(b).double())

    def match_digits(self, images: Own, means: Own) -> Own:
        pixels = _mirror(images).flatten(1)
        distances = (pixels[:, None] - _mirror(means)).square().sum(2)
        return self._own((pixels.square().sum(1, keepdim=True) - distances) / 2)

    def as_array(self, x: Own) -> Any:
        return _mirror(x).numpy()

    def record_step(self, result: Own, node: Any) -> Own:
        for x in node.inputs if self._library.settings.grad_enabled else ():
            if x.requires_grad:
                result.__dict__.update(requires_grad=True, grad_fn=node)
        return result

    def product_rule(self, grad: Own, a: Own, b: Own) -> list[Own]:
        return self._gradients(mytorch.mul, grad, *(_mirror(x).expand(grad.shape) for x in (a, b)))

    def graph_order(self, root: Own) -> list[Own]:
        return _ancestry(root)[::-1]

    def run_backward(self, root: Own) -> None:
        replayed: dict[Own, Any] = {}
        with mytorch.enable_grad():
            for x in _ancestry(root):
                if x.grad_fn:
                    inputs = (replayed[t] for t in x.grad_fn.inputs if t.requires_grad)
                    replayed[x] = _Replayed.apply(x, self._own, *inputs)
                else:
                    replayed[x] = _mirror(x).requires_grad_()
                    replayed[x].grad = None if x.grad is None else _mirror(x.grad).clone()
            replayed[root].backward()
        for x, mirror in replayed.items():
            if not x.grad_fn:
                # A view, as a student's may be, so that an answer which needs more fails here too.
                x.grad = self.select_view(self._own(mirror.grad.expand(2, *x.shape)), 0, 1)

    def slope_at(self, f: Callable[..., Any], point: Sequence[float]) -> Any:
        leaf = mytorch.tensor(point, dtype=mytorch.float64, requires_grad=True)
        return mytorch.autograd.grad(f(leaf), [leaf])[0].tolist()

    def sum_to_shape(self, grad: Own, shape: Shape) -> Own:
        return self._gradients(lambda x: x.expand(grad.shape), grad, _blank(shape))[0]

    def permute_rule(self, grad: Own, dims: Sequence[int]) -> Own:
        shape = tuple(size for _, size in sorted(zip(dims, grad.shape, strict=True)))
        return self._gradients(lambda x: x.permute(tuple(dims)), grad, _blank(shape))[0]

    def slice_rule(self, grad: Own, shape: Shape, dim: int, *where: int) -> Own:
        index = (*[slice(None)] * dim, slice(*where))
        return self._gradients(lambda x: x[index], grad, _blank(shape))[0]

    def matmul_rule(self, grad: Own, a: Own, b: Own) -> list[Own]:
        whole = (_mirror(x).double().expand((*grad.shape[:-2], *x.shape[-2:])) for x in (a, b))
        return self._gradients(mytorch.matmul, grad, *whole)

    def pause_graph(self) -> contextlib.AbstractContextManager[Any]:
        return _Changed(vars(self._library.settings), grad_enabled=False)

    def linear_layer(self, x: Own, weight: Own, bias: Own) -> Own:
        return self._as_one_node(functional.linear, x, weight, bias)

    def sgd_step(self, parameters: Sequence[Own], lr: float) -> None:
        mirrors = [_mirror(each).requires_grad_() for each in parameters]
        for mirror, each in zip(mirrors, parameters, strict=True):
            mirror.grad = None if each.grad is None else _mirror(each.grad).to(mirror.dtype)
        optim.SGD(mirrors, lr=lr).step()

    def xor_step(self, parameters: Sequence[Own], x: Own, y: Own, lr: float) -> float:
        return _fit(parameters, nn.Tanh(), nn.MSELoss(), [(_mirror(x), _mirror(y))], lr)[0]

    def softmax_loss(self, scores: Own, targets: Own) -> Own:
        return self._as_one_node(functional.cross_entropy, scores, targets)

    def digits_epoch(
        self, parameters: Sequence[Own], images: Own, targets: Own, batch_size: int, lr: float
    ) -> list[float]:
        batches = zip(*(_mirror(x).split(batch_size) for x in (images, targets)), strict=True)
        return _fit(parameters, nn.ReLU(), nn.CrossEntropyLoss(), list(batches), lr)


class _Changed:
    """A block in which a dict has other values."""

    def __init__(self, values: dict[str, Any], **changes: Any) -> None:
        self._values, self._other = values, changes

    def __enter__(self) -> None:
        for key, value in self._other.items():
            self._values[key], self._other[key] = value, self._values[key]

    def __exit__(self, *error: object) -> None:
        self.__enter__()


def _blank(shape: Shape) -> Any:
    return mytorch.zeros(tuple(shape), dtype=mytorch.float64)


def _fit(
    parameters: Sequence[Own], bend: Any, loss_of: Any, batches: Sequence[Any], lr: float
) -> list[float]:
    """Trains mytorch's two layers, whose parameters lie on the memory of the student's."""
    first, second = nn.Linear(1, 1), nn.Linear(1, 1)
    first.weight, first.bias, second.weight, second.bias = (
        nn.Parameter(_mirror(each)) for each in parameters
    )
    model, losses = nn.Sequential(first, bend, second), []
    optimizer = optim.SGD(model.parameters(), lr=lr)
    for inputs, wanted in batches:
        optimizer.zero_grad()
        (loss := loss_of(model(inputs), wanted)).backward()
        optimizer.step()
        losses.append(loss.item())
    return losses
