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
        ("value", _thumbnail("photo[::2, ::2, 1].t()", before=""), "not on own pieces"),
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
        ("error", "def matrix_product(a, b): return a @ b", "calls itself"),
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
        ("value", _match(_SCORE, broken=_reduce(rest="rows")), "not on own pieces"),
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
        ("value", _array(width="1"), "strides in slots"),
        ("value", _array(width="8"), "always eight bytes"),
    ],
}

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
