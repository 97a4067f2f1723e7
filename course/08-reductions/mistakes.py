"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _shapes(*shapes):
    keys = ("sales.sum(dim=0)", "sales.sum(dim=1)", "weeks.sum(dim=1)")
    return f"predict_reduced_shapes = {dict(zip(keys, shapes, strict=True))}"


def _zero(statement, copy="x.clone()"):
    return f"def zero_row_min(x):\n y = {copy}\n {statement}\n return y"


def _rescale(low, high):
    return f"def rescale_rows(x):\n low, high = {low}, {high}\n return (x - low) / (high - low)"


def _standardize(spread, guard="s[s == 0] = 1"):
    return f"def standardize_columns(x):\n s = {spread}\n {guard}\n return (x - x.mean(0)) / s"


def _softmax(shift, total="e.sum(dim, keepdim=True)"):
    return f"def stable_softmax(x, dim):\n e = (x - {shift}).exp()\n return e / {total}"


def _padded(result, real="torch.arange(x.shape[1]) < n[:, None]"):
    return f"def padded_mean(x, n):\n real = {real}\n return {result}"


def _sum_along(old, new):
    code = """
import itertools
def sum_along(storage, shape, strides, offset, dim):
    dim %= len(shape)
    others = [d for d in range(len(shape)) if d != dim]
    sums = []
    for index in itertools.product(*[range(shape[d]) for d in others]):
        start = offset + sum(i * strides[d] for i, d in zip(index, others))
        sums.append(sum(storage[start + k * strides[dim]] for k in range(shape[dim])))
    return sums, tuple(shape[d] for d in others)
"""
    assert old in code
    return code.replace(old, new)


