"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""


def _fresh(matrix, cube, wide):
    return (
        f'predict_fresh_strides = {{"torch.zeros(7)": (1,), "torch.zeros(5, 2)": {matrix}, '
        f'"torch.zeros(4, 2, 5)": {cube}, "torch.zeros(5, 2, dtype=torch.float64)": {wide}}}'
    )


def _transposed(storage, strides):
    return f'predict_under_transpose = {{"storage of y": {storage}, "y.stride()": {strides}}}'


def _pictured(strides):
    return f'predict_pictured_layout = {{"shape": (3, 2), "strides": {strides}, "offset": 1}}'


def _gaps(across, down):
    return f'predict_pointer_gaps = {{"z[0, 1]": {across}, "z[2, 0]": {down}, "z.t()": 0}}'


def _contiguous(*answers):
    return f"predict_which_contiguous = {dict(zip('abcd', answers, strict=True))}"


_SLOT = "def slot_of(x, index):\n "
_RECOVER = "def recover_layout(s):\n o = s[0][0]\n d, a = s[1][0] - o, s[0][1] - o\n "
_FITS = (
    "if s != [[o + i * d + j * a for j in range(len(s[0]))] for i in range(len(s))]:\n"
    "  raise ValueError('no')\n "
)
_BYTE = "def byte_position(x, i, j):\n steps = i * x.stride(0) + j * x.stride(1)\n "
_STRIDES = "from math import prod\ndef default_strides(s):\n "
_READ = "def read_element(storage, shape, strides, offset, index):\n "
_IN_RANGE = "index = [range(n)[i] for i, n in zip(index, shape)]\n "
_ADDRESS = "offset + sum(i * s for i, s in zip(index, strides))"
_UNRAVEL = "from math import prod\ndef unravel(n, s):\n "
_CONTIGUOUS = (
    "from itertools import product\nfrom mytorch.layout import contiguous_strides\n"
    "def layout_is_contiguous(shape, strides):\n "
)
_ALL_SLOTS = (
    "slots = [sum(i * s for i, s in zip(x, strides)) for x in product(*map(range, shape))]\n "
)

