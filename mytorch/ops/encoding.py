"""Class numbers as rows of zeros and ones."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from mytorch import _dtypes
from mytorch._core import adopt, read
from mytorch._operation import operation
from mytorch._size import as_ints
from mytorch.errors import indexing

if TYPE_CHECKING:
    from mytorch._tensor import Tensor


@operation
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """For each class number, a row of int64 zeros with a 1 at that position.

    >>> torch.nn.functional.one_hot(torch.tensor([2, 0]))
    tensor([[0, 0, 1],
            [1, 0, 0]])
    """
    if tensor._dtype is not _dtypes.int64:
        raise indexing.ONE_HOT_DTYPE(dtype=tensor._dtype)
    classes = read(tensor)
    lowest, highest = classes.min(initial=0), classes.max(initial=-1)
    count = highest + 1 if num_classes == -1 else as_ints((num_classes,))[0]
    if count <= 0 or lowest < 0 or highest >= count:
        if not classes.size:
            raise indexing.ONE_HOT_EMPTY(count=int(count))
        raise indexing.ONE_HOT_CLASSES(
            lowest=int(classes.min()), highest=int(highest), count=int(count)
        )
    return adopt((classes[..., None] == np.arange(count)).astype(np.int64))
