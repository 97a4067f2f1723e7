"""The one copy of the seven answers. The build lifts each body into its solution cell."""

from __future__ import annotations

import mytorch as torch


def shuffle_cols(x: torch.Tensor) -> torch.Tensor:
    """Columns 0, 0, 2 and 1 of a matrix."""
    return x[:, [0, 0, 2, 1]]


def reverse_rows(x: torch.Tensor) -> torch.Tensor:
    """The rows of a matrix, last first."""
    rows = torch.arange(x.shape[0] - 1, -1, -1)
    return x[rows]


def take_one_elem_per_col(x: torch.Tensor) -> torch.Tensor:
    """The vector of x[1, 0], x[0, 1] and x[3, 2]."""
    return x[[1, 0, 3], [0, 1, 2]]


def make_one_hot(x: list[int]) -> torch.Tensor:
    """A float32 matrix whose row n is all zeros but for a 1 in column x[n]."""
    y = torch.zeros(len(x), max(x) + 1, dtype=torch.float32)
    y[torch.arange(len(x)), x] = 1
    return y


def sum_positive_entries(x: torch.Tensor) -> int:
    """The sum of the entries above 0, as a Python int."""
    return int(x[x > 0].sum())


def reshape_practice(x: torch.Tensor) -> torch.Tensor:
    """24 elements as two 3 by 4 blocks, side by side."""
    blocks = x.view(2, 3, 4)
    return blocks.transpose(0, 1).reshape(3, 8)


def zero_row_min(x: torch.Tensor) -> torch.Tensor:
    """A copy of a matrix in which each row's first minimum is 0."""
    y = x.clone()
    y[torch.arange(x.shape[0]), x.argmin(dim=1)] = 0
    return y
