"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""

FRAMES = "def cut_frames(x, size, step):\n shape, s = ((len(x) - size) // step + 1, size), x.stride(0)\n return "
DIAGONAL = "def strided_diagonal(x, k):\n (m, n), (a, b), start = x.shape, x.stride(), x.storage_offset()\n shape = (min(m, n - k),)\n return "
POOL = "def max_pool(x, size, step): return "
CONVOLVE = "def convolve(x, kernels, step):\n k, c, h, w = kernels.shape\n p = x.unfold(1, h, step).unfold(2, w, step)\n m, n = p.shape[1:3]\n return "
MERGE = "def merge_windows(w, step):\n count, size = w.shape\n n = (count - 1) * step + size\n at = torch.arange(n).unfold(0, size, step).flatten()\n zeros = w.new_zeros(n)\n sums = zeros.index_add(0, at, w.flatten())\n "
FITS = "def layout_fits(shape, strides, offset, slots):\n reach = sum((n - 1) * s for n, s in zip(shape, strides))\n return "

TINY = """
def put(values, at, value):
    return values[:at] + (value,) + values[at + 1:]

class TinyTensor:
    def __init__(self, storage, shape, strides, offset):
        self.storage, self.shape, self.strides, self.offset = storage, tuple(shape), tuple(strides), offset

    def tolist(self, index=()):
        if len(index) == len(self.shape):
            return self.read(index)
        return [self.tolist((*index, i)) for i in range(self.shape[len(index)])]

    def at(self, index):
        slot = self.offset
        for dim in range(len(index)):
            slot += index[dim] * self.strides[dim]
        return slot

    def read(self, index):
        return self.storage[self.at(index)]

    def write(self, index, value):
        self.storage[self.at(index)] = value

    def slice(self, dim, start, stop, step):
        s = self.strides[dim]
        shape = put(self.shape, dim, (stop - start + step - 1) // step)
        return TinyTensor(self.storage, shape, put(self.strides, dim, s * step), self.offset + start * s)

    def permute(self, dims):
        shape, strides = zip(*[(self.shape[d], self.strides[d]) for d in dims])
        return type(self)(self.storage, shape, strides, self.offset)

    def unfold(self, dim, size, step):
        starts = self.slice(dim, 0, self.shape[dim] - size + 1, step)
        return TinyTensor(self.storage, starts.shape + (size,), starts.strides + (self.strides[dim],), self.offset)
"""
PERMUTED = "return type(self)(self.storage, shape, strides, self.offset)"

