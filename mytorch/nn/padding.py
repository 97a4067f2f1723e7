"""Layers that add a margin. `padding` is one width, or (left, right, top, bottom, ...)."""

from __future__ import annotations

from collections.abc import Iterable

from mytorch._size import Ints, one_or_many
from mytorch._tensor import Tensor
from mytorch.errors import fault
from mytorch.nn import functional as F
from mytorch.nn.module import Module


class _Pad(Module):
    _ndim: int
    _mode: str
    value: float | None = None

    def __init__(self, padding: Ints) -> None:
        super().__init__()
        widths = one_or_many(padding)
        self.padding = widths if isinstance(padding, Iterable) else widths * 2 * self._ndim

    def forward(self, input: Tensor) -> Tensor:
        if self._mode == "circular" and input.ndim - self._ndim not in (1, 2):
            form = ("(N, C, L)", "(N, C, H, W)", "(N, C, D, H, W)")[self._ndim - 1]
            name = type(self).__name__
            raise fault("circular_dimensions", name=name, form=form, shape=tuple(input.shape))
        return F.pad(input, self.padding, self._mode, self.value)

    def extra_repr(self) -> str:
        return str(self.padding)


class _ConstantPad(_Pad):
    _mode = "constant"

    def __init__(self, padding: Ints, value: float) -> None:
        super().__init__(padding)
        self.value = value

    def extra_repr(self) -> str:
        return f"padding={self.padding}, value={self.value}"


class _ZeroPad(_Pad):
    _mode, value = "constant", 0.0


class ConstantPad1d(_ConstantPad):
    """A margin of `value` at both ends of the last dimension."""

    _ndim = 1


class ConstantPad2d(_ConstantPad):
    """A margin of `value` around the last two dimensions."""

    _ndim = 2


class ConstantPad3d(_ConstantPad):
    """A margin of `value` around the last three dimensions."""

    _ndim = 3


class ZeroPad1d(_ZeroPad):
    """A margin of zeros at both ends of the last dimension."""

    _ndim = 1


class ZeroPad2d(_ZeroPad):
    """A margin of zeros around the last two dimensions."""

    _ndim = 2


class ZeroPad3d(_ZeroPad):
    """A margin of zeros around the last three dimensions."""

    _ndim = 3


class ReflectionPad1d(_Pad):
    """A margin that mirrors the inside, at both ends of the last dimension."""

    _ndim, _mode = 1, "reflect"


class ReflectionPad2d(_Pad):
    """A margin that mirrors the inside, around the last two dimensions."""

    _ndim, _mode = 2, "reflect"


class ReflectionPad3d(_Pad):
    """A margin that mirrors the inside, around the last three dimensions."""

    _ndim, _mode = 3, "reflect"


class ReplicationPad1d(_Pad):
    """A margin that repeats the edge, at both ends of the last dimension."""

    _ndim, _mode = 1, "replicate"


class ReplicationPad2d(_Pad):
    """A margin that repeats the edge, around the last two dimensions."""

    _ndim, _mode = 2, "replicate"


class ReplicationPad3d(_Pad):
    """A margin that repeats the edge, around the last three dimensions."""

    _ndim, _mode = 3, "replicate"


class CircularPad1d(_Pad):
    """A margin taken from the opposite side, at both ends of the last dimension."""

    _ndim, _mode = 1, "circular"


class CircularPad2d(_Pad):
    """A margin taken from the opposite side, around the last two dimensions."""

    _ndim, _mode = 2, "circular"


class CircularPad3d(_Pad):
    """A margin taken from the opposite side, around the last three dimensions."""

    _ndim, _mode = 3, "circular"
