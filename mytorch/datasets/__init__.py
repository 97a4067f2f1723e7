"""The data that the lessons use. It comes as NumPy arrays, so real PyTorch can take it too."""

from pathlib import Path

import numpy as np

from mytorch._storage import Array
from mytorch.datasets.hangul import load_hangul

__all__ = ["load_digits", "load_hangul"]


def load_digits() -> tuple[Array, Array]:
    """1,797 handwritten digits: uint8 images (1797, 8, 8) from 0 to 16, and int64 labels.

    By E. Alpaydin and C. Kaynak, under CC BY 4.0; CREDITS.md beside this file has the source.

    >>> from mytorch.datasets import load_digits
    >>> images, labels = load_digits()
    >>> images.shape, labels[:3].tolist()
    ((1797, 8, 8), [0, 1, 2])
    """
    table = np.loadtxt(Path(__file__).with_name("digits.csv.gz"), np.uint8, delimiter=",")
    return table[:, :64].reshape(-1, 8, 8).copy(), table[:, 64].astype(np.int64)
