"""A network as a line of text: its layers, their settings and their weights.

The text is a prefix and then, compressed and in base64, a line of JSON and the bytes of each array.
"""

import base64
import json
import zlib
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np

from mytorch._storage import Array

PREFIX = "network-1:"
MOST_CHARACTERS = 400_000
MOST_LAYERS = 100
_MOST_BYTES = 2**21
_LEVELS = 127


class Layer(NamedTuple):
    kind: str
    settings: dict[str, Any]
    """Plain data that is chosen and not learnt, such as a stride."""
    arrays: dict[str, Array]
    """A "weight" comes with a "step" for each output, which it is multiplied by."""


def count_parameters(layers: Sequence[Layer]) -> int:
    """Counts every stored number. A weight and its step make one number between them."""
    return sum(a.size for each in layers for name, a in each.arrays.items() if name != "step")


def _in_eight_bits(layer: Layer) -> Layer:
    if (weight := layer.arrays.get("weight")) is None:
        return layer
    rows = weight.reshape(len(weight), -1)
    step = np.maximum(np.abs(rows).max(axis=1), 1e-30) / _LEVELS
    levels = np.rint(rows / step[:, None]).reshape(weight.shape)
    return layer._replace(arrays=layer.arrays | {"weight": levels, "step": step})


def _dtype(name: str) -> np.dtype[Any]:
    return np.dtype("i1" if name == "weight" else "<f4")


def as_text(layers: Sequence[Layer]) -> str:
    """The layers as text, with each weight rounded to one of 255 levels."""
    rounded = list(map(_in_eight_bits, layers))
    head = [
        [kind, settings, {n: a.shape for n, a in arrays.items()}]
        for kind, settings, arrays in rounded
    ]
    body = (a.astype(_dtype(n)).tobytes() for each in rounded for n, a in each.arrays.items())
    content = b"".join([json.dumps(head).encode(), b"\n", *body])
    return PREFIX + base64.b64encode(zlib.compress(content, 9)).decode()


def _content(text: str) -> bytes:
    text, inflater = "".join(text.split()), zlib.decompressobj()
    content = inflater.decompress(base64.b64decode(text.removeprefix(PREFIX)), _MOST_BYTES)
    if not (text.startswith(PREFIX) and inflater.eof):
        raise ValueError("cut short")
    return content


def _layers(content: bytes) -> list[Layer]:
    head, _, body = content.partition(b"\n")
    layers, at = [], 0
    for kind, settings, shapes in json.loads(head):
        arrays = {}
        for name, shape in shapes.items():
            if min(shape) < 1:
                raise ValueError("an empty array")
            array = np.frombuffer(body, _dtype(name), prod(shape), at)
            arrays[name], at = array.reshape(shape).astype(np.float64), at + array.nbytes
        if "step" in arrays and arrays["step"].shape != arrays["weight"].shape[:1]:
            raise ValueError("steps that would hold more than the weights do")
        if any(each.ndim != 1 for name, each in arrays.items() if name != "weight"):
            raise ValueError("an array that would broadcast")
        layers.append(Layer(str(kind), dict(settings), arrays))
    return layers


def layers_in(text: str) -> list[Layer]:
    """The layers that a text holds. It trusts nothing, and raises ValueError if the text is damaged."""
    try:
        layers = _layers(_content(text))
    except (
        zlib.error,
        TypeError,
        LookupError,
        AttributeError,
        OverflowError,
        RuntimeError,
    ) as error:
        raise ValueError(f"not a network: {error}") from error
    if len(layers) > MOST_LAYERS:
        raise ValueError("too many layers")
    return layers
