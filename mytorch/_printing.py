"""How a tensor prints: character for character as in PyTorch."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mytorch import _dtypes
from mytorch._core import read
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.errors import fault

_OPENING = "tensor("


class _Options(NamedTuple):
    precision: int = 4
    threshold: float = 1000
    edgeitems: int = 3
    linewidth: int = 80
    sci_mode: bool | None = None


_PROFILES = {
    "default": _Options(),
    "short": _Options(precision=2, edgeitems=2),
    "full": _Options(threshold=float("inf")),
}
_options = _Options()


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    """Choose the decimals, the size above which the middle is left out, and so on."""
    global _options
    if profile is not None and profile not in _PROFILES:
        raise fault("print_profile", choices=", ".join(_PROFILES), profile=profile)
    given = zip(_Options._fields, (precision, threshold, edgeitems, linewidth), strict=False)
    changes: dict[str, Any] = {name: value for name, value in given if value is not None}
    _options = (_PROFILES[profile] if profile else _options)._replace(**changes, sci_mode=sci_mode)


def _style(values: Array) -> tuple[Callable[[Any], str], int]:
    """One way to write all these numbers, and the width to which they are padded."""
    if values.dtype.kind != "f":
        return str, max((len(str(value)) for value in values.ravel().tolist()), default=1)
    # Zeros, infinities and NaN have no say in the style, nor in the width.
    telling = values[np.isfinite(values) & (values != 0)].astype(np.float64)
    sizes = np.abs(telling).tolist()
    whole = bool((telling == np.ceil(telling)).all())
    scientific = _options.sci_mode
    if not sizes:
        scientific = False
    elif scientific is None:
        scientific = max(sizes) / min(sizes) > 1000 or max(sizes) > 1e8 or min(sizes) < 1e-4

    def text(value: float) -> str:
        if scientific:
            return f"{value:.{_options.precision}e}"
        return f"{value:#.0f}" if whole else f"{value:.{_options.precision}f}"

    return text, max((len(text(value)) for value in telling.tolist()), default=1)


def _wrap(items: list[str], per_line: int, indent: int) -> str:
    lines = (", ".join(items[at : at + per_line]) for at in range(0, len(items), per_line))
    return "[" + f",\n{' ' * (indent + 1)}".join(lines) + "]"


def _elements(values: Array) -> str:
    edge = _options.edgeitems
    shortened = [values.size > _options.threshold and size > 2 * edge for size in values.shape]
    for axis in np.flatnonzero(shortened):
        size = values.shape[axis]
        values = values[(slice(None),) * axis + ([*range(edge), *range(size - edge, size)],)]
    text, width = _style(values)

    def block(part: Any, axis: int) -> str:
        if axis == values.ndim:
            return text(part).rjust(width)
        indent, innermost = len(_OPENING) + axis, axis == values.ndim - 1
        items = [block(item, axis + 1) for item in part]
        if shortened[axis]:
            items.insert(edge, " ..." if innermost and edge else "...")
        if innermost:
            return _wrap(items, max((_options.linewidth - indent) // (width + 2), 1), indent)
        gap = "\n" * (values.ndim - axis - 1) + " " * (indent + 1)
        return "[" + f",{gap}".join(items) + "]"

    return block(values.tolist(), 0)


def _history_note(tensor: Tensor) -> str:
    try:
        node = tensor.grad_fn
    except RuntimeError:  # a view that autograd lost track of can still be looked at
        return "grad_fn=<Invalid>"
    return "requires_grad=True" if node is None else f"grad_fn=<{type(node).__name__}>"


def to_text(tensor: Tensor) -> str:
    values, notes = read(tensor), []
    evident = [_dtypes.get_default_dtype()]
    if values.size:
        text = _OPENING + _elements(values)
        evident += [_dtypes.int64, _dtypes.bool]
    else:
        text = _OPENING + "[]"
        if values.ndim != 1:
            notes.append(f"size={values.shape}")
    if tensor._dtype not in evident:
        notes.append(f"dtype={tensor._dtype}")
    if tensor.requires_grad:
        notes.append(_history_note(tensor))
    column = len(text.rpartition("\n")[2]) + 2
    for note in notes:
        if column + len(note) + 2 > _options.linewidth:
            text, column = f"{text},\n{' ' * len(_OPENING)}{note}", len(_OPENING) + len(note)
        else:
            text, column = f"{text}, {note}", column + len(note) + 2
    return text + ")"
