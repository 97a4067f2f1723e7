"""`DataLoader`: take a list of indices, fetch those samples, and stack them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

import mytorch
from mytorch._arguments import description
from mytorch.errors import fault
from mytorch.random import Generator
from mytorch.utils.data.dataset import IterableDataset
from mytorch.utils.data.sampler import BatchSampler, RandomSampler, SequentialSampler, draw_seed

T = TypeVar("T")


def default_collate(batch: Sequence[Any]) -> Any:
    """Samples as one batch: tensors are stacked, and tuples and dicts are done part by part.

    >>> torch.utils.data.default_collate([(torch.ones(2), 0), (torch.zeros(2), 1)])[1]
    tensor([0, 1])
    """
    first = batch[0]
    if isinstance(first, mytorch.Tensor):
        return mytorch.stack(list(batch))
    if isinstance(first, (str, bytes)):
        return batch
    if isinstance(first, (np.ndarray, np.generic)):
        return mytorch.stack([mytorch.as_tensor(each) for each in batch])
    if isinstance(first, (int, float)):
        return mytorch.tensor(batch, dtype=mytorch.float64 if isinstance(first, float) else None)
    if isinstance(first, Mapping):
        return {key: default_collate([each[key] for each in batch]) for key in first}
    if not isinstance(first, Sequence):
        raise fault("cannot_collate", given=description(first))
    if len(lengths := set(map(len, batch))) > 1:
        raise fault("samples_differ", lengths=sorted(lengths))
    parts = [default_collate(column) for column in zip(*batch, strict=True)]
    return type(first)(*parts) if hasattr(first, "_fields") else parts


class DataLoader(Generic[T]):
    """Loop over it for one epoch of batches. With `shuffle`, each epoch has a new order.

    The samples are fetched in this process, so the options for workers and for pinned memory
    change nothing.
    """

    def __init__(
        self,
        dataset: Any,
        batch_size: int | None = 1,
        shuffle: bool | None = None,
        sampler: Iterable[Any] | None = None,
        batch_sampler: Iterable[list[Any]] | None = None,
        num_workers: int = 0,
        collate_fn: Callable[[Any], Any] | None = None,
        pin_memory: bool = False,
        drop_last: bool = False,
        *,
        generator: Generator | None = None,
        worker_init_fn: Callable[[int], None] | None = None,
        persistent_workers: bool = False,
    ) -> None:
        self._stream = isinstance(dataset, IterableDataset)
        orders = {
            "shuffle": shuffle,
            "sampler": sampler is not None,
            "batch_sampler": batch_sampler is not None,
            "IterableDataset": self._stream,
        }
        if len(chosen := [name for name, given in orders.items() if given]) > 1:
            raise fault("two_orders", first=chosen[0], second=chosen[1])
        if batch_sampler is not None and (batch_size != 1 or drop_last):
            raise fault(
                "two_orders",
                first="batch_sampler",
                second="drop_last" if drop_last else "batch_size",
            )
        if self._stream:
            sampler = dataset
        elif sampler is None:
            sampler = (
                RandomSampler(dataset, generator=generator)
                if shuffle
                else SequentialSampler(dataset)
            )
        self.sampler: Any = sampler
        self.batch_sampler: Any = batch_sampler
        if batch_sampler is None and batch_size is not None:
            self.batch_sampler = BatchSampler(self.sampler, batch_size, drop_last)
        self.dataset, self.batch_size, self.drop_last = dataset, batch_size, drop_last
        self.collate_fn, self.generator = collate_fn, generator
        self.num_workers, self.pin_memory = num_workers, pin_memory

    def __iter__(self) -> Iterator[Any]:
        # Any of these steps may draw random numbers, so they come in PyTorch's order.
        order = self.sampler if self.batch_sampler is None else self.batch_sampler
        if not self._stream:
            order = iter(order)
        draw_seed(self.generator)  # PyTorch draws one for its workers
        if self._stream and self.batch_size is not None:
            order = BatchSampler(iter(self.dataset), self.batch_size, self.drop_last)
        return map(self._fetch, order)

    def _fetch(self, chosen: Any) -> Any:
        if self.batch_sampler is not None:
            return (self.collate_fn or default_collate)([self._sample(each) for each in chosen])
        return self.collate_fn(self._sample(chosen)) if self.collate_fn else self._sample(chosen)

    def _sample(self, index: Any) -> Any:
        return index if self._stream else self.dataset[index]

    def __len__(self) -> int:
        return len(self.sampler if self.batch_sampler is None else self.batch_sampler)
