"""``torch.autograd``: gradients by the chain rule. Start reading at engine.py."""

from typing import TYPE_CHECKING

from mytorch._left_out import module_getattr
from mytorch.autograd.attributes import Variable
from mytorch.autograd.checking import gradcheck
from mytorch.autograd.function import Function
from mytorch.autograd.mode import enable_grad, no_grad, set_grad_enabled
from mytorch.autograd.passes import backward, grad
from mytorch.errors import GradcheckError

__all__ = [
    "Function",
    "GradcheckError",
    "Variable",
    "backward",
    "enable_grad",
    "grad",
    "gradcheck",
    "no_grad",
    "set_grad_enabled",
]

if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.autograd")
