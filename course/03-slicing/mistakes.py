"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _shapes(column, block, last):
    parts = {"x[:, 0]": column, "x[:, 0:1]": block, "x[-1:]": last, "x[1, ::3]": (2,)}
    return f"predict_slice_shapes = {parts}"


def _layout(strides, offset):
    parts = {"shape": (2, 3), "strides": strides, "offset": offset}
    return f"predict_slice_layout = {parts}"


_BOARD = "def checkerboard(h, w):\n b = torch.zeros(h, w, dtype=torch.int64)\n {}\n return b"

_SLICE = """
def slice_layout(shape, strides, offset, dim, part):
    start, stop, step = part.indices(shape[dim])
    if step < 0:
        raise ValueError
    sizes, steps = list(shape), list(strides)
    sizes[dim] = max(0, (stop - start + step - 1) // step)
    steps[dim] *= step
    return tuple(sizes), tuple(steps), offset + start * strides[dim]
"""

_INDEX = """
def index_layout(shape, strides, offset, index):
    sizes, steps = [], []
    for size, stride, item in zip(shape, strides, index + (slice(None),) * len(shape)):
        if isinstance(item, slice):
            start, stop, step = item.indices(size)
            sizes.append(len(range(start, stop, step)))
            steps.append(stride * step)
        else:
            start = range(size)[item]
        offset += start * stride
    return tuple(sizes), tuple(steps), offset
"""

_INDEX_BY_DELETING = """
def index_layout(shape, strides, offset, index):
    sizes, steps = list(shape), list(strides)
    for dim, item in reversed(list(enumerate(index))):
        picked = range(sizes[dim])[item]
        if isinstance(item, slice):
            offset += picked.start * steps[dim]
            sizes[dim], steps[dim] = len(picked), steps[dim] * picked.step
        else:
            offset += picked * steps[dim]
            del sizes[dim], steps[dim]
    return tuple(sizes), tuple(steps), offset
"""

