"""The parts of the library that lessons 17 and 18 build: what is given, and what students write."""

from functools import cache
from importlib.util import find_spec
from types import CodeType
from typing import Any, NamedTuple

MODULE = "mylib"
SHARED = ("Tensor", "tensor", "settings")
"""The given names that a notebook holds, and that a piece may use."""


class Part(NamedTuple):
    """One lesson's share. `steps` are its pieces and milestones; each may use those before it."""

    lesson: str
    given: str
    steps: tuple[str, ...]


TENSOR = Part(
    "17-own-tensor",
    "given_tensor",
    (
        "slots_of", "permute_view", "slice_view", "select_view", "thumbnail", "copy_into",
        "reshape_view", "broadcast_view", "map_pairs", "reduce_dim", "matrix_product",
        "match_digits", "as_array",
    ),
)  # fmt: skip
AUTOGRAD = Part(
    "18-own-autograd",
    "given_autograd",
    (
        "record_step", "product_rule", "graph_order", "run_backward", "slope_at", "sum_to_shape",
        "permute_rule", "slice_rule", "matmul_rule", "pause_graph", "linear_layer", "sgd_step",
        "xor_step", "softmax_loss", "digits_epoch",
    ),
)  # fmt: skip
PARTS = (TENSOR, AUTOGRAD)
STEPS = (*TENSOR.steps, *AUTOGRAD.steps)
MILESTONES = {
    "thumbnail": ("permute_view", "slice_view", "select_view"),
    "match_digits": ("map_pairs", "matrix_product"),
    "slope_at": ("run_backward",),
    "xor_step": ("run_backward",),
    "digits_epoch": ("run_backward",),
}
"""For each milestone, the pieces of which it must use at least one."""


def parts_up_to(step: str) -> tuple[Part, ...]:
    return PARTS[:1] if step in TENSOR.steps else PARTS


def _loader(part: Part) -> Any:
    spec: Any = find_spec(f"{__package__}.{part.given}")
    return spec.loader


@cache
def given_code(part: Part) -> CodeType:
    code: CodeType = _loader(part).get_code(f"{__package__}.{part.given}")
    return code


def given_source(part: Part) -> str:
    """The given code as a student reads it, without the notes to our linters."""
    lines = _loader(part).get_source(f"{__package__}.{part.given}").splitlines(keepends=True)
    return "".join(line for line in lines if not line.startswith(("# mypy:", "# ruff:")))
