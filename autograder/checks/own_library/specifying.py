"""What the checks of lessons 17 and 18 have in common: their inputs, their results and some slips."""

from collections.abc import Callable, Sequence
from math import prod
from typing import Any

import numpy as np

from autograder.checks.compare import difference
from autograder.checks.draws import Draw
from autograder.checks.exercises import FailedCall, Slip
from autograder.checks.own_library.bench import NOT_OWN
from autograder.checks.own_library.contracts import elements
from mytorch.language import Text
from mytorch.layout import contiguous_strides

Laid = dict[str, Any]
"""A tensor as plain data: its storage, shape, strides and offset."""

ON_BORROWED_PIECES = Slip(
    "not on own pieces",
    Text(
        "This function is right, but a milestone counts only when it runs on your own pieces. Those that stop it "
        f"are listed under `{NOT_OWN}`. Pass their checks, and then run this one again.",
        "이 함수는 맞습니다. 다만 마일스톤은 직접 만든 부품으로 실행될 때만 점수를 받습니다. 먼저 끝내야 할 부품은 "
        f"`{NOT_OWN}` 항목에 있습니다. 그 부품의 검사를 통과한 뒤 이 검사를 다시 실행하세요.",
    ),
    when=lambda a: bool(a.got[NOT_OWN]) and _is_close(a.expected["result"], a.got["result"]),
)


def _is_close(expected: Any, got: Any) -> bool:
    return difference(expected, got) is None


def reached(result: Any) -> dict[str, Any]:
    """What a milestone gives when it runs on the student's own pieces."""
    return {"result": result, NOT_OWN: []}


def laid(storage: Any, shape: Sequence[int], strides: Sequence[int], offset: int = 0) -> Laid:
    numbers = [float(each) for each in storage]
    return {"storage": numbers, "shape": tuple(shape), "strides": tuple(strides), "offset": offset}


def drawn(draw: Draw, shape: Sequence[int], kinds: Sequence[str] = ()) -> Laid:
    """A tensor of distinct numbers, in turn "permuted", "stepped", "shifted" and "plain"."""
    kind = draw.turn(kinds or ("permuted", "stepped", "shifted", "plain"))
    strides = contiguous_strides(tuple(shape))
    if kind == "permuted":
        strides = contiguous_strides(tuple(shape)[::-1])[::-1]
    step, offset = 2 if kind == "stepped" else 1, 0 if kind == "plain" else draw.randint(1, 3)
    slots = offset + step * prod(shape)
    storage = draw.sample(range(-slots // 2 - 2, slots // 2 + 3), slots)
    return laid(storage, shape, [step * each for each in strides], offset)


def array_of(x: Laid) -> Any:
    return np.array(seen(x)["values"])


def seen(x: Laid, **changes: Any) -> dict[str, Any]:
    """How a check describes the tensor, with some of its layout changed."""
    storage, shape, strides, offset = (x | changes).values()
    return {"shape": tuple(shape), "values": elements(storage, shape, strides, offset)}


def shown(array: Any) -> dict[str, Any]:
    """How a check describes a tensor with the elements of this array."""
    return {"shape": tuple(array.shape), "values": array.tolist()}


def foretold(name: str, english: str, korean: str, gives: Callable[..., Any]) -> Slip:
    """A slip that is known by the very result that it gives, on most of the failing inputs."""
    return Slip(name, Text(english, korean), gives=gives, always=True)


def noticed(
    name: str, english: str, korean: str, when: Callable[[FailedCall], Any], always: bool = False
) -> Slip:
    """A slip that is known by a sign on the smallest failing input."""
    return Slip(name, Text(english, korean), when=when, always=always)


def _first(described: dict[str, Any]) -> Any:
    return np.ravel(described["values"])[0]


# These come last among an exercise's slips. They say where the fault is, whatever its cause.
WRONG_SHAPE = noticed(
    "wrong shape",
    "The shape is not right. Put that right first: compare the two under `shape`, dimension by dimension.",
    "shape이 틀립니다. 값보다 shape을 먼저 맞추세요. `shape` 항목의 두 값을 차원별로 비교해 보세요.",
    lambda a: a.got.get("result", a.got)["shape"] != a.expected.get("result", a.expected)["shape"],
)
WRONG_LAYOUT = (
    WRONG_SHAPE,
    noticed(
        "wrong offset",
        "The shape is right, but not the first element. That one depends on the offset alone.",
        "shape은 맞지만 첫 원소가 다릅니다. 첫 원소의 자리는 오프셋만으로 정해집니다.",
        lambda a: _first(a.got) != _first(a.expected),
    ),
    noticed(
        "wrong strides",
        "The shape and the first element are right, so the fault is in the strides. A `nan` lies outside the storage.",
        "shape과 첫 원소는 맞으니 스트라이드가 틀렸습니다. `nan`은 스토리지 밖을 가리키는 원소입니다.",
        lambda a: a.got is not None,
    ),
)