WRONG = {
    "predict_slice_shapes": [
        ("value", _shapes((3, 1), (3, 1), (1, 4)), "a column stands upright"),
        ("value", _shapes((3,), (3,), (4,)), "slice of one as an integer"),
        ("value", _shapes((3,), (3, 2), (1, 4)), "positions miscounted"),
    ],
    "predict_slice_writes": [
        ("value", "predict_slice_writes = [10, 11, 12]", "a slice is a snapshot"),
        ("value", "predict_slice_writes = [5, 11, 12]", "only one write seen"),
    ],
    "predict_slice_layout": [
        ("value", _layout((3, 1), 0), "strides of a copy"),
        ("value", _layout((6, 1), 8), "step forgotten"),
        ("value", _layout((12, 1), 14), "offset without the old strides"),
    ],
    "trim_border": [
        ("shape", "def trim_border(x, k): return x[..., k:-k, k:-k]", "minus zero"),
        (
            "shape",
            "def trim_border(x, k): return x[k:-k, k:-k] if k else x",
            "first dimensions trimmed",
        ),
        ("shape", "def trim_border(x, k): return x[..., 1:-1, 1:-1] if k else x"),
        ("shape", "def trim_border(x, k): return x[..., k:, k:]"),
        (
            "aliasing",
            "def trim_border(x, k): return x[..., k : -k or None, k : -k or None].clone()",
        ),
    ],
    "checkerboard": [
        ("value", _BOARD.format("b[::2, ::2] = b[1::2, 1::2] = 1"), "colours swapped"),
        ("value", _BOARD.format("b[::2, 1::2] = 1"), "odd rows missed"),
        ("value", _BOARD.format("b.view(-1)[1::2] = 1")),
        ("dtype", _BOARD.format("b[::2, 1::2] = b[1::2, ::2] = 1; b = b.float()"), "default dtype"),
        ("rule", _BOARD.format("for i in range(h): b[i, 1 - i % 2 :: 2] = 1")),
        ("value", _BOARD.format("b[::2][1::2] = 1; b[1::2][::2] = 1"), "rows sliced twice"),
    ],
    "predict_assigned_fractions": [
        ("value", "predict_assigned_fractions = [2.75, -2.75, 0.5, 40.0]", "assignment widens"),
        ("value", "predict_assigned_fractions = [3, -3, 0, 40]", "rounded"),
        ("value", "predict_assigned_fractions = [2, -3, 0, 40]", "rounded"),
        ("value", 'predict_assigned_fractions = "error"', "expects an error"),
    ],
    "halve_column": [
        (
            "value",
            "def halve_column(x, j):\n r = x.clone()\n r[:, j] = r[:, j].float() / 2\n return r.float()",
            "converted too late",
        ),
        (
            "mutated",
            "def halve_column(x, j):\n r = x.to(torch.float32)\n r[:, j] /= 2\n return r",
            "to did not copy",
        ),
        ("dtype", "def halve_column(x, j):\n r = x.double()\n r[:, j] /= 2\n return r"),
        (
            "dtype",
            "def halve_column(x, j):\n r = x.clone()\n r.to(torch.float32)\n r[:, j] = r[:, j] / 2\n return r",
            "conversion thrown away",
        ),
        (
            "value",
            "def halve_column(x, j):\n r = x.float().clone()\n c = r[:, j]\n c = c / 2\n return r",
            "halves not written",
        ),
    ],
    "swap_rows": [
        (
            "value",
            "def swap_rows(x, i, j):\n t = x[i]\n x[i] = x[j]\n x[j] = t\n return x",
            "saved a view",
        ),
        (
            "value",
            "def swap_rows(x, i, j):\n x[i], x[j] = x[j].clone(), x[i]\n return x",
            "saved a view",
        ),
        ("value", "def swap_rows(x, i, j):\n y = x.clone()\n y[i], y[j] = x[j], x[i]\n return y"),
        ("type", "def swap_rows(x, i, j): x[i], x[j] = x[j], x[i].clone()", "no return"),
    ],
    "predict_bytes_kept": [
        ("value", "predict_bytes_kept = 40", "a small slice holds little"),
        ("value", "predict_bytes_kept = 0", "del frees the storage"),
        ("value", "predict_bytes_kept = 1000000", "slots for bytes"),
    ],
    "same_storage": [
        (
            "value",
            "def same_storage(a, b):\n return a.data_ptr() - a.storage_offset() == b.data_ptr() - b.storage_offset()",
            "view missed",
        ),
        (
            "value",
            "def same_storage(a, b):\n return a.untyped_storage().nbytes() == b.untyped_storage().nbytes()",
            "copy taken for a view",
        ),
        ("value", "def same_storage(a, b): return a.untyped_storage().data_ptr() == b.data_ptr()"),
        ("value", "def same_storage(a, b): return a is b"),
        (
            "value",
            "def same_storage(a, b): return a.untyped_storage().data_ptr() is b.untyped_storage().data_ptr()",
            "false for one tensor",
        ),
    ],
    "slice_layout": [
        ("type", _SLICE.replace("tuple(sizes)", "sizes"), "lists for tuples"),
        ("value", _SLICE.replace(" + step - 1", ""), "size miscounted"),
        ("value", _SLICE.replace("max(0, ", "("), "size miscounted"),
        ("value", _SLICE.replace("*= step", "= step"), "stride not multiplied"),
        ("value", _SLICE.replace("offset + start", "start"), "offset wrong"),
        ("value", _SLICE.replace("* strides[dim]", "* steps[dim]"), "offset wrong"),
        ("value", _SLICE.replace("raise ValueError", "pass")),
        (
            "rule",
            "from mytorch.layout import Layout\ndef slice_layout(shape, strides, offset, dim, part):\n"
            " return tuple(Layout(shape, strides, offset).slice(dim, *part.indices(shape[dim])))",
        ),
    ],
    "index_layout": [
        ("type", _INDEX.replace("tuple(sizes)", "sizes"), "lists for tuples"),
        (
            "value",
            _INDEX.replace("[item]", "[item]; sizes.append(1); steps.append(stride)"),
            "dimension kept",
        ),
        ("value", _INDEX.replace("[item]", "[item]; start = item"), "negative integer"),
        ("value", _INDEX.replace("range(size)[item]", "item % size")),
        (
            "error",
            _INDEX_BY_DELETING.replace("reversed(list(enumerate(index)))", "enumerate(index)"),
            "dimension numbers shifted",
        ),
        (
            "rule",
            "def index_layout(shape, strides, offset, index):\n y = torch.zeros(999).as_strided(shape, strides, offset)[index]\n return tuple(y.shape), y.stride(), y.storage_offset()",
        ),
        ("value", _INDEX.replace(" + (slice(None),) * len(shape)", ""), "last dimensions dropped"),
    ],
}

RIGHT = {
    "predict_slice_writes": ["predict_slice_writes = (5, 11, 99)"],
    "trim_border": [
        "def trim_border(x, k): return x[..., k:-k, k:-k] if k else x",
        "def trim_border(x, k): return x[..., k : -k or None, :][..., k : -k or None]",
    ],
    "checkerboard": [
        _BOARD.format("b[:] = 1; b[::2, ::2] = 0; b[1::2, 1::2] = 0"),
        "def checkerboard(h, w): return (torch.arange(h)[:, None] + torch.arange(w)) % 2",
    ],
    "halve_column": [
        "def halve_column(x, j):\n r = torch.zeros(x.shape)\n r[:] = x\n r[:, j] /= 2\n return r",
        "def halve_column(x, j):\n r = x.clone().float()\n r[:, j] = x[:, j] * 0.5\n return r",
    ],
    "swap_rows": [
        "def swap_rows(x, i, j):\n x[i], x[j] = x[j].clone(), x[i].clone()\n return x",
        "def swap_rows(x, i, j):\n x[i], x[j] = x[j], x[i].clone()\n return x",
        "def swap_rows(x, i, j):\n x[[i, j]] = x[[j, i]]\n return x",
    ],
    "predict_bytes_kept": ["predict_bytes_kept = 4_000_000"],
    "same_storage": [
        "def start(t): return t.data_ptr() - t.storage_offset() * t.element_size()\n"
        "def same_storage(a, b): return start(a) == start(b)",
        "def same_storage(a, b): return a.storage().data_ptr() == b.storage().data_ptr()",
    ],
    "slice_layout": [_SLICE],
    "index_layout": [_INDEX, _INDEX_BY_DELETING],
}
