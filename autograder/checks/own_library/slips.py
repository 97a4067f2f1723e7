"""The slips that the exercises of lessons 17 and 18 share, and short ways to declare more."""

import re
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.checks.exercises import FailedCall, Slip
from autograder.checks.own_library.cases import SAME, Laid, apart, array_of, is_laid
from mytorch.language import Text
from mytorch.layout import Layout


def foretold(name: str, english: str, korean: str, gives: Callable[..., Any]) -> Slip:
    """A slip that is known by the very result that it gives, on most of the failing inputs."""
    return Slip(name, Text(english, korean), gives=gives, always=True)


def noticed(
    name: str, english: str, korean: str, when: Callable[[FailedCall], Any], always: bool = False
) -> Slip:
    """A slip that is known by a sign on the smallest failing input."""
    return Slip(name, Text(english, korean), when=when, always=always)


def confined(name: str, english: str, korean: str, only: Callable[..., Any]) -> Slip:
    """A slip that is known by the kind of input on which alone it shows."""
    return Slip(name, Text(english, korean), only=only)


def _on_error(name: str, words: str, english: str, korean: str) -> Slip:
    return noticed(name, english, korean, lambda a: re.search(words, a.error))


def _some_tensor(has: Callable[[Laid], Any]) -> Callable[..., bool]:
    return lambda *args: any(has(each) for each in apart(*args) if is_laid(each))


def layout_of(x: Laid) -> Layout:
    return Layout(x["shape"], x["strides"], x["offset"])


def _repeats(x: Laid) -> bool:
    return any(n > 1 and not s for n, s in zip(x["shape"], x["strides"], strict=True))


def _differs_by(
    failed: FailedCall, undo: Callable[..., Any], alike: Callable[..., Any] = np.array
) -> bool:
    """Whether `undo` makes of the answer's elements what `alike` makes of the right ones."""
    got, expected = undo(failed.got["values"]), alike(failed.expected["values"])
    is_wrong = failed.got["values"] != failed.expected["values"]
    return bool(is_wrong and got.shape == expected.shape and np.allclose(got, expected))


