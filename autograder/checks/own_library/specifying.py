"""What the checks of lessons 17 and 18 have in common: their inputs, their results and a slip."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np

from autograder.checks.compare import difference
from autograder.checks.draws import Draw
from autograder.checks.exercises import Slip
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
