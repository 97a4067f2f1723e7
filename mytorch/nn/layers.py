"""The layers that have weights. Each makes them, and hands them to a function of `functional`."""

from __future__ import annotations

import math
from typing import Any

import mytorch
from mytorch._size import Ints, one_or_many
from mytorch._tensor import Tensor
from mytorch.errors import fault
from mytorch.nn import functional as F, init
from mytorch.nn.module import Module
from mytorch.nn.parameter import Parameter
from mytorch.ops.convolution import same_margins
from mytorch.ops.kernel_positions import per_dim


class _Weighted(Module):
    """A weight with a row for each output, and perhaps a bias."""

    def __init__(self, shape: tuple[int, ...], bias: bool, device: Any, dtype: Any) -> None:
        super().__init__()
        self.weight = Parameter(mytorch.empty(shape, device=device, dtype=dtype))
        self.register_parameter(
            "bias", Parameter(self.weight.new_empty(shape[0])) if bias else None
        )
        self.reset_parameters()

    def reset_parameters(self) -> None:
        bound = 1 / math.sqrt(math.prod(self.weight.shape[1:]) or math.inf)
        for parameter in (self.weight, self.bias):
            if parameter is not None:
                init.uniform_(parameter, -bound, bound)


class Linear(_Weighted):
    """``x @ weight.T + bias``, for a weight of shape (out_features, in_features)."""

    def __init__(
        self,
        in_features: int,
        out_features: int,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__((out_features, in_features), bias, device, dtype)
        self.in_features, self.out_features = in_features, out_features

    def forward(self, input: Tensor) -> Tensor:
        return F.linear(input, self.weight, self.bias)

    def extra_repr(self) -> str:
        sizes = f"in_features={self.in_features}, out_features={self.out_features}"
        return f"{sizes}, bias={self.bias is not None}"


class _Convolution(_Weighted):
    _ndim: int

    def __init__(
        self,
        in_channels: int,
        out_channels: int,
        kernel_size: Ints,
        stride: Ints = 1,
        padding: Ints | str = 0,
        dilation: Ints = 1,
        groups: int = 1,
        bias: bool = True,
        padding_mode: str = "zeros",
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        self.kernel_size = per_dim("kernel_size", kernel_size, self._ndim, 1)
        self.stride = per_dim("stride", stride, self._ndim, 1)
        self.dilation = per_dim("dilation", dilation, self._ndim, 1)
        self.padding = (
            padding if isinstance(padding, str) else per_dim("padding", padding, self._ndim, 0)
        )
        if groups < 1 or in_channels % groups or out_channels % groups:
            raise fault("convolution_setting", name="groups", given=groups)
        if padding_mode not in ("zeros", "reflect", "replicate", "circular"):
            raise fault("convolution_setting", name="padding_mode", given=repr(padding_mode))
        if (
            isinstance(padding, str)
            and padding != "valid"
            and (padding != "same" or max(self.stride) > 1)
        ):
            raise fault("convolution_setting", name="padding", given=repr(padding))
        self.in_channels, self.out_channels = in_channels, out_channels
        self.groups, self.padding_mode = groups, padding_mode
        super().__init__(
            (out_channels, in_channels // groups, *self.kernel_size), bias, device, dtype
        )

    def forward(self, input: Tensor) -> Tensor:
        padding: Ints | str = self.padding
        if self.padding_mode != "zeros" and padding != "valid":
            margins = (
                same_margins(self.kernel_size, self.dilation)
                if isinstance(padding, str)
                else [(n, n) for n in one_or_many(padding)]
            )
            input, padding = (
                F.pad(input, [n for pair in margins[::-1] for n in pair], self.padding_mode),
                0,
            )
        convolve = F.conv1d if self._ndim == 1 else F.conv2d
        return convolve(
            input, self.weight, self.bias, self.stride, padding, self.dilation, self.groups
        )

    def extra_repr(self) -> str:
        usual = {"padding": (0,) * self._ndim, "dilation": (1,) * self._ndim, "groups": 1}
        unusual = [f"{n}={getattr(self, n)}" for n in usual if getattr(self, n) != usual[n]]
        unusual += ["bias=False"] * (self.bias is None)
        unusual += [f"padding_mode={self.padding_mode}"] * (self.padding_mode != "zeros")
        sizes = f"{self.in_channels}, {self.out_channels}, kernel_size={self.kernel_size}"
        return ", ".join([sizes, f"stride={self.stride}", *unusual])


class Conv1d(_Convolution):
    """Kernels that slide along signals (N, C, L)."""

    _ndim = 1


class Conv2d(_Convolution):
    """Kernels that slide over images (N, C, H, W). The weight is (out, in, height, width)."""

    _ndim = 2


class Embedding(Module):
    """A table with a row for each word: the result is ``weight[input]``."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        *,
        _weight: Tensor | None = None,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if padding_idx is not None and not -num_embeddings <= padding_idx < num_embeddings:
            raise fault("padding_row", given=padding_idx, rows=num_embeddings)
        self.num_embeddings, self.embedding_dim = num_embeddings, embedding_dim
        self.padding_idx = padding_idx and padding_idx % num_embeddings
        blank = mytorch.empty(num_embeddings, embedding_dim, device=device, dtype=dtype)
        self.weight = Parameter(blank if _weight is None else _weight)
        if _weight is None:
            self.reset_parameters()

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, padding_idx: int | None = None
    ) -> Embedding:
        rows, width = embeddings.shape
        return cls(rows, width, padding_idx, _weight=embeddings).requires_grad_(not freeze)

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        if self.padding_idx is not None:
            init.zeros_(self.weight.detach()[self.padding_idx])

    def forward(self, input: Tensor) -> Tensor:
        return F.embedding(input, self.weight, self.padding_idx)

    def extra_repr(self) -> str:
        padding = "" if self.padding_idx is None else f", padding_idx={self.padding_idx}"
        return f"{self.num_embeddings}, {self.embedding_dim}{padding}"


class _Normalisation(Module):
    """A scale that starts at 1, and a shift that starts at 0."""

    def __init__(self, shape: Ints, weight: bool, bias: bool, device: Any, dtype: Any) -> None:
        super().__init__()
        ones = mytorch.ones(shape, device=device, dtype=dtype)
        self.register_parameter("weight", Parameter(ones) if weight else None)
        self.register_parameter(
            "bias", Parameter(mytorch.zeros_like(ones)) if weight and bias else None
        )

    def reset_parameters(self) -> None:
        for name, parameter in self.named_parameters(recurse=False):
            init.constant_(parameter, name == "weight")


class LayerNorm(_Normalisation):
    """Standardises each sample by its own mean and variance, over the last dimensions."""

    def __init__(
        self,
        normalized_shape: Ints,
        eps: float = 1e-5,
        elementwise_affine: bool = True,
        bias: bool = True,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__(normalized_shape, elementwise_affine, bias, device, dtype)
        self.normalized_shape = one_or_many(normalized_shape)
        self.eps, self.elementwise_affine = eps, elementwise_affine

    def forward(self, input: Tensor) -> Tensor:
        return F.layer_norm(input, self.normalized_shape, self.weight, self.bias, self.eps)

    def extra_repr(self) -> str:
        return (
            f"{self.normalized_shape}, eps={self.eps}, "
            f"elementwise_affine={self.elementwise_affine}, bias={self.bias is not None}"
        )


class _BatchNorm(_Normalisation):
    _forms: tuple[str, ...]

    def __init__(
        self,
        num_features: int,
        eps: float = 1e-5,
        momentum: float | None = 0.1,
        affine: bool = True,
        track_running_stats: bool = True,
        device: Any = None,
        dtype: Any = None,
        *,
        bias: bool = True,
    ) -> None:
        super().__init__(num_features, affine, bias, device, dtype)
        self.num_features, self.eps, self.momentum = num_features, eps, momentum
        self.affine, self.track_running_stats = affine, track_running_stats
        buffers = {
            "running_mean": mytorch.zeros(num_features, dtype=dtype),
            "running_var": mytorch.ones(num_features, dtype=dtype),
            "num_batches_tracked": mytorch.tensor(0),
        }
        for name, buffer in buffers.items():
            self.register_buffer(name, buffer if track_running_stats else None)

    def reset_running_stats(self) -> None:
        for name, buffer in self.named_buffers(recurse=False):
            buffer.fill_(name == "running_var")

    def reset_parameters(self) -> None:
        self.reset_running_stats()
        super().reset_parameters()

    def forward(self, input: Tensor) -> Tensor:
        if all(input.dim() != len(form.split(",")) for form in self._forms):
            raise fault(
                "norm_dimensions",
                name=type(self).__name__,
                forms=", ".join(self._forms),
                shape=tuple(input.shape),
            )
        momentum = self.momentum or 0.0
        if self.training and self.track_running_stats:
            self.num_batches_tracked.add_(1)
            if self.momentum is None:  # every batch so far counts alike
                momentum = 1 / self.num_batches_tracked.item()
        running = self.running_mean, self.running_var
        by_batch = self.training or running[0] is None
        return F.batch_norm(input, *running, self.weight, self.bias, by_batch, momentum, self.eps)

    def extra_repr(self) -> str:
        return (
            f"{self.num_features}, eps={self.eps}, momentum={self.momentum}, affine={self.affine}, "
            f"bias={self.bias is not None}, track_running_stats={self.track_running_stats}"
        )


class BatchNorm1d(_BatchNorm):
    """Standardises each feature: by the batch in training, and by running means in `eval`."""

    _forms = ("(N, C)", "(N, C, L)")


class BatchNorm2d(_BatchNorm):
    """`BatchNorm1d`, for the channels of images."""

    _forms = ("(N, C, H, W)",)
