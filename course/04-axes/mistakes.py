"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _prediction(name, keys):
    return lambda *parts: f"{name} = {dict(zip(keys, parts, strict=True))}"


_write = _prediction("predict_transposed_write", ["x afterwards", "x[:, ::2].t().stride()"])
_contiguity = _prediction(
    "predict_transposed_contiguity",
    [f"torch.zeros{rest}.t()" for rest in ("(2, 4)", "(4, 4)", "(1, 4)", "(2, 4).t()")],
)
_permuted = _prediction(
    "predict_permuted_shapes",
    [
        "cube.permute(0, 2, 1)",
        "cube.permute(1, 2, 0)",
        "matrix.permute(1, 0)",
        "matrix.permute(1, 0, 2)",
    ],
)
_squeezed = _prediction(
    "predict_squeezed_shapes",
    ["first.squeeze()", "last.squeeze()", "last.squeeze(-1)", "last.squeeze(1)"],
)
_joined = _prediction(
    "predict_joined_shapes",
    ["torch.cat([a, b])", "torch.stack([a, b])", "torch.cat([a, b], dim=1)"],
)

_PERMUTE = """
def permute_layout(shape, strides, offset, dims):
    n = len(shape)
    if len(dims) != n or len({d % n for d in dims}) != n:
        raise RuntimeError
    new_shape, new_strides = [0] * n, [0] * n
    for k, d in enumerate(dims):
        new_shape[k], new_strides[k] = shape[d], strides[d]
    return tuple(new_shape), tuple(new_strides), offset
"""
_UNSQUEEZE = """
def unsqueeze_layout(shape, strides, offset, dim):
    dim = range(len(shape) + 1)[dim]
    shape, strides = list(shape), list(strides)
    strides.insert(dim, 1 if dim == len(shape) else shape[dim] * strides[dim])
    shape.insert(dim, 1)
    return tuple(shape), tuple(strides), offset
"""

