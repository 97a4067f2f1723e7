"""What a tensor of anyone's making needs in order to be drawn. docs/own-library.md explains it."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeGuard

import numpy as np


class Strided(Protocol):
    """A flat NumPy array, and a layout over it that counts in slots."""

    storage: Any
    shape: Sequence[int]
    strides: Sequence[int]
    offset: int


def is_strided(value: object) -> TypeGuard[Strided]:
    if not all(hasattr(value, each) for each in ("storage", "shape", "strides", "offset")):
        return False
    tensor: Any = value
    storage = tensor.storage
    is_flat = isinstance(storage, np.ndarray) and storage.ndim == 1 and storage.dtype.kind in "biuf"
    return is_flat and len(tensor.shape) == len(tensor.strides)
