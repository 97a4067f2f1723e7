"""Random tensors. After ``manual_seed`` they hold the same numbers as PyTorch's.

Everything is drawn from the raw 32-bit words of a Mersenne Twister, by PyTorch's recipes.
"""

from __future__ import annotations

import math
import operator
import os
from collections.abc import Sequence
from typing import Any, Unpack

import numpy as np

import mytorch
from mytorch import _dtypes
from mytorch._arguments import as_number, check_overlap, not_for
from mytorch._core import read, write
from mytorch._device import CPU, device, require_cpu
from mytorch._dtypes import dtype
from mytorch._operation import operation
from mytorch._size import Ints, as_ints, spread
from mytorch._storage import Array
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, zero
from mytorch.errors import fault, phrase
from mytorch.language import Text
from mytorch.layout import broadcast_shapes
from mytorch.ops.creation import LikeOptions, Options, blank, blank_like, creation

_BLOCK = 16
_WIDE_RANGE = 2**28


class Generator:
    """A stream of random numbers of its own, to pass as ``generator=``."""

    device = CPU

    def __init__(self, device: str | device = "cpu") -> None:  # type: ignore[valid-type]
        require_cpu(device)
        self.manual_seed(67280421310721)  # PyTorch's default

    def manual_seed(self, seed: int) -> Generator:
        seed = operator.index(seed)
        if not -(2**63) <= seed < 2**64:
            raise fault("seed_too_big", seed=seed)
        self._seed = seed % 2**64
        self._twister: np.random.RandomState | None = None  # importing it costs 10 ms
        self._spare_normal: float | None = None
        return self

    def seed(self) -> int:
        return self.manual_seed(int.from_bytes(os.urandom(8))).initial_seed()

    def initial_seed(self) -> int:
        return self._seed

    def _words(self, count: int, *, wide: bool = False) -> Array:
        if self._twister is None:
            self._twister = np.random.RandomState(self._seed % 2**32)
        words = self._twister.randint(0, 2**32, count * (1 + wide), np.uint32).astype(np.uint64)
        return words[0::2] << np.uint64(32) | words[1::2] if wide else words

    def _uniform(self, count: int, of: dtype) -> Array:
        """From 0 up to 1: as many random bits as the dtype's fraction holds."""
        wide = of is _dtypes.float64
        steps = 2**53 if wide else 2**24
        values: Array = self._words(count, wide=wide) % np.uint64(steps) / steps
        return values if wide else values.astype(np.float32)

    def _normal_pairs(self, count: int) -> Array:
        """Box-Muller gives two numbers at a time; an unused one waits for the next call."""
        spare = [] if self._spare_normal is None else [self._spare_normal]
        uniform = self._uniform((count - len(spare) + 1) // 2 * 2, _dtypes.float64)
        radius, angle = np.sqrt(-2 * np.log1p(-uniform[1::2])), 2 * math.pi * uniform[0::2]
        pairs = np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1)
        values = np.concatenate([spare, pairs.ravel()])
        self._spare_normal = values[count] if len(values) > count else None
        return values[:count]

    def _normal_blocks(self, count: int, of: dtype) -> Array:
        def transform(uniform: Array) -> Array:
            first, second = uniform.reshape(-1, 2, _BLOCK // 2).swapaxes(0, 1)
            radius, angle = np.sqrt(-2 * np.log(1 - first)), 2 * math.pi * second
            return np.stack([radius * np.cos(angle), radius * np.sin(angle)], axis=1).ravel()

        whole = count - count % _BLOCK
        # The numbers drawn for a partial block go unused; float16 does not even draw them.
        values = np.resize(self._uniform(whole if of is _dtypes.float16 else count, of), count)
        values[:whole] = transform(values[:whole])
        if whole < count:
            values[-_BLOCK:] = transform(self._uniform(_BLOCK, of))
        return values


default_generator = Generator()
default_generator.seed()


def manual_seed(seed: int) -> Generator:
    """Make the random numbers that follow repeatable.

    >>> _ = torch.manual_seed(0)
    >>> torch.rand(2)
    tensor([0.4963, 0.7682])
    """
    return default_generator.manual_seed(int(seed))


def seed() -> int:
    """Seed from the operating system, and return the seed."""
    return default_generator.seed()


def initial_seed() -> int:
    """The seed that was last set."""
    return default_generator.initial_seed()


def fill_by_address(input: Tensor, values: Array) -> Tensor:
    """Numbers go in by order of address, whatever the order of the dimensions."""
    shape, strides, _ = input._layout
    order = sorted(range(len(shape)), key=lambda dim: -strides[dim])
    write(input.permute(order), values.reshape([shape[dim] for dim in order]))
    return input


def require_floats(name: str | Text, input: Tensor) -> None:
    if not input._dtype.is_floating_point:
        raise not_for(name, input._dtype)
    check_overlap(input)


@operation("other")
@gradient("UniformBackward0", input=zero).in_place
def uniform_(
    input: Tensor, a: float = 0, to: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers spread evenly from `a` up to `to`."""
    require_floats(phrase("a_uniform_draw"), input)
    low, high = as_number(a), as_number(to)
    if low > high:
        raise fault("empty_random_range", low=low, high=high)
    values = (generator or default_generator)._uniform(input.numel(), input._dtype)
    element = input._dtype._numpy.type
    start, stop = values.dtype.type(element(low)), values.dtype.type(element(high))
    values = (values.astype(np.float64) * (stop - start) + start).astype(element)
    return fill_by_address(
        input, np.where(values == stop, element(low), values)
    )  # rounding may hit the end


@operation("other")
@gradient("NormalBackward0", input=zero).in_place
def normal_(
    input: Tensor, mean: float = 0, std: float = 1, *, generator: Generator | None = None
) -> Tensor:
    """Fill with numbers from a normal distribution."""
    mean, std = as_number(mean), as_number(std)
    if not std >= 0:
        raise fault("negative_std", std=std)
    if not input.numel():
        return input
    require_floats(phrase("a_normal_draw"), input)
    source, count = generator or default_generator, input.numel()
    if count >= _BLOCK and input.is_contiguous():
        values = source._normal_blocks(count, input._dtype)
    else:
        values = source._normal_pairs(count)
    return fill_by_address(input, values * std + mean)


def _whole_numbers_in(of: dtype) -> int:
    if of.is_floating_point:
        return int(2 ** (np.finfo(of._numpy).nmant + 1) + 1)
    return 2 if of is _dtypes.bool else int(np.iinfo(of._numpy).max) + 1


@operation("other")
@gradient("RandomBackward0", input=zero).in_place
def random_(
    input: Tensor,
    low: int | None = None,
    high: int | None = None,
    /,
    *,
    generator: Generator | None = None,
) -> Tensor:
    """Fill with whole numbers from `low` up to `high`, from 0 up to the only bound, or any from 0."""
    of = input._dtype
    if low is None:
        low = _whole_numbers_in(of)
    low, high = as_ints((0, low) if high is None else (low, high))
    if low >= high:
        raise fault("empty_random_range", low=low, high=high)
    if not of.is_floating_point:
        limits = np.iinfo(np.uint8 if of is _dtypes.bool else of._numpy)
        if low < limits.min or high - 1 > (1 if of is _dtypes.bool else limits.max):
            raise fault("random_range_dtype", low=low, high=high, dtype=of)
    check_overlap(input)
    words = (generator or default_generator)._words(input.numel(), wide=high - low >= _WIDE_RANGE)
    return fill_by_address(input, (words % np.uint64(high - low)).astype(np.int64) + low)


@creation
def rand(
    *sizes: Ints,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers spread evenly from 0 up to 1."""
    return uniform_(blank(spread(sizes, size), options), generator=generator)


@creation
def randn(
    *sizes: Ints,
    size: Sequence[int] | None = None,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Numbers from the normal distribution with mean 0 and standard deviation 1."""
    return normal_(blank(spread(sizes, size), options), generator=generator)


@creation
def randint(
    low: int | None = None,
    high: Any = None,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Whole numbers: ``randint(high, size)`` or ``randint(low, high, size)``.

    >>> _ = torch.manual_seed(0)
    >>> torch.randint(10, (4,))
    tensor([4, 9, 3, 0])
    """
    if size is None:
        low, high, size = 0, low, high
    elif high is None:
        low, high = 0, low
    bounds = as_ints((0 if low is None else low, high))
    return random_(blank(as_ints(size), options, _dtypes.int64), *bounds, generator=generator)


@creation
def randperm(n: int, *, generator: Generator | None = None, **options: Unpack[Options]) -> Tensor:
    """The numbers 0 to n - 1, shuffled."""
    result = blank(as_ints((n,)), options, _dtypes.int64)
    order = list(range(n))
    words = (generator or default_generator)._words(max(len(order) - 1, 0))
    for place, word in enumerate(words.tolist()):
        other = place + word % (len(order) - place)
        order[place], order[other] = order[other], order[place]
    return write(result, np.array(order))


@creation
def normal(
    mean: float | Tensor,
    std: float | Tensor = 1.0,
    size: Sequence[int] | None = None,
    *,
    generator: Generator | None = None,
    **options: Unpack[Options],
) -> Tensor:
    """Normal numbers: of a given `size`, or one for each element of `mean` and `std`."""
    if size is not None:
        result = blank(as_ints(size), options)
        return normal_(result, as_number(mean), as_number(std), generator=generator)
    if options or not (mytorch.is_tensor(mean) or mytorch.is_tensor(std)):
        raise fault("normal_arguments")
    return _normal_each(mean, std, generator)


def _normal_name(mean: object, std: object) -> str:
    return f"NormalBackward{mytorch.is_tensor(mean) + 2 * mytorch.is_tensor(std)}"


@operation("step")
@gradient(_normal_name, mean=zero, std=zero)
def _normal_each(mean: float | Tensor, std: float | Tensor, generator: Generator | None) -> Tensor:
    tensors = [each for each in (mean, std) if isinstance(each, Tensor)]
    result = tensors[0].new_empty(broadcast_shapes(*(each._layout.shape for each in tensors)))
    if not isinstance(std, Tensor):
        return normal_(result, 0, std, generator=generator).add_(mean)
    if not (read(std) >= 0).all():
        raise fault("negative_std_element", least=f"{read(std).min()}")
    return normal_(result, generator=generator).mul_(std).add_(mean)


@operation("other")
@gradient("BernoulliBackward0", input=zero)
def bernoulli(input: Tensor, *, generator: Generator | None = None) -> Tensor:
    """1 with the probability that each element gives, and otherwise 0."""
    result = input.new_empty(input._layout.shape)
    require_floats("bernoulli", result)
    chances = read(input).ravel()
    if not ((chances >= 0) & (chances <= 1)).all():
        raise fault("bernoulli_range", least=f"{chances.min()}", greatest=f"{chances.max()}")
    return fill_by_address(
        result, (generator or default_generator)._uniform(chances.size, input._dtype) < chances
    )


@creation
def rand_like(
    input: Tensor, *, generator: Generator | None = None, **options: Unpack[LikeOptions]
) -> Tensor:
    """`rand`, with the shape, the dtype and the stride order of `input`."""
    return uniform_(blank_like(input, options), generator=generator)


@creation
def randn_like(
    input: Tensor, *, generator: Generator | None = None, **options: Unpack[LikeOptions]
) -> Tensor:
    """`randn`, with the shape, the dtype and the stride order of `input`."""
    return normal_(blank_like(input, options), generator=generator)


@creation
def randint_like(
    input: Tensor,
    low: int = 0,
    high: int | None = None,
    *,
    generator: Generator | None = None,
    **options: Unpack[LikeOptions],
) -> Tensor:
    """`randint`, with the shape, the dtype and the stride order of `input`."""
    return random_(blank_like(input, options), low, high, generator=generator)
