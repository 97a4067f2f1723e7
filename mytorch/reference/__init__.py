"""The model answers to the seven classic exercises, callable as ``mytorch.shuffle_cols``."""

from __future__ import annotations

import sys
from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from mytorch.reference import answers


def load(name: str) -> Callable[..., Any]:
    """A model answer that works in whichever library its input comes from."""
    answer = getattr(answers, name)

    @wraps(answer)
    def call(x: Any) -> Any:
        real = sys.modules.get("torch")  # whoever has a PyTorch tensor has imported it already
        if real is None or not isinstance(x, real.Tensor):
            return answer(x)
        return FunctionType(answer.__code__, {**vars(answers), "torch": real})(x)

    return call
