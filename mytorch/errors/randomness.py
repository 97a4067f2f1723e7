"""Seeds, and distributions that nothing can be drawn from."""

from mytorch.errors import Fault
from mytorch.language import Text

SEED_TOO_BIG = Fault(
    ValueError,
    "seed_too_big",
    Text(
        "the seed {seed} does not fit in 64 bits",
        "시드(seed)가 64비트 범위를 벗어났습니다. 받은 값: {seed}",
    ),
    Text("Use a smaller one, such as seed % 2**64", "seed % 2**64처럼 더 작은 값을 쓰세요."),
    torch="Overflow when unpacking long",
)
EMPTY_RANDOM_RANGE = Fault(
    RuntimeError,
    "empty_random_range",
    Text(
        "the range from {low} up to {high} is empty",
        "난수를 뽑을 범위가 비어 있습니다. 하한: {low}, 상한: {high}",
    ),
    Text(
        "Give the lower bound first; the upper bound is never drawn",
        "하한을 상한보다 작게 정하세요. 상한은 범위에 포함되지 않습니다.",
    ),
    torch="expects 'from' to be less than 'to'",
)
NEGATIVE_STD = Fault(
    RuntimeError,
    "negative_std",
    Text("std must be 0 or more, not {std}", "표준편차(std)는 0 이상이어야 합니다. 받은 값: {std}"),
    Text("The mean comes first, then std", "인자를 mean, std 순서로 넘겼는지 확인하세요."),
    torch="normal expects std >= 0.0",
)
RANDOM_RANGE_DTYPE = Fault(
    RuntimeError,
    "random_range_dtype",
    Text(
        "the range from {low} up to {high} does not fit in {dtype}",
        "난수의 범위가 자료형(dtype)의 범위를 벗어났습니다. 하한: {low}, 상한: {high}, 자료형: {dtype}",
    ),
    Text("Narrow the range, or use a wider dtype", "범위를 좁히거나 더 큰 자료형을 쓰세요."),
    torch="is out of bounds for",
)
NORMAL_ARGUMENTS = Fault(
    TypeError,
    "normal_arguments",
    Text(
        "normal takes two numbers, a size and options, or else tensors alone",
        "normal에는 수 두 개와 size, 옵션을 넘기거나, 옵션 없이 텐서를 넘겨야 합니다",
    ),
    Text(
        "Write normal(0.0, 1.0, (2, 3)), or normal(means, stds)",
        "normal(0.0, 1.0, (2, 3)) 또는 normal(means, stds)처럼 쓰세요.",
    ),
    torch="normal() received an invalid combination of arguments",
)
NEGATIVE_STD_ELEMENT = Fault(
    RuntimeError,
    "negative_std_element",
    Text(
        "every std must be 0 or more, but the least is {least}",
        "표준편차(std)는 모두 0 이상이어야 합니다. 가장 작은 값: {least}",
    ),
    Text("If it holds logarithms, apply exp() first", "로그 값이라면 먼저 exp()를 적용하세요."),
    torch="normal expects all elements of std >= 0.0",
)
BERNOULLI_RANGE = Fault(
    RuntimeError,
    "bernoulli_range",
    Text(
        "probabilities go from 0 to 1, not {least} to {greatest}",
        "확률은 0 이상 1 이하여야 합니다. 받은 값의 범위: {least} ~ {greatest}",
    ),
    Text(
        "If these are logits, apply sigmoid() first",
        "로짓(logit)이라면 먼저 sigmoid()를 적용하세요.",
    ),
    torch="Expected p_in >= 0 && p_in <= 1",
)
