"""The named pairs that ``max``, ``sort`` and their kin return."""

from __future__ import annotations

from typing import NamedTuple

from mytorch._tensor_base import Tensor


class ValuesAndIndices(NamedTuple):
    """Elements, and the positions where they were found."""

    values: Tensor
    indices: Tensor

    def __repr__(self) -> str:
        name = type(self).__name__
        return f"torch.return_types.{name}(\nvalues={self.values!r},\nindices={self.indices!r})"


class min(ValuesAndIndices):
    __slots__ = ()


class max(ValuesAndIndices):
    __slots__ = ()


class median(ValuesAndIndices):
    __slots__ = ()


class mode(ValuesAndIndices):
    __slots__ = ()


class sort(ValuesAndIndices):
    __slots__ = ()


class topk(ValuesAndIndices):
    __slots__ = ()


class kthvalue(ValuesAndIndices):
    __slots__ = ()


class cummin(ValuesAndIndices):
    __slots__ = ()


class cummax(ValuesAndIndices):
    __slots__ = ()
