"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""

WRONG = {
    "predict_list_shapes": [
        (
            "value",
            'predict_list_shapes = {"x[1]": (4,), "x[[1]]": (4,), "x[:, [0, 0, 0, 3, 3]]": (3, 5)}',
            "list of one as an integer",
        ),
        (
            "value",
            'predict_list_shapes = {"x[1]": (4), "x[[1]]": (1, 4), "x[:, [0, 0, 0, 3, 3]]": (3, 5)}',
            "missing comma",
        ),
    ],
    "shuffle_cols": [
        (
            "dtype",
            "def shuffle_cols(x):\n y = torch.zeros(len(x), 4)\n y[:] = x[:, [0, 0, 2, 1]]\n return y",
            "default dtype",
        ),
        ("shape", "def shuffle_cols(x): return x[:, [[0, 0, 2, 1]]]", "dimension of size 1"),
        ("error", "def shuffle_cols(x): return x[[0, 0, 2, 1]]", "rows for columns"),
        ("value", "def shuffle_cols(x): return x[:, [0, 0, -1, 1]]"),
        (
            "rule",
            "def shuffle_cols(x): return torch.stack([x[:, 0], x[:, 0], x[:, 2], x[:, 1]], 1)",
        ),
        ("rule", "def shuffle_cols(x): return torch.shuffle_cols(x)", "model answer"),
        ("type", "def shuffle_cols(x): print(x[:, [0, 0, 2, 1]])", "no return"),
        ("error", "def shuffle_cols(x): return x[:, 0, 0, 2, 1]", "list without brackets"),
    ],
    "reverse_rows": [
        ("error", "def reverse_rows(x): return x[[2, 1, 0]]", "size from the example"),
        ("error", "def reverse_rows(x): return x[[3, 2, 1, 0]]"),
        ("shape", "def reverse_rows(x): return x[torch.arange(len(x) - 1, 0, -1)]", "row 0 missed"),
        ("error", "def reverse_rows(x): return x[::-1]", "negative step"),
        ("rule", "def reverse_rows(x): return x.flip(0)"),
        ("rule", "def reverse_rows(x): return torch.tensor(x.tolist()[::-1], dtype=x.dtype)"),
        (
            "error",
            "def reverse_rows(x): return x[torch.arange(len(x), 0, -1)]",
            "started past the end",
        ),
    ],
    "predict_two_lists": [
        ("value", "predict_two_lists = [[11, 13], [31, 33]]", "two lists as a block"),
        ("value", "predict_two_lists = [12, 23]", "each list as a point"),
        ("rule", "predict_two_lists = torch.tensor([11, 33]).tolist()"),
    ],
    "take_one_elem_per_col": [
        (
            "error",
            "def take_one_elem_per_col(x): return x[[1, 0, 3], range(x.shape[1])]",
            "size from the example",
        ),
        ("value", "def take_one_elem_per_col(x): return x[[1, 0, -1], [0, 1, 2]]"),
        (
            "shape",
            "def take_one_elem_per_col(x): return x[[[1, 0, 3]], [0, 1, 2]]",
            "dimension of size 1",
        ),
        ("rule", "def take_one_elem_per_col(x): return torch.stack([x[1, 0], x[0, 1], x[3, 2]])"),
        (
            "error",
            "def take_one_elem_per_col(x): return x[[1, 0], [0, 1], [3, 2]]",
            "one list for each point",
        ),
        ("error", "def take_one_elem_per_col(x): return x[[0, 1, 2], [1, 0, 3]]", "lists swapped"),
        ("shape", "def take_one_elem_per_col(x): return x[[1, 0, 3], :3]", "slice for a list"),
    ],
    "set_diagonal": [
        (
            "mutated",
            "def set_diagonal(x, v):\n x[range(len(v)), range(len(v))] = v\n return x",
            "input changed",
        ),
        ("value", "def set_diagonal(x, v): return x + torch.diag(v)"),
        (
            "rule",
            "def set_diagonal(x, v):\n y = x.clone()\n for i in range(len(v)): y[i, i] = v[i]\n return y",
        ),
        (
            "value",
            "def set_diagonal(x, v):\n y, i = x.clone(), range(len(v))\n y[i][i] = v\n return y",
            "written to a copy",
        ),
    ],
    "make_one_hot": [
        (
            "value",
            "def make_one_hot(x):\n y = torch.eye(max(x) + 1)[x]\n y[:, 0] = 0\n return y",
            "class 0 missed",
        ),
        (
            "value",
            "def make_one_hot(x):\n y = torch.zeros(len(x), max(x) + 1)\n y[:, x] = 1\n return y",
            "whole columns set",
        ),
        ("dtype", "def make_one_hot(x): return torch.nn.functional.one_hot(torch.tensor(x))"),
        ("shape", "def make_one_hot(x): return torch.eye(4)[x]"),
        (
            "rule",
            "def make_one_hot(x):\n y = torch.zeros(len(x), max(x) + 1)\n for n, c in enumerate(x): y[n, c] = 1\n return y",
        ),
        (
            "error",
            "def make_one_hot(x):\n y = torch.zeros(len(x), max(x))\n y[range(len(x)), x] = 1\n return y",
            "one column short",
        ),
        (
            "error",
            "def make_one_hot(x):\n y = torch.zeros(len(x), max(x) + 1)\n y[x] = 1\n return y",
            "classes as rows",
        ),
    ],
    "sum_positive_entries": [
        ("type", "def sum_positive_entries(x): return x[x > 0].sum()", "tensor for a number"),
        ("value", "def sum_positive_entries(x): return (x > 0).sum().item()", "counted the mask"),
        (
            "mutated",
            "def sum_positive_entries(x):\n x[x < 0] = 0\n return x.sum().item()",
            "input changed",
        ),
        (
            "error",
            "def sum_positive_entries(x):\n m, n = x.shape\n return x[x > 0].sum().item()",
            "size from the example",
        ),
        ("rule", "def sum_positive_entries(x): return int(sum(x[x > 0]))"),
        ("rule", "def sum_positive_entries(x): return sum(x[x > 0].tolist())"),
        ("rule", "def sum_positive_entries(x): return int(x.numpy().clip(0).sum())"),
        (
            "rule",
            "def helper(v): return sum(max(a, 0) for a in v)\ndef sum_positive_entries(x): return int(helper(x.flatten()))",
        ),
        ("error", "def sum_positive_entries(x): return sum(x[x > 0]).item()", "built-in sum"),
    ],
    "predict_chained_write": [
        ("value", "predict_chained_write = [[1, 0], [3, 4], [5, 0]]", "mask gives a view"),
    ],
    "zero_late_scores": [
        (
            "value",
            "def zero_late_scores(r, limit):\n r = r.clone()\n r[r[:, 0] > limit][:, 1].zero_()\n return r",
            "write still lost",
        ),
        (
            "value",
            "def zero_late_scores(r, limit):\n r = r.clone()\n r[r[:, 0] >= limit, 1] = 0\n return r",
        ),
        (
            "value",
            "def zero_late_scores(r, limit):\n r = r.clone()\n r[r[:, 0] > limit, -1] = 0\n return r",
        ),
        ("mutated", "def zero_late_scores(r, limit):\n r[r[:, 0] > limit, 1] = 0\n return r"),
        (
            "value",
            "def zero_late_scores(r, limit):\n r = r.clone()\n r[r[:, 0] > limit] = 0\n return r",
            "whole rows zeroed",
        ),
    ],
    "predict_repeated_index": [
        ("value", "predict_repeated_index = [1, 0, 2, 0]", "repeats add twice"),
    ],
    "histogram": [
        (
            "value",
            "def histogram(labels, n):\n c = torch.zeros(n).long()\n c[labels] = c[labels] + 1\n return c",
            "repeats counted once",
        ),
        ("shape", "def histogram(labels, n): return labels.bincount()"),
        (
            "dtype",
            "def histogram(labels, n): return torch.zeros(n).index_add(0, labels, torch.ones(len(labels)))",
        ),
        (
            "rule",
            "def histogram(labels, n): return torch.stack([(labels == k).sum() for k in range(n)])",
        ),
        (
            "error",
            "def histogram(labels, n):\n c = torch.zeros(n).long()\n c.index_add_(0, labels, 1)\n return c",
            "amounts do not fit",
        ),
        (
            "error",
            "def histogram(labels, n):\n c = torch.zeros(n).long()\n c.index_add_(0, labels, torch.ones(len(labels)))\n return c",
            "amounts do not fit",
        ),
        (
            "error",
            "def histogram(labels, n):\n c = torch.zeros(n).long()\n c.index_add_(0, labels, torch.ones_like(c))\n return c",
            "amounts do not fit",
        ),
        (
            "value",
            "def histogram(labels, n):\n c = torch.zeros(n).long()\n c.index_add_(0, labels, labels)\n return c",
            "labels added up",
        ),
        (
            "value",
            "def histogram(labels, n):\n c = torch.zeros(n).long()\n c.index_add(0, labels, torch.ones_like(labels))\n return c",
            "underscore left out",
        ),
    ],
}

