"""Values as plain JSON data, so that they can cross to and from a student's process.

Nothing here calls a method that a student's object could override, and decoding trusts nothing.
"""

from math import prod
from typing import Any, NamedTuple

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import check_bounds
from mytorch._core import assemble, read
from mytorch._memory_order import row_major
from mytorch._size import as_ints
from mytorch._storage import UntypedStorage
from mytorch.layout import Layout

Wire = Any
"""None, a bool, a number, a string, or a list whose first item says what it stands for."""

MAX_ELEMENTS = 20_000
ATOMS = frozenset({int, float, bool, type(None)})
_MAX_PARTS = 10 * MAX_ELEMENTS
_MAX_TEXT = 1000
_MAX_DEPTH = 12
_MAX_DIMENSIONS = 32
_DTYPES = {each._name: each for each in _dtypes.ALL}


class Opaque(NamedTuple):
    """Stands for a value that is not data, or is too large to send."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}>"


def _too_large(shape: tuple[int, ...]) -> bool:
    # A size of 0 must not hide huge ones beside it.
    return len(shape) > _MAX_DIMENSIONS or prod(size for size in shape if size) > MAX_ELEMENTS


def encode(value: Any, *, whole_storage: bool = False, depth: int = 0) -> Wire:
    """The value as JSON data. Inputs go with their `whole_storage` and layout, and results without."""
    kind = type(value)
    if kind in ATOMS and (kind is not int or value.bit_length() < 1024):
        return value
    if kind is np.float64:  # a subclass of float, unlike NumPy's other scalars
        return float(value)
    if isinstance(value, mytorch.Tensor):
        layout, name = value._layout, value._dtype._name
        if _too_large(layout.shape):
            return ["opaque", f"tensor of shape {layout.shape}"]
        if whole_storage:
            return ["strided", name, value._storage._buffer.tobytes().hex(), *layout]
        return ["tensor", name, read(value).tobytes().hex(), layout.shape]
    if isinstance(value, str) and kind is str:
        return value[:_MAX_TEXT]
    if (
        isinstance(value, np.ndarray)
        and value.dtype in _dtypes.FROM_NUMPY
        and not _too_large(value.shape)
    ):
        return ["array", value.dtype.name, np.asarray(value).tobytes().hex(), value.shape]
    if kind in (mytorch.dtype, mytorch.device):
        return [kind.__name__, str(value).removeprefix("torch.")]
    if isinstance(value, slice):
        return ["slice", *(encode(part) for part in (value.start, value.stop, value.step))]
    if isinstance(value, (tuple, list, dict)) and depth < _MAX_DEPTH and len(value) <= MAX_ELEMENTS:
        tag = "tuple" if isinstance(value, tuple) else "list" if isinstance(value, list) else "dict"
        if any(item is value for item in (value.values() if isinstance(value, dict) else value)):
            return ["opaque", f"{tag} that holds itself"]
        items = value.items() if isinstance(value, dict) else value
        if ATOMS.issuperset(map(type, items)):
            return [tag, *items]
        encoded = [encode(item, whole_storage=whole_storage, depth=depth + 1) for item in items]
        return [tag, *encoded]
    module = "" if kind.__module__ in ("builtins", "__main__") else f"{kind.__module__}."
    return ["opaque", f"{module}{kind.__name__}"[:100]]


class _TooMuch(Exception):
    """Stops decoding, since a few bytes can describe a huge value, such as many tensors with stride 0."""


def decode(data: Wire) -> Any:
    """Makes a fresh value from the data. Data that `encode` could not have made raises ValueError."""
    try:
        return _decode(data, [_MAX_PARTS])
    except _TooMuch:
        return Opaque("too much data")
    except (TypeError, LookupError, RuntimeError, OverflowError) as error:
        raise ValueError(f"not an encoded value: {error}") from error


def _decode(data: Wire, parts_left: list[int]) -> Any:
    if not isinstance(data, list):
        if isinstance(data, dict):
            raise TypeError("a bare object")
        return data[:_MAX_TEXT] if isinstance(data, str) else data
    parts_left[0] -= len(data)
    if parts_left[0] < 0:
        raise _TooMuch
    tag, *parts = data
    if tag in ("strided", "tensor", "array"):
        of, shape = _DTYPES[parts[0]], as_ints(parts[2])
        if _too_large(shape):
            raise TypeError("too large")
        parts_left[0] -= prod(shape)
        buffer = np.frombuffer(bytearray.fromhex(parts[1]), of._numpy)
        if tag != "strided" and prod(shape) != buffer.size:
            raise TypeError(f"{buffer.size} elements for shape {shape}")
        if tag == "array":
            return buffer.reshape(shape)
        layout = row_major(shape)
        if tag == "strided":
            layout = Layout(shape, as_ints(parts[3]), *as_ints(parts[4:]))
        storage = UntypedStorage(buffer)
        return assemble(storage, check_bounds(layout, storage, of), of)
    if tag == "dtype":
        return _DTYPES[parts[0]]
    if tag == "device":
        return mytorch.device(parts[0])
    if tag == "opaque":
        return Opaque(str(parts[0])[:_MAX_TEXT])
    items = [_decode(part, parts_left) for part in parts]
    if tag == "slice":
        return slice(*items)
    return {"tuple": tuple, "list": list, "dict": dict}[tag](items)
