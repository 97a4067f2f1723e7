# mypy: ignore-errors
# ruff: noqa: E731, F821
"""A small tensor library on NumPy, with PyTorch's names."""

import math
from types import SimpleNamespace

import numpy as np

settings = SimpleNamespace(fast=True, grad_enabled=True)


class Largest(tuple):
    values, indices = property(lambda pair: pair[0]), property(lambda pair: pair[1])


class Tensor:
    """A flat storage and a layout. The methods tidy their arguments, and the pieces do the work."""

    requires_grad, grad, grad_fn = False, None, None
    __array_ufunc__ = None  # so that a NumPy number times a tensor is left to __rmul__

    def __init__(self, storage, shape, strides, offset=0):
        self.storage = np.asarray(storage)
        self.shape, self.strides = tuple(map(int, shape)), tuple(map(int, strides))
        self.offset, self.ndim = int(offset), len(self.shape)
        if self.storage.ndim != 1:
            raise ValueError(f"a storage is flat, but this one has shape {self.storage.shape}")
        if len(self.strides) != self.ndim:
            raise ValueError(f"shape {self.shape} needs one stride for each size: {self.strides}")

    # Reading

    def tolist(self):
        return self.storage[list(slots_of(self))].reshape(self.shape).tolist()

    def numpy(self):
        return as_array(self)

    def item(self):
        if self.numel() != 1:
            raise RuntimeError(f"item() needs one element, but the shape is {self.shape}")
        return self.storage[self.offset].item()

    def numel(self):
        return math.prod(self.shape)

    def is_contiguous(self):
        steps = (math.prod(self.shape[dim + 1 :]) for dim in range(self.ndim))
        return all(
            n == 1 or a == b for n, a, b in zip(self.shape, self.strides, steps, strict=True)
        )

    def __len__(self):
        return self.shape[0]

    def __bool__(self):
        return True  # so that `if x.grad:` asks whether there is one

    def size(self, dim=None):
        return self.shape if dim is None else self.shape[dim]

    def stride(self, dim=None):
        return self.strides if dim is None else self.strides[dim]

    def __repr__(self):
        return f"tensor({np.array2string(np.array(self.tolist()), separator=', ', prefix=' ' * 7)})"

    # Views

    def permute(self, *dims):
        dims = tuple(_position(dim, self.ndim) for dim in _sizes(dims))
        if sorted(dims) != list(range(self.ndim)):
            raise RuntimeError(f"{dims} is not an order of {self.ndim} dimensions")
        return run("permute", self, dims)

    def transpose(self, first, second):
        dims = list(range(self.ndim))
        dims[first], dims[second] = dims[second], dims[first]
        return self.permute(dims)

    def t(self):
        return self.permute(list(range(self.ndim))[::-1])

    T = property(t)
    mT = property(lambda self: self.transpose(-2, -1))

    def select(self, dim, index):
        dim = _position(dim, self.ndim)
        return run("select", self, dim, _position(index, self.shape[dim]))

    def __getitem__(self, index):
        parts = index if isinstance(index, tuple) else (index,)
        used = sum(part is not None and part is not ... for part in parts)
        x, dim = self, 0
        for part in parts:
            if part is ...:
                dim += self.ndim - used
            elif part is None:
                x, dim = x.unsqueeze(dim), dim + 1
            elif isinstance(part, slice):
                start, stop, step = part.indices(x.shape[dim])
                if step < 1:
                    raise ValueError("a step must be positive")
                x, dim = run("slice", x, dim, start, max(start, stop), step), dim + 1
            elif isinstance(part, (int, np.integer)):
                x = x.select(dim, part)
            else:
                raise TypeError("an index is made of integers, slices, None and ...")
        return x

    def view(self, *shape):
        if not self.is_contiguous():
            raise RuntimeError("this library's view() needs a contiguous tensor: use reshape()")
        shape = _sizes(shape)
        shape = tuple(self.numel() // -math.prod(shape) if n == -1 else n for n in shape)
        if math.prod(shape) != self.numel() or min(shape, default=0) < 0:
            raise RuntimeError(f"shape {shape} cannot hold {self.numel()} elements")
        return run("view", self, shape)

    def reshape(self, *shape):
        return self.contiguous().view(*shape)

    def flatten(self, start_dim=0):
        return self.reshape(*self.shape[:start_dim], -1)

    def squeeze(self, dim):
        return self.select(dim, 0) if self.shape[dim] == 1 else self

    def expand(self, *shape):
        shape = _sizes(shape)
        shape = tuple(self.shape[d - len(shape)] if n == -1 else n for d, n in enumerate(shape))
        if np.broadcast_shapes(self.shape, shape) != shape:
            raise RuntimeError(f"shape {self.shape} cannot be expanded to {shape}")
        return run("expand", self, shape)

    def unsqueeze(self, dim):
        dims = list(range(1, self.ndim + 1))
        dims.insert(_position(dim, self.ndim + 1), 0)
        return self.expand(1, *self.shape).permute(dims)

    def detach(self):
        return Tensor(self.storage, self.shape, self.strides, self.offset)

    # Copies and writes

    def clone(self):
        return run("clone", self)

    def contiguous(self):
        return self if self.is_contiguous() else self.clone()

    def copy_(self, source):
        source = _like(self, source)
        if settings.grad_enabled and (self.requires_grad or source.requires_grad):
            raise RuntimeError("a write is not recorded in the graph: do it under no_grad()")
        if not source.ndim:  # one number, read again for every element
            source = Tensor(source.storage, self.shape, (0,) * self.ndim, source.offset)
        source = source if source.shape == self.shape else source.expand(self.shape)
        if settings.fast:
            np.copyto(as_array(self), as_array(source).copy())
        else:
            copy_into(self, source)
        return self

    def __setitem__(self, index, source):
        self[index].copy_(source)

    # Arithmetic

    __add__ = __radd__ = lambda a, b: run("add", a, _like(a, b))
    __mul__ = __rmul__ = lambda a, b: run("mul", a, _like(a, b))
    __sub__ = lambda a, b: run("sub", a, _like(a, b))
    __rsub__ = lambda a, b: _like(a, b) - a
    __truediv__ = lambda a, b: run("div", a, _like(a, b))
    __rtruediv__ = lambda a, b: _like(a, b) / a
    __iadd__ = lambda a, b: a.copy_(a + b)
    __isub__ = lambda a, b: a.copy_(a - b)
    __imul__ = lambda a, b: a.copy_(a * b)
    __itruediv__ = lambda a, b: a.copy_(a / b)
    __pow__ = pow = lambda x, power: run("pow", x, float(power))
    __neg__ = neg = lambda x: x * -1
    zero_ = lambda x: x.copy_(0)
    square = lambda x: x * x
    sqrt = lambda x: x**0.5
    exp = lambda x: run("exp", x)
    log = lambda x: run("log", x)
    tanh = lambda x: run("tanh", x)
    relu = lambda x: run("relu", x)

    def sum(self, dim=None, keepdim=False):
        return _reduced("sum", self, dim, keepdim)

    def amax(self, dim=None, keepdim=False):
        return _reduced("amax", self, dim, keepdim)

    def mean(self, dim=None, keepdim=False):
        total = self.sum(dim, keepdim)
        return total / (self.numel() // total.numel())

    def max(self, dim=None, keepdim=False):
        if dim is None:
            return self.amax()
        places = np.argmax(self.tolist(), dim, keepdims=keepdim)
        return Largest((self.amax(dim, keepdim), places))

    def softmax(self, dim):
        weights = (self - self.amax(dim, keepdim=True)).exp()
        return weights / weights.sum(dim, keepdim=True)

    def __matmul__(self, other):
        if other.ndim == 1:
            return (self @ other[:, None])[..., 0]
        if self.ndim == 1:
            return (self[None] @ other)[..., 0, :]
        if self.shape[-1] != other.shape[-2]:
            raise RuntimeError(f"shapes {self.shape} and {other.shape} cannot be multiplied")
        return run("matmul", self, other)


def from_numpy(array):
    """A tensor on the memory of a contiguous array of floats. Any other array is copied."""
    array = np.asarray(array, None if array.dtype.kind == "f" else float, order="C")
    return Tensor(array.reshape(-1), array.shape, [s // array.itemsize for s in array.strides])


def tensor(data, requires_grad=False):
    """A contiguous tensor on a new storage, from a number, nested lists or an array."""
    result = from_numpy(np.array(data, order="C"))
    result.requires_grad = requires_grad
    return result


def zeros(*shape):
    return from_numpy(np.zeros(_sizes(shape)))


def ones(*shape):
    return from_numpy(np.ones(_sizes(shape)))


def _sizes(sizes):
    return tuple(sizes[0]) if len(sizes) == 1 and hasattr(sizes[0], "__iter__") else sizes


def _position(index, size):
    if not -size <= index < size:
        raise IndexError(f"{index} is out of range: it must be from {-size} to {size - 1}")
    return index % size


def _like(x, other):
    if hasattr(other, "storage"):
        return other
    if other is None:
        raise TypeError("expected a tensor or a number, but got NoneType")
    return tensor(np.asarray(other, np.result_type(x.storage.dtype, 1.0)))


def _reduced(name, x, dim, keepdim):
    dims = range(x.ndim) if dim is None else [_position(d, x.ndim) for d in _sizes((dim,))]
    for each in sorted(dims, reverse=True):
        x = run(name, x, each)
        x = x if keepdim else x.reshape(x.shape[:each] + x.shape[each + 1 :])
    return x


# Two engines for the same layouts: the loops, or NumPy's loops through as_array.


def _by_numpy(f, *tensors):
    return from_numpy(np.asarray(f(*map(as_array, tensors))))


def _pairs(f):
    return lambda a, b: _by_numpy(f, a, b) if settings.fast else map_pairs(f, a, b)


def _each(f, x):
    return _by_numpy(f, x) if settings.fast else map_pairs(lambda a, _: f(a), x, x)


def _along(f):
    def reduce(x, dim):
        if settings.fast:
            return _by_numpy(lambda array: f.reduce(array, dim, keepdims=True), x)
        return reduce_dim(f, x, dim)

    return reduce


OPERATIONS = {
    "permute": lambda *args: permute_view(*args),
    "slice": lambda *args: slice_view(*args),
    "select": lambda *args: select_view(*args),
    "view": lambda *args: reshape_view(*args),
    "expand": lambda *args: broadcast_view(*args),
    "clone": lambda x: tensor(as_array(x) if settings.fast else x.tolist()),
    "add": _pairs(np.add),
    "sub": _pairs(np.subtract),
    "mul": _pairs(np.multiply),
    "div": _pairs(np.divide),
    "pow": lambda x, power: _each(lambda a: np.power(a, power), x),
    "exp": lambda x: _each(np.exp, x),
    "log": lambda x: _each(np.log, x),
    "tanh": lambda x: _each(np.tanh, x),
    "relu": lambda x: _each(lambda a: np.maximum(a, 0), x),
    "sum": _along(np.add),
    "amax": _along(np.maximum),
    "matmul": lambda a, b: _by_numpy(np.matmul, a, b) if settings.fast else matrix_product(a, b),
}


def run(name, *args):
    """Every operation goes through here."""
    return OPERATIONS[name](*args)
