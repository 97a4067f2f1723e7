"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _outcomes(*answers):
    lines = (
        "g.t().view(2, 3, 4)",
        "g[:, :3].view(12)",
        "g[::2].flatten()",
        "g[:, ::3].reshape(8)",
        "g.t().contiguous().view(24)",
    )
    return f"predict_view_copy_error = {dict(zip(lines, answers, strict=True))}"


_FILL = """
from math import prod
def fill_shape(shape, numel):
    if {two}:
        raise RuntimeError
    filled = tuple(numel // abs(prod(shape)) if n == -1 else n for n in shape)
    if {count}:
        raise RuntimeError
    return filled
"""
_RUNS = """
def find_runs(shape, strides):
    runs = [(shape[-1], strides[-1])]
    for i in range(len(shape) - 2, -1, -1):
        if strides[i] == {needed}:
            runs[-1] = (runs[-1][0] * shape[i], runs[-1][1])
        else:
            runs.append((shape[i], strides[i]))
    return {result}
"""
_NEEDED = "shape[i + 1] * strides[i + 1]"
_ROW_MAJOR = "tuple(prod(new[i + 1:]) for i in range(len(new)))"
_LAYOUT = "from math import prod\nfrom mytorch.layout import Layout\n"

WRONG = {
    "predict_view_order": [
        ("value", "predict_view_order = [[11, 21], [12, 22], [13, 23]]", "view transposes"),
    ],
    "flat_views": [
        (
            "shape",
            "def flat_views(x): return x.view(-1), x.view(-1, 1), x.view(len(x), -1)",
            "column for row",
        ),
        (
            "shape",
            "def flat_views(x): return x.view(-1), x.view(1, -1), x.view(-1, x.shape[-1])",
            "last dimension kept",
        ),
        ("error", "def flat_views(x): return x.view(24), x.view(1, 24), x.view(2, 12)"),
        (
            "aliasing",
            "def flat_views(x): return x.view(-1), x.view(1, -1), x.clone().view(len(x), -1)",
        ),
    ],
    "predict_stepped_view": [
        ("value", 'predict_stepped_view = "error"', "view needs contiguous"),
        ("value", "predict_stepped_view = [[10, 11, 12], [13, 14, 15]]", "view reads the storage"),
    ],
    "predict_reshape_write": [
        ("value", "predict_reshape_write = [[1, 2, 3], [4, 5, 6]]", "reshape always copies"),
        ("value", "predict_reshape_write = [[70, 2, 3], [4, 5, 90]]", "reshape never copies"),
    ],
    "predict_view_copy_error": [
        ("value", _outcomes("error", "error", "copy", "copy", "copy"), "judged by contiguity"),
        ("value", _outcomes("view", "error", "copy", "view", "view"), "only the last call"),
    ],
    "zero_every": [
        (
            "value",
            "def zero_every(x, k):\n y = x.clone()\n y.flatten()[::k] = 0\n return y",
            "write still lost",
        ),
        (
            "mutated",
            "def zero_every(x, k):\n y = x.contiguous()\n y.view(-1)[::k] = 0\n return y",
            "not always a copy",
        ),
        (
            "error",
            "def zero_every(x, k):\n y = x.clone()\n y.view(-1)[::k] = 0\n return y",
            "clone is not contiguous",
        ),
        (
            "shape",
            "def zero_every(x, k):\n y = x.clone().reshape(-1)\n y[::k] = 0\n return y",
            "left flat",
        ),
    ],
    "unscramble": [
        (
            "shape",
            "def unscramble(b):\n c, h, w = b.shape\n return b.reshape(h, w, c)",
            "stopped at the original",
        ),
        (
            "value",
            "def unscramble(b): return b.permute(1, 2, 0).reshape(b.shape)",
            "permuted first",
        ),
        (
            "error",
            "def unscramble(b):\n c, h, w = b.shape\n return b.view(h, w, c).permute(2, 0, 1)",
            "view of any strides",
        ),
        (
            "value",
            "def unscramble(b):\n c, h, w = b.shape\n return b.reshape(w, h, c).permute(2, 1, 0)",
        ),
        (
            "error",
            "def unscramble(b):\n c, h, w = b.shape\n return b.reshape(h, w, 3).permute(2, 0, 1)",
        ),
        (
            "shape",
            "def unscramble(b):\n c, h, w = b.shape\n return b.reshape(h, w, c).transpose(0, 2)",
            "height and width swapped",
        ),
        (
            "shape",
            "def unscramble(b):\n c, h, w = b.shape\n return b.reshape(h, w, c).permute(1, 2, 0)",
            "permuted the other way",
        ),
    ],
    "split_heads": [
        (
            "value",
            "def split_heads(x, n): return x.reshape(len(x), n, x.shape[1], -1)",
            "straight to the final shape",
        ),
        (
            "value",
            "def split_heads(x, n): return x.view(*x.shape[:2], -1, n).permute(0, 3, 1, 2)",
            "heads dealt like cards",
        ),
        (
            "aliasing",
            "def split_heads(x, n): return x.contiguous().view(*x.shape[:2], n, -1).transpose(1, 2)",
            "needless copy",
        ),
        ("shape", "def split_heads(x, n): return x.view(*x.shape[:2], n, -1)", "split only"),
    ],
    "reshape_practice": [
        ("value", "def reshape_practice(x): return x.view(3, 8)", "plain view"),
        (
            "rule",
            "def reshape_practice(x): return torch.cat([x[:12].view(3, 4), x[12:].view(3, 4)], 1)",
        ),
        (
            "rule",
            "def reshape_practice(x):\n y = torch.zeros(3, 8, dtype=x.dtype)\n"
            " for i in range(24): y[i % 12 // 4, i // 12 * 4 + i % 4] = x[i]\n return y",
        ),
        (
            "value",
            "def reshape_practice(x): return torch.arange(24).view(2, 3, 4).transpose(0, 1).reshape(3, 8)",
            "values from the example",
        ),
        (
            "error",
            "def reshape_practice(x): return x.view(2, 3, 4).transpose(0, 1).view(3, 8)",
            "merged with view",
        ),
        (
            "value",
            "def reshape_practice(x): return x.view(3, 2, 4).transpose(0, 1).reshape(3, 8)",
            "split in the order of the result",
        ),
    ],
    "fill_shape": [
        (
            "value",
            _FILL.format(two="False", count="prod(filled) != numel"),
            "two unknowns accepted",
        ),
        ("value", _FILL.format(two="shape.count(-1) > 1", count="False"), "count not checked"),
        (
            "value",
            _FILL.format(two="shape.count(-1) > 1", count="numel % abs(prod(shape))"),
            "count not checked",
        ),
        (
            "rule",
            "def fill_shape(shape, numel): return tuple(torch.zeros(numel).view(shape).shape)",
        ),
        (
            "type",
            _FILL.format(two="shape.count(-1) > 1", count="prod(filled) != numel").replace(
                "//", "/"
            ),
            "float size",
        ),
    ],
    "find_runs": [
        ("value", _RUNS.format(needed=_NEEDED, result="runs[::-1]"), "first to last"),
        ("value", _RUNS.format(needed=_NEEDED, result="runs[:-1]"), "unfinished run dropped"),
        ("value", _RUNS.format(needed="runs[-1][0]", result="runs")),
        (
            "rule",
            _LAYOUT
            + "def find_runs(a, b): return [(r.length, r.step) for r in Layout(a, b).runs()]",
        ),
        (
            "value",
            _RUNS.format(needed=_NEEDED, result="runs").replace("runs[-1][1]", "strides[i]"),
            "step of the outer dimension",
        ),
    ],
    "view_strides": [
        (
            "value",
            _LAYOUT + f"def view_strides(shape, strides, new): return {_ROW_MAJOR}",
            "contiguous strides",
        ),
        (
            "type",
            _LAYOUT + "def view_strides(shape, strides, new):\n"
            " if len(Layout(shape, strides).runs()) == 1:\n"
            f"  return tuple(strides[-1] * n for n in {_ROW_MAJOR})",
            "view refused",
        ),
        (
            "type",
            _LAYOUT + "def view_strides(shape, strides, new):\n"
            f" return tuple(strides[-1] * n for n in {_ROW_MAJOR})",
            "across two runs",
        ),
        (
            "rule",
            _LAYOUT + "def view_strides(shape, strides, new):\n"
            " found = Layout(shape, strides).view(new)\n return found and found.strides",
        ),
        (
            "value",
            _LAYOUT
            + "def view_strides(shape, strides, new):\n found = Layout(shape, strides).view(new)\n return found and found.strides[::-1]",
            "strides reversed",
        ),
        (
            "error",
            _LAYOUT
            + "def view_strides(shape, strides, new):\n for n, step in Layout(shape, strides).runs(): pass",
            "runs unpacked",
        ),
    ],
}

