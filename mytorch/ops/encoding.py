"""Class numbers as rows: of zeros and ones, or of a table."""

from __future__ import annotations

import numpy as np

from mytorch import _dtypes
from mytorch._core import adopt, read
from mytorch._operation import operation
from mytorch._size import as_ints
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape


@operation("other")
def one_hot(tensor: Tensor, num_classes: int = -1) -> Tensor:
    """For each class number, a row of int64 zeros with a 1 at that position.

    >>> torch.nn.functional.one_hot(torch.tensor([2, 0]))
    tensor([[0, 0, 1],
            [1, 0, 0]])
    """
    if tensor._dtype is not _dtypes.int64:
        raise fault("one_hot_dtype", dtype=tensor._dtype)
    classes = read(tensor)
    lowest, highest = classes.min(initial=0), classes.max(initial=-1)
    count = highest + 1 if num_classes == -1 else as_ints((num_classes,))[0]
    if count <= 0 or lowest < 0 or highest >= count:
        if not classes.size:
            raise fault("one_hot_empty", count=int(count))
        raise fault(
            "one_hot_classes", lowest=int(classes.min()), highest=int(highest), count=int(count)
        )
    return adopt((classes[..., None] == np.arange(count)).astype(np.int64))


def _to_rows(grad: Tensor, input: Tensor, padding_idx: int | None, weight_shape: Shape) -> Tensor:
    """A row that was looked up several times gets the sum. The padding row gets nothing."""
    rows, width = weight_shape
    cells = read(input).reshape(-1, 1).astype(np.intp) * width + np.arange(width)
    totals = np.bincount(cells.ravel(), read(grad).ravel(), rows * width).reshape(weight_shape)
    if padding_idx is not None:
        totals[padding_idx] = 0
    return adopt(totals.astype(grad._dtype._numpy))


@operation("other")
@gradient("EmbeddingBackward0", weight=_to_rows)
def embedding(input: Tensor, weight: Tensor, padding_idx: int | None = None) -> Tensor:
    """``weight[input]``: a row of the table for each number.

    >>> torch.nn.functional.embedding(torch.tensor([2, 2]), torch.arange(6.0).view(3, 2))
    tensor([[4., 5.],
            [4., 5.]])
    """
    if input._dtype not in (_dtypes.int64, _dtypes.int32):
        raise fault("embedding_dtype", dtype=input._dtype)
    numbers, table = read(input), read(weight)
    if table.ndim != 2:
        raise fault("embedding_table", shape=table.shape)
    if padding_idx is not None and not -len(table) <= padding_idx < len(table):
        raise fault("padding_row", given=padding_idx, rows=len(table))
    if numbers.size and not 0 <= numbers.min() <= numbers.max() < len(table):
        wrong = numbers.max() if numbers.min() >= 0 else numbers.min()
        raise fault("embedding_range", given=int(wrong), rows=len(table))
    return adopt(table.take(numbers.astype(np.intp, copy=False), 0))
