"""Devices. Any can be named, but tensors live only on the CPU, as in PyTorch's CPU build."""

from __future__ import annotations

import re

from mytorch.errors import fault

_KNOWN_TYPES = ("cpu", "cuda", "mps", "xpu", "xla", "hip", "meta")


class device:
    """Where a tensor lives.

    >>> torch.device("cuda" if torch.cuda.is_available() else "cpu")
    device(type='cpu')
    """

    __slots__ = ("index", "type")
    type: str
    index: int | None

    def __init__(self, type: str | device, index: int | None = None) -> None:
        if isinstance(type, int):
            raise fault("device_number", index=type)
        if not isinstance(type, str | device):
            raise fault("device_not_a_string", given=repr(type))
        name = str(type) if index is None else f"{type}:{index}"
        match = re.fullmatch(r"([a-z]+)(?::(0|[1-9]\d*))?", name)
        if not match or match[1] not in _KNOWN_TYPES:
            raise fault("unknown_device", name=name)
        self.type = match[1]
        self.index = None if match[2] is None else int(match[2])

    def __str__(self) -> str:
        return self.type if self.index is None else f"{self.type}:{self.index}"

    def __repr__(self) -> str:
        index = "" if self.index is None else f", index={self.index}"
        return f"device(type={self.type!r}{index})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, device) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


CPU = device("cpu")


def require_cpu(wanted: str | device | None) -> None:
    kind = "cpu" if wanted is None else device(wanted).type
    if kind in ("cuda", "xpu"):
        # An odd type for it, but the one that PyTorch's CPU build raises.
        raise fault("no_gpu", device=kind.upper())
    if kind != "cpu":
        raise fault("cpu_only", device=kind)
