"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""

from pathlib import Path

from autograder.checks.own_library.parts import MILESTONES, STEPS
from autograder.course.authoring.source import read_lesson

_MODEL = {
    b.key: b.code for b in read_lesson(Path(__file__).with_name("lesson.md")) if b.key in STEPS
}
_PIECES = "\n".join(code for name, code in _MODEL.items() if name not in MILESTONES)

BEFORE = {name: _PIECES for name in _MODEL if name in MILESTONES}
"""The code that must have run before an answer: a milestone needs the lesson's pieces."""


def _slots(slot="x.offset + sum(i * s for i, s in zip(at, x.strides))", over="np.ndindex(x.shape)"):
    return f"def slots_of(x): return [{slot} for at in {over}]"


def _permute(
    shape="[x.shape[d] for d in dims]",
    strides="[x.strides[d] for d in dims]",
    offset="x.offset",
    storage="x.storage",
):
    return f"def permute_view(x, dims): return Tensor({storage}, {shape}, {strides}, {offset})"


def _slice(
    size="-((start - stop) // step)",
    stride="t[dim] * step",
    offset="x.offset + start * x.strides[dim]",
):
    return (
        "def slice_view(x, dim, start, stop, step):\n s, t = list(x.shape), list(x.strides)\n"
        f" s[dim], t[dim] = {size}, {stride}\n return Tensor(x.storage, s, t, {offset})"
    )


def _select(
    strides="[s for d, s in enumerate(x.strides) if d != dim]",
    offset="x.offset + index * x.strides[dim]",
):
    return f"def select_view(x, dim, index): return Tensor(x.storage, np.delete(x.shape, dim), {strides}, {offset})"


def _reshape(stride="np.prod(shape[d + 1:])", offset="x.offset"):
    return f"def reshape_view(x, shape): return Tensor(x.storage, shape, [{stride} for d in range(len(shape))], {offset})"


def _broadcast(strides="new + old", old="s * (n > 1)", offset="x.offset"):
    return (
        f"def broadcast_view(x, shape):\n old = [{old} for n, s in zip(x.shape, x.strides)]\n"
        f" new = [0] * (len(shape) - x.ndim)\n return Tensor(x.storage, shape, {strides}, {offset})"
    )


def _pairs(call="f(a[i].item(), b[i].item())", dtype="float"):
    return (
        "def map_pairs(f, a, b):\n shape = np.broadcast_shapes(a.shape, b.shape)\n"
        f" a, b, out = a.expand(shape), b.expand(shape), np.zeros(shape, {dtype})\n"
        f" for i in np.ndindex(shape): out[i] = {call}\n return tensor(out)"
    )


def _reduce(start="rows[0]", rest="rows[1:]", result="np.expand_dims(out, dim)"):
    return (
        f"def reduce_dim(f, x, dim):\n rows = np.moveaxis(np.array(x.tolist()), dim, 0)\n out = {start}\n"
        f" for row in {rest}: out = np.vectorize(f, otypes=[float])(out, row)\n return tensor({result})"
    )


def _array(start="x.storage[x.offset:]", width="x.storage.itemsize"):
    return (
        "from numpy.lib.stride_tricks import as_strided\n"
        f"def as_array(x): return as_strided({start}, x.shape, [s * {width} for s in x.strides])"
    )


def _thumbnail(result, before=_PIECES):
    return f"{before}\ndef thumbnail(photo): return {result}"


def _match(result, flat="images.reshape(images.shape[0], -1)", broken=""):
    return f"{_PIECES}\n{broken}\ndef match_digits(images, means):\n p = {flat}\n return {result}"


_SCORE = "(p[:, None] * means - 0.5 * means ** 2).sum(2)"

