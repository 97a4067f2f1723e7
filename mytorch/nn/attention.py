"""Multi-head attention: four linear layers, with views and one softmax between them."""

from __future__ import annotations

from typing import Any

import mytorch
from mytorch._tensor import Tensor
from mytorch.errors import fault
from mytorch.nn import functional as F, init
from mytorch.nn.layers import Linear
from mytorch.nn.module import Module
from mytorch.nn.parameter import Parameter


class NonDynamicallyQuantizableLinear(Linear):
    """A `Linear`, under the name that PyTorch prints here."""


class MultiheadAttention(Module):
    """Attention in several heads side by side, each with its own share of the features.

    Sequences are (T, N, features), or (N, T, features) with `batch_first`. Here True in a mask
    means "may not look", the opposite of `scaled_dot_product_attention`.
    """

    def __init__(
        self,
        embed_dim: int,
        num_heads: int,
        dropout: float = 0.0,
        bias: bool = True,
        *,
        kdim: int | None = None,
        vdim: int | None = None,
        batch_first: bool = False,
        device: Any = None,
        dtype: Any = None,
    ) -> None:
        super().__init__()
        if num_heads < 1 or embed_dim % num_heads:
            raise fault("heads", features=embed_dim, heads=num_heads)
        self.embed_dim, self.kdim, self.vdim = embed_dim, kdim or embed_dim, vdim or embed_dim
        self.num_heads, self.head_dim = num_heads, embed_dim // num_heads
        self.dropout, self.batch_first = dropout, batch_first

        def blank(*shape: int) -> Parameter:
            return Parameter(mytorch.zeros(shape, device=device, dtype=dtype))

        # If they are equally wide, the weights for queries, keys and values are stacked in one.
        stacked = self.kdim == self.vdim == embed_dim
        self.register_parameter(
            "in_proj_weight", blank(3 * embed_dim, embed_dim) if stacked else None
        )
        for name, width in zip("qkv", (embed_dim, self.kdim, self.vdim), strict=True):
            self.register_parameter(
                f"{name}_proj_weight", None if stacked else blank(embed_dim, width)
            )
        self.register_parameter("in_proj_bias", blank(3 * embed_dim) if bias else None)
        self.out_proj = NonDynamicallyQuantizableLinear(embed_dim, embed_dim, bias, device, dtype)
        for name, parameter in self.named_parameters():
            if name.endswith("_proj_weight"):
                init.xavier_uniform_(parameter)
            elif name.endswith("bias"):
                init.zeros_(parameter)

    def forward(
        self,
        query: Tensor,
        key: Tensor,
        value: Tensor,
        key_padding_mask: Tensor | None = None,
        need_weights: bool = True,
        attn_mask: Tensor | None = None,
        average_attn_weights: bool = True,
        is_causal: bool = False,
    ) -> tuple[Tensor, Tensor | None]:
        """The result, shaped like `query`, and how much each query looked at each key."""
        self._check(query, key, value)
        if is_causal and attn_mask is None:
            raise fault("causal_without_mask")
        alone = query.ndim == 2
        q, k, v = (self._heads(each) for each in self._projected(query, key, value))
        mask = self._mask(attn_mask, key_padding_mask, q, k)
        chance, weights = self.dropout * self.training, None
        if need_weights:
            scores = (q * self.head_dim**-0.5) @ k.mT
            weights = F.dropout((scores if mask is None else scores + mask).softmax(-1), chance)
            mixed = weights @ v
            weights = weights.mean(1) if average_attn_weights else weights
        else:
            mixed = F.scaled_dot_product_attention(q, k, v, mask, chance)
        result = self.out_proj(mixed.permute(2, 0, 1, 3).flatten(2))  # the heads side by side again
        if alone:
            return result.squeeze(1), None if weights is None else weights.squeeze(0)
        return result.transpose(0, 1) if self.batch_first else result, weights

    def _check(self, *sequences: Tensor) -> None:
        query, key, value = shapes = [tuple(each.shape) for each in sequences]
        wanted, batch = (self.embed_dim, self.kdim, self.vdim), int(not self.batch_first)
        if (
            {len(shape) for shape in shapes} not in ({2}, {3})
            or tuple(shape[-1] for shape in shapes) != wanted
            or key[:-1] != value[:-1]
            or (len(query) == 3 and query[batch] != key[batch])
        ):
            raise fault("attention_inputs", wanted=wanted, shapes=shapes)

    def _projected(self, query: Tensor, key: Tensor, value: Tensor) -> tuple[Tensor, ...]:
        stacked, bias = self.in_proj_weight, self.in_proj_bias
        if stacked is not None and query is key is value:
            return F.linear(query, stacked, bias).chunk(3, -1)
        apart = self.q_proj_weight, self.k_proj_weight, self.v_proj_weight
        weights = apart if stacked is None else stacked.chunk(3)
        biases = [None] * 3 if bias is None else bias.chunk(3)
        return tuple(map(F.linear, (query, key, value), weights, biases))

    def _heads(self, sequence: Tensor) -> Tensor:
        """A view shaped (N, heads, T, features of one head)."""
        split = sequence.unflatten(-1, (self.num_heads, self.head_dim))
        if sequence.ndim == 2:
            return split.transpose(0, 1).unsqueeze(0)
        return split.transpose(1, 2) if self.batch_first else split.permute(1, 2, 0, 3)

    def _mask(
        self, by_pair: Tensor | None, by_key: Tensor | None, q: Tensor, k: Tensor
    ) -> Tensor | None:
        """Both masks as one, to add to scores (N, heads, queries, keys)."""
        count, heads, queries, keys, mask = len(q), self.num_heads, q.size(2), k.size(2), None
        if by_pair is not None:
            wanted = (queries, keys) if by_pair.ndim == 2 else (count * heads, queries, keys)
            if by_pair.shape != wanted:
                raise fault(
                    "attention_mask", name="attn_mask", wanted=wanted, given=tuple(by_pair.shape)
                )
            mask = F.added_mask(
                by_pair if by_pair.ndim == 2 else by_pair.unflatten(0, (count, heads)), q.dtype
            )
        if by_key is not None:
            if mytorch.atleast_2d(by_key).shape != (count, keys):
                raise fault(
                    "attention_mask",
                    name="key_padding_mask",
                    wanted=(count, keys),
                    given=tuple(by_key.shape),
                )
            padding = F.added_mask(by_key, q.dtype).reshape(count, 1, 1, keys)
            mask = padding if mask is None else mask + padding
        return mask
