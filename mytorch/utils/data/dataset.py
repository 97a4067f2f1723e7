"""Datasets. Anything with ``dataset[index]`` and ``len(dataset)`` will do as one."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import Any, Generic, TypeVar

import mytorch
from mytorch._arguments import description
from mytorch._tensor import Tensor
from mytorch.errors import fault
from mytorch.random import Generator

T = TypeVar("T")


class Dataset(Generic[T]):
    """The base for a class of your own, with a ``__getitem__`` and a ``__len__``."""

    def __getitem__(self, index: Any) -> T:
        raise fault("dataset_without_items", name=type(self).__name__)

    def __add__(self, other: Dataset[T]) -> ConcatDataset:
        return ConcatDataset([self, other])


class IterableDataset(Dataset[T]):
    """The base for a stream of samples, with an ``__iter__`` in place of indices."""


class TensorDataset(Dataset[tuple[Tensor, ...]]):
    """Sample i is row i of each tensor, as a view.

    >>> torch.utils.data.TensorDataset(torch.eye(2), torch.tensor([7, 8]))[1]
    (tensor([0., 1.]), tensor(8))
    """

    def __init__(self, *tensors: Tensor) -> None:
        for each in tensors:
            if not isinstance(each, Tensor):
                raise fault("argument_not_tensor", name="TensorDataset", given=description(each))
        lengths = [len(each) for each in tensors]
        if len(set(lengths)) > 1:
            raise fault("dataset_lengths", lengths=lengths)
        self.tensors = tensors

    def __getitem__(self, index: Any) -> tuple[Tensor, ...]:
        return tuple([tensor[index] for tensor in self.tensors])

    def __len__(self) -> int:
        return len(self.tensors[0])


class Subset(Dataset[Any]):
    """Some of another dataset's samples. Nothing is copied."""

    def __init__(self, dataset: Any, indices: Sequence[int]) -> None:
        self.dataset, self.indices = dataset, indices

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, list):
            return self.dataset[[self.indices[each] for each in index]]
        return self.dataset[self.indices[index]]

    def __len__(self) -> int:
        return len(self.indices)


class ConcatDataset(Dataset[Any]):
    """Several datasets, one after another."""

    def __init__(self, datasets: Iterable[Any]) -> None:
        self.datasets = list(datasets)

    def __getitem__(self, index: int) -> Any:
        index = range(len(self))[index]
        for dataset in self.datasets:
            if index < len(dataset):
                return dataset[index]
            index -= len(dataset)

    def __len__(self) -> int:
        return sum(map(len, self.datasets))


def random_split(
    dataset: Any, lengths: Sequence[float], generator: Generator | None = None
) -> list[Subset]:
    """Deal the samples at random into parts of these sizes, or of these fractions."""
    count, sizes = len(dataset), [int(each) for each in lengths]
    if math.isclose(sum(lengths), 1) and sum(lengths) <= 1:
        sizes = [math.floor(count * fraction) for fraction in lengths]
        for spare in range(count - sum(sizes)):
            sizes[spare % len(sizes)] += 1
    if sum(sizes) != count or min(sizes) < 0:
        raise fault("split_lengths", lengths=list(lengths), count=count)
    order = mytorch.randperm(count, generator=generator).tolist()
    ends = accumulate(sizes)
    return [Subset(dataset, order[end - size : end]) for size, end in zip(sizes, ends, strict=True)]
