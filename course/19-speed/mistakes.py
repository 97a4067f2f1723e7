"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _predicted(name, keys, *values):
    return f"{name} = {dict(zip(keys, values, strict=True))}"


_BYTES = (
    "predict_new_bytes",
    ["x[:2]", "x[[0, 1]]", "x.contiguous()", "x.reshape(-1)", "x.t().reshape(-1)"],
)
_LINES = ("predict_lines", ["x[0].sum()", "x[:, 0].sum()", "x[:, :32].sum()", "x[:, ::2].sum()"])
_WALKS = ("predict_walks", ["x.t() + x.t()", "x.t().abs()", "x.sum(dim=0)", "x.t() * 2 + x"])
_PATH = "def path_length(p):\n s = p[1:] - p[:-1]\n "
_FORECAST = "def forecast(s, m, days):\n "
_COUNT = "def count_lines(size, stride, offset, per_line): return "
_CITY = "def city_distances(a, b):\n "


def _filled(dtype="s.dtype", first="h[0] = s", days="days", tomorrow="h[d] @ m", result="h"):
    return (
        f"{_FORECAST}h = torch.zeros(days + 1, len(s), dtype={dtype})\n {first}\n"
        f" for d in range({days}): h[d + 1] = {tomorrow}\n return {result}"
    )


def _summed(dtype="a.dtype", turn="out += gaps.abs()", result="out"):
    return (
        f"{_CITY}out = torch.zeros(len(a), len(b), dtype={dtype})\n for k in range(a.shape[1]):\n"
        f"  gaps = a[:, k, None] - b[:, k]\n  {turn}\n return {result}"
    )