WRONG = {
    "slots_of": [
        ("value", _slots("sum(i * s for i, s in zip(at, x.strides))"), "offset dropped"),
        (
            "type",
            _slots("x.storage[x.offset + sum(i * s for i, s in zip(at, x.strides))]"),
            "values",
        ),
        (
            "value",
            "def slots_of(x): return list(range(x.offset, x.offset + x.numel()))",
            "strides ignored",
        ),
        ("value", _slots(over="(i[::-1] for i in np.ndindex(x.shape[::-1]))"), "column-major"),
        (
            "error",
            "def slots_of(x): return torch.arange(99).as_strided(x.shape, x.strides, x.offset).flatten().tolist()",
        ),
    ],
    "predict_view_chain": [
        ("value", "predict_view_chain = {'shape': (2, 2), 'strides': (2, 4), 'offset': 6}")
    ],
    "permute_view": [
        ("value", _permute(offset="0"), "offset dropped"),
        ("value", _permute(strides="x.strides"), "strides stayed"),
        (
            "value",
            _permute(
                "[x.shape[d] for d in np.argsort(dims)]", "[x.strides[d] for d in np.argsort(dims)]"
            ),
            "inverse order",
        ),
        ("value", _permute("x.shape[::-1]", "x.strides[::-1]"), "always reversed"),
        ("error", _permute(storage="x.storage.copy()")),
        ("error", "def permute_view(x, dims): return x.permute(dims)"),
        (
            "error",
            "from autograder.checks.own_library import Tensor\npermute_view = Tensor.permute",
        ),
    ],
    "slice_view": [
        ("value", _slice(offset="start * x.strides[dim]"), "offset dropped"),
        ("value", _slice(offset="x.offset"), "start ignored"),
        ("value", _slice(offset="x.offset + start"), "start in slots"),
        ("value", _slice(offset="x.offset + start * t[dim]"), "offset by the new stride"),
        ("value", _slice(size="(stop - start) // step"), "size rounded down"),
        ("value", _slice(stride="t[dim]"), "step ignored"),
    ],
    "select_view": [
        ("value", _select(offset="index * x.strides[dim]"), "offset dropped"),
        ("value", _select(strides="x.strides[1:]"), "wrong stride dropped"),
        ("error", _select(strides="x.strides")),
    ],
    "thumbnail": [
        ("rule", _thumbnail("photo[::2, ::2, 1].t()", before="")),
        ("value", _thumbnail("photo[::2, ::2, 1]"), "not transposed"),
        ("value", _thumbnail("photo[::2, ::2, 2].t()"), "other channel"),
        ("error", _thumbnail("photo[::2, ::2, 1].t().clone()")),
    ],
    "predict_overlapping_copy": [
        ("value", "predict_overlapping_copy = [1, 1, 2, 3]", "as if read first")
    ],
    "copy_into": [
        (
            "value",
            "def copy_into(target, source): target.storage = source.storage.copy()",
            "storage replaced",
        ),
        (
            "value",
            "def copy_into(t, s):\n for i, j in zip(slots_of(t), slots_of(s)): t.storage[i] = s.storage[j]",
            "writes while reading",
        ),
        (
            "value",
            "def copy_into(t, s): t.storage[slots_of(t)] = s.storage[:s.numel()].copy()",
            "source's layout ignored",
        ),
        ("error", "def copy_into(t, s): as_array(t)[...] = as_array(s)"),
    ],
    "reshape_view": [
        ("value", _reshape(offset="0"), "offset dropped"),
        ("value", _reshape("np.prod(shape[:d])"), "column-major"),
        ("value", _reshape("np.prod(shape[d:])"), "own size counted"),
        ("error", "def reshape_view(x, shape): return tensor(np.reshape(x.tolist(), shape))"),
    ],
    "broadcast_view": [
        ("value", _broadcast(offset="0"), "offset dropped"),
        ("value", _broadcast(old="s"), "size 1 keeps its stride"),
        ("value", _broadcast("old + new"), "lined up on the left"),
    ],
    "map_pairs": [
        ("value", _pairs("f(b[i].item(), a[i].item())"), "operands swapped"),
        ("value", _pairs(dtype="int"), "fractions cut"),
        (
            "value",
            "def map_pairs(f, a, b): return tensor(np.resize([f(a.storage[i], b.storage[j]) for i, j in zip(slots_of(a), slots_of(b))], a.shape))",
            "shape of one input",
        ),
        (
            "error",
            "def map_pairs(f, a, b): return tensor(f(np.array(a.tolist()), np.array(b.tolist())))",
            "f given arrays",
        ),
    ],
    "reduce_dim": [
        ("value", _reduce("rows[0] * 0", "rows"), "starts from zero"),
        ("value", _reduce(result="out"), "dimension dropped"),
        ("value", _reduce(rest="rows"), "first counted twice"),
    ],
    "matrix_product": [
        ("error", "def matrix_product(a, b): return a @ b"),
        (
            "value",
            "def matrix_product(a, b): return (a.unsqueeze(2) * b.unsqueeze(0)).sum(1)",
            "matrices only",
        ),
        (
            "value",
            "def matrix_product(a, b): return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-1)",
            "summed along M",
        ),
    ],
    "match_digits": [
        ("rule", _match(_SCORE, broken=_reduce(rest="rows"))),
        ("value", _match("p @ means.T - (means * means).sum(1)"), "second term off"),
        ("error", _match(_SCORE, flat="images.view(len(images), -1)"), "view of any layout"),
        (
            "error",
            _match(
                "tensor(p @ np.transpose(m := means.tolist()) - np.square(m).sum(1) / 2)",
                "np.reshape(images.tolist(), (len(images), -1))",
            ),
        ),
    ],
    "as_array": [
        ("value", "def as_array(x): return np.array(x.tolist())", "a copy"),
        ("value", _array(start="x.storage"), "offset dropped"),
        (
            "value",
            "def as_array(x): return np.lib.stride_tricks.as_strided(x.storage[x.offset:], x.shape, np.empty(x.shape, x.storage.dtype).strides)",
            "strides ignored",
        ),
        ("value", _array(width="1"), "strides in slots"),
        ("value", _array(width="8"), "always eight bytes"),
    ],
}

