"""Every gradient rule, against finite differences and against PyTorch."""

import warnings

import numpy as np
import pytest

import mytorch
from mytorch.autograd.rules import zero
from mytorch.registry import OPERATIONS
from tests.mytorch.gradient_chains import seed_for
from tests.mytorch.moves import UNARY, each

# x and y are (2, 3), between 0.1 and 0.9 and all different; v is (3,), s is 0-d, z is (2, 2, 3, 4).
SMOOTH = [
    *each(
        " ".join(set(UNARY.split()) - {"acosh", "logical_not", "bitwise_not"}),
        "x.OP()",
        "x.clone().OP_()",
    ),
    "(x + 1).acosh()",
    "(x - 0.5).relu() + (x - 0.5).abs()",
    *each(
        "add sub mul div true_divide remainder fmod pow atan2 hypot clamp_min clamp_max",
        "x.OP(v)",
        "x.clone().OP_(y)",
    ),
    *each("maximum minimum logaddexp", "x.OP(v)"),
    *each("+ - * / **", "x OP 2", "2 OP x"),
    "x.sub(v, alpha=3) + x.add(s, alpha=-2) + x.div(v, rounding_mode='floor')",
    "torch.Tensor.__rsub__(x, y)",
    "x.clamp(0.3, 0.6) + x.clamp(y - 0.2, y + 0.1)",
    "x.lerp(y, v) + x.lerp(y, 0.25)",
    "torch.where(mask, x, v)",
    "x.clone().gt_(y)",
    "x.to(torch.float64, copy=True) + x.t().contiguous().t()",
    # Views
    "x.t(), x.T, x.transpose(0, 1), x.swapaxes(0, 1), z.permute(2, 0, -1, 1)",
    "x.view(3, 2), x.t().reshape(6), x[None].squeeze(), torch.squeeze(x.unsqueeze(1), 1)",
    "v.expand(2, 2, 3), x.diagonal(1), z.unfold(3, 2, 1), v.unfold(0, 1, 2)",
    "x.as_strided((2, 2), (1, 1), 1), v.expand(2, 3).as_strided((2,), (2,))",
    "x[1], x[:, ::2], z[0, ..., None, 1:], x.select(1, 2), x.narrow(1, 1, 2)",
    "*x.unbind(1), *x.split(2, 1), *x.split([1, 2], 1), *x.tensor_split(2, 1), *x.chunk(2)",
    "x.clone().t_(), x.clone().unsqueeze_(1).squeeze_(), x.clone().as_strided_((2,), (4,))",
    # Picking, with repeats
    "x[[1, 1, 0]], x[:, ids], x[mask], z[[0, 0], :, [2, 2]], x.masked_select(mask)",
    "x.gather(1, grid), x.take(ids), x.index_select(1, ids), x.take_along_dim(grid, 1)",
    "x.scatter(1, grid[:, 1:], y[:, 1:]), x.scatter(1, grid, 2.0), x.scatter_add(1, grid, y)",
    "x.index_add(1, ids, y, alpha=2), x.index_copy(1, ids[1:], y[:, :2]), x.index_fill(1, ids, s)",
    "x.masked_fill(mask, s), x.clone().masked_fill_(mask, s)",
    "x.masked_scatter(mask, y), x.clone().masked_scatter_(mask, y)",
    "x.t().index_put((ids,), y.t(), accumulate=True)",
    # Writing
    "assigned(x, 0, v), assigned(x, (..., 1), s), assigned(x, mask, s), assigned(x, [1], v)",
    "x.clone().zero_(), x.clone().fill_(s), x.clone().copy_(v), x.clone().fill_diagonal_(2)",
    "x.clone()[:, 1:].mul_(s)._base, torch.zeros_like(x).t()[1].add_(v[1:])._base.t()",
    # Copies
    "torch.cat([x, y, x], 1), torch.stack([x, y], -1), torch.vstack([x, v])",
    "x.repeat(2, 1, 2), x.repeat_interleave(2, 0), x.flip(1), x.roll(1), x.roll(1, 1), x.rot90()",
    "x.tril(), x.triu(1), x.diag(1), v.diag(-1), x.diag_embed(1), x.trace()",
    *each("constant reflect replicate circular", "F.pad(z, (1, 2, -1, 1), 'OP')"),
    "F.unfold(z, 2, padding=1), F.fold(z.flatten(1, 2)[:, :4], (3, 3), 2)",
    # Reductions
    *each(
        "sum mean nansum nanmean prod var std amin amax min max median norm",
        "x.OP()",
        "x.OP(dim=1, keepdim=True)",
    ),
    "x.masked_fill(mask, 0).prod(0), x.masked_fill(mask, 0).cumprod(1), x.sum_to_size(1, 3)",
    "x.norm(1), x.norm(3, 0), x.norm(torch.inf, 1), x.logsumexp(0), x.diff()",
    *each("cumsum cumprod cummax cummin softmax log_softmax sort", "x.OP(1)"),
    "x.topk(2).values, x.kthvalue(2).values, x.mode().values",
    # Layers
    "x.addcmul(y, v, value=2), x.addcdiv(y, v, value=3), x.cross(y), F.embedding(grid, y.t())",
    *each(
        "sum mean prod amax amin",
        "x.scatter_reduce(1, grid, y, 'OP'), x.scatter_reduce(1, grid, y, 'OP', include_self=False)",
    ),
    *each("leaky_relu elu hardtanh silu softplus logsigmoid gelu", "F.OP(4 * x - 2)"),
    "F.gelu(x, approximate='tanh'), F.linear(x, y, v[1:]), torch.addmm(v, y.t(), x), torch.addmm(s, y, x.t(), alpha=2)",
    "F.conv2d(z, z[..., :2, :2] * 2, v[1:], padding=1, stride=(1, 2)), F.conv1d(x, y[:, None, :2], groups=2)",
    "F.max_pool2d(z + torch.rand(48, generator=torch.Generator()).view(z.shape) / 99, 2, 1), F.avg_pool2d(z, 2, 1, 1), F.adaptive_avg_pool2d(z, 2)",
    "F.layer_norm(x, (3,), v, y[0]), F.batch_norm(z, None, None, v[1:], x[:, 0], True)",
    *each(
        "huber_loss smooth_l1_loss binary_cross_entropy binary_cross_entropy_with_logits",
        "F.OP(x, y)",
    ),
    # Products and losses
    "x @ y.t(), x @ v, v @ x.t(), v @ v, z.mT @ v, v @ z, x @ z, z.mT @ x.t(), z[0].bmm(z[1].mT)",
    "s.addmm(x, y.t(), beta=2, alpha=3), v.outer(v), x.inner(y), torch.cdist(x, y)",
    "torch.cdist(z.view(-1, 1)[:26], v[:, None]), torch.cdist(x, y, 1)",
    "torch.einsum('ij,abjk->aki', x, z), torch.tensordot(x, z, ([1], [2]))",
    *each(
        "mean sum none",
        "F.mse_loss(x, y, reduction='OP')",
        "F.cross_entropy(x, ids[1:], reduction='OP')",
    ),
    "F.cross_entropy(x, y, label_smoothing=0.25), F.cross_entropy(z, (z[:, 0] > 0.5).long())",
    "F.cross_entropy(x, ids[1:], v.new_tensor([1, 2, 3]), ignore_index=0, label_smoothing=0.25)",
]
RANDOM = [
    *each(
        "uniform_() normal_() random_(2) bernoulli() bernoulli_(y) exponential_()", "x.clone().OP"
    ),
    "torch.normal(x, y)",
]
UNDEFINED = ["x // y.detach()", "y.detach() // x", "x.unique()", "ids.bincount(v)"]


