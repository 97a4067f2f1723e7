"""Writing into a tensor that exists, and the way in-place forms are made from the others."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from inspect import signature
from typing import Any, Concatenate, ParamSpec

import numpy as np

import mytorch
from mytorch._arguments import (
    as_element,
    as_number,
    check_bounds,
    check_overlap,
    description,
    require_same_dtype,
    tensor_list,
)
from mytorch._core import read, relayout, write
from mytorch._dtypes import Number, can_cast, float32, float64
from mytorch._operation import body_of, operation
from mytorch._size import as_ints, checked_shape
from mytorch._storage import TypedStorage, UntypedStorage
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient, unchanged, zero
from mytorch.errors import fault
from mytorch.layout import Layout, contiguous_strides
from mytorch.registry import OPERATIONS
from mytorch.tracing import tensors_in

P = ParamSpec("P")


def in_place(
    compute: Callable[Concatenate[Tensor, P], Tensor],
    *,
    reads_own_elements: bool = True,
    direct: np.ufunc | None = None,
) -> Callable[Concatenate[Tensor, P], Tensor]:
    """The ``_`` form of an operation: compute the result, then store it in the first argument.

    Unless it `reads_own_elements`, one at a time, no argument may share the target's memory.
    Between like floats, the `direct` NumPy function does the same with no result in between.
    """
    op, body, name = OPERATIONS[compute], body_of(compute), f"{compute.__name__}_"
    scales = direct in (np.add, np.subtract)

    def update(input: Tensor, /, *args: P.args, **kwargs: P.kwargs) -> Tensor:
        if direct and len(args) == 1 and (not kwargs or (scales and _only_alpha(kwargs))):
            values = _if_alike(other := args[0], input)
            if values is not None:
                if kwargs and (alpha := kwargs["alpha"]) != 1:
                    values = values * as_element(alpha, input._dtype)
                check_overlap(input, other)
                return write(input, values, None, direct)
        try:
            result = body(input, *args, **kwargs)
        except NotImplementedError:  # PyTorch looks at the dtype last
            check_overlap(input, *args, *kwargs.values(), allow_same=reads_own_elements)
            if reads_own_elements and args:
                _check_fit(name, input, input + args[0])
            raise
        check_overlap(input, *args, *kwargs.values(), allow_same=reads_own_elements)
        _check_fit(name, input, result)
        return write(input, read(result))

    doc = f"Like `{compute.__name__}`, but stores the result in this tensor."
    declare = operation(
        op.kind, name, doc, symbol=f"{op.symbol}=" if op.symbol in ("+", "-", "*", "/") else ""
    )
    return declare(gradient_of(compute).in_place(update, like=body))


def gradient_of(compute: Callable[..., Tensor]) -> gradient:
    """An operation without rules is a comparison or the like. Stored in floats, it is a step."""
    name = compute.__name__.title().replace("_", "")
    return OPERATIONS[compute].gradient or gradient(
        f"{name}Backward0", **dict.fromkeys(signature(compute).parameters, zero)
    )


def _only_alpha(kwargs: dict[str, Any]) -> bool:
    return len(kwargs) == 1 and type(kwargs.get("alpha")) in (int, float)


def _if_alike(other: object, input: Tensor) -> Any:
    """An operand's numbers, if they can be combined with the input's just as they are."""
    of = input._dtype
    if of is not float32 and of is not float64:
        return None
    if isinstance(other, Tensor):
        is_alike = other._dtype is of and other._layout.shape == input._layout.shape
        return read(other) if is_alike else None
    return np.array(other, of._numpy) if type(other) is float else None


def _check_fit(name: str, target: Tensor, result: Tensor) -> None:
    if result._layout.shape != target._layout.shape:
        raise fault(
            "in_place_shape", name=name, result=result._layout.shape, target=target._layout.shape
        )
    if not can_cast(result._dtype, target._dtype):
        raise fault("in_place_dtype", name=name, result=result._dtype, target=target._dtype)


def compute_into(
    out: Any, compute: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Any:
    """``compute(..., out=out)``: the result is stored in `out`, which is resized if it must be."""
    if out is None:
        return compute(*args, **kwargs)
    name, single = compute.__name__, isinstance(out, Tensor)
    targets = [out] if single else tensor_list(out)
    if mytorch.is_grad_enabled() and any(
        each.requires_grad for each in tensors_in((*args, *kwargs.values(), *targets))
    ):
        raise fault("out_requires_grad", name=name)
    if single and {"dtype", "options"} & signature(compute).parameters.keys():
        kwargs = {"dtype": out._dtype} | kwargs
    returned = compute(*args, **kwargs)
    results = tensors_in(returned)
    if len(results) != len(targets):
        raise fault("out_count", name=name, results=len(results), given=len(targets))
    for target, result in zip(targets, results, strict=True):
        if not can_cast(result._dtype, target._dtype):
            raise fault("in_place_dtype", name=name, result=result._dtype, target=target._dtype)
        if target.shape != result.shape:
            _resize(target, result)
        target.copy_(result)
    return out if single else type(returned)(*out) if hasattr(returned, "_fields") else tuple(out)


def _resize(target: Tensor, result: Tensor) -> None:
    if target.numel():
        warnings.warn(
            f"out= had shape {tuple(target.shape)}, and was resized to {tuple(result.shape)}",
            UserWarning,
            stacklevel=4,
        )
    storage, offset = target._storage, target._layout.offset
    if (offset + result.numel()) * target.itemsize <= storage.nbytes():
        target.set_(storage, offset, result.shape)
    else:
        target.set_(mytorch.empty_like(result, dtype=target._dtype))


@operation("other")
@gradient(
    lambda value: "FillBackward3" if mytorch.is_tensor(value) else "FillBackward2",
    input=zero,
    value=unchanged,
).in_place
def fill_(input: Tensor, value: Number | Tensor) -> Tensor:
    """Set every element to one number.

    >>> x = torch.zeros(2, 2)
    >>> _ = x[0].fill_(7)
    >>> x
    tensor([[7., 7.],
            [0., 0.]])
    """
    if isinstance(value, Tensor):
        if value._layout.shape:
            raise fault("fill_many_values", given=description(value))
        return copy_(input, value.clone() if value._storage is input._storage else value)
    return write(input, as_element(value, input._dtype))


@operation("other")
@gradient("ZeroBackward0", input=zero).in_place
def zero_(input: Tensor) -> Tensor:
    """Set every element to 0."""
    return write(input, 0)


@operation("other")
@gradient("CopyBackwards", input=zero, other=unchanged).in_place
def copy_(input: Tensor, other: Tensor | Number, non_blocking: bool = False) -> Tensor:
    """Overwrite the elements with those of `other`, broadcast and cast to fit."""
    if not isinstance(other, Tensor):
        check_overlap(input)
        return write(input, np.array(as_number(other)))
    same = other._storage is input._storage and other._dtype is input._dtype
    if not (same and other._layout == input._layout):
        check_overlap(input, other)
    if other._layout.shape != input._layout.shape:
        other = other.expand(input._layout.shape)
    return write(input, read(other))


@operation("other")
def fill_diagonal_(input: Tensor, fill_value: Number) -> Tensor:
    """Set the elements whose indices are all equal."""
    shape, strides, _ = input._layout
    if len(shape) < 2 or (len(shape) > 2 and len(set(shape)) > 1):
        raise fault("fill_diagonal_shape", shape=shape)
    fill_(input.as_strided((min(shape),), (sum(strides),)), as_number(fill_value))
    return input


@operation("other")
def set_(
    input: Tensor,
    source: Tensor | UntypedStorage | TypedStorage | None = None,
    storage_offset: int | None = None,
    size: Sequence[int] | None = None,
    stride: Sequence[int] | None = None,
) -> Tensor:
    """Point this tensor at another storage, with a layout of your choice.

    >>> numbers = torch.arange(6.0).untyped_storage()
    >>> torch.empty(0).set_(numbers, 1, (2, 2), (2, 1))
    tensor([[1., 2.],
            [3., 4.]])
    """
    if mytorch.is_grad_enabled() and any(
        isinstance(each, Tensor) and each.requires_grad for each in (input, source)
    ):
        raise fault("set_requires_grad")
    if source is None:
        source = input.new_empty(0)
    if isinstance(source, Tensor):
        require_same_dtype("set_", input, source)
        storage, layout = source._storage, source._layout
        if size is not None and not layout.is_contiguous():
            raise fault("set_non_contiguous", layout=layout)
    elif isinstance(source, (UntypedStorage, TypedStorage)):
        if isinstance(source, TypedStorage) and source.dtype is not input._dtype:
            raise fault("set_storage_dtype", source=source.dtype, target=input._dtype)
        storage = source.untyped() if isinstance(source, TypedStorage) else source
        layout = Layout((storage.nbytes() // input._dtype.itemsize,), (1,))
    else:
        raise fault("set_source_type", given=description(source))
    if (storage_offset, size, stride) != (None, None, None):
        shape = checked_shape(as_ints(size))
        strides = as_ints(stride) if stride else contiguous_strides(shape)
        layout = Layout(shape, strides, layout.offset + as_ints((storage_offset,))[0])
    check_bounds(layout, storage, input._dtype)
    input._storage = storage
    return relayout(input, layout)