for _name, _failure, _code, _slip in [
    (
        "slots_of",
        "error",
        "def slots_of(x):\n    out = []\n    for i in range(x.shape[0]):\n        for j in range(x.shape[1]):\n            out.append(x.offset + i * x.strides[0] + j * x.strides[1])\n    return out",
        "fixed number of dimensions",
    ),
    (
        "slots_of",
        "value",
        "def slots_of(x):\n    return [x.offset + sum((i * s for i, s in zip(a, x.shape))) for a in np.ndindex(x.shape)]",
        "sizes for strides",
    ),
    (
        "slots_of",
        "value",
        "def slots_of(x):\n    return [sum((x.offset + i * s for i, s in zip(a, x.strides))) for a in np.ndindex(x.shape)]",
        "offset for each dimension",
    ),
    (
        "slots_of",
        "value",
        "def slots_of(x):\n    out = []\n    s = x.offset\n    for a in np.ndindex(x.shape):\n        for i, t in zip(a, x.strides):\n            s += i * t\n        out.append(s)\n    return out",
        "running total",
    ),
    (
        "slots_of",
        "type",
        "def slots_of(x):\n    return [x.offset + np.dot(a, x.strides) for a in np.ndindex(x.shape)]",
        "float slot",
    ),
    (
        "permute_view",
        "value",
        "def permute_view(x, dims):\n    return Tensor(x.storage, x.shape, [x.strides[d] for d in dims], x.offset)",
        "wrong shape",
    ),
    (
        "slice_view",
        "value",
        "def slice_view(x, dim, start, stop, step):\n    s, t = (list(x.shape), list(x.strides))\n    s[dim] = stop - start\n    t[dim] *= step\n    return Tensor(x.storage, s, t, x.offset + start * x.strides[dim])",
        "size ignores the step",
    ),
    (
        "slice_view",
        "value",
        "def slice_view(x, dim, start, stop, step):\n    s, t = (list(x.shape), list(x.strides))\n    s[dim] = (stop - start) // step + 1\n    t[dim] *= step\n    return Tensor(x.storage, s, t, x.offset + start * x.strides[dim])",
        "one too many",
    ),
    (
        "slice_view",
        "value",
        "def slice_view(x, dim, start, stop, step):\n    s, t = (list(x.shape), list(x.strides))\n    s[dim] = len(range(start, stop, step))\n    t[dim] = step\n    return Tensor(x.storage, s, t, x.offset + start * x.strides[dim])",
        "step for the stride",
    ),
    (
        "select_view",
        "value",
        "def select_view(x, dim, index):\n    return Tensor(x.storage, x.shape[:dim] + x.shape[dim + 1:], x.strides[:-1], x.offset + index * x.strides[dim])",
        "wrong strides",
    ),
    ("thumbnail", "value", "def thumbnail(p):\n    return p[:, :, 1].t()", "wrong shape"),
    (
        "thumbnail",
        "value",
        "def thumbnail(p):\n    return p[::2, ::2, 1:2].t()",
        "dimension of size 1",
    ),
    (
        "copy_into",
        "error",
        "def copy_into(t, s):\n    v = s.tolist()\n    for a, b in zip(slots_of(t), v):\n        t.storage[a] = b",
        "nested values",
    ),
    (
        "copy_into",
        "value",
        "def copy_into(t, s):\n    t.storage[:s.numel()] = s.storage[slots_of(s)]",
        "target's layout ignored",
    ),
    ("copy_into", "value", "def copy_into(t, s):\n    t = s.clone()", "nothing written"),
    (
        "copy_into",
        "value",
        "def copy_into(t, s):\n    t.storage[slots_of(t)] = slots_of(s)",
        "slots for values",
    ),
    (
        "reshape_view",
        "value",
        "def reshape_view(x, shape):\n    t = []\n    k = 1\n    for n in reversed(shape):\n        t.append(k)\n        k *= n\n    return Tensor(x.storage, shape, t, x.offset)",
        "strides back to front",
    ),
    (
        "map_pairs",
        "value",
        "def map_pairs(f, a, b):\n    s = np.broadcast_shapes(a.shape, b.shape)\n    return tensor([f(a.storage[i], b.storage[j]) for i, j in zip(slots_of(a.expand(s)), slots_of(b.expand(s)))])",
        "left flat",
    ),
    (
        "map_pairs",
        "value",
        "def map_pairs(f, a, b):\n    s = np.broadcast_shapes(a.shape, b.shape)\n    return tensor([f(i, j) for i, j in zip(slots_of(a.expand(s)), slots_of(b.expand(s)))]).view(s)",
        "slots for values",
    ),
    (
        "map_pairs",
        "error",
        "def map_pairs(f, a, b):\n    s = np.broadcast_shapes(a.shape, b.shape)\n    return tensor([f(a.storage[i], b.storage[j]) for i, j in zip(slots_of(a), slots_of(b))]).view(s)",
        "not broadcast",
    ),
    (
        "reduce_dim",
        "value",
        "def reduce_dim(f, x, dim):\n    r = slice_view(x, dim, 0, 1, 1).clone()\n    for i in range(1, x.shape[dim]):\n        r = r + slice_view(x, dim, i, i + 1, 1)\n    return r",
        "always adds",
    ),
    (
        "reduce_dim",
        "error",
        "def reduce_dim(f, x, dim):\n    r = slice_view(x, dim, 0, 1, 1).clone()\n    for i in range(1, x.shape[dim]):\n        r = f(r, slice_view(x, dim, i, i + 1, 1))\n    return r",
        "f given tensors",
    ),
    (
        "matrix_product",
        "value",
        "def matrix_product(a, b):\n    return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2, keepdim=True)",
        "dimension of size 1",
    ),
    (
        "match_digits",
        "error",
        "def match_digits(i, m):\n    return i.reshape(len(i), -1) @ m - (m * m).sum(1) / 2",
        "means not transposed",
    ),
    (
        "match_digits",
        "value",
        "def match_digits(i, m):\n    return i.reshape(len(i), -1) @ m.t() - (m * m).sum() / 2",
        "one sum for all",
    ),
    (
        "as_array",
        "value",
        "def as_array(x):\n    return np.lib.stride_tricks.as_strided(x.storage[x.offset * 8:], x.shape, [s * x.storage.itemsize for s in x.strides])",
        "wrong start",
    ),
    (
        "as_array",
        "error",
        "def as_array(x):\n    return np.lib.stride_tricks.as_strided(x.storage[x.offset:], x.shape, x.strides * x.storage.itemsize)",
        "tuple repeated",
    ),
    (
        "permute_view",
        "value",
        "def permute_view(x, dims):\n    return Tensor(x.storage, [x.shape[d] for d in dims], [x.strides[d] for d in dims], x.offset + 1)",
        "wrong offset",
    ),
    (
        "permute_view",
        "value",
        "def permute_view(x, dims):\n    return Tensor(x.storage, [x.shape[d] for d in dims], [x.shape[d] for d in dims], x.offset)",
        "wrong strides",
    ),
    (
        "slice_view",
        "value",
        "def slice_view(x, dim, start, stop, step):\n    s, t = (list(x.shape), list(x.strides))\n    s[dim] = len(range(start, stop, step))\n    t[dim] *= step\n    return Tensor(x.storage, s, t, x.offset + stop * x.strides[dim])",
        "wrong offset",
    ),
    (
        "select_view",
        "value",
        "def select_view(x, dim, index):\n    return slice_view(x, dim, index, index + 1, 1)",
        "dimension of size 1",
    ),
    (
        "select_view",
        "value",
        "def select_view(x, dim, index):\n    return Tensor(x.storage, np.delete(x.shape, dim), np.delete(x.strides, dim), x.offset + index)",
        "index in slots",
    ),
    ("reshape_view", "value", "def reshape_view(x, shape):\n    return x.detach()", "wrong shape"),
    (
        "reshape_view",
        "value",
        "def reshape_view(x, shape):\n    return Tensor(x.storage, shape, [np.prod(shape[d + 1:]) for d in range(len(shape))], 1)",
        "wrong offset",
    ),
    (
        "broadcast_view",
        "value",
        "def broadcast_view(x, shape):\n    return x.detach()",
        "wrong shape",
    ),
    (
        "broadcast_view",
        "value",
        "def broadcast_view(x, shape):\n    return Tensor(x.storage, shape, [0] * len(shape), x.offset)",
        "wrong strides",
    ),
    (
        "broadcast_view",
        "value",
        "def broadcast_view(x, shape):\n    return Tensor(x.storage, shape, [0] * len(shape), x.offset + 1)",
        "wrong offset",
    ),
    ("reduce_dim", "value", "def reduce_dim(f, x, dim):\n    return x.clone()", "wrong shape"),
    (
        "match_digits",
        "value",
        "def match_digits(i, m):\n    return (i.reshape(len(i), -1) @ m.t() - (m * m).sum(1) / 2).t()",
        "result transposed",
    ),
    (
        "slots_of",
        "value",
        "def slots_of(x):\n    out = []\n    for a in np.ndindex(x.shape):\n        out.append(x.offset + sum((i * s for i, s in zip(a, x.strides))))\n        return out",
        "wrong count",
    ),
    (
        "map_pairs",
        "value",
        "def map_pairs(f, a, b):\n    s = np.broadcast_shapes(a.shape, b.shape)\n    a, b = (a.expand(s), b.expand(s))\n    return Tensor(np.array([f(a.storage[i], b.storage[j]) for i, j in zip(slots_of(a), slots_of(b))]), s, a.strides)",
        "results misread",
    ),
    (
        "map_pairs",
        "error",
        "def map_pairs(f, a, b):\n    s = np.broadcast_shapes(a.shape, b.shape)\n    a, b = (a.expand(s), b.expand(s))\n    return tensor([f(i, j) for i, j in zip(a.tolist(), b.tolist())]).view(s)",
        "f given lists",
    ),
    (
        "reduce_dim",
        "value",
        "def reduce_dim(f, x, d):\n    r = slice_view(x, d, 0, 1, 1).clone()\n    for i in range(1, x.shape[d] - 1):\n        r = map_pairs(f, r, slice_view(x, d, i, i + 1, 1))\n    return r",
        "last left out",
    ),
    (
        "reduce_dim",
        "error",
        "def reduce_dim(f, x, d):\n    return tensor(f.reduce(np.array(x.tolist()), d, keepdims=True))",
        "f is plain",
    ),
    (
        "match_digits",
        "error",
        "def match_digits(i, m):\n    return i.reshape(len(i), -1) @ m.t() - (m * m).sum(0) / 2",
        "terms do not fit",
    ),
]:
    WRONG[_name].append((_failure, f"{BEFORE.get(_name, '')}\n{_code}", _slip))