WRONG = {
    "predict_reduced_shapes": [
        ("value", _shapes((1, 4), (3, 1), (2, 1, 4)), "reduction keeps its axis"),
        ("value", _shapes((4,), (3, 1), (2, 4)), "reduction keeps its axis"),
        ("value", _shapes((3,), (4,), (3,)), "dim as the one that stays"),
        ("value", _shapes(4, 3, (2, 4)), "number for a tuple"),
    ],
    "channel_means": [
        ("error", "def channel_means(x): return x.mean(dim=(0, 2, 3))", "mean without floats"),
        ("shape", "def channel_means(x): return x.float().mean(dim=1)", "channels averaged away"),
        ("shape", "def channel_means(x): return x.float().mean((2, 3))", "a mean for each image"),
        ("shape", "def channel_means(x): return x.float().mean((2, 3)).mean(0).squeeze()"),
        (
            "value",
            "def channel_means(x): return x.float().reshape(x.shape[1], -1).mean(1)",
            "reshaped, not reduced",
        ),
        ("dtype", "def channel_means(x): return x.double().mean((0, 2, 3))"),
        (
            "rule",
            "def channel_means(x): return torch.stack([c.float().mean() for c in x.unbind(1)])",
        ),
        (
            "error",
            "def channel_means(x): return x.float().mean(0).mean(2).mean(3)",
            "dimensions renumbered",
        ),
    ],
    "predict_min_indices": [
        ("value", "predict_min_indices = [3, 1, 0]", "a column number for each row"),
        ("value", "predict_min_indices = [0, 1, 2, 3]", "each column's own number"),
        ("value", "predict_min_indices = [3, 1, 7, 2]", "values for indices"),
    ],
    "accuracy": [
        (
            "error",
            "def accuracy(s, y): return (s.argmax(1) == y).mean().item()",
            "mean without floats",
        ),
        (
            "type",
            "def accuracy(s, y): return (s.argmax(1) == y).float().mean()",
            "tensor for a number",
        ),
        (
            "value",
            "def accuracy(s, y): return (s.argmax(1) == y).sum().item()",
            "count for fraction",
        ),
        (
            "value",
            "def accuracy(s, y): return (s[range(len(y)), y] == s.amax(1)).float().mean().item()",
            "every tie counted",
        ),
        (
            "value",
            "def accuracy(s, y): return (s.argmax(1, keepdim=True) == y).float().mean().item()",
            "guesses in a column",
        ),
        (
            "error",
            "def accuracy(s, y): return (s.max(1) == y).float().mean().item()",
            "pair used as a tensor",
        ),
        (
            "value",
            "def accuracy(s, y): return (s.argmax() == y).float().mean().item()",
            "not one class for each sample",
        ),
        (
            "value",
            "def accuracy(s, y): return (s.amax(1) == y).float().mean().item()",
            "not one class for each sample",
        ),
        (
            "value",
            "def accuracy(s, y): return (s.argmax(0) == y).float().mean().item()",
            "not one class for each sample",
        ),
    ],
    "zero_row_min": [
        ("value", _zero("y[x == x.amin(dim=1, keepdim=True)] = 0"), "every tie zeroed"),
        ("mutated", _zero("y[range(len(x)), x.argmin(dim=1)] = 0", "x"), "input changed"),
        ("error", _zero("y[[0, 1], x.argmin(dim=1)] = 0"), "size from the example"),
        (
            "dtype",
            _zero("y[:] = x\n y[range(len(x)), x.argmin(dim=1)] = 0", "torch.zeros(x.shape)"),
            "default dtype",
        ),
        ("rule", _zero("for i in range(len(x)): y[i, x[i].argmin()] = 0")),
        ("value", _zero("y[:, x.argmin(dim=1)] = 0"), "whole columns zeroed"),
        ("value", _zero("y[x.argmin(dim=0), range(x.shape[1])] = 0"), "minimum of each column"),
        ("value", _zero("y[range(len(x)), -1 - x.flip(1).argmin(dim=1)] = 0")),
        ("value", _zero("y[range(len(x)), x.abs().argmin(dim=1)] = 0")),
        (
            "value",
            _zero("y[torch.arange(len(x)), x.argmin(1, keepdim=True)] = 0"),
            "whole columns zeroed",
        ),
    ],
    "predict_subtracted_means": [
        ("value", "predict_subtracted_means = [[-1, 1], [-1, 1]]", "means stay beside their rows"),
        ("value", "predict_subtracted_means = [[-2., -2.], [2., 2.]]", "column means"),
    ],
    "rescale_rows": [
        (
            "error",
            _rescale("x.min(1, keepdim=True)", "x.max(1, keepdim=True)"),
            "pair used as a tensor",
        ),
        ("value", _rescale("x.min(1).values", "x.max(1).values"), "reduced dimension dropped"),
        ("value", _rescale("x.min()", "x.max()")),
        ("value", _rescale("x.amin(0)", "x.amax(0)")),
    ],
    "standardize_columns": [
        ("value", _standardize("x.std(0)"), "divided by n - 1"),
        ("value", _standardize("x.std(0, correction=0)", "pass"), "constant column"),
        ("value", _standardize("x.std(0, correction=0).clamp(min=1)")),
        ("value", _standardize("x.var(0, correction=0)")),
        (
            "mutated",
            _standardize("x.std(0, correction=0)", "s[s == 0] = 1; x -= x.mean(0)"),
            "input changed",
        ),
        (
            "error",
            _standardize("x.std(0, correction=0)", "if s == 0: s = 1"),
            "one if for every column",
        ),
        (
            "value",
            "def standardize_columns(x):\n s = x.std(0, correction=0)\n return (x - x.mean(0)) / s * (s != 0)",
            "constant column",
        ),
    ],
    "stable_softmax": [
        ("value", _softmax("0"), "not shifted by its own maximum"),
        ("value", _softmax("x.max()"), "not shifted by its own maximum"),
        ("value", _softmax("x.mean(dim, keepdim=True)")),
        ("value", _softmax("x.amin(dim, keepdim=True)")),
        ("error", _softmax("x.max(dim, keepdim=True)"), "pair used as a tensor"),
        ("value", _softmax("x.amax(dim, keepdim=True)", "e.sum(dim)")),
        ("value", _softmax("x.amax(-1, keepdim=True)", "e.sum(-1, keepdim=True)")),
        ("rule", "def stable_softmax(x, dim): return x.softmax(dim)"),
        ("value", _softmax("x.amax(dim)", "e.sum(dim)"), "divided by the wrong sum"),
        ("value", _softmax("x.amax(dim, keepdim=True)", "e.sum()"), "divided by the wrong sum"),
    ],
    "padded_mean": [
        ("value", _padded("(x * real).mean(1)"), "divided by the padded length"),
        ("value", _padded("x.sum(1) / n"), "padding added"),
        (
            "value",
            _padded("(x * real).sum(1) / n", "torch.arange(x.shape[1]) <= n[:, None]"),
            "padding added",
        ),
        ("value", _padded("(x * real).sum(1) / (x * real != 0).sum(1)")),
        ("shape", _padded("(x * real).sum(1, keepdim=True) / n")),
        ("mutated", _padded("x.mul_(real).sum(1) / n"), "input changed"),
        ("rule", _padded("torch.stack([x[i, : n[i]].mean() for i in range(len(x))])")),
        (
            "error",
            _padded("(x * real).sum(1) / n", "torch.arange(x.shape[1]) < n"),
            "lengths as a row",
        ),
        ("value", _padded("(x * real).sum(1) / n", "torch.arange(len(x)) < n[:, None]"), None),
        (
            "error",
            _padded("(x * real).sum(1) / n", "torch.arange(x.shape[1] + 1) < n[:, None]"),
            None,
        ),
        ("error", _padded("x[:, :n].mean(1)"), "a slice for each row"),
    ],
    "sum_along": [
        ("value", _sum_along("offset + ", ""), "offset ignored"),
        ("value", _sum_along("tuple(shape[d] for d in others)", "shape"), "dimension not removed"),
        ("value", _sum_along("dim %= len(shape)", "pass"), "dimension not removed"),
        ("type", _sum_along("tuple(shape[d] for d in others)", "[shape[d] for d in others]")),
        (
            "rule",
            "def sum_along(storage, shape, strides, offset, dim):\n"
            " y = torch.tensor(storage).as_strided(shape, strides, offset).sum(dim)\n"
            " return y.flatten().tolist(), tuple(y.shape)",
        ),
    ],
}

