"""``torch.nn.functional``: the functions of it that are about tensors more than networks."""

from typing import TYPE_CHECKING

from mytorch._left_out import module_getattr
from mytorch.ops.elementwise import relu, sigmoid, tanh
from mytorch.ops.padding import pad
from mytorch.ops.scans import log_softmax, softmax
from mytorch.ops.sorting import one_hot
from mytorch.ops.windows import fold, unfold

__all__ = ["fold", "log_softmax", "one_hot", "pad", "relu", "sigmoid", "softmax", "tanh", "unfold"]

if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.nn.functional")