WRONG = {
    "predict_transposed_write": [
        ("value", _write([[11, 12, 13], [21, 22, 23]], (2, 1)), "transpose moves data"),
        ("value", _write([[11, 99, 13], [21, 22, 23]], (2, 3)), "same index in both"),
        ("value", _write([[11, 12, 13], [99, 22, 23]], (1, 2)), "strides of a packed matrix"),
        ("value", _write([[11, 12, 13], [99, 22, 23]], (1, 3)), "slice strides not swapped"),
    ],
    "predict_transposed_contiguity": [
        ("value", _contiguity(True, True, True, True), "transpose is a fresh tensor"),
        ("value", _contiguity(False, False, False, True), "transpose is never contiguous"),
        ("value", _contiguity(False, True, True, True), "square stays contiguous"),
    ],
    "predict_permuted_shapes": [
        ("value", _permuted((5, 7, 6), (6, 7, 5), (6, 5), (6, 5)), "three numbers for a matrix"),
        ("value", _permuted((5, 7, 6), (6, 7, 5), (6, 5), (6, 5, 1)), "three numbers for a matrix"),
        ("value", _permuted((5, 7, 6), (7, 5, 6), (6, 5), "error"), "numbers as destinations"),
    ],
    "channels_first": [
        ("shape", "def channels_first(x): return x.transpose(-3, -1)", "height and width swapped"),
        (
            "shape",
            "def channels_first(x): return x.permute((1, 2, 0) if x.ndim == 3 else (0, 2, 3, 1))",
            "numbers as destinations",
        ),
        ("error", "def channels_first(x): return x.permute(2, 0, 1)", "one case only"),
        ("value", "def channels_first(x): return x.movedim(-1, 0)"),
        ("value", "def channels_first(x): return x.reshape(x.movedim(-1, -3).shape)"),
        ("aliasing", "def channels_first(x): return x.movedim(-1, -3).clone()"),
    ],
    "undo_permute": [
        ("value", "def undo_permute(y, dims): return y.permute(*dims)", "same order again"),
        (
            "value",
            "def undo_permute(y, dims): return y.permute(dims[::-1])",
            "order read backwards",
        ),
        (
            "shape",
            "def undo_permute(y, dims): return y.permute(sorted(range(y.ndim), key=y.size))",
        ),
        (
            "shape",
            "def undo_permute(y, dims): return y.permute(dims).permute(dims)",
            "same order twice more",
        ),
        ("shape", "def undo_permute(y, dims): return y.permute(sorted(dims))", "nothing moved"),
    ],
    "predict_squeezed_shapes": [
        ("value", _squeezed((32, 5), (1, 5), (1, 5), (1, 5, 1)), "bare squeeze is safe"),
        ("value", _squeezed((32, 5), (5,), (1, 5), (5,)), "argument as a size"),
    ],
    "pooled_features": [
        ("shape", "def pooled_features(p): return torch.squeeze(p)", "too much squeezed"),
        (
            "shape",
            "def pooled_features(p): return p.squeeze()[None] if len(p) == 1 else p.squeeze()",
            "too much squeezed",
        ),
        ("shape", "def pooled_features(p): return p.squeeze(-1)", "too little squeezed"),
        ("error", "def pooled_features(p): return p.squeeze(2).squeeze(3)", "old number used"),
        ("aliasing", "def pooled_features(p): return p[:, :, 0, 0].clone()"),
        (
            "shape",
            "def pooled_features(p):\n p.squeeze(3)\n p.squeeze(2)\n return p",
            "nothing squeezed",
        ),
    ],
    "predict_joined_shapes": [
        ("value", _joined((6, 1), (2, 3), (3, 2)), "vector as a column"),
        ("value", _joined((6,), (2, 3), (3, 2)), "cat makes a dimension"),
    ],
    "image_from_planes": [
        ("shape", "def image_from_planes(p): return torch.cat(p, -1)", "no new dimension"),
        ("error", "def image_from_planes(p): return torch.cat(p, 2)", "no new dimension"),
        ("shape", "def image_from_planes(p): return torch.stack(p)", "channels first"),
        ("shape", "def image_from_planes(p): return torch.stack(p).transpose(0, 2)"),
        ("rule", "def image_from_planes(p): return torch.cat([m.unsqueeze(2) for m in p], 2)"),
        ("error", "def image_from_planes(p): return torch.stack([p], dim=2)", "list in a list"),
    ],
    "add_photo": [
        (
            "error",
            "def add_photo(b, p): return torch.stack([b, p.permute(2, 0, 1)])",
            "stack for cat",
        ),
        (
            "error",
            "def add_photo(b, p): return torch.cat([b, p.permute(2, 0, 1)])",
            "photo does not fit",
        ),
        ("error", "def add_photo(b, p): return torch.cat([b, p[None]])", "photo does not fit"),
        (
            "value",
            "def add_photo(b, p): return torch.cat([p.permute(2, 0, 1)[None], b])",
            "photo first",
        ),
        ("value", "def add_photo(b, p): return torch.cat([b, p.reshape(b[:1].shape)])"),
        ("rule", "def add_photo(b, p): return torch.stack([*b, p.permute(2, 0, 1)])"),
        (
            "error",
            "def add_photo(b, p): return torch.cat(b, p.permute(2, 0, 1)[None])",
            "tensors not in a list",
        ),
        (
            "error",
            "def add_photo(b, p): return torch.cat([b, p.unsqueeze(0).permute(2, 0, 1)])",
            "wrong count for permute",
        ),
    ],
    "permute_layout": [
        ("value", _PERMUTE.replace("strides[d]", "strides[k]"), "strides left behind"),
        (
            "value",
            _PERMUTE.replace("k, d in enumerate", "d, k in enumerate"),
            "numbers as destinations",
        ),
        ("error", _PERMUTE.replace("len(dims) != n or ", "")),
        ("value", _PERMUTE.replace("(new_strides), offset", "(new_strides), 0")),
        ("type", _PERMUTE.replace("tuple(", "list(")),
        (
            "rule",
            "def permute_layout(shape, strides, offset, dims):\n y = torch.zeros(2000).as_strided(shape, strides, offset).permute(dims)\n return tuple(y.shape), y.stride(), offset",
        ),
        ("value", _PERMUTE.replace("d % n for", "d for"), "negative twin missed"),
    ],
    "unsqueeze_layout": [
        (
            "value",
            _UNSQUEEZE.replace("1)[dim]", "1)[dim] - (dim < 0 < len(shape))"),
            "counted from the input's end",
        ),
        ("value", _UNSQUEEZE.replace("shape[dim] * strides[dim]", "1"), "another stride"),
        ("value", _UNSQUEEZE.replace("range(len(shape) + 1)[dim]", "dim % (len(shape) + 1)")),
        ("error", _UNSQUEEZE.replace("1 if dim == len(shape) else ", ""), "no next dimension"),
    ],
}

RIGHT = {
    "channels_first": [
        "def channels_first(x): return x.transpose(-1, -2).transpose(-2, -3)",
        "def channels_first(x): return x.movedim(-1, -3)",
    ],
    "undo_permute": [
        "def undo_permute(y, dims):\n back = [0] * len(dims)\n for k, d in enumerate(dims): back[d] = k\n return y.permute(*back)",
        "def undo_permute(y, dims): return y.permute(torch.tensor(dims).argsort().tolist())",
    ],
    "pooled_features": [
        "def pooled_features(p): return p[:, :, 0, 0]",
        "def pooled_features(p): return p.squeeze(-1).squeeze(-1)",
        "def pooled_features(p): return p.squeeze((2, 3))",
        "def pooled_features(p): return p.flatten(1)",
    ],
    "image_from_planes": [
        "def image_from_planes(p): return torch.stack(p).permute(1, 2, 0)",
        "def image_from_planes(p): return torch.dstack(p)",
    ],
    "add_photo": [
        "def add_photo(b, p): return torch.cat((b, p[None].permute(0, 3, 1, 2)), dim=0)",
        "def add_photo(b, p):\n y = torch.zeros(len(b) + 1, *b.shape[1:], dtype=b.dtype)\n y[:-1] = b\n y[-1] = p.permute(2, 0, 1)\n return y",
    ],
    "permute_layout": [_PERMUTE],
    "unsqueeze_layout": [_UNSQUEEZE],
}
