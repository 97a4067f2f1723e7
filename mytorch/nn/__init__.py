"""``torch.nn``. mytorch has some of its functions, and none of its layers."""

from typing import TYPE_CHECKING

from mytorch._left_out import module_getattr
from mytorch.nn import functional

__all__ = ["functional"]

if not TYPE_CHECKING:
    __getattr__ = module_getattr("torch.nn")