WRONG = {
    "predict_fresh_strides": [
        ("value", _fresh((2, 1), (10, 5, 1), (4, 2)), "dtype changes strides"),
        ("value", _fresh((5, 1), (8, 2, 1), (5, 1)), "own size as the stride"),
        ("value", _fresh((2, 1), (2, 5, 1), (2, 1)), "only the next size"),
        ("value", _fresh((2, 1), (10, 5, 1), (2, 1)).replace("(1,)", "(1)"), "missing comma"),
    ],
    "predict_under_transpose": [
        ("value", _transposed([10, 20, 11, 21, 12, 22], (2, 1)), "transpose moves data"),
        ("value", _transposed([10, 11, 12, 20, 21, 22], (3, 1)), "strides do not fit the storage"),
        ("value", _transposed([10, 11, 12, 20, 21, 22], (1, 2)), "strides do not fit the storage"),
    ],
    "slot_of": [
        (
            "value",
            _SLOT + "return sum(i * s for i, s in zip(index, x.stride()))",
            "offset forgotten",
        ),
        (
            "value",
            _SLOT + "n = 0\n for i, size in zip(index, x.shape): n = n * size + i\n return n",
            "strides from the shape",
        ),
        ("value", _SLOT + "return x[index].item()", "value for the slot"),
        ("error", _SLOT + "return x.storage_offset + index[0] * x.stride(0)", "method not called"),
        (
            "error",
            _SLOT + "i, j = index\n return i * x.stride(0) + j * x.stride(1)",
            "two dimensions assumed",
        ),
    ],
    "predict_pictured_layout": [
        ("value", _pictured((5, 2)), "strides swapped"),
        ("value", _pictured((2, 1)), "strides of a new tensor"),
        ("value", _pictured((3, 6)), "slots for steps"),
        ("value", _pictured((78, 75)), "values for slots"),
    ],
    "recover_layout": [
        ("value", _RECOVER + _FITS + "return (a, d), o", "strides swapped"),
        ("value", _RECOVER + "return (d, a), o", "not every cell tested"),
        (
            "value",
            _RECOVER + "if s[-1][-1] != o + d * (len(s) - 1) + a * (len(s[0]) - 1):\n"
            "  raise ValueError\n return (d, a), o",
            "not every cell tested",
        ),
        ("type", _RECOVER + _FITS + "return [d, a], o"),
    ],
    "predict_pointer_gaps": [
        ("value", _gaps(1, 8), "slots for bytes"),
        ("value", _gaps(8, 64), "wrong width"),
        ("value", _gaps(4, 24), "wrong row stride"),
    ],
    "byte_position": [
        ("value", _BYTE + "return (x.storage_offset() + steps) * 4", "four bytes assumed"),
        ("value", _BYTE + "return steps * x.element_size()", "offset forgotten"),
        (
            "value",
            _BYTE + "return x.storage_offset() + steps * x.element_size()",
            "offset in slots",
        ),
        (
            "value",
            _BYTE + "return (x.storage_offset() + i * x.shape[1] + j) * x.element_size()",
            "strides from the shape",
        ),
        ("value", _BYTE + "return (x.storage_offset() + i * x.stride(0) + j) * x.element_size()"),
        ("error", _BYTE + "return i * x.stride[0] + j * x.stride[1]", "method not called"),
        ("value", _BYTE + "return (x.storage_offset() + steps) * 8", "eight bytes assumed"),
    ],
    "predict_which_contiguous": [
        ("value", _contiguous(True, False, True, True), "no gaps is enough"),
        ("value", _contiguous(False, False, False, False), "must start at slot 0"),
        ("value", _contiguous(True, True, False, True), "strides alone decide"),
        ("value", _contiguous(True, False, False, False), "strides alone decide"),
    ],
    "default_strides": [
        (
            "value",
            _STRIDES + "return tuple(prod(s[d + 1:]) for d in range(len(s)))[::-1]",
            "backwards",
        ),
        (
            "value",
            _STRIDES + "return tuple(prod(s[d:]) for d in range(len(s)))",
            "own size included",
        ),
        (
            "value",
            _STRIDES + "return (*(prod(s[d:]) for d in range(1, len(s))), 1)",
            "a stride for no dimension",
        ),
        ("rule", _STRIDES + "return torch.zeros(s).stride()"),
        (
            "rule",
            "from mytorch.layout import contiguous_strides\n"
            "def default_strides(s): return contiguous_strides(s)",
        ),
    ],
    "read_element": [
        (
            "value",
            _READ + f"index = [i % n for i, n in zip(index, shape)]\n return storage[{_ADDRESS}]",
            "range not tested",
        ),
        (
            "value",
            _READ + f"[range(n)[i] for i, n in zip(index, shape)]\n return storage[{_ADDRESS}]",
            "negative index steps back",
        ),
        ("value", _READ + _IN_RANGE + f"return {_ADDRESS}", "slot for the value"),
        ("value", _READ + _IN_RANGE + f"return storage[{_ADDRESS} - offset]"),
        (
            "rule",
            _READ + "return torch.tensor(storage).as_strided(shape, strides, offset)[index].item()",
        ),
        (
            "error",
            _READ
            + "if any(abs(i) >= n for i, n in zip(index, shape)): raise IndexError\n "
            + _IN_RANGE
            + f"return storage[{_ADDRESS}]",
            "valid index refused",
        ),
    ],
    "unravel": [
        (
            "value",
            _UNRAVEL + "return tuple(n // prod(s[d + 1:]) % s[d] for d in range(len(s)))[::-1]",
            "wrong way round",
        ),
        (
            "value",
            _UNRAVEL + "return tuple(n // prod(s[:d]) % s[d] for d in range(len(s)))",
            "wrong way round",
        ),
        ("value", _UNRAVEL + "return tuple(n // prod(s[d + 1:]) for d in range(len(s)))"),
        ("rule", _UNRAVEL + "return tuple(int(i) for i in np.unravel_index(n, s))"),
    ],
    "layout_is_contiguous": [
        ("value", _CONTIGUOUS + "return strides == contiguous_strides(shape)", "size 1 counted"),
        (
            "value",
            _CONTIGUOUS + _ALL_SLOTS + "return sorted(slots) == list(range(len(slots)))",
            "no gaps is enough",
        ),
        ("value", _CONTIGUOUS + "return not shape or strides[-1] == 1", "last stride only"),
        (
            "rule",
            "from mytorch.layout import Layout\n"
            "def layout_is_contiguous(shape, strides): return Layout(shape, strides).is_contiguous()",
        ),
        (
            "rule",
            "from mytorch import _layout\n"
            "def layout_is_contiguous(a, b): return _layout.Layout(a, b).is_contiguous()",
        ),
        (
            "value",
            _CONTIGUOUS + "return 1 in shape or strides == contiguous_strides(shape)",
            "size 1 excuses all",
        ),
    ],
}

RIGHT = {
    "slot_of": [
        _SLOT + "return x.storage_offset() + sum(index[d] * x.stride(d) for d in range(x.ndim))",
        _SLOT + "return x[index].storage_offset()",
    ],
    "recover_layout": [_RECOVER + _FITS + "return (d, a), o"],
    "byte_position": [
        _BYTE + "return x.data_ptr() - x.untyped_storage().data_ptr() + steps * x.element_size()",
        _BYTE + "return x[i, j].data_ptr() - x.untyped_storage().data_ptr()",
    ],
    "default_strides": [_STRIDES + "return tuple(prod(s[d + 1:]) for d in range(len(s)))"],
    "read_element": [_READ + _IN_RANGE + f"return storage[{_ADDRESS}]"],
    "unravel": [_UNRAVEL + "return tuple(n // prod(s[d + 1:]) % s[d] for d in range(len(s)))"],
    "layout_is_contiguous": [
        _CONTIGUOUS + _ALL_SLOTS + "return slots == list(range(len(slots)))",
        _CONTIGUOUS + "kept = [d for d, size in enumerate(shape) if size > 1]\n"
        " return tuple(strides[d] for d in kept) == contiguous_strides([shape[d] for d in kept])",
    ],
}