RIGHT = {
    "channel_means": [
        "def channel_means(x): return x.float().mean(3).mean(2).mean(0)",
        "def channel_means(x): return x.sum((0, 2, 3)) / x[:, 0].numel()",
        "def channel_means(x): return x.transpose(0, 1).flatten(1).mean(1, dtype=torch.float32)",
    ],
    "accuracy": [
        "def accuracy(s, y): return (s.max(dim=1)[1] == y).sum().item() / len(y)",
        "def accuracy(s, y): return float(1 - (torch.argmax(s, -1) != y).sum() / len(y))",
    ],
    "zero_row_min": [
        _zero("y[torch.arange(len(x)), x.min(dim=1)[1]] = 0"),
        _zero("y[range(len(x)), x.argmin(dim=1)] = 0"),
        _zero("y[list(range(x.size(0))), torch.min(x, 1).indices] = 0"),
        "def zero_row_min(x): return x.scatter(1, x.argmin(dim=1, keepdim=True), 0)",
        _zero("y.scatter_(1, x.argmin(1).unsqueeze(1), 0)"),
        _zero("y[torch.arange(len(x)), torch.argmin(x, axis=1)] = 0"),
        _zero("_, at = x.min(axis=1)\n y[range(len(x)), at] = 0"),
        _zero("print(x, x.argmin(dim=1))\n y[range(len(x)), x.argmin(dim=1)] = 0\n print(y)"),
        "def zero_row_min(x): return x * (torch.arange(x.shape[1]) != x.argmin(1, keepdim=True))",
    ],
    "predict_subtracted_means": ["predict_subtracted_means = [[-1., -3.], [3., 1.]]"],
    "rescale_rows": [
        _rescale("x.amin(1)[:, None]", "x.amax(1).unsqueeze(1)"),
        _rescale("x.min(-1, True)[0]", "x.max(-1, True)[0]"),
    ],
    "standardize_columns": [
        _standardize("((x - x.mean(0)) ** 2).mean(0, keepdim=True).sqrt()"),
        _standardize("x.std(0, unbiased=False) + 1e-5", "pass"),
        "def standardize_columns(x):\n"
        " s = x.std(dim=0, correction=0)\n y = (x - x.mean(0)) / s\n y[:, s == 0] = 0\n return y",
    ],
    "stable_softmax": [
        _softmax("x.max(dim).values.unsqueeze(dim)", "e.sum(dim).unsqueeze(dim)"),
        "def stable_softmax(x, dim): return (x - x.logsumexp(dim, keepdim=True)).exp()",
    ],
    "padded_mean": [
        _padded("torch.where(real, x, 0).sum(-1) / real.sum(-1)"),
        _padded("(x * real.float()).sum(1) / n.float()"),
        "def padded_mean(x, n): return x.cumsum(1)[range(len(x)), n - 1] / n",
        "def padded_mean(x, n):\n"
        " y = x.clone()\n y[torch.arange(x.shape[1]) >= n.view(-1, 1)] = 0\n return y.sum(1) / n",
    ],
    "sum_along": [
        _sum_along("dim %= len(shape)", "if dim < 0: dim += len(shape)"),
        """
from itertools import product
from mytorch.layout import Layout, wrap_dim
def sum_along(storage, shape, strides, offset, dim):
    dim = wrap_dim(dim, len(shape))
    parts = [Layout(shape, strides, offset).select(dim, k) for k in range(shape[dim])]
    indices = product(*map(range, parts[0].shape))
    return [sum(storage[part.address(i)] for part in parts) for i in indices], parts[0].shape
""",
    ],
}
