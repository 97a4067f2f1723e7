"""``torch.nn.functional``: enough of it to cut images into patches and to train a classifier."""

from __future__ import annotations

from typing import TYPE_CHECKING

from mytorch._left_out import module_getattr
from mytorch.ops import elementwise
from mytorch.ops.elementwise import sigmoid, tanh
from mytorch.ops.encoding import one_hot
from mytorch.ops.losses import cross_entropy, mse_loss, nll_loss
from mytorch.ops.padding import pad
from mytorch.ops.softmaxes import log_softmax, softmax
from mytorch.ops.windows import fold, unfold

if TYPE_CHECKING:
    from mytorch._tensor import Tensor

__all__ = [
    "cross_entropy",
    "fold",
    "log_softmax",
    "mse_loss",
    "nll_loss",
    "one_hot",
    "pad",
    "relu",
    "sigmoid",
    "softmax",
    "tanh",
    "unfold",
]


def relu(input: Tensor, inplace: bool = False) -> Tensor:
    """Each element, or 0 where it is negative."""
    return input.relu_() if inplace else elementwise.relu(input)


if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.nn.functional")
