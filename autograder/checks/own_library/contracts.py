"""Carries tensors to and from a piece as plain data, and holds the piece to its contract."""

import contextlib
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import numpy as np

from autograder.checks.observe import Objection
from autograder.checks.own_library.bench import around, milestone
from mytorch.language import Text

Memory = Literal["view", "new", "any", "pair"]
"""What a piece returns: a view, a tensor on a new storage, any tensor, or two of them."""

_NOTHING = Text(
    "It must return a `Tensor`, but it returned None. Is a `return` missing?",
    "`Tensor`를 반환해야 하는데 None을 반환했습니다. `return`을 빠뜨리지 않았나요?",
)
_NO_TENSOR = Text(
    "It must return a `Tensor` of your library, but it returned: {kind}",
    "직접 만드는 라이브러리의 `Tensor`를 반환해야 합니다. 실제로 반환한 타입: {kind}",
)
_NO_LIST = Text(
    "It must return a list, but it returned: {kind}",
    "리스트를 반환해야 합니다. 실제로 반환한 타입: {kind}",
)
_NO_PAIR = Text(
    "It must return two tensors and nothing else: the share of `a`, and the share of `b`.",
    "텐서 두 개만 반환해야 합니다. `a`의 몫과 `b`의 몫입니다.",
)
_NOT_FLOATS = Text(
    "A tensor of your library holds floats, but this storage is of: {dtype}",
    "직접 만드는 텐서에는 실수를 담아야 합니다. 지금 스토리지의 자료형: {dtype}",
)
_CHANGED = Text(
    "It changed a tensor that it was given. That must stay as it was.",
    "인자로 받은 텐서를 바꿨습니다. 받은 텐서는 그대로 두어야 합니다.",
)
_COPIED = Text(
    "The result has a storage of its own. A view must read the storage of its input.",
    "결과가 스토리지를 따로 가지고 있습니다. 뷰는 입력의 스토리지를 그대로 읽어야 합니다.",
)
_SHARES = Text(
    "The result reads the storage of its input. It needs a new one.",
    "결과가 입력의 스토리지를 읽고 있습니다. 새 스토리지를 만들어야 합니다.",
)


def elements(storage: Sequence[Any], shape: Sequence[int], strides: Sequence[int], at: int) -> Any:
    """What a layout reads, as nested lists, with nan where it points outside the storage."""
    if not shape:
        return float(storage[at]) if 0 <= at < len(storage) else math.nan
    if len(shape) == 1:  # the same, without a call for each element
        slots = (at + n * strides[0] for n in range(shape[0]))
        return [float(storage[s]) if 0 <= s < len(storage) else math.nan for s in slots]
    return [elements(storage, shape[1:], strides[1:], at + n * strides[0]) for n in range(shape[0])]


def values_of(x: Any) -> Any:
    """The elements of what a piece returned, read without any piece."""
    if not all(hasattr(x, each) for each in ("storage", "shape", "strides", "offset")):
        raise Objection(_NOTHING if x is None else _NO_TENSOR.fill(kind=type(x).__name__))
    return elements(x.storage.tolist(), x.shape, x.strides, x.offset)


def listed(result: Any) -> list[Any]:
    if not isinstance(result, (list, tuple, range, np.ndarray)):
        raise Objection(_NO_LIST.fill(kind="None" if result is None else type(result).__name__))
    return list(result)


def described(x: Any) -> dict[str, Any]:
    values = values_of(x)
    return {"shape": tuple(x.shape), "values": values}


def built(library: Any, given: Any, dtype: str = "float64") -> Any:
    """A layout's dict or nested lists as a tensor of the library. Anything else stays as it is."""
    if isinstance(given, dict):
        return library.Tensor(**given | {"storage": np.array(given["storage"], dtype)})
    return library.tensor(given) if isinstance(given, list) else given


def all_built(library: Any, args: Sequence[Any]) -> list[Any]:
    """Each argument as `built` makes it. One whose storage is a string shares that of the one before."""
    made: list[Any] = []
    for at, each in enumerate(args):
        if not (isinstance(each, dict) and isinstance(each["storage"], str)):
            made.append(built(library, each))
        elif each | {"storage": None} == args[at - 1] | {"storage": None}:
            made.append(made[-1])
        else:
            made.append(library.Tensor(**each | {"storage": made[-1].storage}))
    return made


def _state(x: Any) -> Any:
    return x.storage.tolist(), x.shape, x.strides, x.offset


@contextlib.contextmanager
def unchanged(*tensors: Any) -> Iterator[None]:
    """A block that must leave these tensors as they are."""
    before = list(map(_state, tensors))
    yield
    if list(map(_state, tensors)) != before:
        raise Objection(_CHANGED)


def called(library: Any, answer: Callable[..., Any], args: Sequence[Any], memory: Memory) -> Any:
    """The tensor that the answer makes of these arguments, or each of several, described."""
    args = all_built(library, args)
    inputs = [each for each in args if isinstance(each, library.Tensor)]
    with unchanged(*inputs):
        result = answer(*args)
    if memory == "pair":
        is_pair = isinstance(result, (tuple, list)) and len(result) == 2
        if not is_pair or any(isinstance(each, (tuple, list)) for each in result):
            raise Objection(_NO_PAIR)
        return tuple(map(described, result))
    description = described(result)
    if result.storage.dtype.kind == "b":  # whose sum would be an `or`
        raise Objection(_NOT_FLOATS.fill(dtype=result.storage.dtype))
    shares = any(np.may_share_memory(result.storage, each.storage) for each in inputs)
    if memory != "any" and shares != (memory == "view"):
        raise Objection(_SHARES if shares else _COPIED)
    return description


def tried(name: str, answer: Callable[..., Any], *args: Any, memory: Memory = "any") -> Any:
    """`called`, in a library whose other pieces are stand-ins."""
    with around(name, answer) as library:
        return called(library, answer, args, memory)


def differentiated(
    name: str, answer: Callable[..., Any], *args: Any, constants: Sequence[Any] = ()
) -> dict[str, Any]:
    """The answer's result on leaves, and the gradient of its sum for each of them."""
    with around(name, answer) as library:
        leaves = [each.requires_grad_() for each in all_built(library, args)]
        inputs = [*leaves, *all_built(library, constants)]
        with unchanged(*inputs):
            result = answer(*inputs)
        description = described(result)
        if result.requires_grad:
            result.sum().backward()
    return description | {
        "gradients": [None if x.grad is None else values_of(x.grad) for x in leaves]
    }


def trained(name: str, answer: Callable[..., Any], parameters: Sequence[Any], *args: Any) -> Any:
    """What a milestone returns and makes of the parameters, all but the last with a stale gradient."""

    def trial(library: Any) -> dict[str, Any]:
        leaves = [library.tensor(each, requires_grad=True) for each in parameters]
        for leaf in leaves[:-1]:
            leaf.grad = library.ones(leaf.shape)
        returned = answer(list(leaves), *all_built(library, args))
        return {"returned": returned, "parameters": list(map(values_of, leaves))}

    return milestone(name, answer, trial)