_HABITS = (
    _on_error(
        "NumPy keyword",
        r"TypeError: Tensor\..* argument '(axis|keepdims)'",
        "`axis` and `keepdims` are NumPy's names. Your tensors use PyTorch's: `dim` and `keepdim`.",
        "`axis`와 `keepdims`는 NumPy에서 쓰는 이름입니다. 직접 만든 텐서에서는 PyTorch처럼 `dim`과 `keepdim`을 씁니다.",
    ),
    _on_error(
        "copy on a tensor",
        r"'Tensor' object has no attribute 'copy'",
        "`copy` is NumPy's name. Your tensors have `clone()`, as PyTorch's do.",
        "`copy`는 NumPy에서 쓰는 이름입니다. 직접 만든 텐서에서는 PyTorch처럼 `clone()`을 씁니다.",
    ),
    _on_error(
        "transpose as in NumPy",
        r"Tensor\.transpose\(\) (takes|missing)",
        "Unlike NumPy's, your `transpose` swaps exactly two dimensions. `permute` takes a whole order.",
        "NumPy와 달리 직접 만든 텐서의 `transpose`는 차원 두 개만 맞바꿉니다. "
        "전체 순서를 정할 때는 `permute`를 씁니다.",
    ),
    _on_error(
        "view of any layout",
        r"view\(\) needs a contiguous",
        "A tensor that you are given may have any layout. `reshape` copies where `view` cannot work.",
        "인자로 받은 텐서는 연속이 아닐 수도 있습니다. `reshape`은 `view`가 안 될 때 복사해서 처리합니다.",
    ),
    _on_error(
        "endless calls",
        r"maximum recursion depth",
        "The calls never end. Does the piece use the very method or operator that it is there to provide?",
        "호출이 끝나지 않습니다. 이 부품으로 만들려는 바로 그 메소드나 연산자를 안에서 쓰고 있지 않나요?",
    ),
    _on_error(
        "no such method",
        r"'Tensor' object has no attribute",
        "Your `Tensor` has only a part of PyTorch's methods. `dir(Tensor)` lists them.",
        "직접 만드는 `Tensor`에는 PyTorch 메소드 중 일부만 있습니다. `dir(Tensor)`로 목록을 볼 수 있습니다.",
    ),
    _on_error(
        "tuple changed",
        r"'tuple' object does not support item assignment",
        "A shape and strides are tuples, which cannot be changed. Make lists of them first.",
        "shape과 스트라이드는 튜플이어서 고칠 수 없습니다. 먼저 리스트로 바꾸세요.",
    ),
    _on_error(
        "tuple of indices",
        r"tuple indices must be integers or slices, not (tuple|list)",
        "A tuple takes one index at a time. Pick several with a comprehension.",
        "튜플에는 인덱스를 하나씩만 쓸 수 있습니다. 여러 개를 고르려면 컴프리헨션을 쓰세요.",
    ),
    _on_error(
        "tuple and list",
        r"can only concatenate (tuple|list)",
        "A shape and strides are tuples. `+` joins a tuple only to a tuple, and a list only to a list.",
        "shape과 스트라이드는 튜플입니다. `+`로는 튜플끼리, 또는 리스트끼리만 이을 수 있습니다.",
    ),
    _on_error(
        "tuples multiplied",
        r"can't multiply sequence by non-int of type '(tuple|list)'",
        "Tuples do not multiply place by place. Pair their items with `zip`.",
        "튜플끼리는 항목별로 곱할 수 없습니다. `zip`으로 항목을 짝지으세요.",
    ),
    _on_error(
        "Tensor for tensor",
        r"^tensor\(\) takes|__init__\(\) missing .* 'strides'",
        "`Tensor(storage, shape, strides, offset)` lays a layout over a storage. `tensor(data)` copies numbers.",
        "`Tensor(storage, shape, strides, offset)`은 스토리지에 레이아웃을 입히고, "
        "`tensor(data)`는 값을 복사해 담습니다.",
    ),
    _on_error(
        "strides miscounted",
        r"needs one stride for each size",
        "There must be as many strides as sizes in the new shape, and none for shape `()`.",
        "스트라이드는 새 shape의 차원 수만큼 있어야 합니다. shape이 `()`이면 하나도 없습니다.",
    ),
    _on_error(
        "storage not flat",
        r"a storage is flat",
        "A storage has one dimension. `tensor(array)` makes a tensor of an array of any shape.",
        "스토리지는 1차원이어야 합니다. `tensor(array)`를 쓰면 어떤 shape의 배열이든 텐서로 만들 수 있습니다.",
    ),
    _on_error(
        "NumPy function",
        r"'Tensor' does not support ufuncs",
        "NumPy's functions do not take your tensors. Use a method, such as `x.log()`.",
        "NumPy 함수는 직접 만든 텐서를 받지 못합니다. `x.log()`처럼 메소드를 쓰세요.",
    ),
    _on_error(
        "no_grad",
        r"name 'no_grad' is not defined",
        "Among the pieces, it is called `pause_graph`.",
        "부품 안에서는 `no_grad` 대신 `pause_graph`라는 이름을 씁니다.",
    ),
    _on_error(
        "zero_ of None",
        r"'NoneType' object has no attribute 'zero_'",
        "A `.grad` is None until the first `backward()`. To clear it, set it to None.",
        "첫 `backward()` 전에는 `.grad`가 None입니다. 기울기를 비우려면 None을 대입하세요.",
    ),
    _on_error(
        "number for a tensor",
        r"'(float|int)' object has no attribute 'shape'",
        "A plain number stands where a tensor is needed. Wrap it in `tensor(...)`.",
        "텐서가 필요한 자리에 파이썬 숫자가 들어갔습니다. `tensor(...)`로 감싸세요.",
    ),
)

