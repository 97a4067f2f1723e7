"""A training step of the digits classifier, against PyTorch: python benchmarks/training.py"""

import os

os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")

import gc
import tracemalloc

import torch
from timing import best_times

import mytorch
from mytorch.datasets import load_digits

TRAINING_IMAGES = 1297


def step_for(library, batch_size: int):
    images, labels = map(library.from_numpy, load_digits())
    x, y = images[:TRAINING_IMAGES].reshape(-1, 64) / 16, labels[:TRAINING_IMAGES]
    library.manual_seed(0)
    batch = library.randperm(len(x))[:batch_size]
    weights = [library.zeros(shape, requires_grad=True) for shape in ((64, 10), (10,))]

    def step() -> None:
        W, b = weights
        loss = library.nn.functional.cross_entropy(x[batch] @ W + b, y[batch])
        loss.backward()
        with library.no_grad():
            W -= 0.5 * W.grad
            b -= 0.5 * b.grad
        W.grad.zero_()
        b.grad.zero_()

    return step


def held_after(counts: list[int]) -> list[int]:
    """Bytes held after so many steps. The collector is off, so a cycle would show as growth."""
    step, held = step_for(mytorch, 32), []
    gc.disable()
    tracemalloc.start()
    for number in range(1, counts[-1] + 1):
        step()
        if number in counts:
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    gc.enable()
    return held


def main() -> None:
    torch.set_num_threads(1)
    print("| Batch | µs | ratio |\n|--:|--:|--:|")
    for batch_size in (32, 64, 256, TRAINING_IMAGES):
        ours, theirs = best_times(*(step_for(each, batch_size) for each in (mytorch, torch)))
        print(f"| {batch_size:,} | {ours * 1e6:,.0f} | {ours / theirs:.2f} |", flush=True)
    counts = [100, 1000, 10_000]
    for count, held in zip(counts, held_after(counts), strict=True):
        print(f"held after {count:,} steps: {held / 1000:.1f} KB")


if __name__ == "__main__":
    main()
