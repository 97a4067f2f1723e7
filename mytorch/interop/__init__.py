"""The adapter to real PyTorch. It never imports it, and only finds it if it is loaded.

mirror.py copies each real tensor into a mytorch one, and listener.py tells of each real operation as
if it had run on those. So diagrams and checks are written once, for mytorch.
"""

from __future__ import annotations

import sys
from typing import Any

import mytorch


def loaded() -> Any:
    """Real PyTorch, or None. A grader may have put mytorch under its name."""
    torch = sys.modules.get("torch")
    return torch if torch is not mytorch and hasattr(torch, "overrides") else None


def library_of(thing: object) -> Any:
    torch = loaded()
    return torch if torch and isinstance(thing, (torch.Tensor, torch.nn.Module)) else mytorch


def whole_storage(tensor: Any) -> Any:
    """Every slot of a real tensor's storage, as a vector over the same memory."""
    slots = tensor.untyped_storage().nbytes() // tensor.element_size()
    return tensor.detach().as_strided((slots,), (1,), 0)


def has_gpu() -> bool:
    """Whether one is in use, so that it is worth saying which storages are on the CPU."""
    return bool(torch := loaded()) and torch.cuda.is_initialized()


def is_tensor(thing: object) -> bool:
    return bool(torch := loaded()) and isinstance(thing, torch.Tensor)
