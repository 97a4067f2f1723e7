"""What the generators share: the things to ask, and small tensors to ask them of."""

from collections.abc import Sequence
from math import prod
from random import Random

from autograder.course.questions.multiple_choice import COPY, ERROR, VIEW, Ask
from mytorch.language import Text

Sizes = Sequence[int]

SHAPE = Ask(Text("What is the shape of `y`?", "`y`의 shape은 무엇일까요?"), "tuple(y.shape)")
STRIDES = Ask(Text("What is `y.stride()`?", "`y.stride()`의 값은 무엇일까요?"), "y.stride()")
LAYOUT = Ask(
    Text(
        "What are the shape, strides and offset of `y`?",
        "`y`의 shape, 스트라이드, 오프셋은 차례로 무엇일까요?",
    ),
    "dict(shape=tuple(y.shape), strides=y.stride(), offset=y.storage_offset())",
)
VALUES = Ask(Text("What does `y` hold?", "`y`에는 어떤 값이 들어 있을까요?"), "y.tolist()")
AFTERWARDS = Ask(
    Text("What does `x` hold afterwards?", "실행한 뒤 `x`에는 어떤 값이 들어 있을까요?"),
    "x.tolist()",
)
SHARING = Ask(
    Text(
        "Is `y` a view of `x`, a copy, or an error?",
        "`y`는 `x`의 뷰일까요, 복사본일까요, 아니면 오류가 날까요?",
    ),
    f"{VIEW!r} if y.untyped_storage().data_ptr() == x.untyped_storage().data_ptr() else {COPY!r}",
)
BOTH = "viz.show(x=x, y=y)"
NO_ERROR = (ERROR, Text("These lines run without an error.", "이 코드는 오류 없이 실행됩니다."))


def slot_of(index: Sizes) -> Ask:
    prompt = Text(
        "Which slot of the storage does `y[{at}]` read?",
        "다음 원소는 스토리지의 몇 번 칸을 읽을까요? `y[{at}]`",
    )
    return Ask(prompt.fill(at=listed(index)), f"y[{listed(index)}].storage_offset()")


def listed(items: Sequence[object]) -> str:
    return ", ".join(map(str, items))


def sizes(random: Random, count: int, least: int = 2, most: int = 6) -> tuple[int, ...]:
    """Draws sizes that all differ, so that a choice shows which dimension went where."""
    return tuple(random.sample(range(least, most + 1), count))


def counted(shape: Sizes, name: str = "x") -> str:
    """The line that makes a tensor of 0, 1, 2, ... with this shape."""
    view = f".view({listed(shape)})" if len(shape) > 1 else ""
    return f"{name} = torch.arange({prod(shape)}){view}"


def ones(shape: Sizes, name: str, more: str = "") -> str:
    return f"{name} = torch.ones({listed(shape)}{more})"


def row_major(shape: Sizes) -> tuple[int, ...]:
    return tuple(prod(shape[dim + 1 :]) for dim in range(len(shape)))


def layout(shape: Sizes, strides: Sizes, offset: int = 0) -> dict[str, object]:
    return {"shape": tuple(shape), "strides": tuple(strides), "offset": offset}