_REMOVED = "def select_view(x, dim, index):\n t = list(x.strides)\n t.remove(t[dim])\n return Tensor(x.storage, np.delete(x.shape, dim), t, x.offset + index * x.strides[dim])"

WRONG["permute_view"] += [
    (
        "value",
        "def permute_view(x, dims):\n s, t = list(x.shape), list(x.strides)\n for k, d in enumerate(dims): s[k], t[k] = s[d], t[d]\n return Tensor(x.storage, s, t, x.offset)",
        "reads what it overwrote",
    ),
]
WRONG["slice_view"] += [
    ("value", _slice(size="stop"), "wrong shape"),
    ("value", _slice(size="sum(divmod(stop - start, step))"), "wrong shape"),
    ("value", _slice(stride="t[dim] + step"), "wrong strides"),
]
WRONG["select_view"] += [
    (
        "error",
        "def select_view(x, dim, index):\n shape, strides = list(x.shape), list(x.strides)\n del shape[dim]\n del strides[dim]\n return Tensor(x.storage, shape, strides, x.offset + index * strides[dim])",
        "stride already gone",
    ),
    (
        "value",
        "def select_view(x, dim, index):\n s, t = list(x.shape), list(x.strides)\n del s[dim], t[dim]\n return Tensor(x.storage, s, t, x.offset + index * x.strides[0])",
        "stride of another dimension",
    ),
    ("value", _REMOVED, "wrong stride dropped"),
    (
        "value",
        _REMOVED.replace(
            "t.remove(t[dim])", "del t[dim]\n s = list(x.shape)\n s.remove(s[dim])"
        ).replace("np.delete(x.shape, dim)", "s"),
        "removed by value",
    ),
    (
        "value",
        "def select_view(x, dim, index):\n v = slice_view(x, dim, index, index + 1, 1)\n return Tensor(v.storage, [n for n in v.shape if n != 1], [s for n, s in zip(v.shape, v.strides) if n != 1], v.offset)",
        "dimension of size 1",
    ),
    ("value", _select(offset="x.offset"), "wrong offset"),
]
WRONG["thumbnail"] += [
    ("value", _thumbnail("photo[:2, :2, 1].t()"), "stop for a step"),
    ("value", _thumbnail("photo[:, :, 1][::2][::2].t()"), "one dimension sliced twice"),
]
WRONG["copy_into"] += [
    (
        "error",
        "def copy_into(t, s):\n v = s.tolist()\n while isinstance(v[0], list): v = sum(v, [])\n t.storage[slots_of(t)] = v",
        "no dimensions",
    ),
    (
        "value",
        "def copy_into(t, s):\n for i, j in zip(slots_of(t)[::-1], slots_of(s)[::-1]): t.storage[i] = s.storage[j]",
        "writes backwards while reading",
    ),
    (
        "error",
        "def copy_into(t, s): t.storage[slots_of(t)] = s.storage[slots_of(t)]",
        "outside the storage",
    ),
]
WRONG["reshape_view"] += [
    ("value", _reshape("(*shape, 1)[d + 1]"), "next size only"),
    ("value", _reshape("np.prod(x.shape[d + 1:])"), "strides of the old shape"),
    ("value", _reshape("1"), "wrong strides"),
]
WRONG["broadcast_view"] += [
    ("value", _broadcast("[1] * len(new) + old"), "new dimensions move"),
    (
        "value",
        "def broadcast_view(x, shape):\n t = list(x.strides)\n if 1 in x.shape: t[x.shape.index(1)] = 0\n return Tensor(x.storage, shape, [0] * (len(shape) - x.ndim) + t, x.offset)",
    ),
]
WRONG["map_pairs"] += [
    ("error", _pairs("f(a[i].item(), a.storage[b[i].offset])"), "outside the storage"),
    ("value", _pairs().replace("tensor(out)", "tensor(out.T)"), "results misread"),
]
WRONG["reduce_dim"] += [
    (
        "value",
        _reduce(result="out.reshape(*x.shape[:dim], 1, *x.shape[dim + 1:])").replace(
            "moveaxis", "swapaxes"
        ),
        "results out of order",
    )
]
WRONG["matrix_product"] += [
    (
        "value",
        "def matrix_product(a, b): return (a.unsqueeze(-1) * b.unsqueeze(-2)).sum(-2)",
        "K not lined up",
    ),
]
WRONG["match_digits"] += [
    ("value", _match("p @ means.T - means.sum(1) ** 2 / 2"), "square of the sum"),
]

