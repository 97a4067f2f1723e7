"""Instructors' own slips may match the English of an error, as the course's once did."""

import pytest

import mytorch
from autograder.authoring.solutions import try_answer
from autograder.checks.define import Checks, Slip, Text
from mytorch.language import get_language, set_language

LEAF = "w = torch.ones(2, requires_grad=True); "
PHRASES = [
    ("torch.arange(0, 3, -1)", "arange"),
    ("torch.from_numpy(x)", "from_numpy needs"),
    ("x.stride(2)", "out of range"),
    ("x.permute(0)", "permute needs"),
    ("x.squeeze(3)", "IndexError: dimension 3 is out of range"),
    ("torch.cat([x, x], 2)", "dimension 2 is out of range"),
    ("torch.stack([[x]])", "must be a tensor, not list"),
    ("torch.stack([x, x[0]])", "stack needs"),
    ("torch.cat([x, x.t()])", "cannot join"),
    ("torch.cat(x, x)", "expected a list or tuple"),
    ("x.t().view(-1)", "no strides can view"),
    ("x.t().view(-1)", "reshape"),
    ("x[[2]]", "index 2 is out of range for dimension 0"),
    ("x[:, [3]]", "index 3 is out of range for dimension 1"),
    ("x[:, 0, 0, 2, 1]", "the index has 5 dimensions"),
    ("x[[0], [0], [0]]", "the index has 3 dimensions"),
    ("x[:, :0][[0], [0]]", "empty dimension of shape (2, 0)"),
    ("x.index_add(0, torch.tensor([0]), x)", "index_add needs"),
    ("x.index_add(0, torch.tensor([0, 1]), x.long())", "of one dtype"),
    ("x + x.t()", "do not broadcast"),
    ("torch.einsum('ij,ij->i', x, x.t())", "do not broadcast"),
    ("x.long().div_(2)", "cannot be stored in place"),
    ("x.long().mean()", "floating-point"),
    ("bool(x)", "neither true nor false"),
    ("x[: x.long()]", "an index or a size needs exactly one element"),
    ("x @ x", "inner sizes"),
    ("x.as_strided((1, 1), ((1,), (1,)))", "whole numbers, but got (("),
    ("x.as_strided((1,), 1)", "expected a tuple"),
    ("x.unfold(0, 3, 1)", "does not fit a dimension"),
    ("torch.zeros_like((x,))", "tuple"),
    ("x.sum().view(2)", "cannot hold exactly 1 elements"),
    ("x.expand(3, 3)", "cannot expand"),
    ("x.sum().backward()", "does not require grad"),
    (LEAF + "w -= 1", "leaf that requires grad"),
    (LEAF + "y = (w * w).sum(); y.backward(); y.backward()", "a second time"),
    (LEAF + "y = w.exp(); y += 1; y.sum().backward()", "then modified in place"),
    (LEAF + "Short.apply(w).sum().backward()", "but that argument has shape"),
]
SHORT = """
class Short(torch.autograd.Function):
    forward = staticmethod(lambda ctx, x: x * 2)
    backward = staticmethod(lambda ctx, grad: grad[:1])
"""


@pytest.fixture
def korean():
    before = get_language()
    set_language("ko")
    yield
    set_language(before)


@pytest.mark.parametrize(("code", "phrase"), PHRASES)
def test_an_attempts_error_keeps_its_english_in_korean(korean, code, phrase):
    checks, seen = Checks(), []
    slips = [Slip("spy", Text("", ""), when=seen.append)]

    @checks.function(inputs=lambda draw: (mytorch.ones(2, 3),), hints=[], slips=slips, count=1)
    def answer(x):
        return x

    try_answer(checks.exercises["answer"], f"{SHORT}\ndef answer(x): {code}")
    assert phrase in seen[0].error
    assert seen[0].error.isascii()
    assert seen[0].kind.islower(), "it is one of mytorch's, so it has a kind"
