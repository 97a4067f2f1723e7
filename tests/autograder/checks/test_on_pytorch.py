"""A notebook's checks, after ``import torch``."""

import pytest

import mytorch
from autograder.checks import CheckFailed, check, start


def checked(torch, code, name, capsys, lesson="06"):
    start(lesson)
    scope = {"torch": torch, "check": check, "_ih": [code], "F": mytorch.nn.functional}
    exec(code, scope)
    try:
        exec(f"check({name!r})", scope)
    except CheckFailed:
        return capsys.readouterr().out
    return None


def test_an_answer_may_use_what_mytorch_leaves_out(real_torch, device, capsys):
    code = f"def make_one_hot(x): return torch.special.round(F.one_hot(torch.tensor(x, device={device!r})).bfloat16()).float()"
    assert checked(real_torch, code, "make_one_hot", capsys) is None
    assert "leaves it out" in checked(mytorch, code.replace("cuda", "cpu"), "make_one_hot", capsys)


def test_rules_and_changed_inputs_are_seen_through_a_device(real_torch, device, capsys):
    code = f"def reverse_rows(x): return x.to({device!r}).flip(0)"
    assert "flip" in checked(real_torch, code, "reverse_rows", capsys)
    code = f"def sum_positive_entries(x): return x.clamp_(min=0).to({device!r}).sum().item()"
    assert "changed its input" in checked(real_torch, code, "sum_positive_entries", capsys)


def test_a_slip_is_corrected_on_pytorch_too(real_torch, capsys):
    code = "def zero_row_min(x):\n    y = x.clone()\n    y[torch.arange(len(x)), x.argmax(1)] = 0\n    return y"
    ours, theirs = (
        checked(torch, code, "zero_row_min", capsys, "08") for torch in (mytorch, real_torch)
    )
    assert theirs == ours and ours.count("\n") > 3


@pytest.mark.parametrize(
    "setting",
    ["set_default_dtype(torch.float64)", "set_default_device('meta')", "set_grad_enabled(False)"],
)
def test_a_check_ignores_the_notebooks_settings_and_keeps_its_random_numbers(
    setting, real_torch, capsys
):
    state = real_torch.manual_seed(5).get_state()
    code = (
        f"torch.{setting}\ndef make_one_hot(x): return torch.eye(max(x) + 1)[x] + 0 * torch.rand(1)"
    )
    try:
        assert checked(real_torch, code, "make_one_hot", capsys) is None
    finally:
        (
            real_torch.set_default_dtype(real_torch.float32),
            real_torch.set_default_device(None),
            real_torch.set_grad_enabled(True),
        )
    assert real_torch.equal(real_torch.get_rng_state(), state)