RIGHT = {
    "slots_of": [
        "def slots_of(x):\n if not x.shape: return [x.offset]\n"
        " rows = (Tensor(x.storage, x.shape[1:], x.strides[1:], x.offset + i * x.strides[0]) for i in range(len(x)))\n"
        " return [slot for row in rows for slot in slots_of(row)]",
        "def slots_of(x):\n at = np.array([x.offset])\n for n, s in zip(x.shape, x.strides): at = (at[:, None] + np.arange(n) * s).ravel()\n return list(at)",
    ],
    "permute_view": [_permute(storage="x.storage[x.offset:]", offset="0")],
    "slice_view": [_slice()],
    "select_view": [_select()],
    "thumbnail": [
        _thumbnail("photo.permute(2, 1, 0)[1][::2, ::2]"),
        _thumbnail("permute_view(select_view(photo, 2, 1), (1, 0))[::2, ::2]"),
    ],
    "copy_into": [
        "def copy_into(t, s): t.storage[slots_of(t)] = s.storage[slots_of(s)]",
        "def copy_into(t, s):\n s = s.clone()\n for n, slot in enumerate(slots_of(t)): t.storage[slot] = s.storage[n]\n return t",
    ],
    "reshape_view": [_reshape()],
    "broadcast_view": [_broadcast()],
    "map_pairs": [_pairs()],
    "reduce_dim": [_reduce()],
    "matrix_product": [
        "def matrix_product(a, b): return sum(a[..., k:k + 1] * b[..., k:k + 1, :] for k in range(a.shape[-1]))"
    ],
    "match_digits": [_match(_SCORE)],
    "as_array": [
        _array(),
        "def as_array(x):\n w = x.storage.itemsize\n return np.ndarray(x.shape, x.storage.dtype, x.storage, x.offset * w, [s * w for s in x.strides])",
    ],
}

