"""``einsum``, built from operations that you know: permute, sum, and a batched matrix product."""

from __future__ import annotations

import re
from collections import Counter
from math import prod
from typing import Any

from mytorch._arguments import tensor_list
from mytorch._operation import operation
from mytorch._tensor_base import Tensor
from mytorch.errors import fault
from mytorch.layout import broadcast_shapes

Label = str | int
"""A letter, or for a dimension inside ``...`` its position counted from the end."""


def _labels(term: str, hidden: int) -> list[Label]:
    if not re.fullmatch(r"[a-zA-Z]*(\.\.\.)?[a-zA-Z]*", term):
        raise fault("einsum_letters", term=term)
    before, dots, after = term.partition("...")
    return [*before, *range(-hidden if dots else 0, 0), *after]


def parse(equation: str, operands: list[Tensor]) -> tuple[list[list[Label]], list[Label]]:
    left, arrow, right = equation.replace(" ", "").partition("->")
    terms = left.split(",")
    if len(terms) != len(operands):
        raise fault(
            "einsum_operand_count", equation=equation, wanted=len(terms), given=len(operands)
        )
    inputs = []
    for term, operand in zip(terms, operands, strict=True):
        inputs.append(_labels(term, operand.ndim - len(term.replace("...", ""))))
        if len(inputs[-1]) != operand.ndim:
            raise fault("einsum_dimensions", term=term, shape=operand._layout.shape)
    seen = Counter(label for labels in inputs for label in labels)
    if not arrow:
        right = "..." + "".join(sorted(k for k, n in seen.items() if n == 1 and isinstance(k, str)))
    output = _labels(right, sum(isinstance(label, int) for label in seen))
    if len(set(output)) != len(output) or not set(output) <= set(seen):
        raise fault("einsum_output", term=right)
    return inputs, output


def align(operand: Tensor, labels: list[Label], order: list[Label]) -> Tensor:
    """A view with one dimension for each label in `order`; those that it lacks have size 1."""
    have: list[Label] = []
    for label in labels:
        if label not in have:
            have.append(label)
            continue
        first, second = have.index(label), len(have)
        if operand.size(first) != operand.size(second):
            raise fault(
                "einsum_repeated",
                label=label,
                first=operand.size(first),
                second=operand.size(second),
            )
        operand = operand.diagonal(0, first, second).movedim(-1, first)
    for label in order:
        if label not in have:
            have.append(label)
            operand = operand.unsqueeze(-1)
    return operand.permute([have.index(label) for label in order])


def _multiply_and_sum(a: Tensor, b: Tensor, summed: list[int]) -> Tensor:
    """``(a * b).sum(summed, keepdim=True)``, without ever storing ``a * b``."""
    if not summed:
        return a * b
    kept = [dim for dim in range(a.ndim) if dim not in summed]
    batch = [dim for dim in kept if a.size(dim) != 1 and b.size(dim) != 1]
    rows = [dim for dim in kept if a.size(dim) != 1 and dim not in batch]
    columns = [dim for dim in kept if a.size(dim) == 1]
    if rows and columns and columns[-1] < rows[0]:  # so that the result is more often contiguous
        a, b, rows, columns = b, a, columns, rows
    sizes = broadcast_shapes(a._layout.shape, b._layout.shape)

    def as_batch(x: Tensor, groups: list[list[int]], unused: list[int]) -> Tensor:
        order = [dim for group in (*groups, unused) for dim in group]
        return x.permute(order).reshape([prod(sizes[dim] for dim in group) for group in groups])

    result = as_batch(a, [batch, rows, summed], columns).bmm(
        as_batch(b, [batch, summed, columns], rows)
    )
    order = [*batch, *rows, *summed, *columns]
    result = result.view([1 if dim in summed else sizes[dim] for dim in order])
    return result.permute([order.index(dim) for dim in range(len(order))])


@operation("product")
def einsum(equation: str, *operands: Any) -> Tensor:
    """Name each dimension with a letter. Letters missing after ``->`` are summed over.

    >>> a, b = torch.ones(2, 3), torch.ones(3, 4)
    >>> torch.einsum("ik,kj->ij", a, b).shape
    torch.Size([2, 4])
    """
    if not isinstance(equation, str):
        raise fault("einsum_sublists")
    if not operands:
        raise fault("einsum_no_operands")
    tensors = tensor_list(operands[0] if isinstance(operands[0], (list, tuple)) else operands)
    inputs, output = parse(equation, tensors)
    others = {label for labels in inputs for label in labels} - set(output)
    order = output + sorted(others, key=lambda label: (isinstance(label, str), label))
    aligned = [align(*pair, order) for pair in zip(tensors, inputs, strict=True)]
    for dim, label in enumerate(order):
        if len(sizes := {each.size(dim) for each in aligned} - {1}) > 1:
            letter = label if isinstance(label, str) else "..."
            raise fault("einsum_sizes", label=letter, sizes=sorted(sizes))
    result, *rest = aligned
    extra = list(range(len(output), len(order)))
    if not rest:
        return result.sum(extra) if extra else result
    while rest:
        other, *rest = rest
        finished = [dim for dim in extra if all(later.size(dim) == 1 for later in rest)]
        shared = [dim for dim in finished if result.size(dim) != 1 and other.size(dim) != 1]
        result, other = (_sum_own(each, finished, shared) for each in (result, other))
        result = _multiply_and_sum(result, other, shared)
    return result.view(result.shape[: len(output)]) if extra else result


def _sum_own(operand: Tensor, finished: list[int], shared: list[int]) -> Tensor:
    own = [dim for dim in finished if dim not in shared and operand.size(dim) != 1]
    return operand.sum(own, keepdim=True) if own else operand
