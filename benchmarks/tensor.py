"""mytorch's time over single-threaded PyTorch's: python benchmarks/tensor.py"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import subprocess
import sys
from statistics import geometric_mean

import torch
from timing import best_times

import mytorch

OPERATIONS = [
    "x.t()",
    "x.view(-1)",
    "x[1:, ::2]",
    "x[1]",
    "x.unsqueeze(0)",
    "x + y",
    "x * 2",
    "x.exp()",
    "x > 0.5",
    "z.add_(y)",
    "x.sum()",
    "x.sum(0)",
    "x.sum(1)",
    "x.argmin(1)",
    "x[rows]",
    "x[:, rows]",
    "x[mask]",
    "xt.contiguous()",
    "torch.cat([x, y])",
    "x @ yt",
]


def callable_for(library, operation: str, shape: tuple[int, int]):
    library.manual_seed(0)
    x, y, z = (library.rand(shape) for _ in range(3))
    scope = {"torch": library, "x": x, "y": y, "z": z, "xt": x.t(), "yt": y.t(), "mask": x > 0.5}
    return eval(f"lambda: {operation}", scope | {"rows": library.randperm(shape[0])})


def import_seconds(name: str) -> float:
    code = f"import time; t = time.perf_counter(); import {name}; print(time.perf_counter() - t)"
    return min(float(subprocess.check_output([sys.executable, "-c", code])) for _ in range(5))


def main() -> None:
    torch.set_num_threads(1)
    print("| Operation | 3×4: µs | ratio | 1024×1024: µs | ratio |\n|---|--:|--:|--:|--:|")
    ratios: tuple[list[float], list[float]] = ([], [])
    for operation in OPERATIONS:
        row = f"| `{operation}` |"
        for shape, column in zip([(3, 4), (1024, 1024)], ratios, strict=True):
            ours, theirs = best_times(
                *(callable_for(each, operation, shape) for each in (mytorch, torch))
            )
            column.append(ours / theirs)
            row += f" {ours * 1e6:,.1f} | {ours / theirs:.2f} |"
        print(row, flush=True)
    small, large = map(geometric_mean, ratios)
    print(f"| **Geometric mean** | | **{small:.2f}** | | **{large:.2f}** |")
    ours, theirs = import_seconds("mytorch"), import_seconds("torch")
    print(f"\nimport: {ours * 1000:.0f} ms, ratio {ours / theirs:.2f}")


if __name__ == "__main__":
    main()