# Right on the usual inputs, and wrong on one that a fixed example supplies.
WRONG["slots_of"] += [
    (
        "value",
        "def slots_of(x):\n if x.shape and x.strides[-1] == 1 and x.strides[0] == np.prod(x.shape[1:]):\n  return list(range(x.offset, x.offset + int(np.prod(x.shape))))\n return [x.offset + sum(i * s for i, s in zip(index, x.strides)) for index in np.ndindex(x.shape)]",
        "strides ignored",
    ),
    ("value", _slots("x.offset + sum(i * s for i, s in zip(at[-3:], x.strides[-3:]))")),
]
WRONG["permute_view"] += [
    (
        "value",
        "def permute_view(x, dims):\n shape, strides = list(x.shape), list(x.strides)\n for k, d in enumerate(dims):\n  if d < k:\n   d = dims[d]\n  if d > k:\n   shape[k], shape[d] = shape[d], shape[k]\n   strides[k], strides[d] = strides[d], strides[k]\n return Tensor(x.storage, shape, strides, x.offset)",
        "wrong shape",
    ),
    (
        "value",
        _permute(shape="[x.shape[x.strides.index(x.strides[d])] for d in dims]"),
        "size 1",
    ),
]
WRONG["slice_view"] += [
    (
        "error",
        "def slice_view(x, dim, start, stop, step):\n s = x.strides[dim]\n slots = range(x.offset + start * s, x.offset + stop * s, step * s)\n shape, strides = list(x.shape), list(x.strides)\n shape[dim], strides[dim] = len(slots), slots.step\n return Tensor(x.storage, shape, strides, slots.start)",
        "stride 0",
    ),
    ("value", _slice(size="int((stop - start - 1) / step) + 1"), "one too many"),
    ("value", _slice(size="len(range(start, stop or s[dim], step))"), "wrong shape"),
    (
        "value",
        _slice().replace("\n s, t =", "\n dim = x.shape.index(x.shape[dim])\n s, t ="),
        "wrong shape",
    ),
    (
        "value",
        _slice().replace("\n s, t =", "\n dim = -1 if dim else 0\n s, t ="),
        "few dimensions",
    ),
    (
        "value",
        _slice().replace(
            "s, t, x.offset",
            "s, [t[dim] if k == x.strides[dim] else k for k in x.strides], x.offset",
        ),
        "wrong strides",
    ),
]
WRONG["thumbnail"] += [
    (
        "value",
        _PIECES + "\n" + "def thumbnail(photo):\n return photo[0:-1:2, 0:-1:2, 1].t()",
        "stop of -1",
    ),
    (
        "value",
        _PIECES + "\n" + "def thumbnail(photo):\n return photo[1, ::2, ::2].permute(1, 0)",
        "channels first",
    ),
    (
        "error",
        _PIECES
        + "\n"
        + "def thumbnail(photo):\n small = photo[::2, ::2, 1]\n h, w = small.shape\n return small.reshape(w, h)",
        "reshape for a transpose",
    ),
    ("value", _thumbnail("photo[0:6:2, 0:8:2, 1].t()"), "stop of -1"),
    ("value", _thumbnail("photo[:photo.shape[1]:2, ::2, 1].t()"), "wrong shape"),
    (
        "value",
        _thumbnail("photo[::len(photo) - 1 if len(photo) % 2 else 2, ::2, 1].t()"),
        "wrong shape",
    ),
]
WRONG["copy_into"] += [
    (
        "value",
        "def copy_into(target, source):\n to = slots_of(target)\n if target.storage is source.storage and abs(target.offset - source.offset) < len(to):\n  source = source.clone()\n for t, s in zip(to, slots_of(source)):\n  target.storage[t] = source.storage[s]",
        "writes while reading",
    ),
    (
        "value",
        "def copy_into(target, source):\n to, of = slots_of(target), slots_of(source)\n data = source.storage\n if to and max(min(to), min(of)) < min(max(to), max(of)):\n  data = data.copy()\n for t, s in zip(to, of):\n  target.storage[t] = data[s]",
        "writes while reading",
    ),
    (
        "value",
        "def copy_into(t, s):\n old = s.storage.copy()\n for j, i in dict(zip(slots_of(s), slots_of(t))).items(): t.storage[i] = old[j]",
    ),
    (
        "value",
        "def copy_into(t, s):\n v = np.zeros(s.numel(), int)\n v[:] = s.storage[slots_of(s)]\n t.storage[slots_of(t)] = v",
    ),
    (
        "value",
        "def copy_into(t, s):\n if slots_of(t) != slots_of(s): t.storage[slots_of(t)] = s.storage[slots_of(s)]",
        "nothing written",
    ),
]
WRONG["reshape_view"] += [
    (
        "value",
        "def reshape_view(x, shape):\n strides = np.zeros(shape).strides\n return Tensor(x.storage, shape, strides, x.offset)",
        "strides in bytes",
    ),
    (
        "value",
        "def reshape_view(x, shape):\n strides = [1] * len(shape)\n for i in range(len(shape) - 2, -1, -1):\n  strides[i] = strides[i + 1] * shape[i]\n return Tensor(x.storage, shape, strides, x.offset)",
        "own size for the next",
    ),
    ("value", _reshape("np.prod(shape[d + 1:d + 3])"), "wrong strides"),
    ("value", _reshape("np.prod(shape[d + 1:]) * (x.strides or [1])[-1]"), "wrong strides"),
    (
        "value",
        _reshape("x.strides[d] if len(shape) == x.ndim > 2 else np.prod(shape[d + 1:])"),
        "strides of the old shape",
    ),
]
WRONG["broadcast_view"] += [
    (
        "value",
        "def broadcast_view(x, shape):\n diff = len(shape) - len(x.shape)\n strides = []\n for i in range(len(shape)):\n  try:\n   strides.append(0 if x.shape[i - diff] == 1 else x.strides[i - diff])\n  except IndexError:\n   strides.append(0)\n return Tensor(x.storage, shape, strides, x.offset)",
        "new dimensions move",
    ),
    (
        "value",
        "def broadcast_view(x, shape):\n extra = len(shape) - len(x.shape)\n old = [s if x.shape[i] == shape[i] else 0 for i, s in enumerate(x.strides)]\n return Tensor(x.storage, shape, [0] * extra + old, x.offset)",
        "not shifted",
    ),
    (
        "value",
        "def broadcast_view(x, shape):\n if len(shape) > len(x.shape) and np.prod(shape) == np.prod(x.shape):\n  return reshape_view(x, shape)\n strides = [0] * (len(shape) - len(x.shape)) + [0 if n == 1 else s for n, s in zip(x.shape, x.strides)]\n return Tensor(x.storage, shape, strides, x.offset)",
        "wrong strides",
    ),
    (
        "value",
        "def broadcast_view(x, shape):\n strides = [0 if old == 1 and new != 1 else s for old, new, s in zip(x.shape, shape, x.strides)]\n return Tensor(x.storage, shape, [0] * (len(shape) - len(strides)) + strides, x.offset)",
        "size 1 keeps its stride",
    ),
    ("value", _broadcast("new[:1] + old + new[1:]"), "result transposed"),
    (
        "value",
        _broadcast("new + (list(x.strides) if len(new) > 1 else old)"),
        "size 1 keeps its stride",
    ),
    ("value", _broadcast(old="max(s, 1) * (n > 1)"), "stride 0"),
]
WRONG["map_pairs"] += [
    (
        "error",
        "def _values(x, shape):\n return [x.storage[slot] for slot in slots_of(broadcast_view(x, shape))]\n\n\ndef map_pairs(f, a, b):\n shape = np.broadcast_shapes(a.shape, b.shape)\n out = np.array([f(p, q) for p, q in zip(_values(a, shape), _values(b, shape))])\n return reshape_view(Tensor(out, (len(out),), (1,), 0), shape)",
    ),
    (
        "error",
        "def map_pairs(f, a, b):\n shape = np.broadcast_shapes(a.shape, b.shape)\n results = []\n for i in slots_of(a):\n  for j in slots_of(b):\n   results.append(float(f(a.storage[i], b.storage[j])))\n return reshape_view(tensor(results), shape)",
        "not broadcast",
    ),
    (
        "error",
        "def map_pairs(f, a, b):\n shape = np.broadcast_shapes(a.shape, b.shape)\n b = b.expand(shape)\n values = [float(f(a.storage[i], b.storage[j])) for i, j in zip(slots_of(a), slots_of(b))]\n return reshape_view(tensor(values), shape)",
        "a not broadcast",
    ),
    (
        "value",
        "def map_pairs(f, a, b):\n shape = np.broadcast_shapes(a.shape, b.shape)\n if 0 in shape:\n  return tensor(np.zeros(shape))\n left = a.storage[slots_of(broadcast_view(a, shape))]\n right = b.storage[slots_of(broadcast_view(b, shape))]\n return tensor(np.vectorize(f)(left, right).astype(float).reshape(shape))",
        "fractions cut",
    ),
    (
        "value",
        "def map_pairs(f, a, b):\n shape = np.broadcast_shapes(a.shape, b.shape)\n left = slots_of(broadcast_view(a, shape))\n same = a.storage is b.storage and a.shape == b.shape and a.strides == b.strides\n right = left if same else slots_of(broadcast_view(b, shape))\n return tensor(np.array([f(a.storage[i], b.storage[j]) for i, j in zip(left, right)], dtype=float).reshape(shape))",
        "shared storage",
    ),
    (
        "value",
        "def map_pairs(f, a, b):\n if np.prod(b.shape) == 1:\n  number = b.storage[b.offset]\n  return tensor(np.array([f(a.storage[i], number) for i in slots_of(a)], dtype=float).reshape(a.shape))\n shape = np.broadcast_shapes(a.shape, b.shape)\n pairs = zip(slots_of(broadcast_view(a, shape)), slots_of(broadcast_view(b, shape)))\n return tensor(np.array([f(a.storage[i], b.storage[j]) for i, j in pairs], dtype=float).reshape(shape))",
        "shape of one input",
    ),
    (
        "value",
        "def map_pairs(f, a, b):\n s = np.broadcast_shapes(a.shape, b.shape)\n out = tensor(np.zeros(s))\n for k, (i, j) in enumerate(zip(slots_of(a.expand(s)), slots_of(b))): out.storage[k] = f(a.storage[i], b.storage[j])\n return out",
        "b not broadcast",
    ),
    (
        "error",
        _pairs().replace(
            "np.broadcast_shapes(a.shape, b.shape)",
            "a.shape if a.numel() == b.numel() else np.broadcast_shapes(a.shape, b.shape)",
        ),
    ),
    (
        "value",
        _pairs().replace("\n shape =", "\n if a.numel() == 1 < b.numel(): a, b = b, a\n shape ="),
        "operands swapped",
    ),
    (
        "value",
        _pairs().replace(
            "\n shape =",
            "\n if a.shape == b.shape: b = Tensor(b.storage, b.shape, a.strides, b.offset)\n shape =",
        ),
    ),
    (
        "value",
        _pairs().replace(
            "\n shape =", "\n if not b.shape and a.shape: b = tensor(b.storage[0])\n shape ="
        ),
    ),
]
WRONG["reduce_dim"] += [
    (
        "value",
        "from functools import reduce\n\ndef reduce_dim(f, x, dim):\n n = x.shape[dim]\n flat = [x.storage[s] for s in slots_of(x)]\n out = [reduce(f, flat[i:i + n]) for i in range(0, len(flat), n)]\n return reshape_view(tensor(out), x.shape[:dim] + (1,) + x.shape[dim + 1:])",
        "last dimension only",
    ),
    (
        "value",
        "def reduce_dim(f, x, dim):\n first = slice_view(x, dim, 0, 1, 1)\n out = []\n for base in slots_of(first):\n  acc = None\n  for i in range(x.shape[dim]):\n   v = x.storage[base + i * x.strides[dim]]\n   acc = f(acc, v) if acc else v\n  out.append(acc)\n return tensor(np.array(out, dtype=float).reshape(first.shape))",
    ),
    (
        "value",
        "def reduce_dim(f, x, dim):\n shape = x.shape[:dim] + (1,) + x.shape[dim + 1:]\n out = tensor(np.full(shape, 0.0 if f(1.0, 1.0) == 2 else -1e9))\n for i in range(x.shape[dim]):\n  out = map_pairs(f, out, slice_view(x, dim, i, i + 1, 1))\n return out",
    ),
    (
        "error",
        "from functools import reduce\n\ndef reduce_dim(f, x, dim):\n first = slice_view(x, dim, 0, 1, 1)\n n, s = x.shape[dim], x.strides[dim]\n out = [reduce(f, x.storage[base::s if n > 1 else 1][:n]) for base in slots_of(first)]\n return tensor(np.array(out, dtype=float).reshape(first.shape))",
        "stride 0",
    ),
    (
        "value",
        "def reduce_dim(f, x, dim):\n out = x[:1].clone()\n for n in range(1, len(x)): out = map_pairs(f, out, x[n:n + 1])\n return out",
        "first dimension only",
    ),
    ("value", _reduce(result="np.expand_dims(out, dim).astype(int)")),
    ("value", _reduce(rest="rows[1:3]")),
    ("value", _reduce(result="np.expand_dims(np.squeeze(out), dim)")),
]
WRONG["matrix_product"] += [
    (
        "value",
        "def matrix_product(a, b):\n prod = map_pairs(lambda p, q: p * q, a.unsqueeze(-1), b.unsqueeze(-3))\n return reduce_dim(lambda p, q: p + q, prod, len(prod.shape) - 2)",
        "dimension of size 1",
    ),
    ("value", "def matrix_product(a, b):\n return (a.unsqueeze(-1) * b).sum(-2)", "batch of b"),
    (
        "value",
        "def matrix_product(a, b):\n if len(a.shape) == 2:\n  a = a.unsqueeze(0)\n out = (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2)\n return out[0] if len(out.shape) == 3 and out.shape[0] == 1 else out",
        "dimension of size 1",
    ),
    (
        "value",
        "def matrix_product(a, b): return tensor(np.array((a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2).tolist(), int))",
    ),
    (
        "error",
        "def matrix_product(a, b):\n out = a[..., :1] * b[..., :1, :] + a[..., 1:2] * b[..., 1:2, :]\n for k in range(2, a.shape[-1]): out = out + a[..., k:k + 1] * b[..., k:k + 1, :]\n return out",
    ),
    (
        "error",
        "def matrix_product(a, b):\n if a.ndim == b.ndim: b = b.expand(*a.shape[:-2], *b.shape[-2:])\n return (a.unsqueeze(-1) * b.unsqueeze(-3)).sum(-2)",
    ),
]
WRONG["match_digits"] += [
    (
        "value",
        _PIECES
        + "\n"
        + "def match_digits(images, means):\n n, h, w = images.shape\n flat = Tensor(images.storage, (n, h * w), (images.strides[0], images.strides[2]), images.offset)\n return flat @ means.t() - 0.5 * (means * means).sum(1)",
        "offset mishandled",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def match_digits(images, means):\n p = images.reshape(images.shape[0], -1)\n dots = p @ means.t()\n norms = (means * means).sum(1, keepdim=True)\n return dots - norms * 0.5",
        "second term a column",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def match_digits(images, means):\n flat = images.reshape(images.shape[0], -1)\n columns = means if means.shape[0] == flat.shape[1] else means.t()\n return flat @ columns - (means * means).sum(1) / 2",
    ),
    (
        "value",
        _PIECES
        + "\n"
        + "def match_digits(images, means):\n length = (means * means).sum(1) ** 0.5\n along = images.reshape(images.shape[0], -1) @ (means / length.unsqueeze(1)).t()\n return length * (along - length / 2)",
    ),
    ("error", _match(_SCORE, flat="images.reshape(images.shape[1], -1)")),
    ("error", _match(_SCORE, flat="images.reshape(-1, images.shape[1] * 2)")),
    ("value", _match("p @ means.T - (means * means).mean(1) * images.shape[1]"), "second term off"),
    ("value", _match("p @ means.T - (means * means).sum(1) / images.shape[2]"), "second term off"),
]

