"""Plays a library against mytorch on random chains of operations, and finds the shortest that differs."""

import random
from collections.abc import Iterator
from itertools import combinations
from math import prod
from typing import Any, NamedTuple

import numpy as np

import mytorch
from autograder.checks.own_library.contracts import values_of
from mytorch.language import Text
from mytorch.layout import Shape

LOSS_LINE = "(y * tensor(np.arange(1, y.numel() + 1).reshape(y.shape))).sum().backward()"

_LONGEST = 5
_MOST_ELEMENTS = 48
_SHAPES = ((2, 3), (3, 4), (4,), (2, 3, 2))
_ASPECTS = {
    "error": Text("whether it runs", "실행 여부"),
    "shape": Text("the result's shape", "결과의 shape"),
    "values": Text("the result's values", "결과의 값"),
    "shares": Text("whether the result is a view of `x`", "결과가 `x`의 뷰인지 여부"),
    "start": Text("what `x` holds afterwards", "실행한 뒤 `x`의 값"),
    "grad": Text("the gradient `x.grad`", "기울기 `x.grad`"),
}


class Chain(NamedTuple):
    """Lines that each go on from `y`, which starts as a tensor `x` of this shape."""

    shape: Shape
    lines: tuple[str, ...]
    with_grad: bool

    def numbers(self) -> Any:
        return np.arange(1.0, prod(self.shape) + 1).reshape(self.shape)

    def start(self, library: Any) -> Any:
        x = library.from_numpy(self.numbers())
        return x.requires_grad_() if self.with_grad else x

    def run(self, x: Any) -> Any:
        scope = {"y": x}
        exec("\n".join(self.lines), scope)
        return scope["y"]

    def loss(self, library: Any, y: Any) -> Any:
        """Each element gets its own weight, so that a gradient in the wrong place shows."""
        weights = np.arange(1.0, prod(y.shape) + 1).reshape(tuple(y.shape))
        return (y * library.from_numpy(weights)).sum()


class Disagreement(NamedTuple):
    chain: Chain
    aspect: Text
    expected: Any
    got: Any


def _lines_for(shape: Shape, with_grad: bool, draw: random.Random) -> Iterator[str]:
    yield from ("y = y * y", "y = (y / 8).tanh()", "y = 1 - y", "y = y.contiguous().view(-1)")
    if len(shape) < 3:
        yield f"y = y.expand{(2, *shape)}"
    if not shape:
        return
    dim = draw.randrange(len(shape))
    before, position = ":, " * dim, draw.randrange(shape[dim])
    yield f"y = y[{before}{position}]"
    yield f"y = y[{before}{position // 2}::{draw.randint(1, 2)}]"
    yield f"y = y[{before}{position}:]"
    yield f"y = y.{draw.choice(['sum', 'amax', 'mean'])}({dim})"
    yield f"y = y * y.sum({dim}, keepdim=True)"
    yield f"y = y.contiguous().view{shape[::-1]}"
    if not with_grad:
        yield f"y[{before}{position}] = 0"
    if len(shape) > 1:
        yield f"y = y.permute{(*range(1, len(shape)), 0)}"
        yield "y = y @ y.transpose(-2, -1)"
        yield "y = y + y[0]"


def _random_chain(draw: random.Random, length: int, with_grad: bool) -> Chain:
    chain = Chain(draw.choice(_SHAPES), (), with_grad)
    y = chain.start(mytorch)
    for _ in range(length):
        line = draw.choice(list(_lines_for(tuple(y.shape), with_grad, draw)))
        try:
            y = chain._replace(lines=(line,)).run(y)
        except RuntimeError:  # a write to an expanded tensor
            break
        if y.numel() > _MOST_ELEMENTS:
            break
        chain = chain._replace(lines=(*chain.lines, line))
    return chain


def _outcome(chain: Chain, library: Any) -> dict[str, Any]:
    is_ours = library is mytorch
    read = mytorch.Tensor.tolist if is_ours else values_of
    x = chain.start(library)
    y = chain.run(x)
    memories = [each.detach().numpy() if is_ours else each.storage for each in (x, y)]
    outcome = {"shape": tuple(y.shape), "values": read(y)}
    outcome |= {"shares": np.may_share_memory(*memories), "start": read(x)}
    if chain.with_grad:
        chain.loss(library, y).backward()
        outcome["grad"] = None if x.grad is None else read(x.grad)
    return outcome


def _is_close(expected: Any, got: Any) -> bool:
    a, b = np.array(expected, float), np.array(got, float)
    return a.shape == b.shape and np.allclose(a, b, rtol=1e-6, atol=1e-6)


def _disagreement(chain: Chain, library: Any) -> Disagreement | None:
    try:
        expected = _outcome(chain, mytorch)
    except (RuntimeError, IndexError):  # without one of its lines, a chain may make no sense
        return None
    try:
        got = _outcome(chain, library)
    except Exception as error:
        problem = f"{type(error).__name__}: {error}"
        return Disagreement(chain, _ASPECTS["error"], expected["values"], problem)
    for aspect, value in expected.items():
        if not _is_close(value, got[aspect]):
            return Disagreement(chain, _ASPECTS[aspect], value, got[aspect])
    return None


def _simpler(chain: Chain) -> Iterator[Chain]:
    """The chain with lines dropped, the shortest first, and each without gradients before with."""
    for length in range(len(chain.lines) + 1):
        for lines in combinations(chain.lines, length):
            yield from (
                Chain(chain.shape, lines, each) for each in sorted({False, chain.with_grad})
            )


def _first_disagreement(
    library: Any, draw: random.Random, count: int, lengths: range
) -> Disagreement | None:
    for number in range(count):
        with_grad = hasattr(library, "Node") and number % 2 == 1
        chain = _random_chain(draw, draw.choice(lengths), with_grad)
        if found := _disagreement(chain, library):
            simpler = (_disagreement(each, library) for each in _simpler(chain))
            return next(filter(None, simpler), found)
    return None


def shortest_disagreement(library: Any, count: int, seed: int) -> Disagreement | None:
    """Tries `count` random chains. If one differs, drops lines from it and hunts for shorter ones.

    Both engines take part, and the library is left on the one that differed, ready to be drawn.
    """
    draw, engines = random.Random(seed), sorted({False, library.settings.fast})
    for is_fast in engines:
        library.settings.fast = is_fast
        best = _first_disagreement(library, draw, count // len(engines), range(1, _LONGEST + 1))
        while best and (length := len(best.chain.lines)) > 1:
            shorter = _first_disagreement(library, draw, 2 * count, range(length - 1, length))
            if shorter is None:
                break
            best = shorter
        if best:
            return best
    return None