def assigned(x, index, value):
    copy = x.clone()
    copy[index] = value
    return copy


def leaves(torch):
    numbers = iter(np.random.default_rng(0).permutation(np.linspace(0.1, 0.9, 64)).tolist())
    return [
        torch.tensor(
            np.fromiter(numbers, float, int(np.prod(shape))).reshape(shape), requires_grad=True
        )
        for shape in ((2, 3), (2, 3), (3,), (), (2, 2, 3, 4))
    ]


def function_of(torch, code):
    scope = {
        "torch": torch,
        "F": torch.nn.functional,
        "assigned": assigned,
        "mask": torch.tensor([[True, False, True], [False, False, True]]),
        "ids": torch.tensor([2, 2, 0]),
        "grid": torch.tensor([[2, 2, 0], [1, 1, 0]]),
    }
    compute = eval(f"lambda x, y, v, s, z: ({code},)", scope)
    return lambda *inputs: [r[0] if isinstance(r, tuple) else r for r in compute(*inputs)]


def gradients(torch, code):
    inputs = leaves(torch)
    results = function_of(torch, code)(*inputs)
    grads = torch.autograd.grad(
        results, inputs, list(map(seed_for, results)), materialize_grads=True
    )
    return [grad.numpy() for grad in grads]


@pytest.mark.parametrize("code", sorted(SMOOTH))
def test_the_gradient_agrees_with_finite_differences(code):
    inputs = [
        each.requires_grad_(name in code)
        for each, name in zip(leaves(mytorch), "xyvsz", strict=True)
    ]
    assert mytorch.autograd.gradcheck(function_of(mytorch, code), inputs, rtol=1e-6, atol=1e-6)


