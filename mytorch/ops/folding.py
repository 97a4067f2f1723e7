"""``nn.functional.unfold`` and ``fold``: the patches of images as columns, and back."""

from __future__ import annotations

from typing import NamedTuple

from mytorch import _dtypes
from mytorch._arguments import not_for
from mytorch._memory_order import contiguous_format
from mytorch._operation import operation
from mytorch._size import Ints, one_or_many
from mytorch._tensor_base import Tensor
from mytorch.autograd.rules import gradient
from mytorch.errors import fault
from mytorch.layout import Shape
from mytorch.ops.padding import pad


def _pair(name: str, value: Ints, least: int) -> tuple[int, ...]:
    numbers = one_or_many(value)
    if len(numbers) not in (1, 2) or min(numbers) < least:
        raise fault("patch_setting", name=name, least=least, given=str(value))
    return numbers * (2 // len(numbers))


class _Patches(NamedTuple):
    kernel: tuple[int, ...]
    dilation: tuple[int, ...]
    padding: tuple[int, ...]
    stride: tuple[int, ...]

    @classmethod
    def checked(cls, kernel_size: Ints, dilation: Ints, padding: Ints, stride: Ints) -> _Patches:
        return cls(
            _pair("kernel_size", kernel_size, 1),
            _pair("dilation", dilation, 1),
            _pair("padding", padding, 0),
            _pair("stride", stride, 1),
        )

    def margins(self) -> list[int]:
        return [self.padding[1]] * 2 + [self.padding[0]] * 2

    def of(self, padded: Tensor) -> Tensor:
        """A view shaped (..., channel, row in patch, column in patch, patch row, patch column)."""
        for kernel, dilation, _, stride in zip(*self, strict=True):
            # Each pass appends a dimension, so the next one to cut is always second to last.
            padded = padded.unfold(-2, (kernel - 1) * dilation + 1, stride)[..., ::dilation]
        return padded.movedim((-2, -1), (-4, -3))


def _check_input(name: str, input: Tensor, inner_dims: int) -> None:
    shape = input._layout.shape
    if len(shape) - inner_dims not in (0, 1) or 0 in shape[-inner_dims:]:
        if name == "unfold" and len(shape) < inner_dims:
            raise fault("unfold_too_few_dims", shape=shape)
        raise fault("patch_input_shape", name=name, ndim=inner_dims, shape=shape)


def _check_dtype(name: str, input: Tensor) -> None:
    if input._dtype._category == _dtypes.INTEGER:
        raise not_for(name, input._dtype)


def _folded(
    grad: Tensor, input_shape: Shape, kernel_size: Ints, dilation: Ints, padding: Ints, stride: Ints
) -> Tensor:
    """Each of `unfold` and `fold` is the other's gradient."""
    return fold(grad, input_shape[-2:], kernel_size, dilation, padding, stride)


@operation("move")
@gradient("Im2ColBackward0", input=_folded)
def unfold(
    input: Tensor, kernel_size: Ints, dilation: Ints = 1, padding: Ints = 0, stride: Ints = 1
) -> Tensor:
    """Copy each patch of (N, C, H, W) images into a column: (N, C * kh * kw, patches).

    >>> torch.nn.functional.unfold(torch.zeros(1, 3, 4, 4), 2).shape
    torch.Size([1, 12, 9])
    """
    patches = _Patches.checked(kernel_size, dilation, padding, stride)
    _check_input("unfold", input, 3)
    windows = patches.of(pad(input, patches.margins()))
    _check_dtype("unfold", input)
    return windows.flatten(-2).flatten(-4, -2).clone(memory_format=contiguous_format)


@operation("other")
@gradient(
    "Col2ImBackward0",
    input=lambda grad, kernel_size, dilation, padding, stride: unfold(
        grad, kernel_size, dilation, padding, stride
    ),
)
def fold(
    input: Tensor,
    output_size: Ints,
    kernel_size: Ints,
    dilation: Ints = 1,
    padding: Ints = 0,
    stride: Ints = 1,
) -> Tensor:
    """Put columns back as patches of images. Where patches overlap, they add up.

    >>> torch.nn.functional.fold(torch.ones(2, 2), (1, 3), (1, 2))
    tensor([[[1., 2., 1.]]])
    """
    patches = _Patches.checked(kernel_size, dilation, padding, stride)
    _check_input("fold", input, 2)
    *batch, length, count = input._layout.shape
    channels, spare = divmod(length, patches.kernel[0] * patches.kernel[1])
    images = input.new_zeros((*batch, channels, *_pair("output_size", output_size, 1)))
    padded = pad(images, patches.margins())
    windows = patches.of(padded)
    if spare or count != windows.size(-2) * windows.size(-1):
        raise fault(
            "fold_patches",
            shape=input._layout.shape,
            rows=windows.size(-2),
            columns=windows.size(-1),
            kernel=patches.kernel,
        )
    _check_dtype("fold", input)
    columns = input.reshape(windows.shape)
    for row in range(patches.kernel[0]):  # one pixel of every patch at a time: those never overlap
        for column in range(patches.kernel[1]):
            windows[..., row, column, :, :].add_(columns[..., row, column, :, :])
    return pad(padded, [-width for width in patches.margins()]).clone(
        memory_format=contiguous_format
    )
