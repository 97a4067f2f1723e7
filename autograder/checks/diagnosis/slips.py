"""Slips that belong to no one exercise, and that the failure itself shows."""

from dataclasses import dataclass
from enum import Enum

import numpy as np

import mytorch
from autograder.checks.compare import difference
from autograder.checks.exercises import FailedCall, Slip
from autograder.checks.wire import Opaque
from mytorch.language import Text

MATHS = ("cos", "sin", "tan", "exp", "log", "log2", "log10", "sqrt", "tanh", "floor", "ceil")


class Certainty(Enum):
    """How sure a slip's advice is, which decides what a confirmed near miss does to it."""

    GUESS = "the near miss replaces it"
    LIKELY = "the near miss is added to it"
    CERTAIN = "no near miss is looked for"


@dataclass(frozen=True)
class GeneralSlip(Slip):
    certainty: Certainty = Certainty.LIKELY


def _is_tensor(*values: object) -> bool:
    return all(isinstance(value, mytorch.Tensor) for value in values)


def _sizes_over_one(tensor: mytorch.Tensor) -> list[int]:
    return [size for size in tensor.shape if size != 1]


def _numpy_name(name: str, ours: str) -> GeneralSlip:
    message = Text(
        "`{name}` is NumPy's name. A tensor has `{ours}`.",
        "NumPy에만 있고 텐서에는 없는 이름입니다: `{name}`. 텐서에서 쓰는 방법: `{ours}`",
    )
    return GeneralSlip(
        f"{name} on a tensor",
        message.fill(name=name, ours=ours),
        when=lambda a: f"AttributeError: 'Tensor' object has no attribute '{name}'" in a.error,
        certainty=Certainty.CERTAIN,
    )


def _is_left_alone(failed: FailedCall) -> bool:
    return failed.about == "input changed" and any(
        not difference(given, failed.got) for given in failed.args
    )


def _returns_an_error(failed: FailedCall) -> bool:
    # Where the answer raises the wrong exception, `got` describes that one.
    if failed.failure == "error" or not isinstance(failed.got, Opaque):
        return False
    is_class = failed.got.description == "type" and failed.expected is None
    return is_class or failed.got.description.endswith(("Error", "Exception"))


NOT_A_MASK = Text(
    "A mask must hold booleans, and this one holds numbers. Use the comparison itself, as in `x > 0`, "
    "without turning it into 0s and 1s.",
    "마스크는 불리언이어야 하는데 숫자가 들어 있습니다. `x > 0` 같은 비교 결과를 0과 1로 바꾸지 말고 그대로 쓰세요.",
)

ERROR_RETURNED = GeneralSlip(
    "error returned",
    Text(
        "An exception is raised, not returned: `raise ValueError(...)`.",
        "예외는 반환하는 것이 아니라 `raise ValueError(...)`처럼 일으키는 것입니다.",
    ),
    when=_returns_an_error,
    certainty=Certainty.CERTAIN,
)