def test_the_gradients_agree_with_pytorch(real_torch):
    for code in SMOOTH + RANDOM:
        if "asinh_" in code or "atanh_" in code:  # PyTorch has no gradient for these
            continue
        for ours, theirs in zip(gradients(mytorch, code), gradients(real_torch, code), strict=True):
            np.testing.assert_allclose(ours, theirs, 1e-9, 1e-12, err_msg=code)


@pytest.mark.parametrize("code", UNDEFINED)
def test_an_operation_without_a_gradient_says_so_in_the_backward_pass(code):
    with pytest.raises(RuntimeError, match="has no gradient"):
        gradients(mytorch, code)


def test_no_rule_goes_untested(monkeypatch):
    declared = {op.gradient for op in OPERATIONS.values() if op.gradient}
    unused = {(one.name, rule.argument, rule.function) for one in declared for rule in one.rules}

    def noting(name, rule):
        return rule._replace(
            function=lambda *asked: (
                unused.discard((name, rule.argument, rule.function)) or rule.function(*asked)
            )
        )

    for one in declared:
        monkeypatch.setattr(one, "rules", [noting(one.name, rule) for rule in one.rules])
    for code in SMOOTH + RANDOM:
        gradients(mytorch, code)
    for code in UNDEFINED:
        with pytest.raises(RuntimeError):
            gradients(mytorch, code)
    # An in-place comparison is given a rule of zero for one of its arguments.
    steps = {
        one.name
        for op in OPERATIONS.values()
        if (one := op.gradient) and one.writes and not one.without_rule
    }
    assert (
        len(declared) > 130
        and [one for one in unused if one[0] not in steps or one[2] is not zero] == []
    )


def test_no_operation_drops_a_gradient_that_pytorch_keeps(real_torch):
    """Tries every public name with some likely arguments, so that a new one cannot be forgotten."""

    def tracked(torch, owner, name, arguments):
        x, y, v, s, _ = (leaf.clone() for leaf in leaves(torch))
        scope = {"torch": torch, "F": torch.nn.functional, "x": x, "y": y, "v": v, "s": s}
        try:
            result = eval(f"{owner}.{name}({arguments})", scope)
        except Exception:
            return None
        results = result if isinstance(result, tuple) else [result]
        return [each.requires_grad for each in results if torch.is_tensor(each)]

    owners = {"x": mytorch.Tensor([]), "torch": mytorch, "F": mytorch.nn.functional}
    compared = set()
    for owner, holder in owners.items():
        tries = (
            ["", "0", "y", "0, 1", "y, s"]
            if owner == "x"
            else ["x", "x, 1", "x, y", "[x, y]", "v, v", "x.detach(), y"]
        )
        for name in dir(holder):
            if (
                name.startswith(("_", "set_"))
                or "seed" in name
                or name in ("cuda", "load_ipython_extension")
            ):
                continue
            for arguments in tries:
                with warnings.catch_warnings(action="ignore"):
                    ours = tracked(mytorch, owner, name, arguments)
                    theirs = tracked(real_torch, owner, name, arguments) if ours else None
                if theirs:
                    assert ours == theirs, f"{owner}.{name}({arguments})"
                    compared.add(name)
    assert len(compared) > 280


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64"])
def test_relu_stops_even_a_gradient_that_is_not_finite(dtype, real_torch):
    def gradient_on(torch):
        of, inf, nan = getattr(torch, dtype), torch.inf, torch.nan
        x = torch.tensor([[-1, 0, 2], [nan, 3, -4]], dtype=of, requires_grad=True)
        x.t().relu().backward(torch.tensor([[inf, 1], [nan, -2], [inf, -3]], dtype=of))
        return repr(x.grad)

    assert gradient_on(mytorch) == gradient_on(real_torch)