RIGHT = {
    "shuffle_cols": [
        "def shuffle_cols(x):\n print(x, x[0])\n return x[:, torch.tensor([0, 0, 2, 1])]",
        "def shuffle_cols(x): return x.clone()[..., (0, 0, 2, 1)]",
    ],
    "reverse_rows": [
        "def reverse_rows(x): return x[range(len(x) - 1, -1, -1)]",
        "def reverse_rows(x): return x[list(reversed(range(x.size(0)))), :]",
        "def reverse_rows(x): return x[torch.arange(x.shape[0]).flip(0)]",
        "def reverse_rows(x): return x[[len(x) - 1 - i for i in range(len(x))]]",
    ],
    "predict_two_lists": ["predict_two_lists = (11, 33)"],
    "take_one_elem_per_col": [
        "def take_one_elem_per_col(x): return x[torch.tensor([1, 0, 3]), range(3)]"
    ],
    "set_diagonal": ["def set_diagonal(x, v):\n y = x.clone()\n y.diagonal().copy_(v)\n return y"],
    "make_one_hot": [
        "def make_one_hot(x): return torch.eye(max(x) + 1)[x]",
        "def make_one_hot(x):\n c = torch.tensor(x)\n return torch.zeros(len(x), c.max() + 1).scatter(1, c[:, None], 1)",
    ],
    "sum_positive_entries": [
        "def sum_positive_entries(x): return torch.where(x > 0, x, 0).sum().item()",
        "def sum_positive_entries(x):\n print(f'{x.sum()}')\n return int(x.clamp(min=0).sum())",
    ],
    "zero_late_scores": [
        "def zero_late_scores(r, limit):\n r = r.clone()\n r[:, 1][r[:, 0] > limit] = 0\n return r"
    ],
    "histogram": ["def histogram(labels, n): return torch.bincount(labels, minlength=n)"],
}
