"""Samplers: the order in which a loader asks for samples."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence, Sized
from itertools import islice
from typing import Any, Generic, TypeVar

import mytorch
from mytorch.errors import fault
from mytorch.random import Generator

T = TypeVar("T")


def _count(name: str, given: object) -> int:
    if type(given) is not int or given < 1:
        raise fault("not_a_count", name=name, given=repr(given))
    return given


def draw_seed(generator: Generator | None) -> int:
    return int(mytorch.empty((), dtype=mytorch.int64).random_(generator=generator))


class Sampler(Generic[T]):
    """The base for a class of your own, whose ``__iter__`` gives indices."""


class SequentialSampler(Sampler[int]):
    """Every index, in order."""

    def __init__(self, data_source: Sized) -> None:
        self.data_source = data_source

    def __iter__(self) -> Iterator[int]:
        return iter(range(len(self)))

    def __len__(self) -> int:
        return len(self.data_source)


class RandomSampler(Sampler[int]):
    """Every index, in a new order each time."""

    def __init__(
        self,
        data_source: Sized,
        replacement: bool = False,
        num_samples: int | None = None,
        generator: Generator | None = None,
    ) -> None:
        self.data_source, self.replacement, self.generator = data_source, replacement, generator
        self._num_samples = num_samples
        _count("num_samples", self.num_samples)

    @property
    def num_samples(self) -> int:
        return len(self.data_source) if self._num_samples is None else self._num_samples

    def __iter__(self) -> Iterator[int]:
        size = len(self.data_source)
        source = self.generator or Generator().manual_seed(draw_seed(None))
        if self.replacement:
            # 32 at a time, so that a loop that stops early leaves the generator where PyTorch does.
            for start in range(0, len(self), 32):
                count = min(32, len(self) - start)
                yield from mytorch.randint(size, (count,), generator=source).tolist()
            return
        # Even an unused last shuffle is drawn, to leave the generator where PyTorch leaves it.
        for start in range(0, len(self) + 1, size):
            yield from mytorch.randperm(size, generator=source).tolist()[: len(self) - start]

    def __len__(self) -> int:
        return self.num_samples


class SubsetRandomSampler(Sampler[int]):
    """The given indices, in a new order each time."""

    def __init__(self, indices: Sequence[int], generator: Generator | None = None) -> None:
        self.indices, self.generator = indices, generator

    def __iter__(self) -> Iterator[int]:
        for place in mytorch.randperm(len(self), generator=self.generator).tolist():
            yield self.indices[place]

    def __len__(self) -> int:
        return len(self.indices)


class WeightedRandomSampler(Sampler[int]):
    """Indices that are each as likely as their weight."""

    def __init__(
        self,
        weights: Any,
        num_samples: int,
        replacement: bool = True,
        generator: Generator | None = None,
    ) -> None:
        self.weights = mytorch.as_tensor(weights, dtype=mytorch.float64)
        self.num_samples = _count("num_samples", num_samples)
        self.replacement, self.generator = replacement, generator

    def __iter__(self) -> Iterator[int]:
        yield from self.weights.multinomial(
            len(self), self.replacement, generator=self.generator
        ).tolist()

    def __len__(self) -> int:
        return self.num_samples


class BatchSampler(Sampler[list[Any]]):
    """What another sampler gives, in lists of `batch_size`. The last list may be shorter."""

    def __init__(self, sampler: Iterable[Any], batch_size: int, drop_last: bool) -> None:
        self.sampler: Any = sampler
        self.batch_size, self.drop_last = _count("batch_size", batch_size), drop_last

    def __iter__(self) -> Iterator[list[Any]]:
        indices = iter(self.sampler)
        while batch := list(islice(indices, self.batch_size)):
            if len(batch) == self.batch_size or not self.drop_last:
                yield batch

    def __len__(self) -> int:
        whole, rest = divmod(len(self.sampler), self.batch_size)
        return whole + bool(rest and not self.drop_last)
