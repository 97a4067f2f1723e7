import random

import pytest
from hypothesis import given, settings, strategies as st

import mytorch
from mytorch.registry import OPERATIONS
from tests.mytorch import chains
from tests.mytorch.gradient_chains import GradientChain


@settings(max_examples=2000)
@given(st.randoms(use_true_random=False))
def test_random_chains_agree_with_pytorch(real_torch, rng):
    chains.run_chain(real_torch, rng)


def test_gradients_and_their_errors_agree_with_pytorch(real_torch):
    for seed in range(1500):
        chains.run_chain(real_torch, random.Random(seed), GradientChain)


def test_the_comparison_notices_a_wrong_gradient(real_torch, monkeypatch):
    gradient = OPERATIONS[mytorch.exp].gradient
    monkeypatch.setattr(
        gradient, "rules", [gradient.rules[0]._replace(function=lambda grad, result: grad)]
    )
    chain = GradientChain(real_torch, random.Random(0))
    chain.define("torch.ones(2, requires_grad=True)")
    with pytest.raises(chains.Mismatch, match="gradient"):
        chain.attempt("t0.exp().sum().backward()")


def test_the_comparison_notices_a_wrong_stride(real_torch, monkeypatch):
    monkeypatch.setattr(mytorch.Tensor, "clone", lambda x, **_: x.flatten().repeat(1).view(x.shape))
    chain = chains.Chain(real_torch, random.Random(0))
    chain.step("torch.zeros(2, 3).t()")
    try:
        chain.step("t0.clone()")
    except chains.Mismatch as mismatch:
        assert mismatch.kind == "strides"
    else:
        raise AssertionError("a row-major clone of a transpose went unnoticed")