WRONG = {
    "predict_unfolded_matrix": [
        ("value", 'predict_unfolded_matrix = {"shape": (2, 3), "memory": "copy"}', "a new 2x3"),
        (
            "value",
            'predict_unfolded_matrix = {"shape": (2, 2, 3), "memory": "view"}',
            "window dimension in the middle",
        ),
        (
            "value",
            'predict_unfolded_matrix = {"shape": (2, 3, 2), "memory": "copy"}',
            "repeats need a copy",
        ),
    ],
    "predict_window_layout": [
        (
            "value",
            'predict_window_layout = {"shape": (3, 2, 4), "strides": (6, 1, 2)}',
            "partial window counted",
        ),
        (
            "value",
            'predict_window_layout = {"shape": (2, 2, 4), "strides": (3, 1, 2)}',
            "step as the stride",
        ),
        (
            "value",
            'predict_window_layout = {"shape": (2, 2, 4), "strides": (6, 1, 1)}',
            "new stride is 1",
        ),
        (
            "value",
            'predict_window_layout = {"shape": (2, 4, 2), "strides": (6, 2, 1)}',
            "window dimension in the middle",
        ),
    ],
    "moving_average": [
        (
            "shape",
            "def moving_average(x, n): return x.unfold(0, n, n).mean(-1)",
            "windows do not overlap",
        ),
        ("shape", "def moving_average(x, n): return x.unfold(0, n, 1).mean(1)", "sensors averaged"),
        ("value", "def moving_average(x, n): return x.unfold(0, n, 1).sum(-1)"),
        ("dtype", "def moving_average(x, n): return x.float().unfold(0, n, 1).mean(-1)"),
        (
            "rule",
            "def moving_average(x, n): return torch.stack([x[t:t + n].mean(0) for t in range(len(x) - n + 1)])",
        ),
    ],
    "predict_strided_slice": [
        ("value", "predict_strided_slice = [20, 40, 60]", "strides count elements"),
        ("value", "predict_strided_slice = [20, 30, 40]", "offset is relative"),
    ],
    "cut_frames": [
        ("value", FRAMES + "x.as_strided(shape, (step * s, s), 0)", "offset still 0"),
        ("value", FRAMES + "x.as_strided(shape, (step, 1))", "strides still count elements"),
        ("value", FRAMES + "x.as_strided(shape, (step, s))", "step not scaled"),
        ("aliasing", FRAMES + "x.clone().as_strided(shape, (step, 1))"),
        ("aliasing", FRAMES + "x.contiguous().as_strided(shape, (step, 1))"),
        ("rule", FRAMES + "x.unfold(0, size, step)"),
        ("value", FRAMES + "x.as_strided(shape, (step * s, 1))", "inner stride still 1"),
        (
            "error",
            FRAMES + "x.as_strided(shape, (step * x.stride(), x.stride()))",
            "tuple for a stride",
        ),
    ],
    "strided_diagonal": [
        (
            "value",
            DIAGONAL + "x.as_strided(shape, (n + 1,), start + k * b)",
            "stride from the shape",
        ),
        ("value", DIAGONAL + "x.as_strided(shape, (a + b,), k * b)", "own offset forgotten"),
        ("value", DIAGONAL + "x.as_strided(shape, (a + b,), start + k)", "k as slots"),
        ("aliasing", DIAGONAL + "x[range(shape[0]), range(k, k + shape[0])]"),
        ("rule", DIAGONAL + "x.diagonal(k)"),
        ("value", DIAGONAL + "x.as_strided(shape, (n + 1,), k)", "layout of a fresh matrix"),
        (
            "error",
            DIAGONAL + "x.as_strided((min(m, n - k)), (a + b), start + k * b)",
            "number for a tuple",
        ),
        (
            "shape",
            DIAGONAL + "x.as_strided((max(min(m, n) - k, 0),), (a + b,), start + k * b)",
            "wrong length",
        ),
    ],
    "max_pool": [
        (
            "shape",
            POOL + "x.unfold(2, size, size).unfold(3, size, size).amax((4, 5))",
            "step ignored",
        ),
        (
            "shape",
            POOL + "x.unfold(-2, size, step).unfold(-1, size, step).amax((4, 5))",
            "unfolded the new dimension",
        ),
        (
            "shape",
            POOL + "x.unfold(2, size, step).unfold(3, size, step).amax(-1)",
            "patch not reduced",
        ),
        ("value", POOL + "x.unfold(2, size, step).unfold(3, size, step).amax((4, 5)).clamp(min=0)"),
        (
            "error",
            POOL + "x.unfold(0, size, step).unfold(1, size, step).amax((4, 5))",
            "batch unfolded",
        ),
        (
            "shape",
            POOL + "x.unfold(2, size, step).unfold(3, size, step).amax((2, 3))",
            "patches reduced",
        ),
    ],
    "convolve": [
        (
            "value",
            CONVOLVE + "(p.reshape(m * n, -1) @ kernels.flatten(1).T).T.reshape(k, m, n)",
            "channels not moved",
        ),
        (
            "value",
            CONVOLVE
            + "(p.movedim(0, 2).reshape(m * n, -1) @ kernels.flatten(1).T).reshape(k, m, n)",
            "result reshaped, not permuted",
        ),
        (
            "shape",
            CONVOLVE
            + "torch.einsum('cijhw,kchw->kij', x.unfold(1, h, 1).unfold(2, w, 1), kernels)",
            "step ignored",
        ),
        ("value", CONVOLVE + "torch.einsum('cijhw,kchw->kij', p, kernels.flip(2, 3))"),
        (
            "rule",
            CONVOLVE + "torch.stack([(p * one[:, None, None]).sum((0, 3, 4)) for one in kernels])",
        ),
    ],
    "predict_folding_back": [
        (
            "value",
            'predict_folding_back = {"a": [5, 1, 3, 7], "b": [5, 1, 3, 7]}',
            "Tensor.fold undoes unfold",
        ),
        (
            "value",
            'predict_folding_back = {"a": "error", "b": [5., 1., 3., 7.]}',
            "F.fold is the inverse",
        ),
    ],
    "merge_windows": [
        ("value", MERGE + "return sums", "overlaps summed"),
        ("value", MERGE + "zeros[at] += w.flatten()\n return zeros", "one window wins"),
        ("value", MERGE + "return sums / size", "divided by the size"),
        ("value", MERGE + "return sums / at.bincount().clamp(max=2)"),
        ("dtype", MERGE + "return sums.float() / at.bincount()"),
        (
            "error",
            MERGE + "return sums / zeros.index_add(0, at, torch.ones(count * size))",
            "float32 zeros",
        ),
    ],
    "layout_fits": [
        ("value", FITS + "offset + reach < slots", "empty layout refused"),
        ("value", FITS + "0 in shape or offset + reach <= slots", "one slot too far"),
        (
            "value",
            FITS + "0 in shape or offset + reach + sum(strides) < slots",
            "fitting layout refused",
        ),
        ("value", FITS + "0 in shape or reach < slots"),
        (
            "rule",
            "from mytorch.layout import Layout\n"
            + FITS
            + "Layout(shape, strides, offset).slots_needed() <= slots",
        ),
    ],
    "TinyTensor": [
        (
            "error",
            TINY.replace(PERMUTED, "raise NotImplementedError('permute')"),
            "method still to write",
        ),
        ("error", TINY.replace(PERMUTED, "pass"), "view not returned"),
        (
            "value",
            TINY.replace("type(self)(self.storage", "type(self)(self.storage[:]"),
            "storage copied",
        ),
        (
            "value",
            TINY.replace(PERMUTED, "self.shape, self.strides = shape, strides; return self"),
            "self changed",
        ),
        ("value", TINY.replace("(stop - start + step - 1)", "(stop - start)"), "slice's size"),
        ("value", TINY.replace("start * s)", "start)"), "slice's slots"),
        ("value", TINY.replace("s * step", "step"), "slice's slots"),
        ("value", TINY.replace("for d in dims", "for d in map(dims.index, range(len(dims)))")),
        ("value", TINY.replace("(self.strides[dim],)", "(1,)")),
        ("value", TINY.replace("slot = self.offset", "slot = 0")),
        (
            "rule",
            "from mytorch.layout import Layout\n"
            + TINY.replace(
                "return slot", "return Layout(self.shape, self.strides, self.offset).address(index)"
            ),
        ),
    ],
}

