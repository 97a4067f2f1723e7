"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _budget(flat=False, parameters=1, multiplications=4):
    divided = {"parameters divided by": parameters, "multiplications divided by": multiplications}
    return f"predict_budget = { ({'flat fits': flat, 'pooled fits': True} | divided) }"


def _resample(
    result="x[n, r.clamp(0, h - 1), c.clamp(0, w - 1)] * inside",
    inside="(r >= 0) & (r < h) & (c >= 0) & (c < w)",
):
    return (
        "def resample(x, r, c):\n _, h, w = x.shape\n n = torch.arange(len(x))[:, None, None]\n"
        f" inside = {inside}\n return {result}"
    )


WRONG = {
    "predict_copying": [
        (
            "value",
            'predict_copying = {"all three": "sometimes", "initial": "sometimes"}',
            "same syllables",
        ),
        ("value", 'predict_copying = {"all three": "never", "initial": "never"}'),
    ],
    "predict_budget": [
        ("value", _budget(multiplications=2), "one direction"),
        ("value", _budget(flat=True)),
        ("value", _budget(parameters=4)),
    ],
    "resample": [
        ("value", _resample("x[n, r.clamp(0, h - 1), c.clamp(0, w - 1)]"), "edge repeated"),
        ("value", _resample("x[0, r.clamp(0, h - 1), c.clamp(0, w - 1)] * inside"), "first image"),
        ("value", _resample(inside="(r < h) & (c < w)"), "negative places kept"),
        ("value", _resample(inside="(c >= 0) & (c < w)"), "outside places kept"),
        ("error", _resample("x[n, r, c] * inside"), "read outside"),
        ("error", _resample("F.pad(x, (1, 1, 1, 1))[n, r + 1, c + 1]")),
        ("mutated", _resample("x[n, r.clamp_(0, h - 1), c.clamp_(0, w - 1)] * inside")),
        ("value", _resample("x[n, r % h, c % w]"), "wrapped round"),
        ("value", _resample(inside="(r > 0) & (r < h) & (c > 0) & (c < w)"), "first line lost"),
        (
            "value",
            _resample(inside="(r >= 0) & (r <= h) & (c >= 0) & (c <= w)"),
            "one past the edge kept",
        ),
        ("shape", _resample("x[:, r % h, c % w] * inside"), "images not paired"),
        ("shape", _resample("x[n.flatten(), r % h, c % w] * inside"), "image numbers as a row"),
    ],
    "hangul_reader": [
        ("rule", "hangul_reader = nn.Linear(784, 68)", "not stored"),
        ("type", 'hangul_reader = "network-1:eNrtwTEBAAAAwqD1T20"', "damaged"),
    ],
}

# The tables used as the only indices.
WRONG["resample"] += [
    ("shape", _resample("x[r % h, c % w] * inside"), "image not chosen"),
    ("error", "def resample(images, rows, cols): return images[rows, cols]", "image not chosen"),
    ("shape", _resample("x[r.clamp(0, h - 1), c.clamp(0, w - 1)]"), "image not chosen"),
    ("shape", _resample("x[r.clamp(0, h - 1), c.clamp(0, w - 1)] * inside"), "image not chosen"),
]

RIGHT = {
    "resample": [
        _resample("F.pad(x, (1, 1, 1, 1))[n, r.clamp(-1, h) + 1, c.clamp(-1, w) + 1]"),
        _resample("torch.where(inside, x[n, r % h, c % w], 0)"),
        _resample(
            "x.flatten(1).gather(1, ((r * w + c) * inside).flatten(1)).view(r.shape) * inside"
        ),
    ],
}

# Right on the usual inputs, and wrong on one that a fixed example supplies.
WRONG["resample"] += [
    ("error", _resample("F.pad(x, (10, 10, 10, 10))[n, r + 10, c + 10]"), "read outside"),
    ("error", _resample("F.pad(x, (28, 28, 28, 28))[n, r + 28, c + 28]"), "read outside"),
    ("value", _resample("x[n, r % h, c % w].masked_fill(~inside, -1).clamp(min=0)")),
]

# Unusual right answers, which the edge cases must not turn away.
RIGHT["resample"] += [
    "def resample(x, r, c):\n k = int(max(r.abs().max(), c.abs().max())) + 1\n return F.pad(x, (k, k, k, k))[torch.arange(len(x)).view(-1, 1, 1), r + k, c + k]",
    "def resample(x, r, c):\n down, across = r[..., None] == torch.arange(x.shape[1]), c[..., None] == torch.arange(x.shape[2])\n return ((down.to(x.dtype) @ x[:, None]) * across).sum(-1)",
]