WRONG = {
    "predict_new_bytes": [
        ("value", _predicted(*_BYTES, 0, 100, 0, 0, 5000), "elements for bytes"),
        ("value", _predicted(*_BYTES, 0, 400, 20000, 0, 20000), "contiguous always copies"),
    ],
    "predict_operations": [
        ("value", 'predict_operations = {"by_loop": 2000, "whole": 2}', "indexing is free"),
    ],
    "path_length": [
        ("value", _PATH + "return (s**2).sum().sqrt()", "one root for all"),
        ("shape", _PATH + "return (s**2).sum(1).sqrt()", "steps not added"),
        ("value", _PATH + "return (s**2).sum(0).sqrt().sum()", "summed over the steps first"),
        ("rule", _PATH + "return sum(row.norm() for row in s)"),
        ("value", _PATH + "return (s**2).sum()", "no root"),
        ("value", _PATH + "return (s**2).sqrt().sum()", "coordinates apart"),
        ("value", _PATH + "return (p - p.roll(1, 0)).norm(dim=1).sum()", "back to the start"),
        ("type", _PATH + "return s.norm(dim=1).sum().item()", "a Python number"),
    ],
    "predict_rows_copied": [
        ("value", 'predict_rows_copied = {"n = 4": 4, "n = 100": 100}', "cat as append"),
        ("value", 'predict_rows_copied = {"n = 4": 6, "n = 100": 4950}', "new row left out"),
    ],
    "forecast": [
        (
            "rule",
            _FORECAST + "r = [s]\n h = s[None]\n for _ in range(days):\n"
            "  r.append(r[-1] @ m)\n  h = torch.stack(r)\n return h",
        ),
        (
            "shape",
            _FORECAST + "h = s.new_zeros(days, len(s))\n for d in range(days):\n"
            "  s = s @ m\n  h[d] = s\n return h",
            "a day short",
        ),
        (
            "dtype",
            _FORECAST + "h = torch.zeros(days + 1, len(s))\n for d in range(days + 1):\n"
            "  h[d] = s\n  s = s @ m\n return h",
        ),
        (
            "value",
            _FORECAST
            + "r = [s]\n for _ in range(days): r.append(m @ r[-1])\n return torch.stack(r)",
        ),
        (
            "rule",
            _FORECAST + "h, m = np.asarray(s)[None], np.asarray(m)\n"
            " for _ in range(days): h = np.vstack([h, h[-1] @ m])\n return torch.tensor(h)",
        ),
        ("error", _filled(dtype="None"), "float32 by default"),
        ("value", _filled(tomorrow="m @ h[d]"), "moves on the left"),
        ("value", _filled(tomorrow="s @ m"), "always from the start"),
        ("value", _filled(first="pass"), "start not written"),
        ("value", _filled(days="days - 1"), "last day blank"),
        ("shape", _filled(result="torch.cat(list(h))"), "joined end to end"),
    ],
    "predict_lines": [("value", _predicted(*_LINES, 4, 64, 128, 128), "gaps are free")],
    "count_lines": [
        ("value", _COUNT + "len({i * stride // per_line for i in range(size)})", "offset ignored"),
        (
            "value",
            _COUNT + "(offset + (size - 1) * stride) // per_line - offset // per_line + 1",
            "skipped lines counted",
        ),
        (
            "value",
            _COUNT + "len([(offset + i * stride) // per_line for i in range(size)])",
            "elements counted",
        ),
        ("rule", _COUNT + "len(((offset + torch.arange(size) * stride) // per_line).unique())"),
        (
            "value",
            _COUNT + "len({(offset + i * stride) % per_line for i in range(size)})",
            "place within the line",
        ),
        (
            "error",
            _COUNT + "len({n // per_line for n in range(offset, offset + size * stride, stride)})",
            "a range with step 0",
        ),
    ],
    "predict_walks": [
        (
            "value",
            _predicted(*_WALKS, "across", "across", "across", "across"),
            "a transpose is always slow",
        ),
        ("value", _predicted(*_WALKS, "along", "along", "along", "along")),
    ],
    "by_column": [
        ("value", "def by_column(t): return t.t().contiguous()", "left transposed"),
        ("aliasing", "def by_column(t): return t.t().t()", "not laid out by column"),
        ("aliasing", "def by_column(t): return t.t().contiguous().t().clone()", "needless copy"),
        ("aliasing", "def by_column(t): return t.t().contiguous().t().contiguous()"),
        ("value", "def by_column(t): return t.t().contiguous().view(t.shape)", "elements moved"),
        (
            "aliasing",
            "def by_column(t): return t if t.stride(0) == 1 else t.t().contiguous().t()",
            "not laid out by column",
        ),
    ],
    "predict_broadcast_bytes": [
        (
            "value",
            'predict_broadcast_bytes = {"stretched": 4000000, "gaps": 4000000, "totals": 80000}',
            "expand copies",
        ),
    ],
    "city_distances": [
        ("rule", _CITY + "return (a[:, None] - b).abs_().sum(2)"),
        (
            "rule",
            _CITY + "return torch.stack([(p - b).abs().sum(1) for p in a])",
        ),
        ("value", _CITY + "return (a.sum(1)[:, None] - b.sum(1)).abs()"),
        ("rule", _CITY + "return torch.cdist(a, b, p=1)"),
        (
            "rule",
            _CITY + "return torch.tensor(abs(np.asarray(a)[:, None] - np.asarray(b)).sum(2))",
        ),
        ("dtype", _summed(dtype="None"), "float32 by default"),
        ("value", _summed(turn="out += gaps"), "no abs"),
        ("value", _summed(turn="out += gaps", result="out.abs()"), "abs after the sum"),
        ("value", _summed(turn="out = gaps.abs()"), "last coordinate only"),
    ],
}

