"""Answers that must fail, each with its failure and the slip that is named; and ones that pass."""

WRONG = {
    "predict_run_order": [
        ("value", "predict_run_order = 15", "each cell counted once"),
        ("value", "predict_run_order = 5"),
    ],
    "triple": [
        ("value", "def triple(x): return x + 3", "added three"),
        ("value", "def triple(x): return x ** 3"),
        ("dtype", "def triple(x): return x * 3.0", "default dtype"),
        ("mutated", "def triple(x):\n x *= 3\n return x", "changed in place"),
        ("type", "def triple(x): print(x * 3)", "no return"),
    ],
    "last_row": [
        ("error", "def last_row(x): return x[len(x)]", "past the end"),
        ("error", "def last_row(x): return x[2]", "past the end"),
        ("value", "def last_row(x): return x[0]"),
        ("shape", "def last_row(x): return x[-1:]", "dimension of size 1"),
    ],
}

RIGHT = {
    "triple": ["def triple(x): return 3 * x", "def triple(x): return x + x + x"],
    "last_row": [
        "def last_row(x): return x[len(x) - 1]",
        "def last_row(x): return x[-1, :].clone()",
    ],
}
