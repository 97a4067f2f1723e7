"""What the demonstrations run on until the student's own answer passes.

They work in NumPy or in loops, which the exercises forbid, and take the tensors of either library.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from mytorch.interop import library_of

Tensor = Any
Function = Callable[..., Tensor]


def _like(model: Tensor, array: Any) -> Tensor:
    return library_of(model).from_numpy(array)


def read(data: Tensor, entry: Mapping[str, Any]) -> Tensor:
    kind = {"F32": "<f4", "F16": "<f2"}[entry["dtype"]]
    return _like(data, np.ndarray(entry["shape"], kind, data.numpy(), entry["data_offsets"][0]))


def norm(x: Tensor, weight: Tensor, bias: Tensor) -> Tensor:
    return library_of(x).nn.functional.layer_norm(x, weight.shape, weight, bias)


def gelu(x: Tensor) -> Tensor:
    return library_of(x).nn.functional.gelu(x, approximate="tanh")


def block(
    x: Tensor, w: Mapping[str, Tensor], heads: int, norm: Function, attend: Function, gelu: Function
) -> Tensor:
    def apply(name: str, rows: Tensor) -> Tensor:
        weight, bias = (w[f"{name}.{part}"] for part in ("weight", "bias"))
        if name.startswith("ln"):
            return norm(rows, weight, bias)
        return _like(x, np.dot(rows.numpy(), weight.numpy()) + bias.numpy())

    columns = np.hsplit(apply("attn.c_attn", apply("ln_1", x)).numpy(), 3 * heads)
    results = attend(*(_like(x, each) for each in np.split(np.stack(columns), 3)))
    x = x + apply("attn.c_proj", _like(x, np.hstack(list(results.numpy()))))
    return x + apply("mlp.c_proj", gelu(apply("mlp.c_fc", apply("ln_2", x))))


def forward(
    ids: Tensor,
    weights: Mapping[str, Tensor],
    start: int,
    blocks: Sequence[Function],
    norm: Function,
) -> Tensor:
    tokens, places = weights["wte.weight"].numpy(), weights["wpe.weight"].numpy()
    rows = [tokens[token] + places[at] for at, token in enumerate(ids.tolist(), start)]
    x = reduce(lambda x, each: each(x), blocks, _like(ids, np.stack(rows)))
    *_, last = norm(x, weights["ln_f.weight"], weights["ln_f.bias"]).numpy()
    return _like(ids, np.dot(tokens, last))


def sample(logits: Tensor, temperature: float, p: float, u: float) -> int:
    scores: list[float] = logits.tolist()
    best = max(scores)
    powers = [math.exp((score - best) / temperature) for score in scores]
    wanted, total, ends = p * sum(powers), 0.0, {}
    for token in sorted(range(len(scores)), key=lambda token: -scores[token]):
        ends[token] = total = total + powers[token]
        if total >= wanted:
            break
    return next(token for token, end in ends.items() if end >= u * total)


def extend(cache: Tensor, start: int, k: Tensor, v: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    end = start + k.shape[1]
    filled, _ = np.split(cache.numpy(), [end], axis=2)
    np.copyto(np.split(filled, [start], axis=2)[1], np.stack([k.numpy(), v.numpy()]))
    seen = np.tri(k.shape[1], end, start, dtype=bool)
    return _like(cache, filled[0]), _like(cache, filled[1]), _like(cache, ~seen)


def generate(
    step: Function, prompt: Sequence[int], count: int, pick: Callable[[Tensor], int]
) -> list[int]:
    """Runs even the prompt one token at a time."""
    text = list(prompt)
    for at in range(len(prompt) + count - 1):
        logits = step([text[at]], at)
        if at + 1 == len(text):
            text.append(pick(logits))
    return text[len(prompt) :]