RIGHT = {
    "flat_views": [
        "def flat_views(x): return x.flatten(), x.flatten().unsqueeze(0), x.flatten(1)",
        "def flat_views(x):\n n = x.numel()\n return x.reshape(n), x.view(1, n), x.view(len(x), n // len(x))",
    ],
    "zero_every": [
        "def zero_every(x, k):\n y = x.clone().contiguous()\n y.view(-1)[::k] = 0\n return y",
        "def zero_every(x, k):\n y = x.contiguous().clone()\n y.reshape(-1)[::k] = 0\n return y",
        "def zero_every(x, k):\n y = x.clone().flatten()\n y[::k] = 0\n return y.reshape(x.shape)",
    ],
    "unscramble": [
        "def unscramble(b): return b.reshape(-1, len(b)).T.reshape(b.shape)",
        "def unscramble(b):\n c, h, w = b.shape\n return b.contiguous().view(h, w, c).movedim(2, 0).contiguous()",
    ],
    "split_heads": [
        "def split_heads(x, n): return x.reshape(x.size(0), x.size(1), n, -1).permute(0, 2, 1, 3)",
        "def split_heads(x, n): return x.unflatten(-1, (n, -1)).swapaxes(1, 2)",
        "def split_heads(x, n): return x.mT.view(len(x), n, -1, x.shape[1]).mT",
    ],
    "reshape_practice": [
        "def reshape_practice(x): return x.view(2, 3, 4).permute(1, 0, 2).contiguous().view(3, 8)",
        "def reshape_practice(x): return x.view(2, 12).T.reshape(3, 4, 2).permute(0, 2, 1).flatten(1)",
        "def reshape_practice(x): return x.view(6, 4).T.reshape(8, 3).T.reshape(3, 4, 2).mT.reshape(3, 8)",
        "def reshape_practice(x):\n y = torch.transpose(torch.reshape(x, (2, -1, 4)), 0, 1)\n print(y)\n return y.reshape(3, -1)",
    ],
    "fill_shape": [_FILL.format(two="shape.count(-1) > 1", count="prod(filled) != numel")],
    "find_runs": [_RUNS.format(needed=_NEEDED, result="runs")],
    "view_strides": [
        """
from itertools import product
from math import prod
def view_strides(shape, strides, new):
    def slots(sizes, steps):
        return [sum(i * s for i, s in zip(index, steps)) for index in product(*map(range, sizes))]
    old = slots(shape, strides)
    guess = tuple(old[prod(new[i + 1:])] for i in range(len(new)))
    return guess if slots(new, guess) == old else None
""",
    ],
}
