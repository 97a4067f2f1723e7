"""Slips that show in an answer's source. One is named only when correcting it makes every case pass."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from autograder.checks.diagnosis import candidates
from autograder.checks.diagnosis.edits import Edit, Source
from autograder.checks.diagnosis.slips import ERROR_RETURNED, NOT_A_MASK
from mytorch.language import Text

WRONG_RESULTS = ("value", "shape", "dtype", "type", "error")


class Correction(NamedTuple):
    """A slip, and the edits that might undo it."""

    name: str
    message: Text
    edits: Callable[[Source], Iterator[Edit]]
    failures: tuple[str, ...] = WRONG_RESULTS
    suggests: bool = False
    """Whether the message names an operation, which the task's rules must then allow."""
    certain: bool = False
    """True for a habit from NumPy, lists or mathematics, whose correction shows what was meant.

    The rest are near misses, one small change from right. Their messages say where, and not what.
    """


# Not softmax and log_softmax: before cross_entropy, the second would make up for a needless first.
_CONFUSED = (
    ("min", "max"), ("amin", "amax"), ("argmin", "argmax"), ("minimum", "maximum"), ("any", "all"),
    ("sin", "cos"), ("floor", "ceil"), ("exp", "log"), ("sum", "mean"), ("std", "var"),
    ("cat", "stack"), ("zeros", "ones"), ("zeros_like", "ones_like"), ("rand", "randn"),
    ("rand_like", "randn_like"), ("tril", "triu"),
    ("squeeze", "unsqueeze"), ("train", "eval"), ("append", "extend"),
)  # fmt: skip
_MIXED_UP = Text(
    "This line mixes up `{first}` and `{second}`. Check what each of them does.",
    "이 줄에서 다음 둘을 혼동했습니다: `{first}`, `{second}`. 각각 무슨 일을 하는지 확인하세요.",
)
_OFF_BY_ONE = Text(
    "A number, a size or the end of a range in this line is off by one.",
    "이 줄의 수, 크기, 범위 가운데 하나가 1만큼 어긋났습니다.",
)