# The first that matches is the one named.
GENERAL_SLIPS = (
    GeneralSlip(
        "no return",
        Text(
            "The function returned None. Is a `return` missing? Printing is not returning.",
            "함수가 None을 반환했습니다. `return`을 빠뜨리지 않았나요? 출력과 반환은 다릅니다.",
        ),
        when=lambda a: a.failure == "type" and a.got is None,
    ),
    GeneralSlip(
        "method not called",
        Text(
            "A method needs its parentheses, as in `x.item()` or `x.stride()[0]`.",
            "메소드에는 `x.item()`, `x.stride()[0]`처럼 괄호를 붙여야 합니다.",
        ),
        when=lambda a: (
            (isinstance(a.got, Opaque) and a.got.description == "method")
            or "'method' object" in a.error
        ),
    ),
    GeneralSlip(
        "attribute called",
        Text(
            "Something that is not a function was called. `shape`, `ndim`, `dtype` and `T` are "
            "attributes, and take no parentheses.",
            "함수가 아닌 것을 호출했습니다. `shape`, `ndim`, `dtype`, `T`는 속성이므로 괄호를 붙이지 않습니다.",
        ),
        when=lambda a: "object is not callable" in a.error,
    ),
    GeneralSlip(
        "tensor for a number",
        Text(
            "A tensor with one element is still a tensor. `item()` gives the Python number in it.",
            "원소가 하나뿐이어도 텐서는 텐서입니다. 파이썬 숫자는 `item()`으로 꺼냅니다.",
        ),
        when=lambda a: type(a.expected) in (int, float, bool) and _is_tensor(a.got),
    ),
    GeneralSlip(
        "NumPy scalar for a number",
        Text(
            "NumPy has number types of its own. `item()` gives the plain Python number.",
            "NumPy에는 자체 숫자 타입이 있습니다. 파이썬 숫자는 `item()`으로 꺼냅니다.",
        ),
        when=lambda a: (
            type(a.expected) in (int, float, bool)
            and isinstance(a.got, Opaque)
            and a.got.description.startswith(("numpy.int", "numpy.float", "numpy.bool"))
        ),
    ),
    GeneralSlip(
        "dimension of size 1",
        Text(
            "The shapes differ only by dimensions of size 1. An integer index "
            "drops a dimension; a slice or a nested list keeps one. (In a sum, so does `keepdim=True`.)",
            "크기가 1인 차원만 다릅니다. 정수 인덱스는 차원을 없애고, "
            "슬라이스와 중첩 리스트는 차원을 남깁니다. (합계 등에서는 `keepdim=True`도 차원을 남깁니다.)",
        ),
        when=lambda a: (
            a.failure == "shape"
            and _is_tensor(a.expected, a.got)
            and a.expected.ndim != a.got.ndim
            and _sizes_over_one(a.expected) == _sizes_over_one(a.got)
        ),
    ),
    GeneralSlip(
        "default dtype",
        Text(
            "Something made a float32 on the way. `torch.zeros`, `torch.ones`, `float()` and "
            "dividing integers all do, whatever the input's dtype was.",
            "도중에 float32 텐서가 만들어졌습니다. `torch.zeros`, `torch.ones`, `float()`, "
            "정수끼리의 나눗셈은 입력의 자료형과 상관없이 float32를 만듭니다.",
        ),
        when=lambda a: a.failure == "dtype" and getattr(a.got, "dtype", None) is mytorch.float32,
    ),
    GeneralSlip(
        "input changed",
        Text(
            "`y = x`, a slice and a view all share the input's storage, so writing to them "
            "writes to the input; so do `+=` and `*=`. `clone()` makes a copy that is yours to change.",
            "`y = x`, 슬라이스, 뷰는 모두 입력과 메모리를 공유하므로 거기에 쓰면 입력도 바뀝니다. "
            "`+=`, `*=`도 마찬가지입니다. 마음대로 바꿔도 되는 복사본은 `clone()`으로 만듭니다.",
        ),
        when=lambda a: a.failure == "mutated",
    ),
    _numpy_name("astype", "to(dtype)"),
    _numpy_name("copy", "clone()"),
    _numpy_name("strides", "stride()"),
    GeneralSlip(
        "transpose as in NumPy",
        Text(
            "Unlike NumPy's, a tensor's `transpose` swaps exactly two dimensions. `permute` takes a whole order.",
            "NumPy와 달리 텐서의 `transpose`는 차원 두 개만 맞바꿉니다. 전체 순서를 정할 때는 `permute`를 씁니다.",
        ),
        when=lambda a: a.error.startswith(
            ("TypeError: transpose() takes", "TypeError: transpose() missing")
        ),
        certainty=Certainty.CERTAIN,
    ),
    GeneralSlip(
        "array for a tensor",
        Text(
            "NumPy's functions return arrays, even when they are given tensors. Use a tensor operation instead.",
            "NumPy 함수는 텐서를 넣어도 배열을 반환합니다. 텐서 연산을 쓰세요.",
        ),
        when=lambda a: (
            isinstance(a.got, np.ndarray)
            and isinstance(a.expected, mytorch.Tensor)
            and any(isinstance(given, mytorch.Tensor) for given in a.args)
        ),
        certainty=Certainty.CERTAIN,
    ),
    GeneralSlip(
        "torch function of a number",
        Text(
            "Functions such as `torch.sqrt` take tensors, and this is a plain number. "
            "Use `math`, or `** 0.5` for a root.",
            "`torch.sqrt` 같은 함수는 텐서만 받는데 파이썬 숫자를 넣었습니다. "
            "`math`를 쓰세요. 제곱근은 `** 0.5`로도 구합니다.",
        ),
        when=lambda a: (
            a.kind == "argument_not_tensor"
            and a.fields["name"] in MATHS
            and a.fields["given"] in ("int", "float")
        ),
        certainty=Certainty.CERTAIN,
    ),
    GeneralSlip(
        "mask of numbers",
        NOT_A_MASK,
        when=lambda a: a.raised("mask_dtype", "where_condition_dtype"),
        certainty=Certainty.CERTAIN,
    ),
    GeneralSlip(
        "input left alone",
        Text(
            "The input is just as it was. Writing to a copy, or giving its name a new value, does not change it.",
            "입력이 그대로입니다. 복사본에 쓰거나 같은 이름에 새 값을 대입해도 입력은 바뀌지 않습니다.",
        ),
        when=_is_left_alone,
        always=True,
        certainty=Certainty.CERTAIN,
    ),
)

# These have no test of their own: they show in the pattern of all the cases.
UNSTABLE_SORT = GeneralSlip(
    "unstable sort",
    Text(
        "Without `stable=True`, PyTorch may sort equal values in any order, so the check tries the reverse one. "
        "If the order of ties matters, add `stable=True`.",
        "`stable=True`가 없으면 PyTorch는 같은 값의 순서를 보장하지 않으므로, 검사에서는 그 순서를 뒤집어 봅니다. "
        "같은 값의 순서가 중요하다면 `stable=True`를 붙이세요.",
    ),
)
OTHER_EXCEPTION = GeneralSlip(
    "another exception",
    Text(
        "Your code fails on just the inputs that it should refuse, but not with the exception that the task "
        "names. Raise that one yourself, with `raise`.",
        "거부해야 할 입력에서만 오류가 나는 것은 맞지만, 예외의 종류가 문제에서 정한 것과 다릅니다. "
        "그 예외를 `raise`로 직접 일으키세요.",
    ),
    certainty=Certainty.CERTAIN,
)
EXAMPLE_SIZE = GeneralSlip(
    "size from the example",
    Text(
        "It works for the example's shape, but not for this one. Did you take a size, or the "
        "number of dimensions, from the example? Read it from the input instead.",
        "예제와 같은 shape에서는 맞지만 이 shape에서는 틀립니다. 크기나 차원 수를 예제에서 "
        "그대로 가져오지 않았나요? 입력에서 읽어 오세요.",
    ),
    certainty=Certainty.GUESS,
)
NEEDS_CONTIGUOUS = GeneralSlip(
    "assumes contiguous",
    Text(
        "It fails only when the input is not contiguous. Look at this input's strides and offset.",
        "입력이 비연속일 때만 틀립니다. 이 입력의 스트라이드와 오프셋을 살펴보세요.",
    ),
    certainty=Certainty.GUESS,
)