RIGHT = {
    "moving_average": [
        "def moving_average(x, n): return x.t().unfold(1, n, 1).sum(2).t() / n",
        "def moving_average(x, n):\n c = torch.cat([x.new_zeros(1, x.shape[1]), x.cumsum(0)])\n return (c[n:] - c[:-n]) / n",
    ],
    "cut_frames": [
        FRAMES + "x.as_strided(shape, (step * s, s))",
        FRAMES + "torch.as_strided(x, (len(x) - size + 1, size), (s, s))[::step]",
    ],
    "strided_diagonal": [
        DIAGONAL + "x[:, k:].as_strided(shape, [sum(x.stride())])",
        DIAGONAL + "torch.as_strided(x, shape, (a + b,), x[0, k].storage_offset())",
    ],
    "max_pool": [
        POOL + "x.unfold(-2, size, step).unfold(-2, size, step).flatten(-2).max(-1).values",
        POOL + "x.unfold(3, size, step).amax(-1).unfold(2, size, step).amax(-1)",
    ],
    "convolve": [
        CONVOLVE + "torch.einsum('cijhw,kchw->kij', p, kernels)",
        CONVOLVE + "(p * kernels[:, :, None, None]).sum((1, 4, 5))",
        "F = torch.nn.functional\n"
        + CONVOLVE
        + "(kernels.flatten(1) @ F.unfold(x[None], (h, w), stride=step)).view(k, m, n)",
    ],
    "predict_folding_back": ['predict_folding_back = {"a": "Error", "b": (5., 2., 6., 7.)}'],
    "merge_windows": [
        MERGE + "return sums / at.bincount()",
        MERGE
        + "fold = lambda t: torch.nn.functional.fold(t.T[None], (1, n), (1, size), stride=step).flatten()\n return fold(w) / fold(torch.ones_like(w))",
    ],
    "layout_fits": [
        "from itertools import product\ndef layout_fits(shape, strides, offset, slots):\n return all(offset + sum(i * s for i, s in zip(at, strides)) < slots for at in product(*map(range, shape)))",
    ],
    "TinyTensor": [TINY],
}