# The more telling come first, since the first that works is the one named.
CORRECTIONS = (
    Correction(
        "caret for a power",
        Text(
            "In Python `^` is not a power. Write `**`.",
            "파이썬에서 `^`는 거듭제곱이 아닙니다. 거듭제곱은 `**`로 씁니다.",
        ),
        candidates.caret_to_power,
        certain=True,
    ),
    Correction(
        "fraction as an exponent",
        Text(
            "`D ** 1/2` is `(D ** 1) / 2`, since the power comes first. Put the fraction in parentheses.",
            "거듭제곱을 먼저 계산하므로 `D ** 1/2`는 `(D ** 1) / 2`입니다. 분수를 괄호로 묶으세요.",
        ),
        candidates.bracket_exponent,
        certain=True,
    ),
    Correction(
        "method not called",
        Text(
            "A method or function is named here, but never called. It needs its parentheses, `()`.",
            "메소드나 함수의 이름만 적고 호출하지 않았습니다. 괄호 `()`를 붙이세요.",
        ),
        candidates.call_method,
        certain=True,
    ),
    Correction(
        ERROR_RETURNED.name, ERROR_RETURNED.advice, candidates.return_to_raise, certain=True
    ),
    Correction(
        "error not raised",
        Text(
            "This line makes an exception, but does not raise it. Put `raise` in front.",
            "이 줄은 예외를 만들기만 하고 일으키지는 않습니다. 앞에 `raise`를 붙이세요.",
        ),
        candidates.add_raise,
        certain=True,
    ),
    Correction(
        "size as in NumPy",
        Text(
            "In NumPy `size` is the number of elements. A tensor's `size()` is its shape, and `numel()` counts.",
            "NumPy의 `size`는 원소 개수이지만 텐서의 `size()`는 shape입니다. 원소 개수는 `numel()`로 구합니다.",
        ),
        candidates.size_to_numel,
        suggests=True,
        certain=True,
    ),
    Correction(
        "result thrown away",
        Text(
            "This line computes a result and throws it away; the original stays as it was. "
            "Assign the result to a name.",
            "이 줄은 계산한 결과를 그냥 버리고, 원래 값은 그대로 남습니다. 결과를 변수에 대입하세요.",
        ),
        candidates.assign_result,
        certain=True,
    ),
    Correction(
        "return inside a loop",
        Text(
            "This `return` is inside the loop, so the function ends in the first round. Indent it less.",
            "`return`이 반복문 안에 있어서 첫 번째 반복에서 함수가 끝납니다. 들여쓰기를 줄이세요.",
        ),
        candidates.move_return_out,
        certain=True,
    ),
    Correction(
        "plus to join",
        Text(
            "`+` joins lists, but adds tensors element by element. `torch.cat` joins them.",
            "`+`는 리스트는 연결하지만 텐서는 원소별로 더합니다. 텐서는 `torch.cat`으로 연결합니다.",
        ),
        candidates.plus_to_cat,
        suggests=True,
        certain=True,
    ),
    Correction(
        "math of a tensor",
        Text(
            "The functions of `math` take one number. For a tensor use torch's own, such as `torch.cos`.",
            "`math`의 함수는 숫자 하나만 받습니다. 텐서에는 `torch.cos` 같은 torch의 함수를 쓰세요.",
        ),
        candidates.math_to_torch,
        certain=True,
    ),
    Correction(
        "pair used as a tensor",
        Text(
            "This call returns a pair, `values` and `indices`, and not a tensor. Which half do you need?",
            "이 호출은 텐서가 아니라 `values`와 `indices`의 쌍을 반환합니다. 둘 중 어느 쪽이 필요한가요?",
        ),
        candidates.take_half,
        certain=True,
    ),
    Correction("mask of numbers", NOT_A_MASK, candidates.index_to_mask, certain=True),
    Correction(
        "name rebound",
        Text(
            "`w = w - ...` makes a new tensor and moves the name to it; the old tensor stays as it was. "
            "`-=` and its like change a tensor in place.",
            "`w = w - ...`처럼 쓰면 새 텐서가 만들어져 이름만 옮겨 가고, 원래 텐서는 그대로입니다. "
            "제자리에서 바꾸려면 `-=` 같은 연산을 쓰세요.",
        ),
        candidates.assign_in_place,
        failures=("value", "type", "error"),
        certain=True,
    ),
    Correction(
        "view as a snapshot",
        Text(
            "What this line takes is a view or a second name, not a copy: a write to either shows in both. "
            "`clone()` keeps the values as they are now.",
            "이 줄에서 가져온 것은 복사본이 아니라 뷰이거나 같은 텐서의 다른 이름이므로, "
            "한쪽에 쓰면 양쪽이 함께 바뀝니다. "
            "지금 값을 보관하려면 `clone()`을 쓰세요.",
        ),
        candidates.add_clone,
        failures=("value",),
        suggests=True,
        certain=True,
    ),
    Correction(
        "is for equals",
        Text(
            "`is` asks whether two things are one object. Equal values are compared with `==`.",
            "`is`는 같은 객체인지를 묻습니다. 값이 같은지는 `==`로 비교합니다.",
        ),
        candidates.is_to_equals,
        certain=True,
    ),
    Correction(
        "and for masks",
        Text(
            "`and` and `or` make one decision. Combine masks with `&` and `|`, each comparison in parentheses.",
            "`and`와 `or`는 참과 거짓을 한 번만 판단합니다. 마스크는 비교마다 괄호로 묶은 뒤 `&`와 `|`로 합치세요.",
        ),
        candidates.logic_to_bitwise,
        certain=True,
    ),
    Correction(
        "repeats counted once",
        Text(
            "With index tensors, `+=` adds only once to a position that is repeated. Lesson 06 has a method that "
            "counts every repeat.",
            "인덱스 텐서에 같은 위치가 여러 번 나와도 `+=`는 한 번만 더합니다. "
            "나올 때마다 더하는 메소드는 06번 수업에 있습니다.",
        ),
        candidates.accumulate_repeats,
        failures=("value",),
        certain=True,
    ),
    Correction(
        "view of any strides",
        Text(
            "`view` cannot give this shape with these strides. `reshape` copies when it must.",
            "이 스트라이드로는 `view`가 그 shape을 만들 수 없습니다. `reshape`은 필요하면 복사합니다.",
        ),
        candidates.view_to_reshape,
        suggests=True,
    ),
    # These three come early, since a change to some other line can often make up for their slips.
    Correction("off by one", _OFF_BY_ONE, candidates.drop_one),
    *(
        Correction(
            "wrong function",
            _MIXED_UP.fill(first=first, second=second),
            partial(candidates.exchange_names, first, second),
        )
        for first, second in _CONFUSED
    ),
    Correction(
        "mask the wrong way round",
        Text(
            "The mask that this line uses is `True` where it should be `False`, and the other way round.",
            "이 줄에서 쓰는 마스크는 `True`와 `False`가 서로 뒤바뀌어 있습니다.",
        ),
        candidates.invert_mask,
    ),
    Correction(
        "dimension not kept",
        Text(
            "A call in this line drops a dimension that is needed afterwards. See `keepdim`.",
            "뒤에서 필요한 차원이 이 줄에서 없어집니다. `keepdim`을 살펴보세요.",
        ),
        candidates.add_keepdim,
    ),
    Correction(
        "dimension kept",
        Text(
            "`keepdim` keeps a dimension here that should go.",
            "없어져야 할 차원이 `keepdim` 때문에 남습니다.",
        ),
        candidates.drop_keepdim,
    ),
    Correction(
        "wrong dimension",
        Text(
            "This line names the wrong dimension. Write down the shape, and count.",
            "이 줄의 차원 번호가 틀렸습니다. shape을 적어 놓고 세어 보세요.",
        ),
        candidates.change_dimension,
    ),
    Correction(
        "dimension not named",
        Text(
            "A call in this line needs to be told its `dim`.",
            "이 줄에 `dim`을 지정해야 하는 호출이 있습니다.",
        ),
        candidates.add_dimension,
    ),
    Correction(
        "not transposed",
        Text(
            "One side of this matrix product has its last two dimensions the wrong way round.",
            "이 행렬 곱의 한쪽은 마지막 두 차원의 순서가 뒤바뀌어 있습니다.",
        ),
        candidates.transpose_operand,
    ),
    Correction(
        "wrong comparison",
        Text(
            "A comparison here is wrong. Check its direction, and what happens when both sides are equal.",
            "이 줄의 비교가 틀렸습니다. 부등호의 방향과 양쪽이 같을 때를 따져 보세요.",
        ),
        candidates.change_comparison,
    ),
    Correction(
        "wrong order",
        Text(
            "The right arguments or items are here, but in the wrong order.",
            "이 줄의 인자나 항목은 모두 맞지만 순서가 틀렸습니다.",
        ),
        candidates.reorder_items,
    ),
    Correction(
        "wrong half",
        Text(
            "This call returns `values` and `indices`, and you took the wrong one.",
            "이 호출이 반환하는 `values`와 `indices` 가운데 엉뚱한 쪽을 골랐습니다.",
        ),
        candidates.change_half,
    ),
    Correction(
        "parentheses missing",
        Text(
            "The operators in this line do not run in the order that you mean. Add parentheses.",
            "이 줄의 연산이 의도한 순서대로 계산되지 않습니다. 괄호로 묶으세요.",
        ),
        candidates.add_parentheses,
    ),
    Correction(
        "wrong sign",
        Text("The sign is wrong in this line.", "이 줄의 부호가 틀렸습니다."),
        candidates.flip_sign,
    ),
    Correction(
        "wrong indentation",
        Text(
            "This line is indented too far, or not far enough.",
            "이 줄의 들여쓰기가 너무 깊거나 얕습니다.",
        ),
        candidates.change_indentation,
    ),
    Correction(
        "lines out of order",
        Text(
            "This statement and the next one run in the wrong order.",
            "이 문장과 바로 다음 문장의 실행 순서가 뒤바뀌었습니다.",
        ),
        candidates.swap_lines,
    ),
    Correction(
        "wrong operator",
        Text(
            "One of the signs in this line, such as `+`, `*` or `/`, is the wrong one.",
            "이 줄에서 `+`, `*`, `/` 같은 연산 기호 하나가 틀렸습니다.",
        ),
        candidates.change_operator,
    ),
    Correction(
        "overwritten",
        Text(
            "This assignment overwrites a value that it should add to.",
            "원래 값에 더해야 하는데 이 대입이 덮어씁니다.",
        ),
        candidates.assign_to_add,
    ),
    Correction(
        "slice for an index",
        Text(
            "A slice here runs on to the end, where one position is meant.",
            "한 위치만 골라야 하는데 슬라이스가 끝까지 이어집니다.",
        ),
        candidates.slice_to_index,
    ),
    Correction(
        "not lined up",
        Text(
            "Broadcasting lines shapes up on the right. One tensor here lacks a dimension of size 1.",
            "브로드캐스팅은 shape을 오른쪽 끝부터 맞춥니다. 이 줄의 텐서 하나에 크기가 1인 차원이 빠져 있습니다.",
        ),
        candidates.unsqueeze_operand,
    ),
    Correction(
        "not reordered",
        Text(
            "Changing the shape keeps the order in which the elements are read. Reorder the dimensions first.",
            "shape을 바꿔도 원소를 읽는 순서는 그대로입니다. 먼저 차원 순서를 바꾸세요.",
        ),
        candidates.permute_first,
    ),
    Correction(
        "not transposed",
        Text(
            "An input is used here with its last two dimensions the wrong way round.",
            "이 줄에서 입력 하나의 마지막 두 차원을 뒤바뀐 순서로 쓰고 있습니다.",
        ),
        candidates.transpose_input,
    ),
    Correction(
        "needless step",
        Text(
            "This line has one step too many: a call, or a piece of arithmetic.",
            "이 줄에 없어야 할 호출이나 계산이 하나 있습니다.",
        ),
        candidates.drop_step,
    ),
    Correction("off by one", _OFF_BY_ONE, candidates.shift_by_one),
    Correction(
        "wrong variable",
        Text(
            "This line uses one of your variables where another is meant.",
            "이 줄에서 변수 하나를 다른 변수와 바꿔 썼습니다.",
        ),
        candidates.change_variable,
    ),
)