# Unusual right answers, which the edge cases must not turn away.
WRONG["as_array"] += [
    (
        "value",
        "def as_array(x):\n if x.shape and x.offset == 0 and x.strides[-1] == 1 and np.prod(x.shape) == len(x.storage):\n  return x.storage.reshape(x.shape)\n return np.lib.stride_tricks.as_strided(x.storage[x.offset:], x.shape, [s * x.storage.itemsize for s in x.strides])",
        "strides ignored",
    ),
]
RIGHT["slots_of"] += [
    "def slots_of(x): return x.offset + np.indices(x.shape).reshape(x.ndim, x.numel()).T @ np.array(x.strides, int)",
    "import itertools\ndef slots_of(x): return [sum(p, x.offset) for p in itertools.product(*([i * s for i in range(n)] for n, s in zip(x.shape, x.strides)))]",
]
RIGHT["permute_view"] += [
    "def permute_view(x, dims): return Tensor(x.storage, [x.shape[d] for d in dims], [x.strides[d] * (x.shape[d] > 1) for d in dims], x.offset)",
    "def permute_view(x, dims): return Tensor(x.storage[:], np.empty(x.shape).transpose(dims).shape, [x.strides[d] for d in dims], x.offset)",
]
RIGHT["slice_view"] += [
    "def slice_view(x, dim, a, b, step):\n s, t = np.array(x.shape), np.array(x.strides)\n s[dim] = np.ceil((b - a) / step)\n t[dim] *= step\n return Tensor(x.storage, s, t, x.offset + (a * x.strides[dim] if b > a else 0))",
    "def slice_view(x, dim, a, b, step):\n s = np.empty(x.shape)[(slice(None),) * dim + (slice(a, b, step),)].shape\n return Tensor(x.storage[x.offset:], s, [k * step ** (d == dim) for d, k in enumerate(x.strides)], a * x.strides[dim])",
]
RIGHT["thumbnail"] += [
    _PIECES + "\ndef thumbnail(p): return p.transpose(0, 1)[..., -2][::2][:, ::2]",
    _PIECES
    + "\ndef thumbnail(p): return select_view(slice_view(p[::2], 1, 0, p.shape[1], 2), 2, 1).T",
]
RIGHT["copy_into"] += [
    "def copy_into(t, s): np.put(t.storage, slots_of(t), np.ravel(s.tolist()))",
    "def copy_into(t, s):\n new = t.storage.copy()\n for i, j in zip(slots_of(t), slots_of(s)): new[i] = s.storage[j]\n t.storage[:] = new",
]
RIGHT["reshape_view"] += [
    "def reshape_view(x, shape): return Tensor(x.storage, shape, np.empty(shape, np.int8).strides, slots_of(x)[0])",
    "def reshape_view(x, shape): return Tensor(x.storage[x.offset:], shape, x.numel() // np.cumprod(shape, dtype=int), 0)",
]
RIGHT["broadcast_view"] += [
    "def broadcast_view(x, shape): return Tensor(x.storage, shape, [x.strides[d] if -d <= x.ndim and x.shape[d] == shape[d] else 0 for d in range(-len(shape), 0)], x.offset)",
    "def broadcast_view(x, shape): return Tensor(x.storage, shape, np.broadcast_to(np.lib.stride_tricks.as_strided(np.empty(999, np.int8), x.shape, x.strides), shape).strides, x.offset)",
]
RIGHT["map_pairs"] += [
    "def map_pairs(f, a, b): return tensor(np.vectorize(f, otypes=[float])(a.tolist(), b.tolist()))",
    "def map_pairs(f, a, b):\n both = np.broadcast(a.tolist(), b.tolist())\n return tensor([f(*pair) for pair in both]).view(both.shape)",
]
RIGHT["reduce_dim"] += [
    "def reduce_dim(f, x, dim): return tensor(np.frompyfunc(f, 2, 1).reduce(np.array(x.tolist(), object), dim, keepdims=True).astype(float))",
    "def reduce_dim(f, x, dim):\n n = x.shape[dim]\n if n == 1: return x.clone()\n return map_pairs(f, *(reduce_dim(f, slice_view(x, dim, a, b, 1), dim) for a, b in ((0, n // 2), (n // 2, n))))",
]
RIGHT["matrix_product"] += [
    "def matrix_product(a, b): return (a[..., None, :] * b.transpose(-1, -2)[..., None, :, :]).sum(-1)",
    "def matrix_product(a, b): return reduce_dim(lambda p, q: p + q, a[..., None] * b[..., None, :, :], max(a.ndim, b.ndim) - 1)[..., 0, :]",
]
RIGHT["match_digits"] += [
    _PIECES
    + "\ndef match_digits(i, m):\n m = m.reshape(len(m), *i.shape[1:])\n return ((i[:, None] - m / 2) * m).sum(-1).sum(-1)",
    _PIECES
    + "\ndef match_digits(i, m):\n p = i.clone().view(len(i), 1, -1)\n return ((p * p).sum(2) - ((p - m) ** 2).sum(2)) / 2",
]