# Answers that are wrong only on an edge: a size of 1, equal sizes, a view or a second call.
WRONG["path_length"] += [
    ("value", _PATH + "return (s[:, :3]**2).sum(1).sqrt().sum()"),
    ("value", _PATH + "return ((s**2).sum(1) + 1e-6).sqrt().sum()"),
]
WRONG["forecast"] += [
    (
        "error",
        _FORECAST
        + "r = [s]\n for _ in range(days): r.append((r[-1][None] @ m).squeeze())\n return torch.stack(r)",
    ),
    (
        "error",
        _filled()
        .replace("zeros(days + 1,", "zeros(100,")
        .replace("return h", "return h[:days + 1]"),
    ),
]
WRONG["count_lines"] += [
    (
        "value",
        _COUNT
        + "size if stride >= per_line else (offset + max(size * stride - 1, 0)) // per_line - offset // per_line + 1",
    ),
    (
        "value",
        _COUNT
        + "len({(offset + i * stride) // per_line for i in range(size)} | {offset // per_line}) if stride < per_line - 1 else size",
        "elements counted",
    ),
    (
        "value",
        _COUNT
        + "len({(offset + i * stride) // per_line for i in range(size)}) if stride <= per_line // 2 else size",
        "elements counted",
    ),
]
WRONG["by_column"] += [
    ("value", "def by_column(t): return t.t().contiguous().as_strided(t.shape, (1, len(t)), 0)"),
    (
        "aliasing",
        "def by_column(t): return t.t().reshape(-1).view(t.shape[::-1]).t()",
        "not laid out by column",
    ),
]
WRONG["city_distances"] += [
    (
        "value",
        _CITY
        + "out = a.new_zeros(len(a), len(b))\n for i in range(max(len(a) // 30, 1)):\n  out[30 * i:30 * i + 30] = (a[30 * i:30 * i + 30, None] - b).abs().sum(2)\n return out",
        "parts misplaced",
    ),
    (
        "error",
        _CITY + "return torch.cat([(p[:, None] - b).abs().sum(2) for p in a.split(30)], 1)",
        "parts misplaced",
    ),
    (
        "error",
        _CITY + "return torch.cat([(a[:, None] - q).abs().sum(2) for q in b.split(25)])",
        "parts misplaced",
    ),
    (
        "shape",
        _CITY
        + "return torch.cat([(a[i:i + 30, None] - b).abs().sum(2) for i in range(0, 120, 30)])",
        "parts misplaced",
    ),
    ("value", _summed().replace("range(a.shape[1])", "range(min(a.shape[1], 4))")),
]

RIGHT = {
    "path_length": ["def path_length(p): return p.diff(dim=0).norm(dim=1).sum()"],
    "forecast": [
        _FORECAST + "h = s.new_empty(days + 1, len(s))\n h[0] = s\n"
        " for d in range(days): h[d + 1] = h[d] @ m\n return h",
        _FORECAST + "r = [s[None]]\n"
        " for _ in range(days): r.append((r[-1].t() * m).sum(0, keepdim=True))\n return torch.cat(r)",
    ],
    "count_lines": [
        _COUNT + "min(size, (offset + (size - 1) * stride) // per_line - offset // per_line + 1)"
    ],
    "by_column": [
        "def by_column(t): return t.permute(1, 0).contiguous().permute(1, 0)",
        "def by_column(t):\n if t.T.is_contiguous(): return t\n"
        " return t.new_empty(t.shape[::-1]).T.copy_(t)",
    ],
    "city_distances": [
        _CITY + "return sum((p[:, None] - q).abs() for p, q in zip(a.t(), b.t()))",
        _CITY
        + "return torch.cat([(p[:, None] - b).abs().sum(2) for p in a.chunk(a.shape[1] * 2)])",
    ],
}

# Unusual right answers, which the edge cases must not turn away.
RIGHT["path_length"] += [
    "def path_length(p): return (p.roll(1, 0) - p)[1:].square().sum(-1).pow(0.5).sum()",
    "def path_length(p): return torch.cdist(p[1:], p[:-1]).diagonal().sum()",
]
RIGHT["forecast"] += [
    "import itertools\ndef forecast(s, m, days): return torch.stack(list(itertools.accumulate([m] * days, torch.matmul, initial=s)))",
    "def forecast(s, m, days):\n h = s.repeat(days + 1, 1)\n for d in range(days): h[d + 1].copy_(m.t() @ h[d])\n return h",
]
RIGHT["count_lines"] += [
    "def count_lines(n, s, o, k): return 1 + sum((o + i * s) % k + s >= k for i in range(n - 1))",
    "def count_lines(n, s, o, k): return n if s >= k else (o % k + (n - 1) * s) // k + 1",
]
RIGHT["by_column"] += [
    "def by_column(t): return t if t.stride() == (1, len(t)) else torch.stack(t.unbind(1)).t()",
    "def by_column(t): return t if t.stride() == (1, len(t)) else torch.cat(t.unbind(1)).as_strided(t.shape, (1, len(t)))",
]
RIGHT["city_distances"] += [
    "def city_distances(a, b): return torch.cat([(a[:, None] - q).abs().sum(2) for q in b.split(max(1, len(b) // b.shape[1]))], 1)",
    "def city_distances(a, b): return sum(torch.maximum(p[:, None], q) - torch.minimum(p[:, None], q) for p, q in zip(a.unbind(1), b.unbind(1)))",
]
