"""Element types, and which one wins when two meet."""

from __future__ import annotations

import builtins
from typing import Any

import numpy as np

from mytorch.errors import fault

Number = builtins.bool | int | float

# A dtype of a higher category can hold what a lower one means.
BOOLEAN, INTEGER, FLOATING = range(3)


class dtype:
    """The type of a tensor's elements, such as ``torch.float32``."""

    __slots__ = (
        "_category",
        "_legacy_name",
        "_name",
        "_numpy",
        "is_floating_point",
        "is_signed",
        "itemsize",
    )
    is_complex = False

    def __init__(self, name: str, legacy_name: str) -> None:
        self._name = name
        self._legacy_name = legacy_name
        self._numpy: np.dtype[Any] = np.dtype(name)
        self._category = {"b": BOOLEAN, "f": FLOATING}.get(self._numpy.kind, INTEGER)
        self.is_floating_point = self._category == FLOATING
        self.is_signed = self._numpy.kind in "if"
        self.itemsize = self._numpy.itemsize

    def __repr__(self) -> str:
        return f"torch.{self._name}"

    def __reduce__(self) -> str:
        return self._name


bool = dtype("bool", "Bool")
uint8 = dtype("uint8", "Byte")
int8 = dtype("int8", "Char")
int16 = dtype("int16", "Short")
int32 = dtype("int32", "Int")
int64 = dtype("int64", "Long")
float16 = dtype("float16", "Half")
float32 = dtype("float32", "Float")
float64 = dtype("float64", "Double")

ALL = (bool, uint8, int8, int16, int32, int64, float16, float32, float64)
FROM_NUMPY = {each._numpy: each for each in ALL}
HALF = float16._numpy

_default = float32


def get_default_dtype() -> dtype:
    """The dtype that Python floats become: float32 unless it was changed."""
    return _default


def set_default_dtype(d: dtype) -> None:
    """Choose the dtype that Python floats become."""
    global _default
    if not as_dtype(d).is_floating_point:
        raise fault("default_dtype_not_float", dtype=d)
    _default = d


def as_dtype(value: object) -> dtype:
    """Check a ``dtype=`` argument. Python's own number types stand for their widest dtype."""
    if isinstance(value, dtype):
        return value
    for python_type, widest in ((builtins.bool, bool), (int, int64), (float, float64)):
        if value is python_type:
            return widest
    raise fault("not_a_dtype", given=repr(value))


def of_array(values: np.ndarray[Any, Any] | np.generic) -> dtype:
    if values.dtype in FROM_NUMPY:
        return FROM_NUMPY[values.dtype]
    if not values.dtype.isnative:
        raise fault("foreign_byte_order", dtype=values.dtype.str)
    names = ", ".join(each._name for each in ALL)
    raise fault("unsupported_numpy_dtype", dtype=str(values.dtype), names=names)


def of_number(value: Number) -> dtype:
    if isinstance(value, float):
        return _default
    return bool if isinstance(value, builtins.bool) else int64


def floating(of: dtype) -> dtype:
    """The dtype of a result, like that of ``sqrt``, that cannot be an integer."""
    return of if of.is_floating_point else _default


def promote_types(type1: dtype, type2: dtype) -> dtype:
    """The higher category wins, and within a category the wider dtype.

    >>> torch.promote_types(torch.int64, torch.float16)
    torch.float16
    """
    if {type1, type2} == {uint8, int8}:  # neither holds the other
        return int16
    return max(type1, type2, key=ALL.index)


def can_cast(from_: dtype, to: dtype) -> builtins.bool:
    """Whether an in-place operation may store a result of one dtype in a tensor of another."""
    return from_._category <= to._category


def convert_number(value: Number, to: dtype) -> Any:
    """`value` as one element of dtype `to`. Fractions are cut off; what cannot fit raises."""
    if to is bool:
        return np.bool_(value)
    if to.is_floating_point:
        fits = not _LARGEST[to] < abs(value) < float("inf")
    else:
        # A negative integer wraps round into uint8, as in C.
        wraps = to is uint8 and not isinstance(value, float)
        lowest = -255 if wraps else 0 if to is uint8 else -_LARGEST[to] - 1
        fits = lowest <= value <= _LARGEST[to]
    if not fits:
        raise fault("value_overflows_dtype", value=value, dtype=to)
    return to._numpy.type(int(value) % 256 if to is uint8 else value)


class finfo:
    """The limits of a floating-point dtype.

    >>> torch.finfo(torch.float16).max
    65504.0
    """

    def __init__(self, type: dtype | None = None) -> None:
        of = _default if type is None else as_dtype(type)
        if not of.is_floating_point:
            raise fault("finfo_dtype", dtype=of)
        limits = np.finfo(of._numpy)
        self.bits: int = limits.bits
        self.eps, self.max, self.min = float(limits.eps), float(limits.max), float(limits.min)
        self.tiny = self.smallest_normal = float(limits.tiny)
        self.resolution = 10.0 ** -int(limits.precision)
        self.dtype = of._name

    def __repr__(self) -> str:
        fields = ("resolution", "min", "max", "eps", "smallest_normal", "tiny")
        shown = ", ".join(f"{field}={getattr(self, field):g}" for field in fields)
        return f"finfo({shown}, dtype={self.dtype})"


class iinfo:
    """The limits of an integer dtype.

    >>> torch.iinfo(torch.uint8).max
    255
    """

    def __init__(self, type: dtype) -> None:
        of = as_dtype(type)
        if of._category != INTEGER:
            raise fault("iinfo_dtype", dtype=of)
        limits = np.iinfo(of._numpy)
        self.bits, self.max, self.min = limits.bits, limits.max, limits.min
        self.dtype = of._name

    def __repr__(self) -> str:
        return f"iinfo(min={self.min:g}, max={self.max:g}, dtype={self.dtype})"


_LARGEST = {each: (finfo if each.is_floating_point else iinfo)(each).max for each in ALL[1:]}
