"""Shapes, dimensions and layouts that do not fit."""

from mytorch.errors import Fault
from mytorch.language import Text

NEGATIVE_STEP = Fault(
    ValueError,
    "negative_step",
    Text(
        "a slice's step must be positive, not {step}: strides are never negative",
        "슬라이스의 간격(step)은 양수여야 합니다. 스트라이드는 음수가 될 수 없기 때문입니다. 받은 값: {step}",
    ),
    Text("To reverse a dimension, use flip()", "차원을 뒤집으려면 flip()을 쓰세요."),
    torch="step must be greater than zero",
)
