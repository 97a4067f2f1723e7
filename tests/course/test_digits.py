"""The closing project's own training code, on mytorch and on real PyTorch."""

import ast
import re
import sys

import numpy as np

import mytorch
from autograder.base.installation import ROOT
from mytorch.datasets import load_digits

LESSON = (ROOT / "course" / "12-digits" / "lesson.md").read_text(encoding="utf-8")
DEMONSTRATIONS = re.findall(r"(?ms)^```\{code-cell\}\n(?!:)(.*?)^```", LESSON)


def notebook():
    """The lesson's functions and data, with nothing run or drawn."""
    pixels, labels = load_digits()
    namespace = {"torch": mytorch, "pixel_array": pixels, "label_array": labels}
    statements = [each for cell in DEMONSTRATIONS for each in ast.parse(cell).body]
    functions = [each for each in statements if isinstance(each, ast.FunctionDef)]
    exec(compile(ast.Module(functions, []), "<lesson>", "exec"), namespace)
    return namespace


def trained(torch):
    lesson = notebook()
    x = torch.from_numpy(lesson["pixel_array"]).view(-1, 64) / 16
    y = torch.from_numpy(lesson["label_array"])
    W, b = lesson["train"](torch, x[:1297], y[:1297], seed=0)
    assert isinstance(W, torch.Tensor)
    return lesson["percent"](lesson["read"](x[1297:], W, b), y[1297:]), W.numpy(), b.numpy()


def test_training_gives_the_same_model_on_real_pytorch(real_torch):
    (accuracy, *ours), (real_accuracy, *theirs) = trained(mytorch), trained(real_torch)
    assert accuracy == real_accuracy > 90
    assert f"Both score {accuracy:.1f}%" in LESSON
    for our, their in zip(ours, theirs, strict=True):
        np.testing.assert_allclose(our, their, rtol=0, atol=1e-4)


def test_the_last_cell_prints_both_accuracies_and_keeps_mytorch(real_torch, capsys):
    namespace = notebook()
    exec(DEMONSTRATIONS[-1], namespace)
    ours, theirs = map(str.split, capsys.readouterr().out.splitlines())
    assert (ours, theirs) == (["mytorch", ours[1]], ["PyTorch", ours[1]])
    assert namespace["torch"] is mytorch


def test_the_last_cell_says_how_to_install_a_missing_pytorch(monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "torch", None)
    namespace = notebook()
    exec(DEMONSTRATIONS[-1], namespace)
    assert "pip install torch" in capsys.readouterr().out
    assert namespace["torch"] is mytorch