_KINDS_OF_INPUT = (
    confined(
        "no dimensions",
        "It fails only on shape `()`, which has one element and no dimension.",
        "원소가 하나이고 차원은 없는 shape `()`에서만 틀립니다.",
        _some_tensor(lambda x: not x["shape"]),
    ),
    confined(
        "shared storage",
        "It fails only when two arguments share a storage. They may overlap, "
        "and may still differ in offset or strides.",
        "두 인자가 스토리지를 공유할 때만 틀립니다. 두 텐서는 서로 겹칠 수도 있고, "
        "오프셋이나 스트라이드가 다를 수도 있습니다.",
        lambda *args: any(is_laid(each) and each["storage"] == SAME for each in args),
    ),
    confined(
        "stride 0",
        "It fails only when a stride is 0, so that several elements share one slot.",
        "스트라이드가 0이어서 여러 원소가 한 칸을 함께 쓸 때만 틀립니다.",
        _some_tensor(_repeats),
    ),
    confined(
        "offset mishandled",
        "It fails only when a tensor starts later than slot 0. Its offset must be added once, as it is.",
        "텐서가 0번 칸보다 뒤에서 시작할 때만 틀립니다. 오프셋은 값 그대로 한 번만 더해야 합니다.",
        _some_tensor(lambda x: x["offset"]),
    ),
    confined(
        "assumes contiguous",
        "It fails only when a tensor is not contiguous. Its elements need not lie in order in the storage: "
        "go by its strides.",
        "텐서가 비연속일 때만 틀립니다. "
        "원소가 스토리지에 순서대로 놓여 있다는 보장이 없으므로 스트라이드를 따라 읽으세요.",
        _some_tensor(lambda x: not layout_of(x).is_contiguous()),
    ),
    confined(
        "storage for elements",
        "It fails only when a tensor is a view. Its storage may hold more than its elements, and in another order.",
        "텐서가 뷰일 때만 틀립니다. 스토리지에는 그 텐서의 원소 말고 다른 값도 있을 수 있고, 순서도 다를 수 있습니다.",
        _some_tensor(lambda x: array_of(x).ravel().tolist() != x["storage"]),
    ),
    confined(
        "size 1",
        "It fails only when a dimension has size 1. Such a dimension counts like any other, and may have any stride.",
        "크기가 1인 차원이 있을 때만 틀립니다. 그런 차원도 엄연한 차원이고, 스트라이드는 어떤 값이든 될 수 있습니다.",
        _some_tensor(lambda x: 1 in x["shape"]),
    ),
    confined(
        "fractions lost",
        "It fails only when an element has a fraction. Is a number stored in an array of integers on the way?",
        "원소에 소수 부분이 있을 때만 틀립니다. 도중에 값을 정수형 배열에 담고 있지 않나요?",
        _some_tensor(lambda x: (array_of(x) % 1).any()),
    ),
    *(
        Slip(
            "few dimensions",
            Text(
                "It is right as long as the number of dimensions is at most {most}. A tensor may have any number.",
                "차원이 {most}개 이하일 때만 맞습니다. 차원이 몇 개이든 동작해야 합니다.",
            ).fill(most=most),
            only=_some_tensor(lambda x, most=most: len(x["shape"]) > most),  # type: ignore[misc]
        )
        for most in (3, 2, 1)
    ),
)

SHARED_SLIPS = (
    *_HABITS,
    noticed(
        "result transposed",
        "This is the transpose of the right result. Write down which dimension must come first.",
        "정답을 전치한 결과가 나왔습니다. 어느 차원이 앞에 와야 하는지 적어 보세요.",
        lambda a: _differs_by(a, np.transpose),
        always=True,
    ),
    noticed(
        "dimension of size 1",
        "The numbers are right, but a dimension of size 1 is too many or missing. `reduce_dim`, "
        "`keepdim=True` and a slice keep one; an integer index drops it.",
        "값은 맞지만 크기가 1인 차원이 더 있거나 빠졌습니다. `reduce_dim`, `keepdim=True`, "
        "슬라이스는 그런 차원을 남기고, 정수 인덱스는 없앱니다.",
        lambda a: (
            len(a.got["shape"]) != len(a.expected["shape"])
            and _differs_by(a, np.squeeze, np.squeeze)
        ),
        always=True,
    ),
    *_KINDS_OF_INPUT,
    noticed(
        "wrong shape",
        "Put the shape right before the values: compare the two, dimension by dimension.",
        "값보다 shape을 먼저 맞추세요. 두 shape을 차원별로 비교해 보세요.",
        lambda a: a.got["shape"] != a.expected["shape"],
    ),
)


def _first(described: dict[str, Any]) -> Any:
    return np.ravel(described["values"])[0]


def _is_view(failed: FailedCall) -> bool:
    """Whether the exercise makes a view: its first argument is a tensor, and holds all the result."""
    return bool(np.isin(failed.expected["values"], failed.args[0]["storage"]).all())


# These say where a view's fault is, whatever its cause, so they come last.
VIEW_SLIPS = (
    noticed(
        "wrong offset",
        "The shape is right, but not the first element. That one depends on the offset alone.",
        "shape은 맞지만 첫 원소가 다릅니다. 첫 원소의 자리는 오프셋만으로 정해집니다.",
        lambda a: _is_view(a) and _first(a.got) != _first(a.expected),
    ),
    noticed(
        "wrong strides",
        "The shape and the first element are right, so the fault is in the strides. A `nan` lies outside the storage.",
        "shape과 첫 원소는 맞으니 스트라이드가 틀렸습니다. `nan`은 스토리지 밖을 가리키는 원소입니다.",
        lambda a: _is_view(a) and a.got is not None,
    ),
)
